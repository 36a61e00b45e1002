//! What a random expression uses of the path, and its value once that is known.

use crate::explain::parameters::ask_core;
use crate::explain::prelude::*;
use crate::number::Signs;
use crate::proof::{Checker, Fact};

/// A longer expression is not taken apart.
const MOST_STEPS: usize = 1000;

pub fn is_random(log: LogView, node: Node) -> bool {
    log.fact(node).is_ok_and(|fact| fact.random().is_some())
}

fn is_hit(log: LogView, node: Node) -> bool {
    matches!(log.op(log.definition(node)), Op::Hit | Op::NextHit)
}

/// The first step within a random expression whose operation fits.
pub fn find_step(log: LogView, node: Node, fits: fn(&Op) -> bool) -> Option<Node> {
    let (mut stack, mut seen) = (vec![node], rustc_hash::FxHashSet::default());
    while let Some(node) = stack.pop() {
        if fits(log.op(node)) {
            return Some(node);
        }
        let operands = log.operands(node).iter().rev();
        stack.extend(operands.filter(|&&part| is_random(log, part) && seen.insert(part)));
    }
    None
}

/// The time of `X[time]`.
fn time_of(log: LogView, node: Node) -> Option<Node> {
    let (Op::Item, &[chain, time]) = (log.op(node), log.operands(node)) else { return None };
    (*log.op(log.definition(chain)) == Op::Process).then(|| log.definition(time))
}

/// A hitting time.
pub struct Arrival {
    pub node: Node,
    pub goal: Vec<State>,
    /// Whether time 0 does not count.
    pub is_next: bool,
}

impl Arrival {
    pub fn of(log: LogView, node: Node) -> Outcome<Self> {
        let mut goal = log.target_of(log.operand(node, 1)?)?;
        goal.dedup();
        Ok(Self { node, goal, is_next: *log.op(node) == Op::NextHit })
    }

    pub fn has(&self, state: State) -> bool {
        self.goal.binary_search(&state).is_ok()
    }
}

/// What some expressions use of the path.
#[derive(Default)]
pub struct Uses {
    /// The fixed times, rising.
    pub times: Vec<Scalar>,
    /// The hitting times, each with the step that the expression calls it by.
    pub hits: Vec<(Node, Node)>,
    /// The parts that grow along the path: a hitting time as a number, a power `z^T`, a sum.
    pub tallies: Vec<Node>,
    /// The largest number that a hitting time is compared with.
    pub bound: Option<u64>,
    /// Whether the state at a hitting time occurs.
    pub reads_end: bool,
    /// Whether a hitting time is compared with anything.
    pub compares_times: bool,
    steps: usize,
}

impl Uses {
    pub fn of(log: LogView, nodes: impl IntoIterator<Item = Node>) -> Outcome<Self> {
        let mut uses = Self::default();
        nodes.into_iter().try_for_each(|node| uses.walk(log, node))?;
        Ok(uses)
    }

    pub fn of_events(log: LogView, events: &[Event]) -> Outcome<Self> {
        Self::of(log, events.iter().map(|event| event.node))
    }

    /// Only states at fixed times.
    pub fn is_fixed(&self) -> bool {
        self.hits.is_empty() && self.tallies.is_empty()
    }

    /// Only which set is met first, where, and whether any is.
    pub fn is_ending(&self) -> bool {
        !self.hits.is_empty()
            && self.times.is_empty()
            && self.tallies.is_empty()
            && self.bound.is_none()
    }

    /// The one hitting time, if nothing but its value occurs.
    pub fn only_time(&self, log: LogView) -> Option<(Node, Node)> {
        let &[hit] = &self.hits[..] else { return None };
        let is_alone = self.times.is_empty() && !self.reads_end;
        (is_alone && self.tallies.iter().all(|&tally| is_hit(log, tally))).then_some(hit)
    }

    fn note_hit(&mut self, log: LogView, named: Node) {
        let hit = log.definition(named);
        if self.hits.iter().all(|known| known.0 != hit) {
            self.hits.push((hit, named));
        }
    }

