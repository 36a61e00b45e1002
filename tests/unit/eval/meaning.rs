//! The rules of the language, one by one.

use crate::eval::Options;
use crate::proof::{Op, Verdict};
use crate::report::{Intent, ItemKind, Report};
use crate::tests::eval::{check, check_with, codes, passes, shown};

const TRUTHS: &[&str] = &[
    "7 mod 3 == 1 and -7 mod 3 == 2 and (7/2) mod 1 == 1/2",
    "2^-2 == 1/4 and (-2/3)^-3 == -27/8 and 0^0 == 1 and (-1)^101 == -1",
    "2^62 + 2^62 == 2^63 and -2^62 - 2^62 == -(2^63) and 2^32 * 2^32 == 2^64",
    "abs(-(2^62) * 2) == 2^63 and 2^64 / 2^63 == 2 and (2^64) mod 7 == 2",
    "sum(2^62 for i in 1..4) == 2^64 and product(i for i in 1..21) == factorial(21)",
    "min(3, 1/2, 2) == 1/2 and max([1, 5, 2]) == 5 and min(infinity, 2^70) == 2^70",
    "sum([]) == 0 and product(1..0) == 1 and all([]) and not any([]) and count([]) == 0",
    "count(i mod 2 == 0 for i in 1..9) == 4 and sum(x for x in [1, 1, 2]) == 4",
    "[(i, j) for i in 1..3, j in i..3 if i + j == 4] == [(1, 3), (2, 2)]",
    "[b for (a, (b, c)) in [(1, (2, 3))], d = a + c if d == 4] == [2]",
    "{i mod 2 for i in 1..9} == {0, 1} and len({1, 1, 2/2}) == 1",
    "(0, 1, 1)[2..3] ++ [0] == (1, 1, 0) and len((0, 1)[3..2]) == 0",
    "set((0, 1), 1, 7) == (7, 1) and swap((0, 1, 1), 1, 3) == (1, 1, 0)",
    "insert((0, 1), 3, 0) == (0, 1, 0) and remove((0, 1), 1) == [1] and remove([1], 1) == []",
    "len([0 for i in 1..70] ++ [1]) == 71 and (0, 1) != (0, 1, 0)",
    "[p for p in permutations({3, 1, 2})][2] == (3, 2, 1) and len({0, 1}^10) == 1024",
    "(1, 0) in {0, 1}^2 and (2, 0) not in {0, 1}^2 and 1/2 not in 0..1 and 5 in 1..10^12",
    "1 < 2 <= 2 and not (1 < 3 < 2) and not (2 < 1 < 1/0)",
    "not (false and 1/0 == 1) and (true or 1/0 == 1) and (if 1 > 2 then 1/0 else 3) == 3",
    "any(6 / i == 3 for i in [2, 0, 1]) and not all(6 / i == 1 for i in [2, 0, 1])",
];

#[test]
fn a_claim_and_a_rule_read_an_expression_alike() {
    for states in ["s in {0, 1}^2", "s in 0..1", "s in permutations(1..3)"] {
        for truth in TRUTHS {
            let rule = format!("kernel K {{ s -> s: if {truth} then 1 else 0 }}");
            passes(&format!("states {states}\ncheck {truth}\nrefute not ({truth})\n{rule}\n"));
        }
    }
}

#[test]
fn names_hide_one_another_as_documented() {
    passes("let sum = 3\nlet f(sum) = sum + 1\ncheck f(1) == 2 and sum == 3");
    passes("let i = 5\ncheck sum(i for i in 1..i) == 15 and i == 5");
    passes(
        "states work, rest\nkernel K { work -> rest: 1/4, work: rest; rest -> work }\ncheck K(work, work) == 3/4",
    );
    passes("states s in {lazy, busy}\nkernel K { s -> \"lazy\" }\ncheck K(busy, lazy) == 1");
    passes("states k in 0..1\nlet f(k) = k + 1\ncheck sum(f(k) for k in states) == 3");
}

#[test]
fn states_keep_the_order_written() {
    let order =
        |states: &str| shown(&passes(&format!("states {states}\nshow states")))[0].to_string();
    assert_eq!(order("b, 2, \"a a\", 0..1"), "{b, 2, a a, 0, 1}");
    assert_eq!(order("x in {1, 0}, y in {0, 1}"), "{(1, 0), (1, 1), (0, 0), (0, 1)}");
    assert_eq!(order("x in 1..3, y in 1..3 where x < y"), "{(1, 2), (1, 3), (2, 3)}");
    assert_eq!(order("(0, a), (1, b)"), "{(0, a), (1, b)}");
}

#[test]
fn places_of_different_orders_are_ranked_apart() {
    passes(
        "states x in {1, 0}, y in {0, 1}\nkernel K { (x, y) -> (y, x) }\ncheck K((1, 0), (0, 1)) == 1\ncheck K == [[0, 0, 0, 1], [0, 1, 0, 0], [0, 0, 1, 0], [1, 0, 0, 0]]",
    );
}

