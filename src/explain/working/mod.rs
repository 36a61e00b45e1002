//! The stages, operands, values and statements that every argument writes.

pub mod figures;
pub mod long_sums;
pub mod operands;
pub mod presenting;
pub mod stages;
pub mod statement;
