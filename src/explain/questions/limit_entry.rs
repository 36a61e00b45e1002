//! The limit of one entry of the powers, where the whole matrix has none.

use crate::chain::Search;
use crate::explain::hitting::arrival::Hit;
use crate::explain::hitting::passage::{Passage, first_passage};
use crate::explain::long_run::stationary::{law, recall_laws};
use crate::explain::parameters::ask_core;
use crate::explain::prelude::*;
use crate::explain::structure::classes::classification;
use crate::proof::{Classes, entry_phases};
use itertools::Itertools;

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
    let period = class.period.or_fault()?;
    if period > 1 {
        page.say(sentence![
            own,
            format!(
                " has period {period}: the chain goes round {period} sets of its states in turn."
            )
        ]);
        let summary = "Equations that count the time modulo the period show that the chain joins \
            the round in each phase with the same probability, so the oscillations cancel.";
        return page
            .or_say(summary, |page| by_phases(page, node, &kernel, classes, [from, to], mass));
    }
    page.say(sentence![
        own,
        if kernel.is_rates { " is closed" } else { " has period 1" },
        ", so once there the chain settles to its invariant distribution."
    ]);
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

/// The chance of joining a periodic class in each phase. These are equal, as there is a limit.
fn by_phases(
    page: &mut Page,
    node: Node,
    kernel: &NamedMatrix,
    classes: &Classes,
    [from, to]: [State; 2],
    mass: Term,
) -> Outcome {
    let states = page.detail.small(kernel)?.states();
    let chances = |state| ask_core(page.log, |cx| entry_phases(cx, classes, state, to));
    let chances: Vec<_> = states.map(chances).try_collect()?;
    let (period, notation) = (chances[0].len(), page.notation);
    let (q, r, n) =
        (page.names.letter(&["q", "g"]), page.names.letter(&["r", "l"]), page.names.time_letter());
    let (i, j) = page.names.state_letters();
    let in_phase = |phase: Term, state: &Term| call(&q.clone().subscript(phase), [state]);
    let onward = kernel.of([&i, &j]).times(in_phase(r.clone().minus(1.into()), &j));
    page.say(sentence![
        "Let ",
        in_phase(r.clone(), &i),
        " be the chance that from ",
        &i,
        " the chain is in the set that holds ",
        notation.state(to),
        " at all late times ",
        n,
        " that leave the remainder ",
        &r,
        format!(" on division by {period}. "),
        "At a recurrent state this is 0 or 1. At the others, condition on the first step: ",
        in_phase(r, &i).equals(Term::sum_over(j, onward)),
        ". The solution is"
    ]);
    let at = |phase: usize, state: State| {
        let letter = q.clone().subscript((phase as i64).into());
        notation.apply(&letter, state).known(chances[state as usize][phase].clone())
    };
    let transient = Search::new(kernel.size(), [from], |i| kernel.successors(i));
    let transient = transient.filter(|&state| !classes.of(state).closed);
    let unknowns = transient.cartesian_product(0..period).collect_vec();
    page.check_each(&unknowns, "equation", |page, (state, phase)| {
        let earlier = (phase + period - 1) % period;
        let sum = sum_along(page, kernel, state, |to| kernel.at(state, to).times(at(earlier, to)))?;
        evaluate(page, at(phase, state), sum)
    })?;
    page.say(sentence![
        "From ",
        notation.state(from),
        " every phase has the same chance, so the oscillations cancel. Within its set, ",
        notation.state(to),
        format!(" has {period} times its mass.")
    ]);
    conclude(page, node, Term::product([at(0, from), (period as i64).into(), mass]))
}
