//! Gives a file its meaning: names, expressions and rules become operations of a log.

use crate::limits::Budget;
use crate::report::Report;

/// How to check a file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `--set NAME=VALUE`, with the value as written.
    pub settings: Vec<(String, String)>,
}

/// Checks the text of one `.chain` file. It always gives a report, with any errors inside.
pub fn check(source: String, _options: &Options, _budget: &Budget) -> Report {
    Report { source, ..Report::default() }
}
