//! Chains that move by at most one step, at the large sizes.

use super::demands::{Demand, first_unequal, first_unmet, settled};
use super::each::{Sizes, for_large};
use super::finite::small_entries;
use super::reading::{at, entry_at, named_site, row_at};
use super::sums::{self, ask_formulas, if_defined};
use super::{balance, beyond_method, kernel, large, no_formula, stochastic, undecided};
use crate::chain::Value;
use crate::chain::sizes::{AllSizes, BySize, Entry, Kind, Large, Layout, Problem, Row, Site};
use crate::chain::sizes::{Unknown, Values};
use crate::number::{Scalar, Signs};
use crate::proof::rules::{Argument, Outcome};
use crate::proof::{Checker, Fault, Question, Time};

/// A birth–death chain on a layout in whose middle each step is always possible, or never.
#[derive(Clone, Debug)]
pub struct Walk {
    pub layout: Layout,
    /// For each site, the chances of a step down and of one up. Each is 0 or is proved positive.
    pub steps: Vec<[Scalar; 2]>,
}

/// The layout lists the two ends and the named sites.
pub fn walk(cx: &mut Checker, rows: &Large<Row>, named: &[Site]) -> Outcome<Walk> {
    let is_short = |(from, row): (Site, &Row)| {
        row.keys().all(|to| [-1, 0, 1].map(|step| from.moved(step)).contains(to))
    };
    if !rows.layout.sites().zip(&rows.items).all(is_short) {
        return Err(undecided(
            "for every size at once this is decided only for birth–death chains, which move by at most 1",
        ));
    }
    let ends = [Site::Fixed(rows.layout.segment.first), Site::End(rows.layout.segment.offset)];
    let (mut layout, mut middle) =
        (rows.layout.clone().listing([named, &ends].concat(), 0), Vec::new());
    for step in [-1, 1] {
        let chance = rows.middle().get(&Site::Near(step)).unwrap_or(&Scalar::ZERO).clone();
        let possible;
        (layout, possible) = settled(cx, layout, &chance, Signs::Positive)?;
        middle.push(possible);
    }
    let layout = layout.spaced(rows.named(), 1);
    let steps = for_large(cx, &layout, |cx| {
        let mut steps = Vec::new();
        for site in layout.sites() {
            let mut row = row_at(cx, rows, &layout, site)?;
            let mut chances =
                [-1, 1].map(|step| row.remove(&site.moved(step)).unwrap_or(Scalar::ZERO));
            for (chance, settled) in chances.iter_mut().zip(&middle) {
                let is_possible = match settled {
                    _ if !site.is_near() => cx.holds(chance, Signs::Positive)?,
                    Some(is_possible) => *is_possible,
                    None => return Err(unsettled_step(cx, &layout, chance)?),
                };
                if !is_possible {
                    *chance = Scalar::ZERO;
                }
            }
            steps.push(chances);
        }
        Ok(steps)
    })?;
    Ok(Walk { layout, steps })
}

/// The cases of the parameters at one state may settle all the others.
fn unsettled_step(cx: &mut Checker, layout: &Layout, chance: &Scalar) -> Outcome<Fault> {
    for site in layout.edges() {
        let chance = at(cx, &layout.segment, chance, site)?;
        cx.holds(&chance, Signs::Positive)?;
    }
    Ok(undecided(format!("it could not be settled at which states the chance {chance} is 0")))
}

impl Walk {
    /// The first site that lacks a step to a neighbour, with that step.
    pub fn barrier(&self) -> Option<(Site, i64)> {
        self.layout.sites().zip(&self.steps).find_map(|(site, chances)| {
            let is_barred = |&(step, chance): &(i64, &Scalar)| {
                chance.is_zero() && self.layout.segment.contains(site.moved(step))
            };
            [-1, 1].into_iter().zip(chances).find(is_barred).map(|(step, _)| (site, step))
        })
    }

    /// Formulas for the sites, once each is proved to be defined there.
    pub(super) fn admit(&self, cx: &mut Checker, formulas: &[Scalar]) -> Outcome<Large<Entry>> {
        let layout = &self.layout;
        let items = for_large(cx, layout, |cx| {
            let each = |(site, formula): (Site, &Scalar)| match site.is_near() {
                true => cx.on_stretch(&layout.middle(), |cx| cx.admit(formula)).map(Some),
                false => cx.admit(formula).map(Some),
            };
            layout.sites().zip(formulas).map(each).collect()
        })?;
        Ok(Large { layout: layout.clone(), items })
    }
}

