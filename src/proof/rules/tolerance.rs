//! Invariance and detailed balance up to a tolerance, for numbers that were rounded.

use super::Outcome;
use super::arguments::Argument;
use crate::chain::product;
use crate::number::{Scalar, Signs};
use crate::proof::{Checker, Counterexample, Fact, Time};

/// The least ratio of the smaller side to the larger that is allowed.
struct Tolerance(Scalar);

impl Tolerance {
    /// A share of 1 would let any two sides pass.
    fn read(cx: &mut Checker, share: &Argument) -> Outcome<Self> {
        let given = Scalar::from(share.ratio()?);
        let ratio = &Scalar::ONE - &given;
        if cx.holds(&given, Signs::NonNegative)? && cx.holds(&ratio, Signs::Positive)? {
            return Ok(Self(ratio));
        }
        Err(share.expected("a tolerance that is at least 0 and less than 1"))
    }

    /// Neither side may be negative.
    fn allows(&self, cx: &mut Checker, left: &Scalar, right: &Scalar) -> Outcome<bool> {
        let mut reaches =
            |side, other| cx.compare(side, Signs::NonNegative, &cx.multiply(&self.0, other)?);
        Ok(left == right || reaches(left, right)? && reaches(right, left)?)
    }
}

pub fn invariant(cx: &mut Checker, k: &Argument, pi: &Argument, share: &Argument) -> Outcome {
    let (kernel, weights) = (k.transitions(cx)?, pi.distribution(cx)?.unscaled());
    let tolerance = Tolerance::read(cx, share)?;
    let inflow = cx.entries(&product::vector_matrix(&weights, &kernel, cx.budget)?)?;
    for (state, inflow) in (0..).zip(&inflow) {
        let (mut inflow, mut outflow) = (inflow.clone(), weights.weight(state).clone());
        if k.time() == Time::Continuous {
            outflow = cx.multiply(&outflow, &-kernel.get(state, state))?;
            inflow = cx.add(&inflow, &outflow)?;
        }
        if !tolerance.allows(cx, &inflow, &outflow)? {
            return Ok(Fact::False(Counterexample::Inflow(state)));
        }
    }
    Ok(Fact::unless(None))
}

pub fn detailed_balance(
    cx: &mut Checker,
    k: &Argument,
    pi: &Argument,
    share: &Argument,
) -> Outcome {
    let (kernel, pi) = (k.transitions(cx)?, pi.distribution(cx)?);
    let tolerance = Tolerance::read(cx, share)?;
    cx.budget.spend((kernel.stored() + kernel.size()) as u64)?;
    for i in kernel.states() {
        // A pair with a move each way is met first in the row of its lesser state.
        for (j, forward) in kernel.row(i).filter(|&(j, _)| i < j || kernel.id(j, i).is_none()) {
            let there = cx.multiply(pi.weight(i), forward)?;
            let back = cx.multiply(pi.weight(j), kernel.get(j, i))?;
            if !tolerance.allows(cx, &there, &back)? {
                let (from, to) = (i.min(j), i.max(j));
                return Ok(Fact::False(Counterexample::Pair { from, to, cycle: Vec::new() }));
            }
        }
    }
    Ok(Fact::unless(None))
}
