//! `chaincheck import`.

use super::console::{self, Result, colored};
use super::inputs::Input;
use super::tables::{self, TableOptions};
use crate::limits::{Budget, Limits};
use crate::report::Status;
use crate::table;
use clap::ColorChoice;
use std::io;
use std::path::Path;

pub fn run(
    path: &Path,
    options: &TableOptions,
    limits: Limits,
    color: ColorChoice,
) -> Result<Status> {
    let input = Input::open(path, limits.memory);
    let (name, budget) = (input.file_name().to_string_lossy(), Budget::new(limits));
    let convert = |source, how: table::Options| table::import(source, &name, how, &budget);
    let (spec, report) =
        tables::read(&input, options, &budget, convert).unwrap_or_else(|report| (None, *report));
    console::diagnose(&input.label(), &report, colored(color, io::stderr()));
    let Some(spec) = spec else { return Ok(Status::Error) };
    console::print(spec).map(|()| Status::Ok)
}
