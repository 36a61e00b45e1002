//! The user's functions. Those of the state are remembered by rank.

use super::Machine;
use crate::chain::{Pool, State, Table, Value, Vector};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::code::{Code, Function};
use crate::eval::errors::codes;
use crate::eval::halt::{Halt, Outcome};
use crate::eval::values::Datum;
use crate::number::Scalar;
use crate::proof::{Node, Op};
use itertools::Itertools;
use std::sync::{Arc, OnceLock};

/// A function is not remembered on a larger space.
const MOST_REMEMBERED: usize = 1 << 21;
/// Stands for infinity among the ids of a table's values.
const INFINITE: u32 = u32::MAX;

impl Machine<'_> {
    pub(super) fn call(&mut self, function: &Function, code: &Code) -> Outcome<Datum> {
        if let ([part], Some(values)) = (&*code.parts, function.remembered.get())
            && !self.logging
            && let Some(state) = self.leaf(part).and_then(|argument| self.space.state(argument))
            && let Some(datum) = values.get(state as usize).and_then(OnceLock::get)
        {
            return Ok(datum.clone());
        }
        let frame = self.stack.len();
        for part in &code.parts {
            match self.value(part) {
                Ok(argument) => self.stack.push(argument),
                Err(halt) => {
                    self.stack.truncate(frame);
                    return Err(halt);
                }
            }
        }
        self.invoke(function, frame, Some(code.span))
    }

    /// Runs a function whose arguments are on the stack from `frame` on, and takes them off.
    fn invoke(&mut self, function: &Function, frame: usize, call: Option<Span>) -> Outcome<Datum> {
        let memory = self.memory(function, frame);
        if let Some(datum) = memory.and_then(OnceLock::get) {
            self.stack.truncate(frame);
            return Ok(datum.clone());
        }
        if !self.logging {
            self.prepare(function);
        }
        let datum = self.in_frame(frame, function, |machine| {
            let folded = function.folded.get().filter(|_| !machine.logging);
            let paid = machine.pay(function.cost);
            let result = paid.and_then(|()| machine.value(folded.unwrap_or(&function.body.code)));
            result.map_err(|halt| machine.called_from(halt, function, call))
        })?;
        if let Some(memory) = memory
            && self.has_room_for(&datum)
        {
            memory.get_or_init(|| datum.clone());
        }
        Ok(datum)
    }

    fn has_room_for(&self, datum: &Datum) -> bool {
        match datum {
            Datum::Number(number) if number.as_words().is_none() => {
                number.bytes() <= 256 && self.budget.store(number.bytes()).is_ok()
            }
            _ => !matches!(datum, Datum::List(_) | Datum::Set(_)),
        }
    }

    /// Where a function's value at these arguments is kept, if they are a state.
    fn memory<'f>(&self, function: &'f Function, frame: usize) -> Option<&'f OnceLock<Datum>> {
        let state = match &self.stack[frame..] {
            _ if self.logging || self.case.is_some() || !function.worth_remembering => None,
            _ if self.space.states.is_empty() => None,
            [state] => self.space.state(state),
            items => self.space.state_of_items(items),
        }?;
        let values = function.remembered.get_or_init(|| {
            let len = self.space.states.len();
            let bytes = (len * size_of::<OnceLock<Datum>>()) as u64;
            // Kernels come first: a table is made only where there is room for several more.
            let fits = len <= MOST_REMEMBERED
                && self.budget.allow_bytes(6 * bytes).is_ok()
                && self.budget.store(bytes).is_ok();
            (0..if fits { len } else { 0 }).map(|_| OnceLock::new()).collect()
        });
        values.get(state as usize)
    }

    pub(super) fn in_frame<T>(
        &mut self,
        frame: usize,
        function: &Function,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.base, frame);
        self.reserve(function.body.slots);
        let result = work(self);
        self.stack.truncate(frame);
        self.base = outer;
        result
    }

    /// Notes the call that failed. One with no span is that of a whole table, state by state.
    #[cold]
    fn called_from(
        &self,
        mut halt: Box<Halt>,
        function: &Function,
        call: Option<Span>,
    ) -> Box<Halt> {
        let arguments = function.arguments.iter().enumerate();
        match call {
            Some(span) => {
                let values = arguments.map(|(slot, _)| self.describe(self.variable(slot)));
                halt.call = Some((span, format!("{}({})", function.name, values.format(", "))));
            }
            None => {
                halt.bindings.splice(..0, arguments.map(|(slot, name)| self.binding(name, slot)));
            }
        }
        halt
    }

    /// A function of the state, as the vector that it stands for, under its name.
    #[inline(never)]
    pub(super) fn vector_of(&mut self, function: &Function) -> Outcome<Datum> {
        let node = match function.vector.get() {
            Some(node) => *node,
            None => {
                let case = self.case.take();
                let table = self.tabulate(function);
                self.case = case;
                let table = table?;
                let node = self.prover()?.apply(Op::Define(function.name.clone()), &[table])?;
                *function.vector.get_or_init(|| node)
            }
        };
        self.adopt(node)
    }

    /// A literal with a function's value at each state.
    pub fn tabulate(&mut self, function: &Function) -> Outcome<Node> {
        self.prover()?;
        if let Some(line) = &self.space.line {
            return self.countable_weights(function, line);
        }
        let (mut pool, mut ids) = (Pool::default(), Vec::with_capacity(self.space.states.len()));
        let budget = self.budget;
        self.in_mode(false, |machine| {
            machine.prepare(function);
            let count = machine.space.states.len() as u64;
            machine.admit_loop(count, machine.least_work(function.folded.get()), false)?;
            let at_state = |machine: &mut Machine, state| {
                machine.at_state(function, machine.space.datum(state as State)).map(Some)
            };
            machine.spread(count, &at_state, |entry| {
                ids.push(entry.map_or(INFINITE, |number| pool.id(number)));
                Ok(budget.allow_bytes(pool.bytes() + size_of_val(&ids[..]) as u64)?)
            })
        })?;
        let pool = pool.into_values();
        let table: Value = if ids.contains(&INFINITE) {
            let entries = ids.iter().map(|&id| pool.get(id as usize).cloned()).collect();
            Value::Table(Arc::new(Table { columns: None, entries }))
        } else {
            Vector::from_ids(ids, pool).expect("each id came from the pool").into()
        };
        Ok(self.prover()?.literal(table)?)
    }

    /// `None` is infinity.
    pub(super) fn at_state(
        &mut self,
        function: &Function,
        datum: Datum,
    ) -> Outcome<Option<Scalar>> {
        let frame = self.stack.len();
        match function.arguments.len() as u64 {
            1 => self.stack.push(datum.clone()),
            count if datum.is_sequence() && self.space.count(&datum) == Some(count) => {
                let space = self.space;
                self.stack.extend((0..count).map(|place| space.item(&datum, place)));
            }
            count => {
                let (name, state) = (&function.name, self.describe(&datum));
                let message =
                    format!("`{name}` takes {count} arguments, but a state looks like {state}");
                let help = "a function of the state takes the whole state, or one argument for each of its places";
                return Err(Diagnostic::error(&codes::ARGUMENTS, message).help(help).into());
            }
        }
        match self.invoke(function, frame, None)? {
            Datum::Infinity => Ok(None),
            entry => entry.scalar().map(Some).ok_or_else(|| {
                let mut halt: Box<Halt> =
                    self.expected("a number", &entry, &function.body.code).into();
                halt.bindings.push(format!("the state is {}", self.describe(&datum)));
                halt
            }),
        }
    }
}
