//! Gives a file its meaning: names, expressions and rules become operations of a log.
//!
//! Statements run in order. `resolve` turns each expression into `code`, and the `machine` runs
//! that: with a log for claims and declarations, and without one, on all cores, for rules.

mod builtins;
mod code;
mod errors;
mod family;
mod halt;
mod kernel;
mod machine;
mod parameters;
mod program;
mod resolve;
mod scope;
mod statements;
mod values;
mod written;

pub use builtins::{BUILTINS, Builtin};
pub use errors::codes::CODES;
pub use errors::sums::Slip;
pub use errors::{clip, limit, nearest};

use crate::chain::{Matrix, StateSpace, Vector};
use crate::derivation::Term;
use crate::limits::Budget;
use crate::report::Report;
use statements::Session;

/// How to check a file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `--set NAME=VALUE`, with the value as written. Names that the file lacks are ignored.
    pub settings: Vec<(String, String)>,
    /// Run only the declarations, and `show NAME = …`.
    pub skip_claims: bool,
    /// Fill [`Report::index`].
    pub index: bool,
}

/// Checks the text of one `.chain` file. It always gives a report, with any errors inside.
pub fn check(source: String, options: &Options, budget: &Budget) -> Report {
    let mut session = Session::new(&source, options, budget);
    session.run_file();
    let report = session.finish();
    Report { source, ..report }
}

/// What the entries of a matrix from outside are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entries {
    Probabilities,
    /// Each row is to be divided by its sum.
    Counts,
    /// With their diagonal. The matrix is then called `Q`.
    Rates,
}

/// The report of a file that declares just these states and `kernel K`, and makes no claim.
/// With a tolerance, which is a number, detailed balance is stated within it.
pub fn analyse(
    source: String,
    space: StateSpace,
    (matrix, entries): (Matrix, Entries),
    tolerance: Option<Term>,
    options: &Options,
    budget: &Budget,
) -> Report {
    let mut session = Session::new("", options, budget);
    session.run_matrix(space, matrix, entries, tolerance);
    Report { source, ..session.finish() }
}

/// Checks statements as if they followed these states, `kernel K` and `target pi ~ weights`.
pub fn check_about(
    source: String,
    space: StateSpace,
    (matrix, entries): (Matrix, Entries),
    weights: Option<Vector>,
    options: &Options,
    budget: &Budget,
) -> Report {
    let mut session = Session::new(&source, options, budget);
    session.run_about(space, matrix, entries, weights);
    let report = session.finish();
    Report { source, ..report }
}
