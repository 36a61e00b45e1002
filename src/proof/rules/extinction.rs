//! The chance that a branching process dies out: the least root of G(s) = s in [0, 1].
//!
//! With tₖ the chance of more than k children and T(s) = Σ tₖ·sᵏ, G(s) − s = (1 − s)·(1 − T(s)).
//! T never falls, T(0) is the chance of any children, and T(1) is their mean number.

use super::arguments::Argument;
use super::{Outcome, gaps};
use crate::number::{Scalar, Signs};
use crate::proof::{Checker, Fault};

/// A closed form is sought for at most this many children.
const MOST_CHILDREN: usize = 32;

/// The coefficients of T, once the list is proved to be a distribution.
pub fn tails(cx: &mut Checker, offspring: &Argument) -> Outcome<Vec<Scalar>> {
    let list = offspring.value();
    let items = offspring.sequence().map_err(|_| {
        offspring.expected_part("a list of the chances of 0, 1, 2, … children", &list)
    })?;
    let (mut left, mut tails) = (Scalar::ONE, Vec::new());
    for item in items.iter() {
        let chance = offspring.number_in(item)?;
        if cx.holds(&chance, Signs::Negative)? {
            return Err(offspring.expected_part("chances that are not negative", item));
        }
        left = cx.add(&left, &-&chance)?;
        cx.budget.allow_bytes(left.bytes().saturating_mul(tails.len() as u64))?;
        tails.push(left.clone());
    }
    if !cx.is_zero(&left)? {
        let sum = &Scalar::ONE - &left;
        return Err(offspring.expected_part("chances whose sum is 1", &sum.into()));
    }
    while tails.len() > 1 && tails.pop_if(|tail| tail.is_zero()).is_some() {}
    Ok(tails)
}

/// The answer, if it is 0 or 1. Otherwise T rises from below 1 to above it, and is 1 just once.
pub fn certain(cx: &mut Checker, tails: &[Scalar]) -> Outcome<Option<Scalar>> {
    if cx.equal(&tails[0], &Scalar::ONE)? {
        return Ok(Some(Scalar::ZERO));
    }
    let mean = cx.total(tails.iter().cloned().map(Ok))?;
    Ok(cx.compare(&mean, Signs::NonPositive, &Scalar::ONE)?.then_some(Scalar::ONE))
}

pub fn extinction(cx: &mut Checker, offspring: &Argument) -> Outcome {
    let mut tails = tails(cx, offspring)?;
    if let Some(chance) = certain(cx, &tails)? {
        return Ok(chance.into());
    }
    tails[0] = cx.add(&tails[0], &(-1).into())?;
    let offered = (tails.len() <= MOST_CHILDREN).then(|| gaps::roots(cx, &tails)).transpose()?;
    for root in offered.unwrap_or_default() {
        let value = gaps::divide(cx, &mut tails.clone(), &root)?;
        if !cx.is_zero(&value)? {
            return Err(Fault::Witness("a number is not a root of G(s) = s".into()));
        }
        if cx.holds(&root, Signs::Positive)? {
            return Ok(root.into());
        }
    }
    Err(gaps::no_closed_form(&tails, "this chance of extinction"))
}
