//! The distributions around a path: where it starts, and what it is compared with.

use super::{Format, Request};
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
#[derive(Debug)]
pub struct Named<T> {
    pub name: String,
    pub value: Arc<T>,
}

impl<T> Clone for Named<T> {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), value: self.value.clone() }
    }
}

/// The law of X₀.
#[derive(Clone, Debug)]
pub enum Start {
    /// The target or, without one, the invariant distribution.
    Target,
    State(State),
    Distribution(Named<Vector>),
}

/// Why there is no path to draw.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("the file has no target, and no single invariant distribution was found: {0}")]
    NoStart(Fault),
    #[error("only a stationary path has a past, and {start} is not invariant for {kernel}")]
    NotInvariant { start: String, kernel: String },
    #[error(transparent)]
    Fault(#[from] Fault),
}

#[derive(Debug)]
pub struct Laws {
    pub start: Named<Vector>,
    /// What frequencies are compared with.
    pub reference: Option<Named<Vector>>,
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
        if request.past > 0 && !holds(request, Op::Invariant, &start, budget)? {
            let (start, kernel) = (start.name, request.kernel.name.clone());
            return Err(Refusal::NotInvariant { start, kernel });
        }
        if reference.is_none() && request.format != Format::Csv {
            reference = stationary(request, side).ok();
        }
        let in_text =
            |op, law| (request.format == Format::Text).then(|| holds(request, op, law, side));
        let target = request.target.as_ref();
        let reference_drifts =
            target.and_then(|law| in_text(Op::Invariant, law)) == Some(Ok(false));
        let reversible = request.past > 0 && in_text(Op::DetailedBalance, &start) == Some(Ok(true));
        Ok(Self { start, reference, reference_drifts, reversible, limits })
    }

    /// The total variation between `from` · Kᵗ and the reference, for t = 0, 1, … as far as
    /// `last`, or as the budget reaches.
    pub fn distances(&self, request: &Request, from: &Named<Vector>, last: u64) -> Vec<Scalar> {
        let mut distances = Vec::new();
        let mut extend = |reference: &Named<Vector>| {
            let (mut prover, kernel) = prover(request, &Budget::new(self.limits))?;
            let reference = prover.literal(Value::Vector(reference.value.clone()))?;
            let mut law = prover.literal(Value::Vector(from.value.clone()))?;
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

pub fn point(request: &Request, state: State) -> Named<Vector> {
    let name = format!("point({})", Term::state(&request.space, state));
    Named { name, value: Arc::new(Vector::point(request.space.len(), state)) }
}

fn prover(request: &Request, budget: &Budget) -> Result<(Prover, Node), Fault> {
    let mut prover = Prover::new(budget.clone());
    prover.declare(request.space.clone());
    let kernel = prover.literal(Value::Matrix(request.kernel.value.clone()))?;
    Ok((prover, kernel))
}

fn stationary(request: &Request, budget: &Budget) -> Result<Named<Vector>, Fault> {
    let (mut prover, kernel) = prover(request, budget)?;
    let node = prover.apply(Op::Stationary, &[kernel])?;
    let Value::Vector(value) = prover.log().fact(node)?.value() else {
        unreachable!("an invariant distribution is a vector")
    };
    Ok(Named { name: format!("stationary({})", request.kernel.name), value })
}

fn holds(
    request: &Request,
    claim: Op,
    law: &Named<Vector>,
    budget: &Budget,
) -> Result<bool, Fault> {
    let (mut prover, kernel) = prover(request, budget)?;
    let law = prover.literal(Value::Vector(law.value.clone()))?;
    let node = prover.apply(claim, &[kernel, law])?;
    Ok(prover.log().fact(node)?.truth() == Some(true))
}
