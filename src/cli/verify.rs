//! `chaincheck verify`: replays certificates, and prints what they prove.

use super::arguments::Verify;
use super::console::{self, Error, Result, colored};
use super::inputs::{self, Input};
use super::load;
use super::workers::Monitor;
use crate::chain::Value;
use crate::derivation::{Term, visible};
use crate::explain::{Detail, Explainer};
use crate::number::Scalar;
use crate::number::symbolic::Variable;
use crate::proof::certificate::{self, Goal, GoalKind, Reason, Rejection, Verified};
use crate::proof::{Fault, Log, Op, Step, Verdict};
use crate::report::{Report, Status};
use clap::ColorChoice;
use itertools::Itertools;
use std::io;

/// The end of a certificate's file name.
pub const EXTENSION: &str = "cert.json";
const SHOWN_STATES: usize = 12;

pub fn run(arguments: &Verify, color: ColorChoice, monitor: &Monitor) -> Result<Status> {
    let (limits, color) = (arguments.reading.limits.get(), colored(color, io::stderr()));
    let inputs = inputs::expand(&arguments.paths, &format!(".{EXTENSION}"), limits.memory)?;
    let spec = spec(arguments, monitor)?;
    if let Some((label, report)) = spec.as_ref().filter(|spec| spec.1.status() == Status::Error) {
        console::diagnose(label, report, color);
        return Ok(Status::Error);
    }
    let (mut status, mut accepted) = (Status::Ok, 0);
    for input in &inputs {
        let label = input.label();
        let json = match input.read_bytes() {
            Ok(json) => json,
            Err(report) => {
                console::diagnose(&label, &report, color);
                status = Status::Error;
                continue;
            }
        };
        let replayed = monitor.alone(&label, limits, |budget| {
            let verified = certificate::verify(json, budget)?;
            if let Some((_, report)) = &spec {
                certificate::same_statements(&verified, &report.log, &report.goals())?;
            }
            Ok(verified)
        });
        accepted += usize::from(replayed.is_ok());
        let about = spec.as_ref().map(|(label, _)| label.as_str());
        let (lines, outcome) = match replayed {
            Ok(verified) => statements(&verified, about),
            Err(rejection) => (rejected(&rejection), Status::Failed),
        };
        let lines = lines.iter().map(|line| visible(line)).join("\n");
        console::print(format!("{}\n\n{lines}\n\n", visible(&label)))?;
        status = status.max(outcome);
    }
    let noun = if inputs.len() == 1 { "certificate" } else { "certificates" };
    console::print(format!("{accepted} of {} {noun} verified\n", inputs.len()))?;
    Ok(status)
}

fn spec(arguments: &Verify, monitor: &Monitor) -> Result<Option<(String, Report)>> {
    let (reading, limits) = (&arguments.reading, arguments.reading.limits.get());
    let Some(path) = &arguments.spec else {
        if reading.settings.is_empty() && !reading.table.any() {
            return Ok(None);
        }
        return Err(Error::new("--set, --normalize and --transpose say how to read a spec")
            .help("name it with --spec; a certificate already holds its numbers"));
    };
    let input = Input::open(path, limits.memory);
    reading.suits(std::slice::from_ref(&input))?;
    let check = |budget: &_| load::report(&input, &reading.options(), &reading.table, budget);
    Ok(Some((input.label(), monitor.alone(&input.label(), limits, check))))
}

fn rejected(rejection: &Rejection) -> Vec<String> {
    let help = match rejection {
        Rejection::TooLarge(exceeded)
        | Rejection::States(Reason::Fault(Fault::Limit(exceeded)))
        | Rejection::Parameters(Reason::Fault(Fault::Limit(exceeded)))
        | Rejection::Step { reason: Reason::Fault(Fault::Limit(exceeded)), .. }
        | Rejection::Goal { reason: Reason::Fault(Fault::Limit(exceeded)), .. } => {
            exceeded.option().map(|o| format!("raise it with {o}"))
        }
        Rejection::OtherSpec(_) => Some("give the same --set options, or save it again".into()),
        _ => Some("save it again with `chaincheck FILE --certificates DIR`".into()),
    };
    let help = help.map(|help| format!("  help: {help}"));
    [format!("✗ rejected: {rejection}")].into_iter().chain(help).collect()
}

