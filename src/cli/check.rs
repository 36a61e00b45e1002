//! The main command: checks files, and prints or saves what it finds.

use super::arguments::Check;
use super::console::{self, Result, colored};
use super::inputs::{self, Input};
use super::monitor::Monitor;
use super::save::{self, Folder, Out};
use super::{batch, verify};
use crate::{Answers, Checked, Error, Format, Job, Printer, Status, Style, Tally, visible};
use clap::ColorChoice;
use std::io::{self, Write};
use std::path::Path;

/// A larger file is not even tried beside others.
const HEAVY_BYTES: u64 = 1 << 20;

/// Checks every file, and gives the worst status. Files are tried side by side, and one that
/// proves heavy is checked alone in its turn, so that memory does not add up.
pub fn run(arguments: &Check, color: ColorChoice, monitor: &Monitor) -> Result<Status> {
    let (reading, options) = (&arguments.reading, arguments.reading.options());
    let inputs = inputs::expand(&arguments.paths, ".chain", options.limits.memory)?;
    reading.suit(&inputs)?;
    let publisher = Publisher::new(arguments, color, &inputs)?;

    let try_light = |place: usize| {
        let (input, job, mut output) = (&inputs[place], Job::trial(&options), Vec::new());
        let is_worth_trying =
            inputs.len() > 1 && input.bytes() < HEAVY_BYTES && monitor.go_on().is_ok();
        let checked = is_worth_trying.then(|| reading.check(input, &job))?;
        (!job.is_cancelled()).then(|| (publisher.publish(place, checked, &mut output), output))
    };
    let (mut out, mut status, mut tally) = (console::stdout(), Status::Ok, Tally::default());
    for (place, tried) in batch::map(inputs.len(), try_light).enumerate() {
        let outcome = if let Some((outcome, output)) = tried {
            out.write_all(&output)?;
            outcome?
        } else {
            out.flush()?;
            let checked = reading.check_alone(&inputs[place], &options, monitor);
            monitor.go_on()?;
            publisher.publish(place, checked, &mut out)?
        };
        if !outcome.messages.is_empty() {
            out.flush()?;
            console::tell(&outcome.messages);
        }
        status = status.max(outcome.status);
        tally += outcome.tally;
    }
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
    style: Style,
    /// How reports are set on standard output, in a file of their own, and on standard error.
    printed: Printer,
    saved: Printer,
    told: Printer,
}

struct Outcome {
    status: Status,
    tally: Tally,
    /// For standard error.
    messages: String,
}

impl<'a> Publisher<'a> {
    fn new(arguments: &'a Check, choice: ColorChoice, inputs: &'a [Input]) -> Result<Self> {
        let Check { format, standalone, answers, quiet, full, diff, .. } = *arguments;
        let extension = format.extension();
        let documents = arguments.out.as_deref().map(|path| Folder { path, extension });
        let extension = verify::EXTENSION;
        let certificates = arguments.certificates.as_deref().map(|path| Folder { path, extension });
        let (title, subtitle) = (arguments.title.as_deref(), arguments.subtitle.as_deref());
        if title.or(subtitle).is_some() && !format.is_typeset() {
            return Err(Error::new(format!(
                "`--format {}` has no place for a title",
                format.name()
            ))
            .help("choose `--format` latex, typst, html or markdown"));
        }
        if answers == Answers::Hide && certificates.is_some() {
            return Err(Error::new(
                "a certificate holds every answer, so none can be hidden in it",
            )
            .help("save the certificates in a call of their own, without `--answers hide`"));
        }
        save::refuse_clashes(inputs, documents.iter().chain(&certificates))?;
        let plain = Style { format, standalone, answers, quiet, full, color: false };
        let style = Style { color: colored(choice, io::stdout()), ..plain };
        // Nobody watches a saved file, so its problems are all told, as they are for a document.
        let format = if documents.is_some() { Format::Markdown } else { format };
        let told = Style { format, color: colored(choice, io::stderr()), ..plain };
        let (printed, told) = (Printer::new(style, inputs.len()), Printer::new(told, inputs.len()));
        let printed = printed.titled(title, subtitle);
        let saved = Printer::new(plain, 1).titled(title, subtitle);
        Ok(Self { inputs, documents, certificates, diff, style, printed, saved, told })
    }

    fn publish(&self, place: usize, mut checked: Checked, out: Out) -> Result<Outcome> {
        let (input, messages) = (&self.inputs[place], self.told.messages(&checked));
        let mut outcome = Outcome { status: checked.status(), tally: Tally::default(), messages };
        if self.documents.is_none() {
            outcome.tally = self.printed.file(place, &checked, out)?;
        }
        // The last good outputs of an invalid file stay as they are.
        if checked.status() == Status::Error {
            return Ok(outcome);
        }
        if let Some(path) = self.documents.as_ref().map(|folder| folder.destination(input)) {
            checked.name = input.file_name().to_string_lossy().into();
            let write = |file: Out| self.saved.close(self.saved.file(0, &checked, file)?, file);
            if self.save(&path, out, &mut outcome, write)? && !self.style.quiet {
                writeln!(out, "wrote {}", visible(&path.to_string_lossy()))?;
            }
        }
        if let Some(path) = self.certificates.as_ref().map(|folder| folder.destination(input)) {
            self.save(&path, out, &mut outcome, |file| checked.write_certificate(file))?;
        }
        Ok(outcome)
    }

    /// Writes a file, or under `--diff` prints how it would change. True if it was written.
    fn save(
        &self,
        path: &Path,
        out: Out,
        outcome: &mut Outcome,
        content: impl FnOnce(Out) -> io::Result<()>,
    ) -> Result<bool> {
        let change = match self.diff {
            true => save::difference(path, self.style, content),
            false => save::write(path, content).map(|()| None),
        };
        match &change {
            Ok(None) => {}
            Ok(Some(change)) => {
                out.write_all(change.as_bytes())?;
                outcome.status = outcome.status.max(Status::Failed);
            }
            Err(error) => {
                outcome.messages += &console::message(error);
                outcome.status = Status::Error;
            }
        }
        Ok(change.is_ok() && !self.diff)
    }
}
