//! Means and variances: which method a value gets.

use super::chances::{first_that_suits, named_chance, restarted};
use super::conditioned::conditioned;
use super::equations::solve;
use super::fixed_times::Ways;
use super::infinite::prove_infinite;
use super::law_of_time::law_by_time;
use super::reading::{Arrival, Event, Scenario, Uses, is_random};
use super::rows::{Leap, Rows};
use super::running_sums::{running_sum, terms_of};
use super::setting::{Setting, Start, define, names};
use super::tally::Tally;
use crate::explain::long_run::stationary::the_law;
use crate::explain::parameters::ask_core;
use crate::explain::prelude::*;
use crate::number::symbolic::Variable;
use crate::proof::Fact;
use itertools::Itertools;

/// The highest moment of a tally that is worked out.
const HIGHEST_POWER: usize = 4;

/// How many sums, one within another, are split into their terms.
const MOST_SPLITS: usize = 2;

/// Formulas for the mean of a value, and perhaps of its square. There are none if it is infinite.
pub struct Moments(Vec<Term>);

/// For each power from 0, a formula for its mean over the paths that meet a condition.
pub struct Sums(pub Vec<Term>);

impl Sums {
    pub fn given(mut self, page: &mut Page, setting: &Setting, given: &[Term]) -> Outcome<Moments> {
        let total = self.0.remove(0);
        if given.is_empty() {
            return Ok(Moments(self.0));
        }
        let total = define(page, setting.chance(given.to_vec()), total)?;
        Ok(Moments(self.0.into_iter().map(|sum| sum.over(total.clone())).collect()))
    }
}

/// A formula for a mean or a variance; `None` once it is shown to be infinite.
pub fn moment(
    page: &mut Page,
    setting: &Setting,
    value: Node,
    given: &[Event],
    is_variance: bool,
) -> Outcome<Option<Term>> {
    let Moments(mut moments) =
        moments(page, setting, value, given, 1 + usize::from(is_variance), MOST_SPLITS)?;
    let Some([mean, square]) = moments.iter().cloned().collect_array() else {
        return Ok(moments.pop());
    };
    let (name, given) = (page.names.of(value), names(page, given));
    let mut named = |power, formula| match formula {
        Term::Known(..) => Ok(formula),
        _ => define(page, setting.mean(name.clone().raised(power), &given), formula),
    };
    let (mean, square) = (named(1, mean)?, named(2, square)?);
    Ok(Some(square.minus(mean.raised(2))))
}

pub fn moments(
    page: &mut Page,
    setting: &Setting,
    value: Node,
    given: &[Event],
    order: usize,
    splits: usize,
) -> Outcome<Moments> {
    if setting.kernel.is_rates {
        return super::continuous::moments(page, setting, value, given, order);
    }
    let log = page.log;
    let uses = Uses::of(log, given.iter().map(|event| event.node).chain([value]))?;
    let is_long = uses.is_fixed() && uses.times.len() > 2;
    let suits = |fits: bool| if fits { Ok(()) } else { Err(Gap::Unsuited) };
    let by_terms = |page: &mut Page| {
        suits(order == 1 && splits > 0)?;
        linearity(page, setting, value, given, splits - 1)
    };
    first_that_suits(
        page,
        &[
            &|page| {
                let terms = terms_of(log, value).filter(|_| uses.is_fixed() && given.is_empty());
                let is_single =
                    |&term: &Node| Uses::of(log, [term]).is_ok_and(|x| x.times.len() < 2);
                suits(terms.is_some_and(|terms| terms.iter().all(is_single)))?;
                by_terms(page)
            },
            &|page| suits(is_long).and_then(|()| running_sum(page, setting, value, given, order)),
            &|page| {
                suits(uses.is_fixed())?;
                Ways::find(page, setting, &uses.times, given)?.moments(page, value, given, order)
            },
            &|page| {
                let law = law_by_time(page, setting, Some(value), given)?;
                Sums::of_law(page, &law, order)?.given(page, setting, &names(page, given))
            },
            &|page| {
                suits(given.is_empty() && order == 1).and_then(|()| by_kac(page, setting, value))
            },
            &|page| suits(given.is_empty()).and_then(|()| first_step(page, setting, value, order)),
            &|page| {
                let conditioned = conditioned(page, setting, value, given)?;
                moments(page, &conditioned, value, &[], order, splits)
            },
            &|page| {
                suits(!given.is_empty()).and_then(|()| afresh(page, setting, value, given, order))
            },
            &by_terms,
        ],
    )
}

