//! Chains on the integers: a stretch of states listed one by one, and a formula for each tail.

use super::ranges::Range;
use crate::limits::Budget;
use crate::number::Scalar;
use crate::number::symbolic::{NoValue, Variable};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The integers from `start` on, or all of them, with the variable that ranges over them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    pub variable: Variable,
    pub start: Option<i64>,
}

/// The states from one on, upwards or downwards.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tail {
    pub variable: Variable,
    pub from: i64,
    /// 1 or −1: the step that leads outwards.
    pub sign: i64,
}

/// States on which every guard is settled: a tail, or the middle of a range that ends near a size N.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub tail: Tail,
    pub end: Option<End>,
}

/// The last state of a stretch is N + `offset`, for each of these sizes N.
#[derive(Clone, Debug)]
pub struct End {
    pub sizes: Tail,
    pub offset: i64,
}

/// Something for each state of a line.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piecewise<T> {
    pub line: Line,
    /// The state of the first listed item: the start of the line, if it has one.
    pub first: i64,
    /// At least one.
    pub listed: Vec<T>,
    /// Formulas in the line's variable, in the order of [`Line::signs`].
    pub tails: Vec<T>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Destination {
    /// This far from the state that is left. Only tails use it.
    Step(i64),
    /// In a tail, this is a listed state.
    Fixed(i64),
}

/// The moves out of a state.
pub type Moves = BTreeMap<Destination, Scalar>;

pub type Rows = Piecewise<Moves>;

/// Listed weights. A tail holds the ratio of each weight to the one before it, going outwards.
pub type Masses = Piecewise<Scalar>;

/// A value that belongs to a countable space. Only the first two kinds can be written down; a
/// proof rule makes the others.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Countable {
    Rows(Rows),
    Masses(Masses),
    /// Its weights have a finite, positive sum, which is 1 if it is `normalized`.
    Distribution {
        masses: Masses,
        normalized: bool,
    },
    /// Infinitely many states, as rising ranges with gaps between them.
    States {
        line: Line,
        ranges: Vec<Range>,
    },
    /// The finite sum of a series, of which only this is known: it lies strictly within these ends.
    Unsummed {
        line: Line,
        above: Option<i64>,
        below: Option<i64>,
    },
}

impl Line {
    /// No state lies further from 0, so that sums of states and steps cannot overflow.
    pub const FARTHEST: i64 = 1 << 48;
    pub const LONGEST_STEP: i64 = 256;

    /// The directions in which the line never ends.
    pub fn signs(&self) -> &'static [i64] {
        if self.start.is_some() { &[1] } else { &[1, -1] }
    }

    pub fn contains(&self, state: i64) -> bool {
        (self.start.unwrap_or(-Self::FARTHEST)..=Self::FARTHEST).contains(&state)
    }

    pub fn tail(&self, from: i64, sign: i64) -> Tail {
        Tail { variable: self.variable.clone(), from, sign }
    }
}

impl Tail {
    pub fn contains(&self, state: i64) -> bool {
        self.sign * state >= self.sign * self.from
    }

    /// The state this many steps out from the first.
    pub fn state(&self, steps: i64) -> i64 {
        self.from + self.sign * steps
    }

    /// This tail without its first states.
    pub fn skip(&self, steps: i64) -> Self {
        Self { from: self.state(steps), ..self.clone() }
    }

    /// The part of this tail that lies past a state.
    pub fn past(&self, state: i64) -> Self {
        self.skip((self.sign * (state - self.from) + 1).max(0))
    }

    /// The variable, signed so that it grows along the tail.
    pub fn outwards(&self) -> Scalar {
        &Scalar::from(self.variable.clone()) * &self.sign.into()
    }

    pub fn varies(&self, formula: &Scalar) -> bool {
        formula.parameters().contains(&self.variable)
    }

    /// A formula's value at one state.
    pub fn at(&self, formula: &Scalar, state: i64, budget: &Budget) -> Result<Scalar, NoValue> {
        budget.spend(500)?;
        formula.substitute(&[(self.variable.clone(), state.into())], budget)
    }

