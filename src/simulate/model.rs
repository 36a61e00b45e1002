//! Finite and countable chains as a path sees them: rows, a first draw, names and masses.

use super::stepper::exactly;
use super::{Place, Rows, Simulation};
use crate::chain::countable::{self, Countable, Masses};
use crate::chain::{Matrix, State, Value, Vector};
use crate::derivation::Term;
use crate::limits::{Budget, Limits};
use crate::number::Scalar;
use std::ops::RangeInclusive;

/// How many rows of a countable chain are kept at once.
const COUNTABLE_ROWS: usize = 1 << 16;
/// How many states of each tail stand for it in a table.
const TAIL_SAMPLE: i64 = 3;

impl Rows for Matrix {
    fn moves(&self, state: Place) -> Vec<(Place, Scalar)> {
        self.row(state as State).map(|(to, entry)| (to.into(), entry.clone())).collect()
    }

    fn kept(&self) -> usize {
        self.size()
    }
}

impl Rows for countable::Rows {
    fn moves(&self, state: Place) -> Vec<(Place, Scalar)> {
        self.row(state, &unlimited()).expect("a kernel has every row").into_iter().collect()
    }

    fn kept(&self) -> usize {
        COUNTABLE_ROWS
    }
}

/// The number of steps already bounds the work of a path.
fn unlimited() -> Budget {
    Budget::new(Limits { work: u64::MAX, bits: u64::MAX, ..Limits::default() })
}

/// K*(i, j) = π(j)·K(j, i) / π(i), on the states where an invariant π is positive.
struct Reversal<'a> {
    transposed: Matrix,
    invariant: &'a Vector,
}

impl Rows for Reversal<'_> {
    fn moves(&self, state: Place) -> Vec<(Place, Scalar)> {
        let (state, weight) = (state as State, |state| self.invariant.weight(state));
        let back =
            |(j, entry): (State, _)| Some((j.into(), (weight(j) * entry).over(weight(state))?));
        self.transposed.row(state).filter_map(back).filter(|(_, p)| !p.is_zero()).collect()
    }

    fn kept(&self) -> usize {
        self.transposed.size()
    }
}

/// The masses of a countable distribution, if their constant is known.
pub fn normalized(law: &Value) -> Option<&Masses> {
    let Value::Countable(law) = law else { return None };
    law.masses().filter(|_| matches!(**law, Countable::Distribution { normalized: true, .. }))
}

/// The listed masses, and then those of the tails in turn, outwards and without end.
fn outwards(masses: &Masses) -> impl Iterator<Item = (Place, Scalar)> {
    let edge = |(tail, ratio): (countable::Tail, _)| (masses.edge(tail.sign).clone(), tail, ratio);
    let mut tails: Vec<_> = masses.each_tail().map(edge).collect();
    let count = tails.len();
    let further = (0..).map(move |turn: usize| {
        let (mass, tail, ratio) = &mut tails[turn % count];
        let state = tail.state((turn / count) as i64);
        *mass = &*mass * &tail.at(ratio, state, &unlimited()).expect("every state has a mass");
        (state, mass.clone())
    });
    masses.states().zip(masses.listed.iter().cloned()).chain(further)
}

impl Simulation {
    fn countable(&self) -> Option<&countable::Rows> {
        match &self.request.kernel.value {
            Value::Countable(kernel) => kernel.rows(),
            _ => None,
        }
    }

    pub(super) fn is_finite(&self) -> bool {
        self.countable().is_none()
    }

    pub(super) fn forwards(&self) -> &dyn Rows {
        match (&self.request.kernel.value, self.countable()) {
            (Value::Matrix(kernel), _) => &**kernel,
            (_, rows) => rows.expect("a kernel is finite or countable"),
        }
    }

    /// The rows that lead into the past. A countable chain has one only if it is reversible.
    pub(super) fn backwards(&self) -> Box<dyn Rows + '_> {
        match (&self.request.kernel.value, &self.laws.start.value) {
            (Value::Matrix(kernel), Value::Vector(invariant)) => {
                Box::new(Reversal { transposed: kernel.transpose(), invariant })
            }
            _ => Box::new(self.countable().expect("it is not finite").clone()),
        }
    }

    pub(super) fn first_state(&self, word: &mut dyn FnMut() -> u64) -> Place {
        match (&self.laws.start.value, word()) {
            (Value::Vector(law), first) => exactly((0..).zip(law.entries()), first, word),
            (Value::Number(state), _) => state.as_i64().expect("a state is an integer"),
            (law, first) => exactly(outwards(normalized(law).expect("it is settled")), first, word),
        }
    }

    /// Every state or, on a countable space, those that show the pattern.
    pub(super) fn sample(&self) -> RangeInclusive<Place> {
        let Some(rows) = self.countable() else { return 0..=self.request.space.len() as i64 - 1 };
        rows.line.start.unwrap_or(rows.first - TAIL_SAMPLE)..=rows.states().end() + TAIL_SAMPLE
    }

    pub(super) fn name(&self, state: Place) -> String {
        match self.is_finite() {
            true => self.request.space.value(state as State).to_string(),
            false => state.to_string(),
        }
    }

    pub(super) fn term(&self, state: Place) -> Term {
        if self.is_finite() {
            Term::state(&self.request.space, state as State)
        } else {
            state.into()
        }
    }

    /// The reference's masses at these rising states, if they can be had.
    pub(super) fn masses(&self, states: &[Place]) -> Option<Vec<Scalar>> {
        match &self.laws.reference.as_ref()?.value {
            Value::Vector(law) => {
                Some(states.iter().map(|&state| law.get(state as State)).collect())
            }
            law => {
                let range = *states.first()?..=*states.last()?;
                let masses = normalized(law)?.extended(range, &self.laws.side_budget()).ok()?;
                states.iter().map(|&state| masses.get(state).cloned()).collect()
            }
        }
    }
}
