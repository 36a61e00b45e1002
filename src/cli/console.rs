//! Standard output and error, and errors that belong to the call rather than to a file.

use crate::derivation::visible;
use crate::render::{self, Format, Run};
use crate::report::Report;
use clap::ColorChoice;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

/// Why a command could not run. It exits with 2.
#[derive(Debug)]
pub struct Error {
    message: String,
    help: Option<String>,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// A failure to do something, such as "write", to a path.
    pub fn path(verb: &str, path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::new(format!("cannot {verb} {}: {cause}", path.display()))
    }

    pub fn text(&self) -> String {
        let help = self.help.as_ref().map(|help| format!("  help: {}\n", visible(help)));
        format!("error: {}\n{}", visible(&self.message), help.unwrap_or_default())
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::new(format!("cannot write the output: {cause}"))
    }
}

/// Buffered standard output. Once its reader has gone the rest is dropped, so that the exit code
/// of `chaincheck … | head` still tells the truth. The caller flushes it.
pub fn stdout() -> impl Write {
    BufWriter::with_capacity(1 << 16, Forgiving(io::stdout()))
}

struct Forgiving(io::Stdout);

impl Write for Forgiving {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush())
    }
}

/// Writes to standard output, and stops as soon as nobody reads it.
pub fn stream(write: impl FnOnce(&mut BufWriter<io::Stdout>) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    Ok(unless_closed(write(&mut out).and_then(|()| out.flush()))?)
}

/// A reader that stops early is no failure.
fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut out = stdout();
    out.write_all(text.as_ref())?;
    Ok(out.flush()?)
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub fn tell(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Writes all the diagnostics of a report to standard error.
pub fn diagnose(label: &str, report: &Report, color: bool) {
    let options = render::Options { format: Format::Markdown, color, ..Default::default() };
    tell(&Run::new(options, 1).messages(label, report));
}

/// Whether to use colour on this stream.
pub fn colored(choice: ColorChoice, stream: impl IsTerminal) -> bool {
    match choice {
        ColorChoice::Always => true,
        ColorChoice::Never => false,
        ColorChoice::Auto => {
            stream.is_terminal()
                && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
        }
    }
}
