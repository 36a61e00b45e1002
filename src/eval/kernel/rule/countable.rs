//! Rules on a countable space: run once for each tail, and for each state before the tails.

use super::{Rule, Target};
use crate::chain::countable::{Destination, Line, Moves, Rows, Tail};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::code::Code;
use crate::eval::errors::{self, codes};
use crate::eval::halt::{At, Outcome};
use crate::eval::kernel::negative::{NegativeMove, may_be_negative};
use crate::eval::machine::{Flow, Machine, beyond_method};
use crate::eval::values::Datum;
use crate::limits::Budget;
use crate::number::Scalar;
use crate::proof::Fault;
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

/// One move as a rule gives it.
#[derive(Clone, Debug)]
struct Given {
    /// The destination of a `rest` may be wrong, which matters only if it does not come to 0.
    to: Outcome<Destination>,
    /// `None` for `rest`.
    weight: Option<Scalar>,
    span: Span,
    rule: Span,
    written: bool,
}

impl Given {
    /// The other move of a `<->`.
    fn back_to(&self, state: i64) -> Self {
        Self { to: Ok(Destination::Fixed(state)), ..self.clone() }
    }

    /// Its destination and weight, unless it is a `rest`.
    fn weighted(&self) -> Option<(Destination, &Scalar)> {
        self.to.as_ref().ok().copied().zip(self.weight.as_ref())
    }
}

/// The moves behind each row of a countable kernel, with the places where they are written.
#[derive(Debug, Default)]
pub struct Sources {
    listed: BTreeMap<i64, Vec<Given>>,
    tails: Vec<(Tail, Vec<Given>)>,
    /// The first negative move that the rows may hide.
    pub negative: Option<NegativeMove>,
}

impl Sources {
    fn given(&self, from: i64) -> &[Given] {
        let in_tail =
            self.tails.iter().find(|(tail, _)| tail.contains(from)).map(|(_, moves)| moves);
        in_tail.or(self.listed.get(&from)).map_or(&[], Vec::as_slice)
    }

    /// Each move out of a state: its destination, its weight there and its place in the file.
    pub fn out_of(&self, from: i64, budget: &Budget) -> Vec<(i64, Scalar, Span)> {
        let tail = self.tails.iter().map(|(tail, _)| tail).find(|tail| tail.contains(from));
        let at_state = |(to, weight, span): Weighted| {
            let weight = tail.map_or(Ok(weight.clone()), |tail| tail.at(&weight, from, budget));
            Some((to.leaving(from), weight.ok().filter(|weight| !weight.is_zero())?, span))
        };
        completed(self.given(from)).into_iter().flatten().filter_map(at_state).collect()
    }

    /// Refuses a written-out move that another rule gives too.
    fn require_alone(&self, from: i64, written: &Given) -> Outcome<()> {
        let Some((to, weight)) = written.weighted() else { return Ok(()) };
        let others = self.given(from).iter().filter(|other| other.rule != written.rule);
        let mut others = others.filter_map(|other| Some((other.span, other.weighted()?)));
        match others.find(|(_, (reached, _))| reached.leaving(from) == to.leaving(from)) {
            Some((span, (_, other))) => {
                let ends = [from, to.leaving(from)].map(|end| end.to_string());
                Err(errors::move_twice(ends, [(written.span, weight), (span, other)]).into())
            }
            None => Ok(()),
        }
    }
}

impl Rule {
    /// The moves of this rule, each with the state that it leaves; `state` if it runs for each.
    fn given(
        &self,
        machine: &mut Machine,
        state: Option<Scalar>,
    ) -> Outcome<Vec<(Destination, Given)>> {
        machine.reserve(self.slots);
        let mut found = Vec::new();
        let mut visit = |machine: &mut Machine| {
            let from = match (&state, &self.from) {
                (Some(state), _) => machine.destination(state)?,
                (None, from) => {
                    self.enter_start(machine, from.as_ref().expect("the rule has a start"))?
                }
            };
            for target in &self.moves {
                found.extend(self.give(machine, target)?.map(|given| (from, given)));
            }
            Ok(Flow::Continue)
        };
        match (&state, &self.from) {
            (Some(state), _) => machine.assign(0, Datum::from(state.clone())),
            (None, Some(from)) if from.is_closed() => drop(self.enter_start(machine, from)?),
            _ => {}
        }
        machine
            .each(&self.clauses, &self.sources, &mut visit)
            .map_err(|halt| self.in_state(machine, halt))?;
        Ok(found)
    }

