//! Communicating classes and periods.

use super::Outcome;
use super::arguments::Argument;
use crate::chain::{Matrix, Search, State, Value};
use crate::number::parallel;
use crate::proof::{Checker, Class, Classes, Counterexample, Fact, Fault, Question};
use num_integer::Integer;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// No move lowers a label, so a class has one label. Each state reaches and is reached from the
/// first with its label, so a label has one class.
pub fn classify(cx: &mut Checker, kernel: Arc<Matrix>) -> Outcome<Classes> {
    cx.budget.spend(40 * (kernel.stored() + kernel.size()) as u64)?;
    cx.budget.allow_bytes(8 * kernel.stored() as u64 + 24 * kernel.size() as u64)?;
    let labels = cx.ask_indices(Question::Components { kernel: &kernel })?;
    if labels.len() != kernel.size() {
        return Err(Fault::Witness("there is not one label for each state".into()));
    }
    let (mut places, mut classes) = (FxHashMap::default(), Vec::new());
    let mut class_of = Vec::with_capacity(labels.len());
    for (state, &label) in (0..).zip(&labels) {
        let place = *places.entry(label).or_insert(classes.len());
        if place == classes.len() {
            cx.budget.store(96)?;
            classes.push(Class { states: Vec::new(), closed: true, period: None });
        }
        classes[place].states.push(state);
        class_of.push(place as u32);
    }

    let roots = || classes.iter().map(|class| class.states[0]);
    let is_whole = classes.len() == 1;
    let inside = |from: State, to: State| is_whole || labels[from as usize] == labels[to as usize];
    let within = |graph: &Matrix| {
        let moves = |from| graph.successors(from).filter(move |&to| inside(from, to));
        Search::new(graph.size(), roots(), moves).depths()
    };
    let (Some(depth), Some(_)) = parallel::join(
        10 * kernel.stored() as u64,
        || within(&kernel),
        || within(&kernel.transpose()),
    ) else {
        return Err(Fault::Witness("two states with one label do not communicate".into()));
    };
    for from in kernel.states() {
        let class = &mut classes[class_of[from as usize] as usize];
        if is_whole && class.period == Some(1) {
            break;
        }
        for to in kernel.successors(from) {
            if labels[to as usize] < labels[from as usize] {
                return Err(Fault::Witness("a move lowers the label".into()));
            } else if !inside(from, to) {
                class.closed = false;
            } else if class.period != Some(1) && (from != to || !kernel.get(to, to).is_symbolic()) {
                // The length of any cycle is the sum of these gaps along it.
                let gap = depth[from as usize] + 1 - depth[to as usize];
                class.period = Some(class.period.unwrap_or(0).gcd(&gap));
            }
        }
    }
    for class in classes.iter_mut().filter(|class| class.period != Some(1)) {
        if can_stay(cx, &kernel, class)? {
            class.period = Some(1);
        }
    }
    Ok(Classes { kernel, classes, class_of, depth })
}

/// Whether a formula on the diagonal is positive. One that surely is spares a split on the others.
fn can_stay(cx: &mut Checker, kernel: &Matrix, class: &Class) -> Outcome<bool> {
    let mut open = None;
    for stay in class.states.iter().map(|&s| kernel.get(s, s)).filter(|stay| stay.is_symbolic()) {
        match cx.is_zero(stay) {
            Ok(false) => return Ok(true),
            Ok(true) => {}
            Err(split @ Fault::Split { .. }) => open = open.or(Some(split)),
            Err(fault) => return Err(fault),
        }
    }
    open.map_or(Ok(false), Err)
}

fn reducible(classes: &Classes) -> Option<Counterexample> {
    let (place, _) = classes.closed().next().filter(|_| classes.classes.len() > 1)?;
    Some(Counterexample::ClosedClass(place))
}

fn periodic(classes: &Classes, among: fn(&Class) -> bool) -> Option<Counterexample> {
    let place = classes.classes.iter().position(|class| among(class) && class.period > Some(1));
    place.map(Counterexample::Periodic)
}

/// The classes of a kernel, with one pass over them paid for.
fn searched(cx: &mut Checker, k: &Argument) -> Outcome<Arc<Classes>> {
    let classes = k.classes(cx)?;
    cx.budget.spend(classes.classes.len() as u64)?;
    Ok(classes)
}

pub fn irreducible(cx: &mut Checker, k: &Argument) -> Outcome {
    Ok(Fact::unless(reducible(&*searched(cx, k)?)))
}

pub fn aperiodic(cx: &mut Checker, k: &Argument) -> Outcome {
    Ok(Fact::unless(periodic(&*searched(cx, k)?, |_| true)))
}

pub fn ergodic(cx: &mut Checker, k: &Argument) -> Outcome {
    let classes = searched(cx, k)?;
    Ok(Fact::unless(reducible(&classes).or_else(|| periodic(&classes, |_| true))))
}

pub fn converges(cx: &mut Checker, k: &Argument) -> Outcome {
    Ok(Fact::unless(periodic(&*searched(cx, k)?, |class| class.closed)))
}

/// Pays for writing every state out.
fn afford_states(cx: &Checker) -> Outcome<()> {
    let bytes = (40 + cx.space.value(0).bytes()).saturating_mul(cx.space.len() as u64);
    cx.budget.allow_bytes(bytes)?;
    Ok(cx.budget.spend(bytes)?)
}

pub fn classes(cx: &mut Checker, k: &Argument, wanted: fn(&Class) -> bool) -> Outcome {
    let classes = k.classes(cx)?;
    afford_states(cx)?;
    let set = |class: &Class| Value::Set(class.states.iter().map(|&s| cx.space.value(s)).collect());
    Ok(Value::Set(classes.classes.iter().filter(|class| wanted(class)).map(set).collect()).into())
}

pub fn states(cx: &mut Checker, k: &Argument, wanted: fn(&Class) -> bool) -> Outcome {
    let classes = k.classes(cx)?;
    afford_states(cx)?;
    let states = cx.space.states().filter(|&state| wanted(classes.of(state)));
    Ok(Value::Set(states.map(|state| cx.space.value(state)).collect()).into())
}

pub fn require_irreducible(classes: &Classes) -> Outcome<()> {
    let absorbing = || classes.closed().all(|(_, class)| class.states.len() == 1);
    if classes.classes.len() == 1 {
        Ok(())
    } else {
        Err(Fault::Reducible { absorbing: absorbing() })
    }
}

pub fn period(cx: &mut Checker, k: &Argument, s: Option<&Argument>) -> Outcome {
    let classes = k.classes(cx)?;
    let state = match s {
        Some(s) => s.state(cx)?,
        None => require_irreducible(&classes).map(|()| 0)?,
    };
    Ok(i64::from(classes.of(state).period.ok_or(Fault::NoReturn(state))?).into())
}
