//! The rules for questions about a path, and those that go with them: near misses and false witnesses.

use crate::chain::Value;
use crate::limits::Budget;
use crate::number::Signs;
use crate::proof::{Checker, Fact, Fault, Op, Oracle, Question, Witness};
use crate::solve::Solver;
use crate::tests::proof::liar::Liar;
use crate::tests::proof::support::{
    apply_with, cases, describe, list, number, rows, set, space, vector,
};

/// State 0 waits, and then leaves for 1 or 2 for good.
const FORK: &str = "1/2 1/4 1/4; 0 1 0; 0 0 1";

type Ask = fn(&mut Checker, &Fact) -> Result<Fact, Fault>;

fn asked(oracle: &mut dyn Oracle, ask: Ask) -> String {
    let (space, budget) = (space(3), Budget::default());
    let mut cx = Checker::new(&space, oracle, &budget);
    let parts = [rows(FORK), Value::Name("X".into()), number("0")].map(Fact::Value);
    let chain = cx.apply(&Op::Process, &parts.each_ref()).unwrap();
    describe(ask(&mut cx, &chain))
}

fn hit(cx: &mut Checker, chain: &Fact, goal: &str) -> Fact {
    cx.apply(&Op::Hit, &[chain, &set(goal).into()]).unwrap()
}

fn of_time(cx: &mut Checker, op: Op, chain: &Fact, goal: &str) -> Result<Fact, Fault> {
    let time = hit(cx, chain, goal);
    cx.apply(&op, &[&time])
}

const MEAN: Ask = |cx, x| of_time(cx, Op::PathMean, x, "1 2");
const VARIANCE: Ask = |cx, x| of_time(cx, Op::PathVariance, x, "1 2");
const ENDLESS: Ask = |cx, x| of_time(cx, Op::PathMean, x, "1");
const RACE: Ask = |cx, x| {
    let times = [hit(cx, x, "1"), hit(cx, x, "2")];
    let event = cx.apply(&Op::Compare(Signs::Negative), &times.each_ref())?;
    cx.apply(&Op::Probability, &[&event])
};

fn potentials(vectors: &str) -> Liar {
    let witness = Witness::Vectors(vectors.split(';').map(vector).collect());
    Liar(|question| matches!(question, Question::Potentials { .. }), witness)
}

#[track_caller]
fn is_refused(outcome: String) {
    assert!(outcome.starts_with("the witness is wrong"), "{outcome}");
}

#[test]
fn a_false_solution_is_refused() {
    assert_eq!(
        [MEAN, VARIANCE, ENDLESS, RACE].map(|ask| asked(&mut Solver, ask)),
        ["2", "2", "infinity", "1/2"]
    );
    assert_eq!(asked(&mut potentials("2 0 0"), MEAN), "2");
    // Adding a constant keeps the first-step equation true.
    for lie in ["3 0 0", "3 1 1", "2 0", "2 0 0 0", "2 0 0; 2 0 0"] {
        is_refused(asked(&mut potentials(lie), MEAN));
    }
    // The first moment is no second moment.
    is_refused(asked(&mut potentials("2 0 0"), VARIANCE));
    is_refused(asked(&mut potentials("1 1 1"), RACE));
}

#[test]
fn false_classes_cannot_hide_an_endless_run() {
    for labels in [&[0, 0, 0][..], &[0, 1, 0], &[0, 1, 1], &[2, 1, 0], &[0, 1]] {
        let witness = Witness::Indices(labels.into());
        let mut liar = Liar(|question| matches!(question, Question::Components { .. }), witness);
        is_refused(asked(&mut liar, ENDLESS));
    }
}

#[test]
fn random_values_stay_within_their_forms() {
    let misses: [(Ask, &str); 6] = [
        (|cx, x| cx.apply(&Op::PathMean, &[x]), "the chain's state at some time"),
        (|cx, x| cx.apply(&Op::Item, &[x, &number("-1").into()]), "not negative"),
        (|cx, x| of_time(cx, Op::Probability, x, "1"), "a hitting time cannot"),
        (|cx, x| of_time(cx, Op::PathVariance, x, "1"), "mean is not finite"),
        (|cx, _| cx.apply(&Op::Clock, &[]).and_then(|t| cx.apply(&Op::PathMean, &[&t])), "a sum"),
        (|cx, x| cx.apply(&Op::Hit, &[&rows(FORK).into(), x]), "a chain"),
    ];
    for (ask, words) in misses {
        let outcome = asked(&mut Solver, ask);
        assert!(outcome.contains(words), "{outcome}");
    }
}

#[test]
fn long_run_witnesses_are_checked() {
    let told = |lie, op, arguments: &[Value]| {
        describe(apply_with(&mut potentials(lie), &space(3), op, arguments))
    };
    let poisson = [rows("0 1 0; 0 0 1; 1 0 0"), list("0 1 0")];
    assert_eq!(told("0 1 0; 0 2 1", Op::AsymptoticVariance, &poisson), "0");
    for lie in ["0 1 1; 0 2 1", "0 1 0; 0 2 2", "1 2 1; 0 2 1", "0 1 0"] {
        is_refused(told(lie, Op::AsymptoticVariance, &poisson));
    }
    // From 0 the cycle is entered in phase with chance 1/3, not 1/2.
    let entry = [rows("0 1/3 2/3; 0 0 1; 0 1 0"), number("0"), number("1")];
    is_refused(told("0 0 1/2 1/2", Op::LimitEntry, &entry));
}

#[test]
fn near_misses() {
    let almost = "0 1/2 1/2; 1/2 1/2 0; 499/1000 0 501/1000";
    cases! {
        3: Op::Lumpable, rows("0 1/2 1/2; 1/2 1/2 0; 1/2 0 1/2"), list("0 1 1") => "true";
        3: Op::Lump, rows(almost), list("0 1 1") => "states #1 and #2 have different chances of the value 0 next";
        3: Op::Lump, rows("1 0 0; 0 1 0; 1 0 0"), list("0 1 1") => "states #1 and #2 have different chances of the value 0 next";
        3: Op::Marginal, list("1/2 1/3 1/6"), list("5 -1 5") => "(1/3, 2/3)";
        2: Op::Fit, list("0 0"), list("1") => "no observation follows state #1";
        2: Op::Fit, list("0 0"), list("1 1") => "[(1, 0), (0, 1)]";
        3: Op::LimitEntry, rows("0 1/2 1/2; 0 0 1; 0 1 0"), number("0"), number("1") => "1/2";
    }
    let uneven = [rows("0 499/1000 501/1000; 0 0 1; 0 1 0"), number("0"), number("1")];
    assert!(matches!(
        crate::tests::proof::support::apply(3, Op::LimitEntry, &uneven),
        Err(Fault::NoLimit { period: 2, .. })
    ));
}
