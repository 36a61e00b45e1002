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
}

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
        self.latest = self.values.insert_full(value).0;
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

    pub fn into_values(self) -> Vec<Scalar> {
        self.values.into_iter().collect()
    }
}