    /// A formula's value this many steps further out.
    pub fn shifted(
        &self,
        formula: &Scalar,
        steps: i64,
        budget: &Budget,
    ) -> Result<Scalar, NoValue> {
        let moved = &Scalar::from(self.variable.clone()) + &(self.sign * steps).into();
        formula.substitute(&[(self.variable.clone(), moved)], budget)
    }
}

impl From<Tail> for Stretch {
    fn from(tail: Tail) -> Self {
        Self { tail, end: None }
    }
}

impl Stretch {
    /// This stretch without so many of its first states, of its last ones, and of its sizes.
    pub fn without(&self, [first, last, sizes]: [i64; 3]) -> Self {
        let end = |end: &End| End { sizes: end.sizes.skip(sizes), offset: end.offset - last };
        Self { tail: self.tail.skip(first), end: self.end.as_ref().map(end) }
    }

    /// Whether a formula depends on the state or on the size.
    pub fn varies(&self, formula: &Scalar) -> bool {
        self.tail.varies(formula) || self.end.as_ref().is_some_and(|end| end.sizes.varies(formula))
    }
}

impl<T> Piecewise<T> {
    pub fn states(&self) -> RangeInclusive<i64> {
        self.first..=self.first + self.listed.len() as i64 - 1
    }

    /// The states that are not listed, in one direction, and what holds there.
    pub fn tail(&self, sign: i64) -> (Tail, &T) {
        let (from, place) =
            if sign > 0 { (self.states().end() + 1, 0) } else { (self.first - 1, 1) };
        (self.line.tail(from, sign), &self.tails[place])
    }

    pub fn each_tail(&self) -> impl Iterator<Item = (Tail, &T)> {
        self.line.signs().iter().map(|&sign| self.tail(sign))
    }

    pub fn get(&self, state: i64) -> Option<&T> {
        self.listed.get(usize::try_from(state - self.first).ok()?)
    }

    /// The listed item next to a tail.
    pub fn edge(&self, sign: i64) -> &T {
        &self.listed[if sign > 0 { self.listed.len() - 1 } else { 0 }]
    }
}

impl Destination {
    pub fn leaving(self, state: i64) -> i64 {
        match self {
            Self::Step(step) => state + step,
            Self::Fixed(to) => to,
        }
    }
}

impl Rows {
    /// The moves out of a state of the line, by destination.
    pub fn row(&self, state: i64, budget: &Budget) -> Result<BTreeMap<i64, Scalar>, NoValue> {
        let (tail, formulas) = self.tail(if state < self.first { -1 } else { 1 });
        let mut row = BTreeMap::new();
        for (to, formula) in self.get(state).unwrap_or(formulas) {
            let entry = row.entry(to.leaving(state)).or_insert(Scalar::ZERO);
            *entry = &*entry + &tail.at(formula, state, budget)?;
        }
        row.retain(|_, entry| !entry.is_zero());
        Ok(row)
    }

    pub fn entry(&self, from: i64, to: i64, budget: &Budget) -> Result<Scalar, NoValue> {
        Ok(self.row(from, budget)?.remove(&to).unwrap_or(Scalar::ZERO))
    }

    /// The longest step that any tail takes.
    pub fn longest_step(&self) -> i64 {
        let length =
            |to: &Destination| if let Destination::Step(step) = to { step.abs() } else { 0 };
        self.tails.iter().flat_map(Moves::keys).map(length).max().unwrap_or(0)
    }
}

