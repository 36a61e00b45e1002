//! The main command: checks files, and prints or saves what it finds.

use super::arguments::{Answers, Check};
use super::console::{self, Error, Result, colored};
use super::inputs::{self, Input};
use super::save::{self, Folder};
use super::workers::Monitor;
use super::{batch, load, verify};
use crate::derivation::visible;
use crate::limits::Budget;
use crate::proof::certificate;
use crate::render::{self, Format, Run, Tally};
use crate::report::{Report, Status};
use clap::ColorChoice;
use std::io::{self, Write};
use std::path::Path;

/// A larger file is not even tried beside others.
const HEAVY_BYTES: u64 = 1 << 20;

/// Checks every file, and gives the worst status.
pub fn run(arguments: &Check, color: ColorChoice, monitor: &Monitor) -> Result<Status> {
    let (limits, options) = (arguments.reading.limits.get(), arguments.reading.options());
    let inputs = inputs::expand(&arguments.paths, ".chain", limits.memory)?;
    arguments.reading.suits(&inputs)?;
    let publisher = Publisher::new(arguments, color, &inputs)?;

    let check = |input: &Input, budget: &Budget| {
        load::report(input, &options, &arguments.reading.table, budget)
    };
    let attempt = |place: usize| {
        let input = Some(&inputs[place]).filter(|input| input.bytes() < HEAVY_BYTES)?;
        let report = monitor.trial(limits, |budget| check(input, budget))?;
        monitor.go_on().ok()?;
        let mut output = Vec::new();
        Some((publisher.publish(place, &report, &mut output), output))
    };
    let (mut out, mut status, mut tally) = (console::stdout(), Status::Ok, Tally::default());
    batch::in_order(inputs.len(), attempt, |place, attempted| {
        let outcome = if let Some((outcome, output)) = attempted {
            out.write_all(&output)?;
            outcome?
        } else {
            out.flush()?;
            let input = &inputs[place];
            let report = monitor.alone(&input.label(), limits, |budget| check(input, budget));
            monitor.go_on()?;
            publisher.publish(place, &report, &mut out)?
        };
        if !outcome.messages.is_empty() {
            out.flush()?;
            console::tell(&outcome.messages);
        }
        status = status.max(outcome.status);
        tally += outcome.tally;
        Ok(())
    })?;
    if publisher.documents.is_none() {
        publisher.printed.close(tally, &mut out)?;
    }
    out.flush()?;
    Ok(status)
}

/// Sends each report where the options say.
struct Publisher<'a> {
    inputs: &'a [Input],
    documents: Option<Folder<'a>>,
    certificates: Option<Folder<'a>>,
    diff: bool,
    hide_answers: bool,
    quiet: bool,
    color: bool,
    /// How reports are set on standard output, in a file of their own, and on standard error.
    printed: Run,
    saved: Run,
    told: Run,
}

struct Outcome {
    status: Status,
    tally: Tally,
    /// For standard error.
    messages: String,
}

impl<'a> Publisher<'a> {
    fn new(arguments: &'a Check, choice: ColorChoice, inputs: &'a [Input]) -> Result<Self> {
        let Check { format, standalone, quiet, full, diff, .. } = *arguments;
        let extension = format.extension();
        let documents = arguments.out.as_deref().map(|path| Folder { path, extension });
        let extension = verify::EXTENSION;
        let certificates = arguments.certificates.as_deref().map(|path| Folder { path, extension });
        let hide_answers = arguments.answers == Answers::Hide;
        if hide_answers && certificates.is_some() {
            return Err(Error::new(
                "a certificate holds every answer, so none can be hidden in it",
            )
            .help("save the certificates in a call of their own, without `--answers hide`"));
        }
        save::refuse_clashes(inputs, documents.iter().chain(&certificates))?;
        let plain = render::Options { format, standalone, hide_answers, quiet, full, color: false };
        let color = colored(choice, io::stdout());
        // Nobody watches a saved file, so its problems are all told, as they are for a document.
        let format = if documents.is_some() { Format::Markdown } else { format };
        let told = render::Options { format, color: colored(choice, io::stderr()), ..plain };
        Ok(Self {
            printed: Run::new(render::Options { color, ..plain }, inputs.len()),
            saved: Run::new(plain, 1),
            told: Run::new(told, inputs.len()),
            inputs,
            documents,
            certificates,
            diff,
            hide_answers,
            quiet,
            color,
        })
    }

    fn publish(&self, place: usize, report: &Report, out: &mut dyn Write) -> Result<Outcome> {
        let (input, label) = (&self.inputs[place], self.inputs[place].label());
        let messages = self.told.messages(&label, report);
        let mut outcome = Outcome { status: report.status(), tally: Tally::default(), messages };
        match &self.documents {
            None => outcome.tally = self.printed.file(place, &label, report, out)?,
            // The last good output of an invalid file stays as it is.
            Some(_) if report.status() == Status::Error => {}
            Some(folder) => {
                let path = folder.destination(input);
                let saved = self.save(&path, out, &mut outcome, |file| {
                    let name = input.file_name().to_string_lossy();
                    self.saved.close(self.saved.file(0, &name, report, file)?, file)
                })?;
                if saved && !self.quiet {
                    writeln!(out, "wrote {}", visible(&path.to_string_lossy()))?;
                }
            }
        }
        if let Some(folder) =
            self.certificates.as_ref().filter(|_| report.status() != Status::Error)
        {
            self.save(&folder.destination(input), out, &mut outcome, |file| {
                certificate::write(&report.log, &report.goals(), file)
            })?;
        }
        Ok(outcome)
    }

    /// Writes a file, or under `--diff` prints how it would change. True if it was written.
    fn save(
        &self,
        path: &Path,
        out: &mut dyn Write,
        outcome: &mut Outcome,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<bool> {
        let change = match self.diff {
            true => save::difference(path, self.color, self.hide_answers, content),
            false => save::write(path, content).map(|()| None),
        };
        match &change {
            Ok(None) => {}
            Ok(Some(change)) => {
                out.write_all(change.as_bytes())?;
                outcome.status = outcome.status.max(Status::Failed);
            }
            Err(error) => {
                outcome.messages += &error.text();
                outcome.status = Status::Error;
            }
        }
        Ok(change.is_ok() && !self.diff)
    }
}
