//! Reaching states and returning to them, by first-step analysis.

pub mod arrival;
pub mod elimination;
pub mod first_step;
pub mod returns;
pub mod visits;
