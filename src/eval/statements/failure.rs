//! A claim that does not come out as the file says, traced to the lines where it fails.

use super::{Origin, Session};
use crate::chain::{Matrix, State, Value, Vector};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::eval::errors::{self, codes};
use crate::explain::{Detail, Explainer};
use crate::number::Scalar;
use crate::proof::{Counterexample, Fact, Log, Node, Op, Verdict};
use crate::report::{Claim, Intent};
use itertools::Itertools;
use std::sync::Arc;

const MOST_LABELS: usize = 4;
const MOST_SHARES: usize = 8;

/// A kernel or distribution that a claim is about.
pub(super) struct Subject<T> {
    pub node: Node,
    /// The step that names it, if it is declared.
    declared: Option<Node>,
    pub name: String,
    pub value: Arc<T>,
}

/// The step and name of the declaration that a step stands for.
pub(super) fn declaration(log: &Log, mut node: Node) -> Option<(Node, String)> {
    loop {
        match &log.step(node).op {
            Op::Define(name) => return Some((node, name.to_string())),
            op if op.is_transparent() => node = log.step(node).arguments[0],
            _ => return None,
        }
    }
}

/// A false claim, then the part of it that fails, and so on down.
pub(super) fn failing_parts(log: &Log, claim: Node) -> Vec<Node> {
    let part = |&node: &Node| match (&log.step(node).op, log.fact(node)) {
        (Op::Define(_), _) => Some(log.step(node).arguments[0]),
        (Op::And, Ok(Fact::False(Counterexample::Operand(place)))) => {
            Some(log.step(node).arguments[*place])
        }
        _ => None,
    };
    std::iter::successors(Some(claim), part).collect()
}

