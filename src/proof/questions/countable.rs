//! Questions about a chain on a countable space.
//!
//! Its random values are kept as the operations that made them. Up to a fixed time only finitely
//! many states are in reach, so a question makes them again on that window, and is asked there.

use super::random::{self, Form, Random};
use super::{Flaw, Plan, growth, plan};
use crate::chain::Value;
use crate::chain::countable::{Destination, Rows};
use crate::number::{Scalar, Signs};
use crate::proof::bounds::Need;
use crate::proof::countable::{self, Amount, Passage, Window};
use crate::proof::rules::{Argument, Outcome};
use crate::proof::{Checker, Fact, Fault, Op, Time};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// How a question is answered.
#[derive(Debug)]
pub enum Reading {
    /// It looks no further than this many steps.
    Fixed(Window, u64),
    /// The chain has rates, and it looks no further than this time.
    Timed(Box<Subject>, Scalar),
    /// It is the mean of a hitting time, or the chance that it is finite, or that it is not.
    Passage { passage: Box<Passage>, from: i64, is_later: bool, is_time: bool, is_missed: bool },
}

/// The chain of a question, and the states that its hitting times name.
#[derive(Debug)]
pub struct Subject {
    pub chain: Fact,
    pub(super) rows: Rows,
    time: Time,
    pub(super) from: i64,
    goals: BTreeSet<i64>,
}

fn argument(parts: &[Fact], place: usize) -> Argument<'_> {
    Argument { place, fact: &parts[place] }
}

/// The operation and operands of a value that depends on a countable chain.
fn made_by(fact: &Fact) -> Option<(&Random, &Op, &[Fact])> {
    let random = fact.random().filter(|random| random.is_countable)?;
    let Form::Apply(op) = &random.form else { return None };
    Some((random, op, &random.parts))
}

pub(super) fn beyond<T>(reason: &str) -> Outcome<T> {
    Err(Fault::Undecided(format!("on a countable space, {reason}")))
}

/// The rule for any operation that makes such a chain, or has an argument that depends on one.
pub fn on_countable_space(cx: &mut Checker, op: &Op, x: &[Argument]) -> Outcome {
    let mut parts: Vec<_> = x.iter().map(|x| x.fact.clone()).collect();
    match op {
        Op::Probability | Op::PathMean | Op::PathVariance => return answer(cx, op, &parts),
        Op::Process => {
            parts[0] = x[0].chain(cx, x[0].time())?;
            let rows = countable::chain_rows(cx, &argument(&parts, 0), x[0].time())?;
            if x.get(2).is_none_or(Argument::is_countable) {
                return beyond("a chain needs a state to start from, as in `from 0`");
            }
            countable::state(&rows.line, &x[2])?;
        }
        Op::Hit | Op::NextHit => {}
        // On a window it would be about the wrong states.
        _ if op.needs_states() && !x.iter().any(Argument::is_countable) => {
            return Err(countable::Defect::NeedsFinite.into());
        }
        _ => {}
    }
    Random::fact(cx, Form::Apply(op.clone()), parts, None)
}

impl Subject {
    fn of(cx: &mut Checker, operands: &[Fact]) -> Outcome<Self> {
        let size = operands.iter().filter_map(Fact::random).map(|random| random.size);
        cx.budget.spend(size.fold(0, u64::saturating_add).saturating_mul(300))?;
        let (mut pending, mut chain, mut sets) = (Vec::from_iter(operands), None, Vec::new());
        while let Some(fact) = pending.pop() {
            let Some((random, op, parts)) = made_by(fact) else { continue };
            match op {
                Op::Process => {
                    let (_, first) = *chain.get_or_insert((fact, random));
                    if !std::ptr::eq(first, random) {
                        let [one, other] = [first, random].map(|x| x.parts[1].value().to_string());
                        return Err(Flaw::TwoChains(one.into(), other.into()).into());
                    }
                }
                Op::Hit | Op::NextHit => sets.push(argument(parts, 1)),
                _ => {}
            }
            pending.extend(parts);
        }
        let (chain, Random { parts, .. }) =
            chain.ok_or(Fault::Undefined("a question with no chain"))?;
        let time = argument(parts, 0).time();
        let rows = countable::chain_rows(cx, &argument(parts, 0), time)?;
        let (from, mut goals) =
            (countable::state(&rows.line, &argument(parts, 2))?, BTreeSet::new());
        for set in sets {
            goals.extend(countable::states(&rows.line, &set)?);
        }
        Ok(Self { chain: chain.clone(), rows, time, from, goals })
    }

