//! A number is known to lie between two fractions, which are equal if it is known exactly.

use crate::fault::{Result, charge, expect, require, uncovered};
use num_bigint::BigInt;
use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

pub type Fraction = num_rational::Ratio<BigInt>;

/// The derived order is that of size only among exact numbers. Use `sign` to decide anything.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number {
    pub low: Fraction,
    pub high: Fraction,
}

pub fn int(n: impl Into<BigInt>) -> Number {
    Fraction::from_integer(n.into()).into()
}

impl From<Fraction> for Number {
    fn from(x: Fraction) -> Self {
        Self { low: x.clone(), high: x }
    }
}

impl Number {
    pub fn is_exact(&self) -> bool {
        self.low == self.high
    }

    pub fn is_zero(&self) -> bool {
        self.is_exact() && *self.low.numer() == BigInt::ZERO
    }

    pub fn sign(&self) -> Result<Ordering> {
        let [low, high] = [&self.low, &self.high].map(|x| x.numer().cmp(&BigInt::ZERO));
        if low == high { Ok(low) } else { uncovered("bounds that do not settle a comparison") }
    }

    pub fn integer(&self) -> Result<i64> {
        require((self - &self.map(Fraction::floor)).sign()?.is_eq(), "expected an integer")?;
        self.low.numer().try_into().or(uncovered("an integer of more than 64 bits"))
    }

    pub fn natural(&self) -> Result<usize> {
        expect(self.integer()?.try_into().ok(), "a natural number")
    }

    /// The image under a function that never falls.
    pub fn map(&self, rising: impl Fn(&Fraction) -> Fraction) -> Self {
        Self { low: rising(&self.low), high: rising(&self.high) }
    }

    pub fn greater(&self, other: &Self) -> Self {
        Self {
            low: (&self.low).max(&other.low).clone(),
            high: (&self.high).max(&other.high).clone(),
        }
    }

    pub fn lesser(&self, other: &Self) -> Self {
        -&(-self).greater(&-other)
    }

    pub fn abs(&self) -> Self {
        self.greater(&-self).greater(&int(0))
    }

    pub fn over(&self, divisor: &Self) -> Result<Self> {
        require(divisor.sign()?.is_ne(), "a division by 0")?;
        Ok(self * &Self { low: divisor.high.recip(), high: divisor.low.recip() })
    }

    pub fn give_or_take(&self, error: &Self) -> Self {
        Self { low: &self.low - &error.high, high: &self.high + &error.high }
    }

    /// Rounded outwards to so many binary places, if any are given.
    pub fn rounded(&self, places: Option<usize>) -> Self {
        let Some(places) = places else { return self.clone() };
        let unit = Fraction::from_integer(BigInt::from(1) << places);
        Self { low: (&self.low * &unit).floor() / &unit, high: (&self.high * &unit).ceil() / &unit }
    }

    pub fn words(&self) -> usize {
        let bits = |x: &Fraction| x.numer().bits() + x.denom().bits();
        (bits(&self.low).max(bits(&self.high)) / 64) as usize
    }

    /// For an operation whose extremes are at the ends.
    fn combine(&self, other: &Self, op: fn(&Fraction, &Fraction) -> Fraction) -> Self {
        let ends = |x: &Self| if x.is_exact() { 1 } else { 2 };
        let mut all = Vec::new();
        for x in &[&self.low, &self.high][..ends(self)] {
            all.extend([&other.low, &other.high][..ends(other)].iter().map(|y| op(x, y)));
        }
        charge((all.len() * (4 + self.words() + other.words()).pow(2)) as u64);
        all.sort();
        Self { low: all[0].clone(), high: all[all.len() - 1].clone() }
    }
}

impl Add for &Number {
    type Output = Number;
    fn add(self, other: Self) -> Number {
        self.combine(other, |x, y| x + y)
    }
}

impl Sub for &Number {
    type Output = Number;
    fn sub(self, other: Self) -> Number {
        self.combine(other, |x, y| x - y)
    }
}

impl Mul for &Number {
    type Output = Number;
    fn mul(self, other: Self) -> Number {
        self.combine(other, |x, y| x * y)
    }
}

impl Neg for &Number {
    type Output = Number;
    fn neg(self) -> Number {
        Number { low: -&self.high, high: -&self.low }
    }
}

pub fn sum<'a>(terms: impl IntoIterator<Item = &'a Number>) -> Number {
    terms.into_iter().fold(int(0), |sum, term| &sum + term)
}

pub fn dot(xs: &[Number], ys: &[Number]) -> Number {
    xs.iter().zip(ys).fold(int(0), |sum, (x, y)| &sum + &(x * y))
}

pub fn normalized(weights: &[Number]) -> Result<Vec<Number>> {
    let total = sum(weights);
    require(total.sign()?.is_gt(), "the weights have no positive sum")?;
    weights.iter().map(|weight| weight.over(&total)).collect()
}
