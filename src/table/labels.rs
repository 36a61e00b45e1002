//! What titles and labels say, and which column of a matrix belongs to which row.

use super::Outcome;
use super::cells::Row;
use super::codes::{LABEL, SHAPE};
use super::draft::{Draft, Label, name, shown};
use super::grid::Grid;
use super::numbers::integer;
use crate::diagnostic::{Diagnostic, Span};
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// An end of a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    From,
    To,
}

impl End {
    /// The end that a title names by its first or last word, as `to_id` and `RatingTo` do.
    pub fn of_title(title: &str) -> Option<Self> {
        let mut spaced = String::new();
        for (before, letter) in " ".chars().chain(title.chars()).tuple_windows() {
            spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
            spaced.extend(letter.to_lowercase());
        }
        let mut words = spaced.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        let end = |word| match word? {
            "from" | "source" => Some(Self::From),
            "to" | "target" => Some(Self::To),
            _ => None,
        };
        [words.next(), words.next_back()].into_iter().filter_map(end).exactly_one().ok()
    }

    /// The `rain` of `From rain` or `to_rain`.
    pub fn strip(self, label: &str) -> Option<&str> {
        let (word, rest) = label.split_once([' ', '_', '.', ':'])?;
        let own = if self == Self::From { "from" } else { "to" };
        Some(rest.trim_start()).filter(|rest| word.eq_ignore_ascii_case(own) && !rest.is_empty())
    }
}

/// A label without what headers often change: its case, a `From` or `To` before it, and the signs
/// that R turns into points.
pub fn folded(cell: &str) -> String {
    let bare = End::From.strip(cell).or(End::To.strip(cell)).unwrap_or(cell);
    name(bare).to_lowercase().replace([' ', '-', '(', ')', '/'], ".")
}

impl Grid<'_> {
    /// The states of the rows, and of the columns.
    pub fn labels(&self, draft: &mut Draft) -> Outcome<(Vec<Label>, Vec<Label>)> {
        let (body, side) = (self.sheet.rows(self.first), self.margin.saturating_sub(1));
        let tops = self.header.iter().flat_map(|header| header.cells().skip(self.corner));
        let tops = tops.take(self.columns).collect_vec();
        let known: FxHashSet<_> = tops.iter().copied().map(folded).collect();
        let shared = self.sides().any(|cell| known.contains(&folded(cell)));
        let (by_rows, by_columns) = match (self.margin, self.header) {
            (0, header) => (false, header.is_some()),
            (_, None) => (true, false),
            // Row numbers from 1 under column numbers from 0 share labels, so they are an error.
            _ if !shared && counts(self.sides(), &[""]) => (false, true),
            _ if !shared && counts(tops.iter().copied(), &["", "V", "X"]) => (true, false),
            _ => (true, true),
        };
        draft.reading = format!(
            "a matrix with {}",
            match (by_rows, by_columns) {
                (true, true) => "labels on its rows and columns",
                (true, false) => "labels on its rows",
                (false, true) => "labels on its columns",
                (false, false) => "no labels",
            }
        );
        if !(by_rows && by_columns) && body.len() != self.columns {
            let last = self.sheet.row(self.sheet.len() - 1).span();
            return Err(not_square(body.len(), self.columns, last));
        }
        let (sides, tops) = match by_rows {
            true => matched(self.sides().collect(), tops),
            false => (Vec::new(), tops),
        };
        let header = self.header.filter(|_| by_columns);
        let columns = header.map(|header| self.column_labels(header, &tops, draft)).transpose()?;
        let label = |(place, row): (usize, Row)| match &columns {
            _ if by_rows => draft.label(sides[place], || row.cell_span(side)),
            Some(columns) => Ok(columns[place]),
            None => draft.label(&(place + 1).to_string(), || row.span()),
        };
        let rows: Vec<_> = body.enumerate().map(label).try_collect()?;
        let columns = columns.unwrap_or_else(|| rows.clone());
        // Labels are numbered as they are met, so the columns' come first.
        let lone = rows.iter().filter(|&&label| label as usize >= columns.len());
        let is_allowed = draft.options.absorbing && shared;
        for &label in lone.filter(|_| !is_allowed) {
            let message = format!("{} has a row and no column", draft.name(label));
            let help = "spell it as the header does, or remove the row if it holds totals; \
                --absorbing reads a table whose start and end states are on one side only";
            let place = draft.places[label as usize].0;
            draft.error(Diagnostic::error(&LABEL, message).label(place, "").help(help))?;
        }
        Ok((rows, columns))
    }

    fn column_labels(&self, header: Row, tops: &[&str], draft: &mut Draft) -> Outcome<Vec<Label>> {
        // Finding a cell reads its line again, which a very wide header cannot afford.
        let span = |column| if column < 1000 { header.cell_span(column) } else { header.span() };
        let label = |(column, top): (usize, &&str)| {
            let label = draft.label(top, || span(column))?;
            if label as usize + self.corner == column {
                return Ok(label);
            }
            Err(twice(&shown(top), "columns", span(column), draft.places[label as usize].0).into())
        };
        (self.corner..).zip(tops).map(label).collect()
    }
}

