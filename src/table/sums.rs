//! Why the rows of a table do not sum to 1, and what repairs that.

use super::codes::{LABEL, NUMBER, SUM, beyond};
use super::draft::Entry;
use super::kernel::{Sorted, is_negative};
use super::numbers::{decimal, is_near_one};
use super::{Format, Outcome};
use crate::chain::State;
use crate::derivation::Term;
use crate::derivation::digits::approximate;
use crate::diagnostic::Diagnostic;
use crate::eval::Slip;
use crate::limits::Exceeded;
use crate::number::Scalar;
use itertools::Itertools;

/// How many states a message names.
pub const NAMED: usize = 12;
const MAY_BE_RATES: &str = "--rates reads the rates of a continuous-time chain; dividing them by \
    their sum would give another chain";

/// Accepts rows that sum to 1 as well as their numbers can, or that are to be rescaled.
pub fn check(table: &Sorted) -> Outcome {
    refuse_negative_diagonal(table)?;
    let (options, total) = (table.draft.options, |state: State| &table.totals[state as usize]);
    let is_sound =
        |state| total(state).is_one() || table.row(state).is_empty() || table.is_float_row(state);
    let wrong = table.states().filter(|&state| !is_sound(state)).collect_vec();
    if wrong.is_empty() || options.observed {
        return Ok(());
    }
    refuse_margins(table)?;
    let is_rounded = wrong.iter().all(|&state| table.rounding(state).is_some());
    // A model checker's file holds probabilities or rates, and never counts.
    let is_rates = options.format == Format::Prism && !is_rounded;
    if options.normalize && !is_rates {
        return Ok(());
    }
    let (reason, help) = match (is_rounded, is_rates) {
        (true, _) => {
            (", by rounding", "--normalize divides each row by its sum; or write exact fractions")
        }
        (_, true) => (", so these may be rates", MAY_BE_RATES),
        _ => cause(table, &wrong).map_err(beyond)?,
    };
    let side = if options.transpose { "column" } else { "row" };
    let names = table.names(&wrong);
    let message = match wrong[..] {
        [state] => format!("the {side} of {names} sums to {}, not 1", text(total(state))),
        _ => format!("{} {side}s do not sum to 1 ({names})", wrong.len()),
    };
    let label = |error: Diagnostic, &state: &State| {
        error.label(table.place(state), format!("sums to {}", text(total(state))))
    };
    let error = Diagnostic::error(&SUM, message + reason).help(help);
    Err(wrong.iter().take(NAMED).fold(error, label).into())
}

/// A sum as the table would write it, if that is short.
fn text(total: &Scalar) -> String {
    let miss = total - &Scalar::ONE;
    match (decimal(total).filter(|_| total.bits() < 64), Term::decimal(&miss)) {
        (Some(decimal), _) => decimal,
        (None, Some(miss)) if total.bits() > 32 => {
            format!("about 1 + {miss}").replace("+ -", "− ").replace("+ −", "− ")
        }
        _ => total.to_string(),
    }
}

/// The end of the message, and the help.
fn cause(table: &Sorted, wrong: &[State]) -> Result<(&'static str, &'static str), Exceeded> {
    let mut columns = vec![Scalar::ZERO; table.totals.len()];
    for entry in &table.draft.entries {
        let column = &mut columns[entry.to as usize];
        *column = table.add(column, entry)?;
    }
    let sums = wrong.iter().map(|&state| table.totals[state as usize].clone()).collect_vec();
    let entries = table.draft.entries.iter().map(|entry| table.value(entry));
    let by_columns = Slip::by_columns(&table.totals, &columns);
    Ok(match by_columns.unwrap_or_else(|| Slip::of_rows(&sums, entries)) {
        Slip::ByColumns { .. } if table.draft.options.transpose => {
            (", but the rows do", "leave out --transpose")
        }
        Slip::ByColumns { .. } => {
            (", but the columns do", "if a column holds the moves out of a state, use --transpose")
        }
        Slip::Percentages => {
            ("", "if these are percentages, write them with %, or use --normalize")
        }
        Slip::Counts => ("", "if these are counts, --normalize divides each row by its sum"),
        Slip::Zero | Slip::Unknown => (
            "; that is too far off to be rounding",
            "look for a mistyped entry or a missing state; if the entries are only weights, \
             --normalize divides each row by its sum",
        ),
    })
}

/// A diagonal that a program computed as 1 less the others may fall just below 0.
fn refuse_negative_diagonal(table: &Sorted) -> Outcome {
    let is_rounded = |entry: &Entry| {
        let slack = table.precision.map_or(0.0, |it| it.slack(table.row(entry.from).len()));
        table.is_float_row(entry.from) && -approximate(table.value(entry)) <= slack
    };
    let mut diagonal = table.draft.entries.iter().filter(|entry| entry.from == entry.to);
    let Some(entry) = diagonal.find(|entry| is_negative(table.value(entry)) && !is_rounded(entry))
    else {
        return Ok(());
    };
    let message = format!("the diagonal entry of {} is negative", table.name(entry.from));
    let help = "a probability or count is at least 0, and a row of rates sums to 0";
    Err(Diagnostic::error(&NUMBER, message).label(entry.line, "").help(help).into())
}

/// Totals would pass for one more state once rows are rescaled, so they are found by their sums.
fn refuse_margins(table: &Sorted) -> Outcome {
    let size = table.totals.len();
    let is_half = |part: f64, whole: f64| is_near_one(2.0 * part / whole);
    // For each column: its sum off the diagonal, and in how many rows it holds half of the row.
    let (mut sums, mut halves, mut diagonal) = (vec![0.0; size], vec![0; size], vec![0.0; size]);
    for state in table.states() {
        let total = approximate(&table.totals[state as usize]);
        for entry in table.row(state) {
            let (to, value) = (entry.to as usize, approximate(table.value(entry)));
            if entry.to == state {
                diagonal[to] += value;
            } else {
                sums[to] += value;
                halves[to] += usize::from(is_half(value, total));
            }
        }
    }
    let rows = table.totals.iter().filter(|total| !total.is_zero()).count();
    let columns = (0..size).filter(|&to| sums[to] + diagonal[to] > 0.0).count();
    let is_margin = |&state: &State| {
        let (place, row) = (state as usize, table.row(state));
        let (others, has_column) = (rows - usize::from(!row.is_empty()), sums[place] > 0.0);
        let outward = row.iter().filter(|entry| entry.to != state);
        let sums_column = |entry: &&Entry| {
            let to = entry.to as usize;
            is_half(approximate(table.value(entry)), sums[to] + diagonal[to])
        };
        let sums_rows = halves[place] == others;
        let sums_columns = outward.filter(sums_column).count() + usize::from(has_column) == columns;
        let is_corner = is_half(diagonal[place], approximate(&table.totals[place]));
        others > 1
            && match has_column {
                true => {
                    sums_rows && (sums_columns || row.is_empty() || is_corner && place + 1 == size)
                }
                false => sums_columns,
            }
    };
    let Some(margin) = table.states().find(is_margin) else { return Ok(()) };
    Err(Diagnostic::error(&LABEL, format!("{} holds the totals of the others", table.name(margin)))
        .label(table.place(margin), "")
        .help("remove its row and its column; if it really is a state, give probabilities")
        .into())
}
