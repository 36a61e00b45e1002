//! Exact scalars: rationals, and rational functions of parameters.

mod scalar;
mod signs;
pub mod symbolic;
mod text;

pub use dashu_int::{IBig, UBig};
pub use scalar::{BigRatio, Scalar};
pub use signs::Signs;
pub use symbolic::Symbolic;
