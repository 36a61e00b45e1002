//! How large a value of a countable chain's path can be, up to a time in continuous time.
//!
//! Let R be the greatest distance from 0 that the path reaches, or 1. A value is at most A·Rᵈ. If
//! steps lead outwards at a total rate of at most c, then R is at most a constant plus the longest
//! step times a Poisson count N, and the mean of Nᵐ is at most (c·t + m)ᵐ.

use super::countable::{Subject, beyond};
use super::{Form, Random};
use crate::chain::Value;
use crate::chain::countable::{Destination, Moves, Rows, Tail};
use crate::number::{Scalar, Signs};
use crate::proof::rules::Outcome;
use crate::proof::rules::rates::rate_above;
use crate::proof::{Checker, Fact, Op};

/// The highest power of the state in a value.
const MOST_DEGREE: usize = 64;

/// At most `factor`·R^`degree` in size.
#[derive(Clone, Debug)]
pub struct Size {
    pub factor: Scalar,
    pub degree: usize,
}

impl Size {
    fn constant(factor: Scalar) -> Self {
        Self { factor, degree: 0 }
    }

    fn plus(self, cx: &Checker, other: Self) -> Outcome<Self> {
        Ok(Self {
            factor: cx.add(&self.factor, &other.factor)?,
            degree: self.degree.max(other.degree),
        })
    }

    fn times(self, cx: &Checker, other: Self) -> Outcome<Self> {
        let degree = self.degree + other.degree;
        if degree > MOST_DEGREE {
            return not_polynomial();
        }
        Ok(Self { factor: cx.multiply(&self.factor, &other.factor)?, degree })
    }
}

fn not_polynomial<T>() -> Outcome<T> {
    beyond(
        "a question about rates needs a value that is made from the states by sums, products, comparisons and choices",
    )
}

fn has_parameters<T>() -> Outcome<T> {
    beyond(
        "this question about rates is answered in digits, so it cannot have a parameter; give it a value with `--set`",
    )
}

/// The size of a value that is proved defined on every path; `None` if it is no number or event.
fn size(cx: &Checker, fact: &Fact, horizon: &Scalar) -> Outcome<Option<Size>> {
    let (op, parts) = match (fact.random(), fact.value()) {
        (Some(Random { form: Form::Apply(op), parts, .. }), _) => (op, &parts[..]),
        (Some(_), _) => return not_polynomial(),
        (_, value) if value.has_parameters() => return has_parameters(),
        (_, Value::Number(number)) => return Ok(Some(Size::constant(rate_above(cx, &number)?))),
        (_, value) => {
            return Ok(matches!(value, Value::Truth(_)).then(|| Size::constant(Scalar::ONE)));
        }
    };
    let is_chain = |part: &Fact| {
        part.random().is_some_and(|part| matches!(part.form, Form::Apply(Op::Process)))
    };
    let each = |parts: &[Fact]| -> Outcome<Vec<_>> {
        parts.iter().map(|part| size(cx, part, horizon)?.map_or_else(not_polynomial, Ok)).collect()
    };
    let sum = |first: Scalar, parts: &[Fact]| {
        each(parts)?.into_iter().try_fold(Size::constant(first), |all, one| all.plus(cx, one))
    };
    let product = |sizes: Vec<Size>| {
        sizes.into_iter().try_fold(Size::constant(Scalar::ONE), |all, one| all.times(cx, one))
    };
    let divisor = |part: &Fact| part.number().ok().and_then(|number| number.reciprocal());
    Ok(Some(match (op, parts) {
        (Op::Item, [chain, _]) if is_chain(chain) => Size { factor: Scalar::ONE, degree: 1 },
        // A question that ends at the horizon sees no more of a hitting time.
        (Op::Hit | Op::NextHit, _) => Size::constant(horizon.clone()),
        (Op::Compare(_) | Op::In | Op::Not | Op::And | Op::Or, _) => {
            parts.iter().try_for_each(|part| size(cx, part, horizon).map(drop))?;
            Size::constant(Scalar::ONE)
        }
        (
            Op::Add | Op::Subtract | Op::Negate | Op::Count | Op::If | Op::Abs | Op::Min | Op::Max,
            _,
        ) => sum(Scalar::ZERO, parts)?,
        (Op::Floor | Op::Ceil, _) => sum(Scalar::ONE, parts)?,
        (Op::Multiply, _) => product(each(parts)?)?,
        (Op::Mod, [_, modulus]) if divisor(modulus).is_some() => each(parts)?.remove(1),
        (Op::Divide, [dividend, by]) if let Some(reciprocal) = divisor(by) => {
            product(each(&[dividend.clone(), reciprocal.into()])?)?
        }
        (Op::Power, [_, power])
            if let Some(power @ 0..=64) = power.number().ok().and_then(|power| power.as_i64()) =>
        {
            product(vec![each(&parts[..1])?.remove(0); power as usize])?
        }
        (Op::Integral, [term, ..]) => product(each(&[term.clone(), horizon.clone().into()])?)?,
        _ => return not_polynomial(),
    }))
}

