//! Values that depend on the path of a chain. They are kept as expressions until a question asks.

use super::{Flaw, Uncovered};
use crate::chain::{Matrix, Value, Vector};
use crate::limits::{Exceeded, MAX_NESTING};
use crate::number::Scalar;
use crate::proof::rules::{Argument, Outcome};
use crate::proof::{Checker, Fact, Node, Op, Time};
use std::sync::Arc;

/// A named chain. Two of one kernel and start are still two chains.
#[derive(Debug)]
pub struct Process {
    pub name: Arc<str>,
    pub time: Time,
    /// In continuous time, the rates.
    pub kernel: Arc<Matrix>,
    pub start: Option<Arc<Vector>>,
}

/// The first time, from `earliest` on, at which the chain is in a set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    pub goal: Arc<[bool]>,
    /// 0 or 1. In continuous time, 1 stands for the time of the first jump.
    pub earliest: u64,
}

#[derive(Debug)]
pub struct Random {
    pub form: Form,
    pub parts: Vec<Fact>,
    /// `None` if only the time of a sum occurs in this.
    pub process: Option<Arc<Process>>,
    /// Whether this depends on the path after every fixed time.
    pub endless: bool,
    /// Whether its chain is countable. Its form is then an operation that is not yet applied.
    pub is_countable: bool,
    depth: usize,
    /// The number of nodes, with shared ones counted each time.
    pub(super) size: u64,
}

#[derive(Debug)]
pub enum Form {
    /// The chain as a whole.
    Path,
    /// The time that the sum around it runs over.
    Clock,
    /// `[time]`
    State,
    Hit(Hit),
    /// `[term, first, last]`: a sum over the clock, up to a hitting time or infinity.
    Total,
    /// `[term, first, last]`: an integral over the clock.
    Integral,
    /// The operation, on the values that the parts have along the path.
    Apply(Op),
}

/// `slope · time + offset`, where the time is a hitting time or the clock.
pub(super) struct Linear<'a> {
    pub time: &'a Random,
    pub slope: Scalar,
    pub offset: Scalar,
}

impl Random {
    pub(super) fn fact(
        cx: &Checker,
        form: Form,
        parts: Vec<Fact>,
        own: Option<Arc<Process>>,
    ) -> Outcome {
        let endless = matches!(form, Form::Hit(_) | Form::Total | Form::Integral);
        let is_countable = matches!(form, Form::Apply(Op::Process));
        let mut new = Self {
            form,
            parts: Vec::new(),
            process: own,
            endless,
            is_countable,
            depth: 1,
            size: 1,
        };
        for part in parts.iter().filter_map(Fact::random) {
            if let (Some(one), Some(other)) = (&new.process, &part.process)
                && !Arc::ptr_eq(one, other)
            {
                return Err(Flaw::TwoChains(one.name.clone(), other.name.clone()).into());
            }
            new.process = new.process.or(part.process.clone());
            new.endless |= part.endless;
            new.is_countable |= part.is_countable;
            new.depth = new.depth.max(part.depth + 1);
            new.size = new.size.saturating_add(part.size);
        }
        if new.depth > MAX_NESTING {
            return Err(Exceeded::Nesting.into());
        }
        cx.budget.store(100 + 40 * parts.len() as u64)?;
        new.size = new.size.saturating_add(parts.len() as u64);
        Ok(Fact::Random(Arc::new(Self { parts, ..new })))
    }

    /// This as a linear function of one time, with a slope that is a number and not 0.
    pub(super) fn linear(&self) -> Option<Linear<'_>> {
        let op = match &self.form {
            Form::Clock | Form::Hit(_) => {
                return Some(Linear { time: self, slope: Scalar::ONE, offset: Scalar::ZERO });
            }
            Form::Apply(op) => op,
            _ => return None,
        };
        let place = self.parts.iter().position(|part| part.random().is_some())?;
        let inner = self.parts[place].random()?.linear()?;
        let others = self.parts.iter().enumerate().filter(|(other, _)| *other != place);
        let others = others.map(|(_, part)| short_number(part)).collect::<Option<Vec<_>>>()?;
        let (minus, zero) = (Scalar::from(-1), Scalar::ZERO);
        let (factor, shift) = match (op, &others[..], place) {
            (Op::Add, [_] | [_, _], _) => (Scalar::ONE, others.iter().sum()),
            (Op::Subtract, [other], 0) => (Scalar::ONE, -other),
            (Op::Subtract, [other], _) => (minus, other.clone()),
            (Op::Negate, [], _) => (minus, zero),
            (Op::Multiply, [other], _) if !other.is_zero() => (other.clone(), zero),
            (Op::Divide, [other], 0) => (other.reciprocal()?, zero),
            _ => return None,
        };
        let offset = &(&inner.offset * &factor) + &shift;
        Some(Linear { time: inner.time, slope: &inner.slope * &factor, offset })
    }

    pub fn is_continuous(&self) -> bool {
        self.process.as_ref().is_some_and(|process| process.time == Time::Continuous)
    }

    /// The hitting time and the number of `min(T, c)`.
    pub(super) fn capped_hit(&self) -> Option<(&Hit, Scalar)> {
        let (Form::Apply(Op::Min), [one, other]) = (&self.form, &self.parts[..]) else {
            return None;
        };
        let (time, cap) = if one.random().is_some() { (one, other) } else { (other, one) };
        time.random()?.hit().zip(cap.number().ok())
    }

    /// The hitting time that this is, if it is nothing more.
    pub fn hit(&self) -> Option<&Hit> {
        if let Form::Hit(hit) = &self.form { Some(hit) } else { None }
    }
}

