//! For each rule, cases that are right and cases that are only nearly so.

use crate::chain::{MatrixBuilder, Shape, StateSpace, Value};
use crate::limits::Budget;
use crate::number::{Scalar, Signs};
use crate::proof::Op;
use crate::solve::Solver;
use crate::tests::proof::support::{
    apply, apply_with, cases, describe, list, number as n, outcome, rows, set, vector,
};

const TWO: &str = "3/4 1/4; 1/2 1/2";
const CYCLE: &str = "0 1 0; 0 0 1; 1 0 0";
const FLIP: &str = "0 1; 1 0";
const RUIN: &str = "1 0 0; 1/2 0 1/2; 0 0 1";
const EQUAL: Op = Op::Compare(Signs::Zero);

fn name(text: &str) -> Value {
    Value::Name(text.into())
}

#[test]
fn kernels_and_distributions() {
    cases! {
        2: Op::Kernel, rows("1 0; 1/4 2/3") => "the row of state #1 sums to 11/12, not 1";
        2: Op::Kernel, rows("5/4 -1/4; 0 0") => "the row of state #1 sums to 0, not 1";
        2: Op::Kernel, rows("1 0; 5/4 -1/4") => "the entry from state #1 to state #1 is -1/4, which is negative";
        2: Op::Kernel, rows("1 0; 1") => "this has 1 items, but there are 2 states";
        2: Op::Kernel, rows("1 0") => "this has 1 items, but there are 2 states";
        2: Op::Distribution, list("2 1") => "the masses sum to 3, not 1";
        2: Op::Distribution, list("2 -1") => "the mass of state #1 is -1, which is negative";
        2: Op::Normalize, list("2 1") => "[2/3, 1/3]";
        2: Op::Normalize, list("-2 -1") => "the mass of state #0 is -2, which is negative";
        2: Op::Normalize, list("0 0") => "the weights are all zero";
        2: Op::Normalize, rows("3 1; 0 2") => "[(3/4, 1/4), (0, 1)]";
        2: Op::Normalize, rows("3 1; 0 0") => "the weights are all zero";
        2: Op::Normalize, rows("-1 -1; 0 2") => "the entry from state #0 to state #0 is -1, which is negative";
        0: Op::Uniform => "no states are declared";
        2: Op::Kernel => "the operation has the wrong number of arguments";
    }
}

#[test]
fn balance() {
    let tiny = format!("2{0}1/3{0}0 {1}/3{0}0", "0".repeat(39), "9".repeat(40));
    let tiny = tiny.split(' ').map(|text| text.split_once('/').unwrap());
    let tiny = tiny.map(|(p, q)| {
        let part = |text: &str| text.parse::<crate::number::IBig>().unwrap();
        Scalar::ratio(part(p), part(q)).into()
    });
    cases! {
        2: Op::Invariant, rows(TWO), list("2/3 1/3") => "true";
        2: Op::Invariant, rows(TWO), Value::Sequence(tiny.collect()) => "Inflow(0)";
        3: Op::Invariant, rows("1 0 0; 0 0 1; 0 0 1"), list("1/2 1/2 0") => "Inflow(1)";
        2: Op::Invariant, rows(TWO), list("2 1") => "the masses sum to 3, not 1";
        2: Op::Invariant, rows("2 0; 0 1"), list("0 1") => "the row of state #0 sums to 2, not 1";
        2: Op::DetailedBalance, rows(TWO), list("2/3 1/3") => "true";
        2: Op::DetailedBalance, rows(TWO), list("4/5 1/5") => "Pair { from: 0, to: 1, cycle: [] }";
        2: Op::DetailedBalance, rows("1 0; 1 0"), list("1/2 1/2") => "Pair { from: 0, to: 1, cycle: [] }";
        2: Op::DetailedBalance, rows("1 0; 1 0"), list("1 0") => "true";
        3: Op::DetailedBalance, rows(CYCLE), list("1/3 1/3 1/3") => "Pair { from: 0, to: 1, cycle: [0, 1, 2] }";
        3: Op::DoublyStochastic, rows(CYCLE) => "true";
        3: Op::DoublyStochastic, rows("1 0 0; 0 0 1; 0 0 1") => "Column(1)";
    }
}

