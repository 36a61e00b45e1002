//! Invariance and detailed balance: near the listed states one by one, and beyond by identities.

use super::{Place, explosion, stochastic, undecided};
use crate::chain::countable::{Destination, Line, Masses, Moves, Rows, Tail};
use crate::limits::Budget;
use crate::number::{Scalar, Signs};
use crate::proof::rules::{Argument, Outcome};
use crate::proof::{Checker, Counterexample, Fact, Time};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

/// Where the formulas of a kernel and a distribution take over from their listed states.
#[derive(Clone, Debug)]
pub struct Boundary {
    line: Line,
    /// For each tail, the states whose rows and outward ratios are those of the formulas.
    pub plain: Vec<Tail>,
    /// For each tail, the states that only steps from plain states lead into.
    pub inflow: Vec<Tail>,
    /// The states that a whole tail can move to.
    pub hubs: BTreeSet<i64>,
    longest_step: i64,
}

/// A tail's moves by a step, each counted outwards.
fn steps(moves: &Moves, sign: i64) -> impl Iterator<Item = (i64, &Scalar)> {
    moves.iter().filter_map(move |(to, formula)| match to {
        Destination::Step(step) => Some((sign * step, formula)),
        Destination::Fixed(_) => None,
    })
}

fn longest_outward(moves: &Moves, sign: i64) -> i64 {
    steps(moves, sign).map(|(step, _)| step).fold(0, i64::max)
}

impl Boundary {
    pub fn new(rows: &Rows, masses: &Masses) -> Self {
        let (mut plain, mut inflow, mut hubs) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (tail, moves) in rows.each_tail() {
            let own = tail.past(masses.tail(tail.sign).0.state(-2));
            let listed = rows.listed.iter().flat_map(Moves::keys).map(|to| to.leaving(0));
            let opposite = rows.each_tail().filter(|(other, _)| other.sign != tail.sign);
            let opposite = opposite
                .flat_map(|(other, moves)| moves.keys().map(move |to| to.leaving(other.from)));
            let fed = own.skip(longest_outward(moves, tail.sign));
            inflow.push(listed.chain(opposite).fold(fed, |tail, state| tail.past(state)));
            plain.push(own);
            hubs.extend(
                moves
                    .keys()
                    .filter(|to| matches!(to, Destination::Fixed(_)))
                    .map(|to| to.leaving(0)),
            );
        }
        Self { line: rows.line.clone(), plain, inflow, hubs, longest_step: rows.longest_step() }
    }

    /// The states in no [`Boundary::inflow`] tail, and this many more of each.
    pub fn states(&self, margin: i64) -> RangeInclusive<i64> {
        let edge = |tail: &Tail| tail.state(margin - 1);
        self.line.start.unwrap_or_else(|| edge(&self.inflow[1]))..=edge(&self.inflow[0])
    }

    /// Every state with a move into [`Boundary::states`], other than to a hub.
    pub fn sources(&self) -> RangeInclusive<i64> {
        self.states(self.longest_step)
    }

    /// The states past [`Boundary::sources`].
    pub fn far(&self) -> impl Iterator<Item = Tail> {
        self.inflow.iter().map(|tail| tail.skip(self.longest_step))
    }

    /// The weights of every state that a source can move to.
    pub fn weights(&self, masses: &Masses, budget: &Budget) -> Outcome<Masses> {
        Ok(masses.extended(self.states(2 * self.longest_step), budget)?)
    }
}

/// The terms of the flow into a state k of a tail, each as the step inwards to its source, that
/// source's weight and its move to k. Weights are relative to the one `base` steps inwards.
pub struct InflowTerms {
    pub base: i64,
    pub terms: Vec<(i64, Scalar, Scalar)>,
    /// The weight of k itself.
    pub own: Scalar,
}

pub fn inflow_terms(
    rows: &Rows,
    masses: &Masses,
    sign: i64,
    budget: &Budget,
) -> Outcome<InflowTerms> {
    let (tail, moves) = rows.tail(sign);
    let base = longest_outward(moves, sign);
    let term = |(step, formula): (i64, &Scalar)| -> Outcome<_> {
        Ok((
            step,
            masses.growth(sign, -base, -step, budget)?,
            tail.shifted(formula, -step, budget)?,
        ))
    };
    let terms = steps(moves, sign).map(term).collect::<Outcome<_>>()?;
    Ok(InflowTerms { base, terms, own: masses.growth(sign, -base, 0, budget)? })
}

/// For a state k of a tail and the one `step` further out: the move out, the outer weight over the
/// inner one, and the move back.
pub type PairFlows = (i64, [Scalar; 3]);

