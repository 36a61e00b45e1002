//! Numbers: arithmetic on other numbers, entries, means and traces.

use super::algebra::entry_at;
use crate::explain::dispatch::{entry_of, is_operator};
use crate::explain::hitting::arrival::hitting;
use crate::explain::names::spelling::applied;
use crate::explain::prelude::*;

/// How many steps of arithmetic one formula may spell out.
const MOST_STEPS: usize = 80;
/// The most operands of a sum or product that are all written.
const MOST_OPERANDS: usize = 8;

/// Whether a step is arithmetic on numbers, which is written within the formula that uses it.
pub fn is_arithmetic(log: LogView, node: Node) -> bool {
    let is_number = |&node: &Node| log.number(node).is_ok();
    is_operator(log.op(node)) && is_number(&node) && log.operands(node).iter().all(is_number)
}

/// Whether a number comes from literals and named numbers alone.
pub fn is_plain_arithmetic(page: &Page, node: Node) -> bool {
    let is_given = |leaf| matches!(page.log.op(leaf), Op::Literal(_) | Op::Define(_));
    leaves_of(page, node).into_iter().all(is_given)
}

/// The operands that a formula writes out; a long sum loses its zeros first, and then its end.
fn written_operands(page: &Page, node: Node) -> (Vec<Node>, Vec<Node>) {
    let mut operands = page.log.operands(node).to_vec();
    if operands.len() > page.detail.at_most(MOST_OPERANDS) && *page.log.op(node) == Op::Add {
        operands.retain(|&operand| page.log.number(operand).is_ok_and(|value| !value.is_zero()));
    }
    let rest = if operands.len() > page.detail.at_most(MOST_OPERANDS) {
        operands.split_off(FEW)
    } else {
        Vec::new()
    };
    (operands, rest)
}

/// The steps that the formula of a number mentions, other than arithmetic.
pub fn leaves_of(page: &Page, node: Node) -> Vec<Node> {
    let (mut leaves, mut stack) = (Vec::new(), vec![node]);
    for _ in 0..MOST_STEPS {
        let Some(node) = stack.pop().map(|node| page.log.subject(node)) else { break };
        match is_arithmetic(page.log, node) {
            true => stack.extend(written_operands(page, node).0.into_iter().rev()),
            false => leaves.push(node),
        }
    }
    leaves
}

/// A number as arithmetic on named values.
pub fn number_formula(page: &Page, node: Node) -> Outcome<Term> {
    formula_within(page, node, &mut MOST_STEPS.clone())
}

fn formula_within(page: &Page, node: Node, room: &mut usize) -> Outcome<Term> {
    let (node, value) = (page.log.subject(node), page.log.number(node)?);
    if *room == 0 || matches!(page.log.op(node), Op::Literal(_)) {
        return Ok(value.into());
    }
    *room -= 1;
    if !is_arithmetic(page.log, node) {
        return Ok(page.names.of(node).known(value));
    }
    let (written, rest) = written_operands(page, node);
    let parts = written.iter().map(|&operand| formula_within(page, operand, room));
    let mut parts = parts.collect::<Outcome<Vec<_>>>()?;
    if !rest.is_empty() {
        let shown: Vec<_> =
            written.iter().map(|&operand| page.log.number(operand)).collect::<Outcome<_>>()?;
        let rest = match page.log.op(node) {
            Op::Add => Some(&value - &shown.iter().sum()),
            Op::Multiply => value.over(&shown.iter().product()),
            _ => None,
        };
        parts.push(rest.map_or(Term::Ellipsis, |rest| Term::Ellipsis.known(rest)));
    }
    let formula = applied(page.log.op(node), parts);
    // Only the core computes a `mod` or a `binomial`, or knows the sign of a formula.
    Ok(if formula.value().is_some() { formula } else { formula.known(value) })
}

/// A number found by arithmetic, after the values that it uses.
pub fn calculation(page: &mut Page, node: Node) -> Outcome {
    if !is_arithmetic(page.log, node) {
        return operand_lemmas(page, node);
    }
    leaf_lemmas(page, node)?;
    page.equation("", worked_number(page, page.names.alias(node), node)?);
    Ok(())
}

