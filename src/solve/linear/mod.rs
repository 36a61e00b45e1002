//! Exact solutions of the linear systems of a chain.
//!
//! A class that is reversible needs only a spanning tree. Any other block is scaled to integers,
//! lumped if it is symmetric, factored modulo a prime, and lifted to the exact answer.

mod block;
mod dense;
mod factors;
mod lifting;
mod lumping;
mod measure;
mod pattern;
mod potentials;
mod radix;
mod residual;

pub use measure::{balanced_weights, invariant_measure};
pub use potentials::potentials;

use crate::chain::State;
use crate::number::modular::prime;
use crate::number::{IBig, Scalar};

/// Whether the unknowns are a column, as in A·x = b, or a row, as in x·A = b.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Side {
    Column,
    Row,
}

impl Side {
    fn choose<T>(self, column: T, row: T) -> T {
        if self == Self::Column { column } else { row }
    }
}

struct Solution {
    numerators: Vec<Scalar>,
    denominator: Scalar,
}

fn integer(whole: &Scalar) -> IBig {
    whole.to_integer().expect("the denominators were cleared")
}

/// For each state of some disjoint groups, its place in its group.
fn places<'a>(size: usize, groups: impl IntoIterator<Item = &'a [State]>) -> Vec<u32> {
    let mut places = vec![0; size];
    for group in groups {
        group.iter().zip(0..).for_each(|(&state, place)| places[state as usize] = place);
    }
    places
}

/// The output function of SplitMix64: bits that look random, and are the same on every run.
pub(super) fn scramble(seed: u64) -> u64 {
    let mix = |x: u64, shift: u32, factor: u64| (x ^ x >> shift).wrapping_mul(factor);
    let x = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    mix(mix(mix(x, 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb), 31, 1)
}
