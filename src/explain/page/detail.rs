//! How much of a long argument is written out.

use crate::explain::prelude::*;
use crate::limits::Limits;

/// Up to this many cases are all written out.
pub const DOZEN: usize = 12;
/// How many of a longer list of cases are written out.
pub const FEW: usize = 3;
/// Millions of work units for one side calculation: some milliseconds.
const SIDE_WORK: u64 = 4;

/// How much of a long argument is written out. All of it is checked either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// Past a dozen cases, the first few and a count of the rest.
    #[default]
    Normal,
    /// Every case.
    Full,
}

impl Detail {
    pub(crate) fn is_full(self) -> bool {
        self == Self::Full
    }

    /// `most`, or no limit in full detail.
    pub(crate) fn at_most(self, most: usize) -> usize {
        if self.is_full() { usize::MAX } else { most }
    }

    /// How many of so many cases to write out: all of them up to `most`, and else `few`.
    pub(crate) fn all_or(self, cases: usize, most: usize, few: usize) -> usize {
        if cases <= self.at_most(most) { cases } else { few }
    }

    pub(crate) fn shown(self, cases: usize) -> usize {
        self.all_or(cases, DOZEN, FEW)
    }

    /// The kernel, if it is small enough to solve again for the sake of the working.
    pub(crate) fn small<'k, 'n>(self, kernel: &'k NamedMatrix<'n>) -> Outcome<&'k NamedMatrix<'n>> {
        if kernel.size() <= self.at_most(DOZEN) { Ok(kernel) } else { Err(Gap::TooLong) }
    }

    /// The allowance for a calculation that only illustrates a fact.
    pub(crate) fn side_budget(self) -> Budget {
        if self.is_full() { Budget::default() } else { allowance(SIDE_WORK) }
    }
}

/// A budget of so many million units of work.
pub fn allowance(work: u64) -> Budget {
    Budget::new(Limits { work, ..Limits::default() })
}
