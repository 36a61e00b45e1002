//! A certificate about every size cannot be bent to prove something else.

use super::{FAIR, URN, check, saved, sized};
use crate::certificate::verify;
use crate::limits::Budget;

/// Why the certificate of `source` is rejected once `old` is replaced by `new`.
#[track_caller]
fn rejection(source: &str, old: &str, new: &str) -> String {
    let json = String::from_utf8(saved(&check(&sized(source)))).unwrap();
    assert!(json.contains(old), "{json}");
    verify(json.replace(old, new).into(), &Budget::default()).expect_err(new).to_string()
}

#[test]
fn every_size_and_every_state_has_a_row_that_stays_among_the_states() {
    let source =
        format!("{FAIR}\ncheck all(hitting_probability(K, k, N) == k / N for k in states)");
    for (old, new, reason) in [
        (r#""least":2"#, r#""least":3"#, "every state of every size"),
        (r#""least":2"#, r#""least":1"#, "below the large ones"),
        (r#""least":2"#, r#""least":9000000000000000000"#, "below the large ones"),
        (r#"{"by":1}"#, r#"{"by":2}"#, "a state for each move"),
        (r#"{"by":-1}"#, r#"{"to":3}"#, "a state for each move"),
        (r#"{"by":-1}"#, r#"{"end":-3}"#, "a state for each move"),
        (r#"{"end":0}"#, r#"{"end":1}"#, "a state for each move"),
        (r#"{"end":0}"#, r#"{"by":0}"#, "a state for each move"),
        (r#"[{"to":1},"1"]"#, r#"[{"to":2},"1"]"#, "a state for each move"),
        (r#""variable":"k""#, r#""variable":"N""#, "a new name for the state"),
        (r#""first":0"#, r#""first":-9223372036854775808"#, "too far out"),
        (r#"{"by":1}"#, r#"{"by":9223372036854775807}"#, "too far out"),
        (
            r#""low":[[[{"to":0},"1"]]]"#,
            r#""low":[[[{"to":0},"1"]],[[{"to":0},"1"]]]"#,
            "a middle with some states",
        ),
        (r#","natural":true"#, "", "a size in the naturals"),
    ] {
        let found = rejection(&source, old, new);
        assert!(found.contains(reason), "{new}: {found}");
    }
}

#[test]
fn a_changed_entry_is_noticed_at_a_small_size_at_an_end_and_in_the_middle() {
    let source = format!("{URN}\ntarget pi(k) ~ binomial(N, k)\ncheck detailed_balance");
    for (old, new) in [
        (r#"[2,["1","2","1"]]"#, r#"[2,["1","3","1"]]"#),
        (r#"[[{"to":0},"1/2"],[{"to":2},"1/2"]]"#, r#"[[{"to":0},"1/3"],[{"to":2},"2/3"]]"#),
        (r#"{"end":-1}"#, r#"{"end":0}"#),
        ("factorial(k)", "factorial(1 + k)"),
        ("factorial(-k + N)", "factorial(-1 - k + N)"),
    ] {
        let source =
            source.replace("binomial(N, k)", "(if N == 2 and k == 1 then 2 else binomial(N, k))");
        let found = rejection(&source, old, new);
        assert!(found.starts_with("step"), "{new}: {found}");
    }
}

#[test]
fn a_sum_must_telescope() {
    let source = "target pi(k) = 1 / (N + 1)\ncheck pi(0) > 0";
    let found = rejection(
        source,
        r#"{"formulas":["(1 + k)/(1 + N)"]}"#,
        r#"{"formulas":["(2*k)/(1 + N)"]}"#,
    );
    assert!(found.contains("does not telescope"), "{found}");
}

#[test]
fn a_wrong_formula_is_not_taken_for_the_solution() {
    let source = format!("{FAIR}\ncheck hitting_probability(K, 1, N) == 1 / N");
    for wrong in [r#""(k^2)/(N^2)""#, r#""1""#, r#""(k)/(-5 + N)""#] {
        assert!(rejection(&source, r#""(k)/(N)""#, wrong).starts_with("step"), "{wrong}");
    }
}
