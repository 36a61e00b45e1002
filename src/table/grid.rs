//! Matrices, with or without labels on their rows and columns.

use super::cells::{Row, Sheet};
use super::codes::SHAPE;
use super::draft::Draft;
use super::labels::{End, counts, folded, rises, twice};
use super::numbers::{integer, is_number, is_text};
use super::{Outcome, strays};
use crate::diagnostic::Diagnostic;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// Where a matrix's labels and numbers stand.
pub struct Grid<'a> {
    pub sheet: &'a Sheet<'a>,
    pub header: Option<Row<'a>>,
    /// The column of the header's first label.
    pub corner: usize,
    /// The first line of numbers.
    pub first: usize,
    /// The first column of numbers. The one before it, if any, labels the rows.
    pub margin: usize,
    pub columns: usize,
}

impl<'a> Grid<'a> {
    /// The matrix under this line, if the line's cells are the labels of most rows below it.
    pub fn labelled(sheet: &'a Sheet, place: usize) -> Option<Self> {
        let first = (place + 1..sheet.len()).find(|&below| !sheet.row(below).is_remark())?;
        let (header, body) = (sheet.row(place), sheet.rows(first));
        if body.len() > 2 * header.len() {
            return None;
        }
        // R writes no corner cell.
        let shift = usize::from(body.clone().all(|row| row.len() > header.len()));
        let with_margin = |margin: usize| {
            let corner = margin - shift;
            let tops: FxHashSet<_> = header.cells().skip(corner).map(folded).collect();
            let sides = body.clone().map(|row| row.cell(margin - 1)).unique();
            let is_matrix = !header.cells().take(corner).any(is_number)
                && !tops.contains("")
                && 2 * sides.filter(|side| tops.contains(&folded(side))).count() > body.len()
                && !body.clone().all(|row| is_text(row.cell(margin)))
                && body.clone().any(|row| row.cells().skip(margin).any(is_number));
            let columns = header.len().saturating_sub(corner);
            is_matrix.then_some(Self {
                sheet,
                header: Some(header),
                corner,
                first,
                margin,
                columns,
            })
        };
        // Row numbers may stand before the labels.
        let is_numbered = || body.clone().all(|row| is_text(row.cell(1)));
        with_margin(1).or_else(|| with_margin(2).filter(|_| is_numbered()))
    }

    /// With labels on one side at most, the numbers must form a square.
    pub fn by_shape(sheet: &'a Sheet) -> Outcome<Self> {
        let width = sheet.row(sheet.len() - 1).len();
        let Some(mut first) = sheet.first_numbers() else {
            return Err(Diagnostic::error(&SHAPE, "this table has no line of numbers")
                .label(sheet.row(sheet.len() - 1).span(), "")
                .help("give a square matrix, or a list with the columns from, to, probability")
                .into());
        };
        let spans_table = |row: &Row| {
            row.cells().filter(|cell| !cell.is_empty()).count() + 1
                >= width.min(sheet.len() - first)
        };
        // Between spaces, the words of any comment would pass for labels.
        let is_comment = |row: &Row| sheet.separator == b' ' && row.is_first_comment();
        let mut header = sheet.line_above(first).filter(|row| spans_table(row) && !is_comment(row));
        if header.is_none() && is_numbered_header(sheet, first) {
            (header, first) = (Some(sheet.row(first)), first + 1);
        }
        let body = sheet.rows(first);
        let width = header.map_or(sheet.row(first).len(), |header| {
            header.cells().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
        });
        let sides = body.clone().map(|row| row.cell(0));
        let (corner, margin) = match header {
            Some(header) if header.cell(0).is_empty() => (1, 1),
            Some(header) if body.clone().all(|row| row.len() > header.len()) => (0, 1),
            _ if sides.clone().all(is_text) => (1, 1),
            _ if body.len() + 1 != width => (0, 0),
            _ if sides.clone().any(is_text) || counts(sides, &[""]) => (1, 1),
            _ => (0, 0),
        };
        Ok(Self { sheet, header, corner, first, margin, columns: width - corner })
    }

