//! Which inputs are tables, the options that say how to read them, and `chaincheck import`.

use super::console::{self, Result};
use super::inputs::Input;
use crate::{Checked, Error, Job, Limits, Options, Status, TableFormat, TableOptions};
use clap::{Args, ColorChoice};
use std::convert::Infallible;
use std::path::Path;

#[derive(Args)]
pub struct TableArguments {
    /// Divide each row of a table by its sum, as counts need
    #[arg(long, alias = "normalise")]
    pub normalize: bool,
    /// Read a table whose columns hold the moves out of each state
    #[arg(long)]
    pub transpose: bool,
    /// Let each state of a table that has no move out of it stay where it is
    #[arg(long)]
    pub absorbing: bool,
    /// Read a table as the rates of a chain in continuous time, though it has no diagonal
    #[arg(long, conflicts_with_all = ["normalize", "observed"])]
    pub rates: bool,
    /// Fit a chain to a table whose lines are observations of it
    #[arg(long, conflicts_with_all = ["transpose", "normalize"])]
    pub observed: bool,
    /// Which columns to read, by title or by place from 1; with --observed, STATE or STATE,SUBJECT
    #[arg(long, value_name = "FROM,TO,VALUE", value_delimiter = ',', value_parser = trimmed)]
    pub columns: Option<Vec<String>>,
    /// Which sheet of a workbook holds the table
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
}

fn trimmed(name: &str) -> std::result::Result<String, Infallible> {
    Ok(name.trim().to_owned())
}

impl TableArguments {
    pub fn any(&self) -> bool {
        self.normalize
            || self.transpose
            || self.absorbing
            || self.rates
            || self.observed
            || self.columns.is_some()
            || self.sheet.is_some()
    }

    /// Refuses options that would have no effect on these inputs.
    pub fn suit(&self, inputs: &[Input]) -> Result<()> {
        let has_cells = |input: &Input| input.table_format() == Some(TableFormat::Delimited);
        if self.sheet.is_some() && !inputs.iter().any(Input::is_workbook) {
            Err(Error::new("--sheet applies only to .xlsx files").help("leave it out"))
        } else if (self.columns.is_some() || self.observed) && !inputs.iter().any(has_cells) {
            Err(Error::new("--columns and --observed apply only to tables in CSV or a workbook")
                .help("leave it out"))
        } else if self.any() && !inputs.iter().any(Input::is_table) {
            Err(Error::new(
                "--normalize, --transpose, --absorbing and --rates apply only to tables",
            )
            .help("in a spec, write `kernel K ~ …`, `transpose(…)` or `rates Q …`"))
        } else {
            Ok(())
        }
    }

    /// Hands the text of a table to `read`, with the options that its name and the call imply.
    pub fn read<T>(
        &self,
        input: &Input,
        job: &Job,
        read: impl FnOnce(String, TableOptions) -> T,
    ) -> std::result::Result<T, Checked> {
        let states = input.beside("sta").filter(|_| input.has_extension(&["tra"]));
        let states = states.map(|states| states.read()).transpose()?;
        let text = match input.is_workbook() {
            true => {
                job.sheet(&input.read_bytes().map_err(Checked::unreadable)?, self.sheet.as_deref())?
            }
            false => input.read()?,
        };
        let Self { normalize, transpose, absorbing, rates, observed, .. } = *self;
        let (columns, states) = (self.columns.as_deref(), states.as_deref());
        let format = input.table_format().unwrap_or_default();
        Ok(read(
            text,
            TableOptions {
                format,
                normalize,
                transpose,
                absorbing,
                rates,
                observed,
                columns,
                states,
            },
        ))
    }
}

impl Input {
    pub fn is_table(&self) -> bool {
        self.table_format().is_some()
    }

    fn is_workbook(&self) -> bool {
        self.has_extension(&["xlsx"])
    }

    fn table_format(&self) -> Option<TableFormat> {
        let of_text = TableFormat::of_extension(self.path()?.extension()?.to_str()?);
        // Editors give these endings to any text.
        let is_spec = self.has_extension(&["txt", "dat"]) && self.opens_as_spec();
        of_text.filter(|_| !is_spec).or(self.is_workbook().then_some(TableFormat::Delimited))
    }
}

pub fn import(
    path: &Path,
    how: &TableArguments,
    limits: Limits,
    color: ColorChoice,
) -> Result<Status> {
    let (input, job) =
        (Input::open(path, limits.memory), Job::new(&Options { limits, ..Options::default() }));
    let name = input.file_name().to_string_lossy();
    let imported = how.read(&input, &job, |text, how| job.import(text, &name, how));
    let (spec, notes) = imported.unwrap_or_else(|unread| (None, unread));
    console::diagnose(&notes.named(input.label()), color);
    spec.map_or(Ok(Status::Error), |spec| console::print(spec).map(|()| Status::Ok))
}
