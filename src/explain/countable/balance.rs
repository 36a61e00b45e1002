//! Invariance and detailed balance on a countable space.

use super::{Named, beside, for_every, within};
use crate::chain::countable::{Destination, Masses, Rows, Tail};
use crate::derivation::{Equation, Relation, Sentence, Term};
use crate::explain::Explainer;
use crate::explain::page::{Gap, Written};
use crate::explain::stages::with_numbers;
use crate::number::Scalar;
use crate::proof::Node;
use crate::proof::countable::{self, Boundary, InflowTerms, Place};
use crate::sentence;
use std::collections::BTreeSet;

struct Chain {
    kernel: Named<Rows>,
    pi: Named<Masses>,
    boundary: Boundary,
}

impl Chain {
    fn flow(&self, from: i64, to: i64) -> Written<Term> {
        Ok(self.pi.at(from)?.times(self.kernel.at(from, to)?))
    }

    /// The flows into a state that is no hub, of which there are finitely many.
    fn inflows(&self, state: i64) -> Written<Vec<Term>> {
        let (rows, reach) = (&self.kernel.value, self.kernel.value.longest_step());
        let moves_here = |from: &i64| {
            rows.get(*from).is_none_or(|moves| moves.contains_key(&Destination::Fixed(state)))
        };
        let near: BTreeSet<_> =
            rows.states().chain(state - reach..=state + reach).filter(moves_here).collect();
        let mut flows = Vec::new();
        for from in near.into_iter().filter(|&from| rows.line.contains(from)) {
            if !rows.entry(from, state, &self.kernel.budget)?.is_zero() {
                flows.push(self.flow(from, state)?);
            }
        }
        Ok(flows)
    }

    /// The pairs with a move between them that no identity covers.
    fn boundary_pairs(&self) -> Written<Vec<(i64, i64)>> {
        let mut pairs = BTreeSet::new();
        for from in self.boundary.sources() {
            let row = self.kernel.value.row(from, &self.kernel.budget)?;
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
        let entry = self.kernel.of([beside(tail, from), beside(tail, to)]).known(chance.clone());
        self.pi.of([beside(tail, from)]).known(weight.clone()).times(entry)
    }
}

fn pair(first: Term, second: Term) -> Sentence {
    first.related(Relation::Between, second).into()
}

impl Explainer<'_> {
    fn countable_chain(&mut self, node: Node) -> Written<Chain> {
        let [kernel, target] = self.arguments(node)?;
        let (kernel, pi) = (self.named_rows(kernel)?, self.named_masses(target)?);
        Ok(Chain { boundary: Boundary::new(&kernel.value, &pi.value), kernel, pi })
    }

    pub(super) fn countable_invariance(&mut self, node: Node) -> Written {
        let chain = self.countable_chain(node)?;
        if let Some(Place::Inflow(state)) = self.countable_failure(node)? {
            let inflow = self.sum(&chain.inflows(state)?, Term::clone)?;
            return self.unequal_inflow(state.into(), inflow, chain.pi.at(state)?);
        }
        self.define_invariance(&chain.kernel.name, &chain.pi.name);
        let hubs = &chain.boundary.hubs;
        let states: Vec<_> =
            chain.boundary.states(0).filter(|state| !hubs.contains(state)).collect();
        self.first_cases(&states, "boundary state", |this, state| {
            let inflow = this.sum(&chain.inflows(state)?, Term::clone)?;
            this.line(Term::from(state), this.worked(None, inflow, [chain.pi.at(state)?])?);
            Ok(())
        })?;
        chain.boundary.inflow.iter().try_for_each(|tail| self.tail_inflow(&chain, tail))?;
        for &hub in hubs {
            self.say(sentence![
                "That leaves state ",
                Term::from(hub),
                ", which infinitely many states feed. Each row sums to 1, so the inflows have the \
                 same finite total as the masses. They agree at every other state, and so at this \
                 one."
            ]);
        }
        Ok(())
    }

