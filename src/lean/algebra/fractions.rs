//! Proofs that a term is one polynomial over another.

use super::scope::Scope;
use super::signs::{Signed, lemma_for};
use super::{Algebra, Expression, Reason};
use crate::number::symbolic::{Choice, ChoiceKind, Polynomial, SignSet, Variable};
use crate::number::{Scalar, Signs};
use itertools::Itertools;

/// A proof of `Fraction x a b`, where a and b multiply out to these polynomials.
#[derive(Clone)]
pub struct Fraction {
    pub above: Polynomial,
    pub below: Polynomial,
    pub proof: String,
    /// Whether a and b are in lowest terms, and written just as the notation writes them.
    lowest: bool,
}

impl Fraction {
    pub fn new(above: Polynomial, below: Polynomial, proof: String) -> Self {
        Self { above, below, proof, lowest: false }
    }

    fn plus(self, other: Self) -> Self {
        let above = &(&self.above * &other.below) + &(&other.above * &self.below);
        self.joined("add", above, other)
    }

    pub fn minus(self, other: Self) -> Self {
        let above = &(&self.above * &other.below) - &(&other.above * &self.below);
        self.joined("sub", above, other)
    }

    fn times(self, other: Self) -> Self {
        let above = &self.above * &other.above;
        self.joined("mul", above, other)
    }

    fn joined(self, lemma: &str, above: Polynomial, other: Self) -> Self {
        let proof = format!("(Fraction.{lemma} {} {})", self.proof, other.proof);
        Self::new(above, &self.below * &other.below, proof)
    }

    pub fn value(&self) -> Result<Scalar, Reason> {
        Scalar::from(self.above.clone()).over(&self.below.clone().into()).ok_or(Reason::NoProof)
    }
}

impl Algebra {
    pub(super) fn whole(&mut self, polynomial: &Polynomial) -> Result<Fraction, Reason> {
        let proof = format!("(Fraction.whole {})", self.notation.polynomial(polynomial)?);
        Ok(Fraction { above: polynomial.clone(), below: Polynomial::ONE, proof, lowest: true })
    }

    pub(super) fn value(&mut self, scope: &Scope, value: &Scalar) -> Result<Fraction, Reason> {
        let (above, below) = value.fraction();
        if below.is_one() {
            return self.whole(&above);
        }
        let nonzero = self.never_zero(scope, &below)?;
        let proof = format!("(Fraction.quotient {} {nonzero})", self.notation.polynomial(&above)?);
        Ok(Fraction { above, below, proof, lowest: true })
    }

    pub(super) fn nonzero(
        &mut self,
        scope: &Scope,
        polynomial: &Polynomial,
    ) -> Result<String, Reason> {
        let whole = self.whole(polynomial)?;
        Ok(format!("(Sign.nonzero {})", self.prove(scope, &whole, Signs::NonZero)?.proof))
    }

    pub(super) fn expression(
        &mut self,
        scope: &Scope,
        expression: &Expression,
    ) -> Result<Fraction, Reason> {
        match expression {
            Expression::Value(value) => self.value(scope, value),
            Expression::Product(factors) => {
                Ok(self.expression(scope, &factors[0])?.times(self.expression(scope, &factors[1])?))
            }
            Expression::Sum(terms) => {
                let zero = self.whole(&Polynomial::ZERO)?;
                terms.iter().rev().enumerate().try_fold(zero, |sum, (done, term)| {
                    // Cancelling as it goes keeps the degrees of a long sum down.
                    let sum =
                        if done < 2 || sum.below.is_constant() { sum } else { self.lowest(sum)? };
                    Ok(self.expression(scope, term)?.plus(sum))
                })
            }
        }
    }

    pub(super) fn lowest(&mut self, fraction: Fraction) -> Result<Fraction, Reason> {
        if fraction.lowest {
            return Ok(fraction);
        }
        self.afford(fraction.above.bits() + fraction.below.bits())?;
        let (above, below) = fraction.value()?.fraction();
        let common = fraction.below.divided_by(&below).ok_or(Reason::NoProof)?;
        let [g, a, b] = [&common, &above, &below].map(|part| self.notation.polynomial(part));
        let proof = format!("(Fraction.cancel {} {} {} {})", fraction.proof, g?, a?, b?);
        Ok(Fraction { above, below, proof, lowest: true })
    }

