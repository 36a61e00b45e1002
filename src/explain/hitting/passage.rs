//! The chance or mean time of reaching a set of states, by the method that suits the chain.

use super::arrival::Hit;
use super::first_step::{FirstStep, first_step_analysis};
use super::{absorbing, ruin};
use crate::explain::parameters::ask_core;
use crate::explain::prelude::*;
use crate::explain::structure::classes::SEARCHED_MOVES;
use crate::explain::structure::graph::{leads_to, path_to};
use crate::proof::{Checker, Fact, Fault, Time};
use crate::solve::Solver;

/// What is asked about reaching a goal. Both lists rise.
#[derive(Clone, Copy)]
pub struct Passage<'p> {
    pub hit: Hit,
    pub goal: &'p [State],
    /// Where the chain is stopped without success.
    pub barred: &'p [State],
}

/// The chances or mean times from each state, and their letter.
pub struct Found {
    pub letter: Term,
    pub values: Value,
}

impl Found {
    /// `h(state)`, with its value if that is finite.
    pub fn at(&self, page: &Page, state: State) -> Term {
        let name = page.notation.apply(&self.letter, state);
        number_at(&self.values, &[state as usize]).into_iter().fold(name, Term::known)
    }
}

/// Finds and explains values that the log does not hold. The caller states the conclusion.
pub fn first_passage(
    page: &mut Page,
    kernel: &NamedMatrix,
    Passage { hit, goal, barred }: Passage,
    start: Option<State>,
) -> Outcome<Found> {
    let goal: Vec<_> = goal.iter().copied().filter(|s| barred.binary_search(s).is_err()).collect();
    page.detail.side_budget().spend(30 * kernel.stored() as u64)?;
    // Stopping changes nothing where the goal is out of reach anyway.
    let leads_there = leads_to(&kernel.value, &goal);
    let barred = if barred.iter().any(|&state| leads_there[state as usize]) { barred } else { &[] };
    let passage = Passage { hit, goal: &goal, barred };
    let found = Found { letter: hit.letter(&page.names), values: solved(page, kernel, passage)? };
    match start.map(|start| evident_start(page, kernel, passage, &found, start)).transpose()? {
        Some(Some(reason)) => page.say(reason),
        _ => drop(derive_passage(page, kernel, passage, &found, start)?),
    }
    Ok(found)
}

fn solved(page: &Page, kernel: &NamedMatrix, passage: Passage) -> Outcome<Value> {
    let space = page.log.space();
    let set = |states: &[State]| {
        Fact::Value(Value::Set(states.iter().map(|&s| space.value(s)).collect()))
    };
    let solve = |cx: &mut Checker| -> Result<Value, Fault> {
        let time = if kernel.is_rates { Time::Continuous } else { Time::Steps };
        let mut chain = Fact::Chain(time, Value::Matrix(kernel.value.clone()));
        if !passage.barred.is_empty() {
            chain = cx.apply(&Op::Stopped, &[&chain, &set(passage.barred)])?;
        }
        Ok(cx.apply(&passage.hit.op(), &[&chain, &set(passage.goal)])?.value())
    };
    match kernel.is_numeric() {
        true => Ok(solve(&mut Checker::new(space, &mut Solver, &page.detail.side_budget()))?),
        false => ask_core(page.log, solve),
    }
}

/// The reason for the value at a start, if it needs no equations.
pub fn evident_start(
    page: &Page,
    kernel: &NamedMatrix,
    passage: Passage,
    found: &Found,
    start: State,
) -> Outcome<Option<Sentence>> {
    let (from, goal) = (page.notation.state(start), goal_name(page, passage.goal));
    if passage.goal.binary_search(&start).is_ok() {
        return Ok(Some(sentence!["Started at ", from, ", the chain has arrived at time 0."]));
    }
    if let Some(value) = number_at(&found.values, &[start as usize]) {
        let no_path = no_path(page.notation, start, &goal);
        return Ok(value.is_zero().then(|| sentence![no_path, passage.avoiding(page), "."]));
    }
    let is_searched = kernel.stored() <= page.detail.at_most(SEARCHED_MOVES);
    let path = is_searched.then(|| escape(kernel, passage.goal, start)).flatten();
    let reason = match path.as_deref() {
        Some([_]) => no_path(page.notation, start, &goal),
        Some(path) => sentence![
            "The chain may take the path ",
            checked_walk(page, kernel, path)?,
            " and then never reach ",
            goal
        ],
        None => sentence!["From ", from, " the chain may never reach ", goal],
    };
    Ok(Some(reason.and(", so the mean time is infinite.")))
}

