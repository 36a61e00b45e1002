//! Reading vectors and matrices by state: `pi(s)` and `K(i, j)`.

use super::Machine;
use crate::chain::{State, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::code::Code;
use crate::eval::errors::codes;
use crate::eval::halt::{Halt, Outcome};
use crate::eval::values::Datum;
use crate::proof::Op;

pub(super) fn of_vector(vector: &Value, state: State) -> Option<Datum> {
    match vector {
        // A long product is left to the core, which pays for it.
        Value::Vector(vector) if vector.scale().bits() < 1024 => Some(vector.get(state).into()),
        Value::Table(table) if table.columns.is_none() => {
            Some(table.entries[state as usize].clone().into())
        }
        _ => None,
    }
}

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn entry(&mut self, code: &Code) -> Outcome<Datum> {
        let (head, places) = code.parts.split_first().expect("an entry has a head");
        let computed;
        let table = match head.constant() {
            Some(constant) => constant,
            None => {
                computed = self.value(head)?;
                &computed
            }
        };
        let mut states = self.values(places)?;
        if let Datum::Held(held) = table
            && let Some(entry) = self.read_entry(&held.value, &states)
        {
            return Ok(entry);
        }
        match (self.dimensions(table), states.len()) {
            (Some(2), 2) | (Some(1) | None, 1) => {}
            (None, 2) if !self.is_one_state(&states)? => {}
            (Some(2), count) => return Err(self.not_two_states(count, code)),
            _ => {
                let state = self.sequence(states)?;
                return self.apply(Op::Entry, &[table.clone(), state], &[]);
            }
        }
        states.insert(0, table.clone());
        self.apply(Op::Entry, &states, &code.parts)
    }

    #[inline]
    fn read_entry(&mut self, table: &Value, states: &[Datum]) -> Option<Datum> {
        self.worked += 200;
        match (table, states) {
            (Value::Matrix(matrix), [from, to]) => {
                Some(matrix.get(self.space.state(from)?, self.space.state(to)?).clone().into())
            }
            (_, [state]) => of_vector(table, self.space.state(state)?),
            _ => of_vector(table, self.space.state_of_items(states)?),
        }
    }

    fn is_one_state(&mut self, items: &[Datum]) -> Outcome<bool> {
        let sequence = self.sequence(items.into())?;
        self.is_state(&sequence)
    }

    #[cold]
    fn not_two_states(&self, count: usize, code: &Code) -> Box<Halt> {
        let message = format!("a matrix is read at two states, but here there are {count}");
        let help = match self.space.datum(0).is_sequence() {
            true => "each state has its own brackets, as in `K((0, 1), (1, 1))`",
            false => "write `K(i, j)`; the whole row of i is `point(i) * K`",
        };
        Diagnostic::error(&codes::ARGUMENTS, message).label(code.span, "").help(help).into()
    }

    #[inline(never)]
    pub(super) fn tabular(&mut self, code: &Code) -> Outcome<Datum> {
        let table = self.value(&code.parts[0])?;
        match (self.kind(&table), self.dimensions(&table)) {
            ("a sequence", _) if self.space.states.is_empty() || self.is_state(&table)? => {
                let help = "an item of a sequence is read in square brackets: `s[1]`";
                Err(self.expected("a function, vector or matrix", &table, code).help(help).into())
            }
            ("a sequence", Some(1)) => self.apply(Op::AsVector, &[table], &code.parts),
            ("a sequence", _) => self.apply(Op::AsMatrix, &[table], &code.parts),
            ("a value", _) | (_, Some(_)) => Ok(table),
            (kind, None) => {
                let error = self.expected("a function, vector or matrix", &table, code);
                let end = Span { start: code.span.end, end: code.span.end };
                Err(match kind {
                    "a number" => error
                        .help("a product needs its `*`, as in `p * (1 - p)`")
                        .fix("Insert `*`", vec![(end, " * ".into())]),
                    _ => error,
                }
                .into())
            }
        }
    }

    fn is_state(&mut self, datum: &Datum) -> Outcome<bool> {
        let datum = self.concrete(datum.clone())?;
        Ok(self.space.state(&datum).is_some())
    }
}
