//! Digits that are proved by bounds: how the bounds arise, and why they settle the question.

use super::countable::window;
use super::estimates;
use super::prelude::*;
use super::working::statement::clause;
use crate::chain::bounds::{Bounds, Kind};
use crate::derivation::digits::{outward, outward_until};
use crate::number::{Interval, Signs};
use crate::proof::bounds::Bounded;
use crate::proof::{Checker, Fact};
use crate::solve::Solver;
use std::collections::BTreeSet;

/// How many steps behind one result are looked at.
const MOST_STEPS: usize = 200;

fn bounded<'a>(log: LogView<'a>, node: Node) -> Option<&'a Bounded> {
    log.fact(node).ok()?.bounded()
}

/// Whether a step is bounded, or is settled by bounds on its operands.
pub fn rests_on_bounds(log: LogView, node: Node) -> bool {
    log.step(node).bits.is_some()
        || log.operands(node).iter().any(|&operand| bounded(log, operand).is_some())
}

pub fn interval_of(log: LogView, node: Node) -> Option<Interval> {
    bounded(log, node)?.bounds.as_ref()?.at(&[])
}

/// A short decimal that is at least this number.
pub fn at_most(number: &Scalar) -> Term {
    let [_, hi] = outward(&Interval::between(Scalar::ZERO, number.clone()));
    Term::Decimal(hi)
}

/// Whether a step is the exact value, at one start, of a vector that was never solved for.
fn is_solved_for_its_start(log: LogView, node: Node) -> bool {
    let facts = log.step(node).arguments.iter().filter_map(|&argument| log.fact(argument).ok());
    let facts: Vec<_> = facts.collect();
    log.step(node).bits.is_none()
        && crate::proof::bounds::one_start::vector_read(log.op(node), &facts, log.space().len())
            .is_some()
}

pub fn from_bounds(page: &mut Page, node: Node) -> Outcome {
    let log = page.log;
    if *log.op(node) == Op::MixingTime {
        return mixing_time(page, node);
    } else if matches!(log.value_of(node)?, Value::Infinity) {
        return estimates::infinite_time(page, node);
    } else if is_solved_for_its_start(log, node) {
        return page.close_with(
            "Condition on the first step. This gives a linear equation for each state that the \
             chain can reach from its start. They were solved exactly, one communicating class at \
             a time, beginning with the classes that are reached last.",
        );
    }
    if bounded(log, node).is_some_and(|x| x.kind != Kind::List && x.bounds.is_none()) {
        return Ok(());
    }
    let results = if bounded(log, node).is_some() { &[node][..] } else { log.operands(node) };
    let mut methods = 0;
    for step in unseen_steps(page, node) {
        if methods < page.detail.at_most(FEW) && page.wrote(|page| method(page, step))? {
            methods += 1;
            let is_result = results.iter().any(|&result| log.definition(result) == step);
            if let Some(interval) = interval_of(log, step).filter(|_| !is_result) {
                page.display(page.names.of(step).within(&interval));
            }
        }
        page.note_seen(Topic::Node(step), step);
    }
    // What is printed must itself settle the question.
    let mut known: Vec<_> = results.iter().map(|&result| known_bounds(log, result)).collect();
    for (place, &result) in results.iter().enumerate().take(page.detail.at_most(FEW)) {
        let Some(interval) = interval_of(log, result) else { continue };
        let (printed, ends) = outward_until(&interval, |wider| {
            let mut sides = known.clone();
            sides[place] = Some(wider.clone());
            settles(log, node, &sides)
        });
        known[place] = Some(printed);
        page.display(page.names.of(result).enclosed(ends));
    }
    conclude(page, node)
}

/// The bounds on a number, which meet if it is a fraction.
fn known_bounds(log: LogView, node: Node) -> Option<Interval> {
    let exact = || log.number(node).ok()?.enclose(4096, &allowance(50)).ok()?;
    interval_of(log, node).or_else(exact)
}

