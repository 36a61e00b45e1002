//! Chains whose size is a parameter N: each small size state by state, and all the large ones at
//! once, as the states near each end and one formula for those between.

use super::countable::{End, Line, Stretch, Tail};
use crate::number::Scalar;
use crate::number::symbolic::Variable;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The integers from `first` to N + `offset`, with the variable k that ranges over them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Segment {
    pub state: Variable,
    pub first: i64,
    pub size: Variable,
    pub offset: i64,
}

/// A state. For large sizes, the order of sites is that of the states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Site {
    Fixed(i64),
    /// k plus this, where k is any state of the middle.
    Near(i64),
    /// N plus this.
    End(i64),
}

/// For each N from `least` on, the middle is the states from `from` to N + `to`. All others are listed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub segment: Segment,
    /// Not negative, so that k may stand in an exponent.
    pub from: i64,
    pub to: i64,
    pub least: i64,
}

/// Something for each state of all the large sizes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Large<T> {
    pub layout: Layout,
    /// In the order of [`Layout::sites`].
    pub items: Vec<T>,
}

/// Something for each state of each size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BySize<T> {
    pub segment: Segment,
    pub small: BTreeMap<i64, Vec<T>>,
    pub large: Option<Large<T>>,
}

/// The moves out of a state.
pub type Row = BTreeMap<Site, Scalar>;

/// `None` is infinity.
pub type Entry = Option<Scalar>;

/// A matrix or vector for every size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AllSizes {
    Rows(Arc<BySize<Row>>),
    Vector(Values),
}

/// Only a proof rule makes any but plain ones.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Values {
    pub entries: BySize<Entry>,
    pub kind: Kind,
    /// What they are the only solution of. The large sizes may then have no formula.
    pub solve: Option<Problem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Plain,
    /// Those of a distribution.
    Masses,
    /// In proportion to the masses of a distribution.
    Weights,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub rows: Arc<BySize<Row>>,
    /// What each row is proved to sum to.
    pub row_total: i64,
    pub unknown: Unknown,
    /// Whether it stands for more sizes than are listed.
    pub has_large_sizes: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Unknown {
    Stationary,
    Chance(Vec<Site>),
    Time(Vec<Site>),
}

impl Segment {
    /// No larger size is listed, unless it is the only one.
    pub const LARGEST_LISTED: i64 = 300;
    /// No site lies further from 0 or from N.
    pub const FARTHEST: i64 = 1 << 20;

    pub fn states(&self, size: i64) -> RangeInclusive<i64> {
        self.first..=size + self.offset
    }

    /// Whether a site lies between the ends, once the size is large.
    pub fn contains(&self, site: Site) -> bool {
        match site {
            Site::Fixed(state) => (self.first..=Self::FARTHEST).contains(&state),
            Site::Near(step) => (-Line::LONGEST_STEP..=Line::LONGEST_STEP).contains(&step),
            Site::End(offset) => (-Self::FARTHEST..=self.offset).contains(&offset),
        }
    }

    pub fn formula(&self, site: Site) -> Scalar {
        match site {
            Site::Fixed(state) => state.into(),
            Site::Near(step) => &Scalar::from(self.state.clone()) + &step.into(),
            Site::End(offset) => &Scalar::from(self.size.clone()) + &offset.into(),
        }
    }

    /// The site that a formula is, whether or not it is a state.
    pub fn site(&self, formula: &Scalar) -> Option<Site> {
        [Site::Fixed(0), Site::Near(0), Site::End(0)].into_iter().find_map(|origin| {
            let distance = (formula - &self.formula(origin)).as_i64()?;
            (distance.unsigned_abs() <= Self::FARTHEST as u64).then(|| origin.moved(distance))
        })
    }

    /// The layout that lists the fewest states.
    pub fn whole(&self) -> Layout {
        Layout { segment: self.clone(), from: self.first.max(0), to: self.offset, least: 0 }
    }

    pub fn varies(&self, formula: &Scalar) -> bool {
        formula.parameters().contains(&self.state)
    }
}

impl Site {
    /// The general state of the middle.
    pub const MIDDLE: Self = Self::Near(0);

    pub fn moved(self, step: i64) -> Self {
        match self {
            Self::Fixed(state) => Self::Fixed(state + step),
            Self::Near(own) => Self::Near(own + step),
            Self::End(offset) => Self::End(offset + step),
        }
    }

    /// Where a move of the middle's row leads, if it is made from another site.
    pub fn leaving(self, from: Self) -> Self {
        if let Self::Near(step) = self { from.moved(step) } else { self }
    }

    pub fn is_near(self) -> bool {
        matches!(self, Self::Near(_))
    }

    /// The state at one size, where k is `middle`.
    pub fn state(self, size: i64, middle: i64) -> i64 {
        match self {
            Self::Fixed(state) => state,
            Self::Near(step) => middle + step,
            Self::End(offset) => size + offset,
        }
    }
}

