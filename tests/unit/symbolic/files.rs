//! Whole files with parameters: what is proved, what is refused, and what is said.

use crate::proof::Verdict::{Proved, Refuted, Undecided};
use crate::tests::symbolic::spec::Spec;

const TWO_STATES: &str = "param a, b in [0, 1]\nstates 0..1\nkernel K = [[1 - a, a], [b, 1 - b]]\n";

fn with_p(range: &str, rest: &str) -> Spec {
    Spec::new(&format!("param p in {range}\n{rest}"))
}

#[test]
fn a_divisor_must_be_nonzero_even_if_it_cancels() {
    let missing = Spec::new(&format!("{TWO_STATES}target pi = [b, a] / (a + b)"));
    missing.reports("division-by-zero", "at a = 0, b = 0");
    missing.reports("division-by-zero", "assume a + b > 0");
    for hidden in
        ["show q = (1 - p^2) / (1 - p)", "check 0 * (1 / (1 - p)) == 0", "show (1 - p)^-1"]
    {
        with_p("[0, 1]", hidden).reports("division-by-zero", "p = 1");
        with_p("[0, 1)", hidden).passes();
    }
    with_p("[0, 1]", "states 0..1\nkernel K = [[p / p, 0], [0, 1]]")
        .reports("division-by-zero", "p = 0");
}

#[test]
fn a_condition_guards_what_follows_it() {
    with_p("[0, 1]", "check p == 0 or 1 / p >= 1\ncheck (if p > 0 then p / p else 1) == 1")
        .passes();
    let rule = "states k in 0..1\nlet f(k) = if p > 0 then p / (p + k * p) else 1/2\n\
                kernel K { k -> 1 - k: f(k), k: rest }\nshow K(0, 1)\nshow f(1)";
    assert_eq!(with_p("[0, 1]", rule).passes().values(), ["{1 if p > 0; 1/2 otherwise}", "1/2"]);
}

#[test]
fn a_rule_may_apply_for_only_some_values() {
    for rule in ["0 -> 1: p if p > 1/2", "k -> 1: p if k == 0 and p > 1/2"] {
        let rest = format!(
            "states k in 0..1\nkernel K {{ {rule}; k -> k: rest }}\n\
             check (hitting_probability(K, 0, 1) == 1) == (p > 1/2)"
        );
        with_p("[0, 1]", &rest).passes();
    }
}

#[test]
fn sums_and_signs_are_checked_for_all_values() {
    let kernel = |rows| with_p("[0, 1]", &format!("states 0..1\nkernel K = {rows}"));
    kernel("[[1 - 2 * p, 2 * p], [p, 1 - p]]").reports("negative", "when p > 1/2");
    kernel("[[p, p], [0, 1]]").reports("row-sum", "2*p");
    kernel("[[p^2, 1 - p], [0, 1]]").reports("row-sum", "p = 1/2");
    with_p("[0, 1]", "states 0..1\ndist mu ~ [p, p]").reports("no-weight", "p = 0");
}

#[test]
fn for_all_covers_the_whole_claim() {
    let claims = "check irreducible\ncheck not irreducible\ncheck irreducible == (a * b > 0)";
    let spec = Spec::new(&format!("{TWO_STATES}{claims}"));
    assert_eq!(spec.verdicts(), [Refuted, Refuted, Proved]);
    assert!(spec.arguments().contains("K is irreducible exactly when a > 0 and b > 0."));
}

#[test]
fn a_refutation_says_when_the_claim_holds() {
    let ring = include_str!("../../../specs/biased_ring.chain");
    assert!(Spec::new(ring).passes().arguments().contains("balance exactly when p = 1/2."));
    let narrow = with_p("(0, 1)", "refute (p - 17/101)^2 > 0").passes();
    assert!(narrow.arguments().contains("Take p = 17/101."));
}

#[test]
fn a_value_may_change_its_form() {
    let spec = Spec::new(&format!(
        "{TWO_STATES}show hitting_time(K, 0, 1)\nshow return_time(lazy(K), 0) >= 1"
    ));
    assert_eq!(spec.passes().values(), ["{1/a if a > 0; ∞ if a = 0}", "true"]);
}

