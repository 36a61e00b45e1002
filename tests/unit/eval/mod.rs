//! The meaning of files, through the library.

mod diagnostics;
mod editor;
mod limits;
mod manual;
mod meaning;
mod moves;
mod rounding;
mod rules;

use crate::chain::Value;
use crate::diagnostic::Severity;
use crate::eval::{self, Options};
use crate::limits::Budget;
use crate::report::{ItemKind, Report, Status};

fn check(source: &str) -> Report {
    check_with(source, &Options::default())
}

fn check_with(source: &str, options: &Options) -> Report {
    eval::check(source.to_owned(), options, &Budget::default())
}

/// The report of a file in which everything must come out as it says.
#[track_caller]
fn passes(source: &str) -> Report {
    let report = check(source);
    assert_eq!(report.status(), Status::Ok, "{source}\n{:#?}", report.diagnostics);
    report
}

/// The codes of a report's errors and failures, in order.
fn codes(report: &Report) -> Vec<&'static str> {
    let serious = report.diagnostics.iter().filter(|found| found.severity != Severity::Note);
    serious.map(|found| found.code.name).collect()
}

/// The value of each `show`.
fn shown(report: &Report) -> Vec<Value> {
    let value = |item: &crate::report::Item| match &item.kind {
        ItemKind::Show(show) => Some(report.log.fact(show.node).unwrap().value()),
        _ => None,
    };
    report.items.iter().filter_map(value).collect()
}
