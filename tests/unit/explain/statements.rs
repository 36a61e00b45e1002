//! What `verify` prints of a step: read from the log, and bounded whatever the log holds.

use crate::explain::Explainer;
use crate::limits::Budget;
use crate::number::{Scalar, Signs};
use crate::proof::{Node, Op};
use crate::report::ItemKind;
use crate::solve::Prover;
use crate::tests::explain::checked;

fn statement(prover: &Prover, node: Node) -> String {
    Explainer::verbatim(prover.log()).statement(node).to_string()
}

#[test]
fn statements_say_what_is_true() {
    let report = checked(
        "states a, b
         kernel K = [[0, 1], [1, 0]]
         target pi = uniform
         check invariant
         refute converges
         check not aperiodic
         refute hitting_time(K, a, b) > 1
         check (K^2)(a, a) - pi(a) == 1/2 and irreducible
         show return_time(K, a)",
    );
    let explainer = Explainer::verbatim(&report.log);
    let statements = report.items.iter().filter_map(|item| match &item.kind {
        ItemKind::Claim(claim) => Some(explainer.statement(claim.node).to_string()),
        ItemKind::Show(show) => Some(explainer.statement(show.node).to_string()),
        _ => None,
    });
    let expected = [
        "pi is invariant for K",
        "The powers of K do not converge",
        "K is not aperiodic",
        "hitting_time(K, a, b) ≤ 1",
        "K²(a, a) − pi(a) = 1/2 and irreducible(K)",
        "return_time(K, a) = 2",
    ];
    assert_eq!(statements.collect::<Vec<_>>(), expected);
}

#[test]
fn deep_and_doubling_logs_have_short_statements() {
    for op in [Op::Negate, Op::Multiply, Op::Define("x".repeat(10_000).into())] {
        let mut prover = Prover::new(Budget::default());
        let mut node = prover.literal(1).unwrap();
        for _ in 0..2000 {
            let operands = if op == Op::Multiply { vec![node, node] } else { vec![node] };
            node = prover.apply(op.clone(), &operands).unwrap();
        }
        let claim = prover.apply(Op::Compare(Signs::Zero), &[node, node]).unwrap();
        let text = statement(&prover, claim);
        assert!(text.contains('…') && text.len() < 2000, "{text}");
    }
}

#[test]
fn an_enormous_literal_is_not_spelt_out_again_and_again() {
    let mut prover = Prover::new(Budget::default());
    let huge = prover.literal(Scalar::from(2).pow(50_000)).unwrap();
    let claim = prover.apply(Op::Compare(Signs::Zero), &[huge, huge]).unwrap();
    assert_eq!(statement(&prover, claim), "(a number of 50001 bits) = (a number of 50001 bits)");
}

/// The statement of the last claim, value or declaration of a spec.
fn last_statement(source: &str) -> String {
    let report = checked(source);
    let goal = report.goals().pop().unwrap();
    Explainer::verbatim(&report.log).statement(goal.node).to_string()
}

#[test]
fn a_statement_says_just_what_was_checked() {
    let setting = "states a, \"b) = 1 or (c\"\nkernel K = [[3/4, 1/4], [1/2, 1/2]]\n";
    for (line, expected) in [
        (
            "show eigenvalues(K)",
            "characteristic_polynomial(K) has the coefficients (1/4, −5/4, 1), \
             from the constant term up",
        ),
        ("check (if K(a, a) > 0 then 1 else 2) + 5 == 6", "(if K(a, a) > 0 then 1 else …) + 5 = 6"),
        ("check (if K(a, a) > 1 then 1 else 2) == 2", "(if K(a, a) > 1 then … else 2) = 2"),
        ("check (trace(K) * 4 mod 2) + 5 == 6", "((trace(K) · 4) mod 2) + 5 = 6"),
        ("let x = [[1, K(a, a)]]\ncheck x[1][2] < 1", "(x₁)₂ < 1"),
        (
            "refute irreducible and trace(K) == 1",
            "It is false that (irreducible(K) and trace(K) = 1)",
        ),
        ("show time = return_time(K, a)", "time = return_time(K, a) = 3/2"),
        ("show holds = K(a, a) > 0", "holds = (K(a, a) > 0) is true"),
        ("check K(a, \"b) = 1 or (c\") < 1", "K(a, \"b) = 1 or (c\") < 1"),
    ] {
        assert_eq!(last_statement(&format!("{setting}{line}")), expected);
    }
}

#[test]
fn the_index_of_a_product_captures_no_parameter() {
    let source = "param j in (0, 1)\nstates k in 0..\ntarget pi(k) ~ j^k / factorial(k)";
    assert_eq!(last_statement(source), "pi = a constant times Π_(1 ≤ j′ ≤ k) j/j′");
}
