//! Lean 4 theorems for the claims of invariance and detailed balance, in the core library alone.
//!
//! Nothing here is trusted: Lean checks the proofs, and a reader checks the statements.

mod algebra;
mod claims;
mod export;
mod notation;
mod subjects;
mod theorems;

pub use export::Export;

use crate::derivation::visible;
use crate::proof::Fault;
use std::io::{self, Write};

const HEADER: &str = "-- Written by chaincheck. Check it with `lean FILE`: no output means that \
    every theorem is proved.\n\n";
const DEFINITIONS: &str = include_str!("prelude/definitions.lean");
const SPARSE: &str = include_str!("prelude/sparse.lean");
const RATES: &str = include_str!("prelude/rates.lean");
const ALGEBRA: &str = include_str!("prelude/algebra.lean");

/// Why something has no theorem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Reason {
    #[error("only invariance and detailed balance are exported")]
    OtherClaim,
    #[error("it is undecided")]
    Undecided,
    #[error("only finite chains are exported")]
    NotFinite,
    #[error("it is too large for Lean to check")]
    TooLarge,
    #[error("a parameter is in an exponent")]
    Exponent,
    #[error("Lean's core library has no `exp` or `sqrt`")]
    Irrational,
    #[error("no proof of a sign was found that Lean's core library can check")]
    NoProof,
}

impl From<Fault> for Reason {
    fn from(fault: Fault) -> Self {
        if matches!(fault, Fault::Limit(_)) { Self::TooLarge } else { Self::NoProof }
    }
}

impl Export<'_> {
    /// Writes the spec at `place` among `files`. The first also opens the Lean file.
    pub fn write(
        &self,
        place: usize,
        files: usize,
        path: &str,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if place == 0 {
            let algebra = if files > 1 || self.writer.has_parameters() { ALGEBRA } else { "" };
            let rates = if files > 1 || self.writer.has_rates { RATES } else { "" };
            out.write_all(
                [HEADER, DEFINITIONS, SPARSE, rates, algebra].concat().replace('\r', "").as_bytes(),
            )?;
        }
        let number = if files > 1 { (place + 1).to_string() } else { String::new() };
        let rule = "-".repeat(100);
        writeln!(out, "\n{rule}\n-- {}\n{rule}\n", visible(path))?;
        writeln!(out, "noncomputable section\nnamespace Spec{number}\n")?;
        out.write_all(self.writer.text().as_bytes())?;
        self.omissions.iter().try_for_each(|line| writeln!(out, "-- {line}"))?;
        writeln!(out, "\nend Spec{number}\nend")
    }

    /// One line for each thing that has no theorem, for standard error.
    pub fn notes(&self, path: &str) -> String {
        self.omissions.iter().map(|line| format!("{}: {line}\n", visible(path))).collect()
    }
}
