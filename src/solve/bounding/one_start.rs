//! When a hitting vector is left unsolved, though its exact value from a start is needed.

use crate::chain::Value;
use crate::proof::bounds::{Bounded, one_start};
use crate::proof::{Log, Node, Op};
use crate::solve::{Prover, components};
use itertools::Itertools;

/// With more starts than this, the whole vector is found once.
const MOST_STARTS: usize = 3;

/// The unsolved vector that a step reads at one start.
pub fn vector_read<'a>(log: &'a Log, op: &Op, arguments: &[Node]) -> Option<&'a Bounded> {
    let &[vector, from] = arguments else { return None };
    one_start::vector_read(op, &[log.fact(vector).ok()?, log.fact(from).ok()?], log.space().len())
}

impl Prover {
    /// It pays unless most of the chain is one class.
    pub(super) fn is_solved_alone(&self, op: &Op, arguments: &[Node]) -> bool {
        let Some(vector) = vector_read(&self.log, op, arguments) else { return false };
        let Value::Matrix(kernel) = vector.arguments[0].value() else { return false };
        let largest = || components::labels(&kernel).into_iter().counts().into_values().max();
        self.dependents.users.get(&arguments[0]).is_none_or(|users| users.len() <= MOST_STARTS)
            && largest().is_some_and(|largest| 2 * largest <= kernel.size())
    }
}
