//! The command line: arguments, files and terminals.

mod arguments;
mod batch;
mod check;
mod console;
mod drafts;
mod fmt;
mod inputs;
mod kernel;
mod load;
mod monitor;
mod save;
mod tables;
mod verify;
mod watch;

use crate::{Error, Status};
use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use console::Result;
use itertools::Itertools;
use monitor::Monitor;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

/// Runs the command that the process's arguments describe.
pub fn main() -> ExitCode {
    ExitCode::from(main_with(std::env::args_os()) as u8)
}

/// Runs a command line, which starts with the program's name. If that only asks for help, or does
/// not parse, this ends the process.
pub fn main_with(arguments: impl IntoIterator<Item = OsString>) -> Status {
    run(&Arguments::parse_from(arguments)).unwrap_or_else(console::fail)
}

fn run(Arguments { command, check, color }: &Arguments) -> Result<Status> {
    let (color, monitor) = (*color, Monitor::default());
    refuse_slip_for_command(check.paths.first())?;
    let print = |text: String| console::print(text + "\n").map(|()| Status::Ok);
    match command {
        None if check.watch => watch::run(check, color),
        None => monitor.run(|monitor| check::run(check, color, monitor)),
        Some(Command::Verify(verify)) => monitor.run(|it| verify::run(verify, color, it)),
        Some(Command::Simulate(walk)) => monitor.run(|it| kernel::simulate(walk, color, it)),
        Some(Command::Draw(draw)) => monitor.run(|it| kernel::draw(draw, color, it)),
        Some(Command::Export { format, chain }) => {
            monitor.run(|it| kernel::export(chain, *format, color, it))
        }
        Some(Command::Import { path, table, limits }) => {
            monitor.run(|_| tables::import(path, table, limits.get(), color))
        }
        Some(Command::Fmt { paths, check }) => monitor.run(|_| fmt::run(paths, *check, color)),
        // The protocol asks for exit code 1 when a client leaves without shutting the server down.
        Some(Command::Lsp { .. }) => Ok(crate::lsp::run().map_or_else(
            |cause| console::fail(Error::new(cause)).min(Status::Failed),
            |()| Status::Ok,
        )),
        Some(Command::Explain { code: Some(code) }) => print(crate::explanation(code)?),
        Some(Command::Explain { code: None }) => print(crate::codes().join("\n")),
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
    } else if let Some(near) = crate::nearest(word, &mut names) {
        format!("did you mean `chaincheck {near}`?")
    } else {
        return Ok(());
    };
    Err(Error::new(format!("there is no file or folder `{word}`")).help(help))
}
