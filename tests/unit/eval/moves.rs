//! Single moves that a kernel's entries would hide: negative ones, zeros, and literal states.

use crate::tests::eval::{check, codes, passes, shown};
use itertools::Itertools;

#[track_caller]
fn error(source: &str) -> String {
    let report = check(source);
    assert_eq!(codes(&report).len(), 1, "{source}\n{:#?}", report.diagnostics);
    report.diagnostics[0].message.clone()
}

#[test]
fn a_negative_move_is_found_though_another_cancels_it() {
    for states in ["k in 0..3", "k in 0.."] {
        let file = |rules: &str| {
            format!("param p in [0, 1]\nstates {states}\nkernel K {{ {rules} }}\ncheck true")
        };
        for (rules, expected) in [
            ("k -> 0: -1/2; k -> 0: 3/2", "0 -> 0 has the negative probability -1/2"),
            ("k -> 0: 2; k -> 0: rest", "0 -> 0 has the negative probability -1"),
            ("k -> 0: p - 1/2; k -> 0: rest", "0 -> 0 has the negative probability"),
            ("k -> 0: min(p - 1/2, 0); k -> 0: rest", "0 -> 0 has the negative probability"),
            ("k -> 0: 2 - k; k -> 0: k - 1 if k > 1; k -> 1: 0 * k; k -> 0: rest", "0 -> 0 has"),
            ("k -> 0: (2 - k) / (k + 2); k -> 0: rest", "3 -> 0 has the negative probability -1/5"),
        ] {
            let found = error(&file(rules));
            assert!(found.starts_with(&format!("the move {expected}")), "{states}: {found}");
        }
        passes(&file("k -> 0: p^2 - p + 1/4; k -> 0: rest"));
    }
}

#[test]
fn a_negative_move_counts_only_where_its_rule_applies() {
    let file = |guard| {
        format!(
            "param p in [0, 1]\nstates k in 0..1\n\
             kernel K {{ k -> 0: p - 1/2 if {guard}; k -> 0: rest }}\n\
             kernel L ~ {{ 0 -> 0: d for d in [p - 1/2, 1, 1] if {guard}; k -> 1 }}"
        )
    };
    passes(&file("p >= 1/2"));
    assert_eq!(codes(&check(&file("p >= 1/4"))), ["negative", "negative"]);
}

#[test]
fn weights_that_are_all_negative_do_not_divide_to_probabilities() {
    for states in ["k in 0..3", "k in 0.."] {
        let report = check(&format!("states {states}\nkernel K ~ {{ k -> 0: -k - 1 }}"));
        assert_eq!(codes(&report), ["negative"], "{states}");
    }
}

#[test]
fn a_written_zero_does_not_pass_for_cancelling_a_move() {
    for states in ["k in 0..9", "k in 0.."] {
        let file = |rule| {
            format!("states {states}\nkernel K {{ k -> 0: 1/2, k: rest; {rule} }}\ncheck true")
        };
        for rule in ["3 -> 0: 0", "3 -> 0: 1 - 1", "0 <-> 3: 0"] {
            assert_eq!(error(&file(rule)), "the move 3 -> 0 is given twice");
        }
        for rule in ["3 -> 1: 0", "3 -> 3: 0", "3 -> -1: 0", "k -> 0: 0"] {
            passes(&file(rule));
        }
    }
}

/// A rule with `if true` is compiled, and the same rule without it is not.
#[test]
fn literal_states_are_read_as_compiled_ones() {
    let spaces: [(&str, &[&str]); 4] = [
        (
            "x in -1..0, y in {a, \"b c\"}",
            &["(-1, a)", "[- 1, \"b c\"]", "(0, \"a\")", "(0, \"b c\")"],
        ),
        ("s in {0, 1}^2", &["(0, 0)", "(0, 1.0)", "(2/2, 0)", "(1, 1,)"]),
        ("s in permutations(1..2), t in 0..0", &["((1, 2), 0)", "([2, 1], -0)"]),
        ("[1], (1, 2), -3", &["[1]", "(1, 2)", "-3"]),
    ];
    for (states, names) in spaces {
        let rules = |clause| {
            let rule = |(from, to)| format!("{from} -> {to}: 1/3, {from}: rest{clause}\n");
            names.iter().circular_tuple_windows().map(rule).join("")
        };
        let (literal, compiled) = (rules(""), rules("\n if true"));
        passes(&format!(
            "states {states}\nkernel K {{\n{literal}}}\nkernel L {{\n{compiled}}}\ncheck K == L"
        ));
    }
    let off_the_space = "states x in 0..0, y in 0..0\nkernel K { (0, 0) -> (0, 1): 1 }";
    assert_eq!(error(off_the_space), "(0, 1) is not a state");
}

