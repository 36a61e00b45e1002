//! Matrices, with or without labels on their rows and columns.

use super::Step;
use super::cells::{Row, Sheet};
use super::codes::{LABEL, SHAPE};
use super::draft::{Draft, Label, Mark, name, shown};
use super::list::{FROM, TO, misfit, refuse_possible_list};
use super::numbers::{integer, is_blank, is_number};
use crate::diagnostic::{Diagnostic, Span};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::collections::HashMap;

/// A header is looked for within this many lines.
pub const TITLE_ROWS: usize = 20;

struct Layout<'a> {
    header: Option<Row<'a>>,
    /// The column of the header's first label: 1 if it has a corner cell.
    corner: usize,
    /// The first line of numbers.
    first: usize,
    /// The first column of numbers: 1 if rows have labels.
    margin: usize,
    columns: usize,
}

pub fn read(sheet: &Sheet, draft: &mut Draft) -> Step {
    if sheet.separator == b',' {
        draft.marks[0] = Mark::Decimal;
    }
    draft.is_matrix = true;
    refuse_possible_list(sheet)?;
    let layout = Layout::find(sheet)?;
    layout.refuse_text_column(sheet)?;
    if !draft.options.transpose {
        layout.refuse_moves_by_column()?;
    }
    let width = layout.margin + layout.columns;
    for row in sheet.rows(layout.first).filter(|row| row.len() != width) {
        if row.len() < width || row.cells().skip(width).any(|cell| !cell.is_empty()) {
            draft.error(misfit(row, width, sheet.separator))?;
        }
    }
    if !draft.errors.is_empty() {
        return Ok(());
    }
    let (rows, columns) = layout.labels(sheet, draft)?;
    for (row, &from) in sheet.rows(layout.first).zip(&rows) {
        if let Some(earlier) = draft.open_row(from, row.span()) {
            draft.error(twice(&draft.name(from), "rows", row.cell_span(0), earlier))?;
            continue;
        }
        for (column, &to) in (layout.margin..).zip(&columns) {
            draft.entry((from, to), row.cell(column), row.span(), || row.cell_span(column))?;
        }
    }
    Ok(())
}

/// Whether these are integers, each above the last.
pub fn rises<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let numbers: Option<Vec<_>> = cells.map(integer).collect();
    numbers.is_some_and(|numbers| numbers.is_sorted_by(|a, b| a < b))
}

/// Whether these labels only count, as `0, 1, …` from pandas or `V1, V2, …` from R do.
fn counts<'a>(cells: impl Iterator<Item = &'a str> + Clone, prefixes: &[&str]) -> bool {
    let from = |(prefix, first): (&&str, i64)| {
        let number = |cell: &str| cell.strip_prefix(prefix).and_then(integer);
        cells.clone().zip(first..).all(|(cell, place)| number(cell) == Some(place))
    };
    prefixes.iter().cartesian_product([0, 1]).any(from)
}

fn is_text(cell: &str) -> bool {
    !is_blank(cell) && !is_number(cell)
}

/// Whether a line is mostly numbers, leaving aside a label at its start.
fn is_data(row: Row) -> bool {
    let numbers = row.cells().filter(|cell| is_number(cell)).count();
    numbers > 0 && numbers >= row.cells().skip(1).filter(|cell| is_text(cell)).count()
}

/// Whether a line's cells, after a corner, are the labels of most lines below it.
fn labels_rows_below(sheet: &Sheet, place: usize) -> bool {
    let header = sheet.row(place);
    let labels: FxHashSet<_> = header.cells().skip(1).map(name).collect();
    let below = sheet.rows(place + 1).filter(|row| !row.is_remark());
    let named = below.clone().map(|row| name(row.cell(0))).unique();
    let named = named.filter(|label| !label.is_empty() && labels.contains(label)).count();
    // `,1` over `1,` is the flip chain with blanks for 0.
    let flip =
        header.len() == 2 && header.cell(1) == "1" && below.clone().all(|r| r.cell(1) != "1");
    !is_number(header.cell(0))
        && header.cells().skip(1).all(|cell| !cell.is_empty())
        && 2 * named > below.count()
        && !flip
}

/// A state's line of numbers above the header is no title.
fn refuse_earlier_table(sheet: &Sheet, place: usize) -> Step {
    let header = sheet.row(place);
    let is_row = |row: &Row| {
        row.cells().skip(1).any(is_number)
            && header.cells().skip(1).any(|label| label == row.cell(0))
    };
    let Some(row) = sheet.rows(0).take(place).find(is_row) else { return Ok(()) };
    Err(Diagnostic::error(&SHAPE, "this file holds more than one table")
        .label(row.span(), "a row of one")
        .label(header.span(), "the header of another")
        .help("keep each table in a file of its own")
        .into())
}

