//! Sets of states of a countable space, as ranges of integers.

use super::countable::Line;
use std::ops::RangeInclusive;

/// The integers between two ends, either of which may be missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    pub low: Option<i64>,
    pub high: Option<i64>,
}

impl Range {
    pub fn single(state: i64) -> Self {
        Self { low: Some(state), high: Some(state) }
    }

    pub fn whole(line: &Line) -> Self {
        Self { low: line.start, high: None }
    }

    /// The last state in a direction, unless there is none.
    pub fn end(self, sign: i64) -> Option<i64> {
        if sign > 0 { self.high } else { self.low }
    }

    /// The directions in which this never ends.
    pub fn open_ends(self) -> impl Iterator<Item = i64> {
        [1, -1].into_iter().filter(move |&sign| self.end(sign).is_none())
    }

    pub fn contains(self, state: i64) -> bool {
        self.low.is_none_or(|low| low <= state) && self.high.is_none_or(|high| state <= high)
    }

    /// Its states, with the ends of another range in place of those that are missing.
    pub fn cut_to(self, bounds: &RangeInclusive<i64>) -> RangeInclusive<i64> {
        self.low.unwrap_or(*bounds.start())..=self.high.unwrap_or(*bounds.end())
    }
}
