//! Products of matrices and vectors. Each pays for its work before doing it.

use super::{Matrix, Vector};
use crate::limits::{Budget, Exceeded};
use crate::number::Scalar;

/// The row vector μ·K.
pub fn vector_matrix(mu: &Vector, matrix: &Matrix, budget: &Budget) -> Result<Vector, Exceeded> {
    budget.spend(matrix.cost())?;
    let mut sums = vec![Scalar::ZERO; matrix.size()];
    for i in matrix.states() {
        for (j, entry) in matrix.row(i) {
            sums[j as usize] = &sums[j as usize] + &(mu.weight(i) * entry);
        }
    }
    Ok(Vector::from_iter(sums).scaled(mu.scale()))
}

/// The column vector K·f.
pub fn matrix_vector(matrix: &Matrix, f: &Vector, budget: &Budget) -> Result<Vector, Exceeded> {
    budget.spend(matrix.cost())?;
    let sum = |i| matrix.row(i).map(|(j, entry)| entry * f.weight(j)).sum();
    Ok(matrix.states().map(sum).collect::<Vector>().scaled(f.scale()))
}

pub fn matrix_matrix(left: &Matrix, right: &Matrix, budget: &Budget) -> Result<Matrix, Exceeded> {
    Matrix::from_rows(left.size(), budget, |i, row| {
        for (k, first) in left.row(i) {
            budget.spend(first.cost() * right.cells(k).len() as u64)?;
            right.row(k).for_each(|(j, second)| row.push(j, first * second));
        }
        Ok(())
    })
}

pub fn power(matrix: &Matrix, exponent: u64, budget: &Budget) -> Result<Matrix, Exceeded> {
    let mut result = Matrix::identity(matrix.size());
    for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
        result = matrix_matrix(&result, &result, budget)?;
        if exponent >> bit & 1 == 1 {
            result = matrix_matrix(&result, matrix, budget)?;
        }
    }
    Ok(result)
}

/// μ·Kⁿ, without forming Kⁿ unless that is cheaper.
pub fn vector_power(
    mu: &Vector,
    matrix: &Matrix,
    exponent: u64,
    budget: &Budget,
) -> Result<Vector, Exceeded> {
    if exponent > (matrix.size() as u64).saturating_mul(64) {
        return vector_matrix(mu, &power(matrix, exponent, budget)?, budget);
    }
    (0..exponent).try_fold(mu.clone(), |mu, _| vector_matrix(&mu, matrix, budget))
}
