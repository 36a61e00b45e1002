//! An answer with parameters is the answer at each of their values.

use crate::tests::proof::plain::tabulate;
use crate::tests::questions::chains::{self, list};
use crate::tests::questions::enumeration::{Generator, text};
use crate::tests::questions::{answer, check, for_seeds, pick};
use crate::{Status, Verdict};
use fastrand::Rng;

/// A chain whose moves vanish at the ends of [0, 1], as may the masses of its start.
fn mixed(rng: &mut Rng, size: usize) -> String {
    let (one, mut other) = (chains::kernel(rng, size), chains::kernel(rng, size));
    (1..size).filter(|_| rng.bool()).for_each(|row| other[row] = one[row].clone());
    let kernel = tabulate(size, |i, j| format!("{} * p + {} * (1 - p)", one[i][j], other[i][j]));
    let start = pick(rng, &["0", "1", "p * point(0) + (1 - p) * point(1)"]);
    format!("param p in [0, 1]\n{}chain X = K from {start}\n", chains::head(&kernel))
}

/// Whether the question has an answer at all these values, with which its formula then agrees.
fn agrees(head: &str, question: &str, name: &str, values: &[&str]) -> bool {
    let source = format!("{head}show answer = {question}\n");
    let pinned: Vec<_> = values.iter().map(|value| answer(&source, &[(name, value)])).collect();
    if pinned.iter().any(|answer| answer.starts_with("error")) {
        assert_ne!(check(&source, &[]).status(), Status::Ok, "{source}{pinned:?}");
        return false;
    }
    let mut claims = format!("{head}let q = {question}\n");
    for (value, pinned) in values.iter().zip(&pinned) {
        claims += &format!("check {name} != {value} or q == {pinned}\n");
        claims += &format!("refute {name} != {value} or q != {pinned}\n");
    }
    let checked = check(&claims, &[]);
    let verdicts: Vec<_> = checked.claims().iter().map(|claim| claim.verdict).collect();
    for pair in verdicts.chunks(2) {
        assert!(
            pair[0] != Verdict::Refuted && pair.get(1) != Some(&Verdict::Proved),
            "{claims}{verdicts:?}"
        );
    }
    checked.status() == Status::Ok
}

fn most(answered: Vec<bool>) {
    let count = answered.iter().filter(|&&is| is).count();
    assert!(2 * count > answered.len(), "{count} of {}", answered.len());
}

#[test]
fn questions_where_moves_vanish() {
    most(for_seeds(50, |rng| {
        let head = mixed(rng, 3);
        let mut generator = Generator::new(rng, 3, true);
        let (name, value, condition) = generator.question();
        let question = text(name, &value, condition.as_ref());
        agrees(&(head + &generator.declarations), &question, "p", &["0", "1/3", "1"])
    }));
}

#[test]
fn costs_and_discounts_that_vanish() {
    let questions = [
        "expect(sum((p - 1/3) * X[t] for t in naturals))",
        "expect(sum((p / 2)^t * X[t + 1] for t in 0..hit(X, 2)))",
        "variance((p - 1/2)^next_hit(X, 1))",
        "expect(p * hit(X, 2)^2 - hit(X, 2))",
        "probability(X[2] > 3 * p)",
        "limit(K)(0, 2)",
        "lumpable(K, [0, 0, 1])",
        "asymptotic_variance(K, [p, 0, 1])",
    ];
    most(for_seeds(32, |rng| {
        agrees(&mixed(rng, 3), pick(rng, &questions), "p", &["0", "1/3", "1"])
    }));
}

#[test]
fn a_natural_parameter_as_a_time() {
    let questions = [
        "probability(X[n] == 1)",
        "expect(X[n] * X[0] + X[n + 1] + X[n + 2])",
        "variance(X[n + 1] given X[1] < 2)",
        "probability(X[n] == X[2])",
        "probability(X[1] == 0 given X[n + 1] == 1)",
    ];
    most(for_seeds(20, |rng| {
        // A triangular kernel has rational eigenvalues, and so a closed form.
        let kernel: Vec<_> =
            [&[0, 1, 2][..], &[1, 2], &[2]].map(|among| chains::law(rng, 3, among)).into();
        let (head, start) = (chains::head(&kernel), list(chains::any_law(rng, 3)));
        let head = format!("param n in naturals\n{head}chain X = K from {start}\n");
        agrees(&head, pick(rng, &questions), "n", &["0", "1", "2", "5"])
    }));
}
