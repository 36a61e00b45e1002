//! Values in the forms that are quickest to compute with.

mod collections;
mod datum;
mod layout;
mod packed;

pub use datum::{Datum, Extent, Held, Items, List, Set, offset};
pub use layout::Space;
pub use packed::{Alphabet, Packed};
