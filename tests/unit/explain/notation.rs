//! Documents are in the book's notation, and never the program's.

use crate::eval::BUILTINS;
use crate::render::Options;
use crate::tests::explain::{checked, text};
use std::fs;

const EVERY_BUILTIN: &str = include_str!("every_builtin.chain");
const OTHER_BUILTINS: &str = "states x in 0..1, y in 0..1
target pi = [1/4, 1/4, 1/4, 1/4]
kernel K { (x, y) -> (1 - x, y): 1/2, (x, y): rest }
show trace(gibbs(pi, x) * gibbs(pi, y))
check all(n >= 0 for n in 0..3)";
const ON_THE_INTEGERS: &str = "states k in integers\nkernel K { k -> k + 1: 1/2, k - 1: 1/2 }
    check null_recurrent(K) == states and 0 not in positive_recurrent(K)";
const IN_A_PROGRAM: &str = "states A reachable from {}
    kernel K from A { return if chance(1/3) then union(A, {1}) else without(A, {1}) }";
/// Books write these as the program does.
const IN_BOOKS: [&str; 3] = ["min", "max", "exp"];

fn words(source: &str) -> String {
    text(source, Options::default()).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_says(source: &str, phrases: &[&str]) {
    let output = words(source);
    phrases.iter().for_each(|phrase| assert!(output.contains(phrase), "{phrase}\n{output}"));
}

/// What the explainer wrote of a spec holds no call of a built-in, and no other program text.
#[track_caller]
fn assert_no_program_text(source: &str) {
    let is_own = |line: &&str| !line.starts_with('#');
    let source = source.lines().filter(is_own).collect::<Vec<_>>().join("\n");
    for full in [false, true] {
        if full && checked(&source).log.space().len() > 12 {
            continue;
        }
        let output = text(&source, Options { full, ..Options::default() });
        let calls = BUILTINS.iter().filter(|builtin| !IN_BOOKS.contains(&builtin.name));
        let calls = calls.map(|builtin| format!("{}(", builtin.name));
        let others = [" ++ ", "==", "path_", "_entry", "∈ states", " then ", "transition kernel"];
        for program in calls.chain(others.map(String::from)) {
            let is_found = |line: &&str| match &*program {
                " then " => line.contains(" then ") && line.contains(" else "),
                // A run names each of its draws as the program has it.
                "chance(" if line.contains(") is ") => false,
                program => line.contains(program),
            };
            assert_eq!(output.lines().find(is_found), None, "{program} in\n{source}");
        }
    }
}

#[test]
fn no_built_in_is_printed_as_the_program_calls_it() {
    let sources = [
        include_str!("cases/rates.chain"),
        include_str!("cases/rates_in_time.chain"),
        EVERY_BUILTIN,
        OTHER_BUILTINS,
        ON_THE_INTEGERS,
        IN_A_PROGRAM,
    ];
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let used: Vec<_> = sources.iter().flat_map(|text| text.split(|c| !is_name(c))).collect();
    for builtin in BUILTINS {
        assert!(used.contains(&builtin.name), "no case uses `{}`", builtin.name);
    }
    sources.into_iter().for_each(assert_no_program_text);
}

#[test]
fn no_spec_is_printed_with_program_text() {
    let paths = fs::read_dir("specs").unwrap().map(|entry| entry.unwrap().path());
    let specs: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|it| it == "chain")).collect();
    assert!(!specs.is_empty());
    specs.iter().for_each(|path| assert_no_program_text(&fs::read_to_string(path).unwrap()));
}

#[test]
fn statements_read_as_in_a_book() {
    assert_says(
        EVERY_BUILTIN,
        &[
            "X is the chain with transition matrix P, started at 1",
            "T = min{t ≥ 0 : Xₜ ∈ {0, 3}}",
            "ℙ(X₃ = 2 ∣ X₁ = 2, X₅ = 0) = 7/29 ≈ 0.2414",
            "𝔼₁[T ∣ X_T = 3] = 16/3",
            "Var₁(T) = 12",
            "𝔼₁[Σ_(0 ≤ t ≤ T − 1) f(Xₜ)] = 4",
            "ℙ₁(τ₁⁺ < τ₃) = 7/8",
            "p₁₂⁽³⁾ = 17/64",
            "lim Pⁿ = ",
            "P is lumpable by f",
            "P(i, j) ≤ 1/2 for all i, j with i ≠ j",
        ],
    );
}

const RUIN: &str = "states k in 0..3
kernel K { k -> k + 1: 2/5, k - 1: 3/5\n if 0 < k < 3\n 0 -> 0; 3 -> 3 }\n";