/// The labels of the rows and columns, spelled alike. A column that no row names exactly takes
/// the one spare row label that folds to its own.
fn matched<'a>(sides: Vec<&'a str>, tops: Vec<&'a str>) -> (Vec<&'a str>, Vec<&'a str>) {
    let bare = |labels: &[&'a str], end: End| -> Option<Vec<_>> {
        labels.iter().map(|label| end.strip(label)).collect()
    };
    let without = |(side, top)| bare(&sides, side).zip(bare(&tops, top));
    let stripped = [(End::From, End::To), (End::To, End::From)].into_iter().find_map(without);
    let (sides, tops) = stripped.unwrap_or((sides, tops));
    let [rows, columns] =
        [&sides, &tops].map(|labels| labels.iter().copied().map(name).collect::<FxHashSet<_>>());
    let spare = sides.iter().copied().filter(|side| !columns.contains(&name(side)));
    let spare = spare.into_group_map_by(|side| folded(side));
    let spelling = |top| match spare.get(&folded(top)).map(Vec::as_slice) {
        Some(&[side]) if !rows.contains(&name(top)) => side,
        _ => top,
    };
    (sides, tops.into_iter().map(spelling).collect())
}

/// Whether these labels only count, as `0, 1, …` from pandas or `V1, V2, …` from R do.
pub fn counts<'a>(cells: impl Iterator<Item = &'a str> + Clone, prefixes: &[&str]) -> bool {
    let from = |(prefix, first): (&&str, i64)| {
        let number = |cell: &str| cell.strip_prefix(prefix).and_then(integer);
        cells.clone().zip(first..).all(|(cell, place)| number(cell) == Some(place))
    };
    prefixes.iter().cartesian_product([0, 1]).any(from)
}

/// Whether these are integers, each above the last.
pub fn rises<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let numbers: Option<Vec<_>> = cells.map(integer).collect();
    numbers.is_some_and(|numbers| numbers.is_sorted_by(|a, b| a < b))
}

fn not_square(rows: usize, columns: usize, last: Span) -> Box<Diagnostic> {
    let message = format!("this matrix is {rows} × {columns}, not square");
    let help = "give each state one row and one column, with no totals; for a list of moves, \
        give --columns FROM,TO,VALUE";
    Diagnostic::error(&SHAPE, message).label(last, "its last row").help(help).into()
}

pub fn twice(name: &str, what: &str, here: Span, earlier: Span) -> Diagnostic {
    Diagnostic::error(&LABEL, format!("{name} has two {what}"))
        .label(here, "again here")
        .label(earlier, "first here")
        .help("remove one, or rename it")
}
