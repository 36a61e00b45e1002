//! From the rules or rows of a kernel to its matrix.

mod negative;
mod plan;
mod row;
mod rule;

pub use negative::{NegativeMove, When};
pub use plan::Plan;
pub use row::{Move, Rest, Row};
pub use rule::countable::{Builder, Sources};
pub use rule::{Compiled, Rule};
