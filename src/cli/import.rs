//! `chaincheck import`.

use super::console::{self, Result, colored};
use super::inputs::Input;
use super::tables::{self, TableOptions};
use crate::derivation::visible;
use crate::limits::{Budget, Limits};
use crate::report::{Report, Status};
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
    let convert = |source: String, options: table::Options| {
        let (table, diagnostics) = match table::read(&source, options, &Budget::new(limits)) {
            Ok(mut table) => {
                let notes = std::mem::take(&mut table.notes);
                (Some(table), notes)
            }
            Err(errors) => (None, errors),
        };
        (table, Report { source, diagnostics, ..Report::default() })
    };
    let (table, report) =
        tables::read(&input, options, convert).unwrap_or_else(|report| (None, *report));
    console::diagnose(&input.label(), &report, colored(color, io::stderr()));
    let Some(table) = table else { return Ok(Status::Error) };
    let transposed = if options.transpose { ", transposed" } else { "" };
    let rescaled = if options.normalize { ", with each row divided by its sum" } else { "" };
    let name = input.file_name().to_string_lossy();
    let heading = format!("# From {}{transposed}{rescaled}.\n\n", visible(&name));
    console::print(heading + &table.to_spec()).map(|()| Status::Ok)
}
