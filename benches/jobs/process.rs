//! Runs the binary, and measures its time and memory.

use std::fmt;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Instant;

/// A job is run again until it has had this many runs or seconds, and its best run counts.
const RUNS: usize = 5;
const SECONDS: f64 = 2.0;

pub struct Usage {
    pub seconds: f64,
    megabytes: i64,
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.3} | {}", self.seconds, self.megabytes)
    }
}

/// The binary that Cargo built, unless `CHAINCHECK` names another.
pub fn binary() -> PathBuf {
    let named = std::env::var_os("CHAINCHECK").and_then(|path| std::path::absolute(path).ok());
    named.unwrap_or_else(|| env!("CARGO_BIN_EXE_chaincheck").into())
}

pub fn best(mut run: impl FnMut() -> io::Result<Usage>) -> io::Result<Usage> {
    let mut runs = Vec::<Usage>::new();
    while runs.len() < RUNS && runs.iter().map(|run| run.seconds).sum::<f64>() < SECONDS {
        runs.push(run()?);
    }
    Ok(runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("there was a run"))
}

/// Leaves what is printed in the files `stdout` and `stderr` of the folder.
pub fn run(arguments: &str, folder: &Path) -> io::Result<Usage> {
    let mut command = Command::new(binary());
    command.args(arguments.split(' ')).current_dir(folder);
    command.stdout(File::create(folder.join("stdout"))?);
    command.stderr(File::create(folder.join("stderr"))?);
    measure(&mut command, |_| Ok(()))
        .map_err(|error| io::Error::other(format!("{error}: {}", folder.display())))
}

/// Measures a process from its start to its end. Meanwhile `talk` may use its pipes.
pub fn measure(
    command: &mut Command,
    talk: impl FnOnce(&mut Child) -> io::Result<()>,
) -> io::Result<Usage> {
    let start = Instant::now();
    let mut child = command.spawn()?;
    let talked = talk(&mut child);
    let (succeeded, megabytes) = wait(child)?;
    let seconds = start.elapsed().as_secs_f64();
    talked?;
    if !succeeded {
        return Err(io::Error::other(format!("failed after {seconds:.1} s")));
    }
    Ok(Usage { seconds, megabytes })
}

/// Whether a process succeeded, and its peak megabytes.
#[cfg(unix)]
fn wait(child: Child) -> io::Result<(bool, i64)> {
    // SAFETY: all zeros is a valid `rusage`, and both pointers outlive the call.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    if unsafe { libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage) } < 0 {
        return Err(io::Error::last_os_error());
    }
    let bytes = usage.ru_maxrss * if cfg!(target_os = "macos") { 1 } else { 1024 };
    Ok((status == 0, bytes / 1_000_000))
}

#[cfg(not(unix))]
fn wait(_: Child) -> io::Result<(bool, i64)> {
    Err(io::Error::other("the benchmark reads peak memory with wait4, which needs Unix"))
}