#[test]
fn gamblers_ruin_has_its_textbook_formula() {
    let ruin = "states k in 0..4\n\
        kernel K { k -> k + 1: p if 0 < k < 4; k -> k - 1: 1 - p if 0 < k < 4; 0 -> 0; 4 -> 4 }\n\
        let r = (1 - p) / p\n\
        check all(hitting_probability(K, k, 4) == (if p == 1/2 then k / 4 else (1 - r^k) / (1 - r^4)) for k in states)\n\
        check hitting_time(K, 2, {0, 4}) <= 4\nrefute hitting_time(K, 2, {0, 4}) < 4\nshow limit(K)(2, 4)";
    assert_eq!(with_p("(0, 1)", ruin).passes().values(), ["p²/(1 − 2p + 2p²)"]);
}

#[test]
fn samplers_are_proved_for_every_target_and_slips_are_not() {
    let setting = "param u, v, w in (0, infinity)\nstates k in 1..4\ntarget pi ~ [1, u, v, w]\n\
                   kernel Q { k -> j: 1/3 for j in states if j != k }\nkernel K = metropolis(Q, pi)\n";
    let by_hand = |name, chance| {
        format!(
            "kernel {name} {{ k -> j: {chance} / 3 for j in states if j != k; k -> k: rest }}\n"
        )
    };
    let kernels = by_hand("G", "(if pi(j) >= pi(k) then 1 else pi(j) / pi(k))")
        + &by_hand("Wrong", "min(1, pi(k) / pi(j))");
    let claims = "check invariant(K)\ncheck ergodic(K)\ncheck stationary(K) == pi\ncheck G == K\n\
                  refute detailed_balance(Wrong)";
    Spec::new(&format!("{setting}{kernels}{claims}")).passes();
}

#[test]
fn an_induction_needs_both_its_base_and_its_step() {
    let claims = "refute K^n == K\nrefute K^n == identity\ncheck K^n == K + 0^n * (identity - K)\n\
                  refute K^n == K + (0^n + n * (n - 1) * (n - 2)) * (identity - K)\ncheck K^(n + 1) == K";
    let chain = "param n in naturals\nstates 0..1\nkernel K = [[1/3, 2/3], [1/3, 2/3]]\n";
    Spec::new(&format!("{chain}{claims}")).passes();
    Spec::new(&format!("{chain}show K^(n - 1)")).reports("wrong-kind", "n = 0");
}

#[test]
fn a_kernel_may_depend_on_its_own_exponent() {
    let chain = "param n in naturals\nstates 0..1\nkernel K = [[rest, 1 / (n + 2)], [0, 1]]\n";
    let claims = "check (K^n)(0, 0) == ((n + 1) / (n + 2))^n\nrefute (K^n)(0, 0) == 1 / (n + 1)";
    Spec::new(&format!("{chain}{claims}")).passes();
}

#[test]
fn a_closed_form_holds_where_an_eigenvalue_vanishes() {
    let chain = "param n in naturals\nassume n >= 1\nstates 0..1\nkernel K = [[p, rest], [0, 1]]\n";
    let claims = "check p > 0 or (K^(n - 1))(0, 0) == (if n == 1 then 1 else 0)\nshow K^(n - 1)";
    let spec = with_p("[0, 1]", &format!("{chain}{claims}")).passes();
    assert!(spec.0.log.fact(spec.shows().next().unwrap().node).is_err(), "it needs cases");
}

#[test]
fn a_power_in_the_start_keeps_its_own_exponent() {
    Spec::new(
        "param m, n in naturals\nstates 0..1\nkernel K = [[1/3, 2/3], [0, 1]]
        dist mu = [(1/2)^m, rest]
        check (mu * K^n)(0) == (1/2)^m * (1/3)^n",
    )
    .passes();
}

#[test]
fn powers_have_a_closed_form_or_a_recurrence() {
    let powers = |kernel, shown| {
        Spec::new(&format!("param n in naturals\nstates 0..2\nkernel K = {kernel}\nshow {shown}"))
            .passes()
    };
    let repeated = powers("[[1/2, 1/2, 0], [0, 1/2, 1/2], [0, 0, 1]]", "(K^n)(0, 1)");
    assert_eq!(repeated.values(), ["n·(1/2)ⁿ"]);
    let cycle = powers("[[0, 1, 0], [0, 0, 1], [1, 0, 0]]", "K^n");
    assert!(cycle.arguments().contains("cos(2nπ/3)"));
    let cubic = "[[0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [1/3, 0, 0, 2/3]]";
    let cubic = format!("param n in naturals\nstates 0..3\nkernel K = {cubic}\nshow K^n");
    assert!(Spec::new(&cubic).passes().arguments().contains("Kⁿ⁺⁴ = 2/3 · Kⁿ⁺³ + 1/3 · Kⁿ"));
}

