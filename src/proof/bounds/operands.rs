//! Reads an argument, bounded or exact, as bounds.

use super::Need;
use crate::chain::bounds::{Bounds, Kind, MatrixBounds, VectorBounds};
use crate::chain::{State, Value, Vector};
use crate::number::{IBig, Interval, Scalar};
use crate::proof::Checker;
use crate::proof::rules::{Argument, Outcome, arithmetic};

/// The bits that are kept beyond those asked for, so that rounding adds little to a width.
pub const SPARE_BITS: u64 = 64;

/// An exact argument, with a list read as the vector or matrix that it stands for.
fn exact(cx: &Checker, x: &Argument) -> Outcome<Value> {
    let value = arithmetic::operand(cx, x)?;
    if value.has_parameters() { Err(Need::Exact.into()) } else { Ok(value) }
}

/// An exact vector or matrix is not examined for more than that.
pub fn kind(cx: &Checker, x: &Argument) -> Outcome<Kind> {
    match x.fact.bounded() {
        Some(bounded) => Ok(bounded.kind),
        None => match exact(cx, x)? {
            Value::Number(_) => Ok(Kind::Number),
            Value::Vector(_) => Ok(Kind::Vector),
            Value::Matrix(_) => Ok(Kind::Matrix),
            _ => Err(Need::Exact.into()),
        },
    }
}

pub fn dimensions(cx: &Checker, x: &Argument) -> Outcome<usize> {
    Ok(kind(cx, x)?.dimensions().ok_or(Need::Exact)?)
}

pub fn require_dimensions(cx: &Checker, x: &Argument, count: usize) -> Outcome<()> {
    if dimensions(cx, x)? == count { Ok(()) } else { Err(Need::Exact.into()) }
}

/// Proves an argument to be of a kind, and gives that kind.
pub fn require_kind(cx: &mut Checker, x: &Argument, wanted: Kind) -> Outcome<Kind> {
    match (kind(cx, x)?, wanted, x.fact.bounded()) {
        (found, ..) if found == wanted => {}
        (Kind::Vector, Kind::Distribution, None) => drop(x.distribution(cx)?),
        (Kind::Matrix, Kind::Kernel, None) => drop(x.kernel(cx)?),
        _ => return Err(Need::Exact.into()),
    }
    Ok(wanted)
}

/// Whether an argument is meant as a distribution to start from, and not as a state.
pub fn is_law(cx: &Checker, x: &Argument) -> bool {
    x.fact.bounded().is_some() || x.is_law(cx)
}

pub fn states(cx: &Checker, x: &[Argument]) -> Outcome<Vec<State>> {
    x.iter().map(|x| x.state(cx)).collect()
}

pub fn bounds(cx: &mut Checker, x: &Argument, bits: u64) -> Outcome<Bounds> {
    if let Some(bounded) = x.fact.bounded() {
        return Ok(Bounds::clone(bounded.bounds.as_ref().ok_or(Need::Argument(x.place))?));
    }
    Ok(match exact(cx, x)? {
        Value::Number(number) => Bounds::Number(interval(cx, &number, bits)?),
        Value::Matrix(matrix) if matrix.pool().iter().any(Scalar::is_symbolic) => {
            let (whole, unit) = on_grid(cx, matrix.pool(), &Scalar::ONE, bits)?;
            let centre = matrix.with_pool(whole.iter().map(|units| units * &unit).collect());
            Bounds::Matrix(MatrixBounds { centre, radius: &unit + &unit })
        }
        Value::Vector(vector) => Bounds::Vector(near(cx, &vector, bits)?),
        Value::Matrix(matrix) => {
            Bounds::Matrix(MatrixBounds { centre: (*matrix).clone(), radius: Scalar::ZERO })
        }
        _ => return Err(Need::Exact.into()),
    })
}

/// Bounds on a constant.
pub fn interval(cx: &Checker, number: &Scalar, bits: u64) -> Outcome<Interval> {
    match number.is_symbolic() {
        true => Ok(number.enclose(bits + SPARE_BITS, cx.budget)?.ok_or(Need::Tighter)?),
        false => Ok(Interval::point(number.clone())),
    }
}

pub fn number(cx: &mut Checker, x: &Argument, bits: u64) -> Outcome<Interval> {
    match bounds(cx, x, bits)? {
        Bounds::Number(interval) => Ok(interval),
        _ => Err(Need::Exact.into()),
    }
}

pub fn vector(cx: &mut Checker, x: &Argument, bits: u64) -> Outcome<VectorBounds> {
    match bounds(cx, x, bits)? {
        Bounds::Vector(vector) => Ok(vector),
        _ => Err(Need::Exact.into()),
    }
}

/// A vector of numbers as short integers over one denominator, so that sums of its entries stay short.
pub fn near(cx: &Checker, vector: &Vector, bits: u64) -> Outcome<VectorBounds> {
    let is_short = |weight: &Scalar| weight.as_i64().is_some();
    if vector.scale().as_words().is_some() && vector.pool().iter().all(is_short) {
        return Ok(VectorBounds::uniform(vector.clone(), Scalar::ZERO));
    }
    let (whole, unit) = on_grid(cx, vector.pool(), vector.scale(), bits)?;
    Ok(VectorBounds::uniform(vector.unscaled().with_pool(whole).scaled(&unit), &unit + &unit))
}

/// Weights times a scale, each as a count of small units that is at most two too few, and the unit.
fn on_grid(
    cx: &Checker,
    of: &[Scalar],
    scale: &Scalar,
    bits: u64,
) -> Outcome<(Vec<Scalar>, Scalar)> {
    let places = bits + SPARE_BITS;
    let whole = super::grid::rounded_down(cx, of, scale, places)?.into_iter().map(Scalar::from);
    Ok((whole.collect(), Scalar::ratio(1, IBig::ONE << places as usize)))
}
