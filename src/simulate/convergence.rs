//! The distribution at each step, in floats, for a chart. Nothing here is proved.

use super::{Place, Simulation};
use crate::chain::{Matrix, Value, Vector};
use crate::derivation::digits::approximate;

/// The times that are charted, at most and at least.
const MOST_FRAMES: usize = 200;
const LEAST_FRAMES: usize = 10;
/// A distance that no chart can show.
const SETTLED: f64 = 0.001;
/// Later terms of the series for one interval are too small for a float to show.
const TERMS: u32 = 18;

/// How the distribution moves from the start of a path.
#[derive(Clone, Debug)]
pub struct Convergence {
    pub states: Vec<String>,
    /// The name and masses of the target or, without one, of the invariant distribution.
    pub reference: Option<(String, Vec<f64>)>,
    /// The time between two of the `laws`, if the chain runs in continuous time.
    pub interval: Option<f64>,
    /// From time 0, until they settle on the reference or are many.
    pub laws: Vec<Vec<f64>>,
}

impl Convergence {
    /// The most states that are charted.
    pub const MOST_STATES: usize = 512;
}

impl Simulation {
    /// `None` unless the states are finite and few.
    pub fn convergence(&self) -> Option<Convergence> {
        let (Value::Matrix(moves), Value::Vector(start)) =
            (&self.request.kernel.value, &self.laws.start.value)
        else {
            return None;
        };
        let reference = self.laws.reference.as_ref().and_then(|law| match &law.value {
            Value::Vector(masses) => Some((law.name.clone(), floats(masses))),
            _ => None,
        });
        let (flow, mut laws) = (Flow::of(moves, self.request.time.is_some())?, vec![floats(start)]);
        let is_settled = |law: &[f64]| {
            let gaps = |(_, masses): &(_, Vec<f64>)| {
                law.iter().zip(masses).map(|(x, y)| (x - y).abs()).sum::<f64>()
            };
            reference.as_ref().is_some_and(|reference| gaps(reference) < 2.0 * SETTLED)
        };
        while let Some(law) = laws.last().filter(|_| laws.len() <= MOST_FRAMES)
            && (laws.len() <= LEAST_FRAMES || !is_settled(law))
        {
            laws.push(flow.after(law));
        }
        let states = moves.states().map(|state| self.name(Place::from(state))).collect();
        Some(Convergence { states, reference, interval: flow.interval, laws })
    }
}

fn floats(vector: &Vector) -> Vec<f64> {
    vector.entries().iter().map(approximate).collect()
}

struct Flow<'a> {
    moves: &'a Matrix,
    entries: Vec<f64>,
    /// For rates, a round time in which no state is left more than once on average.
    interval: Option<f64>,
}

impl<'a> Flow<'a> {
    fn of(moves: &'a Matrix, is_rates: bool) -> Option<Self> {
        let entries: Vec<_> = (moves.size() <= Convergence::MOST_STATES)
            .then(|| moves.pool().iter().map(approximate).collect())?;
        let fastest = entries.iter().fold(f64::MIN_POSITIVE, |most, entry| most.max(-entry));
        let decade = 10f64.powf((0.5 / fastest).log10().floor().clamp(-300.0, 300.0));
        let round = [5.0, 2.0, 1.0].map(|digit| digit * decade);
        let interval = round.into_iter().find(|time| time * fastest <= 0.5).unwrap_or(decade);
        Some(Self { moves, entries, interval: is_rates.then_some(interval) })
    }

    fn times(&self, law: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; law.len()];
        for (from, mass) in (0..).zip(law) {
            for &(to, id) in self.moves.cells(from) {
                product[to as usize] += mass * self.entries[id as usize];
            }
        }
        product
    }

    /// One step later or, for rates, one interval later, by the series of the exponential.
    fn after(&self, law: &[f64]) -> Vec<f64> {
        let Some(interval) = self.interval else { return self.times(law) };
        let (mut sum, mut term) = (law.to_vec(), law.to_vec());
        for count in 1..TERMS {
            term = self.times(&term).iter().map(|x| x * interval / f64::from(count)).collect();
            sum.iter_mut().zip(&term).for_each(|(sum, term)| *sum += term);
        }
        sum
    }
}
