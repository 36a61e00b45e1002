//! Lines that would pass for titles or notes, but hold data.

use super::Outcome;
use super::cells::{Row, Sheet};
use super::codes::SHAPE;
use super::draft::Draft;
use super::numbers::is_number;
use crate::diagnostic::Diagnostic;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::cell::LazyCell;

/// Refuses a row or move that stands outside the table whose body starts at line `first`, as one
/// does that is typed with another separator.
pub fn refuse(sheet: &Sheet, header: Option<Row>, first: usize, draft: &mut Draft) -> Outcome {
    let states = LazyCell::new(|| -> FxHashSet<_> {
        sheet.rows(first).flat_map(|row| row.cells().take(2)).collect()
    });
    let is_state = |part: &str| states.contains(part);
    let titles = sheet.rows(0).take(first);
    let titles = titles.filter(|row| header.is_none_or(|header| header.span() != row.span()));
    let is_comment = |row: &Row| row.is_first_comment() || row.text().starts_with('#');
    let mut outside = titles.chain(sheet.notes()).filter(|row| !is_comment(row));
    draft.left_out = outside.clone().count();
    let Some(stray) = outside.find(|row| holds_data(row.text(), is_state)) else { return Ok(()) };
    Err(Diagnostic::error(&SHAPE, "this line holds data, but is not part of the table")
        .label(stray.span(), "")
        .help(
            "give it the separator and the cells of the other lines, and keep each table in a \
             file of its own; if it is only a title or note, start it with #",
        )
        .into())
}

/// Whether a line is a row of numbers, a state's row or a move, whatever parts its cells.
fn holds_data(line: &str, is_state: impl Fn(&str) -> bool) -> bool {
    let is_data = |separators: &[char]| {
        let parts = line.split(separators).map(|part| part.trim().trim_matches('"'));
        match parts.filter(|part| !part.is_empty()).collect_vec()[..] {
            [_, to, count] if is_state(to) && !is_number(to) && is_number(count) => true,
            [first, .., last] if is_state(first) && !is_number(first) => is_number(last),
            ref parts => parts.len() > 1 && parts.iter().all(|part| is_number(part)),
        }
    };
    is_data(&['\t', ';', '|', ',']) || is_data(&['\t', ';', '|', ',', ' '])
}
