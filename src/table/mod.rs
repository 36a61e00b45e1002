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
mod observed;
mod prism;
mod rates;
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
    /// The entries are rates. A table with their negative diagonal need not say so.
    pub rates: bool,
    /// The lines are observations of the chain, whose moves are to be counted.
    pub observed: bool,
    /// The titles, or the places from 1, of some columns: a list's from, to and value, or the state
    /// and perhaps the subject of observations.
    pub columns: Option<&'a [String]>,
    /// The `.sta` file that names the states of a `.tra` file.
    pub states: Option<&'a str>,
}

/// The chain that a table holds.
#[derive(Debug)]
pub struct Imported {
    pub space: StateSpace,
    pub kernel: Matrix,
    entries: eval::Entries,
    /// How the table was read, and then whatever was not taken just as written.
    pub notes: Vec<Diagnostic>,
    /// By how much the flows may differ through rounding alone, if the entries are floats.
    tolerance: Option<floats::Tolerance>,
    /// How well the probabilities are known, if they may be rounded.
    precision: Option<floats::Precision>,
}

/// Reads a table. Diagnostics point into `source`.
pub fn read(source: &str, options: Options, budget: &Budget) -> Result<Imported, Vec<Diagnostic>> {
    let options =
        Options { observed: options.observed && options.format == Format::Delimited, ..options };
    let mut draft = Draft::new(options, budget);
    let filled = match options.format {
        _ if options.observed => observed::read(source, &mut draft),
        Format::Delimited if !source.starts_with("%%MatrixMarket") => {
            read_delimited(source, &mut draft)
        }
        Format::Delimited | Format::MatrixMarket => market::read(source, &mut draft),
        Format::Prism => prism::read(source, &mut draft),
    };
    let mut errors = match filled.map_err(|last| draft.errors.drain(..).chain([*last]).collect()) {
        Ok(()) => match kernel::finish(draft) {
            Ok(imported) => return Ok(imported),
            Err(errors) => errors,
        },
        Err(errors) => errors,
    };
    if !options.observed
        && options.format == Format::Delimited
        && observed::is_likely(source, budget)
    {
        let error = Diagnostic::error(
            &codes::SHAPE,
            "this is no table of moves, but looks like observations",
        );
        errors.splice(.., [error.help(observed::HELP)]);
    }
    Err(errors)
}

/// A header that says what the table is counts for more than the table's shape.
fn read_delimited(source: &str, draft: &mut Draft) -> Outcome {
    let sheet = Sheet::split(source, draft.budget)?;
    if sheet.separator == b',' {
        draft.point = Punctuation::Decimal;
    }
    if let Some(columns) = draft.options.columns {
        let columns = columns.try_into().map_err(|_| {
            let help = "give --columns FROM,TO,VALUE; or --observed, if the lines are observations";
            Diagnostic::error(&codes::COLUMNS, "a list of moves has three columns").help(help)
        })?;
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
    let Imported { space, kernel, entries, notes, tolerance, precision } =
        match read(&source, options, budget) {
            Ok(imported) => imported,
            Err(diagnostics) => return Report { source, diagnostics, ..Report::default() },
        };
    let tolerance = tolerance.map(|tolerance| tolerance.term());
    let mut report = eval::analyse(source, space, (kernel, entries), tolerance, claims, budget);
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
