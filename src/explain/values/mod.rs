//! Arithmetic, matrix algebra and logic.

pub mod algebra;
pub mod arithmetic;
pub mod logic;
