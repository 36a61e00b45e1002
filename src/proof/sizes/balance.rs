//! Invariance and detailed balance at the large sizes: each state near an end, and one general state.

use super::demands::{Demand, Equality, Share, Side, first_unequal, first_unmet};
use super::each::for_large;
use super::reading::{entry_at, number_at, row_at, true_entries};
use super::{birth_death, large, sums, undecided};
use crate::chain::sizes::{BySize, Entry, Large, Layout, Row, Site, Unknown, Values};
use crate::number::{Scalar, Signs};
use crate::proof::parameters::tidied;
use crate::proof::rules::Outcome;
use crate::proof::{Checker, Op};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

type Chain<'c> = (&'c Large<Row>, &'c Large<Entry>);

/// π(from)·K(from, to)
fn flow(cx: &mut Checker, (rows, pi): Chain, layout: &Layout, ends: [Site; 2]) -> Outcome<Share> {
    let chance = row_at(cx, rows, layout, ends[0])?.remove(&ends[1]).unwrap_or(Scalar::ZERO);
    Ok(Share {
        site: ends[0],
        value: number_at(cx, pi, layout, ends[0])?,
        by: Some((ends, chance)),
    })
}

fn steps(rows: &Large<Row>) -> BTreeSet<i64> {
    rows.middle().keys().filter(|to| to.is_near()).map(|to| to.state(0, 0)).collect()
}

/// The middle lies this far inside those of the rows and weights. No step joins it to a hub.
fn layout((rows, pi): Chain, margin: i64) -> Layout {
    let reach = rows.longest_step();
    let layout =
        rows.layout.segment.whole().within(&rows.layout, margin).within(&pi.layout, margin);
    let is_named = margin > 0 || reach == 0 || rows.hubs().next().is_some();
    layout
        .listing(rows.named().filter(|_| is_named), 0)
        .listing(rows.hubs(), reach)
        .spaced(rows.named(), reach)
}

/// The two flows of each pair that has a move.
pub fn balance_equations(cx: &mut Checker, chain: Chain) -> Outcome<(Layout, Vec<Equality>)> {
    let (rows, layout) = (chain.0, layout(chain, 0));
    let lengths: BTreeSet<_> = steps(rows).into_iter().map(i64::abs).filter(|&n| n > 0).collect();
    let equations = for_large(cx, &layout, |cx| {
        let mut pairs = BTreeSet::new();
        for from in layout.listed() {
            let near = lengths.iter().flat_map(|&length| [from.moved(-length), from.moved(length)]);
            let near = near.filter(|&to| layout.segment.contains(to));
            let others = row_at(cx, rows, &layout, from)?.into_keys().chain(near);
            pairs.extend(others.filter(|&to| to != from).map(|to| [from.min(to), from.max(to)]));
        }
        pairs.extend(lengths.iter().map(|&length| [Site::MIDDLE, Site::Near(length)]));
        pairs.extend(rows.hubs().map(|hub| [Site::MIDDLE, hub]));
        let mut equations = Vec::new();
        for [site, other] in pairs {
            let length = if other.is_near() { other.state(0, 0) } else { 0 };
            let layout = Layout { to: layout.to - length, ..layout.clone() };
            let there = flow(cx, chain, &layout, [site, other])?;
            let back = flow(cx, chain, &layout, [other, site])?;
            if [&there, &back].iter().flat_map(|flow| &flow.by).any(|by| !by.1.is_zero()) {
                equations.push(Equality {
                    layout,
                    site,
                    sides: [Side::of([there]), Side::of([back])],
                });
            }
        }
        Ok(equations)
    })?;
    Ok((layout, equations))
}

