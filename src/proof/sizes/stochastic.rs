//! That rows form a chain, and weights a distribution, at every size.

use super::demands::{Demand, first_unmet, settled};
use super::each::{Sizes, for_large, size_range};
use super::finite::{at_size, small_rows};
use super::reading::{number_at, row_at};
use super::{large, sums, undecided};
use crate::chain::sizes::{AllSizes, BySize, Entry, Kind, Large, Layout, Row, Site, Values};
use crate::number::{Scalar, Signs};
use crate::proof::rules::{Argument, Outcome};
use crate::proof::{Checker, Fact, Fault, Time};
use std::sync::Arc;

fn require(holds: bool, otherwise: &str) -> Outcome<()> {
    let fault = || Fault::Argument { place: 0, expected: otherwise.into(), found: "none".into() };
    if holds { Ok(()) } else { Err(fault()) }
}

/// Rows or values from outside, once they are well formed and every formula is defined.
pub fn admit(cx: &mut Checker, written: &AllSizes) -> Outcome {
    let segment = written.segment();
    let is_free = segment.state.is_parameter() && cx.region().parameter(&segment.state).is_none();
    require(is_free, "a new name for the state")?;
    require(cx.region().is_natural(&segment.size), "a size in the naturals")?;
    Ok(match written {
        AllSizes::Vector(values) => AllSizes::plain(map(cx, &values.entries, |cx, entry, _| {
            entry.as_ref().map(|formula| cx.admit(formula)).transpose()
        })?),
        AllSizes::Rows(rows) => AllSizes::Rows(Arc::new(map(cx, rows, |cx, row, is_state| {
            require(row.keys().all(|&to| is_state(to)), "a state for each move")?;
            row.iter().map(|(&to, chance)| Ok((to, cx.admit(chance)?))).collect()
        })?)),
    }
    .into())
}

/// Each item of each size of the region. `new` can ask whether a move from there leads to a state.
fn map<T>(
    cx: &mut Checker,
    old: &BySize<T>,
    new: impl Fn(&mut Checker, &T, &dyn Fn(Site) -> bool) -> Outcome<T>,
) -> Outcome<BySize<T>> {
    let (segment, (low, high)) = (&old.segment, size_range(&cx.region(), &old.segment.size));
    let mut admitted = BySize { segment: segment.clone(), small: [].into(), large: None };
    let large = old.large.as_ref().filter(|large| high.is_none_or(|n| large.layout.least <= n));
    if let Some(Large { layout, items }) = large {
        let Layout { from, to, least, .. } = *layout;
        require(from >= 0 && least + to >= from, "a middle with some states and none negative")?;
        let is_state = |site: Site, is_middle: bool| {
            segment.contains(site)
                && match site {
                    Site::Fixed(state) => state <= least + segment.offset,
                    Site::Near(step) => {
                        is_middle && from + step >= segment.first && to + step <= segment.offset
                    }
                    Site::End(offset) => least + offset >= segment.first,
                }
        };
        let items = for_large(cx, layout, |cx| {
            let each = |(site, item): (Site, &T)| match site.is_near() {
                true => {
                    cx.on_stretch(&layout.middle(), |cx| new(cx, item, &|to| is_state(to, true)))
                }
                false => new(cx, item, &|to| is_state(to, false)),
            };
            layout.sites().zip(items).map(each).collect()
        })?;
        admitted.large = Some(Large { layout: layout.clone(), items });
    }
    let last = large.map(|large| large.layout.least - 1).or(high);
    require(last.is_some(), "something for every size")?;
    for size in low..=last.unwrap_or(0) {
        let items = at_size(cx, segment, size, |cx| {
            let items = old.small.get(&size).map_or(&[][..], Vec::as_slice);
            require(items.len() == cx.space.len(), "something for every state of every size")?;
            let is_state = |to| matches!(to, Site::Fixed(to) if segment.states(size).contains(&to));
            items.iter().map(|item| new(cx, item, &is_state)).collect()
        })?;
        admitted.small.extend(items.map(|items| (size, items)));
    }
    Ok(admitted)
}

/// A layout on which the signs of the middle's formulas are settled, if they can be.
fn signed<'f>(
    cx: &mut Checker,
    stored: &Layout,
    formulas: impl IntoIterator<Item = &'f Scalar>,
) -> Outcome<Layout> {
    let narrow = |layout, formula| Ok(settled(cx, layout, formula, Signs::NonNegative)?.0);
    let layout = formulas.into_iter().try_fold::<_, _, Outcome<_>>(stored.clone(), narrow)?;
    Ok(layout.spaced([], 0))
}

/// The rows of a layout on which no move is negative. With rates, staying put is no move.
fn signed_rows(cx: &mut Checker, rows: &Large<Row>, time: Time) -> Outcome<Large<Row>> {
    let is_move = |from: Site, to: &Site| time == Time::Steps || *to != from;
    let moves = rows.middle().iter().filter(|(to, _)| is_move(Site::MIDDLE, to));
    let layout = signed(cx, &rows.layout, moves.map(|(_, chance)| chance))?;
    let layout = layout.spaced(rows.named(), 0);
    let items = for_large(cx, &layout, |cx| {
        let (mut items, mut demands) = (Vec::new(), Vec::new());
        for site in layout.sites() {
            let row = row_at(cx, rows, &layout, site)?;
            for (_, chance) in row.iter().filter(|(to, _)| is_move(site, to)) {
                demands.push(Demand::new(&layout, site, chance.clone(), Signs::NonNegative));
            }
            items.push(row);
        }
        require_all(cx, &demands).map(|()| items)
    })?;
    Ok(Large { layout, items })
}

