//! Bounded steps for the operations that solve a linear system: hitting, returning, visiting and the
//! invariant distribution, in either kind of time.

use super::arithmetic::{self, kept};
use super::{Bounded, Need, linear, operands};
use crate::chain::bounds::{Bounds, Kind, VectorBounds};
use crate::chain::{Matrix, State, Value, Vector};
use crate::number::{Interval, Scalar};
use crate::proof::rules::hitting::{only, without};
use crate::proof::rules::potentials::{self, Arrival};
use crate::proof::rules::{Argument, Outcome, vectors};
use crate::proof::{Checker, Classes, Fact, Fault, Op, Time};
use std::sync::Arc;

/// Whether [`apply`] is the bounded rule of an operation.
pub fn is_system(op: &Op) -> bool {
    use Op::*;
    matches!(op, LongRun | Stationary | HittingProbability | HittingTime | Visits)
        || matches!(op, ReturnProbability | ReturnTime)
}

/// The argument that gives a chain, from behind a step that has put off solving for its long run.
pub(super) fn chain<'a>(k: &Argument<'a>) -> Outcome<Argument<'a>> {
    let k = k.fact.bounded().filter(|x| x.kind == Kind::LongRun).map_or(*k, |x| x.argument(0));
    let is_plain = k.fact.bounded().is_none() && !k.is_countable() && !k.value().has_parameters();
    if is_plain { Ok(k) } else { Err(Need::Exact.into()) }
}

/// Probabilities or rates, all of whose stored entries off the diagonal are positive.
fn moves(cx: &mut Checker, k: &Argument) -> Outcome<Arc<Matrix>> {
    let matrix = k.transitions(cx)?;
    match matrix.pool().iter().any(Scalar::is_symbolic) {
        true => Ok(matrix
            .map(|x| cx.is_zero(x).map(|z| if z { Scalar::ZERO } else { x.clone() }))?
            .into()),
        false => Ok(matrix),
    }
}

/// The classes of a chain. For rates, their kernel has the same invariant distributions.
pub(super) fn classes(cx: &mut Checker, k: &Argument) -> Outcome<Arc<Classes>> {
    match cx.apply(&Op::Classify, &[k.fact])? {
        Fact::Stepped(rates) => Argument { place: 0, fact: &rates.steps }.classes(cx),
        classes => Argument { place: 0, fact: &classes }.classes(cx),
    }
}

pub(super) fn only_closed<'a>(cx: &Checker, classes: &'a Classes) -> Outcome<&'a [State]> {
    cx.budget.spend(classes.classes.len() as u64)?;
    match classes.closed().collect::<Vec<_>>()[..] {
        [(_, class)] => Ok(&class.states),
        ref closed => Err(Fault::NotUnique { closed_classes: closed.len() }),
    }
}

pub(super) fn apply(cx: &mut Checker, op: &Op, x: &[Argument], bits: u64) -> Outcome {
    let k = chain(&x[0])?;
    let bounded = |kind, bounds| Bounded::fact(kind, op, x, bounds);
    match (op, x) {
        (Op::LongRun, _) if x[0].fact.bounded().is_none() => {
            classes(cx, &k).and_then(|_| bounded(Kind::LongRun, None))
        }
        (Op::Stationary, _) => {
            let classes = classes(cx, &k)?;
            let class = only_closed(cx, &classes)?;
            let law = (bits > 0).then(|| linear::stationary(cx, &classes.kernel, class, bits));
            bounded(Kind::Distribution, law.transpose()?.map(Bounds::Vector))
        }
        (Op::HittingProbability, [_, to]) => {
            let (moves, goal) = (moves(cx, &k)?, to.marks(cx)?);
            let chances = (bits > 0).then(|| probabilities(cx, &moves, &goal, bits));
            bounded(Kind::Vector, chances.transpose()?.map(Bounds::Vector))
        }
        (Op::HittingTime, [_, to]) => {
            let (moves, goal) = (moves(cx, &k)?, to.marks(cx)?);
            let certain = potentials::arrival(cx, &moves, &goal)?.certain;
            let found = (bits > 0).then(|| times(cx, &moves, &without(&certain, &goal), bits));
            let bounds = found.transpose()?.map(Bounds::Vector);
            let kind = if certain.contains(&false) { Kind::Times } else { Kind::Vector };
            cx.budget.store(certain.len() as u64)?;
            let times = Bounded { finite: certain, ..Bounded::new(kind, op, x, bounds)? };
            Ok(Fact::Bounded(Arc::new(times)))
        }
        (Op::Visits | Op::ReturnProbability | Op::ReturnTime, [_, s]) => {
            let (classes, state) = (classes(cx, &k)?, s.state(cx)?);
            match (op, classes.of(state).closed) {
                (Op::ReturnTime, false) => return Ok(Value::Infinity.into()),
                (Op::Visits | Op::ReturnProbability, true) => return Err(Need::Exact.into()),
                _ => {}
            }
            let (moves, goal) = (moves(cx, &k)?, only(cx.space.len(), state));
            if moves.successors(state).all(|to| to == state) {
                return Err(Need::Exact.into());
            } else if bits == 0 {
                return bounded(if *op == Op::Visits { Kind::Vector } else { Kind::Number }, None);
            } else if *op == Op::Visits {
                // Only transient states lead to a transient state.
                let possible = potentials::arrival(cx, &moves, &goal)?.possible;
                let here = vectors::indicator(&goal);
                let visits = linear::potential(cx, &moves, &possible, &here, &Scalar::ZERO, bits)?;
                return bounded(Kind::Vector, Some(Bounds::Vector(visits)));
            }
            let (first, later) = if *op == Op::ReturnTime {
                let mut class = vec![false; goal.len()];
                classes.of(state).states.iter().for_each(|&own| class[own as usize] = own != state);
                (Scalar::ONE, times(cx, &moves, &class, bits)?)
            } else {
                (Scalar::ZERO, probabilities(cx, &moves, &goal, bits)?)
            };
            let mean = first_step(cx, &moves, k.time(), state, (first, &later), bits)?;
            bounded(Kind::Number, Some(Bounds::Number(mean)))
        }
        _ => Err(Need::Exact.into()),
    }
}