impl Layout {
    /// The listed states near the first, the middle, and those near the last.
    pub fn sites(&self) -> impl Iterator<Item = Site> + use<> {
        let (low, high) = (self.segment.first..self.from, self.to + 1..=self.segment.offset);
        low.map(Site::Fixed).chain([Site::MIDDLE]).chain(high.map(Site::End))
    }

    pub fn listed(&self) -> impl Iterator<Item = Site> + use<> {
        self.sites().filter(|site| !site.is_near())
    }

    /// The place among [`Layout::sites`] of a state, or of the middle if that holds it.
    pub fn place(&self, site: Site) -> usize {
        let middle = self.from - self.segment.first;
        (match site {
            Site::Fixed(state) => middle.min(state - self.segment.first),
            Site::Near(_) => middle,
            Site::End(offset) => middle + (offset - self.to).max(0),
        }) as usize
    }

    pub fn lists(&self, site: Site) -> bool {
        self.place(site) != self.place(Site::MIDDLE)
    }

    /// The first and last states of the middle.
    pub fn edges(&self) -> [Site; 2] {
        [Site::Fixed(self.from), Site::End(self.to)]
    }

    /// This layout, with its middle at least `margin` states inside that of another.
    pub fn within(mut self, other: &Self, margin: i64) -> Self {
        self.from = self.from.max(other.from + margin);
        self.to = self.to.min(other.to - margin);
        self.least = self.least.max(other.least);
        self
    }

    /// This layout, with these sites listed and the middle more than `margin` states from them.
    pub fn listing(mut self, sites: impl IntoIterator<Item = Site>, margin: i64) -> Self {
        for site in sites {
            match site {
                Site::Fixed(state) => self.from = self.from.max(state + margin + 1),
                Site::Near(_) => {}
                Site::End(offset) => self.to = self.to.min(offset - margin - 1),
            }
        }
        self
    }

    /// This layout, for sizes so large that the middle is not empty, that no listed or named site
    /// is another's state, and that `reach` steps from one do not lead past the middle.
    pub fn spaced(mut self, named: impl IntoIterator<Item = Site>, reach: i64) -> Self {
        let wide = self.clone().listing(named, 0);
        let across = (wide.from - self.to).max(self.from - wide.to) + (reach - 1).max(0);
        self.least = self.least.max(across).max(wide.from - wide.to - 1);
        self
    }

    pub fn sizes(&self) -> Tail {
        Tail { variable: self.segment.size.clone(), from: self.least, sign: 1 }
    }

    pub fn middle(&self) -> Stretch {
        let tail = Tail { variable: self.segment.state.clone(), from: self.from, sign: 1 };
        Stretch { tail, end: Some(End { sizes: self.sizes(), offset: self.to }) }
    }

    /// This layout with a part of its middle.
    pub fn narrowed_to(&self, part: &Stretch) -> Self {
        let end = part.end.as_ref().expect("a part of the middle has an end");
        Self { from: part.tail.from, to: end.offset, least: end.sizes.from, ..self.clone() }
    }
}

impl<T> Large<T> {
    pub fn middle(&self) -> &T {
        &self.items[self.layout.place(Site::MIDDLE)]
    }
}

impl Large<Row> {
    pub fn longest_step(&self) -> i64 {
        let length = |to: &Site| if let Site::Near(step) = to { step.abs() } else { 0 };
        self.middle().keys().map(length).max().unwrap_or(0)
    }

    /// The states that the whole middle can move to.
    pub fn hubs(&self) -> impl Iterator<Item = Site> {
        self.middle().keys().copied().filter(|to| !to.is_near())
    }

    /// Every destination that is no step.
    pub fn named(&self) -> impl Iterator<Item = Site> {
        self.items.iter().flat_map(Row::keys).copied().filter(|to| !to.is_near())
    }
}

impl<T> BySize<T> {
    pub fn items(&self) -> impl Iterator<Item = &T> {
        self.small.values().flatten().chain(self.large.iter().flat_map(|large| &large.items))
    }
}

impl AllSizes {
    pub fn plain(entries: BySize<Entry>) -> Self {
        Self::Vector(Values { entries, kind: Kind::Plain, solve: None })
    }

    pub fn rows(&self) -> Option<&Arc<BySize<Row>>> {
        if let Self::Rows(rows) = self { Some(rows) } else { None }
    }

    pub fn values(&self) -> Option<&Values> {
        if let Self::Vector(values) = self { Some(values) } else { None }
    }

    pub fn segment(&self) -> &Segment {
        match self {
            Self::Rows(rows) => &rows.segment,
            Self::Vector(values) => &values.entries.segment,
        }
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Scalar> {
        let solved = self.values().and_then(|values| Some(&values.solve.as_ref()?.rows));
        let moves = self.rows().or(solved).into_iter().flat_map(|rows| rows.items());
        let entries = self.values().into_iter().flat_map(|values| values.entries.items());
        moves.flat_map(Row::values).chain(entries.flatten())
    }
}
