//! Arithmetic on what is known about signs.

use crate::number::Signs;
use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::ops::{Add, BitAnd, BitOr, Mul, Not};

/// The signs that a value may have. Unlike [`Signs`], it can hold all three, or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SignSet(u8);

impl SignSet {
    /// What can be said of any value where there are no points.
    pub const NONE: Self = Self(0);
    pub const ANY: Self = Self(0b111);

    pub fn has(self, sign: Ordering) -> bool {
        self & sign.into() != Self::NONE
    }

    pub fn within(self, other: impl Into<Self>) -> bool {
        self & other.into() == self
    }

    /// Whether the value surely has one of these signs, or surely has none.
    pub fn decides(self, signs: Signs) -> Option<bool> {
        if self.within(signs) {
            Some(true)
        } else {
            self.within(signs.complement()).then_some(false)
        }
    }

    /// This as a comparison, unless it holds every sign or none.
    pub fn as_signs(self) -> Option<Signs> {
        use Signs::{Negative, NonNegative, NonPositive, NonZero, Positive, Zero};
        let all = [Negative, NonPositive, Zero, NonZero, NonNegative, Positive];
        all.into_iter().find(|&signs| self == signs.into())
    }

    pub fn pow(self, exponent: usize) -> Self {
        self.signs()
            .map(|sign| sign_of((sign as i8).pow(exponent.min(2 + exponent % 2) as u32)))
            .collect()
    }

    fn signs(self) -> impl Iterator<Item = Ordering> {
        [Less, Equal, Greater].into_iter().filter(move |&sign| self.has(sign))
    }

    fn pairs(self, other: Self, result: fn(i8, i8) -> Self) -> Self {
        self.signs().flat_map(|a| other.signs().map(move |b| result(a as i8, b as i8))).collect()
    }
}

fn sign_of(number: i8) -> SignSet {
    number.cmp(&0).into()
}

impl Signs {
    /// The signs of the negated value.
    pub fn mirrored(self) -> Self {
        (SignSet::from(self) * Less.into()).as_signs().unwrap_or(self)
    }
}

impl From<Ordering> for SignSet {
    fn from(sign: Ordering) -> Self {
        Self(1 << (sign as i8 + 1))
    }
}

impl From<Signs> for SignSet {
    fn from(signs: Signs) -> Self {
        let bit = |sign: Ordering| u8::from(signs.contains(sign)) << (sign as i8 + 1);
        Self(bit(Less) | bit(Equal) | bit(Greater))
    }
}

/// The union.
impl FromIterator<Self> for SignSet {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, Self::bitor)
    }
}

impl Add for SignSet {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.pairs(other, |a, b| if a * b < 0 { Self::ANY } else { sign_of(a + b) })
    }
}

impl Mul for SignSet {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.pairs(other, |a, b| sign_of(a * b))
    }
}

impl BitAnd for SignSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for SignSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for SignSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(Self::ANY.0 & !self.0)
    }
}