    fn walk(&mut self, log: LogView, named: Node) -> Outcome {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return Err(Gap::TooLong);
        } else if !is_random(log, named) {
            return Ok(());
        }
        let node = log.definition(named);
        let operands = log.operands(node);
        match (log.op(node), time_of(log, node)) {
            (_, Some(time)) if is_hit(log, time) => {
                self.reads_end = true;
                self.note_hit(log, operands[1]);
            }
            (_, Some(time)) if !is_random(log, time) => self.note_time(log, log.number(time)?)?,
            (Op::Process | Op::Clock, _) | (_, Some(_)) => return Err(Gap::Unsuited),
            (op @ (Op::Hit | Op::NextHit | Op::Total | Op::Integral | Op::Power), _)
                if *op != Op::Power
                    || !is_random(log, operands[0])
                        && Self::of(log, [operands[1]])?.tallies.len() == 1 =>
            {
                match find_step(log, node, |op| matches!(op, Op::Hit | Op::NextHit)) {
                    Some(hit) if hit == node => self.note_hit(log, named),
                    hit => hit.into_iter().for_each(|hit| self.note_hit(log, hit)),
                }
                if self.tallies.iter().all(|&known| log.definition(known) != node) {
                    self.tallies.push(named);
                }
            }
            (Op::Compare(_) | Op::In | Op::Min, _)
                if operands.iter().all(|&x| is_hit(log, x) || !is_random(log, x)) =>
            {
                operands.iter().try_for_each(|&operand| self.note_compared(log, operand))?;
            }
            _ => operands.iter().try_for_each(|&operand| self.walk(log, operand))?,
        }
        Ok(())
    }

    fn note_compared(&mut self, log: LogView, operand: Node) -> Outcome {
        if is_hit(log, operand) {
            self.note_hit(log, operand);
            self.compares_times = true;
            return Ok(());
        }
        let value = log.value_of(operand)?;
        for item in value.items().unwrap_or_else(|| [value].into()).iter() {
            if item.is_symbolic() {
                self.bound = Some(u64::MAX);
            } else if let Some(number) = item.as_number() {
                let floor = ask_core(log, |cx| cx.apply(&Op::Floor, &[&number.clone().into()]));
                let floor = floor.ok().and_then(|floor| floor.number().ok()?.as_i64());
                self.bound = self.bound.max(Some(floor.ok_or(Gap::TooLong)?.max(0) as u64));
            }
        }
        Ok(())
    }

    fn note_time(&mut self, log: LogView, time: Scalar) -> Outcome {
        let mut place = self.times.len();
        while place > 0 && is_before(log, &time, &self.times[place - 1])? {
            place -= 1;
        }
        if place == 0 || self.times[place - 1] != time {
            self.times.insert(place, time);
        }
        Ok(())
    }
}

pub fn is_before(log: LogView, early: &Scalar, late: &Scalar) -> Outcome<bool> {
    match early.compare(late) {
        Some(order) => Ok(order.is_lt()),
        None => ask_core(log, |cx| cx.compare(early, Signs::Negative, late)),
    }
}

/// That a claim about the path holds, or that it does not.
#[derive(Clone, Copy)]
pub struct Event {
    pub node: Node,
    pub holds: bool,
}

impl Event {
    pub fn of(node: Node) -> Self {
        Self { node, holds: true }
    }

    pub fn opposite(self) -> Self {
        Self { holds: !self.holds, ..self }
    }

    /// Events that all hold exactly when this does.
    pub fn conjuncts(self, log: LogView) -> Vec<Self> {
        let (mut all, mut stack, mut room) = (Vec::new(), vec![self], MOST_STEPS);
        while let Some(event @ Self { holds, .. }) = stack.pop() {
            let node = log.definition(event.node);
            let operands = log.operands(node).iter().rev();
            room = room.saturating_sub(1);
            match (log.op(node), holds) {
                _ if log.fact(node).is_ok_and(|fact| fact.truth() == Some(holds)) => {}
                _ if room == 0 || !is_random(log, node) => all.push(event),
                (Op::Not, _) => stack.extend(operands.map(|&node| Self { node, holds: !holds })),
                (Op::And, true) | (Op::Or, false) => {
                    stack.extend(operands.map(|&node| Self { node, holds }));
                }
                _ => all.push(event),
            }
        }
        all
    }

