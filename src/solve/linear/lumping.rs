//! Merges unknowns that a symmetry of the system makes equal, as on a hypercube or a deck of cards.

use super::{Solution, lifting, scramble};
use crate::chain::{Matrix, State};
use crate::limits::{Budget, Exceeded};
use crate::number::IBig;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// Smaller systems, and thinner ones, are solved faster than they are searched.
const SMALLEST: usize = 128;
const FEWEST_ENTRIES_A_ROW: usize = 4;
const MOST_ROUNDS: usize = 64;

/// Solves A·x = b for each source b. No principal minor of A may be 0, and none of a quotient.
pub fn solve(
    matrix: Matrix,
    sources: Vec<Vec<IBig>>,
    budget: &Budget,
) -> Result<Vec<Solution>, Exceeded> {
    let Some(Lumps { lump_of, first }) = lumps(&matrix, &sources, budget)? else {
        return lifting::solve(matrix, sources, budget);
    };
    let quotient = Matrix::from_rows(first.len(), budget, |lump, row| {
        let entries = matrix.row(first[lump as usize]);
        entries.for_each(|(j, entry)| row.push(lump_of[j as usize], entry.clone()));
        Ok::<_, Exceeded>(())
    })?;
    let merged = sources.iter().map(|source| pick(source, &first)).collect();
    let spread =
        |merged: Solution| Solution { numerators: pick(&merged.numerators, &lump_of), ..merged };
    Ok(lifting::solve(quotient, merged, budget)?.into_iter().map(spread).collect())
}

fn pick<T: Clone>(values: &[T], places: &[u32]) -> Vec<T> {
    places.iter().map(|&place| values[place as usize].clone()).collect()
}

struct Lumps {
    lump_of: Vec<u32>,
    /// The first unknown of each lump.
    first: Vec<State>,
}

impl Lumps {
    fn of(signatures: impl Iterator<Item = u64>) -> Self {
        let (mut known, mut first) = (FxHashMap::default(), Vec::new());
        let lump = |(signature, unknown)| {
            *known.entry(signature).or_insert_with(|| {
                first.push(unknown);
                first.len() as u32 - 1
            })
        };
        Self { lump_of: signatures.zip(0..).map(lump).collect(), first }
    }
}

/// Splits lumps until the rows of each have the same sources, and the same entries into every
/// lump. `None` unless that at least halves the system.
fn lumps(
    matrix: &Matrix,
    sources: &[Vec<IBig>],
    budget: &Budget,
) -> Result<Option<Lumps>, Exceeded> {
    let size = matrix.size();
    if size < SMALLEST || matrix.stored() < FEWEST_ENTRIES_A_ROW * size {
        return Ok(None);
    }
    let mix = |hash: u64, source: &IBig| scramble(hash ^ FxBuildHasher.hash_one(source));
    let mut lumps = Lumps::of((0..size).map(|i| sources.iter().map(|b| &b[i]).fold(0, mix)));
    for _ in 0..MOST_ROUNDS {
        if 2 * lumps.first.len() > size {
            break;
        }
        budget.spend((2 * matrix.stored() + 20 * size) as u64)?;
        let token = |state: State, id: u32| {
            scramble(u64::from(lumps.lump_of[state as usize]) << 32 | u64::from(id))
        };
        let finer = Lumps::of(matrix.states().map(|i| {
            let entries = matrix.cells(i).iter().map(|&(j, id)| token(j, id));
            entries.fold(token(i, u32::MAX), u64::wrapping_add)
        }));
        if finer.first.len() == lumps.first.len() {
            return Ok(Some(finer));
        }
        lumps = finer;
    }
    Ok(None)
}
