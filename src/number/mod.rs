//! Exact scalars: rationals, and rational functions of parameters.

mod denominators;
mod fixed;
mod interval;
mod known_primes;
pub mod modular;
pub mod parallel;
mod rough;
mod scalar;
mod signs;
mod sum;
pub mod symbolic;
mod text;

pub use dashu_int::{IBig, UBig};
pub(crate) use denominators::{LONG, short_ratio};
pub use denominators::{cleared, common_denominator, lowest_terms, multiples, whole_multiples};
pub use fixed::Fixed;
pub use interval::Interval;
pub use known_primes::KnownPrimes;
pub use rough::Rough;
pub use scalar::{BigRatio, Scalar};
pub use signs::Signs;
pub use sum::Sum;
pub use symbolic::Symbolic;