    pub fn name(self, page: &Page) -> Term {
        let name = page.names.of(self.node);
        // A comparison about the state at an infinite time is false, and so is its opposite.
        let is_total = || Uses::of(page.log, [self.node]).is_ok_and(|uses| !uses.reads_end);
        match (page.log.op(self.node), &name) {
            _ if self.holds => name,
            (Op::Compare(signs), Term::Related(left, rest))
                if is_total()
                    && let [(relation, right)] = &rest[..]
                    && *relation == Relation::from(*signs) =>
            {
                Term::Related(left.clone(), vec![(signs.complement().into(), right.clone())])
            }
            _ => Term::Spaced(vec![Term::word("not"), name.atom()]),
        }
    }
}

/// As much of a path as an expression needs.
#[derive(Clone, Default)]
pub struct Scenario {
    /// By time.
    pub states: Vec<(Scalar, State)>,
    /// The values of hitting times and other tallies.
    pub values: Vec<(Node, Value)>,
    /// The state at each hitting time that is finite.
    pub ends: Vec<(Node, State)>,
    /// The time that a sum runs over.
    pub clock: i64,
}

impl Scenario {
    pub fn of_value(node: Node, value: impl Into<Value>) -> Self {
        Self { values: vec![(node, value.into())], ..Self::default() }
    }

    pub fn of_state(time: Scalar, state: State) -> Self {
        Self { states: vec![(time, state)], ..Self::default() }
    }

    pub fn meets(&self, log: LogView, events: &[Event]) -> Outcome<bool> {
        for event in events {
            if self.number(log, event.node)?.is_one() != event.holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The value of an expression, with 1 for true and 0 for false.
    pub fn number(&self, log: LogView, node: Node) -> Outcome<Scalar> {
        let fact = ask_core(log, |cx| Ok(self.fact(cx, log, node)))??.ok_or(Gap::Unsuited)?;
        let truth = fact.truth().map(|holds| i64::from(holds).into());
        truth.or(fact.number().ok()).ok_or(Gap::Unsuited)
    }

    /// `None` is the state at an infinite time. An expression may have no value on a path that the
    /// question never meets, so a refusal here is no bug.
    fn fact(&self, cx: &mut Checker, log: LogView, node: Node) -> Outcome<Option<Fact>> {
        if !is_random(log, node) {
            return Ok(Some(log.fact(node).map_err(|_| Gap::Parameters)?.clone()));
        }
        let node = log.definition(node);
        let (op, operands) = (log.op(node), log.operands(node));
        let in_state = |state: State| Fact::from(log.space().value(state));
        if let Some((_, value)) = self.values.iter().find(|known| known.0 == node) {
            return Ok(Some(value.clone().into()));
        }
        match (op, time_of(log, node)) {
            (_, Some(time)) if is_hit(log, time) => {
                return Ok(self.ends.iter().find(|end| end.0 == time).map(|end| in_state(end.1)));
            }
            (_, Some(time)) => {
                let time = self.fact(cx, log, time)?.and_then(|time| time.number().ok());
                let seen = self.states.iter().find(|seen| Some(&seen.0) == time.as_ref());
                return Ok(Some(in_state(seen.ok_or(Gap::Unsuited)?.1)));
            }
            (Op::Clock, _) => return Ok(Some(self.clock.into())),
            (Op::Process | Op::Hit | Op::NextHit | Op::Total | Op::Integral, _) => {
                return Err(Gap::Unsuited);
            }
            _ => {}
        }
        let mut seen = Vec::new();
        while let Some(next) = op.next_argument(operands, &seen) {
            match self.fact(cx, log, next)? {
                Some(fact) => seen.push(fact),
                None if matches!(op, Op::Compare(_) | Op::In) => {
                    return Ok(Some(Value::Truth(false).into()));
                }
                None => return Ok(None),
            }
        }
        cx.apply(op, &seen.iter().collect::<Vec<_>>()).map(Some).map_err(|_| Gap::Unsuited)
    }
}
