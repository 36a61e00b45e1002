//! Between integers, fractions and their digits in base p, least significant first.

use super::prime::Prime;
use crate::number::{IBig, UBig};
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::{BitTest, DivRem, PartialEuclid, RemEuclid};

/// Digits that Horner's rule joins faster than splitting would.
const SHORT: usize = 64;

/// A fraction is believed once it is this many bits shorter than the digits that it explains.
const MARGIN: usize = 32;

pub fn digits(mut integer: IBig, prime: Prime) -> Vec<i32> {
    let mut digits = Vec::new();
    while !integer.is_zero() {
        let digit = prime.reduce_big(&integer);
        integer = (integer - digit) / prime.value();
        digits.push(digit);
    }
    digits
}

/// Joins digits into integers, and splits them again.
pub struct Radix {
    prime: i64,
    /// p to the powers `SHORT`, twice that, and so on.
    powers: Vec<IBig>,
}

impl Radix {
    /// For up to `count` digits.
    pub fn new(prime: Prime, count: usize) -> Self {
        let levels = count.div_ceil(SHORT).next_power_of_two().ilog2();
        let powers = (0..levels).map(|level| IBig::from(prime.value()).pow(SHORT << level));
        Self { prime: prime.value(), powers: powers.collect() }
    }

    /// Work units for joining this many digits.
    pub fn cost(count: usize) -> u64 {
        (40 + 8 * count + count * count.isqrt() * 2) as u64
    }

    /// Fills in the digits of an integer that has no more of them. Each takes its sign.
    pub fn split(&self, mut integer: IBig, digits: &mut [i32]) {
        if digits.len() > SHORT {
            let level = ((digits.len() - 1) / SHORT).ilog2() as usize;
            let (low, high) = digits.split_at_mut(SHORT << level);
            let (above, below) = integer.div_rem(&self.powers[level]);
            self.split(below, low);
            return self.split(above, high);
        }
        for pair in digits.chunks_mut(2) {
            let mut word: i64;
            (integer, word) = integer.div_rem(self.prime * self.prime);
            for digit in pair {
                (word, *digit) = (word / self.prime, (word % self.prime) as i32);
            }
        }
    }

    pub fn join(&self, digits: &[i32]) -> IBig {
        if digits.len() > SHORT {
            let level = ((digits.len() - 1) / SHORT).ilog2() as usize;
            let (low, high) = digits.split_at(SHORT << level);
            return self.join(high) * &self.powers[level] + self.join(low);
        }
        let word = |pair: &[i32]| pair.iter().rfold(0, |word, &d| word * self.prime + i64::from(d));
        let base = self.prime * self.prime;
        digits.chunks(2).rfold(IBig::ZERO, |high, pair| high * base + word(pair))
    }
}

/// The denominator of a short fraction that is `value` modulo p^`count`, and the bits of the
/// longer of its two parts.
pub fn fraction(value: IBig, prime: Prime, count: usize) -> Option<(IBig, usize)> {
    // Adding 1 keeps the denominator, and makes the value invertible.
    let value = if prime.reduce_big(&value) == 0 { value + 1 } else { value };
    let modulus = UBig::from(prime.value() as u64).pow(count);
    let value = value.rem_euclid(modulus.as_ibig());
    let bound = UBig::ONE << ((modulus.bit_len() - MARGIN) / 2);
    let (before, numerator) = (&modulus).partial_euclid(&value, &bound);
    if numerator.is_zero() || before.bit_len() < numerator.bit_len() + MARGIN {
        return None;
    }
    let ring = ConstDivisor::new(modulus.clone());
    let signed = (ring.reduce(value).inv()? * ring.reduce(numerator.clone())).residue();
    let denominator = (modulus - &signed).min(signed);
    let bits = numerator.bit_len().max(denominator.bit_len());
    Some((denominator.into(), bits))
}
