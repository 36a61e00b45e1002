//! The straight-line log of operations that a certificate stores.

use super::parameters::{Case, Domain};
use super::{Checker, Fact, Fault, Op, Oracle, Witness};
use crate::chain::{StateSpace, Value};
use crate::limits::Budget;
use std::sync::Arc;

/// The place of a step in its log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(pub u32);

#[derive(Clone, Debug)]
pub struct Step {
    pub op: Op,
    pub arguments: Vec<Node>,
    /// Of a bounded step, the bits that it works to.
    pub bits: Option<u32>,
    pub witnesses: Vec<Witness>,
    /// The step is open if its result depends on the values of the parameters.
    fact: Result<Fact, Box<Fault>>,
    symbolic: bool,
}

impl Step {
    fn bytes(&self) -> u64 {
        144 + 4 * self.arguments.len() as u64
    }
}

impl Fact {
    /// The memory that an operation's result takes, unless it shares that of its first argument.
    pub(super) fn bytes_beyond(&self, op: &Op, first: Option<&Self>) -> u64 {
        match (self.value(), first.map(Self::value)) {
            _ if matches!(op, Op::Define(_)) => 0,
            (Value::Matrix(own), Some(Value::Matrix(old))) if Arc::ptr_eq(&own, &old) => 0,
            (Value::Vector(own), Some(Value::Vector(old))) if Arc::ptr_eq(&own, &old) => 0,
            (own, _) => own.bytes(),
        }
    }
}

/// Steps enter only through [`Log::push`], which checks them.
#[derive(Clone, Debug, Default)]
pub struct Log {
    space: Arc<StateSpace>,
    steps: Vec<Step>,
    symbolic_bytes: u64,
    pub(super) domain: Domain,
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

    /// A log with no steps on other states, for the same values of the parameters.
    pub fn beside(&self, space: Arc<StateSpace>) -> Self {
        Self { space, domain: Domain::of_region(self.domain()), ..Self::default() }
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn step(&self, node: Node) -> &Step {
        &self.steps[node.0 as usize]
    }

    /// What a step established. It fails only where that depends on the parameters' values.
    pub fn fact(&self, node: Node) -> Result<&Fact, Fault> {
        self.step(node).fact.as_ref().map_err(|fault| Fault::clone(fault))
    }

    /// Whether a parameter occurs in a step, or in one that it rests on.
    pub fn is_symbolic(&self, node: Node) -> bool {
        self.step(node).symbolic
    }

    /// This log as it stands in one case, for explaining that case.
    pub fn in_case(&self, case: &Case) -> Self {
        let step = |(index, step): (u32, &Step)| {
            let fact = case.facts.get(&Node(index)).or(self.fact_on(Node(index), &case.region));
            let fact = fact.cloned().ok_or_else(|| Box::new(unsettled()));
            Step {
                op: step.op.clone(),
                arguments: step.arguments.clone(),
                witnesses: Vec::new(),
                fact,
                ..*step
            }
        };
        let steps = (0..).zip(&self.steps).map(step).collect();
        Self { space: self.space.clone(), steps, domain: Domain::of_region(&case.region), ..*self }
    }

    /// Checks one more step, asking the oracle for any witness that its rule needs. It is a bounded
    /// step if it has bits.
    pub fn push(
        &mut self,
        op: Op,
        arguments: Vec<Node>,
        bits: Option<u32>,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<Node, Fault> {
        let step = self.work_out(op, arguments, bits, oracle, budget)?;
        budget.store(self.bytes_of(&step))?;
        Ok(self.append(step))
    }

    /// Checks a step again with other bits, or none. What was drawn from its old fact stays true.
    pub fn replace(
        &mut self,
        node: Node,
        bits: Option<u32>,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<(), Fault> {
        let old = self.step(node);
        let step = self.work_out(old.op.clone(), old.arguments.clone(), bits, oracle, budget)?;
        budget.store(self.bytes_of(&step).saturating_sub(self.bytes_of(old)))?;
        self.steps[node.0 as usize] = step;
        Ok(())
    }

    fn bytes_of(&self, step: &Step) -> u64 {
        let first = step.arguments.first().and_then(|&first| self.fact(first).ok());
        let own = step.fact.as_ref().map_or(0, |fact| fact.bytes_beyond(&step.op, first));
        let asked: u64 = step.witnesses.iter().map(Witness::bytes).sum();
        step.bytes() + own + asked
    }

    /// Adds a step as open, without running its rule. It establishes nothing until cases cover it.
    pub fn defer(&mut self, op: Op, arguments: Vec<Node>) -> Node {
        let fact = Err(Box::new(unsettled()));
        self.append(Step { op, arguments, bits: None, witnesses: Vec::new(), fact, symbolic: true })
    }

    fn append(&mut self, step: Step) -> Node {
        if step.symbolic {
            let literal = if let Op::Literal(value) = &step.op { value.bytes() } else { 0 };
            self.symbolic_bytes += step.bytes() + literal;
        }
        self.steps.push(step);
        Node(self.steps.len() as u32 - 1)
    }

    /// The size of the steps that depend on parameters, which bounds the work of walking them.
    pub(super) fn symbolic_bytes(&self) -> u64 {
        self.symbolic_bytes
    }

    pub(super) fn rework(
        &mut self,
        node: Node,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<(), Fault> {
        if let Step { op, arguments, bits, symbolic: true, .. } = self.step(node) {
            self.steps[node.0 as usize] =
                self.work_out(op.clone(), arguments.clone(), *bits, oracle, budget)?;
        }
        Ok(())
    }

    fn work_out(
        &self,
        op: Op,
        arguments: Vec<Node>,
        bits: Option<u32>,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<Step, Fault> {
        let mut checker = Checker::new(&self.space, oracle, budget).within(self.domain());
        let mut apply = || {
            let mut facts = Vec::with_capacity(arguments.len());
            while let Some(next) = op.next_argument(&arguments, &facts) {
                facts.push(self.fact(next)?);
            }
            checker.apply_within(&op, &facts, bits)
        };
        let outcome = apply();
        let symbolic = match (&op, &outcome) {
            (Op::Literal(_), Ok(fact)) => fact.value().has_parameters(),
            (Op::Literal(value), Err(_)) => value.has_parameters(),
            _ => arguments.iter().any(|&argument| self.is_symbolic(argument)),
        };
        let (fact, witnesses) = match outcome {
            Ok(fact) => (Ok(fact), checker.into_witnesses()),
            Err(fault) if symbolic && bits.is_none() && fault.is_open() => {
                (Err(Box::new(fault)), Vec::new())
            }
            Err(fault) => return Err(fault),
        };
        Ok(Step { op, arguments, bits, witnesses, fact, symbolic })
    }
}

fn unsettled() -> Fault {
    Fault::Undecided("this depends on the values of the parameters".into())
}
