//! Invariance and detailed balance on a countable space.

use super::explosion::explosion;
use super::{NamedMasses, NamedRows, beside, for_every, named_masses, named_rows, within};
use crate::chain::countable::{Destination, Tail};
use crate::explain::balance::exact::{
    balance_in_letters, define_invariance, define_rate_balance, equal_flows, equal_rates,
    recall_balance, unequal_flows, unequal_inflow, unequal_rates,
};
use crate::explain::prelude::*;
use crate::proof::countable::{self, Boundary, InflowTerms, Place};
use std::collections::BTreeSet;

struct Chain<'a> {
    kernel: NamedRows<'a>,
    pi: NamedMasses<'a>,
    boundary: Boundary,
}

impl Chain<'_> {
    fn flow(&self, from: i64, to: i64) -> Outcome<Term> {
        Ok(self.pi.at(from)?.times(self.kernel.at(from, to)?))
    }

    /// The flows into a state that is no hub, of which there are finitely many.
    fn inflows(&self, state: i64) -> Outcome<Vec<Term>> {
        let (rows, reach) = (&self.kernel.value, self.kernel.longest_step());
        let moves_here = |from: &i64| {
            rows.get(*from).is_none_or(|moves| moves.contains_key(&Destination::Fixed(state)))
        };
        let near: BTreeSet<_> =
            rows.states().chain(state - reach..=state + reach).filter(moves_here).collect();
        let mut flows = Vec::new();
        for from in near
            .into_iter()
            .filter(|&from| rows.line.contains(from) && (from != state || !self.kernel.is_rates))
        {
            if !rows.entry(from, state, &Budget::default())?.is_zero() {
                flows.push(self.flow(from, state)?);
            }
        }
        Ok(flows)
    }

    /// The two sides of a state's equation: its inflow and its mass, or its rates in and out.
    fn sides(&self, page: &Page, state: i64) -> Outcome<[Term; 2]> {
        let (inflow, mass) =
            (sum_of(page, &self.inflows(state)?, Term::clone)?, self.pi.at(state)?);
        let leaving = -&self.kernel.entry(state, state, &Budget::default())?;
        Ok([inflow, if self.kernel.is_rates { mass.times(leaving.into()) } else { mass }])
    }

    /// The pairs with a move between them that no identity covers.
    fn boundary_pairs(&self) -> Outcome<Vec<(i64, i64)>> {
        let mut pairs = BTreeSet::new();
        for from in self.boundary.sources() {
            let row = self.kernel.row(from, &Budget::default())?;
            let covered = |to: &i64| {
                self.boundary.plain.iter().any(|tail| tail.contains(from) && tail.contains(*to))
            };
            pairs.extend(
                row.into_keys()
                    .filter(|to| *to != from && !covered(to))
                    .map(|to| (from.min(to), from.max(to))),
            );
        }
        Ok(pairs.into_iter().collect())
    }

    /// The flow between two states near k, with the first one's weight relative to some other.
    fn flow_in(&self, tail: &Tail, [from, to]: [i64; 2], weight: &Scalar, chance: &Scalar) -> Term {
        let entry = self.kernel.near(tail, [from, to]).known(chance.clone());
        self.pi.near(tail, [from]).known(weight.clone()).times(entry)
    }
}

fn pair(first: Term, second: Term) -> Sentence {
    first.related(Relation::Between, second).into()
}

fn countable_chain<'a>(page: &mut Page<'a>, node: Node) -> Outcome<Chain<'a>> {
    let [kernel, target] = page.log.arguments(node)?;
    let (kernel, pi) = (named_rows(page, kernel)?, named_masses(page, target)?);
    Ok(Chain { boundary: Boundary::new(&kernel.value, &pi.value), kernel, pi })
}

