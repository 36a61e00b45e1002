//! Runaway files are refused, with the limit that they ran into.

use crate::eval::{self, Options};
use crate::limits::{Budget, Limits, STACK_BYTES};

/// The codes that a file gives, on a stack with room for the deepest nesting.
fn checked(source: &str, budget: &Budget) -> Vec<&'static str> {
    let run = || eval::check(source.to_owned(), &Options::default(), budget);
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().unwrap();
    crate::tests::eval::codes(&pool.install(run))
}

/// The millions of work units that the refusal took, out of 60.
#[track_caller]
fn is_refused(source: &str) -> u64 {
    let budget = Budget::new(Limits { work: 60, memory: 20, ..Limits::default() });
    assert_eq!(checked(source, &budget), ["limit"], "{source}");
    budget.spent() / 1_000_000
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
}

#[test]
fn each_call_is_one_level_of_nesting() {
    let calls = |count: usize| tower("x", "f(x)", count - 1) + &format!("show f{}(1)", count - 1);
    assert_eq!(checked(&calls(255), &Budget::default()), [""; 0]);
    is_refused(&calls(257));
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

#[test]
fn a_loop_of_a_known_size_is_refused_before_it_runs() {
    for source in [
        "show sum(i for i in 1..10^18)",
        "show max(1..10^15)",
        "states 0..1\nkernel K ~ { 0 -> 1 for i in 1..999, j in 1..999, l in 1..999 }",
        "states k in 1..1000\nkernel K ~ { k -> k for i in 1..1000 }",
        "states k in 1..1000\ntarget pi(k) ~ 1 + sum(i * k for i in 1..1000)",
        "states [sum(sum(i * j for j in 1..10^4) for i in 1..10^4)]",
    ] {
        assert_eq!(is_refused(source), 0, "{source}");
    }
}

#[test]
fn a_search_too_long_to_finish_gets_a_tenth_of_the_work() {
    assert!(is_refused("check all(i > 0 for i in 1..10^18)") < 10);
    crate::tests::eval::passes("check any(i * i == 144 for i in 1..10^18)");
    crate::tests::eval::passes("refute all(i < j for i in 1..10^18, j in 1..10^18)");
    crate::tests::eval::passes(
        "states k in 0..1\ntarget pi(k) ~ if k < 2 then 1 else sum(k for i in 1..10^18)",
    );
}

#[test]
fn distinct_values_are_counted_with_the_table_that_holds_them() {
    let budget = || Budget::new(Limits { memory: 1, ..Limits::default() });
    for law in ["target pi(k) ~ @", "kernel K ~ { k -> k: @ }"] {
        let file =
            |weight| format!("states k in 1..25000\n{}\ncheck true", law.replace('@', weight));
        assert_eq!(checked(&file("k"), &budget()), ["limit"], "{law}");
        assert_eq!(checked(&file("1"), &budget()), [""; 0], "{law}");
    }
}

#[test]
fn a_hopeless_job_is_refused_long_before_the_limit() {
    let walk =
        "states k in 0..99\nkernel K { k -> min(k + 1, 99): 1/3, 0: rest }\nchain X = K from 0";
    let hopeless = [
        "let f(n) = sum(1/i for i in 1..n)\nstates k in 0..f(100000)".to_owned(),
        "states k in 0..sum(sum(j for j in 1..i) for i in 1..20000)".to_owned(),
        format!("{walk}\nshow probability(hit(X, 99) < 20000)"),
    ];
    for source in hopeless {
        assert!(is_refused(&source) < 15, "{source}");
    }
}

#[test]
fn a_job_of_many_like_parts_is_refused_after_the_first() {
    let scattered = |size: u32, query| {
        format!(
            "let N = {size}\nstates k in 0..N - 1\n\
             kernel K ~ {{ k -> (7 * k + 1) mod N: 1 + (k mod 5), (k * k + 3) mod N, (k + 1) mod N }}\n\
             show {query}(K)"
        )
    };
    assert!(is_refused(&scattered(200, "eigenvalues")) < 30);
    let budget = Budget::new(Limits { memory: 20, ..Limits::default() });
    assert_eq!(checked(&scattered(420, "kemeny"), &budget), ["limit"]);
    assert!(budget.spent() < 100_000_000, "{}", budget.spent());
}

#[test]
fn irrational_values_and_late_times() {
    let rates = "states k in 0..5\nrates Q { k -> k + 1: 1 if k < 5; k -> k - 1: 3 if k > 0 }";
    for source in [
        "check sum(sqrt(k) for k in 1..2000) > 5".to_owned(),
        "check sum(sqrt(10^7 + k) for k in 1..300) > 5".to_owned(),
        "show round(exp(10^12), 3)".to_owned(),
        "show round(extinction_probability([1/5, 1/5, 1/5, 1/5, 1/5]), 50000)".to_owned(),
        format!("{rates}\nshow round(spectral_gap(Q), 200000)"),
        format!("{rates}\nshow exp(10^100000 * Q)(0, 5)"),
        format!("{rates}\nchain X = Q from 0\nshow variance(integral(X[t] for t in 0..10^3000))"),
    ] {
        is_refused(&source);
    }
}

#[test]
fn spaces_with_no_end() {
    is_refused("states s reachable from 0\nkernel K { s -> s + 1: 1/2, 2 * s: 1/2 }");
    let walk = "states k in integers\nkernel K { k -> k + 1: 1/2, k - 1: 1/2 }\nchain X = K from 0";
    for query in ["(K^100000000)(0, 2)", "probability(X[1000000] == 2)"] {
        is_refused(&format!("{walk}\nshow {query}"));
    }
}

#[test]
fn a_job_whose_work_comes_first_is_not_refused() {
    let bodies = [
        "sum(sum(j for j in i..900) for i in 1..900)",
        "sum(sum(j for j in 1..1000) for i in 1..1200 if i <= 400)",
    ];
    for body in bodies {
        let (source, ample) =
            (format!("states 0..({body} mod 2)\nshow uniform"), Budget::default());
        assert_eq!(checked(&source, &ample), [""; 0], "{body}");
        let limits = Limits { work: ample.spent() / 800_000 + 1, ..Limits::default() };
        assert_eq!(checked(&source, &Budget::new(limits)), [""; 0], "{body}");
    }
}
