//! Signs and equations that must hold at a listed state, or throughout the middle.

use super::reading::at;
use super::undecided;
use crate::chain::sizes::{Layout, Site};
use crate::number::{Scalar, Signs};
use crate::proof::Checker;
use crate::proof::parameters::tidied;
use crate::proof::rules::Outcome;

/// How many states at each end of the middle are tried, where a sign is not proved throughout.
const PROBES: i64 = 3;

/// That a formula has these signs: at each state of the layout's middle, if it is about that.
pub struct Demand<'l> {
    pub middle: Option<&'l Layout>,
    pub formula: Scalar,
    pub signs: Signs,
}

/// The entry of a vector at a site, times any entry of the kernel.
#[derive(Clone, Debug)]
pub struct Share {
    pub site: Site,
    pub value: Scalar,
    pub by: Option<([Site; 2], Scalar)>,
}

#[derive(Clone, Debug)]
pub struct Side {
    pub constant: Scalar,
    pub shares: Vec<Share>,
}

/// An equation for one listed state, or for each state of the layout's middle.
#[derive(Clone, Debug)]
pub struct Equality {
    pub layout: Layout,
    pub site: Site,
    pub sides: [Side; 2],
}

impl<'l> Demand<'l> {
    pub fn new(layout: &'l Layout, site: Site, formula: Scalar, signs: Signs) -> Self {
        Self { middle: site.is_near().then_some(layout), formula, signs }
    }
}

impl Side {
    pub fn of(shares: impl IntoIterator<Item = Share>) -> Self {
        Self { constant: Scalar::ZERO, shares: shares.into_iter().collect() }
    }

    fn value(&self, cx: &Checker) -> Outcome<Scalar> {
        let product = |share: &Share| match &share.by {
            Some((_, entry)) => cx.multiply(&share.value, entry),
            None => Ok(share.value.clone()),
        };
        cx.add(&self.constant, &cx.total(self.shares.iter().map(product))?)
    }
}

/// The place of a demand that fails at every size of the region, with the state of the middle at
/// which it does. `None` if all are proved.
pub fn first_unmet(cx: &mut Checker, demands: &[Demand]) -> Outcome<Option<(usize, Option<Site>)>> {
    // Each has the number of states that the middle must have beyond the one that is tried.
    let (mut trials, mut unsettled) = (Vec::new(), None);
    for (place, Demand { middle, formula, signs }) in demands.iter().enumerate() {
        let Some(layout) = middle else {
            trials.push((place, None, Scalar::ZERO, formula.clone()));
            continue;
        };
        if cx.on_stretch(&layout.middle(), |cx| cx.decide(formula, *signs))? == Some(true) {
            continue;
        }
        unsettled.get_or_insert((formula, *signs, &layout.segment));
        let [first, last] = layout.edges();
        for depth in 0..PROBES {
            let room = layout.segment.formula(last.moved(-layout.from - depth));
            for site in [first.moved(depth), last.moved(-depth)] {
                trials.push((place, Some((site, *layout)), room.clone(), formula.clone()));
            }
        }
    }
    // A failure that needs no cases is looked for first.
    for splits in [false, true] {
        let test = |cx: &mut Checker, value: &Scalar, signs| match splits {
            true => cx.holds(value, signs).map(Some),
            false => cx.decide(value, signs),
        };
        for (place, probe, room, formula) in &trials {
            if test(cx, room, Signs::NonNegative)? != Some(true) {
                continue;
            }
            let value = match probe {
                Some((site, layout)) => &at(cx, &layout.segment, formula, *site)?,
                None => formula,
            };
            if test(cx, value, demands[*place].signs)? == Some(false) {
                return Ok(Some((*place, probe.map(|(site, _)| site))));
            }
        }
    }
    unsettled.map_or(Ok(None), |(formula, signs, segment)| {
        let (k, size, symbol) = (&segment.state, &segment.size, signs.symbol());
        Err(undecided(format!(
            "it could not be settled whether {formula} {symbol} 0 for every {k:?} and {size:?}"
        )))
    })
}

/// [`first_unmet`] for equations.
pub fn first_unequal(cx: &mut Checker, all: &[Equality]) -> Outcome<Option<(usize, Option<Site>)>> {
    let mut demands = Vec::new();
    for Equality { layout, site, sides: [left, right] } in all {
        let gap = tidied(&cx.add(&left.value(cx)?, &-&right.value(cx)?)?, cx.budget)?;
        demands.push(Demand::new(layout, *site, gap, Signs::Zero));
    }
    first_unmet(cx, &demands)
}

/// A layout on whose middle a formula has these signs throughout, or lacks them throughout, and
/// which of the two. If there is none, it is the same layout.
pub fn settled(
    cx: &mut Checker,
    layout: Layout,
    formula: &Scalar,
    signs: Signs,
) -> Outcome<(Layout, Option<bool>)> {
    Ok(match cx.settle_along(&layout.middle(), formula, signs)? {
        Some((part, holds)) => (layout.narrowed_to(&part), Some(holds)),
        None => (layout, None),
    })
}
