//! Chains that move by at most one step.

use super::sums::{self, Convergence};
use super::{Place, stochastic};
use crate::chain::countable::{Countable, Destination, Masses, Moves, Rows};
use crate::number::{Scalar, Signs};
use crate::proof::Checker;
use crate::proof::rules::Outcome;

fn chance(moves: &Moves, step: i64) -> &Scalar {
    static ZERO: Scalar = Scalar::ZERO;
    moves.get(&Destination::Step(step)).unwrap_or(&ZERO)
}

/// Some state where the chance of a step within the line lacks these signs.
fn step_without(cx: &mut Checker, rows: &Rows, step: i64, signs: Signs) -> Outcome<Option<i64>> {
    for from in rows.states().filter(|from| rows.line.contains(from + step)) {
        if !cx.holds(&rows.entry(from, from + step, cx.budget)?, signs)? {
            return Ok(Some(from));
        }
    }
    for (tail, moves) in rows.each_tail() {
        if let Some(from) = cx.first_failure(&tail, chance(moves, step), signs)? {
            return Ok(Some(from));
        }
    }
    Ok(None)
}

/// A step between neighbours that is never taken, unless the chain is irreducible.
pub fn barrier(cx: &mut Checker, rows: &Rows) -> Outcome<Option<Place>> {
    for step in [1, -1] {
        if let Some(from) = step_without(cx, rows, step, Signs::Positive)? {
            return Ok(Some(Place::Barrier(from, from + step)));
        }
    }
    Ok(None)
}

/// For an irreducible chain. Every state can return in two steps, and in an odd number only if some
/// state can stay put.
pub fn period(cx: &mut Checker, rows: &Rows) -> Outcome<i64> {
    Ok(if step_without(cx, rows, 0, Signs::Zero)?.is_some() { 1 } else { 2 })
}

/// The weights that balance each pair of neighbours of an irreducible birth–death chain, with 1 at
/// its first listed state. One more state is listed on each side than the rows list.
pub fn product_formula(cx: &mut Checker, rows: &Rows) -> Outcome<Masses> {
    let (first, last) = (rows.line.start.unwrap_or(rows.first - 1), rows.states().end() + 1);
    let mut listed = vec![Scalar::ONE];
    for from in first..last {
        let ratio = cx.divide(
            &rows.entry(from, from + 1, cx.budget)?,
            &rows.entry(from + 1, from, cx.budget)?,
        )?;
        let weight = cx.multiply(&listed[listed.len() - 1], &ratio)?;
        cx.budget.store(weight.bytes())?;
        listed.push(weight);
    }
    let mut tails = Vec::new();
    for (tail, moves) in rows.each_tail() {
        let out = tail.shifted(chance(moves, tail.sign), -1, cx.budget)?;
        tails.push(cx.on_tail(&tail.skip(1), |cx| cx.divide(&out, chance(moves, -tail.sign)))?);
    }
    Ok(Masses { line: rows.line.clone(), first, listed, tails })
}

/// Under an invariant distribution the net flow between neighbours is the same everywhere, and so
/// is 0. For an irreducible kernel it is therefore the product formula, if that has a finite sum.
pub fn invariant_law(cx: &mut Checker, rows: &Rows) -> Outcome<Option<Countable>> {
    let masses = product_formula(cx, rows)?;
    for &sign in masses.line.signs() {
        if let Convergence::Diverges { .. } = sums::convergence(cx, &masses, sign)? {
            return Ok(None);
        }
    }
    stochastic::proportional(cx, masses).map(Some)
}
