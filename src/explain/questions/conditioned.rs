//! The chain conditioned on how its path ends: Doob's transform by the chance of that ending.

use super::equations::{solve, solve_everywhere};
use super::reading::{Arrival, Event, Uses};
use super::setting::{Setting, Start, define};
use super::tally::Tally;
use crate::chain::{MatrixBuilder, Search, Vector};
use crate::explain::prelude::*;
use itertools::Itertools;

/// Shows the conditioned chain, if it describes the path for as long as a value needs it.
pub fn conditioned<'a>(
    page: &mut Page,
    setting: &Setting<'a>,
    value: Node,
    given: &[Event],
) -> Outcome<Setting<'a>> {
    let (log, kernel, uses) = (page.log, &setting.kernel, Uses::of(page.log, [value])?);
    let ending = Tally::of_events(page, setting, given)?;
    if ending.outcomes(setting) == [Scalar::ONE] {
        solve(page, setting, &ending, 1)?;
        page.say("So the condition changes nothing.");
        return Ok(setting.clone());
    }
    // Once the condition is settled the chain moves as before. That must no longer matter.
    let awaited = match uses.hits[..] {
        [(hit, _)] if uses.times.is_empty() => Some(Arrival::of(log, hit)?),
        _ => None,
    };
    let is_over = |state: State, is_start: bool| {
        kernel.get(state, state).is_one()
            || awaited.as_ref().is_some_and(|hit| hit.has(state) && !(is_start && hit.is_next))
    };
    let ends = ending
        .stops
        .iter()
        .map(|end| (end, false))
        .chain(ending.at_once.iter().map(|end| (end, true)));
    if !ends
        .filter(|((_, met), _)| met.is_one())
        .all(|((&end, _), is_start)| is_over(end, is_start))
    {
        return Err(Gap::Unsuited);
    }
    let topic = setting.topic(format!("given {} {}", ending.name, setting.start_key()));
    let is_new = page.note_seen(topic, setting.question);
    let chances = |page: &mut Page| solve_everywhere(page, setting, &ending, 1, true);
    let found = if is_new { chances(page)? } else { unwritten(page, chances)? };
    let h = found.letter(1);
    let mut totals = vec![Term::from(0); kernel.size()];
    for state in ending.live.iter().chain(ending.at_once.keys()).copied() {
        totals[state as usize] = found.mean_from(page, setting, &ending, 1, state)?;
    }
    let is_possible = |term: &Term| term.value().is_some_and(|value| !value.is_zero());
    let moves_on = |from: State| {
        ending.live.binary_search(&from).is_ok() && is_possible(&totals[from as usize])
    };
    let targets = |from: State| {
        let may_follow = |&to: &State| moves_on(from) && is_possible(&found.at(page, 1, to));
        kernel.successors(from).filter(may_follow).collect_vec()
    };
    let entry = |from: State, to: State| {
        kernel.at(from, to).times(found.at(page, 1, to)).over(totals[from as usize].clone())
    };
    let mut matrix = MatrixBuilder::default();
    for from in kernel.states() {
        for to in targets(from) {
            matrix.push(to, entry(from, to).value().or_fault()?);
        }
        if !moves_on(from) {
            matrix.push(from, Scalar::ONE);
        }
        matrix.end_row();
    }
    let starts = setting
        .starts()
        .into_iter()
        .filter(|(i, _)| is_possible(&totals[*i as usize]))
        .collect_vec();
    let states =
        Search::new(kernel.size(), starts.iter().map(|start| start.0), |i| targets(i).into_iter());
    let states = states.sorted().collect_vec();
    let moves = states.iter().flat_map(|&from| targets(from).into_iter().map(move |to| (from, to)));
    let examples = moves.sorted_by_key(|&(from, _)| targets(from).len() == 1).take(2);
    let examples = examples.map(|(from, to)| (from, to, entry(from, to))).collect_vec();

    let mut new = setting.clone();
    new.kernel = kernel.with(kernel.name.clone().atom().subscript(h.clone()), matrix.finish());
    new.conditioned = Some(ending.name.clone());
    new.given.push(ending.name.clone());
    let known = sentence!["Given ", &ending.name, ", "];
    if is_new {
        let (i, j) = page.names.state_letters();
        let rule = kernel.of([&i, &j]).times(call(h, [&j])).over(call(h, [&i]));
        let leaves = ending.live.iter().any(|state| ending.stops.contains_key(state));
        page.say(sentence![
            known,
            "the path is again a Markov chain. By Bayes' rule its transition probabilities are ",
            new.kernel.of([&i, &j]).equals(rule),
            if leaves {
                "; for the first step, divide by the chance of the condition."
            } else {
                "."
            }
        ]);
        let is_stopped = |&state: &State| !moves_on(state) && !kernel.get(state, state).is_one();
        let stopped = states.iter().copied().filter(is_stopped).collect_vec();
        if !stopped.is_empty() {
            page.say(sentence![
                "The path is stopped at ",
                goal_name(page, &stopped),
                ", as what follows does not matter: there ",
                new.kernel.of([&i, &i]).equals(1.into()),
                " instead."
            ]);
        }
        for (from, to, entry) in examples {
            write_working(page, "", Some(new.kernel.at(from, to)), entry, None)?;
        }
    } else {
        page.say(sentence![
            known,
            "the chain moves by the matrix ",
            &new.kernel.name,
            " found above for this condition."
        ]);
    }
    // Every condition's matrix has the same name, so it is shown each time.
    if states.len() <= page.detail.at_most(DOZEN) {
        let labels = states.iter().map(|&state| page.notation.state(state)).collect();
        let row = |&i: &State| states.iter().map(|&j| new.kernel.get(i, j).into()).collect();
        let rows = states.iter().map(row).collect();
        page.display(new.kernel.name.clone().equals(Term::Matrix { labels, rows }));
    }
    if let Start::Law(_) = setting.start {
        let total = found.mean(page, setting, &ending, 1)?;
        let total = define(page, setting.chance([ending.name.clone()]), total)?;
        let (name, mut masses) =
            (page.names.letter(&["ν", "ρ", "σ"]), vec![Scalar::ZERO; kernel.size()]);
        page.say(sentence!["The condition also changes the starting law, to ", &name, "."]);
        let shown = page.detail.shown(starts.len());
        for (place, (state, mass)) in starts.iter().cloned().enumerate() {
            let mass = mass.or_fault()?.times(totals[state as usize].clone()).over(total.clone());
            masses[state as usize] = mass.value().or_fault()?;
            if place < shown {
                define(page, page.notation.apply(&name, state), mass)?;
            }
        }
        page.others(starts.len() - shown, "mass", "found");
        new.start = Start::Law(kernel.with(name, Vector::from_iter(masses)));
    }
    Ok(new)
}

/// The result of an argument that the reader has already seen.
fn unwritten<T>(page: &mut Page, write: impl FnOnce(&mut Page) -> Outcome<T>) -> Outcome<T> {
    let mut result = Err(Gap::Unsuited);
    page.attempt(|page| {
        result = write(page);
        Err(Gap::Unsuited)
    })?;
    result
}