/// Whether these bounds on its operands give a step its result.
fn settles(log: LogView, node: Node, sides: &[Option<Interval>]) -> bool {
    let Ok(result) = log.value_of(node) else { return true };
    match (log.op(node), sides) {
        (&Op::Compare(signs), [Some(x), Some(y)]) => (x - y).has_signs(signs).is_some(),
        (op @ (Op::Round | Op::Floor | Op::Ceil), [Some(x), ..]) => {
            [x.lo(), x.hi()].into_iter().all(|end| {
                let (end, budget) = (Fact::from(end.clone()), Budget::default());
                let digits = log.operands(node).get(1).and_then(|&digits| log.fact(digits).ok());
                let arguments: Vec<_> = [&end].into_iter().chain(digits).collect();
                Checker::new(log.space(), &mut Solver, &budget)
                    .apply(op, &arguments)
                    .is_ok_and(|found| found.value() == result)
            })
        }
        _ => true,
    }
}

/// The steps with bounds that this one rests on and that the reader has not seen, in order.
fn unseen_steps(page: &Page, node: Node) -> BTreeSet<Node> {
    let (log, mut found, mut pending) = (page.log, BTreeSet::new(), vec![node]);
    for _ in 0..MOST_STEPS {
        let Some(step) = pending.pop() else { break };
        if step == node || (bounded(log, step).is_some() && !page.has_seen(&Topic::Node(step))) {
            found.extend(log.step(step).bits.filter(|&bits| bits > 0).map(|_| step));
            pending.extend(log.operands(step).iter().rev());
        }
    }
    found
}

/// Says how a step finds bounds of its own. One that only carries bounds through arithmetic needs nothing.
fn method(page: &mut Page, node: Node) -> Outcome {
    let log = page.log;
    let is_passage = |&step: &Node| {
        let is_matrix = bounded(log, step).is_some_and(|x| x.kind.dimensions() == Some(2));
        is_matrix && matches!(log.op(log.definition(step)), Op::Power | Op::Transition)
    };
    let unbounded = |step: &&Node| bounded(log, **step).is_some_and(|x| x.bounds.is_none());
    let behind = log.operands(node).iter().filter(unbounded).copied().find(is_passage);
    match log.op(node) {
        Op::SpectralGap | Op::AbsoluteGap => super::long_run::gaps::bounded_gap(page, node),
        Op::Extinction => super::branching::bounded_extinction(page, node),
        op if *op == Op::TransitionEntry || window::is_on_endless_path(log, node) => {
            window::stopped_far_out(page, node)
        }
        _ if estimates::has_estimates(log, node) => estimates::method(page, node),
        Op::Probability | Op::PathMean | Op::PathVariance if is_about_rates(log, node) => {
            let carry =
                "Carry the law of the chain from each time that the question names to the next";
            uniformised(page, node, carry.into());
            Ok(())
        }
        Op::Evolve | Op::Transition => rounded_steps(page, node, node),
        Op::Power if is_passage(&node) => rounded_steps(page, node, node),
        Op::Entry | Op::Multiply if let Some(power) = behind => rounded_steps(page, node, power),
        _ => Ok(()),
    }
}

const ROUNDED_DOWN: &str = "Each product is worked in integers to a fixed number of binary places, \
    and rounded down. So no probability comes out too large, and as the true ones sum to 1, the \
    mass that is missing bounds the sum of their errors.";

fn uniformised(page: &mut Page, node: Node, task: Sentence) {
    let (rate, time) = (page.names.letter(&["c", "Λ"]), page.names.letter(&["t", "s"]));
    let how = sentence![
        "If no state is left at a rate above ",
        &rate,
        ", then in a time ",
        &time,
        " the chain takes a Poisson number of steps of the uniformised chain, with mean ",
        rate.times(time),
        ". "
    ];
    match page.note_seen(Topic::Uniformisation, node) {
        true => page.say(sentence![task, ", by uniformisation. ", how, ROUNDED_DOWN]),
        false => page.say(sentence![task, ", by uniformisation as above."]),
    }
}

