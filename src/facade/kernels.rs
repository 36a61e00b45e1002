//! One kernel of a checked source: drawn, exported or simulated.

use super::{Checked, Error, Job, on_worker};
use crate::chain::{State, StateSpace, Value};
use crate::explain::Detail;
use crate::number::Scalar;
use crate::proof::{Node, Time};
use crate::report::{Declaration, DeclarationKind, Report};
use crate::simulate::{self, Named, Refusal, Request, Start};
use crate::{diagram, syntax, table};
use itertools::Itertools;
use rayon::prelude::*;
use std::io::{self, Write};

impl Checked {
    /// The name of each kernel or rate matrix, with whether it holds rates.
    pub fn kernels(&self) -> Vec<(&str, bool)> {
        let time = |node| self.report.log.fact(node).ok().and_then(|fact| fact.time());
        self.report
            .kernels()
            .map(|(name, node)| (name, time(node) == Some(Time::Continuous)))
            .collect()
    }

    /// Names that [`Walk::from`] takes: the declared distributions, and then the states. On a
    /// countable space those have no end.
    pub fn starts(&self) -> impl Iterator<Item = String> {
        let (report, space) = (&self.report, self.report.log.space());
        let endless = report.line.iter().flat_map(|line| line.start.unwrap_or(0)..);
        let states = space.states().map(|state| space.value(state).to_string());
        let states = states.chain(endless.map(|state| state.to_string()));
        self.distributions().map(String::from).chain(states)
    }

    /// The names of the target and of each `dist`.
    pub fn distributions(&self) -> impl Iterator<Item = &str> {
        laws(&self.report).map(|law| law.name.as_str())
    }

    /// Draws a kernel, which needs no name if it is the only one. With `flows` the arrows carry
    /// π(i)·K(i, j). A counterexample to balance is marked.
    pub fn draw(
        &self,
        kernel: Option<&str>,
        format: diagram::Format,
        flows: bool,
    ) -> Result<String, Error> {
        on_worker(|| {
            let explainer = crate::render::explainer(&self.report, Detail::Normal);
            diagram::draw(&self.report, kernel, format, flows, |label| explainer.term(label))
        })
        .map_err(Error::new)
    }

    /// Writes a kernel for other tools. The inner result is the writer's.
    pub fn export(
        &self,
        name: Option<&str>,
        format: table::Export,
        mut out: impl Write + Send,
    ) -> Result<io::Result<()>, Error> {
        let (Named { value: Value::Matrix(kernel), .. }, time) = kernel(&self.report, name)? else {
            return Err(Error::new("a table needs a finite space")
                .help("give the states an end, as in `states k in 0..100`"));
        };
        if let Some(entry) = kernel.pool().iter().find(|entry| entry.is_irrational()) {
            return Err(Error::new(format!("a table holds fractions, but one entry is {entry}"))
                .help("round the entries, as in `round(exp(-1), 12)`, and write `rest` for one in each row"));
        }
        Ok(on_worker(|| table::export(self.report.log.space(), (&kernel, time), format, &mut out)))
    }
}

/// Which sample path to draw. It runs from time `-past` to time `steps`, or for rates from 0 to `time`.
#[derive(Clone, Copy, Debug)]
pub struct Walk<'a> {
    /// Needed if there are several.
    pub kernel: Option<&'a str>,
    /// The state or `dist` to start from, in place of the target.
    pub from: Option<&'a str>,
    pub steps: u64,
    pub past: u64,
    pub time: Option<f64>,
    pub seed: u64,
    pub format: simulate::Format,
}

/// A sample path whose start is settled, so that only writing can still fail.
#[derive(Debug)]
pub struct Simulation(simulate::Simulation);

impl Simulation {
    /// The job pays for finding the start.
    pub fn new(Checked { report, .. }: &Checked, walk: Walk, job: &Job) -> Result<Self, Error> {
        let Walk { kernel: name, from, steps, past, time, seed, format } = walk;
        if steps.max(past) > Self::MOST_STEPS {
            return Err(Error::new(format!("a path has at most {} steps", Self::MOST_STEPS)));
        }
        if time.is_some_and(|time| !(time > 0.0 && time.is_finite())) {
            return Err(Error::new("the time of a path is a positive number"));
        }
        on_worker(|| {
            let (space, (kernel, kind)) = (report.log.space().clone(), kernel(report, name)?);
            match (kind, time) {
                (Time::Steps, Some(_)) => {
                    let error = Error::new(format!("{} moves in steps", kernel.name));
                    return Err(error.help("give their number with --steps; --time is for rates"));
                }
                (Time::Continuous, _) if time.is_none() || steps.max(past) > 0 => {
                    let error =
                        Error::new(format!("{} holds rates, and has no steps", kernel.name));
                    return Err(error.help("give the length of the path with --time"));
                }
                _ => {}
            }
            let target =
                report.target().map(|(name, node)| numeric(report, name, node)).transpose()?;
            let start = from.map_or(Ok(Start::Target), |from| start(report, &kernel, from))?;
            let request = Request { space, kernel, target, start, steps, past, time, seed, format };
            simulate::Simulation::new(request, &job.budget).map(Self).map_err(refused)
        })
    }

    /// Far more than any machine can draw, and small enough that times fit a signed word.
    pub const MOST_STEPS: u64 = 1_000_000_000_000_000;

    /// The distribution at each time from the start, in floats for a chart, unless the states are many.
    pub fn convergence(&self) -> Option<simulate::Convergence> {
        on_worker(|| self.0.convergence())
    }

    /// Draws the path as it writes, so memory does not grow with its length.
    pub fn write(&self, mut out: impl Write + Send) -> io::Result<()> {
        on_worker(|| self.0.write(&mut out))
    }
}

fn refused(refusal: Refusal) -> Error {
    Error::new(&refusal).help(match refusal {
        Refusal::NoStart(_) | Refusal::NoConstant(_) => "say where to start with --from",
        Refusal::NotInvariant { .. } => "start from an invariant distribution, or leave out --past",
        Refusal::NoReversal(_) | Refusal::Fault(_) => "leave out --past",
    })
}

/// The wanted kernel, or the only one.
fn kernel(report: &Report, wanted: Option<&str>) -> Result<(Named, Time), Error> {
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
    let time = report.log.fact(node).ok().and_then(|fact| fact.time());
    Ok((numeric(report, name, node)?, time.unwrap_or(Time::Steps)))
}

/// A declared kernel or distribution, unless it has parameters.
fn numeric(report: &Report, name: &str, node: Node) -> Result<Named, Error> {
    let is_numeric = |value: &Value| match value {
        Value::Countable(chain) => {
            chain.formulas().flat_map(Scalar::parameters).all(|name| name == chain.line().variable)
        }
        finite => !finite.has_parameters(),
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

/// The target and each `dist`.
fn laws(report: &Report) -> impl Iterator<Item = &Declaration> {
    let kinds = [DeclarationKind::Target, DeclarationKind::Dist];
    kinds.into_iter().flat_map(|kind| report.declarations(kind))
}

/// The state or declared distribution that `--from` names.
fn start(report: &Report, kernel: &Named, from: &str) -> Result<Start, Error> {
    let (space, from) = (report.log.space(), syntax::normal_form(from.trim()));
    let unknown = |help: String| {
        Error::new(format!("--from names `{from}`, which is no state or distribution")).help(help)
    };
    if let Some(node) = laws(report).find(|law| law.name == *from).and_then(|law| law.node) {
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
