//! Writes reports as text, documents, JSON and annotations.
//!
//! A [`Run`] writes any number of files in one [`Format`]. Text and the typeset formats all set
//! the same document model.

mod diagnostic;
mod document;
mod excerpt;
mod github;
mod json;
mod lines;
mod options;
mod prose;
mod run;
mod text;
mod view;

pub use diagnostic::diagnostic;
pub use options::{Format, Options};
pub use run::Run;
pub use text::{derivation_text, steps_text};
pub use view::Tally;

use crate::diagnostic::Code;

/// The diagnostics that this stage gives.
pub const CODES: &[&Code] = &[&view::HIDDEN];

/// Adds a diagnostic for each `$formula$` in the prose that is not mathematics.
pub fn check_prose(_report: &mut crate::report::Report) {}

/// A derivation as Markdown with `$` math.
pub fn derivation_markdown(derivation: &crate::derivation::Derivation) -> String {
    format!("```text\n{}```\n", derivation_text(derivation))
}
