//! Invariant distributions, and what follows from them.

pub mod degrees;
pub mod fundamental;
pub mod gaps;
pub mod limit;
pub mod mixing;
pub mod stationary;