impl Masses {
    /// The weights of the states in a range of the line, and of those between it and the listed ones.
    pub fn extended(&self, range: RangeInclusive<i64>, budget: &Budget) -> Result<Self, NoValue> {
        budget.spend(10 * self.listed.len() as u64)?;
        let (mut extended, mut bytes) = (self.clone(), 0);
        for (tail, ratio) in self.each_tail() {
            let end = if tail.sign > 0 { *range.end() } else { *range.start() };
            let count = tail.sign * (end - tail.from) + 1;
            budget.allow_states(count.max(0) as u64)?;
            let mut weights = vec![self.edge(tail.sign).clone()];
            for step in 0..count {
                let (last, ratio) =
                    (&weights[step as usize], tail.at(ratio, tail.state(step), budget)?);
                budget.spend(last.cost_with(&ratio))?;
                budget.allow_bits(last.bits())?;
                bytes += last.bytes();
                budget.allow_bytes(bytes)?;
                weights.push(last * &ratio);
            }
            if tail.sign > 0 {
                extended.listed.extend(weights.drain(1..));
            } else {
                extended.first -= count.max(0);
                extended.listed.splice(..0, weights.drain(1..).rev());
            }
        }
        Ok(extended)
    }

    /// The weight of one state of the line.
    pub fn weight(&self, state: i64, budget: &Budget) -> Result<Scalar, NoValue> {
        match self.get(state) {
            Some(weight) => Ok(weight.clone()),
            None => Ok(self
                .extended(state..=state, budget)?
                .get(state)
                .expect("it is listed now")
                .clone()),
        }
    }

    /// π(k + to)/π(k + from) as a formula in k, counting steps outwards along a tail.
    pub fn growth(
        &self,
        sign: i64,
        from: i64,
        to: i64,
        budget: &Budget,
    ) -> Result<Scalar, NoValue> {
        let (tail, ratio) = self.tail(sign);
        (from + 1..=to).try_fold(Scalar::ONE, |product, step| {
            let factor = tail.shifted(ratio, step, budget)?;
            budget.spend(product.cost_with(&factor))?;
            Ok(&product * &factor)
        })
    }
}

impl Countable {
    pub fn rows(&self) -> Option<&Rows> {
        match self {
            Self::Rows(rows) => Some(rows),
            _ => None,
        }
    }

    pub fn masses(&self) -> Option<&Masses> {
        match self {
            Self::Masses(masses) | Self::Distribution { masses, .. } => Some(masses),
            _ => None,
        }
    }

    pub fn line(&self) -> &Line {
        match self {
            Self::Rows(rows) => &rows.line,
            Self::Masses(masses) | Self::Distribution { masses, .. } => &masses.line,
            Self::States { line, .. } | Self::Unsummed { line, .. } => line,
        }
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Scalar> {
        let moves = self.rows().into_iter().flat_map(|rows| rows.listed.iter().chain(&rows.tails));
        let masses =
            self.masses().into_iter().flat_map(|masses| masses.listed.iter().chain(&masses.tails));
        moves.flat_map(Moves::values).chain(masses)
    }

    /// The same kind of value with each formula replaced.
    pub fn map_formulas<E>(
        &self,
        mut new: impl FnMut(&Scalar) -> Result<Scalar, E>,
    ) -> Result<Self, E> {
        let mut changed = self.clone();
        match &mut changed {
            Self::Rows(rows) => {
                for moves in rows.listed.iter_mut().chain(&mut rows.tails) {
                    *moves = map_moves(moves, &mut new)?;
                }
            }
            Self::Masses(masses) | Self::Distribution { masses, .. } => {
                for formula in masses.listed.iter_mut().chain(&mut masses.tails) {
                    *formula = new(formula)?;
                }
            }
            Self::States { .. } | Self::Unsummed { .. } => {}
        }
        Ok(changed)
    }
}

/// Replaces each chance, and drops the moves whose chance becomes 0.
pub fn map_moves<E>(
    moves: &Moves,
    mut new: impl FnMut(&Scalar) -> Result<Scalar, E>,
) -> Result<Moves, E> {
    let moves = moves.iter().map(|(&to, formula)| Ok((to, new(formula)?)));
    moves.filter(|entry| !entry.as_ref().is_ok_and(|(_, formula)| formula.is_zero())).collect()
}
