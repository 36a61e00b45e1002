//! Kernels and distributions as Lean definitions, and the equations that the lemmas in
//! `prelude/sparse.lean` ask for, in their order.

use super::Reason;
use super::algebra::Expression;
use super::notation::{Notation, list, remark};
use crate::chain::{Matrix, State, Value};
use crate::limits::Budget;
use crate::number::Scalar;
use crate::number::symbolic::Variable;
use crate::proof::{Log, Node, Time};
use crate::solve::Prover;
use crate::solve::parameters::merged;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The most states, moves and bits in all the entries that Lean checks in a minute and 3 GB.
const MAX_STATES: usize = 1024;
const MAX_MOVES: usize = 2500;
const MAX_BITS: u64 = 1 << 22;
/// The most states for which a composition is multiplied out, to see if it is within those.
const MAX_MULTIPLIED: usize = 256;

/// What a theorem is about.
pub enum Subject {
    Chain(Time, Arc<Matrix>),
    Distribution(Arc<[Scalar]>),
}

impl Subject {
    /// The kernel or distribution that a step holds, with choices where it has several cases.
    pub fn of(log: &Log, node: Node, budget: &Budget) -> Result<Self, Reason> {
        match log.space().len() {
            0 => return Err(Reason::NotFinite),
            1..=MAX_STATES => {}
            _ => return Err(Reason::TooLarge),
        }
        let value = match log.fact(node) {
            Ok(fact) if fact.composition().is_some() => {
                let whole =
                    (log.space().len() <= MAX_MULTIPLIED).then(|| Prover::revealed(log, node).ok());
                whole.flatten().ok_or(Reason::TooLarge)?.value()
            }
            Ok(fact) => fact.value(),
            Err(_) => merged(log.cover(node).ok_or(Reason::NoProof)?, budget)?,
        };
        if value.variables().iter().any(is_irrational) {
            return Err(Reason::Irrational);
        }
        let subject = match value {
            Value::Matrix(matrix) if matrix.stored() > MAX_MOVES => return Err(Reason::TooLarge),
            Value::Matrix(matrix) => Self::Chain(time(log, node), matrix),
            Value::Vector(vector) => Self::Distribution(vector.entries().into()),
            _ => return Err(Reason::NotFinite),
        };
        let bits: u64 = subject.rows().iter().flatten().map(Scalar::bits).sum();
        if bits <= MAX_BITS { Ok(subject) } else { Err(Reason::TooLarge) }
    }

    /// The listed entries. A distribution has one row.
    pub fn rows(&self) -> Vec<Vec<Scalar>> {
        match self {
            Self::Chain(_, kernel) => {
                kernel.states().map(|i| kernel.row(i).map(|(_, p)| p.clone()).collect()).collect()
            }
            Self::Distribution(masses) => vec![masses.to_vec()],
        }
    }

    /// The type and the body of the definition, with a line for each state.
    pub fn definition(
        &self,
        log: &Log,
        field: &str,
        notation: &mut Notation,
    ) -> Result<String, Reason> {
        let states = format!("Fin {}", log.space().len());
        let mut text = match self {
            Self::Chain(..) => {
                format!("{states} → {states} → {field} := matrix (𝔽 := {field}) <|\n")
            }
            Self::Distribution(_) => format!("{states} → {field} := vector (𝔽 := {field}) <|\n"),
        };
        for i in log.space().states() {
            let item = match self {
                Self::Chain(_, kernel) => {
                    let step = |(j, p)| Ok(format!("({j}, {})", notation.value(p)?));
                    list(&kernel.row(i).map(step).collect::<Result<Vec<_>, Reason>>()?)
                }
                Self::Distribution(masses) => format!("({})", notation.value(&masses[i as usize])?),
            };
            let name = Some(remark(log.space().value(i))).filter(|name| *name != i.to_string());
            text += &format!(
                "  {item} ::  -- {i}{}\n",
                name.map_or(String::new(), |name| format!(": {name}"))
            );
        }
        Ok(text + "  []\n")
    }
}

/// A matrix that is not proved to hold rates is the subject of a claim about a kernel.
fn time(log: &Log, node: Node) -> Time {
    let in_case = || Some(&log.cover(node)?.cases.first()?.fact);
    log.fact(node).ok().or_else(in_case).and_then(|fact| fact.time()).unwrap_or(Time::Steps)
}

/// Whether this is an exponential or a root, or is defined from one.
fn is_irrational(variable: &Variable) -> bool {
    // A test repeats its branches, so a plain walk would double at each level.
    let (mut seen, mut pending) = (BTreeSet::new(), vec![variable.clone()]);
    while let Some(next) = pending.pop() {
        let inner = next.definition().parts().into_iter().flat_map(Scalar::variables);
        pending.extend(inner.filter(|inner| seen.insert(inner.clone())));
    }
    seen.iter().chain([variable]).any(Variable::has_laws)
}

/// The two sides of an equation.
pub type Sides = [Expression; 2];

pub fn sums_to(row: &[Scalar], total: i64) -> Sides {
    [Expression::sum(row.iter().map(Expression::from)), (&Scalar::from(total)).into()]
}

/// For each state, its inflow and what that must be: its mass, or for rates 0.
pub fn inflows(kernel: &Matrix, time: Time, masses: &[Scalar]) -> Vec<Sides> {
    let arrivals = kernel.transpose();
    let equation = |j| {
        let flows = arrivals.successors(j).map(|i| flow(kernel, masses, i, j));
        [Expression::sum(flows), (&(&masses[j as usize] * &time.row_total().into())).into()]
    };
    kernel.states().map(equation).collect()
}

pub fn flow(kernel: &Matrix, masses: &[Scalar], from: State, to: State) -> Expression {
    Expression::from(&masses[from as usize]).times(kernel.get(from, to).into())
}
