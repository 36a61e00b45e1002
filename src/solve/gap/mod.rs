//! Finds what bounds an eigenvalue of a symmetric matrix: a test vector, and a factor of the matrix
//! less a number just below the eigenvalue.

mod banded;
mod dense;

use crate::chain::{Matrix, State};
use crate::limits::Budget;
use crate::number::Fixed;
use crate::proof::Fault;
use crate::proof::bounds::Symmetric;
use dashu_int::ops::BitTest;
use std::hash::BuildHasher;

/// The significant bits that floats can give, and how many are asked of them if nothing else can.
const FLOAT_BITS: u64 = 42;
const HOPEFUL_BITS: u64 = 2 * FLOAT_BITS;
/// One search in long numbers may take this share of the limit on work.
const WORK_SHARE: u64 = 4;

/// For each state a place, such that moves join near places: the order of Cuthill and McKee, reversed.
pub fn banding(matrix: &Matrix) -> Vec<u32> {
    let search = |start: State| {
        let (mut order, mut seen, mut next) = (vec![start], vec![false; matrix.size()], 0);
        seen[start as usize] = true;
        while let Some(&from) = order.get(next) {
            let before = order.len();
            order.extend(
                matrix
                    .successors(from)
                    .filter(|&to| !std::mem::replace(&mut seen[to as usize], true)),
            );
            order[before..].sort_by_key(|&state| matrix.cells(state).len());
            next += 1;
        }
        order
    };
    let mut places = vec![0; matrix.size()];
    let far = search(0).pop().unwrap_or(0);
    (0..)
        .zip(search(far).into_iter().rev())
        .for_each(|(place, state)| places[state as usize] = place);
    places
}

/// The test vector, the vector v, and the rows of L, for an eigenvalue to within about 2^−`bits`.
pub fn near_eigenvalue(
    matrix: &Symmetric,
    bits: u32,
    budget: &Budget,
) -> Result<Vec<Fixed>, Fault> {
    let longest = matrix.rows.iter().flatten().map(|entry| entry.1.bit_len()).max().unwrap_or(0);
    // Entries are below 2^scale.
    let scale = longest as i64 - i64::from(matrix.shift);
    let wanted = (i64::from(bits) + scale).max(0) as u64;
    let banded = banded::Band::new(matrix, bits, scale);
    let (in_floats, in_long) = (dense::cost(matrix), banded.cost());
    let is_affordable = in_long <= budget.limits().work.saturating_mul(1_000_000) / WORK_SHARE;
    if is_affordable && (wanted > FLOAT_BITS || in_long <= in_floats.max(1 << 24)) {
        return banded.search(budget);
    }
    if wanted > HOPEFUL_BITS {
        return Err(Fault::Undecided(
            "the gap of so large a chain is found to about 12 digits".into(),
        ));
    }
    dense::search(matrix, wanted.min(FLOAT_BITS + 2), scale, budget)
}

/// An entry of a starting vector, which no symmetry of a chain will put at right angles to the answer.
fn scattered(place: usize) -> i32 {
    let hash = |x: u64| rustc_hash::FxBuildHasher.hash_one(x);
    (hash(hash(place as u64 + 1).rotate_left(29)) >> 8) as i32
}
