//! Finds witnesses. Nothing here is trusted: `proof` checks every answer.

mod prover;

pub use prover::{Decision, Prover};

use crate::limits::Budget;
use crate::proof::{Fault, Oracle, Question, Witness};

/// The oracle that works its answers out.
#[derive(Debug, Default)]
pub struct Solver;

impl Oracle for Solver {
    fn answer(&mut self, _question: Question<'_>, _budget: &Budget) -> Result<Witness, Fault> {
        Err(Fault::Undecided("solving is not supported yet".into()))
    }
}
