//! Probabilities, means and variances of a chain's path.
//!
//! Every question is answered on one derived chain, whose states are the chain's own together with
//! a [`Memory`] of the little that the question must remember. Up to the last time that the
//! question names, its law is carried forward. What happens later is a set of first-step equations.

mod answer;
mod clocked;
mod countable;
mod course;
mod derived;
mod growth;
mod memory;
mod moments;
mod plan;
mod random;
mod tally;

pub use answer::Answer;
pub use clocked::Law;
pub use countable::{Reading, Subject};
pub use course::{Course, Leg};
pub use derived::{Derived, Ending};
pub use memory::{Meeting, Memory};
pub use plan::Plan;
pub use random::{Form, Hit, Random};
pub use tally::{Payment, Tally};

pub(super) use answer::{estimated, mean, posed, probability, variance};
pub(super) use countable::{arrival_event, in_window, on_countable_space, transition_entry};
pub(super) use random::{clock, hit, integral, lift, process, total};

use super::Fault;
use std::sync::Arc;

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("this mixes two chains, `{0}` and `{1}`")]
    TwoChains(Arc<str>, Arc<str>),
    #[error(
        "the chain `{chain}` has no start, and the condition does not fix its state at time {time}"
    )]
    NoStart { chain: Arc<str>, time: String },
    #[error("the condition has probability 0")]
    Impossible,
    #[error("this needs the state at a hitting time that may be infinite")]
    Never(Hit),
    #[error("this has no value, as it can grow for ever both upwards and downwards")]
    BothSigns,
    #[error("this has no variance, as its mean is not finite")]
    NoMean,
    #[error("{0}")]
    Uncovered(Uncovered),
    #[error("in continuous time, {0}")]
    UncoveredForRates(Uncovered),
    #[error("a chain in continuous time has no steps to sum over")]
    SumOfRates,
    #[error("an integral is taken along a chain in continuous time")]
    IntegralOfSteps,
}

/// A question that is outside the method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Uncovered {
    #[error("a hitting time cannot be used in this way")]
    HittingTime,
    #[error("the state cannot be asked for at this time")]
    Time,
    #[error(
        "a time that depends on a parameter cannot be used beside a hitting time or an endless sum"
    )]
    SymbolicTime,
    #[error("a sum up to a hitting time, or over all times, cannot be used in this way")]
    Total,
    #[error("a sum cannot run over these times")]
    Range,
    #[error("a sum up to a hitting time, or over all times, cannot have this term")]
    Term,
    #[error("an integral cannot have this term, or these ends")]
    Integral,
    #[error("a number raised to a time must lie strictly between -1 and 1")]
    Base,
    #[error("this combines values that may be infinite")]
    Infinities,
}

impl From<Uncovered> for Fault {
    fn from(uncovered: Uncovered) -> Self {
        Flaw::Uncovered(uncovered).into()
    }
}
