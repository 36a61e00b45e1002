//! Counts the real roots of a polynomial in one variable, by Sturm's theorem.

use crate::limits::{Budget, Exceeded};
use crate::number::symbolic::{Polynomial, Variable};
use crate::number::{BigRatio, IBig};
use itertools::Itertools;
use std::cmp::Ordering;

/// The polynomial, its derivative, and the negated remainders, each by rising degree.
#[derive(Clone, Debug)]
pub struct Sturm {
    chain: Vec<Vec<IBig>>,
    bits: u64,
}

impl Sturm {
    /// The polynomial must not be 0, and must hold no variable but x.
    pub fn new(polynomial: &Polynomial, x: &Variable, budget: &Budget) -> Result<Self, Exceeded> {
        budget.spend((polynomial.degree(x) as u64).saturating_pow(2).saturating_mul(10))?;
        let (mut chain, mut bits) = (Vec::new(), 0);
        let (mut current, mut next) = (polynomial.clone(), polynomial.derivative(x));
        loop {
            let coefficients = current.coefficients(x);
            chain.push(coefficients.iter().filter_map(|c| c.as_constant().cloned()).collect());
            bits += current.bits();
            if next.is_zero() {
                return Ok(Self { chain, bits });
            }
            budget.allow_bits(next.bits())?;
            budget.allow_bytes(bits / 8)?;
            let remainder = current.paid_remainder(&next, x, budget)?;
            let longest = remainder.coefficients(x).iter().map(Polynomial::bits).max().unwrap_or(0);
            budget.spend((remainder.bits() / 64).saturating_mul(longest / 64))?;
            let remainder = -&remainder.primitive();
            (current, next) = (next, remainder);
        }
    }

    /// Work units for one evaluation of the whole chain.
    pub fn cost(&self, at: &BigRatio) -> u64 {
        let bits = crate::number::Scalar::from(at.clone()).bits();
        let (words, power) = (bits / 64 + 1, bits.saturating_mul(self.chain[0].len() as u64) / 512);
        (self.bits / 4).saturating_mul(words.saturating_mul(words + power))
    }

    /// The sign of the polynomial itself.
    pub fn sign(&self, at: &BigRatio) -> Ordering {
        sign_at(&self.chain[0], at)
    }

    /// Falls by one at each distinct root. The point must not be a root.
    pub fn variations(&self, at: &BigRatio) -> usize {
        changes(self.chain.iter().map(|member| sign_at(member, at)))
    }

    /// The number of distinct real roots.
    pub fn roots(&self) -> usize {
        let right = |member: &Vec<IBig>| member[member.len() - 1].cmp(&IBig::ZERO);
        let left = |member: &Vec<IBig>| match member.len() % 2 {
            0 => right(member).reverse(),
            _ => right(member),
        };
        changes(self.chain.iter().map(left)) - changes(self.chain.iter().map(right))
    }
}

fn changes(signs: impl Iterator<Item = Ordering>) -> usize {
    signs.filter(|sign| sign.is_ne()).dedup().count().saturating_sub(1)
}

fn sign_at(coefficients: &[IBig], at: &BigRatio) -> Ordering {
    let (mut sum, mut scale) = (IBig::ZERO, IBig::ONE);
    for coefficient in coefficients.iter().rev() {
        sum = sum * at.numer() + coefficient * &scale;
        scale *= at.denom();
    }
    sum.cmp(&IBig::ZERO)
}
