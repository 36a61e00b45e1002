//! The verifier against certificates that were changed, forged or built to exhaust it.

#[path = "../common/mod.rs"]
mod common;
#[path = "../proof/plain.rs"]
#[allow(dead_code, reason = "the audit needs only some of the methods")]
mod plain;

mod audit;
mod edits;
#[cfg(unix)]
mod exhaustion;
mod forgeries;
mod mutants;
mod specs;
