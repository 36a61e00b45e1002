//! Products and mixtures of kernels that are not multiplied out. They are never given bounds, so
//! they may hold parameters. Invariance is decided by taking the distribution through each part.

use super::{Bounded, Need};
use crate::chain::bounds::Kind;
use crate::chain::{Value, Vector, product};
use crate::number::{Scalar, Signs};
use crate::proof::rules::{Argument, Outcome, vectors};
use crate::proof::{Checker, Counterexample, Fact, Op};

/// Work units for looking at one part.
const PART_COST: u64 = 200;

impl Fact {
    /// The step's own operation and arguments, if it is a composition.
    pub fn composition(&self) -> Option<&Bounded> {
        self.bounded().filter(|bounded| bounded.row_total.is_some())
    }
}

/// If the operation makes a composition: its kind, and what each row sums to. No entry is negative.
pub(super) fn kind(cx: &mut Checker, op: &Op, x: &[Argument]) -> Outcome<Option<(Kind, Scalar)>> {
    let is_exact_matrix = |x: &Argument| matches!(x.value(), Value::Matrix(_));
    let is_product = *op == Op::Multiply && x.len() > 1 && x.iter().all(is_exact_matrix);
    if !is_product && !x.iter().any(|x| x.fact.composition().is_some()) {
        return Ok(None);
    }
    let mut total = match op {
        Op::Add => Scalar::ZERO,
        Op::Multiply | Op::Divide | Op::Kernel => Scalar::ONE,
        _ => return Err(Need::Exact.into()),
    };
    for x in x {
        let is_divisor = (op, x.place) == (&Op::Divide, 1);
        total = match (x.fact.composition().and_then(|own| own.row_total.clone()), x.value()) {
            (None, Value::Number(factor)) if is_divisor || *op == Op::Multiply => {
                let signs = if is_divisor { Signs::Positive } else { Signs::NonNegative };
                match cx.decide(&factor, signs)? {
                    Some(true) if is_divisor => cx.divide(&total, &factor)?,
                    Some(true) => cx.multiply(&total, &factor)?,
                    _ => return Err(Need::Exact.into()),
                }
            }
            _ if is_divisor => return Err(Need::Exact.into()),
            (own, _) => {
                let own = own.map_or_else(|| row_total(cx, x), Ok)?;
                if *op == Op::Add { cx.add(&total, &own)? } else { cx.multiply(&total, &own)? }
            }
        };
    }
    match cx.decide(&(&total - &Scalar::ONE), Signs::Zero)? {
        Some(true) => Ok(Some((Kind::Kernel, Scalar::ONE))),
        _ if *op == Op::Kernel => Err(Need::Exact.into()),
        _ => Ok(Some((Kind::Matrix, total))),
    }
}

/// The one sum of the rows of an exact matrix, none of whose entries is negative.
fn row_total(cx: &mut Checker, x: &Argument) -> Outcome<Scalar> {
    let Value::Matrix(matrix) = x.value() else { return Err(Need::Exact.into()) };
    if x.fact.is_kernel() {
        return Ok(Scalar::ONE);
    }
    let sums =
        product::matrix_vector(&matrix, &Vector::constant(matrix.size(), Scalar::ONE), cx.budget)?;
    let ids = matrix.states().flat_map(|i| matrix.cells(i)).map(|&(_, id)| ((), id));
    let is_even =
        vectors::first_difference(cx, &sums, &Vector::constant(sums.len(), sums.get(0)))?.is_none();
    match is_even && vectors::first_without(cx, Signs::NonNegative, matrix.pool(), ids)?.is_none() {
        true => Ok(sums.get(0)),
        false => Err(Need::Exact.into()),
    }
}

/// `k` is a composition of the kind of a kernel.
pub(super) fn invariant(cx: &mut Checker, k: &Argument, pi: &Argument) -> Outcome {
    let weights = pi.distribution(cx)?.unscaled();
    let inflow = carried(cx, k.fact, &weights)?;
    Ok(Fact::unless(vectors::first_difference(cx, &inflow, &weights)?.map(Counterexample::Inflow)))
}

/// A vector times a composition, or times one of its parts. A kernel that keeps the vector hands it
/// on in the form that it came in, so formulas do not grow while the parts keep it.
pub fn carried(cx: &mut Checker, part: &Fact, vector: &Vector) -> Outcome<Vector> {
    cx.budget.spend(PART_COST + vector.len() as u64)?;
    let Some(Bounded { op, arguments, .. }) = part.composition() else {
        return match part.value() {
            Value::Number(factor) => vectors::times(cx, vector, &factor),
            Value::Matrix(matrix) => {
                let next = product::vector_matrix(vector, &matrix, cx.budget)?;
                let is_kept = match vectors::first_difference(cx, &next, vector) {
                    Err(fault) if fault.is_open() => false,
                    difference => difference?.is_none(),
                };
                Ok(if is_kept { vector.clone() } else { next })
            }
            _ => Err(Need::Exact.into()),
        };
    };
    let mut result = carried(cx, &arguments[0], vector)?;
    for later in &arguments[1..] {
        result = match op {
            Op::Add => {
                let term = carried(cx, later, vector)?;
                vectors::sum(cx, &result, &term)?
            }
            Op::Divide => {
                let share = cx.divide(&Scalar::ONE, &later.number()?)?;
                vectors::times(cx, &result, &share)?
            }
            _ => carried(cx, later, &result)?,
        };
    }
    Ok(result)
}
