//! The command line: arguments, files and terminals.

mod arguments;
mod batch;
mod check;
mod codes;
mod console;
mod fmt;
mod inputs;
mod load;
mod save;
mod tools;
mod verify;
mod watch;
mod workers;

use crate::report::{Report, Status};
use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use console::Result;
use std::process::ExitCode;
use workers::Monitor;

/// Runs the command that the process's arguments describe.
pub fn main() -> ExitCode {
    let status = run(&Arguments::parse()).unwrap_or_else(|error| {
        console::tell(&error.text());
        Status::Error
    });
    ExitCode::from(status as u8)
}

fn run(Arguments { command, check, color }: &Arguments) -> Result<Status> {
    let color = *color;
    let on_chain = |chain, command: &(dyn Fn(&Report, &Monitor) -> Result<()> + Sync)| {
        workers::run(|monitor| tools::with_chain(chain, color, monitor, |it| command(it, monitor)))
    };
    match command {
        None if check.watch => watch::run(check, color),
        None => workers::run(|monitor| check::run(check, color, monitor)),
        Some(Command::Verify(verify)) => {
            workers::run(|monitor| verify::run(verify, color, monitor))
        }
        Some(Command::Simulate(simulate)) => {
            on_chain(&simulate.chain, &|report, monitor| tools::simulate(report, simulate, monitor))
        }
        Some(Command::Draw(draw)) => on_chain(&draw.chain, &|report, _| tools::draw(report, draw)),
        Some(Command::Export { format, chain }) => {
            on_chain(chain, &|report, _| tools::export(report, chain, *format))
        }
        Some(Command::Import { path, table, limits }) => {
            workers::run(|_| tools::import(path, table, limits.get(), color))
        }
        Some(Command::Fmt { paths, check }) => workers::run(|_| fmt::run(paths, *check, color)),
        Some(Command::Lsp { .. }) => serve(),
        Some(Command::Explain { code }) => codes::explain(code.as_deref()),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "chaincheck", &mut script);
            console::print(script).map(|()| Status::Ok)
        }
    }
}

fn serve() -> Result<Status> {
    workers::start_global()?;
    // The protocol asks for exit code 1 when a client leaves without shutting the server down.
    Ok(crate::lsp::run().map_or_else(
        |cause| {
            console::tell(&console::Error::new(cause).text());
            Status::Failed
        },
        |()| Status::Ok,
    ))
}

/// The opening of a help that offers the nearest name, or nothing if none is near.
fn did_you_mean<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let near = crate::eval::nearest(name, known);
    near.map_or(String::new(), |near| format!("did you mean `{near}`? "))
}
