//! What a derivation leaves out, and what it refers back to.

use crate::render::Options;
use crate::tests::explain::text;

const URN: &str = "states k in 0..40
kernel K { k -> k - 1: k / 40, k + 1: (40 - k) / 40 }
target pi(k) ~ binomial(40, k)
check invariant
check detailed_balance
";

#[test]
fn a_long_proof_counts_what_it_leaves_out() {
    let output = text(URN, Options::default());
    assert!(output.contains("The other 38 states are checked"), "{output}");
    assert!(output.contains("The other 37 pairs are checked"), "{output}");
    assert!(!output.contains("39 ⇄ 40"), "{output}");
}

#[test]
fn full_detail_leaves_nothing_out() {
    let output = text(URN, Options { full: true, ..Options::default() });
    assert_eq!(output.matches('⇄').count(), 40, "{output}");
    assert!(!output.contains("in the same way") && !output.contains('…'), "{output}");
}

const SOLVED_TWICE: &str = "states 0..2
kernel K = [[0, 1, 0], [1/5, 0, 4/5], [1, 0, 0]]
exercise \"Find the long run.\"
show stationary(K)
show return_time(K, 2)
";

#[test]
fn a_system_is_solved_once() {
    let output = text(SOLVED_TWICE, Options::default());
    assert_eq!(output.matches("The masses sum to").count(), 1, "{output}");
    assert!(output.contains("found above") && output.contains("5/14"), "{output}");
}

#[test]
fn the_setting_gives_no_answer_away() {
    let output =
        text(SOLVED_TWICE, Options { answers: crate::Answers::Hide, ..Options::default() });
    assert!(output.contains("4/5") && !output.contains("/14"), "{output}");
}

#[test]
fn the_output_does_not_grow_with_the_chain() {
    let output = text(
        "let N = 30000
         states k in 0..N
         kernel K { k -> min(k + 1, N): 1/2, max(k - 1, 0): 1/2 }
         target pi = uniform
         check invariant and detailed_balance and ergodic
         show stationary(K)
         show hitting_time(K, 0, N)
         show classes(stopped(K, {0, N}))",
        Options::default(),
    );
    assert!(output.len() < 8000, "{output}");
}

/// The text of a spec has these words, however its lines break.
#[track_caller]
fn assert_says(source: &str, phrases: &[&str]) {
    let output = text(source, Options::default());
    let words = output.split_whitespace().collect::<Vec<_>>().join(" ");
    phrases.iter().for_each(|phrase| assert!(words.contains(phrase), "{phrase}\n{output}"));
}

const TWO_STATES: &str = "states a, b\nkernel K = [[3/4, 1/4], [1/2, 1/2]]\n";

#[test]
fn claims_within_claims_read_as_sentences() {
    for (line, phrase) in [
        ("check irreducible and converges", "K is irreducible, and the powers of K converge"),
        ("show irreducible and trace(K) == 1", "(K is irreducible and tr(K) = 1) is false"),
        ("show if irreducible then 1 else 2", "(1 if K is irreducible, 2 otherwise) = 1"),
        ("check not trace(K) > 2", "Indeed 5/4 ≤ 2."),
        ("show (K - identity) * [1, 2]", "Multiply each row by f:"),
    ] {
        assert_says(&format!("{TWO_STATES}{line}"), &[phrase]);
    }
}

#[test]
fn letters_avoid_the_names_of_the_file() {
    assert_says(
        &format!("let j = 1\nlet I = 2\n{TWO_STATES}show eigenvalues(K)\nshow K^2"),
        &["det(xId − K)", "K²(x, y)"],
    );
    assert_says(
        &format!("let t = 1\nlet m = 2\nlet tau = 3\n{TWO_STATES}show hitting_time(K, a, b)"),
        &["Let t′(i) be"],
    );
}

