//! Bounds of about 60 bits on a number that is not negative. They cost a few machine words to add
//! or multiply, where exact fractions need a gcd.

use super::{IBig, Scalar};
use dashu_int::ops::BitTest;

const BITS: u32 = 62;

/// The number is from `low` to `high`, times 2 to the `exponent`.
#[derive(Clone, Copy, Debug)]
pub struct Rough {
    low: u64,
    /// It has [`BITS`] bits or is the next power of 2, unless it is 0.
    high: u64,
    exponent: i64,
}

impl Rough {
    pub const ZERO: Self = Self { low: 0, high: 0, exponent: i64::MIN / 4 };
    /// Work units for one operation.
    pub const COST: u64 = 20;

    fn new(low: u128, high: u128, exponent: i64) -> Self {
        let Some(top) = high.checked_ilog2() else { return Self::ZERO };
        let (up, down) = (BITS.saturating_sub(top + 1), (top + 1).saturating_sub(BITS));
        let (low, high) = outward(low << up, high << up, down.into());
        Self {
            low: low as u64,
            high: high as u64,
            exponent: exponent + i64::from(down) - i64::from(up),
        }
    }

    /// `None` for a formula, or a negative number.
    pub fn of(number: &Scalar) -> Option<Self> {
        let (above, below) = number.as_parts()?;
        let (above, below) = (Self::integer(&above)?, Self::integer(&below)?);
        let (low, high) = (u128::from(above.low) << 64, u128::from(above.high) << 64);
        let exponent = above.exponent - below.exponent - 64;
        Some(Self::new(low / u128::from(below.high), high.div_ceil(below.low.into()), exponent))
    }

    fn integer(integer: &IBig) -> Option<Self> {
        let dropped = integer.bit_len().saturating_sub(BITS as usize);
        let low = u128::try_from(integer >> dropped).ok()?;
        Some(Self::new(low, low + u128::from(dropped > 0), dropped as i64))
    }

    pub fn times(self, other: Self) -> Self {
        let product = |a, b| u128::from(a) * u128::from(b);
        let (low, high) = (product(self.low, other.low), product(self.high, other.high));
        Self::new(low, high, self.exponent + other.exponent)
    }

    pub fn plus(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        let (a, b) = (self.in_units(exponent), other.in_units(exponent));
        Self::new(a.0 + b.0, a.1 + b.1, exponent)
    }

    /// Whether the bounds show it; `false` shows nothing.
    pub fn is_surely_at_least(self, other: Self) -> bool {
        let exponent = self.exponent.max(other.exponent);
        self.in_units(exponent).0 >= other.in_units(exponent).1
    }

    /// The bounds in units that are no smaller than its own.
    fn in_units(self, exponent: i64) -> (u128, u128) {
        outward(self.low.into(), self.high.into(), exponent - self.exponent)
    }
}

/// Halves two bounds so many times, rounding the first down and the second up. Both are below 2¹²⁷.
fn outward(low: u128, high: u128, times: i64) -> (u128, u128) {
    let times = times.min(127);
    (low >> times, (high + ((1 << times) - 1)) >> times)
}
