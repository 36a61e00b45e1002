//! What a log states, apart from how it is proved.

use super::{Goal, GoalKind, Rejection, Verified, encode, parameters, wire};
use crate::proof::{Log, Node, Op, Verdict};

/// The steps that some goal rests on, numbered afresh.
pub struct Needed<'a> {
    pub log: &'a Log,
    pub nodes: Vec<Node>,
}

impl<'a> Needed<'a> {
    pub fn new(log: &'a Log, goals: &[Goal]) -> Self {
        let mut needed = vec![false; log.steps().len()];
        goals.iter().for_each(|goal| needed[goal.node.0 as usize] = true);
        for (index, step) in log.steps().iter().enumerate().rev() {
            if needed[index] {
                step.arguments.iter().for_each(|argument| needed[argument.0 as usize] = true);
            }
        }
        let nodes = (0..).zip(needed).filter(|(_, needed)| *needed).map(|(index, _)| Node(index));
        Self { log, nodes: nodes.collect() }
    }

    fn index(&self, node: Node) -> u32 {
        self.nodes.binary_search(&node).expect("the step is needed") as u32
    }

    pub fn statement(&self, node: Node) -> (wire::Operation, Vec<u32>) {
        let step = self.log.step(node);
        let operation = match &step.op {
            Op::Literal(literal) => wire::Operation::Literal(encode::value(literal)),
            Op::Define(name) => wire::Operation::Define(name.to_string()),
            &Op::Compare(compare) => wire::Operation::Rule(wire::Rule::Compare { compare }),
            rule => wire::Operation::Rule(wire::Rule::Named(rule.name().into())),
        };
        (operation, step.arguments.iter().map(|&argument| self.index(argument)).collect())
    }

    pub fn claim(&self, goal: &Goal) -> (GoalKind, u32, Option<Verdict>) {
        (goal.kind, self.index(goal.node), goal.verdict)
    }
}

/// Checks that a certificate states what a spec's log states: the same states, steps and verdicts.
pub fn same_statements(verified: &Verified, log: &Log, goals: &[Goal]) -> Result<(), Rejection> {
    let differs = |what: String| Err(Rejection::OtherSpec(what));
    if encode::states(verified.log.space()) != encode::states(log.space()) {
        return differs("the states differ".into());
    }
    let domain =
        |log| parameters::domain(log).map(|domain| (domain.parameters, domain.assumptions));
    if domain(&verified.log) != domain(log) {
        return differs("the parameters or the assumptions differ".into());
    }
    let (theirs, ours) = (Needed::new(&verified.log, &verified.goals), Needed::new(log, goals));
    for (&their, &our) in theirs.nodes.iter().zip(&ours.nodes) {
        let statement = theirs.statement(their);
        if statement != ours.statement(our) {
            return differs(format!("step {} ({}) differs", their.0, statement.0.name()));
        }
    }
    let mut pairs = verified.goals.iter().zip(goals);
    match pairs.position(|(their, our)| theirs.claim(their) != ours.claim(our)) {
        Some(index) => differs(format!("goal {index} differs")),
        None if verified.goals.len() != goals.len() => differs(format!(
            "it has {} goals, and the spec has {}",
            verified.goals.len(),
            goals.len()
        )),
        None => Ok(()),
    }
}
