//! Hitting probabilities and times of a birth–death chain at the large sizes. The graph settles
//! some states. From each of the others a path leads to those, so the first-step equations have
//! only one solution.

use super::birth_death::{Walk, walk};
use super::demands::{Equality, Share, Side, first_unequal};
use super::each::{Sizes, for_large};
use super::finite::small_entries;
use super::reading::{entry_at, named_site, number_at, row_at};
use super::sums::{ask_formulas, if_defined};
use super::{beyond_method, kernel, large};
use crate::chain::sizes::{AllSizes, BySize, Entry, Kind, Large, Layout, Problem, Site};
use crate::chain::sizes::{Unknown, Values};
use crate::chain::{MatrixBuilder, State};
use crate::number::Scalar;
use crate::proof::rules::{Outcome, potentials};
use crate::proof::{Checker, Op, Question};

/// What the graph says of the value at a site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// A chance is 1 here, and a time 0.
    Goal,
    /// A chance is 0, as there is no path; or a time is infinite, as arrival is not certain.
    Lost,
    /// It obeys the first-step equation.
    Open,
}

impl Standing {
    /// The value, unless that is open.
    pub fn value(self, unknown: &Unknown) -> Option<Entry> {
        let is_time = matches!(unknown, Unknown::Time(_));
        match self {
            Self::Goal => Some(Some(i64::from(!is_time).into())),
            Self::Lost => Some((!is_time).then_some(Scalar::ZERO)),
            Self::Open => None,
        }
    }
}

/// The standing of each site of a walk. All the states of its middle have the same steps, so the
/// middle counts as one state.
pub fn standings(cx: &mut Checker, problem: &Problem) -> Outcome<(Walk, Vec<Standing>)> {
    let (Unknown::Chance(goal) | Unknown::Time(goal)) = &problem.unknown else {
        return Err(beyond_method());
    };
    let (walk, mut graph) = (walk(cx, large(&problem.rows)?, goal)?, MatrixBuilder::default());
    for (place, chances) in (0..).zip(&walk.steps) {
        let moves = [place - 1, place + 1].into_iter().zip(chances).filter(|x| !x.1.is_zero());
        moves.for_each(|(to, _): (i64, _)| graph.push(to as State, Scalar::ONE));
        graph.end_row();
    }
    let marks: Vec<_> = walk.layout.sites().map(|site| goal.contains(&site)).collect();
    let arrival = potentials::arrival(cx, &graph.finish(), &marks)?;
    let open =
        if let Unknown::Time(_) = problem.unknown { arrival.certain } else { arrival.possible };
    let standing = |(is_goal, is_open)| match (is_goal, is_open) {
        (true, _) => Standing::Goal,
        (_, true) => Standing::Open,
        _ => Standing::Lost,
    };
    Ok((walk, marks.into_iter().zip(open).map(standing).collect()))
}

/// What values must meet to be the solution: an equation for each site that is not infinite.
/// In place of those, a site at which the values are wrongly infinite, or wrongly finite.
pub fn first_steps(
    cx: &mut Checker,
    problem: &Problem,
    (walk, standings): &(Walk, Vec<Standing>),
    values: &Large<Entry>,
) -> Outcome<(Layout, Result<Vec<Equality>, Site>)> {
    let rows = large(&problem.rows)?;
    let layout = walk.layout.clone().within(&values.layout, 1).spaced(rows.named(), 1);
    let equations = for_large(cx, &layout, |cx| {
        let mut equations = Vec::new();
        for site in layout.sites() {
            let given = standings[walk.layout.place(site)].value(&problem.unknown);
            let own = match (entry_at(cx, values, &layout, site)?, &given) {
                (None, Some(None)) => continue,
                (None, _) | (_, Some(None)) => return Ok(Err(site)),
                (Some(value), _) => Share { site, value, by: None },
            };
            let sides = if let Some(Some(constant)) = given {
                [Side::of([own]), Side { constant, shares: Vec::new() }]
            } else {
                // An open state has no move to one of infinite time.
                let mut onward = Side::of([]);
                for (to, chance) in row_at(cx, rows, &layout, site)? {
                    let value = number_at(cx, values, &layout, to)?;
                    onward.shares.push(Share { site: to, value, by: Some(([site, to], chance)) });
                }
                onward.constant = source(problem);
                [Side::of((problem.row_total != 0).then_some(own)), onward]
            };
            equations.push(Equality { layout: layout.clone(), site, sides });
        }
        Ok(Ok(equations))
    })?;
    Ok((layout, equations))
}

