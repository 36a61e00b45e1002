//! `chaincheck verify`: replays certificates, and prints what they prove.

use super::arguments::Verify;
use super::console::{self, Error, Result, colored};
use super::inputs::{self, Input};
use super::load;
use super::workers::Monitor;
use crate::derivation::visible;
use crate::proof::Fault;
use crate::proof::certificate::{self, Reason, Rejection};
use crate::render::statements;
use crate::report::{Report, Status};
use clap::ColorChoice;
use itertools::Itertools;
use std::io;

/// The end of a certificate's file name.
pub const EXTENSION: &str = "cert.json";

pub fn run(arguments: &Verify, color: ColorChoice, monitor: &Monitor) -> Result<Status> {
    let (limits, color) = (arguments.reading.limits.get(), colored(color, io::stderr()));
    let inputs = inputs::expand(&arguments.paths, &format!(".{EXTENSION}"), limits.memory)?;
    let spec = spec(arguments, monitor)?;
    if let Some((label, report)) = spec.as_ref().filter(|spec| spec.1.status() == Status::Error) {
        console::diagnose(label, report, color);
        return Ok(Status::Error);
    }
    let (mut status, mut accepted) = (Status::Ok, 0);
    for input in &inputs {
        let label = input.label();
        let json = match input.read_bytes() {
            Ok(json) => json,
            Err(report) => {
                console::diagnose(&label, &report, color);
                status = Status::Error;
                continue;
            }
        };
        let replayed = monitor.alone(&label, limits, |budget| {
            let verified = certificate::verify(json, budget)?;
            if let Some((_, report)) = &spec {
                certificate::same_statements(&verified, &report.log, &report.goals())?;
            }
            Ok(verified)
        });
        accepted += usize::from(replayed.is_ok());
        let about = spec.as_ref().map(|(label, _)| label.as_str());
        let (lines, outcome) = match replayed {
            Ok(verified) => statements(&verified, about),
            Err(rejection) => (rejected(&rejection), Status::Failed),
        };
        let lines = lines.iter().map(|line| visible(line)).join("\n");
        console::print(format!("{}\n\n{lines}\n\n", visible(&label)))?;
        status = status.max(outcome);
    }
    let noun = if inputs.len() == 1 { "certificate" } else { "certificates" };
    console::print(format!("{accepted} of {} {noun} verified\n", inputs.len()))?;
    Ok(status)
}

fn spec(arguments: &Verify, monitor: &Monitor) -> Result<Option<(String, Report)>> {
    let (reading, limits) = (&arguments.reading, arguments.reading.limits.get());
    let Some(path) = &arguments.spec else {
        if reading.settings.is_empty() && !reading.table.any() {
            return Ok(None);
        }
        return Err(Error::new("--set, --normalize and --transpose say how to read a spec")
            .help("name it with --spec; a certificate already holds its numbers"));
    };
    let input = Input::open(path, limits.memory);
    reading.suits(std::slice::from_ref(&input))?;
    let check = |budget: &_| load::report(&input, &reading.options(), &reading.table, budget);
    Ok(Some((input.label(), monitor.alone(&input.label(), limits, check))))
}

fn rejected(rejection: &Rejection) -> Vec<String> {
    let help = match rejection {
        Rejection::TooLarge(exceeded)
        | Rejection::States(Reason::Fault(Fault::Limit(exceeded)))
        | Rejection::Parameters(Reason::Fault(Fault::Limit(exceeded)))
        | Rejection::Step { reason: Reason::Fault(Fault::Limit(exceeded)), .. }
        | Rejection::Goal { reason: Reason::Fault(Fault::Limit(exceeded)), .. } => {
            exceeded.option().map(|o| format!("raise it with {o}"))
        }
        Rejection::OtherSpec(_) => Some("give the same --set options, or save it again".into()),
        _ => Some("save it again with `chaincheck FILE --certificates DIR`".into()),
    };
    let help = help.map(|help| format!("  help: {help}"));
    [format!("✗ rejected: {rejection}")].into_iter().chain(help).collect()
}
