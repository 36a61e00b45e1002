//! Vectors over the states.

use super::{Pool, State};
use crate::number::{Scalar, multiples};
use std::ops::Range;
use std::sync::Arc;

/// Entry `i` is `weight(i) · scale`. The weights are usually integers, so that sums need no gcd.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Vector {
    ids: Arc<Vec<u32>>,
    pool: Arc<Vec<Scalar>>,
    scale: Scalar,
}

impl Vector {
    /// `None` if an id is not in the pool.
    pub fn from_ids(ids: Vec<u32>, pool: Vec<Scalar>) -> Option<Self> {
        let known = ids.iter().all(|&id| (id as usize) < pool.len());
        known.then(|| Self::new(ids, pool))
    }

    fn new(ids: Vec<u32>, pool: Vec<Scalar>) -> Self {
        Self { ids: ids.into(), pool: pool.into(), scale: Scalar::ONE }
    }

    /// The same ids and scale, with other weights for them. Panics if their number differs.
    pub fn with_pool(&self, pool: Vec<Scalar>) -> Self {
        assert_eq!(pool.len(), self.pool.len());
        Self { pool: pool.into(), ..self.clone() }
    }

    pub fn constant(len: usize, value: Scalar) -> Self {
        Self { scale: value, ..Self::new(vec![0; len], vec![Scalar::ONE]) }
    }

    pub fn point(len: usize, state: State) -> Self {
        let ids = (0..len as State).map(|i| u32::from(i == state)).collect();
        Self::new(ids, vec![Scalar::ZERO, Scalar::ONE])
    }

    pub fn scaled(mut self, factor: &Scalar) -> Self {
        self.scale = &self.scale * factor;
        self
    }

    /// The weights alone: this vector up to its scale.
    pub fn unscaled(&self) -> Self {
        Self { scale: Scalar::ONE, ..self.clone() }
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    pub fn states(&self) -> Range<State> {
        0..self.len() as State
    }

    pub fn scale(&self) -> &Scalar {
        &self.scale
    }

    #[inline]
    pub fn weight(&self, state: State) -> &Scalar {
        &self.pool[self.ids[state as usize] as usize]
    }

    /// For each state, the place of its weight in [`Vector::pool`].
    pub fn ids(&self) -> &[u32] {
        &self.ids
    }

    /// The weights. It may hold repeats, and values that no state uses.
    pub fn pool(&self) -> &[Scalar] {
        &self.pool
    }

    pub fn get(&self, state: State) -> Scalar {
        self.weight(state) * &self.scale
    }

    /// Every entry, in lowest terms.
    pub fn entries(&self) -> Vec<Scalar> {
        let scaled = multiples(&self.pool, &self.scale);
        self.ids.iter().map(|&id| scaled[id as usize].clone()).collect()
    }

    /// Each weight in the pool, with the number of states that have it.
    pub fn counted_weights(&self) -> impl Iterator<Item = (&Scalar, Scalar)> {
        let mut uses = vec![0; self.pool.len()];
        self.ids.iter().for_each(|&id| uses[id as usize] += 1);
        self.pool.iter().zip(uses.into_iter().map(|uses: i64| uses.into()))
    }

    /// The sum of the weights.
    pub fn total_weight(&self) -> Scalar {
        self.counted_weights().map(|(weight, uses)| weight * &uses).sum()
    }

    pub fn bytes(&self) -> u64 {
        4 * self.len() as u64 + self.pool.iter().map(Scalar::bytes).sum::<u64>()
    }
}

impl FromIterator<Scalar> for Vector {
    fn from_iter<I: IntoIterator<Item = Scalar>>(entries: I) -> Self {
        let mut pool = Pool::default();
        let ids = entries.into_iter().map(|entry| pool.id(entry)).collect();
        Self::new(ids, pool.into_values())
    }
}
