//! Greatest common divisors of polynomials.

use super::images::interpolated_gcd;
use super::polynomial::{Nest, Pair, pair};
use super::{Polynomial, Variable};
use crate::limits::{Budget, Exceeded, Limits};
use dashu_int::ops::{RemEuclid, UnsignedAbs};
use dashu_int::{IBig, UBig};
use num_integer::Integer;
use std::convert::Infallible;

/// Packing every variable into one integer pays while that integer stays below this size.
pub const MAX_PACKED_BITS: u64 = 1 << 19;
/// A gcd of integers is quadratic, so beyond this size images are quicker.
const SHORT_PACKED_BITS: u64 = 1 << 14;

/// A short polynomial can have a vast quotient, as the product of `1 − xᵢ²⁰⁰` has by that of `1 − xᵢ`.
const MAX_QUOTIENT_BITS: u64 = 1 << 25;
const FEW_TERMS: u64 = 1 << 16;

/// The millions of work units after which Euclid's algorithm gives up.
const EUCLID_WORK: u64 = 200;

impl Polynomial {
    /// The greatest common divisor, with a positive lowest term. For polynomials far beyond any
    /// textbook it may be a lesser common divisor, which only leaves a fraction unreduced.
    pub fn gcd(&self, other: &Self) -> Self {
        match self.common_divisor(other) {
            found if self.can_lose(&found) && other.can_lose(&found) => found,
            _ => self.content().gcd(&other.content()).into(),
        }
    }

    /// Whether the quotient by a divisor is of a size that can be written down.
    fn can_lose(&self, divisor: &Self) -> bool {
        divisor.is_constant() || self.dense_terms(1) < FEW_TERMS || self.has_factor(divisor)
    }

    /// False also if the quotient would be vast.
    pub fn has_factor(&self, factor: &Self) -> bool {
        self.quotient(factor, &mut Some(MAX_QUOTIENT_BITS)).is_some()
    }

    fn common_divisor(&self, other: &Self) -> Self {
        match pair(self, other) {
            _ if self.is_zero() || other.is_one() => other.upright(),
            _ if other.is_zero() || self.is_one() || self == other => self.upright(),
            Pair::Constants(a, b) => a.gcd(b).into(),
            _ if let Some(number) = other.as_constant() => self.content_with(number).into(),
            _ if let Some(number) = self.as_constant() => other.content_with(number).into(),
            Pair::Left(_, parts) => gcd_with_all(other, parts),
            Pair::Right(_, parts) => gcd_with_all(self, parts),
            Pair::Both(x, left, right) => {
                if self.is_coprime_in(x, std::slice::from_ref(other)) {
                    return gcd_with_all(&gcd_with_all(&Self::ZERO, left), right);
                }
                let divides = |a: &Self, b: &Self| b.has_factor(a).then(|| a.clone());
                (divides(self, other).or_else(|| divides(other, self)))
                    .or_else(|| by_packing(x, self, other, SHORT_PACKED_BITS))
                    .unwrap_or_else(|| by_primitive_parts(x, self, other))
                    .upright()
            }
        }
    }

    /// The greatest common divisor of the integer coefficients.
    pub fn content(&self) -> IBig {
        self.content_with(&IBig::ZERO)
    }

    fn content_with(&self, number: &IBig) -> IBig {
        self.fold_numbers(number.unsigned_abs().into(), &|content: IBig, number| {
            if content.is_one() || number.is_zero() { content } else { content.gcd(number) }
        })
    }

    /// This over its content, which keeps its sign everywhere.
    pub fn primitive(&self) -> Self {
        self.divided_by(&self.content().into()).unwrap_or(Self::ZERO)
    }

    /// The greatest divisor that does not hold x.
    pub fn content_in(&self, x: &Variable) -> Self {
        let found = gcd_with_all(&Self::ZERO, &self.coefficients(x));
        if self.can_lose(&found) { found } else { self.content().into() }
    }

    /// The quotient by a known divisor.
    pub fn without(&self, divisor: &Self) -> Self {
        self.divided_by(divisor).expect("the divisor is a factor")
    }

    /// The remainder in x of this times an even power of the divisor's leading coefficient.
    pub fn pseudo_remainder(&self, divisor: &Self, x: &Variable) -> Self {
        let Ok(rest) = self.divide(divisor, x, |_| Ok::<_, Infallible>(()));
        rest
    }

    /// [`Polynomial::pseudo_remainder`], paying for each round, as the coefficients can swell.
    pub fn paid_remainder(
        &self,
        divisor: &Self,
        x: &Variable,
        budget: &Budget,
    ) -> Result<Self, Exceeded> {
        let leading = divisor.coefficients(x)[divisor.degree(x)].bits() / 64;
        let words = divisor.bits() / 64;
        self.divide(divisor, x, |rest| {
            let (all, top) =
                (rest.iter().map(Self::bits).sum::<u64>(), rest[rest.len() - 1].bits());
            budget.allow_bits(all / 16)?;
            budget.spend(
                (all / 64).saturating_mul(leading).saturating_add((top / 64).saturating_mul(words)),
            )
        })
    }

