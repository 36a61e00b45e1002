//! `param` and `assume`, and errors that arise only for some values of the parameters.

mod declare;
mod errors;

pub use declare::{assumption, declare};
pub use errors::{at_values, undecided};
