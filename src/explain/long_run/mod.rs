//! Invariant distributions, and what follows from them.

pub mod fundamental;
pub mod limit;
pub mod mixing;
pub mod stationary;
