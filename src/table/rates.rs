//! Tables of rates: how they are told from probabilities, and the matrix that they give.

use super::codes::{FLOATS, NUMBER, READING, SUM, beyond};
use super::draft::{Draft, Entry};
use super::floats::Precision;
use super::kernel::{Sorted, is_negative};
use super::numbers::{Figure, decimal};
use super::{Format, Imported, Outcome};
use crate::chain::{Matrix, State};
use crate::derivation::digits::approximate;
use crate::diagnostic::{Diagnostic, Severity};
use crate::eval::Entries;
use crate::limits::Exceeded;
use crate::number::Scalar;
use itertools::Itertools;

pub const NOT_RESCALED: &str = "leave out --normalize: dividing the rates of a continuous-time \
    chain by their sum would give another chain";

/// Whether a table is said to hold rates, or has a negative diagonal that is no rounding of a
/// probability.
pub fn are_meant(draft: &Draft) -> bool {
    let value = |entry: &Entry| &draft.figures[entry.figure as usize].value;
    let first = draft.entries.iter().find(|it| it.from == it.to && is_negative(value(it)));
    draft.options.rates
        || first.is_some_and(|diagonal| {
            let row = draft.entries.iter().filter(|entry| entry.from == diagonal.from);
            approximate(value(diagonal)) < -0.01
                || row.map(|entry| approximate(value(entry))).sum::<f64>() < 0.5
        })
}

/// The diagonal is checked where it is given, and then made minus the sum of the other rates.
pub fn finish(mut table: Sorted, is_shortened: bool) -> Outcome<Imported> {
    refuse_stays(&table)?;
    let has_diagonal = table.draft.entries.iter().any(|entry| is_negative(table.value(entry)));
    let is_exact = !has_diagonal || table.totals.iter().all(Scalar::is_zero);
    // With fewer digits, sound rows may have been typed, and are then meant as they stand.
    let floats = Precision::of(&table.figures, false)
        .filter(|it| it.is_floats() && (it.is_full() || is_shortened || !is_exact));
    if !is_exact {
        check_sums(&table, floats)?;
    }
    if table.draft.options.normalize {
        return Err(Diagnostic::error(&READING, "this table holds rates")
            .help(NOT_RESCALED)
            .into());
    }
    let mut notes = vec![table.reading()];
    notes[0].message += "; the entries are rates";
    let fractions = floats.and_then(|precision| take_fractions(&mut table, precision));
    let tolerance = floats.filter(|_| fractions.is_none()).map(|precision| {
        let moves = table.draft.entries.iter().filter(|entry| entry.from != entry.to);
        let least = moves.map(|entry| approximate(table.value(entry))).fold(f64::MAX, f64::min);
        table.precision = floats;
        precision.tolerance(table.totals.len(), least, 0.0)
    });
    notes.extend(fractions.flatten());
    notes.extend(tolerance.map(|tolerance| table.floats_within(tolerance)));
    let (space, kernel) = (table.space().map_err(beyond)?, matrix(&table).map_err(beyond)?);
    Ok(Imported { space, kernel, entries: Entries::Rates, notes, tolerance, precision: None })
}

/// Model checkers give an absorbing state a move to itself. Elsewhere one is a sign of a kernel.
fn refuse_stays(table: &Sorted) -> Outcome {
    let stays = |entry: &&Entry| entry.from == entry.to && !is_negative(table.value(entry));
    match table.draft.entries.iter().find(stays) {
        Some(stay) if table.draft.options.format != Format::Prism => {
            let message = format!("the diagonal entry of {} is positive", table.name(stay.from));
            let help = "among rates it is minus the sum of the others, or is left empty; \
                probabilities need no --rates";
            Err(Diagnostic::error(&NUMBER, message).label(stay.line, "").help(help).into())
        }
        _ => Ok(()),
    }
}

fn check_sums(table: &Sorted, floats: Option<Precision>) -> Outcome {
    let misses = |total: &Scalar, entries: usize, size: f64| {
        !total.is_zero()
            && floats.is_none_or(|it| approximate(total).abs() > it.slack_beside(entries, size))
    };
    let size = |state| table.row(state).iter().map(|it| approximate(table.value(it)).abs()).sum();
    let is_wrong =
        |&state: &State| misses(&table.totals[state as usize], table.row(state).len(), size(state));
    let wrong = table.states().filter(is_wrong).collect_vec();
    let Some(&first) = wrong.first() else { return Ok(()) };
    let mut columns = vec![(0.0, 0.0); table.totals.len()];
    for entry in &table.draft.entries {
        let ((sum, size), value) =
            (&mut columns[entry.to as usize], approximate(table.value(entry)));
        (*sum, *size) = (*sum + value, *size + value.abs());
    }
    let transposed = table.draft.options.transpose;
    let help = match columns.iter().all(|(sum, size)| sum.abs() <= size * 1e-6) {
        true if transposed => "the rows sum to 0, so leave out --transpose",
        true => "the columns sum to 0: if a column holds the moves out of a state, use --transpose",
        false => {
            "a negative diagonal belongs to rates, where it is minus the sum of the others: correct \
             the entries, or leave the diagonal empty and give --rates"
        }
    };
    let (side, total) = (if transposed { "column" } else { "row" }, &table.totals[first as usize]);
    let total = decimal(total).unwrap_or_else(|| total.to_string());
    let message = match wrong.len() {
        1 => format!("the {side} of {} sums to {total}, not 0", table.name(first)),
        count => format!("{count} {side}s do not sum to 0 ({})", table.names(&wrong)),
    };
    let error =
        Diagnostic::error(&SUM, message).label(table.place(first), format!("sums to {total}"));
    Err(error.help(help).into())
}

/// Puts fractions in place of the rates if each stands for one, with a note if any changes.
fn take_fractions(table: &mut Sorted, precision: Precision) -> Option<Option<Diagnostic>> {
    let fraction = |figure: &Figure| match is_negative(&figure.value) {
        true => Some(figure.value.clone()),
        // However small a rate is, it is not taken away.
        false => precision.fraction(figure).filter(|rate| !rate.is_zero()),
    };
    let fractions: Vec<_> = table.figures.iter().map(fraction).collect::<Option<_>>()?;
    let changes = |entry: &&Entry| fractions[entry.figure as usize] != *table.value(entry);
    let note = table.draft.entries.iter().find(changes).and_then(|entry| {
        let (old, new) = (decimal(table.value(entry))?, &fractions[entry.figure as usize]);
        let message = "each float is read as the simple fraction that it stands for";
        let note = Diagnostic::new(&FLOATS, Severity::Note, message);
        Some(note.label(entry.line, format!("{old} is read as {new}")))
    });
    table.figures = fractions.into_iter().map(Figure::exact).collect();
    Some(note)
}

fn matrix(table: &Sorted) -> Result<Matrix, Exceeded> {
    Matrix::from_rows(table.totals.len(), table.draft.budget, |state, row| {
        let mut total = Scalar::ZERO;
        for entry in table.row(state).iter().filter(|entry| entry.to != state) {
            total = table.add(&total, entry)?;
            row.push(entry.to, table.value(entry).clone());
        }
        row.push(state, -&total);
        Ok(())
    })
}
