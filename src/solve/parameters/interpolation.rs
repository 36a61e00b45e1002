//! Solves a linear system of polynomials at a grid of points modulo primes, and interpolates.

use super::elimination::{Row, Solution, singular};
use crate::limits::{Budget, Exceeded};
use crate::number::modular::{Remainders, prime::Prime};
use crate::number::parallel;
use crate::number::symbolic::{Grid, Layout, Polynomial, Variable};
use crate::proof::Fault;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use std::collections::{BTreeMap, BTreeSet};

/// Smaller systems are quicker eliminated.
const FEWEST_UNKNOWNS: usize = 5;
/// The most coefficients that are held for all the unknowns together.
const MOST_COEFFICIENTS: usize = 1 << 23;
/// Points that are eliminated side by side, sharing one inversion for each pivot.
const LANES: usize = 64;
/// A prime is unlucky if a pivot vanishes at one of its points.
const MOST_UNLUCKY: usize = 40;

/// The same steps serve every point. Each entry of the matrix, or of its fill, has a slot.
pub struct Interpolation {
    layout: Layout,
    entries: Vec<Polynomial>,
    /// For each slot, the place of its first value among the entries.
    slots: Vec<Option<usize>>,
    pivots: Vec<Pivot>,
    sides: usize,
    /// About the most primes that the coefficients can need.
    primes: u64,
}

struct Pivot {
    unknown: usize,
    slot: usize,
    /// The columns and slots of the rest of its row.
    row: Vec<(usize, usize)>,
    /// For each later row with an entry in its column, that slot and those under `row`.
    updates: Vec<(usize, Vec<usize>)>,
}

impl Interpolation {
    /// `None` if the system is small, or its degrees call for too many points.
    pub fn plan(rows: &[Row], sides: usize, budget: &Budget) -> Result<Option<Self>, Exceeded> {
        if rows.len() < FEWEST_UNKNOWNS {
            return Ok(None);
        }
        let mut entries = IndexSet::<_, FxBuildHasher>::default();
        let mut slots = Vec::new();
        let mut slot = |(&column, entry): (&usize, &Polynomial)| {
            slots.push(Some(entries.insert_full(entry.clone()).0));
            (column, slots.len() - 1)
        };
        let pattern = rows.iter().map(|row| row.iter().map(&mut slot).collect()).collect();
        let variables = entries.iter().flat_map(Polynomial::variables).collect();
        let fits = |layout: &Layout| {
            layout.places().saturating_mul(rows.len() * sides + entries.len()) <= MOST_COEFFICIENTS
        };
        let Some(layout) = Layout::new(variables, |x| degree_bound(rows, x)).filter(fits) else {
            return Ok(None);
        };
        let Some(pivots) = pivots(pattern, &mut slots, budget)? else { return Ok(None) };
        let height = |row: &Row| row.values().map(|entry| entry.height() + 1).max().unwrap_or(0);
        let primes = rows.iter().map(height).sum::<u64>() / Prime::BITS as u64 + 2;
        let entries = entries.into_iter().collect();
        Ok(Some(Self { layout, entries, slots, pivots, sides, primes }))
    }

    fn outputs(&self) -> usize {
        self.pivots.len() * self.sides + 1
    }

    /// Work units for eliminating at every point, for one prime.
    fn elimination_cost(&self) -> u64 {
        let steps = |pivot: &Pivot| (pivot.updates.len() + 1 + self.sides) * (pivot.row.len() + 2);
        2 * self.layout.places() as u64 * self.pivots.iter().map(steps).sum::<usize>() as u64
    }

    fn cost_of_a_prime(&self) -> u64 {
        self.elimination_cost() + Grid::cost(&self.layout, self.outputs() + self.entries.len() / 2)
    }

    /// Roughly the work units for the whole.
    pub fn cost(&self) -> u64 {
        self.cost_of_a_prime().saturating_mul(self.primes)
    }

    /// Takes primes until one changes nothing. The core checks the outcome.
    pub fn solve(&self, budget: &Budget) -> Result<Vec<Solution>, Fault> {
        let (places, size) = (self.layout.places(), self.pivots.len());
        let count = (places * self.outputs()) as u64;
        budget.allow_work(self.cost() / 2)?;
        budget.allow_bytes(40 * count)?;
        let (mut found, mut unlucky) = (Remainders::new(count as usize), 0);
        for prime in Prime::all() {
            budget.spend(self.cost_of_a_prime())?;
            let Some(residues) = self.residues(prime) else {
                unlucky += 1;
                if unlucky > MOST_UNLUCKY {
                    return Err(singular());
                }
                continue;
            };
            let terms = residues.iter().flatten().filter(|&&residue| residue != 0).count() as u64;
            budget.spend(terms * (40 + found.bits() / 16))?;
            budget.allow_bytes(40 * count + terms * found.bits() / 7)?;
            budget.allow_bits(terms / self.outputs() as u64 * found.bits() / 4)?;
            if !found.absorb(prime, residues.into_iter().flatten()) {
                break;
            }
        }
        let parts = found.integers.chunks_mut(places).map(|part| self.layout.polynomial(part));
        let parts = parts.collect_vec();
        Ok(parts[1..].chunks(size).map(|x| (x.to_vec(), parts[0].clone())).collect())
    }

