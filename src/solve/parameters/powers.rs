//! Signs of formulas with a power cⁿ in them.

use super::bounds::Term;
use super::signs::{Best, Found, Goal, Search};
use crate::number::symbolic::{Definition, Polynomial, Variable};
use crate::number::{IBig, Scalar, Signs};
use crate::proof::Fault;
use crate::proof::parameters::{SignStep, merge_powers};
use std::cmp::Ordering::{Equal, Greater};

/// The c of a polynomial that is just cⁿ.
fn base_of(power: &Polynomial) -> Option<Scalar> {
    match power.as_variable()?.definition() {
        Definition::Power { base, .. } => Some(base.clone()),
        _ => None,
    }
}

impl Search<'_> {
    pub fn by_powers(&mut self, f: &Polynomial, best: &mut Best) -> Result<(), Fault> {
        if let Some(base) = base_of(f) {
            let base = self.sharpest(&base)?;
            let signs = base.signs | base.signs.pow(2) | Greater.into();
            best.offer(Found::new(SignStep::Power, [base], signs));
        } else if let Some(base) = base_of(&(&Polynomial::ONE - f)) {
            let low = self.formula(&base, Goal::Decide(Signs::NonNegative))?;
            if !low.signs.within(Signs::NonNegative) {
                return self.by_small_base(f, &base, best);
            }
            let gap = self.formula(&(&Scalar::ONE - &base), Goal::Weak)?;
            let signs = gap.signs | Equal.into();
            if !best.offer(Found::new(SignStep::PowerGap, [low.clone(), gap], signs)) {
                self.by_strict_gap(f, &base, low, best)?;
            }
        } else if let Some(base) = base_of(&(f - &Polynomial::ONE)) {
            if !self.is_never_negative(&base)? {
                self.by_small_base(f, &base, best)?;
            }
        } else if !f.variables().iter().all(Variable::is_parameter) {
            let merged = merge_powers(f, self.budget)?;
            if merged != f.clone().into() {
                let found = self.formula(&merged, best.goal)?;
                let signs = found.signs;
                best.offer(Found::new(SignStep::MergePowers, [found], signs));
            }
        }
        Ok(())
    }

    /// For f = 1 − cⁿ, which has the sign of 1 − c if n is positive.
    fn by_strict_gap(
        &mut self,
        f: &Polynomial,
        base: &Scalar,
        low: Found,
        best: &mut Best,
    ) -> Result<(), Fault> {
        if let Some(Definition::Power { exponent, .. }) =
            f.first_variable().map(Variable::definition)
        {
            let count = self.formula(&exponent.clone().into(), Goal::Decide(Signs::Positive))?;
            if count.signs.within(Signs::Positive) {
                let gap = self.sharpest(&(&Scalar::ONE - base))?;
                let signs = gap.signs * count.signs;
                best.offer(Found::new(SignStep::StrictPowerGap, [low, gap, count], signs));
            }
        }
        Ok(())
    }

    pub fn is_never_negative(&mut self, value: &Scalar) -> Result<bool, Fault> {
        Ok(self.formula(value, Goal::Decide(Signs::NonNegative))?.signs.within(Signs::NonNegative))
    }

    /// For f = 1 ± cⁿ where c² ≤ 1: 2f = f² + (1 − (c²)ⁿ), and neither term is negative.
    fn by_small_base(
        &mut self,
        f: &Polynomial,
        base: &Scalar,
        best: &mut Best,
    ) -> Result<(), Fault> {
        if self.is_never_negative(&(&Scalar::ONE - &base.pow(2)))? {
            let gap = &Polynomial::ONE - &(f - &Polynomial::ONE).pow(2);
            let terms = vec![
                Term { powers: vec![(0, 2)], coefficient: Polynomial::ONE },
                Term { powers: Vec::new(), coefficient: gap },
            ];
            let known = vec![(f.clone(), self.evident(f))];
            self.by_terms(f, None, IBig::from(2).into(), known, terms, best)?;
        }
        Ok(())
    }
}
