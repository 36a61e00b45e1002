//! Chains as other tools save them: matrices and lists in CSV or TSV, and PRISM's files.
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
mod numbers;
mod prism;
mod strays;
mod sums;

pub use codes::CODES;
pub use export::{Export, csv_cell, export};

use crate::chain::{Matrix, StateSpace};
use crate::diagnostic::Diagnostic;
use crate::eval;
use crate::limits::Budget;
use crate::report::Report;
use cells::Sheet;
use draft::{Draft, Mark};

/// The extensions of delimited text, whose separator is found from the text itself.
pub const DELIMITED: [&str; 3] = ["csv", "tsv", "tab"];
/// The extensions of PRISM's files.
pub const PRISM: [&str; 3] = ["tra", "pm", "prism"];

/// How to read a table.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// Divide each row by its sum.
    pub normalize: bool,
    /// Columns hold the moves out of a state.
    pub transpose: bool,
    /// The text is one of PRISM's files, not CSV or TSV.
    pub prism: bool,
    /// The `.sta` file that names the states of a `.tra` file.
    pub states: Option<&'a str>,
}

/// A chain read from a table. Its kernel is stochastic.
#[derive(Debug)]
pub struct Table {
    pub space: StateSpace,
    pub kernel: Matrix,
    /// Whatever was not taken just as written.
    pub notes: Vec<Diagnostic>,
}

/// Reads a table. Diagnostics point into `source`.
pub fn read(source: &str, options: Options, budget: &Budget) -> Result<Table, Vec<Diagnostic>> {
    let mut draft = Draft::new(options, budget);
    let filled = if options.prism {
        prism::read(source, options.states, &mut draft)
    } else {
        read_delimited(source, &mut draft)
    };
    match filled {
        Ok(()) => kernel::finish(draft),
        Err(last) => Err(draft.errors.into_iter().chain([*last]).collect()),
    }
}

fn read_delimited(source: &str, draft: &mut Draft) -> Step {
    let sheet = Sheet::split(source, draft.budget)?;
    if sheet.separator == b',' {
        draft.point = Mark::Decimal;
    }
    match list::Layout::find(&sheet) {
        Some(layout) => layout.read(&sheet, draft),
        None => grid::read(&sheet, draft),
    }
}

/// Analyses a table as a spec with no claims would be analysed.
pub fn check(source: String, options: Options, claims: &eval::Options, budget: &Budget) -> Report {
    match read(&source, options, budget) {
        Ok(Table { space, kernel, notes }) => {
            let mut report = eval::analyse(source, space, kernel, None, claims, budget);
            report.diagnostics.splice(..0, notes);
            report
        }
        Err(diagnostics) => Report { source, diagnostics, ..Report::default() },
    }
}

/// A reader stops at an error after which nothing else makes sense.
type Step<T = ()> = Result<T, Box<Diagnostic>>;
