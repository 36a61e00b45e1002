//! Values that a statement works out and then leaves unused, as `1/p` is in `[1/p, 1][2]`.
//!
//! With a number for `p`, working one out may be an error. With a parameter it is only logged, as
//! an open step, and cases are sought just for the steps that the result rests on. So the others
//! are collected here, with the conditions under which they were reached, and proved defined.

use crate::chain::Value;
use crate::eval::halt::Outcome;
use crate::eval::scope::NAMELESS;
use crate::eval::values::Datum;
use crate::proof::{Fault, Log, Node, Op};
use crate::solve::Prover;
use std::collections::BTreeSet;

/// The open steps that no later step needs yet.
#[derive(Debug, Default)]
pub struct Unused {
    /// Those that are reached whatever the parameters are.
    always: BTreeSet<Node>,
    /// The open conditions that guard the code being run, outermost first.
    guards: Vec<Guard>,
}

#[derive(Debug)]
struct Guard {
    condition: Node,
    /// The outcome of the condition for which the code runs.
    holds: bool,
    steps: BTreeSet<Node>,
}

impl Unused {
    fn innermost(&mut self) -> &mut BTreeSet<Node> {
        self.guards.last_mut().map_or(&mut self.always, |guard| &mut guard.steps)
    }

    pub fn insert(&mut self, step: Node) {
        self.innermost().insert(step);
    }

    /// Notes that a later step needs this value wherever the code being run is reached. A value
    /// from outside a guard stays unused, since it was worked out for more than that.
    pub fn remove(&mut self, datum: &Datum) {
        match datum {
            Datum::Step(node) => drop(self.innermost().remove(node)),
            Datum::List(list) if list.extent.logged => {
                list.items.iter().for_each(|item| self.remove(item));
            }
            _ => {}
        }
    }

    /// Removes the operands that an open step looks at in every case.
    pub fn remove_operands(&mut self, op: &Op, operands: &[Datum], log: &Log) {
        let is_open = |datum: &&Datum| matches!(datum, Datum::Step(x) if log.fact(*x).is_err());
        match op {
            Op::And | Op::Or | Op::If => {
                operands.iter().find(is_open).into_iter().for_each(|x| self.remove(x))
            }
            _ => operands.iter().for_each(|operand| self.remove(operand)),
        }
    }

    /// How many guards there are.
    #[inline]
    pub fn depth(&self) -> usize {
        self.guards.len()
    }

    /// What follows is run only where an open condition has this outcome. The caller must go on
    /// to log the condition as an operand.
    pub fn guard(&mut self, condition: &Datum, holds: bool) {
        if let Datum::Step(node) = *condition {
            self.remove(condition);
            self.guards.push(Guard { condition: node, holds, steps: BTreeSet::new() });
        }
    }

    /// Ends the guards beyond a depth. What is unused under each becomes one conditional step.
    #[inline]
    pub fn leave(&mut self, depth: usize, prover: &mut Option<&mut Prover>) -> Outcome<()> {
        (depth..self.depth()).try_for_each(|_| self.leave_branch(&Datum::ZERO, prover))
    }

    /// Ends the innermost guard, which is that of a branch with this value.
    pub fn leave_branch(&mut self, value: &Datum, prover: &mut Option<&mut Prover>) -> Outcome<()> {
        self.remove(value);
        if let (Some(Guard { condition, holds, steps }), Some(prover)) = (self.guards.pop(), prover)
            && !steps.is_empty()
        {
            let (run, skipped) = (needing(steps, prover)?, needing([], prover)?);
            let [then, otherwise] = if holds { [run, skipped] } else { [skipped, run] };
            self.insert(prover.apply(Op::If, &[condition, then, otherwise])?);
        }
        Ok(())
    }

    /// Forgets the guards of work that is given up, to be done again without a log.
    pub fn abandon(&mut self, depth: usize) {
        self.guards.truncate(depth);
    }

    /// Has the core check, case by case, that each step has a value wherever it was reached.
    pub fn prove_defined(self, prover: &mut Prover) -> Result<(), Fault> {
        for step in self.always {
            let count = needing([step], prover)?;
            prover.value(count).map_err(|fault| match fault {
                Fault::Undecided(reason) => Fault::Undecided(format!(
                    "even a value that is not used must be proved defined, and {reason}"
                )),
                fault => fault,
            })?;
        }
        Ok(())
    }
}

/// A step that has a value exactly where all these do: the length of a list of them.
///
/// The list starts with a name that no file can write, so that no statement shares these steps,
/// whose place in the log would then depend on them.
fn needing(steps: impl IntoIterator<Item = Node>, prover: &mut Prover) -> Result<Node, Fault> {
    let mut items = vec![prover.literal(Value::Name(NAMELESS.into()))?];
    items.extend(steps);
    let list = prover.apply(Op::Sequence, &items)?;
    prover.apply(Op::Len, &[list])
}
