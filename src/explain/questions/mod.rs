//! Model answers to questions about a chain's path, and about functions of its state.
//!
//! A question is read for what it uses of the path, and worked by the method that a book has for
//! that. Each method ends in a formula, which is evaluated against the checked answer.

mod chances;
mod conditioned;
mod continuous;
mod equations;
pub mod fit;
mod fixed_times;
mod forward;
mod found;
mod infinite;
mod law_of_time;
pub mod limit_entry;
pub mod lumps;
mod moments;
mod outline;
mod reading;
mod rows;
mod running_sums;
mod setting;
mod tally;
pub mod variances;

use super::countable::window;
use super::prelude::*;
use reading::{Event, is_random};
use setting::{Setting, Sign, names};

/// On a kernel with more moves than this, only the method is given.
const MOST_MOVES: usize = 2500;

/// A value with a longer name gets a letter.
const LONGEST_NAME: usize = 24;

/// `probability`, and `expect` and `variance` of a random value.
pub fn question(page: &mut Page, node: Node) -> Outcome {
    let (log, operands) = (page.log, page.log.operands(node));
    let value = log.operand(node, 0)?;
    if window::is_on_endless_path(log, node) {
        return window::question(page, node);
    } else if !is_random(log, value) {
        operand_lemma(page, value)?;
        return page.close_with(sentence![page.names.of(value), " does not depend on the path."]);
    }
    let mut setting = Setting::of(page, node)?;
    let is_small = setting.kernel.stored() <= page.detail.at_most(MOST_MOVES);
    let is_rates = setting.kernel.is_rates;
    let worked = |page: &mut Page| {
        let given = operands.get(1).map_or(Vec::new(), |&given| Event::of(given).conjuncts(log));
        let asked = abbreviated(page, &setting, value, &given);
        let given = setting.start_afresh(page, value, given)?;
        let formula = match log.op(node) {
            Op::Probability => Some(chances::conditional(page, &setting, value, &given)?),
            op => moments::moment(page, &setting, value, &given, *op == Op::PathVariance)?,
        };
        match (formula, log.number(node)) {
            (Some(formula), Ok(answer)) => close(page, asked.known(answer), formula),
            (None, Err(_)) => {
                let answer = asked.equals(printed_value(page, node));
                page.close_with(sentence!["Hence ", answer, "."])
            }
            _ => Err(Gap::Unsuited),
        }
    };
    if is_small && page.attempt(worked)? { Ok(()) } else { outline::outline(page, node, is_rates) }
}

/// The name of the question, in which a long value has been given a letter.
fn abbreviated(page: &mut Page, setting: &Setting, value: Node, given: &[Event]) -> Term {
    let (log, name) = (page.log, page.names.of(value));
    let sign = match log.op(setting.question) {
        _ if name.to_string().chars().count() <= LONGEST_NAME => None,
        Op::PathMean => Some(Term::mean as Sign),
        Op::PathVariance => Some(Term::variance as Sign),
        _ => None,
    };
    let Some(sign) = sign else { return page.names.of(setting.question) };
    let letter = page.names.letter(&["S", "Y", "Z"]);
    write_for(page, &letter, name);
    page.names.set_alias(log.subject(value), letter.clone());
    setting.asked(sign, letter, &names(page, given))
}

/// The last line. If the line before has just found the answer, it only gains the question's name.
fn close(page: &mut Page, asked: Term, formula: Term) -> Outcome {
    let Some((label, found)) = page.retract_equation(&formula) else {
        return evaluate(page, asked, formula);
    };
    let sides = [(Relation::Equal, formula)].into_iter().chain(found.rest().iter().cloned());
    page.equation(label, Equation::new(asked, sides.collect())?);
    Ok(())
}
