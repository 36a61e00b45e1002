//! The searches that proofs about parameters rest on.

use crate::limits::Budget;
use crate::number::Scalar;
use crate::report::Status;
use crate::solve::simplest_between;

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
    let report = crate::eval::check(spec.into(), &Default::default(), &budget);
    assert_eq!(report.status(), Status::Ok);
    assert!(budget.spent() < 100_000_000, "{}", budget.spent());
}

#[test]
fn a_power_lies_within_one_of_zero_only_if_its_base_does() {
    let status = |range: &str, claim: &str| {
        let spec = format!("param c in {range}\nparam n in naturals\n{claim}");
        crate::eval::check(spec, &Default::default(), &Budget::default()).status()
    };
    for claim in ["c^n <= 1", "c^n >= -1", "3 + 2 * c^n > 0", "(-1/2)^n * c^n <= 1 + c^2"] {
        assert_eq!(status("[-1, 1]", &format!("check {claim}")), Status::Ok, "{claim}");
        assert_eq!(status("[-9, 1]", &format!("refute {claim}")), Status::Ok, "{claim}");
    }
    assert_eq!(status("[-1, 1]", "refute c^n > -1"), Status::Ok);
}

#[test]
fn a_hard_claim_about_powers_does_not_use_up_the_file_s_work() {
    let spec = "param a, b in (0, 1)
param n in naturals
states 0..1
kernel K = [[1 - a, a], [b, 1 - b]]
check tv(point(0) * K^n, [b, a] / (a + b)) <= a / (a + b)";
    let report = crate::eval::check(spec.into(), &Default::default(), &Budget::default());
    assert_ne!(report.status(), Status::Error);
}
