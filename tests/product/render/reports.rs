//! JSON, annotations and the summary line.

use crate::common::{Sandbox, check};
use crate::render::fixture;
use serde_json::json;

#[test]
fn json_gives_every_kind_of_value() {
    let source = "states a, \"b\\\"\"\nkernel K = [[1, 0], [1/3, 2/3]]\nshow K\nshow h = hitting_time(K, \"b\\\"\")\nshow (a, -1/2, {1}, 1 < 2, 3)\n";
    let report = check(source, &["--format", "json"]).exits(0).json();
    let results = &report["files"][0]["results"];
    assert_eq!(results[0]["value"], json!([["1", "0"], ["1/3", "2/3"]]));
    assert_eq!(
        (&results[1]["name"], &results[1]["value"]),
        (&json!("h"), &json!(["infinity", "0"]))
    );
    assert_eq!(results[2]["value"], json!(["a", "-1/2", ["1"], true, "3"]));
}

#[test]
fn json_lists_the_entries_of_a_vast_sparse_matrix() {
    let report = check("states 1..5000\nshow identity", &["--format", "json"]).exits(0).json();
    let result = &report["files"][0]["results"][0];
    assert_eq!(
        (&result["value"], &result["entries"][4999]),
        (&json!(null), &json!([4999, 4999, "1"]))
    );
}

#[test]
fn several_files_share_one_envelope_and_one_summary() {
    let folder = Sandbox::new().file("a.chain", fixture("failing")).file("b.chain", "check 1 +");
    let report = folder.run(&["a.chain", "b.chain", "--format", "json"]).exits(2).json();
    assert_eq!([&report["files"][0]["status"], &report["files"][1]["status"]], ["failed", "error"]);
    folder
        .run(&["a.chain", "b.chain", "-q"])
        .says("1 proved, 2 refuted in 2 files; 3 claims failed, 1 error");
}

#[test]
fn an_annotation_is_one_line_with_its_properties_escaped() {
    let output = Sandbox::new().file("a,b%.chain", fixture("failing")).run(&[
        "a,b%.chain",
        "--format",
        "github",
    ]);
    let output = output.exits(1).stdout;
    assert!(
        output.starts_with("::error file=a%2Cb%25.chain,line=8,col=7,endColumn=15,title="),
        "{output}"
    );
    assert_eq!(output.lines().filter(|line| line.starts_with("::error ")).count(), 3);
    assert_eq!(output.lines().count(), 4);
}

#[test]
fn a_failure_shows_its_lines_its_working_and_its_help() {
    insta::assert_snapshot!(check(&fixture("failing"), &[]).exits(1).stdout);
}

#[test]
fn an_undecided_declaration_is_not_counted_as_a_claim() {
    let doubling = "states k in 0..\nkernel K { k -> 2 * k }\n";
    check(doubling, &[])
        .exits(1)
        .says("1 statement undecided in 1 file")
        .never_says("claim failed");
    let walk = "states k in 0..\nkernel K { k -> k + 1 }\ncheck converges\n";
    check(walk, &[]).exits(1).says("1 undecided in 1 file; 1 claim failed").never_says("statement");
}

#[test]
fn an_annotation_names_its_file_as_git_does() {
    let folder = Sandbox::new().file("specs/a.chain", fixture("failing"));
    for path in [".", "./specs", "specs/./a.chain", "./specs//a.chain"] {
        folder
            .run(&[path, "--format", "github"])
            .exits(1)
            .says("::error file=specs/a.chain,line=8");
    }
}
