//! Proofs on countable spaces: the listed states one by one, and each tail by one identity.

mod balance;
mod birth_death;
mod samplers;
mod stochastic;
mod sums;
mod tails;

pub use balance::{Boundary, InflowTerms, inflow_terms, pair_flows};
pub use birth_death::product_formula;
pub use sums::{Convergence, convergence, tail_sums};

pub(super) use balance::{detailed_balance, invariant};
pub(super) use birth_death::{invariant_distributions, irreducible, period, stationary};
pub(super) use samplers::accept_or_stay;
pub(super) use stochastic::{admit, chain_rows, distribution, entry, normalize};

use super::rules::{Argument, Outcome};
use super::{Fault, Op};
use crate::chain::Value;
use crate::chain::countable::{Countable, Line};
use crate::number::Scalar;
use std::sync::Arc;

/// A state or pair where a claim about a countable chain fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The flow into this state is not its mass.
    Inflow(i64),
    /// The two flows differ; the lesser state is first.
    Pair(i64, i64),
    /// A birth–death chain never steps from the first state to the second.
    Barrier(i64, i64),
}

/// What a countable kernel or distribution lacks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Defect {
    #[error("the row of state {state} sums to {sum}, not 1")]
    RowSum { state: i64, sum: Scalar },
    #[error("the entry from state {from} to state {to} is {value}, which is negative")]
    NegativeEntry { from: i64, to: i64, value: Scalar },
    #[error("the mass of state {state} is {value}, which is negative")]
    NegativeMass { state: i64, value: Scalar },
    #[error("the sum of the weights diverges")]
    Diverges,
    #[error("there is no invariant distribution: the weights of the product formula diverge")]
    NoInvariant,
    #[error("this needs a finite state space")]
    NeedsFinite,
}

impl From<Countable> for Value {
    fn from(countable: Countable) -> Self {
        Self::Countable(Arc::new(countable))
    }
}

/// Why an operation with no rule for countable spaces has no result on one.
pub(super) fn refusal(op: &Op) -> Fault {
    match op {
        Op::Aperiodic => undecided(
            "this claim needs a finite state space; for a birth–death chain, ask whether its `period` is 1",
        ),
        Op::Ergodic | Op::Converges | Op::DoublyStochastic => {
            undecided("this claim needs a finite state space")
        }
        _ => Defect::NeedsFinite.into(),
    }
}

fn countable(x: &Argument) -> Outcome<Arc<Countable>> {
    match x.value() {
        Value::Countable(countable) => Ok(countable),
        _ => Err(x.expected("a kernel or distribution on the countable space")),
    }
}

fn state(line: &Line, s: &Argument) -> Outcome<i64> {
    let state = i64::try_from(s.integer()?).ok().filter(|&state| line.contains(state));
    state.ok_or_else(|| Fault::NotAState(s.value()))
}

fn undecided(reason: &str) -> Fault {
    Fault::Undecided(reason.into())
}
