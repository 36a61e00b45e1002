//! Sums of long fractions whose denominators are made of few primes.

use super::{BigRatio, IBig, LONG, Scalar, lowest_terms};
use crate::limits::{Budget, Exceeded};
use dashu_int::ops::BitTest;
use num_integer::Integer;

/// The primes of some denominators. Only they can cancel in sums and products of those fractions,
/// which spares a gcd of long numbers.
#[derive(Debug)]
pub struct KnownPrimes {
    /// Each of them divides this.
    multiple: IBig,
}

impl Default for KnownPrimes {
    fn default() -> Self {
        Self { multiple: IBig::ONE }
    }
}

fn words(integer: &IBig) -> u64 {
    integer.bit_len() as u64 / 64 + 1
}

impl KnownPrimes {
    /// Takes in the primes of a number's denominator.
    pub fn admit(&mut self, value: &Scalar, budget: &Budget) -> Result<(), Exceeded> {
        let Some((_, denominator)) = value.as_parts() else { return Ok(()) };
        let (mut rest, mut suspects) = (denominator.into_owned(), self.multiple.clone());
        while !rest.is_one() {
            budget.spend(50 + 2 * words(&rest) * words(&suspects))?;
            let common = rest.gcd(&suspects);
            if common.is_one() {
                self.multiple *= rest;
                break;
            }
            rest /= &common;
            suspects = common.pow(2);
        }
        Ok(())
    }

    /// The sum, paid for. Every prime of both denominators must have been admitted.
    pub fn add(&self, left: &Scalar, right: &Scalar, budget: &Budget) -> Result<Scalar, Exceeded> {
        let shorter = left.denominator_bits().min(right.denominator_bits());
        let is_quicker = shorter > LONG / 4 && shorter / 64 > 2 * words(&self.multiple);
        let (true, Some((a, b)), Some((c, d))) = (is_quicker, left.as_parts(), right.as_parts())
        else {
            budget.spend(left.sum_cost(right))?;
            return Ok(left + right);
        };
        // Euclid's steps are few if the denominators are nearly the same, so they are paid after.
        let shared = b.gcd(&d);
        let (own, other) = (&*b / &shared, &*d / &shared);
        let steps = 8 + words(&own) + words(&other) + words(&self.multiple);
        budget.spend(500 + 3 * steps * (left.bits().max(right.bits()) / 64))?;
        let sum: BigRatio = lowest_terms(&*a * &other + &*c * own, &(&*b * other), &self.multiple);
        Ok(sum.into())
    }
}
