//! The two ways in which a step can fail, and the limit on work.

use std::cell::Cell;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// The certificate is malformed, or states something false.
    Wrong(String),
    /// This program cannot tell.
    Uncovered(String),
}

pub type Result<T> = std::result::Result<T, Fault>;

pub fn wrong<T>(why: &str) -> Result<T> {
    Err(Fault::Wrong(why.into()))
}

pub fn uncovered<T>(what: &str) -> Result<T> {
    Err(Fault::Uncovered(what.into()))
}

pub fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { wrong(otherwise) }
}

pub fn expect<T>(found: Option<T>, what: &str) -> Result<T> {
    found.ok_or_else(|| Fault::Wrong(format!("expected {what}")))
}

thread_local!(pub static WORK_LEFT: Cell<u64> = const { Cell::new(0) });

/// Arithmetic charges for itself, and cannot fail. Long loops call `spend`, which can.
pub fn charge(work: u64) {
    WORK_LEFT.set(WORK_LEFT.get().saturating_sub(work));
}

pub fn spend(work: usize) -> Result<()> {
    charge(work as u64);
    if WORK_LEFT.get() == 0 { uncovered("more work than plain methods can do") } else { Ok(()) }
}
