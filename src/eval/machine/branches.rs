//! What the branches of a program, and the search for states, ask of the machine.

use super::Machine;
use crate::chain::State;
use crate::diagnostic::Diagnostic;
use crate::eval::code::Code;
use crate::eval::errors::codes;
use crate::eval::halt::Outcome;
use crate::eval::values::{Datum, Key};
use crate::proof::parameters::Region;
use std::sync::Arc;

impl Machine<'_> {
    /// Does the work of a program, in which a value is never a formula with cases.
    #[inline]
    pub fn by_branches<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_branching, true);
        let result = work(self);
        self.is_branching = outer;
        result
    }

    /// Does some work with the parameters in a region, if one is given.
    pub fn in_case<T>(
        &mut self,
        region: Option<Arc<Region>>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.case, region);
        let result = work(self);
        self.case = outer;
        result
    }

    #[inline]
    pub(super) fn if_set(&mut self, name: &str, code: &Code) -> Outcome<Datum> {
        Some(self.value(&code.parts[0])?).filter(|value| !value.is_unset()).ok_or_else(|| {
            Diagnostic::error(&codes::BRANCH, format!("`{name}` is read before it is set"))
                .label(code.span, "some branch comes here without a value for it")
                .help("give it a value above the `if` or the loop that sets it")
                .into()
        })
    }

    /// The same value, with each set in it in canonical order.
    #[inline(always)]
    pub fn in_order(&mut self, datum: Datum) -> Outcome<Datum> {
        if matches!(datum, Datum::Integer(_) | Datum::Packed(_)) || is_in_order(&datum) {
            return Ok(datum);
        }
        Ok(self.space.import(&self.export(&datum)?.canonical()))
    }

    /// The first item of a range or sequence, and the others.
    #[inline]
    pub fn split_first(&mut self, items: &Datum) -> Outcome<Option<(Datum, Datum)>> {
        let others = match items {
            _ if self.space.count(items) == Some(0) => return Ok(None),
            &Datum::Range { first, len } => {
                Datum::Range { first: first.wrapping_add(1), len: len - 1 }
            }
            Datum::Packed(packed) => Datum::Packed(packed.slice(1, packed.len())),
            _ => self.sequence(self.space.items(items).skip(1).collect())?,
        };
        Ok(Some((self.space.item(items, 0), others)))
    }

    /// The form in which a value is a state.
    #[inline]
    pub fn state_key(&mut self, datum: &Datum) -> Outcome<Key> {
        if !matches!(datum, Datum::Packed(_)) {
            self.meter.afford(self.space.written_size(datum))?;
        }
        self.space.key(datum).ok_or_else(|| {
            let message = format!("{} cannot be a state", self.inspect().describe(datum));
            let help = "a state is a known number, a name, or a sequence or set of such; it holds no parameter";
            Diagnostic::error(&codes::WRONG_KIND, message).help(help).into()
        })
    }

    /// The number of a state that the space does not have yet, while the states are being found.
    #[inline]
    pub fn meet(&mut self, datum: &Datum) -> Outcome<State> {
        let key = self.state_key(datum)?;
        Ok(self.space.enrolled_count() + self.met.get_or_insert_default().enrol(&key))
    }
}

fn is_in_order(datum: &Datum) -> bool {
    let rises =
        |x: &Datum, y: &Datum| matches!((x, y), (Datum::Integer(x), Datum::Integer(y)) if x < y);
    match datum {
        Datum::List(list) => list.items.iter().all(is_in_order),
        Datum::Set(set) => {
            set.listed.len() as u64 == set.shape.count()
                && set.listed.is_sorted_by(rises)
                && set.listed.first().is_none_or(is_in_order)
        }
        Datum::States => false,
        _ => true,
    }
}
