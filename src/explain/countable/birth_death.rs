//! Irreducibility, period and the product formula of a countable birth–death chain.

use super::masses::{normalised, summability};
use super::{NamedMasses, for_every, named_rows, within};
use crate::chain::countable::Destination;
use crate::explain::parameters::ask_core;
use crate::explain::prelude::*;
use crate::proof::countable::{self, Place};

/// `K(i, j) = value`
fn stated(entry: Term) -> Outcome<Term> {
    let value = entry.value().or_fault()?;
    Ok(entry.equals(value.into()))
}

pub fn countable_irreducibility(page: &mut Page, node: Node) -> Outcome {
    let kernel = named_rows(page, page.log.operand(node, 0)?)?;
    if let Some(&Counterexample::Countable(Place::Barrier(from, to))) = page.log.failure(node)? {
        let behind = kernel.line.tail(from, from - to);
        return page.close_with(sentence![
            "The chain moves by at most one step, and ",
            stated(kernel.at(from, to)?)?,
            ". So it never leaves the states ",
            within(&behind),
            "."
        ]);
    }
    page.say("Each state can step to its neighbours, so any state leads to any other.");
    let positive = |entry| Outcome::Ok(stated(entry)?.related(Relation::Greater, 0.into()));
    let states: Vec<_> = kernel.states().collect();
    page.check_each(&states, "listed state", |page, from| {
        let neighbours = [from - 1, from + 1].into_iter().filter(|&to| kernel.line.contains(to));
        let steps =
            neighbours.map(|to| positive(kernel.at(from, to)?)).collect::<Outcome<Vec<_>>>()?;
        page.close_with(sentence!["From ", Term::from(from), ", ", Sentence::list(steps), "."])
    })?;
    for (tail, _) in kernel.each_tail() {
        let [down, up] =
            [-1, 1].map(|step| positive(kernel.in_tail(&tail, Destination::Step(step))));
        page.say(sentence![for_every(&tail), ", ", down?, " and ", up?, "."]);
    }
    Ok(())
}

pub fn countable_period(page: &mut Page, node: Node) -> Outcome {
    let kernel = named_rows(page, page.log.operand(node, 0)?)?;
    page.say(
        "The chain is irreducible, so all its states have one period. Each can return in two \
         steps.",
    );
    if !page.log.number(node)?.is_one() {
        return page.close_with(
            "No state can stay put, so each step changes the parity of the state, and every \
             return takes an even number.",
        );
    }
    let tails = kernel
        .each_tail()
        .flat_map(|(tail, _)| (0..DOZEN as i64).map(move |steps| tail.state(steps)));
    let stays = |state: &i64| {
        kernel.entry(*state, *state, &Budget::default()).is_ok_and(|chance| !chance.is_zero())
    };
    let state = kernel.states().chain(tails).find(stays).ok_or(Gap::TooLong)?;
    page.close_with(sentence![
        "State ",
        Term::from(state),
        " can also return in one, as ",
        stated(kernel.at(state, state)?)?,
        ", and the gcd of 1 and 2 is 1."
    ])
}

pub fn countable_stationary(page: &mut Page, node: Node) -> Outcome {
    let kernel = named_rows(page, page.log.operand(node, 0)?)?;
    let formula = ask_core(page.log, |cx| countable::product_formula(cx, &kernel.value))?;
    let weights: NamedMasses = kernel.with(page.names.weight_letter(), formula);
    let (tail, first) = (weights.tail(1).0, weights.first);
    let [up, down] = [[-1, 0], [0, -1]].map(|pair| kernel.near(&tail, pair));
    let formula = weights.near(&tail, [0]).equals(weights.near(&tail, [-1]).times(up.over(down)));
    page.say(sentence![
        "The chain is irreducible and moves by at most one step, so under an invariant \
         distribution the flows between neighbours are equal. Its masses are then \
         proportional to the weights ",
        formula,
        ", with ",
        stated(weights.at(first)?)?,
        "."
    ]);
    let listed: Vec<_> = weights.states().skip(1).collect();
    page.check_each(&listed, "listed state", |page, state| {
        let ratio = kernel.at(state - 1, state)?.over(kernel.at(state, state - 1)?);
        let product = weights.at(state - 1)?.times(ratio);
        write_working(page, "", Some(weights.at(state)?), product, None)
    })?;
    if !summability(page, &weights)? {
        return page.close_with(
            "No multiple of the weights sums to 1, so there is no invariant distribution.",
        );
    }
    if *page.log.op(node) != Op::Stationary {
        return Ok(());
    }
    let letter = page.names.alias(node).unwrap_or_else(|| page.names.letter(&["π", "μ"]));
    page.names.set_alias(node, letter);
    normalised(page, &weights, node)
}
