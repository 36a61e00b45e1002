//! Which method a question gets in continuous time, and those that only rates have: the stopped
//! chain's P(t), the integral of P(t), and conditioning on the first jump.

use super::chances::chance as chance_in_steps;
use super::fixed_times::Ways;
use super::moments::{Moments, Sums, moments as moments_in_steps};
use super::reading::{Arrival, Event, Scenario, Uses};
use super::setting::{Setting, names};
use crate::chain::{Search, Vector};
use crate::explain::hitting::first_step::{FirstStep, first_step_analysis, potential};
use crate::explain::parameters::ask_core;
use crate::explain::parameters::transition::time_spent;
use crate::explain::prelude::*;
use crate::explain::structure::graph::leads_to;
use crate::number::Signs;
use crate::proof::{Fact, Time};
use itertools::Itertools;

/// A formula for the chance that some events all hold.
pub fn chance(page: &mut Page, setting: &Setting, events: &[Event]) -> Outcome<Term> {
    let uses = Uses::of_events(page.log, events)?;
    match events {
        _ if uses.is_fixed() => Ways::find(page, setting, &uses.times, events)?.chance(page),
        _ if uses.is_ending() => {
            let setting = by_jumps(page, setting, &uses)?;
            chance_in_steps(page, &setting, events)
        }
        &[event] => by_stopping(page, setting, event),
        _ => Err(Gap::Unsuited),
    }
}

pub fn moments(
    page: &mut Page,
    setting: &Setting,
    value: Node,
    given: &[Event],
    order: usize,
) -> Outcome<Moments> {
    let uses = Uses::of(page.log, given.iter().map(|event| event.node).chain([value]))?;
    if uses.is_fixed() {
        Ways::find(page, setting, &uses.times, given)?.moments(page, value, given, order)
    } else if uses.is_ending() {
        let setting = by_jumps(page, setting, &uses)?;
        moments_in_steps(page, &setting, value, given, order, 0)
    } else if uses.hits.is_empty()
        && given.is_empty()
        && order == 1
        && let &[term, first, last] = page.log.operands(page.log.definition(value))
        && *page.log.op(page.log.definition(value)) == Op::Integral
        && let (Ok(first), Ok(last)) = (page.log.number(first), page.log.number(last))
        && first == setting.origin
        && first != last
    {
        by_time_spent(page, setting, term, &(&last - &first))
    } else {
        by_first_jump(page, setting, value, given, order)
    }
}

/// The mean of an integral over a fixed time, from the mean time that is spent at each state.
fn by_time_spent(
    page: &mut Page,
    setting: &Setting,
    term: Node,
    time: &Scalar,
) -> Outcome<Moments> {
    let (rates, from) = (&setting.kernel, setting.start_state().ok_or(Gap::Unsuited)?);
    let cost = |to| Ok((to, Scenario::of_state(Scalar::ZERO, to).number(page.log, term)?));
    let mut costs = page.detail.small(rates)?.states().map(cost).collect::<Outcome<Vec<_>>>()?;
    costs.retain(|(_, cost)| !cost.is_zero());
    if costs.len() > page.detail.at_most(FEW) {
        return Err(Gap::TooLong);
    }
    page.say(
        "The mean time spent at a state is the integral of the chance of being there. Weigh each \
         such time by the value of the term at that state.",
    );
    let spent = |(to, cost): &(State, Scalar)| {
        Ok(signed_multiple(cost, time_spent(page, rates, time, (from, *to))?))
    };
    let mean = Term::sum(costs.iter().map(spent).collect::<Outcome<Vec<_>>>()?);
    Sums(vec![1.into(), mean]).given(page, setting, &[])
}

/// The core's result for an operation on the rates, under a name.
fn made_from<'a>(
    page: &Page,
    rates: &NamedMatrix<'a>,
    (op, argument): (Op, Option<Value>),
    name: Term,
) -> Outcome<NamedMatrix<'a>> {
    let chain = Fact::Chain(Time::Continuous, Value::Matrix(rates.value.clone()));
    let facts = [chain].into_iter().chain(argument.map(Fact::from)).collect_vec();
    let fact = ask_core(page.log, |cx| cx.apply(&op, &facts.iter().collect_vec()))?;
    let Value::Matrix(matrix) = fact.value() else { return Err(Gap::fault()) };
    Ok(NamedMatrix { is_rates: fact.is_rates(), ..rates.with(name, matrix) })
}

/// Defines a matrix in words, and shows it if it is small and new.
fn present_made(page: &mut Page, matrix: &NamedMatrix, words: Sentence) {
    let is_new = page.note_seen(Topic::Working(matrix.node, words.to_string()), matrix.node);
    page.say(words);
    if is_new && matrix.size() <= DOZEN {
        let entries =
            Term::from_value(&Value::Matrix(matrix.value.clone()), page.log.space(), DOZEN);
        present_matrix(page, Some(matrix.name.clone()), entries, false);
    }
}

