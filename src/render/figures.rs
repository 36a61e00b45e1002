//! Which diagrams a document has.

use crate::chain::{Matrix, Value};
use crate::derivation::{Sentence, Term};
use crate::diagram::{Balance, Diagram};
use crate::proof::{Log, Node};
use crate::sentence;

/// A page has no room for more. `chaincheck draw` takes larger chains.
const MOST_STATES: usize = 12;
const MOST_ARROWS: usize = 56;
/// Balanced flows are drawn only while the eye can compare them.
const MOST_BALANCED_ARROWS: usize = 16;

fn is_small(kernel: &Matrix) -> bool {
    kernel.size() <= MOST_STATES && kernel.stored() <= MOST_ARROWS
}

/// The moves of a declared kernel.
pub(super) fn of_kernel(log: &Log, name: &str, node: Node) -> Option<(Diagram, Sentence)> {
    let Value::Matrix(kernel) = log.fact(node).ok()?.value() else { return None };
    let caption = sentence!["The moves of ", Term::symbol(name), ", with their probabilities."];
    is_small(&kernel).then(|| (Diagram::of_kernel(log.space(), &kernel, None), caption))
}

/// The flows behind a proof of detailed balance, or a counterexample to it or to invariance.
pub(super) fn of_claim(log: &Log, claim: Node) -> Option<(Diagram, Sentence)> {
    let Balance { kernel, masses, detailed, counterexample } = Balance::of(log, claim)?;
    let shows_balance = detailed && kernel.stored() <= MOST_BALANCED_ARROWS;
    if !is_small(&kernel) || !(shows_balance || counterexample.is_some()) {
        return None;
    }
    let mut diagram = Diagram::of_kernel(log.space(), &kernel, Some(&masses));
    counterexample.into_iter().for_each(|counterexample| diagram.mark(counterexample));
    Some((
        diagram,
        "The flow along each move: its probability times the mass that it leaves from.".into(),
    ))
}
