//! Finite and countable chains as a path sees them: rows, a first draw, names and masses.

use super::rows::{Endless, Reversal, Rows, unlimited};
use super::stepper::exactly;
use super::{Place, Simulation};
use crate::chain::countable::{self, Countable, Masses};
use crate::chain::{State, Value};
use crate::derivation::Term;
use crate::number::Scalar;
use itertools::Itertools;
use std::ops::RangeInclusive;

/// How many states of each tail stand for it in a table.
const TAIL_SAMPLE: i64 = 3;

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

    /// The number of states, if it is finite.
    pub(super) fn size(&self) -> Option<usize> {
        self.is_finite().then(|| self.request.space.len())
    }

    pub(super) fn forwards(&self) -> Box<dyn Rows + '_> {
        match (&self.request.kernel.value, self.countable()) {
            (Value::Matrix(kernel), _) => Box::new(&**kernel),
            (_, rows) => Box::new(Endless::new(rows.expect("a kernel is finite or countable"))),
        }
    }

    /// The rows that lead into the past. A countable chain has one only if it is reversible.
    pub(super) fn backwards(&self) -> Box<dyn Rows + '_> {
        match (&self.request.kernel.value, &self.laws.start.value) {
            (Value::Matrix(kernel), Value::Vector(invariant)) => {
                Box::new(Reversal { transposed: kernel.transpose(), invariant })
            }
            _ => self.forwards(),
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

    /// The reference's mass at each state between the least and the greatest of these, if those
    /// can be had.
    pub(super) fn masses(
        &self,
        states: impl Iterator<Item = Place>,
    ) -> Option<Box<dyn Fn(Place) -> Scalar + '_>> {
        Some(match &self.laws.reference.as_ref()?.value {
            Value::Vector(law) => Box::new(|state| law.get(state as State)),
            law => {
                let (law, (low, high)) = (normalized(law)?, states.minmax().into_option()?);
                let masses = law.extended(low..=high, &self.laws.side_budget()).ok()?;
                Box::new(move |state| masses.get(state).expect("it is in the range").clone())
            }
        })
    }
}
