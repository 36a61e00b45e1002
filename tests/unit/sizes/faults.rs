//! A fault at any size is an error, and what the method does not cover is undecided.

use super::{URN, check, sized};
use crate::diagnostic::{Diagnostic, Severity};

#[track_caller]
fn finding(source: &str) -> Diagnostic {
    let mut found = check(source).diagnostics;
    assert_eq!(found.len(), 1, "{source}\n{found:?}");
    found.remove(0)
}

#[test]
fn an_error_names_the_least_size_that_has_it() {
    for (declaration, says, size) in [
        ("kernel K { k -> k + 1: 1/2, k: 1/2 }", "2 is not a state", "N = 1"),
        ("kernel K { k -> 4 }", "4 is not a state", "N = 1"),
        ("kernel K { k -> k: (if k == N - 7 then 1/2 else 1) }", "sums to 1/2", "N = 7"),
        ("kernel K { k -> max(k - 1, 0): k / 10, k: rest }", "negative", "N = 11"),
        ("kernel K { k -> max(k - 1, 0): 1 / (k - 9)^2, k: rest }", "division by zero", "N = 9"),
        ("kernel K { k -> k: 2; k -> k: -1 }", "negative probability -1", "N = 1"),
        ("rates Q { k -> k - 1: k * (6 - k) }", "negative", "N = 7"),
        ("dist mu(k) = if k < 5 then 1 / (min(N, 4) + 1) else 1/100", "sum to 101/100", "N = 5"),
        ("dist mu(k) ~ k * (N - k)", "all zero", "N = 1"),
        ("dist mu(k) ~ 12 - k", "negative", "N = 13"),
    ] {
        let error = finding(&sized(declaration));
        let text = format!("{} {:?}", error.message, error.labels);
        assert!(text.contains(says) && text.contains(size), "{declaration}\n{text}");
        assert_eq!(error.severity, Severity::Error, "{declaration}");
    }
}

#[test]
fn the_size_zero_counts() {
    let error = finding(&format!("param N in naturals\nstates k in 0..N\n{URN}"));
    assert_eq!((&*error.message, &*error.labels[0].1), ("division by zero", "when N = 0, k = 0"));
    let error = finding("param N in naturals\nstates k in 1..N");
    assert_eq!(error.help.unwrap(), "add `assume N >= 1` before this line");
}

#[test]
fn a_range_ends_at_one_natural_plus_a_constant() {
    for range in ["0..2 * N", "0..p", "-N..N", "0..N + m"] {
        let error =
            finding(&format!("param N, m in naturals\nparam p in [1, 2]\nstates k in {range}"));
        assert!(error.message.contains("to N plus a small integer"), "{range}");
    }
}

#[test]
fn what_is_not_covered_says_why_and_how_to_check_one_size() {
    for (statement, reason) in [
        ("kernel M { k -> (k + 1) mod (N + 1) }", "`mod` of the state"),
        ("kernel M { k -> N - k }", "N - k is none of these"),
        ("kernel M { k -> k + 1: 1/2 if 2 * k < N; k -> k: rest }", "depends on whether"),
        ("kernel M { k -> j: 1 / (N + 1) for j in states }", "the only loop"),
        ("kernel M { k -> j: 1 / (N + 1) for j in 0..N }", "a list or loop"),
        ("dist mu(k) = 1 / (k + 1) / sum(1 / (j + 1) for j in states)", "the only loop"),
        ("check all(K(k, k) > 0 for k in states)", "the only loop"),
        ("check any(K(k, k) == 1 for k in states)", "the only loop"),
        ("show hitting_time(K, 0)", "no formula was found"),
        ("show K^2", "one size at a time"),
        ("show point(0)", "one size at a time"),
        ("chain X = K from 0", "one size at a time"),
    ] {
        let found = finding(&sized(&format!("{URN}\nshow K(0, 1)\n{statement}")));
        assert!(
            found.message.starts_with("undecided") && found.message.contains(reason),
            "{found:?}"
        );
        assert!(found.help.unwrap().contains("--set N=…"), "{statement}");
    }
}
