//! Tables as people save them, through the real binary.

mod floats;
mod layouts;
mod observed;
mod rates;
mod refusals;
mod round_trips;
mod workbooks;

use crate::common::{Output, Sandbox};

fn run(name: &str, table: &str, command: &[&str]) -> Output {
    Sandbox::new().file(name, table).run(&[command, &[name]].concat())
}

const WEATHER: &str = ",sun,rain\nsun,0.75,0.25\nrain,1,0\n";

/// The chain that a CSV file is read as, in one spelling.
#[track_caller]
fn read(table: &str, options: &[&str]) -> String {
    read_as("t.csv", table, options)
}

#[track_caller]
fn read_as(name: &str, table: &str, options: &[&str]) -> String {
    let output = run(name, table, &[&["export"], options].concat());
    assert_eq!(output.code, 0, "{table}\n{}", output.text());
    output.stdout
}
