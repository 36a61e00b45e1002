//! The rows and entries of the large sizes, at any site.

use super::{beyond_method, for_large, large, sums, undecided};
use crate::chain::Value;
use crate::chain::sizes::{AllSizes, Entry, Kind, Large, Layout, Row, Segment, Site, Values};
use crate::number::Scalar;
use crate::number::symbolic::{Definition, Variable};
use crate::proof::parameters::tidied;
use crate::proof::rules::{Argument, Outcome};
use crate::proof::{Checker, Fault};

/// A formula in k at a site where it is defined.
pub fn at(cx: &mut Checker, segment: &Segment, formula: &Scalar, site: Site) -> Outcome<Scalar> {
    cx.budget.spend(200 + formula.bytes())?;
    let formula = cx.region().reduce(formula, cx.budget)?;
    if matches!(site, Site::Near(..0) | Site::End(..0)) {
        require_nonzero_bases(cx, &segment.state, &formula)?;
    }
    let value = formula.substitute(&[(segment.state.clone(), segment.formula(site))], cx.budget)?;
    tidied(&value, cx.budget)
}

/// cᵏ⁻¹ is written as cᵏ/c.
fn require_nonzero_bases(cx: &mut Checker, state: &Variable, formula: &Scalar) -> Outcome<()> {
    for variable in formula.variables() {
        cx.budget.spend(variable.bits())?;
        if let Definition::Power { base, exponent } = variable.definition()
            && exponent == state
            && (base.parameters().contains(state) || cx.is_zero(base)?)
        {
            return Err(undecided(format!(
                "{base} is raised to the power {state:?}, and may be 0"
            )));
        }
        let mut parts = variable.definition().parts().into_iter();
        parts.try_for_each(|part| require_nonzero_bases(cx, state, part))?;
    }
    Ok(())
}

/// The stored item that gives a site, throughout another layout.
fn item<'l, T>(of: &'l Large<T>, layout: &Layout, site: Site) -> Outcome<&'l T> {
    let own = &of.layout;
    let is_inside = match site {
        _ if !own.segment.contains(site) => return Err(not_a_state(&own.segment, site)),
        _ if own.lists(site) => true,
        Site::Fixed(state) => state <= layout.least + own.to,
        Site::Near(step) => layout.from + step >= own.from && layout.to + step <= own.to,
        Site::End(offset) => layout.least + offset >= own.from,
    };
    match is_inside && layout.least >= own.least {
        true => Ok(&of.items[own.place(site)]),
        false => Err(undecided("no one formula gives this state at all the large sizes")),
    }
}

fn not_a_state(segment: &Segment, site: Site) -> Fault {
    Fault::NotAState(segment.formula(site).into())
}

pub fn entry_at(
    cx: &mut Checker,
    of: &Large<Entry>,
    layout: &Layout,
    site: Site,
) -> Outcome<Entry> {
    let formula = item(of, layout, site)?.as_ref();
    formula.map(|formula| at(cx, &layout.segment, formula, site)).transpose()
}

/// An entry that the caller knows not to be infinite, or to count for nothing if it is.
pub fn number_at(
    cx: &mut Checker,
    of: &Large<Entry>,
    layout: &Layout,
    site: Site,
) -> Outcome<Scalar> {
    Ok(entry_at(cx, of, layout, site)?.unwrap_or(Scalar::ZERO))
}

pub fn row_at(cx: &mut Checker, of: &Large<Row>, layout: &Layout, site: Site) -> Outcome<Row> {
    let mut row = Row::new();
    for (to, formula) in item(of, layout, site)? {
        let chance = at(cx, &layout.segment, formula, site)?;
        let entry = row.entry(to.leaving(site)).or_insert(Scalar::ZERO);
        *entry = cx.add(entry, &chance)?;
    }
    row.retain(|_, entry| !entry.is_zero());
    Ok(row)
}

/// The entries of a vector; for a distribution, its masses.
pub fn true_entries(cx: &mut Checker, values: &Values) -> Outcome<Large<Entry>> {
    let stored = large(&values.entries)?;
    if values.kind != Kind::Weights {
        return Ok(stored.clone());
    }
    let unknown = "a single mass needs the sum of the weights, which is not geometric, telescoping or binomial";
    sums::normalized(cx, stored)?.ok_or_else(|| undecided(unknown))
}

/// The entry of a vector at one site, or of a matrix at two, and the part of a layout for which
/// it is that.
pub fn read(
    cx: &mut Checker,
    whole: &AllSizes,
    layout: &Layout,
    sites: &[Site],
) -> Outcome<(Layout, Entry)> {
    let (steps, named): (Vec<Site>, Vec<Site>) = sites.iter().partition(|site| site.is_near());
    let farthest = steps.iter().map(|step| step.state(0, 0).abs()).max();
    // Without a step, the middle of the layout plays no part.
    let fitted = |own: &Layout, others: &[Site], reach: i64| {
        let mut inner = own.clone().within(layout, 0);
        if let Some(farthest) = farthest {
            inner = inner.within(own, farthest);
            inner = inner.listing(named.clone(), reach + farthest);
            inner = inner.listing(others.iter().copied().filter(|_| !named.is_empty()), farthest);
        }
        inner.spaced([&named, others].concat(), reach)
    };
    let (inner, entry) = match (whole, sites) {
        (AllSizes::Vector(values), &[site]) => {
            let entries = true_entries(cx, values)?;
            let inner = fitted(&entries.layout, &[], 0);
            let entry = for_large(cx, &inner, |cx| entry_at(cx, &entries, &inner, site))?;
            (inner, entry)
        }
        (AllSizes::Rows(rows), &[from, to]) => {
            let rows = large(rows)?;
            if !layout.segment.contains(to) {
                return Err(not_a_state(&layout.segment, to));
            }
            let inner = fitted(&rows.layout, &Vec::from_iter(rows.named()), rows.longest_step());
            let inner = inner.listing(rows.hubs().filter(|_| to.is_near()), farthest.unwrap_or(0));
            let inner =
                inner.listing([to], 0).spaced(rows.named().chain([from]), rows.longest_step());
            let mut row = for_large(cx, &inner, |cx| row_at(cx, rows, &inner, from))?;
            (inner, Some(row.remove(&to).unwrap_or(Scalar::ZERO)))
        }
        _ => return Err(beyond_method()),
    };
    Ok((farthest.map_or(Layout { least: inner.least, ..layout.clone() }, |_| inner), entry))
}

/// A state that is a number, or the size plus a number.
pub fn named_site(segment: &Segment, state: &Value) -> Outcome<Site> {
    let formula = state.as_number().ok_or_else(beyond_method)?;
    match segment.site(formula).filter(|site| !site.is_near()) {
        Some(site) if segment.contains(site) => Ok(site),
        None if formula.is_symbolic() => Err(undecided(format!(
            "a state must be a number, or {:?} plus a number, and {formula} is neither",
            segment.size
        ))),
        _ => Err(Fault::NotAState(state.clone())),
    }
}

pub fn entry(cx: &mut Checker, x: &[Argument]) -> Outcome<(i64, Value)> {
    let whole = x[0].fact.all_sizes().ok_or_else(beyond_method)?;
    let sites = x[1..].iter().map(|state| named_site(whole.segment(), &state.value()));
    let (layout, entry) =
        read(cx, whole, &whole.segment().whole(), &sites.collect::<Outcome<Vec<_>>>()?)?;
    Ok((layout.least, entry.into()))
}