    /// The coefficients of the determinant, and then of each numerator. `None` if a pivot is 0.
    fn residues(&self, prime: Prime) -> Option<Vec<Vec<i32>>> {
        let (grid, places) = (Grid::new(&self.layout, prime), self.layout.places());
        let values = grid.values(&self.entries)?;
        let runs = (0..places).step_by(LANES).map(|first| first..places.min(first + LANES));
        let solved = parallel::map(runs.collect(), self.elimination_cost(), |run| {
            let lanes = |slot: &Option<usize>| {
                slot.map_or_else(|| vec![0; run.len()], |id| values[id][run.clone()].to_vec())
            };
            self.eliminate(self.slots.iter().map(lanes).collect(), prime)
        });
        let solved = solved.into_iter().collect::<Option<Vec<_>>>()?;
        let cost = Grid::cost(&self.layout, self.outputs());
        Some(parallel::map((0..self.outputs()).collect(), cost, |output| {
            grid.coefficients(solved.iter().flat_map(|run| &run[output]).copied().collect())
        }))
    }

    /// The same outputs at some points, from the values of the slots there.
    fn eliminate(&self, mut slots: Vec<Vec<i32>>, prime: Prime) -> Option<Vec<Vec<i32>>> {
        let scale = |own: &mut [i32], by: &[i32]| {
            own.iter_mut().zip(by).for_each(|(x, &y)| *x = prime.times(*x, y));
        };
        let subtract = |own: &mut [i32], left: &[i32], right: &[i32]| {
            for ((x, &a), &b) in own.iter_mut().zip(left).zip(right) {
                *x = prime.minus_product(*x, a, b);
            }
        };
        let (lanes, size) = (slots[0].len(), self.pivots.len());
        let mut determinant = vec![1; lanes];
        for pivot in &self.pivots {
            scale(&mut determinant, &slots[pivot.slot]);
            let inverses = prime.inverses(&slots[pivot.slot])?;
            pivot.row.iter().for_each(|&(_, slot)| scale(&mut slots[slot], &inverses));
            for (lead, targets) in &pivot.updates {
                for (&target, &(_, above)) in targets.iter().zip(&pivot.row) {
                    let mut own = std::mem::take(&mut slots[target]);
                    subtract(&mut own, &slots[*lead], &slots[above]);
                    slots[target] = own;
                }
            }
        }
        let negated = determinant.iter().map(|x| -x).collect_vec();
        let mut outputs = vec![determinant];
        for side in size..size + self.sides {
            let mut x = vec![Vec::new(); size];
            for pivot in self.pivots.iter().rev() {
                let mut own = vec![0; lanes];
                for &(column, slot) in pivot.row.iter().filter(|x| x.0 < size || x.0 == side) {
                    subtract(&mut own, &slots[slot], x.get(column).unwrap_or(&negated));
                }
                x[pivot.unknown] = own;
            }
            outputs.extend(x);
        }
        Some(outputs)
    }
}

/// A minor takes at most one entry from each row, and from each column.
fn degree_bound(rows: &[Row], x: &Variable) -> usize {
    let (mut by_rows, mut columns) = (0, vec![0; rows.len() + 1]);
    for row in rows {
        let mut highest = 0;
        for (&column, entry) in row {
            let (degree, own) = (entry.degree(x), &mut columns[column.min(rows.len())]);
            (highest, *own) = (degree.max(highest), degree.max(*own));
        }
        by_rows += highest;
    }
    by_rows.min(columns.iter().sum())
}

/// Markowitz's order: each pivot is the one that updates the fewest entries. `None` if one is absent.
fn pivots(
    mut rows: Vec<BTreeMap<usize, usize>>,
    slots: &mut Vec<Option<usize>>,
    budget: &Budget,
) -> Result<Option<Vec<Pivot>>, Exceeded> {
    let size = rows.len();
    let mut columns = vec![BTreeSet::new(); size];
    for (i, row) in rows.iter().enumerate() {
        row.range(..size).for_each(|(&j, _)| _ = columns[j].insert(i));
    }
    let (mut left, mut pivots, mut steps) = ((0..size).collect_vec(), Vec::new(), 0);
    while let Some(place) = left.iter().position_min_by_key(|&k| rows[k].len() * columns[k].len()) {
        let unknown = left.swap_remove(place);
        let work = (rows[unknown].len() * columns[unknown].len()) as u64;
        steps += work;
        budget.spend(40 * work + 3 * left.len() as u64)?;
        budget.allow_bytes(8 * steps + 8 * (LANES * slots.len()) as u64)?;
        let mut own = std::mem::take(&mut rows[unknown]);
        let Some(slot) = own.remove(&unknown) else { return Ok(None) };
        own.range(..size).for_each(|(&j, _)| _ = columns[j].remove(&unknown));
        let mut updates = Vec::new();
        for i in std::mem::take(&mut columns[unknown]) {
            let Some(lead) = rows[i].remove(&unknown) else { continue };
            let target = |&j: &usize| {
                *rows[i].entry(j).or_insert_with(|| {
                    columns.get_mut(j).map(|column| column.insert(i));
                    slots.push(None);
                    slots.len() - 1
                })
            };
            updates.push((lead, own.keys().map(target).collect()));
        }
        pivots.push(Pivot { unknown, slot, row: own.into_iter().collect(), updates });
    }
    Ok(Some(pivots))
}