#[test]
fn balance_within_a_tolerance() {
    // Under the uniform law the two flows are 1/8 and 1/4, and the inflows 5/8 and 3/8.
    let (within, pairs, even) = (Op::InvariantWithin, Op::DetailedBalanceWithin, "1/2 1/2");
    cases! {
        2: pairs.clone(), rows(TWO), list(even), n("1/2") => "true";
        2: pairs.clone(), rows(TWO), list(even), n("499/1000") => "Pair { from: 0, to: 1, cycle: [] }";
        2: pairs.clone(), rows("1/2 1/2; 1/4 3/4"), list(even), n("499/1000") => "Pair { from: 0, to: 1, cycle: [] }";
        2: pairs.clone(), rows("1 0; 1 0"), list(even), n("99/100") => "Pair { from: 0, to: 1, cycle: [] }";
        2: pairs.clone(), rows("0 1; 0 1"), list(even), n("99/100") => "Pair { from: 0, to: 1, cycle: [] }";
        2: pairs.clone(), rows(TWO), list("2/3 1/3"), n("0") => "true";
        2: pairs.clone(), rows(TWO), list(even), n("1") => "expected a tolerance that is at least 0 and less than 1, but found 1";
        2: within.clone(), rows(TWO), list(even), n("1/4") => "true";
        2: within.clone(), rows(TWO), list(even), n("249/1000") => "Inflow(1)";
        2: within.clone(), rows(TWO), list(even), n("199/1000") => "Inflow(0)";
        2: within.clone(), rows(TWO), list("2/3 1/3"), n("-1/10") => "expected a tolerance that is at least 0 and less than 1, but found -1/10";
    }
}

#[test]
fn an_unbalanced_pair_is_found_however_late_it_comes() {
    let size = 5000;
    let uniform = apply(size, Op::Uniform, &[]).unwrap().value();
    for late in [2047, 2048, 4998] {
        let mut builder = MatrixBuilder::default();
        for state in 0..size as u32 {
            builder.push(state + u32::from(state == late), Scalar::ONE);
            builder.end_row();
        }
        assert_eq!(
            outcome(size, Op::DetailedBalance, &[builder.finish().into(), uniform.clone()]),
            format!("Pair {{ from: {late}, to: {}, cycle: [] }}", late + 1)
        );
    }
}

#[test]
fn a_negative_scale_changes_the_signs_of_the_masses() {
    let negated = |weights| Value::from(vector(weights).scaled(&Scalar::from(-1)));
    cases! {
        2: Op::Distribution, negated("-1/4 -3/4") => "[1/4, 3/4]";
        2: Op::Normalize, negated("1 3") => "the mass of state #0 is -1, which is negative";
    }
}

#[test]
fn derived_kernels() {
    cases! {
        2: Op::Flow, rows(TWO), list("2/3 1/3") => "[(1/2, 1/6), (1/6, 1/6)]";
        2: Op::Reverse, rows(TWO), list("1/2 1/2") => "the distribution is not invariant at state #0";
        2: Op::Additive, rows("1 0; 1 0"), list("1 0") => "state #1 has mass zero";
        3: Op::Additive, rows(CYCLE), list("1/3 1/3 1/3") => "[(0, 1/2, 1/2), (1/2, 0, 1/2), (1/2, 1/2, 0)]";
        3: Op::Multiplicative, rows(CYCLE), list("1/3 1/3 1/3") => "[(1, 0, 0), (0, 1, 0), (0, 0, 1)]";
        2: Op::Metropolis, rows(FLIP), list("3/4 1/4") => "[(2/3, 1/3), (1, 0)]";
        2: Op::Metropolis, rows(FLIP), list("1 0") => "[(1, 0), (1, 0)]";
        2: Op::Barker, rows(FLIP), list("3/4 1/4") => "[(3/4, 1/4), (3/4, 1/4)]";
        2: Op::Lazy, rows(FLIP) => "[(1/2, 1/2), (1/2, 1/2)]";
        2: Op::Stopped, rows(FLIP), n("1") => "[(0, 1), (0, 1)]";
        2: Op::Stopped, rows(FLIP), set("1 2") => "2 is not a state";
        2: Op::Gibbs, list("3/4 1/4"), n("1") => "[(3/4, 1/4), (3/4, 1/4)]";
        2: Op::Gibbs, list("3/4 1/4"), n("2") => "expected a position from 1 to 1, but found 2";
    }
}

#[test]
fn gibbs_stays_where_the_conditional_law_has_no_mass() {
    let bit = Shape::Range { first: 0, len: 2 };
    let product = Shape::Product(vec![bit.clone(), bit]);
    let listed = Shape::Listed((0..4).map(|rank| product.value(rank)).collect());
    for shape in [product, listed] {
        let space = StateSpace::new(shape, &Budget::default()).unwrap();
        let gibbs =
            |at| describe(apply_with(&mut Solver, &space, Op::Gibbs, &[list("1/4 3/4 0 0"), at]));
        assert_eq!(
            gibbs(n("2")),
            "[(1/4, 3/4, 0, 0), (1/4, 3/4, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)]"
        );
        assert_eq!(gibbs(n("1")), "[(1, 0, 0, 0), (0, 1, 0, 0), (1, 0, 0, 0), (0, 1, 0, 0)]");
        assert_eq!(gibbs(set("1 2")), format!("[{}]", ["(1/4, 3/4, 0, 0)"; 4].join(", ")));
    }
}

