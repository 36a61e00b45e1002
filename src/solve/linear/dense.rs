//! L·D·U of a dense matrix modulo a prime. Every inner loop is a dot product of adjacent words.

use super::Side;
use super::prime::{Prime, dot};
use crate::limits::{Budget, Exceeded};
use crate::number::parallel;

/// Columns eliminated together, so that each row is read from memory once for all of them.
const PANEL: usize = 32;

/// A square matrix, which [`Dense::factor`] replaces by L below the diagonal and U above it.
pub struct Dense {
    size: usize,
    rows: Vec<i32>,
    /// The transpose of `rows`.
    columns: Vec<i32>,
    inverse_pivots: Vec<i32>,
}

impl Dense {
    pub fn zero(size: usize) -> Self {
        let square = || vec![0; size * size];
        Self { size, rows: square(), columns: square(), inverse_pivots: Vec::new() }
    }

    /// Work units for factoring a matrix of this size.
    pub fn factoring_cost(size: u64) -> u64 {
        (size / 16 + 8).saturating_mul(size * size)
    }

    /// Sets the entries (`far`, `near`) and (`near`, `far`), where `near <= far`.
    pub fn set(&mut self, near: usize, far: usize, below: i32, above: i32) {
        self.rows[far * self.size + near] = below;
        self.columns[far * self.size + near] = above;
    }

    /// False if a pivot is 0.
    pub fn factor(&mut self, prime: Prime, budget: &Budget) -> Result<bool, Exceeded> {
        let size = self.size;
        let mut pivots = Vec::with_capacity(size);
        for first in (0..size).step_by(PANEL) {
            budget.spend(0)?;
            let end = size.min(first + PANEL);
            let (mut for_rows, mut for_columns) = (Vec::new(), Vec::new());
            for j in first..end {
                let row = &mut self.rows[j * size..][..=j];
                let column = &mut self.columns[j * size..][..j];
                eliminate(row, &for_rows, &self.inverse_pivots, prime);
                eliminate(column, &for_columns, &self.inverse_pivots, prime);
                let scaled = |line: &[i32]| -> Vec<_> {
                    line.iter().zip(&pivots).map(|(&x, &pivot)| prime.times(x, pivot)).collect()
                };
                for_rows.push(scaled(column));
                for_columns.push(scaled(row));
                let pivot = prime.reduce(i128::from(row[j]) - dot(&row[..j], &for_rows[j - first]));
                let Some(inverse) = prime.invert(pivot) else { return Ok(false) };
                pivots.push(pivot);
                self.inverse_pivots.push(inverse);
            }
            let halves = vec![(&mut self.rows, for_rows), (&mut self.columns, for_columns)];
            let lines = halves.into_iter().map(|(half, panel)| (&mut half[end * size..], panel));
            let cost = Self::factoring_cost(size as u64) / 4;
            parallel::map(lines.collect(), cost, |(lines, panel)| {
                let blocks = lines.chunks_mut(size * PANEL).collect();
                parallel::map(blocks, cost, |block| {
                    for line in block.chunks_mut(size) {
                        eliminate(line, &panel, &self.inverse_pivots, prime);
                    }
                });
            });
        }
        self.mirror();
        Ok(true)
    }

    /// Fills each upper triangle from the other array's lower one.
    fn mirror(&mut self) {
        let size = self.size;
        for first in (0..size).step_by(PANEL) {
            for far in first..size {
                for near in first..far.min(first + PANEL) {
                    self.rows[near * size + far] = self.columns[far * size + near];
                    self.columns[near * size + far] = self.rows[far * size + near];
                }
            }
        }
    }

    pub fn solve(&self, side: Side, source: &[i128], solution: &mut [i32], prime: Prime) {
        let factors = side.choose(&self.rows, &self.columns);
        let line = |i: usize| &factors[i * self.size..][..self.size];
        for i in 0..self.size {
            solution[i] = prime.reduce(source[i] - dot(&line(i)[..i], &solution[..i]));
        }
        for i in (0..self.size).rev() {
            let scaled = i128::from(solution[i]) * i128::from(self.inverse_pivots[i]);
            solution[i] = prime.reduce(scaled - dot(&line(i)[i + 1..], &solution[i + 1..]));
        }
    }
}

/// Finishes a line's entries in a panel. Each of the panel's lines is as long as its own index.
fn eliminate(line: &mut [i32], panel: &[Vec<i32>], inverse_pivots: &[i32], prime: Prime) {
    for other in panel {
        let j = other.len();
        let entry = prime.reduce(i128::from(line[j]) - dot(&line[..j], other));
        line[j] = prime.times(entry, inverse_pivots[j]);
    }
}
