//! Runaway files are refused, with the limit that they ran into.

use chaincheck::eval::{self, Options};
use chaincheck::limits::{Budget, Limits};

#[track_caller]
fn is_refused(source: &str) {
    let budget = Budget::new(Limits { work: 60, memory: 20, ..Limits::default() });
    let run = || eval::check(source.to_owned(), &Options::default(), &budget);
    let pool = rayon::ThreadPoolBuilder::new().stack_size(64 << 20).build().unwrap();
    assert_eq!(crate::codes(&pool.install(run)), ["limit"], "{source}");
}

/// `f0` and then functions that each use the one before as `body` does.
fn tower(first: &str, body: &str, height: usize) -> String {
    let level = |k: usize| format!("let f{k}(x) = {}\n", body.replace('f', &format!("f{}", k - 1)));
    format!("let f0(x) = {first}\n{}", (1..=height).map(level).collect::<String>())
}

#[test]
fn calls_that_multiply() {
    is_refused(&(tower("x + 1", "f(x) + f(x + 1)", 60) + "show f60(1)"));
    is_refused(
        &(tower("x + 1", "f(x) + f(x + 1)", 60) + "states k in 1..2\ntarget pi(k) ~ f60(k)"),
    );
    is_refused(&tower("x", "f(x)", 200));
}

#[test]
fn values_that_double() {
    for first in ["x ++ x", "(x, x)", "[x]", "{x, [x]}"] {
        is_refused(&(tower(first, "f(f(x))", 40) + "show f40([1])"));
    }
    is_refused(&(tower("x * x", "f(f(x))", 40) + "states k in 2..3\ntarget pi(k) ~ f40(k)"));
}

#[test]
fn loops_that_do_not_end() {
    is_refused("check any(false for i in 1..10^18)");
    is_refused("show sum(1 for i in 1..10^9, j in 1..10^9 if false)");
    is_refused("show [i for i in 1..10^9]");
    is_refused("show sum(1..10^15)");
    is_refused("check all(s[1] >= 0 for s in {0, 1}^200)");
    is_refused("states k in 0..1\nkernel K ~ { k -> k for i in 1..10^12 }");
    is_refused("states 0..1\nkernel K ~ { 0 -> 1 for i in 1..10^12 }");
}

#[test]
fn sets_too_large_to_describe() {
    is_refused("show len({0, 1}^(10^12))");
    is_refused("show len((({0, 1}^1000)^1000)^1000)");
    is_refused("states s in permutations(1..10^9)");
    is_refused("show len(1..10^30)");
}
