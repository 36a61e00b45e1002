//! `chaincheck verify`: replays certificates, and prints what they prove.

use super::arguments::Verify;
use super::console::{self, Result};
use super::inputs;
use super::monitor::Monitor;
use crate::{Checked, Error, Status, visible};
use clap::ColorChoice;

/// The end of a certificate's file name.
pub const EXTENSION: &str = "cert.json";

pub fn run(
    Verify { paths, spec, reading }: &Verify,
    color: ColorChoice,
    monitor: &Monitor,
) -> Result<Status> {
    let options = reading.options();
    let inputs = inputs::expand(paths, &format!(".{EXTENSION}"), options.limits.memory)?;
    if spec.is_none() && (!reading.settings.is_empty() || reading.table.any()) {
        return Err(Error::new("--set, --normalize and --transpose say how to read a spec")
            .help("name it with --spec; a certificate already holds its numbers"));
    }
    let spec = spec.as_ref().map(|path| reading.open(path)).transpose()?;
    let spec = spec.map(|input| reading.check_alone(&input, &options, monitor));
    if let Some(invalid) = spec.as_ref().filter(|spec| spec.status() == Status::Error) {
        return Ok(console::diagnose(invalid, color));
    }
    let (mut status, mut accepted) = (Status::Ok, 0);
    for input in &inputs {
        let label = input.label();
        let replay = |json| monitor.follow(&label, &options, |job| job.verify(json, spec.as_ref()));
        let (lines, outcome) = match input.read_bytes().map(replay) {
            Ok(Ok(verified)) => {
                accepted += 1;
                (verified.statements.join("\n"), verified.status)
            }
            Ok(Err(Error { message, help })) => {
                let help = help.map(|help| format!("\n  help: {help}")).unwrap_or_default();
                (format!("✗ rejected: {}{help}", visible(&message)), Status::Failed)
            }
            Err(why) => {
                status = console::diagnose(&Checked::unreadable(why).named(label), color);
                continue;
            }
        };
        console::print(format!("{}\n\n{lines}\n\n", visible(&label)))?;
        status = status.max(outcome);
    }
    let noun = if inputs.len() == 1 { "certificate" } else { "certificates" };
    console::print(format!("{accepted} of {} {noun} verified\n", inputs.len()))?;
    Ok(status)
}
