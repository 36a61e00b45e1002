//! The equations of the core for the listed states and the middle, worked out.

use super::{ask_large, at, ends_and_middle, place, small_sizes, suppose_large};
use crate::chain::sizes::{Layout, Site};
use crate::derivation::sizes::{middle, site};
use crate::explain::countable::balance::in_units;
use crate::explain::prelude::*;
use crate::number::symbolic::Variable;
use crate::proof::parameters::tidied;
use crate::proof::sizes::{Equality, Share, Side, first_unequal};
use std::collections::BTreeMap;

/// How the equations are written.
pub struct Style {
    pub kernel: Term,
    pub vector: Term,
    /// Whether they are about flows, so that the middle's masses are written as multiples of one.
    pub has_flows: bool,
    /// Whether each is about a pair of states.
    pub has_pairs: bool,
}

impl Style {
    /// Each value is divided by `unit`.
    fn side(&self, layout: &Layout, side: &Side, unit: &Scalar) -> Outcome<Term> {
        let share = |Share { site, value, by }: &Share| {
            let value = tidied(&value.over(unit).or_fault()?, &Budget::default())?;
            let own = at(&self.vector, &layout.segment, [*site]).known(value);
            let Some((ends, chance)) = by else { return Ok(own) };
            let entry = at(&self.kernel, &layout.segment, *ends).known(chance.clone());
            Ok(if self.has_flows { own.times(entry) } else { entry.times(own) })
        };
        let constant = (!side.constant.is_zero()).then(|| Ok(Term::from(&side.constant)));
        Ok(Term::sum(
            constant
                .into_iter()
                .chain(side.shares.iter().map(share))
                .collect::<Outcome<Vec<_>>>()?,
        ))
    }

    fn label(&self, Equality { layout, site: own, sides }: &Equality) -> Term {
        match sides[1].shares.first().filter(|_| self.has_pairs) {
            Some(back) => site(&layout.segment, *own)
                .related(Relation::Between, site(&layout.segment, back.site)),
            None => place(layout, *own),
        }
    }

    /// Writes both sides as multiples of the first mass in them, unless that is 0 or they are numbers.
    fn in_units(&self, page: &mut Page, equality: &Equality) -> Outcome<bool> {
        let Equality { layout, site: own, sides } = equality;
        let shares = || sides.iter().flat_map(|side| &side.shares);
        let is_plain = |share: &Share| share.value.variables().iter().all(Variable::is_parameter);
        let is_wanted = own.is_near() || !shares().all(is_plain);
        let base = shares().min_by_key(|share| (!share.site.is_near(), share.site));
        let Some(base) = base.filter(|base| is_wanted && !base.value.is_zero()) else {
            return Ok(false);
        };
        let mass = |site| at(&self.vector, &layout.segment, [site]);
        let unit = mass(base.site).known(Scalar::ONE);
        if own.is_near() {
            let mut ratios = BTreeMap::new();
            for share in shares().filter(|share| share.site.is_near() && share.site != base.site) {
                let ratio = tidied(&share.value.over(&base.value).or_fault()?, &Budget::default())?;
                ratios.insert(share.site, mass(share.site).equals(scaled(&ratio, unit.clone())));
            }
            page.say(match ratios.is_empty() {
                true => sentence!["For ", middle(layout), ":"],
                false => sentence![
                    "For ",
                    middle(layout),
                    ", ",
                    Sentence::list(ratios.into_values()),
                    ", and so:"
                ],
            });
        }
        let [left, right] = sides.each_ref().map(|side| self.side(layout, side, &base.value));
        let (left, right, detail) = (left?, right?, page.detail);
        let lines = match left.value() == right.value() && !self.has_pairs {
            true if right.value().is_some_and(|value| value.is_zero()) => {
                vec![in_units(detail, &unit, left)?.then(Relation::Equal, 0.into())?]
            }
            true => vec![in_units(detail, &unit, left)?.then(Relation::Equal, right)?],
            false => vec![in_units(detail, &unit, left)?, in_units(detail, &unit, right)?],
        };
        let label = if self.has_pairs { self.label(equality) } else { site(&layout.segment, *own) };
        page.equations(label, lines);
        Ok(true)
    }

    /// Works both sides out, and says whether they come to the same formula.
    fn write(&self, page: &mut Page, equality: &Equality) -> Outcome<bool> {
        let [left, right] =
            equality.sides.each_ref().map(|side| self.side(&equality.layout, side, &Scalar::ONE));
        let (left, right) = (left?, right?);
        let gap =
            tidied(&left.clone().minus(right.clone()).value().or_fault()?, &Budget::default())?;
        let has_sum = equality.sides.iter().any(|side| !side.constant.is_zero());
        if self.has_flows && !has_sum && self.in_units(page, equality)? {
            return Ok(gap.is_zero());
        }
        if left.value() == right.value() && !self.has_pairs {
            let is_left_longer = self.has_flows || equality.sides[1].shares.is_empty();
            let (long, short) = if is_left_longer { (left, right) } else { (right, left) };
            write_working(page, self.label(equality), None, long, Some(short))?;
        } else {
            let lines = [left, right].map(|side| worked_out(page.detail, None, side, None));
            page.equations(self.label(equality), lines.into_iter().collect::<Outcome<_>>()?);
        }
        Ok(gap.is_zero())
    }

    /// All the equations if they hold, or else one that fails, and then the small sizes.
    pub fn check(
        &self,
        page: &mut Page,
        layout: &Layout,
        all: &[Equality],
        holds: bool,
    ) -> Outcome {
        suppose_large(page, layout)?;
        if holds {
            let noun = if self.has_pairs { "pair" } else { "state" };
            ends_and_middle(
                page,
                all,
                noun,
                |own| own.site.is_near(),
                |page, own| {
                    if !self.write(page, own)? {
                        page.say("These are equal for all the values in question.");
                    }
                    Ok(())
                },
            )?;
        } else {
            let (failing, state) =
                ask_large(page.log, layout, |cx| first_unequal(cx, all))?.or_fault()?;
            self.write(page, &all[failing])?;
            let state = state
                .map(|own| site(&layout.segment, Site::MIDDLE).equals(site(&layout.segment, own)));
            page.say(sentence![
                "The two sides differ",
                state.map_or(Sentence::default(), |x| sentence![" at ", x]),
                "."
            ]);
        }
        small_sizes(page, &layout.segment, layout.least);
        Ok(())
    }
}
