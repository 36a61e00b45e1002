//! The variables of the calls under way.

use crate::eval::code::{Code, Kind, Slot};
use crate::eval::values::Datum;
use std::ops::{Index, IndexMut};

/// Indexed by the slots of the innermost frame.
#[derive(Debug, Default)]
pub struct Frames {
    /// Beyond the innermost frame lie the arguments of a call that has not started yet.
    pub stack: Vec<Datum>,
    /// Where the innermost frame starts.
    base: usize,
}

impl Frames {
    #[inline(always)]
    pub fn innermost(&self) -> &[Datum] {
        &self.stack[self.base..]
    }

    /// Makes the innermost frame hold at least this many variables.
    pub fn reserve(&mut self, slots: Slot) {
        if self.innermost().len() < slots {
            self.stack.resize(self.base + slots, Datum::ZERO);
        }
    }

    /// Starts a frame at a place of the stack, and gives the start of the one around it.
    pub fn enter(&mut self, start: usize, slots: Slot) -> usize {
        let outer = std::mem::replace(&mut self.base, start);
        self.reserve(slots);
        outer
    }

    pub fn leave(&mut self, outer: usize) {
        self.stack.truncate(std::mem::replace(&mut self.base, outer));
    }

    /// The value of a constant or variable, without a copy.
    #[inline(always)]
    pub fn leaf<'c>(&'c self, code: &'c Code) -> Option<&'c Datum> {
        match &code.kind {
            Kind::Constant(datum) => Some(datum),
            Kind::Variable(slot) => Some(&self[*slot]),
            _ => None,
        }
    }
}

impl Index<Slot> for Frames {
    type Output = Datum;

    #[inline]
    fn index(&self, slot: Slot) -> &Datum {
        &self.stack[self.base + slot]
    }
}

impl IndexMut<Slot> for Frames {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Datum {
        &mut self.stack[self.base + slot]
    }
}
