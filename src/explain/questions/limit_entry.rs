//! The limit of one entry of the powers, where the whole matrix has none.

use crate::explain::hitting::arrival::Hit;
use crate::explain::hitting::passage::{Passage, first_passage};
use crate::explain::long_run::stationary::{law, recall_laws};
use crate::explain::prelude::*;
use crate::explain::structure::classes::classification;

pub fn limit_entry(page: &mut Page, node: Node) -> Outcome {
    let (kernel, long_run) = in_the_long_run(page, node)?;
    let [_, from, to] = page.log.arguments(node)?;
    let (from, to, classes) = (page.log.state_of(from)?, page.log.state_of(to)?, &long_run.classes);
    let (class, name) = (classes.of(to), page.notation.state(to));
    if !class.closed {
        classification(page, &kernel, classes)?;
        return page.close_with(sentence![
            "State ",
            name,
            " is transient, so the chance of being there tends to 0."
        ]);
    } else if page.log.number(node)?.is_zero() {
        return page
            .close_with(no_path(page.notation, from, &name).and(", so the entry is always 0."));
    }
    let place = classes.class_of[to as usize] as usize;
    let mut letter = recall_laws(page, &kernel, long_run)?;
    if classes.closed().nth(1).is_some() {
        let number = classes.closed().take_while(|(other, _)| *other <= place).count();
        letter = letter.subscript((number as i64).into());
    }
    let mass = law(&kernel, long_run, place, letter).at(to);
    let own =
        sentence!["State ", name, " lies in the class ", state_set(page, &class.states), ", which"];
    page.say(match class.period.or_fault()? {
        1 => sentence![
            own,
            " has period 1, so once there the chain settles to its invariant distribution."
        ],
        period => sentence![
            own,
            format!(
                " has period {period}, so the chain goes round {period} sets of states in turn. \
                 First-step equations that also count the time modulo {period} show that from "
            ),
            page.notation.state(from),
            " it joins the round in each phase with the same probability. So the oscillations \
             cancel, and the class's invariant distribution is left."
        ],
    });
    if classes.of(from).closed {
        return conclude(page, node, mass);
    }
    let worked = |page: &mut Page| {
        let passage = Passage { hit: Hit::Probability, goal: &class.states, barred: &[] };
        let found = first_passage(page, &kernel, passage, Some(from))?;
        conclude(page, node, found.at(page, from).times(mass))
    };
    page.or_say(
        "Multiply its mass by the chance of reaching the class, which solves a linear system.",
        worked,
    )
}
