//! The counts in the last line of a run.

use crate::derivation::counted;
use std::ops::AddAssign;

/// What a run found, counting only what it may show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub files: usize,
    pub proved: usize,
    pub refuted: usize,
    pub undecided: usize,
    /// Values that were asked for with `show`.
    pub shown: usize,
    /// Claims that came out otherwise than their files say.
    pub failures: usize,
    /// Declarations and values that were left undecided.
    pub unsettled: usize,
    pub errors: usize,
    /// Of all the exercises together.
    pub marks: u64,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        let Self { files, proved, refuted, undecided, shown, failures, unsettled, errors, marks } =
            other;
        self.files += files;
        self.proved += proved;
        self.refuted += refuted;
        self.undecided += undecided;
        self.shown += shown;
        self.failures += failures;
        self.unsettled += unsettled;
        self.errors += errors;
        self.marks += marks;
    }
}

/// Such as `3 proved, 1 refuted in 2 files; 1 claim failed`.
impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let found = [
            (self.proved, format!("{} proved", self.proved)),
            (self.refuted, format!("{} refuted", self.refuted)),
            (self.undecided, format!("{} undecided", self.undecided)),
            (self.shown, counted(self.shown, "value") + " found"),
        ];
        let wrong = [
            (self.failures, counted(self.failures, "claim") + " failed"),
            (self.unsettled, counted(self.unsettled, "statement") + " undecided"),
            (self.errors, counted(self.errors, "error")),
        ];
        let list = |parts: &[(usize, String)]| {
            let present = parts.iter().filter(|part| part.0 > 0).map(|part| part.1.as_str());
            present.collect::<Vec<_>>().join(", ")
        };
        let (found, wrong, files) = (list(&found), list(&wrong), counted(self.files, "file"));
        match (found.is_empty(), wrong.is_empty()) {
            (true, true) => write!(f, "no claims to show in {files}"),
            (true, false) => write!(f, "{wrong} in {files}"),
            (false, true) => write!(f, "{found} in {files}"),
            (false, false) => write!(f, "{found} in {files}; {wrong}"),
        }
    }
}
