//! Hitting and returning on a countable space.

use super::ladder::{Ladder, not_a_ladder};
use super::sums::{self, Amount};
use super::window::Window;
use super::{Defect, state, states, stochastic};
use crate::chain::Value;
use crate::chain::countable::{Countable, Masses, Rows};
use crate::number::Scalar;
use crate::proof::rules::{Argument, Outcome};
use crate::proof::{Checker, Op, Time};
use std::collections::BTreeSet;

/// A chain on its way to a finite set of states.
#[derive(Clone, Debug)]
pub struct Passage {
    pub rows: Rows,
    pub time: Time,
    pub goals: BTreeSet<i64>,
    pub ladder: Option<Ladder>,
}

/// What lies between a state and the goals.
#[derive(Clone, Debug)]
pub enum Route {
    Arrived,
    /// Finitely many states are in reach before a goal.
    Confined(Window),
    /// No goal is in reach; if there is any, this state cannot move towards it in this direction.
    Blocked(Option<(i64, i64)>),
    /// A birth–death chain can step from here to `goal`, and go on for ever in the direction `sign`,
    /// where no goal lies. Once at `base`, it never gets further from the goal.
    Walk {
        goal: i64,
        base: i64,
        sign: i64,
    },
    /// A run can go up for ever, and every goal lies below it.
    Run,
}

impl Passage {
    pub fn new(cx: &mut Checker, rows: Rows, time: Time, goals: BTreeSet<i64>) -> Outcome<Self> {
        Ok(Self { ladder: Ladder::find(cx, &rows)?, rows, time, goals })
    }

    pub fn ladder(&self) -> Outcome<&Ladder> {
        self.ladder.as_ref().map_or_else(not_a_ladder, Ok)
    }

    /// The moves that lead away from a state, with their positive entries.
    pub fn moves(&self, cx: &mut Checker, from: i64) -> Outcome<Vec<(i64, Scalar)>> {
        let mut moves = Vec::new();
        for (to, entry) in self.rows.row(from, cx.budget)? {
            if to != from && !cx.is_zero(&entry)? {
                moves.push((to, entry));
            }
        }
        Ok(moves)
    }

    pub fn route(&self, cx: &mut Checker, from: i64) -> Outcome<Route> {
        if self.goals.contains(&from) {
            return Ok(Route::Arrived);
        }
        let core = self.ladder.as_ref().map_or(self.rows.states(), |ladder| ladder.core.clone());
        let marks = || self.goals.iter().chain([core.start(), core.end(), &from]).copied();
        let margin = self.rows.longest_step();
        let near = marks().fold(from, i64::min) - margin..=marks().fold(from, i64::max) + margin;
        cx.budget.allow_states((near.end() - near.start()) as u64)?;
        let window = Window::explore(cx, self.time, (from, &BTreeSet::new()), |cx, state, _| {
            if self.goals.contains(&state) || !near.contains(&state) {
                return Ok(None);
            }
            let stay = (state, self.rows.entry(state, state, cx.budget)?);
            Ok(Some(self.moves(cx, state)?.into_iter().chain([stay]).collect()))
        })?;
        let Some(far) = window.stops.iter().find(|state| !near.contains(state)) else {
            return Ok(Route::Confined(window));
        };
        let (ladder, sign) = (self.ladder()?, (far - from).signum());
        let goal = if sign > 0 { self.goals.last() } else { self.goals.first() };
        let Some(&goal) = goal else { return Ok(Route::Blocked(None)) };
        if ladder.falls {
            return Ok(Route::Run);
        }
        let way = || (0..sign * (from - goal)).map(|steps| from - sign * steps);
        Ok(match way().find(|&state| !ladder.can(state, -sign)) {
            Some(state) => Route::Blocked(Some((state, -sign))),
            None => {
                let base = way().find(|&state| !ladder.can(state, sign)).unwrap_or(goal);
                Route::Walk { goal, base, sign }
            }
        })
    }

