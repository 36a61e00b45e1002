//! How the entries of a matrix arise from those of others: reversals, flows, lazy and stopped chains.

use super::Explainer;
use super::balance::flow;
use super::notation::{NamedMatrix, NamedVector};
use super::page::{FEW, Written};
use crate::chain::State;
use crate::derivation::Term;
use crate::number::Scalar;
use crate::proof::{Node, Op};
use crate::sentence;

/// A row and a column.
pub(super) type Place = (State, State);

/// A matrix with up to this many entries that are not 0 has them all worked out.
const WORKED_ENTRIES: usize = 4;

impl Explainer<'_> {
    /// The rule that gives a matrix, worked out at one place or at its first few.
    pub(super) fn matrix_entries(&mut self, node: Node, place: Option<Place>) -> Written {
        match self.op(node) {
            Op::Metropolis | Op::Barker => self.accept_or_stay(node, place),
            Op::Gibbs => self.gibbs(node, place),
            Op::Flow | Op::Reverse | Op::Additive | Op::Multiplicative => {
                self.built_from_flows(node, place)
            }
            Op::Lazy => self.lazy(node, place),
            Op::Stopped => self.stopped(node),
            _ => self.matrix_algebra(node, place),
        }
    }

    /// The place that is asked for, or else the first entries that are not 0.
    pub(super) fn sample_places(
        &self,
        matrix: &NamedMatrix,
        place: Option<Place>,
        most: usize,
    ) -> Vec<Place> {
        if let Some(place) = place {
            return vec![place];
        }
        if self.page.traced == Some(matrix.node) {
            return matrix
                .value
                .states()
                .take(self.at_most(FEW))
                .map(|state| (state, state))
                .collect();
        }
        let matrix = &matrix.value;
        let most = if matrix.stored() <= self.at_most(WORKED_ENTRIES) { usize::MAX } else { most };
        matrix
            .states()
            .flat_map(|from| matrix.successors(from).map(move |to| (from, to)))
            .take(most)
            .collect()
    }

    pub(super) fn other_entries(
        &mut self,
        matrix: &NamedMatrix,
        place: Option<Place>,
        shown: usize,
    ) {
        if place.is_none() && shown < matrix.value.stored() {
            self.say("The other entries are found in the same way.");
        }
    }

    /// Works out entries of a result by a formula for each.
    pub(super) fn worked_entries(
        &mut self,
        result: &NamedMatrix,
        place: Option<Place>,
        formula: impl Fn(&Self, State, State) -> Written<Term>,
    ) -> Written {
        let places = self.sample_places(result, place, FEW);
        for &(from, to) in &places {
            self.line("", self.answer(Some(result.at(from, to)), formula(self, from, to)?)?);
        }
        self.other_entries(result, place, places.len());
        Ok(())
    }

    fn built_from_flows(&mut self, node: Node, place: Option<Place>) -> Written {
        let [kernel, target] = self.arguments(node)?;
        let (kernel, pi) = (self.matrix(kernel)?, self.vector(target)?);
        self.abbreviate(node)?;
        let (result, (i, j), star) =
            (self.named_matrix(node)?, self.state_letters(), kernel.name.clone().star());
        let reversal = pi.of([&j]).times(kernel.of([&j, &i])).over(pi.of([&i]));
        let with_reversal = sentence![
            " its time reversal ",
            star.clone().call([i.clone(), j.clone()]).equals(reversal.clone())
        ];
        let backwards = |from, to| {
            let name = kernel
                .name
                .clone()
                .star()
                .call([from, to].map(|state| kernel.notation.state(state)));
            reversed(&kernel, &pi, from, to)
                .value()
                .map_or(Term::Ellipsis, |value| name.known(value))
        };
        match self.op(node) {
            Op::Flow => {
                let formula = result.of([&i, &j]).equals(pi.of([&i]).times(kernel.of([&i, &j])));
                self.say(sentence![
                    "The flow from ",
                    i,
                    " to ",
                    j,
                    " is the chance of seeing that move: ",
                    formula,
                    "."
                ]);
                self.worked_entries(&result, place, |_, from, to| Ok(flow(&kernel, &pi, from, to)))
            }
            Op::Reverse => {
                self.say(sentence![
                    "Run backwards in equilibrium, the chain moves from ",
                    &i,
                    " to ",
                    &j,
                    " as often as it went from ",
                    &j,
                    " to ",
                    &i,
                    ": ",
                    result.of([&i, &j]).equals(reversal),
                    ". The rows sum to 1 because ",
                    &pi.name,
                    " is invariant."
                ]);
                self.worked_entries(&result, place, |_, from, to| {
                    Ok(reversed(&kernel, &pi, from, to))
                })
            }
            Op::Additive => {
                let formula =
                    result.name.clone().equals(kernel.name.clone().plus(star).over(2.into()));
                self.say(sentence![
                    "Toss a fair coin between a step of ",
                    &kernel.name,
                    " and a step of",
                    with_reversal,
                    ", so that ",
                    formula,
                    "."
                ]);
                self.worked_entries(&result, place, |_, from, to| {
                    Ok(kernel.at(from, to).plus(backwards(from, to)).over(2.into()))
                })
            }
            _ => {
                let formula = result.name.clone().equals(kernel.name.clone().times(star));
                self.say(sentence![
                    "Take a step of ",
                    &kernel.name,
                    " and then a step of",
                    with_reversal,
                    ", so that ",
                    formula,
                    "."
                ]);
                self.worked_entries(&result, place, |this, from, to| {
                    let shared =
                        kernel.value.successors(from).filter(|&via| !kernel.get(to, via).is_zero());
                    this.sum(&shared.collect::<Vec<_>>(), |&via| {
                        kernel.at(from, via).times(backwards(via, to))
                    })
                })
            }
        }
    }

    fn lazy(&mut self, node: Node, place: Option<Place>) -> Written {
        let [kernel] = self.arguments(node)?;
        let kernel = self.matrix(kernel)?;
        self.abbreviate(node)?;
        let result = self.named_matrix(node)?;
        self.say(sentence![
            "With probability ",
            &Scalar::HALF,
            " the chain stays put, and otherwise it takes a step of ",
            &kernel.name,
            "."
        ]);
        self.worked_entries(&result, place, |_, from, to| {
            let moves = Term::from(Scalar::HALF).times(kernel.at(from, to));
            Ok(if from == to { Term::from(Scalar::HALF).plus(moves) } else { moves })
        })
    }

    fn stopped(&mut self, node: Node) -> Written {
        let [kernel, target] = self.arguments(node)?;
        let (kernel, target) = (self.matrix(kernel)?, self.target_of(target)?);
        self.say(sentence![
            "At ",
            self.goal(&target),
            " the chain stays for ever. The other rows are those of ",
            &kernel.name,
            "."
        ]);
        Ok(())
    }
}

/// K*(from, to) = π(to)·K(to, from)/π(from)
fn reversed(kernel: &NamedMatrix, pi: &NamedVector, from: State, to: State) -> Term {
    flow(kernel, pi, to, from).over(pi.at(from))
}
