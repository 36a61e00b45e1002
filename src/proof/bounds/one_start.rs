//! The exact value of a hitting vector from one start, found without the rest of the vector.

use super::Bounded;
use crate::proof::rules::{Argument, Outcome, hitting};
use crate::proof::{Checker, Fact, Op};

/// A smaller chain is solved whole, so that its working can show every value.
const FEWEST_STATES: usize = 2048;

/// The vector that a step reads at a start, if [`apply`] is the rule of that step.
pub fn vector_read<'a>(op: &Op, x: &[&'a Fact], states: usize) -> Option<&'a Bounded> {
    let (Op::StartingAt | Op::Entry, [vector, from], FEWEST_STATES..) = (op, x, states) else {
        return None;
    };
    let is_plain = |fact: &Fact| {
        fact.bounded().is_none() && fact.random().is_none() && !fact.value().has_parameters()
    };
    vector.bounded().filter(|vector| {
        matches!(vector.op, Op::HittingProbability | Op::HittingTime | Op::Visits)
            && vector.arguments.iter().chain([*from]).all(is_plain)
            && matches!(&vector.arguments[..], [Fact::Chain(..) | Fact::Classes(_), _])
            && !vector.arguments[0].is_rates()
    })
}

pub(super) fn apply(cx: &mut Checker, op: &Op, vector: &Bounded, from: &Argument) -> Outcome {
    let start = from.start(cx)?;
    let wanted: Vec<_> = start.states().map(|state| !start.weight(state).is_zero()).collect();
    let rule = match vector.op {
        Op::HittingProbability => hitting::hitting_probability_for,
        Op::HittingTime => hitting::hitting_time_for,
        _ => hitting::visits_for,
    };
    // Its other entries may be anything, and the start gives them no weight.
    let part = rule(cx, &vector.argument(0), &vector.argument(1), &wanted)?;
    cx.apply(op, &[&part, from.fact])
}
