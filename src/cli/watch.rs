//! `--watch`: checks again whenever an input is saved.

use super::arguments::Check;
use super::console::{self, Error, Result};
use super::{check, inputs, workers};
use crate::report::Status;
use clap::ColorChoice;
use notify::{RecursiveMode, Watcher};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, SystemTime};

/// An editor saves in several steps; this much quiet means that it is done.
const SETTLE: Duration = Duration::from_millis(40);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// Runs until the user interrupts it.
pub fn run(arguments: &Check, color: ColorChoice) -> Result<Status> {
    if arguments.paths.iter().any(|path| path == Path::new("-")) {
        return Err(Error::new("--watch cannot watch standard input").help("name a file"));
    }
    let (sender, events) = mpsc::channel();
    let changed = move |event: notify::Result<notify::Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            let _ = sender.send(());
        }
    };
    let mut watcher = notify::recommended_watcher(changed)
        .map_err(|cause| Error::new(format!("cannot watch files: {cause}")))?;
    for (folder, mode) in folders(&arguments.paths) {
        watcher.watch(&folder, mode).map_err(|cause| Error::path("watch", &folder, cause))?;
    }
    let mut checked = None;
    loop {
        // Events also come from outputs and editors' drafts, so the inputs themselves decide.
        let current = Some(versions(&arguments.paths)?);
        if current != checked {
            checked = current;
            round(arguments, color)?;
        }
        events.recv().map_err(|_| Error::new("the file watcher stopped"))?;
        while events.recv_timeout(SETTLE).is_ok() {}
    }
}

fn round(arguments: &Check, color: ColorChoice) -> Result<()> {
    if io::stdout().is_terminal() {
        console::print(CLEAR_SCREEN)?;
    }
    if let Err(error) = workers::run(|monitor| check::run(arguments, color, monitor)) {
        console::tell(&error.text());
    }
    console::tell("Watching for changes; Ctrl-C stops.\n");
    Ok(())
}

/// Folders are watched rather than files, as editors save by replacing the file.
fn folders(paths: &[PathBuf]) -> Vec<(PathBuf, RecursiveMode)> {
    let folder = |path: &PathBuf| {
        let real = path.canonicalize().unwrap_or_else(|_| Path::new(".").join(path));
        let folder = real.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        let shallow = real.parent() == Some(folder) && !path.ends_with("**");
        (folder.canonicalize().unwrap_or_else(|_| folder.into()), !shallow)
    };
    let mut folders: Vec<_> = paths.iter().map(folder).collect();
    // Watching a folder again replaces its mode, so the recursive watch comes last.
    folders.sort();
    folders.dedup();
    let mode = |deep| if deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
    folders.into_iter().map(|(folder, deep)| (folder, mode(deep))).collect()
}

fn versions(paths: &[PathBuf]) -> Result<Vec<(String, u64, Option<SystemTime>)>> {
    let modified = |path: &Path| path.metadata().and_then(|data| data.modified()).ok();
    let version =
        |input: inputs::Input| (input.label(), input.bytes(), input.path().and_then(modified));
    Ok(inputs::expand(paths, ".chain", 0)?.into_iter().map(version).collect())
}
