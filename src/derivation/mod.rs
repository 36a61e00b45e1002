//! Worked arguments as trees of typed steps over unsimplified terms.

mod step;
mod term;

pub use step::{Derivation, Equation, Phrase, Relation, Sentence, Step};
pub use term::Term;
