//! Facts that bound a value, where the value itself is too long to find or is irrational.
//!
//! A bounded step has a number of bits. With 0 its rule only proves that the value exists, and of
//! what kind it is. With more it finds bounds, about 2^-bits apart if its witnesses are good. No rule
//! relies on that width: the bits decide only how much work is done.

mod arithmetic;
mod composition;
mod countable;
mod course;
mod extinction;
mod gap;
mod grid;
pub mod linear;
mod mixing;
pub(super) mod moments;
pub mod one_start;
mod operands;
mod passage;
mod poisson;
mod residual;
mod settle;
pub(super) mod systems;

pub use composition::carried;
pub use gap::{Symmetric, dot};
use passage::Passage;
pub use residual::{imbalances, residuals, row_slack};
pub(super) use settle::settle;
pub use systems::is_system;

use super::rules::{self, Argument, Outcome};
use super::{Checker, Fact, Fault, Op};
use crate::chain::Value;
use crate::chain::bounds::{Bounds, Kind};
use crate::limits::{Exceeded, MAX_NESTING};
use crate::number::Scalar;
use std::sync::Arc;

/// A value that is proved to exist, as the result of an operation on these facts.
#[derive(Debug)]
pub struct Bounded {
    pub kind: Kind,
    pub op: Op,
    pub arguments: Vec<Fact>,
    /// `None` while nothing has needed them.
    pub bounds: Option<Arc<Bounds>>,
    /// Of hitting times, which are finite.
    finite: Vec<bool>,
    /// Of a composition, what each row sums to.
    row_total: Option<Scalar>,
    depth: usize,
}

/// What a rule lacks. Whoever builds the log supplies it and runs the rule again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Need {
    /// The step must be a bounded one.
    #[error("this has no closed form, and is known only by bounds")]
    Digits,
    /// Bounds on the argument at this place.
    #[error("an argument has no bounds")]
    Argument(usize),
    #[error("the bounds are too far apart to settle this")]
    Tighter,
    /// Exact arguments, for the ordinary rule.
    #[error("this cannot be worked out from bounds")]
    Exact,
}

impl Bounded {
    fn fact(kind: Kind, op: &Op, x: &[Argument], bounds: Option<Bounds>) -> Outcome {
        Ok(Fact::Bounded(Arc::new(Self::new(kind, op, x, bounds)?)))
    }

    fn new(kind: Kind, op: &Op, x: &[Argument], bounds: Option<Bounds>) -> Outcome<Self> {
        let depths = x.iter().filter_map(|x| x.fact.bounded()).map(|inner| inner.depth + 1);
        let depth = depths.max().unwrap_or(0);
        if depth >= MAX_NESTING {
            return Err(Exceeded::Nesting.into());
        }
        let arguments = x.iter().map(|x| x.fact.clone()).collect();
        let bounds = bounds.map(Arc::new);
        Ok(Self {
            kind,
            op: op.clone(),
            arguments,
            bounds,
            finite: Vec::new(),
            row_total: None,
            depth,
        })
    }

    pub fn value(&self) -> Value {
        match self.kind {
            Kind::List => Value::Sequence(self.arguments.iter().map(Fact::value).collect()),
            kind => Value::Bounded(kind, self.bounds.clone()),
        }
    }

    /// The argument at this place, for a rule that looks behind the value.
    fn argument(&self, place: usize) -> Argument<'_> {
        Argument { place, fact: &self.arguments[place] }
    }
}

pub fn is_question(op: &Op) -> bool {
    matches!(op, Op::Probability | Op::PathMean | Op::PathVariance)
}

/// The rule of a bounded step.
pub(super) fn apply(cx: &mut Checker, op: &Op, x: &[Argument], bits: u64) -> Outcome {
    cx.budget.allow_bits(bits)?;
    let is_endless = x.iter().any(|x| x.fact.random().is_some_and(|it| it.is_countable));
    if *op == Op::TransitionEntry || is_endless && is_question(op) {
        return countable::question(cx, op, x, bits);
    }
    if let Some((kind, total)) = composition::kind(cx, op, x)? {
        let whole = Bounded { row_total: Some(total), ..Bounded::new(kind, op, x, None)? };
        return if bits == 0 {
            Ok(Fact::Bounded(Arc::new(whole)))
        } else {
            Err(Need::Exact.into())
        };
    }
    if *op == Op::MixingTime {
        return mixing::mixing_time(cx, &x[0], &x[1], bits);
    } else if is_system(op) {
        return systems::apply(cx, op, x, bits);
    }
    if is_question(op) {
        return moments::question(cx, op, x, bits);
    }
    let times = |x: &Argument| x.fact.bounded().is_some_and(|x| x.kind == Kind::Times);
    let kind = match (op, x) {
        (Op::Entry | Op::StartingAt, [of, from]) | (Op::Expect, [from, of]) if times(of) => {
            if systems::is_infinite(cx, op, of, from)? {
                return Ok(Value::Infinity.into());
            }
            Kind::Number
        }
        _ => kind(cx, op, x)?,
    };
    let bounds = if bits == 0 { None } else { Some(enclose(cx, op, x, bits)?) };
    Bounded::fact(kind, op, x, bounds)
}

