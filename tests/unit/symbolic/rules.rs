//! Near misses of the rules for cases, points, formulas and inductions.

use crate::chain::{MatrixBuilder, Shape, StateSpace, Table, Value, Vector};
use crate::limits::{Budget, Exceeded};
use crate::number::symbolic::{MAX_CHOICE_DEPTH, Variable};
use crate::number::{Scalar, Signs};
use crate::proof::parameters::{Branch, Condition, Region, SignStep};
use crate::proof::{
    Checker, Fault, Log, Node, Op, Oracle, Question, Verdict, Witness, induction_variable,
};
use crate::solve::{Prover, Solver};
use crate::tests::proof::liar::Liar;
use crate::tests::symbolic::signs::formula;
use std::sync::Arc;

/// Two states, p in [0, 1] and a natural n.
fn prover() -> Prover {
    let mut prover = Prover::new(Budget::default());
    let space = StateSpace::new(Shape::Range { first: 0, len: 2 }, &Default::default()).unwrap();
    prover.declare(Arc::new(space));
    prover.parameter("p", false).unwrap();
    prover.parameter("n", true).unwrap();
    let range = ["p", "1 - p"].map(|bound| Condition::new(&formula(bound), Signs::NonNegative));
    prover.assume_conditions(&range).unwrap();
    prover
}

fn matrix(rows: [[&str; 2]; 2]) -> Value {
    let mut builder = MatrixBuilder::default();
    for row in rows {
        (0..).zip(row).for_each(|(column, entry)| builder.push(column, formula(entry)));
        builder.end_row();
    }
    builder.finish().into()
}

/// The open claim p > 0.
fn positive() -> (Log, Node) {
    let mut prover = prover();
    let sides = ["p", "0"].map(|side| prover.literal(formula(side)).unwrap());
    let claim = prover.apply(Op::Compare(Signs::Positive), &sides).unwrap();
    (prover.into_log(), claim)
}

/// Whether a rule gives a fact for the whole domain from this one vector.
fn accepts(op: Op, arguments: &[Value], witness: [Scalar; 2]) -> bool {
    let mut prover = prover();
    let nodes = arguments.iter().map(|value| prover.literal(value.clone()).unwrap()).collect();
    let mut liar = Liar(
        |question| !matches!(question, Question::Sign { .. } | Question::Components { .. }),
        Witness::Vectors(vec![witness.into_iter().collect()]),
    );
    let mut log = prover.into_log();
    log.push(op, nodes, None, &mut liar, &Budget::default())
        .is_ok_and(|node| log.fact(node).is_ok())
}

#[test]
fn cases_must_cover_the_domain() {
    let split = Branch::Split(Condition::new(&formula("p"), Signs::Positive));
    let (leaf, empty) = (Branch::Replay(Vec::new()), Branch::Empty(vec![SignStep::Evident]));
    let verdict = |tree: &[&Branch]| {
        let (mut log, claim) = positive();
        let tree = tree.iter().map(|&branch| branch.clone()).collect();
        log.add_cover(claim, tree, &Budget::default()).map(|()| log.verdict(claim))
    };
    assert_eq!(verdict(&[&split, &leaf, &leaf]), Ok(Verdict::Undecided));
    let undefined = Branch::Split(Condition::new(&formula("min(1, (1)/(p))"), Signs::Positive));
    let wrong: [&[&Branch]; 6] = [
        &[],
        &[&leaf],
        &[&split, &leaf],
        &[&split, &leaf, &empty],
        &[&split, &leaf, &leaf, &leaf],
        &[&undefined, &leaf, &leaf],
    ];
    wrong.iter().for_each(|tree| assert!(verdict(tree).is_err(), "{tree:?}"));
}

#[test]
fn a_counterexample_must_be_admissible_and_false() {
    let refutes = |value| {
        let ((mut log, claim), point) =
            (positive(), vec![(Variable::parameter("p"), formula(value))]);
        let added = log.add_counterexample(claim, point, &mut Solver, &Budget::default());
        assert_eq!(added.is_ok(), log.verdict(claim) == Verdict::Refuted);
        added.is_ok()
    };
    assert!(refutes("0"));
    assert!(!refutes("-1") && !refutes("1/2") && !refutes("-n"));
}

