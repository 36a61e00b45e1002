//! Exact, explained and certified proofs about Markov chains.
//!
//! Each module uses only those declared before it; `tests/layers.rs` holds that order.

pub mod limits;

pub mod number;

pub mod chain;

pub mod proof;

pub mod solve;

pub mod derivation;

pub mod explain;

pub mod diagnostic;

pub mod syntax;

pub mod report;

pub mod eval;

pub mod table;

pub mod diagram;

pub mod render;

pub mod simulate;

#[cfg(feature = "cli")]
pub mod lsp;

#[cfg(feature = "cli")]
pub mod cli;
