//! Quick evidence that a goal is false, so that no search is spent on it.

use super::points;
use super::signs::{Goal, MAX_GUESSES, POINT_FUEL, Search};
use crate::number::symbolic::{Polynomial, SignSet, Variable};
use crate::number::{Scalar, Signs};
use crate::proof::Fault;
use itertools::Itertools;
use std::cmp::Ordering::Equal;

const SAMPLES: usize = 8;

impl Search<'_> {
    /// Whether the goal agrees with the signs that a value has at some sample points.
    pub fn is_plausible(&mut self, value: &Scalar, goal: Goal) -> Result<bool, Fault> {
        let mut seen = SignSet::NONE;
        for seed in 0..SAMPLES {
            let fuelled = self.burn(POINT_FUEL)?;
            if seed == self.samples.len() {
                self.samples.extend(points::sample(self.region, seed as u64, self.budget)?);
            }
            let Some(point) = self.samples.get(seed) else { break };
            let sign = value.substitute(point, self.budget).ok().and_then(|value| value.sign());
            seen = sign.map_or(seen, |sign| seen | sign.into());
            if !fuelled || !goal.met(seen) {
                return Ok(false);
            }
            // Samples miss a zero in a corner. One look serves all the guesses inside this one.
            let is_first = seed == 0 && self.guesses == MAX_GUESSES;
            if is_first && !goal.met(seen | Equal.into()) && self.finds(value, Signs::Zero)? {
                return Ok(false);
            }
            // They also stay near 0 in a state that runs up to a size.
            if let (true, Goal::Decide(signs), Some(sign)) = (is_first, goal, sign)
                && self.region.parameters().iter().filter(|own| own.natural).count() > 1
                && self
                    .finds(value, if signs.contains(sign) { signs.complement() } else { signs })?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn finds(&self, value: &Scalar, signs: Signs) -> Result<bool, Fault> {
        if !value.variables().iter().all(Variable::is_parameter) {
            return Ok(false);
        }
        let part = self.region.narrowed(value, signs, self.budget)?;
        Ok(points::sample(&part, 0, self.budget)?.is_some())
    }

    /// Whether f is a line in one real parameter, with its root inside that parameter's interval.
    pub fn surely_changes_sign(&self, f: &Polynomial) -> bool {
        let Ok(x) = f.variables().into_iter().exactly_one() else { return false };
        let [rest, slope] = &f.coefficients(&x)[..] else { return false };
        let is_interval = x.is_parameter()
            && !self.region.is_natural(&x)
            && !self.is_linked(f)
            && self.region.conditions_on(&x).all(|known| known.polynomial.degree(&x) == 1);
        let root = || Scalar::from(-rest).over(&slope.clone().into());
        is_interval && root().is_some_and(|root| points::range(self.region, &x).surrounds(&root))
    }
}