#[test]
fn a_literal_must_be_defined_at_every_point() {
    let defined = |text| {
        let mut prover = prover();
        prover.literal(formula(text)).is_ok_and(|node| prover.log().fact(node).is_ok())
    };
    assert!(defined("(1)/(1 + p)") && defined("if(p > 0, (1)/(p), 0)") && defined("pow(p, n)"));
    let undefined = [
        "(1)/(p)",
        "q",
        "pow(2, p)",
        "pow((1)/(p), n)",
        "min(2, (1)/(p))",
        "if(p > 0, 0, (1)/(p))",
    ];
    undefined.into_iter().for_each(|text| assert!(!defined(text), "{text}"));
}

#[test]
fn a_literal_that_is_defined_in_some_cases_stays_open() {
    let mut prover = prover();
    let node = prover.literal(formula("(1)/(p)")).unwrap();
    assert!(prover.log().is_symbolic(node) && prover.log().fact(node).unwrap_err().is_open());
}

#[test]
fn a_new_assumption_settles_the_steps_that_it_bears_on() {
    let (mut log, claim) = positive();
    let point = [("p", 1), ("n", 0)].map(|(name, value)| (Variable::parameter(name), value.into()));
    let above_zero = [Condition::new(&formula("p"), Signs::Positive)];
    log.assume(&above_zero, point.into(), Node(0), &mut Solver, &Budget::default()).unwrap();
    assert_eq!(log.verdict(claim), Verdict::Proved);
}

#[test]
fn a_shared_step_is_searched_for_parameters_once() {
    let (mut log, claim) = positive();
    let doubled = (0..100).fold(claim, |inner, _| log.defer(Op::And, vec![inner, inner]));
    assert_eq!(log.parameters_of(doubled), [Variable::parameter("p")].into());
}

#[test]
fn an_exponent_is_an_integer_and_negative_only_on_a_base_that_is_not_zero() {
    let power = |base, exponent| {
        let mut prover = prover();
        let operands = [base, exponent].map(|text| prover.literal(formula(text)).unwrap());
        let node = prover.apply(Op::Power, &operands)?;
        prover.log().fact(node).map(|fact| fact.value())
    };
    assert_eq!(power("p", "1 + n"), Ok(formula("p*pow(p, n)").into()));
    assert_eq!(power("2", "-1 + n"), Ok(formula("(pow(2, n))/(2)").into()));
    for (base, exponent) in [("p", "-1 + n"), ("p", "-n"), ("0", "-1 + n"), ("p", "-1")] {
        assert!(matches!(power(base, exponent), Err(Fault::Split { .. })), "{base}^({exponent})");
    }
    assert!(matches!(power("2", "p"), Err(Fault::Undecided(_))));
}

#[test]
fn formulas_are_no_items_of_a_set() {
    let mut prover = prover();
    let items = ["p", "1"].map(|text| prover.literal(formula(text)).unwrap());
    let set = prover.apply(Op::Set, &items).unwrap();
    assert!(matches!(prover.log().fact(set), Err(Fault::Undecided(_))));
}

#[test]
fn vectors_with_a_scale_that_may_vanish_are_not_known_to_differ() {
    let mut prover = prover();
    let scaled = |state| Vector::point(2, state).scaled(&formula("p"));
    let sides = [0, 1].map(|state| prover.literal(scaled(state)).unwrap());
    let differ = prover.apply(Op::Compare(Signs::NonZero), &sides).unwrap();
    assert_eq!(prover.decide(differ).unwrap().verdict, Verdict::Refuted);
}

#[test]
fn every_formula_of_a_value_is_visited() {
    let p = formula("p");
    let vector = Value::from(Vector::from_iter([p.clone(), Scalar::ONE]).scaled(&p));
    assert_eq!(vector.variables(), [Variable::parameter("p")].into());
    let table = Value::Table(Arc::new(Table { columns: None, entries: vec![None, Some(p)] }));
    let squared = table.map_formulas(&mut |x| Ok(x.pow(2))).unwrap();
    assert_eq!(squared.to_string(), "[infinity, p^2]");
}

