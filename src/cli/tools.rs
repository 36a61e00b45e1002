//! The commands that work on one chain: `simulate`, `draw`, `import` and `export`.

use super::arguments::{self, Chain, TableOptions};
use super::console::{self, Error, Result, colored};
use super::inputs::Input;
use super::load;
use super::workers::Monitor;
use crate::chain::{State, StateSpace, Value};
use crate::derivation::visible;
use crate::limits::{Budget, Limits};
use crate::number::Scalar;
use crate::proof::Node;
use crate::report::{DeclarationKind, Report, Status};
use crate::simulate::{Named, Refusal, Request, Simulation, Start};
use crate::{diagram, eval, syntax, table};
use clap::ColorChoice;
use itertools::Itertools;
use rayon::prelude::*;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Runs a command on the declarations of a valid file. Its claims are not checked.
pub fn with_chain(
    chain: &Chain,
    color: ColorChoice,
    monitor: &Monitor,
    command: impl FnOnce(&Report) -> Result<()>,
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
    command(&report).map(|()| Status::Ok)
}

/// Writes to standard output, and stops as soon as nobody reads it.
fn stream(write: impl FnOnce(&mut BufWriter<io::Stdout>) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    Ok(console::unless_closed(write(&mut out).and_then(|()| out.flush()))?)
}

pub fn export(report: &Report, chain: &Chain, format: table::Export) -> Result<()> {
    let Value::Matrix(kernel) = kernel(report, chain.kernel.as_deref())?.value else {
        return Err(Error::new("a table needs a finite space")
            .help("give the states an end, as in `states k in 0..100`"));
    };
    stream(|out| table::export(report.log.space(), &kernel, format, out))
}

pub fn draw(report: &Report, arguments: &arguments::Draw) -> Result<()> {
    let format = match arguments.format {
        arguments::Picture::Svg => diagram::Format::Svg,
        arguments::Picture::Dot => diagram::Format::Dot,
    };
    let picture = diagram::draw(report, arguments.chain.kernel.as_deref(), format, arguments.flows);
    console::print(picture.map_err(Error::new)?)
}

pub fn simulate(report: &Report, arguments: &arguments::Simulate, monitor: &Monitor) -> Result<()> {
    let arguments::Simulate { ref chain, ref from, steps, past, seed, format } = *arguments;
    let kernel = kernel(report, chain.kernel.as_deref())?;
    let target = report.target().map(|(name, node)| numeric(report, name, node)).transpose()?;
    let start = from.as_deref().map_or(Ok(Start::Target), |from| start(report, &kernel, from))?;
    let space = report.log.space().clone();
    let request = Request { space, kernel, target, start, steps, past, seed, format };
    let prepare = |budget: &_| Simulation::new(request, budget);
    let simulation = monitor.alone("the start", chain.reading.limits.get(), prepare);
    let simulation = simulation.map_err(|refusal| match refusal {
        Refusal::NoStart(_) | Refusal::NoConstant(_) => {
            Error::new(refusal).help("say where to start with --from")
        }
        Refusal::NotInvariant { .. } => {
            Error::new(refusal).help("start from an invariant distribution, or leave out --past")
        }
        Refusal::NoReversal(_) | Refusal::Fault(_) => Error::new(refusal).help("leave out --past"),
    })?;
    stream(|out| simulation.write(out))
}

fn kernel(report: &Report, wanted: Option<&str>) -> Result<Named> {
    let names = report.kernels().map(|(name, _)| name).join(", ");
    let candidates = report.kernels().filter(|&(name, _)| wanted.is_none_or(|it| it == name));
    let Ok((name, node)) = candidates.exactly_one() else {
        return Err(match wanted {
            _ if names.is_empty() => Error::new("the file has no kernel").help("declare one"),
            Some(wanted) => Error::new(format!("the file has no kernel `{wanted}`")),
            None => Error::new("the file has several kernels"),
        }
        .or_help(format!("choose one of {names} with --kernel")));
    };
    numeric(report, name, node)
}

/// A declared kernel or distribution, unless it has parameters.
fn numeric(report: &Report, name: &str, node: Node) -> Result<Named> {
    let is_numeric = |value: &Value| match value {
        Value::Matrix(matrix) => !matrix.pool().iter().any(Scalar::is_symbolic),
        Value::Vector(law) => !law.pool().iter().chain([law.scale()]).any(Scalar::is_symbolic),
        Value::Countable(chain) => {
            chain.formulas().flat_map(Scalar::parameters).all(|name| name == chain.line().variable)
        }
        _ => false,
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

/// The state or declared distribution that `--from` names.
fn start(report: &Report, kernel: &Named, from: &str) -> Result<Start> {
    let (space, from) = (report.log.space(), syntax::normal_form(from.trim()));
    let unknown = |help: String| {
        Error::new(format!("--from names `{from}`, which is no state or distribution")).help(help)
    };
    let laws = [DeclarationKind::Target, DeclarationKind::Dist];
    let mut laws = laws.into_iter().flat_map(|kind| report.declarations(kind));
    if let Some(node) = laws.find(|law| law.name == *from).and_then(|law| law.node) {
        return numeric(report, &from, node).map(Start::Distribution);
    }
    if let Value::Countable(chain) = &kernel.value {
        let state = from.replace('−', "-").parse().ok().filter(|&k| chain.line().contains(k));
        let least = chain.line().start.map(|start| format!(" from {start} on")).unwrap_or_default();
        return state
            .map(Start::State)
            .ok_or_else(|| unknown(format!("the states are the integers{least}")));
    }
    find_state(space, &from).map(|state| Start::State(state.into())).ok_or_else(|| {
        let names = space.states().take(100).map(|s| space.value(s).to_string()).collect_vec();
        let near = super::did_you_mean(&from, names.iter().map(String::as_str));
        let more = if names.len() > 6 { ", …" } else { "" };
        unknown(format!("{near}the states are {}{more}", names.iter().take(6).join(", ")))
    })
}

/// A state as it is printed or, failing that, with its quotes, brackets and spaces disregarded.
fn find_state(space: &StateSpace, text: &str) -> Option<State> {
    let bare = |text: &str| text.replace(['(', ')', '[', ']', '"', ' '], "").replace('−', "-");
    let wanted = bare(text);
    let near = |&state: &State| bare(&space.value(state).to_string()) == wanted;
    let near: Vec<_> = space.states().into_par_iter().with_min_len(1024).filter(near).collect();
    let exact = near.iter().find(|&&state| space.value(state).to_string() == text);
    exact.or(near.iter().exactly_one().ok()).copied()
}

pub fn import(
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
        load::table(&input, options, convert).unwrap_or_else(|report| (None, *report));
    console::diagnose(&input.label(), &report, colored(color, io::stderr()));
    let Some(table) = table else { return Ok(Status::Error) };
    let transposed = if options.transpose { ", transposed" } else { "" };
    let rescaled = if options.normalize { ", with each row divided by its sum" } else { "" };
    let name = input.file_name().to_string_lossy();
    let heading = format!("# From {}{transposed}{rescaled}.\n\n", visible(&name));
    console::print(heading + &table.to_spec()).map(|()| Status::Ok)
}