/// The mean of a sum is the sum of the means.
fn linearity(
    page: &mut Page,
    setting: &Setting,
    value: Node,
    given: &[Event],
    splits: usize,
) -> Outcome<Moments> {
    let (log, node) = (page.log, page.log.definition(value));
    let is_difference = *log.op(node) == Op::Subtract;
    let terms = if is_difference { Some(log.operands(node)) } else { terms_of(log, node) };
    let terms = terms.filter(|terms| terms.len() <= page.detail.at_most(DOZEN));
    let terms = terms.ok_or(Gap::Unsuited)?;
    page.say("The mean of a sum is the sum of the means.");
    let uses = Uses::of(log, [value])?;
    if let (Some(last), true) = (uses.times.last(), uses.is_fixed() && given.is_empty()) {
        // One table of laws serves all the terms.
        let leap = Leap { from: setting.start_state(), steps: last - &setting.origin };
        Rows::new(page, setting).derive_row(page, &leap)?;
    }
    let mut means = Vec::new();
    for &term in terms {
        means.push(match (is_random(log, term), log.op(node)) {
            (false, _) => Scenario::default().number(log, term)?.into(),
            (_, Op::Count) if given.is_empty() => {
                named_chance(page, setting, &Event::of(term).conjuncts(log))?
            }
            (_, Op::Count) => return Err(Gap::Unsuited),
            _ => {
                let Some(mean) = moments(page, setting, term, given, 1, splits)?.0.pop() else {
                    return Ok(Moments(Vec::new()));
                };
                define(page, setting.mean(page.names.of(term), &names(page, given)), mean)?
            }
        });
    }
    let signed =
        |(place, mean): (_, Term)| if is_difference && place > 0 { mean.negative() } else { mean };
    Ok(Moments(vec![Term::sum(means.into_iter().enumerate().map(signed))]))
}

/// The mean time of a return, once the reader has the invariant distribution.
fn by_kac(page: &mut Page, setting: &Setting, value: Node) -> Outcome<Moments> {
    let (log, kernel, node) = (page.log, &setting.kernel, page.log.definition(value));
    let is_known = setting.conditioned.is_none() && page.has_seen(&Topic::Stationary(kernel.node));
    let start = setting.start_state().filter(|_| is_known && *log.op(node) == Op::NextHit);
    let start = start.ok_or(Gap::Unsuited)?;
    if Arrival::of(log, node)?.goal != [start] {
        return Err(Gap::Unsuited);
    }
    let chain = log.fact(kernel.node)?;
    let Fact::LongRun(long_run) = ask_core(log, |cx| cx.apply(&Op::LongRun, &[chain]))? else {
        return Err(Gap::fault());
    };
    if !long_run.classes.of(start).closed || long_run.classes.closed().nth(1).is_some() {
        return Err(Gap::Unsuited);
    }
    let pi = the_law(page, kernel, &long_run)?;
    page.say("By Kac's formula, the mean time of a return to a state is 1 over its mass.");
    Ok(Moments(vec![Term::from(1).over(pi.at(start))]))
}

/// A condition on early times, after which the chain starts afresh.
fn afresh(
    page: &mut Page,
    setting: &Setting,
    value: Node,
    given: &[Event],
    order: usize,
) -> Outcome<Moments> {
    let (log, uses) = (page.log, Uses::of(page.log, [value])?);
    if !uses.is_ending() && uses.only_time(log).is_none() {
        return Err(Gap::Unsuited);
    }
    let mut later = restarted(page, setting, given, &uses, uses.is_ending())?;
    let (Start::Law(weights), given) = (&later.setting.start, names(page, given)) else {
        return Err(Gap::fault());
    };
    let now = setting.state_at(&later.setting.origin);
    let afresh = "By the Markov property, the chain starts afresh from ";
    later.setting.start = if let [(state, _)] = later.entries[..] {
        page.say(sentence![afresh, now.equals(page.notation.state(state)), "."]);
        Start::At(state)
    } else {
        let total = sum_of(page, &later.entries, |(_, entry)| entry.clone())?;
        let total = define(page, setting.chance(given.clone()), total)?;
        let share = total.value().and_then(|total| total.reciprocal()).ok_or(Gap::Unsuited)?;
        let law = weights.with(weights.name.clone(), weights.value.as_ref().clone().scaled(&share));
        page.say(sentence![afresh, now, ", whose law given the condition is ", &law.name, "."]);
        page.check_each(&later.entries.iter().collect_vec(), "state", |page, (state, entry)| {
            evaluate(page, law.at(*state), entry.clone().over(total.clone()))
        })?;
        Start::Law(law)
    };
    later.setting.given.extend(given);
    first_step(page, &later.setting, value, order)
}

