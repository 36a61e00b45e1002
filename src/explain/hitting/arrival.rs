//! Hitting probabilities and mean hitting times, by first-step analysis.

use super::first_step::{FirstStep, first_step_analysis, read_off};
use crate::explain::prelude::*;
use crate::explain::structure::classes::SEARCHED_MOVES;
use crate::explain::structure::graph::{leads_to, path_to};

/// What is asked about reaching a set of states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hit {
    Probability,
    Time,
}

impl Hit {
    fn of(op: &Op) -> Option<Self> {
        match op {
            Op::HittingProbability => Some(Self::Probability),
            Op::HittingTime => Some(Self::Time),
            _ => None,
        }
    }
}

/// `hitting_probability` or `hitting_time`: the whole vector, or what a given start needs.
pub fn hitting(page: &mut Page, node: Node, start: Option<State>) -> Outcome {
    let (kernel, target) =
        (kernel_of(page, node)?, page.log.target_of(page.log.operand(node, 1)?)?);
    let values = page.log.value_of(node)?;
    let hit = Hit::of(page.log.op(node)).or_fault()?;
    if let Some(start) = start
        && let Some(reason) = evident_start(page, &kernel, &target, &values, start)?
    {
        return page.close_with(reason);
    }
    let usual =
        if hit == Hit::Time { page.names.mean_time_letter() } else { page.names.chance_letter() };
    let letter = page.names.alias(node).unwrap_or(usual);
    hitting_values(page, hit, &kernel, &target, &values, &letter, start)?;
    page.note_seen(Topic::Node(node), node);
    match start {
        Some(start) => read_off(page, &letter, &values, start)?,
        None => {
            present_vector(page, Some(letter.clone()), &values, false);
            page.names.set_alias(node, letter);
        }
    }
    Ok(())
}

/// Whether the equations behind a vector of hitting times or chances have been solved.
pub fn is_solved(page: &Page, node: Node) -> bool {
    let node = page.log.subject(node);
    let (Some(hit), Ok([kernel, target])) = (Hit::of(page.log.op(node)), page.log.arguments(node))
    else {
        return false;
    };
    page.log
        .target_of(target)
        .is_ok_and(|target| page.has_seen(&Topic::Hitting(hit, page.log.subject(kernel), target)))
}

/// `h(a) = h(b) = 0`, or for many states "h = 0 on {…}".
fn given_on(page: &Page, letter: &Term, states: &[State], value: Term) -> Sentence {
    let names = states.iter().take(FEW).map(|&state| page.notation.apply(letter, state));
    match names.reduce(Term::equals).filter(|_| states.len() <= FEW) {
        Some(names) => names.equals(value).into(),
        None => sentence![letter.clone().equals(value), " on ", state_set(page, states)],
    }
}

/// The reason for the value at a start, if it needs no equations.
fn evident_start(
    page: &Page,
    kernel: &NamedMatrix,
    target: &[State],
    values: &Value,
    start: State,
) -> Outcome<Option<Sentence>> {
    let (from, goal) = (page.notation.state(start), goal_name(page, target));
    if target.binary_search(&start).is_ok() {
        return Ok(Some(sentence!["Started at ", from, ", the chain has arrived at time 0."]));
    }
    if let Some(value) = number_at(values, &[start as usize]) {
        return Ok(value.is_zero().then(|| no_path(page.notation, start, &goal).and(".")));
    }
    let is_searched = kernel.stored() <= page.detail.at_most(SEARCHED_MOVES);
    let reason = match is_searched.then(|| escape(kernel, target, start)).flatten().as_deref() {
        Some([_]) => no_path(page.notation, start, &goal).and(", so"),
        Some(path @ [.., end]) => sentence![
            "The chain may take the path ",
            checked_walk(page, kernel, path)?,
            ", and from ",
            page.notation.state(*end),
            " no path leads to ",
            goal,
            ". So with positive probability it never arrives, and"
        ],
        _ => {
            sentence!["From ", from, " the chain may get to a state with no path to ", goal, ", so"]
        }
    };
    Ok(Some(reason.and(" the mean time is infinite.")))
}

/// Derives the chances or mean times of reaching a set, unless the reader has seen them.
pub fn hitting_values(
    page: &mut Page,
    hit: Hit,
    kernel: &NamedMatrix,
    target: &[State],
    values: &Value,
    letter: &Term,
    wanted: Option<State>,
) -> Outcome {
    let (i, goal) = (page.names.state_letters().0, goal_name(page, target));
    let (meaning, reward) = match hit {
        Hit::Probability => (sentence!["the probability of ever reaching ", goal, " from ", &i], 0),
        Hit::Time => (sentence!["the mean number of steps from ", &i, " to ", goal], 1),
    };
    let meaning = sentence!["Let ", letter.clone().call([i]), " be ", meaning];
    if !page.note_seen(Topic::Hitting(hit, kernel.node, target.to_vec()), kernel.node) {
        return page.close_with(sentence![meaning, ", as found above."]);
    }
    let x = FirstStep { letter, values, stops: target, reward: &|_| reward.into(), wanted };
    let is_lost = |&state: &State| match hit {
        Hit::Probability => x.is_zero(state),
        Hit::Time => x.is_infinite(state),
    };
    let lost: Vec<_> = kernel.states().filter(is_lost).collect();
    page.say(sentence![meaning, ". ", known_values(page, hit, &x, &lost), "."]);
    if hit == Hit::Time || !lost.is_empty() {
        first_step_analysis(page, kernel, &x, (reward != 0).then(|| reward.into()))?;
    }
    Ok(())
}

/// The values that need no equation: on the target, and on the states that are `lost`.
fn known_values(page: &Page, hit: Hit, x: &FirstStep, lost: &[State]) -> Sentence {
    let (i, goal) = (page.names.state_letters().0, goal_name(page, x.stops));
    let on_target =
        |value: i64| sentence!["Then ", given_on(page, x.letter, x.stops, value.into())];
    let on_lost = |value| given_on(page, x.letter, lost, value);
    let all_lead = sentence!["Every state has a path to ", &goal];
    match (hit, lost.is_empty()) {
        (Hit::Probability, true) => sentence![
            all_lead,
            ", and a finite chain cannot avoid for ever what it can always reach. So ",
            call(x.letter, [&i]).equals(1.into()),
            " for every ",
            i
        ],
        (Hit::Probability, false) => {
            sentence![on_target(1), ". Where no path leads to ", goal, ", ", on_lost(0.into())]
        }
        (Hit::Time, true) => {
            sentence![on_target(0), ". ", all_lead, ", so the times are finite"]
        }
        (Hit::Time, false) => {
            sentence![on_target(0), ". Where the chain may never arrive, ", on_lost(Term::Infinity)]
        }
    }
}

/// A path from `start` that avoids the target and ends where the target is out of reach.
fn escape(kernel: &NamedMatrix, target: &[State], start: State) -> Option<Vec<State>> {
    let leads_there = leads_to(&kernel.value, target);
    let avoids = |state| target.binary_search(&state).is_err();
    path_to(&kernel.value, start, avoids, |state| !leads_there[state as usize])
}
