//! What is not a kernel or a distribution is refused, with the first state where it fails.

use crate::tests::countable::check;

/// `states k in 0..`, then one declaration.
fn finding(declaration: &str) -> String {
    let report = check(&format!("states k in 0..\n{declaration}\ncheck 1 == 1"));
    let describe = |finding: &crate::diagnostic::Diagnostic| {
        format!("{}: {}", finding.code.name, finding.message)
    };
    report.diagnostics.iter().map(describe).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_slip_is_named() {
    let slips = [
        "kernel K { k -> k + 1: 1/2, k: if k == 501 then 1/3 else 1/2 }",
        "kernel K { k -> k + 1: 1/2, k: 1 / (k + 2) }",
        "kernel K { k -> k + 1: k / 500, k: rest }",
        "kernel K { k -> k + 1: 1/2, k - 1: 1/2 }",
        "kernel K { k -> k + 1: 1 / (k - 7)^2, k: rest }",
        "kernel K { k -> k + 1: 1/2; 3 -> 4: 1/4; k -> k: rest }",
        "kernel K { k -> k + 1: rest, k: rest }",
        "kernel K { k -> k + 1/2: 1 }",
        "kernel K { k -> 2 * k: 1 }",
        "kernel K { k -> k + 1: (1/2)^k, k: rest }",
        "kernel K { k -> k + 1: if k mod 2 == 0 then 1/2 else 1/3, k: rest }",
        "kernel K { k -> k + 1: 1 if k != 10^11; k -> k: rest }",
        "kernel K { k -> j: 1/2 for j in states }",
        "kernel K ~ { k <-> k + d: 1 for d in {-1, 1} if k > 0 }",
        "kernel K ~ { k <-> 0: 1 }",
        "kernel K = [[1]]",
        "kernel K = identity",
        "target pi(k) = (1/2)^k",
        "target pi(k) = 3^k / factorial(k)",
        "target pi(k) ~ 1",
        "target pi(k) ~ 1 / (k + 1)",
        "target pi(k) ~ factorial(k) / 100^k",
        "target pi(k) ~ (30 - 2 * k + 1) / 2^k",
        "target pi(k) ~ (-1/2)^k",
        "target pi(k) ~ (1/2)^k + (1/3)^k",
        "target pi(k) ~ 0",
        "target pi { 0: 1 }",
        "kernel K { k -> k + 1: 1 }\nshow visits(K, 0, 3)",
        "kernel K { k -> k + 1: 1 }\nshow K(-1, 0)",
        "kernel K { k -> k + 1: 1/2, max(k - 1, 0): 1/2 }\ntarget pi = stationary(K)",
    ];
    let findings = slips.map(|slip| format!("{slip}\n    {}\n", finding(slip)));
    insta::assert_snapshot!(findings.concat());
}

#[test]
fn a_pair_given_from_both_ends_is_refused_before_the_tail_too() {
    assert_eq!(
        finding("kernel K ~ { k <-> 3 - k: 1 if k <= 3; k -> k + 1 }"),
        "given-twice: this rule gives the pair 0 <-> 3 twice, once from each end"
    );
}

#[test]
fn the_masses_of_all_states_are_not_an_empty_list() {
    for slip in ["check sum(pi) == 0", "check all(x < 0 for x in pi)", "dist mu(k) ~ 0^k + sum(pi)"]
    {
        let found = finding(&format!("target pi(k) ~ 1 / 2^k\n{slip}"));
        assert_eq!(found, "needs-finite: this needs a finite state space", "{slip}");
    }
}

#[test]
fn the_state_is_combined_only_with_numbers() {
    let found = finding("target pi(k) ~ 1 / 2^k\nkernel K { k -> k + 1: pi / (k + 1), k: rest }");
    assert!(found.starts_with("undefined: arithmetic between the state"), "{found}");
}
