//! Whole paths as CSV and JSON.

use super::cache::Cache;
use super::visits::Visits;
use super::{Place, Simulation};
use crate::table::csv_cell;
use serde_json::json;
use std::fmt::Display;
use std::io::{self, Write};
use std::ops::Range;

/// Each state's name as a format spells it, made when the path meets it.
struct Labels<'a> {
    simulation: &'a Simulation,
    spell: fn(&str) -> String,
    /// What stands on each side of an integer, which needs no other spelling.
    quote: &'static [u8],
    text: Vec<u8>,
    known: Cache,
}

impl<'a> Labels<'a> {
    fn new(simulation: &'a Simulation, spell: fn(&str) -> String, quote: &'static [u8]) -> Self {
        Self { simulation, spell, quote, text: Vec::new(), known: Cache::new(simulation.size()) }
    }

    #[inline]
    fn get(&mut self, state: Place) -> &[u8] {
        let range = self.known.get(state).unwrap_or_else(|| self.learn(state));
        &self.text[range]
    }

    #[cold]
    fn learn(&mut self, state: Place) -> Range<usize> {
        if self.known.start_over() {
            self.text.clear();
        }
        if self.simulation.is_finite() {
            self.text.extend((self.spell)(&self.simulation.name(state)).bytes());
        } else {
            for part in [self.quote, itoa::Buffer::new().format(state).as_bytes(), self.quote] {
                self.text.extend(part);
            }
        }
        self.known.appended(state, self.text.len())
    }
}

fn write_parts<const N: usize>(out: &mut impl Write, parts: [&[u8]; N]) -> io::Result<()> {
    parts.into_iter().try_for_each(|part| out.write_all(part))
}

pub fn csv(simulation: &Simulation, out: &mut impl Write) -> io::Result<()> {
    let (mut labels, mut digits) = (Labels::new(simulation, csv_cell, b""), itoa::Buffer::new());
    out.write_all(b"step,state\n")?;
    simulation.walk(simulation.span(), |time, state| {
        write_parts(out, [digits.format(time).as_bytes(), b",", labels.get(state), b"\n"])
    })
}

pub fn json(simulation: &Simulation, out: &mut impl Write) -> io::Result<()> {
    let Simulation { request, laws } = simulation;
    let first = -(request.past as i64);
    let (kernel, start) = (json!(request.kernel.name), json!(laws.start.name));
    let seed = json!(request.seed.to_string());
    write!(out, r#"{{"kernel":{kernel},"start":{start},"seed":{seed},"first_step":{first},"#)?;
    out.write_all(b"\n\"path\":[")?;
    let mut labels = Labels::new(simulation, |name| json!(name).to_string(), b"\"");
    let mut visits = Visits::new(simulation.size());
    simulation.walk(simulation.span(), |time, state| {
        visits.add(state);
        write_parts(out, [if time == first { b"" } else { b"," }, labels.get(state)])
    })?;
    json_states(simulation, &mut labels, "visits", || visits.counts(), out)
}

pub fn csv_of_jumps(simulation: &Simulation, end: f64, out: &mut impl Write) -> io::Result<()> {
    let mut labels = Labels::new(simulation, csv_cell, b"");
    out.write_all(b"time,state\n")?;
    simulation.stays(end, u64::MAX, |stay| {
        write!(out, "{},", stay.from)?;
        write_parts(out, [labels.get(stay.state), b"\n"])
    })
}

pub fn json_of_jumps(simulation: &Simulation, end: f64, out: &mut impl Write) -> io::Result<()> {
    let Simulation { request, laws } = simulation;
    let (rates, start) = (json!(request.kernel.name), json!(laws.start.name));
    let seed = json!(request.seed.to_string());
    write!(out, r#"{{"rates":{rates},"start":{start},"seed":{seed},"time":{end},"#)?;
    out.write_all(b"\n\"path\":[")?;
    let mut labels = Labels::new(simulation, |name| json!(name).to_string(), b"\"");
    let mut comma = "";
    let spent = simulation.times_spent(end, |stay| {
        write!(out, "{}[{},", std::mem::replace(&mut comma, ","), stay.from)?;
        write_parts(out, [labels.get(stay.state), b"]"])
    })?;
    json_states(simulation, &mut labels, "time", || spent.iter().copied(), out)
}

/// Closes the path, and lists the states with their masses and this field of each.
fn json_states<T: Display, Each: Iterator<Item = (Place, T)>>(
    simulation: &Simulation,
    labels: &mut Labels,
    field: &str,
    each: impl Fn() -> Each,
    out: &mut impl Write,
) -> io::Result<()> {
    out.write_all(b"],\n\"states\":[")?;
    let masses = simulation.masses(each().map(|it| it.0));
    for (place, (state, amount)) in each().enumerate() {
        let comma = if place == 0 { "" } else { "," };
        write_parts(out, [comma.as_bytes(), b"\n{\"state\":", labels.get(state)])?;
        write!(out, ",\"{field}\":{amount},\"mass\":")?;
        match &masses {
            Some(mass) => write!(out, "\"{}\"}}", mass(state))?,
            None => out.write_all(b"null}")?,
        }
    }
    out.write_all(b"]}\n")
}
