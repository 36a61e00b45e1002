//! Saved proofs: the steps behind each declaration, claim and value of a file.
//!
//! The core replays a certificate. This writes one, with the arithmetic that helps a reader.

mod encode;
mod parameters;
mod statements;
mod working;
mod write;

pub use crate::proof::replay::{Goal, GoalKind, Reason, Rejection, Verified};
pub use statements::same_statements;
pub use write::write;

use crate::limits::Budget;
use crate::proof::replay::{VERSION, replay, wire};

/// Has the core check every step again, and confirms what is stored for the reader.
pub fn verify(json: Vec<u8>, budget: &Budget) -> Result<Verified, Rejection> {
    replay(json, working::confirm, budget)
}
