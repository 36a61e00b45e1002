//! The law of a hitting time, from the chain that is stopped then.

use super::forward::{Pass, Sieve, at_steps, letter, step_letter, times_up_to};
use super::reading::{Arrival, Event, Scenario, Uses};
use super::setting::{Setting, define};
use crate::explain::prelude::*;
use itertools::Itertools;

/// The values of an expression in one hitting time, each with the chance that it has that value
/// and the events hold. Nothing may depend on which of the late times it is.
pub fn law_by_time(
    page: &mut Page,
    setting: &Setting,
    value: Option<Node>,
    events: &[Event],
) -> Outcome<Vec<(Scalar, Term)>> {
    let log = page.log;
    let uses = Uses::of(log, events.iter().map(|event| event.node).chain(value))?;
    let ((hit, named), bound) = uses.only_time(log).zip(uses.bound).ok_or(Gap::Unsuited)?;
    let outcome = |time| {
        let scenario = Scenario::of_value(hit, time);
        let number = || value.map_or(Ok(Scalar::ONE), |value| scenario.number(log, value));
        scenario.meets(log, events)?.then(number).transpose()
    };
    let mut outcomes: Vec<_> = times_up_to(bound)?.map(outcome).try_collect()?;
    let (never, late) = (outcomes.pop().flatten(), outcomes.pop().flatten());
    if never != late || late.is_some() && !uses.tallies.is_empty() {
        return Err(Gap::Unsuited);
    }
    while outcomes.len() > 1 && outcomes.last() == Some(&late) {
        outcomes.pop();
    }
    let (arrival, last, mut sieve) = (Arrival::of(log, hit)?, outcomes.len() - 1, Sieve::default());
    sieve.avoid(log, &arrival, last as u64 + 1);
    let (pass, time) = (Pass::new(page, setting, &sieve, last as u64)?, page.names.of(named));
    let start = setting.start_key();
    let topic = |n: usize| setting.topic(format!("law {hit:?} {start} {n}"));
    let a = letter(page, 0);
    if page.has_seen(&topic(last)) {
        page.say(sentence![
            "The law of ",
            &time,
            " up to time ",
            Term::from(last as i64),
            " was found above."
        ]);
    } else {
        write_law_of_time(page, setting, &pass, &arrival, &time)?;
        (0..=last).for_each(|n| _ = page.note_seen(topic(n), hit));
    }
    let exactly = |n: usize| setting.chance([time.clone().equals((n as i64).into())]);
    let early = outcomes.into_iter().zip(&pass.dropped).enumerate().filter(|x| !x.1.1.is_zero());
    let mut law: Vec<_> =
        early.filter_map(|(n, (y, chance))| Some((y?, exactly(n).known(chance.clone())))).collect();
    if let Some(late) = late {
        let name = setting.chance([time.related(Relation::Greater, (last as i64).into())]);
        let total = pass.last_total(page, &a, 0)?;
        let is_all = value.is_none() && law.is_empty();
        law.push((late, if is_all { total } else { define(page, name, total)? }));
    }
    Ok(law)
}

fn write_law_of_time(
    page: &mut Page,
    setting: &Setting,
    pass: &Pass,
    arrival: &Arrival,
    time: &Term,
) -> Outcome {
    let (a, n, (_, j)) = (letter(page, 0), step_letter(page), page.names.state_letters());
    let goal = goal_name(page, &arrival.goal);
    let later = time.clone().related(Relation::Greater, n.clone());
    let meaning = setting.chance([setting.state_at(n.clone()).equals(j.clone()), later]);
    let definition = call(&at_steps(page, &a)[0], [&j]).equals(meaning);
    page.say(sentence!["Stop the chain when it reaches ", &goal, ", and let ", definition, "."]);
    let next = setting.chance([time.clone().equals(n.clone().plus(1.into()))]);
    let elsewhere = sentence![" away from ", &goal, "; what flows into ", goal, " is ", next];
    pass.recursion(page, setting, &a, elsewhere)?;
    pass.table(page, &a, 0, Some(setting.chance([time.clone().equals(n)])))
}
