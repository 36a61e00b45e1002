//! Writes reports as text, documents, JSON and annotations.
//!
//! A [`Run`] writes any number of files in one [`Format`]. Text and the typeset formats all set
//! the same document model.

mod check;
pub mod diagnostic;
mod document;
mod excerpt;
mod explainer;
mod figures;
mod github;
pub mod json;
mod math;
mod options;
mod places;
mod prose;
mod run;
mod tally;
mod text;
mod typeset;
mod verified;
mod view;

pub use check::check_prose;
pub(crate) use explainer::explainer;
pub use options::{Answers, Format, Options};
pub use run::Run;
pub use tally::Tally;
pub use text::{derivation_text, steps_text};
pub use verified::statements;

crate::diagnostic::codes! {
    PROSE_MATH = "prose-math",
    HIDDEN = "hidden-answer",
}