impl<'a> Layout<'a> {
    fn find(sheet: &'a Sheet) -> Step<Self> {
        let after = |place: usize| (place + 1..sheet.len()).find(|&p| !sheet.row(p).is_remark());
        let labelled = (0..sheet.len().min(TITLE_ROWS)).find(|&p| labels_rows_below(sheet, p));
        if let Some((header, first)) = labelled.and_then(|place| Some((place, after(place)?))) {
            refuse_earlier_table(sheet, header)?;
            let header = sheet.row(header);
            let columns = header.len() - 1;
            return Ok(Self { header: Some(header), corner: 1, first, margin: 1, columns });
        }
        let Some(first) = sheet.rows(0).position(is_data) else {
            return Err(Diagnostic::error(&SHAPE, "this table has no line of numbers")
                .label(sheet.row(sheet.len() - 1).span(), "")
                .help("give a square matrix, or a list with the columns from, to, probability")
                .into());
        };
        let width = sheet.row(sheet.len() - 1).len();
        let above = (0..first).rev().map(|place| sheet.row(place)).find(|row| !row.is_remark());
        let spans_table = |row: &Row| {
            row.cells().filter(|cell| !cell.is_empty()).count() + 1
                >= width.min(sheet.len() - first)
        };
        Ok(match above.filter(spans_table) {
            Some(header) => Self::under(header, sheet, first),
            None if has_numbered_header(sheet, first) => {
                Self::under(sheet.row(first), sheet, first + 1)
            }
            None => {
                let labels = sheet.rows(first).map(|row| row.cell(0));
                let numbered = labels.len() + 1 == width && counts(labels.clone(), &[""]);
                let margin = usize::from(numbered || mostly_text(labels));
                let columns = sheet.row(first).len() - margin;
                Self { header: None, corner: 0, first, margin, columns }
            }
        })
    }

    fn under(header: Row<'a>, sheet: &Sheet, first: usize) -> Self {
        let labels = sheet.rows(first).map(|row| row.cell(0));
        let named = header.cells().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let shifted = |row: Row| row.len() > named && (row.len() > header.len());
        let (corner, margin) = if header.cell(0).is_empty() {
            (1, 1)
        } else if sheet.rows(first).all(shifted) {
            (0, 1)
        } else if mostly_text(labels.clone()) || labels.len() + 1 == named && rises(labels) {
            (1, 1)
        } else {
            (0, 0)
        };
        Self { header: Some(header), corner, first, margin, columns: named - corner }
    }

    fn refuse_text_column(&self, sheet: &Sheet) -> Step {
        let body = sheet.rows(self.first);
        let words = |row: Row, column| {
            row.cell(column).contains(char::is_alphabetic) && is_text(row.cell(column))
        };
        let is_words =
            |&column: &usize| body.len() > 2 && body.clone().all(|row| words(row, column));
        let Some(column) = (1..sheet.row(self.first).len()).find(is_words) else { return Ok(()) };
        Err(Diagnostic::error(&SHAPE, "this column holds text, not numbers")
            .label(sheet.row(self.first).cell_span(column), "")
            .help("put the states' labels in the first column, and remove any other text")
            .into())
    }

    /// A corner such as `to\from` names the rows first, so the moves are down the columns.
    fn refuse_moves_by_column(&self) -> Step {
        let Some(header) = self.header.filter(|_| self.corner == 1) else { return Ok(()) };
        let corner = header.cell(0).to_lowercase();
        match corner.split(['\\', '/']).map(str::trim).collect_tuple() {
            Some((rows, columns)) if TO.contains(&rows) && FROM.contains(&columns) => {
                Err(Diagnostic::error(&SHAPE, "the corner says that the columns hold the moves")
                    .label(header.cell_span(0), "")
                    .help("read it with --transpose, or correct the corner")
                    .into())
            }
            _ => Ok(()),
        }
    }

