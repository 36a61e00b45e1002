//! Bounds on the solutions of a chain's linear systems, from estimates that need not be right.
//!
//! Write (L·x)(i) for Σ K(i, j)·(x(j) − x(i)), which is K·x − x for probabilities and Q·x for rates.
//! The callers know that no entry off the diagonal is negative, and that nothing has parameters.
//! Each function asks for estimates that give a width of about 2^−`bits`; worse ones only give
//! wider bounds.

use super::residual::{imbalances, residuals, row_slack};
use crate::chain::bounds::VectorBounds;
use crate::chain::{Matrix, State, Vector};
use crate::number::{Fixed, IBig, Interval, Scalar, Sum};
use crate::proof::rules::{Outcome, potentials, vectors};
use crate::proof::{Checker, Fault, Question, Witness};
use dashu_int::ops::Abs;
use itertools::Itertools;
use std::sync::Arc;

/// Bounds on the x that is 0 off the unknown states and has b + L·x = 0 on them. Each entry of
/// b is within `doubt` of the source.
///
/// If −L·y ≥ 1 on those states, y bounds the mean time to leave them. The error of x̃ is the
/// mean total of its residual until then. The radius is y, scaled by the largest residual.
pub fn potential(
    cx: &mut Checker,
    kernel: &Matrix,
    unknown: &[bool],
    source: &Vector,
    doubt: &Scalar,
    bits: u64,
) -> Outcome<VectorBounds> {
    let unknowns: Vec<_> = potentials::marked(unknown).collect();
    if unknowns.iter().all(|&state| doubt.is_zero() && source.weight(state).is_zero()) {
        let zero = vectors::indicator(&vec![false; kernel.size()]);
        return Ok(VectorBounds::uniform(zero, Scalar::ZERO));
    }
    let question = Question::NearPotential { kernel, unknowns: &unknowns, source, bits };
    let estimates = ask(cx, question, 2, kernel, &unknowns)?;
    let (x, y) = (&estimates[0], &estimates[1]);
    let (least, most) = residual_range(cx, kernel, &unknowns, source, x)?;
    require_times(cx, kernel, &unknowns, y)?;
    let factor = cx.multiply(&cx.add(&x.number(most.max(-least)), doubt)?, &y.number(IBig::ONE))?;
    let (centre, radius) = (vector(cx, x, x.number(IBig::ONE))?, vector(cx, y, factor)?);
    Ok(VectorBounds { centre, radius, spread: None })
}

/// Bounds on the mean of f under the invariant distribution π of a closed class. As π·L = 0, it is
/// also the mean of f + L·h, for any h.
pub fn mean(
    cx: &mut Checker,
    kernel: &Matrix,
    class: &[State],
    f: &Vector,
    bits: u64,
) -> Outcome<Interval> {
    cx.budget.spend(class.len() as u64)?;
    if !f.is_symbolic() && class.iter().map(|&state| f.weight(state)).all_equal() {
        return Ok(Interval::point(cx.multiply(f.weight(class[0]), f.scale())?));
    }
    let h = &ask(cx, Question::NearPoisson { kernel, class, f, bits }, 1, kernel, class)?[0];
    let (least, most) = residual_range(cx, kernel, class, f, h)?;
    Ok(Interval::between(h.number(least), h.number(most)))
}

