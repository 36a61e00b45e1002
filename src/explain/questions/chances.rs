//! Probabilities: which method an event gets.

use super::equations::solve;
use super::fixed_times::{FEW_WAYS, Ways};
use super::forward::{Pass, Sieve};
use super::law_of_time::law_by_time;
use super::reading::{Arrival, Event, Uses, is_before};
use super::setting::{Setting, Start, all_of, define, names};
use super::tally::Tally;
use crate::explain::prelude::*;
use itertools::Itertools;

/// How many times a difference of two chances may be taken, one within another.
const MOST_DIFFERENCES: usize = 2;

/// A formula for the probability of an event given others.
pub fn conditional(
    page: &mut Page,
    setting: &Setting,
    event: Node,
    given: &[Event],
) -> Outcome<Term> {
    let log = page.log;
    let events = Event::of(event).conjuncts(log);
    if given.is_empty() {
        return chance(page, setting, &events);
    }
    let (asked, known) = (Uses::of(log, [event])?, Uses::of_events(log, given)?);
    let looks_back = match (asked.times.last(), known.times.last()) {
        (Some(asked), Some(last)) if known.is_fixed() => is_before(log, asked, last)?,
        _ => asked.is_fixed() && !known.is_fixed(),
    };
    page.say(match looks_back {
        true => {
            "The condition looks into the future, so use Bayes' rule: divide the chance of both \
             events by that of the condition."
        }
        false => "Divide the chance of both events by that of the condition.",
    });
    let mut both = [&events[..], given].concat();
    let first_time = |event: &Event| Uses::of(log, [event.node]).ok()?.times.first()?.as_i64();
    both.sort_by_cached_key(|event| first_time(event).unwrap_or(i64::MAX));
    Ok(named_chance(page, setting, &both)?.over(named_chance(page, setting, given)?))
}

/// Works out the chance that some events all hold, and returns its name.
pub fn named_chance(page: &mut Page, setting: &Setting, events: &[Event]) -> Outcome<Term> {
    named_within(page, setting, events, MOST_DIFFERENCES)
}

fn named_within(
    page: &mut Page,
    setting: &Setting,
    events: &[Event],
    room: usize,
) -> Outcome<Term> {
    if events.is_empty() {
        return Ok(1.into());
    }
    let formula = chance_within(page, setting, events, room)?;
    define(page, setting.chance(names(page, events)), formula)
}

/// A formula for the chance that some events all hold.
pub fn chance(page: &mut Page, setting: &Setting, events: &[Event]) -> Outcome<Term> {
    chance_within(page, setting, events, MOST_DIFFERENCES)
}

fn chance_within(
    page: &mut Page,
    setting: &Setting,
    events: &[Event],
    room: usize,
) -> Outcome<Term> {
    if setting.kernel.is_rates {
        return super::continuous::chance(page, setting, events);
    }
    let uses = Uses::of_events(page.log, events)?;
    let by_ways = |page: &mut Page, most: usize| {
        let ways = uses.is_fixed().then(|| Ways::find(page, setting, &uses.times, events));
        let ways = ways.ok_or(Gap::Unsuited)??;
        if ways.count() <= most || uses.times.len() == 1 {
            ways.chance(page)
        } else {
            Err(Gap::TooLong)
        }
    };
    first_that_suits(
        page,
        &[
            &|page| by_ways(page, FEW_WAYS),
            &|page| {
                let law = law_by_time(page, setting, None, events)?;
                sum_of(page, &law, |(_, chance)| chance.clone())
            },
            &|page| by_ending(page, setting, events),
            &|page| by_pass(page, setting, events),
            &|page| by_difference(page, setting, events, room),
            &|page| by_ways(page, usize::MAX),
        ],
    )
}

pub type Method<'m, T> = &'m dyn Fn(&mut Page) -> Outcome<T>;

/// The result of the first method that gets to its end.
pub fn first_that_suits<T>(page: &mut Page, methods: &[Method<T>]) -> Outcome<T> {
    let mut result = None;
    for method in methods {
        if page.attempt(|page| method(page).map(|found| result = Some(found)))? {
            break;
        }
    }
    result.ok_or(Gap::Unsuited)
}

fn by_ending(page: &mut Page, setting: &Setting, events: &[Event]) -> Outcome<Term> {
    let tally = Tally::of_events(page, setting, events)?;
    if !tally.never.is_one() || tally.outcomes(setting).len() == 1 {
        return solve(page, setting, &tally, 1)?.mean(page, setting, &tally, 1);
    }
    let name = match events {
        [only] => only.opposite().name(page),
        _ => Term::Spaced(vec![Term::word("not"), tally.name.clone().atom()]),
    };
    page.say(sentence!["The opposite event is ", &name, "."]);
    let opposite = Tally { name, ..tally.having(&Scalar::ZERO) };
    Ok(Term::from(1).minus(solve(page, setting, &opposite, 1)?.mean(page, setting, &opposite, 1)?))
}