impl Session<'_> {
    pub(super) fn failure(&mut self, claim: &Claim, span: Span) -> Option<Diagnostic> {
        let (code, label) = match (claim.intent, claim.decision.verdict) {
            (Intent::Report, _)
            | (Intent::Check, Verdict::Proved)
            | (Intent::Refute, Verdict::Refuted) => return None,
            (_, Verdict::Undecided) => (&codes::UNDECIDED, "neither proved nor refuted"),
            (Intent::Check, Verdict::Refuted) => (&codes::REFUTED, "this is false"),
            (Intent::Refute, Verdict::Proved) => {
                (&codes::NOT_REFUTED, "this is true, so it has no counterexample")
            }
        };
        let mut explainer = Explainer::new(self.prover.log(), Detail::Normal);
        let headline = explainer.claim_headline(claim.node, &claim.written, &claim.decision);
        let automatic = self.origins.values().any(|origin| origin.name == span);
        let label = if automatic {
            "with no claim in the file, `check invariant` is assumed"
        } else {
            label
        };
        let mut failure =
            Diagnostic::new(code, Severity::Failure, headline.to_string()).label(span, label);
        failure.working = explainer.counterexample(claim.node, &claim.decision);
        match claim.decision.verdict {
            Verdict::Refuted => self.trace(claim.node, &mut failure),
            Verdict::Proved => failure = self.offer_check(failure, span),
            Verdict::Undecided => {
                failure.help = claim.decision.undecided.clone().map(|why| why.help)
            }
        }
        Some(failure)
    }

    fn offer_check(&self, failure: Diagnostic, claim: Span) -> Diagnostic {
        let failure = failure.help("if it should hold, write `check` in place of `refute`");
        match self.source[..claim.start as usize].trim_end().strip_suffix("refute") {
            Some(before) => {
                let keyword = Span::new(before.len(), before.len() + "refute".len());
                failure.fix("Write `check`", vec![(keyword, "check".into())])
            }
            None => failure,
        }
    }

    /// Follows a false claim down to the part that fails, and labels the lines behind that.
    fn trace(&mut self, claim: Node, failure: &mut Diagnostic) {
        let path = failing_parts(self.prover.log(), claim);
        let stops = path.iter().filter_map(|node| self.trail.stops.get(node));
        let (bindings, node) = (stops.flatten().cloned().collect_vec(), path[path.len() - 1]);
        let found = match self.prover.log().fact(node) {
            Ok(Fact::False(found)) => Some(found.clone()),
            _ => None,
        };
        if !bindings.is_empty() {
            failure.labels[0].1 = format!("this is false for {}", bindings.join(", "));
        }
        match self.prover.log().step(node).op {
            Op::Compare(_) => {
                self.label_sides(node, found, failure);
                make_way_for_sides(failure, &bindings);
            }
            _ => found.into_iter().for_each(|found| self.label_chain(node, &found, failure)),
        }
    }

    fn label_sides(
        &self,
        comparison: Node,
        found: Option<Counterexample>,
        failure: &mut Diagnostic,
    ) {
        let (log, Some(spans)) = (self.prover.log(), self.trail.sides.get(&comparison)) else {
            return;
        };
        let places =
            if let Some(Counterexample::Entry(places)) = found { places } else { Vec::new() };
        let sides = log
            .step(comparison)
            .arguments
            .iter()
            .filter_map(|&side| Some(log.fact(side).ok()?.value()));
        let sides = sides.collect_vec();
        let by_state = sides
            .iter()
            .any(|side| matches!(side, Value::Vector(_) | Value::Matrix(_) | Value::Table(_)));
        let place = |&place: &usize| match by_state {
            true => errors::state(&self.space.states, place as State),
            false => (place + 1).to_string(),
        };
        let at = places.iter().map(place).join(", ");
        for (side, &span) in sides.iter().zip(spans) {
            let text = match (part(side, &places), places.len()) {
                (None, _) => continue,
                (Some(Value::Number(number)), 0) => errors::number(&number),
                (Some(whole), 0) => errors::value(&whole),
                (Some(entry), _) if by_state => format!("{} at ({at})", errors::value(&entry)),
                (Some(entry), _) => format!("{} in place {at}", errors::value(&entry)),
            };
            if text.split(" ≈").next() != self.source.get(span.range()) {
                failure.labels.push((span, text));
            }
        }
    }

    fn subject<T>(
        &self,
        node: Node,
        unnamed: &str,
        read: fn(Value) -> Option<Arc<T>>,
    ) -> Option<Subject<T>> {
        let log = self.prover.log();
        let (declared, name) = declaration(log, node).unzip();
        let value = read(log.fact(node).ok()?.value())?;
        Some(Subject { node, declared, name: name.unwrap_or_else(|| unnamed.to_owned()), value })
    }

    fn label_chain(&mut self, claim: Node, found: &Counterexample, failure: &mut Diagnostic) {
        let arguments = self.prover.log().step(claim).arguments.clone();
        if let Counterexample::Countable(place) = *found {
            return self.label_countable(arguments[0], place, failure);
        }
        let matrix = |value| if let Value::Matrix(matrix) = value { Some(matrix) } else { None };
        let vector = |value| if let Value::Vector(vector) = value { Some(vector) } else { None };
        let Some(kernel) =
            arguments.first().and_then(|&node| self.subject(node, "the kernel", matrix))
        else {
            return;
        };
        let law = arguments.get(1).and_then(|&node| self.subject(node, "the distribution", vector));
        let into = |to: State| kernel.value.column(to).map(move |(from, _)| (from, to));
        let (moves, masses) = match (found, &law) {
            (&Counterexample::Inflow(to), Some(law)) => {
                let flows = into(to).filter(|&(from, _)| !law.value.weight(from).is_zero());
                (flows.take(MOST_LABELS).collect_vec(), vec![to])
            }
            (&Counterexample::Pair { from, to, .. }, _) => {
                (vec![(from, to), (to, from)], vec![from, to])
            }
            (&Counterexample::Column(to), _) => {
                (into(to).take(MOST_LABELS).collect_vec(), Vec::new())
            }
            _ => (Vec::new(), Vec::new()),
        };
        self.label_moves(&kernel, &moves, failure);
        if let Some(law) = &law {
            self.label_masses(law, &masses, failure);
            self.advise_on_balance(&kernel, law, found, failure);
        } else if let Counterexample::Periodic(_) = found {
            let name = if kernel.declared.is_some() { &kernel.name } else { "K" };
            failure.help = Some(format!(
                "`lazy({name})` has the same invariant distributions, and is aperiodic"
            ));
        }
    }

    pub(super) fn origin<T>(&self, subject: &Subject<T>) -> Option<&Origin> {
        self.origins.get(&subject.declared?)
    }

    fn label_moves(
        &mut self,
        kernel: &Subject<Matrix>,
        moves: &[(State, State)],
        failure: &mut Diagnostic,
    ) {
        let Some((node, origin)) =
            kernel.declared.and_then(|node| self.origins.remove_entry(&node))
        else {
            return;
        };
        for &(from, to) in moves {
            let row = origin
                .plan
                .as_ref()
                .and_then(|plan| self.run(|machine| plan.row(machine, from)).ok());
            let moves = row.into_iter().flat_map(|row| row.moves).filter(|step| step.to == to);
            let mut given = moves.map(|step| (step.span, step.weight)).collect_vec();
            let cell =
                origin.cells.get(from as usize).and_then(|row| row.get(to as usize)).copied();
            let whole =
                if origin.plan.is_some() { origin.name } else { self.first_line(origin.body) };
            let name = |state| errors::state(&self.space.states, state);
            let entry = kernel.value.get(from, to);
            if given.is_empty() {
                given.push((cell.unwrap_or(whole), entry.clone()));
            }
            let text = format!("{}({}, {})", kernel.name, name(from), name(to));
            label_shares(failure, &text, entry, given);
        }
        self.origins.insert(node, origin);
    }

    fn label_masses(&self, law: &Subject<Vector>, states: &[State], failure: &mut Diagnostic) {
        let Some(origin) = self.origin(law) else { return };
        for &state in states {
            let (name, mass) =
                (errors::state(&self.space.states, state), errors::exact(&law.value.get(state)));
            let name =
                name.strip_prefix('(').and_then(|name| name.strip_suffix(')')).unwrap_or(&name);
            add_label(
                failure,
                self.first_line(origin.mass(state)),
                format!("{}({name}) = {mass}", law.name),
            );
        }
    }
}

