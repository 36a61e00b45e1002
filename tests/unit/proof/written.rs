//! What is written into a certificate for its reader, and what cannot be written at all.

use crate::certificate::{Goal, GoalKind, verify, write};
use crate::chain::{Matrix, Shape, StateSpace, Table, Value, Vector};
use crate::limits::Budget;
use crate::number::Scalar;
use crate::proof::{Log, Op};
use crate::solve::Solver;
use crate::tests::proof::support::{number, space};
use std::sync::Arc;

/// The stored form of one operation on literals, once it verifies; `None` if it is not written.
fn stored(space: StateSpace, op: Op, arguments: &[Value]) -> Option<serde_json::Value> {
    let (mut log, budget) = (Log::default(), Budget::default());
    log.declare(Arc::new(space));
    let mut push = |op, arguments| log.push(op, arguments, None, &mut Solver, &budget).unwrap();
    let nodes = arguments.iter().map(|value| push(Op::Literal(value.clone()), vec![])).collect();
    let goal = Goal { node: push(op, nodes), kind: GoalKind::Show, verdict: None };
    let mut json = Vec::new();
    write(&log, &[goal], &mut json).ok()?;
    let certificate: serde_json::Value = serde_json::from_slice(&json).unwrap();
    verify(json, &budget).unwrap();
    certificate["steps"].as_array().unwrap().last().cloned()
}

fn has(field: &str, size: usize, op: Op, arguments: &[Value]) -> bool {
    stored(space(size), op, arguments).unwrap().get(field).is_some()
}

#[test]
fn working_is_stored_while_every_number_is_short() {
    let law = |bits: usize| {
        let small = Scalar::HALF.pow(bits - 1);
        Vector::from_iter([&Scalar::ONE - &small, small])
    };
    let kernel = |bits| {
        let rows = Value::Sequence(vec![law(bits).into(); 2].into());
        crate::tests::proof::support::apply(2, Op::AsMatrix, &[rows]).unwrap().value()
    };
    for (bits, short) in [(256, true), (257, false)] {
        assert_eq!(has("working", 2, Op::Distribution, &[law(bits).into()]), short);
        for op in [Op::Invariant, Op::DetailedBalance] {
            assert_eq!(has("working", 2, op.clone(), &[kernel(2), law(bits).into()]), short);
            assert_eq!(has("working", 2, op, &[kernel(bits), law(2).into()]), short);
        }
    }
}

#[test]
fn a_result_is_stored_while_it_has_few_parts() {
    let chosen = |size, value: Value| {
        has("result", size, Op::If, &[Value::Truth(true), value.clone(), value])
    };
    let list = |count| Value::Sequence(vec![number("1"); count].into());
    assert!(chosen(1, list(287)) && !chosen(1, list(288)));
    let column = |size| Value::Table(Arc::new(Table { columns: None, entries: vec![None; size] }));
    assert!(chosen(144, column(144)) && !chosen(145, column(145)) && !chosen(200, column(200)));
    assert!(chosen(12, Matrix::identity(12).into()) && !chosen(13, Matrix::identity(13).into()));
}

#[test]
fn what_nests_too_deep_to_be_read_is_not_written() {
    let nested = |depth| (0..depth).fold(number("1"), |inner, _| Value::Sequence([inner].into()));
    let literal = |depth| stored(space(1), Op::Len, &[nested(depth)]).is_some();
    assert!(literal(50) && !literal(51));

    let wraps: [fn(Shape) -> Shape; 2] =
        [|inner| Shape::Product(vec![inner]), |inner| Shape::Permutations(inner.into())];
    for wrap in wraps {
        let states = |depth| {
            let listed = Shape::Listed([nested(10)].into_iter().collect());
            let shape = (10..depth).fold(listed, |inner, _| wrap(inner));
            stored(StateSpace::new(shape, &Budget::default()).unwrap(), Op::Uniform, &[]).is_some()
        };
        assert!(states(50) && !states(51) && !states(60));
    }
}
