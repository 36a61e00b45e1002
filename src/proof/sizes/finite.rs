//! The finite chain of one size, and its results as those of a chain of every size.

use super::{beyond_method, no_formula};
use crate::chain::sizes::{AllSizes, BySize, Entry, Kind, Problem, Row, Segment, Site};
use crate::chain::sizes::{Unknown, Values};
use crate::chain::{MatrixBuilder, Shape, State, StateSpace, Table, Value, Vector};
use crate::number::{Scalar, Signs};
use crate::proof::rules::Outcome;
use crate::proof::{Checker, Fact, Fault, Op, Time};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Does some work on the states of one size, unless the region plainly rules that out.
pub fn at_size<T>(
    cx: &mut Checker,
    segment: &Segment,
    size: i64,
    work: impl FnOnce(&mut Checker) -> Outcome<T>,
) -> Outcome<Option<T>> {
    let region =
        cx.region().narrowed(&segment.formula(Site::End(-size)), Signs::Zero, cx.budget)?;
    if region.is_contradictory() {
        return Ok(None);
    }
    let len = u64::try_from(size + segment.offset - segment.first + 1).unwrap_or(0);
    if len == 0 {
        return Err(Fault::NoStates);
    }
    let space = StateSpace::new(Shape::Range { first: segment.first, len }, cx.budget)?;
    cx.inside(region, |cx| cx.on_space(&space, work)).map(Some)
}

/// An item for each state of one size, from the stored one and the state that is its k.
fn items<T, U>(
    cx: &mut Checker,
    of: &BySize<T>,
    size: i64,
    mut item: impl FnMut(&mut Checker, &T, i64) -> Outcome<U>,
) -> Outcome<Vec<U>> {
    let large = of.large.as_ref().filter(|large| large.layout.least <= size);
    let stored = |state: i64| match (of.small.get(&size), large) {
        (Some(small), _) => small.get((state - of.segment.first) as usize),
        (None, Some(large)) if state < large.layout.from => {
            large.items.get(large.layout.place(Site::Fixed(state)))
        }
        (None, large) => large?.items.get(large?.layout.place(Site::End(state - size))),
    };
    let each = |state| item(cx, stored(state).ok_or_else(|| no_formula(&of.segment))?, state);
    of.segment.states(size).map(each).collect()
}

fn number(cx: &mut Checker, of: &Segment, formula: &Scalar, at: [i64; 2]) -> Outcome<Scalar> {
    cx.budget.spend(200 + formula.bytes())?;
    if !formula.is_symbolic() {
        return Ok(formula.clone());
    }
    let values = [(of.size.clone(), at[0].into()), (of.state.clone(), at[1].into())];
    let value = formula.substitute(&values, cx.budget)?;
    if value.is_symbolic() { cx.simplify(&value) } else { Ok(value) }
}

fn matrix(cx: &mut Checker, rows: &BySize<Row>, size: i64) -> Outcome<Value> {
    let (mut builder, segment) = (MatrixBuilder::default(), &rows.segment);
    items(cx, rows, size, |cx, row, state| {
        let mut entries = BTreeMap::new();
        for (to, formula) in row {
            let chance = number(cx, segment, formula, [size, state])?;
            let entry =
                entries.entry(to.state(size, state) - segment.first).or_insert(Scalar::ZERO);
            *entry = cx.add(entry, &chance)?;
        }
        entries.into_iter().for_each(|(to, entry)| builder.push(to as State, entry));
        builder.end_row();
        Ok(())
    })?;
    Ok(builder.finish().into())
}

fn solve(cx: &mut Checker, problem: &Problem, size: i64) -> Outcome {
    let time = Time::with_row_total(problem.row_total);
    let chain = Fact::Chain(time, matrix(cx, &problem.rows, size)?);
    let set = |goal: &[Site]| {
        Fact::from(Value::Set(goal.iter().map(|site| site.state(size, 0).into()).collect()))
    };
    match &problem.unknown {
        Unknown::Stationary => cx.apply(&Op::Stationary, &[&chain]),
        Unknown::Chance(goal) => cx.apply(&Op::HittingProbability, &[&chain, &set(goal)]),
        Unknown::Time(goal) => cx.apply(&Op::HittingTime, &[&chain, &set(goal)]),
    }
}