pub fn irreducible(cx: &mut Checker, k: &Argument) -> Outcome<(i64, bool)> {
    let walk = walk(cx, large(kernel(k)?.0)?, &[])?;
    Ok((walk.layout.least, walk.barrier().is_none()))
}

pub fn irreducible_walk(cx: &mut Checker, rows: &Large<Row>) -> Outcome<Walk> {
    let walk = Some(walk(cx, rows, &[])?).filter(|walk| walk.barrier().is_none());
    walk.ok_or_else(|| {
        undecided("for every size at once this is found only for irreducible chains")
    })
}

fn in_steps<'x>(k: &Argument<'x>) -> Outcome<&'x Large<Row>> {
    match kernel(k)? {
        (rows, Time::Steps) => large(rows),
        _ => Err(beyond_method()),
    }
}

/// Every state can return in two steps, and in an odd number only if some state can stay put.
pub fn period(cx: &mut Checker, k: &Argument) -> Outcome<(i64, i64)> {
    let Walk { layout, steps } = irreducible_walk(cx, in_steps(k)?)?;
    let never_stays = |(site, [down, up]): (Site, &[Scalar; 2])| {
        let stay = cx.add(&Scalar::ONE, &-&cx.add(down, up)?)?;
        Ok(Demand::new(&layout, site, stay, Signs::Zero))
    };
    let demands = layout.sites().zip(&steps).map(never_stays).collect::<Outcome<Vec<_>>>()?;
    let stays = for_large(cx, &layout, |cx| first_unmet(cx, &demands))?.is_some();
    Ok((layout.least, if stays { 1 } else { 2 }))
}

/// The invariant distribution of an irreducible chain is the only one, so weights that balance
/// each pair are in proportion to it. They are divided by their sum if that is found.
fn invariant_law(
    cx: &mut Checker,
    rows: &Large<Row>,
    walk: &Walk,
) -> Outcome<Option<(Large<Entry>, Kind)>> {
    let Some(formulas) = ask_formulas(cx, Question::ProductFormula { walk }, walk.steps.len())?
    else {
        return Ok(None);
    };
    let Some(mut weights) = if_defined(walk.admit(cx, &formulas))? else { return Ok(None) };
    let Some(least) = if_defined(stochastic::check_weights(cx, &weights))? else { return Ok(None) };
    let (layout, equations) = balance::balance_equations(cx, (rows, &weights))?;
    if if_defined(for_large(cx, &layout, |cx| first_unequal(cx, &equations)))? != Some(None) {
        return Ok(None);
    }
    weights.layout.least = least.max(layout.least);
    Ok(Some(match sums::normalized(cx, &weights)? {
        Some(masses) => (masses, Kind::Masses),
        None => (weights, Kind::Weights),
    }))
}

pub fn stationary(cx: &mut Checker, sizes: &Sizes) -> Outcome {
    let (rows, time) = kernel(&sizes.arguments[0])?;
    let found = sizes.results(cx, |cx| {
        let walk = irreducible_walk(cx, large(rows)?)?;
        let law = invariant_law(cx, large(rows)?, &walk)?;
        Ok((law.as_ref().map_or(&walk.layout, |law| &law.0.layout).least, law))
    })?;
    let has_large_sizes = found.large.is_some();
    let (large, kind) = found.large.flatten().unzip();
    let entries =
        BySize { segment: sizes.segment.clone(), small: small_entries(cx, &found.small)?, large };
    let (rows, row_total) = (rows.clone(), time.row_total());
    let solve = Some(Problem { rows, row_total, unknown: Unknown::Stationary, has_large_sizes });
    Ok(AllSizes::Vector(Values { entries, kind: kind.unwrap_or(Kind::Masses), solve }).into())
}

/// Kac's formula: the mean return time is 1 over the invariant mass.
pub fn return_time(cx: &mut Checker, k: &Argument, s: &Argument) -> Outcome<(i64, Value)> {
    let (rows, segment) = (in_steps(k)?, &kernel(k)?.0.segment);
    let (site, walk) = (named_site(segment, &s.value())?, irreducible_walk(cx, rows)?);
    let Some((masses, Kind::Masses)) = invariant_law(cx, rows, &walk)? else {
        return Err(no_formula(segment));
    };
    let layout = masses.layout.clone().spaced([site], 0);
    let time = for_large(cx, &layout, |cx| {
        let mass = entry_at(cx, &masses, &layout, site)?.ok_or_else(beyond_method)?;
        cx.divide(&Scalar::ONE, &mass)
    })?;
    Ok((layout.least, time.into()))
}