    pub fn window(&self, cx: &mut Checker, moves: u64) -> Outcome<Window> {
        Window::within(cx, (&self.rows, self.time), (self.from, &self.goals), moves)
    }
}

/// Up to so many states below a ceiling, a question about rates is answered in closed form.
const MOST_BELOW_CEILING: i64 = 24;

impl Subject {
    /// A ceiling above which a question tells no states apart, and from above which the chain never
    /// comes back; with the window that stops there, which therefore gives the exact answer.
    pub fn below_ceiling(
        &self,
        cx: &mut Checker,
        operands: &[Fact],
    ) -> Outcome<Option<(Window, i64)>> {
        let rises = |to: &Destination| matches!(to, Destination::Step(0..));
        let (Some(first), true) = (self.rows.line.start, self.rows.tails[0].keys().all(rises))
        else {
            return Ok(None);
        };
        let mut ceiling =
            self.goals.iter().copied().fold(self.from.max(*self.rows.states().end()), i64::max);
        let is_state = |part: &Fact| {
            matches!(made_by(part), Some((_, Op::Item, [chain, _]))
                if matches!(made_by(chain), Some((_, Op::Process, _))))
        };
        let mut pending = Vec::from_iter(operands);
        while let Some(fact) = pending.pop() {
            let compared = match made_by(fact) {
                _ if is_state(fact) => return Ok(None),
                Some((_, Op::Compare(_) | Op::In, [state, other])) if is_state(state) => {
                    other.value()
                }
                Some((_, Op::Compare(_), [other, state])) if is_state(state) => other.value(),
                made => {
                    pending.extend(made.into_iter().flat_map(|(_, _, parts)| parts));
                    continue;
                }
            };
            let numbers = if let Value::Set(items) = compared { items } else { [compared].into() };
            for number in numbers.iter().map(|number| number.as_number()?.as_i64()) {
                let Some(number) = number else { return Ok(None) };
                ceiling = ceiling.max(number);
            }
        }
        if ceiling > first + MOST_BELOW_CEILING {
            return Ok(None);
        }
        let window = Window::up_to(cx, (&self.rows, self.time), (self.from, &self.goals), ceiling)?;
        Ok(Some((window, ceiling)))
    }
}

/// The same value for the finite chain of a window, on whose space the checker works.
fn remade(
    cx: &mut Checker,
    fact: &Fact,
    chain: &Fact,
    known: &mut FxHashMap<usize, Fact>,
) -> Outcome {
    let Some((random, op, parts)) = made_by(fact) else { return Ok(fact.clone()) };
    if let Some(fact) = known.get(&plan::address(random)) {
        return Ok(fact.clone());
    }
    let parts = parts.iter().map(|part| remade(cx, part, chain, known));
    let mut parts = parts.collect::<Outcome<Vec<_>>>()?;
    if *op == Op::Process {
        parts[0] = chain.clone();
    }
    let fact = cx.apply(op, &parts.iter().collect::<Vec<_>>())?;
    known.insert(plan::address(random), fact.clone());
    Ok(fact)
}

/// Does some work on a window, with the operands of a question made again there.
pub fn in_window<T>(
    cx: &mut Checker,
    window: &Window,
    operands: &[Fact],
    work: impl FnOnce(&mut Checker, &[Fact]) -> Outcome<T>,
) -> Outcome<T> {
    cx.on_space(&window.space, |cx| {
        let mut known = FxHashMap::default();
        let operands = operands.iter().map(|fact| remade(cx, fact, &window.chain, &mut known));
        let operands = operands.collect::<Outcome<Vec<_>>>()?;
        work(cx, &operands)
    })
}

/// For the mean of T, and the chance of T < ∞ or its opposite: whether T counts from time 1, and
/// whether the opposite is meant.
fn about_arrival(op: &Op, operands: &[Fact]) -> Option<(bool, bool)> {
    let is_later = |time: &Fact| match made_by(time)? {
        (_, op @ (Op::Hit | Op::NextHit), [chain, _]) if *made_by(chain)?.1 == Op::Process => {
            Some(*op == Op::NextHit)
        }
        _ => None,
    };
    let (signs, time) = match (op, operands) {
        (Op::PathMean, [time]) => return Some((is_later(time)?, false)),
        (Op::Probability, [event]) => match made_by(event)? {
            (_, Op::Compare(signs), [time, end]) if end.value() == Value::Infinity => {
                (*signs, time)
            }
            (_, Op::Compare(signs), [end, time]) if end.value() == Value::Infinity => {
                (signs.mirrored(), time)
            }
            _ => return None,
        },
        _ => return None,
    };
    match signs {
        Signs::Negative | Signs::NonZero => Some((is_later(time)?, false)),
        Signs::Zero | Signs::NonNegative => Some((is_later(time)?, true)),
        _ => None,
    }
}

