//! The kernels that a product or mixture is made of, and which of them keep a distribution.

use super::Solver;
use crate::chain::{Matrix, State, Value, Vector};
use crate::limits::Budget;
use crate::proof::{Checker, Counterexample, Fact, Fault, Log, Node, Op};
use rustc_hash::FxHashSet;

/// The kernels whose sums, multiples and products make this one, each once and in the order
/// written. `None` if it is not made so.
pub fn of(log: &Log, kernel: Node) -> Option<Vec<Node>> {
    let (mut parts, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![kernel]);
    while let Some(node) = pending.pop() {
        let (fact, body) = (log.fact(node).ok()?, definition(log, node));
        match (&log.step(body).op, fact.value()) {
            _ if !seen.insert(body) => {}
            (_, Value::Number(_)) => {}
            (Op::Add | Op::Multiply | Op::Divide, _) => {
                pending.extend(log.step(body).arguments.iter().rev())
            }
            (Op::Identity, _) => {}
            (_, Value::Matrix(_)) if fact.is_kernel() && node != kernel => parts.push(node),
            _ => return None,
        }
    }
    Some(parts).filter(|parts| !parts.is_empty())
}

/// The step that makes a value, under any names and proofs.
fn definition(log: &Log, mut node: Node) -> Node {
    while log.step(node).op.is_transparent() || matches!(log.step(node).op, Op::Define(_)) {
        node = log.step(node).arguments[0];
    }
    node
}

/// The first part for which a distribution is not invariant, with the first state where it fails.
pub fn first_failing(
    log: &Log,
    parts: &[Node],
    law: Node,
    budget: &Budget,
) -> Result<Option<(Node, State)>, Fault> {
    let mut solver = Solver;
    let mut cx = Checker::new(log.space(), &mut solver, budget).within(log.domain());
    for &part in parts {
        if let Fact::False(Counterexample::Inflow(state)) =
            cx.apply(&Op::Invariant, &[log.fact(part)?, log.fact(law)?])?
        {
            return Ok(Some((part, state)));
        }
    }
    Ok(None)
}

/// The first move from a state that has mass to one that has none.
pub fn leak(kernel: &Matrix, law: &Vector) -> Option<[State; 2]> {
    let has_mass = |state: &State| !law.weight(*state).is_zero();
    let moves = |from| kernel.successors(from).map(move |to| [from, to]);
    kernel.states().filter(has_mass).flat_map(moves).find(|[_, to]| !has_mass(to))
}
