//! Rules on a countable space: run once for each tail, and for each state before the tails.

use super::Rule;
use crate::chain::countable::{Destination, Line, Moves, Rows, Tail};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::code::Code;
use crate::eval::errors::{self, codes};
use crate::eval::halt::{At, Outcome};
use crate::eval::machine::{Flow, Machine, undecided};
use crate::eval::values::Datum;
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

/// The moves behind each row of a countable kernel, with the places where they are written.
#[derive(Debug, Default)]
pub struct Sources {
    listed: BTreeMap<i64, Vec<Given>>,
    tails: Vec<(Tail, Vec<Given>)>,
}

impl Sources {
    /// Each move out of a state, with its place in the file.
    pub fn out_of(&self, from: i64) -> Vec<(i64, Span)> {
        let in_tail =
            self.tails.iter().find(|(tail, _)| tail.contains(from)).map(|(_, moves)| moves);
        let moves = in_tail.or(self.listed.get(&from)).into_iter().flatten();
        moves
            .filter_map(|given| Some((given.to.as_ref().ok()?.leaving(from), given.span)))
            .collect()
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
                let weight = target.weight.as_ref().map(|code| {
                    machine.number(code).and_then(|x| machine.rational(x)).at(code.span)
                });
                let weight = weight.transpose()?;
                if !weight.as_ref().is_some_and(Scalar::is_zero) {
                    let to = on_line(machine, &target.to);
                    let to = if weight.is_some() { Ok(to?) } else { to };
                    machine.budget.store(200)?;
                    found.push((
                        from,
                        Given {
                            to,
                            weight,
                            span: target.span,
                            rule: self.span,
                            written: target.written,
                        },
                    ));
                }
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
}

impl<'a> Builder<'a> {
    pub fn rows(
        rules: &'a [Rule],
        line: &'a Line,
        machine: &mut Machine,
    ) -> Outcome<(Rows, Sources)> {
        let anchor = line.start.unwrap_or(0);
        let (sources, pairs) = Default::default();
        let mut builder = Self { rules, line, sources, range: anchor..=anchor, pairs };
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
                let back = Given { to: Ok(Destination::Fixed(from)), ..given.clone() };
                self.sources.listed.entry(to).or_default().push(back);
                if state.is_none_or(|state| self.range.contains(&state)) {
                    self.cover(to);
                }
            }
            self.sources.listed.entry(from).or_default().push(given);
        }
        Ok(())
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

    fn finish(mut self, machine: &Machine, far: Vec<Vec<Given>>) -> Outcome<(Rows, Sources)> {
        machine.budget.allow_states((self.range.end() - self.range.start() + 1) as u64)?;
        let listed = |state: i64| {
            row(
                machine,
                &state.to_string(),
                self.sources.listed.get(&state).map_or(&[][..], Vec::as_slice),
            )
        };
        let listed = self.range.clone().map(listed).collect::<Outcome<_>>()?;
        let name = Scalar::from(self.line.variable.clone()).to_string();
        let tails = far.iter().map(|moves| row(machine, &name, moves)).collect::<Outcome<_>>()?;
        let rows = Rows { line: self.line.clone(), first: *self.range.start(), listed, tails };
        self.sources.tails = rows.each_tail().map(|(tail, _)| tail).zip(far).collect();
        Ok((rows, self.sources))
    }
}

/// The moves of a `<->` rule on a tail, each with its way back.
fn mirrored(machine: &mut Machine, mut moves: Vec<Given>) -> Outcome<Vec<Given>> {
    let (tail, given_count) = (machine.tail(), moves.len());
    for given in moves.clone() {
        let (Ok(Destination::Step(step)), Some(weight)) = (&given.to, &given.weight) else {
            return undecided("with `<->`, one state would move to infinitely many");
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

/// Adds up the moves out of one state, or out of each state of a tail.
fn row(machine: &Machine, from: &str, given: &[Given]) -> Outcome<Moves> {
    machine.budget.store(100)?;
    let (mut moves, mut rest) = (Moves::new(), None::<&Given>);
    let mut add = |to, weight: &Scalar| {
        let sum = moves.entry(to).or_insert(Scalar::ZERO);
        *sum = &*sum + weight;
    };
    for step in given {
        match (&step.weight, rest) {
            (Some(weight), _) if weight.sign().is_some_and(|sign| sign.is_lt()) => {
                let message = format!("a move from {from} has {weight}, which is negative");
                return Err(Diagnostic::error(&codes::NEGATIVE, message)
                    .label(step.span, "")
                    .into());
            }
            (Some(weight), _) => add(step.to.clone()?, weight),
            (None, Some(first)) => return Err(errors::rest_twice(first.span, step.span).into()),
            (None, None) => rest = Some(step),
        }
    }
    let left = &Scalar::ONE - &given.iter().filter_map(|step| step.weight.as_ref()).sum();
    if let Some(rest) = rest.filter(|_| !left.is_zero()) {
        add(rest.to.clone()?, &left);
    }
    machine.budget.spend((given.len() as u64).pow(2))?;
    let weighted = given.iter().filter(|step| step.weight.is_some());
    let same = |[a, b]: &[&Given; 2]| a.to.as_ref().ok() == b.to.as_ref().ok();
    match weighted.array_combinations().filter(same).find(|[a, b]| a.rule != b.rule && (a.written || b.written)) {
        Some([first, second]) => Err(Diagnostic::error(&codes::GIVEN_TWICE, format!("a move from {from} is given twice"))
            .label(second.span, "given again")
            .label(first.span, "first given here")
            .help("if one replaces the other, keep the other away with `if`; if they add up, write their sum once")
            .into()),
        None => Ok(moves),
    }
}
