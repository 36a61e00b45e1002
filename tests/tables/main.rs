//! Tables as people save them, through the real binary.

#[path = "../common/mod.rs"]
mod common;
mod layouts;
mod refusals;
mod round_trips;

use common::{Output, Sandbox};

fn run(name: &str, table: &str, command: &[&str]) -> Output {
    Sandbox::new().file(name, table).run(&[command, &[name]].concat())
}

/// The chain that a CSV file is read as, in one spelling.
#[track_caller]
fn read(table: &str, options: &[&str]) -> String {
    let output = run("t.csv", table, &[&["export"], options].concat());
    assert_eq!(output.code, 0, "{table}\n{}", output.text());
    output.stdout
}
