//! Proofs of signs: those that must be found, and near misses that must be refused.

use crate::chain::StateSpace;
use crate::limits::{Budget, MAX_NESTING};
use crate::number::symbolic::{Polynomial, SignSet, Variable};
use crate::number::{Scalar, Signs};
use crate::proof::parameters::{
    Condition, Identity, Parameter, Region, SignStep, check_signs, merge_powers,
};
use crate::proof::{Checker, Fault};
use crate::solve::Solver;
use crate::solve::parameters::{find_point, prove_empty};
use crate::tests::symbolic::random::{NAMES, at, point, polynomial};
use fastrand::Rng;
use std::sync::Arc;

const ALL_SIGNS: [Signs; 6] = [
    Signs::Negative,
    Signs::NonPositive,
    Signs::Zero,
    Signs::NonZero,
    Signs::NonNegative,
    Signs::Positive,
];

/// A formula in its stored spelling.
pub fn formula(text: &str) -> Scalar {
    let value = Scalar::from_spelling(text, &Budget::default()).unwrap();
    value.unwrap_or_else(|| panic!("{text} is not spelt as a certificate would"))
}

fn whole(text: &str) -> Polynomial {
    formula(text).fraction().0
}

/// The reals a to d and the natural n, under some conditions.
pub fn region(conditions: &[(Scalar, Signs)]) -> Region {
    let declare = |region: Region, name: &str| {
        let parameter = Parameter { variable: Variable::parameter(name), natural: name == "n" };
        region.with_parameter(parameter).unwrap()
    };
    let free = NAMES.into_iter().chain(["n"]).fold(Region::default(), declare);
    let narrow = |region: Region, (value, signs): &(Scalar, Signs)| {
        region.narrowed(value, *signs, &Budget::default()).unwrap()
    };
    conditions.iter().fold(free, narrow)
}

fn unit_box() -> Vec<(Scalar, Signs)> {
    let bounds = |name| [Scalar::parameter(name), &Scalar::ONE - &Scalar::parameter(name)];
    NAMES.into_iter().flat_map(bounds).map(|bound| (bound, Signs::NonNegative)).collect()
}

fn decide(region: &Region, value: &Scalar, signs: Signs) -> Option<bool> {
    let (space, budget, mut solver) = (StateSpace::default(), Budget::default(), Solver);
    let mut checker = Checker::new(&space, &mut solver, &budget).within(&Arc::new(region.clone()));
    checker.decide(value, signs).unwrap_or_else(|fault| panic!("{value} on {region:?}: {fault}"))
}

fn checked(region: &Region, value: &str, proof: &[SignStep]) -> Result<SignSet, Fault> {
    check_signs(region, &formula(value), proof, &Budget::default())
}

#[test]
fn no_proved_sign_is_contradicted_by_a_point() {
    let (mut rng, mut decided) = (Rng::with_seed(4), 0);
    for round in 0..48 {
        let mut random = |degree| polynomial(&mut rng, 1 + round % 3, degree);
        let (extra, mut value) = (random(2), random(3));
        if round % 4 == 0 {
            value = &value.lesser(&random(1)) + &random(1).greater(&random(2));
        }
        let (assumed, asked) = (ALL_SIGNS[rng.usize(..6)], ALL_SIGNS[rng.usize(..6)]);
        let region = region(&[unit_box(), vec![(extra.clone(), assumed)]].concat());
        let answer = decide(&region, &value, asked);
        let empty = prove_empty(&region, &Budget::default()).unwrap().is_some();
        for point in (0..30).map(|_| point(&mut rng)) {
            let has =
                |value, signs: Signs| signs.contains(at(value, &point).unwrap().sign().unwrap());
            if has(&extra, assumed) {
                assert!(!empty, "{extra} {assumed:?}");
                assert!(answer.is_none_or(|answer| answer == has(&value, asked)), "{value}");
                decided += usize::from(answer.is_some());
            }
        }
    }
    assert!(decided > 100, "only {decided} points met a decided sign");
}

#[test]
fn in_one_parameter_a_sign_is_proved_or_has_points_on_both_sides() {
    let (mut rng, budget) = (Rng::with_seed(5), Budget::default());
    for _ in 0..150 {
        let value = &polynomial(&mut rng, 1, 4) * &polynomial(&mut rng, 1, 3);
        let on = |signs| region(&[unit_box(), vec![(value.clone(), signs)]].concat());
        let found = |signs| find_point(&on(signs), 0, &budget).unwrap().is_some();
        match decide(&region(&unit_box()), &value, Signs::NonNegative) {
            Some(true) => assert!(!found(Signs::Negative), "{value}"),
            Some(false) => assert!(!found(Signs::NonNegative), "{value}"),
            None => assert!(found(Signs::Negative), "{value}"),
        }
    }
}