#[test]
fn a_power_is_said_to_have_only_the_form_that_it_has() {
    let power = |rows: &str, line: &str| {
        format!("param n in naturals\nstates 0..2\nkernel K = {rows}\n{line}")
    };
    let (repeated, cycle) =
        ("[[1/2, 1/2, 0], [0, 1/2, 1/2], [0, 0, 1]]", "[[0, 1, 0], [0, 0, 1], [1, 0, 0]]");
    assert_says(&power(repeated, "show K^n"), &["A repeated eigenvalue brings a factor n"]);
    assert_says(&power(cycle, "show K^n"), &["has modulus 1 and argument 2π/3"]);
    assert_says(
        &power(repeated, "check (K^n)(0, 0) == (1/2)^n"),
        &["The first powers fix the constants", "The two sides are the same formula"],
    );
    assert_says(
        &power("[[0, 1, 0], [0, 0, 1], [0, 0, 1]]", "show K^n"),
        &["The eigenvalue 0 can affect only the first powers. So for n ≥ 2"],
    );
}

#[test]
fn a_factor_is_turned_so_that_it_is_positive() {
    assert_says("param p in (1/2, 1)\ncheck 2 * p^2 > p", &["Here 2p − 1 > 0"]);
}

#[test]
fn the_mark_of_a_tall_headline_stands_before_its_words() {
    assert_says(
        "states k in 0..
         kernel K { 0 -> 1; k -> k + 1: 1/4, k - 1: 3/4\n if k > 0 }
         show stationary(K)",
        &["▸ The stationary distribution of K is"],
    );
}

#[test]
fn only_a_recurrent_start_is_said_to_keep_to_the_cyclic_classes() {
    assert_says(
        "states 0..2\nkernel K = [[0, 1, 0], [1, 0, 0], [1/2, 1/4, 1/4]]\nshow mixing_time(K, 1/4)",
        &["from a recurrent state the chain is at each time confined to one of 2 sets"],
    );
}

#[test]
fn a_telescoping_sum_is_named() {
    assert_says(
        "states k in 0..\ntarget pi(k) = 1 / ((k + 1) * (k + 2))",
        &["The sum over k ≥ 1 telescopes:"],
    );
}

#[test]
fn a_power_of_a_small_base_is_bounded_in_words() {
    for claim in ["(-1/2)^n <= 1", "(-1/2)^n >= -1"] {
        assert_says(
            &format!("param n in naturals\ncheck {claim}"),
            &["≥ 0, as the base lies between −1 and 1."],
        );
    }
}

#[track_caller]
fn says(source: &str, phrases: &[&str]) {
    let output = text(source, Options::default());
    phrases.iter().for_each(|phrase| assert!(output.contains(phrase), "{phrase} in\n{output}"));
}

#[test]
fn powers_of_one_letter_are_joined() {
    let queue = "param N in naturals; param r in (0, 1); states k in 0..N
        rates Q { k -> k + 1: r if k < N; k -> k - 1: 1 if k > 0 }; show stationary(Q)";
    says(queue, &["(1 − r)rᵏ/(1 − r^(N + 1))"]);
}

#[test]
fn a_chain_may_have_no_invariant_distribution() {
    let runs = "states k in 1..
        kernel K { k -> k + 1: k / (k + 1), 1: 1 / (k + 1) }; show invariant_distributions(K)";
    says(runs, &["▸ K has no invariant distribution"]);
}

#[test]
fn the_cases_of_a_size_do_not_overlap() {
    let game = "param N in naturals; states k in 0..N
        kernel K { k -> k + 1: 1/2 if 0 < k < N; k -> k - 1: 1/2 if 0 < k < N; k -> k: rest }
        show hitting_probability(K, N)";
    says(game, &["⎧ 1    if N = 0", "⎩ k/N  if 0 ≤ k ≤ N and N ≥ 1"]);
}

#[test]
fn a_member_with_a_fraction_is_written_as_a_call() {
    let family = "states 0..1; kernel Q_2(a, b) = [[1 - a, a], [b, 1 - b]]
        refute invariant(Q_2(1/2, 1), uniform)";
    says(family, &["not invariant for Q_2(1/2, 1)"]);
}

#[test]
fn an_infinite_return_time_has_its_first_step_equation() {
    let walk = "states k in 0..
        kernel K { k -> k + 1: 1/2; k -> k - 1: 1/2 if k > 0; k -> k: rest }; show return_time(K, 0)";
    says(walk, &["= 1 + K(0, 1)·t(1)\n"]);
}
