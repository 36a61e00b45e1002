//! The verifier against certificates that were changed or forged.

mod audit;
mod edits;
mod forgeries;
mod mutants;
mod specs;
