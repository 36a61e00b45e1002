//! Lean 4 theorems for the claims of invariance and detailed balance, in the core library alone.
//!
//! Nothing here is trusted: Lean checks the proofs, and a reader checks the statements.

mod algebra;
mod claims;
mod export;
mod notation;
mod tables;
mod theorems;

use super::lines::Lines;
use super::view::View;
use crate::derivation::visible;
use crate::diagnostic::Span;
use export::Export;
use std::io::{self, Write};

const HEADER: &str = "-- Written by chaincheck. Check it with `lean FILE`: no output means that \
    every theorem is proved.\n\n";
const DEFINITIONS: &str = include_str!("prelude/definitions.lean");
const SPARSE: &str = include_str!("prelude/sparse.lean");
const ALGEBRA: &str = include_str!("prelude/algebra.lean");

/// Why something has no theorem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Reason {
    #[error("only invariance and detailed balance are exported")]
    OtherClaim,
    #[error("it is undecided")]
    Undecided,
    #[error("only finite chains are exported")]
    NotFinite,
    #[error("it is too large for Lean to check")]
    TooLarge,
    #[error("a parameter is in an exponent")]
    Exponent,
    #[error("no proof of a sign was found that Lean's core library can check")]
    NoProof,
}

impl From<crate::proof::Fault> for Reason {
    fn from(fault: crate::proof::Fault) -> Self {
        if matches!(fault, crate::proof::Fault::Limit(_)) { Self::TooLarge } else { Self::NoProof }
    }
}

/// A claim, a part of one or a declaration that has no theorem.
struct Omission {
    span: Option<Span>,
    what: String,
    reason: Reason,
}

/// Writes the spec at a place among so many. The first also opens the Lean file.
pub(super) fn file(
    (place, files): (usize, usize),
    path: &str,
    view: &View,
    out: &mut dyn Write,
) -> io::Result<()> {
    let export = Export::of(view);
    if place == 0 {
        let algebra = if files > 1 || export.writer.has_parameters() { ALGEBRA } else { "" };
        out.write_all(
            [HEADER, DEFINITIONS, SPARSE, algebra].concat().replace('\r', "").as_bytes(),
        )?;
    }
    let number = if files > 1 { (place + 1).to_string() } else { String::new() };
    let rule = "-".repeat(100);
    writeln!(out, "\n{rule}\n-- {}\n{rule}\n", visible(path))?;
    writeln!(out, "noncomputable section\nnamespace Spec{number}\n")?;
    out.write_all(export.writer.text().as_bytes())?;
    for line in omissions(view, &export) {
        writeln!(out, "-- {line}")?;
    }
    writeln!(out, "\nend Spec{number}\nend")
}

/// One line for each thing that [`file`] leaves out, for standard error.
pub(super) fn notes(path: &str, view: &View) -> String {
    let path = visible(path);
    omissions(view, &Export::of(view)).iter().map(|line| format!("{path}: {line}\n")).collect()
}

fn omissions(view: &View, export: &Export) -> Vec<String> {
    let lines = Lines::new(&view.report.source);
    let describe = |Omission { span, what, reason }: &Omission| {
        let line = span.map(|span| format!(" (line {})", lines.line(span.start as usize)));
        format!("not exported to Lean{}: {what}: {reason}", line.unwrap_or_default())
    };
    export.omissions.iter().map(describe).collect()
}
