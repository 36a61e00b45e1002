//! Chains as other tools save them: matrices and lists in delimited text or a workbook, and the
//! files of PRISM, Storm and Matrix Market.
//!
//! Each reader fills a draft of labels and entries, and one step turns any draft into a kernel.

mod cells;
mod codes;
mod draft;
mod export;
mod floats;
mod grid;
mod import;
mod kernel;
mod labels;
mod list;
mod market;
mod numbers;
mod prism;
mod rounding;
mod strays;
mod sums;
#[cfg(feature = "cli")]
mod workbook;

pub use codes::CODES;
pub use export::{Export, csv_cell, export};
pub use import::import;
#[cfg(feature = "cli")]
pub use workbook::sheet_as_csv;

use crate::chain::{Matrix, StateSpace};
use crate::diagnostic::Diagnostic;
use crate::eval;
use crate::limits::Budget;
use crate::proof::Verdict;
use crate::report::{Item, ItemKind, Report};
use cells::{Sheet, TITLE_ROWS};
use draft::{Draft, Punctuation};
use grid::Grid;
use list::List;

/// How the text of a table is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// CSV and its like. The separator is found from the text.
    #[default]
    Delimited,
    /// The explicit files of PRISM and Storm.
    Prism,
    MatrixMarket,
}

impl Format {
    pub fn of_extension(extension: &str) -> Option<Self> {
        match &*extension.to_ascii_lowercase() {
            "csv" | "tsv" | "tab" | "txt" | "dat" => Some(Self::Delimited),
            "tra" | "pm" | "prism" | "drn" => Some(Self::Prism),
            "mtx" => Some(Self::MatrixMarket),
            _ => None,
        }
    }
}

/// How to read a table.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    pub format: Format,
    /// Divide each row by its sum.
    pub normalize: bool,
    /// Columns hold the moves out of a state.
    pub transpose: bool,
    /// A state with no move out of it stays where it is.
    pub absorbing: bool,
    /// The titles, or the places from 1, of a list's columns: from, to and value.
    pub columns: Option<&'a [String; 3]>,
    /// The `.sta` file that names the states of a `.tra` file.
    pub states: Option<&'a str>,
}

/// The chain that a table holds. Its kernel is stochastic.
#[derive(Debug)]
pub struct Imported {
    pub space: StateSpace,
    pub kernel: Matrix,
    /// How the table was read, and then whatever was not taken just as written.
    pub notes: Vec<Diagnostic>,
    /// By how much the flows may differ through rounding alone, if the entries are floats.
    tolerance: Option<floats::Tolerance>,
    /// How well the probabilities are known, if they may be rounded.
    precision: Option<floats::Precision>,
}

/// Reads a table. Diagnostics point into `source`.
pub fn read(source: &str, options: Options, budget: &Budget) -> Result<Imported, Vec<Diagnostic>> {
    let mut draft = Draft::new(options, budget);
    let filled = match options.format {
        Format::Delimited if !source.starts_with("%%MatrixMarket") => {
            read_delimited(source, &mut draft)
        }
        Format::Delimited | Format::MatrixMarket => market::read(source, &mut draft),
        Format::Prism => prism::read(source, &mut draft),
    };
    match filled {
        Ok(()) => kernel::finish(draft),
        Err(last) => Err(draft.errors.into_iter().chain([*last]).collect()),
    }
}

/// A header that says what the table is counts for more than the table's shape.
fn read_delimited(source: &str, draft: &mut Draft) -> Outcome {
    let sheet = Sheet::split(source, draft.budget)?;
    if sheet.separator == b',' {
        draft.point = Punctuation::Decimal;
    }
    if let Some(columns) = draft.options.columns {
        return List::as_told(&sheet, columns)?.read(draft);
    }
    for place in 0..sheet.len().min(TITLE_ROWS) {
        if let Some(grid) = Grid::labelled(&sheet, place) {
            return grid.read(draft);
        }
        if let Some(list) = List::titled(&sheet, place, draft)? {
            return list.read(draft);
        }
    }
    match List::by_shape(&sheet, draft)? {
        Some(list) => list.read(draft),
        None => Grid::by_shape(&sheet)?.read(draft),
    }
}

/// Analyses a table as a spec with no claims would be analysed.
pub fn check(source: String, options: Options, claims: &eval::Options, budget: &Budget) -> Report {
    let Imported { space, kernel, notes, tolerance, precision } =
        match read(&source, options, budget) {
            Ok(imported) => imported,
            Err(diagnostics) => return Report { source, diagnostics, ..Report::default() },
        };
    let tolerance = tolerance.map(|tolerance| tolerance.term());
    let mut report = eval::analyse(source, space, kernel, tolerance, claims, budget);
    report.diagnostics.splice(..0, notes);
    let is_refuted = |item: &Item| match &item.kind {
        ItemKind::Claim(claim) => claim.decision.verdict == Verdict::Refuted,
        _ => false,
    };
    if let Some(precision) = precision.filter(|_| report.items.iter().any(is_refuted)) {
        report.diagnostics.extend(rounding::excuse(&report, precision));
    }
    report
}

/// A reader stops at an error after which nothing else makes sense.
type Outcome<T = ()> = Result<T, Box<Diagnostic>>;
