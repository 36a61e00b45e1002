//! All the rules of one kernel. The same code builds a row and, later, finds the lines behind it.

use super::{Move, Rest, Rule};
use crate::chain::{Matrix, MatrixBuilder, Pool, State, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::errors::{self, codes};
use crate::eval::halt::{At, Cause, Halt, Outcome};
use crate::eval::machine::{Machine, asks_for_cases};
use crate::eval::values::Datum;
use crate::limits::Budget;
use crate::number::Scalar;
use crate::syntax::Operator;
use num_integer::Integer;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Work units for storing one move.
const MOVE_COST: u64 = 60;

#[derive(Debug, Default)]
pub struct Plan {
    /// The rules that are run for each state.
    rules: Vec<Rule>,
    /// The moves of all other rules; in the order of their rows, once the plan is closed.
    listed: Vec<Listed>,
    weights: Pool,
    rests: Vec<(State, Rest)>,
    /// Where each row is written, if the kernel is written as a matrix.
    pub rows: Vec<Span>,
}

#[derive(Clone, Copy, Debug)]
struct Listed {
    from: State,
    to: State,
    weight: u32,
    span: Span,
    rule: u32,
    written: bool,
}

/// The moves out of one state.
#[derive(Debug, Default)]
pub struct Row {
    pub moves: Vec<Move>,
    rest: Option<Rest>,
    /// Where its `rest` is written and what that came to, once the row is complete.
    pub remainder: Option<(Span, Scalar)>,
    large_bytes: u64,
}

impl Row {
    #[inline]
    pub fn add(&mut self, step: Move, budget: &Budget) -> Outcome<()> {
        if step.weight.as_words().is_none() || self.moves.len() == self.moves.capacity() {
            self.large_bytes += step.weight.bytes();
            let room = 2 * (self.moves.capacity() * size_of::<Move>()) as u64;
            budget.allow_transitions(self.moves.len() as u64)?;
            budget.allow_bytes(self.large_bytes + room)?;
        }
        self.moves.push(step);
        Ok(())
    }

    pub fn add_rest(&mut self, rest: Rest) -> Outcome<()> {
        match &self.rest {
            None => {
                self.rest = Some(rest);
                Ok(())
            }
            Some(first) => Err(errors::rest_twice(first.span, rest.span).into()),
        }
    }

    #[inline]
    fn clear(&mut self) {
        self.moves.clear();
        (self.rest, self.remainder, self.large_bytes) = (None, None, 0);
    }

    /// Turns the `rest`, if there is one, into a move.
    #[inline]
    pub fn complete(&mut self, machine: &mut Machine) -> Outcome<()> {
        let Some(Rest { to, span }) = self.rest.take() else { return Ok(()) };
        let weight = match word_remainder(&self.moves) {
            Some(weight) => weight,
            None => {
                let less = |left, step: &Move| {
                    machine.combine(Operator::Subtract, &left, &step.weight.clone().into(), &[])
                };
                let left = self.moves.iter().try_fold(Datum::Integer(1), less).at(span)?;
                left.scalar().expect("a difference of numbers is a number")
            }
        };
        if !weight.is_zero() {
            self.moves.push(Move {
                to: to?,
                weight: weight.clone(),
                span,
                rule: 0,
                written: false,
            });
        }
        self.remainder = Some((span, weight));
        Ok(())
    }

    /// A written-out move, and a move of another rule to the same state.
    fn repeated(&mut self) -> Option<[&Move; 2]> {
        let first = self.moves.first()?.rule;
        let shared = self.moves.iter().any(|step| step.rule != first);
        if !shared || !self.moves.iter().any(|step| step.written) {
            return None;
        }
        self.moves.sort_by_key(|step| step.to);
        self.moves.chunk_by(|a, b| a.to == b.to).find_map(|same| {
            let written = same.iter().find(|step| step.written)?;
            Some([written, same.iter().find(|step| step.rule != written.rule)?])
        })
    }
}

/// 1 minus the weights, over a common denominator, unless that outgrows a machine word.
#[inline]
fn word_remainder(moves: &[Move]) -> Option<Scalar> {
    let (mut left, mut whole) = (1_i64, 1_i64);
    for step in moves {
        let (mut top, bottom) = step.weight.as_words()?;
        if bottom != whole {
            if whole % bottom != 0 {
                let factor = bottom / whole.gcd(&bottom);
                (left, whole) = (left.checked_mul(factor)?, whole.checked_mul(factor)?);
            }
            top = top.checked_mul(whole / bottom)?;
        }
        left = left.checked_sub(top)?;
    }
    Scalar::from(left).over(&whole.into())
}

impl Plan {
    /// Lists one move. One of weight 0 is dropped.
    pub fn list(&mut self, from: State, step: Move, budget: &Budget) -> Outcome<()> {
        let Move { to, weight, span, rule, written } = step;
        if weight.as_words().is_none() {
            budget.store(weight.bytes())?;
        }
        if self.listed.len() == self.listed.capacity() {
            budget.allow_transitions(self.listed.len() as u64)?;
            budget.store((self.listed.capacity() * size_of::<Listed>()) as u64)?;
        }
        if !weight.is_zero() {
            self.listed.push(Listed {
                from,
                to,
                weight: self.weights.id(weight),
                span,
                rule,
                written,
            });
        }
        Ok(())
    }

    pub fn list_rest(&mut self, from: State, rest: Rest, budget: &Budget) -> Outcome<()> {
        budget.store(if rest.to.is_ok() { 64 } else { 1024 })?;
        self.rests.push((from, rest));
        Ok(())
    }

    pub fn add(&mut self, rule: Rule, machine: &mut Machine) -> Outcome<()> {
        if rule.is_per_state() && !rule.both_ways {
            self.rules.push(rule);
            return Ok(());
        }
        let (first, budget) = (self.listed.len(), machine.budget);
        let listed = rule.run_all(machine, &mut |from, row| {
            row.moves.drain(..).try_for_each(|step| self.list(from, step, budget))?;
            row.rest.take().map_or(Ok(()), |rest| self.list_rest(from, rest, budget))
        });
        match listed {
            Err(halt) if asks_for_cases(&halt) => {
                self.listed.truncate(first);
                self.list_by_cases(&rule, machine, halt)?;
            }
            listed => listed?,
        }
        if rule.both_ways { self.mirror(first, machine).at(rule.span) } else { Ok(()) }
    }

    /// Lists the moves of a rule whose condition depends on the parameters, as piecewise formulas.
    fn list_by_cases(
        &mut self,
        rule: &Rule,
        machine: &mut Machine,
        halt: Box<Halt>,
    ) -> Outcome<()> {
        if rule.rests().next().is_some() {
            return Err(halt);
        }
        let (budget, span) = (machine.budget, rule.span);
        let (matrix, _) = matrix_by_cases(machine, halt, |machine| {
            let mut part = Self::default();
            rule.run_all(machine, &mut |from, row| {
                row.moves.drain(..).try_for_each(|step| part.list(from, step, budget))
            })?;
            part.close();
            part.build(machine)
        })?;
        for from in matrix.states() {
            for (to, weight) in matrix.row(from) {
                self.list(
                    from,
                    Move { to, weight: weight.clone(), span, rule: span.start, written: false },
                    budget,
                )?;
            }
        }
        Ok(())
    }

    /// Adds the way back for each move of a `<->` rule, which are those from `first` on.
    fn mirror(&mut self, first: usize, machine: &Machine) -> Outcome<()> {
        let given = first..self.listed.len();
        self.listed[given.clone()].sort_by_key(|step| (step.from, step.to));
        for place in given.clone() {
            let Listed { from, to, weight, span, rule, written } = self.listed[place];
            if from == to {
                continue;
            }
            let pair = |step: &Listed| (step.from, step.to);
            if self.listed[given.clone()].binary_search_by_key(&(to, from), pair).is_ok() {
                let [from, to] = [from, to].map(|end| errors::state(&machine.space.states, end));
                return Err(errors::both_orders(&format!("the pair {from} <-> {to}"), span).into());
            }
            let weight = self.weights.value(weight).clone();
            self.list(to, Move { to: from, weight, span, rule, written }, machine.budget)?;
        }
        Ok(())
    }

    /// To be called once every rule is added.
    pub fn close(&mut self) {
        if !self.listed.is_sorted_by_key(|step| step.from) {
            self.listed.sort_unstable_by_key(|step| (step.from, step.span));
        }
        self.rests.sort_by_key(|(from, _)| *from);
    }

    /// Whether some rule is run for each state, so that one slip may spoil many rows.
    pub fn is_general(&self) -> bool {
        !self.rules.is_empty()
    }

    /// The moves out of one state, with the places that they are written.
    pub fn row(&self, machine: &mut Machine, state: State) -> Outcome<Row> {
        let mut row = Row::default();
        self.reserve(machine);
        self.fill(machine, state, &mut row).map(|()| row)
    }

    fn reserve(&self, machine: &mut Machine) {
        machine.reserve(self.rules.iter().map(|rule| rule.slots).max().unwrap_or(0));
    }

    #[inline]
    fn fill(&self, machine: &mut Machine, state: State, row: &mut Row) -> Outcome<()> {
        row.clear();
        if let Some(first) = self.rules.first() {
            first.enter(machine, state)?;
            self.rules.iter().try_for_each(|rule| rule.run(machine, state, row))?;
        }
        if !self.listed.is_empty() || !self.rests.is_empty() {
            self.fill_listed(machine, state, row)?;
        }
        row.complete(machine)
    }

    fn fill_listed(&self, machine: &Machine, state: State, row: &mut Row) -> Outcome<()> {
        let listed = &self.listed[self.listed.partition_point(|step| step.from < state)..];
        for step in listed.iter().take_while(|step| step.from == state) {
            let Listed { to, span, rule, written, .. } = *step;
            row.moves.push(Move {
                to,
                weight: self.weights.value(step.weight).clone(),
                span,
                rule,
                written,
            });
        }
        let rests = &self.rests[self.rests.partition_point(|(from, _)| *from < state)..];
        for (_, rest) in rests.iter().take_while(|(from, _)| *from == state) {
            row.add_rest(rest.clone())?;
        }
        row.repeated().map_or(Ok(()), |moves| Err(given_twice(machine, state, moves).into()))
    }

    /// [`Plan::build`], once for each case if a rule's condition depends on the parameters.
    pub fn build_by_cases(&self, machine: &mut Machine) -> Outcome<(Matrix, Option<State>)> {
        match self.build(machine) {
            Err(halt) if asks_for_cases(&halt) => {
                matrix_by_cases(machine, halt, |machine| self.build(machine))
            }
            built => built,
        }
    }

    /// The matrix, and the least state that has a negative move, even if another cancels it.
    fn build(&self, machine: &mut Machine) -> Outcome<(Matrix, Option<State>)> {
        let (space, budget, size) = (machine.space, machine.budget, machine.space.states.len());
        let negative = AtomicU32::new(State::MAX);
        let (_, parallel) = machine.probe(size as u64, |machine| self.row(machine, 0))?;
        let spread = parallel.then(|| {
            Matrix::from_blocks(size, budget, |states, builder| {
                self.build_rows(&mut Machine::worker(space, budget), states, builder, &negative)
            })
        });
        let alone = |halt: &Halt| matches!(halt.cause, Cause::NeedsProver);
        let matrix = match spread.filter(|built| !built.as_ref().is_err_and(|halt| alone(halt))) {
            Some(built) => built?,
            None => {
                let mut builder = MatrixBuilder::default();
                self.build_rows(machine, space.states.states(), &mut builder, &negative)?;
                builder.finish()
            }
        };
        Ok((matrix, Some(negative.into_inner()).filter(|&state| state != State::MAX)))
    }

    fn build_rows(
        &self,
        machine: &mut Machine,
        states: Range<State>,
        builder: &mut MatrixBuilder,
        negative: &AtomicU32,
    ) -> Outcome<()> {
        let (mut row, mut last) = (Row::default(), None);
        self.reserve(machine);
        for state in states {
            self.fill(machine, state, &mut row)?;
            machine.pay(MOVE_COST * row.moves.len() as u64)?;
            for step in &row.moves {
                let words = step.weight.as_words();
                let id = match last {
                    Some((same, id)) if Some(same) == words => id,
                    _ => {
                        if step.weight.sign().is_some_and(|sign| sign.is_lt()) {
                            negative.fetch_min(state, Relaxed);
                        }
                        builder.id(step.weight.clone())
                    }
                };
                last = words.map(|words| (words, id));
                builder.push_id(step.to, id);
            }
            builder.end_row();
            if state % 64 == 0 || row.large_bytes > 4096 {
                machine.budget.allow_transitions(builder.stored() as u64)?;
                machine.budget.allow_bytes(builder.bytes())?;
            }
        }
        machine.settle()
    }
}

/// Joins what `build` gives in each case of the parameters.
fn matrix_by_cases(
    machine: &mut Machine,
    halt: Box<Halt>,
    build: impl Fn(&mut Machine) -> Outcome<(Matrix, Option<State>)>,
) -> Outcome<(Matrix, Option<State>)> {
    let mut negative = None;
    let joined = machine.by_cases(halt, |machine| {
        let (matrix, found) = build(machine)?;
        negative = negative.or(found);
        Ok(matrix.into())
    })?;
    let Value::Matrix(matrix) = joined else { unreachable!("matrices join into a matrix") };
    Ok((Matrix::clone(&matrix), negative))
}

fn given_twice(machine: &Machine, from: State, mut moves: [&Move; 2]) -> Diagnostic {
    moves.sort_by_key(|step| step.span);
    let [first, second] = moves;
    let name = |state| errors::state(&machine.space.states, state);
    let message = format!("the move {} -> {} is given twice", name(from), name(first.to));
    Diagnostic::error(&codes::GIVEN_TWICE, message)
        .label(second.span, format!("given again, as {}", errors::number(&second.weight)))
        .label(first.span, format!("first given as {}", errors::number(&first.weight)))
        .help("if one replaces the other, remove it or keep it away with `if`; if they add up, write their sum once")
}
