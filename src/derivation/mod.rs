//! Worked arguments as trees of typed steps over unsimplified terms.

mod build;
pub mod countable;
mod equation;
mod step;
mod symbolic;
mod term;
mod text;
mod values;
mod words;

pub use equation::{Equation, Unconfirmed};
pub use step::{Derivation, Phrase, Relation, Sentence, Step};
pub use term::Term;
pub use text::visible;
pub use words::{counted, greek};
