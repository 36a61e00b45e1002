//! `+ − * / ^` on numbers, infinity, vectors and matrices.

use super::arguments::Argument;
use super::{Outcome, numbers, powers, vectors};
use crate::chain::{Matrix, Value, Vector, product};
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
        value @ (Value::Number(_)
        | Value::Infinity
        | Value::MinusInfinity
        | Value::Vector(_)
        | Value::Matrix(_)) => Ok(value),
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
        (Value::Number(_), far) | (far, Value::Number(_)) if far.infinite_sign().is_some() => {
            far.clone()
        }
        (Value::Infinity | Value::MinusInfinity, Value::Infinity | Value::MinusInfinity) => {
            (left == right).then(|| left.clone()).ok_or(Fault::Undefined("infinity - infinity"))?
        }
        (Value::Vector(x), Value::Vector(y)) => vectors::sum(cx, x, y)?.into(),
        (Value::Matrix(x), Value::Matrix(y)) => vectors::matrix_sum(cx, &[x, y])?.into(),
        _ => return Err(Fault::Mismatch { verb, left: left.kind(), right: right.kind() }),
    })
}

pub fn subtract(cx: &mut Checker, x: &Argument, y: &Argument) -> Outcome {
    let (x, y) = (operand(cx, x)?, operand(cx, y)?);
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
    use Value::{Infinity, Matrix, MinusInfinity, Number, Vector};
    Ok(match (left, right) {
        (Number(x), Number(y)) => cx.multiply(x, y)?.into(),
        (Infinity | MinusInfinity, Infinity | MinusInfinity) => Value::infinity(left == right),
        (Number(x), far) | (far, Number(x)) if let Some(sign) = far.infinite_sign() => {
            match cx.holds(x, Signs::Positive)? {
                false if cx.is_zero(x)? => return Err(Fault::Undefined("0 * infinity")),
                positive => Value::infinity(positive == sign),
            }
        }
        (Number(c), Vector(x)) | (Vector(x), Number(c)) => vectors::times(cx, x, c)?.into(),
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
        Ok(divisor) => cx.divide(&Scalar::ONE, &divisor)?,
        Err(_) if dividend.infinite_sign().is_some() => {
            return Err(Fault::Undefined("infinity / infinity"));
        }
        Err(_) => Scalar::ZERO,
    };
    Ok(times(cx, &dividend, &reciprocal.into())?.into())
}

pub fn power(cx: &mut Checker, x: &Argument, n: &Argument) -> Outcome {
    match operand(cx, x)? {
        Value::Number(base) if n.value().has_parameters() => {
            Ok(cx.raise(&base, &n.number()?)?.into())
        }
        Value::Number(base) if base.is_symbolic() => Ok(powers::of_formula(cx, &base, n)?.into()),
        Value::Matrix(base) if n.value().is_symbolic() => {
            Ok(powers::of_matrix(cx, &base, n)?.into())
        }
        Value::Number(base) => Ok(numbers::power(cx, &base, &n.integer()?)?.into()),
        Value::Matrix(base) => {
            Ok(product::power(&base, word(cx, &n.natural()?.into())?, cx.budget)?.into())
        }
        _ => Err(x.expected("a number or matrix")),
    }
}

pub fn evolve(cx: &mut Checker, mu: &Argument, k: &Argument, n: &Argument) -> Outcome {
    let (mu, matrix, steps) = (mu.vector(cx)?, k.matrix(cx)?, n.steps(cx)?);
    Ok(advance(cx, &mu, &matrix, &steps)?.into())
}

/// `mu · matrix^steps`, for a number of steps that is known to be natural.
pub fn advance(cx: &mut Checker, mu: &Vector, matrix: &Matrix, steps: &Scalar) -> Outcome<Vector> {
    if steps.is_symbolic() {
        return Ok(powers::by_induction(cx, std::slice::from_ref(mu), matrix, steps)?.remove(0));
    }
    Ok(product::vector_power(mu, matrix, word(cx, steps)?, cx.budget)?)
}

fn word(cx: &Checker, natural: &Scalar) -> Outcome<u64> {
    let word = natural.to_integer().and_then(|natural| u64::try_from(natural).ok());
    Ok(word.ok_or(Exceeded::Bits(cx.budget.limits().bits))?)
}
