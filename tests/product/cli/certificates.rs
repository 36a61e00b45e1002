//! `--certificates` and `verify`.

use crate::cli::{PROVED, REFUTED};
use crate::common::{Sandbox, project};

fn certified(spec: &str) -> Sandbox {
    let sandbox = Sandbox::new().file("a.chain", spec);
    sandbox.run(&["a.chain", "--certificates", "certs"]);
    sandbox
}

#[test]
fn verify_prints_the_chain_and_what_is_proved() {
    let verified = certified(PROVED).run(&["verify", "certs", "--spec", "a.chain"]).exits(0);
    insta::assert_snapshot!(verified.stdout.replace('\\', "/"));
}

#[test]
fn every_worked_example_verifies_against_its_spec() {
    let sandbox = Sandbox::new();
    sandbox.run(&[project("specs").to_str().unwrap(), "-q", "--certificates", "."]).exits(0);
    for entry in project("specs").read_dir().unwrap() {
        let spec = entry.unwrap().path();
        if let Some(name) = spec.file_name().unwrap().to_str().unwrap().strip_suffix(".chain") {
            let certificate = format!("{name}.cert.json");
            sandbox.run(&["verify", &certificate, "--spec", spec.to_str().unwrap()]).exits(0);
        }
    }
}

#[test]
fn a_damaged_certificate_is_rejected_by_its_step() {
    let sandbox = certified(PROVED);
    let sound = sandbox.read("certs/a.cert.json");
    let verify = |damaged: &str| {
        assert_ne!(damaged, sound);
        sandbox.write("damaged.json", damaged);
        sandbox.run(&["verify", "damaged.json", "certs"]).exits(1).says("1 of 2")
    };
    verify(&sound.replacen("\"3/4\"", "\"3/5\"", 1)).says("rejected: step");
    verify(&sound.replace("\"proved\"", "\"refuted\"")).says("rejected: goal");
    verify(&sound[..sound.len() / 2]).says("cut short");
    verify("{}").says("rejected");
    sandbox.run(&["verify", "missing.json"]).exits(2);
}

#[test]
fn a_rejection_by_a_limit_names_the_option_that_raises_it() {
    for option in ["--max-states", "--max-work"] {
        let rejected = certified(PROVED).run(&["verify", "certs", option, "0"]).exits(1);
        rejected.says(&format!("raise it with {option}"));
    }
}

#[test]
fn spec_ties_a_certificate_to_its_file_and_settings() {
    let sandbox = Sandbox::new().file("a.chain", "let n = 2\ncheck n < 9").file("b.chain", PROVED);
    sandbox.run(&["a.chain", "--set", "n=3", "--certificates", "."]).exits(0);
    let verify = |more: &[&str]| sandbox.run(&[&["verify", "a.cert.json"], more].concat());
    verify(&["--spec", "a.chain", "--set", "n=3"]).exits(0);
    verify(&["--spec", "a.chain"]).exits(1).says("not about this spec");
    verify(&["--spec", "b.chain"]).exits(1).says("not about this spec");
    verify(&["--set", "n=3"]).exits(2).says("--spec");
}

#[test]
fn a_valid_certificate_of_a_failed_check_is_no_success() {
    certified(REFUTED).run(&["verify", "certs"]).exits(1).says("is valid").says("not invariant");
}

#[test]
fn verify_states_assumptions_and_the_point_of_a_counterexample() {
    let sandbox = certified("param a in [0, 1]\nassume 2 * a < 1\ncheck a < 1\nrefute a > 0");
    let verified = sandbox.run(&["verify", "certs"]).exits(0);
    verified.says("a is a real number").says("assume").says("at a = 0:").never_says("✓ a > 0");
}

#[test]
fn a_shown_condition_is_not_printed_as_a_claim() {
    let sandbox = certified("param p in [0, 1]\nshow p > 1/2");
    sandbox.run(&["verify", "certs"]).exits(0).says("✓ The value of p > 1/2 is found case by case");
}

#[test]
fn verify_names_a_countable_space() {
    let sandbox = certified(
        "states k in 1..\nkernel K { k -> k + 1 }\ntarget pi(k) = (1/2)^k\nrefute invariant",
    );
    let verified = sandbox.run(&["verify", "certs"]).exits(0);
    verified.says("states k in 1..").says("✓ pi is not invariant for K");
}

