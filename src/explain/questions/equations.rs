//! The first-step equations for the moments of a tally, or the proof that it is infinite.

use super::forward::ways;
use super::setting::{Setting, define, multiple, raised};
use super::tally::{Kind, Tally};
use crate::chain::Search;
use crate::explain::hitting::arrival::Hit;
use crate::explain::hitting::elimination::{Linear, System, TOO_LONG, eliminate};
use crate::explain::hitting::first_step::potential;
use crate::explain::hitting::passage::{Passage, first_passage};
use crate::explain::prelude::*;
use crate::explain::structure::graph::{leads_to, path_to};
use itertools::Itertools;

/// For each power of a tally from 1, its letter and its mean from each state.
#[derive(Default)]
pub struct Found(Vec<(Term, Vec<Scalar>)>);

impl Found {
    pub fn at(&self, page: &Page, power: usize, state: State) -> Term {
        let (letter, values) = &self.0[power - 1];
        page.notation.apply(letter, state).known(values[state as usize].clone())
    }

    pub fn letter(&self) -> Option<&Term> {
        self.0.first().map(|(letter, _)| letter)
    }

    /// A formula for the mean of a power, from the start of the setting.
    pub fn from_start(
        &self,
        page: &mut Page,
        setting: &Setting,
        tally: &Tally,
        power: usize,
    ) -> Outcome<Term> {
        let starts = setting.starts();
        if starts.iter().any(|(state, _)| tally.must_leave(*state)) {
            setting.say_once(page, "Time 0 does not count, so condition on the first step.");
        }
        if starts.len() > 1 {
            setting.say_once(page, "Average over the starting state.");
        }
        let mut terms = Vec::new();
        for (state, mass) in starts {
            terms.push(Term::product(
                mass.into_iter().chain([self.from(page, setting, tally, power, state)?]),
            ));
        }
        sum_of(page, &terms, Term::clone)
    }

    /// The same from one start, where time 0 may differ from later times.
    pub fn from(
        &self,
        page: &Page,
        setting: &Setting,
        tally: &Tally,
        power: usize,
        start: State,
    ) -> Outcome<Term> {
        if let Some(value) = tally.at_once.get(&start) {
            return Ok(value.pow(power).into());
        } else if self.0.is_empty() {
            return Ok(tally.never.pow(power).into());
        } else if !tally.must_leave(start) {
            return Ok(self.at(page, power, start));
        }
        let kernel = &setting.kernel;
        let moment = |to| move |k| self.at(page, k, to);
        sum_along(page, kernel, start, |to| {
            let cost = tally.cost(start, to);
            let cost = (!cost.is_zero()).then(|| cost.into());
            kernel.at(start, to).times(after_move(tally, cost, power, power, &moment(to)))
        })
    }
}

impl Tally {
    fn cost(&self, from: State, to: State) -> Scalar {
        self.costs.get(&(from, to)).cloned().unwrap_or(Scalar::ZERO)
    }

    /// Whether a start lies where the chain is stopped, but only after time 0.
    fn must_leave(&self, start: State) -> bool {
        self.stops.contains_key(&start) && !self.at_once.contains_key(&start)
    }

    fn stop_states(&self) -> Vec<State> {
        self.stops.keys().copied().collect()
    }

    /// The live states that need equations, and those from which nothing more can change.
    fn split(&self, setting: &Setting) -> (Vec<State>, Vec<State>) {
        let is_ending = matches!(self.kind, Kind::Event | Kind::Ending);
        let moves = setting.kernel.filter(|from, _, _| !self.stops.contains_key(&from));
        let paying =
            self.costs.keys().map(|&(from, _)| from).filter(|i| !self.stops.contains_key(i));
        let ends = self.stops.iter().filter(|(_, value)| is_ending || !value.is_zero());
        let leads = leads_to(&moves, &paying.chain(ends.map(|(&state, _)| state)).collect_vec());
        let live = self.live.iter().filter(|state| !self.stops.contains_key(state));
        live.partition(|&&state| leads[state as usize])
    }
}

/// The terms of the mean of `(cost + discount·rest)^power`, up to a power of the rest.
fn after_move(
    tally: &Tally,
    cost: Option<Term>,
    power: usize,
    up_to: usize,
    rest: &dyn Fn(usize) -> Term,
) -> Term {
    let part = |k: usize| {
        let paid = if k < power { Some(raised(cost.clone()?, power - k)) } else { None };
        let paid = paid.filter(|_| k == 0 || cost != Some(1.into()));
        let paid = paid.map(|paid| if cost == Some(1.into()) { 1.into() } else { paid });
        let fade = (k > 0 && !tally.discount.is_one()).then(|| raised((&tally.discount).into(), k));
        let ways = Some(ways(power, k)).filter(|ways| !ways.is_one()).map(Term::from);
        Some(Term::product([ways, paid, fade, (k > 0).then(|| rest(k))].into_iter().flatten()))
    };
    Term::sum((0..=up_to).filter_map(part))
}

