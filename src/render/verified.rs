//! What a replayed certificate proves, as `verify` prints it.

use crate::chain::Value;
use crate::derivation::Term;
use crate::explain::{Detail, Explainer};
use crate::number::Scalar;
use crate::number::symbolic::Variable;
use crate::proof::certificate::{Goal, GoalKind, Verified};
use crate::proof::{Log, Op, Step, Verdict};
use crate::report::Status;
use itertools::Itertools;

const SHOWN_STATES: usize = 12;

/// Everything printed here comes from the replayed log, and nothing from stored text.
pub fn statements(Verified { log, goals }: &Verified, spec: Option<&str>) -> (Vec<String>, Status) {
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
