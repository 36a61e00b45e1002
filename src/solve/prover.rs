//! Builds a log: shares equal steps, and proves each argument to be what its operation needs.

use super::Solver;
use crate::chain::{StateSpace, Value};
use crate::limits::Budget;
use crate::proof::{Fault, Log, Node, Op, Verdict};
use std::sync::Arc;

#[derive(Debug)]
pub struct Prover {
    log: Log,
    budget: Budget,
}

/// How a claim came out.
#[derive(Clone, Debug)]
pub struct Decision {
    pub verdict: Verdict,
}

impl Prover {
    pub fn new(budget: Budget) -> Self {
        Self { log: Log::default(), budget }
    }

    pub fn declare(&mut self, space: Arc<StateSpace>) {
        self.log.declare(space);
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn into_log(self) -> Log {
        self.log
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn literal(&mut self, value: impl Into<Value>) -> Result<Node, Fault> {
        self.apply(Op::Literal(value.into()), &[])
    }

    /// Logs an operation, unless an equal one is logged. A list becomes a vector or matrix where
    /// one is needed, and a matrix or vector is proved to be a kernel or distribution.
    pub fn apply(&mut self, op: Op, arguments: &[Node]) -> Result<Node, Fault> {
        self.log.push(op, arguments.to_vec(), &mut Solver, &self.budget)
    }

    /// The verdict on a true-or-false step, for all values of the parameters.
    pub fn decide(&mut self, claim: Node) -> Result<Decision, Fault> {
        let fact = self.log.fact(claim)?;
        match fact.truth() {
            Some(true) => Ok(Decision { verdict: Verdict::Proved }),
            Some(false) => Ok(Decision { verdict: Verdict::Refuted }),
            None => Err(Fault::Argument {
                place: 0,
                expected: "a true-or-false claim".into(),
                found: fact.value().kind().into(),
            }),
        }
    }
}
