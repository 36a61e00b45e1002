//! Splits delimited text into cells, each of which can be found again in the text.

use super::Outcome;
use super::codes::{SHAPE, beyond};
use super::numbers::is_number;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::Budget;
use std::ops::Range;

/// A header is looked for within this many lines.
pub const TITLE_ROWS: usize = 20;

/// The lines of a table that hold something, without margins of empty columns.
pub struct Sheet<'a> {
    source: &'a str,
    pub separator: u8,
    /// Every cell's text, trimmed and joined; `ends` says where each stops, after a leading 0.
    text: String,
    ends: Vec<u32>,
    records: Vec<Record>,
    /// The remarks under the table.
    notes: Vec<Record>,
    /// The comments that have no space after their `#`.
    tight_comments: Vec<Span>,
    columns: Range<usize>,
}

struct Record {
    cells: Range<u32>,
    span: Span,
}

/// One line of a sheet.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    sheet: &'a Sheet<'a>,
    record: &'a Record,
}

impl<'a> Sheet<'a> {
    pub fn split(source: &'a str, budget: &Budget) -> Outcome<Self> {
        let mut sheet = Self::of_lines(source, None, budget)?;
        sheet.refuse_sequence()?;
        sheet.trim();
        sheet.refuse_empty()
    }

    /// Every line that holds something, with its cells parted by this separator or the usual one.
    pub fn of_lines(source: &'a str, separator: Option<u8>, budget: &Budget) -> Outcome<Self> {
        let separator = separator.unwrap_or_else(|| usual_separator(source));
        let (text, records, notes, tight_comments) = Default::default();
        let (ends, columns) = (vec![0], 0..usize::MAX);
        let mut sheet =
            Self { source, separator, text, ends, records, notes, tight_comments, columns };
        let body = source.trim_start_matches('\u{feff}');
        // NumPy writes a header as a comment.
        let body = body.strip_prefix("# ").unwrap_or(body);
        let mut reader = (csv::ReaderBuilder::new().has_headers(false).flexible(true))
            .delimiter(separator)
            .from_reader(body.as_bytes());
        let (mut fields, mut start) = (csv::StringRecord::new(), source.len() - body.len());
        while reader.read_record(&mut fields).expect("text in memory is valid and readable") {
            let end = source.len() - body.len() + reader.position().byte() as usize;
            sheet.push(&fields, start..end)?;
            start = end;
            let bytes = 2 * source.len() + 4 * sheet.ends.len() + 16 * sheet.records.len();
            budget.allow_bytes(bytes as u64).map_err(beyond)?;
        }
        sheet.refuse_empty()
    }

    fn refuse_empty(self) -> Outcome<Self> {
        if self.records.is_empty() {
            let help = "give a square matrix, or a list with the columns from, to, probability";
            return Err(Diagnostic::error(&SHAPE, "this table is empty").help(help).into());
        }
        Ok(self)
    }

    fn push(&mut self, fields: &csv::StringRecord, place: Range<usize>) -> Outcome {
        let line = &self.source[place.clone()];
        let start = place.end - line.trim_start_matches(['\r', '\n']).len();
        let end = place.start + line.trim_end_matches(['\r', '\n']).len();
        let span = Span::new(start, end.max(start));
        refuse_open_quote(&self.source[span.range()], start)?;
        // Above the table, such a line may be its header.
        let in_table =
            || self.separator == b' ' || self.rows(0).take(TITLE_ROWS).any(|row| !row.is_remark());
        if line.trim_start().starts_with("# ") && in_table() {
            return Ok(());
        }
        let first = self.ends.len() - 1;
        for field in fields.iter().filter(|field| self.separator != b' ' || !field.is_empty()) {
            // The reader takes a quote as such only directly after the separator.
            let padded = field.strip_prefix(' ').and_then(|field| field.trim().strip_prefix('"'));
            let unquoted = padded.and_then(|field| field.strip_suffix('"'));
            self.text.push_str(unquoted.unwrap_or(field).trim());
            self.ends.push(self.text.len() as u32);
        }
        let cells = first as u32..self.ends.len() as u32 - 1;
        let record = Record { cells, span };
        let row = Row { sheet: self, record: &record };
        if row.is_comment() {
            let is_tight = row.cell(0)[1..].starts_with(char::is_alphanumeric);
            self.tight_comments.extend(is_tight.then_some(span));
        } else if row.cells().any(|cell| !cell.is_empty()) {
            self.records.push(record);
        }
        Ok(())
    }

    /// Many lines of one or two cells are no matrix and no list.
    fn refuse_sequence(&self) -> Outcome {
        let widest = self.rows(0).map(Row::len).max().unwrap_or(0);
        let lines = self.rows(0).filter(|row| row.len() == widest).count();
        if widest > 2 || lines <= 2 * widest {
            return Ok(());
        }
        Err(Diagnostic::error(&SHAPE, "this has too few columns for a table of moves")
            .label(self.row(0).span(), "")
            .help(super::observed::HELP)
            .into())
    }

    /// Sets the remarks under the table aside, and drops empty columns at its sides.
    fn trim(&mut self) {
        let body = (0..self.len()).rfind(|&p| !self.row(p).is_remark()).map_or(1, |last| last + 1);
        self.notes = self.records.split_off(body.min(self.len()));
        self.drop_margins(|row| !row.is_remark());
    }

