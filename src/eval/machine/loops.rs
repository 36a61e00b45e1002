//! The clauses of loops and rules.

use super::Machine;
use super::meter::{LEAST_PASS_COST, least_loop_work, pass_cost};
use super::random::Proviso;
use crate::chain::Shape;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::code::{Clause, Clauses, Code, Pattern};
use crate::eval::errors::codes;
use crate::eval::halt::{Halt, Outcome};
use crate::eval::values::Datum;
use crate::proof::Op;

/// Whether a loop goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    Stop,
}

impl Machine<'_> {
    /// Calls `visit` for each binding that the clauses allow. `parts` has one code for each.
    #[inline]
    pub fn each(
        &mut self,
        clauses: &Clauses,
        parts: &[Code],
        visit: &mut impl FnMut(&mut Self) -> Outcome<Flow>,
    ) -> Outcome<Flow> {
        self.meter.pay(clauses.cost)?;
        self.descend(clauses, 0, parts, visit)
    }

    /// The same for the clauses from `at` on.
    #[inline(always)]
    fn descend<F: FnMut(&mut Self) -> Outcome<Flow>>(
        &mut self,
        clauses: &Clauses,
        at: usize,
        parts: &[Code],
        visit: &mut F,
    ) -> Outcome<Flow> {
        if at == clauses.roles.len() { visit(self) } else { self.clause(clauses, at, parts, visit) }
    }

    fn clause<F: FnMut(&mut Self) -> Outcome<Flow>>(
        &mut self,
        clauses: &Clauses,
        at: usize,
        parts: &[Code],
        visit: &mut F,
    ) -> Outcome<Flow> {
        let code = &parts[at];
        let pattern = match &clauses.roles[at] {
            Clause::If if self.is_logging() => {
                let test = self.value(code)?;
                if self.inspect().is_random(&test) {
                    return self.providing(Proviso::If(test), clauses, at, parts, visit);
                }
                let holds = self.as_condition(test, code)?;
                return if holds {
                    self.descend(clauses, at + 1, parts, visit)
                } else {
                    Ok(Flow::Continue)
                };
            }
            Clause::If if !self.condition(code)? => return Ok(Flow::Continue),
            Clause::Matches(slot) if !self.matches(*slot, code)? => return Ok(Flow::Continue),
            Clause::If | Clause::Matches(_) => return self.descend(clauses, at + 1, parts, visit),
            Clause::Equals(pattern) => {
                let datum = self.value(code)?;
                self.bind(pattern, datum)?;
                let flow = self.descend(clauses, at + 1, parts, visit);
                return flow.map_err(|halt| self.with_bindings(halt, pattern));
            }
            Clause::Between(pattern) => {
                let ends = self.interval(code)?;
                let clock = self.apply(Op::Clock, &[], &[])?;
                self.bind(pattern, clock)?;
                return self.providing(
                    Proviso::Times(Op::Integral, ends),
                    clauses,
                    at,
                    parts,
                    visit,
                );
            }
            Clause::In(pattern)
                if self.is_logging()
                    && let Some(ends) = self.endless_range(code)? =>
            {
                let clock = self.apply(Op::Clock, &[], &[])?;
                self.bind(pattern, clock)?;
                return self.providing(Proviso::Times(Op::Total, ends), clauses, at, parts, visit);
            }
            Clause::In(pattern) => pattern,
        };
        let source = match code.constant() {
            Some(source) if !self.is_logging() && self.space.count(source).is_some() => source,
            _ => &self.collection(code)?,
        };
        let count = self.space.count(source).unwrap_or(0);
        let cost = pass_cost(source, clauses.cost);
        // If a logged loop proves long, it is computed instead, which may cost far less.
        let least = match self.is_logging() {
            true => LEAST_PASS_COST,
            false => cost.saturating_add(least_loop_work(self.space, clauses, at + 1, parts)),
        };
        let mut watch = self.meter.admit_loop(count, least, clauses.searches)?;
        if clauses.roles[at..].iter().any(|role| matches!(role, Clause::If)) {
            watch = self.meter.uneven(watch, count);
        }
        for place in 0..count {
            self.meter.pay_for_pass(cost, place, &mut watch)?;
            self.bind(pattern, self.space.item(source, place))?;
            match self.descend(clauses, at + 1, parts, visit) {
                Ok(Flow::Continue) => {}
                Ok(Flow::Stop) => return Ok(Flow::Stop),
                Err(halt) => return Err(self.with_bindings(halt, pattern)),
            }
        }
        Ok(Flow::Continue)
    }

    /// Goes on past a clause that the path of a chain decides.
    #[cold]
    fn providing<F: FnMut(&mut Self) -> Outcome<Flow>>(
        &mut self,
        proviso: Proviso,
        clauses: &Clauses,
        at: usize,
        parts: &[Code],
        visit: &mut F,
    ) -> Outcome<Flow> {
        self.provisos.push(proviso);
        let flow = self.descend(clauses, at + 1, parts, visit);
        self.provisos.pop();
        flow
    }

    /// A sequence or set to run over.
    pub fn collection(&mut self, code: &Code) -> Outcome<Datum> {
        let datum = self.value(code)?;
        let datum = self.itemize(datum)?;
        let error = || self.inspect().expected("a set or sequence", &datum, code);
        match datum {
            _ if self.space.count(&datum).is_some() => Ok(datum),
            Datum::Integer(_) => Err(error().help("the numbers from 1 to n are `1..n`").into()),
            _ => Err(error().into()),
        }
    }

    fn matches(&mut self, slot: usize, code: &Code) -> Outcome<bool> {
        if let Some(constant) = code.constant() {
            return Ok(self.space.same(&self.frames[slot], constant));
        }
        let part = self.value(code)?;
        self.require_part_of_state(slot, &part, code)?;
        Ok(self.space.same(&self.frames[slot], &part))
    }

    /// Checks that a value is in the range of the state variable in a slot.
    pub fn require_part_of_state(&mut self, slot: usize, part: &Datum, code: &Code) -> Outcome<()> {
        let Shape::Product(factors) = self.space.states.shape() else { return Ok(()) };
        if self.space.states.is_reached() || factors[slot].rank(&self.export(part)?).is_some() {
            return Ok(());
        }
        let message =
            format!("no state has {} in place {}", self.inspect().describe(part), slot + 1);
        let error = Diagnostic::error(&codes::NOT_A_STATE, message);
        Err(error.label(code.span, "so this rule starts from no state").into())
    }

    #[inline(always)]
    pub fn bind(&mut self, pattern: &Pattern, datum: Datum) -> Outcome<()> {
        match pattern {
            Pattern::Variable(slot, _) => self.frames[*slot] = datum,
            Pattern::Tuple(span, patterns) => self.bind_items(patterns, datum, *span)?,
        }
        Ok(())
    }

    fn bind_items(&mut self, patterns: &[Pattern], datum: Datum, span: Span) -> Outcome<()> {
        let opened = self.itemize(datum.clone())?;
        if opened.is_set()
            || self.inspect().kind(&datum) == "a set"
            || self.space.count(&opened) != Some(patterns.len() as u64)
        {
            let (found, len) = (self.inspect().describe(&datum), patterns.len());
            let message = format!("expected a sequence of {len} items, but found {found}");
            let error = Diagnostic::error(&codes::WRONG_KIND, message);
            return Err(error.label(span, format!("this names {len} items")).into());
        }
        let mut items = patterns.iter().zip(self.space.items(&opened));
        items.try_for_each(|(pattern, item)| self.bind(pattern, item))
    }

    /// The values of a pattern's variables, as in `k = 0`.
    pub fn bindings(&self, pattern: &Pattern) -> Vec<String> {
        let binding = |(slot, name)| self.inspect().binding(name, &self.frames[slot]);
        pattern.variables().into_iter().map(binding).collect()
    }

    #[cold]
    pub fn with_bindings(&self, mut halt: Box<Halt>, pattern: &Pattern) -> Box<Halt> {
        halt.bindings.splice(..0, self.bindings(pattern));
        halt
    }
}
