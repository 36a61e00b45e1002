//! Which inputs are tables, and the options that say how to read them.

use super::console::{Error, Result};
use super::inputs::Input;
use crate::limits::Budget;
use crate::report::Report;
use crate::{eval, table};
use clap::Args;

#[derive(Args)]
pub struct TableOptions {
    /// Divide each row of a table by its sum, as counts need
    #[arg(long, alias = "normalise")]
    pub normalize: bool,
    /// Read a table whose columns hold the moves out of each state
    #[arg(long)]
    pub transpose: bool,
}

impl TableOptions {
    pub fn any(&self) -> bool {
        self.normalize || self.transpose
    }

    /// Refuses options that would have no effect on these inputs.
    pub fn suit(&self, inputs: &[Input]) -> Result<()> {
        if self.any() && !inputs.iter().any(Input::is_table) {
            return Err(Error::new("--normalize and --transpose apply only to tables")
                .help("in a spec, write `kernel K ~ …` or `transpose(…)`"));
        }
        Ok(())
    }
}

impl Input {
    pub fn is_table(&self) -> bool {
        self.has_extension(&table::DELIMITED) || self.has_extension(&table::PRISM)
    }
}

/// Hands the text of a table to `read`, with the options that its name and the call imply.
pub fn read<T>(
    input: &Input,
    &TableOptions { normalize, transpose }: &TableOptions,
    read: impl FnOnce(String, table::Options) -> T,
) -> std::result::Result<T, Box<Report>> {
    let states = input.beside("sta").filter(|_| input.has_extension(&["tra"]));
    let states = states.map(|states| states.read()).transpose()?;
    let prism = input.has_extension(&table::PRISM);
    Ok(read(
        input.read()?,
        table::Options { normalize, transpose, prism, states: states.as_deref() },
    ))
}

pub fn check(
    input: &Input,
    how: &TableOptions,
    options: &eval::Options,
    budget: &Budget,
) -> std::result::Result<Report, Box<Report>> {
    read(input, how, |source, how| table::check(source, how, options, budget))
}