/// Proves that the operation has a value, and finds its kind.
fn kind(cx: &mut Checker, op: &Op, x: &[Argument]) -> Outcome<Kind> {
    use operands::{require_dimensions, require_kind};
    Ok(match op {
        Op::Power if operands::kind(cx, &x[0])? != Kind::Number => {
            Passage::power(cx, &x[0], &x[1]).map(|_| Kind::Kernel)?
        }
        Op::Transition => Passage::transition(cx, &x[0], &x[1]).map(|_| Kind::Kernel)?,
        Op::Evolve => {
            require_kind(cx, &x[0], Kind::Distribution)?;
            Passage::power(cx, &x[1], &x[2]).map(|_| Kind::Distribution)?
        }
        Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Negate | Op::Power => {
            arithmetic::kind(cx, op, x)?
        }
        Op::Abs | Op::Min | Op::Max => {
            x.iter().try_for_each(|x| require_dimensions(cx, x, 0)).map(|()| Kind::Number)?
        }
        Op::Exp => require_dimensions(cx, &x[0], 0).map(|()| Kind::Number)?,
        Op::Sqrt => arithmetic::radicand(cx, &x[0], 0).map(|_| Kind::Number)?,
        Op::Distribution => require_kind(cx, &x[0], Kind::Distribution)?,
        Op::Kernel => require_kind(cx, &x[0], Kind::Kernel)?,
        Op::StartingAt if operands::is_law(cx, &x[1]) => kind(cx, &Op::Expect, &[x[1], x[0]])?,
        Op::Entry | Op::StartingAt => {
            require_dimensions(cx, &x[0], x.len() - 1)?;
            operands::states(cx, &x[1..]).map(|_| Kind::Number)?
        }
        Op::Expect | Op::Variance => {
            require_kind(cx, &x[0], Kind::Distribution)?;
            require_dimensions(cx, &x[1], 1).map(|()| Kind::Number)?
        }
        Op::Tv => {
            require_kind(cx, &x[0], Kind::Distribution)?;
            require_kind(cx, &x[1], Kind::Distribution).map(|_| Kind::Number)?
        }
        Op::SpectralGap | Op::AbsoluteGap => {
            require_dimensions(cx, &x[0], 2)?;
            rules::gaps::Reversible::of(cx, &x[0], *op == Op::AbsoluteGap).map(|_| Kind::Number)?
        }
        Op::Extinction if !x[0].value().has_parameters() => {
            rules::extinction::tails(cx, &x[0]).map(|_| Kind::Number)?
        }
        Op::Trace => require_dimensions(cx, &x[0], 2).map(|()| Kind::Number)?,
        _ => return Err(Need::Exact.into()),
    })
}

/// Bounds on a value that [`kind`] has admitted.
fn enclose(cx: &mut Checker, op: &Op, x: &[Argument], bits: u64) -> Outcome<Bounds> {
    Ok(match op {
        Op::Power if operands::kind(cx, &x[0])? != Kind::Number => {
            Bounds::Matrix(Passage::power(cx, &x[0], &x[1])?.whole(cx, bits)?)
        }
        Op::Transition => Bounds::Matrix(Passage::transition(cx, &x[0], &x[1])?.whole(cx, bits)?),
        Op::Evolve => {
            let start = operands::vector(cx, &x[0], bits)?;
            Bounds::Vector(Passage::power(cx, &x[1], &x[2])?.forward(cx, &start, bits)?)
        }
        Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Negate | Op::Power => {
            arithmetic::enclose(cx, op, x, bits)?
        }
        Op::Abs | Op::Min | Op::Max => Bounds::Number(arithmetic::extreme(cx, op, x, bits)?),
        Op::Exp | Op::Sqrt => Bounds::Number(arithmetic::rising(cx, op, &x[0], bits)?),
        Op::Distribution | Op::Kernel => operands::bounds(cx, &x[0], bits)?,
        Op::StartingAt if operands::is_law(cx, &x[1]) => {
            enclose(cx, &Op::Expect, &[x[1], x[0]], bits)?
        }
        Op::Entry | Op::StartingAt => Bounds::Number(arithmetic::entry(cx, &x[0], &x[1..], bits)?),
        Op::Expect => Bounds::Number(arithmetic::expect(cx, &x[0], &x[1], bits)?),
        Op::Variance => Bounds::Number(arithmetic::variance(cx, &x[0], &x[1], bits)?),
        Op::Tv => Bounds::Number(arithmetic::tv(cx, &x[0], &x[1], bits)?),
        Op::SpectralGap | Op::AbsoluteGap => {
            Bounds::Number(gap::gap(cx, &x[0], *op == Op::AbsoluteGap, bits)?)
        }
        Op::Extinction => Bounds::Number(extinction::extinction(cx, &x[0], bits)?),
        Op::Trace => Bounds::Number(arithmetic::trace(cx, &x[0], bits)?),
        _ => return Err(Need::Exact.into()),
    })
}

impl Fault {
    /// Whether a rule stopped for want of this.
    pub fn needs(&self, need: Need) -> bool {
        *self == Self::Bounds(need)
    }
}
