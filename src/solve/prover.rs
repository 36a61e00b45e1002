//! Builds a log: shares equal steps, and proves each argument to be what its operation needs.

use super::Solver;
use crate::chain::{StateSpace, Value};
use crate::limits::Budget;
use crate::proof::{Fact, Fault, Log, Node, Op, Role, Verdict};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;
use std::sync::Arc;

#[derive(Debug)]
pub struct Prover {
    log: Log,
    budget: Budget,
    /// Steps by the hash of their operation and arguments.
    known: FxHashMap<u64, Node>,
}

/// How a claim came out.
#[derive(Clone, Debug)]
pub struct Decision {
    pub verdict: Verdict,
}

impl Prover {
    pub fn new(budget: Budget) -> Self {
        Self { log: Log::default(), budget, known: FxHashMap::default() }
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
        let mut arguments = arguments.to_vec();
        for (argument, &role) in arguments.iter_mut().zip(op.roles()) {
            *argument = self.establish(role, *argument)?;
        }
        if matches!(op, Op::Entry | Op::StartingAt) && !arguments.is_empty() {
            let role = if arguments.len() == 3 { Role::Matrix } else { Role::Vector };
            arguments[0] = self.establish(role, arguments[0])?;
        }
        // Hashing a whole table would cost more than sharing it could save.
        let large =
            matches!(op, Op::Literal(Value::Matrix(_) | Value::Vector(_) | Value::Table(_)));
        let hash = (!large).then(|| FxBuildHasher.hash_one((&op, &arguments)));
        let known = hash.and_then(|hash| self.known.get(&hash)).copied();
        if let Some(node) = known
            && (&self.log.step(node).op, &self.log.step(node).arguments) == (&op, &arguments)
        {
            return Ok(node);
        }
        let node = self.log.push(op, arguments, &mut Solver, &self.budget)?;
        self.known.extend(hash.map(|hash| (hash, node)));
        Ok(node)
    }

    /// A step that proves a value fit for a role, so that later uses need not prove it again.
    fn establish(&mut self, role: Role, node: Node) -> Result<Node, Fault> {
        let op = match (role, self.log.fact(node).ok()) {
            (Role::Vector, Some(Fact::Value(Value::Sequence(_)))) => Op::AsVector,
            (Role::Matrix, Some(Fact::Value(Value::Sequence(_)))) => Op::AsMatrix,
            (Role::Any | Role::Vector | Role::Matrix, _)
            | (Role::Kernel, Some(Fact::Kernel(_)))
            | (Role::Distribution, Some(Fact::Distribution(_)))
            | (Role::Classes, Some(Fact::Classes(_)))
            | (Role::LongRun, Some(Fact::LongRun(_))) => return Ok(node),
            (Role::Kernel, _) => Op::Kernel,
            (Role::Distribution, _) => Op::Distribution,
            (Role::Classes, _) => Op::Classify,
            (Role::LongRun, _) => Op::LongRun,
        };
        self.apply(op, &[node])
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
