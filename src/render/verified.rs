//! What a replayed certificate proves, as `verify` prints it.
//!
//! The certificate may be forged to mislead. So every name is declared before it is used, names
//! that look alike are told apart, and what the certificate only asserts is not marked as proved.

mod names;

use crate::certificate::{Goal, GoalKind, Verified};
use crate::chain::Value;
use crate::derivation::sentence;
use crate::derivation::{Sentence, Term};
use crate::explain::Explainer;
use crate::number::Scalar;
use crate::proof::{Log, Node, Op, Step, Verdict};
use crate::report::Status;
use itertools::Itertools;
use names::Names;

const SHOWN_STATES: usize = 12;

/// Everything printed here comes from the replayed log, and nothing from stored text.
pub fn statements(Verified { log, goals }: &Verified, spec: Option<&str>) -> (Vec<String>, Status) {
    let mut listing = Listing {
        log,
        explainer: Explainer::verbatim(log),
        names: Names::default(),
        visited: vec![false; log.steps().len()],
        lines: Vec::new(),
    };
    listing.setting();
    let asserted = rests_on_assertion(log);
    let is_given = |goal: &Goal| match goal.kind {
        GoalKind::Declaration => false,
        _ => asserted[goal.node.0 as usize] || is_literal(log, goal.node),
    };
    goals.iter().for_each(|goal| listing.goal(goal, is_given(goal)));
    let about = spec.map(|spec| format!(", and it is about {spec}")).unwrap_or_default();
    let Listing { mut lines, names, .. } = listing;
    lines.extend([String::new(), format!("The certificate is valid{about}.")]);
    lines.extend(names.notes());
    if goals.iter().any(|goal| as_claimed(goal) && is_given(goal)) {
        let check = match spec {
            Some(_) => "The spec gives the same value.",
            None => "--spec works it out again.",
        };
        lines.push(format!(
            "A line marked ○ rests on a value that the certificate takes as given. {check}"
        ));
    }
    if goals.iter().all(as_claimed) {
        return (lines, Status::Ok);
    }
    lines.push("But the claims marked ✗ or ? did not come out as their file says.".into());
    (lines, Status::Failed)
}

struct Listing<'a> {
    log: &'a Log,
    explainer: Explainer<'a>,
    names: Names,
    /// For each step, whether the names that it rests on have been printed.
    visited: Vec<bool>,
    lines: Vec<String>,
}

