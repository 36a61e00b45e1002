//! The textbook's chains, each for every size.

use super::{FAIR, URN, check, passes, sized, verdicts};
use crate::explain::{Detail, Explainer};
use crate::proof::Verdict;
use crate::report::ItemKind;

/// The size at which each claim is refuted.
fn refuted_at(source: &str) -> Vec<i64> {
    let report = check(source);
    let size = |item: &crate::report::Item| {
        let ItemKind::Claim(claim) = &item.kind else { return None };
        let point = &report.log.counterexample(claim.node)?.point;
        point.iter().find(|(name, _)| name.name() == Some("N"))?.1.as_i64()
    };
    report.items.iter().filter_map(size).collect()
}

fn shown(source: &str) -> Vec<String> {
    verdicts(source);
    let report = check(source);
    let explainer = Explainer::new(&report.log, Detail::Normal);
    let value = |item: &crate::report::Item| match &item.kind {
        ItemKind::Show(show) => Some(explainer.value(show.node).to_string()),
        _ => None,
    };
    report.items.iter().filter_map(value).collect()
}

#[test]
fn the_urns() {
    passes(&sized(&format!(
        "{URN}
        target pi(k) = binomial(N, k) / 2^N
        check invariant
        check detailed_balance
        check irreducible
        check period == 2
        refute converges
        check return_time(K, N) == 2^N
        check all(stationary(K)(k) == pi(k) for k in states)
        check all(K(k, k + 1) == 1 - k / N for k in 0..N - 1)
        refute invariant(K, uniform)"
    )));
    passes(&sized(
        "kernel K { k -> k + 1: (N - k)^2 / N^2, k - 1: k^2 / N^2, k: rest }
        target pi(k) = binomial(N, k)^2 / binomial(2 * N, N)
        dist unsquared(k) ~ binomial(N, k)
        check stationary(K) == pi
        check stationary(K) != unsquared or N == 1
        check pi(0) == 1 / binomial(2 * N, N)
        check ergodic or N == 1
        refute detailed_balance(K, unsquared)",
    ));
}

#[test]
fn queues_in_both_kinds_of_time() {
    passes(&format!(
        "param p in (0, 1/2)\n{}",
        sized(
            "kernel K { k -> min(k + 1, N): p, max(k - 1, 0): 1 - p }
            let r = p / (1 - p)
            target pi(k) = (1 - r) * r^k / (1 - r^(N + 1))
            check invariant
            check aperiodic"
        )
    ));
    passes(&format!(
        "param a, b in (0, infinity)\n{}",
        sized(
            "rates Q { k -> k + 1: a * (N - k), k - 1: b * k }
            target pi(k) = binomial(N, k) * (a / (a + b))^k * (b / (a + b))^(N - k)
            check invariant(Q)
            check stationary(Q) == pi
            rates D { k -> k - 1: b if k > 0 }
            check all(hitting_time(D, k, 0) == k / b for k in states)
            refute all(hitting_time(D, k, 0) == k for k in states)"
        )
    ));
}

#[test]
fn moves_to_an_end() {
    passes(&sized(
        "kernel Runs { k -> min(k + 1, N): 1/2, 0: 1/2 }
        dist runs(k) = if k < N then (1/2)^(k + 1) else (1/2)^N
        check invariant(Runs, runs)
        refute detailed_balance(Runs, runs)
        kernel Both { k -> 0: 1/4, N: 1/4, min(k + 1, N): 1/2 }
        dist both(k) = if k < N then (1/2)^(k + 2) else 1/2 + (1/2)^(N + 1)
        check invariant(Both, both)
        kernel Ends { k -> 0: 1/3, N: 1/6, k: 1/2 }
        dist even(k) ~ if k in {0, N} then 1 else 0
        dist uneven(k) ~ if k == 0 then 2 else if k == N then 1 else 0
        check not invariant(Ends, even)
        check detailed_balance(Ends, uneven)",
    ));
}

#[test]
fn a_walk_on_a_weighted_path() {
    passes(&sized(
        "kernel K ~ { k <-> k + 1: k + 1 if k in 0..N - 1 }
        target pi(k) ~ if k < N then 2 * k + 1 else N
        check reversible
        check pi(0) == 1 / (N * (N + 1))",
    ));
}

#[test]
fn a_solution_of_the_first_step_equations_must_also_respect_the_graph() {
    passes(&sized(&format!(
        "{FAIR}
        check all(hitting_probability(K, k, N) == k / N for k in states)
        check all(k * (N - k) == hitting_time(K, k, {{0, N}}) for k in states)
        check all(hitting_time(K, k, N) == (if k == N then 0 else infinity) for k in states)
        check all(hitting_probability(K, k, 0) + hitting_probability(K, k, N) == 1 for k in states)
        check not all(hitting_probability(K, k, N) == 1 for k in states)
        check not all(hitting_probability(K, k, N) == (k + 1) / (N + 1) for k in states)
        check not all(hitting_time(K, k, N) == k * (N - k) for k in states)
        check not all(hitting_time(K, k, N) == N^2 - k^2 for k in states)"
    )));
}

#[test]
fn ruin_is_found_by_cases_of_the_odds() {
    let game = format!(
        "param p in (0, 1)\n{}",
        sized(
            "kernel K { k -> k + 1: p if 0 < k < N; k -> k - 1: 1 - p if 0 < k < N; k -> k: rest }\nlet r = (1 - p) / p"
        )
    );
    passes(&format!(
        "{game}
        check all(hitting_probability(K, k, N) == (if p == 1/2 then k / N else (1 - r^k) / (1 - r^N)) for k in states)
        refute all(hitting_probability(K, k, N) == k / N for k in states)
        check p == 1/2 or hitting_time(K, 1, {{0, N}}) == (1 - N * (1 - r) / (1 - r^N)) / (1 - 2 * p)"
    ));
}

