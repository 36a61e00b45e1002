//! What the core asks of an untrusted source, and the answers that it then checks.

use super::{Classes, Fault};
use crate::chain::{Matrix, State, Vector};
use crate::limits::Budget;

/// Something that is hard to find and easy to check.
#[derive(Clone, Copy, Debug)]
pub enum Question<'a> {
    /// [`Witness::Indices`]: a label for each state, the same exactly within a communicating
    /// class, that no move lowers.
    Components { kernel: &'a Matrix },
    /// One of [`Witness::Vectors`]: x·K = x, with x positive on closed classes and 0 elsewhere.
    InvariantMeasure { classes: &'a Classes },
    /// [`Witness::Vectors`]: for each source b, the x with x = b + K·x on `unknowns` and 0
    /// elsewhere. The unknowns rise, each has a path out of them, and b is 0 elsewhere.
    Potentials { kernel: &'a Matrix, unknowns: &'a [State], sources: &'a [Vector] },
    /// [`Witness::Indices`]: a short cycle of states of positive mass whose two directions have
    /// different probabilities, or none.
    UnbalancedCycle { kernel: &'a Matrix, target: &'a Vector },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Witness {
    Indices(Vec<u32>),
    Vectors(Vec<Vector>),
}

impl Witness {
    pub(super) fn bytes(&self) -> u64 {
        match self {
            Self::Indices(indices) => 4 * indices.len() as u64,
            Self::Vectors(vectors) => vectors.iter().map(Vector::bytes).sum(),
        }
    }
}

/// A source of witnesses: the solvers, or a saved certificate. Nothing that it says is believed.
pub trait Oracle {
    fn answer(&mut self, question: Question<'_>, budget: &Budget) -> Result<Witness, Fault>;
}
