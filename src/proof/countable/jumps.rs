//! The kernels that are made from countable rates.

use super::{Defect, stochastic, sums};
use crate::chain::countable::{Countable, Destination, Moves, Rows, map_moves};
use crate::number::{Scalar, Signs};
use crate::proof::rules::{Argument, Outcome};
use crate::proof::{Checker, Fact, Time};

const STAY: Destination = Destination::Step(0);

/// The total rate at which a state is left, given its moves and the one that stays.
fn leaving(moves: &Moves, stay: Destination) -> Scalar {
    moves.get(&stay).map_or(Scalar::ZERO, |entry| -entry)
}

/// Each row of rates over its total. An absorbing state stays put.
pub fn jump_chain(cx: &mut Checker, q: &Argument) -> Outcome {
    let rates = stochastic::chain_rows(cx, q, Time::Continuous)?;
    let shares = |cx: &Checker, mut moves: Moves, stay, is_left: bool| -> Outcome<Moves> {
        let total = leaving(&moves, stay);
        moves.remove(&stay);
        match is_left {
            true => map_moves(&moves, |rate| sums::quotient(cx, rate, &total)),
            false => Ok([(stay, Scalar::ONE)].into()),
        }
    };
    let (mut first, mut last, mut tails) = (rates.first, *rates.states().end(), Vec::new());
    for (tail, moves) in rates.each_tail() {
        let (far, signs) = sums::last_sign(cx, &tail, &leaving(moves, STAY))?;
        (first, last) = (first.min(far.state(-1)), last.max(far.state(-1)));
        tails.push(shares(cx, moves.clone(), STAY, signs == Signs::Positive)?);
    }
    let mut listed = Vec::new();
    for from in first..=last {
        let row = rates.row(from, cx.budget)?.into_iter();
        let moves: Moves = row.map(|(to, rate)| (Destination::Fixed(to), rate)).collect();
        let (stay, bytes) = (Destination::Fixed(from), 100 * moves.len() * listed.len());
        cx.budget.allow_bytes(bytes as u64)?;
        let is_left = !cx.is_zero(&leaving(&moves, stay))?;
        listed.push(shares(cx, moves, stay, is_left)?);
    }
    Ok(Fact::kernel(Countable::Rows(Rows { line: rates.line, first, listed, tails })))
}

/// A state that is left at a rate above this one, with that rate.
pub fn faster_state(
    cx: &mut Checker,
    rates: &Rows,
    clock: &Scalar,
) -> Outcome<Option<(i64, Scalar)>> {
    for (state, moves) in rates.states().zip(&rates.listed) {
        let rate = leaving(moves, Destination::Fixed(state));
        if cx.compare(&rate, Signs::Positive, clock)? {
            return Ok(Some((state, rate)));
        }
    }
    for (tail, moves) in rates.each_tail() {
        let rate = leaving(moves, STAY);
        if let Some(state) =
            cx.first_failure(&tail, &cx.add(clock, &-&rate)?, Signs::NonNegative)?
        {
            return Ok(Some((state, tail.at(&rate, state, cx.budget)?)));
        }
    }
    Ok(None)
}

/// I + Q/c
pub fn uniformized(cx: &mut Checker, q: &Argument, c: &Argument) -> Outcome {
    let (mut rows, clock) = (stochastic::chain_rows(cx, q, Time::Continuous)?, c.number()?);
    if !cx.holds(&clock, Signs::Positive)? {
        return Err(c.expected("a positive rate"));
    } else if let Some((state, rate)) = faster_state(cx, &rows, &clock)? {
        return Err(Defect::SlowClock { state, rate }.into());
    }
    let stays = rows.states().map(Destination::Fixed).chain(std::iter::repeat(STAY));
    for (moves, stay) in rows.listed.iter_mut().chain(&mut rows.tails).zip(stays) {
        moves.insert(stay, cx.add(&clock, &-&leaving(moves, stay))?);
        *moves = map_moves(moves, |rate| sums::quotient(cx, rate, &clock))?;
    }
    Ok(Fact::kernel(Countable::Rows(rows)))
}
