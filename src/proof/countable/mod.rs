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

use super::rules::{Argument, Outcome};
use super::{Acceptance, Checker, Fact, Fault, Op};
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

/// Whether an operation is about a countable kernel or distribution, and not about holding one.
pub(super) fn covers(op: &Op, arguments: &[Argument]) -> bool {
    let countable = |x: &Argument| matches!(x.fact, Fact::Value(Value::Countable(_)));
    matches!(op, Op::Literal(Value::Countable(_)))
        || !matches!(op, Op::Define(_) | Op::If) && arguments.iter().any(countable)
}

pub(super) fn apply(cx: &mut Checker, op: &Op, arguments: &[Argument]) -> Outcome {
    match (op, arguments) {
        (Op::Literal(Value::Countable(written)), []) => Ok(stochastic::admit(cx, written)?.into()),
        (Op::Kernel | Op::Classify | Op::LongRun, [k]) => {
            Ok(Countable::Kernel(stochastic::kernel(cx, k)?).into())
        }
        (Op::Distribution, [pi]) => {
            let (masses, normalized) = stochastic::distribution(cx, pi)?;
            Ok(Countable::Distribution { masses, normalized }.into())
        }
        (Op::Normalize, [x]) => Ok(stochastic::normalize(cx, x)?.into()),
        (Op::Entry, [pi, s]) => Ok(stochastic::mass(cx, pi, s)?.into()),
        (Op::Entry, [k, s, t]) => {
            let matrix = countable(k)?;
            let rows = matrix.rows().ok_or_else(|| k.expected("a matrix"))?;
            Ok(rows.entry(state(&rows.line, s)?, state(&rows.line, t)?, cx.budget)?.into())
        }
        (Op::Invariant, [k, pi]) => balance::invariant(cx, k, pi),
        (Op::DetailedBalance, [k, pi]) => balance::detailed_balance(cx, k, pi),
        (Op::Metropolis, [q, pi]) => samplers::accept_or_stay(cx, Acceptance::Metropolis, q, pi),
        (Op::Barker, [q, pi]) => samplers::accept_or_stay(cx, Acceptance::Barker, q, pi),
        (Op::Irreducible, [k]) => birth_death::irreducible(cx, k),
        (Op::Period, [k]) => birth_death::period(cx, k, None),
        (Op::Period, [k, s]) => birth_death::period(cx, k, Some(s)),
        (Op::Stationary, [k]) => {
            Ok(birth_death::stationary(cx, k)?.ok_or(Defect::NoInvariant)?.into())
        }
        (Op::InvariantDistributions, [k]) => Ok(Value::Sequence(
            birth_death::stationary(cx, k)?.into_iter().map(Value::from).collect(),
        )
        .into()),
        (Op::Aperiodic, [_]) => Err(undecided(
            "this claim needs a finite state space; for a birth–death chain, ask whether its `period` is 1",
        )),
        (Op::Ergodic | Op::Converges | Op::DoublyStochastic, [_]) => {
            Err(undecided("this claim needs a finite state space"))
        }
        _ => Err(Defect::NeedsFinite.into()),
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
