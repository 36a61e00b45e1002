//! Rules on a finite space: each row is built in turn, on all cores, into a matrix.

use super::negative::{Suspects, may_be_negative};
use super::row::{Endpoint, Move, Provenance, Row};
use super::{Plan, Rule};
use crate::chain::{Matrix, MatrixBuilder, State, Value};
use crate::diagnostic::Diagnostic;
use crate::eval::code::Code;
use crate::eval::errors::codes;
use crate::eval::halt::{At, Halt, Outcome};
use crate::eval::machine::{Machine, asks_for_cases};
use crate::eval::program::Program;
use crate::eval::values::Datum;
use crate::number::Scalar;
use std::ops::Range;

/// Work units for storing one move.
pub(super) const MOVE_COST: u64 = 60;

impl Endpoint for State {
    #[inline]
    fn evaluate(machine: &mut Machine, code: &Code, from: Option<Self>) -> Outcome<Self> {
        let datum = machine.value(code)?;
        match machine.space.state(&datum) {
            Some(state) => Ok(state),
            None if machine.met.is_some() => machine.meet(&datum).at(code.span),
            None => Err(off_the_edge(machine, from, &datum, code)),
        }
    }

    #[inline]
    fn weigh(machine: &mut Machine, code: &Code) -> Outcome<Scalar> {
        machine.number(code)
    }

    #[inline]
    fn datum(self, machine: &Machine) -> Datum {
        match machine.met.as_ref().zip(self.checked_sub(machine.space.enrolled_count())) {
            Some((met, place)) => met.keys()[place as usize].datum(machine.space),
            None => machine.space.datum(self),
        }
    }

    fn number(self, _: i64) -> i64 {
        self.into()
    }
}

impl Plan {
    /// Has a program give the moves.
    pub fn follow(&mut self, mut program: Program, machine: &mut Machine) {
        program.fold(machine);
        self.program = Some(program);
    }

    pub fn add(&mut self, rule: Rule, machine: &mut Machine) -> Outcome<()> {
        if rule.is_per_state() && !rule.both_ways {
            self.rules.push(rule);
            return Ok(());
        }
        let first = self.listed.len();
        match self.list_rule(&rule, machine, machine.space.states.states()) {
            Err(halt) if asks_for_cases(&halt) && rule.first_rest().is_none() => {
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
        let matrix = matrix_by_cases(machine, halt, |machine| {
            let mut part = Self::summing_to(self.total);
            part.implies_diagonal = self.implies_diagonal;
            part.list_rule(rule, machine, machine.space.states.states())?;
            part.close();
            let matrix = part.build(machine)?;
            self.negative = self.negative.take().or(part.negative);
            Ok(matrix)
        })?;
        let at =
            Provenance { span: rule.span, rule: rule.span.start, explicit: !rule.is_general() };
        for from in matrix.states() {
            for (to, weight) in matrix.row(from) {
                self.list(from, Move { to, weight: weight.clone(), at }, machine.budget)?;
            }
        }
        Ok(())
    }

    /// Closes the plan, and builds its matrix: once for each case if a rule's condition depends on
    /// the parameters.
    pub fn finish(&mut self, machine: &mut Machine) -> Outcome<Matrix> {
        self.close();
        match self.build(machine) {
            Err(halt) if asks_for_cases(&halt) => {
                matrix_by_cases(machine, halt, |machine| self.build(machine))
            }
            built => built,
        }
    }

    fn build(&mut self, machine: &mut Machine) -> Outcome<Matrix> {
        let (space, budget, size) = (machine.space, machine.budget, machine.space.states.len());
        let per_state = self.rules.iter().map(|rule| rule.least_work(machine));
        budget.allow_work(per_state.fold(0, u64::saturating_add).saturating_mul(size as u64))?;
        let suspects = Suspects::new();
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
        self.negative = self.negative.take().or_else(|| suspects.first_negative(machine, None));
        Ok(matrix)
    }

    fn build_rows(
        &self,
        machine: &mut Machine,
        states: Range<State>,
        builder: &mut MatrixBuilder,
        suspects: &Suspects<State>,
    ) -> Outcome<()> {
        let (mut row, mut last) = (Row::of(Vec::new()), None);
        self.reserve(machine);
        let left = machine.space.states.len() as u64 - u64::from(states.start);
        let mut watch = machine.meter.uneven(machine.meter.admit_loop(left, 0, false)?, left);
        for (done, state) in (1..).zip(states) {
            self.fill(machine, state, &mut row)?;
            machine.meter.pay_for_pass(MOVE_COST * row.moves.len() as u64, done, &mut watch)?;
            let mut is_suspect = false;
            for own in &row.moves {
                let words = own.weight.as_words();
                let id = match last {
                    Some((same, id)) if Some(same) == words => id,
                    _ => {
                        is_suspect |= may_be_negative(&own.weight);
                        builder.id(own.weight.clone())
                    }
                };
                last = words.map(|words| (words, id));
                builder.push_id(own.to, id);
            }
            builder.end_row();
            // A program has checked each chance as it went.
            if is_suspect && self.program.is_none() {
                suspects.note(state, &mut row.moves);
            }
            if state % 64 == 0 || row.large_bytes > 4096 {
                machine.budget.allow_transitions(builder.stored() as u64)?;
                machine.budget.allow_bytes(builder.bytes())?;
            }
        }
        machine.meter.settle()
    }
}

/// Joins what `build` gives in each case of the parameters.
fn matrix_by_cases(
    machine: &mut Machine,
    halt: Box<Halt>,
    mut build: impl FnMut(&mut Machine) -> Outcome<Matrix>,
) -> Outcome<Matrix> {
    let joined = machine.by_cases(halt, |machine| build(machine).map(Value::from))?;
    let Value::Matrix(matrix) = joined else { unreachable!("matrices join into a matrix") };
    Ok(Matrix::clone(&matrix))
}

#[cold]
fn off_the_edge(machine: &mut Machine, from: Option<State>, to: &Datum, code: &Code) -> Box<Halt> {
    let from = from.filter(|_| !code.is_closed()).map(|from| machine.space.datum(from));
    let Some(from) = from.filter(|from| machine.inspect().kind(from) == machine.inspect().kind(to))
    else {
        return machine.not_a_state(to, code);
    };
    let (from, to) = (machine.inspect().describe(&from), machine.inspect().describe(to));
    let help = match machine.space.datum(0).is_sequence() {
        true => {
            "guard the move with `if … in states`; a `rest` can then keep its probability in the row"
        }
        false => {
            "guard the move with `if`, stop it at the edge with `min` or `max`, or wrap it round with `mod`"
        }
    };
    Diagnostic::error(
        &codes::NOT_A_STATE,
        format!("the move from {from} goes to {to}, which is not a state"),
    )
    .label(code.span, format!("this is {to}"))
    .help(help)
    .into()
}
