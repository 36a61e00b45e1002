//! A path for a reader: how its steps are drawn, how it starts, and where it spends its time.

use super::visits::Visits;
use super::{Place, Rows, Simulation};
use crate::derivation::sentence;
use crate::derivation::{Relation, Sentence, Step, Term};
use crate::number::Scalar;
use crate::render::steps_text;
use itertools::Itertools;
use std::cmp::Reverse;
use std::io;

const SHOWN_STATES: usize = 24;
const SHOWN_INTERVALS: usize = 48;
const SHOWN_STEPS: u64 = 20;
/// A longer fraction is shown as a decimal.
const SHOWN_BITS: u64 = 48;

pub fn text(simulation: &Simulation) -> String {
    let Simulation { request, laws } = simulation;
    let (kernel, start) = (symbol(&request.kernel.name), symbol(&laws.start.name));
    let times = format!("times {} to {}", Scalar::from(-(request.past as i64)), request.steps);
    let seed = format!(", seed {}.", request.seed);
    let heading = sentence!["A path of ", kernel, " at ", times, ", X₀ from ", start, seed];
    let forwards = "Each step draws z uniformly from (0, 1], and moves by its interval.";
    let mut parts = vec![vec![Step::Say(heading)]];
    parts.push(intervals(simulation, sentence![forwards], &*simulation.forwards()));
    if laws.reversible {
        let same = "The chain is reversible, so steps into the past use the same intervals.";
        parts.push(vec![Step::Say(sentence![same])]);
    } else if request.past > 0 {
        let backwards = sentence!["Steps into the past use the reversed kernel."];
        parts.push(intervals(simulation, backwards, &*simulation.backwards()));
    }
    parts.extend([excerpt(simulation), frequencies(simulation)]);
    parts.iter().map(|steps| steps_text(steps)).join("\n")
}

