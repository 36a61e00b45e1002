//! An order of elimination that keeps a matrix sparse, and where its factors then have entries.

use super::dense::Dense;
use crate::chain::{Matrix, State};
use crate::limits::{Budget, Exceeded};
use std::ops::Range;

/// A matrix with one entry in this many is best treated as dense from the start.
const DENSE_FROM: usize = 4;
const SMALLEST_DENSE: usize = 32;

/// The pattern is that of A + Aᵀ, so L and the transpose of U share it. Indices count pivots.
pub struct Pattern {
    /// The row and column of each pivot.
    pub order: Vec<State>,
    /// The inverse of `order`.
    pub place: Vec<u32>,
    starts: Vec<usize>,
    /// For each sparse column of L, its rows below the diagonal, rising.
    pub below: Vec<u32>,
}

impl Pattern {
    /// The matrix has a full diagonal.
    pub fn new(matrix: &Matrix, transpose: &Matrix, budget: &Budget) -> Result<Self, Exceeded> {
        let size = matrix.size();
        let sparse = matrix.stored() * DENSE_FROM < size * size;
        let (order, entries) =
            if sparse { minimum_degree(matrix, budget)? } else { (matrix.states().collect(), 0) };
        let mut place = vec![0; size];
        order.iter().zip(0..).for_each(|(&state, pivot)| place[state as usize] = pivot);
        let mut pattern = Self { order, place, starts: vec![0], below: Vec::new() };
        if sparse {
            pattern.fill(matrix, transpose, entries);
        }
        budget.allow_bytes(12 * pattern.below.len() as u64 + 8 * (pattern.tail() as u64).pow(2))?;
        Ok(pattern)
    }

    /// A column holds its own entries and those of its children in the elimination tree. This
    /// stops where the rest of L, which has about `entries` in all, is four fifths full.
    fn fill(&mut self, matrix: &Matrix, transpose: &Matrix, entries: usize) {
        let size = matrix.size();
        let mut children = Buckets::new(size);
        let (mut seen_by, mut column) = (vec![u32::MAX; size], Vec::new());
        for (&state, pivot) in self.order.iter().zip(0..) {
            let (left, to_come) = (size - pivot as usize, entries.saturating_sub(self.below.len()));
            if left >= SMALLEST_DENSE && 5 * to_come >= 2 * left * left {
                return;
            }
            column.clear();
            let mut note = |row: u32| {
                if row > pivot && std::mem::replace(&mut seen_by[row as usize], pivot) != pivot {
                    column.push(row);
                }
            };
            let neighbours = matrix.successors(state).chain(transpose.successors(state));
            neighbours.for_each(|neighbour| note(self.place[neighbour as usize]));
            while let Some(child) = children.pop(pivot as usize) {
                self.below[self.column(child)].iter().for_each(|&row| note(row));
            }
            column.sort_unstable();
            if let Some(&parent) = column.first() {
                children.push(parent as usize, pivot as usize);
            }
            self.below.extend(&column);
            self.starts.push(self.below.len());
        }
    }

    /// How many pivots have sparse columns.
    pub fn head(&self) -> usize {
        self.starts.len() - 1
    }

    /// How many pivots are left to dense elimination.
    pub fn tail(&self) -> usize {
        self.order.len() - self.head()
    }

    /// Where a sparse column lies in `below`.
    #[inline]
    pub fn column(&self, pivot: usize) -> Range<usize> {
        self.starts[pivot]..self.starts[pivot + 1]
    }

    pub fn factoring_cost(&self) -> u64 {
        let sparse = (0..self.head()).map(|pivot| (self.column(pivot).len() as u64 + 12).pow(2));
        sparse.sum::<u64>().saturating_add(Dense::factoring_cost(self.tail() as u64))
    }

    pub fn solving_cost(&self) -> u64 {
        (2 * self.below.len() + self.tail().pow(2) / 5 + 15 * self.order.len()) as u64
    }
}

/// An order, and about how many entries L then has.
fn minimum_degree(matrix: &Matrix, budget: &Budget) -> Result<(Vec<State>, usize), Exceeded> {
    let entries = (matrix.stored() + 4 * matrix.size()) as u64;
    budget.allow_bytes(40 * entries)?;
    budget.spend(60 * entries)?;
    let (mut starts, mut columns) = (vec![0], Vec::with_capacity(matrix.stored()));
    for row in matrix.states() {
        columns.extend(matrix.successors(row));
        starts.push(columns.len() as u32);
    }
    let (order, _, forecast) =
        amd::order(matrix.size() as u32, &starts, &columns, &amd::Control::default())
            .expect("the rows of a matrix are valid");
    budget.allow_bytes(16 * forecast.lnz as u64)?;
    Ok((order, forecast.lnz))
}

/// Stacks of indices, where each index is in at most one stack.
pub struct Buckets {
    top: Vec<u32>,
    under: Vec<u32>,
}

impl Buckets {
    const EMPTY: u32 = u32::MAX;

    pub fn new(size: usize) -> Self {
        Self { top: vec![Self::EMPTY; size], under: vec![Self::EMPTY; size] }
    }

    pub fn push(&mut self, bucket: usize, index: usize) {
        self.under[index] = std::mem::replace(&mut self.top[bucket], index as u32);
    }

    pub fn pop(&mut self, bucket: usize) -> Option<usize> {
        let index = Some(self.top[bucket]).filter(|&top| top != Self::EMPTY)? as usize;
        self.top[bucket] = self.under[index];
        Some(index)
    }
}