/// What the lower moments at a state give to a higher one, when all its moves pay the same. It
/// comes from expanding `(whole − cost)^power`.
fn from_lower(cost: &Term, power: usize, whole: &dyn Fn(usize) -> Term) -> Term {
    let part = |k: usize| {
        let paid = (*cost != 1.into()).then(|| raised(cost.clone(), power - k));
        let ways = Some(ways(power, k)).filter(|ways| !ways.is_one()).map(Term::from);
        let part = Term::product([ways, paid, (k > 0).then(|| whole(k))].into_iter().flatten());
        if (power - k) % 2 == 0 { part.negative() } else { part }
    };
    Term::sum((0..power).rev().map(part))
}

/// Derives the means of the powers of a finite tally, as far as the reader has not seen them.
pub fn solve(page: &mut Page, setting: &Setting, tally: &Tally, order: usize) -> Outcome<Found> {
    let mut found = Found::default();
    if let Some(start) = setting.start_state().filter(|_| setting.origin.is_zero()) {
        let (name, stops) = (page.notation.state(start), tally.stop_states());
        if tally.at_once.contains_key(&start) {
            page.say(sentence!["Started at ", name, ", the chain has arrived at time 0."]);
            return Ok(found);
        } else if tally.kind != Kind::Sum && tally.split(setting).1.contains(&start) {
            page.say(no_path(page.notation, start, &goal_name(page, &stops)).and("."));
            return Ok(found);
        }
    }
    for power in 1..=order {
        let mut next = None;
        if power == 1 {
            page.attempt(|page| passage(page, setting, tally).map(|found| next = Some(found)))?;
        }
        let next = next.map_or_else(|| equations(page, setting, tally, &found), Ok)?;
        found.0.push(next);
    }
    Ok(found)
}

/// The plain chance or mean time of an arrival, which has methods of its own.
fn passage(page: &mut Page, setting: &Setting, tally: &Tally) -> Outcome<(Term, Vec<Scalar>)> {
    let (hit, (goal, barred)): (_, (Vec<_>, Vec<_>)) = match tally.kind {
        _ if setting.conditioned.is_some() => return Err(Gap::Unsuited),
        Kind::Time => (Hit::Time, (tally.stop_states(), Vec::new())),
        Kind::Event if tally.never.is_zero() => {
            (Hit::Probability, tally.stops.keys().partition(|&state| tally.stops[state].is_one()))
        }
        _ => return Err(Gap::Unsuited),
    };
    if goal.is_empty() {
        return Err(Gap::Unsuited);
    }
    let onward = |from| setting.kernel.successors(from).filter(|to| !barred.contains(to));
    let can_arrive = |&start: &State| {
        !tally.stops.contains_key(&start)
            && Search::new(setting.kernel.size(), [start], onward).any(|to| goal.contains(&to))
    };
    let start = setting.start_state().filter(can_arrive);
    let found =
        first_passage(page, &setting.kernel, Passage { hit, goal: &goal, barred: &barred }, start)?;
    let value = |state| number_at(&found.values, &[state]).unwrap_or(Scalar::ZERO);
    Ok((found.letter.clone(), (0..setting.kernel.size()).map(value).collect()))
}

/// One system: that for the next power after those that have been found.
struct Equations<'e, 'a> {
    setting: &'e Setting<'a>,
    tally: &'e Tally,
    lower: &'e Found,
    power: usize,
    letter: Term,
    unknowns: Vec<State>,
    /// Whether what a move pays depends on where it goes.
    per_move: bool,
}

