//! All that feeds the rows of one kernel. The same code builds a row and, later, finds the lines
//! behind it.

use super::row::{Endpoint, Move, Provenance, Rest, Row};
use super::{NegativeMove, Rule};
use crate::chain::{Pool, State, Value};
use crate::diagnostic::Span;
use crate::eval::errors;
use crate::eval::halt::{Halt, Outcome};
use crate::eval::machine::{Machine, asks_for_cases};
use crate::eval::program::Program;
use crate::eval::values::Chance;
use crate::limits::Budget;
use crate::number::Scalar;
use crate::proof::Time;
use std::collections::BTreeMap;

const LISTED_BYTES: u64 = 28;

#[derive(Debug)]
pub struct Plan<E = State> {
    /// What a `rest` makes its row sum to.
    pub(super) total: i64,
    /// Whether the moves are rates, from which the diagonal follows.
    pub(super) implies_diagonal: bool,
    /// The `->` rules that are run for each state.
    pub(super) rules: Vec<Rule>,
    /// If there is one, it gives all the moves.
    pub program: Option<Program>,
    /// All other moves; in the order of their rows, once the plan is closed.
    pub(super) listed: Vec<Listed<E>>,
    pub(super) weights: Pool,
    pub(super) rests: Vec<(E, Rest<E>)>,
    /// Whether an explicit move has weight 0.
    has_zeros: bool,
    /// The first move that is negative, though the entry that it adds to may not be.
    pub negative: Option<NegativeMove>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Listed<E> {
    pub from: E,
    pub to: E,
    /// Its id among the plan's weights.
    pub weight: u32,
    pub at: Provenance,
}

/// A move or mass that needs no rule to be run: its state, its weight (`None` for `rest`) and the
/// place of that.
pub type Given = (State, Option<Scalar>, Span);

impl Plan {
    /// Lists an entry of a matrix, or an explicit move of the rule that starts at `rule`.
    pub fn give(
        &mut self,
        from: State,
        (to, weight, span): Given,
        rule: Option<Span>,
        budget: &Budget,
    ) -> Outcome<()> {
        let at =
            Provenance { span, rule: rule.map_or(0, |rule| rule.start), explicit: rule.is_some() };
        match weight {
            Some(weight) => self.list(from, Move { to, weight, at }, budget),
            None => self.list_rest(from, Rest { to: Ok(to), span }, budget),
        }
    }
}

impl<E: Endpoint> Plan<E> {
    pub fn summing_to(total: i64) -> Self {
        let (rules, listed, weights, rests) = Default::default();
        let (implies_diagonal, has_zeros, program, negative) = Default::default();
        Self {
            total,
            implies_diagonal,
            rules,
            program,
            listed,
            weights,
            rests,
            has_zeros,
            negative,
        }
    }

    /// For the rules of a chain in this time.
    pub fn of_rules(time: Time) -> Self {
        Self { implies_diagonal: time == Time::Continuous, ..Self::summing_to(time.row_total()) }
    }

    /// Adds to the moves out of a state the entry that they leave open.
    #[inline]
    pub(super) fn complete(&self, machine: &mut Machine, from: E, row: &mut Row<E>) -> Outcome<()> {
        if self.implies_diagonal {
            return row.imply_diagonal(machine, from);
        }
        row.complete(machine, self.total)
    }

    /// Lists one move. One of weight 0 is dropped, unless it is explicit: then it may be meant
    /// to cancel another rule's.
    pub(super) fn list(
        &mut self,
        from: E,
        Move { to, weight, at }: Move<E>,
        budget: &Budget,
    ) -> Outcome<()> {
        if weight.as_words().is_none() {
            budget.store(weight.bytes())?;
        }
        if self.listed.len() == self.listed.capacity() {
            budget.allow_transitions(self.listed.len() as u64)?;
            budget.store(self.listed.capacity() as u64 * LISTED_BYTES)?;
        }
        if at.explicit || !weight.is_zero() {
            self.has_zeros |= weight.is_zero();
            self.listed.push(Listed { from, to, weight: self.weights.id(weight), at });
        }
        Ok(())
    }

    fn list_rest(&mut self, from: E, rest: Rest<E>, budget: &Budget) -> Outcome<()> {
        budget.store(if rest.to.is_ok() { 64 } else { 1024 })?;
        self.rests.push((from, rest));
        Ok(())
    }

    /// Lists the moves of a rule, out of `states` if it is run for each state.
    pub(super) fn list_rule(
        &mut self,
        rule: &Rule,
        machine: &mut Machine,
        states: impl IntoIterator<Item = E>,
    ) -> Outcome<()> {
        let budget = machine.budget;
        rule.run_all(machine, states, |from, row| {
            row.moves.drain(..).try_for_each(|own| self.list(from, own, budget))?;
            row.rest.take().map_or(Ok(()), |rest| self.list_rest(from, rest, budget))
        })
    }