pub fn of_jumps(simulation: &Simulation, end: f64) -> io::Result<String> {
    let (Simulation { request, laws }, jumps) = (simulation, simulation.jumps());
    let (rates, start) = (symbol(&request.kernel.name), symbol(&laws.start.name));
    let (times, seed) = (format!(" from time 0 to {end}"), format!(", seed {}.", request.seed));
    let heading = sentence!["A path of ", rates, times, ", X₀ from ", start, seed];
    let rule = "The chain holds for an exponential time at its state's total rate. Then it draws z \
        uniformly from (0, 1], and jumps by its interval.";
    let figure = |value: f64| Term::Decimal(format!("{value:.4}"));
    let first = simulation.first_stays(end, SHOWN_STEPS / 2)?.into_iter().map(|stay| {
        let terms =
            [figure(stay.from), simulation.term(stay.state), number(&jumps.rate(stay.state))];
        terms.map(Sentence::from).into()
    });
    let header = ["time", "state", "total rate"].map(Sentence::from).into();
    let first =
        vec![Step::Say("The path begins:".into()), Step::Table { header, rows: first.collect() }];
    let spent = simulation.times_spent(end, |_| Ok(()))?;
    let longest =
        spent.iter().k_smallest_by(SHOWN_STATES, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    let shown = longest.map(|&(state, time)| (state, [figure(time), figure(time / end)]));
    let shares = beside_masses(simulation, ["time", "share"], shown.collect(), spent.len());
    let parts =
        [vec![Step::Say(heading)], intervals(simulation, rule.into(), &jumps), first, shares];
    Ok(parts.iter().map(|steps| steps_text(steps)).join("\n"))
}

fn symbol(name: &str) -> Term {
    Term::Label(name.into())
}

fn number(value: &Scalar) -> Term {
    let rounded = Term::decimal(value).filter(|_| value.bits() > SHOWN_BITS);
    rounded.map_or_else(|| value.into(), |rounded| Term::Spaced(vec![Term::word("≈"), rounded]))
}

fn intervals(simulation: &Simulation, opening: Sentence, chain: &dyn Rows) -> Vec<Step> {
    let of_state = |from: Place| {
        let mut high = Scalar::ZERO;
        chain.moves(from).into_iter().enumerate().map(move |(place, (to, probability))| {
            let low = Box::new(number(&high));
            high = &high + &probability;
            let high = Box::new(number(&high));
            vec![
                if place == 0 { sentence![simulation.term(from)] } else { sentence![] },
                sentence![Term::Interval { low, high, low_closed: false, high_closed: true }],
                sentence![simulation.term(to)],
            ]
        })
    };
    let mut all = simulation.sample().flat_map(of_state);
    let rows = all.by_ref().take(SHOWN_INTERVALS).collect();
    let header = ["from", "z in", "to"].map(|title| sentence![title]).into();
    let more = (all.next().is_some() || !simulation.is_finite())
        .then(|| Step::Say(sentence!["… and so on, in the order of the states."]));
    [Step::Say(opening), Step::Table { header, rows }].into_iter().chain(more).collect()
}

fn excerpt(simulation: &Simulation) -> Vec<Step> {
    let path = simulation.excerpt(SHOWN_STEPS);
    let (first, last) = (path[0].0, path[path.len() - 1].0);
    let states = path.iter().map(|&(_, state)| simulation.term(state));
    let walk = states.reduce(|walk, next| walk.related(Relation::To, next));
    let opening = Step::Say(sentence![format!("At times {first} to {last}:")]);
    [opening].into_iter().chain(walk.map(Step::Display)).collect()
}

fn frequencies(simulation: &Simulation) -> Vec<Step> {
    let request = &simulation.request;
    let mut visits = Visits::new(simulation.size());
    let Ok(()) = simulation.walk(simulation.span(), |_, state| {
        visits.add(state);
        Ok::<_, std::convert::Infallible>(())
    });
    let (mut listed, total) = (0, request.past + request.steps + 1);
    let counts = visits.counts().inspect(|_| listed += 1);
    let shown = counts.k_smallest_by_key(SHOWN_STATES, |&(state, count)| (Reverse(count), state));
    let cells = |(state, count): (Place, i64)| {
        (
            state,
            [count.into(), Term::decimal(&Scalar::ratio(count, total)).expect("it is a number")],
        )
    };
    beside_masses(simulation, ["visits", "frequency"], shown.map(cells).collect(), listed)
}

/// A table of the most visited of so many states, with two cells and the mass of each.
fn beside_masses(
    simulation: &Simulation,
    [amount, share]: [&str; 2],
    mut shown: Vec<(Place, [Term; 2])>,
    listed: usize,
) -> Vec<Step> {
    let Simulation { request, laws } = simulation;
    shown.sort_by_key(|&(state, _)| state);
    let masses = simulation.masses(shown.iter().map(|&(state, _)| state));
    let row = |(state, cells): (Place, [Term; 2])| {
        let mass = masses.as_ref().map(|mass| with_decimal(&mass(state)));
        [simulation.term(state)].into_iter().chain(cells).chain(mass).map(Sentence::from).collect()
    };
    let reference = laws.reference.as_ref().map(|law| symbol(&law.name));
    let titles = ["state", amount, share].map(Term::word).into_iter();
    let header = titles
        .chain(reference.clone().filter(|_| masses.is_some()))
        .map(|title| sentence![title])
        .collect();
    let mut steps = vec![Step::Table { header, rows: shown.into_iter().map(row).collect() }];
    if listed > SHOWN_STATES {
        let rest = format!("These are the {SHOWN_STATES} most visited of {listed} states.");
        steps.push(Step::Say(sentence![rest, " --format json lists all."]));
    }
    if let Some(target) = reference.filter(|_| laws.reference_drifts) {
        let why = ", so the frequencies do not approach it.";
        let kernel = symbol(&request.kernel.name);
        steps.push(Step::Say(sentence![target, " is not invariant for ", kernel, why]));
    }
    steps
}

/// A short fraction beside the decimal that a frequency can be compared with.
fn with_decimal(mass: &Scalar) -> Term {
    match Term::decimal(mass) {
        Some(decimal) if mass.as_i64().is_none() && mass.bits() <= SHOWN_BITS => {
            Term::from(mass).related(Relation::Approximately, decimal)
        }
        _ => number(mass),
    }
}