fn is_about_rates(log: LogView, question: Node) -> bool {
    let mut parts = log.operands(question).iter().filter_map(|&part| log.fact(part).ok()?.random());
    parts.any(|part| part.is_continuous())
}

/// The bounds of a step that takes a chain through the steps of a power.
fn rounded_steps(page: &mut Page, node: Node, power: Node) -> Outcome {
    let name = page.names.of(power);
    if *page.log.op(page.log.definition(power)) == Op::Transition {
        uniformised(page, node, sentence!["Bound ", name]);
    } else if page.note_seen(Topic::RoundingDown, node) {
        let why = " are far longer than is needed. ";
        page.say(sentence!["The exact entries of ", name, why, ROUNDED_DOWN]);
    } else {
        page.say(sentence!["Again ", name, " is found with each product rounded down."]);
    }
    match bounded(page.log, node).and_then(|x| x.bounds.as_deref()) {
        Some(Bounds::Vector(x)) if let Some(lost) = &x.spread => {
            page.say(sentence!["Here at most ", at_most(lost), " is missing."]);
        }
        Some(Bounds::Matrix(x)) => {
            page.say(sentence!["Here at most ", at_most(&x.radius), " is missing from any row."]);
        }
        _ => {}
    }
    Ok(())
}

/// Why the bounds that the reader has seen give the result of a step.
fn conclude(page: &mut Page, node: Node) -> Outcome {
    let log = page.log;
    let is_number = log.operands(node).iter().any(|&operand| interval_of(log, operand).is_some());
    let value = printed_value(page, node);
    match (log.op(node), log.failure(node)?) {
        (Op::Round, _) if is_number => {
            page.close_with(sentence!["Every number between these bounds rounds to ", value, "."])
        }
        (Op::Round, _) => page.close_with("For each entry, both bounds round to the same decimal."),
        (Op::Floor | Op::Ceil, _) => {
            let name = if *log.op(node) == Op::Floor { "floor" } else { "ceiling" };
            page.close_with(sentence![
                "Every number between these bounds has ",
                name,
                " ",
                value,
                "."
            ])
        }
        (Op::Compare(_), Some(Counterexample::Entry(places))) => {
            let states = places.iter().map(|&state| page.notation.state(state as State));
            let at = Sentence::joined(states, ", ");
            page.close_with(sentence!["The bounds on the two sides do not meet at ", at, "."])
        }
        (&Op::Compare(signs), _) => {
            let holds = log.truth(node)?;
            match signs {
                Signs::Zero | Signs::NonZero if holds == (signs == Signs::NonZero) => {
                    page.close_with("The bounds keep the two sides apart.")
                }
                _ => page.close_with(sentence!["So ", clause(&page.names, node, holds), "."]),
            }
        }
        _ => Ok(()),
    }
}

fn mixing_time(page: &mut Page, node: Node) -> Outcome {
    let [kernel, epsilon] = page.log.arguments(node)?;
    let (kernel, epsilon) = (page.names.of(kernel), page.log.number(epsilon)?);
    let d = super::long_run::mixing::define_distance(
        page,
        &kernel,
        "the invariant distribution".into(),
        &epsilon,
    );
    let Ok(steps) = page.log.natural(node) else {
        return page
            .close_with("The chain is periodic, and its period keeps the distance above that.");
    };
    page.say(sentence![
        "The powers are found by repeated squaring. ",
        ROUNDED_DOWN,
        " Those bounds give"
    ]);
    let at = |steps: u64, relation| {
        d.clone().call([Term::from(steps as i64)]).related(relation, (&epsilon).into())
    };
    let before = steps.checked_sub(1).map(|steps| at(steps, Relation::Greater));
    page.display(Term::Commas(
        before.into_iter().chain([at(steps, Relation::LessOrEqual)]).collect(),
    ));
    Ok(())
}
