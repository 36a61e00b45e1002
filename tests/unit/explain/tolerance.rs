//! Claims that hold, or fail, within a tolerance.

use crate::render::Options;
use crate::tests::explain::text;

const ROUNDED: &str = "states a, b, c
kernel K ~ [[0.5, 0.33333333333333331, 0.16666666666666666], [0.5, 0.25, 0.25], [0.5, 0.5000001, 0]]
dist pi ~ [0.5, 0.33333333333333331, 0.16666666666666666]
";

#[test]
fn the_working_gives_decimals_and_the_worst_gap() {
    let claims = "check detailed_balance(K, pi, 1e-6)\nrefute detailed_balance(K, pi, 1e-9)
check invariant(K, pi, 1e-6)\nrefute invariant(K, pi, 0)";
    let output = text(&format!("{ROUNDED}{claims}"), Options::default());
    insta::assert_snapshot!(output[output.find('✓').unwrap()..]);
}

#[test]
fn nothing_exact_is_said_to_follow() {
    let claims = "check detailed_balance(K, pi, 1e-6)\ncheck invariant(K, pi, 1e-6)
refute detailed_balance(K, pi)\nshow return_time(K, a)";
    let output = text(&format!("{ROUNDED}{claims}"), Options::default());
    for exact in ["implies", "above", "are equal"] {
        assert!(!output.contains(exact), "{output}");
    }
}

#[test]
fn formulas_and_lone_states_have_working() {
    for spec in [
        "param p in (0, 1)\nstates 0..1\nkernel K = [[1 - p, p], [p, 1 - p]]",
        "states 0..1\nkernel K = identity",
    ] {
        let claims = "check detailed_balance(K, uniform, 1e-9) and invariant(K, uniform, 1e-9)";
        let output = text(&format!("{spec}\n{claims}"), Options::default());
        assert!(output.contains("relative gap") && !output.contains("left out"), "{output}");
    }
}

#[test]
fn a_kernel_of_floats_is_printed_in_decimals() {
    let kernel = "kernel K = [[0.6155211469533917, 0.3844788530466083], [3.6e-9, 0.9999999964]]";
    let output = text(&format!("states a, b\n{kernel}\nshow K(a, a) > 0"), Options::default());
    assert_eq!(output.matches("0.3844788530466083").count(), 2, "{output}");
    assert!(output.contains("3.6e-9 + 0.9999999964 = 1"), "{output}");
}
