//! Which slip would explain rows that do not sum to 1, in a spec or in a table.

use crate::number::Scalar;
use std::cmp::Ordering::{Greater, Less};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    /// The columns sum to 1: exactly, or nearly while the rows do not.
    ByColumns {
        exact: bool,
    },
    /// The rows are empty, or hold rates.
    Zero,
    Percentages,
    /// Whole numbers, which may be counts or weights.
    Counts,
    Unknown,
}

impl Slip {
    /// From the sums of all the rows and of all the columns.
    pub fn by_columns(rows: &[Scalar], columns: &[Scalar]) -> Option<Self> {
        let all_near = |sums: &[Scalar]| sums.iter().all(|sum| is_near(sum, 1));
        let exact = columns.iter().all(Scalar::is_one);
        (exact || all_near(columns) && !all_near(rows)).then_some(Self::ByColumns { exact })
    }

    /// From the sums of some rows that miss 1, and their entries.
    pub fn of_rows<'a>(sums: &[Scalar], mut entries: impl Iterator<Item = &'a Scalar>) -> Self {
        if sums.iter().all(Scalar::is_zero) {
            Self::Zero
        } else if sums.iter().all(|sum| is_near(sum, 100)) {
            Self::Percentages
        } else if entries.all(|entry| entry.to_integer().is_some()) {
            Self::Counts
        } else {
            Self::Unknown
        }
    }
}

/// Whether a sum is within 2% of a whole number, as a sum of rounded entries is.
pub fn is_near(sum: &Scalar, whole: i64) -> bool {
    let within =
        |percent: i64, beyond| sum.compare(&Scalar::ratio(whole * percent, 100)) != Some(beyond);
    !sum.is_symbolic() && within(98, Less) && within(102, Greater)
}
