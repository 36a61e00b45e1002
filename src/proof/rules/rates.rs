//! Chains in continuous time on a finite space.
//!
//! With K = I + h·Q, the equations x·Q = 0 and −Q·x = b are x·K = x and x = h·b + K·x, and K has the
//! moves of Q. So the rules for kernels answer for rates, once each step is given the length h.

use super::arguments::Argument;
use super::{Outcome, classes, vectors};
use crate::chain::{Matrix, MatrixBuilder, State, Table, Value};
use crate::number::{Interval, Scalar, Signs};
use crate::proof::{Checker, Classes, Fact, Fault, Op, Time};
use std::sync::Arc;

/// What is wrong with rates, or with their use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RateFault {
    #[error("this needs a kernel, but these are rates")]
    NotAKernel,
    #[error("this needs rates, but that is a kernel")]
    NotRates,
    #[error("the row of state #{state} sums to {sum}, not 0")]
    RowSum { state: State, sum: Scalar },
    #[error("state #{state} is left at rate {rate}, which is above {clock}")]
    SlowClock { state: State, rate: Scalar, clock: Scalar },
    #[error("state #{0} is absorbing, so it is never entered again")]
    Absorbing(State),
}

/// Rates Q, with what is known of K = I + h·Q.
#[derive(Debug)]
pub struct Stepped {
    pub rates: Arc<Matrix>,
    /// The length h of a step. It makes each number on the diagonal of K positive. A formula in the
    /// parameters there may have any sign, which matters neither to the graph nor to an exact solution.
    length: Scalar,
    /// K, its classes or its invariant distributions.
    pub steps: Fact,
}

impl Stepped {
    fn of(cx: &mut Checker, q: &Argument) -> Outcome<Arc<Self>> {
        if let Fact::Stepped(known) = q.fact {
            return Ok(known.clone());
        }
        let rates = q.rates(cx)?;
        let (kernel, length) = stepped(cx, &rates)?;
        Ok(Arc::new(Self { rates, length, steps: Fact::kernel(kernel) }))
    }

    fn knowing(&self, steps: Fact) -> Arc<Self> {
        Arc::new(Self { rates: self.rates.clone(), length: self.length.clone(), steps })
    }

    /// The same, with the classes known. In continuous time no class is periodic.
    fn classified(self: Arc<Self>, cx: &mut Checker) -> Outcome<Arc<Self>> {
        if !matches!(self.steps, Fact::Chain(..)) {
            return Ok(self);
        }
        let kernel = Argument { place: 0, fact: &self.steps }.moves(cx)?;
        let mut found = classes::classify(cx, Arc::new(kernel.filter(|from, to, _| from != to)))?;
        found.classes.iter_mut().for_each(|class| class.period = Some(1));
        Ok(self.knowing(Fact::Classes(Arc::new(Classes { kernel, ..found }))))
    }

    /// A number of steps as a time.
    fn duration(&self, cx: &mut Checker, steps: &Fact) -> Outcome {
        let Fact::Value(Value::Table(table)) = steps else {
            return cx.apply(&Op::Multiply, &[steps, &self.length.clone().into()]);
        };
        let scaled = |x: &Option<Scalar>| x.as_ref().map(|x| cx.multiply(x, &self.length));
        let entries =
            table.entries.iter().map(|x| scaled(x).transpose()).collect::<Outcome<_>>()?;
        Ok(Value::Table(Arc::new(Table { columns: table.columns, entries })).into())
    }
}

/// I + h·Q, and the h of [`Stepped`].
pub fn stepped(cx: &mut Checker, rates: &Matrix) -> Outcome<(Matrix, Scalar)> {
    let mut clock = Scalar::ONE;
    for entry in rates.pool().iter().filter(|entry| entry.is_constant()) {
        let twice = cx.multiply(&rate_above(cx, entry)?, &2.into())?;
        if cx.compare(&twice, Signs::Positive, &clock)? {
            clock = twice;
        }
    }
    let length = cx.divide(&Scalar::ONE, &clock)?;
    Ok((one_step(cx, rates, &length)?, length))
}

/// A fraction that is at least the size of a value with no parameter, and is that size if it can be.
pub fn rate_above(cx: &Checker, value: &Scalar) -> Outcome<Scalar> {
    let bounds = match value.is_symbolic() {
        true => value.enclose(40, cx.budget)?.ok_or_else(|| Fault::tie(value))?,
        false => Interval::point(value.clone()),
    };
    Ok(bounds.abs().hi().clone())
}

/// I + h·Q
pub fn one_step(cx: &Checker, rates: &Matrix, length: &Scalar) -> Outcome<Matrix> {
    let scaled = vectors::matrix_scaled(cx, rates, length)?;
    let identity = Matrix::identity(rates.size());
    cx.budget.spend(scaled.cost() + 20 * scaled.size() as u64)?;
    Matrix::from_rows(rates.size(), cx.budget, |i, row| {
        scaled.row(i).chain(identity.row(i)).for_each(|(j, x)| row.push(j, x.clone()));
        Ok(())
    })
}

