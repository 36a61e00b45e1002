//! Arithmetic modulo a prime just below 2²⁸. Residues lie within p/2 of 0, so 511 products fit a word.

use crate::number::{IBig, Scalar};
use multiversion::multiversion;
use num_integer::Integer;

const LARGEST: i32 = (1 << 28) - 57;
const RECIPROCAL_BITS: u32 = 90;
const SPLIT: u32 = 56;

#[derive(Clone, Copy, Debug)]
pub struct Prime {
    value: i64,
    /// 2⁹⁰ / p
    reciprocal: i64,
    /// 2⁵⁶ mod p
    split: i64,
    /// 1 / p mod 2¹²⁸
    inverse: i128,
}

impl Prime {
    /// A little less than each digit in base p carries.
    pub const BITS: usize = 27;

    /// The primes to try, largest first.
    pub fn all() -> impl Iterator<Item = Self> {
        let is_prime = |&n: &i32| n == LARGEST || (2..=n.isqrt()).all(|factor| n % factor != 0);
        (LARGEST / 4 * 3..=LARGEST).rev().filter(is_prime).map(|p| Self::new(p.into()))
    }

    pub fn largest() -> Self {
        const { Self::new(LARGEST as i64) }
    }

    const fn new(value: i64) -> Self {
        let wide = value as i128;
        let mut inverse = wide;
        while inverse.wrapping_mul(wide) != 1 {
            inverse = inverse.wrapping_mul(2i128.wrapping_sub(wide.wrapping_mul(inverse)));
        }
        Self {
            value,
            reciprocal: ((1 << RECIPROCAL_BITS) / wide) as i64,
            split: (((1 << SPLIT) + value / 2) % value) - value / 2,
            inverse,
        }
    }

    pub fn value(self) -> i64 {
        self.value
    }

    #[inline]
    fn reduce_word(self, word: i64) -> i32 {
        let scaled = i128::from(word) * i128::from(self.reciprocal) + (1 << (RECIPROCAL_BITS - 1));
        (word - (scaled >> RECIPROCAL_BITS) as i64 * self.value) as i32
    }

    /// The residue of a number below 2⁹⁰.
    #[inline]
    pub fn reduce(self, wide: i128) -> i32 {
        self.reduce_word((wide >> SPLIT) as i64 * self.split + (wide as i64 & ((1 << SPLIT) - 1)))
    }

    pub fn reduce_big(self, big: &IBig) -> i32 {
        self.reduce_word(big % self.value)
    }

    pub fn reduce_integer(self, integer: &Scalar) -> i32 {
        match integer.as_i64() {
            Some(word) => self.reduce(word.into()),
            None => self.reduce_big(&integer.as_integer().expect("it is an integer")),
        }
    }

    #[inline]
    pub fn times(self, a: i32, b: i32) -> i32 {
        self.reduce_word(i64::from(a) * i64::from(b))
    }

    /// `start − a·b`
    #[inline]
    pub fn minus_product(self, start: i32, a: i32, b: i32) -> i32 {
        self.reduce_word(i64::from(start) - i64::from(a) * i64::from(b))
    }

    /// Takes a multiple of one list from the start of another.
    #[inline]
    pub fn subtract_multiple(self, from: &mut [i32], factor: i32, list: &[i32]) {
        from.iter_mut().zip(list).for_each(|(x, &y)| *x = self.minus_product(*x, factor, y));
    }

    /// `None` for 0.
    pub fn invert(self, residue: i32) -> Option<i32> {
        let modulus = self.value as i32;
        let inverse = residue.rem_euclid(modulus).extended_gcd(&modulus).x;
        (residue != 0).then(|| self.reduce_word(inverse.into()))
    }

    /// Many inverses from that of the product. `None` if some residue is 0.
    pub fn inverses(self, residues: &[i32]) -> Option<Vec<i32>> {
        let mut product = 1;
        let before = |&x: &i32| {
            let next = self.times(product, x);
            std::mem::replace(&mut product, next)
        };
        let mut inverses: Vec<_> = residues.iter().map(before).collect();
        let mut inverse = self.invert(product)?;
        for (own, &x) in inverses.iter_mut().zip(residues).rev() {
            (*own, inverse) = (self.times(*own, inverse), self.times(inverse, x));
        }
        Some(inverses)
    }

    /// The monic gcd of two polynomials, by rising degree; empty if both are 0.
    pub fn gcd(self, mut a: Vec<i32>, mut b: Vec<i32>) -> Vec<i32> {
        let make_monic = |f: &mut Vec<i32>| {
            while f.pop_if(|top| *top == 0).is_some() {}
            if let Some(inverse) = f.last().and_then(|&top| self.invert(top)) {
                f.iter_mut().for_each(|x| *x = self.times(*x, inverse));
            }
        };
        make_monic(&mut a);
        loop {
            make_monic(&mut b);
            let Some((_, lower)) = b.split_last() else { return a };
            for start in (0..a.len().saturating_sub(lower.len())).rev() {
                let top = a.pop().expect("it is the longer");
                if top != 0 {
                    self.subtract_multiple(&mut a[start..], top, lower);
                }
            }
            std::mem::swap(&mut a, &mut b);
        }
    }

    /// A multiple of p, divided by p.
    #[inline]
    pub fn divide(self, multiple: i128) -> i128 {
        multiple.wrapping_mul(self.inverse)
    }
}

/// The exact sum of the products of numbers no larger than residues.
#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2", "x86_64+sse4.1"))]
pub fn dot(left: &[i32], right: &[i32]) -> i128 {
    const RUN: usize = 496;
    let (mut total, mut start) = (0, 0);
    while start < left.len() {
        let end = left.len().min(start + RUN);
        let (left, right, mut sum) = (&left[start..end], &right[start..end], 0);
        for i in 0..left.len() {
            sum += i64::from(left[i]) * i64::from(right[i]);
        }
        total += i128::from(sum);
        start = end;
    }
    total
}