#[test]
fn a_symbol_is_defined_once() {
    let output = words(&format!(
        "{RUIN}show hitting_probability(K, 1, 3)\nshow hitting_time(K, 1, {{0, 3}})"
    ));
    assert!(output.contains("ℙ₁(T₃ < ∞) = 4/19") && output.contains("𝔼₁[T_{0, 3}]"), "{output}");
    assert_eq!(output.matches("T_A is the first time").count(), 1, "{output}");
}

#[test]
fn symbols_avoid_the_names_of_the_file_and_tell_kernels_apart() {
    let question = "show hitting_probability(K, 1, 3)";
    assert_says(&format!("{RUIN}let T(x) = x\n{question}"), &["ℙ₁(τ₃ < ∞)"]);
    assert_says(
        &format!("{RUIN}kernel L = lazy(K)\n{question}\nshow hitting_probability(L, 1, 3)"),
        &["ℙ₁(T₃^K < ∞)", "ℙ₁(T₃^L < ∞)", "at which the chain L is in the state or set A"],
    );
    assert_says(&format!("{RUIN}let T3 = 1\n{question}"), &["ℙ₁(τ₃ < ∞)"]);
    assert_says(
        &format!("{RUIN}kernel K1 = lazy(K)\nshow trace(stopped(K, 1))"),
        &["tr(the chain K stopped at 1)"],
    );
    assert_says(&format!("{RUIN}let p = 1\nshow (K^2)(1, 3)"), &["K²(1, 3) = 4/25"]);
    assert_says(&format!("{RUIN}show [limit(K)(n, 3) for n in 0..1]"), &["lim pₙ₃⁽ᵗ⁾"]);
}

#[test]
fn decimals_stay_where_they_are_exact() {
    let source =
        "states a, b\nkernel K = [[0.7, 0.3], [0.4, 0.6]]\nshow (K^2)(a, b)\nshow stationary";
    assert_says(source, &["K²(a, b) = 0.39 ", "0.7 · 0.3", "(4/7, 3/7) ≈ (0.5714, 0.4286)"]);
    assert!(!words(source).contains("/10"), "{}", words(source));
}

#[test]
fn a_long_fraction_from_floats_is_a_marked_decimal() {
    let source = "states 1..3
        kernel K = [[0.1234567890123457, 0.3765432109876543, 0.5], [0.2718281828459045, 0.2281718171540955, 0.5],
                    [0.3141592653589793, 0.6858407346410207, 0]]
        show stationary";
    let output = words(source);
    assert!(output.contains("π ≈ (0.2"), "{output}");
    assert!(
        output.split(|c: char| !c.is_ascii_digit()).all(|digits| digits.len() <= 16),
        "{output}"
    );
}

#[test]
fn a_hidden_name_is_replaced_or_explained() {
    let source = "hide let p = 0.4
        hide let twice(p) = 2 * p
        states k in 0..1
        kernel K { k -> k: p, 1 - k: 1 - p }
        let r = twice(p) + sum(p for p in 1..2)";
    assert_says(
        source,
        &[
            "k → k with probability 0.4 and k → 1 − k with probability 0.6",
            "r = twice(0.4) + Σ_(1 ≤ p ≤ 2) p",
            "Here twice(p) = 2·p.",
        ],
    );
}

#[test]
fn verify_declares_the_chain_and_its_times() {
    let report = checked(&format!(
        "{RUIN}chain X = K from 1\nlet pair = [X[1], X[1 + 1]]\nlet T = hit(X, {{0, 3}})
         show probability(pair[1] == 2 given T > 1 and X[T] == 3)"
    ));
    let explainer = crate::explain::Explainer::verbatim(&report.log);
    let said = |goal: &crate::certificate::Goal| explainer.statement(goal.node).to_string();
    let said: Vec<_> = report.goals().iter().map(said).collect();
    let expected = [
        "X is the chain with transition matrix K, started at 1",
        "pair = (X₁, X₂)",
        "T = hit(X, {0, 3})",
        "ℙ(X₁ = 2 ∣ T > 1 and X_T = 3) = 1",
    ];
    assert_eq!(said[1..], expected);
}

#[test]
fn a_sign_that_repeats_its_argument_does_not_double_at_each_level() {
    let nested = |open: &str, core: &str, close: &str| open.repeat(16) + core + &close.repeat(16);
    let source = format!(
        "states 1..2\nkernel K = [[1/2, 1/2], [1/2, 1/2]]\nshow trace({})\nshow {}\nshow {}",
        nested("additive(", "K", ", uniform)"),
        nested("return_time(K, ", "2", ")"),
        nested("", "[1, 2]", "[1..2]"),
    );
    let output = text(&source, Options { quiet: true, ..Options::default() });
    assert!(output.len() < 5000, "{output}");
}