/// Whether [`by_steps`] is the rule of an operation on rates.
pub fn goes_by_steps(op: &Op) -> bool {
    use Op::*;
    matches!(op, Classify | Irreducible | Classes | ClosedClasses | Transient | Recurrent)
        || matches!(op, PositiveRecurrent | NullRecurrent)
        || matches!(op, LongRun | Stationary | InvariantDistributions | Limit | LimitEntry)
        || matches!(op, HittingProbability | HittingTime | Visits | ReturnProbability | ReturnTime)
}

/// An operation on rates, by its rule for I + h·Q.
pub fn by_steps(cx: &mut Checker, op: &Op, x: &[Argument]) -> Outcome {
    let mut chain = Stepped::of(cx, &x[0])?;
    if !matches!(op, Op::HittingProbability | Op::HittingTime) {
        chain = chain.classified(cx)?;
    }
    let arguments = [&chain.steps].into_iter().chain(x[1..].iter().map(|x| x.fact));
    let found = cx.apply(op, &arguments.collect::<Vec<_>>())?;
    match op {
        Op::Classify | Op::LongRun => Ok(Fact::Stepped(chain.knowing(found))),
        Op::HittingTime | Op::Visits => chain.duration(cx, &found),
        Op::ReturnTime | Op::ReturnProbability => {
            let state = x[1].state(cx)?;
            let rate = -chain.rates.get(state, state);
            match (cx.is_zero(&rate)?, op) {
                (true, Op::ReturnTime) => Err(RateFault::Absorbing(state).into()),
                (true, _) => Ok(found),
                // Returns of K take 1/π(s) steps, and those of Q the time 1/(π(s)·q(s)).
                (false, Op::ReturnTime) => cx.apply(&Op::Divide, &[&found, &rate.into()]),
                // K escapes only if its first step is a jump, which has the chance h·q(s).
                (false, _) => {
                    let (one, jump) = (Fact::from(1), cx.multiply(&rate, &chain.length)?);
                    let escape = cx.apply(&Op::Subtract, &[&one, &found])?;
                    let escape = cx.apply(&Op::Divide, &[&escape, &jump.into()])?;
                    cx.apply(&Op::Subtract, &[&one, &escape])
                }
            }
        }
        _ => Ok(found),
    }
}

/// Each row of rates over its total. An absorbing state stays put.
pub fn jump_chain(cx: &mut Checker, q: &Argument) -> Outcome {
    let (rates, mut builder) = (q.rates(cx)?, MatrixBuilder::default());
    cx.budget.spend(60 * rates.stored() as u64)?;
    for from in rates.states() {
        let total = -rates.get(from, from);
        if cx.is_zero(&total)? {
            builder.push(from, Scalar::ONE);
        } else {
            let share = cx.divide(&Scalar::ONE, &total)?;
            for (to, rate) in rates.row(from).filter(|&(to, _)| to != from) {
                builder.push(to, cx.multiply(rate, &share)?);
            }
        }
        builder.end_row();
        cx.budget.allow_bytes(builder.bytes())?;
    }
    Ok(Fact::kernel(builder.finish()))
}

pub fn uniformized(cx: &mut Checker, q: &Argument, c: &Argument) -> Outcome {
    let (rates, clock) = (q.rates(cx)?, c.number()?);
    if !cx.holds(&clock, Signs::Positive)? {
        return Err(c.expected("a positive rate"));
    }
    for state in rates.states() {
        let rate = -rates.get(state, state);
        if !cx.compare(&clock, Signs::NonNegative, &rate)? {
            return Err(RateFault::SlowClock { state, rate, clock }.into());
        }
    }
    let length = cx.divide(&Scalar::ONE, &clock)?;
    Ok(Fact::kernel(one_step(cx, &rates, &length)?))
}

impl Argument<'_> {
    /// The kind of time of a proved chain. Any other matrix is put to the test of a kernel.
    pub fn time(&self) -> Time {
        self.fact.time().unwrap_or(Time::Steps)
    }

    /// Whether this is proved to be a chain in this time. It is a fault if it is one in the other.
    pub fn is_chain_in(&self, time: Time) -> Outcome<bool> {
        match (self.fact.time(), time) {
            (Some(Time::Continuous), Time::Steps) => Err(RateFault::NotAKernel.into()),
            (Some(Time::Steps), Time::Continuous) => Err(Fault::Rates(RateFault::NotRates)),
            (known, _) => Ok(known.is_some()),
        }
    }

    pub fn rates(&self, cx: &mut Checker) -> Outcome<Arc<Matrix>> {
        self.chain_matrix(cx, Time::Continuous)
    }

    /// A kernel or rates, for a rule that holds of both.
    pub fn transitions(&self, cx: &mut Checker) -> Outcome<Arc<Matrix>> {
        self.chain_matrix(cx, self.time())
    }
}