/// The same question about the jump chain, which meets sets in the same order and places.
fn by_jumps<'a>(page: &mut Page, setting: &Setting<'a>, uses: &Uses) -> Outcome<Setting<'a>> {
    let rates = &setting.kernel;
    for &(hit, _) in &uses.hits {
        // At an absorbing start the jump chain takes a step, but the chain never jumps.
        let arrival = Arrival::of(page.log, hit)?;
        if arrival.is_next && setting.starts().iter().any(|own| rates.leaving(own.0).is_zero()) {
            return Err(Gap::Unsuited);
        }
    }
    let mut setting = setting.clone();
    setting.kernel = made_from(page, rates, (Op::JumpChain, None), page.names.letter(&["J", "M"]))?;
    let words = sentence![
        "This depends only on where the chain jumps, so use its jump chain ",
        &setting.kernel.name,
        "."
    ];
    if page.note_seen(Topic::Working(setting.question, words.to_string()), setting.question) {
        present_made(page, &setting.kernel, words);
    }
    Ok(setting)
}

/// ℙ(T ≤ t) or its opposite: the chain that is stopped in a set is there at t if it has arrived.
fn by_stopping(page: &mut Page, setting: &Setting, event: Event) -> Outcome<Term> {
    let (log, node) = (page.log, page.log.definition(event.node));
    let (&Op::Compare(signs), &[named, bound]) = (log.op(node), log.operands(node)) else {
        return Err(Gap::Unsuited);
    };
    let (hit, time) = (log.definition(named), log.number(bound).map_err(|_| Gap::Unsuited)?);
    let is_late = match signs {
        _ if *log.op(hit) != Op::Hit || time.sign().is_some_and(|sign| sign.is_le()) => None,
        Signs::Negative | Signs::NonPositive => Some(!event.holds),
        Signs::Positive | Signs::NonNegative => Some(event.holds),
        _ => None,
    };
    let (is_late, goal) = (is_late.ok_or(Gap::Unsuited)?, Arrival::of(log, hit)?.goal);
    let set = Value::Set(goal.iter().map(|&state| log.space().value(state)).collect());
    let (name, mut stopped) = (goal_name(page, &goal), setting.clone());
    let is_absorbing = goal.iter().all(|&state| setting.kernel.leaving(state).is_zero());
    if !is_absorbing {
        let letter = setting.kernel.name.clone().subscript(name.clone());
        stopped.kernel = made_from(page, &setting.kernel, (Op::Stopped, Some(set)), letter)?;
        let words = sentence![
            "Stop the chain at ",
            &name,
            ", which gives the rates ",
            &stopped.kernel.name,
            "."
        ];
        present_made(page, &stopped.kernel, words);
    }
    page.say(sentence![
        "The chain never leaves ",
        name,
        ", so it is there at time ",
        &time,
        " exactly if it has arrived by then."
    ]);
    let arrived = Ways::ending_in(page, &stopped, &time, &goal)?.chance(page)?;
    Ok(if is_late { Term::from(1).minus(arrived) } else { arrived })
}