/// A label inside another is hard to read, so the sides of a claim speak for it.
fn make_way_for_sides(failure: &mut Diagnostic, bindings: &[String]) {
    if let [(claim, _), (side, text), ..] = &mut failure.labels[..]
        && claim.to(*side) == *claim
    {
        if !bindings.is_empty() {
            *text += &format!(", for {}", bindings.join(", "));
        }
        failure.labels.remove(0);
    }
}

/// Labels each place that gives moves of one entry, with its share if there are several.
pub(super) fn label_shares(
    failure: &mut Diagnostic,
    name: &str,
    entry: &Scalar,
    moves: Vec<(Span, Scalar)>,
) {
    let total: Scalar = moves.iter().map(|(_, weight)| weight).sum();
    let places = moves.into_iter().into_group_map();
    for (span, weights) in places.iter().sorted_by_key(|(span, _)| **span).take(MOST_SHARES) {
        let mut text = format!("{name} = {}", errors::exact(entry));
        // Under `~` the weights are in proportion to the shares.
        if let (2.., Some(scale)) = (places.len(), entry.over(&total)) {
            text += &format!(
                " ({} from here)",
                errors::exact(&(&weights.iter().sum::<Scalar>() * &scale))
            );
        }
        add_label(failure, *span, text);
    }
}

/// Labels at one place are joined.
fn add_label(failure: &mut Diagnostic, span: Span, text: String) {
    match failure.labels.iter_mut().skip(1).find(|label| label.0 == span) {
        Some(label) => label.1 += &format!(", {text}"),
        None => failure.labels.push((span, text)),
    }
}

/// The item of a value that these places lead to. A whole matrix is too large for a label.
fn part(value: &Value, places: &[usize]) -> Option<Value> {
    match (value, places) {
        (Value::Matrix(matrix), &[i, j]) => Some(matrix.get(i as State, j as State).clone().into()),
        (Value::Vector(vector), &[i]) => Some(vector.get(i as State).into()),
        (Value::Matrix(_), _) => None,
        (_, []) => Some(value.clone()),
        (_, [first, later @ ..]) => part(value.items()?.get(*first)?, later),
    }
}
