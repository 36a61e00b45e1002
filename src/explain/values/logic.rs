//! Comparisons, and claims made of other claims.

use super::algebra::entry_at;
use super::arithmetic::{is_arithmetic, number_formula, worked_number};
use crate::explain::balance::exact::differ;
use crate::explain::dispatch::entry_of;
use crate::explain::prelude::*;
use crate::explain::working::statement::{assertion, clause};
use crate::number::Signs;

/// Up to this many claims joined by `and` or `or` are all written out.
const MOST_CLAIMS: usize = 6;

pub fn comparison(page: &mut Page, node: Node) -> Outcome {
    let &Op::Compare(signs) = page.log.op(node) else { return Err(Gap::fault()) };
    let [left, right] = page.log.arguments(node)?;
    let holds = page.log.truth(node)?;
    let signs = if holds { signs } else { signs.complement() };
    match (page.log.number(left), page.log.number(right)) {
        (Ok(x), Ok(y)) => {
            let open = work_out(page, [left, right])?;
            compare_numbers(page, [&x, &y], signs, holds, open)
        }
        _ => compare_values(page, node, [left, right], signs),
    }
}

/// Whether a side is written as its own value, such as `3/8` or `[1, 2]`.
fn is_given(page: &Page, side: Node) -> bool {
    match number_formula(page, side) {
        Ok(formula) => {
            matches!(formula, Term::Number(_))
                || formula == Term::from(page.log.number(side).unwrap_or(Scalar::ZERO))
        }
        Err(_) => {
            matches!(page.log.op(page.log.subject(side)), Op::Literal(_) | Op::Sequence | Op::Set)
        }
    }
}

/// Whether there is one side to work out, and room to do so in full.
fn is_alone(page: &Page, open: &[Node]) -> bool {
    open.len() == 1 && !page.focus.brief && !page.focus.among_many
}

/// Shows how each side comes to its number, and counts the sides that needed it.
fn work_out(page: &mut Page, sides: [Node; 2]) -> Outcome<usize> {
    let open: Vec<_> = sides.into_iter().filter(|&side| !is_given(page, side)).collect();
    let alone = is_alone(page, &open);
    let mut unstated = Vec::new();
    for &side in &open {
        let is_single = !is_arithmetic(page.log, page.log.subject(side));
        let derived = page.wrote(|page| match alone && is_single {
            true => page.nested(|page| derive(page, side)).map(drop),
            false => leaf_lemmas(page, side),
        })?;
        unstated.extend((!derived || !is_single).then_some(side));
    }
    let mut equations = unstated
        .iter()
        .map(|&side| worked_number(page, None, side))
        .collect::<Outcome<Vec<_>>>()?;
    equations.dedup();
    equations.into_iter().for_each(|equation| page.equation("", equation));
    Ok(open.len())
}

/// Concludes that x − y has these signs, which the claim says or denies.
fn compare_numbers(
    page: &mut Page,
    [x, y]: [&Scalar; 2],
    signs: Signs,
    holds: bool,
    open: usize,
) -> Outcome {
    let stated = |signs: Signs| Term::from(x).related(signs.into(), y.into());
    if !x.is_constant() || !y.is_constant() {
        if signs != Signs::Zero || x != y {
            page.say(sentence!["Here ", stated(signs), "."]);
        } else if open == 2 {
            page.say("The two sides are the same formula.");
        }
        return Ok(());
    }
    let comparison = Term::from(Equation::new(x.into(), vec![(Relation::from(signs), y.into())])?);
    let is_long = decimal_beside(x).or(decimal_beside(y)).is_some() && !x.is_zero() && !y.is_zero();
    let is_irrational = signs != Signs::Zero && (x - y).is_irrational();
    match signs {
        _ if is_irrational => page.say(match Term::decimal(&(x - y)) {
            Some(near) => {
                sentence!["By bounds, the left side minus the right is about ", near, "."]
            }
            None => sentence!["Indeed ", comparison, "."],
        }),
        _ if open == 0 && !page.is_outermost() => {}
        Signs::Zero if open == 1 => {}
        Signs::Zero => {
            page.say(sentence!["Both sides are ", cell(page, &x.clone().into(), false), "."])
        }
        _ if is_long => {
            let difference = cell(page, &(x - y).into(), false);
            page.say(sentence!["The left side minus the right is ", difference, "."]);
        }
        Signs::NonZero => page.say(sentence!["The sides differ: ", comparison, "."]),
        _ if holds || !page.is_outermost() => page.say(sentence!["Indeed ", comparison, "."]),
        _ => page.say(sentence!["The claim would need ", stated(signs.complement()), "."]),
    }
    Ok(())
}

fn compare_values(page: &mut Page, node: Node, sides: [Node; 2], signs: Signs) -> Outcome {
    let open: Vec<_> = sides.into_iter().filter(|&side| !is_given(page, side)).collect();

    let is_array = |side| {
        matches!(page.log.value_of(side), Ok(Value::Vector(_) | Value::Matrix(_) | Value::Table(_)))
    };
    let array = sides.into_iter().find(|&side| is_array(side));
    if let (Some(Counterexample::Entry(places)), Some(_)) = (page.log.failure(node)?, array) {
        return unequal_entries(page, sides, places);
    }
    let unsettled: Vec<_> = open.iter().copied().filter(|&side| !is_settled(page, side)).collect();
    for &side in &open {
        match array {
            _ if page.focus.brief => {}
            None if is_alone(page, &open) => {
                page.nested(|page| derive(page, side))?;
            }
            Some(_) if unsettled == [side] => {
                page.nested(|page| derive_and_present(page, side))?;
            }
            _ => leaf_lemmas(page, side)?,
        }
    }
    let Some(array) = array else {
        // If an equation holds, its given side already states the value of the other.
        let is_stated = signs == Signs::Zero && is_alone(page, &open);
        for side in open.into_iter().filter(|side| !is_stated || !unsettled.contains(side)) {
            page.display(with_value(page, page.names.of(side), side));
        }
        return Ok(());
    };
    let size = page.log.space().len();
    if unsettled.is_empty() && size <= DOZEN {
        present(page, array)?;
    }
    page.close_with(match signs {
        Signs::Zero => "The two sides agree in every entry.",
        _ => "The two sides differ in some entry.",
    })
}

