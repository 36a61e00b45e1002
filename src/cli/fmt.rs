//! `chaincheck fmt`.

use super::console::{self, Result, colored};
use super::inputs::{self, Input};
use super::save;
use crate::{Error, Limits, Status, Style, visible};
use clap::ColorChoice;
use std::io;
use std::path::PathBuf;

/// Formats files in place, and standard input to standard output. `check` only shows changes.
pub fn run(paths: &[PathBuf], check: bool, color: ColorChoice) -> Result<Status> {
    let inputs = inputs::expand(paths, ".chain", Limits::default().memory)?;
    let status = |input| format(input, check, color).unwrap_or_else(console::fail);
    Ok(inputs.iter().map(status).fold(Status::Ok, Status::max))
}

fn format(input: &Input, check: bool, color: ColorChoice) -> Result<Status> {
    let label = input.label();
    if input.is_table() {
        return Err(Error::new(format!("{label} is a table, not a spec"))
            .help("`chaincheck import` prints it as a spec"));
    }
    let (formatted, source) = match input.read().and_then(|it| Ok((crate::format(&it)?, it))) {
        Ok(texts) => texts,
        Err(invalid) => return Ok(console::diagnose(&invalid.named(label), color)),
    };
    match input.path() {
        None if !check => console::print(formatted)?,
        _ if formatted == source => {}
        Some(path) if !check => {
            save::write(path, |file| file.write_all(formatted.as_bytes()))?;
            console::print(format!("formatted {}\n", visible(&label)))?;
        }
        _ => {
            let style = Style { color: colored(color, io::stdout()), ..Style::default() };
            console::print(save::unified(&label, &source, &formatted, style))?;
            return Ok(Status::Failed);
        }
    }
    Ok(Status::Ok)
}