#[test]
fn a_sequence_of_another_length_is_not_a_state() {
    let bit = Shape::Range { first: 0, len: 2 };
    for shape in [Shape::Product(vec![bit.clone(); 2]), Shape::Permutations(bit.into())] {
        let space = StateSpace::new(shape, &Budget::default()).unwrap();
        let is_state = |text| space.state(&list(text)).is_some();
        assert!(is_state("0 1") && !is_state("0") && !is_state("0 1 0") && !is_state(""));
    }
}

#[test]
fn structure_and_long_run() {
    cases! {
        3: Op::Irreducible, rows(RUIN) => "ClosedClass(0)";
        3: Op::Ergodic, rows(CYCLE) => "Periodic(0)";
        3: Op::Period, rows(RUIN) => "the chain is reducible";
        3: Op::Period, rows(RUIN), n("1") => "state #1 cannot return";
        3: Op::Stationary, rows(RUIN) => "there are 2 closed classes, each with its own invariant distribution";
        2: Op::Limit, rows(FLIP) => "the powers have no limit: the closed class of state #0 has period 2";
        3: Op::Fundamental, rows(RUIN) => "the chain is reducible";
        2: Op::MixingTime, rows(FLIP), n("49/100") => "infinity";
        2: Op::MixingTime, rows(FLIP), n("1/2") => "0";
        2: Op::MixingTime, rows(TWO), n("1/6") => "1";
        2: Op::MixingTime, rows(TWO), n("1/7") => "2";
        2: Op::MixingTime, rows(TWO), n("0") => "infinity";
        3: Op::MixingTime, rows("0 1 0; 0 0 1; 0 0 1"), n("0") => "2";
        2: Op::MixingTime, rows(TWO), n("-1") => "expected a distance that is not negative, but found -1";
        2: Op::Tv, list("1 0"), list("1/4 3/4") => "3/4";
    }
}

#[test]
fn paths() {
    let outside = |z| format!("expected a draw z with 0 < z <= 1, but found {z}");
    cases! {
        2: Op::Update, rows(TWO), n("0"), n("3/4") => "0";
        2: Op::Update, rows(TWO), n("0"), n("7501/10000") => "1";
        2: Op::Update, rows(FLIP), n("1"), n("1") => "0";
        2: Op::Update, rows(TWO), n("0"), n("0") => outside("0");
        2: Op::Update, rows(TWO), n("0"), n("11/10") => outside("11/10");
        2: Op::Trajectory, rows(FLIP), list("0 1"), list("1/9 1 1") => "(1, 0, 1)";
        2: Op::PathProbability, rows(TWO), list("2/3 1/3"), list("0 1 1") => "1/12";
        2: Op::PathProbability, rows(TWO), list("2/3 1/3"), list("0 2") => "2 is not a state";
    }
}

#[test]
fn numbers_and_infinity() {
    let too_large = "this needs a number beyond the limit of 4194304 bits";
    cases! {
        0: Op::Mod, n("-1"), n("3") => "2";
        0: Op::Mod, n("1"), n("-3") => "1";
        0: Op::Mod, n("1"), n("0") => "division by zero";
        0: Op::Floor, n("-1/2") => "-1";
        0: Op::Ceil, n("-1/2") => "0";
        0: Op::Abs, n("-1/2") => "1/2";
        0: Op::Round, list("-5/2 5/2 1/3"), n("0") => "(-3, 3, 0)";
        0: Op::Power, n("0"), n("0") => "1";
        0: Op::Power, n("0"), n("-1") => "division by zero";
        0: Op::Power, n("-2/3"), n("-3") => "-27/8";
        0: Op::Power, n("-1"), n("100000000000000000000001") => "-1";
        0: Op::Power, n("-1"), n("100000000000000000000000") => "1";
        0: Op::Power, n("4"), n("1/2") => "expected an integer, but found 1/2";
        0: Op::Power, n("2"), n("1000000000") => too_large;
        0: Op::Factorial, n("20") => "2432902008176640000";
        0: Op::Factorial, n("1000000000") => too_large;
        0: Op::Binomial, n("40"), n("21") => "131282408400";
        0: Op::Binomial, n("4"), n("5") => "0";
        0: Op::Binomial, n("4"), n("4") => "1";
        0: Op::Binomial, n("1000000000"), n("999999999") => "1000000000";
        0: Op::Factorial, Scalar::HALF.pow(200).into() => "expected an integer, but found a number";
        0: Op::Binomial, n("-4"), n("1") => "expected an integer that is not negative, but found -4";
        0: Op::Min, n("inf"), n("2"), n("1") => "1";
        0: Op::Max, n("1"), n("inf"), n("2") => "infinity";
        0: Op::Add, n("1"), n("inf") => "infinity";
        0: Op::Subtract, n("inf"), n("inf") => "infinity - infinity has no value";
        0: Op::Subtract, n("1"), n("inf") => "-infinity";
        0: Op::Multiply, n("0"), n("inf") => "0 * infinity has no value";
        0: Op::Divide, n("1"), n("inf") => "0";
        0: Op::Divide, n("inf"), n("inf") => "infinity / infinity has no value";
        2: Op::Power, rows(TWO), n("-1") => "expected an integer that is not negative, but found -1";
        2: Op::Add, rows(TWO), list("1 0") => "cannot add a matrix and a vector";
    }
}

