//! The two ways in which a step can fail, and the limit on work.
//!
//! A fault unwinds to the nearest `attempt`, so that the rules read as plain mathematics.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// The certificate is malformed, or states something false.
    Wrong(String),
    /// This program cannot tell.
    Uncovered(String),
}

pub fn raise(fault: Fault) -> ! {
    resume_unwind(Box::new(fault))
}

pub fn attempt<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    let outcome = catch_unwind(AssertUnwindSafe(work));
    outcome.map_err(|cause| *cause.downcast().unwrap_or_else(|bug| resume_unwind(bug)))
}

pub fn wrong(why: &str) -> ! {
    raise(Fault::Wrong(why.into()))
}

pub fn uncovered(what: &str) -> ! {
    raise(Fault::Uncovered(what.into()))
}

pub fn require(holds: bool, what: &str) {
    expect(holds.then_some(()), what)
}

pub fn expect<T>(found: Option<T>, what: &str) -> T {
    found.unwrap_or_else(|| wrong(&format!("expected {what}")))
}

thread_local!(pub static WORK_LEFT: Cell<usize> = const { Cell::new(0) });

pub fn spend(work: usize) {
    let left = WORK_LEFT.take().checked_sub(work);
    WORK_LEFT.set(left.unwrap_or_else(|| uncovered("more work than plain methods can do")));
}
