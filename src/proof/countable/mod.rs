//! Proofs on countable spaces: the listed states one by one, and each tail by one identity.

mod balance;
mod birth_death;
mod classes;
mod compare;
mod explosion;
pub(super) mod jumps;
mod ladder;
pub mod moments;
mod passage;
mod samplers;
mod stochastic;
mod sums;
mod tails;
mod window;

pub use balance::{Boundary, InflowTerms, inflow_terms, pair_flows};
pub use birth_death::product_formula;
pub use classes::Block;
pub use explosion::Explosion;
pub use ladder::{Ladder, Risk, is_birth_death};
pub use passage::{Passage, Route, terms_before};
pub use sums::{Amount, Convergence, TailSum, amount, convergence, tail_sums};
pub use window::Window;

pub(super) use balance::{detailed_balance, invariant};
pub(super) use classes::{
    aperiodic, invariant_distributions, irreducible, period, recurrence_set, stationary,
};
pub(super) use compare::{all_states, compare, member};
pub(super) use passage::hitting;
pub(super) use samplers::accept_or_stay;
pub(super) use stochastic::{admit, chain_rows, distribution, entry, normalize};
pub(super) use window::power_entry;

use super::rules::{Argument, Outcome};
use super::{Fault, Op};
use crate::chain::Value;
use crate::chain::countable::{Countable, Line};
use crate::number::Scalar;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A state or pair where a claim about a countable chain fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The flow into this state is not its mass.
    Inflow(i64),
    /// The two flows differ; the lesser state is first.
    Pair(i64, i64),
    /// The chain never moves from the first state, or from any beyond it, to the second.
    Barrier(i64, i64),
    /// The rates balance, but mass is lost along the tail with this sign.
    Escape(i64),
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
    #[error("there is no invariant distribution, as no state is positive recurrent")]
    NoInvariant,
    #[error("this has no mean, as its positive and negative parts both have infinite sums")]
    NoMean,
    #[error("this needs an irreducible chain, but some state does not lead to every other")]
    Reducible,
    #[error("state {0} cannot return, so it has no period")]
    NoReturn(i64),
    #[error("state {0} is absorbing, so it is never entered again")]
    Absorbing(i64),
    #[error("state {state} is left at rate {rate}, which is above that of the clock")]
    SlowClock { state: i64, rate: Scalar },
    #[error("on a countable space this needs one state to start from, and finitely many to reach")]
    NeedsStart,
    #[error("this needs a finite state space")]
    NeedsFinite,
}

impl From<Countable> for Value {
    fn from(countable: Countable) -> Self {
        Self::Countable(Arc::new(countable))
    }
}

/// Why an operation with no rule for countable spaces has no result on one.
pub(super) fn refusal(op: &Op, arguments: &[Argument]) -> Fault {
    match op {
        Op::Ergodic | Op::Converges | Op::DoublyStochastic => {
            undecided("this claim needs a finite state space")
        }
        _ => arguments.iter().find(|x| x.is_countable()).map_or(Fault::Arity, refusal_of),
    }
}

fn refusal_of(x: &Argument) -> Fault {
    match countable(x).as_deref() {
        Ok(Countable::Unsummed { .. }) => compare::unsummed(),
        _ => Defect::NeedsFinite.into(),
    }
}

fn countable(x: &Argument) -> Outcome<Arc<Countable>> {
    match x.value() {
        Value::Countable(countable) => Ok(countable),
        _ => Err(x.expected("a kernel or distribution on the countable space")),
    }
}

pub(super) fn state(line: &Line, s: &Argument) -> Outcome<i64> {
    let state = i64::try_from(s.integer()?).ok().filter(|&state| line.contains(state));
    state.ok_or_else(|| Fault::NotAState(s.value()))
}

/// One state, or a set of them.
pub(super) fn states(line: &Line, set: &Argument) -> Outcome<BTreeSet<i64>> {
    let Value::Set(items) = set.value() else { return Ok([state(line, set)?].into()) };
    items.iter().map(|item| state(line, &Argument { fact: &item.clone().into(), ..*set })).collect()
}

fn undecided(reason: &str) -> Fault {
    Fault::Undecided(reason.into())
}