#[test]
fn textbook_inequalities_are_proved() {
    let positive = |text| (formula(text), Signs::Positive);
    let simplex = [unit_box(), vec![(formula("1 - c - b - a"), Signs::NonNegative)]].concat();
    let moving = [unit_box(), vec![positive("b + a")]].concat();
    let orthant = vec![positive("a"), positive("b"), positive("c")];
    let cases = [
        (unit_box(), "1 - a + a^2", Signs::Positive),
        (unit_box(), "1 - b - a + 2*a*b", Signs::NonNegative),
        (moving, "b + a - a*b", Signs::Positive),
        (simplex.clone(), "1 - b - a", Signs::NonNegative),
        (simplex, "1 - 4*a*b", Signs::NonNegative),
        (Vec::new(), "b^2 - a*b + a^2", Signs::NonNegative),
        (orthant.clone(), "c^3 + b^3 - 3*a*b*c + a^3", Signs::NonNegative),
        (orthant, "2 - min(1, b) - min(1, a)", Signs::NonNegative),
        (vec![positive("1 - b^2 - a^2")], "2 - b^2 - a^2", Signs::Positive),
        (vec![positive("-b + a"), positive("-c + b")], "-c + a", Signs::Positive),
        (Vec::new(), "-n + n^2", Signs::NonNegative),
        (Vec::new(), "-2 + n^2", Signs::NonZero),
        (unit_box(), "1 - pow(a, n)", Signs::NonNegative),
        (Vec::new(), "-pow(4, n) + pow(2, n)^2", Signs::Zero),
    ];
    for (conditions, value, signs) in cases {
        assert_eq!(decide(&region(&conditions), &formula(value), signs), Some(true), "{value}");
    }
}

#[test]
fn a_narrow_dip_or_a_closed_end_is_not_overlooked() {
    let dip = &(&formula("a") - &Scalar::ratio(17, 101)).pow(2) - &Scalar::ratio(1, 10).pow(60);
    assert_eq!(decide(&region(&unit_box()), &dip, Signs::NonNegative), None);
    assert_eq!(decide(&region(&unit_box()), &formula("b + a"), Signs::Positive), None);
    assert_eq!(decide(&region(&unit_box()), &formula("pow(a, n)"), Signs::Positive), None);
    assert_eq!(decide(&region(&[]), &formula("pow(-1, n)"), Signs::NonNegative), None);
    assert_eq!(decide(&region(&[]), &formula("-a + a^2"), Signs::NonNegative), None);
}

#[test]
fn an_identity_must_be_true_and_its_multiplier_nonzero() {
    let region = region(&unit_box());
    let proof = |factors: [&str; 2], multiplier, terms| {
        let identity = Identity { factors: factors.map(whole).into(), multiplier, terms };
        [SignStep::Identity(identity), SignStep::Evident, SignStep::Evident]
    };
    let product = proof(["a", "1 - a"], vec![], vec![vec![(0, 1), (1, 1)]]);
    assert_eq!(checked(&region, "a - a^2", &product), Ok(Signs::NonNegative.into()));
    assert!(checked(&region, "a - 2*a^2", &product).is_err());
    assert!(checked(&region, "a - a^2", &product[..2]).is_err());
    let by_zero = proof(["0", "a"], vec![(0, 1)], vec![]);
    assert_eq!(checked(&region, "1 - 2*a", &by_zero), Ok(SignSet::ANY));
    let undefined = proof(["min(1, (1)/(a))", "a"], vec![], vec![vec![(1, 2)]]);
    assert!(checked(&region, "a^2", &undefined).is_err());
}

