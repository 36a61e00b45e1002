//! Checks a saved log again.
//!
//! A certificate that is read is hostile. It is replayed through [`Log::push`] like any other log,
//! with its stored witnesses in place of the solvers.

mod countable;
mod decode;
mod parameters;
mod sizes;
mod steps;
pub mod wire;

pub use steps::replay;

use super::{Fault, Log, Node, Verdict};
use serde::{Deserialize, Serialize};

/// The version of the format.
pub const VERSION: u64 = 1;

/// A step that the file asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    pub node: Node,
    pub kind: GoalKind,
    /// Claims have one; declarations and shown values do not.
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GoalKind {
    Declaration,
    Check,
    Refute,
    /// A claim that was only reported, so that either verdict is fine.
    Report,
    Show,
}

/// A certificate whose every step has been checked again.
#[derive(Debug)]
pub struct Verified {
    pub log: Log,
    pub goals: Vec<Goal>,
}

/// Why a certificate is not accepted. Steps and goals count from 0, as in the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    #[error("the file ends too early, so it was cut short: {0}")]
    Truncated(String),
    #[error("this is not a chaincheck certificate: {0}")]
    Malformed(String),
    #[error("the format has version {0}, but this chaincheck reads version {VERSION}")]
    Version(u64),
    #[error("{0}")]
    TooLarge(#[from] crate::limits::Exceeded),
    #[error("the states: {0}")]
    States(Reason),
    #[error("the parameters: {0}")]
    Parameters(Reason),
    #[error("step {index} ({op}): {reason}")]
    Step { index: usize, op: String, reason: Reason },
    #[error("goal {index} (step {step}): {reason}")]
    Goal { index: usize, step: u32, reason: Reason },
    #[error("it is not about this spec: {0}")]
    OtherSpec(String),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Reason {
    /// A rule refused the step.
    #[error(transparent)]
    Fault(#[from] Fault),
    /// What is stored is not well formed, or is not what the rule found.
    #[error("{0}")]
    Stored(String),
}

impl From<crate::limits::Exceeded> for Reason {
    fn from(exceeded: crate::limits::Exceeded) -> Self {
        Self::Fault(exceeded.into())
    }
}

pub fn require(holds: bool, otherwise: &str) -> Result<(), Reason> {
    if holds { Ok(()) } else { Err(Reason::Stored(otherwise.into())) }
}
