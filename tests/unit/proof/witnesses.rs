//! Each rule that asks for a witness refuses a false one.

use crate::chain::Value;
use crate::limits::Budget;
use crate::proof::{Checker, Op, Question, Tape, Witness};
use crate::tests::proof::liar::Liar;
use crate::tests::proof::support::{
    apply, apply_with, describe, list, number, rows, set, space, vector,
};

fn labels(labels: &[u32]) -> Liar {
    Liar(
        |question| matches!(question, Question::Components { .. }),
        Witness::Indices(labels.into()),
    )
}

fn cycle(states: &[u32]) -> Liar {
    Liar(
        |question| matches!(question, Question::UnbalancedCycle { .. }),
        Witness::Indices(states.into()),
    )
}

fn measure(weights: &str) -> Liar {
    let witness = Witness::Vectors(vec![vector(weights)]);
    Liar(|question| matches!(question, Question::InvariantMeasure { .. }), witness)
}

fn potentials(vectors: &str) -> Liar {
    let witness = Witness::Vectors(vectors.split(';').map(vector).collect());
    Liar(|question| matches!(question, Question::Potentials { .. }), witness)
}

fn told(mut liar: Liar, op: Op, kernel: &str, more: &[Value]) -> String {
    let arguments = [&[rows(kernel)], more].concat();
    describe(apply_with(&mut liar, &space(kernel.split(';').count()), op, &arguments))
}

#[track_caller]
fn refused(liar: Liar, op: Op, kernel: &str, more: &[Value], why: &str) {
    assert_eq!(told(liar, op, kernel, more), format!("the witness is wrong: {why}"));
}

const LEAK: &str = "1/2 1/2; 0 1";
const FLIP: &str = "0 1; 1 0";
const RUIN: &str = "1 0 0 0; 1/2 0 1/2 0; 0 1/2 0 1/2; 0 0 0 1";

#[test]
fn classes_are_neither_merged_nor_split() {
    use Op::{
        Aperiodic, Classes, ClosedClasses, Converges, Ergodic, Irreducible, Period, Recurrent,
        Transient,
    };
    for op in [
        Irreducible,
        Aperiodic,
        Ergodic,
        Converges,
        Classes,
        ClosedClasses,
        Transient,
        Recurrent,
        Period,
    ] {
        let apart = "two states with one label do not communicate";
        refused(labels(&[0, 0]), op.clone(), LEAK, &[], apart);
        refused(labels(&[0, 0]), op.clone(), "1 0; 1/2 1/2", &[], apart);
        refused(labels(&[0, 1]), op.clone(), FLIP, &[], "a move lowers the label");
        refused(labels(&[0]), op, FLIP, &[], "there is not one label for each state");
    }
    assert_eq!(told(labels(&[3, 7]), Classes, LEAK, &[]), "{{0}, {1}}");
}

#[test]
fn a_label_joined_only_through_another_class_is_refused() {
    let why = "two states with one label do not communicate";
    refused(labels(&[0, 1, 0]), Op::Classes, "0 1 0; 0 0 1; 1 0 0", &[], why);
}

#[test]
fn an_invariant_measure_is_invariant_and_covers_each_closed_class() {
    for op in [Op::Stationary, Op::InvariantDistributions, Op::Limit, Op::Fundamental, Op::Kemeny] {
        let kernel = "3/4 1/4; 1/2 1/2";
        refused(measure("4 1"), op.clone(), kernel, &[], "the flow into state #0 is not its mass");
        refused(measure("0 0"), op.clone(), kernel, &[], "a closed class has no positive mass");
        refused(measure("-2 -1"), op.clone(), kernel, &[], "a closed class has no positive mass");
        refused(measure("2"), op, kernel, &[], "the rule needs vectors over the states, 1 in all");
    }
    refused(
        measure("1 0 0 0"),
        Op::InvariantDistributions,
        RUIN,
        &[],
        "a closed class has no positive mass",
    );
    refused(measure("1 1"), Op::ReturnTime, LEAK, &[number("0")], "a transient state has mass");
    refused(
        measure("1 2"),
        Op::MixingTime,
        FLIP,
        &[number("1/2")],
        "the flow into state #0 is not its mass",
    );
    assert_eq!(told(measure("6 3"), Op::Stationary, "3/4 1/4; 1/2 1/2", &[]), "[2/3, 1/3]");
}

