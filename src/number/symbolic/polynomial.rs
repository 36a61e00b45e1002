//! Polynomials with integer coefficients, nested one variable at a time.

use super::{Variable, flat};
use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, Word};
use itertools::{EitherOrBoth, Itertools};
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

/// What a term weighs beside its coefficient, so that limits on bits also bound the terms.
pub(super) const TERM_BITS: u64 = 256;

/// With this many coefficients in their first variable, two polynomials are worth laying flat.
const LONG: usize = 6;

/// Each polynomial has one form, so `==` is equality of polynomials.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Polynomial(pub(super) Nest);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Nest {
    Constant(IBig),
    /// Two or more coefficients, in later variables only, by rising degree. The last is not 0.
    In(Variable, Arc<[Polynomial]>),
}

/// Distinct variables in order, each with a positive exponent.
pub type Monomial = Vec<(Variable, usize)>;

impl Polynomial {
    pub const ZERO: Self = Self(Nest::Constant(IBig::ZERO));
    pub const ONE: Self = Self(Nest::Constant(IBig::ONE));

    /// The coefficients must hold only variables after this one.
    pub(super) fn nested(variable: &Variable, mut coefficients: Vec<Self>) -> Self {
        while coefficients.last().is_some_and(Self::is_zero) {
            coefficients.pop();
        }
        match coefficients.len() {
            0 | 1 => coefficients.pop().unwrap_or(Self::ZERO),
            _ => Self(Nest::In(variable.clone(), coefficients.into())),
        }
    }

    /// Σ cₖ·xᵏ, for any coefficients and any x.
    pub fn horner(coefficients: &[Self], x: &Self) -> Self {
        coefficients.iter().rev().fold(Self::ZERO, |sum, next| &(&sum * x) + next)
    }

    pub fn as_constant(&self) -> Option<&IBig> {
        match &self.0 {
            Nest::Constant(constant) => Some(constant),
            Nest::In(..) => None,
        }
    }

    pub fn is_constant(&self) -> bool {
        self.as_constant().is_some()
    }

    pub fn is_zero(&self) -> bool {
        self.as_constant().is_some_and(IBig::is_zero)
    }

    pub fn is_one(&self) -> bool {
        self.as_constant().is_some_and(IBig::is_one)
    }

    /// The least variable in this polynomial.
    pub fn first_variable(&self) -> Option<&Variable> {
        match &self.0 {
            Nest::Constant(_) => None,
            Nest::In(variable, _) => Some(variable),
        }
    }

    /// The variables, without those inside a choice or a power.
    pub fn variables(&self) -> BTreeSet<Variable> {
        let mut found = BTreeSet::new();
        self.collect_variables(&mut found);
        found
    }

    pub(super) fn collect_variables(&self, found: &mut BTreeSet<Variable>) {
        if let Nest::In(variable, coefficients) = &self.0 {
            if !found.contains(variable) {
                found.insert(variable.clone());
            }
            coefficients.iter().for_each(|coefficient| coefficient.collect_variables(found));
        }
    }

    pub fn degree(&self, x: &Variable) -> usize {
        match &self.0 {
            Nest::In(variable, coefficients) if variable == x => coefficients.len() - 1,
            Nest::In(variable, coefficients) if variable < x => {
                coefficients.iter().map(|coefficient| coefficient.degree(x)).max().unwrap_or(0)
            }
            _ => 0,
        }
    }

    /// The coefficients of 1, x, x², …: always one more than the degree.
    pub fn coefficients(&self, x: &Variable) -> Vec<Self> {
        match &self.0 {
            Nest::In(variable, coefficients) if variable == x => coefficients.to_vec(),
            Nest::In(variable, coefficients) if variable < x => {
                let inner: Vec<_> = coefficients.iter().map(|c| c.coefficients(x)).collect();
                let gather = |k: usize| {
                    let parts = inner.iter().map(|c| c.get(k).cloned().unwrap_or(Self::ZERO));
                    Self::nested(variable, parts.collect())
                };
                (0..inner.iter().map(Vec::len).max().unwrap_or(1)).map(gather).collect()
            }
            _ => vec![self.clone()],
        }
    }

    pub fn derivative(&self, x: &Variable) -> Self {
        let scaled = |(k, coefficient): (usize, &Self)| coefficient * &IBig::from(k).into();
        let lowered: Vec<_> = self.coefficients(x).iter().enumerate().skip(1).map(scaled).collect();
        Self::horner(&lowered, &x.clone().into())
    }

    /// Every term whose coefficient is not 0.
    pub fn terms(&self) -> Vec<(Monomial, IBig)> {
        let mut terms = Vec::new();
        self.collect_terms(&mut Vec::new(), &mut terms);
        terms
    }

