//! Bounds on a question about hitting times and sums up to them. Its moments are worked out as they
//! are exactly, but from estimates, and each carries a bound on its error.

use super::arithmetic::{kept, largest};
use super::{Bounded, Need, course, linear, operands, systems};
use crate::chain::bounds::{Bounds, Kind, VectorBounds};
use crate::chain::{Matrix, State, Vector, product};
use crate::number::{Interval, Scalar, Signs};
use crate::proof::questions;
use crate::proof::rules::{Argument, Outcome, vectors};
use crate::proof::{Checker, Op};

/// The error of a lower moment is multiplied by mean times and costs, so it gets these further bits.
const BITS_FOR_EACH_ORDER: u64 = 28;

/// A solution, and a bound on the error of each of its entries.
pub type Solution = (Vector, Scalar);

pub fn question(cx: &mut Checker, op: &Op, x: &[Argument], bits: u64) -> Outcome {
    if x.iter().any(|x| x.fact.bounded().is_some()) {
        return Err(Need::Exact.into());
    }
    let (plan, order) = questions::posed(cx, op, x)?;
    if plan.is_continuous() && plan.times.len() > 1 {
        return course::question(cx, op, x, (plan, order), bits);
    }
    let fine = (bits > 0).then_some(bits + 2 * BITS_FOR_EACH_ORDER * u64::from(order - 1) + 4);
    let mut moments = Vec::new();
    for (centre, error) in questions::estimated(cx, &plan, order, fine)?.ok_or(Need::Exact)? {
        let doubt = Interval::around(&Scalar::ZERO, &error);
        moments.push(kept(cx, &operands::interval(cx, &centre, bits)? + &doubt, bits)?);
    }
    let [chance, first, second @ ..] = &moments[..] else {
        return Bounded::fact(Kind::Number, op, x, None);
    };
    let share = chance.reciprocal().ok_or(Need::Tighter)?;
    let mean = first * &share;
    let bounds = match second {
        [square] => &(square * &share) - &(&mean.abs() * &mean.abs()),
        _ => mean,
    };
    Bounded::fact(Kind::Number, op, x, Some(Bounds::Number(kept(cx, bounds, bits)?)))
}

/// A fraction that is at least the size of a constant.
pub fn size_above(cx: &Checker, number: &Scalar) -> Outcome<Scalar> {
    cx.budget.spend(number.cost())?;
    Ok(operands::interval(cx, number, 0)?.abs().shortened(16).hi().clone())
}

/// A bound on the error of an entry of `factor · matrix · x`, from that of each entry of x.
pub fn carried(cx: &Checker, matrix: &Matrix, factor: &Scalar, error: &Scalar) -> Outcome<Scalar> {
    if error.is_zero() {
        return Ok(Scalar::ZERO);
    }
    let sizes =
        matrix.pool().iter().map(|entry| size_above(cx, entry)).collect::<Outcome<Vector>>()?;
    let longest = matrix.states().map(|from| matrix.cells(from).len()).max().unwrap_or(0);
    let mut factors =
        [largest(cx, &sizes)?, size_above(cx, factor)?, (longest as i64).into()].into_iter();
    factors.try_fold(error.clone(), |all, x| cx.multiply(&all, &x))
}

fn solution(cx: &Checker, found: VectorBounds, size: usize) -> Outcome<Solution> {
    Ok((resized(&found.centre, size), largest(cx, &found.radius)?))
}

/// The chance of reaching a set, from each state.
pub fn probabilities(
    cx: &mut Checker,
    kernel: &Matrix,
    goal: &[bool],
    bits: u64,
) -> Outcome<Solution> {
    let found = systems::probabilities(cx, kernel, goal, bits)?;
    solution(cx, found, goal.len())
}

/// The x that is b + M·x on the unknown states and 0 elsewhere, for a b that has an error of its own.
/// What a row of M lacks of 1 is made a move to one more state.
pub fn potential(
    cx: &mut Checker,
    matrix: &Matrix,
    unknown: &[bool],
    (source, doubt): &Solution,
    bits: u64,
) -> Outcome<Solution> {
    let size = matrix.size();
    let ones = Vector::constant(size, Scalar::ONE);
    let totals = product::matrix_vector(matrix, &ones, cx.budget)?;
    let lacks = cx.entries(&vectors::difference(cx, &ones, &totals)?)?;
    cx.budget.spend(vectors::pooling_cost(matrix.pool()) * (matrix.stored() + size) as u64)?;
    let whole = Matrix::from_rows(size + 1, cx.budget, |from, row| -> Outcome<()> {
        if unknown.get(from as usize) == Some(&true) {
            let moves = matrix.row(from).filter(|&(to, _)| to != from);
            moves.for_each(|(to, entry)| row.push(to, entry.clone()));
            row.push(size as State, lacks[from as usize].clone());
        }
        Ok(())
    })?;
    let entries = (0..whole.pool().len() as u32).map(|id| ((), id));
    if vectors::first_without(cx, Signs::NonNegative, whole.pool(), entries)?.is_some() {
        return Err(Need::Exact.into());
    }
    let (unknown, source) = ([unknown, &[false]].concat(), resized(source, size + 1));
    let found = linear::potential(cx, &whole, &unknown, &source, doubt, bits)?;
    solution(cx, found, size)
}

/// The first entries of a vector. Any beyond its end are of no account.
fn resized(vector: &Vector, size: usize) -> Vector {
    let mut ids = vector.ids().to_vec();
    ids.resize(size, 0);
    Vector::from_ids(ids, vector.pool().to_vec()).expect("there is a weight").scaled(vector.scale())
}
