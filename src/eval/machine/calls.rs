//! The user's functions. Those of the state are remembered by rank.

use super::Machine;
use super::random::Asking;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::code::{Code, Function};
use crate::eval::errors::{codes, questions};
use crate::eval::halt::{Halt, Outcome};
use crate::eval::values::{Datum, Space};
use crate::limits::Budget;
use itertools::Itertools;
use std::sync::OnceLock;

/// A function is not remembered on a larger space.
const MOST_REMEMBERED: usize = 1 << 21;
/// The memory that remembering takes for each state.
const CELL_BYTES: u64 = 32;

impl Machine<'_> {
    pub(super) fn call(&mut self, function: &Function, code: &Code) -> Outcome<Datum> {
        if let ([part], Some(values)) = (&*code.parts, function.remembered.get())
            && !self.is_logging()
            && let Some(state) = self.frames.leaf(part).and_then(|datum| self.space.state(datum))
            && let Some(datum) = values.get(state as usize).and_then(OnceLock::get)
        {
            return Ok(datum.clone());
        }
        let start = self.frames.stack.len();
        for part in &code.parts {
            let argument = self.value(part).inspect_err(|_| self.frames.stack.truncate(start))?;
            self.frames.stack.push(argument);
        }
        if self.frames.stack[start..].iter().any(|argument| self.inspect().is_random(argument)) {
            let arguments = self.frames.stack.split_off(start);
            return self.random_call(function, arguments, code);
        } else if code.parts.len() != function.arguments.len() {
            self.frames.stack.truncate(start);
            return Err(not_places(function));
        }
        self.invoke(function, start, Some(code.span))
    }

    #[cold]
    fn random_call(
        &mut self,
        function: &Function,
        mut arguments: Vec<Datum>,
        code: &Code,
    ) -> Outcome<Datum> {
        let asking = self.asking(function);
        if let [argument] = &arguments[..]
            && asking != Asking::AboutArguments
            && let Some(entry) = self.tabulated_call(function, argument)?
        {
            return Ok(entry);
        } else if asking == Asking::WithArguments {
            return Err(questions::random_argument(&function.name).into());
        }
        let given = arguments.clone();
        if arguments.len() != function.arguments.len() {
            let places = self.places_of(&arguments[0])?;
            let places = places.filter(|places| places.len() == function.arguments.len());
            arguments = places.ok_or_else(|| not_places(function))?.into_vec();
        }
        let start = self.frames.stack.len();
        self.frames.stack.extend(arguments);
        let result = self.invoke(function, start, Some(code.span))?;
        given.iter().try_fold(result, |result, argument| self.needing(argument, result))
    }

    /// Runs a function whose arguments are on the stack from `start` on, and takes them off.
    /// There is no `call` in the file where the function is tabulated.
    pub(super) fn invoke(
        &mut self,
        function: &Function,
        start: usize,
        call: Option<Span>,
    ) -> Outcome<Datum> {
        let cell = match function.worth_remembering && !self.is_logging() && self.case.is_none() {
            true => cell(function, &self.frames.stack[start..], self.space, self.budget),
            false => None,
        };
        if let Some(datum) = cell.and_then(OnceLock::get) {
            self.frames.stack.truncate(start);
            return Ok(datum.clone());
        }
        let folded = if self.is_logging() { None } else { self.folded_body(function) };
        let outer = self.frames.enter(start, function.body.slots);
        let body = folded.unwrap_or(&function.body.code);
        let result = self.meter.pay(function.cost).and_then(|()| self.value(body));
        let result = result.map_err(|halt| self.called_from(halt, function, call));
        self.frames.leave(outer);
        if let (Some(cell), Ok(datum)) = (cell, &result)
            && is_kept(datum, self.budget)
        {
            cell.get_or_init(|| datum.clone());
        }
        result
    }

    #[cold]
    fn called_from(
        &self,
        mut halt: Box<Halt>,
        function: &Function,
        call: Option<Span>,
    ) -> Box<Halt> {
        let arguments = function.arguments.iter().zip(self.frames.innermost());
        if let Some(span) = call {
            let values = arguments.map(|(_, datum)| self.inspect().describe(datum));
            halt.call = Some((span, format!("{}({})", function.name, values.format(", "))));
        } else {
            halt.bindings.splice(..0, arguments.map(|(name, x)| self.inspect().binding(name, x)));
        }
        halt
    }
}

#[cold]
fn not_places(function: &Function) -> Box<Halt> {
    let (name, count) = (&function.name, function.arguments.len());
    let message = format!("`{name}` takes {count} arguments, but is given 1");
    let help = format!("`{name}(X[t])` works only if each state has {count} places");
    Diagnostic::error(&codes::ARGUMENTS, message).help(help).into()
}

/// Where a function's value at these arguments is remembered, if they are a state.
fn cell<'f>(
    function: &'f Function,
    arguments: &[Datum],
    space: &Space,
    budget: &Budget,
) -> Option<&'f OnceLock<Datum>> {
    let state = if space.states.is_empty() { None } else { space.state_of_arguments(arguments) }?;
    let cells = function.remembered.get_or_init(|| {
        let (len, bytes) = (space.states.len(), space.states.len() as u64 * CELL_BYTES);
        // Kernels need the memory more, so this is done only where there is room to spare.
        let fits = len <= MOST_REMEMBERED
            && budget.allow_bytes(6 * bytes).is_ok()
            && budget.store(bytes).is_ok();
        (0..if fits { len } else { 0 }).map(|_| OnceLock::new()).collect()
    });
    cells.get(state as usize)
}

/// Whether a value is small enough to remember. If so, its memory is paid for.
fn is_kept(datum: &Datum, budget: &Budget) -> bool {
    match datum {
        Datum::Number(number) if number.as_words().is_none() => {
            number.bytes() <= 256 && budget.store(number.bytes()).is_ok()
        }
        _ => !matches!(datum, Datum::List(_) | Datum::Set(_)),
    }
}