    pub fn read(&self, draft: &mut Draft) -> Outcome {
        let (body, width) = (self.sheet.rows(self.first), self.margin + self.columns);
        strays::refuse(self.sheet, self.header, self.first, draft)?;
        self.refuse_doubtful_single_state()?;
        self.refuse_text_column()?;
        self.refuse_moves_by_column(draft)?;
        for row in body.clone().filter(|row| row.len() != width) {
            if row.len() < width || row.cells().skip(width).any(|cell| !cell.is_empty()) {
                draft.error(row.misfit(width))?;
            }
        }
        if !draft.errors.is_empty() {
            return Ok(());
        }
        let (rows, columns) = self.labels(draft)?;
        for (row, &from) in body.zip(&rows) {
            if let Some(earlier) = draft.open_row(from, row.span()) {
                draft.error(twice(&draft.name(from), "rows", row.cell_span(0), earlier))?;
                continue;
            }
            for (column, &to) in (self.margin..).zip(&columns) {
                draft.entry((from, to), row.cell(column), row.span(), || row.cell_span(column))?;
            }
        }
        Ok(())
    }

    /// The cells that may label the rows.
    pub fn sides(&self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        let column = self.margin.saturating_sub(1);
        self.sheet.rows(self.first).map(move |row| row.cell(column))
    }

    /// A slip can leave a lone 1 of almost any small table, so one state is read only from a file
    /// that holds nothing else, or under a header that confirms it.
    fn refuse_doubtful_single_state(&self) -> Outcome {
        let (sheet, row) = (self.sheet, self.sheet.row(self.first));
        let is_plain = match self.header {
            Some(header) => {
                header.cell(0).is_empty()
                    || is_text(row.cell(0)) && header.cell(self.corner) == row.cell(0)
            }
            None => sheet.len() + sheet.notes().count() == 1 && row.text().trim() == row.cell(0),
        };
        if is_plain || (sheet.len() - self.first, self.columns) != (1, 1) {
            return Ok(());
        }
        let help =
            "look for a mistyped number or a missing line; a chain with one state is just `1`";
        Err(Diagnostic::error(&SHAPE, "this table has only one row, with one entry")
            .label(row.span(), "")
            .help(help)
            .into())
    }

    fn refuse_text_column(&self) -> Outcome {
        let (body, top) = (self.sheet.rows(self.first), self.sheet.row(self.first));
        let is_word = |cell: &str| cell.contains(char::is_alphabetic) && is_text(cell);
        let is_words =
            |&column: &usize| body.len() > 2 && body.clone().all(|row| is_word(row.cell(column)));
        let Some(column) = (self.margin..top.len()).find(is_words) else { return Ok(()) };
        let help = "a matrix has text only in its first column; for a list of moves, give \
            --columns FROM,TO,VALUE";
        Err(Diagnostic::error(&SHAPE, "this column holds text, not numbers")
            .label(top.cell_span(column), "")
            .help(help)
            .into())
    }

    /// Heeds a corner such as `to\from`, and rows that are called `To …`.
    fn refuse_moves_by_column(&self, draft: &Draft) -> Outcome {
        let Some(header) = self.header.filter(|_| !draft.options.transpose) else { return Ok(()) };
        let corner = self.corner.checked_sub(1).map_or("", |column| header.cell(column));
        let ends = corner.split(['\\', '/']).filter_map(End::of_title).collect_vec();
        // A lone `to` may title the rows or the columns, and counts cannot tell which.
        let has_side_title = self.first > 0 && self.sheet.row(self.first - 1).is_remark();
        let is_doubtful = ends == [End::To] && draft.options.normalize && !has_side_title;
        let is_end = |label| End::To.strip(label).is_some();
        let to_rows = self.sides().all(is_end) && !header.cells().any(is_end);
        if !(ends == [End::To, End::From] || is_doubtful || to_rows) {
            return Ok(());
        }
        let help = "if a column holds the moves out of a state, use --transpose; otherwise title \
            the rows `from`";
        Err(Diagnostic::error(&SHAPE, "the titles say that the rows are where the moves end")
            .label(header.span(), "")
            .help(help)
            .into())
    }
}

/// Whether the first line with numbers, such as `0,1,2`, names the columns.
fn is_numbered_header(sheet: &Sheet, first: usize) -> bool {
    let (top, body) = (sheet.row(first), sheet.rows(first + 1));
    let has_corner = !is_number(top.cell(0)) && body.clone().all(|row| is_text(row.cell(0)));
    let labels = top.cells().skip(usize::from(has_corner));
    let is_spare =
        body.len() == labels.len() && (rises(labels.clone()) || labels.clone().any(is_text));
    // If a row is lost, the header must not take its place.
    let is_fractional = |cell: &str| is_number(cell) && integer(cell).is_none();
    let is_over_probabilities = !has_corner
        && labels.len() > 2
        && counts(labels, &[""])
        && body.clone().any(|row| row.cells().any(is_fractional));
    body.len() > 0 && (is_spare || is_over_probabilities)
}
