//! Distinct values, so that a large matrix or vector stores small ids.

use crate::number::Scalar;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Gives each distinct value an id, counting from 0.
#[derive(Clone, Debug, Default)]
pub struct Pool(IndexSet<Scalar, FxBuildHasher>);

impl Pool {
    #[inline]
    pub fn id(&mut self, value: Scalar) -> u32 {
        self.0.insert_full(value).0 as u32
    }

    #[inline]
    pub fn value(&self, id: u32) -> &Scalar {
        &self.0[id as usize]
    }

    pub fn into_values(self) -> Vec<Scalar> {
        self.0.into_iter().collect()
    }
}
