//! State spaces, and the sparse matrices and vectors over them.

pub mod bounds;
pub mod countable;
mod matrix;
mod pool;
pub mod product;
pub mod ranges;
mod search;
pub mod sizes;
mod space;
mod value;
mod vector;

pub use matrix::{Matrix, MatrixBuilder};
pub use pool::Pool;
pub use search::Search;
pub use space::{Shape, StateSpace};
pub use value::{Table, Value};
pub use vector::Vector;

/// A state, as its rank in the order of its space.
pub type State = u32;
