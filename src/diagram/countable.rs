//! A few states of a chain on the integers, with dots for the rest.

use super::{Arrow, Diagram, Node};
use crate::chain::State;
use crate::chain::countable::{Countable, Line, Rows};
use crate::derivation::Term;
use crate::derivation::sentence;
use crate::limits::Budget;
use crate::number::Scalar;
use crate::proof::Counterexample;
use crate::proof::countable::Place;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

const SHOWN: i64 = 5;

/// The first states, or those around the place where a claim fails. `None` if an entry is beyond
/// the limits.
pub(super) fn diagram(
    rows: &Rows,
    target: Option<&Countable>,
    fault: Option<Place>,
) -> Option<Diagram> {
    let shown = window(&rows.line, fault);
    // A state next to those shown lends its moves to the dots, which take all moves beyond.
    let low = Some(shown.start() - 1)
        .filter(|&state| rows.line.contains(state))
        .unwrap_or(*shown.start());
    let high = shown.end() + 1;
    let place = |state: i64| (state.clamp(low, high) - low) as usize;
    let (budget, mut labels) = (Budget::default(), BTreeMap::new());
    for from in low..=high {
        let masses = target.and_then(Countable::masses);
        let mass = masses.map_or(Ok(Scalar::ONE), |masses| masses.weight(from, &budget)).ok()?;
        for (to, chance) in rows.row(from, &budget).ok()? {
            if shown.contains(&from) || shown.contains(&to) {
                let label = labels.entry((place(from), place(to))).or_insert(Scalar::ZERO);
                *label = &*label + &(&mass * &chance);
            }
        }
    }
    let name = |state| if shown.contains(&state) { Term::from(state) } else { Term::Ellipsis };
    let arrow =
        |((from, to), label): (_, Scalar)| Arrow { from, to, label: label.into(), marked: false };
    let mut diagram = Diagram {
        nodes: (low..=high).map(|state| Node { name: name(state), marked: false }).collect(),
        arrows: labels.into_iter().map(arrow).collect(),
        notes: vec![sentence!["Arrows from the dots are those of the next state."]],
    };
    if !matches!(target, None | Some(Countable::Distribution { normalized: true, .. })) {
        diagram.notes.push("The flows are given up to a common factor.".into());
    }
    let node = |state| shown.contains(&state).then(|| place(state) as State);
    let marked = match fault {
        Some(Place::Inflow(state)) => node(state).map(Counterexample::Inflow),
        Some(Place::Pair(from, to)) => node(from)
            .zip(node(to))
            .map(|(from, to)| Counterexample::Pair { from, to, cycle: Vec::new() }),
        Some(Place::Barrier(..) | Place::Escape(_)) | None => None,
    };
    marked.iter().for_each(|counterexample| diagram.mark(counterexample));
    Some(diagram)
}

fn window(line: &Line, fault: Option<Place>) -> RangeInclusive<i64> {
    let from = |first: i64| first..=first + SHOWN - 1;
    let usual = from(line.start.unwrap_or(-SHOWN / 2));
    let (low, high) = match fault {
        Some(Place::Inflow(state)) => (state, state),
        Some(Place::Pair(low, high)) if high - low < SHOWN => (low, high),
        _ => return usual,
    };
    if usual.contains(&low) && usual.contains(&high) {
        return usual;
    }
    from(
        ((low + high).div_euclid(2) - SHOWN / 2)
            .clamp(high - SHOWN + 1, low)
            .max(line.start.unwrap_or(i64::MIN)),
    )
}
