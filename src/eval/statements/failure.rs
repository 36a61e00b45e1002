//! A claim that does not come out as the file says, traced to the lines where it fails.

use super::origin::{MoveSource, Origin, Origins, declaration, declared_name};
use super::{Evaluator, advice, faulty_rows};
use crate::chain::{State, Value, Vector};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::eval::errors::{self, codes};
use crate::number::Scalar;
use crate::proof::countable::Place;
use crate::proof::{Counterexample, Fact, Log, Node, Op, Verdict};
use crate::report::{Claim, Intent};
use itertools::Itertools;

const MOST_LABELS: usize = 4;
const MOST_SHARES: usize = 8;
/// On a countable space, moves into a state are labelled from at most this far.
const NEAR: i64 = 4;

/// A kernel or distribution that a claim is about.
pub struct Subject<'a> {
    pub node: Node,
    pub name: String,
    pub origin: Option<&'a Origin>,
    pub value: Value,
}

pub fn of_claim(
    eval: &mut Evaluator,
    origins: &Origins,
    claim: &Claim,
    draws: Vec<(Span, String)>,
    span: Span,
) -> Option<Diagnostic> {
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
    let mut explainer = eval.explainer();
    let headline = explainer.claim_headline(claim.node, &claim.written, &claim.decision);
    let assumed = "with no claim in the file, `check invariant` is assumed";
    let label = if origins.values().any(|origin| origin.name == span) { assumed } else { label };
    let mut failure =
        Diagnostic::new(code, Severity::Failure, headline.to_string()).label(span, label);
    failure.working = explainer.counterexample(claim.node, &claim.decision);
    match claim.decision.verdict {
        Verdict::Refuted if claim.runs.is_empty() => trace(eval, origins, claim.node, &mut failure),
        Verdict::Refuted => {
            failure.working.extend(claim.runs.iter().cloned());
            failure.labels.extend(draws);
        }
        Verdict::Undecided => failure.help = claim.decision.undecided.clone().map(|why| why.help),
        Verdict::Proved => {
            failure = failure.help("if it should hold, write `check` in place of `refute`");
            if let Some(before) =
                eval.source[..span.start as usize].trim_end().strip_suffix("refute")
            {
                let keyword = Span::new(before.len(), before.len() + "refute".len());
                failure = failure.fix("Write `check`", vec![(keyword, "check".into())]);
            }
        }
    }
    Some(failure)
}

/// A false claim, then the part of it that fails, and so on down.
pub fn failing_parts(log: &Log, claim: Node) -> Vec<Node> {
    let part = |&node: &Node| match (&log.step(node).op, log.fact(node)) {
        (Op::Define(_), _) => Some(log.step(node).arguments[0]),
        (Op::And, Ok(Fact::False(Counterexample::Operand(place)))) => {
            Some(log.step(node).arguments[*place])
        }
        _ => None,
    };
    std::iter::successors(Some(claim), part).collect()
}

/// Follows a false claim down to the part that fails, and labels the lines behind that.
fn trace(eval: &mut Evaluator, origins: &Origins, claim: Node, failure: &mut Diagnostic) {
    let (log, path) = (eval.prover.log(), failing_parts(eval.prover.log(), claim));
    let stops = path.iter().filter_map(|node| eval.trail.stops.get(node));
    let (bindings, node) = (stops.flatten().join(", "), path[path.len() - 1]);
    let found =
        if let Ok(Fact::False(found)) = log.fact(node) { Some(found.clone()) } else { None };
    if !bindings.is_empty() {
        failure.labels[0].1 = format!("this is false for {bindings}");
    }
    let subject = |place, unnamed: &str| {
        let node = *log.step(node).arguments.get(place)?;
        let (declared, name) = (declaration(log, node), declared_name(eval, node));
        let (origin, value) =
            (declared.and_then(|node| origins.get(&node)), log.fact(node).ok()?.value());
        Some(Subject { node, name: name.unwrap_or_else(|| unnamed.to_owned()), origin, value })
    };
    if let Op::Compare(_) = log.step(node).op {
        let places =
            if let Some(Counterexample::Entry(places)) = &found { &places[..] } else { &[] };
        failure.labels.extend(label_sides(eval, node, places).unwrap_or_default());
        make_way_for_sides(failure, &bindings);
    } else if let Some((found, kernel)) = found.zip(subject(0, "the kernel")) {
        let law = subject(1, "the distribution");
        label_chain(eval, &kernel, law.as_ref(), &found, failure);
    }
}

/// The value of each side of a comparison, at the places where they differ.
fn label_sides(
    eval: &Evaluator,
    comparison: Node,
    places: &[usize],
) -> Option<Vec<(Span, String)>> {
    let (log, spans) = (eval.prover.log(), eval.trail.sides.get(&comparison)?);
    let arguments = log.step(comparison).arguments.iter();
    let sides = arguments.filter_map(|&side| Some(log.fact(side).ok()?.value())).collect_vec();
    let by_state = sides
        .iter()
        .any(|side| matches!(side, Value::Vector(_) | Value::Matrix(_) | Value::Table(_)));
    let place = |&place: &usize| match by_state {
        true => errors::state(&eval.space.states, place as State),
        false => (place + 1).to_string(),
    };
    let at = places.iter().map(place).join(", ");
    let label = |(side, &span): (&Value, &Span)| {
        let text = match (part(side, places)?, places.len()) {
            (Value::Number(number), 0) => errors::number(&number),
            (whole, 0) => errors::value(&whole),
            (entry, _) if by_state => format!("{} at ({at})", errors::value(&entry)),
            (entry, _) => format!("{} in place {at}", errors::value(&entry)),
        };
        (text.split(" ≈").next() != eval.source.get(span.range())).then_some((span, text))
    };
    Some(sides.iter().zip(spans).filter_map(label).collect())
}

