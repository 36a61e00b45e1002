//! Reaching states and returning to them.

pub mod absorbing;
pub mod arrival;
pub mod elimination;
pub mod first_step;
pub mod passage;
pub mod returns;
pub mod ruin;
pub mod visits;
