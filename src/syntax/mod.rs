//! Text to a tree with spans and comments, and back again.

mod literal;
mod tree;

pub use literal::{LargeNumber, Number, Plain, PlainValue, normal_form};
pub use tree::*;

use crate::diagnostic::{Code, Diagnostic};

/// The codes of syntax errors.
pub static CODES: &[&Code] = &[];

/// Parses a whole file. A statement with an error becomes [`StatementKind::Invalid`].
pub fn parse(_source: &str) -> (File, Vec<Diagnostic>) {
    todo!("the parser lands next")
}

/// Parses text that is one expression, such as the value of `--set`. Spans are within that text.
pub fn parse_expression(_source: &str) -> Result<Expr, Vec<Diagnostic>> {
    todo!("the parser lands next")
}
