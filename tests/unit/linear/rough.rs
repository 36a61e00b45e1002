//! Rough bounds against exact fractions, and the large claims within a tolerance that use them.

use crate::number::{IBig, Rough, Scalar};
use crate::tests::linear::chains::integer;
use crate::{Options, Verdict};
use fastrand::Rng;

fn number(rng: &mut Rng) -> Scalar {
    let part = |rng: &mut Rng| {
        let bits = rng.choice([1, 30, 61, 62, 63, 64, 65, 300]).unwrap();
        let power = IBig::ONE << bits;
        if rng.bool() { power - rng.u8(..2) } else { power + integer(rng, bits).pow(2) }
    };
    if rng.u8(..10) == 0 { Scalar::ZERO } else { Scalar::ratio(part(rng), part(rng)) }
}

#[test]
fn rough_bounds_hold_the_exact_value_closely() {
    let rng = &mut Rng::with_seed(1);
    let rough = |number: &Scalar| Rough::of(number).unwrap();
    let above = |bits: usize| Scalar::ratio((IBig::ONE << bits) + 1, IBig::ONE << bits);
    for _ in 0..2000 {
        let [a, b, c] = [(); 3].map(|()| number(rng));
        let (bounds, exact) = (rough(&a).times(rough(&b)).plus(rough(&c)), &(&a * &b) + &c);
        for (bits, is_told) in [(55, true), (rng.usize(58..70), false), (900, false)] {
            let (more, less) = (&exact * &above(bits), exact.over(&above(bits)).unwrap());
            let (more, less) = (rough(&more), rough(&less));
            assert_eq!(bounds.is_surely_at_least(more), exact.is_zero());
            assert_eq!(less.is_surely_at_least(bounds), exact.is_zero());
            assert!(!is_told || more.is_surely_at_least(bounds) && bounds.is_surely_at_least(less));
        }
    }
    assert!(Rough::of(&Scalar::from(-1)).is_none());
}

#[test]
fn a_large_claim_holds_up_to_its_tolerance_and_no_further() {
    let moves = "k -> (k + 1) mod 600: 1/2, (k - 1) mod 600: 1/2";
    for declaration in ["kernel", "rates"] {
        for (weight, verdict) in [
            ("1 - 0.9e-9", Verdict::Proved),
            ("1 - 1e-9", Verdict::Proved),
            ("1 - 1e-9 - 1e-40", Verdict::Refuted),
            ("1 / (1 - 1e-9 - 1e-40)", Verdict::Refuted),
            ("0", Verdict::Refuted),
        ] {
            let spec = format!(
                "states k in 0..599\n{declaration} M {{ {moves} }}
                target pi(k) ~ if k == 400 then {weight} else 1
                check invariant(M, pi, 1e-9)\ncheck detailed_balance(M, pi, 1e-9)"
            );
            let claims = crate::check(spec, &Options::default()).claims();
            assert_eq!([claims[0].verdict, claims[1].verdict], [verdict; 2], "{weight}");
        }
    }
}
