//! Which diagrams a document has.

use crate::chain::Value;
use crate::derivation::sentence;
use crate::derivation::{Sentence, Term};
use crate::diagram::{Balance, Diagram, moves, plain};
use crate::proof::{Log, Node};
use crate::report::Figure;

/// A page has no room for more. `chaincheck draw` takes larger chains.
const MOST_STATES: usize = 12;
const MOST_ARROWS: usize = 56;
/// Balanced flows are drawn only while the eye can compare them.
const MOST_BALANCED_ARROWS: usize = 16;
const LONGEST_FLOW: usize = 16;

fn is_rates(log: &Log, kernel: Node) -> bool {
    log.fact(kernel).is_ok_and(|fact| fact.is_rates())
}

fn flows(log: &Log, kernel: Node) -> Sentence {
    let noun = if is_rates(log, kernel) { "rate" } else { "probability" };
    format!("The flow along each move: its {noun} times the mass that it leaves from.").into()
}

/// Of a countable chain only a few states are drawn.
fn is_within(kernel: &Value, arrows: usize) -> bool {
    match kernel {
        Value::Matrix(kernel) => kernel.size() <= MOST_STATES && kernel.stored() <= arrows,
        _ => true,
    }
}

/// The moves of a declared kernel.
pub(super) fn of_kernel(log: &Log, name: &str, node: Node) -> Option<(Diagram, Sentence)> {
    let kernel = log.fact(node).ok().map(moves).filter(|kernel| is_within(kernel, MOST_ARROWS))?;
    let labels = if is_rates(log, node) { "rates" } else { "probabilities" };
    let caption = sentence!["The moves of ", Term::symbol(name), ", with their ", labels, "."];
    Some((Diagram::of(log.space(), &kernel, None, None)?, caption))
}

/// What a `figure` statement asks for.
pub(super) fn asked(log: &Log, figure: &Figure, name: Term) -> Option<(Diagram, Sentence)> {
    let value = |node| log.fact(node).ok().map(moves);
    let masses = figure.masses.and_then(value);
    let caption = match masses {
        Some(_) => flows(log, figure.kernel),
        None => sentence!["The transition diagram of ", name, "."],
    };
    Some((Diagram::of(log.space(), &value(figure.kernel)?, masses.as_ref(), None)?, caption))
}

/// The flows behind a proof of detailed balance, or a counterexample to it or to invariance.
pub(super) fn of_claim(log: &Log, claim: Node) -> Option<(Diagram, Sentence)> {
    let Balance { kernel, masses, detailed, counterexample } = Balance::of(log, claim)?;
    let arrows = counterexample.map(|_| MOST_ARROWS).or(detailed.then_some(MOST_BALANCED_ARROWS))?;
    if !is_within(&kernel, arrows) {
        return None;
    }
    let diagram = Diagram::of(log.space(), &kernel, Some(&masses), counterexample)?;
    if diagram.arrows.iter().any(|arrow| plain(&arrow.label).chars().count() > LONGEST_FLOW) {
        return None;
    }
    Some((diagram, flows(log, log.step(claim).arguments[0])))
}