    /// Adds each term, times `outer`.
    fn collect_terms(&self, outer: &mut Monomial, terms: &mut Vec<(Monomial, IBig)>) {
        match &self.0 {
            Nest::Constant(constant) if constant.is_zero() => {}
            Nest::Constant(constant) => terms.push((outer.clone(), constant.clone())),
            Nest::In(variable, coefficients) => {
                let length = outer.len();
                for (k, coefficient) in coefficients.iter().enumerate() {
                    outer.extend((k > 0).then(|| (variable.clone(), k)));
                    coefficient.collect_terms(outer, terms);
                    outer.truncate(length);
                }
            }
        }
    }

    pub(super) fn fold_numbers<T>(&self, start: T, step: &impl Fn(T, &IBig) -> T) -> T {
        match &self.0 {
            Nest::Constant(constant) => step(start, constant),
            Nest::In(_, coefficients) => {
                coefficients.iter().fold(start, |total, next| next.fold_numbers(total, step))
            }
        }
    }

    /// The size of all the terms.
    pub fn bits(&self) -> u64 {
        let weight = |number: &IBig| if number.is_zero() { TERM_BITS / 8 } else { TERM_BITS };
        self.fold_numbers(0, &|total, number| total + weight(number) + bit_len(number))
    }

    /// The size of the longest coefficient.
    pub fn height(&self) -> u64 {
        self.fold_numbers(0, &|height, number| height.max(bit_len(number)))
    }

    /// How many terms a polynomial of these degrees can have, after raising it to a power.
    pub fn dense_terms(&self, exponent: u64) -> u64 {
        let side = |x| (self.degree(x) as u64).saturating_mul(exponent).saturating_add(1);
        self.variables().iter().map(side).fold(1, u64::saturating_mul)
    }

    /// An upper bound on the [`Polynomial::bits`] of a power.
    pub fn power_bits(&self, exponent: u64) -> u64 {
        let terms = self.fold_numbers(0u64, &|count, _| count + 1);
        let multisets = (1..terms)
            .try_fold(1u64, |count, k| Some(count.checked_mul(exponent.checked_add(k)?)? / k));
        let count = self.dense_terms(exponent).min(multisets.unwrap_or(u64::MAX));
        let sum = self.fold_numbers(IBig::ZERO, &|sum, number| sum + number.unsigned_abs());
        let each = bit_len(&(sum - IBig::ONE)).saturating_mul(exponent);
        count.saturating_mul(each.saturating_add(TERM_BITS))
    }

    /// Whether the lowest term is negative, as in `p - 1` but not in `1 - p`.
    pub fn starts_negative(&self) -> bool {
        match &self.0 {
            Nest::Constant(constant) => *constant < IBig::ZERO,
            Nest::In(_, coefficients) => {
                coefficients.iter().find(|c| !c.is_zero()).is_some_and(Self::starts_negative)
            }
        }
    }

    /// This or its negative, whichever has a positive lowest term.
    pub fn upright(&self) -> Self {
        if self.starts_negative() { -self } else { self.clone() }
    }

    pub fn pow(&self, exponent: usize) -> Self {
        match exponent {
            0 => Self::ONE,
            1 => self.clone(),
            _ => {
                let half = self.pow(exponent / 2);
                &(&half * &half) * &self.pow(exponent % 2)
            }
        }
    }

    /// The quotient, if it is a polynomial with integer coefficients.
    pub fn divided_by(&self, divisor: &Self) -> Option<Self> {
        self.quotient(divisor, &mut None)
    }

    /// The same, but `None` too once the parts of the quotient pass any room, in bits.
    pub(super) fn quotient(&self, divisor: &Self, room: &mut Option<u64>) -> Option<Self> {
        match pair(self, divisor) {
            _ if divisor.is_zero() => None,
            _ if divisor.is_one() || self.is_zero() => Some(self.clone()),
            Pair::Constants(a, b) => {
                let (quotient, remainder) = dashu_int::ops::DivRem::div_rem(a, b);
                remainder.is_zero().then(|| quotient.into())
            }
            Pair::Left(x, parts) => {
                let parts = parts.iter().map(|part| part.quotient(divisor, room));
                Some(Self::nested(x, parts.collect::<Option<_>>()?))
            }
            Pair::Right(..) => None,
            Pair::Both(_, above, below)
                if below.len().min(above.len().saturating_sub(below.len())) >= LONG
                    && let Some(quotient) = flat::quotient(self, divisor, room) =>
            {
                quotient
            }
            Pair::Both(x, dividend, divisor) => {
                let (leading, lower) = divisor.split_last()?;
                let mut rest = dividend.to_vec();
                let mut quotient = vec![Self::ZERO; rest.len().checked_sub(lower.len())?];
                for k in (0..quotient.len()).rev() {
                    quotient[k] = rest.pop()?.quotient(leading, room)?;
                    if let Some(room) = room {
                        *room = room.checked_sub(quotient[k].bits())?;
                    }
                    for (left, part) in rest[k..].iter_mut().zip(lower) {
                        *left = &*left - &(part * &quotient[k]);
                    }
                }
                rest.iter().all(Self::is_zero).then(|| Self::nested(x, quotient))
            }
        }
    }

