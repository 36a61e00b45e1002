//! `chaincheck fmt`.

use super::console::{self, Error, Result, colored};
use super::inputs::{self, Input, refusal};
use super::save;
use crate::derivation::visible;
use crate::limits::Limits;
use crate::report::Status;
use crate::syntax;
use clap::ColorChoice;
use std::io;
use std::path::PathBuf;

/// Formats files in place, and standard input to standard output. `check` only shows changes.
pub fn run(paths: &[PathBuf], check: bool, color: ColorChoice) -> Result<Status> {
    let inputs = inputs::expand(paths, ".chain", Limits::default().memory)?;
    let status = |input| {
        format(input, check, color).unwrap_or_else(|error| {
            console::tell(&error.text());
            Status::Error
        })
    };
    Ok(inputs.iter().map(status).fold(Status::Ok, Status::max))
}

fn format(input: &Input, check: bool, color: ColorChoice) -> Result<Status> {
    let label = input.label();
    if input.is_table() {
        return Err(Error::new(format!("{label} is a table, not a spec"))
            .help("`chaincheck import` prints it as a spec"));
    }
    let texts = input.read().and_then(|source| match syntax::format(&source) {
        Ok(formatted) => Ok((source, formatted)),
        Err(errors) => Err(refusal(source, errors)),
    });
    let (source, formatted) = match texts {
        Ok(texts) => texts,
        Err(report) => {
            console::diagnose(&label, &report, colored(color, io::stderr()));
            return Ok(Status::Error);
        }
    };
    match input.path() {
        None if !check => console::print(formatted)?,
        _ if formatted == source => {}
        Some(path) if !check => {
            save::write(path, |file| file.write_all(formatted.as_bytes()))?;
            console::print(format!("formatted {}\n", visible(&label)))?;
        }
        _ => {
            let color = colored(color, io::stdout());
            console::print(save::unified(&label, &source, &formatted, color, false))?;
            return Ok(Status::Failed);
        }
    }
    Ok(Status::Ok)
}
