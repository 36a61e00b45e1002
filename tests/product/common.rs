//! Drives the real binary in a folder of its own.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_chaincheck");

/// A path inside the checkout.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Checks one spec, saved as `spec.chain`, with these further arguments.
pub fn check(source: &str, arguments: &[&str]) -> Output {
    Sandbox::new().file("spec.chain", source).run(&[&["spec.chain"], arguments].concat())
}

/// An empty working folder, removed when this is dropped.
pub struct Sandbox {
    folder: TempDir,
    stdin: Vec<u8>,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), stdin: Vec::new() }
    }

    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub fn stdin(self, content: impl AsRef<[u8]>) -> Self {
        Self { stdin: content.as_ref().into(), ..self }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Any program, set up to run in this folder.
    pub fn command(&self, program: &str) -> Command {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(&self.stdin).unwrap();
        stdin.rewind().unwrap();
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).env_remove("NO_COLOR").stdin(stdin);
        command
    }

    /// Runs chaincheck to its end.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Output {
        Output::of(self.command(BINARY).args(arguments))
    }

    /// Like [`Sandbox::run`], under `ulimit -v`.
    #[cfg(unix)]
    #[track_caller]
    pub fn run_capped(&self, kilobytes: u64, arguments: &[&str]) -> Output {
        let script = format!("ulimit -v {kilobytes} && exec \"$0\" \"$@\"");
        // Each thread reserves its stack, so the cap would otherwise depend on the machine.
        let mut shell = self.command("sh");
        Output::of(
            shell.env("RAYON_NUM_THREADS", "2").args(["-c", &script, BINARY]).args(arguments),
        )
    }
}

/// How a run ended. The assertions can be chained.
#[derive(Debug, PartialEq, Eq)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Fails the test if the program is missing, is killed or panics.
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        let done = command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
        let stderr = String::from_utf8_lossy(&done.stderr).into_owned();
        assert!(!stderr.contains("panicked at"), "{command:?}\n{stderr}");
        let code = done.status.code().unwrap_or_else(|| panic!("{}\n{stderr}", done.status));
        Self { code, stdout: String::from_utf8_lossy(&done.stdout).into_owned(), stderr }
    }

    /// Standard output, then standard error.
    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.text());
        self
    }

    /// Either stream holds these words, however lines are wrapped.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.holds(words), "no {words:?} in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        assert!(!self.holds(words), "{words:?} in:\n{}", self.text());
        self
    }

    fn holds(&self, words: &str) -> bool {
        let flat = |text: &str| {
            text.split_whitespace().filter(|word| *word != "│").collect::<Vec<_>>().join(" ")
        };
        flat(&self.text()).contains(&flat(words))
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|why| panic!("{why}:\n{}", self.text()))
    }
}
