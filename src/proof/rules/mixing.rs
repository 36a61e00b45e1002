//! Total variation and mixing times.

use super::arguments::Argument;
use super::{Outcome, long_run, vectors};
use crate::chain::{Matrix, Value, Vector, product};
use crate::limits::Exceeded;
use crate::number::{Scalar, Signs};
use crate::proof::Checker;

fn distance(cx: &mut Checker, mu: &Vector, nu: &Vector) -> Outcome<Scalar> {
    let gaps = vectors::difference(cx, mu, nu)?;
    let mut total = Scalar::ZERO;
    for state in gaps.states() {
        let gap = cx.max(gaps.weight(state), &-gaps.weight(state))?;
        total = cx.add(&total, &gap)?;
    }
    let scale = cx.max(gaps.scale(), &-gaps.scale())?;
    cx.multiply(&total, &(&scale * &Scalar::HALF))
}

pub fn tv(cx: &mut Checker, mu: &Argument, nu: &Argument) -> Outcome {
    let (mu, nu) = (mu.distribution(cx)?, nu.distribution(cx)?);
    Ok(distance(cx, &mu, &nu)?.into())
}

fn mixed(cx: &mut Checker, power: &Matrix, pi: &Vector, eps: &Scalar) -> Outcome<bool> {
    for state in power.states() {
        let distance = distance(cx, &power.dense_row(state).into_iter().collect(), pi)?;
        if cx.compare(&distance, Signs::Positive, eps)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The worst distance d(t) never grows, so doubling and halving find the first t with d(t) ≤ ε.
pub fn mixing_time(cx: &mut Checker, k: &Argument, epsilon: &Argument) -> Outcome {
    let (long_run, eps) = (k.long_run(cx)?, epsilon.number()?);
    let (pi, kernel) = (long_run::unique(&long_run)?, &long_run.classes.kernel);
    if cx.holds(&eps, Signs::Negative)? {
        return Err(epsilon.expected("a distance that is not negative"));
    }
    // A chain of period d is always within one of d cyclic classes of mass 1/d each.
    let period = long_run.classes.closed().find_map(|(_, class)| class.period).unwrap_or(1);
    if cx.compare(&eps, Signs::Negative, &Scalar::ratio(period - 1, period))? {
        return Ok(Value::Infinity.into());
    }
    let mut reached = Matrix::identity(kernel.size());
    if mixed(cx, &reached, &pi, &eps)? {
        return Ok(0.into());
    }
    let mut squares = vec![Matrix::clone(kernel)];
    while let Some(last) = squares.last().filter(|_| squares.len() < 63)
        && !mixed(cx, last, &pi, &eps)?
    {
        // Kᵗ − Π is (K − Π)ᵗ, and an n × n matrix with a zero power has a zero n-th power.
        if 1 << (squares.len() - 1) >= kernel.size() && cx.is_zero(&eps)? {
            return Ok(Value::Infinity.into());
        }
        cx.budget.allow_bytes(4 * last.bytes())?;
        squares.push(product::matrix_matrix(last, last, cx.budget)?);
    }
    if squares.len() == 63 {
        return Err(Exceeded::Bits(cx.budget.limits().bits).into());
    }
    // `reached` is the power at `steps`, which has not mixed; the last square has.
    let mut steps = 0;
    for (exponent, square) in squares.iter().enumerate().rev().skip(1) {
        let further = product::matrix_matrix(&reached, square, cx.budget)?;
        if steps == 0 || !mixed(cx, &further, &pi, &eps)? {
            (reached, steps) = (further, steps + (1 << exponent));
        }
    }
    Ok((steps + 1).into())
}