    /// Drops the columns at the sides that are empty in all the rows that count.
    pub fn drop_margins(&mut self, counts: impl Fn(&Row) -> bool) {
        let filled = |cell: &str| !cell.is_empty();
        let (mut first, mut end) = (usize::MAX, 0);
        for row in self.rows(0).filter(counts) {
            first = first.min(row.cells().position(filled).unwrap_or(first));
            end = end.max(row.cells().rposition(filled).map_or(0, |last| last + 1));
        }
        self.columns = first.min(end)..end;
        let mut records = std::mem::take(&mut self.records);
        records.retain(|record| Row { sheet: self, record }.cells().any(filled));
        self.records = records;
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn row(&self, place: usize) -> Row<'_> {
        Row { sheet: self, record: &self.records[place] }
    }

    pub fn rows(&self, from: usize) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (from..self.len()).map(|place| self.row(place))
    }

    /// The first line that holds a number.
    pub fn first_numbers(&self) -> Option<usize> {
        self.rows(0).position(|row| row.cells().any(is_number) && !row.is_first_comment())
    }

    /// The nearest line above this one that could be a header.
    pub fn line_above(&self, place: usize) -> Option<Row<'_>> {
        (0..place).rev().map(|place| self.row(place)).find(|row| !row.is_remark())
    }

    /// The first comment below a row that could as well be a cell, as `#1` or `#N/A` could.
    pub fn tight_comment_below(&self, place: usize) -> Option<Span> {
        self.tight_comments.iter().copied().find(|&span| span > self.row(place).span())
    }

    pub fn notes(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        self.notes.iter().map(|record| Row { sheet: self, record })
    }
}

impl<'a> Row<'a> {
    pub fn len(self) -> usize {
        let columns = &self.sheet.columns;
        self.record.cells.len().min(columns.end).saturating_sub(columns.start)
    }

    /// Empty beyond the end of the row.
    pub fn cell(self, column: usize) -> &'a str {
        if column >= self.len() {
            return "";
        }
        let place = self.record.cells.start as usize + self.sheet.columns.start + column;
        &self.sheet.text[self.sheet.ends[place] as usize..self.sheet.ends[place + 1] as usize]
    }

    pub fn cells(self) -> impl ExactSizeIterator<Item = &'a str> + DoubleEndedIterator + Clone {
        (0..self.len()).map(move |column| self.cell(column))
    }

    /// Whether this is words in the first cell and nothing else, as a title or a footnote is.
    pub fn is_remark(self) -> bool {
        let first = self.cell(0);
        !first.is_empty() && self.cells().skip(1).all(str::is_empty) && !is_number(first)
    }

    fn is_comment(self) -> bool {
        self.cell(0).starts_with('#') && self.is_remark()
    }

    /// Whether this is the first line, and lost a `# ` because it may be a header.
    pub fn is_first_comment(self) -> bool {
        self.sheet.source[..self.span().range().start].ends_with("# ")
    }

    /// The line as it is written.
    pub fn text(self) -> &'a str {
        &self.sheet.source[self.span().range()]
    }

    pub fn span(self) -> Span {
        self.record.span
    }

    /// The error for a line with too few or too many cells.
    pub fn misfit(self, expected: usize) -> Diagnostic {
        let found = self.len();
        let help = if found > expected && self.sheet.separator == b',' {
            "a comma inside a cell splits it: write decimal points, and put quotes around such \
             labels"
        } else {
            "give every line the same cells; an empty one counts as 0"
        };
        let cells = if found == 1 { "cell" } else { "cells" };
        Diagnostic::error(&SHAPE, format!("this line has {found} {cells}, but needs {expected}"))
            .label(self.span(), "")
            .help(help)
    }

    /// Where a cell stands. This reads the line again, so it is for messages.
    pub fn cell_span(self, column: usize) -> Span {
        let (separator, line) = (self.sheet.separator, self.span().range());
        let (mut quoted, mut start) = (false, line.start);
        let fields = self.sheet.source.as_bytes()[line].split(|&byte| {
            quoted ^= byte == b'"';
            byte == separator && !quoted
        });
        let spans = fields.map(|field| {
            start += field.len() + 1;
            Span::new(start - field.len() - 1, start - 1)
        });
        let mut spans = spans.filter(|span| separator != b' ' || span.start < span.end);
        spans.nth(self.sheet.columns.start + column).unwrap_or(self.span())
    }
}

/// A quote that is never closed would take all the later lines into its cell.
fn refuse_open_quote(record: &str, start: usize) -> Outcome {
    let is_open = |_: &usize| record.matches('"').count() % 2 == 1;
    let Some(line_end) = record.find(['\n', '\r']).filter(is_open) else { return Ok(()) };
    Err(Diagnostic::error(&SHAPE, "a quote in this line is never closed")
        .label(Span::new(start, start + line_end), "")
        .help("close it, or remove it")
        .into())
}

/// The separator that most lines hold outside quotes. A comma comes last, as it may be a decimal
/// mark; with none of them, cells are parted by spaces.
fn usual_separator(source: &str) -> u8 {
    let lines = source.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    let lines: Vec<_> = lines.filter(|line| !line.starts_with("# ")).take(40).collect();
    let holding = |separator: u8| {
        let holds = |line: &&&str| {
            line.trim_end_matches('\t').split('"').step_by(2).any(|p| p.contains(separator as char))
        };
        lines.iter().filter(holds).count()
    };
    let counts = [b'\t', b';', b'|', b','].map(|separator| (separator, holding(separator)));
    let most = counts.iter().map(|&(_, count)| count).max().unwrap_or(0);
    let usual = |&(_, count): &(u8, usize)| count >= lines.len().clamp(1, 2) && 2 * count > most;
    counts.into_iter().find(usual).map_or(b' ', |(separator, _)| separator)
}
