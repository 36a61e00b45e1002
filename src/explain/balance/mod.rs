//! Invariance and detailed balance.

pub mod exact;
pub mod tolerance;
