//! The one scalar type and its field arithmetic.

use super::Symbolic;
use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};
use num_integer::Integer;
use num_rational::Ratio;
use std::cmp::Ordering;
use std::iter::{Product, Sum};
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

pub type BigRatio = Ratio<IBig>;

/// An exact number or rational function. Each value has one form, so `==` is equality of values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scalar(Form);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Form {
    /// In lowest terms, with a positive denominator. Never `i64::MIN`, so negation cannot overflow.
    Word(i64, i64),
    Big(Arc<BigRatio>),
    Symbolic(Arc<Symbolic>),
}

impl Scalar {
    pub const ZERO: Self = Self(Form::Word(0, 1));
    pub const ONE: Self = Self(Form::Word(1, 1));
    pub const HALF: Self = Self(Form::Word(1, 2));

    /// `numerator / denominator`, reduced. Panics if the denominator is 0.
    pub fn ratio(numerator: impl Into<IBig>, denominator: impl Into<IBig>) -> Self {
        let (numerator, denominator) = (numerator.into(), denominator.into());
        match (i64::try_from(&numerator), i64::try_from(&denominator)) {
            (Ok(n), Ok(d)) if d > 0 => {
                let common = n.unsigned_abs().gcd(&d.unsigned_abs()) as i64;
                Self::from_lowest_terms((n / common).into(), (d / common).into())
            }
            _ => BigRatio::new(numerator, denominator).into(),
        }
    }

    #[inline]
    fn from_lowest_terms(numerator: i128, denominator: i128) -> Self {
        match (i64::try_from(numerator), i64::try_from(denominator)) {
            (Ok(n), Ok(d)) if n != i64::MIN => Self(Form::Word(n, d)),
            _ => Self(Form::Big(Arc::new(Ratio::new_raw(numerator.into(), denominator.into())))),
        }
    }