    /// Adds the way back for each move of some `<->` rules, which are those listed from `first` on.
    pub(super) fn mirror(&mut self, first: usize, machine: &Machine) -> Outcome<()> {
        let (given, key) =
            (first..self.listed.len(), |own: &Listed<E>| (own.at.rule, own.from, own.to));
        self.listed[given.clone()].sort_by_key(key);
        for place in given.clone() {
            let Listed { from, to, weight, at } = self.listed[place];
            if from == to {
                continue;
            }
            if self.listed[given.clone()].binary_search_by_key(&(at.rule, to, from), key).is_ok() {
                let [from, to] =
                    [from, to].map(|end| errors::numbered(machine.space, end.number(0)));
                return Err(
                    errors::both_orders(&format!("the pair {from} <-> {to}"), at.span).into()
                );
            }
            let weight = self.weights.value(weight).clone();
            self.list(to, Move { to: from, weight, at }, machine.budget)?;
        }
        Ok(())
    }

    /// To be called once every rule is added.
    pub fn close(&mut self) {
        if !self.listed.is_sorted_by_key(|own| own.from) {
            self.listed.sort_unstable_by_key(|own| (own.from, own.at.span));
        }
        self.rests.sort_by_key(|(from, _)| *from);
    }

    /// Whether some rule is run for each state, so that one slip may spoil many rows.
    pub fn is_general(&self) -> bool {
        !self.rules.is_empty() || self.program.is_some()
    }

    /// The moves out of one state, with the places that they are written.
    pub fn row(&self, machine: &mut Machine, state: E) -> Outcome<Row<E>> {
        let mut row = Row::of(Vec::new());
        self.reserve(machine);
        self.fill(machine, state, &mut row).map(|()| row)
    }

    pub(super) fn reserve(&self, machine: &mut Machine) {
        let slots = self.rules.iter().map(|rule| rule.slots);
        machine
            .frames
            .reserve(slots.chain(self.program.as_ref().map(|own| own.slots)).max().unwrap_or(0));
    }

    /// [`Plan::row`], into a row that is used again, on a machine that has room reserved.
    #[inline]
    pub(super) fn fill(&self, machine: &mut Machine, state: E, row: &mut Row<E>) -> Outcome<()> {
        if self.program.is_some() {
            return self.fill_by_cases(machine, state, row);
        }
        self.fill_once(machine, state, row)
    }

    /// [`Plan::fill`]. If the moves depend on the parameters, each weight is a formula with cases.
    #[inline]
    pub(super) fn fill_by_cases(
        &self,
        machine: &mut Machine,
        state: E,
        row: &mut Row<E>,
    ) -> Outcome<()> {
        match self.fill_once(machine, state, row) {
            Err(halt) if asks_for_cases(&halt) => self.join_cases(machine, state, row, halt),
            filled => filled,
        }
    }

    /// The cases are gone through twice: to see where any of them leads, and for the weights.
    #[cold]
    fn join_cases(
        &self,
        machine: &mut Machine,
        state: E,
        row: &mut Row<E>,
        halt: Box<Halt>,
    ) -> Outcome<()> {
        let mut ends = BTreeMap::new();
        machine.by_cases(halt.clone(), |machine| {
            self.fill_once(machine, state, row)?;
            ends.extend(row.moves.iter().map(|own| (own.to, own.at)));
            Ok(Value::Truth(true))
        })?;
        let joined = machine.by_cases(halt, |machine| {
            self.fill_once(machine, state, row)?;
            let mut sums: BTreeMap<_, _> = ends.keys().map(|&to| (to, Chance::ZERO)).collect();
            for own in row.moves.drain(..) {
                let sum = sums.entry(own.to).or_insert(Chance::ZERO);
                *sum = machine.plus(sum, &own.weight.into())?;
            }
            Ok(Value::Sequence(sums.values().map(|sum| sum.scalar().into()).collect()))
        })?;
        row.clear();
        let weights = joined.items().unwrap_or_default();
        ends.into_iter().zip(weights.iter().filter_map(Value::as_number)).try_for_each(
            |((to, at), weight)| row.add(Move { to, weight: weight.clone(), at }, machine.budget),
        )
    }

    #[inline]
    fn fill_once(&self, machine: &mut Machine, state: E, row: &mut Row<E>) -> Outcome<()> {
        row.clear();
        if let Some(program) = &self.program {
            return program.moves(machine, state, row);
        }
        if let Some(first) = self.rules.first() {
            first.enter(machine, state)?;
            self.rules.iter().try_for_each(|rule| rule.run(machine, state, row))?;
        }
        if !self.listed.is_empty() || !self.rests.is_empty() {
            self.fill_listed(machine, state, row)?;
        }
        self.complete(machine, state, row)
    }

    fn fill_listed(&self, machine: &mut Machine, state: E, row: &mut Row<E>) -> Outcome<()> {
        row.moves.extend(self.listed_from(state));
        let rests = &self.rests[self.rests.partition_point(|(from, _)| *from < state)..];
        for (_, rest) in rests.iter().take_while(|(from, _)| *from == state) {
            row.add_rest(rest.clone())?;
        }
        row.require_no_repeat(machine, state)?;
        if self.has_zeros {
            row.moves.retain(|own| !own.weight.is_zero());
        }
        Ok(())
    }

    pub(super) fn listed_from(&self, state: E) -> impl Iterator<Item = Move<E>> {
        let listed = &self.listed[self.listed.partition_point(|own| own.from < state)..];
        let own = listed.iter().take_while(move |own| own.from == state);
        own.map(|own| Move {
            to: own.to,
            weight: self.weights.value(own.weight).clone(),
            at: own.at,
        })
    }
}
