//! Whole paths as CSV and JSON.

use super::cache::Cache;
use super::{Place, Simulation};
use crate::table::csv_cell;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::json;
use std::io::{self, Write};

/// Each state's text, made when the path meets it.
struct Labels<'a> {
    simulation: &'a Simulation,
    spell: fn(String) -> String,
    text: Vec<u8>,
    known: Cache,
}

impl<'a> Labels<'a> {
    fn new(simulation: &'a Simulation, spell: fn(String) -> String) -> Self {
        let known = Cache::new(simulation.forwards().kept());
        Self { simulation, spell, text: Vec::new(), known }
    }

    #[inline]
    fn get(&mut self, state: Place) -> &[u8] {
        let range = self.known.get(state).unwrap_or_else(|| {
            if self.known.start_over() {
                self.text.clear();
            }
            let start = self.text.len();
            self.text.extend((self.spell)(self.simulation.name(state)).bytes());
            self.known.set(state, start..self.text.len())
        });
        &self.text[range]
    }
}

/// How often each state is visited. A finite chain's unvisited states count too.
pub enum Visits {
    Finite(Vec<i64>),
    Countable(FxHashMap<Place, i64>),
}

impl Visits {
    pub fn new(simulation: &Simulation) -> Self {
        match simulation.is_finite() {
            true => Self::Finite(vec![0; simulation.request.space.len()]),
            false => Self::Countable(FxHashMap::default()),
        }
    }

    #[inline]
    pub fn add(&mut self, state: Place) {
        match self {
            Self::Finite(counts) => counts[state as usize] += 1,
            Self::Countable(counts) => *counts.entry(state).or_default() += 1,
        }
    }

    /// States with their counts, in state order.
    pub fn counts(self) -> Vec<(Place, i64)> {
        match self {
            Self::Finite(counts) => (0..).zip(counts).collect(),
            Self::Countable(counts) => counts.into_iter().sorted_unstable().collect(),
        }
    }
}

pub fn csv(simulation: &Simulation, out: &mut impl Write) -> io::Result<()> {
    let mut labels = Labels::new(simulation, |name| format!(",{}\n", csv_cell(&name)));
    let mut digits = itoa::Buffer::new();
    out.write_all(b"step,state\n")?;
    simulation.walk(simulation.span(), |time, state| {
        out.write_all(digits.format(time).as_bytes())?;
        out.write_all(labels.get(state))
    })
}

pub fn json(simulation: &Simulation, out: &mut impl Write) -> io::Result<()> {
    let Simulation { request, laws } = simulation;
    let first = -(request.past as i64);
    let (kernel, start) = (json!(request.kernel.name), json!(laws.start.name));
    let seed = json!(request.seed.to_string());
    write!(out, r#"{{"kernel":{kernel},"start":{start},"seed":{seed},"first_step":{first},"#)?;
    out.write_all(b"\n\"path\":[")?;
    let mut labels = Labels::new(simulation, |name| format!(",{}", json!(name)));
    let mut visits = Visits::new(simulation);
    simulation.walk(simulation.span(), |time, state| {
        visits.add(state);
        out.write_all(&labels.get(state)[usize::from(time == first)..])
    })?;
    out.write_all(b"],\n\"states\":[")?;
    let (states, counts): (Vec<_>, Vec<_>) = visits.counts().into_iter().unzip();
    let masses = simulation.masses(&states);
    for (place, (state, visits)) in states.into_iter().zip(counts).enumerate() {
        let name = json!(simulation.name(state));
        let mass = json!(masses.as_ref().map(|masses| masses[place].to_string()));
        let comma = if place == 0 { "" } else { "," };
        write!(out, "{comma}\n{{\"state\":{name},\"visits\":{visits},\"mass\":{mass}}}")?;
    }
    out.write_all(b"]}\n")
}
