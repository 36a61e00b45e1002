//! From an input to its report.

use super::arguments::Reading;
use super::codes::INTERNAL;
use super::console::{Error, Result};
use super::inputs::{Input, refusal};
use super::tables::{self, TableOptions};
use crate::diagnostic::Diagnostic;
use crate::limits::Budget;
use crate::report::Report;
use crate::syntax::{self, StatementKind};
use crate::{eval, render};
use itertools::Itertools;
use std::panic::{AssertUnwindSafe, catch_unwind};

impl Reading {
    pub fn options(&self) -> eval::Options {
        eval::Options { settings: self.settings.clone(), ..Default::default() }
    }

    /// Refuses options that would have no effect on these inputs.
    pub fn suits(&self, inputs: &[Input]) -> Result<()> {
        self.table.suit(inputs)?;
        self.check_settings(inputs)
    }

    /// Refuses a `--set` that is given twice, or whose name no input declares.
    fn check_settings(&self, inputs: &[Input]) -> Result<()> {
        let mut unknown: Vec<_> = self.settings.iter().map(|(name, _)| name.as_str()).collect();
        if let Some(name) = unknown.iter().duplicates().next() {
            return Err(Error::new(format!("--set gives `{name}` twice")).help("keep one value"));
        }
        let mut declared = Vec::new();
        for input in inputs.iter().filter(|input| !input.is_table()) {
            // A broken file may well declare the name, and its own error is the better message.
            let Some(names) = unknown.first().and_then(|_| settable_names(input)) else {
                return Ok(());
            };
            unknown.retain(|name| !names.iter().any(|known| **known == **name));
            declared.extend(names);
        }
        let Some(name) = unknown.first() else { return Ok(()) };
        let near = super::did_you_mean(name, declared.iter().map(|name| &**name));
        Err(Error::new(format!("--set names `{name}`, which no file declares"))
            .help(format!("{near}--set overrides a `let` or pins a `param`")))
    }
}

/// The constants and parameters of a file, unless it does not parse.
fn settable_names(input: &Input) -> Option<Vec<Box<str>>> {
    let (file, _) = syntax::parse(&input.read().ok()?);
    let mut names = Vec::new();
    for statement in file.statements {
        match statement.kind {
            StatementKind::Let(named) if named.arguments.is_empty() => names.push(named.name.text),
            StatementKind::Param(param) => names.extend(param.names.into_iter().map(|n| n.text)),
            StatementKind::Invalid(_) => return None,
            _ => {}
        }
    }
    Some(names)
}

/// Checks one input. Whatever goes wrong, even a panic, stays inside its report.
pub fn report(
    input: &Input,
    options: &eval::Options,
    table_options: &TableOptions,
    budget: &Budget,
) -> Report {
    let check = || {
        if input.is_table() {
            return tables::check(input, table_options, options, budget);
        }
        let mut report = eval::check(input.read()?, options, budget);
        render::check_prose(&mut report);
        Ok(report)
    };
    let crashed = |_| {
        let problem = Diagnostic::error(&INTERNAL, "chaincheck failed on this file")
            .help("this is a bug in chaincheck; please report it, with the file");
        Err(refusal(String::new(), vec![problem]))
    };
    catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(crashed).unwrap_or_else(|report| *report)
}