#[test]
fn cuts_must_part_every_root() {
    let region = region(&unit_box());
    let roots = |cuts: &[&str]| [SignStep::Roots(cuts.iter().map(|cut| formula(cut)).collect())];
    let dips = "2 - 9*a + 9*a^2";
    assert_eq!(checked(&region, dips, &roots(&["-1", "1/4", "1/2", "3/4", "2"])), Ok(SignSet::ANY));
    for cuts in [&["-1", "1/4", "3/4", "2"][..], &["1/4"], &[], &["-1", "1/4", "1/3", "3/4", "2"]] {
        assert!(checked(&region, dips, &roots(cuts)).is_err(), "{cuts:?}");
    }
    assert!(checked(&region, dips, &roots(&["-1", "1/4", "1/2", "1/2", "3/4", "2"])).is_err());
    let touching = checked(&region, "1 - 4*a + 4*a^2", &roots(&["-1", "1/4", "3/4", "2"]));
    assert_eq!(touching, Ok(Signs::NonNegative.into()));
    assert!(checked(&region, "b + a", &roots(&["-1", "1/2", "2"])).is_err());
}

#[test]
fn splits_choices_and_powers_prove_no_more_than_they_show() {
    use SignStep::{Absurd, Choose, Evident, PowerGap, Split};
    let region = region(&unit_box());
    let split = Split(Condition::new(&formula("1 - 2*a"), Signs::Positive));
    assert_eq!(checked(&region, "1 - 2*a", &[split.clone(), Evident, Evident]), Ok(SignSet::ANY));
    assert!(checked(&region, "1 - 2*a", &[split, Evident]).is_err());
    let choose = |text| [Choose(formula(text).as_variable().unwrap().clone()), Evident, Evident];
    assert_eq!(checked(&region, "min(1, a)", &choose("min(1, a)")), Ok(Signs::NonNegative.into()));
    assert!(checked(&region, "min(a, b)", &choose("min(a, b)")).is_err());
    assert!(checked(&region, "if(a > 0, 1, -1)", &choose("if(a > 0, 1, -1)")).is_err());
    assert!(checked(&region, "a", &choose("min(1, a)")).is_err());
    assert!(checked(&region, "1", &[Absurd(whole("a")), Evident]).is_err());
    assert!(checked(&region, "1 - pow(-2, n)", &[PowerGap, Evident, Evident]).is_err());
}

#[test]
fn a_power_keeps_every_sign_that_some_exponent_gives_it() {
    use SignStep::{Evident, Power, PowerGap};
    let region = region(&unit_box());
    let power = |text| checked(&region, text, &[Power, Evident]).unwrap().as_signs().unwrap();
    assert_eq!(power("pow(2, n)"), Signs::Positive);
    assert_eq!(power("pow(-2, n)"), Signs::NonZero);
    assert_eq!(power("pow(a, n)"), Signs::NonNegative);
    assert_eq!(checked(&region, "pow(-a, n)", &[Power, Evident]), Ok(SignSet::ANY));
    let flat = self::region(&[(formula("b^2 + a^2"), Signs::Zero)]);
    assert_eq!(
        checked(&flat, "pow(b^2 + a^2, n)", &[Power, Evident]),
        Ok(Signs::NonNegative.into())
    );
    let gap = |text| checked(&region, text, &[PowerGap, Evident, Evident]).unwrap().as_signs();
    assert_eq!(gap("1 - pow(1/2, n)"), Some(Signs::NonNegative));
    assert_eq!(gap("1 - pow(2, n)"), Some(Signs::NonPositive));
}

#[test]
fn a_power_is_strictly_apart_from_one_only_if_its_exponent_and_its_base_are() {
    use SignStep::{Evident, StrictPowerGap};
    let proof = [StrictPowerGap, Evident, Evident, Evident];
    let positive = region(&[(formula("n"), Signs::NonZero)]);
    let by_bound = Identity {
        factors: vec![whole("-1 + n"), whole("1")],
        multiplier: Vec::new(),
        terms: vec![vec![(0, 1)], vec![(1, 1)]],
    };
    let strict = [&proof[..3], &[SignStep::Identity(by_bound), Evident, Evident]].concat();
    assert_eq!(checked(&positive, "1 - pow(2, n)", &strict), Ok(Signs::Negative.into()));
    assert_eq!(checked(&region(&[]), "1 - pow(2, n)", &proof), Ok(Signs::NonPositive.into()));
    assert!(checked(&positive, "1 - pow(-2, n)", &strict).is_err());
}

