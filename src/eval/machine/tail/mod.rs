//! Runs code at once for a tail: all the states of a countable space beyond some point. The state
//! is a formula, and wherever a sign matters, the tail's start moves out until the sign is constant.
//! The middle of a range that ends at a size N is the same, but its end and its least size move too.

mod entries;
mod factors;
mod sizes;

use super::handover::{checking, is_elementary};
use super::{Machine, Mode};
use crate::chain::Value;
use crate::chain::countable::{Stretch, Tail};
use crate::derivation::Term;
use crate::eval::errors;
use crate::eval::halt::{Cause, Halt, Outcome};
use crate::eval::values::{Datum, Space};
use crate::limits::Budget;
use crate::number::symbolic::Variable;
use crate::number::{Scalar, Signs};
use crate::proof::parameters::Region;
use crate::proof::{Checker, Fault, Op};
use factors::Factor;
use std::fmt::Display;
use std::sync::Arc;

/// Arithmetic on formulas in the state, with the states for which all of it so far is right.
pub struct Frontier<'a> {
    space: &'a Space,
    budget: &'a Budget,
    domain: Arc<Region>,
    /// The case of the parameters that the operation in hand is for, unless it is for all.
    case: Option<Arc<Region>>,
    pub tail: Tail,
    /// The parts that are not rational in the state, each under a variable of its own.
    factors: Vec<(Factor, Variable)>,
    /// Set if a parameter is the size. It then says where the tail starts and ends.
    sizes: Option<sizes::Sizes>,
}

/// Leaves a declaration undecided, as it is not of a form that the method for tails covers.
pub fn beyond_method<T>(reason: impl Display, help: &str) -> Outcome<T> {
    Err(errors::undecided(reason).help(help).into())
}

/// The repair that works for every chain.
const CUT_OFF: &str =
    "give the states an end, such as `states k in 0..50`, to check a finite chain in its place";

fn not_covered<T>(reason: impl Display) -> Outcome<T> {
    beyond_method(format!("on a countable space, {reason}"), CUT_OFF)
}

impl<'a> Machine<'a> {
    /// Does some work on a tail, and gives the part of it for which the result is right.
    pub fn on_tail<T>(
        &mut self,
        tail: Tail,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<(T, Tail)> {
        let frontier = self.new_frontier(tail)?;
        self.in_mode(Mode::Tail(Box::new(frontier)), |this| match work(this) {
            Ok(result) => Ok((result, this.tail())),
            Err(halt) => Err(this.frontier().about_the_state(halt)),
        })
    }

    fn new_frontier(&self, tail: Tail) -> Outcome<Frontier<'a>> {
        let (space, budget, domain) =
            (self.space, self.budget, self.inspect().log()?.domain().clone());
        Ok(Frontier { space, budget, domain, case: None, tail, factors: Vec::new(), sizes: None })
    }

    /// Panics outside the work of [`Machine::on_tail`].
    pub fn frontier(&mut self) -> &mut Frontier<'a> {
        let Mode::Tail(frontier) = &mut self.mode else { panic!("the work is on a tail") };
        frontier
    }

    pub fn tail(&self) -> Tail {
        self.inspect().frontier.expect("the work is on a tail").tail.clone()
    }
}

