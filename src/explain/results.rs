//! The statement of a `show`, which always holds its result.

use super::book::decimals::{exactly, is_legible};
use super::countable::is_missing_law;
use super::names::spelling::as_matrix;
use super::prelude::*;
use super::working::statement::in_words;

/// `name = written = value`. A long vector or matrix is cut to `most` states.
pub fn headline(
    page: &Page,
    node: Node,
    name: Option<&str>,
    written: &Term,
    most: usize,
) -> Sentence {
    let log = page.log;
    if is_missing_law(log, node) {
        return match written.as_builtin().filter(|_| name.is_none()) {
            Some(("invariant_distributions", [kernel])) => {
                sentence![kernel.clone(), " has no invariant distribution"]
            }
            _ => sentence![titled(name, written), " does not exist"],
        };
    }
    if let (None, Ok(holds)) = (name, log.truth(node))
        && let Some(words) = in_words(&page.names, node, holds)
    {
        return words.capitalised();
    }
    if let (None, Some(block)) = (name, transient_block(page, node)) {
        let kernel = page.names.of(log.operands(log.subject(node))[0]);
        return sentence![
            "The fundamental matrix of ",
            kernel,
            " on its transient states is ",
            block
        ];
    }
    // `show stationary(K)` gives them all if there are several.
    let are_several = *log.op(log.subject(node)) == Op::InvariantDistributions;
    let title = titled(name, &if are_several { page.names.of(node) } else { written.clone() });
    let value = match log.value_of(node) {
        Ok(array)
            if most < DOZEN
                && !fits_inline(page, node)
                && log.space().len() > DOZEN
                && rounded_to(log, node).is_none() =>
        {
            Term::from_value(&array, log.space(), most)
        }
        _ if *log.op(log.definition(node)) == Op::Lump => as_matrix(printed_value(page, node)),
        _ => printed_value(page, node),
    };
    if let (Ok(Value::Countable(law)), false) =
        (log.value_of(node), matches!(value, Term::Cases(_)))
        && law.masses().is_some()
    {
        let state = Scalar::from(law.line().variable.clone());
        return sentence![stated_as(log, title, node, value), " at state ", &state];
    }
    if let Some(own) = log.fact(node).ok().and_then(|fact| fact.all_sizes()) {
        let state = Term::from(Scalar::from(own.segment().state.clone()));
        match written.as_builtin().filter(|_| name.is_none()) {
            Some((word @ ("hitting_probability" | "hitting_time"), [kernel, goal])) => {
                let from_state = Term::word(word).call([kernel.clone(), state, goal.clone()]);
                return stated_as(log, from_state, node, value).into();
            }
            _ if matches!(value, Term::Cases(_)) => {}
            _ => return sentence![stated_as(log, title, node, value), " at state ", state],
        }
    }
    let is_irrational = log.value_of(node).is_ok_and(|x| x.is_symbolic() && !x.has_parameters());
    match rounded(&value) {
        _ if log.value_of(node).is_ok_and(|value| value.is_bounded()) => {
            stated_as(log, title, node, value)
        }
        Some(rough)
            if most < DOZEN && !fits_inline(page, node) && !is_legible(&page.names, &value) =>
        {
            title.related(Relation::Approximately, rough)
        }
        Some(rough)
            if (page.names.in_decimals && matches!(value, Term::Tuple(_))) || is_irrational =>
        {
            stated_as(log, title, node, value).related(Relation::Approximately, rough)
        }
        _ => with_decimal(stated_as(log, title, node, value)),
    }
    .into()
}

pub fn titled(name: Option<&str>, written: &Term) -> Term {
    name.map_or_else(|| written.clone(), |name| Term::symbol(name).equals(written.clone()))
}

/// A value, or a chain of equations, with a decimal at its end if it ends in a fraction.
pub fn with_decimal(stated: Term) -> Term {
    let last = match &stated {
        Term::Related(_, rest) => rest.last().map(|(_, side)| side),
        alone => Some(alone),
    };
    let Some(number) = last.and_then(Term::constant) else { return stated };
    match number.to_integer().is_none().then(|| as_decimal(number)).flatten() {
        Some((relation, decimal)) => stated.related(relation, decimal),
        None => stated,
    }
}

/// A vector or matrix in rounded decimals, if some entry has no exact one.
pub fn rounded(array: &Term) -> Option<Term> {
    let is_inexact = |item: &Term| {
        item.constant().is_some_and(|n| n.to_integer().is_none() && exactly(n).is_none())
    };
    let is_needed = match array {
        Term::Tuple(items) => items.iter().any(is_inexact),
        Term::Matrix { rows, .. } => rows.iter().flatten().any(is_inexact),
        _ => false,
    };
    let decimal = |n: &Scalar| n.as_i64().map_or_else(|| Some(as_decimal(n)?.1), |_| None);
    is_needed.then(|| each_number(array.clone(), &decimal))
}

/// Of the visits of a small absorbing chain, the rows and columns of its transient states.
pub fn transient_block(page: &Page, node: Node) -> Option<Term> {
    let (log, node) = (page.log, page.log.subject(node));
    let (Op::Visits, &[kernel]) = (log.op(node), log.operands(node)) else { return None };
    let classes = log.classes_of(kernel).ok().filter(|_| log.space().len() <= DOZEN)?;
    let transient: Vec<_> = log.space().states().filter(|&s| !classes.of(s).closed).collect();
    let absorbs = classes.closed().all(|(_, class)| class.states.len() == 1);
    let visits = log.value_of(node).ok().filter(|_| absorbs && !transient.is_empty())?;
    let entry = |i: State, j: State| number_at(&visits, &[i as usize, j as usize]).map(Term::from);
    let row = |&i: &State| transient.iter().map(|&j| entry(i, j)).collect();
    let labels = transient.iter().map(|&state| Term::state(log.space(), state)).collect();
    let block = Term::Matrix { labels, rows: transient.iter().map(row).collect::<Option<_>>()? };
    is_legible(&page.names, &block).then_some(block)
}