/// What plain `verify` prints once a certificate's text is changed.
fn forged(spec: &str, changes: &[(&str, &str)]) -> String {
    let sandbox = certified(spec);
    let mut text = sandbox.read("certs/a.cert.json");
    for (from, to) in changes {
        assert!(text.contains(from), "{from} is not in {text}");
        text = text.replace(from, to);
    }
    sandbox.write("forged.json", &text);
    sandbox.run(&["verify", "forged.json"]).exits(0).stdout
}

const TWO_LAWS: &str = "states up, down
kernel K = [[3/4, 1/4], [1/2, 1/2]]
dist pi = [4/5, 1/5]
dist other = [2/3, 1/3]
check invariant(K, other)";

#[test]
fn a_name_is_declared_and_told_apart_whatever_the_goals_are() {
    let goal = "{\"kind\":\"declaration\",\"step\":8},";
    for (name, printed) in [
        ("other", "other"),
        ("π", "π#2"),
        ("\u{440}i", "\u{440}i#2"),
        ("pi\u{fe0f}", r"pi\u{fe0f}"),
        ("pi\u{3164}", r#""pi\u{3164}""#),
        ("Kⁿ", "\"Kⁿ\""),
        ("up", "up#2"),
    ] {
        let output = forged(TWO_LAWS, &[(goal, ""), ("other", name)]);
        let expected = format!("  {printed} = (2/3, 1/3)\n✓ {printed} is invariant for K\n");
        assert!(output.contains(&expected), "{output}");
    }
}

#[test]
fn states_parameters_and_built_ins_are_told_from_their_look_alikes() {
    let long = "x".repeat(300);
    for (spec, expected) in [
        ("states a, а\nkernel K = identity\ncheck K(a, а) == 0".into(), "✓ K(a, а#2) = 0"),
        ("states \"a, b\", c\nkernel K = identity".into(), "states \"a, b\", c"),
        ("param p in (0, 1)\nparam ρ in (1, 2)\ncheck p < ρ".into(), "✓ p < ρ#2"),
        ("let rho = 1\nlet p = 2\ncheck rho < p".into(), "✓ rho < p"),
        (format!("let {long}a = 1\nlet {long}b = 2\ncheck {long}b > 1"), "…\"#2 > 1"),
        (format!("states {long}a, {long}b\ncheck uniform({long}b) > 0"), "(state 1)\") > 0"),
    ] {
        let output = forged(&spec, &[]);
        assert!(output.contains(expected), "{output}");
    }
    let output =
        forged(&format!("{TWO_LAWS}\nrefute invariant(K, uniform)"), &[("other", "uniform")]);
    assert!(output.contains("✓ uniform#2 is not invariant"), "{output}");
}

#[test]
fn a_value_taken_as_given_is_not_marked_as_proved() {
    let setting = "states a, b\nkernel K = [[3/4, 1/4], [1/2, 1/2]]\nlet t = true\n";
    for line in [
        "check all(K(a, a) * i > 0 for i in 1..100000)",
        "check not any(K(a, a) * i < 0 for i in 1..100000) and irreducible",
        "check all(K(x, x) > 1 for x in states if false)",
        "check t",
        "refute not t",
        "check if t then irreducible else aperiodic",
        "show sum(K(a, a) * i for i in 1..100000)",
    ] {
        let output = forged(&format!("{setting}{line}"), &[]);
        assert!(output.contains("○ given: ") && !output.contains('✓'), "{output}");
    }
    let output = forged("states true, false\ncheck uniform(true) > 0\ncheck 1 < 2", &[]);
    assert!(!output.contains('○'), "{output}");
}

#[test]
fn verify_states_a_tolerance() {
    let claims = "check invariant(K, pi, 0.5)\nrefute detailed_balance(K, pi, 2.5e-9)";
    let output = forged(&format!("{TWO_LAWS}\n{claims}"), &[]);
    assert!(output.contains("✓ pi is invariant for K to within a relative tolerance of 1/2\n"));
    assert!(output.contains("not in detailed balance to within a relative tolerance of 2.5e-9\n"));
}
