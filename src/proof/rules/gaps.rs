//! The spectral gap and the absolute gap of a reversible chain, where they have a closed form.

use super::arguments::Argument;
use super::{CLOSED_FORM_STATES, Outcome, characteristic_polynomial};
use crate::chain::{Matrix, State};
use crate::number::{Scalar, Signs};
use crate::proof::bounds::Need;
use crate::proof::{Checker, Fault, Question, Time, Witness};
use std::sync::Arc;

/// The most states for which a closed form is sought, if the entries are not fractions.
const MOST_SYMBOLIC_STATES: usize = 16;

/// Why a chain has no gap.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoGap {
    #[error("the chain is not reversible: it fails between states #{0} and #{1}")]
    Irreversible(State, State),
    #[error("the first state does not lead to state #{0}")]
    Unreached(State),
}

/// An irreducible chain with two states or more, in detailed balance. Its eigenvalues are real,
/// and the greatest is simple.
pub struct Reversible {
    pub matrix: Arc<Matrix>,
    pub time: Time,
    /// A positive multiple of the stationary distribution.
    pub weights: Vec<Scalar>,
}

impl Reversible {
    /// Detailed balance fixes each weight from that of a state which leads to it. Rates have no
    /// absolute gap.
    pub fn of(cx: &mut Checker, k: &Argument, is_absolute: bool) -> Outcome<Self> {
        let matrix = if is_absolute { k.kernel(cx)? } else { k.transitions(cx)? };
        if matrix.size() < 2 {
            return Err(Fault::Undefined("the gap of a chain with one state"));
        }
        let (mut weights, mut pending) = (vec![None; matrix.size()], vec![(0, Scalar::ONE)]);
        weights[0] = Some(Scalar::ONE);
        let mut bytes = 0;
        while let Some((from, weight)) = pending.pop() {
            for (to, forward) in matrix.row(from).filter(|&(to, _)| to != from) {
                let (flow, back) = (cx.multiply(&weight, forward)?, matrix.get(to, from));
                let is_balanced = match &weights[to as usize] {
                    Some(other) => cx.equal(&flow, &cx.multiply(other, back)?)?,
                    None if cx.is_zero(forward)? => true,
                    None if cx.is_zero(back)? => false,
                    None => {
                        let other = cx.divide(&flow, back)?;
                        bytes += other.bytes();
                        cx.budget.allow_bytes(bytes)?;
                        pending.push((to, weights[to as usize].insert(other).clone()));
                        true
                    }
                };
                if !is_balanced {
                    return Err(NoGap::Irreversible(from, to).into());
                }
            }
        }
        let reached = |(state, weight): (_, Option<_>)| weight.ok_or(NoGap::Unreached(state));
        let weights = (0..).zip(weights).map(reached).collect::<Result<_, _>>()?;
        Ok(Self { matrix, time: k.time(), weights })
    }

    /// Whether every move crosses between two sets. That makes −1 an eigenvalue.
    pub fn is_periodic(&self, cx: &mut Checker) -> Outcome<bool> {
        cx.budget.spend(self.matrix.cost())?;
        let (mut sides, mut pending) = (vec![None; self.matrix.size()], vec![(0, false)]);
        sides[0] = Some(false);
        while let Some((from, side)) = pending.pop() {
            for (to, entry) in self.matrix.row(from) {
                match sides[to as usize] {
                    Some(other) if other != side => {}
                    _ if cx.is_zero(entry)? => {}
                    Some(_) => return Ok(false),
                    None => pending.push((to, *sides[to as usize].insert(!side))),
                }
            }
        }
        Ok(true)
    }
}

/// The gap below the greatest eigenvalue: to the next, or if `is_absolute` to the next in modulus.
pub fn gap(cx: &mut Checker, k: &Argument, is_absolute: bool) -> Outcome {
    let chain = Reversible::of(cx, k, is_absolute)?;
    if is_absolute && chain.is_periodic(cx)? {
        return Ok(0.into());
    }
    let entries = chain.matrix.pool();
    let is_plain = !entries.iter().any(Scalar::is_symbolic);
    let is_small =
        chain.matrix.size() <= if is_plain { CLOSED_FORM_STATES } else { MOST_SYMBOLIC_STATES };
    match is_small.then(|| closed_form(cx, &chain, is_absolute)).transpose()?.flatten() {
        Some(gap) => Ok(gap.into()),
        None => Err(no_closed_form(entries, "this gap")),
    }
}

/// A value of some numbers is then known by its digits, unless they hold parameters.
pub fn no_closed_form(numbers: &[Scalar], what: &str) -> Fault {
    match numbers.iter().all(Scalar::is_constant) {
        true => Fault::Bounds(Need::Digits),
        false => Fault::Undecided(format!("no formula in the parameters was found for {what}")),
    }
}

/// Divides the known roots out of the characteristic polynomial. The greatest of them is the second
/// eigenvalue if what is left has no root above it.
fn closed_form(cx: &mut Checker, chain: &Reversible, is_absolute: bool) -> Outcome<Option<Scalar>> {
    let top = Scalar::from(chain.time.row_total());
    let mut rest = characteristic_polynomial(cx, &chain.matrix)?;
    divide(cx, &mut rest, &top)?;
    let mut second = None;
    for root in roots(cx, &rest)? {
        let remainder = divide(cx, &mut rest, &root)?;
        if !cx.is_zero(&remainder)? {
            return Err(Fault::Witness("a number is not an eigenvalue".into()));
        }
        let size = if is_absolute { cx.max(&root, &-&root)? } else { root };
        second = Some(second.map_or(Ok(size.clone()), |second| cx.max(&second, &size))?);
    }
    let Some(second) = second else { return Ok(None) };
    let mirror = |(k, c): (usize, &Scalar)| if (rest.len() - k) % 2 == 0 { -c } else { c.clone() };
    let mirrored = rest.iter().enumerate().map(mirror).collect();
    for polynomial in [rest].into_iter().chain(is_absolute.then_some(mirrored)) {
        if !has_no_root_above(cx, polynomial, &second)? {
            return Ok(None);
        }
    }
    cx.add(&top, &-&second).map(Some)
}

/// Defined formulas that are offered as roots of a polynomial, at most as many as its degree.
pub fn roots(cx: &mut Checker, coefficients: &[Scalar]) -> Outcome<Vec<Scalar>> {
    match cx.ask(Question::Roots { coefficients })? {
        Witness::Formulas(roots) if roots.len() < coefficients.len() => {
            roots.iter().map(|root| cx.admit(root)).collect()
        }
        _ => Err(Fault::Witness("it is not a list of roots".into())),
    }
}

/// Divides by x − a and gives the remainder, which is the value at a. The coefficients rise in degree.
pub fn divide(cx: &Checker, polynomial: &mut Vec<Scalar>, a: &Scalar) -> Outcome<Scalar> {
    let mut carried = polynomial.pop().unwrap_or(Scalar::ZERO);
    for coefficient in polynomial.iter_mut().rev() {
        let next = cx.add(coefficient, &cx.multiply(&carried, a)?)?;
        *coefficient = std::mem::replace(&mut carried, next);
    }
    Ok(carried)
}

/// Whether a monic polynomial in powers of x − a has no negative coefficient.
fn has_no_root_above(cx: &mut Checker, mut polynomial: Vec<Scalar>, a: &Scalar) -> Outcome<bool> {
    while polynomial.len() > 1 {
        let coefficient = divide(cx, &mut polynomial, a)?;
        if !cx.holds(&coefficient, Signs::NonNegative)? {
            return Ok(false);
        }
    }
    Ok(true)
}
