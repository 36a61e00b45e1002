//! Values in the forms that are quickest to compute with.

mod datum;
mod layout;
mod packed;
mod set;

pub use datum::{Datum, Extent, Held, Items, List};
pub use layout::Space;
pub use packed::{Alphabet, Packed};
pub use set::Set;