#[test]
fn lining_factorials_up_keeps_the_value() {
    let budget = Budget::default();
    let sum = &formula("factorial(2 + n)") + &formula("factorial(2*n)*factorial(n)");
    let lined_up = merge_powers(&sum.fraction().0, &budget).unwrap();
    assert_eq!(lined_up.variables().len(), 3);
    assert!(!lined_up.spelling().contains("factorial(2 + n)"));
    for n in 0..5 {
        let point = [(Variable::parameter("n"), n.into())];
        assert_eq!(lined_up.substitute(&point, &budget), sum.substitute(&point, &budget));
    }
}

#[test]
fn merging_powers_keeps_the_value() {
    let product = &formula("pow(2, n)").pow(2) * &formula("pow(3, n)");
    let (polynomial, _) = (&product + &formula("5*a")).fraction();
    let merged = merge_powers(&polynomial, &Budget::default());
    assert_eq!(merged, Ok(&formula("pow(12, n)") + &formula("5*a")));
}

#[test]
fn a_proof_may_be_wide_but_not_deep() {
    use SignStep::{Evident, MergePowers};
    let region = region(&unit_box());
    let deep = |depth| [vec![MergePowers; depth - 1], vec![Evident]].concat();
    assert!(checked(&region, "a", &deep(MAX_NESTING)).is_ok());
    assert!(checked(&region, "a", &deep(MAX_NESTING + 1)).is_err());
    let factors = vec![whole("a"); 2 * MAX_NESTING];
    let identity = Identity { factors, multiplier: vec![], terms: vec![vec![(0, 1)]] };
    let wide = [vec![SignStep::Identity(identity)], vec![Evident; 2 * MAX_NESTING]].concat();
    assert_eq!(checked(&region, "a", &wide), Ok(Signs::NonNegative.into()));
}

#[test]
fn a_condition_holds_only_variables_that_are_defined_everywhere() {
    let admits = |text| region(&[]).admits(formula(text).as_variable().unwrap());
    assert!(admits("a") && admits("pow(1 + a, n)"));
    for text in ["q", "pow(2, a)", "pow(q, n)", "pow((1)/(a), n)", "min(1, a)"] {
        assert!(!admits(text), "{text}");
    }
}

#[test]
fn an_equation_is_solved_only_for_a_parameter_that_can_take_the_value() {
    let solved = |text| region(&[(formula(text), Signs::Zero)]).solved().to_vec();
    assert_eq!(solved("n - a"), [(Variable::parameter("a"), formula("n"))]);
    assert_eq!(solved("pow(2, n) - a"), []);
}

#[test]
fn a_point_gives_a_number_to_each_parameter() {
    let (free, mut rng) = (region(&[]), Rng::with_seed(9));
    let mut whole = point(&mut rng);
    whole.push((Variable::parameter("n"), 2.into()));
    let is_point = |point: &[_]| free.at(point, &Budget::default()).is_ok();
    assert!(is_point(&whole) && !is_point(&whole[1..]));
    whole[0].1 = formula("b");
    assert!(!is_point(&whole));
}

#[test]
fn a_natural_takes_no_value_between_integers() {
    let between = [(formula("n"), Signs::Positive), (formula("1 - n"), Signs::Positive)];
    assert!(region(&between).is_contradictory());
    assert!(region(&[(formula("1 - 2*n"), Signs::Zero)]).is_contradictory());
    assert!(region(&[(formula("1 + n"), Signs::Zero)]).is_contradictory());
    assert!(!region(&[(formula("1 - 2*a"), Signs::Zero)]).is_contradictory());
}

#[test]
fn a_spelling_reads_back_and_no_other_does() {
    let (mut rng, budget) = (Rng::with_seed(6), Budget::default());
    for _ in 0..100 {
        let [f, g, h] = [(); 3].map(|()| polynomial(&mut rng, 3, 2));
        let power = g.raised(&Scalar::parameter("n"), &budget).unwrap();
        let mixed = &Scalar::choice(&f, ALL_SIGNS[rng.usize(..6)], &g.lesser(&h), &power) + &h;
        let value = mixed.over(&f).unwrap_or(mixed);
        assert_eq!(Scalar::from_spelling(&value.spelling(), &budget), Ok(Some(value)));
    }
    for text in ["a + 1", "(a)/(a)", "(a)/(0)", "a^1", "a^0", "1*a", "min(a)", "(a", "", "a "] {
        assert_eq!(Scalar::from_spelling(text, &budget), Ok(None), "{text}");
    }
    assert!(Scalar::from_spelling("a^4000000000", &budget).is_err());
    assert!(Scalar::from_spelling(&"min(".repeat(10_000), &budget).is_err());
}
