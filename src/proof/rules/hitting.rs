//! Hitting, returning and visiting.

use super::arguments::Argument;
use super::potentials::{self, Arrival};
use super::{Outcome, collections, vectors};
use crate::chain::{Matrix, State, Table, Value, Vector};
use crate::number::Scalar;
use crate::proof::{Checker, Classes};
use std::sync::Arc;

pub fn without(marks: &[bool], removed: &[bool]) -> Vec<bool> {
    marks.iter().zip(removed).map(|(&mark, &removed)| mark && !removed).collect()
}

pub fn only(size: usize, state: State) -> Vec<bool> {
    (0..size).map(|other| other == state as usize).collect()
}

fn transient(classes: &Classes) -> Vec<bool> {
    classes.kernel.states().map(|state| !classes.of(state).closed).collect()
}

/// The vector, with infinity wherever it is not finite.
fn with_infinities(cx: &Checker, vector: Vector, finite: &[bool]) -> Outcome<Value> {
    if !finite.contains(&false) {
        return Ok(vector.into());
    }
    let entries =
        cx.entries(&vector)?.into_iter().zip(finite).map(|(x, finite)| finite.then_some(x));
    Ok(Value::Table(Arc::new(Table { columns: None, entries: entries.collect() })))
}

pub fn probabilities(cx: &mut Checker, kernel: &Matrix, goal: &[bool]) -> Outcome<Vector> {
    probabilities_for(cx, kernel, goal, &vec![true; goal.len()])
}

/// Here and below, states that are not wanted may have any value.
pub fn probabilities_for(
    cx: &mut Checker,
    kernel: &Matrix,
    goal: &[bool],
    wanted: &[bool],
) -> Outcome<Vector> {
    let Arrival { possible, certain } = potentials::arrival(cx, kernel, goal)?;
    let unknown = without(&possible, &certain);
    let source = potentials::one_step(cx, kernel, &unknown, &certain)?;
    let solved = potentials::solve_for(cx, kernel, &unknown, source, wanted)?;
    vectors::sum(cx, &solved, &vectors::indicator(&certain))
}

pub fn hitting_probability(cx: &mut Checker, k: &Argument, to: &Argument) -> Outcome {
    hitting_probability_for(cx, k, to, &vec![true; cx.space.len()])
}

pub fn hitting_probability_for(
    cx: &mut Checker,
    k: &Argument,
    to: &Argument,
    wanted: &[bool],
) -> Outcome {
    let (kernel, goal) = (k.moves(cx)?, to.marks(cx)?);
    Ok(probabilities_for(cx, &kernel, &goal, wanted)?.into())
}

pub fn hitting_time(cx: &mut Checker, k: &Argument, to: &Argument) -> Outcome {
    hitting_time_for(cx, k, to, &vec![true; cx.space.len()])
}

/// Before it arrives, a chain that is certain to arrive stays among such states.
pub fn hitting_time_for(cx: &mut Checker, k: &Argument, to: &Argument, wanted: &[bool]) -> Outcome {
    let (kernel, goal) = (k.moves(cx)?, to.marks(cx)?);
    let certain = potentials::arrival(cx, &kernel, &goal)?.certain;
    let unknown = without(&certain, &goal);
    let times = potentials::solve_for(cx, &kernel, &unknown, vectors::indicator(&unknown), wanted)?;
    Ok(with_infinities(cx, times, &certain)?.into())
}

pub fn return_probability(cx: &mut Checker, k: &Argument, s: &Argument) -> Outcome {
    let (classes, state) = (k.classes(cx)?, s.state(cx)?);
    if classes.of(state).closed {
        return Ok(1.into());
    }
    let back = probabilities(cx, &classes.kernel, &only(cx.space.len(), state))?;
    let terms = classes.kernel.row(state).map(|(next, step)| cx.multiply(step, back.weight(next)));
    Ok(cx.multiply(&cx.total(terms)?, back.scale())?.into())
}