pub fn pair_flows(
    rows: &Rows,
    masses: &Masses,
    sign: i64,
    budget: &Budget,
) -> Outcome<Vec<PairFlows>> {
    let (tail, moves) = rows.tail(sign);
    let chance = |step| moves.get(&Destination::Step(sign * step)).cloned().unwrap_or(Scalar::ZERO);
    let lengths: BTreeSet<_> =
        steps(moves, sign).map(|(step, _)| step.abs()).filter(|&step| step > 0).collect();
    let flows = |step: i64| -> Outcome<PairFlows> {
        let back = tail.shifted(&chance(-step), step, budget)?;
        Ok((step, [chance(step), masses.growth(sign, 0, step, budget)?, back]))
    };
    lengths.into_iter().map(flows).collect()
}

/// The first state k of a tail where `formula(k)·π(k − base)` is not 0. Once a weight is 0, so are
/// all later ones.
fn first_excess(
    cx: &mut Checker,
    masses: &Masses,
    tail: &Tail,
    base: i64,
    formula: &Scalar,
) -> Outcome<Option<i64>> {
    let Some(state) = cx.first_failure(tail, formula, Signs::Zero)? else { return Ok(None) };
    let weight = masses.weight(state - tail.sign * base, cx.budget)?;
    Ok((!cx.is_zero(&weight)?).then_some(state))
}

fn refuted(place: Place) -> Outcome {
    Ok(Fact::False(Counterexample::Countable(place)))
}

pub fn invariant(cx: &mut Checker, k: &Argument, pi: &Argument) -> Outcome {
    let (rows, masses) = stochastic::chain(cx, k, pi)?;
    let boundary = Boundary::new(&rows, &masses);
    let weights = boundary.weights(&masses, cx.budget)?;
    // With rates the diagonal takes the outflow away, so that nothing may be left.
    let (mut inflows, kept) = (BTreeMap::new(), Scalar::from(k.time().row_total()));
    for from in boundary.sources() {
        for (to, chance) in rows.row(from, cx.budget)? {
            let inflow = inflows.entry(to).or_insert(Scalar::ZERO);
            *inflow = cx.add(inflow, &cx.multiply(&weights.weight(from, cx.budget)?, &chance)?)?;
        }
    }
    for state in boundary.states(0).filter(|state| !boundary.hubs.contains(state)) {
        if !cx.equal(
            inflows.get(&state).unwrap_or(&Scalar::ZERO),
            &(&weights.weight(state, cx.budget)? * &kept),
        )? {
            return refuted(Place::Inflow(state));
        }
    }
    for tail in &boundary.inflow {
        let InflowTerms { base, terms, own } = inflow_terms(&rows, &masses, tail.sign, cx.budget)?;
        let inflow =
            cx.total(terms.iter().map(|(_, weight, chance)| cx.multiply(weight, chance)))?;
        if let Some(state) =
            first_excess(cx, &masses, tail, base, &cx.add(&inflow, &-&(&own * &kept))?)?
        {
            return refuted(Place::Inflow(state));
        }
    }
    if k.time() == Time::Continuous
        && let Some(sign) = explosion::leaking_tail(cx, &rows, &masses)?
    {
        return refuted(Place::Escape(sign));
    }
    // Inflows and masses have the same finite sum, so one state cannot be alone in differing. With
    // rates that is so since no flow is lost or gained at infinity.
    match boundary.hubs.len() {
        0 | 1 => Ok(Fact::unless(None)),
        _ => Err(undecided(
            "more than one state is fed by infinitely many; all the others are balanced",
        )),
    }
}

pub fn detailed_balance(cx: &mut Checker, k: &Argument, pi: &Argument) -> Outcome {
    let (rows, masses) = stochastic::chain(cx, k, pi)?;
    let boundary = Boundary::new(&rows, &masses);
    let weights = boundary.weights(&masses, cx.budget)?;
    let pair = |i: i64, j: i64| refuted(Place::Pair(i.min(j), i.max(j)));
    for from in boundary.sources() {
        for (to, chance) in rows.row(from, cx.budget)? {
            let along = cx.multiply(&weights.weight(from, cx.budget)?, &chance)?;
            let against =
                cx.multiply(&weights.weight(to, cx.budget)?, &rows.entry(to, from, cx.budget)?)?;
            if !cx.equal(&along, &against)? {
                return pair(from, to);
            }
        }
    }
    for (tail, far) in boundary.plain.iter().zip(boundary.far()) {
        for (step, [out, growth, back]) in pair_flows(&rows, &masses, tail.sign, cx.budget)? {
            let gap = cx.add(&out, &-&cx.multiply(&growth, &back)?)?;
            if let Some(state) = first_excess(cx, &masses, tail, 0, &gap)? {
                return pair(state, state + tail.sign * step);
            }
        }
        // No hub moves as far as these states, so nothing may flow from them to it.
        for (to, formula) in rows.tail(tail.sign).1 {
            if let Destination::Fixed(hub) = *to
                && let Some(state) = first_excess(cx, &masses, &far, 0, formula)?
            {
                return pair(state, hub);
            }
        }
    }
    Ok(Fact::unless(None))
}
