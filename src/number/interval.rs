//! Closed intervals between two fractions, which hold a number that is too long or irrational.

use super::{IBig, Scalar, Signs};
use dashu_int::ops::BitTest;
use num_integer::Integer;
use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

/// The numbers x with lo ≤ x ≤ hi. Arithmetic is exact, so callers keep the ends short with
/// [`Interval::shortened`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    lo: Scalar,
    hi: Scalar,
}

fn order(left: &Scalar, right: &Scalar) -> Ordering {
    left.compare(right).expect("the ends of an interval are numbers")
}

impl Interval {
    /// The numbers between two, given in either order. Panics on a formula.
    pub fn between(one: Scalar, other: Scalar) -> Self {
        match order(&one, &other) {
            Ordering::Greater => Self { lo: other, hi: one },
            _ => Self { lo: one, hi: other },
        }
    }

    /// Panics on a formula.
    pub fn point(number: Scalar) -> Self {
        Self::between(number.clone(), number)
    }

    pub fn around(centre: &Scalar, radius: &Scalar) -> Self {
        Self::between(centre - radius, centre + radius)
    }

    pub fn lo(&self) -> &Scalar {
        &self.lo
    }

    pub fn hi(&self) -> &Scalar {
        &self.hi
    }

    pub fn width(&self) -> Scalar {
        &self.hi - &self.lo
    }

    /// The number, if the ends meet.
    pub fn as_point(&self) -> Option<&Scalar> {
        (self.lo == self.hi).then_some(&self.lo)
    }

    pub fn contains(&self, number: &Scalar) -> bool {
        order(&self.lo, number).is_le() && order(number, &self.hi).is_le()
    }

    /// Whether the numbers in it have one of these signs, if they all agree.
    pub fn has_signs(&self, signs: Signs) -> Option<bool> {
        let (lo, hi) = (order(&self.lo, &Scalar::ZERO), order(&self.hi, &Scalar::ZERO));
        let between = if lo == hi { lo } else { Ordering::Equal };
        let verdict = signs.contains(lo);
        (signs.contains(between) == verdict && signs.contains(hi) == verdict).then_some(verdict)
    }

    /// `None` if it holds 0.
    pub fn reciprocal(&self) -> Option<Self> {
        self.has_signs(Signs::NonZero).filter(|&nonzero| nonzero)?;
        Some(Self { lo: self.hi.reciprocal()?, hi: self.lo.reciprocal()? })
    }

    /// Bounds on the lesser of a number from each.
    pub fn min(&self, other: &Self) -> Self {
        let lesser = |x, y| std::cmp::min_by(x, y, |x: &&Scalar, y: &&Scalar| order(x, y)).clone();
        Self { lo: lesser(&self.lo, &other.lo), hi: lesser(&self.hi, &other.hi) }
    }

    /// Bounds on the greater of a number from each.
    pub fn max(&self, other: &Self) -> Self {
        -&(-self).min(&-other)
    }

    pub fn abs(&self) -> Self {
        self.max(&-self).max(&Self::point(Scalar::ZERO))
    }

    /// The least interval that holds both.
    pub fn hull(&self, other: &Self) -> Self {
        Self { lo: self.min(other).lo, hi: self.max(other).hi }
    }

    /// The numbers in both. Two bounds on one value always share some.
    pub fn meet(&self, other: &Self) -> Option<Self> {
        let (lo, hi) = (self.max(other).lo, self.min(other).hi);
        order(&lo, &hi).is_le().then_some(Self { lo, hi })
    }

    /// Bounds on a power, with the ends kept to about so many bits. The caller bounds its size.
    pub fn pow(&self, exponent: u64, bits: u64) -> Self {
        if exponent == 0 {
            return Self::point(Scalar::ONE);
        }
        let half = self.pow(exponent / 2, bits + 2).abs();
        let square = &half * &half;
        if exponent % 2 == 1 { &square * self } else { square }.shortened(bits)
    }

    /// A wider interval whose ends have about so many significant bits, unless they are short already.
    pub fn shortened(&self, bits: u64) -> Self {
        Self { lo: rounded_down(&self.lo, bits), hi: -&rounded_down(&-&self.hi, bits) }
    }

    /// The size of the longer end.
    pub fn bits(&self) -> u64 {
        self.lo.bits().max(self.hi.bits())
    }

    /// Work units for one sum or product with this.
    pub fn cost(&self) -> u64 {
        self.lo.cost().saturating_add(self.hi.cost()).saturating_mul(4)
    }
}

fn rounded_down(number: &Scalar, bits: u64) -> Scalar {
    let Some((numerator, denominator)) = number.as_parts().filter(|_| number.bits() > bits) else {
        return number.clone();
    };
    let shift = (bits + denominator.bit_len() as u64) as i64 - numerator.bit_len() as i64;
    let places = shift.unsigned_abs() as usize;
    match shift >= 0 {
        true => Scalar::ratio((&*numerator << places).div_floor(&denominator), IBig::ONE << places),
        false => (numerator.div_floor(&(&*denominator << places)) << places).into(),
    }
}

impl Add for &Interval {
    type Output = Interval;

    fn add(self, other: Self) -> Interval {
        Interval { lo: &self.lo + &other.lo, hi: &self.hi + &other.hi }
    }
}

impl Neg for &Interval {
    type Output = Interval;

    fn neg(self) -> Interval {
        Interval { lo: -&self.hi, hi: -&self.lo }
    }
}

impl Sub for &Interval {
    type Output = Interval;

    fn sub(self, other: Self) -> Interval {
        self + &-other
    }
}

impl Mul for &Interval {
    type Output = Interval;

    fn mul(self, other: Self) -> Interval {
        let times = |end: &Scalar| Interval::between(end * &other.lo, end * &other.hi);
        if self.lo == self.hi { times(&self.lo) } else { times(&self.lo).hull(&times(&self.hi)) }
    }
}
