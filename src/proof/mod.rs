//! The trusted core: one rule for each operation, and certificates that replay them.
#![forbid(unsafe_code)]

pub mod bounds;
mod checker;
pub mod countable;
mod fact;
mod fault;
mod log;
mod op;
pub mod parameters;
pub mod questions;
pub mod replay;
mod rules;
pub mod sizes;
mod witness;

pub use checker::Checker;
pub use fact::{Class, Classes, Counterexample, Fact, LongRun, Time};
pub use fault::{Failure, Fault};
pub use log::{Log, Node, Step, Verdict};
pub use op::{Op, Role};
pub use rules::{
    Acceptance, CLOSED_FORM_STATES, Lumps, NoGap, RateFault, Stepped, Unlumpable,
    characteristic_polynomial, entry_phases, evolved, induction_variable, move_counts,
    poisson_solution,
};
pub use rules::{coprime, stages};
pub use witness::{Oracle, Question, Tape, Witness};
