//! Hitting probabilities and times for every size: the difference equation, and its one solution.

use super::equalities::Style;
use super::{ask, at, entries, named, place, small_sizes, suppose_large, value, values};
use crate::chain::sizes::{Entry, Large, Problem, Site, Unknown};
use crate::derivation::sizes::site;
use crate::explain::prelude::*;
use crate::proof::parameters::tidied;
use crate::proof::sizes::{Standing, Walk, first_steps, standings};
use itertools::Itertools;

type Graph = (Walk, Vec<Standing>);

/// The runs of states of one standing, as in `k = 0` or `1 ≤ k ≤ N`.
fn states_of((walk, standings): &Graph, wanted: Standing) -> Sentence {
    let (layout, at_most) = (&walk.layout, Relation::LessOrEqual);
    let term = |own: Site, end: usize| {
        site(&layout.segment, if own.is_near() { layout.edges()[end] } else { own })
    };
    let (all, k) =
        (layout.sites().zip(standings).collect_vec(), site(&layout.segment, Site::MIDDLE));
    let runs = all.chunk_by(|a, b| a.1 == b.1).filter(|run| *run[0].1 == wanted);
    Sentence::list(runs.map(|run| {
        match run {
            [(only, _)] if !only.is_near() => k.clone().equals(term(*only, 0)),
            _ => term(run[0].0, 0)
                .related(at_most, k.clone())
                .related(at_most, term(run[run.len() - 1].0, 1)),
        }
    }))
}

/// States the equations, and why they have one solution. Gives the letter for it.
fn equations(page: &mut Page, problem: &Problem, kernel: &Term, graph: &Graph) -> Term {
    let (segment, is_time) = (&graph.0.layout.segment, matches!(problem.unknown, Unknown::Time(_)));
    let letter = page.names.letter(if is_time { &["t", "m", "τ"] } else { &["h", "u", "φ"] });
    let own = at(&letter, segment, [Site::MIDDLE]);
    let what = if is_time {
        " for the mean time to reach the target from "
    } else {
        " for the chance of reaching the target from "
    };
    page.say(sentence!["Write ", &own, what, site(segment, Site::MIDDLE), "."]);
    let lost =
        if is_time { "Arrival is not certain from " } else { "No path leads to the target from " };
    for (standing, lead) in [(Standing::Goal, "The target is "), (Standing::Lost, lost)] {
        let value = standing.value(&problem.unknown).flatten().map_or(Term::Infinity, Term::from);
        if graph.1.contains(&standing) {
            page.say(sentence![
                lead,
                states_of(graph, standing),
                ", where ",
                own.clone().equals(value),
                "."
            ]);
        }
    }
    if graph.1.contains(&Standing::Open) {
        let j = page.names.letter(&["j", "i", "l"]);
        let onward = call(kernel, [&site(segment, Site::MIDDLE), &j]).times(call(&letter, [&j]));
        let right =
            Term::sum(is_time.then(|| 1.into()).into_iter().chain([Term::sum_over(j, onward)]));
        let left = if problem.row_total == 0 { 0.into() } else { own };
        page.say(sentence![
            "For ", states_of(graph, Standing::Open), ", the first step gives ", left.equals(right),
            ". A path leads from each of these states to the target, so the equations have only one solution."
        ]);
    }
    letter
}

/// Whether some values meet the equations.
fn check(
    page: &mut Page,
    problem: &Problem,
    graph: &Graph,
    style: Style,
    values: &Large<Entry>,
    holds: bool,
) -> Outcome {
    match ask(page.log, |cx| first_steps(cx, problem, graph, values))? {
        (layout, Ok(equations)) => style.check(page, &layout, &equations, holds),
        (layout, Err(state)) => {
            suppose_large(page, &layout)?;
            page.say(sentence![
                "At ",
                place(&layout, state),
                ", one of the two is infinite and the other is not."
            ]);
            small_sizes(page, &layout.segment, layout.least);
            Ok(())
        }
    }
}

pub fn candidate(
    page: &mut Page,
    problem: &Problem,
    [kernel, given]: [Node; 2],
    values: &Large<Entry>,
    holds: bool,
) -> Outcome {
    let (kernel, graph) =
        (named(page, kernel, &["P", "M"]), ask(page.log, |cx| standings(cx, problem))?);
    let letter = equations(page, problem, &kernel, &graph);
    let vector = named(page, given, &["f", "g"]);
    page.say(sentence![
        "So ",
        letter.equals(vector.clone()),
        " exactly if ",
        &vector,
        " meets them all."
    ]);
    check(
        page,
        problem,
        &graph,
        Style { kernel, vector, has_flows: false, has_pairs: false },
        values,
        holds,
    )
}

pub fn formula(page: &mut Page, node: Node) -> Outcome {
    let solved = values(page.log, node)?;
    let (problem, found) = (solved.solve.as_ref().ok_or(Gap::Unsuited)?, entries(solved)?);
    let kernel = named(page, page.log.operand(node, 0)?, &["P", "M"]);
    let graph = ask(page.log, |cx| standings(cx, problem))?;
    let (vector, layout) = (equations(page, problem, &kernel, &graph), &graph.0.layout);
    let (center, near) =
        (layout.place(Site::MIDDLE), |name, step| at(name, &layout.segment, [Site::Near(step)]));
    if graph.1[center] == Standing::Open {
        let (d, [down, up]) = (page.names.letter(&["d", "δ"]), &graph.0.steps[center]);
        let difference = at(&d, &layout.segment, [Site::MIDDLE]);
        let part = |chance: &Scalar, term| (!chance.is_zero()).then(|| scaled(chance, term));
        let source = matches!(problem.unknown, Unknown::Time(_)).then(|| 1.into());
        let left = Term::sum(part(up, difference.clone()).into_iter().chain(source));
        let right = Term::sum(part(down, at(&d, &layout.segment, [Site::Near(-1)])));
        page.say(sentence![
            "For ",
            place(layout, Site::MIDDLE),
            ", the differences ",
            difference.equals(near(&vector, 1).minus(near(&vector, 0))),
            " then obey ",
            left.equals(right),
            ". The solution that fits the two ends is"
        ]);
        let (own, budget) = (found.middle().as_ref().or_fault()?, Budget::default());
        let next = [(layout.segment.state.clone(), layout.segment.formula(Site::Near(1)))];
        let step = tidied(&(&own.substitute(&next, &budget)? - own), &budget)?;
        page.display(at(&d, &layout.segment, [Site::MIDDLE]).equals(step.into()));
        page.say("Summing these gives");
    }
    page.display(near(&vector, 0).equals(Term::from_all_sizes(value(page.log, node)?)));
    if !page.detail.is_full() {
        small_sizes(page, &layout.segment, found.layout.least);
        return Ok(());
    }
    page.say("This does meet each equation.");
    check(
        page,
        problem,
        &graph,
        Style { kernel, vector, has_flows: false, has_pairs: false },
        found,
        true,
    )
}