fn equations(
    page: &mut Page,
    setting: &Setting,
    tally: &Tally,
    lower: &Found,
) -> Outcome<(Term, Vec<Scalar>)> {
    let (kernel, power, (unknowns, idle)) =
        (&setting.kernel, lower.0.len() + 1, tally.split(setting));
    let choices: &[&str] = match (power, tally.kind) {
        (1, Kind::Event) => &["h", "g", "u"],
        (1, Kind::Power) => &["φ", "ψ"],
        (1, _) => &["m", "e"],
        (2, _) => &["s", "v"],
        (3, _) => &["w", "κ"],
        _ => &["q", "θ"],
    };
    let is_new = |letter: &&str| lower.0.iter().all(|(known, _)| *known != Term::symbol(*letter));
    let letter = page.names.letter(&choices.iter().copied().filter(is_new).collect_vec());
    let varies =
        |&from: &State| !kernel.successors(from).map(|to| tally.cost(from, to)).all_equal();
    let per_move = unknowns.iter().any(varies);
    let system = Equations { setting, tally, lower, power, letter, unknowns, per_move };
    let values = system.solution(page, &idle)?;
    let (i, name) = (page.names.state_letters().0, raised(tally.name.clone(), power));
    let meaning = match tally.kind {
        Kind::Event => Term::probability(Some(i.clone()), name, None),
        _ => Term::mean(Some(i.clone()), name, None),
    };
    let meaning = match (&setting.conditioned, setting.origin.is_zero() || tally.kind != Kind::Time)
    {
        (_, false) => sentence![
            " be the mean of the ",
            if power == 1 {
                "time still to come".into()
            } else {
                sentence!["time still to come, raised to the power ", Term::from(power as i64), ","]
            },
            " from ",
            &i
        ],
        (None, _) => sentence![" be ", meaning],
        (Some(_), _) => sentence![" be ", meaning, " for the chain with matrix ", &kernel.name],
    };
    let counts = tally.live.iter().any(|&state| tally.must_leave(state));
    let counts = if counts { ", with an arrival at time 0 counted too" } else { "" };
    let meaning = sentence!["Let ", call(&system.letter, [&i]), meaning, counts];
    let topic = setting.topic(format!("{meaning} {:?} {:?}", system.unknowns, tally.stops));
    if page.note_seen(topic, setting.question) {
        page.say(sentence![meaning, ".", system.given_values(page, &idle, &values)]);
        system.write(page, &values)?;
    } else {
        page.say(sentence![meaning, ", as found above."]);
    }
    Ok((system.letter, values))
}

impl Equations<'_, '_> {
    fn fade(&self) -> Scalar {
        self.tally.discount.pow(self.power)
    }

    /// The part of a state's equation that has no unknown of this system.
    fn source(&self, page: &Page, from: State) -> Outcome<Option<Term>> {
        let (kernel, tally) = (&self.setting.kernel, self.tally);
        let mut paid = kernel.targets(from);
        paid.retain(|&to| tally.costs.contains_key(&(from, to)));
        let Some(&first) = paid.first() else { return Ok(None) };
        if !self.per_move {
            let lower = |k| self.lower.at(page, k, from);
            return Ok(Some(from_lower(&tally.cost(from, first).into(), self.power, &lower)));
        }
        let term = |&to: &State| {
            let (cost, lower) = (tally.cost(from, to).into(), |k| self.lower.at(page, k, to));
            kernel.at(from, to).times(after_move(
                tally,
                Some(cost),
                self.power,
                self.power - 1,
                &lower,
            ))
        };
        sum_of(page, &paid, term).map(Some)
    }

    fn solution(&self, page: &Page, idle: &[State]) -> Outcome<Vec<Scalar>> {
        let (kernel, fade) = (&self.setting.kernel, self.fade());
        let mut values = vec![Scalar::ZERO; kernel.size()];
        let given = self.tally.stops.iter().chain(idle.iter().map(|i| (i, &self.tally.never)));
        given.for_each(|(&state, value)| values[state as usize] = value.pow(self.power));
        let mut sources = values.clone();
        for &from in &self.unknowns {
            let own = self.source(page, from)?.map_or(Some(Scalar::ZERO), |term| term.value());
            let known: Scalar = kernel.row(from).map(|(to, x)| x * &values[to as usize]).sum();
            sources[from as usize] = &own.or_fault()? + &(&fade * &known);
        }
        if !self.unknowns.is_empty() {
            let faded = kernel.with_pool(kernel.pool().iter().map(|x| x * &fade).collect());
            let faded = kernel.with(kernel.name.clone(), faded.filter(|_, _, x| !x.is_zero()));
            let solved = potential(page, &faded, &self.unknowns, |i| sources[i as usize].clone())?;
            self.unknowns.iter().for_each(|&state| values[state as usize] = solved.get(state));
        }
        Ok(values)
    }

