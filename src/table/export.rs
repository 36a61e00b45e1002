//! A kernel in other tools' formats, with exact entries.

use super::numbers::{decimal, integer};
use crate::chain::{Matrix, StateSpace};
use crate::derivation::visible;
use crate::number::Scalar;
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

/// Writes a kernel whose entries are numbers.
pub fn export(
    space: &StateSpace,
    kernel: &Matrix,
    format: Export,
    out: &mut impl Write,
) -> io::Result<()> {
    let names = space.states().map(|state| space.value(state).to_string());
    let values = |text: fn(&Scalar) -> String| kernel.pool().iter().map(text).collect_vec();
    match format {
        Export::Csv => {
            csv(&names.map(|name| csv_cell(&name)).collect_vec(), kernel, &values(csv_number), out)
        }
        Export::Prism => prism(names, kernel, &values(prism_number), out),
        Export::Tra => {
            writeln!(out, "{} {}", kernel.size(), kernel.stored())?;
            let values = values(|value| short_decimal(value).unwrap_or_else(|| value.to_string()));
            moves(kernel).try_for_each(|(from, to, id)| writeln!(out, "{from} {to} {}", values[id]))
        }
    }
}

fn moves(kernel: &Matrix) -> impl Iterator<Item = (usize, usize, usize)> {
    kernel.states().flat_map(|from| {
        kernel.cells(from).iter().map(move |&(to, id)| (from as usize, to as usize, id as usize))
    })
}

fn csv(
    names: &[String],
    kernel: &Matrix,
    values: &[String],
    out: &mut impl Write,
) -> io::Result<()> {
    if names.len() > MATRIX_STATES {
        writeln!(out, "from,to,probability")?;
        return moves(kernel)
            .try_for_each(|(i, j, id)| writeln!(out, "{},{},{}", names[i], names[j], values[id]));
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
    values: &[String],
    out: &mut impl Write,
) -> io::Result<()> {
    writeln!(
        out,
        "// PRISM computes with these fractions exactly under -exact, and Storm under --exact."
    )?;
    writeln!(out, "dtmc\n")?;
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
