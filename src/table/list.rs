//! Lists with one move on each line.

use super::cells::{Row, Sheet, TITLE_ROWS};
use super::codes::SHAPE;
use super::draft::Draft;
use super::grid::rises;
use super::numbers::{integer, is_number};
use super::{Step, strays};
use crate::diagnostic::Diagnostic;
use itertools::Itertools;

pub const FROM: [&str; 7] = ["from", "source", "src", "origin", "start", "previous", "prev"];
/// These stand for the start of a move only beside a word for its end.
const PRESENT: [&str; 2] = ["current", "state"];
pub const TO: [&str; 7] = ["to", "target", "dst", "dest", "destination", "end", "next"];
const VALUE: [&str; 11] = [
    "probability",
    "prob",
    "p",
    "weight",
    "count",
    "n",
    "value",
    "freq",
    "frequency",
    "percent",
    "share",
];

/// Where a list's moves start, and which column holds what.
pub struct Layout {
    /// The line of titles, if they say which column is which.
    header: Option<usize>,
    first: usize,
    width: usize,
    from: usize,
    to: usize,
    value: usize,
}

impl Layout {
    /// `None` if the sheet is not a list.
    pub fn find(sheet: &Sheet) -> Option<Self> {
        let headed = |place| Self::under_header(sheet, place);
        (0..sheet.len().min(TITLE_ROWS)).find_map(headed).or_else(|| Self::by_shape(sheet))
    }

    fn under_header(sheet: &Sheet, place: usize) -> Option<Self> {
        let header = sheet.row(place);
        let from = titled(header, &FROM).or_else(|| titled(header, &PRESENT))?;
        let to = titled(header, &TO)?;
        let others = (0..header.len()).filter(|&c| c != from && c != to);
        let mut others = others.filter(|&column| !header.cell(column).is_empty());
        let only = others.next().filter(|_| others.next().is_none());
        let value = only.or_else(|| titled(header, &VALUE))?;
        // States may be called `start` and `end` too, but then they label rows.
        let labels_a_row = |row: Row| row.cell(0) == header.cell(to);
        let probabilities = |row: Row| is_number(row.cell(to)) && integer(row.cell(to)).is_none();
        let mut below = sheet.rows(place + 1);
        let is_matrix = below.len() <= header.len()
            && below.any(|row| labels_a_row(row) && is_number(row.cell(to)) || probabilities(row));
        (from != to && value != from && value != to && !is_matrix).then_some(Self {
            header: Some(place),
            first: place + 1,
            width: header.len(),
            from,
            to,
            value,
        })
    }

    /// Three columns that cannot be a matrix are from, to and probability, unless a title puts
    /// one end of the moves in the other's place.
    fn by_shape(sheet: &Sheet) -> Option<Self> {
        let is_move =
            |row: Row| row.len() == 3 && is_number(row.cell(2)) && !row.is_first_comment();
        let first = sheet.rows(0).position(is_move)?;
        let is_label = |cell: &str| integer(cell).is_some() || !cell.is_empty() && !is_number(cell);
        let sample = sheet.rows(first).take(TITLE_ROWS);
        let fits = |row: Row| row.len() == 3 && is_label(row.cell(0)) && is_label(row.cell(1));
        let named = sample.clone().all(|row| !is_number(row.cell(1)));
        let too_long = sample.len() > 4 || sample.len() == 4 && !rises(sheet.row(first).cells());
        let is_slip = |&place: &usize| is_mistyped_move(sheet.row(place), sheet.rows(first));
        let first = first.checked_sub(1).filter(is_slip).unwrap_or(first);
        let header =
            first.checked_sub(1).map(|place| sheet.row(place)).filter(|row| row.len() == 3);
        let reversed = header.is_some_and(|header| {
            let ends = (titled(header, &FROM), titled(header, &TO));
            matches!(ends, (None, Some(0)) | (Some(1), None))
        });
        // `n` and `p` may name states, but `count` over an end of the moves tells of another order.
        let is_value = |title: &str| title.len() > 1 && VALUE.contains(&&*title.to_lowercase());
        let reordered = header.is_some_and(|header| {
            header.cells().take(2).any(is_value) && titled(header, &VALUE) != Some(2)
        });
        (sample.clone().all(fits) && (named || too_long) && !reordered).then_some(Self {
            header: None,
            first,
            width: 3,
            from: usize::from(reversed),
            to: usize::from(!reversed),
            value: 2,
        })
    }

