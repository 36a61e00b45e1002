//! Times the real binary on generated inputs: `cargo bench [-- WORD...]`.
//!
//! Words choose the jobs whose names contain them; `--usual` leaves out the tenfold sizes. Inputs
//! stay under `target/tmp/jobs/` for profiling.

mod inputs;
mod table;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;
use table::Job;

/// A job is run again until it has had this many runs or seconds, and its best run counts.
const RUNS: usize = 5;
const SECONDS: f64 = 1.0;

fn main() -> io::Result<ExitCode> {
    let (flags, words): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    let has = |flag: &str| flags.iter().any(|given| given == flag);
    // `cargo test --all-targets` runs this too, without the flag.
    if !has("--bench") {
        return Ok(ExitCode::SUCCESS);
    }
    let chosen = |job: &Job| words.is_empty() || words.iter().any(|word| job.name.contains(word));
    let mut failed = false;
    println!("| job | size | seconds | CPU seconds | peak MB |\n|---|--:|--:|--:|--:|");
    for job in table::jobs().into_iter().filter(chosen) {
        for &size in job.sizes.iter().take(if has("--usual") { 1 } else { usize::MAX }) {
            match time(&job, size) {
                Ok(Usage { seconds, cpu, megabytes }) => {
                    println!("| {} | {size} | {seconds:.3} | {cpu:.3} | {megabytes} |", job.name);
                }
                Err(error) => {
                    println!("| {} | {size} | {error} | | |", job.name);
                    failed = true;
                }
            }
        }
    }
    Ok(ExitCode::from(u8::from(failed)))
}

struct Usage {
    seconds: f64,
    cpu: f64,
    megabytes: i64,
}

fn time(job: &Job, size: usize) -> io::Result<Usage> {
    let name = format!("{}-{size}", job.name.replace(|c: char| !c.is_alphanumeric(), "_"));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("jobs").join(name);
    fs::create_dir_all(&folder)?;
    // A child's peak memory starts from its parent's, so inputs are never held whole.
    let mut input = BufWriter::new(File::create(folder.join("job.chain"))?);
    (job.input)(&mut input, size)?;
    writeln!(input, "{}", job.query)?;
    input.flush()?;
    for copy in 1..if job.many_files { size } else { 0 } {
        fs::copy(folder.join("job.chain"), folder.join(format!("{copy}.chain")))?;
    }
    if let Some(before) = job.before {
        run(before, size, &folder)?;
    }
    let mut runs = Vec::<Usage>::new();
    while runs.len() < RUNS && runs.iter().map(|run| run.seconds).sum::<f64>() < SECONDS {
        runs.push(run(job.command, size, &folder)?);
    }
    fs::remove_file(folder.join("stdout"))?;
    Ok(runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("there was a run"))
}

fn run(command: &str, size: usize, folder: &Path) -> io::Result<Usage> {
    let mut process = Command::new(env!("CARGO_BIN_EXE_chaincheck"));
    process.args(command.replace("SIZE", &size.to_string()).split(' ')).current_dir(folder);
    process.stdout(File::create(folder.join("stdout"))?);
    process.stderr(File::create(folder.join("stderr"))?);
    let start = Instant::now();
    let (succeeded, cpu, megabytes) = wait(process.spawn()?)?;
    let seconds = start.elapsed().as_secs_f64();
    if !succeeded {
        return Err(io::Error::other(format!("failed after {seconds:.1} s: {}", folder.display())));
    }
    Ok(Usage { seconds, cpu, megabytes })
}

/// Whether a process succeeded, its CPU seconds and its peak megabytes.
#[cfg(unix)]
fn wait(child: std::process::Child) -> io::Result<(bool, f64, i64)> {
    // SAFETY: all zeros is a valid `rusage`, and both pointers outlive the call.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    if unsafe { libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage) } < 0 {
        return Err(io::Error::last_os_error());
    }
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let bytes = usage.ru_maxrss * if cfg!(target_os = "macos") { 1 } else { 1024 };
    Ok((status == 0, seconds(usage.ru_utime) + seconds(usage.ru_stime), bytes / 1_000_000))
}

#[cfg(not(unix))]
fn wait(_: std::process::Child) -> io::Result<(bool, f64, i64)> {
    Err(io::Error::other("the benchmark reads peak memory with wait4, which needs Unix"))
}
