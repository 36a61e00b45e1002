//! A kernel or rates in other tools' formats, with exact entries.

use super::numbers::{decimal, integer};
use crate::chain::{Matrix, MatrixBuilder, StateSpace};
use crate::derivation::visible;
use crate::number::Scalar;
use crate::proof::Time;
use itertools::Itertools;
use std::io::{self, Write};

/// A larger chain is written as a list of moves, so the file grows only with their number.
const MATRIX_STATES: usize = 100;

/// A longer decimal would be read back as a float.
const DECIMAL_LENGTH: usize = "0.123456".len();

/// A format in which a kernel is written for other tools, and can be read back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Export {
    /// A labelled matrix or, past 100 states, a list of moves
    Csv,
    /// A model in the language of PRISM and Storm
    Prism,
    /// PRISM's explicit transitions, with states numbered from 0
    Tra,
}

/// Writes a kernel or rates whose entries are numbers.
pub fn export(
    space: &StateSpace,
    (kernel, time): (&Matrix, Time),
    format: Export,
    out: &mut impl Write,
) -> io::Result<()> {
    let is_rates = time == Time::Continuous;
    let jumps = (is_rates && format != Export::Csv).then(|| without_diagonal(kernel));
    let kernel = jumps.as_ref().unwrap_or(kernel);
    let names = space.states().map(|state| space.value(state).to_string());
    let values = |text: fn(&Scalar) -> String| kernel.pool().iter().map(text).collect_vec();
    match format {
        Export::Csv => {
            let title = if is_rates { "rate" } else { "probability" };
            let names = names.map(|name| csv_cell(&name)).collect_vec();
            csv(&names, kernel, (title, &values(csv_number)), out)
        }
        Export::Prism => {
            let kind = if is_rates { "ctmc" } else { "dtmc" };
            prism(names, kernel, (kind, &values(prism_number)), out)
        }
        Export::Tra => {
            if is_rates {
                writeln!(out, "# Transitions (CTMC)")?;
            }
            writeln!(out, "{} {}", kernel.size(), kernel.stored())?;
            let values = values(|value| short_decimal(value).unwrap_or_else(|| value.to_string()));
            moves(kernel).try_for_each(|(from, to, id)| writeln!(out, "{from} {to} {}", values[id]))
        }
    }
}

/// Rates as model checkers hold them, where an absorbing state has a move to itself.
fn without_diagonal(rates: &Matrix) -> Matrix {
    let mut moves = MatrixBuilder::default();
    for from in rates.states() {
        let jumps = rates.row(from).filter(|&(to, _)| to != from);
        jumps.for_each(|(to, rate)| moves.push(to, rate.clone()));
        if rates.cells(from).is_empty() {
            moves.push(from, Scalar::ONE);
        }
        moves.end_row();
    }
    moves.finish()
}

fn moves(kernel: &Matrix) -> impl Iterator<Item = (usize, usize, usize)> {
    kernel.states().flat_map(|from| {
        kernel.cells(from).iter().map(move |&(to, id)| (from as usize, to as usize, id as usize))
    })
}

fn csv(
    names: &[String],
    kernel: &Matrix,
    (title, values): (&str, &[String]),
    out: &mut impl Write,
) -> io::Result<()> {
    if names.len() > MATRIX_STATES {
        writeln!(out, "from,to,{title}")?;
        return kernel.states().zip(names).try_for_each(|(from, name)| match kernel.cells(from) {
            [] => writeln!(out, "{name},{name},0"),
            cells => cells.iter().try_for_each(|&(to, id)| {
                writeln!(out, "{name},{},{}", names[to as usize], values[id as usize])
            }),
        });
    }
    writeln!(out, ",{}", names.join(","))?;
    kernel.states().zip(names).try_for_each(|(from, name)| {
        let value = |to| kernel.id(from, to).map_or("0", |id| &values[id as usize]);
        writeln!(out, "{name},{}", kernel.states().map(value).format(","))
    })
}

fn prism(
    names: impl Iterator<Item = String>,
    kernel: &Matrix,
    (kind, values): (&str, &[String]),
    out: &mut impl Write,
) -> io::Result<()> {
    writeln!(
        out,
        "// PRISM computes with these fractions exactly under -exact, and Storm under --exact."
    )?;
    writeln!(out, "{kind}\n")?;
    for (state, name) in names.enumerate() {
        writeln!(out, "// s={state}: {}", serde_json::Value::from(visible(&name)))?;
    }
    // PRISM refuses a range of one value.
    writeln!(out, "module chain\n  s : [0..{}];\n", (kernel.size() - 1).max(1))?;
    for from in kernel.states() {
        let updates = kernel.cells(from).iter().format_with(" + ", |&(to, id), write| {
            write(&format_args!("{}:(s'={to})", values[id as usize]))
        });
        writeln!(out, "  [] s={from} -> {updates};")?;
    }
    // Those tools drop every state that no initial one reaches.
    writeln!(out, "endmodule\n\ninit {} endinit", if kernel.size() == 1 { "s=0" } else { "true" })
}

fn short_decimal(value: &Scalar) -> Option<String> {
    decimal(value).filter(|text| text.len() <= DECIMAL_LENGTH && !text.contains('e'))
}

/// A spreadsheet would turn a bare `1/3` into a date.
fn csv_number(value: &Scalar) -> String {
    short_decimal(value).unwrap_or_else(|| format!("={value}"))
}

pub fn is_fraction(text: &str) -> bool {
    text.split_once('/').is_some_and(|(above, below)| integer(above).and(integer(below)).is_some())
}

/// PRISM's integers have 32 bits, so longer ones are written as decimals.
fn prism_number(value: &Scalar) -> String {
    let text = value.to_string();
    if value.bits() < 32 { text } else { text.replace('/', ".0/") + ".0" }
}

/// Whether a spreadsheet would run this text as a formula, or reading would strip a mark from it.
pub fn needs_mark(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
        && integer(text).is_none()
}

/// A name as a label that reads back as that name.
pub fn marked(name: &str) -> String {
    if needs_mark(name) { format!("'{name}") } else { name.into() }
}

/// A state's name as one CSV cell, which no spreadsheet runs and no terminal obeys.
pub fn csv_cell(name: &str) -> String {
    if is_fraction(name) { format!("={name}") } else { quoted(&marked(&visible(name))) }
}

/// Other separators could be taken for the file's own, and `# ` for the start of a comment.
pub fn quoted(text: &str) -> String {
    if text.contains([',', '"', '\n', '\r', '\t', ';', '|']) || text.starts_with("# ") {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.into()
    }
}
