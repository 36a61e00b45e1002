//! The chance of a branch of a program. Most are products of short fractions, which are cancelled
//! only when they must be.

use crate::number::Scalar;
use num_integer::Integer;

#[derive(Clone, Debug, PartialEq)]
pub enum Chance {
    /// A numerator and a positive denominator, which may share a factor.
    Words(i64, i64),
    Exact(Scalar),
}

impl Chance {
    pub const ZERO: Self = Self::Words(0, 1);
    pub const ONE: Self = Self::Words(1, 1);

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Words(0, _))
    }

    #[inline]
    pub fn scalar(&self) -> Scalar {
        match self {
            &Self::Words(top, bottom) => {
                Scalar::from(top).over(&bottom.into()).expect("a denominator is positive")
            }
            Self::Exact(number) => number.clone(),
        }
    }

    /// `None` unless all fits machine words.
    #[inline]
    pub fn times(&self, other: &Self) -> Option<Self> {
        let (&Self::Words(a, b), &Self::Words(c, d)) = (self, other) else { return None };
        Some(Self::Words(a.checked_mul(c)?, b.checked_mul(d)?))
    }

    /// `None` unless all fits machine words.
    #[inline]
    pub fn plus(&self, other: &Self) -> Option<Self> {
        let (&Self::Words(a, b), &Self::Words(c, d)) = (self, other) else { return None };
        if b == d {
            return Some(Self::Words(a.checked_add(c)?, b));
        }
        let shared = if b % d == 0 { d } else { b.gcd(&d) };
        let top = a.checked_mul(d / shared)?.checked_add(c.checked_mul(b / shared)?)?;
        Some(Self::Words(top, b.checked_mul(d / shared)?))
    }
}

impl From<Scalar> for Chance {
    #[inline]
    fn from(number: Scalar) -> Self {
        match number.as_words() {
            Some((top, bottom)) => Self::Words(top, bottom),
            None => Self::Exact(number),
        }
    }
}
