//! From the rules or entries of a kernel to its rows.
//!
//! A [`Rule`] adds moves to a [`Row`], and a [`Plan`] holds all that feeds the rows of one kernel.
//! They serve any kind of space, through [`row::Endpoint`]. `finite` collects the rows into a
//! matrix, `countable` into listed rows and tails, `sizes` into the rows of every size, and `reach`
//! finds the states on the way.

mod countable;
mod finite;
mod negative;
mod plan;
mod reach;
mod row;
mod rule;
mod sizes;

pub use countable::CountablePlan;
pub use negative::NegativeMove;
pub use plan::{Given, Plan};
pub use reach::Search;
pub use row::{Endpoint, Move, Provenance, Row};
pub use rule::Rule;
pub use sizes::sized_rows;