#[test]
fn a_weight_that_could_cover_two_moves_is_pointed_out() {
    let warnings = |rule| codes(&passes(&format!("states k in 0..1\nkernel K ~ {{ {rule} }}")));
    assert_eq!(warnings("k -> 0, 1: 2"), ["two-readings"]);
    for rule in ["k -> 0, 1", "k -> 0: 1, 1: 2", "k -> 0: 2, 1"] {
        assert_eq!(warnings(rule), [""; 0], "{rule}");
    }
}

#[test]
fn a_cancelled_move_whose_sign_is_not_settled_leaves_its_kernel_undecided() {
    // The first move is negative from n = 1609 on.
    let (small, other) = ("(999/1000)^n / 2 - 1/10", "3/5 - (999/1000)^n / 2");
    for states in ["k in 0..1", "k in 0.."] {
        for kernel in [
            format!("{{ k -> 0: {small}; k -> 0: {other}; k -> 1: 1/2 }}"),
            format!("{{ k -> 0: {small}; k -> 0: rest }}"),
            format!("~ {{ k -> 0: {small}; k -> 0: {other} }}"),
            format!("~ {{ k -> k; k <-> 1: {small} if k == 0; k <-> 1: {other} if k == 0 }}"),
            format!("~ {{ k -> k; 0 <-> 1: w for w in [{small}, {other}] if n > 3 }}"),
        ] {
            let source =
                format!("param n in naturals\nstates {states}\nkernel K {kernel}\nshow K(1, 1)");
            let report = check(&source);
            assert_eq!(codes(&report), ["undecided"], "{source}\n{:#?}", report.diagnostics);
            let is_about_the_sign = report.diagnostics[0].message.contains("ever negative");
            assert!(
                is_about_the_sign || states == "k in 0.." && kernel.contains("n > 3"),
                "{source}"
            );
        }
    }
}

#[test]
fn a_move_given_twice_for_some_values_is_an_error_for_all() {
    let file = |other| {
        format!(
            "param p in [0, 1]\nstates k in 0..1\n\
             kernel K ~ {{ 0 -> 1: 1 if p > 1/2; {other}; k -> k }}\ncheck true"
        )
    };
    for other in ["0 -> 1: 1", "k -> 1: p", "k -> 1: 1 if p < 3/4", "0 <-> 1: 2 if p >= 1/4"] {
        assert_eq!(error(&file(other)), "the move 0 -> 1 is given twice", "{other}");
    }
    for other in ["0 -> 1: 2 if p <= 1/2", "k -> 1: 1 if p < 1/4", "1 -> 0: 1"] {
        passes(&file(other));
    }
}

/// Away from its last state, a chain that is cut off has the rows of the whole.
#[test]
fn rules_give_the_same_rows_on_finite_and_countable_spaces() {
    for kernel in [
        "{ k -> k + 1: 1 / (k + 2) if k < N; k -> 0: 1/4; k -> k: rest }",
        "{ k <-> k + 1: 1 / (k + 4) if k < N; 0 <-> 5: 1/8; 3 -> 3: 0; k -> k: rest }",
        "~ { k <-> k + 2: k if k + 1 < N; k <-> 3 - k: 1 if k < 2; k -> max(k - 1, 0); k -> 0 }",
    ] {
        let entries = |states, end| {
            let show = "show [K(i, j) for i in 0..8, j in 0..10]";
            let rules =
                kernel.replace("if k < N", end).replace("if k + 1 < N", &end.replace("20", "19"));
            shown(&passes(&format!("states k in {states}\nkernel K {rules}\n{show}")))
        };
        assert_eq!(entries("0..20", "if k < 20"), entries("0..", ""), "{kernel}");
    }
}
