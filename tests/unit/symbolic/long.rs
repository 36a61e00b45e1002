//! The methods for long formulas, against term-by-term arithmetic and plain elimination.

use crate::chain::{Matrix, MatrixBuilder, Shape, StateSpace, Value, Vector};
use crate::limits::Budget;
use crate::number::symbolic::{Monomial, Polynomial, Variable};
use crate::number::{IBig, Scalar, Signs};
use crate::proof::parameters::Condition;
use crate::proof::{Op, Question, Witness};
use crate::solve::Prover;
use crate::solve::parameters::elimination::{Row, eliminate};
use crate::solve::parameters::interpolation::Interpolation;
use crate::tests::proof::liar::Liar;
use crate::tests::symbolic::random::NAMES;
use crate::tests::symbolic::signs::formula;
use crate::tests::symbolic::spec::Spec;
use fastrand::Rng;
use itertools::Itertools;
use std::sync::Arc;

/// Coefficients of either sign, often at the edge of a word.
fn random(rng: &mut Rng, degrees: &[usize], bits: usize) -> Polynomial {
    let term = |exponents: Vec<usize>| {
        let powers = NAMES.iter().zip(exponents).filter(|power| power.1 > 0);
        let monomial: Monomial = powers.map(|(x, k)| (Variable::parameter(x), k)).collect();
        let size = (IBig::ONE << rng.usize(bits / 2..=bits)) - rng.u8(..3);
        (monomial, size * rng.i8(-1..=1))
    };
    let exponents = degrees.iter().map(|&degree| 0..=degree).multi_cartesian_product();
    Polynomial::from_terms(&exponents.map(term).collect_vec())
}

const SHAPES: [&[usize]; 4] = [&[30], &[9, 4], &[7, 0, 3], &[7, 2, 1, 1]];

#[test]
fn products_and_quotients_agree_with_their_terms() {
    let mut rng = Rng::with_seed(1);
    for (degrees, bits) in SHAPES.into_iter().cartesian_product([2, 28, 64, 200]) {
        let [f, g] = [(); 2].map(|()| random(&mut rng, degrees, bits));
        let by_terms = f.terms().into_iter().map(|term| &Polynomial::from_terms(&[term]) * &g);
        let product = by_terms.fold(Polynomial::ZERO, |sum, part| &sum + &part);
        assert_eq!(&f * &g, product);
        assert_eq!(product.divided_by(&g), Some(f));
        assert_eq!((&product + &Polynomial::ONE).divided_by(&g), None);
    }
}

/// Laid flat with b up to the power 2, a is b³: so 1 + b divides 1 + a there.
#[test]
fn a_quotient_does_not_carry_between_variables() {
    let polynomial = |text| formula(text).fraction().0;
    let divisor = &polynomial("1 + b") * &polynomial("1 + a^6");
    let dividend = &polynomial("1 + a + a^7*b + a^7*b^2") * &polynomial("1 + a^6");
    assert_eq!(dividend.divided_by(&divisor), None);
}

#[test]
fn long_common_factors_are_found() {
    let mut rng = Rng::with_seed(2);
    for (degrees, bits) in [(SHAPES[0], 300), (SHAPES[1], 60), (SHAPES[2], 90), (SHAPES[3], 30)] {
        let [f, shared] = [(); 2].map(|()| random(&mut rng, degrees, bits));
        // These two differ by 1, so they share nothing.
        let g = &f + &Polynomial::ONE;
        let (left, right) = (&f * &shared, &g * &shared);
        assert_eq!(left.gcd(&right), shared.upright());
        assert!(f.is_coprime_to(&[g]) && !left.is_coprime_to(&[right, shared]));
    }
}

#[test]
fn interpolation_agrees_with_elimination() {
    let (mut rng, budget) = (Rng::with_seed(3), Budget::default());
    for round in 0..12 {
        let (size, degrees) = (rng.usize(5..8), [&[2][..], &[1, 1], &[1, 0, 1]][round % 3]);
        let row = |i: usize| {
            let others = (0..size + 2).filter(|_| rng.u8(..3) == 0).collect_vec();
            let entry = |j| (j, random(&mut rng, degrees, [3, 40][round % 2]));
            let mut row: Row = others.into_iter().map(entry).filter(|x| !x.1.is_zero()).collect();
            row.insert(i, &random(&mut rng, degrees, 3) + &(IBig::ONE << 50).into());
            row
        };
        let rows = (0..size).map(row).collect_vec();
        let plan = Interpolation::plan(&rows, 2, &budget).unwrap().unwrap();
        assert_eq!(plan.solve(&budget), eliminate(&rows, 2, &budget));
    }
}