fn vector(cx: &mut Checker, values: &Values, size: i64) -> Outcome {
    let segment = &values.entries.segment;
    let entries = match &values.solve {
        Some(problem) if !values.entries.small.contains_key(&size) => {
            return solve(cx, problem, size);
        }
        _ => items(cx, &values.entries, size, |cx, entry, state| {
            entry.as_ref().map(|formula| number(cx, segment, formula, [size, state])).transpose()
        })?,
    };
    let Some(vector) = entries.iter().cloned().collect::<Option<Vector>>() else {
        return Ok(Value::Table(Arc::new(Table { columns: None, entries })).into());
    };
    match values.kind {
        Kind::Plain => Ok(vector.into()),
        Kind::Masses => Ok(Fact::Distribution(Arc::new(vector))),
        Kind::Weights => cx.apply(&Op::Normalize, &[&vector.into()]),
    }
}

/// A fact as it stands within [`at_size`].
pub fn finite_fact(cx: &mut Checker, fact: &Fact, size: i64) -> Outcome {
    match (fact.all_sizes(), fact) {
        (Some(AllSizes::Rows(rows)), Fact::Chain(time, _)) => {
            Ok(Fact::Chain(*time, matrix(cx, rows, size)?))
        }
        (Some(AllSizes::Rows(rows)), _) => Ok(matrix(cx, rows, size)?.into()),
        (Some(AllSizes::Vector(values)), _) => vector(cx, values, size),
        (None, Fact::Value(value)) => Ok(value.map_formulas(&mut |x| cx.simplify(x))?.into()),
        (None, _) => Err(beyond_method()),
    }
}

/// The entries of the vector that each size gave.
pub fn small_entries(cx: &Checker, small: &[(i64, Fact)]) -> Outcome<BTreeMap<i64, Vec<Entry>>> {
    let entries = |fact: &Fact| match fact.value() {
        Value::Vector(vector) => Ok(cx.entries(&vector)?.into_iter().map(Some).collect()),
        Value::Table(table) if table.columns.is_none() => Ok(table.entries.clone()),
        _ => Err(beyond_method()),
    };
    small.iter().map(|(size, fact)| Ok((*size, entries(fact)?))).collect()
}

/// The rows of the matrix that each size gave.
pub fn small_rows(segment: &Segment, small: &[(i64, Fact)]) -> Outcome<BTreeMap<i64, Vec<Row>>> {
    let entry = |(to, x): (State, &Scalar)| (Site::Fixed(segment.first + i64::from(to)), x.clone());
    let rows = |fact: &Fact| match fact.value() {
        Value::Matrix(own) => Ok(own.states().map(|i| own.row(i).map(entry).collect()).collect()),
        _ => Err(beyond_method()),
    };
    small.iter().map(|(size, fact)| Ok((*size, rows(fact)?))).collect()
}

/// One fact for the vectors or matrices of some sizes; `None` if they are values of other kinds,
/// which mean the same without the states.
pub fn joined(cx: &Checker, segment: &Segment, small: &[(i64, Fact)]) -> Outcome<Option<Fact>> {
    let stands_alone = |fact: &Fact| matches!(fact, Fact::Value(_) | Fact::False(_));
    if small.iter().all(|(_, fact)| stands_alone(fact) && is_plain(&fact.value())) {
        return Ok(None);
    }
    let (segment, first) = (segment.clone(), &small[0].1);
    let is_exact = |fact: &Fact| {
        matches!(fact, Fact::Value(_) | Fact::Chain(..) | Fact::Distribution(_))
            && fact.time() == first.time()
    };
    if !small.iter().all(|(_, fact)| is_exact(fact)) {
        return Err(beyond_method());
    }
    if let Value::Matrix(_) = first.value() {
        let small = small_rows(&segment, small)?;
        let rows = Value::from(AllSizes::Rows(Arc::new(BySize { segment, small, large: None })));
        return Ok(Some(first.time().map_or(rows.clone().into(), |time| Fact::Chain(time, rows))));
    }
    let entries = BySize { segment, small: small_entries(cx, small)?, large: None };
    Ok(Some(AllSizes::plain(entries).into()))
}

fn is_plain(value: &Value) -> bool {
    match value {
        Value::Sequence(items) | Value::Set(items) => items.iter().all(is_plain),
        other => matches!(other, Value::Number(_) | Value::Infinity | Value::Truth(_)),
    }
}