/// The finite chain of some size then says what is wrong.
fn require_all(cx: &mut Checker, demands: &[Demand]) -> Outcome<()> {
    first_unmet(cx, demands)?.map_or(Ok(()), |_| Err(Fault::Undefined("a chain or distribution")))
}

fn row_sum(cx: &Checker, row: &Row) -> Outcome<Scalar> {
    cx.total(row.values().cloned().map(Ok))
}

pub fn chain(cx: &mut Checker, sizes: &Sizes, time: Time) -> Outcome {
    let k = &sizes.arguments[0];
    let rows = k.fact.all_sizes().and_then(AllSizes::rows).ok_or_else(|| k.expected("a matrix"))?;
    if k.fact.time() != Some(time) {
        sizes.results(cx, |cx| {
            let Large { layout, items } = signed_rows(cx, large(rows)?, time)?;
            let demand = |(site, row)| {
                let gap = cx.add(&row_sum(cx, row)?, &(-time.row_total()).into())?;
                Ok(Demand::new(&layout, site, gap, Signs::Zero))
            };
            let demands = layout.sites().zip(&items).map(demand).collect::<Outcome<Vec<_>>>()?;
            for_large(cx, &layout, |cx| require_all(cx, &demands)).map(|()| (layout.least, ()))
        })?;
    }
    Ok(Fact::Chain(time, k.value()))
}

/// Checks that no weight is negative and that some is positive, from the size that it gives on.
pub fn check_weights(cx: &mut Checker, weights: &Large<Entry>) -> Outcome<i64> {
    if weights.items.contains(&None) {
        return Err(Fault::Undefined("an infinite weight"));
    }
    let layout = signed(cx, &weights.layout, weights.middle())?;
    for_large(cx, &layout, |cx| {
        let mut demands = Vec::new();
        for site in layout.sites() {
            let weight = number_at(cx, weights, &layout, site)?;
            demands.push(Demand::new(&layout, site, weight, Signs::NonNegative));
        }
        require_all(cx, &demands)?;
        demands.iter_mut().for_each(|demand| demand.signs = Signs::Zero);
        first_unmet(cx, &demands)?.map(|_| layout.least).ok_or(Fault::NoWeight { row: None })
    })
}

fn vector<'x>(x: &Argument<'x>) -> Outcome<&'x Values> {
    x.fact.all_sizes().and_then(AllSizes::values).ok_or_else(|| x.expected("a vector"))
}

pub fn distribution(cx: &mut Checker, sizes: &Sizes) -> Outcome {
    let values = vector(&sizes.arguments[0])?;
    if values.kind != Kind::Plain {
        return Ok(sizes.arguments[0].fact.clone());
    }
    sizes.results(cx, |cx| {
        let masses = large(&values.entries)?;
        let least = check_weights(cx, masses)?;
        let unknown = "the sum of the masses is not geometric, telescoping or binomial, so it cannot be shown to be 1; declare them with `~`";
        let (layout, sum, _) = sums::total(cx, masses)?.ok_or_else(|| undecided(unknown))?;
        match for_large(cx, &layout, |cx| cx.equal(&sum, &Scalar::ONE))? {
            true => Ok((least.max(layout.least), ())),
            false => Err(Fault::MassSum { sum }),
        }
    })?;
    Ok(AllSizes::Vector(Values { kind: Kind::Masses, ..values.clone() }).into())
}

pub fn normalize(cx: &mut Checker, sizes: &Sizes) -> Outcome {
    let x = &sizes.arguments[0];
    let Some(rows) = x.fact.all_sizes().and_then(AllSizes::rows) else {
        let entries = vector(x)?.entries.clone();
        let found = sizes.results(cx, |cx| Ok((check_weights(cx, large(&entries)?)?, ())))?;
        // Without a formula, only what a vector solves would give its entries at the other sizes.
        require(found.large.is_some() || vector(x)?.solve.is_none(), "weights")?;
        return Ok(AllSizes::Vector(Values { entries, kind: Kind::Weights, solve: None }).into());
    };
    let found = sizes.results(cx, |cx| {
        let Large { layout, items } = signed_rows(cx, large(rows)?, Time::Steps)?;
        let shares = |cx: &mut Checker, row: &Row| {
            let share = cx.divide(&Scalar::ONE, &row_sum(cx, row)?)?;
            row.iter().map(|(&to, weight)| Ok((to, cx.multiply(weight, &share)?))).collect()
        };
        let items = for_large(cx, &layout, |cx| {
            let each = |(site, row): (Site, &Row)| match site.is_near() {
                true => cx.on_stretch(&layout.middle(), |cx| shares(cx, row)),
                false => shares(cx, row),
            };
            layout.sites().zip(&items).map(each).collect()
        })?;
        Ok((layout.least, Large { layout, items }))
    })?;
    let (segment, small) = (sizes.segment.clone(), small_rows(sizes.segment, &found.small)?);
    Ok(Fact::kernel(AllSizes::Rows(Arc::new(BySize { segment, small, large: found.large }))))
}
