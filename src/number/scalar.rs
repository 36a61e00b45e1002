//! The one scalar type and its field arithmetic.

use super::Symbolic;
use dashu_int::IBig;
use dashu_int::ops::BitTest;
use num_integer::Integer;
use num_rational::Ratio;
use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::iter::{Product, Sum};
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

pub type BigRatio = Ratio<IBig>;

/// An exact number or rational function. Each fraction has one form, so on them `==` is equality.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scalar(Form);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Form {
    /// In lowest terms, with a positive denominator. Never `i64::MIN`, so negation cannot overflow.
    Word(i64, i64),
    Big(Arc<Big>),
    Symbolic(Arc<Symbolic>),
}

/// In lowest terms. `Ratio` itself compares and hashes by recursing over a continued fraction.
#[derive(Debug, Eq)]
struct Big(BigRatio);

impl PartialEq for Big {
    fn eq(&self, other: &Self) -> bool {
        self.0.numer() == other.0.numer() && self.0.denom() == other.0.denom()
    }
}

impl Hash for Big {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0.numer(), self.0.denom()).hash(state);
    }
}

/// A numerator and a positive denominator.
type Parts<'a> = (Cow<'a, IBig>, Cow<'a, IBig>);

impl Scalar {
    pub const ZERO: Self = Self(Form::Word(0, 1));
    pub const ONE: Self = Self(Form::Word(1, 1));
    pub const HALF: Self = Self(Form::Word(1, 2));
    /// What a short value counts against the limit on memory. Like every price it is a constant,
    /// so that limits are the same on 32 bits.
    pub const BYTES: u64 = 24;

    /// `numerator / denominator`, reduced. Panics if the denominator is 0.
    pub fn ratio(numerator: impl Into<IBig>, denominator: impl Into<IBig>) -> Self {
        let (numerator, denominator) = (numerator.into(), denominator.into());
        match (i64::try_from(&numerator), i64::try_from(&denominator)) {
            (Ok(n), Ok(d)) if d > 0 => {
                let common = gcd(n, d);
                Self::from_lowest_terms((n / common).into(), (d / common).into())
            }
            _ => BigRatio::new(numerator, denominator).into(),
        }
    }

    #[inline]
    fn from_lowest_terms(numerator: i128, denominator: i128) -> Self {
        match (i64::try_from(numerator), i64::try_from(denominator)) {
            (Ok(n), Ok(d)) if n != i64::MIN => Self(Form::Word(n, d)),
            _ => Self::big(Ratio::new_raw(numerator.into(), denominator.into())),
        }
    }

    fn big(ratio: BigRatio) -> Self {
        Self(Form::Big(Arc::new(Big(ratio))))
    }

    /// An integer of up to two words.
    #[inline]
    pub fn from_wide(integer: i128) -> Self {
        Self::from_lowest_terms(integer, 1)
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

    /// Numerator and positive denominator, unless this is symbolic. Long ones are not copied.
    #[inline]
    pub fn as_parts(&self) -> Option<Parts<'_>> {
        match &self.0 {
            Form::Word(n, d) => Some((Cow::Owned((*n).into()), Cow::Owned((*d).into()))),
            Form::Big(big) => Some((Cow::Borrowed(big.0.numer()), Cow::Borrowed(big.0.denom()))),
            Form::Symbolic(_) => None,
        }
    }

