//! Finite sets with an order.

use super::{Datum, Extent};
use crate::chain::Shape;

/// A product or a set of permutations is never listed, so it may be of any size.
#[derive(Debug)]
pub struct Set {
    pub shape: Shape,
    /// The items of a listed shape, ready to use.
    pub listed: Vec<Datum>,
    pub extent: Extent,
}

impl Set {
    /// The set of sequences of `len` items, each with at most this extent.
    pub fn of_sequences(shape: Shape, len: u64, item: Extent) -> Self {
        let size = len.saturating_mul(item.size).saturating_add(1);
        let extent = Extent { size, depth: item.depth.max(1) + 1, ..item };
        Self { shape, listed: Vec::new(), extent }
    }
}
