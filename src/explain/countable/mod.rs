//! Arguments on countable spaces: the boundary states one by one, then "for every k ≥ N".

mod balance;
mod birth_death;
mod kernels;
mod masses;

use super::Explainer;
use super::page::{Gap, Written};
use crate::chain::Value;
use crate::chain::countable::{Countable, Masses, Rows, Tail};
use crate::derivation::countable::{beside, within};
use crate::derivation::{Sentence, Term};
use crate::limits::Budget;
use crate::number::symbolic::NoValue;
use crate::proof::countable::Place;
use crate::proof::{Counterexample, Node, Op};
use crate::sentence;
use std::sync::Arc;

impl From<NoValue> for Gap {
    fn from(_: NoValue) -> Self {
        Self::Unavailable
    }
}

/// A kernel or a vector of weights under the name that the argument uses for it.
struct Named<T> {
    name: Term,
    value: T,
    budget: Budget,
}

impl<T> Named<T> {
    fn new(name: Term, value: T) -> Self {
        // The core did this same work within the file's budget.
        Self { name, value, budget: Budget::default() }
    }

    fn of(&self, states: impl IntoIterator<Item = Term>) -> Term {
        self.name.clone().call(states)
    }
}

impl Named<Rows> {
    fn at(&self, from: i64, to: i64) -> Written<Term> {
        Ok(self.of([from.into(), to.into()]).known(self.value.entry(from, to, &self.budget)?))
    }
}

impl Named<Masses> {
    fn at(&self, state: i64) -> Written<Term> {
        Ok(self.of([state.into()]).known(self.value.weight(state, &self.budget)?))
    }
}

fn for_every(tail: &Tail) -> Sentence {
    sentence!["For every ", within(tail)]
}

impl Explainer<'_> {
    fn countable(&self, node: Node) -> Written<Arc<Countable>> {
        match self.value_of(node)? {
            Value::Countable(countable) => Ok(countable),
            _ => Err(Gap::Unavailable),
        }
    }

    /// Whether a step makes a countable kernel or distribution, or is about one.
    pub(super) fn is_countable(&self, node: Node) -> bool {
        let first = self.operands(node).first().filter(|_| *self.op(node) != Op::If);
        first.into_iter().chain([&node]).any(|&node| self.countable(node).is_ok())
    }

    pub(super) fn on_countable_space(&mut self, node: Node) -> Written {
        match self.op(node) {
            Op::Invariant => self.countable_invariance(node),
            Op::DetailedBalance => self.countable_balance(node),
            Op::Irreducible => self.countable_irreducibility(node),
            Op::Period => self.countable_period(node),
            Op::Stationary | Op::InvariantDistributions => self.countable_stationary(node),
            Op::Metropolis | Op::Barker => self.countable_sampler(node),
            Op::Entry => self.countable_entry(node),
            Op::Literal(_) | Op::Normalize if self.countable(node)?.rows().is_some() => {
                self.countable_rows(node)
            }
            Op::Literal(_) | Op::Normalize => self.countable_masses(node),
            _ => Ok(()),
        }
    }

    fn named_rows(&mut self, node: Node) -> Written<Named<Rows>> {
        let rows = self.countable(node)?.rows().cloned().ok_or(Gap::Unavailable)?;
        Ok(Named::new(self.short_name(node, &["M", "P"])?, rows))
    }

    /// The masses of a distribution, or else its weights under a letter of their own.
    fn named_masses(&mut self, node: Node) -> Written<Named<Masses>> {
        let (countable, name) = (self.countable(node)?, self.short_name(node, &["π", "μ"])?);
        let masses = countable.masses().cloned().ok_or(Gap::Unavailable)?;
        let Countable::Distribution { normalized: false, .. } = *countable else {
            return Ok(Named::new(name, masses));
        };
        let weights = self.weight_letter();
        self.say(sentence![
            "The constant in ",
            name,
            " cancels, so its weights ",
            &weights,
            " will do."
        ]);
        Ok(Named::new(weights, masses))
    }

    /// The file's name for an operand. One that has none gets a letter, and is derived first.
    fn short_name(&mut self, node: Node, letters: &[&str]) -> Written<Term> {
        let name = self.name(node);
        if matches!(name, Term::Symbol(_)) {
            return Ok(name);
        }
        let (letter, subject) = (self.letter(letters), self.subject(node));
        self.page.aliases.insert(subject, letter.clone());
        let definition = letter.clone().equals(name);
        if !self.lemma(definition.clone(), |this| this.derive(subject))? {
            self.say(sentence!["Write ", definition, "."]);
        }
        Ok(letter)
    }

    /// Whether a step found that a countable chain has no invariant distribution.
    pub(super) fn is_missing_law(&self, node: Node) -> bool {
        let is_empty = self.value_of(node).is_ok_and(|laws| laws == Value::Sequence([].into()));
        is_empty && *self.op(node) == Op::InvariantDistributions
    }

    fn countable_failure(&self, node: Node) -> Written<Option<Place>> {
        Ok(match self.failure(node)? {
            Some(&Counterexample::Countable(place)) => Some(place),
            _ => None,
        })
    }

    /// Writes the first of some cases, and counts the rest.
    fn first_cases<T: Copy>(
        &mut self,
        cases: &[T],
        noun: &str,
        mut write: impl FnMut(&mut Self, T) -> Written,
    ) -> Written {
        let shown = self.shown(cases.len());
        cases[..shown].iter().try_for_each(|&case| write(self, case))?;
        self.others(cases.len() - shown, noun, "checked");
        Ok(())
    }
}
