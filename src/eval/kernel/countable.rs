//! Rules on a countable space: run once for each tail, and for each state before the tails.

use super::negative::Suspects;
use super::row::{Endpoint, Move, Row};
use super::{Plan, Rule};
use crate::chain::countable::Destination::{self, Fixed, Step};
use crate::chain::countable::{Line, Moves, Rows, Tail};
use crate::diagnostic::Diagnostic;
use crate::eval::code::Code;
use crate::eval::errors::{self, codes};
use crate::eval::halt::{At, Outcome};
use crate::eval::machine::{Machine, beyond_method};
use crate::eval::values::Datum;
use crate::number::Scalar;
use crate::proof::{Fault, Time};
use itertools::Itertools;
use std::ops::RangeInclusive;

/// Each state of a tail at once, as the start of a move.
const FAR_OUT: Destination = Step(0);

impl Endpoint for Destination {
    fn evaluate(machine: &mut Machine, code: &Code, _: Option<Self>) -> Outcome<Self> {
        let state = machine.number(code)?;
        let line = machine.space.line.as_ref().expect("the space is countable");
        match machine.frontier().destination(&state).at(code.span)? {
            Fixed(to) if !line.contains(to) => {
                let error = Diagnostic::error(&codes::NOT_A_STATE, format!("{to} is not a state"));
                let help = "guard the move with `if`, or stop it at the edge with `max`";
                Err(error.label(code.span, format!("this is {to}")).help(help).into())
            }
            place => Ok(place),
        }
    }

    fn weigh(machine: &mut Machine, code: &Code) -> Outcome<Scalar> {
        machine.number(code).and_then(|weight| machine.frontier().rational(weight)).at(code.span)
    }

    fn datum(self, machine: &Machine) -> Datum {
        match self {
            Fixed(state) => Datum::Integer(state),
            Step(step) => (&Scalar::from(machine.tail().variable) + &step.into()).into(),
        }
    }

    fn number(self, from: i64) -> i64 {
        self.leaving(from)
    }
}

/// A plan for the states in a range, and the row of each tail beyond it.
#[derive(Debug)]
pub struct CountablePlan {
    pub near: Plan<Destination>,
    line: Line,
    range: RangeInclusive<i64>,
    /// In the order of [`Line::signs`].
    far: Vec<Row<Destination>>,
}

impl CountablePlan {
    pub fn new(rules: Vec<Rule>, time: Time, line: Line, machine: &mut Machine) -> Outcome<Self> {
        let anchor = line.start.unwrap_or(0);
        let mut plan =
            Self { near: Plan::of_rules(time), line, range: anchor..=anchor, far: Vec::new() };
        let (per_state, fixed): (Vec<_>, Vec<_>) = rules.into_iter().partition(Rule::is_per_state);
        machine.on_tail(plan.line.tail(0, 1), |machine| {
            plan.list_fixed(machine, &fixed)?;
            for &sign in plan.line.signs() {
                let tail = plan.line.tail(anchor + sign, sign);
                let (row, tail) =
                    machine.on_tail(tail, |machine| plan.far_row(machine, &per_state))?;
                plan.cover([tail.state(-1)]);
                plan.far.push(row);
            }
            let two_way: Vec<_>;
            (two_way, plan.near.rules) = per_state.into_iter().partition(|rule| rule.both_ways);
            plan.list_two_way(machine, &two_way)
        })?;
        plan.near.close();
        Ok(plan)
    }

    fn cover(&mut self, states: impl IntoIterator<Item = i64>) {
        for state in states {
            self.range = state.min(*self.range.start())..=state.max(*self.range.end());
        }
    }

    /// Lists the rules that name their own starts, and covers those.
    fn list_fixed(&mut self, machine: &mut Machine, rules: &[Rule]) -> Outcome<()> {
        let near = &mut self.near;
        for rule in rules {
            let first = near.listed.len();
            near.list_rule(rule, machine, [])?;
            if rule.both_ways {
                near.mirror(first, machine)?;
            }
        }
        let moves = near.listed.iter().filter(|own| !near.weights.value(own.weight).is_zero());
        let starts = moves.map(|own| own.from).chain(near.rests.iter().map(|(from, _)| *from));
        let ends = starts.map(|from| from.leaving(0)).minmax().into_option();
        self.cover(ends.into_iter().flat_map(<[i64; 2]>::from));
        Ok(())
    }

    /// The row far along the machine's tail. Each fixed state that it leads to is covered.
    fn far_row(&mut self, machine: &mut Machine, rules: &[Rule]) -> Outcome<Row<Destination>> {
        let mut row = Row::of(Vec::new());
        for rule in rules {
            let first = row.moves.len();
            machine.frames.reserve(rule.slots);
            rule.enter(machine, FAR_OUT)?;
            rule.run(machine, FAR_OUT, &mut row)?;
            if rule.both_ways {
                let back = ways_back(machine, &row.moves[first..]).at(rule.span)?;
                row.moves.extend(back);
            }
        }
        let ends = row
            .moves
            .iter()
            .map(|own| own.to)
            .chain(row.rest.iter().flat_map(|rest| rest.to.clone()));
        self.cover(ends.filter_map(|to| if let Fixed(hub) = to { Some(hub) } else { None }));
        self.near.complete(machine, FAR_OUT, &mut row).map(|()| row)
    }