    /// Numerator and positive denominator, if both fit a machine word.
    #[inline]
    pub fn as_words(&self) -> Option<(i64, i64)> {
        match self.0 {
            Form::Word(n, d) => Some((n, d)),
            _ => None,
        }
    }

    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        self.as_words().filter(|&(_, d)| d == 1).map(|(n, _)| n)
    }

    /// The number, unless this is symbolic.
    pub fn to_ratio(&self) -> Option<BigRatio> {
        match &self.0 {
            Form::Word(n, d) => Some(Ratio::new_raw((*n).into(), (*d).into())),
            Form::Big(ratio) => Some(BigRatio::clone(ratio)),
            Form::Symbolic(_) => None,
        }
    }

    pub fn to_integer(&self) -> Option<IBig> {
        self.to_ratio().filter(Ratio::is_integer).map(|ratio| ratio.into_raw().0)
    }

    pub fn as_symbolic(&self) -> Option<&Symbolic> {
        match &self.0 {
            Form::Symbolic(symbolic) => Some(symbolic),
            _ => None,
        }
    }

    pub fn is_symbolic(&self) -> bool {
        self.as_symbolic().is_some()
    }

    /// Whether this is 0 whatever the parameters are.
    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Form::Word(0, _))
    }

    #[inline]
    pub fn is_one(&self) -> bool {
        matches!(self.0, Form::Word(1, 1))
    }

    /// How a number compares with 0. The sign of a symbolic value needs a proof.
    #[inline]
    pub fn sign(&self) -> Option<Ordering> {
        match &self.0 {
            Form::Word(n, _) => Some(n.cmp(&0)),
            Form::Big(ratio) => Some(ratio.numer().cmp(&IBig::ZERO)),
            Form::Symbolic(_) => None,
        }
    }

    /// The order of two numbers; `None` if either is symbolic.
    #[inline]
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        if let (Some((a, b)), Some((c, d))) = (self.as_words(), other.as_words()) {
            return Some((i128::from(a) * i128::from(d)).cmp(&(i128::from(c) * i128::from(b))));
        }
        let (left, right) = (self.to_ratio()?, other.to_ratio()?);
        Some((left.numer() * right.denom()).cmp(&(right.numer() * left.denom())))
    }

    /// `None` for 0. That a symbolic value is nowhere 0 is for the caller to prove.
    #[inline]
    pub fn reciprocal(&self) -> Option<Self> {
        match &self.0 {
            Form::Word(0, _) => None,
            Form::Word(n, d) => Some(Self(Form::Word(d * n.signum(), n.abs()))),
            Form::Big(ratio) => Some(ratio.recip().into()),
            Form::Symbolic(symbolic) => Some(symbolic.reciprocal()),
        }
    }

    /// `None` if the divisor is 0; see [`Scalar::reciprocal`].
    #[inline]
    pub fn over(&self, divisor: &Self) -> Option<Self> {
        Some(self * &divisor.reciprocal()?)
    }

    /// The caller bounds the size first, from [`Scalar::bits`].
    pub fn pow(&self, exponent: usize) -> Self {
        match self.to_ratio() {
            Some(r) => Ratio::new_raw(r.numer().pow(exponent), r.denom().pow(exponent)).into(),
            None => num_traits::pow(self.clone(), exponent),
        }
    }

    /// The size of the longer of numerator and denominator, or of all a formula's coefficients.
    #[inline]
    pub fn bits(&self) -> u64 {
        match &self.0 {
            Form::Word(n, d) => u64::from((n.abs() | d).ilog2()) + 1,
            Form::Big(r) => r.numer().unsigned_abs().bit_len().max(r.denom().bit_len()) as u64,
            Form::Symbolic(symbolic) => symbolic.bits(),
        }
    }

    /// Work units for one sum or product with this value, whose gcd is quadratic.
    #[inline]
    pub fn cost(&self) -> u64 {
        match self.0 {
            Form::Word(..) => 20,
            _ => (self.bits() / 64 + 16).saturating_pow(2),
        }
    }

    /// Work units for the product of two values, which is linear when one of them is short.
    #[inline]
    pub fn cost_with(&self, other: &Self) -> u64 {
        match (&self.0, &other.0) {
            (Form::Word(..), Form::Word(..)) => 20,
            _ => (self.bits() / 64 + 4).saturating_mul(other.bits() / 64 + 4) + 200,
        }
    }

    /// Work units for the sum of two values, which is linear for integers.
    #[inline]
    pub fn sum_cost(&self, other: &Self) -> u64 {
        match (&self.0, &other.0) {
            (Form::Big(x), Form::Big(y)) if x.is_integer() && y.is_integer() => {
                100 + self.bits().max(other.bits()) / 64
            }
            _ => self.cost_with(other),
        }
    }

    /// Whether `a·b` and `c·d` are the same value, with no gcd if all four are small.
    #[inline]
    pub fn same_product(a: &Self, b: &Self, c: &Self, d: &Self) -> bool {
        let in_words = || {
            let [a, b, c, d] = [a.as_words()?, b.as_words()?, c.as_words()?, d.as_words()?];
            let side = |w: i64, x, y: i64, z| {
                Some(i128::from(w.checked_mul(x)?) * i128::from(y.checked_mul(z)?))
            };
            Some(side(a.0, b.0, c.1, d.1)? == side(c.0, d.0, a.1, b.1)?)
        };
        in_words().unwrap_or_else(|| a * b == c * d)
    }

    /// Roughly the memory that this value takes.
    pub fn bytes(&self) -> u64 {
        size_of::<Self>() as u64 + if self.as_words().is_some() { 0 } else { 64 + self.bits() / 4 }
    }

    fn combine(
        &self,
        other: &Self,
        symbolic: fn(&Symbolic, &Self) -> Self,
        numeric: fn(BigRatio, BigRatio) -> BigRatio,
    ) -> Self {
        match (&self.0, &other.0) {
            (Form::Symbolic(left), _) => symbolic(left, other),
            (_, Form::Symbolic(right)) => symbolic(right, self),
            _ => {
                let number = |value: &Self| value.to_ratio().expect("neither is symbolic");
                numeric(number(self), number(other)).into()
            }
        }
    }
}

#[inline]
fn gcd(a: i64, b: i64) -> i64 {
    if a == 1 || b == 1 { 1 } else { a.unsigned_abs().gcd(&b.unsigned_abs()) as i64 }
}

impl Add for &Scalar {
    type Output = Scalar;