    fn combine(&self, other: &Self, subtract: bool) -> Self {
        let signed = |part: &Self| if subtract { -part } else { part.clone() };
        let (x, left, right) = match pair(self, other) {
            Pair::Constants(a, b) => return if subtract { a - b } else { a + b }.into(),
            _ if other.is_zero() => return self.clone(),
            _ if self.is_zero() => return signed(other),
            Pair::Left(x, left) => (x, left, std::slice::from_ref(other)),
            Pair::Right(x, right) => (x, std::slice::from_ref(self), right),
            Pair::Both(x, left, right) => (x, left, right),
        };
        let parts = left.iter().zip_longest(right).map(|parts| match parts {
            EitherOrBoth::Both(a, b) => a.combine(b, subtract),
            EitherOrBoth::Left(a) => a.clone(),
            EitherOrBoth::Right(b) => signed(b),
        });
        Self::nested(x, parts.collect())
    }
}

fn bit_len(number: &IBig) -> u64 {
    let (_, words) = number.as_sign_words();
    let bits =
        |top: &Word| words.len() as u64 * u64::from(Word::BITS) - u64::from(top.leading_zeros());
    words.last().map_or(0, bits)
}

/// Two polynomials, by which of them hold the least variable of either.
pub(super) enum Pair<'a> {
    Constants(&'a IBig, &'a IBig),
    Left(&'a Variable, &'a [Polynomial]),
    Right(&'a Variable, &'a [Polynomial]),
    Both(&'a Variable, &'a [Polynomial], &'a [Polynomial]),
}

#[inline]
pub(super) fn pair<'a>(left: &'a Polynomial, right: &'a Polynomial) -> Pair<'a> {
    match (&left.0, &right.0) {
        (Nest::Constant(a), Nest::Constant(b)) => Pair::Constants(a, b),
        (Nest::In(x, a), Nest::Constant(_)) => Pair::Left(x, a),
        (Nest::Constant(_), Nest::In(y, b)) => Pair::Right(y, b),
        (Nest::In(x, a), Nest::In(y, b)) => match x.cmp(y) {
            Ordering::Less => Pair::Left(x, a),
            Ordering::Greater => Pair::Right(y, b),
            Ordering::Equal => Pair::Both(x, a, b),
        },
    }
}

impl Add for &Polynomial {
    type Output = Polynomial;

    fn add(self, other: Self) -> Polynomial {
        self.combine(other, false)
    }
}

impl Sub for &Polynomial {
    type Output = Polynomial;

    fn sub(self, other: Self) -> Polynomial {
        self.combine(other, true)
    }
}

impl Neg for &Polynomial {
    type Output = Polynomial;

    fn neg(self) -> Polynomial {
        self * &IBig::NEG_ONE.into()
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: Self) -> Polynomial {
        let scaled = |x, parts: &[Polynomial], factor: &Polynomial| {
            Polynomial::nested(x, parts.iter().map(|part| part * factor).collect())
        };
        match pair(self, other) {
            Pair::Constants(a, b) => (a * b).into(),
            _ if self.is_zero() || other.is_one() => self.clone(),
            _ if other.is_zero() || self.is_one() => other.clone(),
            Pair::Left(x, parts) => scaled(x, parts, other),
            Pair::Right(x, parts) => scaled(x, parts, self),
            Pair::Both(_, left, right)
                if left.len().min(right.len()) >= LONG
                    && let Some(product) = flat::product(self, other) =>
            {
                product
            }
            Pair::Both(x, left, right) => {
                let mut sums = vec![Polynomial::ZERO; left.len() + right.len() - 1];
                for (i, a) in left.iter().enumerate().filter(|(_, a)| !a.is_zero()) {
                    for (sum, b) in sums[i..].iter_mut().zip(right) {
                        match (&mut sum.0, pair(a, b)) {
                            _ if b.is_zero() => {}
                            (Nest::Constant(sum), Pair::Constants(a, b)) => *sum += a * b,
                            _ => *sum = &*sum + &(a * b),
                        }
                    }
                }
                Polynomial::nested(x, sums)
            }
        }
    }
}

impl From<IBig> for Polynomial {
    fn from(constant: IBig) -> Self {
        Self(Nest::Constant(constant))
    }
}

impl From<Variable> for Polynomial {
    fn from(variable: Variable) -> Self {
        Self(Nest::In(variable, [Self::ZERO, Self::ONE].into()))
    }
}