/// Bounds on the invariant distribution of a closed class.
///
/// Let v be the invariant measure that agrees with ṽ at the first state where y is 0. A flow that ṽ
/// fails to balance is carried along until it reaches that state, so ‖v − ṽ‖₁ ≤ Σ |r(i)|·y(i).
/// Dividing each by its own total at most doubles the distance, as a share of the total of ṽ.
pub fn stationary(
    cx: &mut Checker,
    kernel: &Matrix,
    class: &[State],
    bits: u64,
) -> Outcome<VectorBounds> {
    if let [only] = *class {
        return Ok(VectorBounds::with_spread(Vector::point(kernel.size(), only), Scalar::ZERO));
    }
    let estimates = ask(cx, Question::NearBalance { kernel, class, bits }, 2, kernel, class)?;
    let (v, y) = (&estimates[0], &estimates[1]);
    let total: IBig = v.units.iter().sum();
    if total.is_zero() || v.units.iter().any(|mass| *mass < IBig::ZERO) {
        return Err(Fault::Witness("the masses are all 0, or one is negative".into()));
    }
    let mut others = class.to_vec();
    let ground = others.iter().position(|&state| y.units[state as usize].is_zero());
    others.remove(ground.ok_or_else(|| Fault::Witness("no state has the time 0".into()))?);
    require_times(cx, kernel, &others, y)?;

    cx.budget.spend(3 * Sum::term_cost(v.bits() + 64, y.bits()) * class.len() as u64)?;
    let mut slack = vec![0_u64; kernel.size()];
    for &from in class {
        slack[from as usize] += 2 * kernel.cells(from).len() as u64;
        kernel.successors(from).for_each(|to| slack[to as usize] += 2);
    }
    let gains = imbalances(kernel, v, cx.budget)?.into_iter().zip(slack);
    let error: IBig = gains.zip(&y.units).map(|((gain, slack), y)| (gain.abs() + slack) * y).sum();
    let share = Scalar::ratio(1, total);
    let spread = cx.multiply(&y.number(error * 2_u8), &share)?;
    let mut inside = vec![false; kernel.size()];
    class.iter().for_each(|&state| inside[state as usize] = true);
    let radius = vectors::indicator(&inside).scaled(&spread);
    Ok(VectorBounds { centre: vector(cx, v, share)?, radius, spread: Some(spread) })
}

/// So many estimates, each of which is 0 off some states.
fn ask(
    cx: &mut Checker,
    question: Question<'_>,
    count: usize,
    kernel: &Matrix,
    states: &[State],
) -> Outcome<Arc<[Fixed]>> {
    let fits = |x: &Fixed| {
        let used = x.units.iter().filter(|units| !units.is_zero()).count();
        x.units.len() == kernel.size()
            && (states.len() == kernel.size()
                || used == states.iter().filter(|&&i| !x.units[i as usize].is_zero()).count())
    };
    match cx.ask(question)? {
        Witness::Estimates(estimates) if estimates.len() == count && estimates.iter().all(fits) => {
            for x in estimates.iter() {
                let bits = x.bits().max(x.shift.into());
                cx.budget.allow_bits(bits)?;
                cx.budget.spend(x.bytes() / 8 + 4 * (bits / 64).pow(2))?;
            }
            Ok(estimates)
        }
        _ => Err(Fault::Witness(format!(
            "the rule needs estimates that are 0 where the graph settles them, {count} in all"
        ))),
    }
}

/// Bounds on b + L·x over some states, at least one, in the units of x.
fn residual_range(
    cx: &Checker,
    kernel: &Matrix,
    states: &[State],
    source: &Vector,
    x: &Fixed,
) -> Outcome<(IBig, IBig)> {
    let ends = |block: &[IBig]| {
        let (least, most) = block.iter().minmax().into_option().expect("there is a state");
        [least.clone(), most.clone()]
    };
    let blocks = residuals(kernel, states, source, x, cx.budget, ends)?;
    let ([least, most], slack) = (ends(blocks.as_flattened()), row_slack(kernel));
    Ok((least - slack, most + slack))
}

/// Checks that −L·y ≥ 1 on some states. As y is 0 wherever else they lead, it is then positive on
/// them, and each has a path out: look at where y is least.
fn require_times(cx: &Checker, kernel: &Matrix, states: &[State], y: &Fixed) -> Outcome<()> {
    let ones = Vector::constant(kernel.size(), Scalar::ONE);
    match residual_range(cx, kernel, states, &ones, y)? {
        (_, most) if most <= IBig::ZERO => Ok(()),
        _ => Err(Fault::Witness("the times do not fall by 1 on average at every step".into())),
    }
}

/// The units of an estimate, times a scale.
fn vector(cx: &Checker, x: &Fixed, scale: Scalar) -> Outcome<Vector> {
    cx.budget.allow_bytes(x.bytes() + 100 * x.units.len() as u64)?;
    cx.budget.spend(30 * x.units.len() as u64)?;
    let weights = x.units.iter().cloned().map(Scalar::from).collect();
    let vector = Vector::from_ids((0..x.units.len() as u32).collect(), weights);
    Ok(vector.expect("each state has a weight").scaled(&scale))
}
