//! Reads steps and facts from the log.

use super::Explainer;
use super::page::{Gap, Written};
use crate::chain::{State, Value};
use crate::number::Scalar;
use crate::proof::{Classes, Counterexample, Fact, LongRun, Node, Op};
use itertools::Itertools;

/// How many names and conversions are looked through. A hostile log may chain any number.
const MOST_LINKS: usize = 64;

impl<'a> Explainer<'a> {
    pub(super) fn op(&self, node: Node) -> &'a Op {
        &self.log.step(node).op
    }

    pub(super) fn operands(&self, node: Node) -> &'a [Node] {
        &self.log.step(node).arguments
    }

    /// The operands of an operation that takes exactly `N`.
    pub(super) fn arguments<const N: usize>(&self, node: Node) -> Written<[Node; N]> {
        self.operands(node).try_into().map_err(|_| Gap::Unavailable)
    }

    /// The step that `node` is about, under any proofs that it is a kernel and the like.
    pub(super) fn subject(&self, node: Node) -> Node {
        self.under(node, Op::is_transparent)
    }

    /// The step that makes the value, under any names for it.
    pub(super) fn definition(&self, node: Node) -> Node {
        self.under(node, |op| op.is_transparent() || matches!(op, Op::Define(_)))
    }

    fn under(&self, node: Node, passes: impl Fn(&Op) -> bool) -> Node {
        let next =
            |&node: &Node| self.operands(node).first().copied().filter(|_| passes(self.op(node)));
        std::iter::successors(Some(node), next).take(MOST_LINKS).last().unwrap_or(node)
    }

    pub(super) fn fact(&self, node: Node) -> Written<&'a Fact> {
        Ok(self.log.fact(node)?)
    }

    pub(super) fn value_of(&self, node: Node) -> Written<Value> {
        Ok(self.fact(node)?.value())
    }

    pub(super) fn number(&self, node: Node) -> Written<Scalar> {
        self.value_of(node)?.as_number().cloned().ok_or(Gap::Unavailable)
    }

    /// A number that counts steps or digits.
    pub(super) fn natural(&self, node: Node) -> Written<u64> {
        self.number(node)?.as_i64().and_then(|n| n.try_into().ok()).ok_or(Gap::Unavailable)
    }

    pub(super) fn truth(&self, node: Node) -> Written<bool> {
        self.fact(node)?.truth().ok_or(Gap::Unavailable)
    }

    /// Where a false claim fails.
    pub(super) fn failure(&self, node: Node) -> Written<Option<&'a Counterexample>> {
        Ok(if let Fact::False(place) = self.fact(node)? { Some(place) } else { None })
    }

    pub(super) fn state_of(&self, node: Node) -> Written<State> {
        self.log.space().state(&self.value_of(node)?).ok_or(Gap::Unavailable)
    }

    /// The states of a list, in its order.
    pub(super) fn states_in(&self, list: &Value) -> Written<Vec<State>> {
        let items = list.items().ok_or(Gap::Unavailable)?;
        items.iter().map(|item| self.log.space().state(item).ok_or(Gap::Unavailable)).collect()
    }

    /// A state or a set of states, in state order.
    pub(super) fn target_of(&self, node: Node) -> Written<Vec<State>> {
        match self.state_of(node) {
            Ok(state) => Ok(vec![state]),
            Err(_) => Ok(self.states_in(&self.value_of(node)?)?.into_iter().sorted().collect()),
        }
    }

    pub(super) fn classes_of(&self, node: Node) -> Written<&'a Classes> {
        match self.fact(node)? {
            Fact::Classes(classes) => Ok(classes),
            Fact::LongRun(long_run) => Ok(&long_run.classes),
            _ => Err(Gap::Unavailable),
        }
    }

    pub(super) fn long_run_of(&self, node: Node) -> Written<&'a LongRun> {
        match self.fact(node)? {
            Fact::LongRun(long_run) => Ok(long_run),
            _ => Err(Gap::Unavailable),
        }
    }
}

/// The item of a vector, matrix or nested list at these places, without listing the others.
pub(super) fn item_at(value: &Value, places: &[usize]) -> Option<Value> {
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
