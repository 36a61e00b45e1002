//! Arguments on countable spaces: the boundary states one by one, then "for every k ≥ N".

pub mod balance;
pub mod birth_death;
mod explosion;
pub mod kernels;
pub mod masses;
pub mod moments;
pub mod passage;
pub mod recurrence;
mod series;
pub mod window;

use super::prelude::*;
use crate::chain::countable::{Countable, Masses, Rows, Tail};
use crate::derivation::countable::{beside, within};
use kernels::countable_rows;
use masses::countable_masses;
use rustc_hash::FxHashSet;
use std::sync::Arc;

pub type NamedRows<'a> = Named<'a, Rows>;
pub type NamedMasses<'a> = Named<'a, Masses>;

impl<T> Named<'_, T> {
    /// The entry at states that lie so many steps further out than the k of a tail.
    fn near<const N: usize>(&self, tail: &Tail, steps: [i64; N]) -> Term {
        self.name.clone().call(steps.map(|steps| beside(tail, steps)))
    }
}

impl NamedRows<'_> {
    fn at(&self, from: i64, to: i64) -> Outcome<Term> {
        Ok(self.of([&from.into(), &to.into()]).known(self.value.entry(
            from,
            to,
            &Budget::default(),
        )?))
    }
}

impl NamedMasses<'_> {
    fn at(&self, state: i64) -> Outcome<Term> {
        Ok(self.of([&state.into()]).known(self.value.weight(state, &Budget::default())?))
    }
}

fn for_every(tail: &Tail) -> Sentence {
    sentence!["For every ", within(tail)]
}

/// `K(i, j) = value`
fn stated(entry: Term) -> Outcome<Term> {
    let value = entry.value().or_fault()?;
    Ok(entry.equals(value.into()))
}

fn state(page: &Page, node: Node) -> Outcome<i64> {
    page.log.number(node)?.as_i64().or_fault()
}

fn countable_value(log: LogView, node: Node) -> Outcome<Arc<Countable>> {
    match log.value_of(node)? {
        Value::Countable(countable) => Ok(countable),
        _ => Err(Gap::fault()),
    }
}

/// Whether a step makes a countable kernel or distribution, or is about one.
pub fn is_countable(log: LogView, node: Node) -> bool {
    let first = log.operands(node).first().filter(|_| *log.op(node) != Op::If);
    first.into_iter().chain([&node]).any(|&node| countable_value(log, node).is_ok())
}

/// Whether a claim uses a series of a countable chain, whose test differs from case to case.
pub fn rests_on_series(log: LogView, claim: Node) -> bool {
    use Op::*;
    let is_series = |op: &Op| {
        matches!(op, Transient | Recurrent | PositiveRecurrent | NullRecurrent)
            || matches!(op, HittingProbability | HittingTime | ReturnProbability | ReturnTime)
    };
    let (mut pending, mut seen) = (vec![claim], FxHashSet::default());
    while let Some(node) = pending.pop().filter(|_| log.space().is_empty()) {
        if is_series(log.op(node)) {
            return true;
        }
        pending.extend(log.operands(node).iter().filter(|&&operand| seen.insert(operand)));
    }
    false
}

/// Rows or masses, as they were given.
pub fn countable_given(page: &mut Page, node: Node) -> Outcome {
    match countable_value(page.log, node)?.rows() {
        Some(_) => countable_rows(page, node),
        None => countable_masses(page, node),
    }
}

fn named_rows<'a>(page: &mut Page<'a>, node: Node) -> Outcome<NamedRows<'a>> {
    let rows = countable_value(page.log, node)?.rows().cloned().or_fault()?;
    short_name(page, node, &["M", "P"])?;
    Ok(named_value(&page.names, node, rows))
}

/// The masses of a distribution, or else its weights under a letter of their own.
fn named_masses<'a>(page: &mut Page<'a>, node: Node) -> Outcome<NamedMasses<'a>> {
    let countable = countable_value(page.log, node)?;
    short_name(page, node, &["π", "μ"])?;
    let pi: NamedMasses = named_value(&page.names, node, countable.masses().cloned().or_fault()?);
    let Countable::Distribution { normalized: false, .. } = *countable else {
        return Ok(pi);
    };
    let weights = page.names.weight_letter();
    page.say(sentence![
        "The constant in ",
        &pi.name,
        " cancels, so its weights ",
        &weights,
        " will do."
    ]);
    Ok(Named { name: weights, ..pi })
}

/// Gives a letter to an operand that has no name, and derives it.
fn short_name(page: &mut Page, node: Node, letters: &[&str]) -> Outcome {
    let name = page.names.of(node);
    if matches!(name, Term::Symbol(_)) {
        return Ok(());
    }
    let (letter, subject) = (page.names.letter(letters), page.log.subject(node));
    page.names.set_alias(subject, letter.clone());
    let definition = letter.equals(name);
    if !page.lemma(definition.clone(), |page| derive(page, subject))? {
        page.say(sentence!["Write ", definition, "."]);
    }
    Ok(())
}

/// Whether a step found that a countable chain has no invariant distribution.
pub fn is_missing_law(log: LogView, node: Node) -> bool {
    let is_empty = log.value_of(node).is_ok_and(|laws| laws == Value::Sequence([].into()));
    is_empty && *log.op(node) == Op::InvariantDistributions
}
