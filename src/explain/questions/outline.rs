//! The general method, for a question that is too large or too unusual for any other.

use super::reading::{Uses, find_step, is_random};
use crate::explain::prelude::*;
use crate::proof::Checker;
use crate::proof::questions::Answer;
use crate::solve::Solver;

pub fn outline(page: &mut Page, node: Node, is_rates: bool) -> Outcome {
    let (log, operands) = (page.log, page.log.operands(node));
    let uses = |fits: fn(&Op) -> bool| {
        let mut random = operands.iter().filter(|&&part| is_random(log, part));
        random.any(|&part| find_step(log, part, fits).is_some())
    };
    let is_endless = uses(|op| matches!(op, Op::Hit | Op::NextHit | Op::Total | Op::Integral));
    let states = counted(log.space().len(), "state");
    let is_plain = |uses: Uses| {
        uses.times.is_empty()
            && uses.bound.is_none()
            && uses.hits.len() < 2
            && uses.tallies.len() < 2
    };
    let is_plain = operands.len() == 1 && Uses::of(log, [operands[0]]).is_ok_and(is_plain);
    page.say(match is_endless {
        true if is_rates => format!(
            "Pair each of the {states} with what the question must remember of the path. The pairs \
             are again a chain in continuous time. The forward equation carries its law to the last \
             time that the question names; conditioning on the next jump then gives linear \
             equations for the rest. All were solved exactly and checked."
        ),
        false if is_rates => format!(
            "By the Markov property, carry the law on the {states} forward from each time that the \
             question names to the next, keeping apart the paths that differ in what the question \
             must remember. Each formula was checked in the forward equation."
        ),
        true if is_plain => format!(
            "Condition on the first step. For each moment, this gives linear equations in its \
             values from the {states}, which were solved exactly and checked."
        ),
        true => format!(
            "Pair each of the {states} with what the question must remember of the path: which \
             sets have been met, and what was seen then or at fixed times. By the Markov property \
             the pairs are again a Markov chain. Carry its law forward to the last time that the \
             question names; conditioning on the next step then gives linear equations for the \
             rest, which were solved exactly and checked."
        ),
        false => format!(
            "By the Markov property, carry the law on the {states} forward from each time that \
             the question names to the next, keeping apart the paths that differ in what the \
             question must remember. Each step is an exact product with the transition matrix."
        ),
    });
    if log.number(node).is_err() {
        return page.close_with(
            "With positive probability the chain ends in a closed class where the value grows for \
             ever, so its mean is infinite.",
        );
    } else if !is_rates && log.space().len() <= page.detail.at_most(DOZEN) {
        page.attempt(|page| from_moments(page, node))?;
    }
    Ok(())
}

/// The last step, from the sums that the general method finds.
fn from_moments(page: &mut Page, node: Node) -> Outcome {
    let (log, (value, given)) =
        (page.log, (page.log.operand(node, 0)?, page.log.operands(node).get(1)));
    let order = if *log.op(node) == Op::PathVariance { 2 } else { 1 };
    if order == 1 && given.is_none() {
        return Ok(());
    }
    let (mut solver, budget) = (Solver, page.detail.side_budget());
    let mut cx = Checker::new(log.space(), &mut solver, &budget).within(log.domain());
    let mut fact = log.fact(value)?.clone();
    if *log.op(node) == Op::Probability {
        fact = cx.apply(&Op::Count, &[&fact])?;
    }
    let condition = given.map(|&given| log.fact(given)).transpose()?;
    let sums = Answer::find(&mut cx, &fact, condition, order)?.moments;
    let [total, sum, squares @ ..] = &sums[..] else { return Err(Gap::fault()) };
    let paths = match given {
        Some(_) => sentence!["The condition has probability ", total, ". Its paths give "],
        None => "This gives ".into(),
    };
    let share = |sum: &Scalar| given.iter().fold(Term::from(sum), |sum, _| sum.over(total.into()));
    let name = page.names.of(value);
    let (found, formula) = match squares {
        [square] => (
            sentence![" to the mean of ", name, ", and ", square, " to that of its square."],
            share(square).minus(share(sum).power(2.into())),
        ),
        _ if *log.op(node) == Op::Probability => {
            (sentence![" to the chance of ", name, "."], share(sum))
        }
        _ => (sentence![" to the mean of ", name, "."], share(sum)),
    };
    page.say(sentence![paths, sum, found]);
    conclude(page, node, formula)
}