    #[inline]
    fn add(self, other: Self) -> Scalar {
        let (Some((a, b)), Some((c, d))) = (self.as_words(), other.as_words()) else {
            return self.combine(other, Symbolic::plus, big_sum);
        };
        let shared = if b == d { b } else { gcd(b, d) };
        let sum = i128::from(a) * i128::from(d / shared) + i128::from(c) * i128::from(b / shared);
        let common = if shared == 1 { 1 } else { gcd((sum % i128::from(shared)) as i64, shared) };
        let denominator = i128::from(b / shared) * i128::from(d / common);
        Scalar::from_lowest_terms(sum / i128::from(common), denominator)
    }
}

impl Mul for &Scalar {
    type Output = Scalar;

    #[inline]
    fn mul(self, other: Self) -> Scalar {
        let (Some((a, b)), Some((c, d))) = (self.as_words(), other.as_words()) else {
            return self.combine(other, Symbolic::times, big_product);
        };
        let (first, second) = (gcd(a, d), gcd(c, b));
        Scalar::from_lowest_terms(
            i128::from(a / first) * i128::from(c / second),
            i128::from(b / second) * i128::from(d / first),
        )
    }
}

/// Knuth's sum and product (TAOCP 4.5.1). `Ratio`'s own end with a full gcd that these avoid.
fn big_sum(left: BigRatio, right: BigRatio) -> BigRatio {
    let ((a, b), (c, d)) = (left.into_raw(), right.into_raw());
    if b.is_one() && d.is_one() {
        return Ratio::new_raw(a + c, b);
    }
    let shared = if b == d { b.clone() } else { b.gcd(&d) };
    let b = b / &shared;
    let sum = a * (&d / &shared) + c * &b;
    let common = sum.gcd(&shared);
    Ratio::new_raw(sum / &common, b * (d / common))
}

fn big_product(left: BigRatio, right: BigRatio) -> BigRatio {
    let ((a, b), (c, d)) = (left.into_raw(), right.into_raw());
    if b.is_one() && d.is_one() {
        return Ratio::new_raw(a * c, b);
    }
    let (first, second) = (a.gcd(&d), c.gcd(&b));
    Ratio::new_raw((a / &first) * (c / &second), (b / second) * (d / first))
}

impl Neg for &Scalar {
    type Output = Scalar;

    #[inline]
    fn neg(self) -> Scalar {
        match self.0 {
            Form::Word(n, d) => Scalar(Form::Word(-n, d)),
            _ => self * &Scalar::from(-1),
        }
    }
}

impl Sub for &Scalar {
    type Output = Scalar;

    #[inline]
    fn sub(self, other: Self) -> Scalar {
        self + &-other
    }
}

impl Mul for Scalar {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        &self * &other
    }
}

impl num_traits::One for Scalar {
    fn one() -> Self {
        Self::ONE
    }
}

impl<T: std::borrow::Borrow<Self>> Sum<T> for Scalar {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |total, term| &total + term.borrow())
    }
}

impl<T: std::borrow::Borrow<Self>> Product<T> for Scalar {
    fn product<I: Iterator<Item = T>>(factors: I) -> Self {
        factors.fold(Self::ONE, |total, factor| &total * factor.borrow())
    }
}

impl From<i64> for Scalar {
    #[inline]
    fn from(integer: i64) -> Self {
        Self::from_lowest_terms(integer.into(), 1)
    }
}

impl From<IBig> for Scalar {
    fn from(integer: IBig) -> Self {
        Ratio::from_integer(integer).into()
    }
}

/// The ratio must be in lowest terms, as `Ratio::new` and its arithmetic leave it.
impl From<BigRatio> for Scalar {
    fn from(ratio: BigRatio) -> Self {
        match (i64::try_from(ratio.numer()), i64::try_from(ratio.denom())) {
            (Ok(n), Ok(d)) => Self::from_lowest_terms(n.into(), d.into()),
            _ => Self(Form::Big(Arc::new(ratio))),
        }
    }
}

impl From<Symbolic> for Scalar {
    fn from(symbolic: Symbolic) -> Self {
        Self(Form::Symbolic(Arc::new(symbolic)))
    }
}
