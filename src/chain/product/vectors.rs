//! A matrix times a vector, on either side. The result keeps the vector's scale.

use super::{inverse, longest, pay, row_length, times};
use crate::chain::{Matrix, MatrixBuilder, State, Vector};
use crate::limits::{Budget, Exceeded};
use crate::number::{Scalar, Sum, cleared, parallel};

/// The row vector μ·K.
pub fn vector_matrix(mu: &Vector, matrix: &Matrix, budget: &Budget) -> Result<Vector, Exceeded> {
    if let Some(words) = Words::of(matrix, mu, budget)? {
        let mut sums = vec![0; matrix.size()];
        for i in matrix.states() {
            let weight = words.weight(i);
            matrix
                .cells(i)
                .iter()
                .for_each(|&(j, id)| sums[j as usize] += weight * words.entry(id));
        }
        return words.finish(sums.into_iter(), budget);
    }
    // A row's denominator moves to its weight, which in a solved vector it divides.
    budget.allow_bytes(2 * (matrix.bytes() + mu.bytes()))?;
    budget.spend(40 * matrix.stored() as u64)?;
    let (mut whole, mut shares) = (MatrixBuilder::default(), Vec::new());
    for i in matrix.states() {
        let (entries, denominator) = cleared(matrix.row(i).map(|(_, entry)| entry), 1, budget)?;
        matrix.successors(i).zip(entries).for_each(|(j, entry)| whole.push(j, entry));
        whole.end_row();
        shares.push(times(mu.weight(i), &inverse(&denominator), budget)?);
    }
    let shares = Vector::from_ids(matrix.states().collect(), shares).expect("each has a share");
    matrix_vector(&whole.finish().transpose(), &shares.scaled(mu.scale()), budget)
}

/// The column vector K·f.
pub fn matrix_vector(matrix: &Matrix, f: &Vector, budget: &Budget) -> Result<Vector, Exceeded> {
    if let Some(words) = Words::of(matrix, f, budget)? {
        let term = |&(j, id): &(State, u32)| words.entry(id) * words.weight(j);
        return words
            .finish(matrix.states().map(|i| matrix.cells(i).iter().map(term).sum()), budget);
    }
    let (weights, common) = cleared(f.pool().iter(), row_length(matrix), budget)?;
    let (left, right) = (longest(matrix.pool()), longest(&weights));
    budget.allow_bytes(matrix.size() as u64 * (24 + (left + right) / 8))?;
    budget.spend(20 * matrix.stored() as u64)?;
    let cost = pay((matrix.stored() + 8 * matrix.size()) as u64, left, right, budget)?;
    let whole = f.with_pool(weights);
    let sums = parallel::try_map(matrix.states().collect(), cost, |i| {
        let (entries, denominator) = cleared(matrix.row(i).map(|(_, entry)| entry), 1, budget)?;
        let mut sum = Sum::default();
        for (j, entry) in matrix.successors(i).zip(&entries) {
            sum.add_product(entry, whole.weight(j), budget)?;
        }
        times(&sum.take(), &inverse(&(&denominator * &common)), budget)
    })?;
    Ok(Vector::from_iter(sums).scaled(f.scale()))
}

/// A matrix's entries and a vector's weights as words, so small that no sum can overflow.
struct Words<'a> {
    entries: Vec<i64>,
    weights: Vec<i64>,
    vector: &'a Vector,
    denominator: Scalar,
}

impl<'a> Words<'a> {
    /// This pays for the product.
    fn of(matrix: &Matrix, vector: &'a Vector, budget: &Budget) -> Result<Option<Self>, Exceeded> {
        let words = |pool: &[Scalar]| {
            budget.spend(10 * pool.len() as u64)?;
            let (whole, denominator) = cleared(pool.iter(), 0, budget)?;
            let words: Option<Vec<_>> = whole.iter().map(Scalar::as_i64).collect();
            Ok(words.map(|words| (words, longest(&whole), denominator)))
        };
        let Some((weights, right, common)) = words(vector.pool())? else { return Ok(None) };
        let Some((entries, left, denominator)) = words(matrix.pool())? else { return Ok(None) };
        if left + right + u64::from(matrix.size().max(1).ilog2() + 1) >= u64::from(i128::BITS) {
            return Ok(None);
        }
        budget.spend(3 * matrix.stored() as u64 + 10 * matrix.size() as u64)?;
        Ok(Some(Self { entries, weights, vector, denominator: denominator * common }))
    }

    #[inline]
    fn entry(&self, id: u32) -> i128 {
        self.entries[id as usize].into()
    }

    #[inline]
    fn weight(&self, state: State) -> i128 {
        self.weights[self.vector.ids()[state as usize] as usize].into()
    }

    fn finish(
        &self,
        sums: impl Iterator<Item = i128>,
        budget: &Budget,
    ) -> Result<Vector, Exceeded> {
        let (sums, share) =
            (Vector::from_iter(sums.map(Scalar::from_wide)), inverse(&self.denominator));
        budget.spend(50 * sums.pool().len() as u64)?;
        let weights = sums.pool().iter().map(|sum| sum * &share).collect();
        Ok(sums.with_pool(weights).scaled(self.vector.scale()))
    }
}
