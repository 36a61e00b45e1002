//! Which inputs are tables, and the options that say how to read them.

use super::console::{Error, Result};
use super::inputs::{Input, refusal};
use crate::limits::Budget;
use crate::report::Report;
use crate::{eval, table};
use clap::Args;
use itertools::Itertools;

#[derive(Args)]
pub struct TableOptions {
    /// Divide each row of a table by its sum, as counts need
    #[arg(long, alias = "normalise")]
    pub normalize: bool,
    /// Read a table whose columns hold the moves out of each state
    #[arg(long)]
    pub transpose: bool,
    /// Let each state of a table that has no move out of it stay where it is
    #[arg(long)]
    pub absorbing: bool,
    /// Which columns of a list hold the moves, by title or by place from 1
    #[arg(long, value_name = "FROM,TO,VALUE", value_parser = three_columns)]
    pub columns: Option<[String; 3]>,
    /// Which sheet of a workbook holds the table
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
}

fn three_columns(text: &str) -> std::result::Result<[String; 3], &'static str> {
    let names = text.split(',').map(|name| name.trim().to_owned());
    names.collect_array().ok_or("name three columns, as in from,to,count or 1,2,3")
}

impl TableOptions {
    pub fn any(&self) -> bool {
        self.normalize
            || self.transpose
            || self.absorbing
            || self.columns.is_some()
            || self.sheet.is_some()
    }

    /// Refuses options that would have no effect on these inputs.
    pub fn suit(&self, inputs: &[Input]) -> Result<()> {
        let has_cells = |input: &Input| input.table_format() == Some(table::Format::Delimited);
        if self.sheet.is_some() && !inputs.iter().any(Input::is_workbook) {
            Err(Error::new("--sheet applies only to .xlsx files").help("leave it out"))
        } else if self.columns.is_some() && !inputs.iter().any(has_cells) {
            Err(Error::new("--columns applies only to tables in CSV or a workbook")
                .help("leave it out"))
        } else if self.any() && !inputs.iter().any(Input::is_table) {
            Err(Error::new("--normalize, --transpose and --absorbing apply only to tables")
                .help("in a spec, write `kernel K ~ …` or `transpose(…)`"))
        } else {
            Ok(())
        }
    }
}

impl Input {
    pub fn is_table(&self) -> bool {
        self.table_format().is_some()
    }

    fn is_workbook(&self) -> bool {
        self.has_extension(&["xlsx"])
    }

    fn table_format(&self) -> Option<table::Format> {
        let of_text = table::Format::of_extension(self.path()?.extension()?.to_str()?);
        of_text.or(self.is_workbook().then_some(table::Format::Delimited))
    }
}

/// Hands the text of a table to `read`, with the options that its name and the call imply.
pub fn read<T>(
    input: &Input,
    how: &TableOptions,
    budget: &Budget,
    read: impl FnOnce(String, table::Options) -> T,
) -> std::result::Result<T, Box<Report>> {
    let states = input.beside("sta").filter(|_| input.has_extension(&["tra"]));
    let states = states.map(|states| states.read()).transpose()?;
    let text = match input.is_workbook() {
        true => table::sheet_as_csv(&input.read_bytes()?, how.sheet.as_deref(), budget)
            .map_err(|error| refusal(String::new(), vec![*error]))?,
        false => input.read()?,
    };
    let options = table::Options {
        format: input.table_format().unwrap_or_default(),
        normalize: how.normalize,
        transpose: how.transpose,
        absorbing: how.absorbing,
        columns: how.columns.as_ref(),
        states: states.as_deref(),
    };
    Ok(read(text, options))
}

pub fn check(
    input: &Input,
    how: &TableOptions,
    options: &eval::Options,
    budget: &Budget,
) -> std::result::Result<Report, Box<Report>> {
    read(input, how, budget, |source, how| table::check(source, how, options, budget))
}
