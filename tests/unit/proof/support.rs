//! Builds values from short text, and applies one rule to them.

use crate::chain::{Shape, StateSpace, Value, Vector};
use crate::limits::Budget;
use crate::number::Scalar;
use crate::proof::{Checker, Fact, Fault, Op, Oracle};
use crate::solve::Solver;

pub fn number(text: &str) -> Value {
    if text == "inf" { Value::Infinity } else { Scalar::from_canonical(text).unwrap().into() }
}

/// `"1/2 1/2"`
pub fn list(text: &str) -> Value {
    Value::Sequence(text.split_whitespace().map(number).collect())
}

/// `"0 1; 1 0"`
pub fn rows(text: &str) -> Value {
    Value::Sequence(text.split(';').map(list).collect())
}

pub fn set(text: &str) -> Value {
    Value::Set(text.split_whitespace().map(number).collect())
}

pub fn vector(text: &str) -> Vector {
    text.split_whitespace().map(|entry| Scalar::from_canonical(entry).unwrap()).collect()
}

/// The states 0, 1, …
pub fn space(size: usize) -> StateSpace {
    StateSpace::new(Shape::Range { first: 0, len: size as u64 }, &Budget::default()).unwrap()
}

pub fn apply_with(
    oracle: &mut dyn Oracle,
    space: &StateSpace,
    op: Op,
    arguments: &[Value],
) -> Result<Fact, Fault> {
    let facts: Vec<_> = arguments.iter().cloned().map(Fact::Value).collect();
    Checker::new(space, oracle, &Budget::default()).apply(&op, &facts.iter().collect::<Vec<_>>())
}

pub fn apply(size: usize, op: Op, arguments: &[Value]) -> Result<Fact, Fault> {
    apply_with(&mut Solver, &space(size), op, arguments)
}

/// The value, counterexample or fault, as text.
pub fn outcome(size: usize, op: Op, arguments: &[Value]) -> String {
    describe(apply(size, op, arguments))
}

pub fn describe(outcome: Result<Fact, Fault>) -> String {
    match outcome {
        Ok(Fact::False(counterexample)) => format!("{counterexample:?}"),
        Ok(fact) => fact.value().to_string(),
        Err(fault) => fault.to_string(),
    }
}

/// `size: op, arguments => outcome;`
macro_rules! cases {
    ($($size:literal: $op:expr $(, $argument:expr)* => $expected:expr;)+) => {
        $(assert_eq!($crate::tests::proof::support::outcome($size, $op, &[$($argument),*]), $expected);)+
    };
}
pub(crate) use cases;
