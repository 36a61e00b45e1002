//! The distributions around a path: where it starts, and what it is compared with.

use super::model::normalized;
use super::{Endless, Format, Place, Request, Rows};
use crate::chain::countable::Countable;
use crate::chain::{State, Value, Vector};
use crate::derivation::Term;
use crate::limits::{Budget, Limits};
use crate::number::Scalar;
use crate::proof::{Fault, Node, Op};
use crate::solve::Prover;
use std::sync::Arc;

/// What is only shown beside a path gets at most this many million units of work.
const SIDE_WORK: u64 = 1000;

/// A value under the user's name for it.
#[derive(Clone, Debug)]
pub struct Named {
    pub name: String,
    pub value: Value,
}

/// The law of X₀.
#[derive(Clone, Debug)]
pub enum Start {
    /// The target or, without one, the invariant distribution.
    Target,
    State(Place),
    Distribution(Named),
}

/// Why there is no path to draw.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("the file has no target, and no single invariant distribution was found: {0}")]
    NoStart(Fault),
    #[error("only a stationary path has a past, and {start} is not invariant for {kernel}")]
    NotInvariant { start: String, kernel: String },
    #[error("the masses of {0} are known only up to a constant, so no start can be drawn from it")]
    NoConstant(String),
    #[error("a countable chain has a past here only if it is reversible, and {0} is not")]
    NoReversal(String),
    #[error(transparent)]
    Fault(#[from] Fault),
}

#[derive(Debug)]
pub struct Laws {
    pub start: Named,
    /// What frequencies are compared with.
    pub reference: Option<Named>,
    /// Set if the reference is known not to be invariant.
    pub reference_drifts: bool,
    /// Whether a path with a past is reversible.
    pub reversible: bool,
    /// For side work.
    limits: Limits,
}

impl Laws {
    pub fn settle(request: &Request, budget: &Budget) -> Result<Self, Refusal> {
        let limits = Limits { work: budget.limits().work.min(SIDE_WORK), ..budget.limits() };
        let side = &Budget::new(limits);
        let mut reference = request.target.clone();
        let start = match (&request.start, &reference) {
            (Start::Distribution(start), _) => start.clone(),
            (Start::State(state), _) => point(request, *state),
            (Start::Target, Some(target)) => target.clone(),
            (Start::Target, None) => {
                reference.insert(stationary(request, budget).map_err(Refusal::NoStart)?).clone()
            }
        };
        if matches!(start.value, Value::Countable(_)) && normalized(&start.value).is_none() {
            return Err(Refusal::NoConstant(start.name));
        }
        let reversible = request.past > 0 && check_past(request, &start, budget)?;
        if reference.is_none() && request.format != Format::Csv {
            reference = stationary(request, side).ok();
        }
        let shown = request.target.as_ref().filter(|_| request.format == Format::Text);
        let reference_drifts =
            shown.is_some_and(|target| holds(request, Op::Invariant, target, side) == Ok(false));
        Ok(Self { start, reference, reference_drifts, reversible, limits })
    }

    pub fn side_budget(&self) -> Budget {
        Budget::new(self.limits)
    }

    /// The total variation between `from` · Kᵗ and the reference, for t = 0, 1, … as far as
    /// `last`, or as the budget reaches.
    pub fn distances(&self, request: &Request, from: &Named, last: u64) -> Vec<Scalar> {
        let mut distances = Vec::new();
        let mut extend = |reference: &Named| {
            let (mut prover, kernel) = prover(request, &self.side_budget())?;
            let reference = literal(&mut prover, reference)?;
            let mut law = literal(&mut prover, from)?;
            for _ in 0..=last {
                let distance = prover.apply(Op::Tv, &[law, reference])?;
                distances.extend(prover.log().fact(distance)?.value().as_number().cloned());
                law = prover.apply(Op::Multiply, &[law, kernel])?;
            }
            Ok::<_, Fault>(())
        };
        // Running out of budget only shortens the curve, whose axis shows how far it goes.
        let _ = self.reference.as_ref().map(&mut extend);
        distances
    }
}

/// Refuses a start that has no past. True if the chain is reversible under it.
fn check_past(request: &Request, start: &Named, budget: &Budget) -> Result<bool, Refusal> {
    if holds(request, Op::DetailedBalance, start, budget)? {
        return Ok(true);
    }
    let (name, kernel) = (start.name.clone(), request.kernel.name.clone());
    if !holds(request, Op::Invariant, start, budget)? {
        return Err(Refusal::NotInvariant { start: name, kernel });
    }
    if request.space.is_empty() { Err(Refusal::NoReversal(kernel)) } else { Ok(false) }
}

/// On a countable space, a number stands for the point mass at it.
pub fn point(request: &Request, state: Place) -> Named {
    let space = &request.space;
    if space.is_empty() {
        return Named { name: format!("point({state})"), value: state.into() };
    }
    let name = format!("point({})", Term::state(space, state as State));
    Named { name, value: Vector::point(space.len(), state as State).into() }
}

/// Logs a value as if it were only written down, so that the prover proves it again.
fn literal(prover: &mut Prover, named: &Named) -> Result<Node, Fault> {
    let Value::Countable(value) = &named.value else { return prover.literal(named.value.clone()) };
    let plain = match &**value {
        Countable::Distribution { masses, .. } => Countable::Masses(masses.clone()),
        plain => plain.clone(),
    };
    prover.literal(Value::Countable(Arc::new(plain)))
}

fn prover(request: &Request, budget: &Budget) -> Result<(Prover, Node), Fault> {
    let mut prover = Prover::new(budget.clone());
    prover.declare(request.space.clone());
    let kernel = literal(&mut prover, &request.kernel)?;
    let kernel = if request.time.is_some() { prover.apply(Op::Rates, &[kernel])? } else { kernel };
    Ok((prover, kernel))
}

fn stationary(request: &Request, budget: &Budget) -> Result<Named, Fault> {
    let (mut prover, kernel) = prover(request, budget)?;
    let node = prover.apply(Op::Stationary, &[kernel])?;
    let name = format!("stationary({})", request.kernel.name);
    Ok(Named { name, value: prover.log().fact(node)?.value() })
}

fn holds(request: &Request, claim: Op, law: &Named, budget: &Budget) -> Result<bool, Fault> {
    if let (Value::Countable(kernel), Value::Number(state)) = (&request.kernel.value, &law.value) {
        let stays = |(rows, state)| Endless::new(rows).moves(state) == [(state, Scalar::ONE)];
        return Ok(kernel.rows().zip(state.as_i64()).is_some_and(stays));
    }
    let (mut prover, kernel) = prover(request, budget)?;
    let law = literal(&mut prover, law)?;
    let node = prover.apply(claim, &[kernel, law])?;
    Ok(prover.log().fact(node)?.truth() == Some(true))
}