    /// The states of the rows, and of the columns.
    fn labels(&self, sheet: &Sheet, draft: &mut Draft) -> Step<(Vec<Label>, Vec<Label>)> {
        let body = sheet.rows(self.first);
        let sides = body.clone().map(|row| row.cell(0));
        let tops = self.header.iter().flat_map(|header| header.cells().skip(self.corner));
        let tops = tops.take(self.columns);
        let known: FxHashSet<_> = tops.clone().map(name).collect();
        let shared = sides.clone().any(|cell| known.contains(&name(cell)));
        let (by_rows, by_columns) = match (self.margin, self.header) {
            (0, header) => (false, header.is_some()),
            (_, None) => (true, false),
            // Row numbers from 1 under column numbers from 0 share labels, so they are an error.
            _ if !shared && counts(sides.clone(), &[""]) => (false, true),
            _ if !shared && counts(tops.clone(), &["", "V", "X"]) => (true, false),
            _ => (true, true),
        };
        if !(by_rows && by_columns) && body.len() != self.columns {
            return Err(not_square(body.len(), self.columns, sheet.row(sheet.len() - 1).span()));
        }
        let unmatched = sides.filter(|cell| by_rows && !known.contains(&name(cell)));
        let unmatched = unmatched.into_group_map_by(|cell| folded(cell));
        let columns = match self.header.filter(|_| by_columns) {
            Some(header) => Some(self.column_labels(header, sheet, &unmatched, draft)?),
            None => None,
        };
        let label = |(place, row): (usize, Row)| match &columns {
            _ if by_rows => draft.label(row.cell(0), || row.cell_span(0)),
            Some(columns) => Ok(columns[place]),
            None => draft.label(&(place + 1).to_string(), || row.span()),
        };
        let rows: Vec<_> = body.enumerate().map(label).try_collect()?;
        let columns = columns.unwrap_or_else(|| rows.clone());
        // Labels are numbered as they are met, so the columns' come first.
        for &label in rows.iter().filter(|&&label| label as usize >= columns.len()) {
            let message = format!("{} has a row and no column", draft.name(label));
            let error =
                Diagnostic::error(&LABEL, message).label(draft.places[label as usize].0, "");
            draft.error(error.help(
                "spell it as the header does, add its column (of zeros, if nothing moves there), \
                 or remove the row if it holds totals",
            ))?;
        }
        Ok((rows, columns))
    }

    /// A column that no row names exactly takes the one spare row label that folds to its own.
    fn column_labels(
        &self,
        header: Row,
        sheet: &Sheet,
        spare: &HashMap<String, Vec<&str>>,
        draft: &mut Draft,
    ) -> Step<Vec<Label>> {
        let sides: FxHashSet<_> = sheet.rows(self.first).map(|row| name(row.cell(0))).collect();
        let spelling = |cell| match spare.get(&folded(cell)).map(Vec::as_slice) {
            Some(&[side]) if !sides.contains(&name(cell)) => side,
            _ => cell,
        };
        // Finding a cell reads its line again, which a very wide header cannot afford.
        let span = |column| if column < 1000 { header.cell_span(column) } else { header.span() };
        let label = |column: usize| {
            let label = draft.label(spelling(header.cell(column)), || span(column))?;
            if label as usize + self.corner == column {
                return Ok(label);
            }
            let earlier = draft.places[label as usize].0;
            Err(twice(&shown(header.cell(column)), "columns", span(column), earlier).into())
        };
        (self.corner..self.corner + self.columns).map(label).collect()
    }
}

/// A label without what headers often change: its case, and the spaces that R turns into points.
fn folded(cell: &str) -> String {
    name(cell).to_lowercase().replace(' ', ".")
}

fn mostly_text<'a>(cells: impl ExactSizeIterator<Item = &'a str>) -> bool {
    let count = cells.len();
    2 * cells.filter(|cell| is_text(cell)).count() > count
}

/// Whether the first line of numbers, such as `0,1,2`, names the columns.
fn has_numbered_header(sheet: &Sheet, first: usize) -> bool {
    let (top, body) = (sheet.row(first), sheet.rows(first + 1));
    let corner = usize::from(!is_number(top.cell(0)));
    let labels = top.cells().skip(corner);
    let fractional = |cell: &str| is_number(cell) && integer(cell).is_none();
    let over_probabilities = corner == 0
        && labels.len() > 2
        && counts(labels.clone(), &[""])
        && body.clone().any(|row| row.cells().any(fractional));
    let over_names = corner == 0 || mostly_text(body.clone().map(|row| row.cell(0)));
    body.len() > 0
        && (over_probabilities || body.len() == labels.len() && over_names && rises(labels))
}

fn not_square(rows: usize, columns: usize, last: Span) -> Box<Diagnostic> {
    let message = format!("this matrix is {rows} × {columns}, not square");
    let help = "give each state one row and one column; a list of moves needs the header \
        from, to, probability";
    Diagnostic::error(&SHAPE, message).label(last, "its last row").help(help).into()
}

fn twice(name: &str, what: &str, here: Span, earlier: Span) -> Diagnostic {
    Diagnostic::error(&LABEL, format!("{name} has two {what}"))
        .label(here, "again here")
        .label(earlier, "first here")
        .help("remove one, or rename it")
}
