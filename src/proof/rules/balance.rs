//! Invariance and detailed balance. Both are linear in π, so they are checked on its weights.

use super::arguments::Argument;
use super::{Outcome, stochastic, vectors};
use crate::chain::{Matrix, State, Vector, product};
use crate::number::Scalar;
use crate::proof::{Checker, Counterexample, Fact, Fault, Question, Time};
use rayon::prelude::*;

/// The first state whose inflow is not its weight.
pub fn first_leak(cx: &mut Checker, kernel: &Matrix, pi: &Vector) -> Outcome<Option<State>> {
    first_imbalance(cx, kernel, Time::Steps, pi)
}

/// The first state where π·K = π fails, or for rates π·Q = 0.
pub fn first_imbalance(
    cx: &mut Checker,
    matrix: &Matrix,
    time: Time,
    pi: &Vector,
) -> Outcome<Option<State>> {
    let weights = pi.unscaled();
    let inflow = product::vector_matrix(&weights, matrix, cx.budget)?;
    let wanted = match time {
        Time::Steps => weights,
        Time::Continuous => Vector::constant(pi.len(), Scalar::ZERO),
    };
    vectors::first_difference(cx, &inflow, &wanted)
}

pub fn invariant(cx: &mut Checker, k: &Argument, pi: &Argument) -> Outcome {
    let (kernel, pi) = (k.transitions(cx)?, pi.distribution(cx)?);
    Ok(Fact::unless(first_imbalance(cx, &kernel, k.time(), &pi)?.map(Counterexample::Inflow)))
}

pub fn doubly_stochastic(cx: &mut Checker, k: &Argument) -> Outcome {
    let kernel = k.kernel(cx)?;
    Ok(Fact::unless(first_leak(cx, &kernel, &stochastic::ones(cx))?.map(Counterexample::Column)))
}

/// Every stored move is compared with its reverse, which covers each pair with a move either way.
pub fn detailed_balance(cx: &mut Checker, k: &Argument, pi: &Argument) -> Outcome {
    let (kernel, pi) = (k.transitions(cx)?, pi.distribution(cx)?);
    let largest =
        |pool: &[Scalar]| pool.iter().max_by_key(|x| x.bits()).cloned().unwrap_or(Scalar::ONE);
    let cost = largest(pi.pool()).cost_with(&largest(kernel.pool()));
    cx.budget.spend(cost.saturating_mul(kernel.stored() as u64))?;

    let flows = |i, j, forward| [pi.weight(i), forward, pi.weight(j), kernel.get(j, i)];
    let doubtful = |i| {
        let moves = kernel.row(i).map(move |(j, forward)| (j, flows(i, j, forward)));
        moves.filter(|(_, [a, b, c, d])| !Scalar::same_product(a, b, c, d))
    };
    let mut unchecked = kernel.states();
    while let Some(i) = first_state(unchecked.clone(), |i| doubtful(i).next().is_some()) {
        for (j, [a, b, c, d]) in doubtful(i) {
            if !cx.equal(&cx.multiply(a, b)?, &cx.multiply(c, d)?)? {
                let cycle = unbalanced_cycle(cx, &kernel, &pi)?;
                return Ok(Fact::False(Counterexample::Pair {
                    from: i.min(j),
                    to: i.max(j),
                    cycle,
                }));
            }
        }
        unchecked.start = i + 1;
    }
    Ok(Fact::unless(None))
}

/// The least state that passes a test. Only a long search is worth other cores.
fn first_state(
    states: std::ops::Range<State>,
    test: impl Fn(State) -> bool + Sync,
) -> Option<State> {
    let middle = states.start.saturating_add(2048).min(states.end);
    let far =
        || (middle..states.end).into_par_iter().by_uniform_blocks(1 << 15).find_first(|&i| test(i));
    (states.start..middle).find(|&i| test(i)).or_else(|| (middle < states.end).then(far)?)
}

/// Kolmogorov's criterion: no distribution with mass on such a cycle is in detailed balance.
fn unbalanced_cycle(cx: &mut Checker, kernel: &Matrix, target: &Vector) -> Outcome<Vec<State>> {
    let cycle = cx.ask_indices(Question::UnbalancedCycle { kernel, target })?;
    let (mut forward, mut backward) = (Scalar::ONE, Scalar::ONE);
    for (&i, &j) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
        if i.max(j) as usize >= kernel.size() || cx.is_zero(target.weight(i))? {
            return Err(Fault::Witness("the cycle leaves the states of positive mass".into()));
        }
        forward = cx.multiply(&forward, kernel.get(i, j))?;
        backward = cx.multiply(&backward, kernel.get(j, i))?;
    }
    if !cycle.is_empty() && cx.equal(&forward, &backward)? {
        return Err(Fault::Witness("the cycle is as likely one way as the other".into()));
    }
    Ok(cycle)
}