pub fn countable_invariance(page: &mut Page, node: Node) -> Outcome {
    let chain = countable_chain(page, node)?;
    let (kernel, pi) = (&chain.kernel, &chain.pi);
    let escape = match page.log.failure(node)? {
        Some(&Counterexample::Countable(Place::Inflow(state))) => {
            let [inflow, out] = chain.sides(page, state)?;
            let unequal = if kernel.is_rates { unequal_rates } else { unequal_inflow };
            return unequal(page, state.into(), inflow, out);
        }
        Some(&Counterexample::Countable(Place::Escape(sign))) => Some(sign),
        _ => None,
    };
    let hubs = &chain.boundary.hubs;
    if let Some(sign) = escape {
        page.say(match hubs.is_empty() {
            true => "The rate into each state equals the rate out of it, but that is not enough: the chain explodes, making infinitely many jumps in a finite time.",
            false => "The rates in and out are equal far out, but that is not enough.",
        });
        return explosion(page, kernel, pi, sign);
    }
    let define = if kernel.is_rates { define_rate_balance } else { define_invariance };
    define(page, &kernel.name, &pi.name);
    let states: Vec<_> = chain.boundary.states(0).filter(|state| !hubs.contains(state)).collect();
    page.check_each(&states, "boundary state", |page, state| match chain.sides(page, state)? {
        sides if kernel.is_rates => equal_rates(page, Term::from(state), sides),
        [inflow, mass] => write_working(page, Term::from(state), None, inflow, Some(mass)),
    })?;
    chain.boundary.inflow.iter().try_for_each(|tail| tail_inflow(page, &chain, tail))?;
    if kernel.is_rates {
        page.say("On an infinite space this makes the distribution invariant only if the chain does not explode.");
        kernel.line.signs().iter().try_for_each(|&sign| explosion(page, kernel, pi, sign))?;
        return hubs.iter().try_for_each(|&hub| {
            page.close_with(sentence![
                "That leaves the equation of state ",
                Term::from(hub),
                ", which infinitely many states feed. The flow through the states far out tends to 0, \
                 so none is lost or gained there, and this equation is the sum of all the others."
            ])
        });
    }
    for &hub in hubs {
        page.say(sentence![
            "That leaves state ",
            Term::from(hub),
            ", which infinitely many states feed. Each row sums to 1, so the inflows have the \
             same finite total as the masses. They agree at every other state, and so at this \
             one."
        ]);
    }
    Ok(())
}

fn tail_inflow(page: &mut Page, chain: &Chain, tail: &Tail) -> Outcome {
    let InflowTerms { base, terms, own } = countable::inflow_terms(
        &chain.kernel.value,
        &chain.pi.value,
        tail.sign,
        &Budget::default(),
    )?;
    let mut flows: Vec<_> = terms
        .iter()
        .filter(|(step, ..)| *step != 0 || !chain.kernel.is_rates)
        .map(|(step, weight, chance)| chain.flow_in(tail, [-step, 0], weight, chance))
        .collect();
    if tail.sign > 0 {
        flows.reverse();
    }
    let (inflow, mass) = (Term::sum(flows), chain.pi.near(tail, [0]).known(own));
    let unit = chain.pi.near(tail, [-base]).known(Scalar::ONE);
    let stay = chain.kernel.in_tail(tail, Destination::Step(0)).value().or_fault()?;
    let mass = if chain.kernel.is_rates { mass.times((-&stay).into()) } else { mass };
    if inflow.value() != mass.value() {
        return unequal_formulas(page, tail, &unit, inflow, mass);
    }
    page.say(sentence![for_every(tail), ", each mass here is a known multiple of ", &unit, "."]);
    if chain.kernel.is_rates {
        let line = |(word, side): (&str, Term)| {
            let name = Term::word(word).known(side.value().or_fault()?);
            let worked = in_units(page.detail, &unit, side)?;
            let sides = worked.rest().iter().map(|(_, side)| side.clone());
            Ok(Equation::equal([name, worked.first().clone()].into_iter().chain(sides))?)
        };
        let lines =
            [("in", inflow), ("out", mass)].into_iter().map(line).collect::<Outcome<_>>()?;
        page.equations(within(tail), lines);
        return Ok(());
    }
    page.equation(within(tail), in_units(page.detail, &unit, inflow)?.then(Relation::Equal, mass)?);
    Ok(())
}