#[test]
fn comparisons() {
    let nested = |text| Value::Set([set(text)].into());
    cases! {
        0: Op::Compare(Signs::Negative), n("1"), n("inf") => "true";
        0: Op::Compare(Signs::Negative), n("inf"), n("inf") => "false";
        0: Op::Compare(Signs::NonPositive), n("inf"), n("1") => "false";
        0: Op::Compare(Signs::Negative), name("a"), name("b") => "expected a number, but found the name a";
        0: Op::Compare(Signs::NonZero), name("a"), n("1") => "cannot compare a name and a number";
        0: EQUAL, nested("1 2"), nested("2 1") => "true";
        0: EQUAL, nested("1 2"), nested("1 3") => "false";
        0: EQUAL, nested("1"), set("1") => "cannot compare a set and a number";
        0: EQUAL, set("1"), list("1") => "cannot compare a set and a sequence";
        0: EQUAL, list("1 2"), list("1 2 3") => "false";
        0: EQUAL, rows("1; 2"), rows("3; 4") => "Entry([0, 0])";
        0: EQUAL, rows("1 2; 3 4"), rows("1 2; 5 4") => "Entry([1, 0])";
        0: Op::In, n("2"), set("1 2") => "true";
        0: Op::In, n("3"), list("1 2") => "false";
        0: Op::Set, set("1 2"), set("2 1") => "{{1, 2}}";
        0: Op::Item, list("5 6"), n("0") => "expected a place from 1 to 2, but found 0";
        0: Op::Not, n("0") => "expected a true-or-false value, but found 0";
        0: Op::And, Value::Truth(true), Value::Truth(false) => "Operand(1)";
        0: Op::Or, Value::Truth(false), Value::Truth(false) => "false";
        0: Op::Count, Value::Truth(true), Value::Truth(false) => "1";
        0: Op::If, Value::Truth(false), n("1"), n("2") => "2";
    }
}

#[test]
fn a_list_compared_with_a_vector_or_matrix_has_its_size() {
    let built = |op, value| apply(2, op, &[value]).unwrap().value();
    let (vector, matrix) =
        (|text| built(Op::AsVector, list(text)), |text| built(Op::AsMatrix, rows(text)));
    cases! {
        2: EQUAL, vector("1 0"), list("1 0 0") => "this has 3 items, but there are 2 states";
        2: EQUAL, matrix(FLIP), rows("1 1; 1") => "this has 1 items, but there are 2 states";
        2: EQUAL, matrix(FLIP), vector("1 0") => "cannot compare a matrix and a vector";
        2: EQUAL, matrix(FLIP), matrix("0 1; 1 1") => "Entry([1, 1])";
        2: EQUAL, matrix("0 1; 1 1"), matrix(FLIP) => "Entry([1, 1])";
        2: EQUAL, vector("1 0"), vector("1 2") => "Entry([1])";
    }
}

#[test]
fn a_name_differs_from_a_number_only_among_states_of_both_kinds() {
    let shape = Shape::Listed([name("a"), n("1")].into_iter().collect());
    let space = StateSpace::new(shape, &Budget::default()).unwrap();
    assert_eq!(describe(apply_with(&mut Solver, &space, EQUAL, &[name("a"), n("1")])), "false");
}

#[test]
fn negation_and_rounded_infinity() {
    cases! {
        0: Op::Not, Value::Truth(true) => "false";
        0: Op::Not, Value::Truth(false) => "true";
        0: Op::Round, list("inf 1/3"), n("1") => "(infinity, 3/10)";
    }
}

#[test]
fn a_reducible_chain_is_absorbing_only_if_its_closed_classes_are_single_states() {
    for (kernel, absorbing) in [(RUIN, true), ("0 1 0; 1 0 0; 0 1 0", false)] {
        let fault = apply(3, Op::Fundamental, &[rows(kernel)]).unwrap_err();
        assert_eq!(fault, crate::proof::Fault::Reducible { absorbing });
    }
}

#[test]
fn a_large_sparse_matrix_is_not_written_out_to_be_compared() {
    let identity = Value::from(crate::chain::Matrix::identity(5000));
    cases! {
        5000: EQUAL, identity, rows("1") => "this needs more memory than the limit of 600 MB";
    }
}
