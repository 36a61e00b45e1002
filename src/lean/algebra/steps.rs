//! Translates the steps of a proof of a sign, reading them in the order in which the core does.

use super::fractions::Fraction;
use super::scope::Scope;
use super::signs::Signed;
use super::{Algebra, Reason};
use crate::number::symbolic::{Polynomial, Variable};
use crate::number::{IBig, Signs};
use crate::proof::parameters::{Identity, SignStep};
use std::cmp::Ordering::Equal;

type Steps<'a> = std::slice::Iter<'a, SignStep>;

impl Algebra {
    pub(super) fn formula(
        &mut self,
        scope: &Scope,
        fraction: Fraction,
        steps: &mut Steps,
    ) -> Result<Signed, Reason> {
        let fraction = self.reduced(scope, fraction)?;
        // The steps assume that solved parameters are replaced, but none is inside a choice.
        let value = fraction.value()?;
        let is_solved = |x: &Variable| scope.solved.iter().any(|(own, _)| own == x);
        if value.parameters().iter().any(is_solved) {
            return Err(Reason::NoProof);
        }
        let above = self.polynomial(scope, &fraction.above, steps)?;
        let below = match fraction.below.as_constant() {
            Some(number) => Signed::number(number),
            None => self.polynomial(scope, &fraction.below, steps)?,
        };
        let proof = format!("(Fraction.sign {} {} {})", fraction.proof, above.proof, below.proof);
        Ok(Signed { signs: above.signs * (below.signs & Signs::NonZero.into()), proof })
    }

    pub(super) fn polynomial(
        &mut self,
        scope: &Scope,
        f: &Polynomial,
        steps: &mut Steps,
    ) -> Result<Signed, Reason> {
        self.afford(f.bits())?;
        let (evident, whole) = (self.evident(scope, f)?, self.whole(f)?);
        let found = match steps.next().ok_or(Reason::NoProof)? {
            SignStep::Evident => return Ok(evident),
            SignStep::Identity(identity) => self.identity(scope, f, identity, steps)?,
            SignStep::Roots(cuts) => {
                self.by_halves(scope, f, scope.region.signs_between(f, cuts, &self.budget)?)?
            }
            SignStep::Split(condition) => self.split(scope, condition, &whole, |this, part| {
                this.formula(part, whole.clone(), steps)
            })?,
            SignStep::Choose(x) => {
                let test = self.test(scope, x.as_choice().ok_or(Reason::NoProof)?)?;
                let test = self.formula(scope, test, steps)?;
                let rest = self.chosen(scope, whole, x, test)?;
                self.formula(scope, rest, steps)?
            }
            SignStep::Absurd(other) => self.polynomial(scope, other, steps)?.absurd(&whole)?,
            _ => return Err(Reason::Exponent),
        };
        Ok(found.both(evident))
    }

    fn identity(
        &mut self,
        scope: &Scope,
        f: &Polynomial,
        identity: &Identity,
        steps: &mut Steps,
    ) -> Result<Signed, Reason> {
        let (mut factors, mut bindings) = (Vec::new(), String::new());
        for factor in &identity.factors {
            let mut found = self.polynomial(scope, factor, steps)?;
            // Each is used many times, so a long proof is given a name.
            if found.proof.len() > 40 {
                let name = self.names.numbered("h");
                bindings += &format!(
                    "have {name} := {};\n    ",
                    std::mem::replace(&mut found.proof, name.clone())
                );
            }
            factors.push(found);
        }
        let product = |powers: &Vec<(usize, usize)>| {
            let powers = powers.iter().filter(|power| !identity.factors[power.0].is_one());
            powers.map(|&(place, exponent)| factors[place].power(exponent)).reduce(Signed::times)
        };
        let term = |powers| product(powers).unwrap_or_else(|| Signed::number(&IBig::ONE));
        let sum = identity
            .terms
            .iter()
            .map(term)
            .reduce(Signed::plus)
            .unwrap_or_else(|| Signed::number(&IBig::ZERO));
        let (multiplier, f) = (product(&identity.multiplier), self.notation.polynomial(f)?);
        if multiplier.as_ref().is_some_and(|multiplier| multiplier.signs.has(Equal)) {
            return Ok(Signed::any(&f));
        }
        let found = sum.over(multiplier, &f);
        let signs = found.signs;
        Ok(Signed { signs, proof: format!("({bindings}{})", found.widened(signs)?.proof) })
    }
}
