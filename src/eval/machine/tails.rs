//! Runs code for all the states of a tail at once. The state is a formula, and wherever a sign
//! matters the tail is cut back until it has only one.

use super::Machine;
use super::factors::Factor;
use super::operations::is_elementary;
use crate::chain::Value;
use crate::chain::countable::Tail;
use crate::derivation::Term;
use crate::eval::errors;
use crate::eval::halt::{Cause, Halt, Outcome};
use crate::eval::values::Datum;
use crate::number::symbolic::Variable;
use crate::number::{Scalar, Signs};
use crate::proof::{Checker, Fault, Op};
use std::fmt::Display;

/// What is known while a countable kernel or distribution is worked out.
#[derive(Debug)]
pub struct Frontier {
    /// The states for which everything so far is right.
    pub tail: Tail,
    /// The parts that are not rational in the state, each under a variable of its own.
    pub(super) factors: Vec<(Factor, Variable)>,
}

/// Leaves a declaration undecided, as it is not of a form that the method for tails covers.
pub fn beyond_method<T>(reason: impl Display, help: &str) -> Outcome<T> {
    Err(errors::undecided(reason).help(help).into())
}

/// The repair that is always open.
pub(super) const CUT_OFF: &str =
    "give the states an end, such as `states k in 0..50`, to check a finite chain in its place";

