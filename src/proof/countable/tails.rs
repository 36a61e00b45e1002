//! Signs and limits of a formula along a tail. The state is one more parameter there.

use super::undecided;
use crate::chain::countable::{Line, Tail};
use crate::number::symbolic::{Polynomial, Variable};
use crate::number::{Scalar, Signs};
use crate::proof::parameters::{Parameter, Region};
use crate::proof::rules::Outcome;
use crate::proof::{Checker, Fault};

/// How far out a sign is looked for when it may depend on the parameters as well.
const PATIENCE: i64 = 64;

impl Checker<'_> {
    /// This region, with the state as a real number on the tail.
    pub fn region_on(&self, tail: &Tail) -> Outcome<Region> {
        let state = Parameter { variable: tail.variable.clone(), natural: false };
        let distance = &tail.outwards() - &(tail.sign * tail.from).into();
        self.region().with_parameter(state)?.narrowed(&distance, Signs::NonNegative, self.budget)
    }

    /// Does some work for every state of a tail at once.
    pub(super) fn on_tail<T>(
        &mut self,
        tail: &Tail,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let region = self.region_on(tail)?;
        self.inside(region, work).map_err(|fault| match fault {
            Fault::Split { value, .. } if tail.varies(&value) => unsettled(tail, &value),
            other => other,
        })
    }

    /// The longest part of a tail on which a formula is proved to have these signs throughout, or
    /// to lack them throughout, and which of the two.
    pub fn settle_on(
        &mut self,
        tail: &Tail,
        formula: &Scalar,
        signs: Signs,
    ) -> Outcome<Option<(Tail, bool)>> {
        let farthest = if formula.parameters().len() > 1 { PATIENCE } else { Line::FARTHEST >> 8 };
        let mut decide = |steps| self.on_tail(&tail.skip(steps), |cx| cx.decide(formula, signs));
        let (mut open, mut settled) = (0, 0);
        let holds = loop {
            match decide(settled)? {
                Some(holds) => break holds,
                None if settled >= farthest || !tail.varies(formula) => return Ok(None),
                None => (open, settled) = (settled, (2 * settled).max(1)),
            }
        };
        while settled - open > 1 {
            let middle = open.midpoint(settled);
            *if decide(middle)? == Some(holds) { &mut settled } else { &mut open } = middle;
        }
        Ok(Some((tail.skip(settled), holds)))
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
    pub(super) fn limit_on(&mut self, tail: &Tail, formula: &Scalar) -> Outcome<Option<Scalar>> {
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
