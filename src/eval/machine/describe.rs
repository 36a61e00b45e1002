//! Values as messages name them.

use super::Machine;
use crate::diagnostic::Diagnostic;
use crate::eval::code::{Code, Slot};
use crate::eval::errors::{self, codes};
use crate::eval::halt::Halt;
use crate::eval::values::Datum;
use crate::proof::Fault;

impl Machine<'_> {
    /// A value for a message, cut short if it is long.
    pub fn describe(&self, datum: &Datum) -> String {
        const MOST: u64 = 24;
        let count = self.space.count(datum).unwrap_or(0);
        match datum {
            Datum::Range { first, len } if *len > 2 => {
                format!("{first}..{}", first.wrapping_add(*len as i64 - 1))
            }
            _ if self.written_size(datum) > MOST * MOST => {
                format!("{} of {count} items", self.kind(datum))
            }
            _ => {
                self.write_out(datum).map_or_else(|_| "…".to_owned(), |value| errors::value(&value))
            }
        }
    }

    /// What a value is, as in "a number".
    pub fn kind(&self, datum: &Datum) -> &'static str {
        match datum {
            _ if datum.is_set() => "a set",
            _ if datum.is_sequence() => "a sequence",
            _ => self.write_out(datum).map_or("a value", |value| value.kind()),
        }
    }

    /// The error for a value of the wrong kind.
    #[cold]
    pub fn expected(&self, expected: &str, found: &Datum, code: &Code) -> Diagnostic {
        let label = match self.kind(found) {
            kind @ ("a vector" | "a matrix" | "infinity") => format!("this is {kind}"),
            _ => format!("this is {}", self.describe(found)),
        };
        let message = format!("expected {expected}, but found {}", self.kind(found));
        Diagnostic::error(&codes::WRONG_KIND, message).label(code.span, label)
    }

    /// The error for a value that should have been a state.
    #[cold]
    pub fn not_a_state(&mut self, datum: &Datum, code: &Code) -> Box<Halt> {
        let halt =
            self.export(datum).map_or_else(|halt| halt, |value| Fault::NotAState(value).into());
        halt.at(code.span)
    }

    /// The value of a variable, as in `k = 0`.
    pub(super) fn binding(&self, name: &str, slot: Slot) -> String {
        match self.describe(self.variable(slot)) {
            value if value == name && self.frontier.is_some() => format!("{name} is far out"),
            value => format!("{name} = {value}"),
        }
    }

    /// The error for a value that should be a whole number, such as the end of a range.
    #[cold]
    pub(super) fn not_whole(&self, expected: &str, found: &Datum, code: &Code) -> Box<Halt> {
        let mut error = self.expected(expected, found, code);
        if let Some(formula) = found.scalar().filter(|number| number.is_symbolic()) {
            error.message = format!("expected {expected}, but found a formula");
            error = error.help(match self.is_open(&formula) {
                true => "on a countable space, no range or place can depend on the state; give the states an end, such as `0..50`",
                false => "no range or place can depend on a parameter; declare it with `let`, or give it a value with `--set`",
            });
        }
        error.into()
    }
}