    /// Puts in the parameters that the scope's equations fix.
    pub(super) fn reduced(
        &mut self,
        scope: &Scope,
        mut fraction: Fraction,
    ) -> Result<Fraction, Reason> {
        for (parameter, value) in &scope.solved {
            fraction = self.substituted(fraction, parameter, value)?;
        }
        self.lowest(fraction)
    }

    /// Replaces a variable, though not inside a choice.
    pub(super) fn substituted(
        &mut self,
        fraction: Fraction,
        x: &Variable,
        by: &Fraction,
    ) -> Result<Fraction, Reason> {
        if fraction.above.degree(x) + fraction.below.degree(x) == 0 {
            return Ok(fraction);
        }
        let (fraction, name) = (self.lowest(fraction)?, self.names.numbered("h"));
        let named = Fraction { proof: name.clone(), ..by.clone() };
        let (above, below) =
            (self.horner(&fraction.above, x, &named)?, self.horner(&fraction.below, x, &named)?);
        let nested = format!("Fraction.nested {} {} {}", fraction.proof, above.proof, below.proof);
        let proof = format!("(have {name} := {}; {nested})", by.proof);
        Ok(Fraction::new(&above.above * &below.below, &above.below * &below.above, proof))
    }

    fn horner(
        &mut self,
        polynomial: &Polynomial,
        x: &Variable,
        by: &Fraction,
    ) -> Result<Fraction, Reason> {
        let coefficients = polynomial.coefficients(x);
        let parts: Vec<_> = coefficients.iter().rev().map(|part| self.whole(part)).try_collect()?;
        let sum = parts.into_iter().reduce(|sum, part| sum.times(by.clone()).plus(part));
        let sum = sum.ok_or(Reason::NoProof)?;
        if sum.lowest {
            return Ok(sum);
        }
        let proof =
            format!("(Fraction.as {} {})", sum.proof, self.notation.polynomial(polynomial)?);
        Ok(Fraction { proof, ..sum })
    }

    /// The term whose sign picks the branch of a choice.
    pub(super) fn test(&mut self, scope: &Scope, choice: &Choice) -> Result<Fraction, Reason> {
        let (left, right) = match choice.kind {
            ChoiceKind::If => (&choice.test, &Scalar::ZERO),
            ChoiceKind::Min | ChoiceKind::Max => (&choice.then, &choice.otherwise),
        };
        Ok(self.value(scope, left)?.minus(self.value(scope, right)?))
    }

    /// Replaces a choice by the branch that the sign of its test picks.
    pub(super) fn chosen(
        &mut self,
        scope: &Scope,
        fraction: Fraction,
        x: &Variable,
        test: Signed,
    ) -> Result<Fraction, Reason> {
        let choice = x.as_choice().ok_or(Reason::NoProof)?;
        let (first, means) = (test.signs.within(choice.signs), lemma_for(choice.signs));
        let signs = match choice.kind {
            _ if first => choice.signs,
            ChoiceKind::If => choice.signs.complement(),
            ChoiceKind::Min | ChoiceKind::Max => choice.signs.mirrored(),
        };
        let (test, side) =
            (test.widened(SignSet::from(signs))?.proof, if first { "left" } else { "right" });
        let same = match choice.kind {
            ChoiceKind::Min => format!("Sign.lesser_{side} {test}"),
            ChoiceKind::Max => format!("Sign.greater_{side} {test}"),
            ChoiceKind::If if first => format!("if_pos ({means}.mpr {test})"),
            ChoiceKind::If => format!("if_neg (Sign.excluded {means} {test})"),
        };
        let branch = self.value(scope, if first { &choice.then } else { &choice.otherwise })?;
        let proof = format!(
            "(Fraction.as {} {} ({same}))",
            branch.proof,
            self.notation.term(&x.clone().into())?
        );
        self.substituted(fraction, x, &Fraction { proof, ..branch })
    }
}
