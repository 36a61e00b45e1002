//! The command line: arguments, files and terminals.

mod arguments;
mod batch;
mod check;
mod codes;
mod console;
mod drafts;
mod fmt;
mod import;
mod inputs;
mod kernel;
mod load;
mod save;
mod simulate;
mod tables;
mod verify;
mod watch;
mod workers;

use crate::report::{Report, Status};
use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use console::Result;
use inputs::Input;
use std::path::PathBuf;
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
    let on_chain = |chain, command: &(dyn Fn(&Input, &Report, &Monitor) -> Result<()> + Sync)| {
        workers::run(|monitor| {
            kernel::with_chain(chain, color, monitor, |input, report| {
                command(input, report, monitor)
            })
        })
    };
    refuse_slip_for_command(check.paths.first())?;
    match command {
        None if check.watch => watch::run(check, color),
        None => workers::run(|monitor| check::run(check, color, monitor)),
        Some(Command::Verify(verify)) => {
            workers::run(|monitor| verify::run(verify, color, monitor))
        }
        Some(Command::Simulate(simulate)) => on_chain(&simulate.chain, &|_, report, monitor| {
            simulate::run(report, simulate, monitor)
        }),
        Some(Command::Draw(draw)) => {
            on_chain(&draw.chain, &|input, report, _| kernel::draw(input, report, draw))
        }
        Some(Command::Export { format, chain }) => {
            on_chain(chain, &|_, report, _| kernel::export(report, chain, *format))
        }
        Some(Command::Import { path, table, limits }) => {
            workers::run(|_| import::run(path, table, limits.get(), color))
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

/// A misspelt or misplaced command is taken for the first file, and the real arguments for more.
fn refuse_slip_for_command(first: Option<&PathBuf>) -> Result<()> {
    let missing = first.filter(|path| path.extension().is_none() && !path.exists());
    let Some(word) = missing.and_then(|path| path.to_str()) else { return Ok(()) };
    let commands = Arguments::command();
    let mut names = commands.get_subcommands().map(clap::Command::get_name);
    let help = if word == "check" {
        "checking needs no command: write `chaincheck FILE`".into()
    } else if commands.find_subcommand(word).is_some() {
        format!("put the command before the options: `chaincheck {word} …`")
    } else if let Some(near) = crate::eval::nearest(word, &mut names) {
        format!("did you mean `chaincheck {near}`?")
    } else {
        return Ok(());
    };
    Err(console::Error::new(format!("there is no file or folder `{word}`")).help(help))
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
