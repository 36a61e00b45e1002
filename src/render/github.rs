//! GitHub Actions workflow commands, which annotate the lines of a pull request.

use super::text::steps_text;
use super::view::View;
use crate::derivation::visible;
use crate::diagnostic::{Diagnostic, Lines, Severity};
use itertools::Itertools;
use std::io::{self, Write};
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

pub(super) fn file(path: &str, view: &View, out: &mut dyn Write) -> io::Result<()> {
    let lines = Lines::new(&view.report.source);
    let file = property(&in_repository(path));
    view.diagnostics.iter().try_for_each(|diagnostic| {
        let command = match diagnostic.severity {
            Severity::Error | Severity::Failure => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        let code = diagnostic.code.name;
        let (place, message) = (place(diagnostic, &lines), message(diagnostic));
        writeln!(out, "::{command} file={file}{place},title={code}::{}", data(&message))
    })
}

/// GitHub matches a path as Git spells it: with `/`, and without `./`.
fn in_repository(path: &str) -> String {
    let parts = Path::new(path).components().filter(|part| *part != Component::CurDir);
    parts.collect::<PathBuf>().to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// GitHub takes columns only for an annotation within one line.
fn place(diagnostic: &Diagnostic, lines: &Lines) -> String {
    let Some((span, _)) = diagnostic.labels.first() else { return String::new() };
    let (start, last) = (span.start as usize, span.end.saturating_sub(1).max(span.start) as usize);
    match (lines.line(start), lines.line(last)) {
        (line, end) if line == end => {
            format!(",line={line},col={},endColumn={}", lines.column(start), lines.column(last))
        }
        (line, end) => format!(",line={line},endLine={end}"),
    }
}

fn message(diagnostic: &Diagnostic) -> String {
    let help = diagnostic.help.as_ref().map(|help| format!("help: {help}")).unwrap_or_default();
    format!("{}\n{}{help}", diagnostic.message, steps_text(&diagnostic.working))
}

fn data(text: &str) -> String {
    text.lines().map(|line| visible(line).replace('%', "%25")).join("%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
