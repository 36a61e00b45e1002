//! Output files: where they go, how they are replaced, and how they differ from those saved.

use super::console::{Result, cannot};
use super::drafts;
use super::inputs::Input;
use crate::{Answers, Style, visible};
use rustc_hash::{FxHashMap, FxHashSet};
use similar::TextDiff;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use unicode_normalization::UnicodeNormalization;

pub type Out<'a> = &'a mut (dyn Write + Send);

/// A folder that gets one file for each spec.
pub struct Folder<'a> {
    pub path: &'a Path,
    pub extension: &'static str,
}

impl Folder<'_> {
    pub fn destination(&self, input: &Input) -> PathBuf {
        let mut name = Path::new(input.file_name()).file_stem().unwrap_or_default().to_owned();
        name.extend([".", self.extension].map(std::ffi::OsStr::new));
        self.path.join(name)
    }
}

/// Refuses, before anything is written, if an output would replace another or an input.
pub fn refuse_clashes<'a>(
    inputs: &[Input],
    folders: impl Iterator<Item = &'a Folder<'a>> + Clone,
) -> Result<()> {
    if folders.clone().next().is_none() {
        return Ok(());
    }
    let sources: Vec<_> = inputs.iter().map(|input| input.path().map(resolved)).collect();
    let read: FxHashSet<_> = sources.iter().flatten().collect();
    let mut written = FxHashMap::default();
    for folder in folders {
        for (place, input) in inputs.iter().enumerate() {
            let path = folder.destination(input);
            let real = resolved(&resolved(folder.path).join(path.file_name().unwrap_or_default()));
            if read.contains(&real) {
                return Err(cannot("write", &path, "it is one of the files to check")
                    .help("choose another folder for the output"));
            }
            // Some file systems ignore case and the encoding of accents.
            let key: String = real.to_string_lossy().to_lowercase().nfc().collect();
            if let Some(other) = written.insert(key, place)
                && sources[other] != sources[place]
            {
                let (first, second) = (inputs[other].label(), input.label());
                let cause = format!("both {first} and {second} would be saved there");
                return Err(cannot("write", &path, cause)
                    .help("rename one of them, or give each its own folder in a separate call"));
            }
        }
    }
    Ok(())
}

fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}

/// Replaces a file all at once, so that no reader and no crash finds half of it.
pub fn write(path: &Path, content: impl FnOnce(Out) -> io::Result<()>) -> Result<()> {
    let replace = || {
        let path = resolved(path);
        let existing = path.metadata().ok();
        // Renaming a draft over it would succeed whatever it is.
        match &existing {
            Some(old) if !old.is_file() => return Err(io::Error::other("it is not a plain file")),
            Some(old) if old.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            _ => {}
        }
        drafts::replace(&path, |draft| {
            if let Some(existing) = existing {
                draft.set_permissions(existing.permissions())?;
            }
            let mut out = BufWriter::with_capacity(1 << 16, draft);
            content(&mut out)?;
            out.flush()
        })
    };
    replace().map_err(|cause| cannot("write", path, cause))
}

/// What writing this content would change, if anything. Line ends do not count, as version
/// control may have converted them.
pub fn difference(
    path: &Path,
    style: Style,
    content: impl FnOnce(Out) -> io::Result<()>,
) -> Result<Option<String>> {
    let saved = match fs::read(path) {
        Ok(saved) => String::from_utf8_lossy(&saved).replace("\r\n", "\n"),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            return Ok(Some(format!("{} is missing\n", visible(&path.to_string_lossy()))));
        }
        Err(cause) => return Err(cannot("read", path, cause)),
    };
    let mut fresh = Vec::new();
    content(&mut fresh)?;
    let fresh = String::from_utf8_lossy(&fresh);
    Ok((saved != fresh).then(|| unified(&path.to_string_lossy(), &saved, &fresh, style)))
}

/// A unified diff, safe to print on a terminal. The old text may hold answers, so its lines are
/// hidden when those are.
pub fn unified(name: &str, old: &str, new: &str, Style { color, answers, .. }: Style) -> String {
    let diff = TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(old, new);
    let text = diff.unified_diff().header(name, &format!("{name} (new)")).to_string();
    let set = |(place, line): (usize, &str)| {
        // The header also starts with `-`.
        let is_hidden = answers != Answers::Show && place > 0 && line.starts_with('-');
        let line = visible(if is_hidden { "-(hidden)" } else { line });
        match line.chars().next() {
            Some('-') if color => format!("\x1b[31m{line}\x1b[0m\n"),
            Some('+') if color => format!("\x1b[32m{line}\x1b[0m\n"),
            _ => format!("{line}\n"),
        }
    };
    text.lines().enumerate().map(set).collect()
}