/// The formula of a number, worked out to its checked value.
pub fn worked_number(page: &Page, name: Option<Term>, node: Node) -> Outcome<Equation> {
    let value = page.log.number(node)?;
    let lead = name.map(|name| name.known(value.clone()));
    marked(worked_out(page.detail, lead, number_formula(page, node)?, Some(value.into()))?)
}

/// An entry of a vector or matrix, or the mean of a vector under a starting distribution.
pub fn entry(page: &mut Page, node: Node) -> Outcome {
    let (&array, places) = page.log.operands(node).split_first().or_fault()?;
    let Ok(states) =
        places.iter().map(|&place| page.log.state_of(place)).collect::<Outcome<Vec<_>>>()
    else {
        return mean_under(page, node, places[0], array);
    };
    let (named, source) = (page.log.subject(array), page.log.definition(array));
    if let Op::Define(name) = page.log.op(named) {
        page.names.set_alias(source, Term::symbol(&**name));
    }
    entry_of(page, source, &states)
}

/// An entry of something that is only found as a whole.
pub fn read_entry(page: &mut Page, node: Node) -> Outcome {
    if !page.has_seen(&Topic::Node(node)) {
        return derive_and_present(page, node);
    }
    page.close_with(sentence!["Read the entry from ", page.names.of(node), ", found above."])
}

pub fn expectation(page: &mut Page, node: Node) -> Outcome {
    mean_under(page, node, page.log.operand(node, 0)?, page.log.operand(node, 1)?)
}

/// Σ μ(i)·f(i), where f may be infinite.
fn mean_under(page: &mut Page, node: Node, law: Node, function: Node) -> Outcome {
    let (mu, source) = (vector_operand(page, law)?, page.log.subject(function));
    if matches!(page.log.op(source), Op::HittingProbability | Op::HittingTime) {
        hitting(page, source, None)?;
    } else {
        introduce(page, function)?;
    }
    let (f, values) = (page.names.of(function), page.log.value_of(function)?);
    let (support, (i, _)) = (mu.support(), page.names.state_letters());
    if page.log.value_of(node)? == Value::Infinity {
        let is_infinite =
            |&&state: &&State| item_at(&values, &[state as usize]) == Some(Value::Infinity);
        let &state = support.iter().find(is_infinite).or_fault()?;
        let infinite = page.notation.apply(&f, state).equals(Term::Infinity);
        return page.close_with(sentence![
            &mu.name,
            " gives mass to ",
            page.notation.state(state),
            ", and ",
            infinite,
            ". So the mean is infinite."
        ]);
    }
    let formula = Term::sum_over(i.clone(), mu.of([&i]).times(f.call([i])));
    page.say(sentence![
        "Average over the states to which ",
        &mu.name,
        " gives mass: ",
        formula,
        "."
    ]);
    let term = |&state: &State| {
        entry_at(&page.names, function, &[state])
            .map_or(Term::Ellipsis, |entry| mu.at(state).times(entry))
    };
    let sum = sum_to(page, &support, term, &page.log.number(node)?)?;
    conclude(page, node, sum)
}

pub fn trace(page: &mut Page, node: Node) -> Outcome {
    let [operand] = page.log.arguments(node)?;
    let expression = page.names.of(node);
    page.focus.traced = Some(page.log.subject(operand));
    let matrix = matrix_operand(page, operand)?;
    let states: Vec<_> = matrix.value.states().collect();
    let total: Scalar = page.log.number(node)?;
    let sum = sum_to(page, &states, |&state| matrix.at(state, state), &total)?;
    evaluate(page, expression.known(total), sum)
}

pub fn rounding(page: &mut Page, node: Node) -> Outcome {
    let [exact, digits] = page.log.arguments(node)?;
    if page.log.number(exact).is_ok() {
        derive(page, exact)?;
    } else if !is_settled(page, exact) {
        derive_and_present(page, exact)?;
    }
    let places = counted(page.log.natural(digits)? as usize, "decimal place");
    let what = if page.log.number(exact).is_err() { "each entry " } else { "" };
    page.close_with(format!("Round {what}to {places}."))
}
