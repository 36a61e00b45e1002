//! Products of matrices and vectors. Each pays for its work before doing it.
//!
//! Denominators are taken out first and put back last, so that the inner loops add integers.
//! Which are taken out affects only the speed: [`Sum`] is exact for any scalars.

mod matrices;
mod powers;
mod transformed;
mod vectors;

pub use matrices::matrix_matrix;
pub use powers::{Powers, Scaled, power, vector_power};
pub use vectors::{matrix_vector, vector_matrix};

use super::Matrix;
use crate::limits::{Budget, Exceeded};
use crate::number::{Scalar, Sum};

fn longest(values: &[Scalar]) -> u64 {
    values.iter().map(Scalar::bits).max().unwrap_or(0)
}

/// The mean number of entries in a row, rounded up.
fn row_length(matrix: &Matrix) -> u64 {
    matrix.stored().div_ceil(matrix.size().max(1)) as u64
}

/// Pays for products of numbers with so many bits, and gives the price.
fn pay(products: u64, left: u64, right: u64, budget: &Budget) -> Result<u64, Exceeded> {
    let cost = products.saturating_mul(Sum::term_cost(left, right));
    budget.allow_bits(left + right)?;
    budget.spend(cost).map(|()| cost)
}

fn inverse(denominator: &Scalar) -> Scalar {
    denominator.reciprocal().expect("a denominator is not 0")
}

/// A product of fractions, paid for.
fn times(left: &Scalar, right: &Scalar, budget: &Budget) -> Result<Scalar, Exceeded> {
    if left.as_words().is_none() || right.as_words().is_none() {
        budget.spend(left.cost_with(right))?;
    }
    Ok(left * right)
}