fn times(cx: &mut Checker, moves: &Matrix, unknown: &[bool], bits: u64) -> Outcome<VectorBounds> {
    linear::potential(cx, moves, unknown, &vectors::indicator(unknown), &Scalar::ZERO, bits)
}

/// The chance of reaching a set, from each state.
pub fn probabilities(
    cx: &mut Checker,
    moves: &Matrix,
    goal: &[bool],
    bits: u64,
) -> Outcome<VectorBounds> {
    let Arrival { possible, certain } = potentials::arrival(cx, moves, goal)?;
    let unknown = without(&possible, &certain);
    let source = potentials::one_step(cx, moves, &unknown, &certain)?;
    let found = linear::potential(cx, moves, &unknown, &source, &Scalar::ZERO, bits)?;
    let one = cx.divide(&Scalar::ONE, found.centre.scale())?;
    Ok(VectorBounds { centre: vectors::overlaid(&found.centre, |i| certain[i], one), ..found })
}

/// What the first step from a state gains, plus the mean of what follows. With rates, the first step
/// is the first jump, and the gain is for each unit of time.
fn first_step(
    cx: &mut Checker,
    moves: &Matrix,
    time: Time,
    from: State,
    (gain, later): (Scalar, &VectorBounds),
    bits: u64,
) -> Outcome<Interval> {
    let mut total = Interval::point(gain);
    for (to, entry) in moves.row(from).filter(|&(to, _)| to != from || time == Time::Steps) {
        let term = &operands::interval(cx, entry, bits)? * &later.get(to);
        total = kept(cx, &total + &term, bits)?;
    }
    if time == Time::Continuous {
        let rate = operands::interval(cx, &-moves.get(from, from), bits)?;
        total = kept(cx, &total * &rate.reciprocal().ok_or(Need::Tighter)?, bits)?;
    }
    Ok(total)
}

/// Whether the mean of some [`Kind::Times`] is infinite, from a state or an exact distribution.
pub(super) fn is_infinite(
    cx: &mut Checker,
    op: &Op,
    times: &Argument,
    from: &Argument,
) -> Outcome<bool> {
    let times = times.fact.bounded().ok_or(Need::Exact)?;
    if from.fact.bounded().is_some() || from.value().has_parameters() {
        return Err(Need::Exact.into());
    } else if *op == Op::Entry || (*op == Op::StartingAt && !from.is_law(cx)) {
        return Ok(!times.finite[from.state(cx)? as usize]);
    }
    let law = from.distribution(cx)?;
    cx.budget.spend(law.len() as u64)?;
    for state in law.states().filter(|&state| !times.finite[state as usize]) {
        if !cx.is_zero(law.weight(state))? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The classes behind an invariant distribution whose masses have no bounds.
pub(super) fn unbounded_law(cx: &mut Checker, x: &Argument) -> Outcome<Option<Arc<Classes>>> {
    let law = x.fact.bounded().filter(|law| law.op == Op::Stationary && law.bounds.is_none());
    law.map(|law| classes(cx, &chain(&law.argument(0))?)).transpose()
}

/// The mean of a function under the one invariant distribution, without finding that.
pub(super) fn mean(cx: &mut Checker, of: &Classes, f: &Vector, bits: u64) -> Outcome<Interval> {
    linear::mean(cx, &of.kernel, only_closed(cx, of)?, f, bits)
}

/// [`mean`], for a function that may be bounded itself.
pub(super) fn expect(cx: &mut Checker, of: &Classes, f: &Argument, bits: u64) -> Outcome<Interval> {
    if f.fact.bounded().is_none() {
        return mean(cx, of, &*f.vector(cx)?, bits);
    }
    let f = operands::vector(cx, f, bits)?;
    let doubt = Interval::around(&Scalar::ZERO, &arithmetic::largest(cx, &f.radius)?);
    Ok(&mean(cx, of, &f.centre, bits)? + &doubt)
}