#[test]
fn a_formula_that_is_not_proved_defined_does_not_stand_in_the_way_of_a_claim() {
    passes(&sized(
        "kernel K { k -> k + 1: 1/2 if 0 < k < N; k -> k - 1: 1 / (N + 1) if 0 < k < N; k -> k: rest }
        refute all(hitting_probability(K, k, N) == k / N for k in states)
        check not all(hitting_probability(K, k, N) == 1 for k in states)",
    ));
}

#[test]
fn formulas_are_derived() {
    assert_eq!(
        shown(&sized(&format!(
            "{FAIR}\nshow hitting_probability(K, N)\nshow hitting_time(K, {{0, N}})"
        ))),
        ["k/N", "k(N − k)"]
    );
    assert_eq!(
        shown(&sized(&format!("{URN}\nshow stationary\nshow K(1, 0)"))),
        ["N!/(2^N·(N − k)!·k!)", "1/N"]
    );
}

#[test]
fn a_refutation_gives_the_least_size() {
    let slow_sites = sized(
        "let speed(k) = if k == 40 or k == N - 33 then 1/4 else 1/2
        kernel K { k -> min(k + 1, N): speed(k), max(k - 1, 0): speed(k), k: rest }
        target pi(k) ~ (if k == 40 then 2 else 1) * (if k == N - 33 then 2 else 1)
        refute detailed_balance
        check N == 73 or invariant",
    );
    passes(&slow_sites);
    assert_eq!(refuted_at(&slow_sites), [73]);
    let faster = sized(
        "kernel K { k -> min(k + 1, N): 1/4, max(k - 1, 0): (if k < 50 then 1/2 else 3/5), k: rest }
        target pi(k) ~ (1/2)^k
        refute invariant
        check N >= 50 or invariant
        check N < 50 or not invariant",
    );
    passes(&faster);
    assert_eq!(refuted_at(&faster), [50]);
}

#[test]
fn a_size_that_no_guard_names_is_not_missed() {
    let source = sized(
        "kernel K { k -> min(k + 1, N): (N - 700)^2 / (1 + 2 * (N - 700)^2), max(k - 1, 0): 1/2, k: rest }
        refute irreducible",
    );
    assert_eq!(refuted_at(&source), [700]);
    // The equation holds at the first states and the last, but not between them.
    let bent = "k / N + k * (k - 1) * (k - 2) * (k - 3) * (k - 4) * (N - k) * (N - k - 1) * (N - k - 2) * (N - k - 3) * (N - k - 4)";
    let claim =
        format!("{FAIR}\ncheck all(hitting_probability(K, k, N) == {bent} for k in states)");
    assert_eq!(refuted_at(&sized(&claim)), [10]);
}

#[test]
fn other_ranges() {
    passes(
        "param n in naturals
        assume n >= 1
        states x in -2..n + 1
        kernel K { x -> min(x + 1, n + 1): 1/3, max(x - 1, -2): 2/3 }
        target pi(x) ~ (1/2)^x
        check stationary(K) == pi
        check n + 1 in states
        check all(hitting_probability(K, x, -2) == 1 for x in states)",
    );
    passes(
        "param N in naturals\nstates k in 0..N\nkernel K { k -> k }\ncheck irreducible == (N == 0)\ncheck invariant(K, uniform)",
    );
}

#[test]
fn a_few_sizes_need_no_formula() {
    let ring = "states k in 0..N\nkernel K { k -> (k + 1) mod (N + 1) }\ncheck doubly_stochastic\ncheck period == N + 1\nrefute aperiodic";
    passes(&format!("param N in naturals\nassume N <= 12\n{ring}"));
}

#[test]
fn what_is_outside_the_method_is_undecided_or_refuted_at_a_size() {
    let source = sized(
        "kernel K { k -> min(k + 1, N): 1/2, 0: 1/2 }
        check irreducible
        check doubly_stochastic
        check hitting_time(K, 0, N) == 2^(N + 1) - 2",
    );
    assert_eq!(verdicts(&source), [Verdict::Undecided, Verdict::Refuted, Verdict::Undecided]);
}

#[test]
fn factorials_of_naturals_are_formulas() {
    passes(
        "param n, m in naturals
        check factorial(n + 1) == (n + 1) * factorial(n)
        check binomial(n + m, m) == binomial(n + m, n)
        check binomial(n, 2) == n * (n - 1) / 2
        check floor(n + 1) == n + 1
        check n == 0 or (1/2)^n < 1
        refute (1/2)^n < 1
        refute factorial(n + 1) == n * factorial(n)
        refute binomial(n, m) > 0",
    );
}

#[test]
fn a_stationary_distribution_balances_only_its_own_kernel() {
    // No size is small enough to be checked by itself.
    passes(
        "param N in naturals
        assume N >= 20
        states k in 0..N
        kernel K { k -> min(k + 1, N): 1/3, max(k - 1, 0): 2/3 }
        kernel L { k -> min(k + 1, N): 1/2, max(k - 1, 0): 1/2 }
        check invariant(K, stationary(K))
        refute invariant(L, stationary(K))
        refute detailed_balance(L, stationary(K))",
    );
}
