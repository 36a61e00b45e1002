//! Irreducibility, period and the product formula of a birth–death chain of every size.

use super::{
    ask, at, balance, ends_and_middle, named, place, rows, small_sizes, suppose_large, value,
    values,
};
use crate::chain::sizes::{Kind, Site};
use crate::derivation::sizes::{product_formula, site};
use crate::explain::prelude::*;
use crate::proof::sizes::{Walk, walk};

pub const FLOWS_ARE_EQUAL: &str = "The chain is irreducible and moves by at most one step, so under its invariant distribution the flows between neighbours are equal.";

fn named_walk(page: &mut Page, node: Node) -> Outcome<(Term, Walk)> {
    let kernel = page.log.operand(node, 0)?;
    let rows = rows(page.log, kernel)?;
    Ok((named(page, kernel, &["P", "M"]), ask(page.log, |cx| walk(cx, rows, &[]))?))
}

pub fn irreducibility(page: &mut Page, node: Node) -> Outcome {
    let (kernel, walk) = named_walk(page, node)?;
    let (layout, segment) = (&walk.layout, &walk.layout.segment);
    let entry = |from: Site, step| at(&kernel, segment, [from, from.moved(step)]);
    suppose_large(page, layout)?;
    if let Some((from, step)) = walk.barrier() {
        let [from_term, to] = [from, from.moved(step)].map(|own| site(segment, own));
        let states = if from.is_near() {
            sentence![" for ", place(layout, from)]
        } else {
            Sentence::default()
        };
        page.say(sentence![
            "The chain moves by at most one step, and ",
            entry(from, step).equals(0.into()),
            states,
            ". So no path leads from ",
            from_term,
            " to ",
            to,
            "."
        ]);
    } else {
        page.say("Each state can step to its neighbours, so any state leads to any other.");
        let all: Vec<_> = layout.sites().zip(&walk.steps).collect();
        ends_and_middle(
            page,
            &all,
            "state",
            |own| own.0.is_near(),
            |page, &(from, chances)| {
                let steps = [-1, 1].into_iter().zip(chances).filter(|own| !own.1.is_zero());
                let steps = steps.map(|(step, chance)| {
                    entry(from, step).equals(chance.into()).related(Relation::Greater, 0.into())
                });
                let lead = if from.is_near() { "For " } else { "From " };
                page.close_with(sentence![
                    lead,
                    place(layout, from),
                    ", ",
                    Sentence::list(steps),
                    "."
                ])
            },
        )?;
    }
    small_sizes(page, segment, layout.least);
    Ok(())
}

pub fn period(page: &mut Page, node: Node) -> Outcome {
    let (_, Walk { layout, .. }) = named_walk(page, node)?;
    let is_aperiodic =
        page.log.truth(node).or_else(|_| page.log.number(node).map(|period| period.is_one()))?;
    suppose_large(page, &layout)?;
    page.say("Each state can step to its neighbours, so all have one period, and each can return in two steps.");
    page.say(match is_aperiodic {
        true => "Some state can also stay put, so the period is 1.",
        false => "No state can stay put, so each step changes the parity of the state, and the period is 2.",
    });
    small_sizes(page, &layout.segment, layout.least);
    Ok(())
}

fn in_proportion(page: &mut Page, kernel: &Term, law: &Term, walk: &Walk) {
    let ratio = |j: Term, next: Term| call(kernel, [&j, &next]).over(call(kernel, [&next, &j]));
    let product = product_formula(&walk.layout.segment, ratio);
    let mass = at(law, &walk.layout.segment, [Site::MIDDLE]);
    page.say(sentence![
        FLOWS_ARE_EQUAL,
        " So ",
        mass.related(Relation::Proportional, product),
        "."
    ]);
}

pub fn stationary(page: &mut Page, node: Node) -> Outcome {
    let (kernel, walk) = named_walk(page, node)?;
    let letter = page.names.alias(node).unwrap_or_else(|| page.names.letter(&["π", "μ"]));
    in_proportion(page, &kernel, &letter, &walk);
    let Some(law) = &values(page.log, node)?.entries.large else {
        let j = site(&walk.layout.segment, Site::MIDDLE);
        let [up, down] = [("up", 1), ("down", -1)].map(|(word, step)| {
            Term::word(word).call([j.clone()]).equals(at(
                &kernel,
                &walk.layout.segment,
                [Site::MIDDLE, Site::Near(step)],
            ))
        });
        return page.close_with(sentence![
            "No shorter formula was found. Here ",
            up,
            " and ",
            down,
            "."
        ]);
    };
    page.say(match values(page.log, node)?.kind {
        Kind::Weights => "No formula was found for the sum. Multiplied out, this is",
        _ => "Multiplied out and scaled to sum to 1, this is",
    });
    page.display(
        at(&letter, &law.layout.segment, [Site::MIDDLE])
            .equals(Term::from_all_sizes(value(page.log, node)?)),
    );
    page.say("It does balance each pair.");
    balance::pairs(page, [kernel, letter], (rows(page.log, page.log.operand(node, 0)?)?, law), true)
}

pub fn return_time(page: &mut Page, node: Node) -> Outcome {
    let ((kernel, walk), letter) = (named_walk(page, node)?, page.names.letter(&["π", "μ"]));
    in_proportion(page, &kernel, &letter, &walk);
    let (mass, time) =
        (letter.call([page.names.of(page.log.operand(node, 1)?)]), page.log.number(node)?);
    page.close_with(sentence![
        "Divided by their sum, these give ",
        mass.clone().equals(time.reciprocal().or_fault()?.into()),
        ". By Kac’s formula the mean return time is ",
        Term::from(1).over(mass).equals(time.into()),
        "."
    ])
}
