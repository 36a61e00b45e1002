//! Many fractions as integers over one denominator, and back to lowest terms.

use super::{BigRatio, IBig, Scalar, Sum, parallel};
use crate::limits::{Budget, Exceeded};
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::{BitTest, UnsignedAbs};
use num_integer::Integer;

/// Below this many bits, a gcd or a conversion to decimal is too quick to be worth avoiding.
pub(crate) const LONG: u64 = 1024;

/// The least common denominator of some numbers.
pub fn common_denominator<'a>(
    values: impl Iterator<Item = &'a Scalar>,
    budget: &Budget,
) -> Result<Scalar, Exceeded> {
    let limit = budget.limits().bits;
    denominator_within(values, limit, budget)?.ok_or(Exceeded::Bits(limit))
}

/// `None` if it has more bits than this, or a value is symbolic.
fn denominator_within<'a>(
    values: impl Iterator<Item = &'a Scalar>,
    bits: u64,
    budget: &Budget,
) -> Result<Option<Scalar>, Exceeded> {
    let (mut word, mut long) = (1i64, IBig::ONE);
    for value in values {
        if let Some((_, d)) = value.as_words()
            && let Some(lcm) = word.checked_mul(if word % d == 0 { 1 } else { d / word.gcd(&d) })
        {
            word = lcm;
            continue;
        }
        let Some((_, d)) = value.as_parts() else { return Ok(None) };
        // Euclid's steps are few when one number nearly divides the other, as is usual here.
        let (short, longer) = (long.bit_len().min(d.bit_len()), long.bit_len().max(d.bit_len()));
        budget.spend(2 * Sum::term_cost(short as u64, (longer - short + 128) as u64))?;
        long *= &*d / long.gcd(&d);
        if long.bit_len() as u64 > bits {
            return Ok(None);
        }
    }
    Ok(Some(if long.is_one() { word.into() } else { long.lcm(&word.into()).into() }))
}

/// Numbers as integers, and the least denominator that they are then over.
pub fn whole_multiples<'a>(
    values: impl Iterator<Item = &'a Scalar> + Clone,
    budget: &Budget,
) -> Result<(Vec<Scalar>, Scalar), Exceeded> {
    let denominator = common_denominator(values.clone(), budget)?;
    Ok((numerators(values, &denominator, budget)?, denominator))
}

/// Like [`whole_multiples`] where that speeds up sums of this many terms: the denominator is no
/// longer than such a sum's own might be. Otherwise the values as they are, over 1.
pub fn cleared<'a>(
    values: impl Iterator<Item = &'a Scalar> + Clone,
    terms: u64,
    budget: &Budget,
) -> Result<(Vec<Scalar>, Scalar), Exceeded> {
    let longest = values.clone().map(Scalar::denominator_bits).max().unwrap_or(0);
    let bits = longest.saturating_mul(terms).saturating_add(62).min(budget.limits().bits);
    let denominator = denominator_within(values.clone(), bits, budget)?.unwrap_or(Scalar::ONE);
    Ok((numerators(values, &denominator, budget)?, denominator))
}

/// The values times 1, or times a multiple of all their denominators.
fn numerators<'a>(
    values: impl Iterator<Item = &'a Scalar> + Clone,
    denominator: &Scalar,
    budget: &Budget,
) -> Result<Vec<Scalar>, Exceeded> {
    if denominator.is_one() {
        return Ok(values.cloned().collect());
    }
    let (word, bits) = (denominator.as_i64(), denominator.bits());
    if word.is_none() {
        let cost =
            |x: &Scalar| 100 + 3 * Sum::term_cost(x.bits(), bits + 64 - x.denominator_bits());
        budget.allow_bytes(values.clone().map(|x| x.bytes() / 2 + bits / 8).sum())?;
        budget.spend(values.clone().map(cost).sum())?;
    }
    let whole = denominator.as_integer().expect("a denominator is an integer");
    let numerator = |value: &Scalar| match (value.as_words(), word) {
        (Some((n, d)), Some(word)) => Scalar::from_wide(i128::from(n) * i128::from(word / d)),
        _ => {
            let (n, d) = value.as_parts().expect("only numbers have a common denominator");
            (&*whole / &*d * &*n).into()
        }
    };
    Ok(values.map(numerator).collect())
}

