//! The characteristic polynomial of a matrix.

use super::{Outcome, vectors};
use crate::chain::{Matrix, product};
use crate::limits::{Exceeded, Pace};
use crate::number::modular::Remainders;
use crate::number::modular::prime::{Prime, dot};
use crate::number::{IBig, Scalar, multiples, parallel, whole_multiples};
use crate::proof::Checker;
use dashu_int::ops::{BitTest, UnsignedAbs};
use std::cell::Cell;

/// Closed forms that rest on eigenvalues are sought for chains of at most this many states.
pub const CLOSED_FORM_STATES: usize = 128;

/// Smaller matrices do not repay the search for primes.
const SMALLEST_MODULAR: usize = 7;
/// Primes that are worked on side by side.
const BATCH: usize = 4;

/// The coefficients of det(x·I − A) by rising degree.
pub fn characteristic_polynomial(cx: &Checker, matrix: &Matrix) -> Outcome<Vec<Scalar>> {
    cx.budget.allow_transitions((matrix.size() as u64).pow(2))?;
    if matrix.size() < SMALLEST_MODULAR || matrix.pool().iter().any(Scalar::is_symbolic) {
        by_traces(cx, matrix)
    } else {
        by_primes(cx, matrix)
    }
}

/// The method of Faddeev and LeVerrier.
fn by_traces(cx: &Checker, matrix: &Matrix) -> Outcome<Vec<Scalar>> {
    let size = matrix.size() as u64;
    cx.budget.spend(size.saturating_pow(2).saturating_mul(matrix.stored() as u64 * 20))?;
    let identity = Matrix::identity(matrix.size());
    let (mut adjugate, mut coefficients) = (identity.clone(), vec![Scalar::ONE]);
    let mut pace = Pace::new(size, cx.budget);
    for k in 1..=size {
        pace.check(k - 1, cx.budget)?;
        let product = product::matrix_matrix(matrix, &adjugate, cx.budget)?;
        let coefficient = cx.multiply(&vectors::trace(cx, &product)?, &Scalar::ratio(-1, k))?;
        let diagonal = vectors::matrix_scaled(cx, &identity, &coefficient)?;
        adjugate = vectors::matrix_sum(cx, &[&product, &diagonal])?;
        coefficients.insert(0, coefficient);
    }
    Ok(coefficients)
}

/// With D the rows' denominators, det(x·D − D·A) has integer coefficients. None is larger than
/// the product over the rows of the sum of their sizes, which tells how many primes fix them.
fn by_primes(cx: &Checker, matrix: &Matrix) -> Outcome<Vec<Scalar>> {
    let (size, budget) = (matrix.size(), cx.budget);
    let (mut determinant, mut bits) = (Scalar::ONE, 0);
    for state in matrix.states() {
        let (whole, denominator) = whole_multiples(matrix.row(state).map(|x| x.1), budget)?;
        let integers = whole.iter().chain([&denominator]).filter_map(Scalar::as_integer);
        bits += integers.fold(IBig::ZERO, |sum, x| sum + (&*x).unsigned_abs()).bit_len() as u64;
        budget.allow_bits(bits)?;
        determinant = cx.multiply(&determinant, &denominator)?;
    }
    let (square, count) = ((size as u64).pow(2), bits.div_ceil(Prime::BITS as u64));
    let each = 60_000 + 3 * square + 5 * matrix.bytes() + size as u64 * bits / 32;
    budget.allow_bytes(6 * BATCH as u64 * square + size as u64 * bits / 4)?;
    budget.allow_work(each.saturating_mul(count))?;
    let mut primes = Prime::all().filter(|prime| prime.reduce_integer(&determinant) != 0);
    let mut found = Remainders::new(size + 1);
    while found.bits() < bits {
        let batch: Vec<_> = primes.by_ref().take(BATCH).collect();
        if batch.is_empty() {
            return Err(Exceeded::Bits(budget.limits().bits).into());
        }
        budget.spend(each * BATCH as u64)?;
        let later = ((bits - found.bits()) / Prime::BITS as u64).saturating_sub(BATCH as u64);
        let images = parallel::try_map(batch.clone(), square * size as u64, |prime| {
            // Each later prime will cost as much as this one.
            let paid = Cell::new(0u64);
            let pay = |work| {
                paid.set(paid.get() + work);
                budget.allow_work(paid.get().saturating_mul(later / 2))?;
                budget.spend(work)
            };
            of_hessenberg(&hessenberg(residues(matrix, prime), prime, pay)?, prime, pay)
        })?;
        for (prime, image) in batch.into_iter().zip(images) {
            let scale = prime.reduce_integer(&determinant);
            found.absorb(prime, image.into_iter().map(|x| prime.times(x, scale)));
        }
    }
    budget.spend(determinant.cost().saturating_mul(size as u64))?;
    let integers: Vec<_> = found.integers.into_iter().map(Scalar::from).collect();
    Ok(multiples(&integers, &determinant.reciprocal().expect("a denominator is not 0")))
}

