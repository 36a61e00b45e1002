//! Whole files: each verdict is as stated, and its certificate verifies.

use crate::limits::{Budget, Limits};
use crate::proof::Verdict::{self, Proved, Refuted, Undecided};
use crate::report::Status;
use crate::tests::symbolic::spec::Spec;

#[track_caller]
fn decide(head: &str, claims: &[(&str, Verdict)]) {
    for (claim, verdict) in claims {
        let spec = Spec::new(&format!("{head}\ncheck {claim}\n"));
        assert_ne!(spec.0.status(), Status::Error, "{claim}");
        assert_eq!(spec.verdicts().pop().unwrap_or(Undecided), *verdict, "{claim}");
    }
}

#[test]
fn the_laws_prove_and_only_bounds_refute() {
    let claims = [
        ("exp(1/2) * exp(1/3) == exp(5/6)", Proved),
        ("exp(x) * exp(y) == exp(x + y)", Proved),
        ("1 / (1 + exp(x)) + 1 / (1 + exp(-x)) == 1", Proved),
        ("x <= y or exp(x) > exp(y)", Proved),
        ("exp(x) >= 1", Refuted),
        ("exp(x^2) == exp(x)^2", Refuted),
        ("exp(x) != exp(2 * x)", Refuted),
        ("exp(x) >= 1 + x", Undecided),
        ("round(exp(1), 30) == 2.718281828459045235360287471353", Proved),
        ("round(exp(-7/2), 12) == 0.030197383422", Proved),
        ("exp(1) == 2.718281828459045235360287471352662497757247094", Refuted),
        ("floor(exp(10)) == 22026", Proved),
        ("exp(-1e-7) * (1 + exp(-1)) == exp(-1e-7) + exp(-1.0000001)", Proved),
        ("sqrt(2) * sqrt(3) == sqrt(6)", Proved),
        ("sqrt(8) != 2 * sqrt(2)", Refuted),
        ("sqrt(2 * 1009^2) == 1009 * sqrt(2)", Proved),
        ("1 / (1 + sqrt(2)) == sqrt(2) - 1", Proved),
        ("sqrt(2) + sqrt(3) < sqrt(10)", Proved),
        ("round(sqrt(sqrt(2)), 8) == 1.18920712", Proved),
        ("x^2 != 2", Undecided),
    ];
    decide("param x, y in (-infinity, infinity)", &claims);
}

#[test]
fn samplers_for_boltzmann_weights_balance_with_every_parameter() {
    let head = "param T in (0, infinity)\nparam h, J in [0, infinity)\nstates s in {-1, 1}^2
let H(s) = -J * s[1] * s[2] - h * sum(s)\ntarget pi(s) ~ exp(-H(s) / T)
let A(d) = min(1, exp(-d / T))
kernel M { s -> t: A(H(t) - H(s)) / 2 for i in 1..2, t = set(s, i, -s[i]); s -> s: rest }
kernel W { s -> t: A(H(s) - H(t)) / 2 for i in 1..2, t = set(s, i, -s[i]); s -> s: rest }";
    decide(head, &[("detailed_balance(M)", Proved), ("invariant(W)", Refuted)]);
    let head = "states k in naturals\ntarget pi(k) ~ exp(-k / 2)
kernel K { k -> k + 1: exp(-1/2) / 2; k -> k - 1: 1/2 if k > 0; k -> k: rest }";
    decide(head, &[("detailed_balance(K)", Proved), ("pi(0) == 1 - exp(-1/2)", Proved)]);
}

#[test]
fn gaps_have_a_closed_form_or_digits() {
    let head = "states k in 0..3
kernel Path { k -> min(k + 1, 3): 1/4, max(k - 1, 0): 1/4, k: rest }
kernel Ring { k -> (k + 1) mod 4: 1/2, (k - 1) mod 4: 1/2 }
kernel Other { k -> j: 1/3 for j in 0..3 if j != k }
rates Q = 3 * (Other - identity)";
    let claims = [
        ("(1 - 2 * spectral_gap(Path))^2 == 1/2", Proved),
        ("spectral_gap(Path) == 0.146446609406726", Refuted),
        ("spectral_gap(Ring) == 1 and absolute_gap(Ring) == 0", Proved),
        ("spectral_gap(Other) == 4/3 and absolute_gap(Other) == 2/3", Proved),
        ("spectral_gap(Q) == 4", Proved),
    ];
    decide(head, &claims);
    // The gaps are 1 − cos(2π/7) and 1 − cos(π/7).
    let claims = [
        ("round(spectral_gap(K), 30) == 0.376510198141266469474995115996", Proved),
        ("round(absolute_gap(K), 10) == 0.0990311321", Proved),
    ];
    decide("states k in 0..6\nkernel K { k -> (k + 1) mod 7: 1/2, (k - 1) mod 7: 1/2 }", &claims);
    let head = "param a, b in (0, 1)\nstates 0..1\nkernel K = [[1 - a, a], [b, 1 - b]]";
    decide(head, &[("spectral_gap(K) == a + b", Proved), ("absolute_gap(K) == a + b", Refuted)]);
}

#[test]
fn extinction_is_the_least_root() {
    let claims = [
        ("q([1/4, 1/2, 1/4]) == 1", Proved),
        ("q([1/4, 1/4, 1/2]) == 1/2", Proved),
        ("q([0, 1]) == 0 and q([1]) == 1", Proved),
        ("q([1/8, 3/8, 3/8, 1/8, 0]) == sqrt(5) - 2", Proved),
        ("round(q([1/5, 1/5, 1/5, 1/5, 1/5]), 12) == 0.275682203651", Proved),
        ("q([1/5, 1/5, 1/5, 1/5, 1/5]) == 0.275682203651", Refuted),
    ];
    decide("let q(law) = extinction_probability(law)", &claims);
}

#[test]
fn what_has_no_value_is_an_error() {
    let head = "states k in 0..2\nkernel K { k -> (k + 1) mod 3: 2/3, (k - 1) mod 3: 1/3 }
rates Q = additive(K) - identity";
    let values = [
        "spectral_gap(K)",
        "spectral_gap(identity)",
        "absolute_gap(Q)",
        "sqrt(-1)",
        "sqrt(1 - exp(1))",
        "1 / (sqrt(2) * sqrt(3) - sqrt(6))",
        "extinction_probability([1/2, 1/3])",
        "extinction_probability([3/2, -1/2])",
        "extinction_probability(uniform)",
    ];
    assert_ne!(Spec::new(&format!("{head}\nshow Q")).0.status(), Status::Error);
    for value in values {
        assert_eq!(
            Spec::new(&format!("{head}\nshow {value}")).0.status(),
            Status::Error,
            "{value}"
        );
    }
}

#[test]
fn a_tie_between_nested_exponentials_is_given_up_cheaply() {
    let ties = [
        "exp(1 / (sqrt(3) + sqrt(2))) == exp(sqrt(3) - sqrt(2))",
        "exp(1 / (1 + e)) * exp(e / (1 + e)) == e",
    ];
    for tie in ties {
        let budget = Budget::new(Limits { work: 200, ..Limits::default() });
        let source = format!("let e = exp(1)\ncheck {tie}\n");
        let report = crate::eval::check(source.as_str().into(), &Default::default(), &budget);
        let found = format!("{:?}", report.diagnostics);
        assert!(report.status() != Status::Error && found.contains("may be a tie"), "{found}");
    }
    decide("", &[("exp(sqrt(2) + 1e-500) > exp(1 / (sqrt(2) - 1) - 1)", Proved)]);
}
