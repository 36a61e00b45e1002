//! Signs and limits of a formula along a stretch of states. The state is one more parameter there.

use super::undecided;
use crate::chain::countable::{End, Line, Stretch, Tail};
use crate::chain::sizes::Segment;
use crate::number::symbolic::{Polynomial, Variable};
use crate::number::{Scalar, Signs};
use crate::proof::parameters::{Parameter, Region};
use crate::proof::rules::Outcome;
use crate::proof::{Checker, Fault};

/// How far out a sign is looked for when it may depend on the parameters as well.
const PATIENCE: i64 = 64;

impl Checker<'_> {
    /// The part of this region with these sizes.
    pub fn region_of_sizes(&self, sizes: &Tail) -> Outcome<Region> {
        self.region().narrowed(
            &(&sizes.outwards() - &sizes.from.into()),
            Signs::NonNegative,
            self.budget,
        )
    }

    /// This region, with the state on a stretch. One with an end holds only naturals.
    pub fn region_along(&self, Stretch { tail, end }: &Stretch) -> Outcome<Region> {
        let state = Parameter { variable: tail.variable.clone(), natural: end.is_some() };
        let region = match end {
            None => self.region().with_parameter(state)?,
            Some(End { sizes, offset }) => {
                let room = &(&sizes.outwards() + &(*offset).into()) - &tail.outwards();
                let region = self.region_of_sizes(sizes)?.with_parameter(state)?;
                region.narrowed(&room, Signs::NonNegative, self.budget)?
            }
        };
        let distance = &tail.outwards() - &(tail.sign * tail.from).into();
        region.narrowed(&distance, Signs::NonNegative, self.budget)
    }

    /// Does some work for every state of a tail at once.
    pub(super) fn on_tail<T>(
        &mut self,
        tail: &Tail,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        self.on_stretch(&tail.clone().into(), work)
    }

    pub fn on_stretch<T>(
        &mut self,
        stretch: &Stretch,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let region = self.region_along(stretch)?;
        self.inside(region, work).map_err(|fault| match (fault, &stretch.end) {
            (Fault::Split { value, .. }, None) if stretch.tail.varies(&value) => {
                unsettled(&stretch.tail, &value)
            }
            (Fault::Split { value, .. }, Some(end)) if stretch.tail.varies(&value) => {
                let (k, size) = (&stretch.tail.variable, &end.sizes.variable);
                undecided(&format!(
                    "the sign of {value} could not be settled for all {k:?} and {size:?}"
                ))
            }
            (other, _) => other,
        })
    }

    /// [`Checker::settle_along`] for a tail.
    pub fn settle_on(
        &mut self,
        tail: &Tail,
        formula: &Scalar,
        signs: Signs,
    ) -> Outcome<Option<(Tail, bool)>> {
        let settled = self.settle_along(&tail.clone().into(), formula, signs)?;
        Ok(settled.map(|(part, holds)| (part.tail, holds)))
    }

    /// The longest part of a stretch on which a formula is proved to have these signs throughout,
    /// or to lack them throughout, and which of the two.
    pub fn settle_along(
        &mut self,
        stretch: &Stretch,
        formula: &Scalar,
        signs: Signs,
    ) -> Outcome<Option<(Stretch, bool)>> {
        let has_state = stretch.tail.varies(formula);
        // Which margins of `Stretch::without` may help, in the order in which they are given back.
        let (margins, farthest): (&[usize], _) = match &stretch.end {
            None if formula.parameters().len() > 1 => (&[0], PATIENCE),
            None => (&[0], Line::FARTHEST >> 8),
            Some(_) => (if has_state { &[2, 0, 1] } else { &[2] }, Segment::LARGEST_LISTED / 2),
        };
        let mut decide = |cut: [i64; 3]| match stretch.without(cut) {
            Stretch { end: Some(end), .. } if !has_state => {
                let region = self.region_of_sizes(&end.sizes)?;
                self.inside(region, |cx| cx.decide(formula, signs))
            }
            part => self.on_stretch(&part, |cx| cx.decide(formula, signs)),
        };
        let all = |steps| [0, 1, 2].map(|margin| if margins.contains(&margin) { steps } else { 0 });
        let (mut open, mut settled) = (-1, 0);
        let holds = loop {
            match decide(all(settled))? {
                Some(holds) => break holds,
                None if settled >= farthest || !stretch.varies(formula) => return Ok(None),
                None => (open, settled) = (settled, (2 * settled).max(1)),
            }
        };
        let mut cut = all(settled);
        for &margin in margins {
            let mut open = if margins.len() == 1 { open } else { -1 };
            while cut[margin] - open > 1 {
                let mut less = cut;
                less[margin] = if open < 0 { 0 } else { open.midpoint(cut[margin]) };
                if decide(less)? == Some(holds) {
                    cut = less;
                } else {
                    open = less[margin];
                }
            }
        }
        Ok(Some((stretch.without(cut), holds)))
    }

    /// The first state of a tail where a formula lacks these signs; `None` if it is proved to have
    /// them at every state.
    pub fn first_failure(
        &mut self,
        tail: &Tail,
        formula: &Scalar,
        signs: Signs,
    ) -> Outcome<Option<i64>> {
        let search = |cx: &mut Self, steps: std::ops::Range<i64>| -> Outcome<Option<i64>> {
            for state in steps.map(|step| tail.state(step)) {
                if !cx.holds(&tail.at(formula, state, cx.budget)?, signs)? {
                    return Ok(Some(state));
                }
            }
            Ok(None)
        };
        let first = search(self, 0..1)?;
        if first.is_some() || !tail.varies(formula) {
            return Ok(first);
        }
        match self.settle_on(tail, formula, signs)? {
            Some((rest, holds)) => {
                let before = search(self, 1..tail.sign * (rest.from - tail.from))?;
                Ok(before.or((!holds).then_some(rest.from)))
            }
            None => search(self, 1..PATIENCE)?.map(Some).ok_or_else(|| unsettled(tail, formula)),
        }
    }

    /// The limit of a rational function along a tail; `None` if it is infinite.
    pub(in crate::proof) fn limit_on(
        &mut self,
        tail: &Tail,
        formula: &Scalar,
    ) -> Outcome<Option<Scalar>> {
        let inner = |variable: Variable| variable != tail.variable && tail.varies(&variable.into());
        if formula.variables().into_iter().any(inner) {
            return Err(undecided(
                "the ratio of the weights is not one rational function of the state far out",
            ));
        }
        let mut leading = |polynomial: Polynomial| -> Outcome<Option<(usize, Scalar)>> {
            for (degree, coefficient) in
                polynomial.coefficients(&tail.variable).into_iter().enumerate().rev()
            {
                if !self.is_zero(&coefficient.clone().into())? {
                    return Ok(Some((degree, coefficient.into())));
                }
            }
            Ok(None)
        };
        let (above, below) = formula.fraction();
        match (leading(above)?, leading(below)?.ok_or(Fault::DivisionByZero)?) {
            (Some((high, _)), (low, _)) if high > low => Ok(None),
            (Some((high, above)), (low, below)) if high == low => {
                self.divide(&above, &below).map(Some)
            }
            _ => Ok(Some(Scalar::ZERO)),
        }
    }
}

fn unsettled(tail: &Tail, formula: &Scalar) -> Fault {
    let k = &tail.variable;
    Fault::Undecided(format!(
        "the sign of {formula} could not be settled for all {k:?} far enough out"
    ))
}
