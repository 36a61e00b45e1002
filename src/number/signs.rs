//! Sets of signs, in which every comparison is stated.

use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

/// How a value compares with zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Signs {
    #[serde(rename = "<")]
    Negative,
    #[serde(rename = "<=")]
    NonPositive,
    #[serde(rename = "==")]
    Zero,
    #[serde(rename = "!=")]
    NonZero,
    #[serde(rename = ">=")]
    NonNegative,
    #[serde(rename = ">")]
    Positive,
}

impl Signs {
    pub fn contains(self, sign: Ordering) -> bool {
        match self {
            Self::Negative => sign.is_lt(),
            Self::NonPositive => sign.is_le(),
            Self::Zero => sign.is_eq(),
            Self::NonZero => sign.is_ne(),
            Self::NonNegative => sign.is_ge(),
            Self::Positive => sign.is_gt(),
        }
    }

    /// The signs that are not in this set.
    pub fn complement(self) -> Self {
        match self {
            Self::Negative => Self::NonNegative,
            Self::NonPositive => Self::Positive,
            Self::Zero => Self::NonZero,
            Self::NonZero => Self::Zero,
            Self::NonNegative => Self::Negative,
            Self::Positive => Self::NonPositive,
        }
    }

    /// The comparison as a spec writes it.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Negative => "<",
            Self::NonPositive => "<=",
            Self::Zero => "==",
            Self::NonZero => "!=",
            Self::NonNegative => ">=",
            Self::Positive => ">",
        }
    }
}
