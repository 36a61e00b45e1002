//! From the rules or rows of a kernel to its matrix.

mod plan;
mod rule;

pub use plan::{Plan, Row};
pub use rule::countable::{Builder, Sources};
pub use rule::{Compiled, Move, Rest, Rule};