impl Frontier<'_> {
    /// A question about the state cannot be split into cases, as one about a parameter can.
    fn about_the_state(&self, mut halt: Box<Halt>) -> Box<Halt> {
        if let Some(Fault::Split { value, signs }) = halt.fault()
            && self.varies(value)
        {
            let condition = Term::condition(value, *signs);
            let help = "on a countable space, compare the state itself with a known number, as in `k < 10`; a `let` or `--set` makes a parameter known";
            let reason = format!("this depends on whether {condition}");
            halt.cause = Cause::Error(errors::undecided(reason).help(help));
        }
        halt
    }

    /// Leaves this state, and all before it, out of the tail.
    pub fn go_past(&mut self, state: i64) {
        self.tail = self.tail.past(state);
    }

    fn check<T>(&self, work: impl FnOnce(&mut Checker) -> Result<T, Fault>) -> Outcome<T> {
        let region = self.case.as_ref().filter(|_| self.sizes.is_some()).unwrap_or(&self.domain);
        Ok(checking(self.space, self.budget, Some(region), work)?)
    }

    fn stretch(&self) -> Stretch {
        self.sizes.as_ref().map_or_else(|| self.tail.clone().into(), |sizes| sizes.layout.middle())
    }

    /// Whether a formula has these signs far enough out; `None` if that is not settled.
    pub fn eventually(&mut self, formula: &Scalar, signs: Signs) -> Outcome<Option<bool>> {
        let formula = self.without_factors(formula)?;
        let settled = self.check(|cx| cx.settle_along(&self.stretch(), &formula, signs))?;
        Ok(settled.map(|(part, holds)| {
            match &mut self.sizes {
                Some(sizes) => sizes.layout = sizes.layout.narrowed_to(&part),
                None => self.tail = part.tail,
            }
            holds
        }))
    }

    fn must_settle(&mut self, formula: &Scalar, signs: Signs) -> Outcome<bool> {
        if let Some(holds) = self.eventually(formula, signs)? {
            return Ok(holds);
        }
        let condition = format!("{formula} {} 0", signs.symbol());
        if self.sizes.is_some() {
            let reason = format!(
                "whether {condition} has no one answer for all large sizes, away from the two ends"
            );
            return Err(Fault::Undecided(reason).into());
        }
        beyond_method(
            format!("whether {condition} has no one answer for all states far enough out"),
            "bound the parameters in it with `assume`, or give them values with `--set`",
        )
    }

    /// Whether a formula depends on the state, or on a constant that is not known.
    pub fn varies(&self, formula: &Scalar) -> bool {
        self.stretch().varies(formula) || !self.factors_in(formula).is_empty()
    }

    /// Each weight over the one before it, given the weights of the state and of the next.
    pub fn ratio(&mut self, own: &Scalar, next: &Scalar) -> Outcome<Scalar> {
        let ratio = self.rational(next.over(own).unwrap_or(Scalar::ZERO))?;
        self.must_settle(&ratio.fraction().1.into(), Signs::Zero)?;
        Ok(self.tail.shifted(&ratio, -1, self.budget)?)
    }

    /// The result of an operation that involves the state; `None` if the core can do it as it is.
    #[inline(never)]
    pub fn apply(
        &mut self,
        op: &Op,
        arguments: &[Datum],
        case: &Option<Arc<Region>>,
    ) -> Outcome<Option<Datum>> {
        self.case.clone_from(case);
        if self.sizes.is_some() {
            let result = self.apply_to_sizes(op, arguments);
            self.case = None;
            return result;
        }
        let numbers = |data: &[Datum]| data.iter().map(Datum::scalar).collect::<Option<Vec<_>>>();
        if let (Op::Entry, [Datum::Held(held), states @ ..]) = (op, arguments)
            && let (Value::Countable(whole), Some(states)) = (&held.value, numbers(states))
        {
            return Ok(self.entry(whole, &states)?.map(Datum::from));
        }
        if !arguments.iter().filter_map(Datum::scalar).any(|number| self.varies(&number)) {
            return Ok(None);
        }
        if let (Op::In, [item, collection]) = (op, arguments) {
            return self.member(item, collection).map(|found| Some(Datum::Truth(found)));
        }
        let Some(numbers) = numbers(arguments) else {
            use Op::{Add, Divide, Max, Min, Multiply, Power, Subtract};
            // This would go to the log, which takes no formula in the state.
            if matches!(op, Add | Subtract | Multiply | Divide | Power | Min | Max)
                && !is_elementary(op, arguments)
            {
                return Err(
                    Fault::Undefined("arithmetic between the state and what is no number").into()
                );
            }
            return Ok(None);
        };
        self.on_numbers(op, &numbers)
    }

    fn on_numbers(&mut self, op: &Op, numbers: &[Scalar]) -> Outcome<Option<Datum>> {
        let result = match (op, numbers) {
            (Op::Compare(signs), [x, y]) => {
                return Ok(self.eventually(&(x - y), *signs)?.map(Datum::Truth));
            }
            (Op::Add | Op::Subtract | Op::Negate | Op::Multiply, _) => return Ok(None),
            (Op::Divide, [x, y]) => self.quotient(x, y)?,
            (Op::Abs, [x]) => self.extreme(&Op::Max, x.clone(), &-x)?,
            (Op::Min | Op::Max, [first, rest @ ..]) => {
                rest.iter().try_fold(first.clone(), |best, next| self.extreme(op, best, next))?
            }
            _ if self.sizes.is_some() => return Err(crate::proof::sizes::beyond_method().into()),
            (Op::Floor | Op::Ceil, [x]) if self.linear(x).is_some() => x.clone(),
            (Op::Power, [base, exponent]) => self.power(base, exponent)?,
            (Op::Exp, [power]) => self.exponential(power)?,
            (Op::Factorial, [n]) => self.factorial(n)?,
            (Op::Binomial, [n, m]) => self.binomial(n, m)?,
            (Op::Mod, _) => not_covered(
                "`mod` of the state is not covered, as it repeats and has no one formula far out",
            )?,
            (Op::Floor | Op::Ceil | Op::Round, _) => {
                not_covered("rounding the state has no one formula far out")?
            }
            (Op::Set, _) => not_covered("a set cannot depend on the state")?,
            _ => not_covered("this is not a rational function of the state far out")?,
        };
        Ok(Some(result.into()))
    }

    fn quotient(&mut self, dividend: &Scalar, divisor: &Scalar) -> Outcome<Scalar> {
        if self.must_settle(divisor, Signs::Zero)? {
            return Err(Fault::DivisionByZero.into());
        }
        let reciprocal = divisor.reciprocal().ok_or(Fault::DivisionByZero)?;
        self.check(|cx| cx.multiply(dividend, &reciprocal))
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
    fn member(&mut self, item: &Datum, collection: &Datum) -> Outcome<bool> {
        let is_site = |item: &Scalar| self.space.segment.as_ref().and_then(|own| own.site(item));
        let item =
            item.scalar().filter(|item| self.linear(item).is_some() || is_site(item).is_some());
        if let (Some(item), &Datum::Range { first, len }) = (&item, collection) {
            let place = item - &first.into();
            return Ok(self.must_settle(&place, Signs::NonNegative)?
                && self.must_settle(&(&place - &Scalar::ratio(len, 1)), Signs::Negative)?);
        }
        let members = self.space.export(collection).and_then(|set| set.items());
        let members: Option<Vec<_>> =
            members.and_then(|items| items.iter().map(|x| x.as_number().cloned()).collect());
        let Some((item, members)) = item.zip(members) else {
            return beyond_method(
                "for all the states at once, `in` needs an integer and a set of numbers",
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
    fn linear(&self, formula: &Scalar) -> Option<(i64, i64)> {
        let mut parts = (0, 0);
        for (of, multiple) in formula.integer_combination()? {
            let part = match of {
                None => &mut parts.1,
                Some(variable) if variable == self.tail.variable => &mut parts.0,
                Some(_) => return None,
            };
            *part = i64::try_from(multiple).ok().filter(|part| part.unsigned_abs() < 1 << 40)?;
        }
        Some(parts)
    }
}
