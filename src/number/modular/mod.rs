//! Long integers, worked out modulo one short prime after another.

pub mod prime;

use super::IBig;
use dashu_int::ops::BitTest;
use prime::Prime;

/// The least integers that have some residues, by the Chinese remainder theorem.
pub struct Remainders {
    modulus: IBig,
    pub integers: Vec<IBig>,
}

impl Remainders {
    pub fn new(count: usize) -> Self {
        Self { modulus: IBig::ONE, integers: vec![IBig::ZERO; count] }
    }

    /// Integers of up to this many bits have been found by now.
    pub fn bits(&self) -> u64 {
        self.modulus.bit_len().saturating_sub(3) as u64
    }

    /// Takes in the residues for a new prime, and tells whether any integer has changed.
    pub fn absorb(&mut self, prime: Prime, residues: impl IntoIterator<Item = i32>) -> bool {
        let inverse = prime.invert(prime.reduce_big(&self.modulus)).expect("the prime is new");
        let mut changed = false;
        for (integer, residue) in self.integers.iter_mut().zip(residues) {
            let known = if integer.is_zero() { 0 } else { prime.reduce_big(integer) };
            let digit = prime.times(residue - known, inverse);
            if digit != 0 {
                *integer += &self.modulus * digit;
                changed = true;
            }
        }
        self.modulus *= prime.value();
        changed
    }
}