    fn divide<E>(
        &self,
        divisor: &Self,
        x: &Variable,
        pay: impl Fn(&[Self]) -> Result<(), E>,
    ) -> Result<Self, E> {
        let (mut rest, mut lower) = (self.coefficients(x), divisor.coefficients(x));
        let leading = lower.pop().expect("there is always a coefficient");
        if rest.len().saturating_sub(lower.len()) % 2 == 1 {
            rest.push(Self::ZERO);
        }
        while rest.len() > lower.len() {
            pay(&rest)?;
            let top = rest.pop().expect("it is the longer");
            rest.iter_mut().for_each(|part| *part = &*part * &leading);
            for (part, low) in rest.iter_mut().rev().zip(lower.iter().rev()) {
                *part = &*part - &(low * &top);
            }
        }
        Ok(Self::horner(&rest, &x.clone().into()))
    }

    /// The value at x = base, from which [`Polynomial::unpack`] recovers small coefficients.
    pub fn pack(&self, x: &Variable, base: &IBig) -> Self {
        Self::horner(&self.coefficients(x), &base.clone().into())
    }

    /// Reads each coefficient as digits in this base, between −base/2 and base/2.
    pub fn unpack(&self, x: &Variable, base: &IBig) -> Self {
        let (mut rest, mut digits) = (self.clone(), Vec::new());
        while !rest.is_zero() {
            let digit = rest.least_residue(base);
            rest = (&rest - &digit).without(&base.clone().into());
            digits.push(digit);
        }
        Self::horner(&digits, &x.clone().into())
    }

    pub fn least_residue(&self, modulus: &IBig) -> Self {
        match &self.0 {
            Nest::Constant(number) => {
                let residue = IBig::from(number.rem_euclid(modulus));
                if &residue * 2 > *modulus { residue - modulus } else { residue }.into()
            }
            Nest::In(x, parts) => {
                Self::nested(x, parts.iter().map(|part| part.least_residue(modulus)).collect())
            }
        }
    }
}

pub fn residue(number: &IBig, modulus: u64) -> u64 {
    let size = number.unsigned_abs() % modulus;
    if *number < IBig::ZERO { (modulus - size) % modulus } else { size }
}

fn gcd_with_all(start: &Polynomial, parts: &[Polynomial]) -> Polynomial {
    let mut parts: Vec<_> = parts.iter().filter(|part| !part.is_zero()).collect();
    parts.sort_by_cached_key(|part| part.bits());
    parts.into_iter().fold(start.clone(), |common, part| common.gcd(part))
}

/// The heuristic of Char, Geddes and Gonnet: with a base above twice the coefficients, a
/// candidate that divides both is the greatest.
fn by_packing(
    x: &Variable,
    left: &Polynomial,
    right: &Polynomial,
    most: u64,
) -> Option<Polynomial> {
    let common = Polynomial::from(left.content().gcd(&right.content()));
    let (left, right) = (left.primitive(), right.primitive());
    let terms = left.dense_terms(1).max(right.dense_terms(1));
    let height = left.height().max(right.height());
    let lengths = [height + 8, 2 * height + 21, 4 * height + 50];
    lengths.into_iter().take_while(|bits| bits.saturating_mul(terms) < most).find_map(|bits| {
        let base = IBig::from(UBig::ONE << bits as usize) + 15;
        let found = left.pack(x, &base).gcd(&right.pack(x, &base)).unpack(x, &base).primitive();
        left.divided_by(&found).and(right.divided_by(&found)).map(|_| &found * &common)
    })
}

fn by_primitive_parts(x: &Variable, left: &Polynomial, right: &Polynomial) -> Polynomial {
    let (first, second) = (left.content_in(x), right.content_in(x));
    let (a, b) = (left.without(&first), right.without(&second));
    let common = interpolated_gcd(x, &a, &b)
        .or_else(|| by_packing(x, &a, &b, MAX_PACKED_BITS))
        .or_else(|| by_remainders(x, a, b));
    &common.unwrap_or(Polynomial::ONE) * &first.gcd(&second)
}

/// Euclid's algorithm, keeping each remainder primitive.
fn by_remainders(x: &Variable, mut a: Polynomial, mut b: Polynomial) -> Option<Polynomial> {
    let budget = Budget::new(Limits { work: EUCLID_WORK, ..Limits::default() });
    loop {
        let rest = a.paid_remainder(&b, x, &budget).ok()?;
        if rest.is_zero() {
            return Some(b);
        }
        (a, b) = (b, rest.without(&rest.content_in(x)));
    }
}
