//! That rows form a kernel, and weights a distribution, at every state.

use super::sums::{self, Convergence};
use super::{Defect, countable, state, undecided};
use crate::chain::countable::{
    Countable, Destination, Line, Masses, Moves, Piecewise, Rows, map_moves,
};
use crate::number::{Scalar, Signs};
use crate::proof::rules::{Argument, Outcome};
use crate::proof::{Checker, Fact, Fault, Time};

fn require(holds: bool, otherwise: &str) -> Outcome<()> {
    if holds {
        Ok(())
    } else {
        Err(Fault::Argument { place: 0, expected: otherwise.into(), found: "none".into() })
    }
}

/// Rows or weights from outside, once they are well formed and every formula is defined.
pub fn admit(cx: &mut Checker, written: &Countable) -> Outcome {
    match written {
        Countable::Masses(masses) | Countable::Distribution { masses, .. } => {
            Ok(Countable::Masses(map(cx, masses, |cx, formula| cx.admit(formula))?).into())
        }
        Countable::States { .. } | Countable::Unsummed { .. } => Err(Defect::NeedsFinite.into()),
        Countable::Rows(rows) => {
            let rows = map(cx, rows, |cx, moves| map_moves(moves, |formula| cx.admit(formula)))?;
            let on_line =
                |to: &Destination| matches!(*to, Destination::Fixed(to) if rows.line.contains(to));
            require(
                rows.listed.iter().flat_map(Moves::keys).all(on_line),
                "a state for each listed move",
            )?;
            for (tail, moves) in rows.each_tail() {
                let fits = |to: &Destination| match *to {
                    Destination::Fixed(to) => rows.states().contains(&to),
                    Destination::Step(step) => {
                        (-Line::LONGEST_STEP..=Line::LONGEST_STEP).contains(&step)
                            && rows.line.contains(tail.from + step)
                    }
                };
                require(
                    moves.keys().all(fits),
                    "a short step or a listed state for each move of a tail",
                )?;
            }
            Ok(Countable::Rows(rows).into())
        }
    }
}

fn map<T>(
    cx: &mut Checker,
    old: &Piecewise<T>,
    new: impl Fn(&mut Checker, &T) -> Outcome<T>,
) -> Outcome<Piecewise<T>> {
    let Piecewise { line, first, listed, tails } = old;
    let starts = line.start.is_none_or(|start| start == *first)
        && first.unsigned_abs() < Line::FARTHEST as u64 / 2;
    let whole = starts && !listed.is_empty() && tails.len() == line.signs().len();
    require(whole && line.variable.is_parameter(), "something for every state")?;
    Ok(Piecewise {
        line: line.clone(),
        first: *first,
        listed: listed.iter().map(|item| new(cx, item)).collect::<Outcome<_>>()?,
        tails: old
            .each_tail()
            .map(|(tail, item)| cx.on_tail(&tail, |cx| new(cx, item)))
            .collect::<Outcome<_>>()?,
    })
}

fn total(cx: &Checker, moves: &Moves) -> Outcome<Scalar> {
    cx.total(moves.values().cloned().map(Ok))
}

pub fn chain_rows(cx: &mut Checker, k: &Argument, time: Time) -> Outcome<Rows> {
    cx.budget.spend(k.value().bytes())?;
    let rows = countable(k)?.rows().cloned().ok_or_else(|| k.expected("a matrix"))?;
    if !k.is_chain_in(time)? {
        check_sums(cx, &rows, &time.row_total().into())?;
        check_entries(cx, &rows, time)?;
    }
    Ok(rows)
}

fn check_sums(cx: &mut Checker, rows: &Rows, wanted: &Scalar) -> Outcome<()> {
    for (state, moves) in rows.states().zip(&rows.listed) {
        let sum = total(cx, moves)?;
        if !cx.equal(&sum, wanted)? {
            return Err(Defect::RowSum { state, sum }.into());
        }
    }
    for (tail, moves) in rows.each_tail() {
        let sum = total(cx, moves)?;
        if let Some(state) = cx.first_failure(&tail, &(&sum - wanted), Signs::Zero)? {
            return Err(Defect::RowSum { state, sum: tail.at(&sum, state, cx.budget)? }.into());
        }
    }
    Ok(())
}

fn check_entries(cx: &mut Checker, rows: &Rows, time: Time) -> Outcome<()> {
    let is_move = |to: &Destination, stay| time == Time::Steps || *to != stay;
    for (from, moves) in rows.states().zip(&rows.listed) {
        for (to, value) in moves.iter().filter(|(to, _)| is_move(to, Destination::Fixed(from))) {
            if cx.holds(value, Signs::Negative)? {
                return Err(Defect::NegativeEntry {
                    from,
                    to: to.leaving(from),
                    value: value.clone(),
                }
                .into());
            }
        }
    }
    for (tail, moves) in rows.each_tail() {
        for (to, formula) in moves.iter().filter(|(to, _)| is_move(to, Destination::Step(0))) {
            if let Some(from) = cx.first_failure(&tail, formula, Signs::NonNegative)? {
                let value = tail.at(formula, from, cx.budget)?;
                return Err(Defect::NegativeEntry { from, to: to.leaving(from), value }.into());
            }
        }
    }
    Ok(())
}

