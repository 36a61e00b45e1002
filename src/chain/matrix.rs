//! Square sparse matrices over the states.

use super::{Pool, State};
use crate::limits::{Budget, Exceeded};
use crate::number::{Scalar, parallel};
use std::ops::Range;
use std::sync::Arc;

/// Compressed rows. Columns rise within a row, and no stored entry is 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Matrix {
    starts: Arc<Vec<u32>>,
    /// A column, and the place of its entry in `pool`.
    cells: Arc<Vec<(State, u32)>>,
    pool: Arc<Vec<Scalar>>,
}

static ZERO: Scalar = Scalar::ZERO;

impl Matrix {
    fn new(starts: Vec<u32>, cells: Vec<(State, u32)>, pool: Vec<Scalar>) -> Self {
        Self { starts: starts.into(), cells: cells.into(), pool: pool.into() }
    }

    /// Builds blocks of rows on all cores. `row` pushes the entries of one row; on failure the
    /// least row's error is returned.
    pub fn from_rows<E: From<Exceeded> + Send>(
        size: usize,
        budget: &Budget,
        row: impl Fn(State, &mut MatrixBuilder) -> Result<(), E> + Sync,
    ) -> Result<Self, E> {
        Self::from_blocks(size, budget, |states, builder| {
            states.into_iter().try_for_each(|state| {
                row(state, builder)?;
                builder.end_row();
                Ok(budget.allow_transitions(builder.stored() as u64)?)
            })
        })
    }

    /// Like [`Matrix::from_rows`], for work that keeps scratch space: `block` ends each row itself.
    pub fn from_blocks<E: From<Exceeded> + Send>(
        size: usize,
        budget: &Budget,
        block: impl Fn(Range<State>, &mut MatrixBuilder) -> Result<(), E> + Sync,
    ) -> Result<Self, E> {
        Self::from_costly_blocks(size, 4000 * size as u64, budget, block)
    }

    /// Like [`Matrix::from_blocks`], when the work units of the whole job are known.
    pub fn from_costly_blocks<E: From<Exceeded> + Send>(
        size: usize,
        cost: u64,
        budget: &Budget,
        block: impl Fn(Range<State>, &mut MatrixBuilder) -> Result<(), E> + Sync,
    ) -> Result<Self, E> {
        // Blocks are joined a batch at a time, so the whole matrix is never held twice.
        const BATCH: usize = 16;
        const BLOCK_COST: u64 = 200_000;
        let rows = (size / (cost / BLOCK_COST).clamp(1, 64) as usize).clamp(1, 4096);
        let build = |first: usize| {
            let mut builder = MatrixBuilder::default();
            block(first as State..(first + rows).min(size) as State, &mut builder).map(|()| builder)
        };
        let mut whole = MatrixBuilder::default();
        for batch in (0..size).step_by(rows).collect::<Vec<_>>().chunks(BATCH) {
            for part in parallel::try_map(batch.to_vec(), cost, build)? {
                whole.append(part);
                budget.allow_transitions(whole.stored() as u64)?;
                budget.allow_bytes(whole.bytes())?;
            }
        }
        Ok(whole.finish())
    }

