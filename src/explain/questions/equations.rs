//! The first-step equations for the moments of a tally.

use super::forward::ways;
use super::found::{Found, after_move, summands};
use super::setting::{Setting, define};
use super::tally::{Kind, Tally};
use crate::explain::hitting::arrival::Hit;
use crate::explain::hitting::elimination::{Linear, System, TOO_LONG, eliminate};
use crate::explain::hitting::first_step::potential;
use crate::explain::hitting::passage::{Passage, first_passage};
use crate::explain::prelude::*;
use crate::explain::structure::graph::leads_to;
use itertools::Itertools;

/// What the lower moments at a state give to a higher one, when all its moves pay the same. It
/// comes from expanding `(whole − cost)^power`.
fn from_lower(cost: &Term, power: usize, whole: &dyn Fn(usize) -> Term) -> Term {
    let part = |k: usize| {
        let paid = (*cost != 1.into()).then(|| cost.clone().raised(power - k));
        let ways = Some(ways(power, k)).filter(|ways| !ways.is_one()).map(Term::from);
        let part = Term::product([ways, paid, (k > 0).then(|| whole(k))].into_iter().flatten());
        if (power - k).is_multiple_of(2) { part.negative() } else { part }
    };
    Term::sum((0..power).rev().map(part))
}

/// Derives the means of the powers of a finite tally, as far as the reader has not seen them.
pub fn solve(page: &mut Page, setting: &Setting, tally: &Tally, order: usize) -> Outcome<Found> {
    let Some((reason, value)) = evident(page, setting, tally) else {
        return solve_everywhere(page, setting, tally, order, order > 1);
    };
    page.say(reason);
    Ok(Found { constant: Some(value), powers: Vec::new() })
}

/// The value of a tally that needs no equations, and the reason.
fn evident(page: &Page, setting: &Setting, tally: &Tally) -> Option<(Sentence, Scalar)> {
    if let Some(start) = setting.start_state() {
        let (name, goal) = (page.notation.state(start), goal_name(page, &tally.stop_states()));
        if let Some(value) = tally.at_once.get(&start) {
            return Some((
                sentence!["Started at ", name, ", the chain has already arrived."],
                value.clone(),
            ));
        } else if tally.split(setting).1.contains(&start) {
            let reason = match tally.kind {
                Kind::Sum => sentence!["From ", name, " no path adds anything to the sum."],
                _ => no_path(page.notation, start, &goal).and("."),
            };
            return Some((reason, tally.never.clone()));
        }
    }
    let value = tally.outcomes(setting).into_iter().exactly_one().ok()?;
    let verdict = match tally.kind {
        Kind::Event => if value.is_one() { " holds" } else { " fails" }.into(),
        Kind::Ending => sentence![" is ", &value],
        Kind::Time | Kind::Power | Kind::Sum => return None,
    };
    let stops = goal_name(page, &tally.stop_states());
    let arrives = leads_to(&setting.kernel.value, &tally.stop_states());
    let reason = match tally.live.iter().all(|&state| arrives[state as usize]) {
        true => sentence![
            "The chain is finite and can get to ",
            stops,
            " from every state that it can visit on the way, so it does with probability 1. On every such path, "
        ],
        false => sentence!["Whether or not the chain gets to ", stops, ", "],
    };
    Some((sentence![reason, &tally.name, verdict, "."], value))
}

/// [`solve`] by equations. If `whole`, the reader needs the values at more states than the start.
pub fn solve_everywhere(
    page: &mut Page,
    setting: &Setting,
    tally: &Tally,
    order: usize,
    whole: bool,
) -> Outcome<Found> {
    let mut found = Found::default();
    for power in 1..=order {
        let mut next = None;
        if power == 1 {
            page.attempt(|page| {
                passage(page, setting, tally, whole).map(|found| next = Some(found))
            })?;
        }
        let next = next.map_or_else(|| equations(page, setting, tally, &found), Ok)?;
        found.powers.push(next);
    }
    Ok(found)
}