fn vector(entries: &[&str], scale: &str) -> Vector {
    entries.iter().map(|entry| formula(entry)).collect::<Vector>().scaled(&formula(scale))
}

fn kernel(rows: &[[&str; 3]]) -> Matrix {
    let mut builder = MatrixBuilder::default();
    for row in rows {
        (0..).zip(row).for_each(|(column, entry)| builder.push(column, formula(entry)));
        builder.end_row();
    }
    builder.finish()
}

/// What a rule gives from this witness, for p and q in (0, 1) that meet the further conditions.
fn from_coprime(
    op: Op,
    arguments: &[Value],
    zeros: &[&str],
    witness: Vector,
) -> Option<Vec<Scalar>> {
    let (budget, mut prover) = (Budget::default(), Prover::new(Budget::default()));
    prover.declare(Arc::new(StateSpace::new(Shape::Range { first: 0, len: 3 }, &budget).unwrap()));
    ["p", "q"].into_iter().for_each(|name| drop(prover.parameter(name, false).unwrap()));
    let bounds = ["p", "1 - p", "q", "1 - q"].map(|x| Condition::new(&formula(x), Signs::Positive));
    let zeros = zeros.iter().map(|x| Condition::new(&formula(x), Signs::Zero));
    prover.assume_conditions(&bounds.into_iter().chain(zeros).collect_vec()).unwrap();
    let nodes = arguments.iter().map(|value| prover.literal(value.clone()).unwrap()).collect();
    let mut liar = Liar(
        |asked| matches!(asked, Question::Potentials { .. } | Question::InvariantMeasure { .. }),
        Witness::Coprime(vec![witness]),
    );
    let mut log = prover.into_log();
    let node = log.push(op, nodes, None, &mut liar, &budget).ok()?;
    let Value::Vector(found) = log.fact(node).ok()?.value() else { panic!("it is a vector") };
    Some(found.entries())
}

#[test]
fn a_denominator_is_believed_only_in_lowest_terms() {
    let line = kernel(&[["1 - p", "p", "0"], ["0", "1 - p", "p"], ["0", "0", "1"]]);
    let arguments = [line.into(), Scalar::from(2).into()];
    let times = |x| from_coprime(Op::HittingTime, &arguments, &[], x);
    let truth = ["(2)/(p)", "(1)/(p)", "0"];
    assert_eq!(times(vector(&["2", "1", "0"], "(1)/(p)")), Some(truth.map(formula).into()));
    assert_eq!(times(vector(&truth, "1")), Some(truth.map(formula).into()));
    let wrong = [
        // The right formulas, but 0/0 at p = 1/2, or at q = 1/2.
        vector(&["2 - 4*p", "1 - 2*p", "0"], "(1)/(p - 2*p^2)"),
        vector(&["2 - 4*q", "1 - 2*q", "0"], "(1)/(p - 2*p*q)"),
        vector(&["(2)/(1 - 2*p)", "(1)/(1 - 2*p)", "0"], "(1 - 2*p)/(p)"),
        // A weight that no state has must not hide the common factor.
        Vector::from_ids(vec![0, 1, 2], ["2 - 4*p", "1 - 2*p", "0", "1"].map(formula).into())
            .unwrap()
            .scaled(&formula("(1)/(p - 2*p^2)")),
        vector(&["3", "1", "0"], "(1)/(p)"),
        vector(&["3", "2", "1"], "(1)/(p)"),
        vector(&["2", "1", "0"], "0"),
        vector(&["2", "1"], "(1)/(p)"),
    ];
    wrong.into_iter().for_each(|x| assert_eq!(times(x.clone()), None, "{x:?}"));
}

