//! Arithmetic on closed forms, against floats.

use crate::derivation::digits::approximate;
use crate::limits::Budget;
use crate::number::{Scalar, Signs};
use crate::proof::parameters::{Parameter, Region, SignStep, check_signs};
use fastrand::Rng;

fn random(rng: &mut Rng, depth: u32) -> (Scalar, f64) {
    if depth == 0 {
        let x = Scalar::ratio(rng.i64(1..13), [1, 2, 3, 9973][rng.usize(..4)]);
        return match rng.u8(..4) {
            0 => (x.exp(), approximate(&x).exp()),
            1 => ((-&x).exp(), (-approximate(&x)).exp()),
            2 => (x.sqrt().unwrap(), approximate(&x).sqrt()),
            _ => (x.clone(), approximate(&x)),
        };
    }
    let ((a, x), (b, y)) = (random(rng, depth - 1), random(rng, depth - 1));
    match rng.u8(..3) {
        0 => (&a + &b, x + y),
        1 => (&a * &b, x * y),
        _ => (a.over(&b).unwrap(), x / y),
    }
}

#[test]
fn a_closed_form_keeps_its_value_and_its_spelling() {
    let (mut rng, budget) = (Rng::with_seed(5), Budget::default());
    for _ in 0..150 {
        let ((a, x), (b, _)) = (random(&mut rng, 2), random(&mut rng, 1));
        let (rough, fine) = [64, 300].map(|bits| a.enclose(bits, &budget).unwrap().unwrap()).into();
        assert!((approximate(fine.lo()) / x - 1.0).abs() < 1e-11, "{a} is not {x}");
        assert!(rough.contains(fine.lo()) && rough.contains(fine.hi()), "{a}");
        assert_eq!(Scalar::from_spelling(&a.spelling(), &budget), Ok(Some(a.clone())));
        assert!((&(&(&a + &b) * &(&a - &b)) - &(&a.pow(2) - &b.pow(2))).is_zero(), "{a}, {b}");
    }
}

#[test]
fn only_two_exponentials_of_opposite_weight_are_compared_by_their_exponents() {
    let (x, budget) = (Scalar::parameter("x"), Budget::default());
    let variable = x.as_variable().unwrap().clone();
    let region = Region::default().with_parameter(Parameter { variable, natural: false }).unwrap();
    let region = region.narrowed(&x, Signs::Positive, &budget).unwrap();
    let proof = [SignStep::Exponents, SignStep::Evident];
    let signs = |first: Scalar| check_signs(&region, &(&first - &(-&x).exp()), &proof, &budget);
    assert_eq!(signs(Scalar::ONE), Ok(Signs::Positive.into()));
    assert_eq!(signs((&x * &(-2).into()).exp()), Ok(Signs::Negative.into()));
    assert!(signs(Scalar::HALF).is_err() && signs(x.clone()).is_err());
}
