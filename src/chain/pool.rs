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
}

impl Pool {
    #[inline]
    pub fn id(&mut self, value: Scalar) -> u32 {
        if self.values.get_index(self.latest) != Some(&value) {
            self.latest = self.values.insert_full(value).0;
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