#[test]
fn equations_in_lowest_terms_must_hold_as_formulas() {
    let step = kernel(&[["0", "0", "1"], ["0", "0", "1"], ["0", "0", "1"]]);
    let (arguments, circle) = ([step.into(), Scalar::from(2).into()], ["1 - 2*q^2 - 2*p^2"]);
    let times = |x| from_coprime(Op::HittingTime, &arguments, &circle, x);
    assert!(times(vector(&["1", "1", "0"], "1")).is_some());
    // This is 1 on the circle, except where it is 0/0.
    let almost = "2 - 2*q^2 - 2*p - 2*p^2";
    assert_eq!(times(vector(&[almost, almost, "0"], "(1)/(1 - 2*p)")), None);
}

#[test]
fn a_measure_is_believed_only_without_a_common_factor() {
    let cycle = kernel(&[["1 - p", "p", "0"], ["0", "1 - q", "q"], ["1", "0", "0"]]);
    let law =
        |x: &[&str]| from_coprime(Op::Stationary, &[cycle.clone().into()], &[], vector(x, "1"));
    let truth = vector(&["q", "p", "p*q"], "(1)/(q + p + p*q)").entries();
    assert_eq!(law(&["q", "p", "p*q"]), Some(truth.clone()));
    assert_eq!(law(&["-q", "-p", "-p*q"]), Some(truth));
    assert_eq!(law(&["q - 2*p*q", "p - 2*p^2", "p*q - 2*p^2*q"]), None);
    assert_eq!(law(&["(1)/(p)", "(1)/(q)", "1"]), None);
    assert_eq!(law(&["q", "p", "1"]), None);
    assert_eq!(law(&["0", "0", "0"]), None);
}

#[test]
fn long_solutions_are_proved_and_verified() {
    let ruin = "param p in (0, 1); param q in (0, 1 - p); states k in 0..24
        kernel K { k -> k + 1: p, k - 1: q, k: rest
            if 0 < k < 24
          0 -> 0; 24 -> 24 }
        check hitting_probability(K, 12, 24) == p^12 / (p^12 + q^12)
        check hitting_time(K, 12, {0, 24}) * (p - q) * (p^12 + q^12) == 12 * (p^12 - q^12)";
    Spec::new(ruin).passes();
    let drift = "param u in (0, 1); states k in 0..8
        let r(k) = k / 8 * (1 - u) + (1 - k / 8) * u
        kernel K { k -> j: binomial(8, j) * r(k)^j * (1 - r(k))^(8 - j) for j in 0..8 }
        let f(k) = k
        check expect(stationary(K), f) == 4";
    Spec::new(drift).passes();
}

#[test]
fn an_entry_of_a_power_needs_only_its_row() {
    let spec = Spec::new(
        "param n in naturals; states k in 0..49
        kernel K { k -> min(k + 1, 2): 1/2 if k < 3; k -> k: rest }
        check (K^n)(0, 1) == n / 2^n
        check (K^3)(0, 1) == 3/8",
    );
    let spec = spec.passes();
    assert!(spec.0.log.steps().iter().any(|step| step.op == Op::Evolve));
}

#[test]
fn a_hitting_vector_is_solved_for_its_start_alone() {
    let chain = "states k in 0..299, tries in 0..6
        kernel K {
          (k, tries) -> (k + 1, 0): 2/3, (k, tries + 1): 1/3
            if k < 299 and tries < 6
          (k, tries) -> (k, tries): rest
        }
        let passes = 1 - 1/3^6
        let ends = {(k, t) for (k, t) in states if k == 299 or t == 6}
        dist mu = (point((0, 0)) + point((200, 0))) / 2\n";
    let values = [
        ("hitting_probability(K, (0, 0), (299, 0))", "passes^299"),
        ("hitting_probability(K, mu, (299, 0))", "(passes^299 + passes^99) / 2"),
        ("hitting_time(K, (9, 0), ends)", "3/2 * passes * (1 - passes^290) / (1 - passes)"),
        ("visits(K, (0, 0), (100, 1))", "passes^100 / 3"),
    ];
    for (asked, truth) in values {
        let spec = Spec::new(&format!("{chain}show {asked}\nshow {truth}")).passes();
        let log = &spec.0.log;
        let shown = spec.shows().map(|show| log.fact(show.node).unwrap().value()).collect_vec();
        assert_eq!(shown[0], shown[1], "{asked}");
        assert!(log.steps().iter().any(|step| step.bits == Some(0)), "{asked}");
    }
}
