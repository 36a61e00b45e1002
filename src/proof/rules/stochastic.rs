//! That a matrix is a kernel or rates, and a vector a distribution. Sums are checked before signs.

use super::arguments::Argument;
use super::{Outcome, arithmetic, vectors};
use crate::chain::{Matrix, MatrixBuilder, Value, Vector, product};
use crate::number::{Scalar, Signs};
use crate::proof::{Checker, Fact, Fault, RateFault, Time};
use std::sync::Arc;

pub fn ones(cx: &Checker) -> Vector {
    Vector::constant(cx.space.len(), Scalar::ONE)
}

pub fn check_rows(cx: &mut Checker, matrix: &Matrix, time: Time) -> Outcome<()> {
    let sums = product::matrix_vector(matrix, &ones(cx), cx.budget)?;
    let totals = Vector::constant(matrix.size(), time.row_total().into());
    if let Some(state) = vectors::first_difference(cx, &sums, &totals)? {
        let sum = sums.get(state);
        return Err(match time {
            Time::Steps => Fault::RowSum { state, sum },
            Time::Continuous => RateFault::RowSum { state, sum }.into(),
        });
    }
    check_entries(cx, matrix, time)
}

fn check_entries(cx: &mut Checker, matrix: &Matrix, time: Time) -> Outcome<()> {
    let row = |i| {
        let moves = matrix.cells(i).iter().filter(move |cell| time == Time::Steps || cell.0 != i);
        moves.map(move |&(j, id)| ((i, j), id))
    };
    match vectors::first_without(
        cx,
        Signs::NonNegative,
        matrix.pool(),
        matrix.states().flat_map(row),
    )? {
        Some((from, to)) => {
            Err(Fault::NegativeEntry { from, to, value: matrix.get(from, to).clone() })
        }
        None => Ok(()),
    }
}

pub fn check_distribution(cx: &mut Checker, vector: Arc<Vector>) -> Outcome<Arc<Vector>> {
    let sum = cx.multiply(&total_weight(cx, &vector)?, vector.scale())?;
    if !cx.equal(&sum, &Scalar::ONE)? {
        return Err(Fault::MassSum { sum });
    }
    check_masses(cx, vector)
}

fn total_weight(cx: &Checker, vector: &Vector) -> Outcome<Scalar> {
    cx.budget.spend(vector.len() as u64)?;
    cx.total(vector.counted_weights().map(|(weight, uses)| cx.multiply(weight, &uses)))
}

/// The same vector with a positive scale, once no entry is found negative.
fn check_masses(cx: &mut Checker, mut vector: Arc<Vector>) -> Outcome<Arc<Vector>> {
    if !vector.scale().sign().is_some_and(|sign| sign.is_gt()) {
        let entries =
            vector.states().map(|state| cx.multiply(vector.weight(state), vector.scale()));
        vector = Arc::new(entries.collect::<Outcome<_>>()?);
    }
    match vectors::first_weight_without(cx, Signs::NonNegative, &vector)? {
        Some(state) => Err(Fault::NegativeMass { state, value: vector.get(state) }),
        None => Ok(vector),
    }
}

pub fn normalize(cx: &mut Checker, x: &Argument) -> Outcome {
    let Value::Matrix(weights) = arithmetic::list(cx, x)? else {
        let weights = check_masses(cx, x.vector(cx)?)?;
        let total = total_weight(cx, &weights)?;
        if cx.is_zero(&total)? {
            return Err(Fault::NoWeight { row: None });
        }
        let scale = cx.divide(&Scalar::ONE, &total)?;
        return Ok(Fact::Distribution(Arc::new(weights.unscaled().scaled(&scale))));
    };
    check_entries(cx, &weights, Time::Steps)?;
    let totals = product::matrix_vector(&weights, &ones(cx), cx.budget)?;
    let mut builder = MatrixBuilder::default();
    for state in weights.states() {
        let total = totals.get(state);
        if cx.is_zero(&total)? {
            return Err(Fault::NoWeight { row: Some(state) });
        }
        let share = cx.divide(&Scalar::ONE, &total)?;
        for (to, weight) in weights.row(state) {
            builder.push(to, cx.multiply(weight, &share)?);
        }
        builder.end_row();
        cx.budget.allow_bytes(builder.bytes())?;
    }
    Ok(Fact::kernel(builder.finish()))
}
