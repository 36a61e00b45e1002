//! Standard output and error, and errors that belong to the call rather than to a file.

use crate::{Checked, Error, Format, Printer, Status, Style, visible};
use clap::ColorChoice;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

/// The error says why a command could not run. It exits with 2.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure to do something, such as "write", to a path.
pub fn cannot(verb: &str, path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot {verb} {}: {cause}", path.display()))
}

pub fn message(Error { message, help }: &Error) -> String {
    let help = help.as_ref().map(|help| format!("  help: {}\n", visible(help)));
    format!("error: {}\n{}", visible(message), help.unwrap_or_default())
}

pub fn fail(error: Error) -> Status {
    tell(&message(&error));
    Status::Error
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            // The writer itself gave up, and says why.
            io::ErrorKind::Other => Self::new(cause.to_string()),
            _ => Self::new(format!("cannot write the output: {cause}")),
        }
    }
}

/// Buffered standard output. Once its reader has gone the rest is dropped, so that the exit code
/// of `chaincheck … | head` still tells the truth. The caller flushes it.
pub fn stdout() -> impl Write + Send {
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

/// A reader that stops early is no failure.
pub fn unless_closed(written: io::Result<()>) -> io::Result<()> {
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

/// Writes all the diagnostics of a file to standard error, and gives its status.
pub fn diagnose(checked: &Checked, color: ColorChoice) -> Status {
    let style = Style { color: colored(color, io::stderr()), ..Format::Markdown.into() };
    tell(&Printer::new(style, 1).messages(checked));
    checked.status()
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
