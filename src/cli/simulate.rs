//! `chaincheck simulate`.

use super::arguments;
use super::console::{self, Error, Result};
use super::kernel::{kernel, numeric};
use super::workers::Monitor;
use crate::chain::{State, StateSpace, Value};
use crate::report::{DeclarationKind, Report};
use crate::simulate::{Named, Refusal, Request, Simulation, Start};
use crate::syntax;
use itertools::Itertools;
use rayon::prelude::*;

pub fn run(report: &Report, arguments: &arguments::Simulate, monitor: &Monitor) -> Result<()> {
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
    console::stream(|out| simulation.write(out))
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
