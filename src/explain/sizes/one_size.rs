//! Where only one size is in question, the argument is that for its finite chain.

use super::{ask, is_sized};
use crate::chain::sizes::Segment;
use crate::chain::{Shape, StateSpace};
use crate::explain::prelude::*;
use crate::proof::sizes::{at_size, finite_fact};
use crate::solve::Prover;
use std::sync::Arc;

/// Millions of work units for checking the finite chain again.
const WORK: u64 = 500;
/// A log from outside may nest without end.
const DEEPEST: usize = 32;

/// Logs a step again, on the finite chain. That fails if other parameters have no value.
fn copy(log: LogView, prover: &mut Prover, node: Node, size: i64, depth: usize) -> Outcome<Node> {
    let (op, fact) = (log.op(node), log.fact(node)?);
    let copied = match (op, fact.all_sizes()) {
        _ if depth > DEEPEST => return Err(Gap::TooLong),
        _ if !is_sized(log, node) => match fact.value() {
            Value::Sequence(goal) => {
                let states = goal.iter().map(|state| prover.literal(state.clone()));
                let states = states.collect::<Result<Vec<_>, _>>();
                states.and_then(|states| prover.apply(Op::Set, &states))
            }
            value => prover.literal(value),
        },
        (Op::Literal(_), Some(own)) => {
            let finite =
                ask(log, |cx| at_size(cx, own.segment(), size, |cx| finite_fact(cx, fact, size)))?;
            prover.literal(finite.or_fault()?.value())
        }
        _ => {
            let operands =
                log.operands(node).iter().map(|&own| copy(log, prover, own, size, depth + 1));
            let operands = operands.collect::<Outcome<Vec<_>>>()?;
            prover.apply(op.clone(), &operands)
        }
    };
    copied.map_err(|_| Gap::Unsuited)
}

pub fn finite_chain(page: &mut Page, node: Node, segment: &Segment, size: i64) -> Outcome {
    let (budget, len) = (allowance(WORK), segment.states(size).count() as u64);
    let space = StateSpace::new(Shape::Range { first: segment.first, len }, &budget);
    let mut prover = Prover::new(budget);
    prover.declare(Arc::new(space.map_err(|_| Gap::TooLong)?));
    let copied = copy(page.log, &mut prover, node, size, 0)?;
    page.aside(prover.log(), |inner| {
        let log = inner.log;
        let brief = std::mem::take(&mut inner.focus.brief);
        for step in (0..copied.0).map(Node).filter(|&step| matches!(log.op(step), Op::Define(_))) {
            inner.note_seen(Topic::Node(step), step);
        }
        inner.focus.brief = brief;
        derive(inner, copied)
    })
}
