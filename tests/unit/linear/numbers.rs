//! Big numbers against num-bigint, which shares no code with them.

use crate::number::{IBig, Scalar, Sum, multiples};
use crate::render::json::texts;
use crate::tests::linear::chains::{fraction, integer};
use fastrand::Rng;
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::Ratio;

fn other(integer: &IBig) -> BigInt {
    BigInt::from_signed_bytes_le(&integer.to_le_bytes())
}

fn other_ratio(value: &Scalar) -> Ratio<BigInt> {
    let (numerator, denominator) = value.as_parts().unwrap();
    Ratio::new_raw(other(&numerator), other(&denominator))
}

/// Random bits, or long runs of ones, which carry furthest.
fn long_integer(rng: &mut Rng, bits: usize) -> IBig {
    let ones = (IBig::ONE << bits) - (IBig::ONE << rng.usize(..bits));
    (if rng.bool() { ones } else { integer(rng, bits) }) * rng.choice([-1, 1]).unwrap()
}

#[test]
fn integers_agree_at_every_size() {
    let rng = &mut Rng::with_seed(1);
    for bits in (6..18).flat_map(|power| [2 << power, 3 << power]).flat_map(|bits| [bits; 4]) {
        let shorter = rng.usize(1..=bits);
        let (a, b) = (long_integer(rng, bits), long_integer(rng, shorter));
        let (x, y) = (other(&a), other(&b));
        assert_eq!(other(&(&a + &b)), &x + &y);
        assert_eq!(other(&(&a * &b)), &x * &y);
        assert_eq!(other(&a.pow(2)), &x * &x);
        assert_eq!((other(&(&a / &b)), other(&(&a % &b))), (&x / &y, &x % &y));
        if bits < 20_000 {
            assert_eq!(other(&(&a * &b).gcd(&(&b * (&a + 6)))), (&x * &y).gcd(&(&y * (&x + 6))));
            assert_eq!(a.to_string(), x.to_string());
            assert_eq!(x.to_string().parse::<IBig>().unwrap(), a);
        }
    }
}

#[test]
fn scalars_agree_and_have_one_form() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..5000 {
        let (a, b) = (fraction(rng), fraction(rng));
        let (x, y) = (other_ratio(&a), other_ratio(&b));
        assert_eq!(a.compare(&b), Some(x.cmp(&y)));
        let quotient = a.over(&b).map(|quotient| (quotient, &x / &y));
        let results = [(&a + &b, &x + &y), (&a - &b, &x - &y), (&a * &b, &x * &y)];
        for (found, expected) in results.into_iter().chain(quotient) {
            assert_eq!(found.to_string(), expected.to_string());
            assert_eq!(Scalar::from_canonical(&expected.to_string()), Some(found));
        }
    }
}

/// Neighbours that are equal, a short ratio apart, nearly so, or unrelated.
fn related_integers(rng: &mut Rng) -> Vec<Scalar> {
    let mut last = IBig::ZERO;
    let next = |_| {
        last = match rng.u8(..12) {
            0 => IBig::ZERO,
            1 => -&last,
            2 => &last + 1,
            3 => last.clone(),
            4 | 5 => integer(rng, 1200) * IBig::from(30).pow(rng.usize(..200)),
            6 => &last * rng.u32(1..),
            _ => &last / rng.u32(1..7) * rng.u32(1..1000),
        };
        Scalar::from(last.clone())
    };
    (0..100).map(next).collect()
}

#[test]
fn lists_are_reduced_and_printed_as_their_items_would_be() {
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        let values = related_integers(rng);
        let denominator = integer(rng, 1100) * IBig::from(6).pow(rng.usize(..100));
        let factor = Scalar::ratio(long_integer(rng, 70), denominator);
        let expected: Vec<_> = values.iter().map(|value| value * &factor).collect();
        assert_eq!(multiples(&values, &factor), expected);
        for list in [values, expected] {
            assert_eq!(texts(&list), list.iter().map(Scalar::to_string).collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_number_has_one_spelling() {
    for text in ["01", "+1", "-0", "1/1", "1/02", "1/+2", "1/-2", "2/4", "0/3", "1/0", "1_0", ""] {
        assert_eq!(Scalar::from_canonical(text), None, "{text}");
    }
}

#[test]
fn a_sum_carries_before_its_columns_overflow() {
    let rng = &mut Rng::with_seed(3);
    let (mut sum, mut expected) = (Sum::default(), BigInt::ZERO);
    for _ in 0..300 {
        let (factor, integer) = (rng.i32(..), long_integer(rng, 300));
        sum.add_multiple(factor, &integer);
        expected += other(&integer) * factor;
    }
    assert_eq!(sum.take().to_string(), expected.to_string());
}
