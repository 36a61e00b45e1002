//! Turns arguments into files, and files into text.

use super::console::Result;
use crate::{Checked, Error};
use glob::{MatchOptions, Pattern};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;
use walkdir::{DirEntry, WalkDir};

/// One file to work on.
pub struct Input {
    /// `None` for standard input.
    path: Option<PathBuf>,
    /// What cannot be read a second time, such as a pipe, or why there is no file.
    held: Option<Result<Vec<u8>>>,
    max_bytes: u64,
    opens_as_spec: OnceLock<bool>,
}

impl Input {
    fn new(path: Option<PathBuf>, held: Option<Result<Vec<u8>>>, max_bytes: u64) -> Self {
        Self { path, held, max_bytes, opens_as_spec: OnceLock::new() }
    }

    /// The file at this path, or standard input for `-`, if it has at most `megabytes`.
    pub fn open(path: &Path, megabytes: u64) -> Self {
        let max_bytes = megabytes.saturating_mul(1_000_000).min(u32::MAX.into());
        if path == "-" {
            let held = Some(read_at_most(io::stdin(), 0, max_bytes));
            return Self::new(None, held, max_bytes);
        }
        let held = (!path.is_file()).then(|| read_file(path, max_bytes));
        Self::new(Some(path.into()), held, max_bytes)
    }

    fn missing(path: &Path, problem: Error) -> Self {
        Self::new(Some(path.into()), Some(Err(problem)), 0)
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The path as the user gave it.
    pub fn label(&self) -> String {
        self.path().map_or("<stdin>".into(), |path| path.display().to_string())
    }

    /// The name without its folder, which is the same wherever the command runs.
    pub fn file_name(&self) -> &OsStr {
        self.path().and_then(Path::file_name).unwrap_or(OsStr::new("stdin"))
    }

    /// The size, as far as it is known without reading.
    pub fn bytes(&self) -> u64 {
        match &self.held {
            Some(held) => held.as_ref().map_or(0, |bytes| bytes.len() as u64),
            None => self.path().and_then(|path| path.metadata().ok()).map_or(0, |data| data.len()),
        }
    }

    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        let own = self.path().and_then(Path::extension);
        own.is_some_and(|own| extensions.iter().any(|other| own.eq_ignore_ascii_case(other)))
    }

    /// The file of the same name with another extension, if there is one.
    pub fn beside(&self, extension: &str) -> Option<Self> {
        let path = Some(self.path()?.with_extension(extension)).filter(|path| path.is_file());
        path.is_some().then_some(Self::new(path, None, self.max_bytes))
    }

    pub fn read_bytes(&self) -> Result<Vec<u8>> {
        match (&self.held, self.path()) {
            (Some(held), _) => held.clone(),
            (None, path) => read_file(path.expect("standard input is held"), self.max_bytes),
        }
    }

    pub fn opens_as_spec(&self) -> bool {
        *self.opens_as_spec.get_or_init(|| crate::opens_as_spec(&self.opening()))
    }

