//! Matrices, with or without labels on their rows and columns.

use super::cells::{Row, Sheet, TITLE_ROWS};
use super::codes::SHAPE;
use super::draft::{Draft, name};
use super::labels::{counts, twice};
use super::list::{FROM, TO, misfit, refuse_possible_list};
use super::numbers::{integer, is_blank, is_number};
use super::{Step, strays};
use crate::diagnostic::Diagnostic;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// Where a matrix's labels and numbers stand.
pub struct Layout<'a> {
    pub header: Option<Row<'a>>,
    /// The column of the header's first label: 1 if it has a corner cell.
    pub corner: usize,
    /// The first line of numbers.
    pub first: usize,
    /// The first column of numbers: 1 if rows have labels.
    pub margin: usize,
    pub columns: usize,
}

pub fn read(sheet: &Sheet, draft: &mut Draft) -> Step {
    draft.is_matrix = true;
    refuse_possible_list(sheet)?;
    let layout = Layout::find(sheet)?;
    strays::refuse(sheet, layout.header, layout.first)?;
    layout.refuse_doubtful_single_state(sheet)?;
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

impl<'a> Layout<'a> {
    fn find(sheet: &'a Sheet) -> Step<Self> {
        let after = |place: usize| (place + 1..sheet.len()).find(|&p| !sheet.row(p).is_remark());
        let labelled = (0..sheet.len().min(TITLE_ROWS)).find(|&p| labels_rows_below(sheet, p));
        if let Some((header, first)) = labelled.and_then(|place| Some((place, after(place)?))) {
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

    /// A slip can leave a lone 1 of almost any small table, so one state is read only from a file
    /// that holds nothing else, or under a header that confirms it.
    fn refuse_doubtful_single_state(&self, sheet: &Sheet) -> Step {
        let row = sheet.row(self.first);
        let is_plain = match self.header {
            Some(header) => {
                let label = header.cell(self.corner);
                header.cell(0).is_empty() || is_text(label) && name(label) == name(row.cell(0))
            }
            None => {
                sheet.len() + sheet.notes().count() == 1
                    && !row.text().contains(',')
                    && self.margin == 0
            }
        };
        if is_plain || (sheet.len() - self.first, self.columns) != (1, 1) {
            return Ok(());
        }
        Err(Diagnostic::error(&SHAPE, "this table has only one row, with one entry")
            .label(row.span(), "")
            .help(
                "look for a mistyped number or a missing line; a chain with one state is just `1`",
            )
            .into())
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
