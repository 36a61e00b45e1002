//! Proofs for every size N at once. A rule has one argument for all the large sizes, and each
//! smaller size is handed to the rule for finite chains.

mod balance;
mod birth_death;
mod demands;
mod each;
mod finite;
mod hitting;
mod reading;
mod stochastic;
mod sums;

pub use balance::{balance_equations, inflow_equations};
pub use birth_death::{Walk, walk};
pub use demands::{Equality, Share, Side, first_unequal};
pub use each::{for_large, require_few, size_range};
pub use finite::{at_size, finite_fact};
pub use hitting::{Standing, first_steps, standings};
pub use reading::read;
pub use sums::{Summed, total};

pub(super) use stochastic::admit;

use super::rules::{Argument, Outcome};
use super::{Checker, Fact, Fault, Op, Time};
use crate::chain::Value;
use crate::chain::sizes::{AllSizes, BySize, Kind, Large, Problem, Row, Segment, Unknown, Values};
use crate::number::Signs;
use each::Sizes;
use std::sync::Arc;

impl From<AllSizes> for Value {
    fn from(value: AllSizes) -> Self {
        Self::AllSizes(Arc::new(value))
    }
}

impl Fact {
    pub fn all_sizes(&self) -> Option<&AllSizes> {
        match self {
            Self::Value(Value::AllSizes(value)) | Self::Chain(_, Value::AllSizes(value)) => {
                Some(value)
            }
            _ => None,
        }
    }
}

/// An operation with an argument that is given for every size.
pub(super) fn apply(cx: &mut Checker, op: &Op, x: &[Argument]) -> Outcome {
    let sizes = Sizes::of(op, x)?;
    match op {
        Op::Kernel => stochastic::chain(cx, &sizes, Time::Steps),
        Op::Rates => stochastic::chain(cx, &sizes, Time::Continuous),
        Op::Classify | Op::LongRun => kernel(&x[0]).map(|_| x[0].fact.clone()),
        Op::Distribution => stochastic::distribution(cx, &sizes),
        Op::Normalize => stochastic::normalize(cx, &sizes),
        Op::Entry | Op::StartingAt => sizes.value(cx, |cx| reading::entry(cx, x)),
        Op::Invariant | Op::DetailedBalance => sizes.claim(cx, |cx| {
            let (rows, time) = kernel(&x[0])?;
            balance::holds(cx, op, rows, time.row_total(), law(&x[1])?)
        }),
        Op::Irreducible => sizes.claim(cx, |cx| birth_death::irreducible(cx, &x[0])),
        Op::Period if x.len() == 1 => sizes.value(cx, |cx| {
            birth_death::period(cx, &x[0]).map(|(least, period)| (least, period.into()))
        }),
        Op::Aperiodic | Op::Ergodic | Op::Converges => sizes.claim(cx, |cx| {
            birth_death::period(cx, &x[0]).map(|(least, period)| (least, period == 1))
        }),
        Op::Stationary => birth_death::stationary(cx, &sizes),
        Op::ReturnTime => sizes.value(cx, |cx| birth_death::return_time(cx, &x[0], &x[1])),
        Op::HittingProbability | Op::HittingTime => hitting::solution(cx, &sizes),
        Op::Compare(signs @ (Signs::Zero | Signs::NonZero)) => sizes.claim(cx, |cx| {
            let (least, equal) = equal(cx, values(&x[0])?, values(&x[1])?)?;
            Ok((least, equal == (*signs == Signs::Zero)))
        }),
        _ => sizes.value(cx, |_| Err(beyond_method())),
    }
}

/// Of the two sides of an equation, one that is known by what it solves, and then the other.
pub fn solved_side<'v>(left: &'v Values, right: &'v Values) -> Option<(&'v Problem, &'v Values)> {
    [(left, right), (right, left)].into_iter().find_map(|(own, other)| {
        let problem = own.solve.as_ref().filter(|_| other.entries.large.is_some())?;
        let fits = match problem.unknown {
            Unknown::Stationary => other.kind != Kind::Plain,
            _ => other.kind != Kind::Weights,
        };
        fits.then_some((problem, other))
    })
}

/// A problem has one solution, so whatever meets its equations is that.
fn equal(cx: &mut Checker, left: &Values, right: &Values) -> Outcome<(i64, bool)> {
    let Some((problem, other)) = solved_side(left, right) else {
        return balance::same_entries(cx, left, right);
    };
    if problem.unknown != Unknown::Stationary {
        return hitting::is_solution(cx, problem, large(&other.entries)?);
    }
    let walk = birth_death::irreducible_walk(cx, large(&problem.rows)?)?;
    let (least, holds) =
        balance::holds(cx, &Op::DetailedBalance, &problem.rows, problem.row_total, other)?;
    Ok((least.max(walk.layout.least), holds))
}

/// The rows of a proved chain.
fn kernel<'x>(k: &Argument<'x>) -> Outcome<(&'x Arc<BySize<Row>>, Time)> {
    let rows = k.fact.all_sizes().and_then(AllSizes::rows);
    rows.zip(k.fact.time()).ok_or_else(|| k.expected("a kernel for every size"))
}

fn values<'x>(x: &Argument<'x>) -> Outcome<&'x Values> {
    x.fact.all_sizes().and_then(AllSizes::values).ok_or_else(beyond_method)
}

/// A proved distribution.
fn law<'x>(pi: &Argument<'x>) -> Outcome<&'x Values> {
    let law = values(pi).ok().filter(|law| law.kind != Kind::Plain);
    law.ok_or_else(|| pi.expected("a distribution for every size"))
}

fn large<T>(of: &BySize<T>) -> Outcome<&Large<T>> {
    of.large.as_ref().ok_or_else(|| no_formula(&of.segment))
}

pub fn no_formula(segment: &Segment) -> Fault {
    undecided(format!("no formula was found that gives this for every {:?}", segment.size))
}

pub fn beyond_method() -> Fault {
    undecided("this is worked out for one size at a time, and not for every size at once")
}

fn undecided(reason: impl Into<String>) -> Fault {
    Fault::Undecided(reason.into())
}