    /// The first pages of the text. A file that cannot be read has none.
    fn opening(&self) -> String {
        const BYTES: usize = 16_000;
        let mut bytes = Vec::new();
        if let Some(held) = &self.held {
            bytes.extend(held.iter().flatten().take(BYTES));
        } else if let Some(Ok(file)) = self.path().map(File::open) {
            drop(file.take(BYTES as u64).read_to_end(&mut bytes));
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// The text, or the result that says why there is none.
    pub fn read(&self) -> std::result::Result<String, Checked> {
        let bytes = match self.has_extension(&["xls", "ods", "numbers"]) {
            true => Err(problem(
                "this kind of workbook is not read",
                "save it as .xlsx, or its sheet as CSV",
            )),
            false => self.read_bytes(),
        };
        crate::decode(bytes.map_err(Checked::unreadable)?)
    }
}

fn read_file(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(|cause| unreadable(&cause))?;
    let size = file.metadata().map_or(0, |data| data.len());
    read_at_most(file, size, max_bytes)
}

fn read_at_most(reader: impl Read, expected: u64, max_bytes: u64) -> Result<Vec<u8>> {
    if expected <= max_bytes {
        let mut bytes = Vec::with_capacity(expected as usize);
        reader.take(max_bytes + 1).read_to_end(&mut bytes).map_err(|cause| unreadable(&cause))?;
        if bytes.len() as u64 <= max_bytes {
            return Ok(bytes);
        }
    }
    let message = format!("this file is larger than the limit of {} MB", max_bytes / 1_000_000);
    Err(problem(message, "raise the limit with --max-memory"))
}

fn unreadable(cause: &io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound => problem(
            "there is no such file or folder",
            "check the spelling; `chaincheck --help` lists the commands",
        ),
        io::ErrorKind::IsADirectory => problem("this is a folder", "name one file in it"),
        _ => problem(format!("cannot read this: {cause}"), "check its permissions"),
    }
}

fn problem(message: impl ToString, help: &str) -> Error {
    Error::new(message).help(help)
}

/// Expands folders and patterns, each in the order of its names. An argument that leads nowhere
/// becomes an input that cannot be read, so it does not stop the others.
pub fn expand(arguments: &[PathBuf], suffix: &str, megabytes: u64) -> Result<Vec<Input>> {
    if arguments.iter().filter(|path| *path == Path::new("-")).count() > 1 {
        return Err(Error::new("standard input can be read only once").help("give `-` once"));
    }
    let open =
        |found: Found| found.map_or_else(|input| input, |path| Input::open(&path, megabytes));
    Ok(arguments.iter().flat_map(|argument| find(argument, suffix)).map(open).collect())
}

/// A path to open, or an input that says why there is none.
type Found = std::result::Result<PathBuf, Input>;

/// The files that one argument stands for. None is opened.
pub fn find(argument: &Path, suffix: &str) -> Vec<Found> {
    let paths = matches(argument).unwrap_or_else(|| vec![argument.into()]);
    if paths.is_empty() {
        let help = "check the pattern, and the folder that the command runs in";
        return vec![Err(Input::missing(argument, problem("no file matches this pattern", help)))];
    }
    let files = |path: PathBuf| match path.is_dir() && path != Path::new("-") {
        true => files_under(&path, suffix),
        false => vec![Ok(path)],
    };
    paths.into_iter().flat_map(files).collect()
}

/// What an argument matches, if it is a pattern that the shell left alone. A folder on the way
/// that cannot be listed counts as a match, so that it is reported.
fn matches(argument: &Path) -> Option<Vec<PathBuf>> {
    let is_wild = |text: &OsStr| text.to_string_lossy().contains(['*', '?', '[']);
    if !is_wild(argument.as_os_str()) || argument.exists() {
        return None;
    }
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let (mut paths, mut unlisted) = (vec![PathBuf::new()], Vec::new());
    let mut parts = argument.components().peekable();
    // A last `**` adds nothing, as a folder stands for all that is under it.
    while let Some(part) =
        parts.next().filter(|part| part.as_os_str() != "**" || parts.peek().is_some())
    {
        if !matches!(part, Component::Normal(name) if is_wild(name)) {
            paths.iter_mut().for_each(|path| path.push(part));
            continue;
        }
        let pattern = Pattern::new(&part.as_os_str().to_string_lossy()).ok()?;
        for folder in std::mem::take(&mut paths).iter().filter(|path| or_here(path).is_dir()) {
            if pattern.as_str() == "**" {
                let folders = walk(or_here(folder)).flatten().filter(|it| it.file_type().is_dir());
                paths.extend(folders.map(|entry| folder.join(entry.relative_path())));
            } else if let Ok(entries) = or_here(folder).read_dir() {
                let fits = |name: &OsString| pattern.matches_with(&name.to_string_lossy(), options);
                let names = entries.flatten().map(|entry| entry.file_name()).filter(fits);
                paths.extend(names.map(|name| folder.join(name)));
            } else {
                unlisted.push(folder.clone());
            }
        }
    }
    let paths = paths.iter().chain(&unlisted).map(|path| or_here(path).to_owned());
    let is_absent = |cause: io::Error| cause.kind() != io::ErrorKind::PermissionDenied;
    Some(
        paths
            .filter(|path| !path.symlink_metadata().is_err_and(is_absent))
            .sorted()
            .dedup()
            .collect(),
    )
}

fn or_here(folder: &Path) -> &Path {
    if folder == "" { Path::new(".") } else { folder }
}

/// A folder and all under it that is not hidden. Links are followed, but no folder is entered twice.
fn walk(folder: &Path) -> impl Iterator<Item = std::result::Result<DirEntry, walkdir::Error>> {
    let mut entered = FxHashSet::default();
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(move |entry| {
        (entry.depth() == 0 || !entry.is_hidden())
            && (!entry.file_type().is_dir()
                || entry.path().canonicalize().ok().is_none_or(|real| entered.insert(real)))
    })
}

fn files_under(folder: &Path, suffix: &str) -> Vec<Found> {
    let wanted = |path: &Path| path.to_string_lossy().to_lowercase().ends_with(suffix);
    let file = |entry: std::result::Result<DirEntry, walkdir::Error>| match entry {
        Ok(entry) => {
            (wanted(entry.path()) && !entry.file_type().is_dir()).then(|| Ok(entry.into_path()))
        }
        Err(error) => {
            let (path, cause) = (error.path().unwrap_or(folder), error.io_error()?);
            let is_hidden =
                path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
            let is_ignored = is_hidden || cause.kind() == io::ErrorKind::NotFound && !wanted(path);
            (error.depth() == 0 || !is_ignored)
                .then(|| Err(Input::missing(path, unreadable(cause))))
        }
    };
    let files: Vec<_> = walk(folder).filter_map(file).collect();
    if files.is_empty() {
        let message = format!("this folder holds no `{suffix}` file");
        return vec![Err(Input::missing(folder, problem(message, "name the files themselves")))];
    }
    files
}
