//! Finds what proofs about parameters need: signs, points, cases and solutions.

mod bounds;
mod choices;
mod describe;
pub mod elimination;
mod explore;
mod exponential;
mod exponents;
mod factor;
pub mod interpolation;
mod linear;
mod locate;
mod piecewise;
mod plausible;
mod points;
mod powers;
mod roots;
mod signs;
mod spectrum;
mod splits;

pub use describe::{Piece, pieces, shortened, where_true};
pub(super) use explore::{Findings, explore, specimen};
pub use explore::{Undecided, at_values, least_point, one_size};
pub(super) use exponential::flows;
pub(super) use linear::{invariant_measure, potentials};
pub use piecewise::{merged, piecewise};
pub use points::find_point;
pub use roots::Root;
pub use signs::prove_sign;
pub(super) use spectrum::closed_forms;
pub use spectrum::{Spectrum, irrational};
pub use splits::{next_split, prove_empty};
