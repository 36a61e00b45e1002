//! A function of the state, as the vector of its values.

use super::{Machine, Mode, least_work};
use crate::chain::countable::{Countable, Line, Masses};
use crate::chain::{Pool, State, Table, Value, Vector};
use crate::diagnostic::Diagnostic;
use crate::eval::code::Function;
use crate::eval::errors::codes;
use crate::eval::halt::{At, Halt, Outcome};
use crate::eval::values::Datum;
use crate::number::Scalar;
use crate::proof::{Fault, Node, Op};
use std::sync::Arc;

/// Stands for infinity among the ids of a vector's values.
const INFINITE: u32 = u32::MAX;

/// Whether so many of the first values differ that looking for repeats costs more than it saves.
fn is_varied(pool: &Pool, seen: usize, count: usize) -> bool {
    seen == 1 << 15
        && count <= 1 << 21
        && 4 * pool.len() > 3 * seen
        && pool.bytes() < 64 * pool.len() as u64
}

impl Machine<'_> {
    /// The vector that a function stands for, under its name. It serves every case.
    #[inline(never)]
    pub(super) fn vector_of(&mut self, function: &Function) -> Outcome<Datum> {
        if let Some(&node) = function.vector.get() {
            return self.adopt(node);
        }
        let case = self.case.take();
        let literal = self.tabulate(function);
        self.case = case;
        let node = self.prover()?.apply(Op::Define(function.name.clone()), &[literal?])?;
        self.adopt(*function.vector.get_or_init(|| node))
    }

    /// The list of a function's values, which need not be numbers.
    #[inline(never)]
    pub(super) fn labels_of(&mut self, function: &Function) -> Outcome<Datum> {
        let states = self.space.states.states();
        let numeric = self.vector_of(function);
        if numeric.is_ok() || states.is_empty() {
            return numeric;
        }
        let label = |this: &mut Self, state| this.invoke_at(function, this.space.datum(state));
        let labels = self.in_mode(Mode::Compute, |this| {
            states.map(|state| label(this, state)).collect::<Outcome<_>>()
        })?;
        let labels = self.sequence(labels).and_then(|labels| self.node(&labels))?;
        let node = self.prover()?.apply(Op::Define(function.name.clone()), &[labels])?;
        self.adopt(node)
    }

    /// A literal with a function's value at each state.
    pub fn tabulate(&mut self, function: &Function) -> Outcome<Node> {
        self.prover()?;
        if let Some(segment) = &self.space.segment {
            self.folded_body(function);
            return self.tabulate_sizes(segment, |this, state| this.at_state(function, state));
        }
        let values = match &self.space.line {
            Some(line) => self.countable_values(function, line)?,
            None => self.in_mode(Mode::Compute, |this| this.finite_values(function))?,
        };
        Ok(self.prover()?.literal(values)?)
    }

    fn finite_values(&mut self, function: &Function) -> Outcome<Value> {
        let (count, budget) = (self.space.states.len(), self.budget);
        let (mut pool, mut ids) = (Pool::default(), Vec::with_capacity(count));
        let (mut varied, mut bytes) = (Vec::new(), 0);
        let body = self.folded_body(function);
        self.meter.admit_loop(count as u64, least_work(self.space, body), false)?;
        let at_state = |machine: &mut Machine, state| {
            machine.at_state(function, machine.space.datum(state as State)).map(Some)
        };
        self.spread(count as u64, &at_state, |entry| {
            ids.push(entry.map_or(INFINITE, |number| {
                if !varied.is_empty() || is_varied(&pool, ids.len(), count) {
                    bytes += number.bytes();
                    varied.push(number);
                    return (pool.len() + varied.len() - 1) as u32;
                }
                pool.id(number)
            }));
            Ok(budget.allow_bytes(pool.bytes() + bytes + 4 * ids.len() as u64)?)
        })?;
        varied.splice(..0, pool.into_values());
        let pool = varied;
        if ids.contains(&INFINITE) {
            let entries = ids.iter().map(|&id| pool.get(id as usize).cloned()).collect();
            return Ok(Value::Table(Arc::new(Table { columns: None, entries })));
        }
        Ok(Vector::from_ids(ids, pool).expect("each id came from the pool").into())
    }

    /// Listed weights, and along each tail the ratio of one weight to the one before.
    fn countable_values(&mut self, function: &Function, line: &Line) -> Outcome<Value> {
        let (anchor, span) = (line.start.unwrap_or(0), function.body.code.span);
        let weight = |this: &mut Self, state: Scalar| -> Outcome<Scalar> {
            let weight = this.at_state(function, state.into())?;
            Ok(weight.ok_or(Fault::Undefined("an infinite weight"))?)
        };
        let (mut edges, mut tails) = (Vec::new(), Vec::new());
        for &sign in line.signs() {
            let ratio = |this: &mut Self| {
                let state = Scalar::from(this.tail().variable);
                let (own, next) =
                    (weight(this, state.clone())?, weight(this, &state + &sign.into())?);
                this.frontier().ratio(&own, &next)
            };
            let (ratio, tail) =
                self.on_tail(line.tail(anchor, sign), |this| ratio(this).at(span))?;
            edges.push(tail.from);
            tails.push(ratio);
        }
        let (first, last) = (edges.get(1).copied().unwrap_or(anchor), edges[0]);
        self.budget.allow_states((last - first + 1) as u64)?;
        let listed = |this: &mut Self, state: i64| {
            let weight = weight(this, state.into())?;
            this.budget.store(weight.bytes())?;
            this.frontier().rational(weight).at(span)
        };
        let all = |this: &mut Self| (first..=last).map(|state| listed(this, state)).collect();
        let (listed, _) = self.on_tail(line.tail(anchor, 1), all)?;
        Ok(Countable::Masses(Masses { line: line.clone(), first, listed, tails }).into())
    }

    /// `None` is infinity.
    fn at_state(&mut self, function: &Function, state: Datum) -> Outcome<Option<Scalar>> {
        match self.invoke_at(function, state.clone())? {
            entry if entry.is_number() => Ok(entry.scalar()),
            other => {
                let mut halt: Box<Halt> =
                    self.inspect().expected("a number", &other, &function.body.code).into();
                halt.bindings.push(format!("the state is {}", self.inspect().describe(&state)));
                Err(halt)
            }
        }
    }

    fn invoke_at(&mut self, function: &Function, state: Datum) -> Outcome<Datum> {
        let start = self.frames.stack.len();
        match function.arguments.len() as u64 {
            1 => self.frames.stack.push(state),
            count if state.is_sequence() && self.space.count(&state) == Some(count) => {
                self.frames.stack.extend(self.space.items(&state));
            }
            count => {
                let (name, state) = (&function.name, self.inspect().describe(&state));
                let message =
                    format!("`{name}` takes {count} arguments, but a state looks like {state}");
                let help = "a function of the state takes the whole state, or one argument for each of its places";
                return Err(Diagnostic::error(&codes::ARGUMENTS, message).help(help).into());
            }
        }
        self.invoke(function, start, None)
    }
}
