//! The limit of the powers of a kernel.

use super::stationary::{law, recall_laws};
use crate::chain::Vector;
use crate::explain::hitting::arrival::{Hit, hitting_values};
use crate::explain::prelude::*;
use crate::explain::structure::classes::transient_states;
use crate::explain::structure::periods::periods_are_one;
use crate::proof::LongRun;

/// For a limit with more entries than this, the chances of ending in a class are not worked out.
const MOST_ENTRIES: usize = 10_000;

pub fn limit(page: &mut Page, node: Node) -> Outcome {
    let (kernel, long_run) = in_the_long_run(page, node)?;
    let classes = &long_run.classes;
    if kernel.is_rates {
        page.say("In continuous time no class is periodic, so the limit exists.");
    } else {
        page.say("The limit exists when each closed class has period 1.");
        periods_are_one(page, &kernel, classes, true)?;
    }
    let letter = recall_laws(page, &kernel, long_run)?;
    if classes.closed().nth(1).is_none() {
        let settles =
            if classes.classes.len() > 1 { "ends in the one closed class and " } else { "" };
        return page.close_with(sentence![
            "From any start the chain ",
            settles,
            "forgets where it began, so each row of the limit is ",
            letter,
            "."
        ]);
    }
    page.say(sentence![
        "The chain ends in some closed class, and there settles to that class's distribution. \
         So each row of the limit is a mixture of these distributions, weighted by the \
         chances of ending in each class."
    ]);
    abbreviate(page, node)?;
    absorption(page, &kernel, long_run, &named_matrix(&page.names, node)?, &letter)
}

/// The chances of ending in the first closed classes, and an entry of the limit for each.
fn absorption(
    page: &mut Page,
    kernel: &NamedMatrix,
    long_run: &LongRun,
    limit: &NamedMatrix,
    letter: &Term,
) -> Outcome {
    let classes = &long_run.classes;
    let closed: Vec<_> = classes.closed().collect();
    let transient = transient_states(classes);
    if transient.is_empty() || page.detail.small(kernel).is_err() && limit.stored() > MOST_ENTRIES {
        return Ok(());
    }
    let shown = if page.detail.is_full() { closed.len() } else { 1 };
    for (number, &(place, class)) in (1..).zip(&closed[..shown]) {
        let chance = |from| class.states.iter().map(|&to| limit.get(from, to)).sum::<Scalar>();
        let values = Value::from(kernel.states().map(chance).collect::<Vector>());
        page.part(sentence!["Ending in ", goal_name(page, &class.states)], |page| {
            let h = page.names.chance_letter();
            hitting_values(page, Hit::Probability, kernel, &class.states, &values, &h, None)?;
            present_vector(page, Some(h.clone()), &values, false);
            let from = transient.iter().find(|&&from| !chance(from).is_zero());
            let (from, to) = (*from.unwrap_or(&transient[0]), class.states[0]);
            let pi = law(kernel, long_run, place, letter.clone().subscript(number.into()));
            let entry = page.notation.apply(&h, from).known(chance(from)).times(pi.at(to));
            page.equation("for example", answer(page.detail, Some(limit.at(from, to)), entry)?);
            Ok(())
        })?;
    }
    match closed.len() - shown {
        1 if shown == 1 => page.say(sentence![
            "Otherwise the chain ends in ",
            goal_name(page, &closed[1].1.states),
            "."
        ]),
        left => page.others(left, "closed class", "treated"),
    }
    Ok(())
}
