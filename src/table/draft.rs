//! What a reader has found so far: labels, and the entries between them.

use super::codes::{LABEL, NUMBER, beyond};
use super::export::{is_fraction, needs_mark};
use super::numbers::{Figure, Numeral, integer, is_blank, is_missing, may_be_thousands};
use super::{Options, Outcome};
use crate::derivation::visible;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::Budget;
use crate::syntax::normal_form;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use std::borrow::Cow;
use std::cmp::Ordering;

/// Reading stops after this many errors.
pub const MOST_ERRORS: usize = 10;

/// What a short label takes in memory.
const LABEL_BYTES: u64 = 80;

/// A label's place in the order in which labels were met.
pub type Label = u32;

#[derive(Clone, Copy)]
pub struct Entry {
    pub from: Label,
    pub to: Label,
    /// A place in [`Draft::figures`].
    pub figure: u32,
    /// The line that gives it.
    pub line: Span,
}

pub struct Draft<'a> {
    pub options: Options<'a>,
    pub budget: &'a Budget,
    /// What the file was taken for, such as "a matrix with no labels".
    pub reading: String,
    /// How many lines stand above or below the table.
    pub left_out: usize,
    pub labels: IndexSet<Box<str>, FxBuildHasher>,
    /// For each label, where it was first met, and the first line of its row.
    pub places: Vec<(Span, Option<Span>)>,
    /// Labels in the order of their rows.
    pub order: Vec<Label>,
    pub figures: IndexSet<Figure, FxBuildHasher>,
    /// Those that are not 0, already transposed if that was asked for.
    pub entries: Vec<Entry>,
    pub errors: Vec<Diagnostic>,
    pub point: Punctuation,
    pub comma: Punctuation,
}

/// Whether a point or comma in a number is a decimal mark.
#[derive(Clone, Default)]
pub enum Punctuation {
    #[default]
    Unseen,
    Decimal,
    /// So far it could always have parted thousands, as in this cell.
    Doubtful(String, Span),
}

impl<'a> Draft<'a> {
    pub fn new(options: Options<'a>, budget: &'a Budget) -> Self {
        let (reading, left_out, labels, places, order, figures, entries, errors, point, comma) =
            Default::default();
        Self {
            options,
            budget,
            reading,
            left_out,
            labels,
            places,
            order,
            figures,
            entries,
            errors,
            point,
            comma,
        }
    }

    /// Keeps an error, and stops the reader if there are too many.
    pub fn error(&mut self, error: Diagnostic) -> Outcome {
        if self.errors.len() + 1 >= MOST_ERRORS {
            return Err(error.into());
        }
        self.errors.push(error);
        Ok(())
    }

    /// The state that a cell names.
    pub fn label(&mut self, cell: &str, span: impl FnOnce() -> Span) -> Outcome<Label> {
        if cell.is_empty() {
            let error = Diagnostic::error(&LABEL, "a state's label is missing").label(span(), "");
            return Err(error.help("name the state here; merged cells are saved empty").into());
        }
        let name = name(cell);
        if let Some(known) = self.labels.get_index_of(&*name) {
            return Ok(known as Label);
        }
        self.budget.allow_bytes((self.labels.len() as u64 + 1) * LABEL_BYTES).map_err(beyond)?;
        self.labels.insert(name.into());
        self.places.push((span(), None));
        self.budget.allow_states(self.labels.len() as u64).map_err(beyond)?;
        Ok(self.labels.len() as Label - 1)
    }

    pub fn name(&self, label: Label) -> String {
        shown(&self.labels[label as usize])
    }

    /// Where the moves out of a state stand, or else its name.
    pub fn place(&self, label: Label) -> Span {
        let (mention, row) = self.places[label as usize];
        row.filter(|_| !self.options.transpose).unwrap_or(mention)
    }

    /// Notes that a state has a row. Gives the earlier line, if it had one already.
    pub fn open_row(&mut self, label: Label, line: Span) -> Option<Span> {
        let row = &mut self.places[label as usize].1;
        let earlier = *row;
        if earlier.is_none() {
            *row = Some(line);
            self.order.push(label);
        }
        earlier
    }

    pub fn sort_numbered_states(&mut self) {
        if self.labels.iter().all(|label| integer(label).is_some()) {
            self.order = (0..self.labels.len() as Label).collect();
            self.order.sort_by_cached_key(|&label| integer(&self.labels[label as usize]));
        }
    }