#[test]
fn rules_add_up_and_zero_moves_go_anywhere() {
    passes(
        "states k in 0..1\nkernel K { k -> 0: 1/4; k -> k: 1/4; k -> 1: rest; k -> 9: 0 }\ncheck K == [[1/2, 1/2], [1/4, 3/4]]",
    );
    passes("states k in 0..1\nkernel K { k -> 0: 1, k + 5: rest }\ncheck K(1, 0) == 1");
    passes(
        "states k in 0..2\nkernel K { 0 -> k + 1; 1 -> j: 1/2 for j in 0..k; i -> 0 for i in {2} }\ncheck K == [[0, 1, 0], [1/2, 1/2, 0], [1, 0, 0]]",
    );
    passes(
        "states k in 0..2\nkernel K ~ { k <-> k + 1: k + 1 if k < 2; 0 <-> 0 }\ncheck K == [[1/2, 1/2, 0], [1/3, 0, 2/3], [0, 1, 0]]",
    );
    passes(
        "states x in 0..1, y in 0..1\nkernel K { (i, y) -> (1 - i, y) for i in 0..1 }\ncheck K((0, 1), (1, 1)) == 1",
    );
}

#[test]
fn a_function_or_list_stands_for_a_vector() {
    let chain = "states x in 0..1, y in 0..1\nkernel K { (x, y) -> (y, x) }\n";
    passes(&format!(
        "{chain}let f(a, b) = 2 * a + b\nlet g(s) = s[1]\ncheck K * f == [0, 2, 1, 3]\ncheck expect(uniform, g) == 1/2"
    ));
    passes(&format!(
        "{chain}let w = [1, 2, 3, 4]\ntarget pi(s) ~ w(s)\ncheck pi(1, 0) == 3/10 and sum(pi) == 1"
    ));
    passes(&format!(
        "{chain}check hitting_time(K, (0, 1), (1, 0)) == 1\ncheck hitting_time(K, [0, 1/2, 1/2, 0], (1, 0)) == 1/2"
    ));
}

fn steps(report: &Report, op: &Op) -> usize {
    report.log.steps().iter().filter(|step| step.op == *op).count()
}

#[test]
fn a_system_is_solved_once_and_a_power_is_not_formed() {
    let walk = "states k in 0..40\nkernel K { k -> max(k - 1, 0): 1/2, min(k + 1, 40): 1/2 }\n";
    let report = passes(&format!(
        "{walk}let time(j) = hitting_time(K, j, 0)\ntarget pi(k) ~ time(k)\nkernel L ~ {{ k -> j: 1 + time(j) for j in states }}\n\
         check all(time(k) > 0 for k in 1..40)\nlet at(n) = (point(0) * K^n)(0)\ndist mu(k) ~ at(k)\ncheck at(3) == 3/8"
    ));
    assert_eq!(steps(&report, &Op::HittingTime), 1);
    assert_eq!(steps(&report, &Op::Power), 0);
}

#[test]
fn a_claim_about_a_computed_set_rests_on_its_step() {
    let report =
        passes("states 0..1\nkernel K = identity\ncheck all(len(c) == 1 for c in classes(K))");
    let mut reached = vec![report.goals().last().unwrap().node];
    let mut ops = Vec::new();
    while let Some(node) = reached.pop() {
        reached.extend(&report.log.step(node).arguments);
        ops.push(report.log.step(node).op.clone());
    }
    assert!(ops.contains(&Op::Classes));
}

#[test]
fn a_long_loop_is_exact_and_still_shows_its_counterexample() {
    let report = passes(
        "check sum(k for k in 1..300000) == 45000150000\nrefute all(k < 299999 for k in 1..300000)",
    );
    assert_eq!(
        report.diagnostics.iter().map(|note| note.code.name).collect::<Vec<_>>(),
        ["long-loop"]
    );
    let refuted = report.log.step(report.goals()[1].node);
    assert!(matches!(report.log.step(refuted.arguments[0]).op, Op::Compare(_)));
}

#[test]
fn a_file_with_no_claim_gets_the_usual_ones() {
    let claims = |source: &str| {
        let report = check(source);
        let claim = |item: &crate::report::Item| match &item.kind {
            ItemKind::Claim(claim) => Some((claim.intent, claim.decision.verdict)),
            _ => None,
        };
        (
            report.items.iter().filter_map(claim).collect::<Vec<_>>(),
            shown(&report).len(),
            codes(&report),
        )
    };
    let cycle = "states k in 0..2\nkernel K { k -> (k + 1) mod 3 }\n";
    let (unbalanced, invariant) =
        ((Intent::Report, Verdict::Refuted), (Intent::Check, Verdict::Proved));
    assert_eq!(claims(cycle), (vec![unbalanced], 1, vec![]));
    assert_eq!(
        claims(&format!("{cycle}target pi = uniform")),
        (vec![invariant, unbalanced], 0, vec![])
    );
    assert_eq!(claims(&format!("{cycle}target pi = point(0)")).2, ["refuted"]);
    assert_eq!(
        claims("states 0..1\nkernel K = identity"),
        (vec![(Intent::Report, Verdict::Proved)], 1, vec![])
    );
}