/// Conditions on single times, and perhaps on how the chain ends after them.
fn by_pass(page: &mut Page, setting: &Setting, events: &[Event]) -> Outcome<Term> {
    let is_ending = |event: &Event| Uses::of(page.log, [event.node]).is_ok_and(|x| x.is_ending());
    let (ending, early): (Vec<_>, Vec<_>) = events.iter().partition(|event| is_ending(event));
    let sieve = Sieve::of(page.log, &early)?;
    let pass = Pass::new(page, setting, &sieve, sieve.horizon())?;
    if ending.is_empty() {
        let entries = pass.write(page, setting, &names(page, &early))?;
        return sum_of(page, &entries, |(_, entry)| entry.clone());
    }
    let later = restarted(page, setting, &early, &Uses::of_events(page.log, &ending)?, true)?;
    let tally = Tally::of_events(page, &later.setting, &ending)?;
    let found = solve(page, &later.setting, &tally, 1)?;
    page.say(sentence![
        "By the Markov property, the chain starts afresh from ",
        setting.state_at(&later.setting.origin),
        "."
    ]);
    sum_of(page, &later.entries, |(state, entry)| entry.clone().times(found.at(page, 1, *state)))
}

/// The chain from the last time that some events mention.
pub struct Restart<'a> {
    /// Its start is the law then on the paths that meet the events, and so sums to their chance.
    pub setting: Setting<'a>,
    /// The entries of that start.
    pub entries: Vec<(State, Term)>,
}

/// Finds the law at the last time of some events. The hitting times that are `awaited` must not
/// have come before then, except by absorption if that `may_absorb`.
pub fn restarted<'a>(
    page: &mut Page,
    setting: &Setting<'a>,
    events: &[Event],
    awaited: &Uses,
    may_absorb: bool,
) -> Outcome<Restart<'a>> {
    let (log, kernel) = (page.log, &setting.kernel);
    let sieve = Sieve::of(log, events)?;
    let (horizon, mut stricter) = (sieve.horizon(), sieve.clone());
    for &(hit, _) in &awaited.hits {
        let mut arrival = Arrival::of(log, hit)?;
        if horizon == 0 && arrival.is_next {
            return Err(Gap::Unsuited);
        }
        arrival.goal.retain(|&state| !may_absorb || !kernel.get(state, state).is_one());
        stricter.avoid(log, &arrival, horizon);
    }
    let pass = Pass::new(page, setting, &sieve, horizon)?;
    if pass.end() != Pass::new(page, setting, &stricter, horizon)?.end() {
        return Err(Gap::Unsuited);
    }
    let support = (0..).zip(pass.end()).filter(|(_, x)| !x.is_zero()).map(|x| x.0).collect_vec();
    let is_fixed = Uses::of_events(log, events)?.is_fixed();
    let entries = match support[..] {
        [state] if is_fixed => vec![(state, named_chance(page, setting, events)?)],
        _ => pass.write(page, setting, &names(page, events))?,
    };
    let mut later = setting.clone();
    let name = page.names.letter(&["ν", "ρ", "σ"]);
    later.start =
        Start::Law(kernel.with(name, pass.end().iter().cloned().collect::<crate::chain::Vector>()));
    later.origin = (horizon as i64).into();
    Ok(Restart { setting: later, entries })
}

/// ℙ(A and B) = ℙ(B) − ℙ(not A and B), where `not A` is the simpler event.
fn by_difference(
    page: &mut Page,
    setting: &Setting,
    events: &[Event],
    room: usize,
) -> Outcome<Term> {
    let log = page.log;
    let is_plain = |events: &[Event]| Sieve::of(log, events).is_ok();
    let gains = |event: &Event| {
        let opposite = event.opposite().conjuncts(log);
        let is_ending = Uses::of(log, [event.node]).is_ok_and(|uses| uses.is_ending());
        !is_ending && !is_plain(&[*event]) && (opposite.len() > 1 || is_plain(&opposite))
    };
    let place = events.iter().position(gains).filter(|_| room > 0).ok_or(Gap::Unsuited)?;
    let mut others = events.to_vec();
    let event = others.remove(place);
    let opposite = event.opposite().conjuncts(log);
    page.say(sentence![
        "The opposite of ",
        event.name(page),
        " is ",
        all_of(names(page, &opposite)).or_fault()?,
        ". Take away the paths on which that holds."
    ]);
    let whole = named_within(page, setting, &others, room - 1)?;
    others.splice(place..place, opposite);
    Ok(whole.minus(named_within(page, setting, &others, room - 1)?))
}
