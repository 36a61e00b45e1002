//! A certificate about a countable chain cannot be bent to prove something else.

use crate::certificate::verify;
use crate::limits::Budget;
use crate::tests::countable::{check, saved};

const RUNS: &str = "states k in 0..
    kernel K { k -> k + 1: 1/3, 0: 2/3 }
    target pi(k) = 2/3 * (1/3)^k
    check invariant";

/// Why the certificate of `source` is rejected once `old` is replaced by `new`.
#[track_caller]
fn rejection(source: &str, old: &str, new: &str) -> String {
    let json = String::from_utf8(saved(&check(source))).unwrap();
    assert!(json.contains(old), "{json}");
    verify(json.replace(old, new).into(), &Budget::default()).unwrap_err().to_string()
}

#[test]
fn rows_stay_on_the_line() {
    let tail = r#"[[{"by":1},"1/3"],[{"to":0},"2/3"]]"#;
    for moves in
        [r#"[[{"by":-2},"1"]]"#, r#"[[{"to":5},"1"]]"#, r#"[[{"by":9000000000000000000},"1"]]"#]
    {
        assert!(rejection(RUNS, tail, moves).contains("a short step or a listed state"));
    }
    assert!(
        rejection(RUNS, r#"[{"to":1},"1/3"]"#, r#"[{"to":-1},"1/3"]"#)
            .contains("a state for each listed move")
    );
    assert!(rejection(RUNS, &format!("[{tail}]"), "[]").contains("something for every state"));
}

#[test]
fn a_changed_tail_changes_the_verdict() {
    assert!(
        rejection(RUNS, r#"{"by":1}"#, r#"{"by":2}"#).contains("(invariant): the stored result")
    );
    assert!(rejection(RUNS, r#"{"by":1},"1/3""#, r#"{"by":1},"1/4""#).contains("sums to 11/12"));
    assert!(rejection(RUNS, r#""tails":["1/3"]"#, r#""tails":["1"]"#).contains("diverges"));
}

#[test]
fn a_remainder_must_telescope_and_vanish() {
    assert!(
        rejection(RUNS, r#"{"formulas":["1/2"]}"#, r#"{"formulas":["1"]}"#)
            .contains("does not telescope")
    );
    // Adding a multiple of 1/π(k) still telescopes, and would give the sum any value.
    let source = "states k in 1..\ntarget pi(k) = 1 / (k * (k + 1))\ncheck pi(1) == 1/2";
    let k = crate::number::Scalar::parameter("k");
    let [honest, inflated] = [k.clone(), &(&k * &k) + &(&k + &k)]
        .map(|r| format!(r#"{{"formulas":["{}"]}}"#, r.spelling()));
    assert!(rejection(source, &honest, &inflated).contains("does not tend to 0"));
}

#[test]
fn a_centred_sum_must_be_of_the_function_and_telescope() {
    let source = "states k in 0..
        target pi(k) ~ 3^k / factorial(k)
        let size(k) = k
        check expect(pi, size) == 3";
    let honest = r#"{"formulas":["k","3","3"]}"#;
    for forged in
        [r#"["k","4","3"]"#, r#"["k","3","2"]"#, r#"["1 + k","4","3"]"#, r#"["k","k","0"]"#]
    {
        let forged = format!(r#"{{"formulas":{forged}}}"#);
        assert!(rejection(source, honest, &forged).contains("does not telescope"), "{forged}");
    }
}
