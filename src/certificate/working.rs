//! What a certificate stores for a reader, beside what it needs: small results, and the arithmetic
//! of small chains. Replaying works both out again and compares.

use super::{Reason, wire};
use crate::chain::{Matrix, State, Value, Vector};
use crate::number::Scalar;
use crate::proof::replay::require;
use crate::proof::{Log, Node, Op};
use itertools::Itertools;

const READABLE_STATES: usize = 12;
const READABLE_BITS: u64 = 256;

fn readable(numbers: impl IntoIterator<Item = Scalar>) -> bool {
    numbers.into_iter().all(|number| !number.is_symbolic() && number.bits() <= READABLE_BITS)
}

fn readable_matrix(matrix: &Matrix) -> bool {
    matrix.size() <= READABLE_STATES && readable(matrix.states().flat_map(|i| matrix.dense_row(i)))
}

fn readable_vector(vector: &Vector) -> bool {
    vector.len() <= READABLE_STATES && readable(vector.states().map(|i| vector.get(i)))
}

fn sum(states: Vec<State>, terms: impl Iterator<Item = Scalar>) -> wire::Sum {
    let terms: Vec<_> = terms.filter(|term| !term.is_zero()).collect();
    let sum = Some(terms.iter().sum::<Scalar>().to_string());
    wire::Sum { states, terms: terms.iter().map(Scalar::to_string).collect(), sum }
}

/// One line for each state or pair that the step's rule covers.
pub fn lines(log: &Log, node: Node) -> Vec<wire::Sum> {
    let step = log.step(node);
    let arguments =
        step.arguments.iter().take(2).map(|&node| log.fact(node).ok().map(|fact| fact.value()));
    let states = log.space().states();
    match (&step.op, &arguments.collect::<Option<Vec<_>>>().unwrap_or_default()[..]) {
        (Op::Kernel | Op::Rates, [Value::Matrix(k)]) if readable_matrix(k) => {
            states.map(|i| sum(vec![i], k.dense_row(i).into_iter())).collect()
        }
        (Op::DoublyStochastic, [Value::Matrix(k)]) if readable_matrix(k) => {
            states.map(|j| sum(vec![j], k.column(j).map(|(_, entry)| entry.clone()))).collect()
        }
        (Op::Distribution, [Value::Vector(pi)]) if readable_vector(pi) => {
            vec![sum(states.collect(), pi.entries().into_iter())]
        }
        (Op::Invariant, [Value::Matrix(k), Value::Vector(pi)])
            if readable_matrix(k) && readable_vector(pi) =>
        {
            states.map(|j| sum(vec![j], k.column(j).map(|(i, entry)| &pi.get(i) * entry))).collect()
        }
        (Op::DetailedBalance, [Value::Matrix(k), Value::Vector(pi)])
            if readable_matrix(k) && readable_vector(pi) =>
        {
            let flow = |i, j| (&pi.get(i) * k.get(i, j)).to_string();
            let pairs = states.clone().cartesian_product(states).filter(|&(i, j)| i < j);
            let joined = pairs.filter(|&(i, j)| k.id(i, j).or(k.id(j, i)).is_some());
            let line = |(i, j)| wire::Sum {
                states: vec![i, j],
                terms: vec![flow(i, j), flow(j, i)],
                sum: None,
            };
            joined.map(line).collect()
        }
        _ => Vec::new(),
    }
}

pub fn confirm(
    log: &Log,
    node: Node,
    stored: &[wire::Sum],
    value: Option<&wire::Value>,
) -> Result<(), Reason> {
    let found = lines(log, node);
    for (place, line) in found.iter().enumerate() {
        let states = line.states.iter().map(|state| format!("#{state}")).join(", ");
        let Some(stored) = stored.get(place).filter(|stored| stored.states == line.states) else {
            return Err(Reason::Stored(format!("the working leaves out the line for {states}")));
        };
        let terms = line.terms.join(", ");
        require(stored.terms == line.terms, &format!("the terms for {states} should be {terms}"))?;
        require(
            stored.sum == line.sum,
            &format!("the stored sum for {states} is not that of {terms}"),
        )?;
    }
    require(stored.len() == found.len(), "the working has a line too many")?;
    require(value == result(log, node).as_ref(), "the stored result is not what the rule gives")
}

/// A step's value with its vectors and matrices written out, if that is short and new.
pub fn result(log: &Log, node: Node) -> Option<wire::Value> {
    let op = &log.step(node).op;
    let is_new = !op.is_transparent() && !matches!(op, Op::Literal(_) | Op::Define(_));
    let mut room = 2 * READABLE_STATES * READABLE_STATES;
    written_out(&log.fact(node).ok().filter(|_| is_new)?.value(), 4, &mut room)
}

fn written_out(value: &Value, depth: usize, room: &mut usize) -> Option<wire::Value> {
    *room = room.checked_sub(1)?;
    let mut items = || -> Option<Vec<_>> {
        value.items()?.iter().map(|item| written_out(item, depth.checked_sub(1)?, room)).collect()
    };
    match value {
        Value::Number(number) if !readable([number.clone()]) => None,
        Value::Countable(_) | Value::AllSizes(_) | Value::Random | Value::Bounded(..) => None,
        Value::Vector(vector) if !readable_vector(vector) => None,
        Value::Matrix(matrix) if !readable_matrix(matrix) => None,
        Value::Table(table) if table.entries.len() > READABLE_STATES * READABLE_STATES => None,
        Value::Sequence(_) | Value::Vector(_) | Value::Matrix(_) | Value::Table(_) => {
            items().map(wire::Value::Sequence)
        }
        Value::Set(_) => items().map(wire::Value::Set),
        _ => Some(super::encode::value(value)),
    }
}
