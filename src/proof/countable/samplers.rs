//! Metropolis and Barker kernels from a countable proposal.

use super::balance::{Boundary, pair_flows};
use super::stochastic;
use crate::chain::countable::{Countable, Destination, Masses, Moves, Rows, Tail};
use crate::number::{Scalar, Signs};
use crate::proof::rules::{Argument, Outcome};
use crate::proof::{Acceptance, Checker, Fact};

/// Adds the chance of staying put, and drops the moves that never happen.
fn completed(cx: &Checker, mut moves: Moves, stay: Destination) -> Outcome<Moves> {
    moves.remove(&stay);
    let moving = cx.total(moves.values().cloned().map(Ok))?;
    moves.insert(stay, &Scalar::ONE - &moving);
    moves.retain(|_, chance| !chance.is_zero());
    Ok(moves)
}

/// The accepted moves far along a tail, and the part of it on which they are these.
fn far_moves(
    cx: &mut Checker,
    rule: Acceptance,
    (proposal, masses): (&Rows, &Masses),
    mut far: Tail,
) -> Outcome<(Tail, Moves)> {
    let (weighted, ratio) = masses.tail(far.sign);
    let massless = match cx.is_zero(masses.edge(far.sign))? {
        true => Some(weighted.from),
        false => cx.first_failure(&weighted, ratio, Signs::Positive)?,
    };
    if let Some(state) = massless {
        return Ok((far.past(state), proposal.tail(far.sign).1.clone()));
    }
    // Each step, with its chance, and the flows along and against it over the inner state's weight.
    let mut steps = Vec::new();
    for (length, [out, growth, back]) in pair_flows(proposal, masses, far.sign, cx.budget)? {
        let inward = cx.multiply(&growth, &back)?;
        let outer = |formula| far.shifted(formula, -length, cx.budget);
        steps.push((-length, [outer(&back)?, outer(&inward)?, outer(&out)?]));
        steps.push((length, [out.clone(), out, inward]));
    }
    for (_, [_, along, against]) in &steps {
        let excess =
            (rule == Acceptance::Metropolis).then(|| (against - along, Signs::NonNegative));
        for (formula, signs) in [(along.clone(), Signs::Zero)].into_iter().chain(excess) {
            far = cx.settle_on(&far, &formula, signs)?.map_or(far, |(settled, _)| settled);
        }
    }
    // A move to a hub cannot be undone from here, so it is never accepted.
    let accepted = |cx: &mut Checker| {
        let accepted = |(step, [chance, along, against]): &(i64, [Scalar; 3])| {
            let acceptance = rule.chance(cx, along, against)?;
            Ok((Destination::Step(far.sign * step), cx.multiply(chance, &acceptance)?))
        };
        steps.iter().map(accepted).collect::<Outcome<Moves>>()
    };
    let moves = cx.on_tail(&far, accepted)?;
    Ok((far, completed(cx, moves, Destination::Step(0))?))
}

pub fn accept_or_stay(cx: &mut Checker, rule: Acceptance, q: &Argument, pi: &Argument) -> Outcome {
    let (proposal, masses) = stochastic::chain(cx, q, pi)?;
    let far = |tail| far_moves(cx, rule, (&proposal, &masses), tail);
    let boundary = Boundary::new(&proposal, &masses);
    let (far, tails): (Vec<_>, Vec<_>) = boundary.far().map(far).collect::<Outcome<_>>()?;
    let (first, last) = (proposal.line.start.unwrap_or_else(|| far[1].state(-1)), far[0].state(-1));
    let margin = proposal.longest_step();
    let weights = masses.extended(first - margin..=last + margin, cx.budget)?;
    let flow = |cx: &Checker, from, to| {
        cx.multiply(&weights.weight(from, cx.budget)?, &proposal.entry(from, to, cx.budget)?)
    };
    let mut listed = Vec::new();
    for from in first..=last {
        let mut moves = Moves::new();
        for (to, chance) in proposal.row(from, cx.budget)? {
            let acceptance = rule.chance(cx, &flow(cx, from, to)?, &flow(cx, to, from)?)?;
            cx.budget.allow_bytes(200 * (margin as u64 + 1) * listed.len() as u64)?;
            moves.insert(Destination::Fixed(to), cx.multiply(&chance, &acceptance)?);
        }
        listed.push(completed(cx, moves, Destination::Fixed(from))?);
    }
    Ok(Fact::kernel(Countable::Rows(Rows { line: proposal.line, first, listed, tails })))
}
