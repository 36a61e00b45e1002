//! Deep and long text is read or refused, on a thread's ordinary stack.

use crate::syntax::{parse, parse_expression};

fn codes(source: &str) -> Vec<&'static str> {
    parse(source).1.iter().map(|error| error.code.name).collect()
}

const NESTINGS: [(&str, &str); 10] = [
    ("(", ")"),
    ("[", "]"),
    ("f(", ")"),
    ("-", ""),
    ("not ", ""),
    ("2^", ""),
    ("", "[1]"),
    ("if ", " then 1 else 2"),
    ("if a then ", " else 2"),
    ("[x for x in ", "]"),
];

fn nest((open, close): (&str, &str), depth: usize) -> String {
    format!("{}x{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn nesting_within_the_limit_is_read() {
    for nesting in NESTINGS {
        let depth = if nesting.0 == "f(" { 120 } else { 250 };
        assert_eq!(codes(&format!("show {}", nest(nesting, depth))), [""; 0], "{nesting:?}");
    }
}

#[test]
fn deeper_nesting_is_refused_once() {
    for nesting in NESTINGS {
        for depth in [300, 20_000] {
            let text = nest(nesting, depth);
            assert_eq!(codes(&format!("show {text}")), ["deep-expression"], "{nesting:?}");
            assert_eq!(codes(&format!("## `={text}`")), ["deep-expression"], "{nesting:?}");
            assert!(parse_expression(&format!("1\n+ {text}; {text}")).is_err());
            assert!(parse_expression(&format!("[x for x in A if a else {text}")).is_err());
        }
    }
    assert_eq!(
        codes(&format!("show {}", nest(("(a or b == 1 + 2 * ", ")"), 100))),
        ["deep-expression"]
    );
}

#[test]
fn an_error_deep_inside_takes_no_exponential_time() {
    for (open, _) in
        NESTINGS.into_iter().chain([("if a then 1 else ", ""), ("(1, ", ""), ("(0..", "")])
    {
        assert_eq!(codes(&format!("show {}?", open.repeat(100))).len(), 1, "{open}");
    }
}

#[test]
fn long_runs_are_flat() {
    for link in ["1 + ", "a and ", "if a then 1 else "] {
        assert_eq!(codes(&format!("show {}1", link.repeat(10_000))), [""; 0], "{link}");
    }
    assert_eq!(codes(&format!("show {}1", "1+".repeat(500_001))), ["long-statement"]);
}

#[test]
fn a_file_that_is_no_spec_gets_a_bounded_answer() {
    assert_eq!(codes(&"no spec\n".repeat(10_000)).len(), 51);
    assert_eq!(codes(&format!("kernel K {{\n{}}}", "a b\n".repeat(700))).len(), 51);
}