/// Everything printed here comes from the replayed log, and nothing from stored text.
fn statements(Verified { log, goals }: &Verified, spec: Option<&str>) -> (Vec<String>, Status) {
    let explainer = Explainer::new(log, Detail::Normal);
    let mut lines = Vec::from_iter(states(log).map(|states| format!("  states {states}")));
    lines.extend(assumptions(log));
    lines.extend(goals.iter().map(|goal| statement(goal, log, &explainer)));
    let about = spec.map(|spec| format!(", and it is about {spec}")).unwrap_or_default();
    lines.extend([String::new(), format!("The certificate is valid{about}.")]);
    if goals.iter().all(as_claimed) {
        return (lines, Status::Ok);
    }
    lines.push("But the claims marked ✗ or ? did not come out as their file says.".into());
    (lines, Status::Failed)
}

fn states(log: &Log) -> Option<String> {
    let space = log.space();
    let countable = |step: &Step| match &step.op {
        Op::Literal(Value::Countable(countable)) => {
            let line = countable.line();
            let range = line.start.map_or_else(|| "integers".into(), |first| format!("{first}.."));
            Some(format!("{} in {range}", Scalar::from(line.variable.clone())))
        }
        _ => None,
    };
    if space.is_empty() {
        return log.steps().iter().find_map(countable);
    }
    let first = space.states().take(SHOWN_STATES).map(|state| Term::state(space, state)).join(", ");
    Some(if space.len() > SHOWN_STATES { format!("{first}, … ({})", space.len()) } else { first })
}

/// A verdict about parameters holds only under these, so none may be left out.
fn assumptions(log: &Log) -> impl Iterator<Item = String> {
    let parameters = log.domain().parameters().iter().map(|parameter| {
        let range = if parameter.natural { "a natural number" } else { "a real number" };
        format!("  {} is {range}", Term::from(Scalar::from(parameter.variable.clone())))
    });
    parameters.chain(log.assumptions().iter().map(|assumed| {
        let value = Scalar::from(assumed.polynomial.clone());
        format!("  assume {}", Term::condition(&value, assumed.signs))
    }))
}

fn statement(goal: &Goal, log: &Log, explainer: &Explainer) -> String {
    let mark = if as_claimed(goal) { '✓' } else { '✗' };
    let pinned = |(name, value): &(_, Scalar)| {
        Term::from(Scalar::from(Variable::clone(name))).equals(value.into())
    };
    match (goal.verdict, log.counterexample(goal.node)) {
        (Some(Verdict::Undecided), _) => "? a claim that was left undecided".into(),
        (Some(Verdict::Refuted), Some(counterexample)) if !counterexample.point.is_empty() => {
            let point = counterexample.point.iter().map(pinned).join(", ");
            format!("{mark} at {point}: {}", explainer.assertion(goal.node, false))
        }
        (Some(verdict), _) => {
            format!("{mark} {}", explainer.assertion(goal.node, verdict == Verdict::Proved))
        }
        _ if goal.kind == GoalKind::Declaration => format!("  {}", explainer.statement(goal.node)),
        _ => format!("{mark} {}", explainer.statement(goal.node)),
    }
}

fn as_claimed(goal: &Goal) -> bool {
    match goal.kind {
        GoalKind::Check => goal.verdict == Some(Verdict::Proved),
        GoalKind::Refute => goal.verdict == Some(Verdict::Refuted),
        GoalKind::Declaration | GoalKind::Report | GoalKind::Show => true,
    }
}
