//! Chains that climb by one step at a time: birth–death chains, and success runs.

use super::sums::{self, Convergence};
use super::undecided;
use crate::chain::countable::{Destination, Line, Masses, Moves, Rows, Tail};
use crate::number::{Scalar, Signs};
use crate::proof::Checker;
use crate::proof::rules::Outcome;
use std::ops::RangeInclusive;

/// A chain with one move up from each state and one back, of which it is known which are possible.
/// A move is named by its sign. Staying put never matters to the series, which serve both kinds of time.
#[derive(Clone, Debug)]
pub struct Ladder {
    pub rows: Rows,
    /// Whether the move back leads to the first state, and not to the one before.
    pub falls: bool,
    /// The two states at an open end lie in the tail, and have the same moves as all beyond them.
    pub core: RangeInclusive<i64>,
    /// For each state of the core, whether it can move back, and up.
    possible: Vec<[bool; 2]>,
}

/// The entries of a state's moves, seen from a series that runs in one direction.
struct Sides {
    outward: Scalar,
    inward: Scalar,
}

/// Whether each move goes up by one, stays put, or goes back in this way.
fn goes_back_by(rows: &Rows, back: Destination) -> bool {
    let fits = |from: i64, to: i64| to == from || to == from + 1 || to == back.leaving(from);
    let is_listed =
        |(from, moves): (i64, &Moves)| moves.keys().all(|to| fits(from, to.leaving(from)));
    let is_far = |to: &Destination| *to == back || matches!(to, Destination::Step(0 | 1));
    rows.states().zip(&rows.listed).all(is_listed)
        && rows.tails.iter().flat_map(Moves::keys).all(is_far)
}

pub fn is_birth_death(rows: &Rows) -> bool {
    goes_back_by(rows, Destination::Step(-1))
}

pub(super) fn not_a_ladder<T>() -> Outcome<T> {
    Err(undecided(
        "on a countable space this is decided only for birth–death chains, which move by at most 1, and success runs, which go up by 1 or back to the first state",
    ))
}

impl Ladder {
    /// `None` for a chain of any other shape.
    pub fn find(cx: &mut Checker, rows: &Rows) -> Outcome<Option<Self>> {
        let falls = !is_birth_death(rows);
        let runs = |first| goes_back_by(rows, Destination::Fixed(first));
        if falls && !rows.line.start.is_some_and(runs) {
            return Ok(None);
        }
        let (core, possible) = (rows.states(), Vec::new());
        let mut ladder = Self { rows: rows.clone(), falls, core, possible };
        for (mut tail, moves) in rows.each_tail() {
            for formula in [-1, 1].iter().filter_map(|&sign| moves.get(&ladder.destination(sign))) {
                tail = sums::last_sign(cx, &tail, formula)?.0;
            }
            let (low, high) = ladder.core.into_inner();
            ladder.core = low.min(tail.state(1))..=high.max(tail.state(1));
        }
        for from in ladder.core.clone() {
            let row = rows.row(from, cx.budget)?;
            let mut can = |sign| match ladder.neighbour(from, sign) {
                to if to == from => Ok(false),
                to => row.get(&to).map_or(Ok(false), |entry| cx.holds(entry, Signs::Positive)),
            };
            let both = [can(-1)?, can(1)?];
            ladder.possible.push(both);
        }
        Ok(Some(ladder))
    }

    pub fn new(cx: &mut Checker, rows: &Rows) -> Outcome<Self> {
        Self::find(cx, rows)?.map_or_else(not_a_ladder, Ok)
    }

    pub fn destination(&self, sign: i64) -> Destination {
        match self.falls && sign < 0 {
            true => Destination::Fixed(self.rows.first),
            false => Destination::Step(sign),
        }
    }

    pub fn neighbour(&self, state: i64, sign: i64) -> i64 {
        self.destination(sign).leaving(state)
    }

    pub fn can(&self, state: i64, sign: i64) -> bool {
        let (&low, &high) = (self.core.start(), self.core.end());
        self.possible[(state.clamp(low, high) - low) as usize][usize::from(sign > 0)]
    }

    /// The entry of a move: exactly 0 unless it is positive.
    pub fn entry(&self, cx: &Checker, state: i64, sign: i64) -> Outcome<Scalar> {
        match self.can(state, sign) {
            true => Ok(self.rows.entry(state, self.neighbour(state, sign), cx.budget)?),
            false => Ok(Scalar::ZERO),
        }
    }

    /// The states beyond the core.
    pub fn tail(&self, sign: i64) -> Tail {
        let edge = if sign > 0 { self.core.end() } else { self.core.start() };
        self.rows.tail(sign).0.past(*edge)
    }

    /// [`Ladder::entry`] at every state of a tail beyond the core, and at the state before it.
    pub fn formula(&self, tail: &Tail, sign: i64) -> Scalar {
        let formula = self.rows.tail(tail.sign).1.get(&self.destination(sign));
        formula.filter(|_| self.can(tail.from, sign)).cloned().unwrap_or(Scalar::ZERO)
    }

