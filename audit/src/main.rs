//! `chaincheck-audit FILE...` prints what each certificate establishes.

use chaincheck_audit::{Fault, audit};
use std::io::Write;
use std::process::ExitCode;

/// About a minute for each file.
const WORK: u64 = 1_000_000_000;
const USAGE: &str = "usage: chaincheck-audit FILE...
Exits 0 if all is established, 1 if a certificate is wrong, and 2 if part of one is not covered.";

fn run(files: Vec<String>) -> std::io::Result<u8> {
    let (mut out, mut wrong, mut uncovered) = (std::io::stdout().lock(), false, false);
    for file in files {
        writeln!(out, "{file}")?;
        let json = std::fs::read(&file).map_err(|error| Fault::Uncovered(error.to_string()));
        match json.and_then(|json| audit(&json, WORK)) {
            Ok(report) => {
                report.lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
                report
                    .uncovered
                    .iter()
                    .try_for_each(|why| writeln!(out, "? not covered: {why}"))?;
                uncovered |= !report.uncovered.is_empty();
            }
            Err(Fault::Uncovered(why)) => {
                (_, uncovered) = (writeln!(out, "? not covered: {why}")?, true)
            }
            Err(Fault::Wrong(why)) => (_, wrong) = (writeln!(out, "✗ rejected: {why}")?, true),
        }
    }
    Ok(if wrong { 1 } else { 2 * u8::from(uncovered) })
}

fn main() -> ExitCode {
    let files: Vec<_> = std::env::args_os().skip(1).map(|x| x.display().to_string()).collect();
    if files.is_empty() || files[0].starts_with('-') {
        eprintln!("{USAGE}");
        return 2.into();
    }
    // Comparing two close fractions recurses once for each term of their continued fractions.
    let worker = std::thread::Builder::new().stack_size(1 << 28).spawn(|| run(files));
    worker.ok().and_then(|worker| worker.join().ok()?.ok()).unwrap_or(2).into()
}
