//! Invariance and detailed balance.

pub mod exact;
pub mod parts;
pub mod tolerance;