/// Knows nothing about any sign.
struct Unsure;

impl Oracle for Unsure {
    fn answer(&mut self, _: &Arc<Region>, _: Question<'_>, _: &Budget) -> Result<Witness, Fault> {
        Ok(Witness::Sign(vec![SignStep::Evident]))
    }
}

#[test]
fn choices_nest_up_to_their_limit() {
    let (log, budget, mut unsure) = (prover().into_log(), Budget::default(), Unsure);
    let mut checker = Checker::new(log.space(), &mut unsure, &budget).within(log.domain());
    let mut nested = |depth: usize| {
        (0..depth).try_fold(formula("p"), |inner, _| checker.min(&inner, &Scalar::HALF))
    };
    assert!(nested(MAX_CHOICE_DEPTH).is_ok());
    assert_eq!(nested(MAX_CHOICE_DEPTH + 1), Err(Exceeded::Nesting.into()));
}

#[test]
fn a_solution_must_not_vanish_at_an_end() {
    let kernel = [matrix([["1/2", "1/2"], ["1/2", "1/2"]])];
    let with = |weight| accepts(Op::Stationary, &kernel, [formula(weight), formula(weight)]);
    assert!(with("1 + p"));
    assert!(!with("p") && !with("(1)/(p)") && !with("q"));
}

#[test]
fn an_induction_is_checked_at_its_base_and_at_every_step() {
    let t = Scalar::from(induction_variable());
    let half = Scalar::HALF.raised(&t, &Budget::default()).unwrap();
    let arguments =
        [Vector::point(2, 0).into(), matrix([["1/2", "1/2"], ["0", "1"]]), formula("n").into()];
    let with = |stay: Scalar| accepts(Op::Evolve, &arguments, [stay.clone(), &Scalar::ONE - &stay]);
    assert!(with(half.clone()));
    let late = Scalar::choice(&(&t - &50.into()), Signs::Zero, &Scalar::ZERO, &half);
    let early = &half + &(&t * &(&t - &Scalar::ONE));
    for wrong in [&half * &Scalar::HALF, Scalar::ONE, late, early, formula("pow(1/2, n)")] {
        assert!(!with(wrong.clone()), "{wrong}");
    }
}

#[test]
fn a_loop_that_may_vanish_does_not_settle_the_period() {
    let mut prover = prover();
    let kernel = prover.literal(matrix([["(p)/(2)", "(2 - p)/(2)"], ["1", "0"]])).unwrap();
    let claim = prover.apply(Op::Aperiodic, &[kernel]).unwrap();
    assert_eq!(prover.decide(claim).unwrap().verdict, Verdict::Refuted);
}

#[test]
fn and_and_or_do_not_look_past_the_operand_that_settles_them() {
    let (mut log, open) = positive();
    for (op, truth) in [(Op::And, false), (Op::Or, true)] {
        let mut push =
            |op, arguments| log.push(op, arguments, None, &mut Solver, &Budget::default());
        let first = push(Op::Literal(Value::Truth(truth)), vec![]).unwrap();
        let whole = push(op, vec![first, open]).unwrap();
        assert_eq!(log.fact(whole).unwrap().truth(), Some(truth));
    }
}

#[test]
fn flows_that_are_equal_only_by_cases_are_balanced() {
    let mut prover = prover();
    let (p, half) = (formula("p"), Scalar::HALF);
    let (out, back) = (p.lesser(&half), &(&p + &half) - &p.greater(&half));
    let (out, back) = ([&Scalar::ONE - &out, out], [back.clone(), &Scalar::ONE - &back]);
    let rows = [out, back].map(|row| Value::Sequence(row.map(Value::from).into()));
    let kernel = prover.literal(Value::Sequence(rows.into())).unwrap();
    let uniform = prover.apply(Op::Uniform, &[]).unwrap();
    let claim = prover.apply(Op::DetailedBalance, &[kernel, uniform]).unwrap();
    assert_eq!(prover.decide(claim).unwrap().verdict, Verdict::Proved);
}
