//! The command on small certificates. The product's own tests compare it with `verify`.

use serde_json::{Value, json};
use std::process::Command;

/// The chain stays at 0 with chance 1/2, and else moves to 1 for good.
fn certificate(more: Value, goal: Value) -> Value {
    let matrix =
        json!({"values": ["1/2", "1"], "columns": [[0, 1], [1]], "entries": [[0, 0], [1]]});
    let mut steps = vec![
        json!({"operation": {"literal": {"matrix": matrix}}}),
        json!({"operation": {"rule": "kernel"}, "arguments": [0]}),
        json!({"operation": {"define": "K"}, "arguments": [1]}),
        json!({"operation": {"literal": {"number": "1"}}}),
    ];
    steps.extend(more.as_array().unwrap().iter().cloned());
    let states = json!({"shape": {"range": {"first": 0, "count": 2}}});
    json!({"chaincheck_certificate": 1, "states": states, "steps": steps, "goals": [goal]})
}

fn run(name: &str, certificate: &Value) -> (i32, String) {
    let path = format!("{}/{name}.json", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, certificate.to_string()).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_chaincheck-audit")).arg(path).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

fn hitting_time(name: &str, fields: Value) -> (i32, String) {
    let mut step = json!({"operation": {"rule": "hitting_time"}, "arguments": [2, 3]});
    step.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    run(name, &certificate(json!([step]), json!({"kind": "show", "step": 4})))
}

fn exact(name: &str, witness: &str, result: &str) -> (i32, String) {
    let vectors = json!([{"values": [witness, "0"], "entries": [0, 1]}]);
    let result = json!({"sequence": [{"number": result}, {"number": "0"}]});
    hitting_time(name, json!({"witnesses": [{"vectors": vectors}], "result": result}))
}

#[test]
fn a_true_result_is_printed_and_a_false_one_rejected() {
    let (code, text) = exact("true", "2", "2");
    assert!(code == 0 && text.ends_with("✓ hitting_time(K#2, 1) = [2, 0]\n"), "{text}");
    for (witness, why) in [("2", "another result"), ("3", "solves the equations")] {
        let (code, text) = exact("false", witness, "3");
        assert!(code == 1 && text.contains("step 4 (hitting_time)"), "{text}");
        assert!(text.contains(why) && !text.contains('✓'), "{text}");
    }
}

#[test]
fn estimates_give_bounds_only_with_a_true_clock() {
    let estimates = |clock| {
        let both = json!([{"shift": 2, "units": "9 0"}, {"shift": 0, "units": clock}]);
        json!({"bits": 1, "witnesses": [{"estimates": both}]})
    };
    let (code, text) = hitting_time("clock", estimates("2 0"));
    assert!(code == 0 && text.contains("[between 2 and 5/2, 0]"), "{text}");
    let (code, text) = hitting_time("no_clock", estimates("1 0"));
    assert!(code == 1 && text.contains("an estimate that is a clock"), "{text}");
}

#[test]
fn a_step_that_is_not_covered_is_named_and_establishes_nothing() {
    let steps = json!([
        {"operation": {"literal": {"number": "(sqrt(2))"}}},
        {"operation": {"rule": {"compare": "<"}}, "arguments": [4, 3], "result": {"truth": true}},
    ]);
    let goal = json!({"kind": "check", "step": 5, "verdict": "proved"});
    let (code, text) = run("uncovered", &certificate(steps, goal));
    assert!(
        code == 2
            && text.contains("not covered: step 4 (a value): a formula")
            && !text.contains('✓'),
        "{text}"
    );
}

#[test]
fn the_checker_stays_small() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap();
    let paths = files.map(|file| file.unwrap().path());
    let base =
        paths.filter(|path| !path.ends_with("questions") && !path.ends_with("irrational.rs"));
    let lines: usize =
        base.map(|path| std::fs::read_to_string(path).unwrap().lines().count()).sum();
    assert!(lines <= 1700, "{lines} lines");
}