/// The moments of a hitting time, or of an integral from 0 up to one or for ever, perhaps given
/// where the chain then is.
fn by_first_jump(
    page: &mut Page,
    setting: &Setting,
    value: Node,
    given: &[Event],
    order: usize,
) -> Outcome<Moments> {
    let (log, rates, node) =
        (page.log, page.detail.small(&setting.kernel)?, page.log.definition(value));
    let (term, end) = match (log.op(node), log.operands(node)) {
        (Op::Hit, _) => (None, node),
        (Op::Integral, &[term, first, last]) if log.number(first)?.is_zero() => {
            (Some(term), log.definition(last))
        }
        _ => return Err(Gap::Unsuited),
    };
    let (condition, name) = (Uses::of_events(log, given)?, page.names.of(value));
    let goal = match log.op(end) {
        _ if !given.is_empty() && !condition.is_ending() => return Err(Gap::Unsuited),
        _ if condition.hits.iter().any(|hit| hit.0 != end) => return Err(Gap::Unsuited),
        Op::Hit => Arrival::of(log, end)?.goal,
        _ if log.value_of(end)? == Value::Infinity => Vec::new(),
        _ => return Err(Gap::Unsuited),
    };
    let is_running = |state: &State| goal.binary_search(state).is_err();
    let moves = rates.filter(|from, _, _| is_running(&from));
    let starts = setting.starts();
    let reached =
        Search::new(moves.size(), starts.iter().map(|own| own.0), |i| moves.successors(i));
    let reached = reached.filter(is_running).sorted().collect_vec();
    let mut costs = vec![Scalar::ZERO; rates.size()];
    for &state in &reached {
        let now = Scenario::of_state(Scalar::ZERO, state);
        costs[state as usize] = term.map_or(Ok(Scalar::ONE), |term| now.number(log, term))?;
    }
    // The states that lead to these are the ones with equations.
    let mut decisive = Vec::new();
    for &state in if given.is_empty() { &reached } else { &goal } {
        let there = Scenario { ends: vec![(end, state)], ..Scenario::of_value(end, 0) };
        if there.meets(log, given)? && !(given.is_empty() && costs[state as usize].is_zero()) {
            decisive.push(state);
        }
    }
    let matters = leads_to(&moves, &decisive);
    let (live, over): (Vec<_>, Vec<_>) = rates
        .states()
        .partition(|state| matters[*state as usize] && reached.binary_search(state).is_ok());
    let ends = leads_to(&moves, &over);
    let may_never_end = || reached.iter().any(|state| over.binary_search(state).is_ok());
    if live.iter().any(|&state| !ends[state as usize])
        || !given.is_empty()
            && may_never_end()
            && Scenario::of_value(end, Value::Infinity).meets(log, given)?
    {
        return Err(Gap::Unsuited);
    }

    let jumps = rates.jumps(rates.name.clone(), &live);
    let (i, given) = (page.names.state_letters().0, names(page, given));
    let asked = given.iter().map(Term::to_string).collect_vec();
    let (mut lower, mut weight, mut sums) = (vec![Scalar::ONE; rates.size()], None, vec![1.into()]);
    let letters = [
        page.names.chance_letter(),
        page.names.letter(&["m", "g", "u"]),
        page.names.letter(&["s", "w", "v"]),
    ];
    for (power, letter) in letters[..=order].iter().enumerate().skip(given.is_empty().into()) {
        let factor = Scalar::from(power as i64);
        let reward = |state: State| &(&factor * &costs[state as usize]) * &lower[state as usize];
        let is_success = |state| power == 0 && decisive.binary_search(&state).is_ok();
        let source = |state| {
            let successes = jumps.row(state).filter(|&(to, _)| is_success(to));
            let stay = reward(state).over(&rates.leaving(state));
            successes.map(|(_, chance)| chance).chain(&stay).sum()
        };
        let solved = potential(page, &jumps, &live, source)?;
        let entry = |state| if is_success(state) { Scalar::ONE } else { solved.get(state) };
        let values = rates.with(letter.clone(), rates.states().map(entry).collect::<Vector>());
        let meaning = match (power, super::setting::all_of(given.clone())) {
            (0, Some(event)) => sentence!["the chance of ", event],
            (_, None) => sentence!["the mean of ", name.clone().raised(power)],
            (_, Some(event)) => {
                sentence![
                    "the mean of ",
                    name.clone().raised(power),
                    " over the paths with ",
                    event,
                    ", counting 0 for the others,"
                ]
            }
        };
        let topic =
            setting.topic(format!("jumps {:?} {power} {asked:?} {live:?}", log.subject(value)));
        let is_new = page.note_seen(topic, setting.question);
        let end = if is_new { "." } else { ", as found above." };
        page.say(sentence!["Let ", call(letter, [&i]), " be ", meaning, " from ", &i, end]);
        let cost = term.map(|_| call(&page.names.letter(&["c", "r"]), [&i]));
        if let (1, Some(cost)) = (power, &cost) {
            page.say(sentence!["Write ", cost, " for the term of the integral at ", &i, "."]);
        }
        let gain = [(power > 1).then(|| (&factor).into()), cost, weight.take()];
        let gain = (power > 0).then(|| Term::product(gain.into_iter().flatten()));
        let vector = Value::Vector(values.value.clone());
        let wanted = setting.start_state();
        let system = FirstStep { letter, values: &vector, stops: &goal, reward: &reward, wanted };
        if is_new {
            first_step_analysis(page, rates, &system, gain)?;
        } else {
            let found = live.iter().map(|&state| (state, values.get(state).into()));
            let found = found.map(|(state, value)| values.at(state).equals(value));
            page.say(sentence!["Recall that ", Sentence::list(found), "."]);
        }
        let from = |(state, mass): &(State, Option<Term>)| {
            Term::product(mass.iter().cloned().chain([values.at(*state)]))
        };
        sums.truncate(power);
        sums.push(sum_of(page, &starts, from)?);
        (lower, weight) = (values.entries(), Some(call(letter, [&i])));
    }
    Sums(sums).given(page, setting, &given)
}