/// The total rate of a tail's steps outwards.
fn outward_total(cx: &Checker, tail: &Tail, moves: &Moves) -> Outcome<Scalar> {
    let is_outward =
        |to: &Destination| matches!(to, Destination::Step(step) if tail.sign * step > 0);
    cx.total(moves.iter().filter(|(to, _)| is_outward(to)).map(|(_, rate)| Ok(rate.clone())))
}

/// Rates of the steps outwards that are at most linear give the chain a state at every time.
pub(super) fn require_no_explosion(cx: &mut Checker, rows: &Rows) -> Outcome<()> {
    for (tail, moves) in rows.each_tail() {
        let slope =
            outward_total(cx, &tail, moves)?.over(&tail.outwards()).expect("a variable is not 0");
        if cx.limit_on(&tail, &slope)?.is_none() {
            return beyond(
                "a question at a fixed time needs rates outwards that grow at most linearly, as otherwise the chain may explode",
            );
        }
    }
    Ok(())
}

/// A rate that is at least the total rate of the steps outwards, at every state of the tails.
fn outward_rate(cx: &mut Checker, rows: &Rows) -> Outcome<Scalar> {
    let mut clock = Scalar::ZERO;
    for (tail, moves) in rows.each_tail() {
        let rate = outward_total(cx, &tail, moves)?;
        if cx.limit_on(&tail, &rate)?.is_none() {
            return beyond(
                "the mean of an unbounded value is found only if the rates of the steps outwards are bounded",
            );
        }
        while let Some(state) = cx.first_failure(&tail, &(&clock - &rate), Signs::NonNegative)? {
            clock = cx.multiply(&rate_above(cx, &tail.at(&rate, state, cx.budget)?)?, &2.into())?;
        }
    }
    Ok(clock)
}

impl Subject {
    /// Requires a chain and a horizon without parameters, and a value that has a size. Gives that
    /// value's degree, with a bound on the root of its mean square that also holds if the chain is stopped.
    pub fn magnitude(&self, cx: &mut Checker, value: &Fact, horizon: &Scalar) -> Outcome<Size> {
        let mut formulas = self.rows.listed.iter().chain(&self.rows.tails).flat_map(Moves::values);
        let is_open = |x: &Scalar| x.parameters().iter().any(|it| *it != self.rows.line.variable);
        if is_open(horizon) || formulas.any(is_open) {
            return has_parameters();
        }
        cx.budget.spend(value.random().map_or(0, |random| random.size).saturating_mul(300))?;
        let horizon = rate_above(cx, horizon)?;
        let size = size(cx, value, &horizon)?.map_or_else(not_polynomial, Ok)?;
        if size.degree == 0 {
            return Ok(size);
        }
        let (step, ends) = (self.rows.longest_step(), self.rows.states());
        let listed = self.rows.listed.iter().flat_map(Moves::keys).map(|to| to.leaving(0));
        let near =
            listed.chain([self.from, *ends.start(), *ends.end()]).map(i64::abs).fold(1, i64::max);
        let clock = outward_rate(cx, &self.rows)?;
        let steps = cx.add(&cx.multiply(&clock, &horizon)?, &(2 * size.degree as i64).into())?;
        let radius = cx.add(&cx.multiply(&steps, &step.into())?, &(near + step).into())?;
        let factor = (0..size.degree).try_fold(size.factor, |all, _| cx.multiply(&all, &radius))?;
        Ok(Size { factor, ..size })
    }
}