/// The plain chance or mean time of an arrival, which has methods of its own.
fn passage(
    page: &mut Page,
    setting: &Setting,
    tally: &Tally,
    whole: bool,
) -> Outcome<(Term, Vec<Scalar>)> {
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
    let listed = format!("listed {hit:?} {goal:?} {barred:?}");
    if page.has_seen(&Topic::Working(setting.question, listed.clone())) {
        let (letter, none) = (hit.letter(&page.names), Found::default());
        let values = Equations::new(setting, tally, &none, letter.clone()).solution(page)?;
        return Ok((letter, values));
    }
    let start = setting.start_state().filter(|start| !whole && !tally.stops.contains_key(start));
    let passage = Passage { hit, goal: &goal, barred: &barred };
    let found = first_passage(page, &setting.kernel, passage, start)?;
    if start.is_none() && setting.kernel.size() <= DOZEN {
        present_vector(page, Some(found.letter.clone()), &found.values, false);
        page.note_seen(Topic::Working(setting.question, listed), setting.question);
    }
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
    /// The states from which nothing more can change.
    idle: Vec<State>,
    /// Whether what a move pays depends on where it goes.
    per_move: bool,
}

fn equations(
    page: &mut Page,
    setting: &Setting,
    tally: &Tally,
    lower: &Found,
) -> Outcome<(Term, Vec<Scalar>)> {
    let choices: &[&str] = match (lower.powers.len() + 1, tally.kind) {
        (1, Kind::Event) => &["h", "g", "u"],
        (1, Kind::Power) => &["φ", "ψ"],
        (1, _) => &["m", "e"],
        (2, _) => &["s", "v"],
        (3, _) => &["w", "κ"],
        _ => &["q", "θ"],
    };
    let mut used = lower.powers.iter().map(|known| &known.0).collect_vec();
    // The letter of a conditioned kernel, K_h, is the chance of the condition.
    if let (Some(_), Term::Subscript(_, chance)) = (&setting.conditioned, &setting.kernel.name) {
        used.push(chance);
    }
    let is_new = |letter: &&str| !used.contains(&&Term::symbol(*letter));
    let letter = page.names.letter(&choices.iter().copied().filter(is_new).collect_vec());
    let system = Equations::new(setting, tally, lower, letter);
    let (values, meaning) = (system.solution(page)?, system.meaning(page));
    let Tally { stops, costs, discount, never, .. } = tally;
    let topic = format!("{meaning} {:?} {stops:?} {costs:?} {discount} {never}", system.unknowns);
    if page.note_seen(setting.topic(topic), setting.question) {
        page.say(sentence![meaning, ".", system.given_values(page, &values)]);
        system.write(page, &values)?;
    } else {
        setting.say_once(page, sentence![meaning, ", as found above."]);
    }
    Ok((system.letter, values))
}

impl<'e, 'a> Equations<'e, 'a> {
    fn new(setting: &'e Setting<'a>, tally: &'e Tally, lower: &'e Found, letter: Term) -> Self {
        let ((unknowns, idle), power) = (tally.split(setting), lower.powers.len() + 1);
        let costs = |from| setting.kernel.successors(from).map(move |to| tally.cost(from, to));
        let per_move = unknowns.iter().any(|&from| !costs(from).all_equal());
        Self { setting, tally, lower, power, letter, unknowns, idle, per_move }
    }

    fn meaning(&self, page: &Page) -> Sentence {
        let (tally, i) = (self.tally, page.names.state_letters().0);
        let name = tally.name.clone().raised(self.power);
        let meaning = match tally.kind {
            Kind::Time => sentence![
                ["the mean", "the mean square of the", "the mean cube of the"]
                    .get(self.power - 1)
                    .map_or_else(|| format!("moment {} of the", self.power), |&words| words.into()),
                " number of steps from ",
                &i,
                " to ",
                goal_name(page, &tally.stop_states())
            ],
            Kind::Event => Term::probability(Some(i.clone()), name, None).into(),
            _ => Term::mean(Some(i.clone()), name, None).into(),
        };
        let under = self
            .setting
            .conditioned
            .iter()
            .map(|_| sentence![" under ", &self.setting.kernel.name]);
        let leaves = tally.kind != Kind::Time && tally.live.iter().any(|&i| tally.must_leave(i));
        let counts = if leaves { ", with an arrival at time 0 counted too" } else { "" };
        sentence![
            "Let ",
            call(&self.letter, [&i]),
            " be ",
            meaning,
            Sentence::joined(under, ""),
            counts
        ]
    }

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

