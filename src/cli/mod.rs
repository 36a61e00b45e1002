//! The command line: arguments, files and terminals.

mod arguments;
mod batch;
mod check;
mod codes;
mod console;
mod inputs;
mod load;
mod save;
mod watch;
mod workers;

use crate::report::Status;
use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use console::Result;
use std::process::ExitCode;

/// Runs the command that the process's arguments describe.
pub fn main() -> ExitCode {
    let status = run(&Arguments::parse()).unwrap_or_else(|error| {
        console::tell(&error.text());
        Status::Error
    });
    ExitCode::from(status as u8)
}

fn run(Arguments { command, check, color }: &Arguments) -> Result<Status> {
    match command {
        None if check.watch => watch::run(check, *color),
        None => workers::run(|monitor| check::run(check, *color, monitor)),
        Some(Command::Explain { code }) => codes::explain(code.as_deref()),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "chaincheck", &mut script);
            console::print(script).map(|()| Status::Ok)
        }
    }
}

/// The opening of a help that offers the nearest name, or nothing if none is near.
fn did_you_mean<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let distance = |known: &str| strsim::osa_distance(&name.to_lowercase(), &known.to_lowercase());
    let near = known.min_by_key(|known| distance(known));
    let near = near.filter(|near| distance(near) <= name.chars().count().div_ceil(3));
    near.map_or(String::new(), |near| format!("did you mean `{near}`? "))
}
