//! Total variation and mixing times.

use super::arguments::Argument;
use super::{Outcome, long_run, vectors};
use crate::chain::product::{Powers, Scaled};
use crate::chain::{Matrix, Value, Vector};
use crate::limits::Exceeded;
use crate::number::{Scalar, Signs};
use crate::proof::{Checker, Fault};

/// With parameters each further step is a case of its own, and there may be no last one.
const MOST_SYMBOLIC_STEPS: u64 = 4;

fn distance(cx: &mut Checker, mu: &Vector, nu: &Vector) -> Outcome<Scalar> {
    let gaps = vectors::difference(cx, mu, nu)?;
    let mut total = Scalar::ZERO;
    for state in gaps.states() {
        let gap = cx.max(gaps.weight(state), &-gaps.weight(state))?;
        total = cx.add(&total, &gap)?;
    }
    let scale = cx.max(gaps.scale(), &-gaps.scale())?;
    cx.multiply(&total, &(&scale * &Scalar::HALF))
}

pub fn tv(cx: &mut Checker, mu: &Argument, nu: &Argument) -> Outcome {
    let (mu, nu) = (mu.distribution(cx)?, nu.distribution(cx)?);
    Ok(distance(cx, &mu, &nu)?.into())
}

/// Whether every row of a power is within ε of π.
fn mixed(cx: &mut Checker, power: &Scaled, pi: &Vector, eps: &Scalar) -> Outcome<bool> {
    if power.exponent > MOST_SYMBOLIC_STEPS && power.whole.pool().iter().any(Scalar::is_symbolic) {
        let reason =
            format!("for some values the chain has not mixed after {MOST_SYMBOLIC_STEPS} steps");
        return Err(Fault::Undecided(reason));
    }
    let share = cx.divide(&Scalar::ONE, &power.denominator)?;
    for state in power.whole.states() {
        let row = Vector::from_iter(power.whole.dense_row(state)).scaled(&share);
        let distance = distance(cx, &row, pi)?;
        if cx.compare(&distance, Signs::Positive, eps)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The worst distance d(t) never grows, so doubling and halving find the first t with d(t) ≤ ε.
pub fn mixing_time(cx: &mut Checker, k: &Argument, epsilon: &Argument) -> Outcome {
    let (long_run, eps) = (k.long_run(cx)?, epsilon.number()?);
    cx.budget.spend(long_run.classes.classes.len() as u64)?;
    let (pi, kernel) = (long_run::unique(&long_run)?, &long_run.classes.kernel);
    if cx.holds(&eps, Signs::Negative)? {
        return Err(epsilon.expected("a distance that is not negative"));
    }
    // A chain of period d is always within one of d cyclic classes of mass 1/d each.
    let period = long_run.classes.closed().find_map(|(_, class)| class.period).unwrap_or(1);
    if cx.compare(&eps, Signs::Negative, &Scalar::ratio(period - 1, period))? {
        return Ok(Value::Infinity.into());
    }
    let whole = Matrix::identity(kernel.size());
    if mixed(cx, &Scaled { exponent: 0, whole, denominator: Scalar::ONE }, &pi, &eps)? {
        return Ok(0.into());
    }
    Ok(first_mixed(cx, kernel, &pi, &eps)?.map(|time| Scalar::from(time as i64)).into())
}

/// The least positive time at which the chain has mixed, if there is one.
fn first_mixed(
    cx: &mut Checker,
    kernel: &Matrix,
    pi: &Vector,
    eps: &Scalar,
) -> Outcome<Option<u64>> {
    let powers = Powers::of(kernel, kernel.size() as u64, cx.budget)?;
    let mut reached = powers.first();
    if mixed(cx, &reached, pi, eps)? {
        return Ok(Some(1));
    }
    // `reached` has not mixed. `halves` are the powers at 1, 2, 4, … before it.
    let mut halves = Vec::new();
    loop {
        // Kᵗ − Π is (K − Π)ᵗ, and an n × n matrix with a zero power has a zero n-th power.
        if reached.exponent >= kernel.size() as u64 && cx.is_zero(eps)? {
            return Ok(None);
        }
        if reached.exponent >= 1 << 62 {
            return Err(Exceeded::Bits(cx.budget.limits().bits).into());
        }
        cx.budget.allow_bytes(4 * reached.whole.bytes())?;
        let half = reached.clone();
        if powers.steps_are_cheaper(&half, &half) {
            for _ in 0..half.exponent {
                reached = powers.next(&reached)?;
                if mixed(cx, &reached, pi, eps)? {
                    return Ok(Some(reached.exponent));
                }
            }
        } else {
            let square = powers.product(&half, &half)?;
            if mixed(cx, &square, pi, eps)? {
                break;
            }
            reached = square;
        }
        halves.push(half);
    }
    for half in halves.iter().rev() {
        let further = powers.product(half, &reached)?;
        if !mixed(cx, &further, pi, eps)? {
            reached = further;
        }
    }
    Ok(Some(reached.exponent + 1))
}
