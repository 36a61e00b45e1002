//! The moments of a tally once they are known, read off at the start of the path.

use super::forward::ways;
use super::setting::Setting;
use super::tally::Tally;
use crate::explain::prelude::*;
use itertools::Itertools;

/// The moments of a tally.
#[derive(Default)]
pub struct Found {
    /// For each power from 1, its letter and its mean from each state.
    pub powers: Vec<(Term, Vec<Scalar>)>,
    /// The value, if there is only one. There are then no powers.
    pub constant: Option<Scalar>,
}

impl Found {
    pub fn at(&self, page: &Page, power: usize, state: State) -> Term {
        if let Some(value) = &self.constant {
            return value.pow(power).into();
        }
        let (letter, values) = &self.powers[power - 1];
        page.notation.apply(letter, state).known(values[state as usize].clone())
    }

    pub fn letter(&self, power: usize) -> &Term {
        &self.powers[power - 1].0
    }

    /// A formula for the mean of a power, from the start of the setting.
    pub fn mean(
        &self,
        page: &mut Page,
        setting: &Setting,
        tally: &Tally,
        power: usize,
    ) -> Outcome<Term> {
        if let Some(value) = &self.constant {
            return Ok(value.pow(power).into());
        }
        let starts = setting.starts();
        if starts.iter().any(|(state, _)| tally.must_leave(*state)) {
            setting.say_once(page, "Time 0 does not count, so condition on the first step.");
        }
        if starts.len() > 1 {
            setting
                .say_once(page, sentence!["Average over ", setting.state_at(&setting.origin), "."]);
        }
        let mut terms = Vec::new();
        for (state, mass) in starts {
            terms.push(Term::product(
                mass.into_iter().chain([self.mean_from(page, setting, tally, power, state)?]),
            ));
        }
        sum_of(page, &terms, Term::clone)
    }

    /// The same from one start, where time 0 may differ from later times.
    pub fn mean_from(
        &self,
        page: &Page,
        setting: &Setting,
        tally: &Tally,
        power: usize,
        start: State,
    ) -> Outcome<Term> {
        if let Some(value) = tally.at_once.get(&start) {
            return Ok(value.pow(power).into());
        } else if !tally.must_leave(start) {
            return Ok(self.at(page, power, start));
        }
        let kernel = &setting.kernel;
        if let (1, Ok(cost)) =
            (power, kernel.successors(start).map(|to| tally.cost(start, to)).all_equal_value())
        {
            let onward = sum_along(page, kernel, start, |to| {
                kernel.at(start, to).times(self.at(page, 1, to))
            })?;
            let paid = (!cost.is_zero()).then(|| cost.into());
            return Ok(Term::sum(
                paid.into_iter().chain(summands(signed_multiple(&tally.discount, onward))),
            ));
        }
        let moment = |to| move |k| self.at(page, k, to);
        sum_along(page, kernel, start, |to| {
            let cost = tally.cost(start, to);
            let cost = (!cost.is_zero()).then(|| cost.into());
            kernel.at(start, to).times(after_move(tally, cost, power, power, &moment(to)))
        })
    }
}

pub fn summands(term: Term) -> Vec<Term> {
    if let Term::Sum(terms) = term { terms } else { vec![term] }
}

/// The terms of the mean of `(cost + discount·rest)^power`, up to a power of the rest.
pub fn after_move(
    tally: &Tally,
    cost: Option<Term>,
    power: usize,
    up_to: usize,
    rest: &dyn Fn(usize) -> Term,
) -> Term {
    let part = |k: usize| {
        let paid = if k < power { Some(cost.clone()?.raised(power - k)) } else { None };
        let paid = paid.filter(|_| k == 0 || cost != Some(1.into()));
        let paid = paid.map(|paid| if cost == Some(1.into()) { 1.into() } else { paid });
        let fade =
            (k > 0 && !tally.discount.is_one()).then(|| Term::from(&tally.discount).raised(k));
        let ways = Some(ways(power, k)).filter(|ways| !ways.is_one()).map(Term::from);
        Some(Term::product([ways, paid, fade, (k > 0).then(|| rest(k))].into_iter().flatten()))
    };
    Term::sum((0..=up_to).filter_map(part))
}
