//! The straight-line log of operations that a certificate stores.

use super::{Fact, Fault, Op, Oracle, Witness};
use crate::chain::StateSpace;
use crate::limits::Budget;
use std::sync::Arc;

/// The place of a step in its log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(pub u32);

#[derive(Clone, Debug)]
pub struct Step {
    pub op: Op,
    pub arguments: Vec<Node>,
    pub witnesses: Vec<Witness>,
    fact: Fact,
}

/// Steps enter only through [`Log::push`], which checks them.
#[derive(Clone, Debug, Default)]
pub struct Log {
    space: Arc<StateSpace>,
    steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Proved,
    Refuted,
    Undecided,
}

impl Log {
    pub fn space(&self) -> &Arc<StateSpace> {
        &self.space
    }

    /// Gives the log its states. Panics if it has some already.
    pub fn declare(&mut self, space: Arc<StateSpace>) {
        assert!(self.space.is_empty(), "a log has one state space");
        self.space = space;
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn step(&self, node: Node) -> &Step {
        &self.steps[node.0 as usize]
    }

    /// What a step established. It fails only where that depends on the parameters' values.
    pub fn fact(&self, node: Node) -> Result<&Fact, Fault> {
        Ok(&self.step(node).fact)
    }

    /// Checks one more step, asking the oracle for any witness that its rule needs.
    pub fn push(
        &mut self,
        op: Op,
        arguments: Vec<Node>,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<Node, Fault> {
        let facts = arguments.iter().map(|&node| self.fact(node)).collect::<Result<Vec<_>, _>>()?;
        let mut checker = super::Checker::new(&self.space, oracle, budget);
        let fact = checker.apply(&op, &facts)?;
        let witnesses = checker.into_witnesses();
        let shared = matches!(
            op,
            Op::Define(_) | Op::Kernel | Op::Distribution | Op::Classify | Op::LongRun
        );
        let own = if shared { 0 } else { fact.value().bytes() };
        let asked: u64 = witnesses.iter().map(Witness::bytes).sum();
        budget.store((size_of::<Step>() + 32 + 4 * arguments.len()) as u64 + own + asked)?;
        self.steps.push(Step { op, arguments, witnesses, fact });
        Ok(Node(self.steps.len() as u32 - 1))
    }
}
