//! `--watch`: checks again whenever an input is saved.
//!
//! The inputs are polled. The system's notices would miss linked and replaced folders, and those
//! on a network.

use super::arguments::Check;
use super::console::{self, Result};
use super::monitor::Monitor;
use super::{check, inputs};
use crate::{Error, Status};
use clap::ColorChoice;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

const LEAST_PAUSE: Duration = Duration::from_millis(30);
/// A pause is this many times as long as the look before it, so a large tree keeps no core busy.
const PAUSE_PER_LOOK: u32 = 30;
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// A file's path and, if it exists, its size and the time of its last change.
type Version = (PathBuf, Option<(u64, SystemTime)>);

/// Runs until the user interrupts it.
pub fn run(arguments: &Check, color: ColorChoice) -> Result<Status> {
    if arguments.paths.iter().any(|path| path == Path::new("-")) {
        return Err(Error::new("--watch cannot watch standard input").help("name a file"));
    }
    let mut current = versions(&arguments.paths);
    loop {
        let monitor = Monitor::default();
        thread::scope(|scope| {
            scope.spawn(|| round(arguments, color, &monitor));
            current = next_change(&arguments.paths, &current);
            monitor.stop();
        });
    }
}

fn round(arguments: &Check, color: ColorChoice, monitor: &Monitor) {
    let cleared = console::print(if io::stdout().is_terminal() { CLEAR_SCREEN } else { "" });
    let checked = cleared.and_then(|()| monitor.run(|it| check::run(arguments, color, it)));
    if monitor.go_on().is_ok() {
        checked.unwrap_or_else(console::fail);
        console::tell("Watching for changes; Ctrl-C stops.\n");
    }
}

/// An editor saves in several steps, so a change counts once two looks agree.
fn next_change(paths: &[PathBuf], checked: &[Version]) -> Vec<Version> {
    let mut last = checked.to_vec();
    loop {
        let started = Instant::now();
        let current = versions(paths);
        if current != checked && current == last {
            return current;
        }
        last = current;
        thread::sleep(LEAST_PAUSE.max(started.elapsed() * PAUSE_PER_LOOK));
    }
}

fn versions(paths: &[PathBuf]) -> Vec<Version> {
    let version = |path: PathBuf| {
        let data = path.metadata().and_then(|data| Ok((data.len(), data.modified()?)));
        (path, data.ok())
    };
    // A PRISM table takes the names of its states from the file beside it.
    let with_states = |path: PathBuf| {
        let is_prism = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("tra"));
        is_prism.then(|| path.with_extension("sta")).into_iter().chain([path])
    };
    let files = paths.iter().flat_map(|path| inputs::find(path, ".chain")).flatten();
    files.flat_map(with_states).map(version).collect()
}