/// A label inside another is hard to read, so the labels of the sides replace that of the claim.
fn make_way_for_sides(failure: &mut Diagnostic, bindings: &str) {
    if let [(claim, _), (side, text), ..] = &mut failure.labels[..]
        && claim.to(*side) == *claim
    {
        if !bindings.is_empty() {
            *text += &format!(", for {bindings}");
        }
        failure.labels.remove(0);
    }
}

fn label_chain(
    eval: &mut Evaluator,
    kernel: &Subject,
    law: Option<&Subject>,
    found: &Counterexample,
    failure: &mut Diagnostic,
) {
    let masses =
        law.and_then(
            |law| if let Value::Vector(masses) = &law.value { Some(&**masses) } else { None },
        );
    for (from, to) in entries_behind(found, &kernel.value, masses) {
        label_entry(eval, kernel, from, to, failure);
    }
    if let Some((law, masses)) = law.zip(masses) {
        let states = match *found {
            Counterexample::Inflow(to) => vec![to],
            Counterexample::Pair { from, to, .. } => vec![from, to],
            _ => Vec::new(),
        };
        for (origin, state) in law.origin.into_iter().cartesian_product(states) {
            let name = errors::state(&eval.space.states, state);
            let name =
                name.strip_prefix('(').and_then(|name| name.strip_suffix(')')).unwrap_or(&name);
            let text = format!("{}({name}) = {}", law.name, errors::exact(&masses.get(state)));
            add_label(failure, eval.first_line(origin.mass(state)), text);
        }
        advice::on_balance(
            eval,
            kernel,
            law,
            matches!(found, Counterexample::Pair { .. }),
            failure,
        );
    } else if let Counterexample::Periodic(_) = found {
        let name = declaration(eval.prover.log(), kernel.node).map_or("K", |_| &kernel.name);
        failure.help =
            Some(format!("`lazy({name})` has the same invariant distributions, and is aperiodic"));
    }
}

/// The entries that a counterexample is made of, as pairs of the numbers of states.
fn entries_behind(
    found: &Counterexample,
    kernel: &Value,
    masses: Option<&Vector>,
) -> Vec<(i64, i64)> {
    match (found, kernel) {
        (&Counterexample::Inflow(to) | &Counterexample::Column(to), Value::Matrix(matrix)) => {
            let flows = |from: &State| masses.is_none_or(|masses| !masses.weight(*from).is_zero());
            let sources = matrix.column(to).map(|(from, _)| from).filter(flows);
            sources.take(MOST_LABELS).map(|from| (from.into(), to.into())).collect()
        }
        (&Counterexample::Pair { from, to, .. }, _) => {
            vec![(from.into(), to.into()), (to.into(), from.into())]
        }
        (&Counterexample::Countable(place), _) => match place {
            Place::Inflow(to) => (to - NEAR..=to + NEAR).map(|from| (from, to)).collect(),
            Place::Pair(i, j) => vec![(i, j), (j, i)],
            Place::Barrier(from, to) => vec![(from, to)],
            Place::Escape(_) => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// Labels each place that gives moves of one entry, with its share if there are several.
fn label_entry(
    eval: &mut Evaluator,
    kernel: &Subject,
    from: i64,
    to: i64,
    failure: &mut Diagnostic,
) -> Option<()> {
    let origin = kernel.origin?;
    let entry = match &kernel.value {
        Value::Matrix(matrix) => matrix.get(from as State, to as State).clone(),
        Value::Countable(own) if own.line().contains(from) => {
            own.rows()?.entry(from, to, eval.budget).ok()?
        }
        _ => return None,
    };
    let moves = origin.moves(eval, from, Some(to));
    let ends = [from, to].map(|end| errors::numbered(&eval.space, end)).join(", ");
    let text = format!("{}({ends}) = {}", kernel.name, errors::exact(&entry));
    if moves.is_empty() && eval.space.line.is_none() {
        let cell = origin.cells.get(from as usize).and_then(|row| row.get(to as usize));
        let whole = if let MoveSource::Computed = origin.moves {
            eval.first_line(origin.body)
        } else {
            origin.name
        };
        add_label(failure, cell.copied().unwrap_or(whole), text.clone());
    }
    // Under `~` the weights are in proportion to the shares.
    let (places, total) =
        (faulty_rows::by_place(&moves), moves.iter().map(|own| &own.weight).sum::<Scalar>());
    let scale = entry.over(&total).filter(|_| places.len() > 1);
    for (span, _, weight) in places.take(MOST_SHARES) {
        let share = scale
            .as_ref()
            .map(|scale| format!(" ({} from here)", errors::exact(&(&weight * scale))));
        add_label(failure, span, text.clone() + &share.unwrap_or_default());
    }
    Some(())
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
