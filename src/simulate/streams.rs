//! Whole paths as CSV and JSON.

use super::Simulation;
use crate::chain::{State, StateSpace};
use crate::table::csv_cell;
use serde_json::json;
use std::io::{self, Write};
use std::ops::Range;

/// Each state's text, made when the path first meets it.
struct Labels<'a> {
    space: &'a StateSpace,
    spell: fn(String) -> String,
    text: Vec<u8>,
    places: Vec<Range<usize>>,
}

impl<'a> Labels<'a> {
    fn new(space: &'a StateSpace, spell: fn(String) -> String) -> Self {
        Self { space, spell, text: Vec::new(), places: vec![0..0; space.len()] }
    }

    #[inline]
    fn get(&mut self, state: State) -> &[u8] {
        let place = &mut self.places[state as usize];
        if place.end == 0 {
            place.start = self.text.len();
            self.text.extend((self.spell)(self.space.value(state).to_string()).bytes());
            place.end = self.text.len();
        }
        &self.text[place.clone()]
    }
}

pub fn csv(simulation: &Simulation, out: &mut impl Write) -> io::Result<()> {
    let mut labels =
        Labels::new(&simulation.request.space, |name| format!(",{}\n", csv_cell(&name)));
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
    let mut labels = Labels::new(&request.space, |name| format!(",{}", json!(name)));
    let mut visits = vec![0u64; request.space.len()];
    simulation.walk(simulation.span(), |time, state| {
        visits[state as usize] += 1;
        out.write_all(&labels.get(state)[usize::from(time == first)..])
    })?;
    out.write_all(b"],\n\"states\":[")?;
    let masses = laws.reference.as_ref().map(|reference| reference.value.entries());
    for (state, visits) in request.space.states().zip(visits) {
        let name = json!(request.space.value(state).to_string());
        let mass = json!(masses.as_ref().map(|masses| masses[state as usize].to_string()));
        let comma = if state == 0 { "" } else { "," };
        write!(out, "{comma}\n{{\"state\":{name},\"visits\":{visits},\"mass\":{mass}}}")?;
    }
    out.write_all(b"]}\n")
}