    #[inline]
    pub fn as_integer(&self) -> Option<Cow<'_, IBig>> {
        self.as_parts().filter(|(_, d)| d.is_one()).map(|(n, _)| n)
    }

    /// The number, unless this is symbolic.
    pub fn to_ratio(&self) -> Option<BigRatio> {
        self.as_parts().map(|(n, d)| Ratio::new_raw(n.into_owned(), d.into_owned()))
    }

    pub fn to_integer(&self) -> Option<IBig> {
        self.as_integer().map(Cow::into_owned)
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

    /// How a number compares with 0. The sign of a formula needs a proof, and that of an irrational
    /// constant may need [`Scalar::settled_sign`].
    #[inline]
    pub fn sign(&self) -> Option<Ordering> {
        match &self.0 {
            Form::Word(n, _) => Some(n.cmp(&0)),
            Form::Big(big) => Some(big.0.numer().cmp(&IBig::ZERO)),
            Form::Symbolic(symbolic) => symbolic.sign(),
        }
    }

    /// The order of two numbers; `None` if either is symbolic.
    #[inline]
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        if let (Some((a, b)), Some((c, d))) = (self.as_words(), other.as_words()) {
            return Some((i128::from(a) * i128::from(d)).cmp(&(i128::from(c) * i128::from(b))));
        }
        let ((a, b), (c, d)) = (self.as_parts()?, other.as_parts()?);
        Some(if b == d { a.cmp(&c) } else { (&*a * &*d).cmp(&(&*c * &*b)) })
    }

    /// `None` for 0. That a symbolic value is nowhere 0 is for the caller to prove.
    #[inline]
    pub fn reciprocal(&self) -> Option<Self> {
        match &self.0 {
            Form::Word(0, _) => None,
            Form::Word(n, d) => Some(Self(Form::Word(d * n.signum(), n.abs()))),
            Form::Big(big) => Some(big.0.recip().into()),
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
            Form::Big(big) => big.0.numer().bit_len().max(big.0.denom().bit_len()) as u64,
            Form::Symbolic(symbolic) => symbolic.bits(),
        }
    }

    /// The size of a number's denominator; 0 for a formula.
    #[inline]
    pub fn denominator_bits(&self) -> u64 {
        match &self.0 {
            Form::Word(_, d) => u64::from(d.ilog2()) + 1,
            Form::Big(big) => big.0.denom().bit_len() as u64,
            Form::Symbolic(_) => 0,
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
            _ => {
                let product = (self.bits() / 64 + 4).saturating_mul(other.bits() / 64 + 4);
                product + 200 + self.upkeep() + other.upkeep()
            }
        }
    }

    fn upkeep(&self) -> u64 {
        self.as_symbolic().map_or(0, |value| value.upkeep)
    }

    /// Work units for the sum of two values, which is linear for integers.
    #[inline]
    pub fn sum_cost(&self, other: &Self) -> u64 {
        match (&self.0, &other.0) {
            (Form::Big(x), Form::Big(y)) if x.0.is_integer() && y.0.is_integer() => {
                100 + self.bits().max(other.bits()) / 64
            }
            // Polynomials over short numbers add term by term.
            (Form::Symbolic(x), Form::Symbolic(y))
                if let (Some(left), Some(right)) = (x.constant_below(), y.constant_below()) =>
            {
                let passes = 1 + (left.bit_len() + right.bit_len()) as u64 / 256;
                let termwise = passes * (self.bits() + other.bits()) / 2;
                self.cost_with(other).min(termwise + x.upkeep + y.upkeep)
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
        let heap = match &self.0 {
            Form::Word(..) => 0,
            Form::Big(big) => 96 + (big.0.numer().bit_len() + big.0.denom().bit_len()) as u64 / 7,
            Form::Symbolic(_) => 64 + self.bits() / 4,
        };
        Self::BYTES + heap
    }

    fn combine(
        &self,
        other: &Self,
        symbolic: fn(&Symbolic, &Self) -> Self,
        numeric: fn(Parts, Parts) -> BigRatio,
    ) -> Self {
        match (&self.0, &other.0) {
            (Form::Symbolic(left), _) => symbolic(left, other),
            (_, Form::Symbolic(right)) => symbolic(right, self),
            _ => {
                let (left, right) =
                    self.as_parts().zip(other.as_parts()).expect("both are numbers");
                numeric(left, right).into()
            }
        }
    }
}

/// Stein's method, with no branch that is hard to predict. One of the two is not 0.
#[inline]
fn gcd(a: i64, b: i64) -> i64 {
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    if a <= 1 || b <= 1 {
        return if a == 1 || b == 1 { 1 } else { (a | b) as i64 };
    }
    let (twos, mut zeros) = ((a | b).trailing_zeros(), a.trailing_zeros());
    b >>= b.trailing_zeros();
    while a != 0 {
        a >>= zeros;
        zeros = a.wrapping_sub(b).trailing_zeros();
        (a, b) = (a.abs_diff(b), a.min(b));
    }
    (b << twos) as i64
}

impl Add for &Scalar {
    type Output = Scalar;

    #[inline]
    fn add(self, other: Self) -> Scalar {
        let (Some((a, b)), Some((c, d))) = (self.as_words(), other.as_words()) else {
            return self.combine(other, Symbolic::plus, big_sum);
        };
        if b == 1 && d == 1 {
            return Scalar::from_wide(i128::from(a) + i128::from(c));
        }
        let shared = if b == d { b } else { gcd(b, d) };
        let sum = i128::from(a) * i128::from(d / shared) + i128::from(c) * i128::from(b / shared);
        let common = if shared == 1 { 1 } else { gcd((sum % i128::from(shared)) as i64, shared) };
        let denominator = i128::from(b / shared) * i128::from(d / common);
        Scalar::from_lowest_terms(
            if common == 1 { sum } else { sum / i128::from(common) },
            denominator,
        )
    }
}

impl Mul for &Scalar {
    type Output = Scalar;

    #[inline]
    fn mul(self, other: Self) -> Scalar {
        let (Some((a, b)), Some((c, d))) = (self.as_words(), other.as_words()) else {
            return match (self.is_one(), other.is_one()) {
                (true, _) => other.clone(),
                (_, true) => self.clone(),
                _ => self.combine(other, Symbolic::times, big_product),
            };
        };
        if b == 1 && d == 1 {
            return Scalar::from_wide(i128::from(a) * i128::from(c));
        }
        let (first, second) = (gcd(a, d), gcd(c, b));
        Scalar::from_lowest_terms(
            i128::from(a / first) * i128::from(c / second),
            i128::from(b / second) * i128::from(d / first),
        )
    }
}

/// Knuth's sum and product (TAOCP 4.5.1). `Ratio`'s own end with a full gcd that these avoid.
fn big_sum((a, b): Parts, (c, d): Parts) -> BigRatio {
    if b.is_one() && d.is_one() {
        return Ratio::from_integer(&*a + &*c);
    }
    let shared = big_gcd(&b, &d);
    let b = without(&b, &shared);
    let sum = &*a * &*without(&d, &shared) + &*c * &*b;
    let common = big_gcd(&sum, &shared);
    Ratio::new_raw(without(&sum, &common).into_owned(), &*b * &*without(&d, &common))
}

fn big_product((a, b): Parts, (c, d): Parts) -> BigRatio {
    let (first, second) = (big_gcd(&a, &d), big_gcd(&c, &b));
    let numerator = &*without(&a, &first) * &*without(&c, &second);
    Ratio::new_raw(numerator, &*without(&b, &second) * &*without(&d, &first))
}

fn big_gcd(a: &IBig, b: &IBig) -> IBig {
    if a.is_one() || b.is_one() { IBig::ONE } else { a.gcd(b) }
}

fn without<'a>(integer: &'a IBig, factor: &IBig) -> Cow<'a, IBig> {
    if factor.is_one() { Cow::Borrowed(integer) } else { Cow::Owned(integer / factor) }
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
            _ => Self::big(ratio),
        }
    }
}

impl From<Symbolic> for Scalar {
    fn from(symbolic: Symbolic) -> Self {
        Self(Form::Symbolic(Arc::new(symbolic)))
    }
}