impl Linear<'_> {
    /// The offset, if this is its time moved by whole steps.
    pub fn shift(&self) -> Option<i64> {
        self.offset.as_i64().filter(|shift| self.slope.is_one() && shift.abs() < 1 << 40)
    }
}

/// A number so short that arithmetic on it needs no payment.
pub(super) fn short_number(fact: &Fact) -> Option<Scalar> {
    fact.value().as_number().filter(|number| number.as_words().is_some()).cloned()
}

/// The value of an expression, given those of some of its parts. It is as lazy as the log is.
pub(super) fn evaluate(
    cx: &mut Checker,
    fact: &Fact,
    known: &impl Fn(&Random) -> Option<Outcome>,
) -> Outcome {
    let Some(random) = fact.random() else { return Ok(fact.clone()) };
    let op = match (known(random), &random.form) {
        (Some(value), _) => return value,
        (None, Form::Apply(op)) => op,
        (None, _) => return Err(Uncovered::Term.into()),
    };
    let (places, mut seen) = (Vec::from_iter((0..random.parts.len() as u32).map(Node)), Vec::new());
    while let Some(Node(place)) = op.next_argument(&places, &seen) {
        seen.push(evaluate(cx, &random.parts[place as usize], known)?);
    }
    cx.apply(op, &seen.iter().collect::<Vec<_>>())
}

pub fn process(
    cx: &mut Checker,
    k: &Argument,
    name: &Argument,
    from: Option<&Argument>,
) -> Outcome {
    let Value::Name(name) = name.value() else { return Err(name.expected("a name")) };
    let (kernel, start) = (k.transitions(cx)?, from.map(|from| from.start(cx)).transpose()?);
    let process = Process { name, time: k.time(), kernel, start };
    Random::fact(cx, Form::Path, Vec::new(), Some(Arc::new(process)))
}

pub fn clock(cx: &mut Checker) -> Outcome {
    Random::fact(cx, Form::Clock, Vec::new(), None)
}

fn path(x: &Argument) -> Option<Arc<Process>> {
    x.fact.random().filter(|random| matches!(random.form, Form::Path))?.process.clone()
}

pub fn hit(cx: &mut Checker, x: &Argument, to: &Argument, earliest: u64) -> Outcome {
    let process = path(x).ok_or_else(|| x.expected("a chain"))?;
    if to.fact.random().is_some() {
        return Err(to.expected("a state or a set of states"));
    }
    cx.budget.store(cx.space.len() as u64)?;
    let hit = Hit { goal: to.marks(cx)?.into(), earliest };
    Random::fact(cx, Form::Hit(hit), Vec::new(), Some(process))
}

pub fn total(cx: &mut Checker, arguments: &[Argument]) -> Outcome {
    Random::fact(cx, Form::Total, values(arguments)?, None)
}

pub fn integral(cx: &mut Checker, arguments: &[Argument]) -> Outcome {
    Random::fact(cx, Form::Integral, values(arguments)?, None)
}

/// An operation with a random argument has a random result. An item of a chain is its state then.
pub fn lift(cx: &mut Checker, op: &Op, arguments: &[Argument]) -> Outcome {
    let (Op::Item, Some(process)) = (op, path(&arguments[0])) else {
        return Random::fact(cx, Form::Apply(op.clone()), values(arguments)?, None);
    };
    let time = &arguments[1];
    match process.time {
        _ if time.fact.random().is_some() => {}
        Time::Steps => drop(time.steps(cx)?),
        Time::Continuous => drop(time.duration(cx)?),
    }
    Random::fact(cx, Form::State, values(&arguments[1..])?, Some(process))
}

/// A chain has no value of its own.
pub(super) fn values(arguments: &[Argument]) -> Outcome<Vec<Fact>> {
    let value = |x: &Argument| match path(x) {
        Some(_) => Err(x.expected("the chain's state at some time")),
        None => Ok(x.fact.clone()),
    };
    arguments.iter().map(value).collect()
}
