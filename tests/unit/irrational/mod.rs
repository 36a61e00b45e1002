//! Exponentials, surds, gaps and chances of extinction.

mod claims;
mod closed_forms;
mod gaps;
