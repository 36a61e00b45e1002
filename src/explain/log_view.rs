//! Reads steps and facts from the log.

use super::prelude::*;
use crate::proof::{Classes, Fact, Log, LongRun};
use itertools::Itertools;
use std::ops::Deref;

/// A log, read as the arguments need it. A step of another kind than was asked for is a [`Gap`].
#[derive(Clone, Copy)]
pub struct LogView<'a>(pub &'a Log);

impl<'a> Deref for LogView<'a> {
    type Target = &'a Log;
    fn deref(&self) -> &&'a Log {
        &self.0
    }
}

/// How many names and conversions are looked through. A hostile log may chain any number.
const MOST_LINKS: usize = 64;

impl<'a> LogView<'a> {
    pub fn op(self, node: Node) -> &'a Op {
        &self.0.step(node).op
    }

    pub fn operands(self, node: Node) -> &'a [Node] {
        &self.0.step(node).arguments
    }

    pub fn operand(self, node: Node, place: usize) -> Outcome<Node> {
        self.operands(node).get(place).copied().or_fault()
    }

    /// The operands of an operation that takes exactly `N`.
    pub fn arguments<const N: usize>(self, node: Node) -> Outcome<[Node; N]> {
        self.operands(node).try_into().ok().or_fault()
    }

    /// The step that `node` is about, under any proofs that it is a kernel and the like.
    pub fn subject(self, node: Node) -> Node {
        self.under(node, Op::is_transparent)
    }

    /// The step that makes the value, under any names for it.
    pub fn definition(self, node: Node) -> Node {
        self.under(node, |op| op.is_transparent() || matches!(op, Op::Define(_)))
    }

    fn under(self, node: Node, passes: impl Fn(&Op) -> bool) -> Node {
        let next =
            |&node: &Node| self.operands(node).first().copied().filter(|_| passes(self.op(node)));
        std::iter::successors(Some(node), next).take(MOST_LINKS).last().unwrap_or(node)
    }

    pub fn fact(self, node: Node) -> Outcome<&'a Fact> {
        Ok(self.0.fact(node)?)
    }

    pub fn value_of(self, node: Node) -> Outcome<Value> {
        Ok(self.fact(node)?.value())
    }

    pub fn number(self, node: Node) -> Outcome<Scalar> {
        self.value_of(node)?.as_number().cloned().or_fault()
    }

    /// A number that counts steps or digits.
    pub fn natural(self, node: Node) -> Outcome<u64> {
        self.number(node)?.as_i64().and_then(|n| n.try_into().ok()).or_fault()
    }

    pub fn truth(self, node: Node) -> Outcome<bool> {
        self.fact(node)?.truth().or_fault()
    }

    /// Where a false claim fails.
    pub fn failure(self, node: Node) -> Outcome<Option<&'a Counterexample>> {
        Ok(if let Fact::False(place) = self.fact(node)? { Some(place) } else { None })
    }

    pub fn state_of(self, node: Node) -> Outcome<State> {
        self.0.space().state(&self.value_of(node)?).or_fault()
    }

    /// The states of a list, in its order.
    pub fn states_in(self, list: &Value) -> Outcome<Vec<State>> {
        let items = list.items().or_fault()?;
        items.iter().map(|item| self.0.space().state(item).or_fault()).collect()
    }

    /// A state or a set of states, in state order.
    pub fn target_of(self, node: Node) -> Outcome<Vec<State>> {
        match self.state_of(node) {
            Ok(state) => Ok(vec![state]),
            Err(_) => Ok(self.states_in(&self.value_of(node)?)?.into_iter().sorted().collect()),
        }
    }

    pub fn is_rates(self, node: Node) -> bool {
        self.fact(node).is_ok_and(Fact::is_rates)
    }

    /// For rates, what is known of a kernel with the same moves and invariant distributions.
    fn structure(self, node: Node) -> Outcome<&'a Fact> {
        self.fact(node)
            .map(|fact| if let Fact::Stepped(chain) = fact { &chain.steps } else { fact })
    }

    pub fn classes_of(self, node: Node) -> Outcome<&'a Classes> {
        match self.structure(node)? {
            Fact::Classes(classes) => Ok(classes),
            Fact::LongRun(long_run) => Ok(&long_run.classes),
            _ => Err(Gap::fault()),
        }
    }

    pub fn long_run_of(self, node: Node) -> Outcome<&'a LongRun> {
        match self.structure(node)? {
            Fact::LongRun(long_run) => Ok(long_run),
            _ => Err(Gap::fault()),
        }
    }
}

/// [`item_at`], if that is a finite number.
pub fn number_at(value: &Value, places: &[usize]) -> Option<Scalar> {
    item_at(value, places)?.as_number().cloned()
}

/// The item of a vector, matrix or nested list at these places, without listing the others.
pub fn item_at(value: &Value, places: &[usize]) -> Option<Value> {
    match (value, places) {
        (_, []) => Some(value.clone()),
        (Value::Vector(vector), &[i]) => Some(vector.get(i as State).into()),
        (Value::Matrix(matrix), &[i, j]) => Some(matrix.get(i as State, j as State).clone().into()),
        (Value::Table(table), &[i]) if table.columns.is_none() => {
            Some(table.entries.get(i)?.clone().into())
        }
        (Value::Table(table), &[i, j]) => {
            Some(table.entries.get(i * table.columns? + j)?.clone().into())
        }
        (Value::Sequence(items), [first, deeper @ ..]) => item_at(items.get(*first)?, deeper),
        _ => None,
    }
}