/// Each value times a factor. Long integers over a long denominator share the work of reducing.
pub fn multiples(values: &[Scalar], factor: &Scalar) -> Vec<Scalar> {
    if factor.is_one() {
        return values.to_vec();
    }
    let cost = values.iter().map(|value| value.cost_with(factor)).fold(0, u64::saturating_add);
    let runs = values.chunks(values.len().div_ceil(16).max(32)).collect();
    let runs = parallel::map(runs, cost, |run| {
        let shared = run.len() > 2 && factor.denominator_bits() > LONG;
        let quick = if shared { long_multiples(run, factor) } else { None };
        quick.unwrap_or_else(|| run.iter().map(|value| value * factor).collect())
    });
    runs.into_iter().flatten().collect()
}

/// A value that is a short fraction times the one before it gives the same fraction of its
/// result. For the others, one gcd with their product finds every prime that may cancel.
fn long_multiples(values: &[Scalar], factor: &Scalar) -> Option<Vec<Scalar>> {
    let (numerator, denominator) = factor.as_parts()?;
    let integers: Vec<_> = values.iter().map(Scalar::as_integer).collect::<Option<_>>()?;
    let ratio = |i: usize| short_ratio(&integers[i], &integers[i.checked_sub(1)?]);
    let ratios: Vec<_> = (0..integers.len()).map(ratio).collect();
    let ring = ConstDivisor::new((&*denominator).unsigned_abs());
    let unrelated =
        integers.iter().zip(&ratios).filter(|(x, ratio)| ratio.is_none() && !x.is_zero());
    let product =
        unrelated.fold(ring.reduce(1u8), |all, (x, _)| all * ring.reduce((&**x).unsigned_abs()));
    let suspects = denominator.gcd(product.residue().as_ibig());
    let mut results = Vec::<Scalar>::with_capacity(values.len());
    for (integer, ratio) in integers.into_iter().zip(ratios) {
        results.push(match ratio.zip(results.last()) {
            Some(((a, b), before)) => before * &Scalar::ratio(a, b),
            None => {
                let (n, d) = lowest_terms(integer.into_owned(), &denominator, &suspects).into_raw();
                BigRatio::new_raw(n * &*numerator, d).into()
            }
        });
    }
    Some(results)
}

/// Reduces a fraction with a positive denominator, given a number that every prime common to its
/// two parts divides.
pub fn lowest_terms(mut numerator: IBig, denominator: &IBig, suspects: &IBig) -> BigRatio {
    if numerator.is_zero() {
        return BigRatio::new_raw(numerator, IBig::ONE);
    }
    let (mut denominator, mut suspects) = (denominator.clone(), suspects.clone());
    loop {
        let common = numerator.gcd(&suspects).gcd(&denominator);
        if common.is_one() {
            return BigRatio::new_raw(numerator, denominator);
        }
        numerator /= &common;
        denominator /= &common;
        suspects = common.pow(2);
    }
}

/// `(a, b)`, both below 2³¹, such that `x / y` is `a / b`, if x and y are long and have one sign.
pub(crate) fn short_ratio(x: &IBig, y: &IBig) -> Option<(u32, u32)> {
    const LIMIT: u128 = 1 << 31;
    let bits = x.bit_len().max(y.bit_len());
    if x.bit_len().min(y.bit_len()) < 256 {
        return None;
    }
    // The continued fraction of the leading bits proposes a ratio, and a product confirms it.
    let leading = |integer: &IBig| i128::try_from(integer >> (bits - 120)).map(i128::unsigned_abs);
    let (mut larger, mut remainder) = (leading(x).ok()?, leading(y).ok()?);
    let ((mut a, mut b), mut before) = ((1, 0), (0, 1));
    while remainder > 4 * LIMIT {
        let quotient = larger / remainder;
        (larger, remainder) = (remainder, larger % remainder);
        ((a, b), before) = ((quotient * a + before.0, quotient * b + before.1), (a, b));
        if a.max(b) >= LIMIT {
            return None;
        }
    }
    let (a, b) = (a as u32, b as u32);
    (x * b == y * a).then_some((a, b))
}