/// A flow, and then the same as a multiple of one weight.
pub fn in_units(detail: Detail, unit: &Term, flow: Term) -> Outcome<Equation> {
    let multiple = scaled(&flow.value().or_fault()?, unit.clone());
    let numbers = without_ones(without_ones(with_numbers(&flow)).times(unit.clone()));
    readable_chain(detail, [flow, numbers, multiple])
}

/// Two sides that the core proved equal, though their formulas differ.
fn unequal_formulas(page: &mut Page, tail: &Tail, unit: &Term, left: Term, right: Term) -> Outcome {
    let gap = left.clone().minus(right.clone()).value().or_fault()?;
    let why = match gap.variables().iter().any(|variable| variable.as_choice().is_some()) {
        true => "whichever way each choice in it goes.",
        false => "since one of its factors is 0 at each of these states.",
    };
    page.close_with(sentence![
        for_every(tail),
        ", ",
        left.equals(right),
        ": the difference is ",
        Term::from(gap).times(unit.clone()),
        ", which is 0 ",
        why
    ])
}

pub fn countable_balance(page: &mut Page, node: Node) -> Outcome {
    let chain = countable_chain(page, node)?;
    let both = |i, j| Outcome::Ok([chain.flow(i, j)?, chain.flow(j, i)?]);
    if let Some(&Counterexample::Countable(Place::Pair(i, j))) = page.log.failure(node)? {
        return unequal_flows(page, [i.into(), j.into()], both(i, j)?);
    }
    if recall_balance(page, [chain.kernel.node, chain.pi.node], node) {
        return Ok(());
    }
    page.say(sentence![
        balance_in_letters(&page.names, &chain.kernel.name, &chain.pi.name, ": "),
        ". The diagonal needs no check."
    ]);
    page.check_each(&chain.boundary_pairs()?, "boundary pair", |page, (i, j)| {
        equal_flows(page, pair(i.into(), j.into()), both(i, j)?)
    })?;
    chain.boundary.plain.iter().try_for_each(|tail| tail_pairs(page, &chain, tail))?;
    page.close_with("No other pair has a flow in either direction.")
}

fn tail_pairs(page: &mut Page, chain: &Chain, tail: &Tail) -> Outcome {
    let unit = chain.pi.near(tail, [0]).known(Scalar::ONE);
    for (step, [out, growth, back]) in
        countable::pair_flows(&chain.kernel.value, &chain.pi.value, tail.sign, &Budget::default())?
    {
        let there = chain.flow_in(tail, [0, step], &Scalar::ONE, &out);
        let back = chain.flow_in(tail, [step, 0], &growth, &back);
        if there.value() != back.value() {
            unequal_formulas(page, tail, &unit, there, back)?;
            continue;
        }
        let grown = chain.pi.near(tail, [step]).equals(Term::from(growth).times(unit.clone()));
        page.say(sentence![for_every(tail), ", ", grown, ", and so:"]);
        let flows = vec![in_units(page.detail, &unit, there)?, in_units(page.detail, &unit, back)?];
        page.equations(pair(beside(tail, 0), beside(tail, step)), flows);
    }
    Ok(())
}

/// Leaves out the factor 1 that stands for the weight in whose units a flow is written.
fn without_ones(term: Term) -> Term {
    match term {
        Term::Sum(terms) => Term::sum(terms.into_iter().map(without_ones)),
        Term::Product(factors) => {
            Term::product(factors.into_iter().filter(|factor| *factor != Term::from(1)))
        }
        other => other,
    }
}
