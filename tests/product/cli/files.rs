//! Which files are checked, in what order, and with what exit code.

use crate::cli::{INVALID, PROVED, REFUTED};
use crate::common::{BINARY, Output, Sandbox, check};

fn column(output: &Output, field: &str) -> Vec<String> {
    let files = output.json()["files"].as_array().unwrap().clone();
    files.iter().map(|file| file[field].as_str().unwrap().replace('\\', "/")).collect()
}

#[test]
fn the_worst_file_gives_the_exit_code_and_stops_no_other() {
    let sandbox = Sandbox::new().file("a", PROVED).file("b", REFUTED).file("c", INVALID);
    sandbox.run(&["a"]).exits(0);
    sandbox.run(&["b", "a"]).exits(1);
    let all = sandbox.run(&["c", "missing", "b", "a", "--format", "json"]).exits(2);
    assert_eq!(column(&all, "path"), ["c", "missing", "b", "a"]);
    assert_eq!(column(&all, "status"), ["error", "error", "failed", "ok"]);
}

#[test]
fn folders_patterns_and_standard_input_expand_in_order() {
    let sandbox = Sandbox::new().stdin(PROVED).file("d/notes.txt", "").file("[x].chain", PROVED);
    for name in ["d/b.chain", "d/a.chain", "d/sub/c.chain", "d/.hidden/e.chain", "d/.#a.chain"] {
        sandbox.write(name, PROVED);
    }
    let run = |path| column(&sandbox.run(&[path, "--format", "json"]).exits(0), "path");
    assert_eq!(run("d"), ["d/a.chain", "d/b.chain", "d/sub/c.chain"]);
    assert_eq!(run("d/*.chain"), ["d/a.chain", "d/b.chain"]);
    assert_eq!(run("**/c.chain"), ["d/sub/c.chain"]);
    assert_eq!(run("[x].chain"), ["[x].chain"]);
    assert_eq!(run("-"), ["<stdin>"]);
}

#[test]
fn finding_nothing_is_an_error() {
    let sandbox = Sandbox::new().file("empty/notes.txt", "");
    sandbox.run(&["empty"]).exits(2).says("holds no `.chain` file");
    sandbox.run(&["*.chain"]).exits(2).says("no file matches");
    sandbox.run(&["a.chain"]).exits(2).says("no such file").says("a.chain");
    sandbox.run(&["-", "-"]).exits(2).says("only once");
    sandbox.run(&[]).exits(2).says("Examples:");
}

#[test]
fn other_encodings_and_workbooks_are_named() {
    let utf16: Vec<_> = "\u{feff}show 1".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let sandbox = Sandbox::new().file("wide.chain", utf16).file("book.ods", "PK");
    sandbox.write("latin.chain", b"# fine\nstates caf\xe9, bar\n");
    sandbox.run(&["wide.chain"]).exits(2).says("not UTF-8").says("save it again");
    sandbox.run(&["latin.chain"]).exits(2).says("not UTF-8").says("latin.chain:2:11");
    sandbox.run(&["book.ods"]).exits(2).says("its sheet as CSV");
}

#[test]
fn many_light_and_heavy_files_give_the_same_bytes_on_any_number_of_cores() {
    let sandbox = Sandbox::new();
    for place in 0..300 {
        let terms = if place % 140 == 3 { 400_000 } else { 1 };
        let spec = format!("let f(n) = sum(k for k in 1..n)\nshow {place} + 0 * f({terms})");
        sandbox.write(&format!("d/{place:03}.chain"), spec);
    }
    let run = |threads| {
        let mut command = sandbox.command(BINARY);
        Output::of(command.env("RAYON_NUM_THREADS", threads).args(["d", "--format", "json"]))
    };
    let output = run("4").exits(0);
    for (place, file) in output.json()["files"].as_array().unwrap().iter().enumerate() {
        assert_eq!(file["results"][0]["value"], place.to_string());
    }
    assert_eq!(run("1"), output);
}

#[test]
fn set_needs_one_file_that_declares_the_name() {
    let sandbox = Sandbox::new().file("a", "let size = 2\nshow size^2").file("b", PROVED);
    sandbox.run(&["b", "a", "--set", "size=12"]).exits(0).says("144");
    let misspelt = sandbox.run(&["a", "b", "--set", "Size=12"]).exits(2);
    assert_eq!(misspelt.says("did you mean `size`").stdout, "");
    sandbox.run(&["a", "--set", "size=1", "--set", "size=2"]).exits(2).says("twice");
    sandbox.run(&["a", "--set", "size"]).exits(2).says("N=20");
    sandbox.stdin("let n = 1\nshow n + 1").run(&["-", "--set", "n=76"]).exits(0).says("77");
}

#[test]
fn each_limit_has_its_option() {
    let walk = "states k in 0..99999\nkernel K { k -> (k + 1) mod 100000 }\nshow 3^100\n";
    check(walk, &[]).exits(0);
    for option in ["--max-states", "--max-transitions", "--max-bits", "--max-memory", "--max-work"]
    {
        check(walk, &[option, "1"]).exits(2).says(option);
    }
}

#[test]
fn colour_is_off_unless_asked_for() {
    check(REFUTED, &[]).never_says("\x1b[");
    check(REFUTED, &["--color"]).says("\x1b[");
    check(REFUTED, &["--color", "always", "--format", "json"]).never_says("\x1b[");
}

#[test]
fn a_file_s_name_cannot_drive_the_terminal() {
    Sandbox::new().run(&["\x1b[2J.chain"]).exits(2).never_says("\x1b");
}
