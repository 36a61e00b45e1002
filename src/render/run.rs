//! A run of files in one format: what opens it, joins its files and closes it.

use super::document::Document;
use super::typeset::{Entry, Markup, Setter};
use super::view::View;
use super::{Answers, Format, Options, Tally, diagnostic, github, json, text, typeset};
use crate::derivation::counted;
use crate::diagnostic::{Lines, Severity};
use crate::lean;
use crate::report::Report;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The title of a document of several files, unless it is given one.
const HANDOUT: &str = "Markov chains";

/// Writes the reports of a fixed number of files. They can be written into buffers in parallel,
/// and then printed in order.
#[derive(Debug)]
pub struct Run {
    options: Options,
    files: usize,
    title: Option<String>,
    subtitle: Option<String>,
    /// The files of a handout that must list its contents before them, by their places.
    held: Mutex<BTreeMap<usize, (String, Vec<Entry>)>>,
}

impl Run {
    pub fn new(options: Options, files: usize) -> Self {
        Self { options, files, title: None, subtitle: None, held: Mutex::default() }
    }

    pub fn titled(self, title: Option<&str>, subtitle: Option<&str>) -> Self {
        Self { title: title.map(Into::into), subtitle: subtitle.map(Into::into), ..self }
    }

    /// Writes the file at `place`, counting from 0. The first also opens the run.
    pub fn file(
        &self,
        place: usize,
        path: &str,
        report: &Report,
        out: &mut dyn Write,
    ) -> io::Result<Tally> {
        let view = View::new(report, self.options.answers);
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
        let setter = Setter::new(markup, number, standalone);
        if standalone && number.is_none() && self.title.is_none() {
            let (body, contents) = setter.untitled(document);
            return self.opening(markup, &document.name(), &setter.title(document), &contents)
                + &body;
        }
        let (body, contents) = setter.section(document);
        if self.holds_files(markup) {
            self.held().insert(place, (body, contents));
            return String::new();
        }
        if place == 0 { self.handout_opening(markup, &contents) + &body } else { body }
    }

    fn holds_files(&self, markup: &dyn Markup) -> bool {
        self.files == 0 || self.files > 1 && self.options.standalone && markup.has_contents()
    }

    fn held(&self) -> MutexGuard<'_, BTreeMap<usize, (String, Vec<Entry>)>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// All before the first file, given the title as plain text and in markup.
    fn opening(&self, markup: &dyn Markup, text: &str, title: &str, contents: &[Entry]) -> String {
        let mut opening = markup.open(text, self.options.standalone);
        if self.options.standalone {
            let subtitle = self.subtitle.as_deref().map(|text| markup.text(text));
            opening += &markup.title(title, subtitle.as_deref());
            if contents.iter().map(|entry| 1 + entry.children.len()).sum::<usize>() > 1 {
                opening += &markup.contents(contents);
            }
        }
        opening
    }

    fn handout_opening(&self, markup: &dyn Markup, contents: &[Entry]) -> String {
        let title = self.title.as_deref().unwrap_or(HANDOUT);
        self.opening(markup, title, &markup.text(title), contents)
    }

    /// Ends the run, given the sum of its files' tallies.
    pub fn close(&self, tally: Tally, out: &mut dyn Write) -> io::Result<()> {
        let Options { format, standalone, answers, .. } = self.options;
        let Some(markup) = typeset::markup(format) else {
            return match format {
                Format::Json if self.files == 0 => write!(out, "{}{}", json::OPEN, json::CLOSE),
                Format::Json => write!(out, "{}", json::CLOSE),
                Format::Lean => Ok(()),
                _ => writeln!(out, "{tally}"),
            };
        };
        if self.holds_files(markup) {
            let (bodies, contents): (Vec<_>, Vec<_>) =
                std::mem::take(&mut *self.held()).into_values().unzip();
            out.write_all(self.handout_opening(markup, &contents.concat()).as_bytes())?;
            bodies.iter().try_for_each(|body| out.write_all(body.as_bytes()))?;
        }
        if standalone && tally.marks > 0 && answers != Answers::Key {
            let total = format!("Total: {}", counted(tally.marks as usize, "mark"));
            out.write_all(markup.total(&markup.text(&total)).as_bytes())?;
        }
        write!(out, "{}", markup.close(standalone))
    }

    /// The diagnostics that the format itself leaves out, for standard error.
    pub fn messages(&self, path: &str, report: &Report) -> String {
        let format = self.options.format;
        let silent = report.diagnostics.is_empty()
            && format != Format::Lean
            && self.options.answers != Answers::Hide;
        if silent || matches!(format, Format::Json | Format::Github) {
            return String::new();
        }
        let (view, lines) = (View::new(report, self.options.answers), Lines::new(&report.source));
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