    pub fn identity(size: usize) -> Self {
        let cells = (0..size as State).map(|state| (state, 0)).collect();
        Self::new((0..=size as u32).collect(), cells, vec![Scalar::ONE])
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn states(&self) -> Range<State> {
        0..self.size() as State
    }

    /// The number of entries that are not 0.
    pub fn stored(&self) -> usize {
        self.cells.len()
    }

    /// The columns of one row, each with the place of its entry in [`Matrix::pool`].
    #[inline]
    pub fn cells(&self, row: State) -> &[(State, u32)] {
        &self.cells[self.starts[row as usize] as usize..self.starts[row as usize + 1] as usize]
    }

    /// The entries. It may hold values that no cell uses.
    pub fn pool(&self) -> &[Scalar] {
        &self.pool
    }

    #[inline]
    pub fn row(&self, row: State) -> impl ExactSizeIterator<Item = (State, &Scalar)> + Clone {
        self.cells(row).iter().map(|&(column, id)| (column, &self.pool[id as usize]))
    }

    pub fn successors(&self, row: State) -> impl ExactSizeIterator<Item = State> + Clone {
        self.cells(row).iter().map(|&(column, _)| column)
    }

    /// The entries of one column. This scans every row; transpose to read many.
    pub fn column(&self, column: State) -> impl Iterator<Item = (State, &Scalar)> {
        self.states().map(move |row| (row, self.get(row, column))).filter(|(_, p)| !p.is_zero())
    }

    pub fn dense_row(&self, row: State) -> Vec<Scalar> {
        let mut dense = vec![Scalar::ZERO; self.size()];
        self.row(row).for_each(|(column, entry)| dense[column as usize] = entry.clone());
        dense
    }

    /// The place of an entry in [`Matrix::pool`], unless it is 0.
    #[inline]
    pub fn id(&self, row: State, column: State) -> Option<u32> {
        let cells = self.cells(row);
        cells.binary_search_by_key(&column, |cell| cell.0).ok().map(|place| cells[place].1)
    }

    #[inline]
    pub fn get(&self, row: State, column: State) -> &Scalar {
        self.id(row, column).map_or(&ZERO, |id| &self.pool[id as usize])
    }

    pub fn transpose(&self) -> Self {
        let mut starts = vec![0; self.starts.len()];
        self.cells.iter().for_each(|&(column, _)| starts[column as usize + 1] += 1);
        (1..starts.len()).for_each(|row| starts[row] += starts[row - 1]);
        let (mut next, mut cells) = (starts.clone(), vec![(0, 0); self.stored()]);
        for row in self.states() {
            for &(column, id) in self.cells(row) {
                cells[next[column as usize] as usize] = (row, id);
                next[column as usize] += 1;
            }
        }
        Self { starts: starts.into(), cells: cells.into(), pool: self.pool.clone() }
    }

    /// Replaces each distinct stored entry, and drops those that become 0.
    pub fn map<E>(&self, entry: impl FnMut(&Scalar) -> Result<Scalar, E>) -> Result<Self, E> {
        Ok(self.with_pool(self.pool.iter().map(entry).collect::<Result<_, _>>()?))
    }

    /// The same cells with other entries, less any that are 0. Panics if their number differs.
    pub fn with_pool(&self, pool: Vec<Scalar>) -> Self {
        assert_eq!(pool.len(), self.pool.len());
        let vanishes =
            pool.iter().zip(self.pool()).any(|(new, old)| new.is_zero() && !old.is_zero());
        let changed = Self { pool: pool.into(), ..self.clone() };
        if vanishes { changed.filter(|_, _, entry| !entry.is_zero()) } else { changed }
    }

    /// The entries that pass a test of their row, column and value.
    pub fn filter(&self, keep: impl Fn(State, State, &Scalar) -> bool) -> Self {
        let (mut starts, mut cells) = (vec![0], Vec::new());
        for row in self.states() {
            let kept = |cell: &&(State, u32)| keep(row, cell.0, &self.pool[cell.1 as usize]);
            cells.extend(self.cells(row).iter().filter(kept));
            starts.push(cells.len() as u32);
        }
        Self { starts: starts.into(), cells: cells.into(), pool: self.pool.clone() }
    }

    /// Work units for one arithmetic operation on each stored entry.
    pub fn cost(&self) -> u64 {
        let dearest = self.pool.iter().map(Scalar::cost).max().unwrap_or(0);
        dearest.saturating_mul(self.stored() as u64)
    }

    pub fn bytes(&self) -> u64 {
        (8 * self.stored() + 4 * self.size()) as u64
            + self.pool.iter().map(Scalar::bytes).sum::<u64>()
    }
}

/// Collects a matrix row by row. Entries of a row come in any order, and repeats add up.
#[derive(Debug, Default)]
pub struct MatrixBuilder {
    ends: Vec<u32>,
    cells: Vec<(State, u32)>,
    pool: Pool,
    pooled: u32,
    zero: Option<u32>,
}

impl MatrixBuilder {
    /// The id of a value, for [`MatrixBuilder::push_id`] on this builder.
    #[inline]
    pub fn id(&mut self, value: Scalar) -> u32 {
        let id = self.pool.id(value);
        if id == self.pooled {
            self.pooled += 1;
            if self.pool.value(id).is_zero() {
                self.zero = Some(id);
            }
        }
        id
    }

    #[inline]
    pub fn value(&self, id: u32) -> &Scalar {
        self.pool.value(id)
    }

    #[inline]
    pub fn push_id(&mut self, column: State, id: u32) {
        self.cells.push((column, id));
    }

    #[inline]
    pub fn push(&mut self, column: State, value: Scalar) {
        let id = self.id(value);
        self.push_id(column, id);
    }

    pub fn end_row(&mut self) {
        let start = self.ends.last().map_or(0, |&end| end as usize);
        self.cells[start..].sort_unstable_by_key(|cell| cell.0);
        let (mut read, mut write) = (start, start);
        while let Some(&(column, mut id)) = self.cells.get(read) {
            let repeats = self.cells[read..].iter().take_while(|cell| cell.0 == column).count();
            if repeats > 1 {
                let parts = &self.cells[read..read + repeats];
                id = self.id(parts.iter().map(|cell| self.pool.value(cell.1)).sum());
            }
            if Some(id) != self.zero {
                self.cells[write] = (column, id);
                write += 1;
            }
            read += repeats;
        }
        self.cells.truncate(write);
        self.ends.push(write as u32);
    }

    pub fn stored(&self) -> usize {
        self.cells.len()
    }

    pub fn bytes(&self) -> u64 {
        8 * self.cells.len() as u64 + self.pool.bytes()
    }

    fn append(&mut self, later: Self) {
        if self.ends.is_empty() {
            *self = later;
            return;
        }
        let ids: Vec<_> = later.pool.into_values().into_iter().map(|v| self.id(v)).collect();
        let offset = self.cells.len() as u32;
        self.ends.extend(later.ends.iter().map(|end| end + offset));
        self.cells.extend(later.cells.iter().map(|&(column, id)| (column, ids[id as usize])));
    }

    /// Panics if a column is not below the number of rows.
    pub fn finish(mut self) -> Matrix {
        assert!(self.cells.iter().all(|cell| (cell.0 as usize) < self.ends.len()));
        self.ends.insert(0, 0);
        self.cells.shrink_to_fit();
        Matrix::new(self.ends, self.cells, self.pool.into_values())
    }
}
