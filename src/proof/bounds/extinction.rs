//! Bounds on a chance of extinction, as the root of T(s) = 1 in [0, 1].

use super::grid;
use crate::number::{IBig, Interval, Scalar};
use crate::proof::Checker;
use crate::proof::rules::extinction::{certain, tails};
use crate::proof::rules::{Argument, Outcome};

/// Bounds that are about 2^−`bits` apart, by bisection on T with each step rounded one way.
pub fn extinction(cx: &mut Checker, offspring: &Argument, bits: u64) -> Outcome<Interval> {
    let tails = tails(cx, offspring)?;
    if let Some(chance) = certain(cx, &tails)? {
        return Ok(Interval::point(chance));
    }
    let places = bits.saturating_add(16 + 2 * u64::from(tails.len().ilog2()));
    cx.budget.allow_bits(places)?;
    let each = (places / 64 + 6).pow(2).saturating_mul(2 * tails.len() as u64);
    cx.budget.spend(each.saturating_mul(places))?;
    let one = IBig::ONE << places as usize;
    // Each is at most 2 units short, and a product loses less than 1 more.
    let tails = grid::rounded_down(cx, &tails, &Scalar::ONE, places)?;
    let last_below_one = |added: u32| {
        let at = |s: &IBig| {
            tails
                .iter()
                .rev()
                .fold(IBig::ZERO, |sum, tail| ((sum * s) >> places as usize) + tail + added)
        };
        (0..places as usize).rev().fold(IBig::ZERO, |s, place| {
            Some(&s + (IBig::ONE << place)).filter(|further| at(further) < one).unwrap_or(s)
        })
    };
    let [lo, hi] =
        [last_below_one(3), last_below_one(0) + 1].map(|s| Scalar::ratio(s, one.clone()));
    Ok(Interval::between(lo, hi))
}
