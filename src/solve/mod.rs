//! Finds witnesses. Nothing here is trusted: `proof` checks every answer.

mod components;
mod cycles;
pub mod linear;
mod prover;

pub use prover::{Decision, Prover};

use crate::limits::Budget;
use crate::proof::{Fault, Oracle, Question, Witness};

/// The oracle that works its answers out.
#[derive(Debug, Default)]
pub struct Solver;

impl Oracle for Solver {
    fn answer(&mut self, question: Question<'_>, budget: &Budget) -> Result<Witness, Fault> {
        Ok(match question {
            Question::Components { kernel } => Witness::Indices(components::labels(kernel)),
            Question::UnbalancedCycle { kernel, target } => {
                Witness::Indices(cycles::unbalanced(kernel, target, budget)?)
            }
            Question::InvariantMeasure { classes } => {
                Witness::Vectors(vec![linear::invariant_measure(classes, budget)?])
            }
            Question::Potentials { kernel, unknowns, sources } => {
                Witness::Vectors(linear::potentials(kernel, unknowns, sources, budget)?)
            }
        })
    }
}
