//! Square matrices, by the entries of each row that are not 0.

use crate::fault::{Result, expect, spend};
use crate::number::{Number, int, sum};
use std::collections::BTreeMap;

pub type Row = BTreeMap<usize, Number>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Matrix(pub Vec<Row>);

pub fn add_to<K: Ord + Clone>(sums: &mut BTreeMap<K, Number>, key: K, term: &Number) {
    let total = sums.remove(&key).map_or(term.clone(), |old| &old + term);
    if !total.is_zero() {
        sums.insert(key, total);
    }
}

impl Matrix {
    /// Entries in one place add up.
    pub fn new(size: usize, entries: impl IntoIterator<Item = (usize, usize, Number)>) -> Self {
        let mut rows = vec![Row::new(); size];
        entries.into_iter().for_each(|(i, j, x)| add_to(&mut rows[i], j, &x));
        Self(rows)
    }

    pub fn identity(size: usize) -> Self {
        Self::new(size, (0..size).map(|i| (i, i, int(1))))
    }

    /// The vector as the first row of a matrix that is 0 elsewhere.
    pub fn of_row(row: &[Number]) -> Self {
        Self::new(row.len(), row.iter().enumerate().map(|(j, x)| (0, j, x.clone())))
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn at(&self, i: usize, j: usize) -> Number {
        self.0[i].get(&j).cloned().unwrap_or_else(|| int(0))
    }

    pub fn row(&self, i: usize) -> Vec<Number> {
        (0..self.size()).map(|j| self.at(i, j)).collect()
    }

    pub fn entries(&self) -> impl Iterator<Item = (usize, usize, Number)> {
        let rows = self.0.iter().enumerate();
        rows.flat_map(|(i, row)| row.iter().map(move |(&j, x)| (i, j, x.clone())))
    }

    pub fn map(&self, new: impl Fn(usize, usize, &Number) -> Number) -> Self {
        Self::new(self.size(), self.entries().map(|(i, j, x)| (i, j, new(i, j, &x))))
    }

    pub fn transpose(&self) -> Self {
        Self::new(self.size(), self.entries().map(|(i, j, x)| (j, i, x)))
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::new(self.size(), self.entries().chain(other.entries()))
    }

    pub fn scaled(&self, factor: &Number) -> Self {
        self.map(|_, _, x| x * factor)
    }

    pub fn trace(&self) -> Number {
        sum(self.0.iter().enumerate().filter_map(|(i, row)| row.get(&i)))
    }

    pub fn apply(&self, column: &[Number]) -> Vec<Number> {
        let mean = |row: &Row| row.iter().fold(int(0), |sum, (&j, x)| &sum + &(x * &column[j]));
        self.0.iter().map(mean).collect()
    }

    pub fn times(&self, other: &Self, places: Option<usize>) -> Result<Self> {
        let mut rows = vec![Row::new(); self.size()];
        for (i, k, x) in self.entries() {
            for (&j, y) in &other.0[k] {
                spend(x.words() * y.words())?;
                add_to(&mut rows[i], j, &(&x * y));
            }
        }
        Ok(Self(rows).map(|_, _, x| x.rounded(places)))
    }

    pub fn power(&self, n: usize, places: Option<usize>) -> Result<Self> {
        if n == 0 {
            return Ok(Self::identity(self.size()));
        }
        let half = self.power(n / 2, places)?;
        let even = half.times(&half, places)?;
        if n % 2 == 1 { even.times(self, places) } else { Ok(even) }
    }

    /// Halves the matrix until its norm is at most 1/2, sums Taylor's series, and squares back.
    pub fn exp(&self, places: usize) -> Result<Self> {
        let size = self.size();
        let norms = self.map(|_, _, x| x.abs()).apply(&vec![int(1); size]);
        let norm = norms.iter().fold(int(0), |all, x| all.greater(x));
        let halvings = norm.high.ceil().numer().bits() as usize + 1;
        let small = self.scaled(&int(1).over(&int(num_bigint::BigInt::from(1) << halvings))?);
        let places = places + 2 * halvings;
        let (mut term, mut total) = (Self::identity(size), Self::identity(size));
        // The terms after the kth sum to at most 1/(2ᵏ·k!).
        let (mut k, mut rest) = (0, int(1));
        while rest.low.denom().bits() <= places as u64 {
            k += 1;
            term = term.times(&small.scaled(&int(1).over(&int(k))?), Some(places))?;
            (total, rest) = (total.plus(&term), rest.over(&int(2 * k))?);
        }
        for (i, row) in total.0.iter_mut().enumerate() {
            let reached = self.reached(&[i])?;
            let columns = (0..size).filter(|&j| reached[j]);
            columns.for_each(|j| add_to(row, j, &int(0).give_or_take(&rest)));
        }
        (0..halvings).try_fold(total, |all, _| all.times(&all, Some(places)))
    }

    /// Which states the entries lead to from these, in any number of moves.
    pub fn reached(&self, from: &[usize]) -> Result<Vec<bool>> {
        spend(self.size())?;
        let (mut seen, mut stack) = (vec![false; self.size()], from.to_vec());
        while let Some(i) = stack.pop() {
            if !std::mem::replace(&mut seen[i], true) {
                stack.extend(self.0[i].keys());
            }
        }
        Ok(seen)
    }

    /// The x that has b + A·x = 0 on the open states and is 0 elsewhere, by Gauss's elimination.
    pub fn solve(&self, open: &[bool], b: &[Number]) -> Result<Vec<Number>> {
        // From the last, each row comes to say x(i) = constant + Σ row(j)·x(j), over j < i.
        let (mut rows, mut x) = (vec![Row::new(); self.size()], vec![int(0); self.size()]);
        for i in (0..self.size()).rev().filter(|&i| open[i]) {
            let (mut row, mut constant) = (self.0[i].clone(), b[i].clone());
            while let Some((j, factor)) =
                row.last_entry().filter(|e| *e.key() > i).map(|e| e.remove_entry())
            {
                spend(1)?;
                rows[j].iter().for_each(|(&k, y)| add_to(&mut row, k, &(&factor * y)));
                constant = &constant + &(&factor * &x[j]);
            }
            let scale = int(-1).over(&expect(row.remove(&i), "equations with one solution")?)?;
            rows[i] = row.iter().map(|(&j, y)| (j, y * &scale)).collect();
            x[i] = &constant * &scale;
        }
        for i in 0..self.size() {
            spend(1)?;
            x[i] = rows[i].iter().fold(x[i].clone(), |sum, (&j, y)| &sum + &(y * &x[j]));
        }
        Ok(x)
    }
}