    pub fn entry(
        &mut self,
        (from, to): (Label, Label),
        cell: &str,
        line: Span,
        span: impl Fn() -> Span,
    ) -> Outcome {
        if cell == "0" || is_blank(cell) {
            return Ok(());
        }
        let figure = Numeral::parse(cell).map(|written| written.figure(self.budget)).transpose();
        let figure = figure.map_err(|exceeded| beyond(exceeded).label(span(), ""))?.flatten();
        let Some(figure) = figure else { return self.error(not_a_number(cell, span())) };
        if self.options.normalize {
            self.note_mark(cell, &span);
        }
        match figure.value.sign() {
            // On the diagonal, the row's sum will tell rounding from rates.
            Some(Ordering::Less) if from != to => self.error(negative(cell, span())),
            Some(Ordering::Equal) => Ok(()),
            _ => {
                let bytes = 2 * figure.value.bytes();
                let (figure, new) = self.figures.insert_full(figure);
                self.budget.store(if new { bytes } else { 0 }).map_err(beyond)?;
                let (from, to) = if self.options.transpose { (to, from) } else { (from, to) };
                self.entries.push(Entry { from, to, figure: figure as u32, line });
                self.budget.allow_transitions(self.entries.len() as u64).map_err(beyond)
            }
        }
    }

    fn note_mark(&mut self, cell: &str, span: impl Fn() -> Span) {
        let marks = [(&mut self.point, '.'), (&mut self.comma, ',')];
        for (mark, _) in marks.into_iter().filter(|&(_, sign)| cell.contains(sign)) {
            if !may_be_thousands(cell) {
                *mark = Punctuation::Decimal;
            } else if let Punctuation::Unseen = mark {
                *mark = Punctuation::Doubtful(cell.into(), span());
            }
        }
    }
}

/// A label in its one spelling, without what `export` adds to it for a spreadsheet's sake.
pub fn name(cell: &str) -> Cow<'_, str> {
    let unmarked = cell.strip_prefix('\'').filter(|rest| needs_mark(rest));
    let cell = unmarked.or(cell.strip_prefix('=').filter(|rest| is_fraction(rest))).unwrap_or(cell);
    if cell.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return cell.into();
    }
    let one_line = cell.split(['\n', '\r']).filter(|part| !part.is_empty()).join(" ");
    visible(&normal_form(&one_line.replace('\u{a0}', " "))).into_owned().into()
}

/// A cell as a message quotes it.
pub fn shown(cell: &str) -> String {
    format!("`{}`", crate::eval::clip(&cell))
}

fn not_a_number(cell: &str, span: Span) -> Diagnostic {
    let starts_with_digit = cell.starts_with(|first: char| first.is_ascii_digit());
    let separators = cell.matches(['.', ',', ' ', '\'', '\u{a0}', '\u{202f}']).count();
    // The month of `04-Jan` or `2024-01-04`, but not the unknown of `1-p`.
    let is_month = |part: &str| part.len() == 3 || part.parse::<u8>().is_ok();
    let has_month = cell.split('-').nth(1).is_some_and(is_month);
    let help = if is_missing(cell) || cell.eq_ignore_ascii_case("none") {
        "a missing value is not taken for 0: write 0, or leave the cell empty"
    } else if starts_with_digit && (has_month || cell.matches('/').count() == 2) {
        "a spreadsheet turns a fraction such as 1/4 into a date: type =1/4 there instead"
    } else if starts_with_digit && separators > 0 && !cell.contains(char::is_alphabetic) {
        "write one number in each cell, with no thousands separator"
    } else if cell.starts_with('=') {
        "a formula is read only by its value: open the file in a spreadsheet, and save it again"
    } else if cell.contains(char::is_alphabetic) {
        "a table holds only numbers, such as 0.25, 1/4 or 25%; formulas need a spec, with a \
         `param` for each unknown"
    } else {
        "write a decimal, a fraction or a percentage, such as 0.25, 1/4 or 25%"
    };
    Diagnostic::error(&NUMBER, format!("{} is not a number", shown(cell)))
        .label(span, "")
        .help(help)
}

fn negative(cell: &str, span: Span) -> Diagnostic {
    let error = Diagnostic::error(&NUMBER, format!("{} is negative", shown(cell)));
    error.label(span, "").help("a probability, count or rate of a move is at least 0")
}