/// The flow into each state, against its mass; with rates, against 0. Inflows and masses have the
/// same sum, so one state cannot be alone in differing, and the first hub has no equation.
pub fn inflow_equations(
    cx: &mut Checker,
    chain @ (rows, pi): Chain,
    row_total: i64,
) -> Outcome<(Layout, Vec<Equality>)> {
    let layout = layout(chain, rows.longest_step());
    let (steps, hubs): (_, Vec<_>) = (steps(rows), rows.hubs().collect());
    let equations = for_large(cx, &layout, |cx| {
        let mut sources = BTreeMap::<Site, BTreeSet<Site>>::new();
        for site in layout.sites() {
            let near = steps.iter().map(|step| site.moved(-step));
            let near = near.filter(|&from| layout.segment.contains(from));
            sources.entry(site).or_default().extend(near);
            if !site.is_near() {
                for to in row_at(cx, rows, &layout, site)?.into_keys() {
                    sources.entry(to).or_default().insert(site);
                }
            }
        }
        let mut equations = Vec::new();
        for site in layout.sites().filter(|site| hubs.first() != Some(site)) {
            let flows = sources[&site].iter().map(|&from| flow(cx, chain, &layout, [from, site]));
            let mut inflow = Side::of(flows.collect::<Outcome<Vec<_>>>()?);
            inflow.shares.retain(|flow| flow.by.as_ref().is_some_and(|by| !by.1.is_zero()));
            if hubs.contains(&site) {
                let Share { value, by, .. } = flow(cx, chain, &layout, [Site::MIDDLE, site])?;
                let term = cx.multiply(&value, &by.map_or(Scalar::ZERO, |by| by.1))?;
                let unknown = "the whole middle can move to two states, and the flow into one of them could not be summed";
                let sum = sums::over_middle(cx, &layout, &tidied(&term, cx.budget)?)?;
                inflow.constant = sum.ok_or_else(|| undecided(unknown))?.0;
            }
            let own = Share { site, value: number_at(cx, pi, &layout, site)?, by: None };
            let sides = [inflow, Side::of((row_total != 0).then_some(own))];
            equations.push(Equality { layout: layout.clone(), site, sides });
        }
        Ok(equations)
    })?;
    Ok((layout, equations))
}

/// [`Op::Invariant`] or [`Op::DetailedBalance`], with the least size for which the answer is that.
pub fn holds(
    cx: &mut Checker,
    op: &Op,
    rows: &Arc<BySize<Row>>,
    row_total: i64,
    law: &Values,
) -> Outcome<(i64, bool)> {
    // The invariant distribution of a birth–death chain balances each pair.
    if law.solve.as_ref().is_some_and(|own| own.unknown == Unknown::Stationary && own.rows == *rows)
    {
        return Ok((birth_death::irreducible_walk(cx, large(rows)?)?.layout.least, true));
    }
    let chain = (large(rows)?, large(&law.entries)?);
    let (layout, equations) = match op {
        Op::Invariant => inflow_equations(cx, chain, row_total)?,
        _ => balance_equations(cx, chain)?,
    };
    Ok((layout.least, for_large(cx, &layout, |cx| first_unequal(cx, &equations))?.is_none()))
}

pub fn same_entries(cx: &mut Checker, left: &Values, right: &Values) -> Outcome<(i64, bool)> {
    let (left, right) = (true_entries(cx, left)?, true_entries(cx, right)?);
    let layout = left.layout.clone().within(&right.layout, 0).spaced([], 0);
    let same = for_large(cx, &layout, |cx| {
        let mut demands = Vec::new();
        for site in layout.sites() {
            match (entry_at(cx, &left, &layout, site)?, entry_at(cx, &right, &layout, site)?) {
                (Some(left), Some(right)) => {
                    let gap = tidied(&cx.add(&left, &-&right)?, cx.budget)?;
                    demands.push(Demand::new(&layout, site, gap, Signs::Zero));
                }
                (None, None) => {}
                _ => return Ok(false),
            }
        }
        Ok(first_unmet(cx, &demands)?.is_none())
    })?;
    Ok((layout.least, same))
}
