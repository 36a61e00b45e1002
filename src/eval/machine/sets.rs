//! Ranges, powers of sets and permutations, none of which is written out.

use super::Machine;
use crate::chain::{Shape, Value};
use crate::eval::code::{Code, Kind};
use crate::eval::halt::Outcome;
use crate::eval::values::{Datum, Extent, Set, Space};
use crate::limits::{Exceeded, MAX_NESTING};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::sync::Arc;

impl Machine<'_> {
    pub(super) fn range(&mut self, code: &Code) -> Outcome<Datum> {
        let mut end = |code| self.value(code).and_then(|datum| self.whole_number(datum, code));
        let (first, last) = (end(&code.parts[0])?, end(&code.parts[1])?);
        let len = if last < first { 0 } else { last.abs_diff(first) + 1 };
        Ok(Datum::Range { first, len })
    }

    #[inline]
    fn whole_number(&mut self, datum: Datum, code: &Code) -> Outcome<i64> {
        match self.concrete(datum)? {
            Datum::Integer(integer) => Ok(integer),
            Datum::Number(number) if number.to_integer().is_some() => {
                Err(Exceeded::Items(self.budget.limits().states).into())
            }
            other => Err(self.inspect().not_whole("a whole number", &other, code)),
        }
    }

    /// The shape of a set, and an error for any other kind.
    pub fn shape(&mut self, datum: Datum, code: &Code) -> Outcome<Shape> {
        match self.concrete(datum)? {
            Datum::Range { first, len } => Ok(Shape::Range { first, len }),
            Datum::Set(set) => self.meter.afford(set.extent.size).map(|()| set.shape.clone()),
            Datum::States if self.space.states.kept().is_none() => {
                Ok(self.space.states.shape().clone())
            }
            Datum::States => {
                let states = self.export(&Datum::States)?.items().unwrap_or_default();
                Ok(Shape::Listed(states.iter().cloned().collect()))
            }
            other => {
                let help = "a set is written `{a, b}` or `1..n`";
                Err(self.inspect().expected("a set", &other, code).help(help).into())
            }
        }
    }

    /// `union(A, B)` or `without(A, B)`, with the items in the order in which they come.
    #[inline(never)]
    pub(super) fn set_operation(&mut self, code: &Code) -> Outcome<Datum> {
        let (left, right) = (self.set_items(&code.parts[0])?, self.set_items(&code.parts[1])?);
        let items = if let Kind::Union = code.kind {
            left.iter().chain(right.iter()).unique_by(|item| item.canonical()).cloned().collect()
        } else {
            let dropped: FxHashSet<_> = right.iter().map(Value::canonical).collect();
            left.iter().filter(|item| !dropped.contains(&item.canonical())).cloned().collect()
        };
        Ok(self.space.import(&Value::Set(items)))
    }

    fn set_items(&mut self, code: &Code) -> Outcome<Arc<[Value]>> {
        let set = self.known(code)?;
        if !set.is_set() {
            let help =
                "a set of one item is `{x}`, and the items of a sequence are `{x for x in s}`";
            return Err(self.inspect().expected("a set", &set, code).help(help).into());
        }
        Ok(self.export(&set)?.items().unwrap_or_default())
    }

    /// `A^n`
    pub(super) fn set_power(&mut self, set: Datum, exponent: Datum, code: &Code) -> Outcome<Datum> {
        let Ok(len) = u64::try_from(self.whole_number(exponent.clone(), &code.parts[1])?) else {
            return Err(self
                .inspect()
                .expected("a length of 0 or more", &exponent, &code.parts[1])
                .into());
        };
        let set = self.concrete(set)?;
        let extent = shape_extent(self.space, &set);
        self.meter.afford(len.saturating_mul(extent.size).saturating_mul(4))?;
        let factors = vec![self.shape(set, &code.parts[0])?; len as usize];
        set_of_sequences(Shape::Product(factors), len, extent)
    }

    #[inline(never)]
    pub(super) fn permutations(&mut self, code: &Code) -> Outcome<Datum> {
        let set = self.known(&code.parts[0])?;
        let extent = shape_extent(self.space, &set);
        let items = self.shape(set, &code.parts[0])?;
        match items.count() {
            len @ ..=20 => set_of_sequences(Shape::Permutations(Box::new(items)), len, extent),
            // So many permutations cannot even be counted in a machine word.
            _ => Err(Exceeded::States(self.budget.limits().states).into()),
        }
    }
}

/// An upper bound on the extent of the shape of a set.
fn shape_extent(space: &Space, set: &Datum) -> Extent {
    let Datum::States = set else { return set.extent() };
    let state = space.datum(0).extent();
    let listed = space.states.kept().is_some() || matches!(space.states.shape(), Shape::Listed(_));
    let copies = if listed { space.states.len() as u64 } else { 1 };
    Extent { size: state.size * copies, depth: state.depth + 1, ..state }
}

/// The set of sequences of `len` items, each with at most this extent.
fn set_of_sequences(shape: Shape, len: u64, item: Extent) -> Outcome<Datum> {
    let size = len.saturating_mul(item.size).saturating_add(1);
    let extent = Extent { size, depth: item.depth.max(1) + 1, ..item };
    if extent.depth >= MAX_NESTING {
        return Err(Exceeded::Nesting.into());
    }
    Ok(Datum::Set(Arc::new(Set { shape, listed: Vec::new(), extent })))
}
