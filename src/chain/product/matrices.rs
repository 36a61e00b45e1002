//! The product of two matrices.

use super::{inverse, longest, pay, row_length, times};
use crate::chain::{Matrix, MatrixBuilder, State};
use crate::limits::{Budget, Exceeded};
use crate::number::{Scalar, Sum, cleared};
use std::ops::Range;

pub fn matrix_matrix(left: &Matrix, right: &Matrix, budget: &Budget) -> Result<Matrix, Exceeded> {
    let (whole, denominator) = cleared(right.pool().iter(), row_length(left), budget)?;
    scaled_product(left, &right.with_pool(whole), &inverse(&denominator), budget)
}

/// How many products of entries a product of matrices takes.
pub fn multiplications(left: &Matrix, right: &Matrix) -> u64 {
    let middles = left.states().flat_map(|i| left.successors(i));
    middles.map(|k| right.cells(k).len() as u64).sum()
}

/// `left · right · factor`, which is fastest when `right` is whole.
pub fn scaled_product(
    left: &Matrix,
    right: &Matrix,
    factor: &Scalar,
    budget: &Budget,
) -> Result<Matrix, Exceeded> {
    budget.spend(30 * (left.stored() + left.size()) as u64)?;
    let (products, bits) = (multiplications(left, right), longest(right.pool()));
    let cost = pay(products, longest(left.pool()), bits, budget)?;
    let entries = products.min((left.size() as u64).pow(2));
    let block = |rows: Range<State>, result: &mut MatrixBuilder| {
        // The terms of each entry of a row, and for each column the place of its own.
        let (mut terms, mut columns) = (Vec::<Vec<(u32, u32)>>::new(), Vec::<State>::new());
        let (mut places, mut sum) = (vec![0u32; left.size()], Sum::default());
        for i in rows {
            let (firsts, denominator) = cleared(left.row(i).map(|(_, entry)| entry), 2, budget)?;
            for (k, first) in left.successors(i).zip(0..) {
                for &(j, second) in right.cells(k) {
                    let place = &mut places[j as usize];
                    if columns.get(*place as usize) != Some(&j) {
                        *place = columns.len() as u32;
                        columns.push(j);
                        terms.resize_with(terms.len().max(columns.len()), Vec::new);
                    }
                    terms[*place as usize].push((first, second));
                }
            }
            budget.spend(columns.len() as u64 * (60 + bits / 16))?;
            let share = times(factor, &inverse(&denominator), budget)?;
            for (j, terms) in columns.drain(..).zip(&mut terms) {
                for (first, second) in terms.drain(..) {
                    sum.add_product(
                        &firsts[first as usize],
                        &right.pool()[second as usize],
                        budget,
                    )?;
                }
                result.push(j, times(&sum.take(), &share, budget)?);
            }
            result.end_row();
            budget.allow_transitions(result.stored() as u64)?;
            budget.allow_bytes(result.bytes())?;
        }
        Ok(())
    };
    Matrix::from_costly_blocks(left.size(), cost.saturating_add(60 * entries), budget, block)
}