    /// One move. Of those of weight 0, only a written-out one is kept.
    fn give(&self, machine: &mut Machine, target: &Target) -> Outcome<Option<Given>> {
        let weigh =
            |code: &Code| machine.number(code).and_then(|x| machine.rational(x)).at(code.span);
        let weight = target.weight.as_ref().map(weigh).transpose()?;
        let is_zero = weight.as_ref().is_some_and(Scalar::is_zero);
        if is_zero && !target.written {
            return Ok(None);
        }
        let to = match on_line(machine, &target.to) {
            Err(_) if is_zero => return Ok(None),
            Err(halt) if weight.is_some() => return Err(halt),
            to => to,
        };
        machine.budget.store(200)?;
        Ok(Some(Given { to, weight, span: target.span, rule: self.span, written: target.written }))
    }

    fn enter_start(&self, machine: &mut Machine, from: &Code) -> Outcome<Destination> {
        let start = on_line(machine, from)?;
        machine.assign(0, Datum::Integer(start.leaving(0)));
        Ok(start)
    }
}

fn on_line(machine: &mut Machine, code: &Code) -> Outcome<Destination> {
    let state = machine.number(code)?;
    let line = machine.space.line.as_ref().expect("the space is countable");
    match machine.destination(&state).at(code.span)? {
        Destination::Fixed(to) if !line.contains(to) => {
            let error = Diagnostic::error(&codes::NOT_A_STATE, format!("{to} is not a state"));
            let help = "guard the move with `if`, or stop it at the edge with `max`";
            Err(error.label(code.span, format!("this is {to}")).help(help).into())
        }
        place => Ok(place),
    }
}

/// Works a kernel's rows out from its rules.
pub struct Builder<'a> {
    rules: &'a [Rule],
    line: &'a Line,
    sources: Sources,
    /// The states that are listed so far.
    range: RangeInclusive<i64>,
    /// The pairs that each `<->` rule has given so far, in the order that it gave them.
    pairs: BTreeSet<(Span, i64, i64)>,
    /// The written-out moves, each with the state that it leaves. Those of weight 0 are only here.
    written: Vec<(i64, Given)>,
}

impl<'a> Builder<'a> {
    pub fn rows(
        rules: &'a [Rule],
        line: &'a Line,
        machine: &mut Machine,
    ) -> Outcome<(Rows, Sources)> {
        let anchor = line.start.unwrap_or(0);
        let (sources, pairs, written) = Default::default();
        let mut builder = Self { rules, line, sources, range: anchor..=anchor, pairs, written };
        for rule in rules.iter().filter(|rule| !rule.is_per_state()) {
            builder.list(machine, rule, None)?;
        }
        let far =
            line.signs().iter().map(|&sign| builder.tail(machine, line.tail(anchor + sign, sign)));
        let far = far.collect::<Outcome<Vec<_>>>()?;
        builder.list_states(machine, &far)?;
        builder.finish(machine, far)
    }

    fn cover(&mut self, state: i64) {
        self.range = state.min(*self.range.start())..=state.max(*self.range.end());
    }

    /// The listed states, and this many more in each direction.
    fn widened(&self, margin: i64) -> RangeInclusive<i64> {
        self.line.start.unwrap_or(self.range.start() - margin)..=self.range.end() + margin
    }

