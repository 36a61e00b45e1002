//! `chaincheck-audit FILE...` prints what each certificate establishes.

use chaincheck_audit::{Fault, audit};
use std::io::Write;

/// For each file. Using it all takes some minutes.
const WORK: u64 = 2_000_000_000;
const USAGE: &str = "usage: chaincheck-audit FILE...
Exits 0 if all is established, 1 if a certificate is wrong, and 2 if part of one is not covered.";

/// Prints what a file establishes, and gives its exit code.
fn run(file: String) -> u8 {
    let json = std::fs::read(&file).map_err(|error| Fault::Uncovered(error.to_string()));
    let (mut lines, gaps, code) = match json.and_then(|json| audit(&json, WORK)) {
        Ok(report) => (report.lines, report.uncovered, 0),
        Err(Fault::Uncovered(why)) => (vec![], vec![why], 0),
        Err(Fault::Wrong(why)) => (vec![format!("✗ rejected: {why}")], vec![], 1),
    };
    lines.extend(gaps.iter().map(|why| format!("? not covered: {why}")));
    let printed = writeln!(std::io::stdout(), "{}\n{}", file.escape_debug(), lines.join("\n"));
    if gaps.is_empty() && printed.is_ok() { code } else { 2 }
}

fn main() -> std::process::ExitCode {
    let files = Vec::from_iter(std::env::args_os().skip(1).map(|x| x.display().to_string()));
    if files.first().is_none_or(|file| file.starts_with('-')) {
        eprintln!("{USAGE}");
        return 2.into();
    }
    // Comparing two close fractions recurses once for each term of their continued fractions.
    let worker = std::thread::Builder::new().stack_size(1 << 28);
    let codes = worker.spawn(|| Vec::from_iter(files.into_iter().map(run)));
    let codes = codes.ok().and_then(|worker| worker.join().ok()).unwrap_or(vec![2]);
    [1, 2].into_iter().find(|code| codes.contains(code)).unwrap_or(0).into()
}
