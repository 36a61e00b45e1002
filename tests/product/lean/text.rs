//! What an export says, and what it leaves out.

use crate::common::{Sandbox, check};
use crate::lean::{body, export};

const TWO_STATES: &str =
    "states up, down\nkernel K = [[3/4, 1/4], [1/2, 1/2]]\ntarget pi = [2/3, 1/3]\n";

#[test]
fn numbers() {
    let claims = "check invariant and detailed_balance\ncheck irreducible\n\
        refute invariant(K * K, uniform)\ndist mu = [1, 0]\ncheck not detailed_balance(K, mu)";
    let export = export(&format!("{TWO_STATES}{claims}"));
    insta::assert_snapshot!(format!("{}\n{}", body(&export.stdout), export.stderr));
}

#[test]
fn parameters() {
    let source = "param a in [0, 1]\nparam b in [0, 1]\nassume a + b > 0\nparam unused in naturals\n\
        states 0..1\nkernel K = [[1 - a, a], [b, 1 - b]]\ntarget pi = [b, a] / (a + b)\n\
        check detailed_balance\nrefute invariant(K, uniform)\nrefute not invariant(K, uniform)";
    let export = export(source).stdout;
    let (chain, rest) = body(&export).split_once("/-! ## Steps").unwrap();
    insta::assert_snapshot!(format!("{chain}{}", &rest[rest.find("/-! ## Theorems").unwrap()..]));
}

#[test]
fn what_is_left_out_is_listed_in_the_file_and_on_standard_error() {
    for (source, line) in [
        (format!("{TWO_STATES}check invariant and ergodic"), "(line 4): part of invariant(K, pi) and ergodic(K): only"),
        (format!("{TWO_STATES}check invariant or ergodic"), "(line 4): invariant(K, pi) or ergodic(K): only"),
        (format!("{TWO_STATES}refute invariant and pi(up) == 1"), "(line 4): part of"),
        ("states 1..2000\nkernel K = identity\ncheck invariant(K, uniform)".into(), "(line 3): invariant(K, uniform): it is too large"),
        ("param n in naturals\nstates 0..1\nkernel K = [[2^-n, rest], [0, 1]]\ncheck invariant(K, point(1))".into(), "(line 3): K: a parameter is in an exponent"),
    ] {
        let export = export(&source);
        let line = format!("not exported to Lean {line}");
        assert!(export.stdout.contains(&format!("-- {line}")), "{}", body(&export.stdout));
        assert!(export.stderr.contains(&format!("spec.chain: {line}")), "{}", export.stderr);
    }
}

#[test]
fn a_failed_check_is_exported_as_its_refutation() {
    let source = format!("{TWO_STATES}dist mu = [1, 0]\ncheck invariant(K, mu)");
    check(&source, &["--format", "lean"])
        .exits(1)
        .says("theorem K_mu_not_invariant : ¬ Invariant K mu");
}

#[test]
fn hidden_answers_appear_nowhere() {
    let source = format!(
        "{TWO_STATES}exercise \"Find it.\"\ndist answer = [2/7, 5/7]\nrefute invariant(K, answer)\ncheck ergodic"
    );
    check(&source, &["--format", "lean"]).says("2/7").says("ergodic");
    let hidden = check(&source, &["--format", "lean", "--answers", "hide"]).exits(0);
    hidden.says("K_stochastic").never_says("2/7").never_says("answer").never_says("ergodic");
}

#[test]
fn an_export_is_always_a_whole_file() {
    let sandbox = Sandbox::new().file("a.chain", TWO_STATES).file("b.chain", TWO_STATES);
    let both = sandbox.run(&[".", "--format", "lean"]).exits(0).says("end Spec1").says("end Spec2");
    assert_eq!(both.stdout.matches("def Invariant").count(), 1);
    assert_eq!(both, sandbox.run(&[".", "--format", "lean", "--standalone"]));
    sandbox.run(&[".", "--format", "lean", "--out", "out"]).exits(0);
    assert_eq!(sandbox.read("out/b.lean"), sandbox.run(&["b.chain", "--format", "lean"]).stdout);
}

#[test]
fn a_file_name_cannot_end_its_comment() {
    let name = if cfg!(unix) { "a\naxiom no : False.chain" } else { "a.chain" };
    let export = Sandbox::new().file(name, TWO_STATES).run(&[name, "--format", "lean"]).exits(0);
    assert!(!export.stdout.contains("\naxiom"));
}

#[test]
fn a_claim_within_a_tolerance_is_not_exported_as_the_exact_one() {
    let claims = "check invariant(K, uniform, 1/2) and detailed_balance(K, uniform, 1/2)";
    let export = export(&format!("{TWO_STATES}{claims}"));
    assert!(!body(&export.stdout).contains("Invariant K"));
    assert!(!body(&export.stdout).contains("DetailedBalance K"));
    export.says("not exported to Lean (line 4)");
}