    /// Lists the moves of a rule, for one state if it runs for each.
    fn list(&mut self, machine: &mut Machine, rule: &Rule, state: Option<i64>) -> Outcome<()> {
        let run = |machine: &mut Machine| rule.given(machine, state.map(Scalar::from));
        for (from, given) in machine.on_tail(self.line.tail(0, 1), run)?.0 {
            let from = from.leaving(0);
            if given.written {
                self.note_written(from, &given, rule.both_ways);
            }
            if given.weight.as_ref().is_some_and(Scalar::is_zero) {
                continue;
            }
            if state.is_none() {
                self.cover(from);
            }
            if let (true, &Ok(Destination::Fixed(to))) = (rule.both_ways, &given.to)
                && to != from
            {
                if self.pairs.contains(&(rule.span, to, from)) {
                    return Err(errors::both_orders(
                        &format!("the pair {to} <-> {from}"),
                        given.span,
                    )
                    .into());
                }
                self.pairs.insert((rule.span, from, to));
                self.sources.listed.entry(to).or_default().push(given.back_to(from));
                if state.is_none_or(|state| self.range.contains(&state)) {
                    self.cover(to);
                }
            }
            self.sources.listed.entry(from).or_default().push(given);
        }
        Ok(())
    }

    fn note_written(&mut self, from: i64, given: &Given, both_ways: bool) {
        self.written.push((from, given.clone()));
        if both_ways && let Ok(Destination::Fixed(to)) = given.to {
            self.written.push((to, given.back_to(from)));
        }
    }

    /// The moves far along a tail. Whatever comes before is marked to be listed.
    fn tail(&mut self, machine: &mut Machine, tail: Tail) -> Outcome<Vec<Given>> {
        let state = Scalar::from(tail.variable.clone());
        let run = |machine: &mut Machine| {
            let mut moves = Vec::new();
            for rule in self.rules.iter().filter(|rule| rule.is_per_state()) {
                let own = rule
                    .given(machine, Some(state.clone()))?
                    .into_iter()
                    .map(|(_, given)| given)
                    .collect();
                moves.extend(if rule.both_ways {
                    mirrored(machine, own).at(rule.span)?
                } else {
                    own
                });
            }
            Ok(moves)
        };
        let (moves, tail) = machine.on_tail(tail, run)?;
        self.cover(tail.state(-1));
        for given in &moves {
            if let Ok(Destination::Fixed(hub)) = given.to {
                self.cover(hub);
            }
        }
        Ok(moves)
    }

    /// Runs the rules for each listed state, and for those whose `<->` moves lead back to one.
    fn list_states(&mut self, machine: &mut Machine, far: &[Vec<Given>]) -> Outcome<()> {
        let length =
            |given: &Given| if let Ok(Destination::Step(step)) = given.to { step.abs() } else { 0 };
        let reach = far.iter().flatten().map(length).max().unwrap_or(0);
        let (two_way, one_way): (Vec<_>, Vec<_>) =
            self.rules.iter().filter(|rule| rule.is_per_state()).partition(|rule| rule.both_ways);
        let run = |this: &mut Self,
                   machine: &mut Machine,
                   rules: &[&Rule],
                   states: RangeInclusive<i64>| {
            machine.budget.allow_states((states.end() - states.start() + 1).max(0) as u64)?;
            states
                .cartesian_product(rules)
                .try_for_each(|(state, rule)| this.list(machine, rule, Some(state)))
        };
        if !two_way.is_empty() {
            // A move from before the tails may lead anywhere, and its way back must be listed too.
            let near = self.range.clone();
            run(self, machine, &two_way, near.clone())?;
            let (listed, around) = (self.range.clone(), self.widened(reach));
            run(self, machine, &two_way, *around.start()..=near.start() - 1)?;
            run(self, machine, &two_way, near.end() + 1..=*around.end())?;
            self.range = listed;
        }
        run(self, machine, &one_way, self.range.clone())
    }

