//! Vectors in fixed point, which is how an estimate reaches the core.

use super::{IBig, Scalar};
use dashu_int::ops::BitTest;

/// Entry `i` is `units[i] / 2^shift`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fixed {
    pub shift: u32,
    pub units: Vec<IBig>,
}

impl Fixed {
    pub fn zeros(len: usize, shift: u32) -> Self {
        Self { shift, units: vec![IBig::ZERO; len] }
    }

    /// The number that so many units come to.
    pub fn number(&self, units: IBig) -> Scalar {
        Scalar::ratio(units, IBig::ONE << self.shift as usize)
    }

    /// The size of the longest entry.
    pub fn bits(&self) -> u64 {
        self.units.iter().map(BitTest::bit_len).max().unwrap_or(0) as u64
    }

    pub fn bytes(&self) -> u64 {
        let heap = |bits: u64| if bits > 128 { 16 + bits / 7 } else { 0 };
        self.units.iter().map(|units| Scalar::BYTES + heap(units.bit_len() as u64)).sum()
    }
}
