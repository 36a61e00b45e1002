//! The rules for vectors, matrices and collections, on cases that tell the operands apart.

use crate::chain::Value;
use crate::number::Signs;
use crate::proof::Op;
use crate::tests::proof::support::{apply, cases, list, number as n, rows, set};

const A: &str = "1 2; 3 5";
const RUIN: &str = "1 0 0; 1/2 0 1/2; 0 0 1";

fn built(size: usize, op: Op, arguments: &[Value]) -> Value {
    apply(size, op, arguments).unwrap().value()
}

fn scaled(entries: &str, by: &str) -> Value {
    built(2, Op::Multiply, &[list(entries), n(by)])
}

#[test]
fn arithmetic() {
    cases! {
        2: Op::Negate, rows(A) => "[(-1, -2), (-3, -5)]";
        2: Op::Subtract, rows(A), rows("1 0; 1 1") => "[(0, 2), (2, 4)]";
        2: Op::Add, rows(A), rows(A), rows("0 1; 0 0") => "[(2, 5), (6, 10)]";
        2: Op::Add, scaled("1 2", "1/2"), scaled("1 3", "1/3") => "[5/6, 2]";
        2: Op::Add, scaled("1 2", "0"), scaled("1 3", "-2") => "[-2, -6]";
        2: Op::Add, scaled("1 3", "-2"), scaled("1 2", "0") => "[-2, -6]";
        2: Op::Multiply, list("1 10"), rows(A) => "[31, 52]";
        2: Op::Multiply, rows(A), list("1 10") => "[21, 53]";
        2: Op::Multiply, scaled("1 2", "2"), scaled("3 4", "3") => "66";
        2: Op::Multiply, rows(A), rows("0 1; 1 0") => "[(2, 1), (5, 3)]";
        2: Op::Divide, rows(A), n("2") => "[(1/2, 1), (3/2, 5/2)]";
        2: Op::Power, rows(A), n("0") => "[(1, 0), (0, 1)]";
        2: Op::Power, rows(A), n("3") => "[(43, 74), (111, 191)]";
        2: Op::Evolve, list("1 0"), rows(A), n("2") => "[7, 12]";
        2: Op::Trace, rows(A) => "6";
        2: Op::Transpose, rows(A) => "[(1, 3), (2, 5)]";
        2: Op::Eigenvalues, rows(A) => "(-1, -6, 1)";
        3: Op::Eigenvalues, rows("2 1 0; 0 3 1; 0 0 5") => "(-30, 31, -10, 1)";
        2: Op::Round, scaled("1 2", "1/3"), n("1") => "[3/10, 7/10]";
        2: Op::Round, built(2, Op::Divide, &[rows(A), n("3")]), n("0") => "[(0, 1), (1, 2)]";
        0: Op::Add => "0";
        0: Op::Multiply => "1";
        0: Op::Multiply, n("inf"), n("inf"), n("2") => "infinity";
        0: Op::Floor, n("inf") => "infinity";
        0: Op::Ceil, n("3/2") => "2";
        0: Op::Max, n("1"), n("3"), n("2") => "3";
        0: Op::Binomial, n("4"), n("-1") => "0";
        2: Op::Negate, n("1"), n("2") => "the operation has the wrong number of arguments";
        0: Op::Identity => "no states are declared";
        0: Op::Negate, list("1") => "no states are declared";
    }
}

#[test]
fn entries_and_means() {
    let times = built(3, Op::HittingTime, &[rows(RUIN), n("0")]);
    let visits = built(3, Op::Visits, &[rows(RUIN)]);
    cases! {
        2: Op::Identity => "[(1, 0), (0, 1)]";
        3: Op::Uniform => "[1/3, 1/3, 1/3]";
        3: Op::Point, n("2") => "[0, 0, 1]";
        2: Op::Entry, scaled("1 2", "3"), n("1") => "6";
        2: Op::Entry, rows(A), n("1"), n("0") => "3";
        2: Op::Entry, rows(A), n("1"), n("2") => "2 is not a state";
        3: Op::Entry, times.clone(), n("0") => "0";
        3: Op::Entry, times.clone(), n("1") => "infinity";
        3: Op::Entry, times.clone(), n("0"), n("0") => "expected a matrix, but found a vector with infinite entries";
        3: Op::Entry, visits.clone(), n("1"), n("1") => "1";
        3: Op::Entry, visits.clone(), n("1"), n("2") => "infinity";
        3: Op::Entry, visits.clone(), n("2"), n("1") => "0";
        3: Op::Entry, visits.clone(), n("0") => "expected a vector, but found a matrix with infinite entries";
        3: Op::Expect, list("1 0 0"), visits => "expected a vector, but found a matrix with infinite entries";
        3: Op::Round, times.clone(), n("1") => "[0, infinity, infinity]";
        3: Op::Expect, list("1 0 0"), times.clone() => "0";
        3: Op::Expect, list("1/2 0 1/2"), times => "infinity";
        2: Op::Expect, list("1/4 3/4"), list("8 4") => "5";
        2: Op::StartingAt, list("8 4"), n("1") => "4";
        2: Op::StartingAt, list("8 4"), list("1 0 0") => "(1, 0, 0) is not a state";
        2: Op::Tv, list("1/4 3/4"), list("1 0") => "3/4";
        3: Op::ClosedClasses, rows(RUIN) => "{{0}, {2}}";
        3: Op::Recurrent, rows(RUIN) => "{0, 2}";
    }
}

#[test]
fn collections() {
    let (equal, of) = (|| Op::Compare(Signs::Zero), |items: &[Value]| Value::Set(items.into()));
    let (name, truth) = (|text: &str| Value::Name(text.into()), Value::Truth);
    let same = |x: Value, y: Value| [of(&[x.clone(), y.clone()]), of(&[y, x])];
    cases! {
        0: Op::Sequence, n("2"), n("2"), n("1") => "(2, 2, 1)";
        0: Op::Len, list("2 2 1") => "3";
        0: Op::Item, list("5 6"), n("2") => "6";
        0: Op::Item, list("5 6"), n("3") => "expected a place from 1 to 2, but found 3";
        2: Op::Set, scaled("1 2", "2"), list("2 4") => "{[2, 4]}";
        2: Op::Set, built(2, Op::Identity, &[]) => "a set of matrices has no value";
        0: equal(), set("1 2"), set("1") => "false";
        0: equal(), n("inf"), n("1") => "false";
        0: equal(), truth(true), truth(true) => "true";
        0: equal(), name("a"), name("b") => "false";
        2: equal(), scaled("1 2", "2"), scaled("4 8", "1/2") => "true";
        2: equal(), scaled("1 2", "2"), scaled("1 2", "3") => "Entry([0])";
    }
    for [x, y] in [
        same(name("a"), name("b")),
        same(truth(true), truth(false)),
        same(list("1"), list("1 2")),
        same(list("1 3"), list("1 2")),
        same(name("a"), n("1")),
    ] {
        assert_eq!(built(0, Op::Set, &[x.clone(), y]), of(&[x]));
    }
}
