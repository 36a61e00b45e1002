//! A run of files in one format: what opens it, joins its files and closes it.

use super::document::Document;
use super::view::View;
use super::{Format, Options, Tally, diagnostic, github, json, text, typeset};
use crate::diagnostic::{Lines, Severity};
use crate::lean;
use crate::report::Report;
use std::io::{self, Write};

/// The title of a document of several files, where its format needs one.
const HANDOUT: &str = "Markov chains";

/// Writes the reports of a fixed number of files. It keeps no state, so files can be written
/// into buffers in parallel and then printed in order.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    options: Options,
    files: usize,
}

impl Run {
    pub fn new(options: Options, files: usize) -> Self {
        Self { options, files }
    }

    /// Writes the file at `place`, counting from 0. The first also opens the run.
    pub fn file(
        &self,
        place: usize,
        path: &str,
        report: &Report,
        out: &mut dyn Write,
    ) -> io::Result<Tally> {
        let view = View::new(report, self.options.hide_answers);
        match self.options.format {
            Format::Json => {
                out.write_all(if place == 0 { json::OPEN } else { ",\n" }.as_bytes())?;
                json::file(path, &view, self.options, out)?;
            }
            Format::Github => github::file(path, &view, out)?,
            Format::Lean => {
                lean::Export::of(report, &view.items).write(place, self.files, path, out)?
            }
            _ => {
                let document = Document::new(path, &view, self.options);
                out.write_all(self.document(place, &document, report).as_bytes())?;
            }
        }
        Ok(view.tally())
    }

    fn document(&self, place: usize, document: &Document, report: &Report) -> String {
        let Some(markup) = typeset::markup(self.options.format) else {
            return text::file(document, report, self.options);
        };
        let (standalone, number) = (self.options.standalone, (self.files > 1).then_some(place + 1));
        let title = if number.is_some() { HANDOUT.into() } else { document.name() };
        let opening = if place == 0 { markup.open(&title, standalone) } else { String::new() };
        opening + &typeset::Setter::new(markup).document(document, number, standalone)
    }

    /// Ends the run, given the sum of its files' tallies.
    pub fn close(&self, tally: Tally, out: &mut dyn Write) -> io::Result<()> {
        let Options { format, standalone, .. } = self.options;
        let (opening, closing) = match typeset::markup(format) {
            Some(markup) => (markup.open(HANDOUT, standalone), markup.close(standalone)),
            None if format == Format::Json => (json::OPEN.into(), json::CLOSE),
            None if format == Format::Lean => return Ok(()),
            None => return writeln!(out, "{tally}"),
        };
        write!(out, "{}{closing}", if self.files == 0 { &opening } else { "" })
    }

    /// The diagnostics that the format itself leaves out, for standard error.
    pub fn messages(&self, path: &str, report: &Report) -> String {
        let format = self.options.format;
        let silent = report.diagnostics.is_empty() && format != Format::Lean;
        if silent || matches!(format, Format::Json | Format::Github) {
            return String::new();
        }
        let (view, lines) =
            (View::new(report, self.options.hide_answers), Lines::new(&report.source));
        let printed = |diagnostic: &crate::diagnostic::Diagnostic| {
            format == Format::Text && diagnostic.severity == Severity::Failure
        };
        (view.diagnostics.iter().filter(|diagnostic| !printed(diagnostic)))
            .map(|found| diagnostic::drawn(found, path, &lines, self.options.color) + "\n")
            .chain(
                (format == Format::Lean).then(|| lean::Export::of(report, &view.items).notes(path)),
            )
            .collect()
    }
}
