//! Observed sequences.

use crate::common::{Sandbox, project};
use crate::tables::{read, run};

/// What a, a, b, a, b, b, a comes to.
const FITTED: &str = ",a,b\na,=1/3,=2/3\nb,=2/3,=1/3\n";
const PATH: [&str; 7] = ["a", "a", "b", "a", "b", "b", "a"];

fn lines(header: &str, line: impl Fn(usize, &str) -> String) -> String {
    let body = PATH.iter().enumerate().map(|(time, state)| line(time, state) + "\n");
    header.to_owned() + &body.collect::<String>()
}

#[test]
fn each_layout_gives_the_same_chain() {
    let tables = [
        lines("", |_, state| state.into()),
        lines("State\r\n", |_, state| format!("{state}\r")),
        lines("step,weather\n", |time, state| format!("{},{state}", 5 * time)),
        lines("\"\",\"x\"\n", |time, state| format!("\"{}\",\"{state}\"", time + 1)),
        lines("\"x\"\n", |time, state| format!("\"{}\" \"{state}\"", time + 1)),
        lines("Weather log\nday;sky\n", |time, state| format!("2026-01-0{};{state}", time + 1)),
        lines("sky\tstation\n", |_, state| format!("{state}\t7")),
        lines(",state,\n", |_, state| format!(",{state},")),
        lines("#log\nstate\n", |_, state| format!("{state}\n# seen")),
        PATH.join(" "),
    ];
    for table in tables {
        assert_eq!(read(&table, &["--observed"]), FITTED, "{table}");
    }
}

#[test]
fn no_move_is_counted_between_subjects() {
    let apart = ",a,b\na,0.5,0.5\nb,0,1\n";
    assert_eq!(read("id,t,x\n1,0,a\n1,1,b\n1,2,b\n2,4,a\n2,5,a\n", &["--observed"]), apart);
    let mixed = "x,id,age\na,1,3\na,2,9\nb,1,3\na,2,8\nb,1,4\n";
    run("t.csv", mixed, &["--observed"]).exits(2).says("--columns STATE,SUBJECT");
    assert_eq!(read(mixed, &["--observed", "--columns", "x,id"]), apart);
    assert_eq!(read(mixed, &["--observed", "--columns", "1,2"]), apart);
}

#[test]
fn numbers_are_sorted_and_names_keep_their_spaces() {
    assert_eq!(read("2.0\n1.0\n2.0\n2.0\n", &["--observed"]), ",1,2\n1,0,1\n2,0.5,0.5\n");
    let names = read("sun\nlight snow\nsun\n", &["--observed"]);
    assert_eq!(names, ",sun,light snow\nsun,0,1\nlight snow,1,0\n");
}

#[test]
fn what_could_be_misread_is_refused() {
    let refusals = [
        ("state\na\nNA\na\n", "an observation is missing"),
        ("state\na\nb\n#N/A\nb\na\n", "an observation is missing"),
        ("t,state\n1,a\n2,#DIV/0!\n3,a\n", "an observation is missing"),
        ("state\na\n#1\nb\na\n", "could be a comment or an observation"),
        ("state\na\nb\n\na\nb\n", "an observation is missing"),
        ("state\na\nb\n\"\"\na\nb\n", "an observation is missing"),
        ("t,state\n1,a\n2,\n3,a\n", "an observation is missing"),
        ("t,state\n1,a\n2,b\n4,a\n5,a\n", "evenly spaced"),
        ("t,state\n4,a\n3,b\n2,a\n1,a\n", "evenly spaced"),
        ("sky\na\nb\na\n", "could be a title, or a first state"),
        ("id,t,x\n1,1,a\n1,2,b\n,3,a\n", "names no subject"),
        ("a\na\nstorm\n", "no observation follows `storm`"),
        ("state\na\n", "no observation follows another"),
    ];
    for (table, words) in refusals {
        run("t.csv", table, &["--observed"]).exits(2).says(words);
    }
    assert_eq!(read("sky\na\nb\na\n", &["--observed", "--columns", "sky"]), ",a,b\na,0,1\nb,1,0\n");
    assert_eq!(read("a\na\nend\n", &["--observed", "--absorbing"]), ",a,end\na,0.5,0.5\nend,0,1\n");
}

#[test]
fn without_the_option_the_error_names_it() {
    let panel: String =
        (0..12).map(|line| format!("{},{},{}\n", line / 6, line % 6, line % 4 / 2)).collect();
    for table in [lines("", |_, state| state.into()), format!("id,week,x\n{panel}")] {
        run("t.csv", &table, &[]).exits(2).says("--observed");
    }
}

#[test]
fn a_simulated_path_is_fitted() {
    let spec = project("specs/three_cycle.chain");
    let path = Sandbox::new().run(&[
        "simulate",
        spec.to_str().unwrap(),
        "--steps",
        "30",
        "--format",
        "csv",
    ]);
    let fitted = run("t.csv", &path.exits(0).stdout, &["--observed", "--format", "json"]).json();
    assert_eq!(fitted["files"][0]["results"][0]["value"], serde_json::json!(["1/3", "1/3", "1/3"]));
}
