//! What a derivation leaves out, and what it refers back to.

use crate::text;
use chaincheck::render::Options;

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
    assert_eq!(output.matches("The masses sum to 1").count(), 1, "{output}");
    assert!(output.contains("found above") && output.contains("5/14"), "{output}");
}

#[test]
fn the_setting_gives_no_answer_away() {
    let output = text(SOLVED_TWICE, Options { hide_answers: true, ..Options::default() });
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
