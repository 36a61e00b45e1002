//! The fundamental matrix, and Kemeny's constant.

use super::stationary::the_law;
use crate::chain::Vector;
use crate::explain::hitting::arrival::{Hit, hitting_values};
use crate::explain::hitting::first_step::potential;
use crate::explain::hitting::visits::first_columns_found;
use crate::explain::prelude::*;
use std::sync::Arc;

/// "Z = (I − K + Π)⁻¹ − Π, where each row of Π is π"
pub fn convention(names: &Names, z: &Term, kernel: &Term, pi: impl Into<Sentence>) -> Sentence {
    let rows = names.letter(&["Π"]);
    let inverse =
        names.identity_letter().minus(kernel.clone()).plus(rows.clone()).power((-1).into());
    sentence![
        z.clone().equals(inverse.minus(rows.clone())),
        ", where each row of ",
        rows,
        " is ",
        pi.into()
    ]
}

pub fn fundamental(page: &mut Page, node: Node) -> Outcome {
    let (kernel, long_run) = in_the_long_run(page, node)?;
    let pi = the_law(page, &kernel, long_run)?;
    abbreviate(page, node)?;
    let (z, (i, j)) = (named_matrix(&page.names, node)?, page.names.state_letters());
    page.say(sentence![
        "Books differ. Here ",
        convention(&page.names, &z.name, &kernel.name, &pi.name),
        ", as in Aldous and Fill; Kemeny and Snell do not subtract ",
        page.names.letter(&["Π"]),
        "."
    ]);
    if !page.note_seen(Topic::Fundamental(kernel.node), node) {
        return page.close_with("It was found above.");
    }
    let t = page.names.mean_time_letter();
    let t_i = call(&t, [&i]);
    page.say(sentence![
        "Column ",
        &j,
        " follows from the mean times ",
        &t_i,
        " to reach ",
        &j,
        ":"
    ]);
    let mean = Term::sum_over(i.clone(), pi.of([&i]).times(t_i.clone()));
    page.display(z.of([&j, &j]).equals(pi.of([&j]).times(mean)));
    page.display(z.of([&i, &j]).equals(z.of([&j, &j]).minus(pi.of([&j]).times(t_i))));
    if page.detail.small(&kernel).is_err() {
        return page.close_with(
            "The equations for the times were solved exactly, and each solution was checked.",
        );
    }
    let states: Vec<_> = kernel.states().collect();
    first_columns_found(page, &states, |page, to| {
        fundamental_column(page, &kernel, &pi, &z, &t, to)
    })
}

fn fundamental_column(
    page: &mut Page,
    kernel: &NamedMatrix,
    pi: &NamedVector,
    z: &NamedMatrix,
    t: &Term,
    to: State,
) -> Outcome {
    let mass = pi.get(to);
    let time = |from| (z.get(to, to) - z.get(from, to)).over(&mass).or_fault();
    let times = Arc::new(kernel.states().map(time).collect::<Outcome<Vector>>()?);
    hitting_values(page, Hit::Time, kernel, &[to], &Value::Vector(times.clone()), t, None)?;
    let t: NamedVector = kernel.with(t.clone(), times);
    let others: Vec<_> = kernel.states().filter(|&from| from != to).collect();
    let mean = sum_of(page, &others, |&from| pi.at(from).times(t.at(from)))?;
    page.say("So the column is:");
    evaluate(page, z.at(to, to), pi.at(to).times(mean))?;
    for from in others {
        evaluate(page, z.at(from, to), z.at(to, to).minus(pi.at(to).times(t.at(from))))?;
    }
    Ok(())
}

pub fn kemeny(page: &mut Page, node: Node) -> Outcome {
    let (kernel, long_run) = in_the_long_run(page, node)?;
    let pi = the_law(page, &kernel, long_run)?;
    let found = page.seen_for(&Topic::Fundamental(kernel.node));
    let log = page.log;
    let is_fundamental =
        |z| *log.op(z) == Op::Fundamental && log.subject(log.operands(z)[0]) == kernel.node;
    let letter = declared(page, is_fundamental).unwrap_or_else(|| page.names.letter(&["Z", "Y"]));
    if page.note_seen(Topic::KemenyConvention, node) {
        page.say(sentence![
            "Kemeny's constant is the mean time to reach a state drawn from ",
            &pi.name,
            ", and is the same from every start. Here the start itself is reached at time 0; \
             books that count a return instead get 1 more. It is the trace of ",
            convention(&page.names, &letter, &kernel.name, &pi.name),
            "."
        ]);
    }
    let states: Vec<_> = kernel.states().collect();
    if let Some(found) = found {
        let z = Named { name: letter, ..named_matrix(&page.names, found)? };
        page.say(sentence!["The fundamental matrix ", &z.name, " was found above."]);
        return conclude(page, node, sum_of(page, &states, |&state| z.at(state, state))?);
    }
    let summary = "The fundamental matrix was found exactly, checked, and its diagonal added up.";
    page.or_say(summary, |page| mean_of_times(page, node, &kernel, &pi))
}

/// Kemeny's constant as Σ π(j)·(the mean time from the first state to j).
fn mean_of_times(page: &mut Page, node: Node, kernel: &NamedMatrix, pi: &NamedVector) -> Outcome {
    let goals: Vec<_> = page.detail.small(kernel)?.value.states().skip(1).collect();
    let (t, j) = (page.names.mean_time_letter(), page.names.state_letters().1);
    let (start, time_to) = (page.notation.state(0), |goal: Term| t.clone().subscript(goal));
    let time = page.notation.apply(&time_to(j.clone()), 0);
    let formula = Term::sum_over(j.clone(), pi.of([&j]).times(time.clone()));
    page.say(sentence![
        "Starting from ",
        start,
        " it is ",
        formula,
        ", where ",
        time,
        " is the mean time to reach ",
        j,
        "."
    ]);
    let (shown, mut terms) = (page.detail.all_or(goals.len(), 1, 1), Vec::new());
    for (place, &goal) in goals.iter().enumerate() {
        let others: Vec<_> = kernel.states().filter(|&state| state != goal).collect();
        let times = potential(page, kernel, &others, |_| Scalar::ONE)?;
        let letter = time_to(page.notation.state(goal));
        terms.push(pi.at(goal).times(page.notation.apply(&letter, 0).known(times.get(0))));
        if place < shown {
            let derive = |page: &mut Page| {
                hitting_values(page, Hit::Time, kernel, &[goal], &times.into(), &letter, Some(0))
            };
            page.part(sentence!["Reaching ", page.notation.state(goal)], derive)?;
        }
    }
    if shown < goals.len() {
        page.say("The other times are found in the same way.");
    }
    conclude(page, node, sum_of(page, &terms, Term::clone)?)
}
