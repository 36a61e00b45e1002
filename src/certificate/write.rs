//! Writes a log as a certificate.

use super::statements::Needed;
use super::{Goal, VERSION, encode, parameters, wire, working};
use crate::chain::{Shape, Value};
use crate::limits::Exceeded;
use crate::proof::{Log, Node, Op};
use serde::Serialize;
use std::io::{self, Write};

/// JSON readers bound nesting, and each level of a value takes two of theirs.
const MAX_DEPTH: usize = 50;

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
    serde_json::to_writer(&mut out, &encode::states(space))?;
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

fn shape_depth(of: &Shape) -> usize {
    match of {
        Shape::Listed(values) => values.iter().map(Value::depth).max().unwrap_or(0),
        Shape::Range { .. } => 0,
        Shape::Product(factors) => 1 + factors.iter().map(shape_depth).max().unwrap_or(0),
        Shape::Permutations(items) => 1 + shape_depth(items),
    }
}

impl Needed<'_> {
    fn step(&self, node: Node) -> wire::Step {
        let (operation, arguments) = self.statement(node);
        let witnesses = self.log.step(node).witnesses.iter().map(encode::witness).collect();
        let (working, result) = (working::lines(self.log, node), working::result(self.log, node));
        let open = self.log.fact(node).is_err();
        let bits = self.log.step(node).bits;
        wire::Step { operation, arguments, open, bits, witnesses, working, result }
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
}
