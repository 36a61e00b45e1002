//! L·D·U of an integer matrix modulo a prime: sparse at first, and dense once it has filled in.

use super::Side;
use super::dense::Dense;
use super::pattern::{Buckets, Pattern};
use super::prime::Prime;
use crate::chain::Matrix;
use crate::limits::{Budget, Exceeded};
use std::mem::take;

pub struct Factors {
    pub prime: Prime,
    pattern: Pattern,
    /// The sparse columns of L and rows of U, laid out as in the pattern.
    lower: Vec<i32>,
    upper: Vec<i32>,
    inverse_pivots: Vec<i32>,
    dense: Dense,
}

impl Factors {
    /// No principal minor may be 0. Pivots then stay on the diagonal, and only finitely many
    /// primes make one vanish.
    pub fn new(matrix: &Matrix, transpose: &Matrix, budget: &Budget) -> Result<Self, Exceeded> {
        let mut pattern = Pattern::new(matrix, transpose, budget)?;
        for prime in Prime::all() {
            budget.spend(pattern.factoring_cost().saturating_add(matrix.bytes()))?;
            let mut factors = Self {
                prime,
                lower: vec![0; pattern.below.len()],
                upper: vec![0; pattern.below.len()],
                inverse_pivots: Vec::new(),
                dense: Dense::zero(pattern.tail()),
                pattern,
            };
            if factors.factor_sparse(matrix, transpose) && factors.dense.factor(prime, budget)? {
                return Ok(factors);
            }
            pattern = factors.pattern;
        }
        Err(Exceeded::Work(budget.limits().work))
    }

    /// Left-looking elimination, which leaves the Schur complement in `dense`. False if a pivot is 0.
    fn factor_sparse(&mut self, matrix: &Matrix, transpose: &Matrix) -> bool {
        let Self { prime, pattern, lower, upper, inverse_pivots, dense } = self;
        let (size, head) = (matrix.size(), pattern.head());
        let residues: Vec<_> = matrix.pool().iter().map(|x| prime.reduce_integer(x)).collect();
        // The column and the row of the current pivot, side by side.
        let mut cross = vec![[0i128; 2]; size];
        // Each finished column waits, with its pivot and a cursor, at the next row that it updates.
        let (mut waiting, mut finished) = (Buckets::new(size), Vec::<(i32, usize)>::new());
        for (j, &state) in pattern.order.iter().enumerate() {
            for (half, source) in [transpose, matrix].into_iter().enumerate() {
                for &(other, id) in source.cells(state) {
                    cross[pattern.place[other as usize] as usize][half] =
                        residues[id as usize].into();
                }
            }
            while let Some(k) = waiting.pop(j) {
                let ((pivot, at), end) = (finished[k], pattern.column(k).end);
                let down = i64::from(prime.times(pivot, upper[at]));
                let across = i64::from(prime.times(pivot, lower[at]));
                let entries = lower[at..end].iter().zip(&upper[at..end]);
                for (&i, (&l, &u)) in pattern.below[at..end].iter().zip(entries) {
                    cross[i as usize][0] -= i128::from(i64::from(l) * down);
                    cross[i as usize][1] -= i128::from(i64::from(u) * across);
                }
                finished[k].1 += 1;
                if at + 1 < end {
                    waiting.push(pattern.below[at + 1] as usize, k);
                }
            }
            let mut settle = |i: usize| take(&mut cross[i]).map(|sum| prime.reduce(sum));
            if j >= head {
                for i in j..size {
                    let [below, above] = settle(i);
                    dense.set(j - head, i - head, below, above);
                }
                continue;
            }
            let [pivot, _] = settle(j);
            let Some(inverse) = prime.invert(pivot) else { return false };
            let column = pattern.column(j);
            for at in column.clone() {
                let pair = settle(pattern.below[at] as usize);
                [lower[at], upper[at]] = pair.map(|entry| prime.times(entry, inverse));
            }
            if !column.is_empty() {
                waiting.push(pattern.below[column.start] as usize, j);
            }
            finished.push((pivot, column.start));
            inverse_pivots.push(inverse);
        }
        true
    }

    pub fn solving_cost(&self) -> u64 {
        self.pattern.solving_cost()
    }

    /// Replaces a source by its solution.
    pub fn solve(&self, side: Side, values: &mut [i32], scratch: &mut Vec<i128>) {
        let Self { prime, pattern, .. } = self;
        let (forward, backward) =
            side.choose((&self.lower, &self.upper), (&self.upper, &self.lower));
        let entries = |factor, k| entries(pattern, factor, k);
        let head = pattern.head();
        scratch.clear();
        scratch.extend(pattern.order.iter().map(|&state| i128::from(values[state as usize])));
        for (k, value) in values[..head].iter_mut().enumerate() {
            *value = prime.reduce(scratch[k]);
            entries(forward, k).for_each(|(i, l)| scratch[i] -= i128::from(l * i64::from(*value)));
        }
        self.dense.solve(side, &scratch[head..], &mut values[head..], *prime);
        for k in (0..head).rev() {
            let known = entries(backward, k).map(|(i, u)| i128::from(u * i64::from(values[i])));
            let scaled = i128::from(values[k]) * i128::from(self.inverse_pivots[k]);
            values[k] = prime.reduce(scaled - known.sum::<i128>());
        }
        scratch.iter_mut().zip(&*values).for_each(|(slot, &value)| *slot = value.into());
        values.iter_mut().zip(&pattern.place).for_each(|(x, &k)| *x = scratch[k as usize] as i32);
    }
}

#[inline]
fn entries<'a>(
    pattern: &'a Pattern,
    factor: &'a [i32],
    pivot: usize,
) -> impl Iterator<Item = (usize, i64)> + 'a {
    let column = pattern.column(pivot);
    let pairs = pattern.below[column.clone()].iter().zip(&factor[column]);
    pairs.map(|(&row, &entry)| (row as usize, entry.into()))
}