    /// Lists `<->` rules for the states in range, and for those whose moves lead back to one.
    fn list_two_way(&mut self, machine: &mut Machine, rules: &[Rule]) -> Outcome<()> {
        let mut list = |near: &mut Plan<_>, states: RangeInclusive<i64>| {
            rules.iter().try_for_each(|rule| {
                machine.budget.allow_states((states.end() - states.start() + 1).max(0) as u64)?;
                near.list_rule(rule, machine, states.clone().map(Fixed))
            })
        };
        let (first, inner) = (self.near.listed.len(), self.range.clone());
        list(&mut self.near, inner.clone())?;
        // A move from before the tails may lead anywhere, and its way back must be listed too.
        self.cover(self.near.listed[first..].iter().map(|own| own.to.leaving(0)).collect_vec());
        let length = |own: &Move<_>| if let Step(step) = own.to { step.abs() } else { 0 };
        let reach = self.far.iter().flat_map(|row| &row.moves).map(length).max().unwrap_or(0);
        list(
            &mut self.near,
            self.line.start.unwrap_or(self.range.start() - reach)..=inner.start() - 1,
        )?;
        list(&mut self.near, inner.end() + 1..=self.range.end() + reach)?;
        self.near.mirror(first, machine)
    }

    fn tails(&self) -> impl Iterator<Item = (Tail, &Row<Destination>)> {
        let up = self.line.tail(self.range.end() + 1, 1);
        [up, self.line.tail(self.range.start() - 1, -1)].into_iter().zip(&self.far)
    }

    /// The moves out of one state, with the places that they are written.
    pub fn row(&self, machine: &mut Machine, state: i64) -> Outcome<Row<Destination>> {
        let Some((tail, far)) = self.tails().find(|(tail, _)| tail.contains(state)) else {
            let row = |machine: &mut Machine| self.near.row(machine, Fixed(state));
            return Ok(machine.on_tail(self.line.tail(0, 1), row)?.0);
        };
        let mut row =
            Row::of(self.near.listed_from(Fixed(state)).filter(|own| own.at.explicit).collect());
        for own in &far.moves {
            let weight = tail.at(&own.weight, state, machine.budget).map_err(Fault::from)?;
            row.moves.push(Move { to: Fixed(own.to.leaving(state)), weight, at: own.at });
        }
        row.require_no_repeat(machine, Fixed(state))?;
        row.moves.retain(|own| !own.weight.is_zero());
        Ok(row)
    }

    pub fn finish(&mut self, machine: &mut Machine) -> Outcome<Rows> {
        machine.budget.allow_states((self.range.end() - self.range.start() + 1) as u64)?;
        let (suspects, mut listed, mut tails) = (Suspects::new(), Vec::new(), Vec::new());
        for state in self.range.clone() {
            let mut moves = self.row(machine, state)?.moves;
            machine.budget.store(100 + 200 * moves.len() as u64)?;
            suspects.note(Fixed(state), &mut moves);
            listed.push(summed(moves));
        }
        let mut negative = suspects.first_negative(machine, None);
        for (tail, row) in self.tails() {
            let (suspects, mut moves) = (Suspects::new(), row.moves.clone());
            suspects.note(FAR_OUT, &mut moves);
            negative = negative.or_else(|| suspects.first_negative(machine, Some(&tail)));
            tails.push(summed(moves));
        }
        // An explicit move of weight 0 may start on a tail, and must not repeat a move there.
        let explicit = self.near.listed.iter().filter(|own| own.at.explicit);
        for state in explicit
            .map(|own| own.from.leaving(0))
            .filter(|state| !self.range.contains(state))
            .dedup()
        {
            self.row(machine, state)?;
        }
        self.near.negative = negative;
        Ok(Rows { line: self.line.clone(), first: *self.range.start(), listed, tails })
    }
}

/// The way back for each move of a `<->` rule on the machine's tail.
fn ways_back(
    machine: &mut Machine,
    moves: &[Move<Destination>],
) -> Outcome<Vec<Move<Destination>>> {
    let (tail, mut back) = (machine.tail(), Vec::new());
    for own in moves.iter().filter(|own| own.to != FAR_OUT) {
        let Step(step) = own.to else {
            let help = "write the move to the fixed state with `->`";
            return beyond_method("with `<->`, one state would move to infinitely many", help);
        };
        if moves.iter().any(|other| other.to == Step(-step)) {
            return Err(errors::both_orders("each pair", own.at.span).into());
        }
        machine.frontier().go_past(tail.state(-1) + step);
        let weight = tail.shifted(&own.weight, -tail.sign * step, machine.budget);
        back.push(Move { to: Step(-step), weight: weight.map_err(Fault::from)?, at: own.at });
    }
    Ok(back)
}

/// The entries that moves add up to, if they are in the order of their destinations.
fn summed(moves: Vec<Move<Destination>>) -> Moves {
    let weights = moves.into_iter().map(|own| (own.to, own.weight));
    weights.coalesce(|a, b| if a.0 == b.0 { Ok((a.0, &a.1 + &b.1)) } else { Err((a, b)) }).collect()
}
