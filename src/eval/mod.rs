//! Gives a file its meaning: names, expressions and rules become operations of a log.

mod builtins;

pub use builtins::{BUILTINS, Builtin};

use crate::chain::{Matrix, StateSpace};
use crate::diagnostic::Code;
use crate::limits::Budget;
use crate::report::Report;

pub static CODES: &[&Code] = &[];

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
pub fn check(source: String, _options: &Options, _budget: &Budget) -> Report {
    Report { source, ..Report::default() }
}

/// The report of a file that declares just these states and `kernel K`, and makes no claim.
pub fn analyse(source: String, _space: StateSpace, _kernel: Matrix, _budget: &Budget) -> Report {
    Report { source, ..Report::default() }
}