    pub fn read(&self, sheet: &Sheet, draft: &mut Draft) -> Step {
        strays::refuse(sheet, self.header.map(|place| sheet.row(place)), self.first)?;
        // R's `write.table` puts row numbers under no heading.
        let shift = usize::from(sheet.rows(self.first).all(|row| {
            row.len() == self.width + 1 && sheet.separator != b',' && is_number(row.cell(0))
        }));
        let [from, to, value] = [self.from, self.to, self.value].map(|column| column + shift);
        let mut last = None;
        for row in sheet.rows(self.first) {
            if row.len() <= from.max(to).max(value)
                || row.cells().skip(self.width + shift).any(|cell| !cell.is_empty())
            {
                draft.error(misfit(row, self.width + shift, sheet.separator))?;
                continue;
            }
            let source = match last {
                Some((cell, label)) if cell == row.cell(from) => label,
                _ => draft.label(row.cell(from), || row.cell_span(from))?,
            };
            last = Some((row.cell(from), source));
            let target = draft.label(row.cell(to), || row.cell_span(to))?;
            draft.open_row(source, row.span());
            draft.entry((source, target), row.cell(value), row.span(), || row.cell_span(value))?;
        }
        let number = |&label: &u32| integer(&draft.labels[label as usize]);
        if draft.order.iter().all(|label| number(label).is_some()) {
            draft.order.sort_by_cached_key(number);
        }
        Ok(())
    }
}

/// Whether the line above a list's moves is one more, and must not pass for a header or title: it
/// names a state, or has lost a separator and ends in a number.
fn is_mistyped_move<'a>(line: Row, mut moves: impl Iterator<Item = Row<'a>>) -> bool {
    let ends_in_number =
        |cell: &str| cell.ends_with(|last: char| last.is_ascii_digit()) && !cell.contains(' ');
    let is_end = |state| state == line.cell(0) || state == line.cell(1);
    !line.is_first_comment()
        && (line.len() == 2 && ends_in_number(line.cell(1)) || moves.any(|row| is_end(row.cell(0))))
}

/// The column whose title holds the earliest of these words, as `to_id` and `toState` hold `to`.
fn titled(header: Row, words: &[&str]) -> Option<usize> {
    let titles: Vec<_> = header.cells().take(20).map(str::to_lowercase).collect();
    let holds = |title: &str, word| {
        let mut parts = title.split([' ', '_', '.', '-']);
        parts.any(|part| part == word || part.strip_suffix("state") == Some(word))
    };
    words.iter().find_map(|&word| titles.iter().position(|title| holds(title, word)))
}

/// Three columns of integers may be a whole list, and also a matrix: four lines one under numbered
/// columns, and two lines one beside numbered rows.
pub fn refuse_possible_list(sheet: &Sheet) -> Step {
    let step = |row: Row| {
        let (from, to, count) = row.cells().map(integer).collect_tuple()?;
        count.filter(|&count| count > 0).and(from.zip(to))
    };
    let moves: Option<Vec<_>> = sheet.rows(0).map(step).collect();
    let is_list = moves.is_some_and(|moves| {
        let has_row = |state| moves.iter().any(|&(from, _)| from == state);
        matches!(moves.len(), 2 | 4)
            && moves.iter().all_unique()
            && moves.iter().all(|&(_, to)| has_row(to))
    });
    if !is_list {
        return Ok(());
    }
    let (doubt, repair) = match sheet.len() {
        4 => ("three states", "above a matrix, leave this line out"),
        _ => ("a numbered row", "from a matrix, remove the first column"),
    };
    Err(Diagnostic::error(&SHAPE, "this could be a matrix or a list of moves")
        .label(sheet.row(0).span(), format!("{doubt}, or the first move?"))
        .help(format!("put the line `from,to,count` above a list; {repair}"))
        .into())
}

/// The error for a line with too few or too many cells.
pub fn misfit(row: Row, expected: usize, separator: u8) -> Diagnostic {
    let help = if row.len() > expected && separator == b',' {
        "a comma inside a cell splits it: write decimal points, and put quotes around such labels"
    } else {
        "give every line the same cells; an empty one counts as 0"
    };
    let found = row.len();
    let cells = if found == 1 { "cell" } else { "cells" };
    Diagnostic::error(&SHAPE, format!("this line has {found} {cells}, but needs {expected}"))
        .label(row.span(), "")
        .help(help)
}
