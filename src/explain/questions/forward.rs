//! Carries the law forward one step at a time, keeping only the paths that meet some conditions.

use super::reading::{Arrival, Event, Scenario, Uses};
use super::rows::table_by_state;
use super::setting::{Setting, all_of};
use crate::explain::prelude::*;
use itertools::Itertools;
use std::collections::BTreeMap;

/// The last time to which the law is carried.
const LAST_TIME: u64 = 200;

pub fn near(time: &Scalar) -> Outcome<u64> {
    time.as_i64().map(|time| time as u64).filter(|&time| time <= LAST_TIME).ok_or(Gap::TooLong)
}

/// Conditions on single times: the states that are allowed at each.
#[derive(Clone, Debug, Default)]
pub struct Sieve(BTreeMap<u64, Vec<bool>>);

impl Sieve {
    /// Besides events about one time, it takes `T = n` and `T > n`.
    pub fn of(log: LogView, events: &[Event]) -> Outcome<Self> {
        let mut sieve = Self::default();
        for &event in events {
            let uses = Uses::of(log, [event.node])?;
            if let ([time], true) = (&uses.times[..], uses.is_fixed()) {
                let meets = |state| Scenario::of_state(time.clone(), state).meets(log, &[event]);
                let allowed: Vec<_> = log.space().states().map(meets).try_collect()?;
                sieve.allow(log, near(time)?, |state| allowed[state as usize]);
                continue;
            }
            let (hit, _) = uses.only_time(log).filter(|_| uses.tallies.is_empty()).unzip();
            let (hit, bound) = hit.zip(uses.bound).ok_or(Gap::Unsuited)?;
            let arrival = Arrival::of(log, hit)?;
            let meets = |time| Scenario::of_value(hit, time).meets(log, &[event]);
            let holds: Vec<_> = times_up_to(bound)?.map(meets).try_collect()?;
            let first = holds.iter().position(|&holds| holds).ok_or(Gap::Unsuited)?;
            match holds.iter().filter(|&&holds| holds).count() {
                count if count == holds.len() - first && count > 1 => {}
                1 if first as u64 <= bound && (first > 0 || !arrival.is_next) => {
                    sieve.allow(log, first as u64, |state| arrival.has(state));
                }
                _ => return Err(Gap::Unsuited),
            }
            sieve.avoid(log, &arrival, first as u64);
        }
        Ok(sieve)
    }

    fn allow(&mut self, log: LogView, time: u64, fits: impl Fn(State) -> bool) {
        let allowed = self.0.entry(time).or_insert_with(|| vec![true; log.space().len()]);
        (0..).zip(allowed).for_each(|(state, allowed)| *allowed &= fits(state));
    }

    /// Drops the paths that arrive before a time.
    pub fn avoid(&mut self, log: LogView, arrival: &Arrival, until: u64) {
        for time in u64::from(arrival.is_next)..until {
            self.allow(log, time, |state| !arrival.has(state));
        }
    }

    pub fn horizon(&self) -> u64 {
        self.0.keys().next_back().copied().unwrap_or(0)
    }
}

/// 0 to a bound, one time that stands for all later ones, and infinity.
pub fn times_up_to(bound: u64) -> Outcome<impl Iterator<Item = Value>> {
    let last = near(&Scalar::from_wide(bound.into()))? as i64 + 1;
    Ok((0..=last).map(Value::from).chain([Value::Infinity]))
}

/// What a sum gains with the state at a time, given the state before it.
pub type Gain<'g> = &'g dyn Fn(u64, Option<State>, State) -> Outcome<Scalar>;

pub struct Pass {
    pub origin: u64,
    /// By time, power and state: the mean of that power of the sum so far, over the paths that
    /// are kept and lead there. Power 0 is their probability.
    pub layers: Vec<Vec<Vec<Scalar>>>,
    /// By time, the probability of the paths that are dropped then.
    pub dropped: Vec<Scalar>,
}

impl Pass {
    pub fn new(page: &Page, setting: &Setting, sieve: &Sieve, until: u64) -> Outcome<Self> {
        Self::summing(page, setting, sieve, until, 0, &|_, _, _| Ok(Scalar::ZERO))
    }

    pub fn summing(
        page: &Page,
        setting: &Setting,
        sieve: &Sieve,
        until: u64,
        order: usize,
        gain: Gain,
    ) -> Outcome<Self> {
        let (kernel, origin, budget) =
            (&setting.kernel, near(&setting.origin)?, page.detail.side_budget());
        let mut pass = Self { origin, layers: Vec::new(), dropped: Vec::new() };
        for time in origin..=until.max(origin) {
            let mut layer = vec![vec![Scalar::ZERO; kernel.size()]; order + 1];
            let mut dropped = Scalar::ZERO;
            let mut arrive = |from, to: State, so_far: Vec<Scalar>| -> Outcome {
                budget.spend(so_far.iter().map(|x| 100 + 3 * x.cost_with(x)).sum())?;
                if sieve.0.get(&time).is_some_and(|allowed| !allowed[to as usize]) {
                    dropped = &dropped + &so_far[0];
                    return Ok(());
                }
                let gain = if order > 0 { gain(time, from, to)? } else { Scalar::ZERO };
                for (power, row) in layer.iter_mut().enumerate() {
                    let part = |k: usize| &(&ways(power, k) * &gain.pow(power - k)) * &so_far[k];
                    row[to as usize] = &row[to as usize] + &(0..=power).map(part).sum();
                }
                Ok(())
            };
            match pass.layers.last() {
                None => (0..).zip(setting.start_law()).filter(|x| !x.1.is_zero()).try_for_each(
                    |(to, mass)| arrive(None, to, [vec![mass], vec![Scalar::ZERO; order]].concat()),
                )?,
                Some(last) => {
                    for from in kernel.states().filter(|&i| !last[0][i as usize].is_zero()) {
                        for (to, chance) in kernel.row(from) {
                            let moved = last.iter().map(|row| &row[from as usize] * chance);
                            arrive(Some(from), to, moved.collect())?;
                        }
                    }
                }
            }
            pass.layers.push(layer);
            pass.dropped.push(dropped);
        }
        Ok(pass)
    }

