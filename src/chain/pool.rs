//! Distinct values, so that a large matrix or vector stores small ids.

use crate::number::Scalar;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Gives each distinct value an id, counting from 0.
#[derive(Clone, Debug, Default)]
pub struct Pool {
    values: IndexSet<Scalar, FxBuildHasher>,
    /// Runs of one value are common, and need no hashing.
    latest: usize,
    /// The ids of short fractions seen lately, by a quick hash. Empty while the pool is small.
    recent: Vec<u32>,
    bytes: u64,
}

/// What the table keeps beside each value: its hash, and a slot at the usual load.
const ENTRY_BYTES: u64 = 18;
/// A larger pool grows by an eighth, as doubling would ask for far more memory than is counted.
const LARGE: usize = 1 << 20;
const RECENT_BITS: u32 = 10;
/// A smaller pool does not repay the table of recent values.
const WORTH_A_TABLE: usize = 24;

impl Pool {
    #[inline]
    pub fn id(&mut self, value: Scalar) -> u32 {
        let slot = value.as_words().map(|(numerator, denominator)| {
            let mixed = (numerator ^ (denominator << 20)) as u64;
            (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT_BITS)) as usize
        });
        let recent = slot.and_then(|slot| self.recent.get_mut(slot));
        let guess = recent.as_deref().map_or(self.latest, |&id| id as usize);
        if self.values.get_index(guess) == Some(&value) {
            return guess as u32;
        }
        if self.values.len() >= LARGE && self.values.len() == self.values.capacity() {
            self.values.reserve_exact(self.values.len() / 8);
        }
        let is_new;
        (self.latest, is_new) = self.values.insert_full(value);
        if is_new {
            self.bytes += self.values[self.latest].bytes() + ENTRY_BYTES;
        }
        match recent {
            Some(id) => *id = self.latest as u32,
            None if self.latest == WORTH_A_TABLE => self.recent.resize(1 << RECENT_BITS, 0),
            None => {}
        }
        self.latest as u32
    }

    #[inline]
    pub fn value(&self, id: u32) -> &Scalar {
        &self.values[id as usize]
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// The memory that the values and their table take.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn into_values(self) -> Vec<Scalar> {
        self.values.into_iter().collect()
    }
}
