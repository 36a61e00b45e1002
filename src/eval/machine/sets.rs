//! Ranges, powers of sets and permutations, none of which is written out.

use super::Machine;
use crate::chain::{Shape, Value};
use crate::eval::code::Code;
use crate::eval::halt::Outcome;
use crate::eval::values::{Datum, Extent, Set};
use crate::limits::{Exceeded, MAX_NESTING};
use crate::proof::Op;
use std::sync::Arc;

impl Machine<'_> {
    pub(super) fn is_set(&self, datum: &Datum) -> bool {
        match datum {
            Datum::Step(node) => matches!(self.peek(*node), Some(Value::Set(_))),
            _ => datum.is_set(),
        }
    }

    pub(super) fn range(&mut self, code: &Code) -> Outcome<Datum> {
        let (first, last) = (self.end(&code.parts[0])?, self.end(&code.parts[1])?);
        let len = if last < first { 0 } else { last.abs_diff(first) + 1 };
        Ok(Datum::Range { first, len })
    }

    #[inline]
    fn end(&mut self, code: &Code) -> Outcome<i64> {
        let datum = self.value(code)?;
        self.whole_number(datum, code)
    }

    #[inline]
    fn whole_number(&mut self, datum: Datum, code: &Code) -> Outcome<i64> {
        match self.concrete(datum)? {
            Datum::Integer(integer) => Ok(integer),
            Datum::Number(number) if number.to_integer().is_some() => {
                Err(Exceeded::Items(self.budget.limits().states).into())
            }
            other => Err(self.not_whole("a whole number", &other, code)),
        }
    }

    /// The shape of a set, and an error for any other kind.
    pub fn shape(&mut self, datum: Datum, code: &Code) -> Outcome<Shape> {
        match self.concrete(datum)? {
            Datum::Range { first, len } => Ok(Shape::Range { first, len }),
            Datum::Set(set) => {
                self.afford(set.extent.size)?;
                Ok(set.shape.clone())
            }
            Datum::States if self.space.states.kept().is_none() => {
                Ok(self.space.states.shape().clone())
            }
            Datum::States => {
                let states = self.export(&Datum::States)?.items().unwrap_or_default();
                Ok(Shape::Listed(states.iter().cloned().collect()))
            }
            other => {
                let help = "a set is written `{a, b}` or `1..n`";
                Err(self.expected("a set", &other, code).help(help).into())
            }
        }
    }

    /// An upper bound on the extent of a shape.
    fn extent(&self, set: &Datum) -> Extent {
        match set {
            Datum::States => {
                let state = self.space.datum(0).extent();
                let listed = self.space.states.kept().is_some()
                    || matches!(self.space.states.shape(), Shape::Listed(_));
                let copies = if listed { self.space.states.len() as u64 } else { 1 };
                Extent { size: state.size * copies, depth: state.depth + 1, ..state }
            }
            _ => set.extent(),
        }
    }

    /// `A^n`
    pub(super) fn set_power(&mut self, set: Datum, exponent: Datum, code: &Code) -> Outcome<Datum> {
        let Ok(len) = u64::try_from(self.whole_number(exponent.clone(), &code.parts[1])?) else {
            return Err(self.expected("a length of 0 or more", &exponent, &code.parts[1]).into());
        };
        let set = self.concrete(set)?;
        let extent = self.extent(&set);
        self.afford(len.saturating_mul(extent.size).saturating_mul(4))?;
        let factors = vec![self.shape(set, &code.parts[0])?; len as usize];
        self.set_of_sequences(Shape::Product(factors), len, extent)
    }

    #[inline(never)]
    pub(super) fn permutations(&mut self, code: &Code) -> Outcome<Datum> {
        let set = self.value(&code.parts[0])?;
        let set = self.concrete(set)?;
        let extent = self.extent(&set);
        let items = self.shape(set, &code.parts[0])?;
        let len = items.count();
        // Beyond 20 items, the permutations cannot even be counted in a machine word.
        if len > 20 {
            return Err(Exceeded::States(self.budget.limits().states).into());
        }
        self.set_of_sequences(Shape::Permutations(Box::new(items)), len, extent)
    }

    fn set_of_sequences(&mut self, shape: Shape, len: u64, item: Extent) -> Outcome<Datum> {
        let set = Set::of_sequences(shape, len, item);
        if set.extent.depth >= MAX_NESTING {
            return Err(Exceeded::Nesting.into());
        }
        Ok(Datum::Set(Arc::new(set)))
    }

    /// `{a, b}`. A set of plain values is never logged as an operation.
    pub(super) fn set(&mut self, items: &[Datum], places: &[Code]) -> Outcome<Datum> {
        let logging = self.logging && Extent::around(items).logged;
        self.in_mode(logging, |machine| machine.apply(Op::Set, items, places))
    }
}