/// Checks that no weight is negative, that some is positive, and that their sum is finite.
fn check_weights(cx: &mut Checker, masses: &Masses) -> Outcome<()> {
    for (state, value) in masses.states().zip(&masses.listed) {
        if cx.holds(value, Signs::Negative)? {
            return Err(Defect::NegativeMass { state, value: value.clone() }.into());
        }
    }
    for (tail, ratio) in masses.each_tail() {
        if let Some(state) = cx.first_failure(&tail, ratio, Signs::NonNegative)? {
            let value = masses.weight(state, cx.budget)?;
            // A weight of 0 makes all later ones 0, whatever the ratio.
            if !cx.is_zero(&value)? {
                return Err(Defect::NegativeMass { state, value }.into());
            }
        } else if let Convergence::Diverges { .. } = sums::convergence(cx, masses, tail.sign)? {
            return Err(Defect::Diverges.into());
        }
    }
    match cx.is_zero(&cx.total(masses.listed.iter().cloned().map(Ok))?)? {
        true => Err(Fault::NoWeight { row: None }),
        false => Ok(()),
    }
}

pub fn distribution(cx: &mut Checker, pi: &Argument) -> Outcome {
    let (masses, normalized) = weights(cx, pi)?;
    Ok(Countable::Distribution { masses, normalized }.into())
}

/// The weights of a distribution, and whether they are its masses.
pub fn weights(cx: &mut Checker, pi: &Argument) -> Outcome<(Masses, bool)> {
    match &*countable(pi)? {
        Countable::Distribution { masses, normalized } => Ok((masses.clone(), *normalized)),
        Countable::Masses(masses) => {
            check_weights(cx, masses)?;
            let unknown = "the masses have a finite sum, but it is neither geometric nor telescoping, so it cannot be shown to be 1; declare them with `~`";
            let sum = sums::total(cx, masses)?.ok_or_else(|| undecided(unknown))?;
            if cx.equal(&sum, &Scalar::ONE)? {
                Ok((masses.clone(), true))
            } else {
                Err(Fault::MassSum { sum })
            }
        }
        _ => Err(pi.expected("a vector")),
    }
}

/// The distribution proportional to summable weights, with its constant if that can be found.
pub fn proportional(cx: &mut Checker, mut masses: Masses) -> Outcome<Countable> {
    let sum = sums::total(cx, &masses)?;
    if let Some(sum) = &sum {
        masses.listed =
            masses.listed.iter().map(|weight| cx.divide(weight, sum)).collect::<Outcome<_>>()?;
    }
    Ok(Countable::Distribution { masses, normalized: sum.is_some() })
}

pub fn normalize(cx: &mut Checker, x: &Argument) -> Outcome {
    let rows = match &*countable(x)? {
        Countable::Rows(rows) => rows.clone(),
        Countable::Masses(masses) | Countable::Distribution { masses, .. } => {
            check_weights(cx, masses)?;
            return Ok(proportional(cx, masses.clone())?.into());
        }
        _ => return Err(x.expected("weights")),
    };
    check_entries(cx, &rows, Time::Steps)?;
    let shares = |cx: &mut Checker, moves: &Moves| {
        let share = cx.divide(&Scalar::ONE, &total(cx, moves)?)?;
        map_moves(moves, |weight| cx.multiply(weight, &share))
    };
    Ok(Fact::kernel(Countable::Rows(map(cx, &rows, shares)?)))
}

pub fn entry(cx: &mut Checker, x: &Argument, s: &Argument, t: Option<&Argument>) -> Outcome {
    let Some(t) = t else { return Ok(mass(cx, x, s)?.into()) };
    let matrix = countable(x)?;
    let rows = matrix.rows().ok_or_else(|| x.expected("a matrix"))?;
    Ok(rows.entry(state(&rows.line, s)?, state(&rows.line, t)?, cx.budget)?.into())
}

fn mass(cx: &mut Checker, pi: &Argument, s: &Argument) -> Outcome<Scalar> {
    let vector = countable(pi)?;
    let masses = vector.masses().ok_or_else(|| pi.expected("a vector"))?;
    let weight = masses.weight(state(&masses.line, s)?, cx.budget)?;
    if matches!(*vector, Countable::Distribution { normalized: false, .. }) && !weight.is_zero() {
        return Err(undecided(
            "a single mass needs the sum of the weights, which is neither geometric nor telescoping",
        ));
    }
    Ok(weight)
}

/// A kernel or rates, and the weights of a distribution on the same states.
pub fn chain(cx: &mut Checker, k: &Argument, pi: &Argument) -> Outcome<(Rows, Masses)> {
    let (rows, (masses, _)) = (chain_rows(cx, k, k.time())?, weights(cx, pi)?);
    if rows.line == masses.line {
        Ok((rows, masses))
    } else {
        Err(pi.expected("a distribution on the same states"))
    }
}
