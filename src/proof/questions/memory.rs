//! What a question remembers of the path so far, and how the next state changes that.

use super::plan::{CONDITION, Plan, Sink};
use super::{Flaw, Hit};
use crate::chain::{State, Value};
use crate::number::Scalar;
use crate::proof::rules::Outcome;
use crate::proof::{Checker, Fact, Fault, Op};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::collections::BTreeMap;

/// Whether the set of a hitting time has been met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meeting {
    Pending,
    /// At this very step. Only a sum that pays for the next move tells this from `Past`.
    Now,
    Past,
}

/// A value, or the place of the fault that stands for it. A fault counts only if the answer needs it.
type Held = Result<Value, usize>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Memory {
    /// For each hitting time of the plan.
    pub met: Vec<Meeting>,
    /// The gates that have some of their operands.
    waiting: BTreeMap<usize, Operands>,
    kept: BTreeMap<usize, Held>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Operands {
    count: usize,
    /// Whether one of them settled the gate.
    settled: bool,
    /// By place. Those that cannot matter are dropped, and numbers are combined where they may be.
    held: BTreeMap<usize, Held>,
}

/// When a state is seen.
#[derive(Clone, Copy)]
pub(super) enum When {
    /// At the time with this place in the plan.
    Named(usize),
    /// Between two named times.
    Between(u64),
    /// At a jump in continuous time, between the time with this place and the one before.
    Before(usize),
    /// After the horizon.
    Later,
}

/// What a step adds to the tallies of terms, each with its place.
pub(super) type Gains = Vec<(usize, Scalar)>;

/// The memories that a question has met, by number. The first is that of the empty path.
#[derive(Debug)]
pub struct Memories {
    known: IndexSet<Memory, FxBuildHasher>,
    faults: Vec<Fault>,
}

impl Memories {
    pub(super) fn new(plan: &Plan) -> Self {
        let empty = Memory { met: vec![Meeting::Pending; plan.hits.len()], ..Memory::default() };
        Self { known: IndexSet::from_iter([empty]), faults: Vec::new() }
    }

    pub fn get(&self, id: usize) -> &Memory {
        &self.known[id]
    }

    /// The memory once one more state is seen; `None` if the condition has then failed.
    pub(super) fn observe(
        &mut self,
        cx: &mut Checker,
        plan: &Plan,
        (id, state): (usize, State),
        when: When,
    ) -> Outcome<Option<(usize, Gains)>> {
        let (old, horizon) = (&self.known[id], &plan.times[plan.times.len() - 1]);
        let earlier = || old.met.iter().filter(|&&met| met != Meeting::Pending).count() as i64;
        let (time, readers, is_last) = match when {
            When::Named(place) => {
                (plan.times[place].clone(), &plan.readers[place][..], place + 1 == plan.times.len())
            }
            When::Between(time) => ((time as i64).into(), &[][..], false),
            // Only the order of such times matters, and each meeting makes the next ones later.
            When::Later => (horizon + &(1 + earlier()).into(), &[][..], false),
            When::Before(place) => {
                let gap = cx.add(&plan.times[place], &-&plan.times[place - 1])?;
                let short = cx.multiply(&gap, &Scalar::ratio(-1, 2 + earlier()))?;
                (cx.add(&plan.times[place], &short)?, &[][..], false)
            }
        };
        let has_moved = match when {
            When::Named(_) if plan.is_continuous() => false,
            _ => !time.is_zero(),
        };
        let meets = |hit: &Hit| hit.goal[state as usize] && (hit.earliest == 0 || has_moved);
        let changes = |(met, hit): (&Meeting, _)| match met {
            Meeting::Pending => is_last || meets(hit),
            met => *met == Meeting::Now,
        };
        cx.budget.spend(20 + 5 * plan.hits.len() as u64)?;
        if readers.is_empty() && !old.met.iter().zip(&plan.hits).any(changes) {
            return Ok(Some((id, Vec::new())));
        }
        let mut update = self.update(cx, plan, id)?;
        let seen = update.cx.space.value(state);
        update.send(readers, &Ok(seen.clone()))?;
        for (place, (hit, watchers)) in plan.hits.iter().zip(&plan.watchers).enumerate() {
            update.memory.met[place] = match update.memory.met[place] {
                Meeting::Pending if meets(hit) => {
                    update.send(&watchers.time, &Ok(time.clone().into()))?;
                    update.send(&watchers.state, &Ok(seen.clone()))?;
                    if watchers.lingers { Meeting::Now } else { Meeting::Past }
                }
                Meeting::Pending if is_last && !watchers.endless => {
                    update.send(&watchers.time, &Ok((horizon + &Scalar::ONE).into()))?;
                    Meeting::Past
                }
                Meeting::Pending => Meeting::Pending,
                Meeting::Now | Meeting::Past => Meeting::Past,
            };
        }
        let Update { memory, gains, .. } = update;
        if memory.kept.get(&CONDITION) == Some(&Ok(Value::Truth(false))) {
            return Ok(None);
        }
        let bytes = memory.bytes();
        let (id, is_new) = self.known.insert_full(memory);
        cx.budget.store(if is_new { bytes } else { 0 })?;
        Ok(Some((id, gains)))
    }

    /// The kept values of a path that meets no further set.
    pub(super) fn for_ever(
        &mut self,
        cx: &mut Checker,
        plan: &Plan,
        id: usize,
    ) -> Outcome<BTreeMap<usize, Outcome>> {
        let mut update = self.update(cx, plan, id)?;
        for (place, (hit, watchers)) in plan.hits.iter().zip(&plan.watchers).enumerate() {
            if update.memory.met[place] == Meeting::Pending {
                let never = update.hold(Flaw::Never(hit.clone()).into())?;
                update.send(&watchers.time, &Ok(Value::Infinity))?;
                update.send(&watchers.state, &never)?;
            }
        }
        let Update { memory, faults, .. } = update;
        let outcome = |held: Held| held.map(Fact::Value).map_err(|fault| faults[fault].clone());
        Ok(memory.kept.into_iter().map(|(slot, held)| (slot, outcome(held))).collect())
    }

    fn update<'a, 'c>(
        &'a mut self,
        cx: &'a mut Checker<'c>,
        plan: &'a Plan,
        id: usize,
    ) -> Outcome<Update<'a, 'c>> {
        cx.budget.spend(2 * self.known[id].bytes())?;
        let memory = self.known[id].clone();
        Ok(Update { cx, plan, memory, gains: Vec::new(), faults: &mut self.faults })
    }
}

impl Memory {
    fn bytes(&self) -> u64 {
        let held =
            self.waiting.values().flat_map(|gate| gate.held.values()).chain(self.kept.values());
        let values: u64 = held.map(|held| held.as_ref().map_or(0, Value::bytes)).sum();
        values + (500 + 500 * self.waiting.len() + self.met.len()) as u64
    }
}

/// A memory while values pass through its gates.
struct Update<'a, 'c> {
    cx: &'a mut Checker<'c>,
    plan: &'a Plan,
    memory: Memory,
    gains: Gains,
    faults: &'a mut Vec<Fault>,
}

impl Update<'_, '_> {
    fn hold(&mut self, fault: Fault) -> Outcome<Held> {
        self.cx.budget.spend(20 * self.faults.len() as u64)?;
        let place = self.faults.iter().position(|known| *known == fault);
        Ok(Err(place.unwrap_or_else(|| {
            self.faults.push(fault);
            self.faults.len() - 1
        })))
    }

    fn send(&mut self, sinks: &[Sink], value: &Held) -> Outcome<()> {
        for &sink in sinks {
            match (sink, value.clone()) {
                (Sink::Kept(slot), value) => drop(self.memory.kept.insert(slot, value)),
                (Sink::Tally(_), Err(fault)) => return Err(self.faults[fault].clone()),
                (Sink::Tally(tally), Ok(term)) => {
                    self.gains.push((tally, Fact::Value(term).number()?))
                }
                (Sink::Gate(gate, place), value) => self.feed(gate, place, value)?,
            }
        }
        Ok(())
    }

    fn feed(&mut self, id: usize, place: usize, value: Held) -> Outcome<()> {
        let (gate, mut operands) =
            (&self.plan.gates[id], self.memory.waiting.remove(&id).unwrap_or_default());
        operands.count += 1;
        match (&gate.op, value) {
            _ if operands.settled => {}
            (Op::And | Op::Or, Ok(Value::Truth(truth))) if truth == (gate.op == Op::Or) => {
                (operands.settled, operands.held) = (true, BTreeMap::new());
                self.send(&[gate.sink], &Ok(Value::Truth(truth)))?;
            }
            (Op::And | Op::Or, Ok(Value::Truth(_))) => {}
            (Op::Add | Op::Multiply | Op::Min | Op::Max, Ok(number @ Value::Number(_))) => {
                // Numbers commute with everything, so one place holds them all.
                let so_far = operands.held.remove(&usize::MAX).and_then(Result::ok);
                let both: Vec<_> = so_far.into_iter().chain([number]).map(Fact::Value).collect();
                let combined = self.cx.apply(&gate.op, &both.iter().collect::<Vec<_>>())?;
                operands.held.insert(usize::MAX, Ok(combined.value()));
            }
            (_, value) => drop(operands.held.insert(place, value)),
        }
        if operands.count < gate.awaited {
            self.memory.waiting.insert(id, operands);
        } else if !operands.settled {
            let held =
                operands.held.into_iter().map(|(place, held)| (place, held.map(Fact::Value)));
            let constants = gate.constants.iter().map(|(place, fact)| (*place, Ok(fact.clone())));
            let result = self.apply(
                &gate.op,
                BTreeMap::from_iter(held.chain(constants)).into_values().collect(),
            )?;
            self.send(&[gate.sink], &result)?;
        }
        Ok(())
    }

    fn apply(&mut self, op: &Op, operands: Vec<Result<Fact, usize>>) -> Outcome<Held> {
        if let (Op::If, [Ok(test), then, otherwise]) = (op, &operands[..])
            && let Some(holds) = test.truth()
        {
            return Ok(if holds { then } else { otherwise }.clone().map(|fact| fact.value()));
        }
        let facts = operands.iter().map(Result::as_ref).collect::<Result<Vec<_>, _>>();
        Ok(match facts.map(|facts| self.cx.apply(op, &facts)) {
            Ok(Ok(fact)) => Ok(fact.value()),
            Ok(Err(fault)) => self.hold(fault.unless_fatal()?)?,
            // There is no state at an infinite time, so no comparison about it holds.
            Err(&fault)
                if matches!(op, Op::Compare(_) | Op::In)
                    && matches!(self.faults[fault], Fault::Question(Flaw::Never(_))) =>
            {
                Ok(Value::Truth(false))
            }
            Err(&fault) => Err(fault),
        })
    }
}