    fn solution(&self, page: &Page) -> Outcome<Vec<Scalar>> {
        let (kernel, fade) = (&self.setting.kernel, self.fade());
        let mut values = vec![Scalar::ZERO; kernel.size()];
        let given = self.tally.stops.iter().chain(self.idle.iter().map(|i| (i, &self.tally.never)));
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
    fn given_values(&self, page: &Page, values: &[Scalar]) -> Sentence {
        let idle = &self.idle;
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

    /// What the first term of a sum is, with its values. `cost` is `letter` at general states.
    fn cost_meaning(&self, page: &Page, letter: &Term, cost: &Term) -> Sentence {
        let (tally, (i, j)) = (self.tally, page.names.state_letters());
        let when = match self.per_move {
            true => sentence!["the first move is from ", i, " to ", j],
            false => sentence!["the chain starts at ", i],
        };
        let empty = tally.skips_arrival.then(|| {
            let goal = goal_name(page, &tally.stop_states());
            sentence![" It is 0 on a move into ", goal, ", as the sum then has no terms."]
        });
        let moves = self.unknowns.iter().flat_map(|&from| {
            let targets = self.setting.kernel.successors(from).map(move |to| (from, to));
            targets.take(if self.per_move { usize::MAX } else { 1 })
        });
        let moves = moves.collect_vec();
        let value = |&(from, to): &(State, State)| {
            let name = match self.per_move {
                true => call(letter, [&page.notation.state(from), &page.notation.state(to)]),
                false => page.notation.apply(letter, from),
            };
            Sentence::from(name.equals(tally.cost(from, to).into()))
        };
        let shown = page.detail.all_or(moves.len(), 2 * FEW, FEW);
        let more = (shown < moves.len()).then(|| "so on".into());
        let values = Sentence::list(moves.iter().take(shown).map(value).chain(more));
        sentence![
            "Write ",
            cost,
            " for the first term of the sum when ",
            when,
            ": ",
            values,
            ".",
            empty.unwrap_or_default()
        ]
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
        let moment = |state: &Term, k: usize| {
            call(if k == self.power { &self.letter } else { self.lower.letter(k) }, [state])
        };
        let mean = |term| Term::sum_over(j.clone(), kernel.of([&i, &j]).times(term));
        let expanded = |up_to| {
            mean(after_move(tally, Some(cost.clone()), self.power, up_to, &|k| moment(&j, k)))
        };
        let fade =
            (!tally.discount.is_one()).then(|| Term::from(&tally.discount).raised(self.power));
        let onward = Term::product(fade.clone().into_iter().chain([mean(moment(&j, self.power))]));
        let own = moment(&i, self.power);
        if !matches!(tally.kind, Kind::Time | Kind::Sum) {
            let factor = fade.map(|fade| sentence![", which gives a factor ", fade]);
            page.say(sentence!["Condition on the first step", factor.unwrap_or_default(), ":"]);
            return page.display(own.equals(onward));
        }
        if tally.kind == Kind::Sum {
            let meaning = self.cost_meaning(page, &c, &cost);
            self.setting.say_once(page, meaning);
        }
        page.say(match (self.power, tally.kind) {
            (1, Kind::Sum) => sentence![
                "Condition on the first step. It gives the first term, ",
                &cost,
                ", and the others make the same sum from the next state",
                fade.map(|fade| sentence![", times ", fade]).unwrap_or_default(),
                ":"
            ],
            (1, _) => "Condition on the first step:".into(),
            (power, _) => {
                let power = if power == 2 { "square" } else { "power" };
                let part = if tally.kind == Kind::Time { "that step" } else { "the first term" };
                format!(
                    "Condition on the first step, and expand the {power} of {part} plus the rest{}:",
                    if self.per_move { "" } else { ". The earlier equations then simplify the sum" }
                )
                .into()
            }
        });
        if self.per_move {
            let rules = [
                own.equals(call(&r, [&i]).plus(onward)),
                call(&r, [&i]).equals(expanded(self.power - 1)),
            ];
            return rules.into_iter().for_each(|rule| page.display(rule));
        }
        let own = if self.power > 1 { own.equals(expanded(self.power)) } else { own };
        page.display(own.equals(from_lower(&cost, self.power, &|k| moment(&i, k)).plus(onward)));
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
            let onward = summands(signed_multiple(&fade, onward));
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