/// The prime must divide no denominator of an entry.
fn residues(matrix: &Matrix, prime: Prime) -> Vec<Vec<i32>> {
    let residue = |value: &Scalar| {
        let (above, below) = value.as_parts()?;
        Some(prime.times(prime.reduce_big(&above), prime.invert(prime.reduce_big(&below))?))
    };
    let pool: Vec<_> = matrix.pool().iter().map(residue).collect();
    let row = |state| {
        let mut row = vec![0; matrix.size()];
        for &(column, id) in matrix.cells(state) {
            row[column as usize] = pool[id as usize].expect("the denominator has an inverse");
        }
        row
    };
    matrix.states().map(row).collect()
}

/// A similar matrix that is 0 below the first diagonal under the main one.
fn hessenberg(
    mut rows: Vec<Vec<i32>>,
    prime: Prime,
    pay: impl Fn(u64) -> Result<(), Exceeded>,
) -> Result<Vec<Vec<i32>>, Exceeded> {
    let size = rows.len();
    for next in 1..size {
        let column = next - 1;
        let Some(pivot) = (next..size).find(|&i| rows[i][column] != 0) else { continue };
        rows.swap(next, pivot);
        rows.iter_mut().for_each(|row| row.swap(next, pivot));
        let inverse = prime.invert(rows[next][column]).expect("the pivot is not 0");
        let (above, below) = rows.split_at_mut(next + 1);
        let factors: Vec<_> = below.iter().map(|row| prime.times(row[column], inverse)).collect();
        let used = factors.iter().filter(|&&factor| factor != 0).count();
        if used == 0 {
            continue;
        }
        pay((2 * used + size / 4) as u64 * (size - column) as u64)?;
        for (row, &factor) in below.iter_mut().zip(&factors).filter(|pair| *pair.1 != 0) {
            prime.subtract_multiple(&mut row[column..], factor, &above[next][column..]);
        }
        for row in &mut rows {
            row[next] = prime.reduce(i128::from(row[next]) + dot(&row[next + 1..], &factors));
        }
    }
    Ok(rows)
}

/// The polynomial of each leading block follows from those before, along its last column.
fn of_hessenberg(
    rows: &[Vec<i32>],
    prime: Prime,
    pay: impl Fn(u64) -> Result<(), Exceeded>,
) -> Result<Vec<i32>, Exceeded> {
    let mut blocks = vec![vec![1]];
    for last in 0..rows.len() {
        let (mut next, mut under, mut work) = ([&[0], &blocks[last][..]].concat(), 1, 0);
        for i in (0..=last).rev() {
            if rows[i][last] != 0 {
                prime.subtract_multiple(&mut next, prime.times(rows[i][last], under), &blocks[i]);
                work += 2 * i as u64;
            }
            under = if i > 0 { prime.times(under, rows[i][i - 1]) } else { 0 };
        }
        pay(work)?;
        blocks.push(next);
    }
    Ok(blocks.pop().expect("there is the empty block"))
}
