//! Why the rows of a table do not sum to 1, and what repairs that.

use super::Step;
use super::codes::{LABEL, SUM, beyond};
use super::draft::Entry;
use super::import::short_decimal;
use super::kernel::Rows;
use crate::chain::State;
use crate::derivation::Term;
use crate::diagnostic::{Diagnostic, Span};
use crate::number::{IBig, Scalar};
use itertools::Itertools;
use std::cmp::Ordering;

/// How many rows a message names.
const NAMED: usize = 12;
const TOTALS: [&str; 6] = ["total", "totals", "sum", "all", "grand total", "summe"];

/// Accepts rows that sum to 1, or that can be made to if that was asked for.
pub fn check(rows: &Rows, totals: &[Scalar]) -> Step {
    let normalize = rows.draft.options.normalize;
    let wrong = |&state: &State| match &totals[state as usize] {
        total if normalize => total.is_zero(),
        total => !total.is_one(),
    };
    let wrong: Vec<_> = rows.states().filter(wrong).collect();
    if normalize || !wrong.is_empty() {
        refuse_margins(rows, totals)?;
    }
    if wrong.is_empty() {
        return Ok(());
    }
    let (reason, help) = cause(rows, totals, &wrong)?;
    let side = if rows.draft.options.transpose { "column" } else { "row" };
    let names = wrong.iter().take(NAMED).map(|&state| rows.name(state)).join(", ");
    let more = if wrong.len() > NAMED { ", …" } else { "" };
    let message = match wrong[..] {
        [state] => {
            format!("the {side} of {names} sums to {}, not 1", text(&totals[state as usize]))
        }
        _ => format!("{} {side}s do not sum to 1 ({names}{more})", wrong.len()),
    };
    let label = |error: Diagnostic, &state: &State| {
        error.label(place(rows, state), format!("sums to {}", text(&totals[state as usize])))
    };
    let error = Diagnostic::error(&SUM, message + reason).help(help);
    Err(wrong.iter().take(NAMED).fold(error, label).into())
}

fn place(rows: &Rows, state: State) -> Span {
    let (mention, row) = rows.draft.places[rows.label(state) as usize];
    row.filter(|_| !rows.draft.options.transpose).unwrap_or(mention)
}

/// A sum as the table would write it, if that is short.
fn text(total: &Scalar) -> String {
    let miss = total - &Scalar::ONE;
    match (short_decimal(total), Term::decimal(&miss).filter(|_| total.bits() > 32)) {
        (Some(decimal), _) => decimal,
        (None, Some(miss)) => format!("about 1 + {miss}").replace("+ -", "− ").replace("+ −", "− "),
        (None, None) => total.to_string(),
    }
}

/// The end of the message, and the help.
fn cause(rows: &Rows, totals: &[Scalar], wrong: &[State]) -> Step<(&'static str, &'static str)> {
    let total = |&state: &State| &totals[state as usize];
    let integers = || rows.draft.figures.iter().all(|figure| figure.value.to_integer().is_some());
    let near_hundred = |total: &Scalar| within(total, 100, &Scalar::from(2));
    let rounded = |state: &State| is_rounded(rows, rows.row(*state).iter(), total(state));
    Ok(if wrong.iter().all(rounded) {
        (", by rounding", "--normalize divides each row by its sum; or write exact fractions")
    } else if !rows.draft.options.normalize && columns_sum_to_one(rows)? {
        match rows.draft.options.transpose {
            false => (
                ", but the columns do",
                "if a column holds the moves out of a state, use --transpose",
            ),
            true => (", but the rows do", "leave out --transpose"),
        }
    } else if wrong.iter().map(total).all(Scalar::is_zero) {
        ("", "if a state is never left, give it a move to itself with probability 1")
    } else if totals.iter().all(near_hundred) {
        ("", "if these are percentages, write them with %, or use --normalize")
    } else if integers() {
        ("", "if these are counts, --normalize divides each row by its sum")
    } else {
        (
            "; that is too far off to be rounding",
            "look for a mistyped entry or a missing state; if the entries are only weights, \
             --normalize divides each row by its sum",
        )
    })
}

fn within(value: &Scalar, centre: i64, radius: &Scalar) -> bool {
    let miss = value - &Scalar::from(centre);
    [&miss, &-&miss].iter().all(|side| side.compare(radius) != Some(Ordering::Greater))
}

/// Whether half a unit in each entry's last place explains why their sum misses 1 a little.
fn is_rounded<'a>(rows: &Rows, entries: impl Iterator<Item = &'a Entry>, total: &Scalar) -> bool {
    let places = entries.map(|entry| rows.draft.figures[entry.figure as usize].places);
    // A float may be off in its last digit or two.
    let half_unit = |places: u16| Scalar::ratio(5, IBig::from(10).pow(places.min(14) as usize + 1));
    let slack: Scalar = places.filter(|&places| places > 0).map(half_unit).sum();
    within(total, 1, &slack) && within(total, 1, &Scalar::ratio(1, 50))
}

fn columns_sum_to_one(rows: &Rows) -> Step<bool> {
    let mut entries: Vec<_> = rows.draft.entries.iter().collect();
    entries.sort_by_key(|entry| entry.to);
    let columns = entries.chunk_by(|a, b| a.to == b.to);
    for column in columns.clone() {
        let total = rows.sum(column.iter().map(|entry| rows.value(entry))).map_err(beyond)?;
        if !is_rounded(rows, column.iter().copied(), &total) {
            return Ok(false);
        }
    }
    Ok(columns.count() == rows.states().len())
}

/// A row and column of totals would pass for one more state once rows are rescaled.
fn refuse_margins(rows: &Rows, totals: &[Scalar]) -> Step {
    let called_total = |&state: &State| {
        let name = &rows.draft.labels[rows.label(state) as usize];
        TOTALS.iter().any(|total| name.eq_ignore_ascii_case(total))
    };
    let holds_half = |&margin: &State| {
        rows.states().zip(totals).all(|(state, total)| {
            let entry = rows.row(state).iter().find(|entry| entry.to == margin);
            let share = entry.and_then(|entry| rows.value(entry).over(total));
            share.is_some_and(|share| within(&(&share + &share), 1, &Scalar::ratio(1, 50)))
        })
    };
    let Some(margin) = rows.states().filter(called_total).find(holds_half) else { return Ok(()) };
    Err(Diagnostic::error(&LABEL, format!("{} holds totals, and is no state", rows.name(margin)))
        .label(place(rows, margin), "")
        .help("remove its row and its column")
        .into())
}