#[test]
fn the_last_setting_replaces_a_constant() {
    let settings = [("N", "7"), ("other", "1"), ("N", "2 * M")]
        .map(|(name, value)| (name.into(), value.into()));
    let options = Options { settings: settings.into(), ..Options::default() };
    let report = check_with("let M = 2\nlet N = 10\nstates 1..N\nshow len(states)", &options);
    assert_eq!(shown(&report), [4.into()]);
}

#[test]
fn skipping_claims_keeps_named_values() {
    let options = Options { skip_claims: true, ..Options::default() };
    let report = check_with(
        "check 1 == 2\nshow 1/0\nshow n = 2\nstates 1..n\nkernel K = identity",
        &options,
    );
    assert_eq!(
        (codes(&report), shown(&report), report.kernels().count()),
        (vec![], vec![2.into()], 1)
    );
}

#[test]
fn names_that_share_a_start_are_different_states() {
    let names = (13..19).map(|len| "s".repeat(len)).collect::<Vec<_>>();
    let moves = (0..6).map(|i| format!("{} -> {}: 1\n", names[i], names[(i + 1) % 6]));
    let (states, moves) = (names.join(", "), moves.collect::<String>());
    passes(&format!("states {states}\nkernel K {{\n{moves}}}\ncheck period == 6"));
}

#[test]
fn a_function_of_swapped_variables_may_be_called_but_is_no_vector() {
    let setting = "states x in 0..1, y in 0..2\nlet f(y, x) = y\n";
    passes(&format!("{setting}check f(2, 1) == 2"));
    assert_eq!(codes(&check(&format!("{setting}show expect(uniform, f)"))), ["two-readings"]);
}

#[test]
fn a_named_condition_on_a_parameter_counts_where_nothing_is_logged() {
    passes(
        "param p in [0, 1]
        let high = p > 1/2
        let low = p < 2/3
        let both = [high, low]
        let positive = p > 0
        states k in 0..1
        kernel A { k -> 0: if high and low then 1 else 0; k -> 1: rest }
        kernel B { k -> 0: count(both) / 2; k -> 1: rest }
        kernel C { k -> 0: 1/2 if high or not low; k -> 1: rest }
        dist mu(k) ~ if positive then 1 + k / p else 1
        check A(0, 0) == (if 1/2 < p < 2/3 then 1 else 0)
        check B(0, 0) == (if 1/2 < p < 2/3 then 1 else 1/2)
        check C(0, 0) == (if p > 1/2 then 1/2 else 0)
        check mu(0) == (if p > 0 then p / (2 * p + 1) else 1/2)",
    );
}

#[test]
fn a_factor_after_a_product_is_printed_outside_it() {
    let printed = |expr| match &passes(&format!("show {expr}")).items[0].kind {
        ItemKind::Show(show) => show.written.to_string(),
        _ => unreachable!("the file is one query"),
    };
    assert!(printed("product(i for i in 1..3) * 7").starts_with("(Π"));
    assert!(printed("product(i * 7 for i in 1..3)").starts_with('Π'));
}

#[test]
fn a_formula_may_be_a_state_of_any_length() {
    let file =
        "param p in [0, 3]\nstates [0], (1, 2)\nlet f(s) = if (1, p) in states then 1 else 0";
    passes(&format!("{file}\nrefute f == [0, 0]\ncheck p == 2 or f == [0, 0]"));
}

#[test]
fn two_conditions_are_printed_as_they_are_read() {
    let report = passes("check count(true for i in 1..2 if true or false if false) == 0");
    let ItemKind::Claim(claim) = &report.items[0].kind else { panic!() };
    assert!(claim.written.to_string().contains("(true or false) and false"), "{}", claim.written);
}

#[test]
fn a_pinned_value_that_narrows_another_parameter_is_printed_with_its_range() {
    let printed = |range| {
        let settings = vec![("p".into(), "1/2".into())];
        let source = format!("param q in [0, 1]\nparam p in {range}\ncheck q >= 0");
        let report = check_with(&source, &Options { settings, ..Options::default() });
        let ItemKind::Declaration(pinned) = &report.items[1].kind else { panic!() };
        pinned.written.as_ref().unwrap().to_string()
    };
    assert_eq!(printed("[0, q]"), "p = 1/2 ∈ [0, q]");
    assert_eq!(printed("[0, 1]"), "p = 1/2");
}
