//! The finite part of a countable chain that a question can see, so that the finite rules answer it.

use super::{state, stochastic};
use crate::chain::countable::Rows;
use crate::chain::{MatrixBuilder, Shape, State, StateSpace, Value};
use crate::number::Scalar;
use crate::proof::rules::{Argument, Outcome};
use crate::proof::{Checker, Fact, Op, Time};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

type Row = BTreeMap<i64, Scalar>;

/// A chain on finitely many states, which moves as the countable one does until it meets a stop.
#[derive(Clone, Debug)]
pub struct Window {
    /// Rising.
    pub states: Vec<i64>,
    /// The absorbing states that stand for states with moves of their own.
    pub stops: Vec<i64>,
    pub space: StateSpace,
    pub chain: Fact,
}

impl Window {
    /// The states in reach of one, and some `others` that need not be. `row` gives the moves of a
    /// state that so many moves first lead to, unless the chain stops there.
    pub fn explore(
        cx: &mut Checker,
        time: Time,
        (from, others): (i64, &BTreeSet<i64>),
        mut row: impl FnMut(&mut Checker, i64, u64) -> Outcome<Option<Row>>,
    ) -> Outcome<Self> {
        let (mut rows, mut bytes) = (BTreeMap::from([(from, None)]), 0);
        let mut pending = VecDeque::from([(from, 0)]);
        while let Some((state, moves)) = pending.pop_front() {
            let Some(row) = row(cx, state, moves)? else { continue };
            for (&to, entry) in &row {
                bytes += 100 + entry.bytes();
                rows.entry(to).or_insert_with(|| {
                    pending.push_back((to, moves + 1));
                    None
                });
            }
            cx.budget.allow_states(rows.len() as u64)?;
            cx.budget.allow_bytes(bytes)?;
            rows.insert(state, Some(row));
        }
        cx.budget.spend(bytes + 100 * others.len() as u64)?;
        for &state in others {
            rows.entry(state).or_insert(None);
        }
        let states: Vec<_> = rows.keys().copied().collect();
        let (mut builder, mut stops) = (MatrixBuilder::default(), Vec::new());
        for (from, row) in rows {
            let row = row.unwrap_or_else(|| {
                stops.push(from);
                Row::from([(from, time.row_total().into())])
            });
            for (to, entry) in row {
                builder.push(states.partition_point(|&state| state < to) as State, entry);
            }
            builder.end_row();
        }
        let shape = Shape::Listed(states.iter().map(|&state| state.into()).collect());
        let space = StateSpace::new(shape, cx.budget)?;
        Ok(Self { states, stops, space, chain: Fact::Chain(time, builder.finish().into()) })
    }

    /// The chain on a half-line, until it is above a state.
    pub fn up_to(
        cx: &mut Checker,
        (rows, time): (&Rows, Time),
        start: (i64, &BTreeSet<i64>),
        ceiling: i64,
    ) -> Outcome<Self> {
        Self::explore(cx, time, start, |cx, state, _| {
            Ok((state <= ceiling).then(|| rows.row(state, cx.budget)).transpose()?)
        })
    }

    /// All that so many moves from a state can show.
    pub fn within(
        cx: &mut Checker,
        (rows, time): (&Rows, Time),
        start: (i64, &BTreeSet<i64>),
        most: u64,
    ) -> Outcome<Self> {
        Self::explore(cx, time, start, |cx, state, moves| {
            Ok((moves < most).then(|| rows.row(state, cx.budget)).transpose()?)
        })
    }
}

/// An entry of Kⁿ.
pub fn power_entry(cx: &mut Checker, x: &[Argument]) -> Outcome {
    let rows = stochastic::chain_rows(cx, &x[0], Time::Steps)?;
    let steps = u64::try_from(x[1].natural()?).unwrap_or(u64::MAX);
    let (from, to) = (state(&rows.line, &x[2])?, state(&rows.line, &x[3])?);
    cx.budget.allow_work(steps.saturating_mul(steps))?;
    let window = Window::within(cx, (&rows, Time::Steps), (from, &[to].into()), steps)?;
    cx.on_space(&window.space, |cx| {
        let start = cx.apply(&Op::Point, &[&Value::from(from).into()])?;
        let law = cx.apply(&Op::Evolve, &[&start, &window.chain, x[1].fact])?;
        cx.apply(&Op::Entry, &[&law, &Value::from(to).into()])
    })
}
