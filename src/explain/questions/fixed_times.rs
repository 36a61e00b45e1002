//! Questions about a few fixed times, as sums over the states that the chain can then be in.

use super::moments::{Moments, Sums};
use super::reading::{Event, Scenario, Uses};
use super::rows::{Leap, Rows};
use super::setting::{Setting, define, names};
use crate::explain::prelude::*;
use itertools::Itertools;

/// The most ways through the times that are listed, finished or not.
const MOST_WAYS: usize = 500;
/// Up to this many ways are summed as they are, and not gathered by their values.
pub const FEW_WAYS: usize = 6;

/// A state for each of the times.
#[derive(Clone, Default)]
struct Way {
    scenario: Scenario,
    legs: Vec<(Leap, State)>,
}

/// The ways of positive probability in which some events hold.
pub struct Ways<'s, 'a> {
    setting: &'s Setting<'a>,
    rows: Rows<'s, 'a>,
    all: Vec<Way>,
}

impl<'s, 'a> Ways<'s, 'a> {
    pub fn find(
        page: &Page,
        setting: &'s Setting<'a>,
        times: &[Scalar],
        events: &[Event],
    ) -> Outcome<Self> {
        let (log, mut rows, mut all) = (page.log, Rows::new(page, setting), vec![Way::default()]);
        let last_time = |event: &Event| Ok(Uses::of(log, [event.node])?.times.pop());
        let last_times = events.iter().map(last_time).collect::<Outcome<Vec<_>>>()?;
        let settled = |time: Option<&Scalar>| {
            let due = events.iter().zip(&last_times).filter(|(_, last)| last.as_ref() == time);
            due.map(|(&event, _)| event).collect_vec()
        };
        if !Scenario::default().meets(log, &settled(None))? {
            all.clear();
        }
        let mut room = page.detail.at_most(MOST_WAYS).min(100 * MOST_WAYS);
        for time in times {
            let due = settled(Some(time));
            for way in std::mem::take(&mut all) {
                let leap = match way.scenario.states.last() {
                    Some((then, state)) => Leap { from: Some(*state), steps: time - then },
                    None => Leap { from: setting.start_state(), steps: time - &setting.origin },
                };
                for (to, _) in (0..).zip(rows.row(log, &leap)?).filter(|(_, x)| !x.is_zero()) {
                    room = room.checked_sub(1).ok_or(Gap::TooLong)?;
                    let mut longer = way.clone();
                    longer.scenario.states.push((time.clone(), to));
                    if leap.from.is_none() || !leap.steps.is_zero() {
                        longer.legs.push((leap.clone(), to));
                    }
                    if longer.scenario.meets(log, &due)? {
                        all.push(longer);
                    }
                }
            }
        }
        Ok(Self { setting, rows, all })
    }

    /// The ways of being in one of some states at a time.
    pub fn ending_in(
        page: &Page,
        setting: &'s Setting<'a>,
        time: &Scalar,
        states: &[State],
    ) -> Outcome<Self> {
        let mut ways = Self::find(page, setting, std::slice::from_ref(time), &[])?;
        ways.all.retain(|way| states.contains(&way.scenario.states[0].1));
        Ok(ways)
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// Says why each way's chance is a product, and finds the factors.
    fn prepare(&mut self, page: &mut Page) -> Outcome {
        if let Some(way) = self.all.first().filter(|way| way.legs.len() > 1) {
            let times = way.scenario.states.iter().map(|(time, _)| self.setting.state_at(time));
            let times = Term::clipped(times.len(), 2 * FEW, |n| times.clone().nth(n).unwrap());
            let rule =
                "the Markov property, multiply the chances of going from each time to the next";
            self.setting.say_once(
                page,
                match self.all.len() {
                    1 => sentence!["By ", rule, "."],
                    _ => sentence!["Sum over ", Sentence::list(times), "; by ", rule, "."],
                },
            );
        }
        let used: Vec<_> = self.all.iter().flat_map(|way| way.legs.clone()).collect();
        self.rows.derive(page, &used)
    }

    fn product(&self, way: &Way) -> Term {
        Term::product(way.legs.iter().map(|(leap, to)| self.rows.entry(leap, *to)))
    }

    pub fn chance(mut self, page: &mut Page) -> Outcome<Term> {
        if self.all.is_empty() {
            page.say("No path of positive probability does this.");
        } else if self.all[0].legs.is_empty() {
            page.say("The start settles this.");
        }
        self.prepare(page)?;
        sum_of(page, &self.all, |way| self.product(way))
    }

    /// The moments of a value, given the events for which these ways were found.
    pub fn moments(
        mut self,
        page: &mut Page,
        value: Node,
        given: &[Event],
        order: usize,
    ) -> Outcome<Moments> {
        let value_of = |way: Way| Ok((way.scenario.number(page.log, value)?, way));
        let mut valued = self.all.drain(..).map(value_of).collect::<Outcome<Vec<_>>>()?;
        valued.retain(|(value, _)| !given.is_empty() || !value.is_zero());
        self.all = valued.iter().map(|(_, way)| way.clone()).collect();
        let (name, given) = (page.names.of(value), names(page, given));
        let is_short = valued.len() <= FEW_WAYS || self.all.iter().all(|way| way.legs.len() <= 1);
        let values = valued.iter().map(|(value, _)| value).unique();
        let values = values.sorted_by(|x, y| x.to_ratio().cmp(&y.to_ratio())).collect_vec();
        let is_direct = given.is_empty() && is_short || values.len() > page.detail.at_most(DOZEN);
        self.prepare(page)?;
        let mut law = Vec::new();
        if is_direct {
            law.extend(valued.iter().map(|(value, way)| (value.clone(), self.product(way))));
        } else {
            page.say(sentence!["Gather these chances by the value of ", &name, "."]);
            for value in values {
                let ways = valued.iter().filter(|way| way.0 == *value).collect_vec();
                let sum = sum_of(page, &ways, |(_, way)| self.product(way))?;
                let event = name.clone().equals(value.into());
                let chance = self.setting.chance([event].into_iter().chain(given.clone()));
                law.push((value.clone(), define(page, chance, sum)?));
            }
        }
        Sums::of_law(page, &law, order)?.given(page, self.setting, &given)
    }
}

impl Sums {
    /// From each value with its chance.
    pub fn of_law(page: &Page, law: &[(Scalar, Term)], order: usize) -> Outcome<Self> {
        let sum = |power: usize| {
            let law = law.iter().filter(|(value, _)| power == 0 || !value.is_zero()).collect_vec();
            sum_of(page, &law, |(value, chance)| match power {
                _ if power == 0 || value.is_one() => chance.clone(),
                1 => signed_multiple(value, chance.clone()),
                _ => Term::from(value).power((power as i64).into()).times(chance.clone()),
            })
        };
        (0..=order).map(sum).try_collect().map(Self)
    }
}
