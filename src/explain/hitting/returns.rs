//! The chance of a return to a state, and its mean time.

use super::arrival::{Hit, hitting_values};
use super::first_step::potential;
use crate::chain::Vector;
use crate::explain::long_run::stationary::{law, recall_laws};
use crate::explain::prelude::*;
use crate::explain::structure::classes::way_out;
use crate::explain::structure::graph::leads_to;

pub fn return_probability(page: &mut Page, node: Node) -> Outcome {
    let (kernel, classes) = classified(page, node)?;
    let state = page.log.state_of(page.log.operand(node, 1)?)?;
    let (class, name) = (classes.of(state), page.notation.state(state));
    if class.closed {
        return page.close_with(sentence![
            "State ",
            name,
            " lies in the finite closed class ",
            state_set(page, &class.states),
            ", so it is recurrent: a return is certain."
        ]);
    }
    if class.period.is_none() || kernel.is_rates && class.states.len() == 1 {
        return page.close_with(sentence!["No path leads from ", name, " back to it."]);
    }
    page.say(sentence![
        if kernel.is_rates {
            "To return, the chain jumps from "
        } else {
            "To return, the chain takes one step from "
        },
        &name,
        " and must then reach ",
        name,
        "."
    ]);
    page.or_leave_out(|page| step_and_return(page, &kernel, state, node)).map(drop)
}

fn step_and_return(page: &mut Page, kernel: &NamedMatrix, state: State, node: Node) -> Outcome {
    let leads_back = leads_to(&page.detail.small(kernel)?.value, &[state]);
    let unknowns: Vec<_> =
        kernel.states().filter(|&s| s != state && leads_back[s as usize]).collect();
    let steps = match kernel.is_rates {
        true => kernel.jumps(kernel.name.clone(), &Vec::from_iter(kernel.states())),
        false => kernel.clone(),
    };
    let chances = potential(page, &steps, &unknowns, |from| steps.get(from, state).clone())?;
    let chance = |from| if from == state { Scalar::ONE } else { chances.get(from) };
    let values = Value::from(kernel.states().map(chance).collect::<Vector>());
    let h = page.names.chance_letter();
    hitting_values(page, Hit::Probability, kernel, &[state], &values, &h, None)?;
    let first = |to| match kernel.is_rates {
        true => kernel.at(state, to).over(kernel.leaving(state).into()),
        false => kernel.at(state, to),
    };
    let sum = sum_along(page, &steps, state, |to| {
        first(to).times(page.notation.apply(&h, to).known(chance(to)))
    })?;
    conclude(page, node, sum)
}

pub fn return_time(page: &mut Page, node: Node) -> Outcome {
    let (kernel, long_run) = in_the_long_run(page, node)?;
    let state = page.log.state_of(page.log.operand(node, 1)?)?;
    let (classes, name) = (&long_run.classes, page.notation.state(state));
    if let Some((from, to)) = way_out(&kernel, classes.of(state)) {
        return page.close_with(sentence![
            "State ",
            name,
            " is transient: the chain may leave its class for good by the move ",
            page.notation.arrow(from, to),
            ". So it may never return, and the mean return time is infinite."
        ]);
    }
    let place = classes.class_of[state as usize] as usize;
    let mut letter = recall_laws(page, &kernel, long_run)?;
    if classes.closed().nth(1).is_some() {
        letter = letter.subscript(
            (classes.closed().take_while(|(other, _)| *other <= place).count() as i64).into(),
        );
    }
    let mass = law(&kernel, long_run, place, letter).at(state);
    if kernel.is_rates {
        page.say(sentence![
            "In the long run, the chain leaves ",
            name,
            " as often in a unit of time as its mass times its total rate, ",
            &kernel.leaving(state),
            ". The mean time from one entry to the next is 1 over that."
        ]);
        return conclude(page, node, Term::from(1).over(mass.times(kernel.leaving(state).into())));
    }
    page.say(
        "By Kac's formula, the mean return time of a recurrent state is 1 over its invariant \
         mass.",
    );
    conclude(page, node, Term::from(1).over(mass))
}
