//! The searches that proofs about parameters rest on.

use chaincheck::limits::Budget;
use chaincheck::number::Scalar;
use chaincheck::report::Status;
use chaincheck::solve::simplest_between;

#[test]
fn the_simplest_fraction_is_the_first_that_counting_finds() {
    let ends: Vec<_> = (1..7).flat_map(|below| (-9..9).map(move |above| (above, below))).collect();
    for &(a, b) in &ends {
        for &(c, d) in ends.iter().filter(|&&(c, d)| a * d < c * b) {
            let next_above_low = |below: i64| ((a * below).div_euclid(b) + 1, below);
            let (above, below) = (1..).map(next_above_low).find(|(x, y)| x * d < c * y).unwrap();
            let found = simplest_between((a.into(), b.into()), (c.into(), d.into()));
            assert_eq!(found, Scalar::ratio(above, below), "{a}/{b} to {c}/{d}");
        }
    }
}

#[test]
fn a_zero_in_a_corner_ends_the_search_for_a_strict_sign() {
    let spec = "param a, b in [0, 1]\ncheck a + b == 2 or a * b < 1";
    let budget = Budget::default();
    let report = chaincheck::eval::check(spec.into(), &Default::default(), &budget);
    assert_eq!(report.status(), Status::Ok);
    assert!(budget.spent() < 100_000_000, "{}", budget.spent());
}
