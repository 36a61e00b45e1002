//! Values in the forms that are quickest to compute with.

mod chance;
mod collections;
mod datum;
mod layout;
mod packed;
mod roll;

pub use chance::Chance;
pub use datum::{Datum, Extent, Held, Items, List, Set, offset};
pub use layout::Space;
pub use packed::{Alphabet, Packed};
pub use roll::{Key, Roll};
