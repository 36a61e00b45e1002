//! The command line, through the real binary.

mod certificates;
mod files;
#[cfg(unix)]
mod process;
mod snapshots;
mod subcommands;

const PROVED: &str = "\
states up, down
kernel K = [[3/4, 1/4], [1/2, 1/2]]
target pi = [2/3, 1/3]
check invariant
";

const REFUTED: &str = "\
states up, down
kernel K = [[3/4, 1/4], [1/2, 1/2]]
target pi = [1/2, 1/2]
check invariant
";

const INVALID: &str = "states up, down\nkernel K = [[3/4, 1/2], [1/2, 1/2]]\n";
