//! Splits delimited text into cells, each of which can be found again in the text.

use super::Step;
use super::codes::{SHAPE, beyond};
use super::numbers::is_number;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::Budget;
use rustc_hash::FxHashSet;
use std::cell::LazyCell;
use std::ops::Range;

/// The lines of a table that hold something, without margins of empty columns.
pub struct Sheet<'a> {
    source: &'a str,
    pub separator: u8,
    /// Every cell's text, trimmed and joined; `ends` says where each stops, after a leading 0.
    text: String,
    ends: Vec<u32>,
    records: Vec<Record>,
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
    pub fn split(source: &'a str, budget: &Budget) -> Step<Self> {
        let (text, ends, records, separator) = (String::new(), vec![0], vec![], separator(source));
        let mut sheet = Self { source, separator, text, ends, records, columns: 0..usize::MAX };
        let body = source.trim_start_matches('\u{feff}');
        // NumPy writes a header as a comment.
        let body = body.strip_prefix("# ").filter(|_| separator != b' ').unwrap_or(body);
        let mut reader = (csv::ReaderBuilder::new().has_headers(false).flexible(true))
            .delimiter(separator)
            .from_reader(body.as_bytes());
        let (mut fields, mut start) = (csv::StringRecord::new(), source.len() - body.len());
        while reader.read_record(&mut fields).expect("text in memory is valid and readable") {
            let end = source.len() - body.len() + reader.position().byte() as usize;
            sheet.push(&fields, start..end);
            start = end;
            let bytes = 2 * source.len() + 4 * sheet.ends.len() + 16 * sheet.records.len();
            budget.allow_bytes(bytes as u64).map_err(beyond)?;
        }
        sheet.trim();
        if sheet.records.is_empty() {
            let help = "give a square matrix, or a list with the columns from, to, probability";
            return Err(Diagnostic::error(&SHAPE, "this table is empty").help(help).into());
        }
        Ok(sheet)
    }

    fn push(&mut self, fields: &csv::StringRecord, place: Range<usize>) {
        let line = &self.source[place.clone()];
        if self.separator == b' ' && line.trim_start().starts_with("# ") {
            return;
        }
        let first = self.ends.len() - 1;
        for field in fields.iter().filter(|field| self.separator != b' ' || !field.is_empty()) {
            // The reader takes a quote as such only directly after the separator.
            let padded = field.strip_prefix(' ').and_then(|field| field.trim().strip_prefix('"'));
            let unquoted = padded.and_then(|field| field.strip_suffix('"'));
            self.text.push_str(unquoted.unwrap_or(field).trim());
            self.ends.push(self.text.len() as u32);
        }
        let start = place.end - line.trim_start_matches(['\r', '\n']).len();
        let end = place.start + line.trim_end_matches(['\r', '\n']).len();
        let cells = first as u32..self.ends.len() as u32 - 1;
        let record = Record { cells, span: Span::new(start, end.max(start)) };
        let row = Row { sheet: self, record: &record };
        if row.cells().any(|cell| !cell.is_empty()) && !row.is_comment() {
            self.records.push(record);
        }
    }

    /// Drops remarks under the table, and empty columns at its sides.
    fn trim(&mut self) {
        let body = (0..self.len()).rfind(|&p| !self.row(p).is_remark()).map_or(1, |last| last + 1);
        self.records.truncate(self.last_mistyped(body).map_or(body, |last| last + 1));
        let filled = |cell: &str| !cell.is_empty();
        let (mut first, mut end) = (usize::MAX, 0);
        for row in self.rows(0).filter(|row| !row.is_remark()) {
            first = first.min(row.cells().position(filled).unwrap_or(first));
            end = end.max(row.cells().rposition(filled).map_or(0, |last| last + 1));
        }
        self.columns = first.min(end)..end;
        let mut records = std::mem::take(&mut self.records);
        records.retain(|record| Row { sheet: self, record }.cells().any(filled));
        self.records = records;
    }

    /// The last line under the `body` that is no remark, but a state and its numbers typed with
    /// another separator.
    fn last_mistyped(&self, body: usize) -> Option<usize> {
        let states = LazyCell::new(|| -> FxHashSet<_> {
            self.rows(0).take(body).flat_map(|row| row.cells().take(2)).collect()
        });
        (body..self.len()).rfind(|&place| {
            let mut parts = self.row(place).cell(0).split(['\t', ';', '|', ',', ' ']);
            let ends = parts.next().zip(parts.next_back());
            ends.is_some_and(|(first, last)| is_number(last) && states.contains(first))
        })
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

    pub fn span(self) -> Span {
        self.record.span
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

/// The separator that most lines hold outside quotes. A comma comes last, as it may be a decimal
/// mark; with none of them, cells are parted by spaces.
fn separator(source: &str) -> u8 {
    let lines = source.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    let lines: Vec<_> = lines.take(40).collect();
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
