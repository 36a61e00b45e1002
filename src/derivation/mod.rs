//! Worked arguments as trees of typed steps over unsimplified terms.

mod brackets;
mod build;
pub mod countable;
pub mod digits;
mod equation;
mod nouns;
mod parts;
mod questions;
pub mod sizes;
mod step;
mod symbolic;
mod term;
mod text;
mod typed;
mod values;

pub use brackets::Joint;
pub use equation::{Equation, Unconfirmed};
pub use nouns::{counted, greek};
pub(crate) use step::sentence;
pub use step::{Derivation, Instruction, Phrase, Relation, Sentence, Step};
pub use term::Term;
pub use text::{chopped, moved, shortened, visible};
