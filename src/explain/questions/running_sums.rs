//! Sums up to a fixed time, whose moments are carried forward with the law.

use super::forward::{Gain, Pass, Sieve, at_steps, letter, near, step_letter, ways};
use super::moments::{Moments, Sums};
use super::reading::{Event, Scenario, Uses, is_random};
use super::setting::{Setting, names};
use crate::explain::prelude::*;
use itertools::Itertools;
use std::collections::BTreeMap;

/// The terms of a sum or count, if that is what a step is.
pub fn terms_of<'a>(log: LogView<'a>, node: Node) -> Option<&'a [Node]> {
    let node = log.definition(node);
    matches!(log.op(node), Op::Add | Op::Count).then(|| log.operands(node))
}

/// The moments of a sum up to a fixed time, whose terms each read one state or one move.
pub fn running_sum(
    page: &mut Page,
    setting: &Setting,
    value: Node,
    given: &[Event],
    order: usize,
) -> Outcome<Moments> {
    let (log, origin) = (page.log, near(&setting.origin)?);
    let mut due = BTreeMap::<u64, Vec<Node>>::new();
    for &term in terms_of(log, value).ok_or(Gap::Unsuited)? {
        let times: Vec<_> = Uses::of(log, [term])?.times.iter().map(near).try_collect()?;
        let last = match times[..] {
            _ if !is_random(log, term) => origin,
            [last] => last,
            [first, last] if first + 1 == last => last,
            _ => return Err(Gap::Unsuited),
        };
        due.entry(last).or_default().push(term);
    }
    let gain = |time: u64, from: Option<State>, to: State| {
        let mut scenario = Scenario::of_state((time as i64).into(), to);
        scenario.states.extend(from.map(|from| ((time as i64 - 1).into(), from)));
        due.get(&time).into_iter().flatten().map(|&term| scenario.number(log, term)).sum()
    };
    let sieve = Sieve::of(log, given)?;
    let until = sieve.horizon().max(due.keys().next_back().copied().unwrap_or(0));
    let pass = Pass::summing(page, setting, &sieve, until, order, &gain)?;
    let given = names(page, given);
    let topic =
        |power| setting.topic(format!("{value:?} {power} {:?} {}", sieve, setting.start_key()));
    let whole = match page.names.of(value) {
        name @ Term::Symbol(_) => name,
        _ => page.names.letter(&["S", "Y", "Z"]),
    };
    let seen = (0..=order).take_while(|&power| page.has_seen(&topic(power))).count();
    if seen > 0 {
        let letters = Sentence::list((0..seen).map(|power| letter(page, power)));
        page.say(sentence!["Use the tables of ", letters, " above."]);
    }
    for power in seen..=order {
        page.note_seen(topic(power), value);
        match power {
            0 => drop(pass.write(page, setting, &given)?),
            _ => write_power(page, setting, &pass, (&whole, power), &gain)?,
        }
    }
    let totals = (0..=order).map(|power| pass.last_total(page, &letter(page, power), power));
    Sums(totals.try_collect()?).given(page, setting, &given)
}

/// The recursion for a power of the sum so far, an example and the table.
fn write_power(
    page: &mut Page,
    setting: &Setting,
    pass: &Pass,
    (whole, power): (&Term, usize),
    gain: Gain,
) -> Outcome {
    let (kernel, (i, j), n) = (&setting.kernel, page.names.state_letters(), step_letter(page));
    let (own, c) = (letter(page, power), page.names.letter(&["c", "r"]));
    let so_far = whole.clone().subscript(n.clone());
    let expanded = |gain: &Term, moment: &dyn Fn(usize) -> Term| {
        let part = |k: usize| match power - k {
            0 => moment(k),
            left => scaled(
                &ways(power, k),
                (if gain.is_signed() { gain.clone().group() } else { gain.clone() })
                    .raised(left)
                    .times(moment(k)),
            ),
        };
        Term::sum((0..=power).rev().map(part))
    };
    let ([now, next], cost) = (at_steps(page, &own), call(&c, [&i, &j]));
    let moved = expanded(&cost, &|k| call(&at_steps(page, &letter(page, k))[0], [&i]));
    let rule =
        call(&next, [&j]).equals(Term::sum_over(i.clone(), moved.times(kernel.of([&i, &j]))));
    let opening = match power {
        1 => sentence![
            "Write ",
            &so_far,
            " for the sum up to time ",
            n,
            ", and ",
            cost,
            " for what the next move adds to it. Let "
        ],
        _ => "Likewise let ".into(),
    };
    let meaning = sentence![" be the part of the mean of ", so_far.raised(power)];
    page.say(sentence![
        opening,
        call(&now, [&j]),
        meaning,
        " from the paths in ",
        call(&at_steps(page, &letter(page, 0))[0], [&j]),
        ". Then"
    ]);
    page.display(rule);
    let entries = (1..pass.layers.len()).cartesian_product(kernel.states());
    let entries = entries.filter(|&(place, to)| !pass.layers[place][power][to as usize].is_zero());
    let gains = |place: usize, to: State| {
        let mut sources = kernel.sources(to);
        sources.retain(|&from| !pass.layers[place - 1][0][from as usize].is_zero());
        sources
            .into_iter()
            .map(move |from| (from, gain(pass.origin + place as u64, Some(from), to)))
    };
    let is_dull = |place, to| gains(place, to).all(|(_, gain)| gain == Ok(Scalar::ZERO));
    let early = entries.take(FEW * kernel.size());
    if let Some((place, to)) = early.min_by_key(|&(place, to)| (is_dull(place, to), place < 2)) {
        let mut terms = Vec::new();
        for (from, gain) in gains(place, to) {
            let gain = gain?.into();
            let moved = expanded(&gain, &|k| pass.at(page, &letter(page, k), (place - 1, k), from));
            terms.push(moved.times(kernel.at(from, to)));
        }
        let (entry, sum) =
            (pass.at(page, &own, (place, power), to), sum_of(page, &terms, Term::clone)?);
        write_working(page, "for example", Some(entry), sum, None)?;
    }
    pass.table(page, &own, power, None)
}
