//! The temporary files in which outputs are written, which even an interrupted run removes.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Has `write` fill a new file beside `path`, which then takes its place.
pub fn replace(path: &Path, write: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(remove_on_interrupt);
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let draft = tempfile::Builder::new().make_in(folder, |name| {
        let mut drafts = drafts();
        File::create_new(name).inspect(|_| drafts.push(name.into()))
    })?;
    let name = draft.path().to_owned();
    let replaced = write(draft.as_file()).and_then(|()| Ok(draft.persist(path).map(drop)?));
    drafts().retain(|other| *other != name);
    replaced
}

#[cfg(unix)]
fn remove_on_interrupt() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        for signal in signals.forever() {
            // The lock is held until the process ends, so that no other draft is begun.
            let drafts = drafts();
            drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

#[cfg(not(unix))]
fn remove_on_interrupt() {}