/// A polynomial in one tally, or a value that the end of the path settles.
fn first_step(page: &mut Page, setting: &Setting, value: Node, order: usize) -> Outcome<Moments> {
    let (log, uses) = (page.log, Uses::of(page.log, [value])?);
    let unknown = Variable::parameter("#");
    let (tally, polynomial) = match uses.tallies[..] {
        [] => {
            let tally = Tally::of_ending(page, setting, value)?;
            if let [one, other] = &tally.outcomes(setting)[..] {
                return two_valued(page, setting, tally, [one, other], order);
            }
            (tally, Scalar::from(unknown.clone()))
        }
        [node] if uses.times.is_empty() && uses.bound.is_none() && !uses.reads_end => {
            let tally = Tally::of(page, setting, node)?;
            // A hitting time has already run for as long as the start was put off.
            let stand_in = &Scalar::from(unknown.clone()) + &setting.origin;
            (tally, Scenario::of_value(log.definition(node), stand_in).number(log, value)?)
        }
        _ => return Err(Gap::Unsuited),
    };
    if uses.compares_times && !uses.tallies.is_empty() {
        return Err(Gap::Unsuited);
    }
    let coefficients = |power: usize| {
        let (above, below) = polynomial.pow(power).fraction();
        let share = |part| Scalar::from(part).over(&below.clone().into()).or_fault();
        above.coefficients(&unknown).into_iter().map(share).collect::<Outcome<Vec<_>>>()
    };
    let degree = coefficients(1)?.len().saturating_sub(1);
    if degree == 0 || degree * order > HIGHEST_POWER {
        return Err(Gap::Unsuited);
    }
    let is_whole = polynomial == Scalar::from(unknown.clone());
    if prove_infinite(page, setting, &tally)? {
        if !is_whole {
            page.say(sentence![page.names.of(value), " then follows its leading term."]);
        }
        return Ok(Moments(Vec::new()));
    }
    let found = solve(page, setting, &tally, degree * order)?;
    let mut powers = Vec::new();
    for power in 1..=degree * order {
        powers.push(match found.mean(page, setting, &tally, power)? {
            formula if is_whole || matches!(formula, Term::Known(..) | Term::Number(_)) => formula,
            formula => define(page, setting.mean(tally.name.clone().raised(power), &[]), formula)?,
        });
    }
    let combined = |power: usize| {
        let terms = coefficients(power)?.into_iter().enumerate().rev().filter(|x| !x.1.is_zero());
        Ok(Term::sum(terms.map(|(k, coefficient)| match k {
            0 => coefficient.into(),
            _ => signed_multiple(&coefficient, powers[k - 1].clone()),
        })))
    };
    (1..=order).map(combined).collect::<Outcome<_>>().map(Moments)
}

/// A value that ends as one of two needs only the chance of one.
fn two_valued(
    page: &mut Page,
    setting: &Setting,
    tally: Tally,
    mut values: [&Scalar; 2],
    order: usize,
) -> Outcome<Moments> {
    values.sort_by_key(|value| (**value != tally.never, value.to_ratio()));
    let [one, other] = values;
    page.say(sentence![&tally.name, " is either ", one, " or ", other, "."]);
    let event = tally.having(other);
    let chance = solve(page, setting, &event, 1)?.mean(page, setting, &event, 1)?;
    let chance = define(page, setting.chance([event.name]), chance)?;
    let law = [(one.clone(), Term::from(1).minus(chance.clone())), (other.clone(), chance)];
    Sums::of_law(page, &law, order)?.given(page, setting, &[])
}
