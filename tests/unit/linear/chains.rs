//! Random chains, and dense matrices of fractions.

use crate::chain::{Matrix, MatrixBuilder, State};
use crate::number::{IBig, Scalar};
use fastrand::Rng;

pub type Dense = Vec<Vec<Scalar>>;

/// Row `i` is `moves(i)`, with each weight divided by their sum.
pub fn kernel(size: usize, mut moves: impl FnMut(usize) -> Vec<(usize, Scalar)>) -> Matrix {
    matrix(size, |i| {
        let moves = moves(i);
        let total: Scalar = moves.iter().map(|(_, weight)| weight).sum();
        moves.into_iter().map(|(to, weight)| (to, weight.over(&total).unwrap())).collect()
    })
}

pub fn matrix(size: usize, mut row: impl FnMut(usize) -> Vec<(usize, Scalar)>) -> Matrix {
    let mut builder = MatrixBuilder::default();
    for i in 0..size {
        row(i).into_iter().for_each(|(j, entry)| builder.push(j as State, entry));
        builder.end_row();
    }
    builder.finish()
}

pub fn dense(matrix: &Matrix) -> Dense {
    matrix.states().map(|i| matrix.dense_row(i)).collect()
}

/// A positive integer of up to this many bits.
pub fn integer(rng: &mut Rng, bits: usize) -> IBig {
    let bytes = bits.div_ceil(8);
    let random = (0..bytes).fold(IBig::ZERO, |high, _| (high << 8) + rng.u8(..));
    (random >> (8 * bytes - bits)) + 1
}

/// Any sign and size, with the edges of machine words well covered.
pub fn fraction(rng: &mut Rng) -> Scalar {
    let mut part = || {
        let bits = rng.choice([1, 2, 4, 4, 8, 30, 31, 32, 62, 63, 64, 65, 128, 200]).unwrap();
        if rng.u8(..4) == 0 { (IBig::ONE << bits) - rng.u8(..2) } else { integer(rng, bits) }
    };
    let (numerator, denominator) = (part(), part());
    let denominator = if rng.bool() { IBig::ONE } else { denominator };
    Scalar::ratio(numerator * rng.i8(-1..=1), denominator)
}

/// Each row has up to `moves` moves, with weights of up to `bits` bits.
pub fn random_kernel(rng: &mut Rng, size: usize, moves: usize, bits: usize) -> Matrix {
    kernel(size, |_| {
        (0..rng.usize(1..=moves)).map(|_| (rng.usize(..size), integer(rng, bits).into())).collect()
    })
}