    fn finish(mut self, machine: &mut Machine, far: Vec<Vec<Given>>) -> Outcome<(Rows, Sources)> {
        machine.budget.allow_states((self.range.end() - self.range.start() + 1) as u64)?;
        let mut negative = None;
        let mut add_up = |start: Start, given: &[Given]| -> Outcome<Moves> {
            machine.budget.store(100)?;
            let moves = completed(given)?;
            negative = negative.take().or_else(|| hidden_negative(machine, start, &moves));
            Ok(summed(moves))
        };
        let listed =
            self.range.clone().map(|state| add_up(Start::State(state), self.sources.given(state)));
        let (line, first) = (self.line.clone(), *self.range.start());
        let mut rows =
            Rows { line, first, listed: listed.collect::<Outcome<_>>()?, tails: Vec::new() };
        for (&sign, given) in self.line.signs().iter().zip(far) {
            let last = if sign > 0 { self.range.end() } else { self.range.start() };
            let tail = self.line.tail(last + sign, sign);
            rows.tails.push(add_up(Start::Tail(&tail), &given)?);
            self.sources.tails.push((tail, given));
        }
        for (from, written) in &self.written {
            machine.pay(self.sources.given(*from).len() as u64)?;
            self.sources.require_alone(*from, written)?;
        }
        Ok((rows, Sources { negative, ..self.sources }))
    }
}

/// The moves of a `<->` rule on a tail, each with its way back.
fn mirrored(machine: &mut Machine, mut moves: Vec<Given>) -> Outcome<Vec<Given>> {
    let (tail, given_count) = (machine.tail(), moves.len());
    for given in moves.clone() {
        let (Ok(Destination::Step(step)), Some(weight)) = (&given.to, &given.weight) else {
            return beyond_method(
                "with `<->`, one state would move to infinitely many",
                "write the move to the fixed state with `->`",
            );
        };
        if *step != 0 {
            if moves[..given_count]
                .iter()
                .any(|other| other.to.as_ref().ok() == Some(&Destination::Step(-step)))
            {
                return Err(errors::both_orders("each pair", given.span).into());
            }
            machine.go_past(tail.state(-1) + step);
            let weight =
                tail.shifted(weight, -tail.sign * step, machine.budget).map_err(Fault::from)?;
            moves.push(Given { to: Ok(Destination::Step(-step)), weight: Some(weight), ..given });
        }
    }
    Ok(moves)
}

/// What some moves leave: one state, or each state of a tail.
#[derive(Clone, Copy)]
enum Start<'a> {
    State(i64),
    Tail(&'a Tail),
}

/// A move with its weight known, and where it is written.
type Weighted = (Destination, Scalar, Span);

/// The moves of one row with its `rest` worked out, in the order of their destinations.
fn completed(given: &[Given]) -> Outcome<Vec<Weighted>> {
    let weighted =
        |step: &Given| step.weighted().map(|(to, weight)| (to, weight.clone(), step.span));
    let mut moves = given.iter().filter_map(weighted).collect_vec();
    let mut rests = given.iter().filter(|step| step.weight.is_none());
    if let Some(rest) = rests.next() {
        if let Some(second) = rests.next() {
            return Err(errors::rest_twice(rest.span, second.span).into());
        }
        let left = &Scalar::ONE - &moves.iter().map(|(_, weight, _)| weight).sum();
        if !left.is_zero() {
            moves.push((rest.to.clone()?, left, rest.span));
        }
    }
    moves.sort_by_key(|(to, ..)| *to);
    Ok(moves)
}

fn summed(moves: Vec<Weighted>) -> Moves {
    let weights = moves.into_iter().map(|(to, weight, _)| (to, weight));
    weights.coalesce(|a, b| if a.0 == b.0 { Ok((a.0, &a.1 + &b.1)) } else { Err((a, b)) }).collect()
}

/// The first negative move among those that share a destination.
fn hidden_negative(
    machine: &mut Machine,
    start: Start,
    moves: &[Weighted],
) -> Option<NegativeMove> {
    let (first, tail) = match start {
        Start::State(state) => (state, None),
        Start::Tail(tail) => (tail.from, Some(tail)),
    };
    let shared = moves.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() > 1).flatten();
    shared.filter(|(_, weight, _)| may_be_negative(weight)).find_map(|(to, weight, span)| {
        NegativeMove::find(machine, weight, *span, tail, |found| {
            let from = found.unwrap_or(first);
            [from, to.leaving(from)].map(|end| end.to_string())
        })
    })
}
