//! Invariance and detailed balance up to a tolerance, for numbers that were rounded.

use super::Outcome;
use super::arguments::Argument;
use crate::chain::{Matrix, State, Vector, product};
use crate::number::{Rough, Scalar, Signs};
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

/// Smaller matrices are compared exactly at once.
const LARGE: usize = 1 << 10;

/// Rough bounds on the flows of a large chain, which settle what is well within the tolerance.
struct Flows<'a> {
    kernel: &'a Matrix,
    ids: &'a [u32],
    /// By place in the pools, and without their signs: only the diagonal of rates has one.
    entries: Vec<Rough>,
    weights: Vec<Rough>,
    ratio: Rough,
}

impl<'a> Flows<'a> {
    fn of(
        cx: &Checker,
        kernel: &'a Matrix,
        pi: &'a Vector,
        tolerance: &Tolerance,
    ) -> Outcome<Option<Self>> {
        if kernel.stored() < LARGE {
            return Ok(None);
        }
        let values = (kernel.pool().len() + pi.pool().len() + kernel.size()) as u64;
        cx.budget.spend(4 * Rough::COST * (values + kernel.stored() as u64))?;
        cx.budget.allow_bytes(values * Scalar::BYTES)?;
        let size = |x: &Scalar| Rough::of(x).or_else(|| Rough::of(&-x));
        let sizes = |pool: &[Scalar]| pool.iter().map(size).collect::<Option<_>>();
        let rough = || {
            let (entries, weights) = (sizes(kernel.pool())?, sizes(pi.pool())?);
            Some(Self { kernel, ids: pi.ids(), entries, weights, ratio: Rough::of(&tolerance.0)? })
        };
        Ok(rough())
    }

    fn weight(&self, state: State) -> Rough {
        self.weights[self.ids[state as usize] as usize]
    }

    fn flow(&self, from: State, to: State) -> Rough {
        let entry = self.kernel.id(from, to).map_or(Rough::ZERO, |id| self.entries[id as usize]);
        self.weight(from).times(entry)
    }

    fn surely_allow(&self, left: Rough, right: Rough) -> bool {
        left.is_surely_at_least(self.ratio.times(right))
            && right.is_surely_at_least(self.ratio.times(left))
    }

    fn are_surely_invariant(&self, time: Time) -> bool {
        let (is_rates, mut inflows) = (time == Time::Continuous, vec![Rough::ZERO; self.ids.len()]);
        for i in self.kernel.states() {
            for &(j, id) in self.kernel.cells(i).iter().filter(|cell| !is_rates || cell.0 != i) {
                let flow = self.weight(i).times(self.entries[id as usize]);
                inflows[j as usize] = inflows[j as usize].plus(flow);
            }
        }
        let outflow = |state| if is_rates { self.flow(state, state) } else { self.weight(state) };
        (0..).zip(inflows).all(|(state, inflow)| self.surely_allow(inflow, outflow(state)))
    }
}

pub fn invariant(cx: &mut Checker, k: &Argument, pi: &Argument, share: &Argument) -> Outcome {
    let (kernel, weights) = (k.transitions(cx)?, pi.distribution(cx)?.unscaled());
    let tolerance = Tolerance::read(cx, share)?;
    let flows = Flows::of(cx, &kernel, &weights, &tolerance)?;
    if flows.is_some_and(|flows| flows.are_surely_invariant(k.time())) {
        return Ok(Fact::unless(None));
    }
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
    let flows = Flows::of(cx, &kernel, &pi, &tolerance)?;
    for i in kernel.states() {
        // A pair with a move each way is met first in the row of its lesser state.
        for (j, forward) in kernel.row(i).filter(|&(j, _)| i < j || kernel.id(j, i).is_none()) {
            if flows.as_ref().is_some_and(|it| it.surely_allow(it.flow(i, j), it.flow(j, i))) {
                continue;
            }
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
