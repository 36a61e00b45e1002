//! Irreducibility and the invariant distributions of a birth–death or success-run chain.

use super::masses::{normalised, summability};
use super::recurrence::classification;
use super::series::trimmed;
use super::{NamedMasses, NamedRows, beside, for_every, named_rows, stated, within};
use crate::chain::countable::Destination;
use crate::chain::ranges::Range;
use crate::explain::parameters::ask_core;
use crate::explain::prelude::*;
use crate::proof::countable::{self, Place};

pub fn countable_irreducibility(page: &mut Page, node: Node) -> Outcome {
    let kernel = named_rows(page, page.log.operand(node, 0)?)?;
    if !countable::is_birth_death(&kernel) {
        return run_irreducibility(page, &kernel, node);
    } else if let Some(&Counterexample::Countable(Place::Barrier(from, to))) =
        page.log.failure(node)?
    {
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

fn run_irreducibility(page: &mut Page, kernel: &NamedRows, node: Node) -> Outcome {
    let first = Term::from(kernel.first);
    page.say(sentence![
        "The chain goes up by one step at a time, and can get down only by a move to ",
        &first,
        "."
    ]);
    if let Some(&Counterexample::Countable(Place::Barrier(from, to))) = page.log.failure(node)? {
        let behind = within(&kernel.line.tail(from, if to > from { -1 } else { 1 }));
        return page.close_with(match to > from {
            true => sentence![
                "As ",
                stated(kernel.at(from, to)?)?,
                ", it never leaves the states ",
                behind,
                "."
            ],
            false => sentence![
                "No state ",
                behind,
                " has such a move, so the chain never leaves these states."
            ],
        });
    }
    let positive = |entry| Outcome::Ok(stated(entry)?.related(Relation::Greater, 0.into()));
    let tail = kernel.ladder(page)?.tail(1).skip(-2);
    let states: Vec<_> = (kernel.first..tail.from).collect();
    page.check_each(&states, "listed state", |page, from| {
        page.close_with(sentence![
            "From ",
            Term::from(from),
            ", ",
            positive(kernel.at(from, from + 1)?)?,
            "."
        ])
    })?;
    let [up, back] = [Destination::Step(1), Destination::Fixed(kernel.first)]
        .map(|to| positive(kernel.in_tail(&tail, to)));
    page.say(sentence![for_every(&tail), ", ", up?, " and ", back?, "."]);
    page.close_with(sentence![
        "So ",
        &first,
        " leads to every state, and every state back to ",
        first,
        "."
    ])
}

pub fn countable_stationary(page: &mut Page, node: Node) -> Outcome {
    let kernel = named_rows(page, page.log.operand(node, 0)?)?;
    let ladder = kernel.ladder(page)?;
    if !kernel.is_rates && !ladder.falls && ladder.blocks().len() == 1 {
        return by_product_formula(page, &kernel, node);
    }
    if let Value::Countable(law) = page.log.value_of(node)?
        && !page.note_seen(Topic::Working(kernel.node, "stationary".into()), node)
    {
        let law = page
            .names
            .of(node)
            .call([beside(&kernel.tail(1).0, 0)])
            .equals(Term::from_countable(&law));
        page.say("As shown above,");
        page.display(law);
        return Ok(());
    }
    classification(page, &kernel, &ladder, true)?;
    match ask_core(page.log, |cx| ladder.positive_classes(cx))?[..] {
        [] => page.close_with("An invariant distribution has mass only on positive recurrent states, so there is none."),
        [Range { low: Some(low), high: Some(high) }] if low == high => {
            page.close_with(sentence!["So the one invariant distribution has all its mass at ", Term::from(low), "."])
        }
        [class] if *page.log.op(node) == Op::Stationary => {
            let measure = trimmed(page, ask_core(page.log, |cx| ladder.measure(cx, class))?);
            let weights: NamedMasses = kernel.with(page.names.weight_letter(), measure);
            page.say(sentence![
                "The one invariant distribution is therefore proportional to the invariant measure ",
                &weights.name,
                " of the states ",
                kernel.range(class),
                ", with ",
                stated(weights.at(ladder.base(class))?)?,
                "."
            ]);
            name_law(page, &weights, node)
        }
        _ => page.close_with("Each positive recurrent class has one invariant distribution: its invariant measure over the total."),
    }
}

fn name_law(page: &mut Page, weights: &NamedMasses, node: Node) -> Outcome {
    let letter = page.names.alias(node).unwrap_or_else(|| page.names.letter(&["π", "μ"]));
    page.names.set_alias(node, letter);
    normalised(page, weights, node)
}

fn by_product_formula(page: &mut Page, kernel: &NamedRows, node: Node) -> Outcome {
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
    name_law(page, &weights, node)
}
