//! An eigenvalue and Cholesky's factor in floats, for a matrix that is treated as full.

use super::scattered;
use crate::limits::Budget;
use crate::number::{Fixed, IBig};
use crate::proof::Fault;
use crate::proof::bounds::Symmetric;
use faer::linalg::solvers::Solve;
use faer::{Mat, Side};

/// The binary places of the factor of a matrix with entries below 1. Its own are below 4.
const PLACES: i32 = 52;
/// Each round of inverse iteration gains about as many bits as the eigenvalue has.
const ROUNDS: usize = 4;

/// Work units for the search, with the check that follows it.
pub fn cost(matrix: &Symmetric) -> u64 {
    let size = matrix.rows.len() as u64;
    size.saturating_pow(2).saturating_mul(size / 2 + 200)
}

/// The entries are below 2^`scale`, and so many bits below that are wanted.
pub fn search(
    matrix: &Symmetric,
    bits: u64,
    scale: i64,
    budget: &Budget,
) -> Result<Vec<Fixed>, Fault> {
    let size = matrix.rows.len();
    budget.allow_bytes((size as u64).pow(2).saturating_mul(36))?;
    budget.allow_work(cost(matrix))?;
    budget.spend(cost(matrix) / 2)?;
    let scale = scale + scale.rem_euclid(2);
    let float = |units: &IBig, scale: i64| {
        let spare = i64::from(matrix.shift) + scale - 62;
        let word = if spare > 0 { units >> spare as usize } else { units << -spare as usize };
        word.to_f64().value() * 2f64.powi(-62)
    };
    // Lifting the ground above every diagonal entry leaves the gap as the least eigenvalue.
    let lift: Vec<_> = match &matrix.ground {
        Some(ground) => ground.iter().map(|x| 2.0 * float(x, 0)).collect(),
        None => vec![0.0; size],
    };
    let mut full = Mat::from_fn(size, size, |i, j| lift[i] * lift[j]);
    for (i, row) in matrix.rows.iter().enumerate() {
        row.iter().for_each(|(j, entry)| full[(*j as usize, i)] += float(entry, scale));
    }
    let failed = || Fault::Undecided("floats found no bounds on this gap".into());
    let least = full.self_adjoint_eigenvalues(Side::Lower).map_err(|_| failed())?[0];
    let mut lowered = 0.0;
    let factor = (0..8).find_map(|attempt| {
        let below = least - 2f64.powi(2 * attempt - bits as i32 - 4);
        (0..size).for_each(|i| full[(i, i)] -= below - lowered);
        lowered = below;
        full.llt(Side::Lower).ok()
    });
    let factor = factor.ok_or_else(failed)?;
    let mut test = Mat::from_fn(size, 1, |i, _| f64::from(scattered(i)));
    for _ in 0..ROUNDS {
        factor.solve_in_place(&mut test);
        test = &test / test.norm_max();
    }
    // A factor of the scaled matrix is one of the matrix itself in other units.
    let shift = i64::from(PLACES) - scale / 2;
    let fixed = |entries: &mut dyn Iterator<Item = f64>| {
        let units = entries.map(|x| {
            IBig::from((x * 2f64.powi(PLACES)).round() as i64) << (-shift).max(0) as usize
        });
        Fixed { shift: shift.max(0) as u32, units: units.collect() }
    };
    let lower = factor.L();
    let row = |i| fixed(&mut (0..=i).map(|j| lower[(i, j)]));
    let vectors = [fixed(&mut test.col(0).iter().copied()), fixed(&mut lift.iter().copied())];
    Ok(vectors.into_iter().chain((0..size).map(row)).collect())
}