/// Kac's formula: the mean return time of a recurrent state is 1 over its invariant mass.
pub fn return_time(cx: &mut Checker, k: &Argument, s: &Argument) -> Outcome {
    let (long_run, state) = (k.long_run(cx)?, s.state(cx)?);
    let recurrent = long_run.classes.of(state).closed;
    Ok(recurrent.then(|| cx.divide(&Scalar::ONE, &long_run.mass(state))).transpose()?.into())
}

pub fn visits(cx: &mut Checker, k: &Argument, s: &Argument) -> Outcome {
    visits_for(cx, k, s, &vec![true; cx.space.len()])
}

pub fn visits_for(cx: &mut Checker, k: &Argument, s: &Argument, wanted: &[bool]) -> Outcome {
    let (classes, state, size) = (k.classes(cx)?, s.state(cx)?, cx.space.len());
    let possible = potentials::arrival(cx, &classes.kernel, &only(size, state))?.possible;
    if classes.of(state).closed {
        let never = without(&vec![true; size], &possible);
        return Ok(with_infinities(cx, Vector::constant(size, Scalar::ZERO), &never)?.into());
    }
    // Only transient states lead to a transient state, and each has a path to a closed class.
    let here = Vector::point(size, state);
    Ok(potentials::solve_for(cx, &classes.kernel, &possible, here, wanted)?.into())
}

pub fn all_visits(cx: &mut Checker, k: &Argument) -> Outcome {
    let (classes, size) = (k.classes(cx)?, cx.space.len());
    potentials::afford_vectors(cx, size)?;
    let mut entries = vec![Some(Scalar::ZERO); size * size];
    let transient = transient(&classes);
    let columns = potentials::green(cx, &classes.kernel, &transient)?;
    for (to, column) in potentials::marked(&transient).zip(columns) {
        for (from, count) in cx.entries(&column)?.into_iter().enumerate() {
            entries[from * size + to as usize] = Some(count);
        }
    }
    for (_, class) in classes.closed() {
        let possible =
            potentials::arrival(cx, &classes.kernel, &only(size, class.states[0]))?.possible;
        for from in potentials::marked(&possible) {
            class.states.iter().for_each(|&to| entries[from as usize * size + to as usize] = None);
        }
    }
    Ok(Value::Table(Arc::new(Table { columns: Some(size), entries })).into())
}

/// For each closed class, the chance of ending in it from each transient state; 0 from the others.
pub fn absorption(cx: &mut Checker, classes: &Classes) -> Outcome<Vec<Vector>> {
    let transient = transient(classes);
    if classes.closed().count() == 1 {
        return Ok(vec![vectors::indicator(&transient)]);
    }
    potentials::afford_vectors(cx, classes.closed().count())?;
    let source = |(place, _)| {
        let inside: Vec<_> =
            classes.class_of.iter().map(|&class| class as usize == place).collect();
        potentials::one_step(cx, &classes.kernel, &transient, &inside)
    };
    let sources = classes.closed().map(source).collect::<Outcome<Vec<_>>>()?;
    potentials::solve(cx, &classes.kernel, &transient, &sources)
}

pub fn starting_at(cx: &mut Checker, x: &Argument, from: &Argument) -> Outcome {
    if from.is_law(cx) { expect(cx, from, x) } else { collections::entry(cx, x, from) }
}

/// An infinite value counts only on a state of positive mass.
pub fn expect(cx: &mut Checker, mu: &Argument, f: &Argument) -> Outcome {
    let mu = mu.distribution(cx)?;
    let finite = match f.value() {
        Value::Table(table) if table.columns.is_none() => {
            for (state, entry) in (0..).zip(&table.entries) {
                if entry.is_none() && !cx.is_zero(mu.weight(state))? {
                    return Ok(Value::Infinity.into());
                }
            }
            Arc::new(
                table.entries.iter().map(|entry| entry.clone().unwrap_or(Scalar::ZERO)).collect(),
            )
        }
        _ => f.vector(cx)?,
    };
    Ok(vectors::dot(cx, &mu, &finite)?.into())
}