    /// Terms from a state outwards, and 0 on its other side. `ratio` gives each term over the one
    /// before as a fraction, from the moves of both states. Where its top is not 0, nor is its bottom.
    fn series(
        &self,
        cx: &Checker,
        (from, sign): (i64, i64),
        first: Scalar,
        ratio: impl Fn(&Sides, &Sides) -> [Scalar; 2],
    ) -> Outcome<Masses> {
        let tail = self.tail(sign).past(from);
        let count = sign * (tail.from - from);
        cx.budget.allow_states(count as u64)?;
        let at = |state| -> Outcome<_> {
            Ok(Sides {
                outward: self.entry(cx, state, sign)?,
                inward: self.entry(cx, state, -sign)?,
            })
        };
        let factor =
            |last: &Scalar, [top, bottom]: [Scalar; 2]| match last.is_zero() || top.is_zero() {
                true => Ok(Scalar::ZERO),
                false => sums::quotient(cx, &top, &bottom),
            };
        let (mut listed, mut last, mut bytes) = (Vec::new(), first, 0);
        for state in (1..count).map(|steps| from + sign * steps) {
            let next =
                cx.multiply(&last, &factor(&last, ratio(&at(state - sign)?, &at(state)?))?)?;
            bytes += next.bytes();
            cx.budget.allow_bytes(bytes)?;
            listed.push(std::mem::replace(&mut last, next));
        }
        let own = Sides { outward: self.formula(&tail, sign), inward: self.formula(&tail, -sign) };
        let shifted = |formula| tail.shifted(formula, -1, cx.budget);
        let before = Sides { outward: shifted(&own.outward)?, inward: shifted(&own.inward)? };
        let mut tails = vec![factor(&last, ratio(&before, &own))?, Scalar::ZERO];
        listed.push(last);
        if sign < 0 {
            listed.reverse();
            tails.reverse();
        }
        let line = Line { start: None, ..self.rows.line.clone() };
        Ok(Masses { line, first: from.min(tail.state(-1)), listed, tails })
    }

    /// For a birth–death chain that can go outwards from every later state: 1, and then the products
    /// of the odds of stepping inwards. They are the differences of a harmonic function.
    pub fn odds(&self, cx: &Checker, from: i64, sign: i64) -> Outcome<Masses> {
        let ratio = |_: &Sides, own: &Sides| [own.inward.clone(), own.outward.clone()];
        self.series(cx, (from, sign), Scalar::ONE, ratio)
    }

    /// The solution of the balance equations from a state outwards, with this weight there.
    pub fn weights(&self, cx: &Checker, from: i64, sign: i64, first: Scalar) -> Outcome<Masses> {
        let ratio = |before: &Sides, own: &Sides| [before.outward.clone(), self.exit(own)];
        self.series(cx, (from, sign), first, ratio)
    }

    /// What balances the flow into a state from the one before it.
    fn exit(&self, own: &Sides) -> Scalar {
        if self.falls { &own.outward + &own.inward } else { own.inward.clone() }
    }

    /// The mean time spent at each state from `from` outwards, until the chain first moves to a
    /// state before it. A birth–death chain must be certain to do so.
    pub fn stays(&self, cx: &Checker, from: i64, sign: i64) -> Outcome<Masses> {
        let (outward, inward) = (self.entry(cx, from, sign)?, self.entry(cx, from, -sign)?);
        let first = sums::quotient(cx, &Scalar::ONE, &self.exit(&Sides { outward, inward }))?;
        self.weights(cx, from, sign, first)
    }

    /// For a run that can go up for ever: the chance that it ends at each state from `from` on.
    pub fn endings(&self, cx: &Checker, from: i64) -> Outcome<Masses> {
        let mut terms = self.stays(cx, from, 1)?;
        for (state, term) in terms.states().zip(&mut terms.listed) {
            *term = cx.multiply(term, &self.entry(cx, state, -1)?)?;
        }
        let (tail, ratio) = terms.tail(1);
        terms.tails[0] = sums::ratio_with(cx, &tail, ratio, &self.formula(&tail, -1))?;
        Ok(terms)
    }

    /// Whether a chain that can go outwards from every state from `from` on may never come back.
    pub fn escapes(&self, cx: &mut Checker, from: i64, sign: i64) -> Outcome<bool> {
        if self.falls {
            let tail = self.tail(1);
            return Ok(
                Risk::of(cx, &tail, [1, -1].map(|sign| self.formula(&tail, sign)))?.is_summable
            );
        }
        let odds = self.odds(cx, from, sign)?;
        Ok(!matches!(sums::convergence(cx, &odds, sign)?, Convergence::Diverges { .. }))
    }
}

/// The chance q(k) that a run's next move ends it. It may go on for ever exactly if Σ q(k) is finite.
#[derive(Clone, Debug)]
pub struct Risk {
    pub chance: Scalar,
    /// The limit of |k|·q(k), unless it is infinite.
    pub limit: Option<Scalar>,
    /// Whether that limit is 0, so that the rational q(k) falls at least like 1/k².
    pub is_summable: bool,
}

impl Risk {
    /// The first of the two entries is positive on the tail.
    pub fn of(cx: &mut Checker, tail: &Tail, [onward, ending]: [Scalar; 2]) -> Outcome<Self> {
        let chance = sums::quotient(cx, &ending, &cx.add(&onward, &ending)?)?;
        let limit = cx.limit_on(tail, &cx.multiply(&tail.outwards(), &chance)?)?;
        let is_summable = limit.as_ref().map_or(Ok(false), |limit| cx.is_zero(limit))?;
        Ok(Self { chance, limit, is_summable })
    }
}