fn source(problem: &Problem) -> Scalar {
    i64::from(matches!(problem.unknown, Unknown::Time(_))).into()
}

fn solves(
    cx: &mut Checker,
    problem: &Problem,
    graph: &(Walk, Vec<Standing>),
    values: &Large<Entry>,
) -> Outcome<(i64, bool)> {
    let (layout, equations) = first_steps(cx, problem, graph, values)?;
    let Ok(equations) = equations else { return Ok((layout.least, false)) };
    Ok((layout.least, for_large(cx, &layout, |cx| first_unequal(cx, &equations))?.is_none()))
}

pub fn is_solution(
    cx: &mut Checker,
    problem: &Problem,
    values: &Large<Entry>,
) -> Outcome<(i64, bool)> {
    let graph = standings(cx, problem)?;
    solves(cx, problem, &graph, values)
}

/// A formula for the solution, if one is offered and is right.
fn formula(
    cx: &mut Checker,
    problem: &Problem,
    graph @ (walk, standings): &(Walk, Vec<Standing>),
) -> Outcome<Option<Large<Entry>>> {
    // Constant odds give powers, unless they are even.
    let [down, up] = &walk.steps[walk.layout.place(Site::MIDDLE)];
    cx.budget.spend(down.cost_with(up))?;
    if let Some(odds) = down.over(up).filter(|odds| !walk.layout.segment.varies(odds)) {
        for_large(cx, &walk.layout, |cx| cx.equal(&odds, &Scalar::ONE))?;
    }
    let given: Vec<_> = standings.iter().map(|own| own.value(&problem.unknown)).collect();
    let question = Question::Differences { walk, given: &given, source: &source(problem) };
    let Some(formulas) = ask_formulas(cx, question, given.len())? else { return Ok(None) };
    let Some(mut values) = if_defined(walk.admit(cx, &formulas))? else { return Ok(None) };
    for (value, given) in values.items.iter_mut().zip(given) {
        *value = given.unwrap_or(value.take());
    }
    let Some((least, true)) = if_defined(solves(cx, problem, graph, &values))? else {
        return Ok(None);
    };
    values.layout.least = least;
    Ok(Some(values))
}

/// The target is a state, or a set or list of them.
pub fn solution(cx: &mut Checker, sizes: &Sizes) -> Outcome {
    let ((rows, time), goal) = (kernel(&sizes.arguments[0])?, sizes.arguments[1].value());
    let problem = |has_large_sizes| -> Outcome<Problem> {
        let states = goal.items().unwrap_or_else(|| [goal.clone()].into());
        let goal = states.iter().map(|state| named_site(sizes.segment, state));
        let goal = goal.collect::<Outcome<_>>()?;
        let unknown = if *sizes.op == Op::HittingTime { Unknown::Time } else { Unknown::Chance };
        Ok(Problem {
            rows: rows.clone(),
            row_total: time.row_total(),
            unknown: unknown(goal),
            has_large_sizes,
        })
    };
    let found = sizes.results(cx, |cx| {
        let problem = problem(true)?;
        let graph = standings(cx, &problem)?;
        let values = formula(cx, &problem, &graph)?;
        Ok((values.as_ref().map_or(&graph.0.layout, |own| &own.layout).least, values))
    })?;
    let (segment, small) = (sizes.segment.clone(), small_entries(cx, &found.small)?);
    let solve = problem(found.large.is_some()).ok();
    let entries = BySize { segment, small, large: found.large.flatten() };
    Ok(AllSizes::Vector(Values { entries, kind: Kind::Plain, solve }).into())
}
