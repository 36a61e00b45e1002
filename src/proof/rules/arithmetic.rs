//! `+ − * / ^` on numbers, infinity, vectors and matrices.

use super::arguments::Argument;
use super::{Outcome, numbers, powers, vectors};
use crate::chain::{Matrix, Value, product};
use crate::limits::Exceeded;
use crate::number::{Scalar, Signs};
use crate::proof::{Checker, Fault};

/// An argument, with a list read as the vector or matrix that it stands for.
pub fn operand(cx: &Checker, x: &Argument) -> Outcome<Value> {
    match x.value() {
        Value::Sequence(_) if cx.space.is_empty() => Err(Fault::NoStates),
        state @ Value::Sequence(_) if cx.space.state(&state).is_some() => {
            Err(Fault::Undefined("arithmetic on a whole state"))
        }
        Value::Sequence(_) => list(cx, x),
        value @ (Value::Number(_) | Value::Infinity | Value::Vector(_) | Value::Matrix(_)) => {
            Ok(value)
        }
        _ => Err(x.expected("a number, vector or matrix")),
    }
}

/// A vector or matrix, which may be written as a list.
pub fn list(cx: &Checker, x: &Argument) -> Outcome<Value> {
    let nested = match x.value() {
        Value::Sequence(items) => {
            matches!(items.first(), Some(Value::Sequence(_) | Value::Vector(_)))
        }
        other => matches!(other, Value::Matrix(_)),
    };
    if nested { x.matrix(cx).map(Value::Matrix) } else { x.vector(cx).map(Value::Vector) }
}

pub fn add(cx: &mut Checker, terms: &[Argument]) -> Outcome {
    let terms = terms.iter().map(|term| operand(cx, term)).collect::<Outcome<Vec<_>>>()?;
    fn matrix(term: &Value) -> Option<&Matrix> {
        if let Value::Matrix(matrix) = term { Some(matrix) } else { None }
    }
    if let Some(matrices @ [_, ..]) =
        terms.iter().map(matrix).collect::<Option<Vec<_>>>().as_deref()
    {
        return Ok(vectors::matrix_sum(cx, matrices)?.into());
    }
    let mut terms = terms.into_iter();
    let first = terms.next().unwrap_or(0.into());
    Ok(terms.try_fold(first, |sum, term| plus(cx, &sum, &term, "add"))?.into())
}

fn plus(cx: &Checker, left: &Value, right: &Value, verb: &'static str) -> Outcome<Value> {
    Ok(match (left, right) {
        (Value::Number(x), Value::Number(y)) => cx.add(x, y)?.into(),
        (Value::Number(_) | Value::Infinity, Value::Number(_) | Value::Infinity) => Value::Infinity,
        (Value::Vector(x), Value::Vector(y)) => vectors::sum(cx, x, y)?.into(),
        (Value::Matrix(x), Value::Matrix(y)) => vectors::matrix_sum(cx, &[x, y])?.into(),
        _ => return Err(Fault::Mismatch { verb, left: left.kind(), right: right.kind() }),
    })
}

pub fn subtract(cx: &mut Checker, x: &Argument, y: &Argument) -> Outcome {
    let (x, y) = (operand(cx, x)?, operand(cx, y)?);
    if (&x, &y) == (&Value::Infinity, &Value::Infinity) {
        return Err(Fault::Undefined("infinity - infinity"));
    }
    let negated = times(cx, &(-1).into(), &y)?;
    Ok(plus(cx, &x, &negated, "subtract")?.into())
}

pub fn negate(cx: &mut Checker, x: &Argument) -> Outcome {
    Ok(times(cx, &(-1).into(), &operand(cx, x)?)?.into())
}

pub fn multiply(cx: &mut Checker, factors: &[Argument]) -> Outcome {
    let Some((first, rest)) = factors.split_first() else { return Ok(1.into()) };
    let first = operand(cx, first)?;
    Ok(rest.iter().try_fold(first, |product, x| times(cx, &product, &operand(cx, x)?))?.into())
}

fn times(cx: &mut Checker, left: &Value, right: &Value) -> Outcome<Value> {
    use Value::{Infinity, Matrix, Number, Vector};
    Ok(match (left, right) {
        (Number(x), Number(y)) => cx.multiply(x, y)?.into(),
        (Infinity, Infinity) => Infinity,
        (Number(x), Infinity) | (Infinity, Number(x)) => match cx.holds(x, Signs::Positive)? {
            true => Infinity,
            false if cx.is_zero(x)? => return Err(Fault::Undefined("0 * infinity")),
            false => return Err(Fault::Undefined("a negative infinity")),
        },
        (Number(c), Vector(x)) | (Vector(x), Number(c)) => {
            cx.budget.spend(x.len() as u64)?;
            x.unscaled().scaled(&cx.multiply(c, x.scale())?).into()
        }
        (Number(c), Matrix(x)) | (Matrix(x), Number(c)) => vectors::matrix_scaled(cx, x, c)?.into(),
        (Vector(x), Vector(y)) => vectors::dot(cx, x, y)?.into(),
        (Vector(x), Matrix(y)) => product::vector_matrix(x, y, cx.budget)?.into(),
        (Matrix(x), Vector(y)) => product::matrix_vector(x, y, cx.budget)?.into(),
        (Matrix(x), Matrix(y)) => product::matrix_matrix(x, y, cx.budget)?.into(),
        _ => {
            return Err(Fault::Mismatch {
                verb: "multiply",
                left: left.kind(),
                right: right.kind(),
            });
        }
    })
}

pub fn divide(cx: &mut Checker, x: &Argument, y: &Argument) -> Outcome {
    let dividend = operand(cx, x)?;
    let reciprocal = match y.extended()? {
        Some(divisor) => cx.divide(&Scalar::ONE, &divisor)?,
        None if dividend == Value::Infinity => return Err(Fault::Undefined("infinity / infinity")),
        None => Scalar::ZERO,
    };
    Ok(times(cx, &dividend, &reciprocal.into())?.into())
}

pub fn power(cx: &mut Checker, x: &Argument, n: &Argument) -> Outcome {
    match operand(cx, x)? {
        Value::Number(base) if n.value().is_symbolic() => Ok(cx.raise(&base, &n.number()?)?.into()),
        Value::Number(base) if base.is_symbolic() => Ok(powers::of_formula(cx, &base, n)?.into()),
        Value::Matrix(base) if n.value().is_symbolic() => {
            Ok(powers::of_matrix(cx, &base, n)?.into())
        }
        Value::Number(base) => Ok(numbers::power(cx, &base, &n.integer()?)?.into()),
        Value::Matrix(base) => Ok(product::power(&base, steps(cx, n)?, cx.budget)?.into()),
        _ => Err(x.expected("a number or matrix")),
    }
}

pub fn evolve(cx: &mut Checker, mu: &Argument, k: &Argument, n: &Argument) -> Outcome {
    let (mu, matrix) = (mu.vector(cx)?, k.matrix(cx)?);
    if n.value().is_symbolic() {
        return Ok(powers::by_induction(cx, std::slice::from_ref(&mu), &matrix, n)?
            .remove(0)
            .into());
    }
    Ok(product::vector_power(&mu, &matrix, steps(cx, n)?, cx.budget)?.into())
}

fn steps(cx: &Checker, n: &Argument) -> Outcome<u64> {
    Ok(u64::try_from(n.natural()?).map_err(|_| Exceeded::Bits(cx.budget.limits().bits))?)
}