    /// The chance of reaching a goal. One that is not found lies strictly between 0 and 1.
    pub fn chance(&self, cx: &mut Checker, from: i64) -> Outcome<Amount> {
        Ok(match self.route(cx, from)? {
            Route::Arrived => Scalar::ONE.into(),
            Route::Blocked(_) => Scalar::ZERO.into(),
            Route::Confined(window) => {
                self.in_window(cx, &Op::HittingProbability, &window, from)?
            }
            Route::Walk { base, sign, .. } => {
                let odds = self.ladder()?.odds(cx, base, sign)?;
                match sums::amount(cx, &odds)? {
                    Amount::Exact(total) => {
                        let near =
                            cx.total(terms_before(cx, &odds, base, from)?.into_iter().map(Ok))?;
                        cx.add(&Scalar::ONE, &-&sums::quotient(cx, &near, &total)?)?.into()
                    }
                    Amount::Unknown => Amount::Unknown,
                    Amount::Infinite => Scalar::ONE.into(),
                }
            }
            Route::Run => match self.chance(cx, self.rows.first)? {
                Amount::Exact(afresh) if !cx.is_zero(&afresh)? => {
                    self.run_ends(cx, from)?.times(cx, &afresh)?
                }
                never => never,
            },
        })
    }

    /// The chance that a run which can go up for ever ends.
    pub fn run_ends(&self, cx: &mut Checker, from: i64) -> Outcome<Amount> {
        let ladder = self.ladder()?;
        if !ladder.escapes(cx, from, 1)? {
            return Ok(Scalar::ONE.into());
        }
        let endings = ladder.endings(cx, from)?;
        sums::amount(cx, &endings)
    }

    /// The mean time to reach a goal, which is infinite unless that is certain.
    pub fn duration(&self, cx: &mut Checker, from: i64) -> Outcome<Amount> {
        let (base, sign, goal) = match self.route(cx, from)? {
            Route::Arrived => return Ok(Scalar::ZERO.into()),
            Route::Blocked(_) => return Ok(Amount::Infinite),
            Route::Confined(window) => return self.in_window(cx, &Op::HittingTime, &window, from),
            Route::Walk { goal, base, sign } => (base, sign, Some(goal)),
            Route::Run => (from, 1, None),
        };
        let ladder = self.ladder()?;
        if ladder.escapes(cx, base, sign)? {
            return Ok(Amount::Infinite);
        }
        let stays = ladder.stays(cx, from, sign)?;
        match (sums::amount(cx, &stays)?, goal) {
            (first, None) => {
                let afresh = self.duration(cx, self.rows.first)?;
                first.plus(cx, &afresh)
            }
            (Amount::Exact(first), Some(goal)) => {
                Ok(cx.total(self.crossings(cx, from, goal, first)?.into_iter().map(Ok))?.into())
            }
            (first, _) => Ok(first),
        }
    }

    /// The mean time of each step from a state to the goal, given that of the first.
    pub fn crossings(
        &self,
        cx: &Checker,
        from: i64,
        goal: i64,
        first: Scalar,
    ) -> Outcome<Vec<Scalar>> {
        let (ladder, sign, mut times) = (self.ladder()?, (from - goal).signum(), vec![first]);
        for state in (1..sign * (from - goal)).map(|steps| from - sign * steps) {
            let detour = cx.multiply(&ladder.entry(cx, state, sign)?, &times[times.len() - 1])?;
            let time = sums::quotient(
                cx,
                &cx.add(&Scalar::ONE, &detour)?,
                &ladder.entry(cx, state, -sign)?,
            )?;
            cx.budget.allow_bytes(time.bytes() * times.len() as u64)?;
            times.push(time);
        }
        Ok(times)
    }

    /// The goals that a window holds, as a set.
    pub fn goals_in(&self, window: &Window) -> Value {
        let goals = window.stops.iter().filter(|state| self.goals.contains(state));
        Value::Set(goals.map(|&goal| goal.into()).collect())
    }

