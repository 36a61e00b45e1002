//! Writes a log as a certificate, and compares the statements of two logs.

use super::{Goal, Rejection, VERSION, Verified, parameters, wire, working};
use crate::chain::{Matrix, Pool, Shape, StateSpace, Value, Vector};
use crate::limits::Exceeded;
use crate::number::Scalar;
use crate::proof::{Log, Node, Op, Witness};
use rayon::prelude::*;
use serde::Serialize;
use std::io::{self, Write};

/// JSON readers bound nesting, and each level of a value takes two of theirs.
const MAX_DEPTH: usize = 50;

/// The steps that some goal rests on, numbered afresh.
struct Needed<'a> {
    log: &'a Log,
    nodes: Vec<Node>,
}

impl<'a> Needed<'a> {
    fn new(log: &'a Log, goals: &[Goal]) -> Self {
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

    fn statement(&self, node: Node) -> (wire::Operation, Vec<u32>) {
        let step = self.log.step(node);
        let operation = match &step.op {
            Op::Literal(literal) => wire::Operation::Literal(value(literal)),
            Op::Define(name) => wire::Operation::Define(name.to_string()),
            rule => wire::Operation::Rule(rule.clone()),
        };
        (operation, step.arguments.iter().map(|&argument| self.index(argument)).collect())
    }

    fn step(&self, node: Node) -> wire::Step {
        let (operation, arguments) = self.statement(node);
        let witnesses = self.log.step(node).witnesses.iter().map(witness).collect();
        let (working, result) = (working::lines(self.log, node), working::result(self.log, node));
        let open = self.log.fact(node).is_err();
        wire::Step { operation, arguments, open, witnesses, working, result }
    }

    fn goal(&self, goal: &Goal) -> wire::Goal {
        let (kind, step, verdict) = self.claim(goal);
        let cases = parameters::cases(self.log, goal.node);
        wire::Goal {
            kind,
            step,
            verdict,
            cases,
            counterexample: parameters::counterexample(self.log, goal.node),
        }
    }

    fn claim(&self, goal: &Goal) -> (super::GoalKind, u32, Option<crate::proof::Verdict>) {
        (goal.kind, self.index(goal.node), goal.verdict)
    }
}

/// Writes the steps behind these goals, one to a line. Give it a buffered writer.
pub fn write(log: &Log, goals: &[Goal], mut out: impl Write) -> io::Result<()> {
    let needed = Needed::new(log, goals);
    let too_deep =
        |&node: &Node| matches!(&log.step(node).op, Op::Literal(x) if x.depth() > MAX_DEPTH);
    let space = log.space();
    if needed.nodes.iter().any(too_deep)
        || !space.is_empty() && shape_depth(space.shape()) > MAX_DEPTH
    {
        return Err(io::Error::other(Exceeded::Nesting));
    }
    write!(out, "{{\"chaincheck_certificate\":{VERSION},\n\"states\":")?;
    serde_json::to_writer(&mut out, &states(space))?;
    if let Some(domain) = parameters::domain(log) {
        out.write_all(b",\n\"domain\":")?;
        serde_json::to_writer(&mut out, &domain)?;
    }
    write_list(&mut out, "steps", needed.nodes.iter().map(|&node| needed.step(node)))?;
    write_list(&mut out, "goals", goals.iter().map(|goal| needed.goal(goal)))?;
    out.write_all(b"}\n")
}

fn write_list(
    out: &mut impl Write,
    name: &str,
    items: impl Iterator<Item = impl Serialize>,
) -> io::Result<()> {
    write!(out, ",\n\"{name}\":[")?;
    for (place, item) in items.enumerate() {
        out.write_all(if place == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut *out, &item)?;
    }
    out.write_all(b"\n]")
}

/// Checks that a certificate states what a spec's log states: the same states, steps and verdicts.
pub fn same_statements(verified: &Verified, log: &Log, goals: &[Goal]) -> Result<(), Rejection> {
    let differs = |what: String| Err(Rejection::OtherSpec(what));
    if states(verified.log.space()) != states(log.space()) {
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

fn states(space: &StateSpace) -> Option<wire::States> {
    let kept = space.kept().map(<[u64]>::to_vec);
    (!space.is_empty()).then(|| wire::States { shape: shape(space.shape()), kept })
}

fn shape(of: &Shape) -> wire::Shape {
    match of {
        Shape::Listed(values) => wire::Shape::Listed(values.iter().map(value).collect()),
        Shape::Range { first, len } => wire::Shape::Range { first: *first, count: *len },
        Shape::Product(factors) => wire::Shape::Product(factors.iter().map(shape).collect()),
        Shape::Permutations(items) => wire::Shape::Permutations(Box::new(shape(items))),
    }
}

fn shape_depth(of: &Shape) -> usize {
    match of {
        Shape::Listed(values) => values.iter().map(Value::depth).max().unwrap_or(0),
        Shape::Range { .. } => 0,
        Shape::Product(factors) => 1 + factors.iter().map(shape_depth).max().unwrap_or(0),
        Shape::Permutations(items) => 1 + shape_depth(items),
    }
}

fn number(of: &Scalar) -> wire::Number {
    of.spelling()
}

pub fn value(of: &Value) -> wire::Value {
    match of {
        Value::Number(scalar) => wire::Value::Number(number(scalar)),
        Value::Infinity => wire::Value::Infinity,
        Value::Truth(truth) => wire::Value::Truth(*truth),
        Value::Name(name) => wire::Value::Name(name.to_string()),
        Value::Sequence(items) => wire::Value::Sequence(items.iter().map(value).collect()),
        Value::Set(items) => wire::Value::Set(items.iter().map(value).collect()),
        Value::Vector(entries) => wire::Value::Vector(Box::new(vector(entries))),
        Value::Matrix(rows) => wire::Value::Matrix(Box::new(matrix(rows))),
        Value::Countable(countable) => super::countable::value(countable),
        Value::Table(table) => {
            let row =
                |row: &[Option<Scalar>]| row.iter().map(|x| value(&x.clone().into())).collect();
            wire::Value::Table(table.entries.chunks(table.columns.unwrap_or(1)).map(row).collect())
        }
    }
}

/// Numbers distinct values in the order of their first use, so that equal tables are written alike.
struct Renumbering<'a> {
    old: &'a [Scalar],
    ids: Vec<Option<u32>>,
    new: Pool,
}

impl<'a> Renumbering<'a> {
    fn new(old: &'a [Scalar]) -> Self {
        Self { old, ids: vec![None; old.len()], new: Pool::default() }
    }

    fn id(&mut self, old: u32) -> u32 {
        *self.ids[old as usize].get_or_insert_with(|| self.new.id(self.old[old as usize].clone()))
    }

    fn values(self) -> Vec<wire::Number> {
        match self.new.into_values() {
            many if many.len() > 256 => many.par_iter().map(number).collect(),
            few => few.iter().map(number).collect(),
        }
    }
}

fn vector(of: &Vector) -> wire::Vector {
    let mut pool = Renumbering::new(of.pool());
    let entries = of.ids().iter().map(|&id| pool.id(id)).collect();
    let scale = (!of.scale().is_one()).then(|| number(of.scale()));
    wire::Vector { values: pool.values(), entries, scale }
}

fn matrix(of: &Matrix) -> wire::Matrix {
    let mut pool = Renumbering::new(of.pool());
    let columns = of.states().map(|i| of.successors(i).collect()).collect();
    let entries =
        of.states().map(|i| of.cells(i).iter().map(|cell| pool.id(cell.1)).collect()).collect();
    wire::Matrix { values: pool.values(), columns, entries }
}

pub fn witness(of: &Witness) -> wire::Witness {
    match of {
        Witness::Indices(indices) => wire::Witness::Indices(indices.clone()),
        Witness::Formulas(formulas) => {
            wire::Witness::Formulas(formulas.iter().map(number).collect())
        }
        Witness::Sign(steps) => wire::Witness::Sign(parameters::sign_proof(steps)),
        Witness::Vectors(vectors) => wire::Witness::Vectors(vectors.iter().map(vector).collect()),
    }
}
