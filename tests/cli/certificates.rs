//! `--certificates` and `verify`.

use crate::common::{Sandbox, project};
use crate::{PROVED, REFUTED};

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