    fn in_window(&self, cx: &mut Checker, op: &Op, window: &Window, from: i64) -> Outcome<Amount> {
        cx.on_space(&window.space, |cx| {
            let by_start = cx.apply(op, &[&window.chain, &self.goals_in(window).into()])?;
            let found = cx.apply(&Op::StartingAt, &[&by_start, &from.into()])?;
            match found.value() {
                Value::Infinity => Ok(Amount::Infinite),
                _ => found.number().map(Amount::Exact),
            }
        })
    }

    /// [`Passage::duration`] if `is_time`, and else [`Passage::chance`].
    pub fn find(&self, cx: &mut Checker, from: i64, is_time: bool) -> Outcome<Amount> {
        if is_time { self.duration(cx, from) } else { self.chance(cx, from) }
    }

    /// The same, counting arrival only after the first step, or with rates after the first jump.
    pub fn find_later(&self, cx: &mut Checker, from: i64, is_time: bool) -> Outcome<Amount> {
        if !self.goals.contains(&from) {
            return self.find(cx, from, is_time);
        }
        let (stay, moves) = (self.rows.entry(from, from, cx.budget)?, self.moves(cx, from)?);
        let mut total = Amount::from(match (self.time, is_time) {
            // There is no first jump.
            (Time::Continuous, true) if moves.is_empty() => return Ok(Amount::Infinite),
            (Time::Continuous, false) if moves.is_empty() => return Ok(Scalar::ZERO.into()),
            (_, true) => Scalar::ONE,
            (Time::Continuous, false) => Scalar::ZERO,
            (Time::Steps, false) => stay.clone(),
        });
        for (to, entry) in moves {
            total = self.find(cx, to, is_time)?.times(cx, &entry)?.plus(cx, &total)?;
        }
        match self.time {
            Time::Steps => Ok(total),
            Time::Continuous => total.times(cx, &sums::quotient(cx, &Scalar::ONE, &-&stay)?),
        }
    }

    /// A chance or a mean time as a value.
    pub fn value(&self, amount: Amount, is_time: bool) -> Value {
        match amount {
            Amount::Exact(number) => number.into(),
            Amount::Infinite => Value::Infinity,
            Amount::Unknown => {
                let line = self.rows.line.clone();
                Countable::Unsummed { line, above: Some(0), below: (!is_time).then_some(1) }.into()
            }
        }
    }
}

/// The terms of a series from its first state up to another, without that one's.
pub fn terms_before(cx: &Checker, series: &Masses, first: i64, end: i64) -> Outcome<Vec<Scalar>> {
    let (longer, sign) = (series.extended(end..=end, cx.budget)?, (end - first).signum());
    let term = |steps| Ok(longer.weight(first + sign * steps, cx.budget)?);
    (0..sign * (end - first)).map(term).collect()
}

/// `[K, from, to]` for hitting, and `[K, s]` for a return.
pub fn hitting(cx: &mut Checker, op: &Op, x: &[Argument]) -> Outcome {
    let rows = stochastic::chain_rows(cx, &x[0], x[0].time())?;
    let is_return = matches!(op, Op::ReturnProbability | Op::ReturnTime);
    let (from, goals) = match (&x[1..], is_return) {
        ([s], true) => state(&rows.line, s).map(|s| (s, [s].into()))?,
        ([from, to], false) if !from.is_countable() && !to.is_countable() => {
            (state(&rows.line, from)?, states(&rows.line, to)?)
        }
        _ => return Err(Defect::NeedsStart.into()),
    };
    let passage = Passage::new(cx, rows, x[0].time(), goals)?;
    let is_time = matches!(op, Op::HittingTime | Op::ReturnTime);
    // A return is that of the jump chain, in which an absorbing state stays put.
    if is_return && passage.time == Time::Continuous && passage.moves(cx, from)?.is_empty() {
        return if is_time { Err(Defect::Absorbing(from).into()) } else { Ok(1.into()) };
    }
    let find = if is_return { Passage::find_later } else { Passage::find };
    Ok(passage.value(find(&passage, cx, from, is_time)?, is_time).into())
}
