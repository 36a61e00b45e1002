//! Invariance, detailed balance and equal vectors, for every size.

use super::equalities::Style;
use super::{ask, birth_death, entries, hitting, named, rows, value, values};
use crate::chain::sizes::{Entry, Kind, Large, Row, Unknown, Values};
use crate::derivation::sizes::site;
use crate::explain::balance::exact::{balance_in_letters, define_invariance, recall_balance};
use crate::explain::prelude::*;
use crate::proof::sizes::{balance_equations, inflow_equations, solved_side};

/// The name of a distribution, or else a letter for its weights.
fn law_name(page: &mut Page, node: Node, law: &Values) -> Term {
    let name = named(page, node, &["π", "μ"]);
    if law.kind != Kind::Weights {
        return name;
    }
    let weights = page.names.weight_letter();
    page.say(sentence![
        "The constant in ",
        name,
        " cancels, so its weights ",
        &weights,
        " will do."
    ]);
    weights
}

pub fn pairs(
    page: &mut Page,
    names: [Term; 2],
    chain: (&Large<Row>, &Large<Entry>),
    holds: bool,
) -> Outcome {
    let (layout, equations) = ask(page.log, |cx| balance_equations(cx, chain))?;
    let [kernel, vector] = names;
    Style { kernel, vector, has_flows: true, has_pairs: true }
        .check(page, &layout, &equations, holds)
}

pub fn claim(page: &mut Page, node: Node) -> Outcome {
    let ([k, pi], holds) = (page.log.arguments(node)?, page.log.truth(node)?);
    let (law, time) = (values(page.log, pi)?, page.log.fact(k)?.time().or_fault()?);
    if law.solve.as_ref().is_some_and(|own| {
        own.unknown == Unknown::Stationary
            && Some(&own.rows) == value(page.log, k).ok().and_then(|x| x.rows())
    }) {
        return page.close_with(birth_death::FLOWS_ARE_EQUAL);
    }
    let (kernel, chain) = (named(page, k, &["P", "M"]), (rows(page.log, k)?, entries(law)?));
    let subjects = [k, pi].map(|own| page.log.subject(own));
    if *page.log.op(node) == Op::DetailedBalance {
        if holds && recall_balance(page, subjects, node) {
            return Ok(());
        }
    } else if page.has_seen(&Topic::Balance(subjects[0], subjects[1])) {
        let total = format!(", and use that each row sums to {}.", time.row_total());
        return page.close_with(sentence![
            "Take detailed balance, proved above; sum over ",
            page.names.state_letters().0,
            total
        ]);
    }
    let vector = law_name(page, pi, law);
    if *page.log.op(node) == Op::DetailedBalance {
        page.say(sentence![
            balance_in_letters(&page.names, &kernel, &vector, ": "),
            ". Only pairs with a move need a check."
        ]);
        return pairs(page, [kernel, vector], chain, holds);
    }
    if time.row_total() == 0 {
        let (i, j) = page.names.state_letters();
        let balance = inflow_in_letters(&kernel, &vector, [&i, &j]).equals(0.into());
        page.say(sentence!["Invariance means ", balance, " for every state ", j, "."]);
    } else {
        define_invariance(page, &kernel, &vector);
    }
    let (layout, equations) = ask(page.log, |cx| inflow_equations(cx, chain, time.row_total()))?;
    if let Some(hub) = chain.0.hubs().next().filter(|_| holds) {
        let hub = site(&layout.segment, hub);
        page.say(sentence![
            "The two sides have the same total, so state ",
            hub,
            " follows from all the others."
        ]);
    }
    Style { kernel, vector, has_flows: true, has_pairs: false }
        .check(page, &layout, &equations, holds)
}

/// Why two vectors are equal, or are not.
pub fn comparison(page: &mut Page, node: Node, holds: bool) -> Outcome {
    let [left, right] = page.log.arguments(node)?;
    let sides = [values(page.log, left)?, values(page.log, right)?];
    let Some((problem, other)) = solved_side(sides[0], sides[1]) else {
        let [left, right] =
            [left, right].map(|side| value(page.log, side).map(Term::from_all_sizes));
        page.display(
            left?.related(if holds { Relation::Equal } else { Relation::NotEqual }, right?),
        );
        return page.close_with("The two are compared at each state near an end, as formulas between those, and for small sizes entry by entry.");
    };
    let (solved, given) = if std::ptr::eq(other, sides[1]) { (left, right) } else { (right, left) };
    let kernel = page.log.operand(page.log.definition(solved), 0)?;
    if problem.unknown != Unknown::Stationary {
        return hitting::candidate(page, problem, [kernel, given], entries(other)?, holds);
    }
    page.say(sentence![
        birth_death::FLOWS_ARE_EQUAL,
        " There is only one distribution that makes them so."
    ]);
    let names = [named(page, kernel, &["P", "M"]), law_name(page, given, other)];
    pairs(page, names, (rows(page.log, kernel)?, entries(other)?), holds)
}
