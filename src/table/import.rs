//! A table as a `.chain` file.

use super::numbers::decimal;
use super::{Imported, Options, read};
use crate::chain::{Shape, Value};
use crate::derivation::visible;
use crate::eval::Entries;
use crate::limits::Budget;
use crate::number::Scalar;
use crate::report::Report;
use crate::syntax::{self, Keyword, spell_state};
use itertools::Itertools;
use std::fmt::Write;

/// Up to this many states, a kernel that is at least a third full is written as a matrix.
const MATRIX_STATES: usize = 12;
/// Larger files are left as they are written, which is tidy but not aligned.
const ALIGNED_TRANSITIONS: usize = 10_000;
const LINE_WIDTH: usize = 100;

/// The text of a spec that declares a table's chain, under a comment with this name for the table.
/// The report holds the notes, or the errors if there is no spec.
pub fn import(
    source: String,
    name: &str,
    options: Options,
    budget: &Budget,
) -> (Option<String>, Report) {
    let (spec, diagnostics) = match read(&source, options, budget) {
        Ok(table) => {
            let heading = format!("From {name}, {}.", table.notes[0].message);
            (Some(format!("# {}\n\n{}", visible(&heading), table.to_spec())), table.notes)
        }
        Err(errors) => (None, errors),
    };
    (spec, Report { source, diagnostics, ..Report::default() })
}

impl Imported {
    /// The kernel is called `K`, and rates `Q`, unless a state has that name.
    fn to_spec(&self) -> String {
        let names: Vec<_> = self.space.states().map(|s| spelled(&self.space.value(s))).collect();
        let mut spec = match *self.space.shape() {
            Shape::Range { first, len } => format!("states {first}..{}", first + (len as i64 - 1)),
            _ => wrapped("states", names.iter().cloned(), "  "),
        };
        let unused = |stem: &str| {
            let mut all = [stem.into()].into_iter().chain((1..).map(|n| format!("{stem}{n}")));
            all.find(|name| !names.contains(name)).expect("the states are finite")
        };
        let is_rates = self.entries == Entries::Rates;
        let (keyword, kernel) =
            if is_rates { ("rates", unused("Q")) } else { ("kernel", unused("K")) };
        spec += &format!("\n\n{keyword} {kernel}");
        let (size, values) = (names.len(), self.values());
        if size <= MATRIX_STATES && 3 * self.kernel.stored() >= size * size {
            spec += if self.entries == Entries::Counts { " ~ [\n" } else { " = [\n" };
            for from in self.kernel.states() {
                let value = |to| self.kernel.id(from, to).map_or("0", |id| &values[id as usize]);
                let _ = writeln!(spec, "  [{}],", self.kernel.states().map(value).join(", "));
            }
            spec += "]\n";
        } else {
            spec += if self.entries == Entries::Counts { " ~ {\n" } else { " {\n" };
            for (from, name) in self.kernel.states().zip(&names) {
                if self.kernel.cells(from).is_empty() {
                    continue;
                }
                let moves = (self.kernel.cells(from).iter())
                    .filter(|&&(to, _)| !is_rates || to != from)
                    .map(|&(to, id)| [&*names[to as usize], ": ", &values[id as usize]].concat());
                spec += &wrapped(&format!("  {name} ->"), moves, "    ");
                spec += "\n";
            }
            spec += "}\n";
        }
        if let Some(tolerance) = self.tolerance {
            let pi = unused("pi");
            let balance = format!("detailed_balance({kernel}, {pi}, {tolerance})");
            spec += &format!(
                "\nshow stationary({kernel})\n\
                 # The entries were floats, so flows may differ a little through rounding alone.\n\
                 show all({balance} for {pi} in invariant_distributions({kernel}))\n"
            );
        }
        let aligned = (self.kernel.stored() <= ALIGNED_TRANSITIONS).then(|| syntax::format(&spec));
        aligned.and_then(Result::ok).unwrap_or(spec)
    }

    /// The kernel's entries as decimals, where all are that and some are no simple fraction.
    fn values(&self) -> Vec<String> {
        let pool = self.kernel.pool();
        let simple = |value: &Scalar| value.as_words().is_some_and(|(_, below)| below <= 16);
        let decimals = (!pool.iter().all(simple)).then(|| pool.iter().map(decimal).collect());
        decimals.flatten().unwrap_or_else(|| pool.iter().map(Scalar::to_string).collect())
    }
}

/// A state's name, in quotes where a bare one could pass for the start of a statement.
fn spelled(state: &Value) -> String {
    match state {
        Value::Name(name) if Keyword::from_word(name).is_some() => format!("\"{name}\""),
        Value::Name(name) => spell_state(name),
        number => number.to_string(),
    }
}

/// A list after an opening. A line that ends in a comma goes on in the next.
fn wrapped(opening: &str, items: impl Iterator<Item = String>, indent: &str) -> String {
    let (mut text, mut line_start) = (opening.to_owned(), 0);
    for (place, item) in items.enumerate() {
        text += if place == 0 { "" } else { "," };
        if place > 0 && text.len() - line_start + item.len() + 2 > LINE_WIDTH {
            line_start = text.len() + 1;
            text.extend(["\n", indent]);
        } else {
            text += " ";
        }
        text += &item;
    }
    text
}
