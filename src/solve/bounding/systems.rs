//! Linear systems wait until it is known whether their exact solution is needed. When only digits
//! are, the exact solution is still tried with a little work, as it makes the better argument.

use super::policy::LIGHT;
use crate::chain::{Matrix, Value};
use crate::limits::Exceeded;
use crate::number::{Scalar, Signs};
use crate::proof::bounds::{is_question, is_system};
use crate::proof::{Fact, Fault, Log, Node, Op};
use crate::solve::{Prover, float};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A chain of no more states is always solved exactly, unless its entries are irrational.
const FEW_STATES: usize = 24;
/// Work units for each move, where an exact solution is likely to be quick or to be needed.
const GENEROUS: u64 = 3000;
/// More work units where only the exact solution is likely to do.
const FOR_EQUALITY: u64 = 2_000_000_000;
/// How many steps behind a claim are looked at.
const MOST_STEPS: usize = 1000;

/// The moves of the chain whose system a step solves, if it has no parameters.
fn moves(log: &Log, op: &Op, arguments: &[Node]) -> Option<Arc<Matrix>> {
    if is_question(op) && !arguments.iter().any(|&argument| log.is_symbolic(argument)) {
        let random = arguments.iter().filter_map(|&argument| log.fact(argument).ok()?.random());
        let endless = random.filter(|random| !random.is_countable).find(|random| random.endless)?;
        return Some(endless.process.as_ref()?.kernel.clone());
    }
    let mut fact = log.fact(*arguments.first().filter(|_| is_system(op))?).ok()?;
    if let Some(long_run) = fact.bounded() {
        fact = long_run.arguments.first()?;
    }
    match fact.value() {
        Value::Matrix(matrix) if !fact.value().has_parameters() => Some(matrix),
        _ => None,
    }
}

pub fn is_heavy(log: &Log, op: &Op, arguments: &[Node]) -> bool {
    // These follow the step that solves for the long run.
    !matches!(op, Op::Stationary | Op::ReturnTime)
        && moves(log, op, arguments).is_some_and(|moves| {
            moves.size() > FEW_STATES
                || (moves.size() > 6 && moves.pool().iter().any(Scalar::is_symbolic))
        })
}

impl Prover {
    /// Before a step that would draw on bounds, solves the systems behind it that turn out to be light.
    pub(super) fn solve_light_systems(&mut self, op: &Op, arguments: &[Node]) -> Result<(), Fault> {
        use Op::{Ceil, Compare, Divide, Floor, MixingTime, Round};
        if !matches!(op, Round | Floor | Ceil | Compare(_) | MixingTime | Divide) {
            return Ok(());
        }
        for node in self.waiting_behind(arguments) {
            let step = self.log.step(node);
            let Some(moves) = moves(&self.log, &step.op, &step.arguments) else { continue };
            // A claim of equality is usually true, and then only the exact value proves it.
            let is_equality = *op == Compare(Signs::Zero);
            if !self.dependents.tried.insert((node, is_equality)) {
                continue;
            }
            let is_generous = is_equality
                || (step.op == Op::LongRun && float::seems_reversible(&moves, &self.budget)?);
            let allowance = u64::from(is_generous) * GENEROUS * moves.stored() as u64
                + if is_equality { FOR_EQUALITY } else { LIGHT };
            // Merely setting up a large system costs more than a small allowance.
            if allowance < 100 * moves.stored() as u64 {
                continue;
            }
            let capped = self.budget.capped(allowance);
            self.up_to_date(|this| {
                let whole = std::mem::replace(&mut this.budget, capped);
                let solved = this.force(node);
                this.budget = whole;
                solved.or_else(|fault| {
                    if fault == Exceeded::Cancelled.into() { Err(fault) } else { Ok(()) }
                })
            })?;
        }
        Ok(())
    }

    /// The heavy systems that some bounded steps rest on.
    fn waiting_behind(&self, nodes: &[Node]) -> BTreeSet<Node> {
        let (mut seen, mut pending) = (BTreeSet::new(), nodes.to_vec());
        while let Some(node) = pending.pop().filter(|_| seen.len() < MOST_STEPS) {
            if self.log.fact(node).is_ok_and(|fact| matches!(fact, Fact::Bounded(_)))
                && seen.insert(node)
            {
                pending.extend(&self.log.step(node).arguments);
            }
        }
        let step = |node: &Node| self.log.step(*node);
        seen.retain(|node| is_heavy(&self.log, &step(node).op, &step(node).arguments));
        seen
    }
}