    fn tail_inflow(&mut self, chain: &Chain, tail: &Tail) -> Written {
        let InflowTerms { base, terms, own } = countable::inflow_terms(
            &chain.kernel.value,
            &chain.pi.value,
            tail.sign,
            &chain.pi.budget,
        )?;
        let mut flows: Vec<_> = terms
            .iter()
            .map(|(step, weight, chance)| chain.flow_in(tail, [-step, 0], weight, chance))
            .collect();
        if tail.sign > 0 {
            flows.reverse();
        }
        let (inflow, mass) = (Term::sum(flows), chain.pi.of([beside(tail, 0)]).known(own));
        let unit = chain.pi.of([beside(tail, -base)]).known(Scalar::ONE);
        if inflow.value() != mass.value() {
            return self.unequal_formulas(tail, &unit, inflow, mass);
        }
        self.say(sentence![
            for_every(tail),
            ", each mass here is a known multiple of ",
            &unit,
            "."
        ]);
        self.line(within(tail), self.in_units(&unit, inflow)?.then(Relation::Equal, mass)?);
        Ok(())
    }

    /// A flow, and then the same as a multiple of one weight.
    fn in_units(&self, unit: &Term, flow: Term) -> Written<Equation> {
        let multiple = Term::from(flow.value().ok_or(Gap::Unavailable)?);
        let in_units = |multiple: Term| match multiple {
            Term::Number(number) if number.is_one() => unit.clone(),
            multiple => multiple.times(unit.clone()),
        };
        let numbers = without_ones(with_numbers(&flow));
        self.chain([flow, in_units(numbers), in_units(multiple)])
    }

    /// Two sides that the core proved equal, though their formulas differ.
    fn unequal_formulas(&mut self, tail: &Tail, unit: &Term, left: Term, right: Term) -> Written {
        let gap = left
            .value()
            .zip(right.value())
            .map(|(left, right)| &left - &right)
            .ok_or(Gap::Unavailable)?;
        let why = match gap.variables().iter().any(|variable| variable.as_choice().is_some()) {
            true => "whichever way each choice in it goes.",
            false => "since one of its factors is 0 at each of these states.",
        };
        self.say(sentence![
            for_every(tail),
            ", ",
            left.equals(right),
            ": the difference is ",
            Term::from(gap).times(unit.clone()),
            ", which is 0 ",
            why
        ]);
        Ok(())
    }

    pub(super) fn countable_balance(&mut self, node: Node) -> Written {
        let chain = self.countable_chain(node)?;
        let both = |i, j| Written::Ok([chain.flow(i, j)?, chain.flow(j, i)?]);
        if let Some(Place::Pair(i, j)) = self.countable_failure(node)? {
            return self.unequal_flows([i.into(), j.into()], both(i, j)?);
        }
        if self.recall_balance(self.arguments(node)?.map(|node| self.subject(node)), node) {
            return Ok(());
        }
        self.say(sentence![
            "The two flows between each pair of states are equal: ",
            self.balance_in_letters(&chain.kernel.name, &chain.pi.name),
            ". The diagonal needs no check."
        ]);
        self.first_cases(&chain.boundary_pairs()?, "boundary pair", |this, (i, j)| {
            let [there, back] = both(i, j)?.map(|flow| this.worked(None, flow, None));
            this.lines(pair(i.into(), j.into()), vec![there?, back?]);
            Ok(())
        })?;
        chain.boundary.plain.iter().try_for_each(|tail| self.tail_pairs(&chain, tail))?;
        self.say("No other pair has a flow in either direction.");
        Ok(())
    }

    fn tail_pairs(&mut self, chain: &Chain, tail: &Tail) -> Written {
        let unit = chain.pi.of([beside(tail, 0)]).known(Scalar::ONE);
        for (step, [out, growth, back]) in countable::pair_flows(
            &chain.kernel.value,
            &chain.pi.value,
            tail.sign,
            &chain.pi.budget,
        )? {
            let there = chain.flow_in(tail, [0, step], &Scalar::ONE, &out);
            let back = chain.flow_in(tail, [step, 0], &growth, &back);
            if there.value() != back.value() {
                self.unequal_formulas(tail, &unit, there, back)?;
                continue;
            }
            let grown =
                chain.pi.of([beside(tail, step)]).equals(Term::from(growth).times(unit.clone()));
            self.say(sentence![for_every(tail), ", ", grown, ", and so:"]);
            let flows = vec![self.in_units(&unit, there)?, self.in_units(&unit, back)?];
            self.lines(pair(beside(tail, 0), beside(tail, step)), flows);
        }
        Ok(())
    }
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