#[test]
fn a_hitting_solution_that_is_not_the_least_is_refused() {
    // h = 1 everywhere solves the first-step equations too.
    let (goal, settled) = ([number("3")], "the solution is not 0 where the graph settles it");
    refused(potentials("1 1 1 0"), Op::HittingProbability, RUIN, &goal, settled);
    refused(
        potentials("0 1 1 0"),
        Op::HittingProbability,
        RUIN,
        &goal,
        "the equation of state #1 fails",
    );
    assert_eq!(
        told(potentials("0 1/3 2/3 0"), Op::HittingProbability, RUIN, &goal),
        "[0, 1/3, 2/3, 1]"
    );
}

#[test]
fn every_first_step_equation_is_checked() {
    let fails = |state| format!("the equation of state #{state} fails");
    refused(potentials("0 5/2 3 0"), Op::HittingTime, RUIN, &[set("0 3")], &fails(2));
    refused(potentials("0 2 3 0"), Op::HittingTime, RUIN, &[set("0 3")], &fails(1));
    refused(potentials("0 0 1 0"), Op::ReturnProbability, RUIN, &[number("1")], &fails(2));
    refused(potentials("0 1 1/2 0"), Op::Visits, RUIN, &[number("1")], &fails(1));
    refused(potentials("0 4/3 2/3 0; 0 4/3 2/3 0"), Op::Visits, RUIN, &[], &fails(1));
    refused(potentials("0 2/3 1/3 0; 0 2/3 1/3 0"), Op::Limit, RUIN, &[], &fails(1));
    refused(
        potentials("0 2/3 1/3 0"),
        Op::Limit,
        RUIN,
        &[],
        "the rule needs vectors over the states, 2 in all",
    );
    refused(potentials("0 2"), Op::Fundamental, FLIP, &[], &fails(1));
}

#[test]
fn a_cycle_has_mass_and_differs_from_its_mirror_image() {
    let (kernel, pi) = ("0 1 0 0; 0 0 1 0; 1 0 0 0; 1 0 0 0", [list("1/3 1/3 1/3 0")]);
    let (alike, outside) = (
        "the cycle is as likely one way as the other",
        "the cycle leaves the states of positive mass",
    );
    refused(cycle(&[0, 1]), Op::DetailedBalance, kernel, &pi, alike);
    refused(cycle(&[0, 1, 3]), Op::DetailedBalance, kernel, &pi, outside);
    refused(cycle(&[0, 4]), Op::DetailedBalance, kernel, &pi, outside);
    let found = told(cycle(&[0, 1, 2]), Op::DetailedBalance, kernel, &pi);
    assert_eq!(found, "Pair { from: 0, to: 1, cycle: [0, 1, 2] }");
}

#[test]
fn what_an_earlier_step_found_needs_no_second_witness() {
    let long_run = apply(2, Op::LongRun, &[rows(FLIP)]).unwrap();
    let (space, budget, mut silent) = (space(2), Budget::default(), Tape::new(Vec::new()));
    let mut checker = Checker::new(&space, &mut silent, &budget);
    assert_eq!(describe(checker.apply(&Op::Period, &[&long_run])), "2");
}

#[test]
fn a_witness_of_another_kind_is_refused() {
    let mut liar = labels(&[]);
    liar.1 = Witness::Vectors(Vec::new());
    refused(liar, Op::Irreducible, FLIP, &[], "it is not a list of indices");
}
