//! One kernel of one file, and the two commands that only print it: `draw` and `export`.

use super::arguments::{self, Chain};
use super::console::{self, Error, Result, colored};
use super::inputs::Input;
use super::load;
use super::workers::Monitor;
use crate::chain::Value;
use crate::limits::{Budget, Limits};
use crate::number::Scalar;
use crate::proof::Node;
use crate::report::{DeclarationKind, Report, Status};
use crate::simulate::Named;
use crate::{diagram, eval, table};
use clap::ColorChoice;
use itertools::Itertools;
use std::io;

/// A counterexample is sought for a diagram of up to this many states, with at most this many
/// million units of work.
const MARKED_STATES: usize = 1024;
const MARKING_WORK: u64 = 2000;

/// Runs a command on the declarations of a valid file. Its claims are not checked.
pub fn with_chain(
    chain: &Chain,
    color: ColorChoice,
    monitor: &Monitor,
    command: impl FnOnce(&Input, &Report) -> Result<()>,
) -> Result<Status> {
    let limits = chain.reading.limits.get();
    let input = Input::open(&chain.path, limits.memory);
    chain.reading.suits(std::slice::from_ref(&input))?;
    let options = eval::Options { skip_claims: true, ..chain.reading.options() };
    let read = |budget: &_| load::report(&input, &options, &chain.reading.table, budget);
    let report = monitor.alone(&input.label(), limits, read);
    console::diagnose(&input.label(), &report, colored(color, io::stderr()));
    if report.status() == Status::Error {
        return Ok(Status::Error);
    }
    command(&input, &report).map(|()| Status::Ok)
}

pub fn export(report: &Report, chain: &Chain, format: table::Export) -> Result<()> {
    let Value::Matrix(kernel) = kernel(report, chain.kernel.as_deref())?.value else {
        return Err(Error::new("a table needs a finite space")
            .help("give the states an end, as in `states k in 0..100`"));
    };
    console::stream(|out| table::export(report.log.space(), &kernel, format, out))
}

pub fn draw(input: &Input, report: &Report, arguments: &arguments::Draw) -> Result<()> {
    let checked = (report.log.space().len() <= MARKED_STATES)
        .then(|| with_claims(input, &arguments.chain))
        .flatten();
    let report = checked.as_ref().unwrap_or(report);
    let format = match arguments.format {
        arguments::Picture::Svg => diagram::Format::Svg,
        arguments::Picture::Dot => diagram::Format::Dot,
    };
    let picture = diagram::draw(report, arguments.chain.kernel.as_deref(), format, arguments.flows);
    console::print(picture.map_err(Error::new)?)
}

/// The report with the file's claims, whose counterexample a diagram marks. A claim that is faulty
/// or heavy does not stand in the way of the diagram.
fn with_claims(input: &Input, Chain { reading, .. }: &Chain) -> Option<Report> {
    let limits = reading.limits.get();
    let budget = Budget::new(Limits { work: limits.work.min(MARKING_WORK), ..limits });
    let report = load::report(input, &reading.options(), &reading.table, &budget);
    (report.status() != Status::Error).then_some(report)
}

/// The wanted kernel, or the only one.
pub fn kernel(report: &Report, wanted: Option<&str>) -> Result<Named> {
    let names = report.kernels().map(|(name, _)| name).join(", ");
    let candidates = report.kernels().filter(|&(name, _)| wanted.is_none_or(|it| it == name));
    let Ok((name, node)) = candidates.exactly_one() else {
        let choose = format!("choose one of {names} with --kernel");
        return Err(match wanted {
            _ if names.is_empty() => Error::new("the file has no kernel").help("declare one"),
            Some(wanted) => Error::new(format!("the file has no kernel `{wanted}`")).help(choose),
            None => Error::new("the file has several kernels").help(choose),
        });
    };
    numeric(report, name, node)
}

/// A declared kernel or distribution, unless it has parameters.
pub fn numeric(report: &Report, name: &str, node: Node) -> Result<Named> {
    let is_numeric = |value: &Value| match value {
        Value::Countable(chain) => {
            chain.formulas().flat_map(Scalar::parameters).all(|name| name == chain.line().variable)
        }
        finite => !finite.is_symbolic(),
    };
    let value = report.log.fact(node).ok().map(|fact| fact.value()).filter(is_numeric);
    Ok(Named { name: name.into(), value: value.ok_or_else(|| unpinned(report, name))? })
}

fn unpinned(report: &Report, name: &str) -> Error {
    let parameters = report.declarations(DeclarationKind::Param);
    let settings = parameters.map(|parameter| format!("--set {}=VALUE", parameter.name)).join(" ");
    Error::new(format!("{name} depends on parameters, and this command needs numbers"))
        .help(format!("pin them: {settings}"))
}