impl Listing<'_> {
    fn print(&mut self, mark: char, sentence: Sentence) {
        self.lines.push(format!("{mark} {}", self.names.line(sentence)));
    }

    /// A verdict about parameters holds only under the assumptions, so none may be left out.
    fn setting(&mut self) {
        if let Some(states) = self.states() {
            self.print(' ', sentence!["states ", states]);
        }
        for parameter in self.log.domain().parameters() {
            let range =
                if parameter.natural { " is a natural number" } else { " is a real number" };
            self.print(' ', sentence![&Scalar::from(parameter.variable.clone()), range]);
        }
        for assumed in self.log.assumptions() {
            let value = Scalar::from(assumed.polynomial.clone());
            self.print(' ', sentence!["assume ", Term::condition(&value, assumed.signs)]);
        }
    }

    fn states(&self) -> Option<Sentence> {
        let space = self.log.space();
        let countable = |step: &Step| match &step.op {
            Op::Literal(Value::Countable(countable)) => {
                let line = countable.line();
                let range =
                    line.start.map_or_else(|| "integers".into(), |first| format!("{first}.."));
                Some(sentence![&Scalar::from(line.variable.clone()), " in ", range])
            }
            Op::Literal(Value::AllSizes(own)) => {
                Some(crate::derivation::sizes::all_states(own.segment()).into())
            }
            _ => None,
        };
        if space.is_empty() {
            return self.log.steps().iter().find_map(countable);
        }
        let first = space.states().take(SHOWN_STATES).map(|state| self.explainer.state(state));
        let more = if space.len() > SHOWN_STATES {
            format!(", … ({})", space.len())
        } else {
            String::new()
        };
        Some(commas(first).and(more))
    }

    /// The names that a step rests on and that no earlier call returned, in the order of the log.
    fn new_names(&mut self, node: Node) -> Vec<Node> {
        let (mut found, mut pending) = (Vec::new(), vec![node]);
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut self.visited[node.0 as usize], true) {
                let step = self.log.step(node);
                found.extend(matches!(step.op, Op::Define(_)).then_some(node));
                pending.extend(&step.arguments);
            }
        }
        found.into_iter().sorted().collect()
    }

    fn goal(&mut self, goal: &Goal, is_given: bool) {
        for node in self.new_names(goal.node) {
            let Op::Define(name) = &self.log.step(node).op else { continue };
            // The step that names a parameter is that parameter, which the setting has declared.
            let parameter = Value::Number(Scalar::parameter(name));
            if self.log.fact(node).is_ok_and(|fact| fact.value() == parameter) {
                continue;
            }
            self.explainer.rename(node, self.names.define(node, name));
            if (node, goal.kind) != (goal.node, GoalKind::Show) {
                self.print(' ', self.explainer.statement(node));
            }
        }
        let (mark, lead) = match (as_claimed(goal), is_given) {
            (false, _) => ('✗', ""),
            (true, true) => ('○', "given: "),
            (true, false) => ('✓', ""),
        };
        let point = self.log.counterexample(goal.node).map_or(&[][..], |found| &found.point);
        let statement = match goal.verdict {
            _ if goal.kind == GoalKind::Declaration => return,
            None => self.explainer.statement(goal.node),
            Some(Verdict::Undecided) => {
                return self.print('?', "a claim that was left undecided".into());
            }
            Some(Verdict::Refuted) if !point.is_empty() => {
                let values = point.iter().map(|(name, value)| {
                    Term::from(Scalar::from(name.clone())).equals(value.into())
                });
                sentence!["at ", commas(values), ": ", self.explainer.assertion(goal.node, false)]
            }
            Some(verdict) => self.explainer.assertion(goal.node, verdict == Verdict::Proved),
        };
        self.print(mark, sentence![lead, statement]);
    }
}

fn commas(terms: impl Iterator<Item = Term>) -> Sentence {
    terms.map(Sentence::from).reduce(|list, next| sentence![list, ", ", next]).unwrap_or_default()
}

/// For each step, whether its value depends on a truth value that no rule established.
fn rests_on_assertion(log: &Log) -> Vec<bool> {
    let mut asserted: Vec<bool> = Vec::with_capacity(log.steps().len());
    for Step { op, arguments, .. } in log.steps() {
        asserted.push(match op {
            Op::Literal(value) => holds_truth(value),
            // What is left of a loop whose filter let no case through.
            Op::And | Op::Or | Op::Count if arguments.is_empty() => true,
            // A truth value here is part of a state, or has gone into a chain that is checked.
            Op::Entry | Op::StartingAt | Op::Point => false,
            _ if !op.roles().is_empty() => false,
            _ => arguments.iter().any(|argument| asserted[argument.0 as usize]),
        });
    }
    asserted
}

fn holds_truth(value: &Value) -> bool {
    match value {
        Value::Sequence(items) | Value::Set(items) => items.iter().any(holds_truth),
        _ => matches!(value, Value::Truth(_)),
    }
}

/// Whether a step is a value as it was stored, perhaps under a name.
fn is_literal(log: &Log, node: Node) -> bool {
    let step = log.step(node);
    let step = if let Op::Define(_) = step.op { step.arguments.first() } else { None }
        .map_or(step, |&body| log.step(body));
    matches!(step.op, Op::Literal(_))
}

fn as_claimed(goal: &Goal) -> bool {
    match goal.kind {
        GoalKind::Check => goal.verdict == Some(Verdict::Proved),
        GoalKind::Refute => goal.verdict == Some(Verdict::Refuted),
        GoalKind::Declaration | GoalKind::Report | GoalKind::Show => true,
    }
}
