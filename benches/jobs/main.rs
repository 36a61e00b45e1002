//! Times the real binary on generated inputs: `cargo bench [-- WORD...]`.
//!
//! Words choose the jobs whose names contain them; `--usual` leaves out the larger sizes.
//! `--job NAME SIZE` times one job at any size, and answers in JSON, for `benches/peers`.

mod inputs;
mod process;
mod table;
mod typing;

use itertools::Itertools;
use process::Usage;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use table::{Counts, Job};

fn main() -> io::Result<ExitCode> {
    let (flags, words): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    let has = |flag: &str| flags.iter().any(|given| given == flag);
    // `cargo test --all-targets` runs this too, without the flag.
    if !has("--bench") {
        return Ok(ExitCode::SUCCESS);
    }
    if has("--job") {
        return one_job(&words).map(|()| ExitCode::SUCCESS);
    }
    let chosen = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word));
    let mut failed = false;
    println!("| job | size | seconds | MB | larger size | seconds | MB |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    if chosen("specs/") {
        examples()?;
    }
    for job in table::jobs().iter().filter(|job| chosen(job.name)) {
        let sizes = job.sizes.iter().take(if has("--usual") { 1 } else { 2 });
        let cells = sizes.map(|&size| {
            let usage = time(job, size);
            // Answers run to hundreds of megabytes. The inputs stay, for profiling.
            fs::remove_file(folder(job.name, size).join("stdout")).ok();
            failed |= usage.is_err();
            let usage = usage.map_or_else(|error| format!("{error} |"), |usage| usage.to_string());
            format!("{} | {usage}", grouped(size))
        });
        println!("| {} | {} |", job.name, cells.pad_using(2, |_| "| |".into()).join(" | "));
    }
    Ok(ExitCode::from(u8::from(failed)))
}

fn one_job(words: &[String]) -> io::Result<()> {
    let [name, size] = words else { return Err(io::Error::other("give a job's name and a size")) };
    let size = size.parse().map_err(io::Error::other)?;
    let job = table::jobs().into_iter().find(|job| job.name == name);
    let job = job.ok_or_else(|| io::Error::other(format!("no job is called `{name}`")))?;
    let (seconds, folder) = (time(&job, size)?.seconds, folder(name, size));
    let binary = process::binary();
    println!("{}", serde_json::json!({ "seconds": seconds, "folder": folder, "binary": binary }));
    Ok(())
}

/// The rows for the median and the slowest of `specs/`.
fn examples() -> io::Result<()> {
    let folder = folder("specs", 1);
    fs::create_dir_all(&folder)?;
    let mut timed = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("specs"))? {
        let entry = entry?;
        fs::copy(entry.path(), folder.join("job.chain"))?;
        timed.push((process::best(|| process::run("job.chain", &folder))?, entry.file_name()));
    }
    timed.sort_by(|(a, _), (b, _)| a.seconds.total_cmp(&b.seconds));
    let (median, (slowest, name)) = (&timed[timed.len() / 2].0, &timed[timed.len() - 1]);
    println!("| median of `specs/` | 1 | {median} | | | |");
    println!("| slowest of `specs/`, `{}` | 1 | {slowest} | | | |", name.display());
    Ok(())
}

fn time(job: &Job, size: usize) -> io::Result<Usage> {
    let folder = folder(job.name, size);
    fs::create_dir_all(&folder)?;
    let file = folder.join(job.file);
    // A child's peak memory starts from its parent's, so large inputs are never held whole.
    let mut input = BufWriter::new(File::create(&file)?);
    (job.input)(&mut input, size)?;
    writeln!(input, "{}", job.query)?;
    input.flush()?;
    for copy in 1..if job.counts == Counts::Files { size } else { 0 } {
        fs::copy(&file, folder.join(format!("{copy}.chain")))?;
    }
    if let Some(before) = job.before {
        process::run(before, &folder)?;
    }
    process::best(|| match job.counts {
        Counts::Keystrokes => typing::run(&file, size),
        _ => process::run(&job.command.replace("SIZE", &size.to_string()), &folder),
    })
}

fn folder(name: &str, size: usize) -> PathBuf {
    let name = name.replace(|c: char| !c.is_alphanumeric(), "_");
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("jobs").join(format!("{name}-{size}"))
}

fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
