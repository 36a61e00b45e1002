//! A value that the path builds up step by step, as first-step analysis sees it: what the first
//! move pays, plus a discount times the same value from the next state.

use super::reading::{Arrival, Event, Scenario, Uses, find_step};
use super::setting::{Setting, all_of, names};
use crate::chain::Search;
use crate::explain::prelude::*;
use crate::explain::structure::graph::leads_to;
use itertools::Itertools;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// 1 or 0, by how the path ends.
    Event,
    /// Any other value that the end of the path settles.
    Ending,
    Time,
    /// `z^T`
    Power,
    Sum,
}

pub struct Tally {
    pub kind: Kind,
    pub name: Term,
    /// The value from each state at which the chain is stopped.
    pub stops: BTreeMap<State, Scalar>,
    /// The value for each start that settles it at time 0. From any other the chain moves.
    pub at_once: BTreeMap<State, Scalar>,
    /// The value if the chain is never stopped, besides what it pays on the way.
    pub never: Scalar,
    /// What the moves pay, where that is not 0.
    pub costs: BTreeMap<(State, State), Scalar>,
    /// Whether a sum ends too early to have a term for the move into a stop.
    pub skips_arrival: bool,
    pub discount: Scalar,
    /// The states that the chain can be in before it is stopped. They rise.
    pub live: Vec<State>,
}

impl Tally {
    /// One that pays nothing, and is 0 wherever it stops.
    fn empty(setting: &Setting, kind: Kind, name: Term, arrivals: &[Arrival]) -> Self {
        let zeros = |counts: &dyn Fn(&&Arrival) -> bool| -> BTreeMap<_, _> {
            let states = arrivals.iter().filter(counts).flat_map(|arrival| &arrival.goal);
            states.map(|&state| (state, Scalar::ZERO)).collect()
        };
        let stops = zeros(&|_| true);
        let mut at_once = zeros(&|arrival| !arrival.is_next || !setting.origin.is_zero());
        let starts = setting.starts().into_iter().map(|(state, _)| state).collect_vec();
        at_once.retain(|state, _| starts.binary_search(state).is_ok());
        let roots = starts.into_iter().filter(|state| !at_once.contains_key(state));
        let kernel = &setting.kernel;
        let moves = |from| kernel.successors(from).filter(|to| !stops.contains_key(to));
        let live = Search::new(kernel.size(), roots, moves).sorted().collect();
        let (never, costs, discount) = (Scalar::ZERO, BTreeMap::new(), Scalar::ONE);
        Self { kind, name, stops, at_once, never, costs, skips_arrival: false, discount, live }
    }

    /// A hitting time, a power of a number to one, or a sum.
    pub fn of(page: &Page, setting: &Setting, named: Node) -> Outcome<Self> {
        let (log, node) = (page.log, page.log.definition(named));
        let hit = find_step(log, node, |op| matches!(op, Op::Hit | Op::NextHit));
        let arrivals: Vec<_> = hit.iter().map(|&hit| Arrival::of(log, hit)).try_collect()?;
        let mut tally = Self::empty(setting, Kind::Time, page.names.of(named), &arrivals);
        match (log.op(node), log.operands(node), hit) {
            (Op::Total, &[term, first, last], _) => {
                tally.pay(page, setting, term, [first, last], hit)?
            }
            (Op::Power, &[base, _], Some(hit)) => {
                let at_zero = Scenario::of_value(hit, 0).number(log, node)?;
                tally.stop_with(|_, _| Ok(at_zero.clone()))?;
                (tally.kind, tally.discount) = (Kind::Power, log.number(base)?);
            }
            _ => {
                tally.costs = tally.moves(setting).into_iter().map(|x| (x, Scalar::ONE)).collect();
                if !setting.origin.is_zero() {
                    tally.name = tally.name.minus((&setting.origin).into());
                }
            }
        }
        Ok(tally)
    }

    pub fn moves(&self, setting: &Setting) -> Vec<(State, State)> {
        let from = |&from: &State| setting.kernel.successors(from).map(move |to| (from, to));
        self.live.iter().flat_map(from).collect()
    }

    /// The values that it can take, if the end of the path settles it.
    pub fn outcomes(&self, setting: &Setting) -> Vec<Scalar> {
        let arrives = leads_to(&setting.kernel.value, &self.stop_states());
        let never = self.live.iter().any(|&state| !arrives[state as usize]).then_some(&self.never);
        let stops = self.moves(setting).into_iter().filter_map(|(_, to)| self.stops.get(&to));
        never.into_iter().chain(stops).chain(self.at_once.values()).unique().cloned().collect()
    }

    /// The event that it has a value.
    pub fn having(mut self, value: &Scalar) -> Self {
        let values = self.stops.values_mut().chain(self.at_once.values_mut());
        values.chain([&mut self.never]).for_each(|own| *own = i64::from(own == value).into());
        Self { kind: Kind::Event, name: self.name.equals(value.into()), ..self }
    }

    pub fn stop_states(&self) -> Vec<State> {
        self.stops.keys().copied().collect()
    }

    /// Sets the value at each stop, and at each start that is one; the flag tells which.
    fn stop_with(&mut self, value: impl Fn(State, bool) -> Outcome<Scalar>) -> Outcome {
        for (values, is_start) in [(&mut self.stops, false), (&mut self.at_once, true)] {
            for (&state, own) in values {
                *own = value(state, is_start)?;
            }
        }
        Ok(())
    }