    /// The probabilities at the last time.
    pub fn end(&self) -> &[Scalar] {
        &self.layers[self.layers.len() - 1][0]
    }

    pub fn at(
        &self,
        page: &Page,
        letter: &Term,
        (place, power): (usize, usize),
        state: State,
    ) -> Term {
        let letter = letter.clone().subscript(((self.origin + place as u64) as i64).into());
        page.notation.apply(&letter, state).known(self.layers[place][power][state as usize].clone())
    }

    /// The entries at the last time that are not 0.
    fn last_entries(&self, page: &Page, letter: &Term, power: usize) -> Vec<(State, Term)> {
        let place = self.layers.len() - 1;
        let states = (0..).zip(&self.layers[place][power]).filter(|(_, x)| !x.is_zero());
        states.map(|(state, _)| (state, self.at(page, letter, (place, power), state))).collect()
    }

    pub fn last_total(&self, page: &Page, letter: &Term, power: usize) -> Outcome<Term> {
        sum_of(page, &self.last_entries(page, letter, power), |(_, entry)| entry.clone())
    }

    pub fn table(
        &self,
        page: &mut Page,
        letter: &Term,
        power: usize,
        beside: Option<Term>,
    ) -> Outcome {
        let (n, [now, _]) = (step_letter(page), at_steps(page, letter));
        let row = |(time, layer): (i64, &Vec<Vec<Scalar>>)| {
            (Term::from(time).into(), layer[power].clone())
        };
        let rows = (self.origin as i64..).zip(&self.layers).map(row).collect();
        let beside = beside.map(|title| (title, &self.dropped[..]));
        let last = Term::from(self.origin as i64 + self.layers.len() as i64 - 1);
        page.or_say(sentence!["Go on in this way up to time ", last, "."], |page| {
            table_by_state(page, n, |notation, state| notation.apply(&now, state), rows, beside)
        })
    }

    /// The recursion for the probabilities, on the states that `allowed` describes, with an example.
    pub fn recursion(
        &self,
        page: &mut Page,
        setting: &Setting,
        a: &Term,
        allowed: Sentence,
    ) -> Outcome {
        let (kernel, (i, j)) = (&setting.kernel, page.names.state_letters());
        let [now, next] = at_steps(page, a);
        let sum = Term::sum_over(i.clone(), call(&now, [&i]).times(kernel.of([&i, &j])));
        page.say(sentence![
            "By the Markov property, ",
            call(&next, [&j]).equals(sum),
            allowed,
            "."
        ]);
        let through = |place: usize, to: State| {
            let is_live = |&from: &State| !self.layers[place - 1][0][from as usize].is_zero();
            kernel.sources(to).into_iter().filter(is_live).collect_vec()
        };
        let entries = (1..self.layers.len().min(FEW + 1)).cartesian_product(kernel.states());
        let entries = entries.filter(|&(place, to)| !self.layers[place][0][to as usize].is_zero());
        let example = entries.min_by_key(|&(place, to)| (through(place, to).len() < 2, place < 2));
        let Some((place, to)) = example else { return Ok(()) };
        let term =
            |&from: &State| self.at(page, a, (place - 1, 0), from).times(kernel.at(from, to));
        let sum = sum_of(page, &through(place, to), term)?;
        write_working(page, "for example", Some(self.at(page, a, (place, 0), to)), sum, None)
    }

    /// Writes the pass for some events, and returns its last entries.
    pub fn write(
        &self,
        page: &mut Page,
        setting: &Setting,
        events: &[Term],
    ) -> Outcome<Vec<(State, Term)>> {
        let (a, n, (_, j)) = (letter(page, 0), step_letter(page), page.names.state_letters());
        let here = setting.state_at(n.clone()).equals(j.clone());
        let meaning = sentence!["Let ", call(&at_steps(page, &a)[0], [&j]), " be "];
        let allowed = match all_of(events.to_vec()) {
            None => {
                page.say(sentence![meaning, setting.chance([here]), "."]);
                Sentence::default()
            }
            Some(event) => {
                let agrees = sentence![" and that the path up to time ", n, " agrees with ", event];
                page.say(sentence![meaning, "the probability that ", here, agrees, "."]);
                sentence![" if ", j, " is allowed then, and is 0 if not"]
            }
        };
        self.recursion(page, setting, &a, allowed)?;
        self.table(page, &a, 0, None)?;
        Ok(self.last_entries(page, &a, 0))
    }
}

/// For the probabilities, and for the first two powers of a sum.
pub fn letter(page: &Page, power: usize) -> Term {
    page.names.letter(&[["a", "α", "u"], ["b", "β", "v"], ["d", "γ", "w"]][power])
}

/// For a time. The letters t and m are those of means.
pub fn step_letter(page: &Page) -> Term {
    page.names.letter(&["n", "k", "l"])
}

/// `aₙ` and `aₙ₊₁`
pub fn at_steps(page: &Page, letter: &Term) -> [Term; 2] {
    let n = step_letter(page);
    [n.clone(), n.plus(1.into())].map(|time| letter.clone().subscript(time))
}

/// The binomial coefficient.
pub fn ways(all: usize, chosen: usize) -> Scalar {
    (0..chosen).map(|k| Scalar::ratio(all - k, k + 1)).product()
}
