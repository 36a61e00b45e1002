//! Figures for the eigenvalues that are not rational.

use crate::limits::{Budget, Limits};
use crate::number::Scalar;
use crate::solve::parameters::Spectrum;

/// The roots of a product of factors x² − 2a·x + c, which is left unfactored.
fn roots(factors: &[(Scalar, Scalar)], budget: &Budget) -> Vec<String> {
    let mut product = vec![Scalar::ONE];
    for (a, c) in factors {
        let factor = [c.clone(), a * &Scalar::from(-2), Scalar::ONE];
        let term = |k: usize, i: usize| Some(product.get(k.checked_sub(i)?)? * &factor[i]);
        product = (0..product.len() + 2).map(|k| (0..3).filter_map(|i| term(k, i)).sum()).collect();
    }
    let spectrum = Spectrum { roots: Vec::new(), others: vec![(product, 1)] };
    spectrum.all_roots(budget).iter().map(ToString::to_string).collect()
}

#[test]
fn every_root_of_a_long_polynomial_has_its_figures() {
    let parts =
        (1..=50).rev().map(|k| [Scalar::ratio(k - 20, 500), Scalar::ratio(k * k % 53, 1000)]);
    let factors: Vec<_> = parts.clone().map(|[a, b]| (a.clone(), &a.pow(2) + &b.pow(2))).collect();
    let expected = parts.flat_map(|parts| {
        let figures = |part: &Scalar, digits| part.to_decimal(digits).unwrap();
        let zeros = |part: &Scalar| figures(part, 3).replace(['-', '.'], "").find(|c| c != '0');
        let [a, b] = parts.map(|part| figures(&part, 5 + zeros(&part).unwrap_or(1)));
        [format!("~{a}+{b}i"), format!("~{a}-{b}i")]
    });
    assert_eq!(roots(&factors, &Budget::default()), expected.collect::<Vec<_>>());
}

#[test]
fn close_real_roots_are_told_from_a_complex_pair() {
    let (tiny, quarter) = (Scalar::ratio(1, 10).pow(101), Scalar::ratio(1, 4));
    let far = (Scalar::ZERO, Scalar::from(-2));
    let around_half = |c| roots(&[(Scalar::HALF, c), far.clone()], &Budget::default());
    assert_eq!(around_half(&quarter - &tiny), ["~1.41421", "~0.500000", "~0.500000", "~-1.41421"]);
    let pair = &around_half(&quarter + &tiny)[2..];
    assert!(pair[0].starts_with("~0.500000+0.0") && pair[1].starts_with("~0.500000-0.0"));
}

#[test]
fn a_root_that_was_not_found_names_its_polynomial() {
    let budget = Budget::new(Limits { work: 0, ..Limits::default() });
    let factors = [-2, -3].map(|c| (Scalar::ZERO, Scalar::from(c)));
    assert_eq!(roots(&factors, &budget), ["root of [6, 0, -5, 0, 1]"; 4]);
}

#[test]
fn a_product_of_quadratics_has_surds() {
    let (product, budget) = ([-2, 0, -1, 0, 1].map(Scalar::from), Budget::default());
    let roots = Spectrum::of(&product).with_quadratics(&budget).all_roots(&budget);
    let roots: Vec<_> = roots.iter().map(ToString::to_string).collect();
    assert_eq!(roots, ["sqrt(2)", "-sqrt(2)", "i", "-i"]);
}
