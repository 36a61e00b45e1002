//! From an input and the options of the call to what checking it finds.

use super::arguments::Reading;
use super::console::Result;
use super::inputs::Input;
use super::monitor::Monitor;
use crate::{Checked, Job, Options, Source};
use std::path::Path;

impl Reading {
    pub fn options(&self) -> Options {
        Options { settings: self.settings.clone(), limits: self.limits.get(), skip_claims: false }
    }

    /// Refuses options that would have no effect on these inputs.
    pub fn suit(&self, inputs: &[Input]) -> Result<()> {
        self.table.suit(inputs)?;
        let specs = inputs.iter().filter(|input| !input.is_table());
        self.options().validate(specs.map(|input| input.read().ok()))
    }

    /// Opens the one input of a command.
    pub fn open(&self, path: &Path) -> Result<Input> {
        let input = Input::open(path, self.limits.get().memory);
        self.suit(std::slice::from_ref(&input)).map(|()| input)
    }

    pub fn check(&self, input: &Input, job: &Job) -> Checked {
        let checked = match input.is_table() {
            true => self.table.read(input, job, |text, how| job.check(Source::Table(text, how))),
            false => input.read().map(|spec| job.check(spec)),
        };
        checked.unwrap_or_else(|unread| unread).named(input.label())
    }

    /// Checks an input on all cores, and shows its progress.
    pub fn check_alone(&self, input: &Input, options: &Options, monitor: &Monitor) -> Checked {
        monitor.follow(&input.label(), options, |job| self.check(input, job))
    }
}
