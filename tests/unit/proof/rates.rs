//! Rates that are nearly right, rates in place of a kernel, and false formulas for exp(t·Q).

use crate::chain::{Value, Vector};
use crate::limits::Budget;
use crate::number::Scalar;
use crate::proof::{Checker, Fact, Op, Question, Witness, induction_variable};
use crate::solve::Solver;
use crate::tests::proof::liar::Liar;
use crate::tests::proof::support::{
    apply, apply_with, cases, describe, list, number, outcome, rows, space,
};

const Q: &str = "-1 1; 2 -2";

/// A rule on a declared kernel or rates.
fn declared(kind: Op, matrix: &str, op: Op, more: &[Value]) -> String {
    let first = apply(2, kind, &[rows(matrix)]).unwrap();
    let facts: Vec<_> = [first].into_iter().chain(more.iter().cloned().map(Fact::Value)).collect();
    let facts: Vec<_> = facts.iter().collect();
    describe(Checker::new(&space(2), &mut Solver, &Budget::default()).apply(&op, &facts))
}

#[test]
fn rows_sum_to_zero_and_only_the_diagonal_is_negative() {
    cases! {
        2: Op::Rates, rows("-1 1; 2 -199/100") => "the row of state #1 sums to 1/100, not 0";
        2: Op::Rates, rows("1 0; 0 1") => "the row of state #0 sums to 1, not 0";
    }
    assert!(apply(2, Op::Rates, &[rows("1 -1; 0 0")]).is_err());
    assert!(apply(3, Op::Rates, &[rows("-1 2 -1; 0 0 0; 0 0 0")]).is_err());
    assert!(apply(2, Op::Rates, &[rows("0 0; 0 0")]).is_ok());
}

#[test]
fn neither_is_taken_for_the_other() {
    let (pi, one) = (list("2/3 1/3"), number("1"));
    for (op, more) in [
        (Op::Kernel, vec![]),
        (Op::Aperiodic, vec![]),
        (Op::Lazy, vec![]),
        (Op::Kemeny, vec![]),
        (Op::Metropolis, vec![pi]),
        (Op::MixingTime, vec![number("1/4")]),
    ] {
        assert_eq!(declared(Op::Rates, Q, op, &more), "this needs a kernel, but these are rates");
    }
    for (op, more) in [
        (Op::Rates, vec![]),
        (Op::JumpChain, vec![]),
        (Op::Uniformized, vec![one.clone()]),
        (Op::Transition, vec![one]),
    ] {
        assert_eq!(
            declared(Op::Kernel, "0 1; 1 0", op, &more),
            "this needs rates, but that is a kernel"
        );
    }
}

#[test]
fn near_misses() {
    let on = |op, more: Value| declared(Op::Rates, Q, op, &[more]);
    for op in [Op::Invariant, Op::DetailedBalance] {
        assert_eq!(on(op.clone(), list("2/3 1/3")), "true");
        assert_ne!(on(op, list("667/1000 333/1000")), "true");
    }
    assert!(on(Op::Uniformized, number("199/100")).contains("which is above"));
    assert!(!on(Op::Uniformized, number("2")).contains("which is above"));
    assert!(outcome(2, Op::Transition, &[rows(Q), number("-1/100")]).contains("not negative"));
}

#[test]
fn a_formula_must_start_right_and_solve_the_forward_equation() {
    let told = |root: i64, shares: [(i64, i64); 2]| {
        let mode = (&Scalar::from(induction_variable()) * &root.into()).exp();
        let row = |(above, below): (i64, i64)| {
            let first = &Scalar::ratio(2, 3) + &(&Scalar::ratio(above, below) * &mode);
            Vector::from_iter([first.clone(), &Scalar::ONE - &first])
        };
        let is_flow = |question: &Question| matches!(question, Question::Flow { .. });
        let mut liar = Liar(is_flow, Witness::Vectors(shares.map(row).into()));
        apply_with(&mut liar, &space(2), Op::Transition, &[rows(Q), number("1")])
            .map(drop)
            .map_err(|fault| fault.to_string())
    };
    assert_eq!(told(-3, [(1, 3), (-2, 3)]), Ok(()));
    assert!(told(-3, [(1, 3), (-1, 3)]).unwrap_err().contains("wrong at time 0"));
    assert!(told(-2, [(1, 3), (-2, 3)]).unwrap_err().contains("forward equation"));
}