impl Machine<'_> {
    /// Does some work on a tail, and gives the part of it for which the result is right.
    pub fn on_tail<T>(
        &mut self,
        tail: Tail,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<(T, Tail)> {
        let outer = self.frontier.replace(Box::new(Frontier { tail, factors: Vec::new() }));
        let result = self.in_mode(false, work).map_err(|halt| self.about_the_state(halt));
        let own = std::mem::replace(&mut self.frontier, outer).expect("it was set above");
        Ok((result?, own.tail))
    }

    /// A question about the state cannot be split into cases, as one about a parameter can.
    fn about_the_state(&self, mut halt: Box<Halt>) -> Box<Halt> {
        if let Some(Fault::Split { value, signs }) = halt.fault()
            && self.is_open(value)
        {
            let condition = Term::condition(value, *signs);
            let help = "on a countable space, compare the state itself with a known number, as in `k < 10`; a `let` or `--set` makes a parameter known";
            let reason = format!("this depends on whether {condition}");
            halt.cause = Cause::Error(errors::undecided(reason).help(help));
        }
        halt
    }

    pub(super) fn frontier(&mut self) -> &mut Frontier {
        self.frontier.as_mut().expect("the work is on a tail")
    }

    pub fn tail(&self) -> Tail {
        self.frontier.as_ref().expect("the work is on a tail").tail.clone()
    }

    /// Cuts the tail back to the states past one.
    pub fn go_past(&mut self, state: i64) {
        self.frontier().tail = self.tail().past(state);
    }

    pub(super) fn with_checker<T>(
        &self,
        work: impl FnOnce(&mut Checker) -> Result<T, Fault>,
    ) -> Outcome<T> {
        Ok(self.checking(Some(self.steps()?.domain()), work)?)
    }

    /// Whether a formula has these signs far enough out; `None` if that is not settled.
    pub fn eventually(&mut self, formula: &Scalar, signs: Signs) -> Outcome<Option<bool>> {
        let (formula, tail) = (self.without_factors(formula)?, self.tail());
        let settled = self.with_checker(|cx| cx.settle_on(&tail, &formula, signs))?;
        Ok(settled.map(|(tail, holds)| {
            self.frontier().tail = tail;
            holds
        }))
    }

    pub fn must_settle(&mut self, formula: &Scalar, signs: Signs) -> Outcome<bool> {
        match self.eventually(formula, signs)? {
            Some(holds) => Ok(holds),
            None => {
                let condition = format!("{formula} {} 0", signs.symbol());
                beyond_method(
                    format!("whether {condition} has no one answer for all states far enough out"),
                    "bound the parameters in it with `assume`, or give them values with `--set`",
                )
            }
        }
    }

    /// Whether a formula depends on the state, or on a constant that is not known.
    pub(super) fn is_open(&self, formula: &Scalar) -> bool {
        self.frontier.as_ref().is_some_and(|frontier| frontier.tail.varies(formula))
            || self.has_factors(formula)
    }

    /// The result of an operation that involves the state; `None` for any other.
    #[inline(never)]
    pub(super) fn apply_on_tail(&mut self, op: &Op, arguments: &[Datum]) -> Outcome<Option<Datum>> {
        let numbers = |data: &[Datum]| data.iter().map(Datum::scalar).collect::<Option<Vec<_>>>();
        if let (Op::Entry, [Datum::Held(held), states @ ..]) = (op, arguments)
            && let (Value::Countable(table), Some(states)) = (&held.value, numbers(states))
        {
            return Ok(self.countable_entry(table, &states)?.map(Datum::from));
        }
        if !arguments.iter().filter_map(Datum::scalar).any(|number| self.is_open(&number)) {
            return Ok(None);
        }
        if let (Op::In, [item, collection]) = (op, arguments) {
            return self.tail_member(item, collection).map(|found| Some(Datum::Truth(found)));
        }
        let Some(numbers) = numbers(arguments) else {
            return match op {
                // The log takes no formula in the state.
                Op::Add
                | Op::Subtract
                | Op::Multiply
                | Op::Divide
                | Op::Power
                | Op::Min
                | Op::Max
                    if !is_elementary(op, arguments) =>
                {
                    Err(Fault::Undefined("arithmetic between the state and what is no number")
                        .into())
                }
                _ => Ok(None),
            };
        };
        let result = match (op, &numbers[..]) {
            (Op::Compare(signs), [x, y]) => {
                return Ok(self.eventually(&(x - y), *signs)?.map(Datum::Truth));
            }
            (Op::Add, terms) => self.with_checker(|cx| cx.total(terms.iter().cloned().map(Ok)))?,
            (Op::Subtract, [x, y]) => self.with_checker(|cx| cx.add(x, &-y))?,
            (Op::Negate, [x]) => -x,
            (Op::Multiply, factors) => self.with_checker(|cx| {
                factors.iter().try_fold(Scalar::ONE, |x, y| cx.multiply(&x, y))
            })?,
            (Op::Divide, [x, y]) => self.tail_quotient(x, y)?,
            (Op::Abs, [x]) => self.extreme(&Op::Max, x.clone(), &-x)?,
            (Op::Min | Op::Max, [first, rest @ ..]) => {
                rest.iter().try_fold(first.clone(), |best, next| self.extreme(op, best, next))?
            }
            (Op::Floor | Op::Ceil, [x]) if self.linear(x).is_some() => x.clone(),
            (Op::Power, [base, exponent]) => self.tail_power(base, exponent)?,
            (Op::Factorial, [n]) => self.tail_factorial(n)?,
            (Op::Binomial, [n, m]) => self.tail_binomial(n, m)?,
            _ => return beyond_method(format!("on a countable space, {}", why_not(op)), CUT_OFF),
        };
        Ok(Some(result.into()))
    }

    pub(super) fn tail_quotient(&mut self, dividend: &Scalar, divisor: &Scalar) -> Outcome<Scalar> {
        if self.must_settle(divisor, Signs::Zero)? {
            return Err(Fault::DivisionByZero.into());
        }
        let reciprocal = divisor.reciprocal().ok_or(Fault::DivisionByZero)?;
        self.with_checker(|cx| cx.multiply(dividend, &reciprocal))
    }

    fn extreme(&mut self, op: &Op, left: Scalar, right: &Scalar) -> Outcome<Scalar> {
        let signs = if *op == Op::Min { Signs::NonPositive } else { Signs::NonNegative };
        Ok(match self.eventually(&(&left - right), signs)? {
            Some(true) => left,
            Some(false) => right.clone(),
            None if *op == Op::Min => left.lesser(right),
            None => left.greater(right),
        })
    }

    /// A state that is far enough out is in no finite set.
    fn tail_member(&mut self, item: &Datum, collection: &Datum) -> Outcome<bool> {
        let item = item.scalar().filter(|item| self.linear(item).is_some());
        if let (Some(item), &Datum::Range { first, len }) = (&item, collection) {
            let place = item - &first.into();
            return Ok(self.must_settle(&place, Signs::NonNegative)?
                && self.must_settle(&(&place - &Scalar::ratio(len, 1)), Signs::Negative)?);
        }
        let members = self.export(collection)?.items();
        let members: Option<Vec<_>> =
            members.and_then(|items| items.iter().map(|x| x.as_number().cloned()).collect());
        let Some((item, members)) = item.zip(members) else {
            return beyond_method(
                "on a countable space, `in` needs an integer and a set of numbers",
                "compare instead, as in `x == a or x == b`",
            );
        };
        for member in members {
            if self.must_settle(&(&item - &member), Signs::Zero)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `(a, b)` if a formula is a·k + b with integers a and b.
    pub fn linear(&self, formula: &Scalar) -> Option<(i64, i64)> {
        let (variable, mut parts) = (self.tail().variable, (0, 0));
        for (of, multiple) in formula.integer_combination()? {
            let part = if of.is_none() {
                &mut parts.1
            } else {
                of.filter(|of| *of == variable).map(|_| &mut parts.0)?
            };
            *part = i64::try_from(multiple).ok().filter(|part| part.unsigned_abs() < 1 << 40)?;
        }
        Some(parts)
    }
}

/// Why an operation on the state has no one formula along a tail.
fn why_not(op: &Op) -> &'static str {
    match op {
        Op::Mod => {
            "`mod` of the state is not covered, as it repeats and has no one formula far out"
        }
        Op::Floor | Op::Ceil | Op::Round => "rounding the state has no one formula far out",
        Op::Set => "a set cannot depend on the state",
        _ => "this is not a rational function of the state far out",
    }
}