/// Derives the values unless the reader has seen them. Says whether the last line is the value at
/// `wanted`.
pub fn derive_passage(
    page: &mut Page,
    kernel: &NamedMatrix,
    passage: Passage,
    found: &Found,
    wanted: Option<State>,
) -> Outcome<bool> {
    let Passage { hit, goal, barred } = passage;
    let stops: Vec<_> = itertools::merge(goal, barred).copied().collect();
    let (letter, values, reward) = (&found.letter, &found.values, i64::from(hit == Hit::Time));
    let x = FirstStep { letter, values, stops: &stops, reward: &|_| reward.into(), wanted };
    let meaning = passage.meaning(page, letter, kernel.is_rates);
    if let Some(chain) = absorbing::recalled(page, kernel, passage)? {
        page.say(meaning.and("."));
        return chain.read_passage(page, passage, &x);
    }
    let topic = match barred {
        [] => Topic::Hitting(hit, kernel.node, goal.to_vec()),
        _ => Topic::Race(kernel.node, goal.to_vec(), barred.to_vec()),
    };
    let is_lost = |&state: &State| match hit {
        Hit::Probability => x.is_zero(state) && barred.binary_search(&state).is_err(),
        Hit::Time => x.is_infinite(state),
    };
    let lost: Vec<_> = kernel.states().filter(is_lost).collect();
    let is_certain = hit == Hit::Probability && lost.is_empty() && barred.is_empty();
    let walks =
        if is_certain || kernel.is_rates { None } else { ruin::walks(page, kernel, hit, &x)? };
    let is_new = !page.has_seen(&topic);
    let is_quoted = walks.as_ref().is_some_and(|walks| walks.are_seen(page, kernel, &x));
    let walks = walks.filter(|_| is_new || is_quoted);
    if walks.as_ref().is_none_or(|walks| walks.are_all) {
        page.note_seen(topic, kernel.node);
    }
    page.say(match is_new && !is_quoted {
        true => sentence![meaning, ". ", passage.known_values(page, letter, &lost), "."],
        false => meaning.and(", as found above."),
    });
    if let Some(walks) = walks {
        walks.solve(page, kernel, &x)?;
        return Ok(wanted.is_some());
    }
    if is_new && !is_certain {
        first_step_analysis(page, kernel, &x, (reward != 0).then(|| reward.into()))?;
    }
    Ok(false)
}

impl Passage<'_> {
    fn avoiding(self, page: &Page) -> Sentence {
        match self.barred {
            [] => Sentence::default(),
            barred => sentence![" without meeting ", goal_name(page, barred)],
        }
    }

    fn meaning(self, page: &Page, letter: &Term, is_rates: bool) -> Sentence {
        let (i, goal) = (page.names.state_letters().0, goal_name(page, self.goal));
        let meaning = match (self.hit, self.barred) {
            (Hit::Time, _) if is_rates => sentence!["the mean time from ", &i, " to ", goal],
            (Hit::Time, _) => sentence!["the mean number of steps from ", &i, " to ", goal],
            (_, []) => sentence!["the probability of ever reaching ", goal, " from ", &i],
            (_, barred) => {
                let other = goal_name(page, barred);
                sentence!["the probability of reaching ", goal, " before ", other, " from ", &i]
            }
        };
        sentence!["Let ", call(letter, [&i]), " be ", meaning]
    }

    /// The values that need no equation: where the chain stops, and on the states that are `lost`.
    fn known_values(self, page: &Page, letter: &Term, lost: &[State]) -> Sentence {
        let (i, goal) = (page.names.state_letters().0, goal_name(page, self.goal));
        let given = |states, value| given_on(page, letter, states, value);
        if self.hit == Hit::Time {
            let arrived = sentence!["Then ", given(self.goal, 0.into())];
            return match lost {
                [] => arrived,
                _ => sentence![
                    arrived,
                    ", and ",
                    given(lost, Term::Infinity),
                    " as the chain may never arrive from there"
                ],
            };
        }
        let stopped = [(self.goal, 1), (self.barred, 0)].into_iter().filter(|it| !it.0.is_empty());
        let stopped = Sentence::list(stopped.map(|(states, value)| given(states, value.into())));
        match (lost, self.barred) {
            ([], []) => sentence![
                "The chain is finite and every state leads to ",
                goal,
                ", so ",
                call(letter, [&i]).equals(1.into()),
                " for every ",
                i
            ],
            ([], _) => sentence!["Then ", stopped],
            _ => sentence![
                "Then ",
                stopped,
                ", and ",
                given(lost, 0.into()),
                " as ",
                goal,
                " cannot be reached from there",
                self.avoiding(page)
            ],
        }
    }
}

/// `h(a) = h(b) = 0`, or for many states "h = 0 on {…}".
fn given_on(page: &Page, letter: &Term, states: &[State], value: Term) -> Sentence {
    let names = states.iter().take(FEW).map(|&state| page.notation.apply(letter, state));
    match names.reduce(Term::equals).filter(|_| states.len() <= FEW) {
        Some(names) => names.equals(value).into(),
        None => sentence![letter.clone().equals(value), " on ", state_set(page, states)],
    }
}

/// A path from `start` that avoids the target and ends where the target is out of reach.
fn escape(kernel: &NamedMatrix, target: &[State], start: State) -> Option<Vec<State>> {
    let leads_there = leads_to(&kernel.value, target);
    let avoids = |state| target.binary_search(&state).is_err();
    path_to(&kernel.value, start, avoids, |state| !leads_there[state as usize])
}