#[test]
fn eigenvalues_are_exact_where_they_are_fractions_or_surds() {
    let of = |kernel| {
        Spec::new(&format!("states 0..2\nkernel K = {kernel}\nshow eigenvalues(K)"))
            .passes()
            .values()
    };
    assert_eq!(of("[[1/2, 1/4, 1/4], [1/2, 0, 1/2], [1/4, 1/4, 1/2]]"), ["(1, 1/4, −1/4)"]);
    assert_eq!(of("identity"), ["(1, 1, 1)"]);
    assert_eq!(of("[[1/2, 1/2, 0], [1/2, 0, 1/2], [0, 0, 1]]"), ["(1, (1 + √5)/4, (1 − √5)/4)"]);
    let turning = of("[[0, 1, 0], [0, 0, 1], [1, 0, 0]]");
    assert_eq!(turning, ["(1, −1/2 + √3/2 · i, −1/2 − √3/2 · i)"]);
    assert_eq!(Spec::new(&format!("{TWO_STATES}show eigenvalues(K)")).values(), ["(1, 1 − a − b)"]);
    Spec::new(&format!("{TWO_STATES}check len(eigenvalues(K)) == 3"))
        .reports("inexact", "only be shown");
}

#[test]
fn a_sample_is_never_a_proof() {
    let irrational = with_p("[0, 1]", "check p^2 != 1/2");
    assert_eq!(irrational.verdicts(), [Undecided]);
    irrational.reports("undecided", "p^2 == 1/2");
    assert_eq!(
        with_p("[0, 1]", "check floor(p) <= 1\ncheck floor(p) == 0").verdicts(),
        [Undecided, Refuted]
    );
}

#[test]
fn endless_cases_end_undecided() {
    let chain = "states 0..1\nkernel K = [[1 - p, p], [p, 1 - p]]\ncheck mixing_time(K, 1/4) >= 1";
    assert_eq!(with_p("[1/4, 1/2]", chain).verdicts(), [Proved]);
    // The distance after t steps is (1 − 2p)ᵗ/2, so these take 4 steps and 5.
    assert_eq!(with_p("[1/12, 1/10]", chain).verdicts(), [Proved]);
    assert_eq!(with_p("[1/15, 1/14]", chain).verdicts(), [Undecided]);
    with_p("(0, 1/2]", chain).reports("undecided", "has not mixed");
}

#[test]
fn assumptions_come_first_and_leave_some_value() {
    with_p("(0, 1/2)", "assume p > 1/2").reports("assumption", "no value");
    with_p("(1, 0)", "check p > 0").reports("assumption", "no value");
    with_p("[0, 2]", "assume p^2 == 2").reports("assumption", "no value was found");
    with_p("[0, 1]", "check p >= 0\nassume p > 0").reports("assumption", "after it has been used");
    with_p("[0, 1]", "assume p == 0 or p == 1").reports("assumption", "joined by `and`");
    with_p("[0, infinity]", "").reports("assumption", "infinite");
    with_p("(-infinity, infinity)", "assume abs(p) < 1\ncheck p^2 < 1").passes();
    with_p("[0, 1]", "param q in [0, 1 - p]\ncheck p + q <= 1\nrefute p + q < 1").passes();
    with_p("[0, 1]", "param q in [0, 1]\nassume p + q == 1\ncheck p * q <= 1/4\nrefute p == q")
        .passes();
    with_p("[0, 1]", "refute p > 0\nparam q in (1, 2)\nrefute q > 3/2").passes();
}

#[test]
fn a_pinned_value_must_lie_in_its_range() {
    let source = "param p in (0, 1]\nparam n in naturals\nassume p > 1/4\ncheck p^n <= 1";
    let pinned = |name: &str, value: &str| Spec::pinned(source, &[(name.into(), value.into())]);
    pinned("p", "1").passes();
    pinned("n", "3").passes();
    pinned("p", "0").reports("setting", "must lie in (0, 1]");
    pinned("n", "1/2").reports("setting", "must lie in");
    pinned("p", "1/5").reports("assumption", "`--set`");
}
