//! Where each state's data stands in a buffer, in memory that a drifting path cannot grow.

use super::Place;
use std::ops::Range;

/// One slot for each state of a finite chain; on a countable one, states share slots.
pub struct Cache {
    slots: Vec<(Place, Range<usize>)>,
    stored: usize,
}

impl Cache {
    pub fn new(states: usize) -> Self {
        Self { slots: vec![(0, 0..0); states.next_power_of_two()], stored: 0 }
    }

    #[inline]
    fn slot(&self, state: Place) -> usize {
        state as usize & (self.slots.len() - 1)
    }

    #[inline]
    pub fn get(&self, state: Place) -> Option<Range<usize>> {
        let (owner, range) = &self.slots[self.slot(state)];
        (*owner == state && range.end > 0).then(|| range.clone())
    }

    /// Keeps a range that is not empty, and hands it back.
    pub fn set(&mut self, state: Place, range: Range<usize>) -> Range<usize> {
        let slot = self.slot(state);
        self.slots[slot] = (state, range.clone());
        self.stored += 1;
        range
    }

    /// Forgets everything if the cache is full. The caller then empties its buffer.
    pub fn start_over(&mut self) -> bool {
        let full = self.stored == self.slots.len();
        if full {
            self.slots.fill((0, 0..0));
            self.stored = 0;
        }
        full
    }
}