impl Reading {
    pub fn of(cx: &mut Checker, op: &Op, operands: &[Fact]) -> Outcome<Self> {
        let subject = Subject::of(cx, operands)?;
        if let Some((is_later, is_missed)) = about_arrival(op, operands) {
            let Subject { rows, time, from, goals, .. } = subject;
            let (passage, is_time) =
                (Passage::new(cx, rows, time, goals)?.into(), *op == Op::PathMean);
            return Ok(Self::Passage { passage, from, is_later, is_time, is_missed });
        }
        // What a question must remember does not depend on the moves.
        let still = subject.window(cx, 0)?;
        let plan = in_window(cx, &still, operands, |cx, operands| {
            let arguments: Vec<_> =
                (0..operands.len()).map(|place| argument(operands, place)).collect();
            Plan::new(cx, &random::values(&arguments)?[0], operands.get(1))
        })?;
        if plan.watchers.iter().any(|watchers| watchers.endless)
            || plan.payments().any(|(_, payment)| payment.window.1.is_none())
        {
            return beyond(
                "a question is about fixed times, or else is `expect(T)` or `probability(T < infinity)` for a hitting time T",
            );
        }
        let horizon = &plan.times[plan.times.len() - 1];
        if subject.time == Time::Continuous && !horizon.is_zero() {
            growth::require_no_explosion(cx, &subject.rows)?;
            return Ok(Self::Timed(subject.into(), horizon.clone()));
        } else if horizon.is_symbolic() {
            return beyond("a time cannot depend on a parameter");
        }
        let steps = horizon.as_i64().map_or(u64::MAX, i64::unsigned_abs);
        cx.budget.allow_work(steps.saturating_mul(steps))?;
        Ok(Self::Fixed(subject.window(cx, steps)?, steps))
    }
}

/// For `[Q, t, i, j]`: the event that a chain from i is at j at time t.
pub fn arrival_event(cx: &mut Checker, x: &[Argument]) -> Outcome {
    let rates = x[0].chain(cx, Time::Continuous)?;
    let rows = countable::chain_rows(cx, &x[0], Time::Continuous)?;
    x[2..].iter().try_for_each(|end| countable::state(&rows.line, end).map(drop))?;
    x[1].duration(cx)?;
    let chain = cx.apply(&Op::Process, &[&rates, &Value::Name("X".into()).into(), x[2].fact])?;
    let state = cx.apply(&Op::Item, &[&chain, x[1].fact])?;
    cx.apply(&Op::Compare(Signs::Zero), &[&state, x[3].fact])
}

/// An entry of exp(t·Q).
pub fn transition_entry(cx: &mut Checker, x: &[Argument]) -> Outcome {
    let event = arrival_event(cx, x)?;
    answer(cx, &Op::Probability, &[event])
}

fn answer(cx: &mut Checker, op: &Op, operands: &[Fact]) -> Outcome {
    let ask = |cx: &mut Checker, operands: &[Fact]| cx.apply(op, &Vec::from_iter(operands));
    match Reading::of(cx, op, operands)? {
        Reading::Fixed(window, _) => in_window(cx, &window, operands, ask),
        Reading::Timed(subject, horizon) => {
            if let Some((window, _)) = subject.below_ceiling(cx, operands)? {
                return in_window(cx, &window, operands, ask);
            }
            for operand in operands {
                subject.magnitude(cx, operand, &horizon)?;
            }
            Err(Need::Digits.into())
        }
        Reading::Passage { passage, from, is_later, is_time, is_missed } => {
            let find = if is_later { Passage::find_later } else { Passage::find };
            let found = match find(&passage, cx, from, is_time)? {
                Amount::Exact(chance) if is_missed => cx.add(&1.into(), &-&chance)?.into(),
                found => found,
            };
            Ok(passage.value(found, is_time).into())
        }
    }
}
