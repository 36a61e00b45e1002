//! All the rules of one kernel. The same code builds a row and, later, finds the lines behind it.

use super::negative::{NegativeMove, Suspects, may_be_negative};
use super::{Move, Rest, Row, Rule};
use crate::chain::{Matrix, MatrixBuilder, Pool, State, Value};
use crate::diagnostic::Span;
use crate::eval::errors;
use crate::eval::halt::{At, Halt, Outcome};
use crate::eval::machine::{Machine, asks_for_cases};
use crate::limits::Budget;
use std::ops::Range;

/// A matrix, and the first negative move that its entries may hide.
type Built = (Matrix, Option<NegativeMove>);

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
    /// Whether a written-out move has weight 0.
    has_zeros: bool,
    /// Found in a rule that is listed as the sums of its moves.
    negative: Option<NegativeMove>,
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

impl Plan {
    /// Lists one move. One of weight 0 is dropped, unless it is written out: then it may be meant
    /// to cancel another rule's.
    pub fn list(&mut self, from: State, step: Move, budget: &Budget) -> Outcome<()> {
        let Move { to, weight, span, rule, written } = step;
        if weight.as_words().is_none() {
            budget.store(weight.bytes())?;
        }
        if self.listed.len() == self.listed.capacity() {
            budget.allow_transitions(self.listed.len() as u64)?;
            budget.store((self.listed.capacity() * size_of::<Listed>()) as u64)?;
        }
        if written || !weight.is_zero() {
            self.has_zeros |= weight.is_zero();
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
        let first = self.listed.len();
        match self.list_rule(&rule, machine) {
            Err(halt) if asks_for_cases(&halt) => {
                self.listed.truncate(first);
                self.list_by_cases(&rule, machine, halt)?;
            }
            listed => listed?,
        }
        if rule.both_ways { self.mirror(first, machine).at(rule.span) } else { Ok(()) }
    }

    fn list_rule(&mut self, rule: &Rule, machine: &mut Machine) -> Outcome<()> {
        let budget = machine.budget;
        rule.run_all(machine, &mut |from, row| {
            row.moves.drain(..).try_for_each(|step| self.list(from, step, budget))?;
            row.rest.take().map_or(Ok(()), |rest| self.list_rest(from, rest, budget))
        })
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
        let (matrix, negative) = matrix_by_cases(machine, halt, |machine| {
            let mut part = Self::default();
            part.list_rule(rule, machine)?;
            part.close();
            part.build(machine)
        })?;
        self.negative = self.negative.take().or(negative);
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
        if let Some(moves) = row.repeated() {
            let ends = [state, moves[0].to].map(|end| errors::state(&machine.space.states, end));
            return Err(
                errors::move_twice(ends, moves.map(|step| (step.span, &step.weight))).into()
            );
        }
        if self.has_zeros {
            row.moves.retain(|step| !step.weight.is_zero());
        }
        Ok(())
    }

    /// [`Plan::build`], once for each case if a rule's condition depends on the parameters.
    pub fn build_by_cases(&self, machine: &mut Machine) -> Outcome<Built> {
        match self.build(machine) {
            Err(halt) if asks_for_cases(&halt) => {
                matrix_by_cases(machine, halt, |machine| self.build(machine))
            }
            built => built,
        }
    }

    fn build(&self, machine: &mut Machine) -> Outcome<Built> {
        let (space, budget, size) = (machine.space, machine.budget, machine.space.states.len());
        let per_state = self.rules.iter().map(|rule| rule.least_work(machine));
        budget.allow_work(per_state.fold(0, u64::saturating_add).saturating_mul(size as u64))?;
        let suspects = Suspects::default();
        let (_, parallel) = machine.probe(size as u64, |machine| self.row(machine, 0))?;
        let spread = parallel.then(|| {
            Matrix::from_blocks(size, budget, |states, builder| {
                self.build_rows(&mut Machine::worker(space, budget), states, builder, &suspects)
            })
        });
        let matrix =
            match spread.filter(|built| !built.as_ref().is_err_and(|halt| halt.needs_prover())) {
                Some(built) => built?,
                None => {
                    let mut builder = MatrixBuilder::default();
                    self.build_rows(machine, space.states.states(), &mut builder, &suspects)?;
                    builder.finish()
                }
            };
        Ok((matrix, self.negative.clone().or_else(|| suspects.first_negative(machine))))
    }

    fn build_rows(
        &self,
        machine: &mut Machine,
        states: Range<State>,
        builder: &mut MatrixBuilder,
        suspects: &Suspects,
    ) -> Outcome<()> {
        let (mut row, mut last) = (Row::default(), None);
        self.reserve(machine);
        for state in states {
            self.fill(machine, state, &mut row)?;
            machine.pay(MOVE_COST * row.moves.len() as u64)?;
            let mut is_suspect = false;
            for step in &row.moves {
                let words = step.weight.as_words();
                let id = match last {
                    Some((same, id)) if Some(same) == words => id,
                    _ => {
                        is_suspect |= may_be_negative(&step.weight);
                        builder.id(step.weight.clone())
                    }
                };
                last = words.map(|words| (words, id));
                builder.push_id(step.to, id);
            }
            builder.end_row();
            if is_suspect {
                suspects.note(state, &mut row.moves);
            }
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
    build: impl Fn(&mut Machine) -> Outcome<Built>,
) -> Outcome<Built> {
    let mut negative = None;
    let joined = machine.by_cases(halt, |machine| {
        let (matrix, found) = build(machine)?;
        negative = negative.take().or(found);
        Ok(matrix.into())
    })?;
    let Value::Matrix(matrix) = joined else { unreachable!("matrices join into a matrix") };
    Ok((Matrix::clone(&matrix), negative))
}
