//! Total variation and mixing times.

use super::arguments::Argument;
use super::{Outcome, long_run, vectors};
use crate::chain::product::{Powers, Scaled};
use crate::chain::{Matrix, Value, Vector};
use crate::limits::Exceeded;
use crate::number::{Scalar, Signs};
use crate::proof::{Checker, Classes, Fault};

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

pub fn mixing_time(cx: &mut Checker, k: &Argument, epsilon: &Argument) -> Outcome {
    let long_run = k.long_run(cx)?;
    let (pi, kernel) = (long_run::unique(&long_run)?, &long_run.classes.kernel);
    let Some(eps) = attainable(cx, &long_run.classes, epsilon)? else {
        return Ok(Value::Infinity.into());
    };
    let powers = Powers::of(kernel, kernel.size() as u64, cx.budget)?;
    let time = first_mixed(cx, &ExactPowers { powers, pi, eps })?;
    Ok(time.map(|time| Scalar::from(time as i64)).into())
}

/// The distance ε, unless the period of the one closed class keeps the chain further than that from π.
pub fn attainable(cx: &mut Checker, of: &Classes, epsilon: &Argument) -> Outcome<Option<Scalar>> {
    let eps = epsilon.number()?;
    cx.budget.spend(of.classes.len() as u64)?;
    if cx.holds(&eps, Signs::Negative)? {
        return Err(epsilon.expected("a distance that is not negative"));
    }
    // A chain of period d is always within one of d cyclic classes of mass 1/d each.
    let period = of.closed().find_map(|(_, class)| class.period).unwrap_or(1);
    let is_too_near = cx.compare(&eps, Signs::Negative, &Scalar::ratio(period - 1, period))?;
    Ok((!is_too_near).then_some(eps))
}

/// The powers of a kernel, exact or rounded, and the test of their distance from π.
pub trait Climb {
    type Power: Clone;

    /// The identity.
    fn start(&self, cx: &Checker) -> Outcome<Self::Power>;
    fn next(&self, cx: &Checker, power: &Self::Power) -> Outcome<Self::Power>;
    fn product(
        &self,
        cx: &Checker,
        left: &Self::Power,
        right: &Self::Power,
    ) -> Outcome<Self::Power>;
    /// Whether the power after so many steps is better doubled one step at a time.
    fn steps_are_cheaper(&self, half: &Self::Power, steps: u64) -> bool;
    fn bytes(&self, power: &Self::Power) -> u64;
    /// Whether every row of the power after so many steps is within ε of π.
    fn mixed(&self, cx: &mut Checker, power: &Self::Power, steps: u64) -> Outcome<bool>;

    /// Whether a chain that has not mixed after so many steps never will.
    fn is_hopeless(&self, _: &mut Checker, _: u64) -> Outcome<bool> {
        Ok(false)
    }
}

/// The worst distance d(t) never grows, so doubling and halving find the first t with d(t) ≤ ε.
pub fn first_mixed(cx: &mut Checker, powers: &impl Climb) -> Outcome<Option<u64>> {
    let mut reached = powers.start(cx)?;
    if powers.mixed(cx, &reached, 0)? {
        return Ok(Some(0));
    }
    reached = powers.next(cx, &reached)?;
    if powers.mixed(cx, &reached, 1)? {
        return Ok(Some(1));
    }
    // The power `reached` has not mixed. `halves` are those at 1, 2, 4, … before it.
    let (mut halves, mut time) = (Vec::new(), 1);
    loop {
        if powers.is_hopeless(cx, time)? {
            return Ok(None);
        }
        if time >= 1 << 62 {
            return Err(Exceeded::Bits(cx.budget.limits().bits).into());
        }
        let kept: u64 = halves.iter().map(|half| powers.bytes(half)).sum();
        cx.budget.allow_bytes(kept + 3 * powers.bytes(&reached))?;
        let half = reached.clone();
        if powers.steps_are_cheaper(&half, time) {
            for later in time + 1..=2 * time {
                reached = powers.next(cx, &reached)?;
                if powers.mixed(cx, &reached, later)? {
                    return Ok(Some(later));
                }
            }
        } else {
            let square = powers.product(cx, &half, &half)?;
            if powers.mixed(cx, &square, 2 * time)? {
                break;
            }
            reached = square;
        }
        halves.push(half);
        time *= 2;
    }
    for (doublings, half) in halves.iter().enumerate().rev() {
        let (further, later) = (powers.product(cx, half, &reached)?, time + (1 << doublings));
        if !powers.mixed(cx, &further, later)? {
            (reached, time) = (further, later);
        }
    }
    Ok(Some(time + 1))
}

struct ExactPowers<'a> {
    powers: Powers<'a>,
    pi: Vector,
    eps: Scalar,
}

impl Climb for ExactPowers<'_> {
    type Power = Scaled;

    fn start(&self, _: &Checker) -> Outcome<Scaled> {
        Ok(Scaled { exponent: 0, whole: Matrix::identity(self.pi.len()), denominator: Scalar::ONE })
    }

    fn next(&self, _: &Checker, power: &Scaled) -> Outcome<Scaled> {
        Ok(if power.exponent == 0 { self.powers.first() } else { self.powers.next(power)? })
    }

    fn product(&self, _: &Checker, left: &Scaled, right: &Scaled) -> Outcome<Scaled> {
        Ok(self.powers.product(left, right)?)
    }

    fn steps_are_cheaper(&self, half: &Scaled, _: u64) -> bool {
        self.powers.steps_are_cheaper(half, half)
    }

    fn bytes(&self, power: &Scaled) -> u64 {
        power.whole.bytes()
    }

    fn mixed(&self, cx: &mut Checker, power: &Scaled, steps: u64) -> Outcome<bool> {
        if steps > MOST_SYMBOLIC_STEPS && power.whole.pool().iter().any(Scalar::is_symbolic) {
            let reason = format!(
                "for some values the chain has not mixed after {MOST_SYMBOLIC_STEPS} steps"
            );
            return Err(Fault::Undecided(reason));
        }
        let share = cx.divide(&Scalar::ONE, &power.denominator)?;
        for state in power.whole.states() {
            let row = Vector::from_iter(power.whole.dense_row(state)).scaled(&share);
            let distance = distance(cx, &row, &self.pi)?;
            if cx.compare(&distance, Signs::Positive, &self.eps)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Kᵗ − Π is (K − Π)ᵗ, and an n × n matrix with a zero power has a zero n-th power.
    fn is_hopeless(&self, cx: &mut Checker, steps: u64) -> Outcome<bool> {
        Ok(steps >= self.pi.len() as u64 && cx.is_zero(&self.eps)?)
    }
}