/// The first place at which two vectors or matrices differ.
fn unequal_entries(page: &mut Page, sides: [Node; 2], places: &[usize]) -> Outcome {
    let size = page.log.space().len();
    let states: Vec<_> =
        places.iter().filter(|&&place| place < size).map(|&place| place as State).collect();
    let names: Vec<_> = states.iter().map(|&state| page.notation.state(state)).collect();
    page.say(match names.as_slice() {
        [state] => sentence!["The two sides differ at state ", state, "."],
        _ => sentence!["The two sides differ at the entry ", Term::Tuple(names), "."],
    });
    let mut values = Vec::new();
    for (side, label) in sides.into_iter().zip(["left", "right"]) {
        let entry = item_at(&page.log.value_of(side)?, places).or_fault()?;
        let subject = page.log.subject(side);
        let worked = !is_settled(page, side)
            && !is_given(page, side)
            && page.lemma(format!("On the {label}"), |page| entry_of(page, subject, &states))?;
        if !worked {
            let name = entry_at(&page.names, side, &states)
                .ok()
                .filter(|name| !matches!(name, Term::Number(_)));
            let name = name.map_or_else(Default::default, |name| sentence![name, " is "]);
            let verb = if name.is_empty() { " it is " } else { ", " };
            page.say(sentence!["On the ", label, verb, name, cell(page, &entry, false), "."]);
        }
        values.extend(entry.as_number().map(Term::from));
    }
    if let [left, right] = values.as_slice() { differ(page, left, right) } else { Ok(()) }
}

pub fn membership(page: &mut Page, node: Node) -> Outcome {
    let [item, collection] = page.log.arguments(node)?;
    for side in [item, collection] {
        if !is_given(page, side) {
            page.nested(|page| derive(page, side))?;
            page.display(with_value(page, page.names.of(side), side));
        }
    }
    let verb = if page.log.truth(node)? {
        " is one of the items of "
    } else {
        " is none of the items of "
    };
    page.close_with(sentence![printed_value(page, item), verb, page.names.of(collection), "."])
}

pub fn conditional(page: &mut Page, node: Node) -> Outcome {
    let [condition, then, otherwise] = page.log.arguments(node)?;
    let holds = page.log.truth(condition)?;
    leaf_lemmas(page, condition)?;
    let branch = if holds { then } else { otherwise };
    page.say(sentence![
        "Here ",
        clause(&page.names, condition, holds),
        ", so the value is ",
        page.names.of(branch),
        "."
    ]);
    page.nested(|page| derive(page, branch)).map(drop)
}

/// `not`, `and`, `or` and `count`, which also stand for `all` and `any`.
pub fn connective(page: &mut Page, node: Node) -> Outcome {
    let (op, claims) = (page.log.op(node), page.log.operands(node));
    if let ([claim], false) = (claims, *op == Op::Count) {
        return page.nested(|page| derive(page, *claim)).map(drop);
    }
    let is = |claim: Node, truth| page.log.truth(claim).is_ok_and(|found| found == truth);
    if *op == Op::Count {
        let count = claims.iter().filter(|&&claim| is(claim, true)).count();
        return page.close_with(format!(
            "The condition holds in {count} of the {}.",
            counted(claims.len(), "case")
        ));
    }
    let holds = page.log.truth(node)?;
    if holds == (*op == Op::And) {
        return every_case(page, claims, holds);
    }
    let &decisive = claims.iter().find(|&&claim| is(claim, holds)).or_fault()?;
    let lead = if holds {
        "One alternative that holds is enough: "
    } else {
        "One part that fails is enough: "
    };
    page.say(sentence![lead, clause(&page.names, decisive, holds), "."]);
    page.nested(|page| derive(page, decisive)).map(drop)
}

/// Claims that all hold, or all fail.
fn every_case(page: &mut Page, claims: &[Node], holds: bool) -> Outcome {
    let is_loop = claims.len() > page.detail.at_most(MOST_CLAIMS);
    let mut shown = claims.to_vec();
    if claims.is_empty() {
        page.say("There are no cases.");
    } else if is_loop {
        // A case that only says 0 = 0, or x = x, teaches nothing.
        let is_telling = |&claim: &Node| match page.log.operands(claim) {
            &[left, right] => {
                left != right && page.log.number(left).map_or(true, |value| !value.is_zero())
            }
            _ => true,
        };
        let telling: Vec<_> = claims.iter().copied().filter(is_telling).take(FEW - 1).collect();
        shown = if telling.is_empty() { claims[..1].to_vec() } else { telling };
        page.ration_lemmas();
        let outcome = if holds { "holds" } else { "fails" };
        page.say(format!(
            "There are {}, and each {outcome}. For example:",
            counted(claims.len(), "case")
        ));
    }
    for &claim in &shown {
        let headline = assertion(&page.names, claim, holds);
        let among_many = std::mem::replace(&mut page.focus.among_many, is_loop);
        let written = page.part(headline.clone(), |page| derive(page, claim));
        page.focus.among_many = among_many;
        if !written? {
            page.say(sentence![headline, "."]);
        }
    }
    page.others(claims.len() - shown.len(), "case", "checked");
    Ok(())
}