    /// The values that need no equation.
    fn given_values(&self, page: &Page, idle: &[State], values: &[Scalar]) -> Sentence {
        let equal_on = |states: &[State]| {
            let value = Term::from(&values[states[0] as usize]);
            let each = states.iter().map(|&state| page.notation.apply(&self.letter, state));
            match states.len() <= FEW {
                true => {
                    each.chain([value]).reduce(Term::equals).map(Sentence::from).unwrap_or_default()
                }
                false => {
                    sentence![self.letter.clone().equals(value), " on ", state_set(page, states)]
                }
            }
        };
        let met = self.tally.moves(self.setting).into_iter().map(|(_, to)| to);
        let met = met.filter(|to| self.tally.stops.contains_key(to)).sorted().dedup().collect_vec();
        let groups = met.iter().map(|&state| &values[state as usize]).unique().map(|value| {
            equal_on(&met.iter().copied().filter(|&i| values[i as usize] == *value).collect_vec())
        });
        let groups = groups.collect_vec();
        let groups = match page.detail.shown(groups.len()) {
            shown if shown < groups.len() => [&groups[..shown], &["so on".into()]].concat(),
            _ => groups,
        };
        let at_stops = (!met.is_empty()).then(|| sentence![" Then ", Sentence::list(groups), "."]);
        let at_idle = (!idle.is_empty()).then(|| match self.tally.kind {
            Kind::Sum => sentence![" Where nothing more can be added, ", equal_on(idle), "."],
            _ => {
                let goal = goal_name(page, &self.tally.stop_states());
                sentence![" Also ", equal_on(idle), ", as no path leads from there to ", goal, "."]
            }
        });
        sentence![at_stops.unwrap_or_default(), at_idle.unwrap_or_default()]
    }

    /// The equations in letters, and where they come from.
    fn rule(&self, page: &mut Page) {
        let (tally, kernel, (i, j)) =
            (self.tally, &self.setting.kernel, page.names.state_letters());
        let (c, r) = (page.names.letter(&["c", "κ"]), page.names.letter(&["r", "ρ"]));
        let cost = match tally.kind {
            Kind::Time => 1.into(),
            _ if self.per_move => call(&c, [&i, &j]),
            _ => call(&c, [&i]),
        };
        let lower = |state: &Term, k: usize| call(&self.lower.0[k - 1].0, [state]);
        let mean = |term| Term::sum_over(j.clone(), kernel.of([&i, &j]).times(term));
        let source = match self.per_move {
            true => call(&r, [&i]),
            false => from_lower(&cost, self.power, &|k| lower(&i, k)),
        };
        let fade = (!tally.discount.is_one()).then(|| raised((&tally.discount).into(), self.power));
        let onward = Term::product(fade.into_iter().chain([mean(call(&self.letter, [&j]))]));
        let pays = matches!(tally.kind, Kind::Time | Kind::Sum);
        let right = if pays { source.clone().plus(onward) } else { onward };
        let mut rule = Sentence::from(call(&self.letter, [&i]).equals(right));
        if self.per_move {
            let paid = after_move(tally, Some(cost.clone()), self.power, self.power - 1, &|k| {
                lower(&j, k)
            });
            rule = sentence![rule, ", where ", source.equals(mean(paid))];
        }
        let whole =
            if tally.name.is_atom() { tally.name.clone() } else { page.names.letter(&["S", "Y"]) };
        let later = match tally.discount.is_one() {
            true => Sentence::default(),
            false => sentence![", and all later terms gain a factor ", &tally.discount],
        };
        page.say(match (self.power, tally.kind) {
            (1, Kind::Sum) => sentence![
                "Condition on the first step. It adds ",
                cost,
                ", the first term of the sum",
                later,
                ": ",
                rule,
                "."
            ],
            (_, Kind::Power) => sentence![
                "Condition on the first step, which gives a factor ",
                raised((&tally.discount).into(), self.power),
                ": ",
                rule,
                "."
            ],
            (2.., Kind::Time | Kind::Sum) if !self.per_move => sentence![
                "After the first step, ",
                if tally.name.is_atom() {
                    whole.clone().minus(cost.clone()).into()
                } else {
                    sentence!["the value less ", &cost]
                },
                " is left. Expand its ",
                if self.power == 2 { "square" } else { "power" },
                ", and condition on that step: ",
                rule,
                "."
            ],
            (2.., Kind::Sum) => sentence![
                "Split off the first term, expand the ",
                if self.power == 2 { "square" } else { "power" },
                ", and condition on the first step: ",
                rule,
                "."
            ],
            _ => sentence!["Elsewhere, condition on the first step: ", rule, "."],
        });
    }

