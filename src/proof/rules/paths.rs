//! Paths: their probability, and how uniform draws produce them.

use super::Outcome;
use super::arguments::{Argument, state};
use crate::chain::{Matrix, MatrixBuilder, State, Value};
use crate::number::{Scalar, Signs};
use crate::proof::{Checker, Fact, Fault, Op};
use itertools::Itertools;
use std::borrow::Borrow;

pub fn path_probability(cx: &mut Checker, k: &Argument, mu: &Argument, path: &Argument) -> Outcome {
    let (kernel, mu) = (k.kernel(cx)?, mu.distribution(cx)?);
    let states =
        path.sequence()?.iter().map(|item| state(cx, item)).collect::<Outcome<Vec<_>>>()?;
    let &start = states.first().ok_or_else(|| path.expected("a path of at least one state"))?;
    let step = |chance, pair: &[State]| cx.multiply(&chance, kernel.get(pair[0], pair[1]));
    Ok(states.windows(2).try_fold(mu.get(start), step)?.into())
}

/// The state whose interval, open on the left and closed on the right, holds the draw.
fn pick(
    cx: &mut Checker,
    law: impl Iterator<Item = (State, impl Borrow<Scalar>)>,
    draws: &Argument,
    draw: &Value,
) -> Outcome<State> {
    let (z, mut right) = (draws.number_in(draw)?, Scalar::ZERO);
    if cx.holds(&z, Signs::Positive)? {
        for (state, chance) in law {
            right = cx.add(&right, chance.borrow())?;
            if cx.compare(&z, Signs::NonPositive, &right)? {
                return Ok(state);
            }
        }
    }
    Err(draws.expected_part("a draw z with 0 < z <= 1", draw))
}

pub fn update(cx: &mut Checker, k: &Argument, s: &Argument, z: &Argument) -> Outcome {
    let (kernel, from) = (k.kernel(cx)?, s.state(cx)?);
    let next = pick(cx, kernel.row(from), z, &z.value())?;
    Ok(cx.space.value(next).into())
}

pub fn trajectory(cx: &mut Checker, k: &Argument, mu: &Argument, draws: &Argument) -> Outcome {
    let (kernel, mu) = (k.kernel(cx)?, mu.distribution(cx)?);
    let mut path = Vec::new();
    for draw in draws.sequence()?.iter() {
        let next = match path.last() {
            None => pick(cx, mu.states().map(|state| (state, mu.get(state))), draws, draw)?,
            Some(&from) => pick(cx, kernel.row(from), draws, draw)?,
        };
        path.push(next);
    }
    cx.budget.allow_bytes(cx.space.value(0).bytes().saturating_mul(path.len() as u64))?;
    Ok(Value::Sequence(path.into_iter().map(|state| cx.space.value(state)).collect()).into())
}

/// How often each move is made within one of these paths.
pub fn move_counts(cx: &Checker, paths: &[&Fact]) -> Outcome<Matrix> {
    let mut moves = Vec::new();
    for (place, &fact) in paths.iter().enumerate() {
        let path = Argument { place, fact }.sequence()?;
        cx.budget.spend(60 * path.len() as u64 + path.iter().map(Value::bytes).sum::<u64>())?;
        cx.budget.allow_bytes(8 * (moves.len() + path.len()) as u64)?;
        let states = path.iter().map(|item| state(cx, item)).collect::<Outcome<Vec<_>>>()?;
        moves.extend(states.into_iter().tuple_windows::<(_, _)>());
    }
    cx.budget.spend(10 * cx.space.len() as u64)?;
    moves.sort_unstable();
    let (mut counts, mut moves) =
        (MatrixBuilder::default(), moves.into_iter().dedup_with_count().peekable());
    for from in cx.space.states() {
        while let Some((count, (_, to))) = moves.next_if(|(_, made)| made.0 == from) {
            counts.push(to, (count as i64).into());
        }
        counts.end_row();
    }
    Ok(counts.finish())
}

/// The likelihood is greatest where each row is in proportion to its counts.
pub fn fit(cx: &mut Checker, paths: &[Argument]) -> Outcome {
    let counts = move_counts(cx, &paths.iter().map(|path| path.fact).collect_vec())?;
    cx.apply(&Op::Normalize, &[&counts.into()]).map_err(|fault| match fault {
        Fault::NoWeight { row: Some(state) } => Fault::NeverLeft(state),
        other => other,
    })
}