    /// Matches the terms of a sum with the moves: its first term with the first move.
    fn pay(
        &mut self,
        page: &Page,
        setting: &Setting,
        term: Node,
        [first, last]: [Node; 2],
        hit: Option<Node>,
    ) -> Outcome {
        let log = page.log;
        let first = log.number(first)?.as_i64().ok_or(Gap::Unsuited)?;
        let end = hit.map(|hit| Scenario::of_value(hit, 0).number(log, last)).transpose()?;
        // The last move that pays is the one from time T + lag.
        let lag = end.map_or(Some(-1), |end| end.as_i64()?.checked_sub(first));
        let lag = lag.filter(|lag| (-2..=0).contains(lag)).ok_or(Gap::Unsuited)?;
        let paid = |time: i64, path: &[State]| {
            let states = (time..).map(Scalar::from).zip(path.iter().copied()).collect();
            Scenario { states, clock: first + time, ..Scenario::default() }.number(log, term)
        };
        (self.kind, self.skips_arrival) = (Kind::Sum, lag == -2);
        for (from, to) in self.moves(setting) {
            let is_paid = !self.skips_arrival || !self.stops.contains_key(&to);
            let cost = if is_paid { paid(0, &[from, to])? } else { Scalar::ZERO };
            self.costs.extend((!cost.is_zero()).then_some(((from, to), cost)));
        }
        if lag == 0 {
            self.stop_with(|state, _| paid(0, &[state]))?;
        }
        let on_moves = self.costs.iter().map(|(&(from, to), cost)| (vec![from, to], cost));
        let at_stops = self.stops.iter().map(|(&state, cost)| (vec![state], cost));
        if let Some((path, cost)) = on_moves.chain(at_stops).find(|(_, cost)| !cost.is_zero()) {
            self.discount = paid(1, &path)?.over(cost).or_fault()?;
        }
        Ok(())
    }

    pub fn of_events(page: &Page, setting: &Setting, events: &[Event]) -> Outcome<Self> {
        let (log, name) = (page.log, all_of(names(page, events)).ok_or(Gap::Unsuited)?);
        let value = |scenario: &Scenario| Ok(i64::from(scenario.meets(log, events)?).into());
        Self::settled(log, setting, Kind::Event, name, &Uses::of_events(log, events)?, &value)
    }

    pub fn of_ending(page: &Page, setting: &Setting, node: Node) -> Outcome<Self> {
        let (log, name) = (page.log, page.names.of(node));
        let value = |scenario: &Scenario| scenario.number(log, node);
        Self::settled(log, setting, Kind::Ending, name, &Uses::of(log, [node])?, &value)
    }

    /// A value that is settled once the first of one or two sets is met.
    fn settled(
        log: LogView,
        setting: &Setting,
        kind: Kind,
        name: Term,
        uses: &Uses,
        value: &dyn Fn(&Scenario) -> Outcome<Scalar>,
    ) -> Outcome<Self> {
        if !uses.is_ending() || uses.hits.len() > 2 {
            return Err(Gap::Unsuited);
        }
        let arrivals: Vec<_> = uses.hits.iter().map(|hit| Arrival::of(log, hit.0)).try_collect()?;
        let mut tally = Self::empty(setting, kind, name, &arrivals);
        let on_meeting = |state: State, is_start: bool| {
            let is_early = is_start && setting.origin.is_zero();
            let (now, later): (Vec<_>, Vec<_>) =
                arrivals.iter().partition(|x| x.has(state) && !(is_early && x.is_next));
            let met = Scenario {
                values: now.iter().map(|arrival| (arrival.node, 0.into())).collect(),
                ends: now.iter().map(|arrival| (arrival.node, state)).collect(),
                ..Scenario::default()
            };
            let [later] = later[..] else { return value(&met) };
            // It must not matter where the other set is met, or whether it is.
            let futures = later.goal.iter().map(Some).chain([None]).map(|end| {
                let mut future = met.clone();
                future.values.push((later.node, end.map_or(Value::Infinity, |_| 1.into())));
                future.ends.extend(end.map(|&end| (later.node, end)));
                value(&future)
            });
            futures.dedup().exactly_one().map_err(|_| Gap::Unsuited)?
        };
        tally.stop_with(on_meeting)?;
        let arrives = leads_to(&setting.kernel.value, &tally.stop_states());
        let values = arrivals.iter().map(|arrival| (arrival.node, Value::Infinity)).collect();
        if tally.live.iter().any(|&state| !arrives[state as usize]) {
            tally.never = value(&Scenario { values, ..Scenario::default() })?;
        }
        Ok(tally)
    }

    pub fn cost(&self, from: State, to: State) -> Scalar {
        self.costs.get(&(from, to)).cloned().unwrap_or(Scalar::ZERO)
    }

    /// Whether a start lies where the chain is stopped, but only after time 0.
    pub fn must_leave(&self, start: State) -> bool {
        self.stops.contains_key(&start) && !self.at_once.contains_key(&start)
    }

    /// The live states that need equations, and those from which nothing more can change.
    pub fn split(&self, setting: &Setting) -> (Vec<State>, Vec<State>) {
        let is_ending = matches!(self.kind, Kind::Event | Kind::Ending);
        let moves = setting.kernel.filter(|from, _, _| !self.stops.contains_key(&from));
        let paying =
            self.costs.keys().map(|&(from, _)| from).filter(|i| !self.stops.contains_key(i));
        let ends = self.stops.iter().filter(|(_, value)| is_ending || !value.is_zero());
        let leads = leads_to(&moves, &paying.chain(ends.map(|(&state, _)| state)).collect_vec());
        let live = self.live.iter().filter(|state| !self.stops.contains_key(state));
        live.partition(|&&state| leads[state as usize])
    }
}