    fn write(&self, page: &mut Page, values: &[Scalar]) -> Outcome {
        if self.unknowns.is_empty() {
            return Ok(());
        }
        let (kernel, notation, fade) = (&self.setting.kernel, page.notation, self.fade());
        let at = |i: State| notation.apply(&self.letter, i).known(values[i as usize].clone());
        let shown = &self.unknowns[..page.detail.shown(self.unknowns.len())];
        self.rule(page);
        let mut sources = Vec::new();
        for &from in shown {
            let name = notation.apply(&page.names.letter(&["r", "ρ"]), from);
            sources.push(match self.source(page, from)? {
                Some(source) if self.per_move => Some(define(page, name, source)?),
                source => source,
            });
        }
        let mut system = System::new();
        for (&from, source) in shown.iter().zip(sources) {
            let constant = source.iter().map(Term::value).sum::<Option<Scalar>>().or_fault()?;
            let mut row = Linear { constant, terms: Default::default() };
            for (to, chance) in kernel.row(from).filter(|_| !fade.is_zero()) {
                if self.unknowns.binary_search(&to).is_ok() {
                    row.terms.insert(to, &fade * chance);
                } else {
                    row.constant = &row.constant + &(&(&fade * chance) * &values[to as usize]);
                }
            }
            let onward = sum_along(page, kernel, from, |to| {
                weighted(page.detail, kernel, (from, to), at(to))
            })?;
            let onward = match multiple(&fade, onward) {
                Term::Sum(terms) => terms,
                product => vec![product],
            };
            let collected = (row.terms.len() <= page.detail.at_most(DOZEN)).then(|| row.term(&at));
            let written = Term::sum(source.into_iter().chain(onward));
            write_chain(page, [at(from), written].into_iter().chain(collected))?;
            system.insert(from, row);
        }
        page.others(self.unknowns.len() - shown.len(), "equation", "written");
        let solve = |page: &mut Page| match shown.len() == self.unknowns.len() {
            true => eliminate(page, system, &at, self.setting.start_state()).map(drop),
            false => Err(Gap::TooLong),
        };
        if !page.attempt(solve)? {
            page.say(format!("They have one solution. {TOO_LONG}"));
            shown.iter().try_for_each(|&state| evaluate(page, at(state), at(state)))?;
        }
        Ok(())
    }
}

/// If a tally can grow for ever, shows how.
pub fn prove_infinite(page: &mut Page, setting: &Setting, tally: &Tally) -> Outcome<bool> {
    let (kernel, (unknowns, _)) = (&setting.kernel, tally.split(setting));
    let outside = kernel.states().filter(|i| unknowns.binary_search(i).is_err()).collect_vec();
    let escapes = leads_to(&kernel.value, &outside);
    let reach =
        |from| Search::new(kernel.size(), [from], |i| kernel.successors(i)).sorted().collect_vec();
    let trapped = unknowns.into_iter().filter(|&state| !escapes[state as usize]);
    // The least set that a trapped state can reach is a closed class.
    let class = trapped.filter(|_| tally.discount.is_one()).map(reach).min_by_key(Vec::len);
    let Some(class) = class else { return Ok(false) };
    let starts = setting.starts().into_iter().map(|(state, _)| state);
    let path = starts.filter(|start| !tally.at_once.contains_key(start)).find_map(|start| {
        let goes_on = |state| !tally.stops.contains_key(&state);
        path_to(&kernel.value, start, goes_on, |state| class.binary_search(&state).is_ok())
    });
    let path = path.or_fault()?;
    let place = match class[..] {
        [state] => sentence!["the absorbing state ", page.notation.state(state)],
        _ => sentence!["the closed class ", state_set(page, &class)],
    };
    let way = match path.len() {
        1 if setting.start_state().is_some() => "The chain starts in ".into(),
        1 => "With positive probability the chain starts in ".into(),
        _ => sentence![
            "With positive probability the chain takes the path ",
            checked_walk(page, kernel, &path)?,
            " into "
        ],
    };
    let goal = (!tally.stops.is_empty()).then(|| goal_name(page, &tally.stop_states()));
    let never =
        goal.map_or_else(Sentence::default, |goal| sentence![", and then never reaches ", goal]);
    let is_inside = |((from, _), _): &(&(State, State), _)| class.binary_search(from).is_ok();
    let (&(from, to), cost) = tally.costs.iter().find(is_inside).or_fault()?;
    page.say(match tally.kind {
        Kind::Time => sentence![way, place, never, ". So ", &tally.name, " may be infinite."],
        _ => sentence![
            way,
            place,
            never,
            ". There it makes the move ",
            page.notation.arrow(from, to),
            " infinitely often, which adds ",
            cost,
            " each time. No move that can recur adds a term of the other sign, so the sum diverges."
        ],
    });
    Ok(true)
}
