//! `--out` and `--diff`.

use crate::cli::{INVALID, PROVED, REFUTED};
use crate::common::Sandbox;

#[test]
fn diff_passes_until_a_proof_goes_stale() {
    let sandbox = Sandbox::new().file("specs/a.b.chain", PROVED);
    let diff = || sandbox.run(&["specs", "--out", "proofs", "--diff"]);
    diff().exits(1).says("a.b.txt is missing");
    assert!(!sandbox.path("proofs").exists());

    sandbox.run(&["specs", "--out", "proofs"]).exits(0).says("wrote");
    let saved = sandbox.read("proofs/a.b.txt");
    assert_eq!(diff().exits(0).text(), "");
    sandbox.write("proofs/a.b.txt", saved.replace('\n', "\r\n"));
    diff().exits(0);

    sandbox.write("proofs/a.b.txt", &saved);
    sandbox.write("specs/a.b.chain", format!("{PROVED}check detailed_balance\n"));
    diff().exits(1).says("+✓ pi and K are in detailed balance");
    assert_eq!(sandbox.read("proofs/a.b.txt"), saved);
}

#[test]
fn saved_files_are_the_same_from_any_folder_and_have_no_colour() {
    let sandbox = Sandbox::new().file("a.chain", REFUTED).file("far/away/a.chain", REFUTED);
    for (format, extension) in [("text", "txt"), ("json", "json"), ("latex", "tex")] {
        sandbox.run(&["a.chain", "--out", "x", "--format", format]).exits(1).says("not invariant");
        sandbox.run(&["far/away/a.chain", "--out", "y", "--format", format, "--color"]).exits(1);
        let read = |folder| sandbox.read(&format!("{folder}/a.{extension}"));
        assert_eq!(read("x"), read("y"));
    }
}

#[test]
fn no_output_replaces_another_or_an_input() {
    let sandbox = Sandbox::new().file("x/a.chain", PROVED).file("y/A.chain", PROVED);
    sandbox.run(&["x", "y", "--out", "out"]).exits(2).says("both");
    sandbox.run(&["x", "y", "--certificates", "out"]).exits(2).says("both");
    sandbox.write("x/a.cert.chain", PROVED);
    sandbox.run(&["x", "--format", "json", "--out", "out", "--certificates", "./out"]).exits(2);
    assert!(!sandbox.path("out").exists());

    sandbox.write("spec.txt", PROVED);
    sandbox.run(&["spec.txt", "--out", "."]).exits(2).says("one of the files to check");
    assert_eq!(sandbox.read("spec.txt"), PROVED);
    sandbox.run(&["y", "./y/A.chain", "--out", "out"]).exits(0);
}

#[test]
fn an_invalid_spec_keeps_its_last_output() {
    let sandbox = Sandbox::new().file("a.chain", INVALID).file("out/a.txt", "old");
    sandbox.write("b.chain", PROVED);
    sandbox.run(&["a.chain", "b.chain", "--out", "out", "--certificates", "out"]).exits(2);
    assert_eq!(sandbox.read("out/a.txt"), "old");
    assert!(sandbox.path("out/b.txt").exists() && !sandbox.path("out/a.cert.json").exists());
}

#[test]
fn a_failed_write_leaves_no_draft_and_stops_no_other() {
    let sandbox = Sandbox::new().file("a.chain", PROVED).file("b.chain", PROVED);
    sandbox.write("out/a.txt/inside", "");
    sandbox.run(&["a.chain", "b.chain", "--out", "out"]).exits(2).says("cannot write");
    assert_eq!(sandbox.path("out").read_dir().unwrap().count(), 2);
    assert!(sandbox.read("out/b.txt").contains("invariant"));
}

#[test]
fn hidden_answers_reach_no_file_and_no_diff() {
    let spec = "states a, b\nexercise \"Find a chain.\"\n\
        kernel K = [[1/56211, 56210/56211], [1, 0]]\ncheck invariant(K, stationary(K))\nshow K\n";
    let sandbox = Sandbox::new().file("a.chain", spec);
    for format in ["text", "markdown", "latex", "typst", "html", "json", "lean"] {
        let run = |more: &[&str]| {
            sandbox.run(&[&["a.chain", "--format", format, "--out", format], more].concat())
        };
        let saved = || {
            let file = sandbox.path(format).read_dir().unwrap().next().unwrap().unwrap();
            std::fs::read_to_string(file.path()).unwrap()
        };
        run(&[]).exits(0);
        assert!(saved().contains("56211"), "{format}");
        run(&["--answers=hide", "--diff"]).exits(1).never_says("56211");
        run(&["--answers=hide"]).exits(0).never_says("56211");
        assert!(!saved().contains("56211"), "{format}");
    }
}

#[test]
fn certificates_are_refused_beside_hidden_answers() {
    let sandbox = Sandbox::new().file("a.chain", "exercise \"Multiply.\"\nshow 123 * 457\n");
    let hidden = ["a.chain", "--answers=hide", "--certificates", "out"];
    sandbox.run(&hidden).exits(2).says("holds every answer");
    sandbox.run(&[&hidden[..], &["--out", "out", "--diff"]].concat()).exits(2).never_says("56211");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn diff_needs_out() {
    Sandbox::new().file("a", PROVED).run(&["a", "--diff"]).exits(2).says("--out");
}
