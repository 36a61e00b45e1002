//! Arithmetic on rational functions, and how they are written.

use crate::derivation::Term;
use crate::limits::{Budget, Exceeded};
use crate::number::symbolic::{NoValue, Polynomial, SignSet, Variable};
use crate::number::{Scalar, Signs};
use crate::tests::symbolic::random::{at, point, polynomial};
use fastrand::Rng;

fn over(above: &Scalar, below: &Scalar) -> Scalar {
    above.over(below).unwrap()
}

#[test]
fn arithmetic_agrees_with_numbers() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let mut fraction = || polynomial(&mut rng, 3, 2).over(&polynomial(&mut rng, 3, 2));
        let (Some(f), Some(g), point) = (fraction(), fraction(), point(&mut rng)) else { continue };
        let (Some(x), Some(y)) = (at(&f, &point), at(&g, &point)) else { continue };
        assert_eq!(at(&(&f + &g), &point), Some(&x + &y));
        assert_eq!(at(&(&f * &g), &point), Some(&x * &y));
        assert_eq!(at(&f.lesser(&g), &point), Some(x.lesser(&y)));
        assert_eq!(&(&f + &g) - &g, f);
    }
}

#[test]
fn common_factors_always_cancel() {
    let mut rng = Rng::with_seed(2);
    for round in 0..400 {
        let [f, g, h] = [(); 3].map(|()| polynomial(&mut rng, 1 + round % 4, 3));
        if !g.is_zero() && !h.is_zero() {
            assert_eq!(over(&(&f * &h), &(&g * &h)), over(&f, &g));
        }
    }
}

#[test]
fn factors_cancel_among_many_variables() {
    let sum = |step| (0..24).step_by(step).map(|i| Scalar::parameter(&format!("x{i}"))).sum();
    let [f, g, h]: [Scalar; 3] = [sum(1), sum(2), sum(3)];
    assert_eq!(over(&(&f * &h), &(&f * &g)), over(&h, &g));
}

#[test]
fn factors_multiply_back_and_linear_ones_are_found() {
    let mut rng = Rng::with_seed(3);
    for round in 0..200 {
        let parts = [(); 4].map(|()| polynomial(&mut rng, 1 + round % 3, 1));
        let whole = parts.iter().product::<Scalar>().fraction().0;
        let found = whole.factors();
        let product = (found.powers.iter())
            .fold(Polynomial::from(found.constant), |product, (f, k)| &product * &f.pow(*k));
        assert_eq!(product, whole);
        let count = parts.iter().filter(|part| part.is_symbolic() && !whole.is_zero()).count();
        assert_eq!(found.powers.iter().map(|power| power.1).sum::<usize>(), count, "{parts:?}");
    }
}

#[test]
fn formulas_are_written_as_on_a_blackboard() {
    let [a, b, n, rate] = ["a", "b", "n", "rate"].map(Scalar::parameter);
    let (one, two, budget) = (Scalar::ONE, Scalar::from(2), Budget::default());
    let decay = (&(&one - &a) - &b).raised(&n, &budget).unwrap();
    let cases = [
        (over(&b, &(&a + &b)), "b/(a + b)", "b/(a + b)"),
        (&a - &one, "a - 1", "a − 1"),
        (&a - &b, "a - b", "a − b"),
        (&-&a - &b, "-(a + b)", "−(a + b)"),
        (&(&two * &a) * &(&one - &a), "2*a*(1 - a)", "2a(1 − a)"),
        (&(&two * &a) * &rate, "2*a*rate", "2·a·rate"),
        (over(&one, &(&one - &a).pow(2)), "1/(1 - a)^2", "1/(1 − a)²"),
        (over(&-&a, &two), "-a/2", "−a/2"),
        (&b + &(&a * &decay), "b + a*(1 - a - b)^n", "b + a(1 − a − b)ⁿ"),
        (over(&a, &b).lesser(&one), "min(1, a/b)", "min(1, a/b)"),
        (
            Scalar::choice(&(&one - &(&two * &a)), Signs::Positive, &a, &b),
            "if a < 1/2 then a else b",
            "{a if a < 1/2; b otherwise}",
        ),
    ];
    for (value, typed, set) in cases {
        assert_eq!(value.to_string(), typed);
        assert_eq!(Term::from(&value).to_string(), set);
    }
}

#[test]
fn a_power_follows_its_exponent() {
    let ([r, n], budget) = (["r", "n"].map(Scalar::parameter), Budget::default());
    let power = r.raised(&n, &budget).unwrap();
    let with = |r: Scalar, n: Scalar| {
        power.substitute(&[(Variable::parameter("r"), r), (Variable::parameter("n"), n)], &budget)
    };
    assert_eq!(with(r.clone(), &n + &Scalar::ONE), Ok(&r * &power));
    assert_eq!(with(Scalar::ZERO, Scalar::ZERO), Ok(Scalar::ONE));
    assert_eq!(with(Scalar::HALF, 3.into()), Ok(Scalar::ratio(1, 8)));
    assert_eq!(with(Scalar::HALF, Scalar::HALF), Err(NoValue::Exponent));
    assert_eq!(with(Scalar::ONE, n.clone()), Ok(Scalar::ONE));
    assert_eq!(with(Scalar::HALF, power.clone()), Err(NoValue::Exponent));
    for exponent in [0, 1, 2, 3, 4, 1_000_000_000_001] {
        assert_eq!(with((-1).into(), exponent.into()), Ok((1 - 2 * (exponent % 2)).into()));
    }
    let huge = with(&r + &Scalar::ONE, 1_000_000_000.into());
    assert!(matches!(huge, Err(NoValue::Limit(Exceeded::Bits(_)))));
}

#[test]
fn arithmetic_on_signs_agrees_with_numbers() {
    let sign = |number: i64| SignSet::from(number.cmp(&0));
    for (x, y) in itertools::iproduct!(-2..=2, -2..=2) {
        assert!(sign(x + y).within(sign(x) + sign(y)));
        assert_eq!(sign(x) * sign(y), sign(x * y));
        (0..8).for_each(|exponent| assert_eq!(sign(x).pow(exponent), sign(x.pow(exponent as u32))));
    }
}

#[test]
fn choices_side_by_side_do_not_count_as_nested() {
    let a = Scalar::parameter("a");
    let sum: Scalar = (0..100).map(|bound| a.lesser(&bound.into())).sum();
    assert_eq!(Scalar::from_spelling(&sum.spelling(), &Budget::default()), Ok(Some(sum)));
    assert_eq!(Scalar::choice(&a, Signs::Positive, &a, &a), a);
}
