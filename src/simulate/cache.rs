//! Where each state's data stands in a buffer, in memory that a drifting path cannot grow.

use super::Place;
use std::ops::Range;

/// The states of a countable chain share this many slots.
const SHARED_SLOTS: usize = 1 << 16;
/// A buffer is emptied before its places outgrow 32 bits.
const LONGEST_BUFFER: usize = 1 << 31;

pub struct Cache {
    slots: Vec<(u32, u32)>,
    /// The state in each slot. Empty if every state has a slot of its own.
    owners: Vec<Place>,
    stored: usize,
    buffer_length: usize,
}

impl Cache {
    /// For a chain with this many states, or with no end of them.
    pub fn new(states: Option<usize>) -> Self {
        let slots = vec![(0, 0); states.map_or(SHARED_SLOTS, usize::next_power_of_two)];
        let owners = vec![0; if states.is_some() { 0 } else { SHARED_SLOTS }];
        Self { slots, owners, stored: 0, buffer_length: 0 }
    }

    /// The number of slots, which is a power of 2.
    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    fn slot(&self, state: Place) -> usize {
        state as usize & (self.capacity() - 1)
    }

    #[inline]
    pub fn get(&self, state: Place) -> Option<Range<usize>> {
        let slot = self.slot(state);
        let (start, end) = self.slots[slot];
        let is_own = self.owners.get(slot).is_none_or(|&owner| owner == state);
        (is_own && end > 0).then_some(start as usize..end as usize)
    }

    /// Notes that a state's data was appended, and made the buffer this long. Gives its place.
    pub fn appended(&mut self, state: Place, buffer_length: usize) -> Range<usize> {
        let (slot, start) = (self.slot(state), self.buffer_length);
        self.slots[slot] = (start as u32, buffer_length as u32);
        if let Some(owner) = self.owners.get_mut(slot) {
            *owner = state;
        }
        (self.stored, self.buffer_length) = (self.stored + 1, buffer_length);
        start..buffer_length
    }

    /// Forgets everything if the cache is full. The caller then empties its buffer.
    pub fn start_over(&mut self) -> bool {
        let full = self.stored == self.capacity() || self.buffer_length > LONGEST_BUFFER;
        if full {
            self.slots.fill((0, 0));
            (self.stored, self.buffer_length) = (0, 0);
        }
        full
    }
}
