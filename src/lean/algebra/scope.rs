//! What is known at one place in a proof: the assumptions, and the sides of splits so far.

use super::fractions::Fraction;
use super::signs::{Signed, lemma_for, literal};
use super::{Algebra, Reason};
use crate::number::symbolic::{Polynomial, SignSet, Variable};
use crate::number::{IBig, Scalar, Signs};
use crate::proof::Log;
use crate::proof::parameters::{Condition, Parameter, Region};
use std::sync::Arc;

/// A region, with a Lean proof of each thing that it knows.
#[derive(Clone, Default)]
pub struct Scope {
    pub region: Arc<Region>,
    /// These hold no solved parameter.
    facts: Vec<(Polynomial, Signed)>,
    /// Each value may hold parameters that were solved after it.
    pub solved: Vec<(Variable, Fraction)>,
    /// The number of splits.
    pub depth: usize,
}

impl Algebra {
    /// Defines `Admissible`. A natural parameter may be any number ≥ 0, so the theorem is stronger.
    pub(super) fn admissible(&mut self, log: &Log) -> Result<Scope, Reason> {
        let (mut region, mut conditions) = (Region::default(), Vec::new());
        for (variable, _) in &self.notation.parameters {
            region =
                region.with_parameter(Parameter { variable: variable.clone(), natural: false })?;
            let from_zero = Condition::new(&variable.clone().into(), Signs::NonNegative);
            conditions.extend(log.domain().is_natural(variable).then_some(from_zero));
        }
        let bears =
            |known: &&Condition| known.value().parameters().iter().any(|x| region.admits(x));
        conditions.extend(log.assumptions().iter().filter(bears).cloned());

        let (mut scope, mut statements) =
            (Scope { region: region.into(), ..Scope::default() }, Vec::new());
        for (place, condition) in conditions.iter().enumerate() {
            let (statement, stated) = self.notation.condition(condition)?;
            let path = ".2".repeat(place) + if place + 1 < conditions.len() { ".1" } else { "" };
            let (means, term) =
                (lemma_for(stated.signs), self.notation.polynomial(&stated.polynomial)?);
            let signs = stated.signs.into();
            let sign = format!("Sign {} {term}", literal(signs));
            let proof = self.state(&sign, &format!("({means}.mp admissible{path}).as _"));
            scope = self.narrowed(&scope, &stated, Signed { signs, proof })?;
            statements.push(statement);
        }
        let arguments = self.notation.arguments();
        self.domain = format!(
            "variable {{𝔽 : Type}} [OrderedField 𝔽]\n\n\
            def Admissible ({} : 𝔽) : Prop :=\n  {}\n\n\
            example : Admissible{} := by unfold Admissible; decide +kernel\n\n",
            arguments.trim_start(),
            if statements.is_empty() { "True".into() } else { statements.join(" ∧ ") },
            self.at(log.admissible_point()),
        );
        Ok(scope)
    }

    /// The part of a scope that meets a condition, given the proof that it does.
    pub(super) fn narrowed(
        &mut self,
        scope: &Scope,
        condition: &Condition,
        known: Signed,
    ) -> Result<Scope, Reason> {
        let mut part =
            Scope { region: scope.region.split(condition, &self.budget)?.into(), ..scope.clone() };
        let fact = self.restated(&part, &condition.polynomial, known)?;
        part.facts.push(fact);
        for (parameter, _) in &part.region.clone().solved()[scope.solved.len()..] {
            let value = self.solution(&part, parameter)?;
            part.solved.push((parameter.clone(), value));
            let facts = std::mem::take(&mut part.facts).into_iter();
            part.facts = facts
                .map(|(old, known)| self.restated(&part, &old, known))
                .collect::<Result<_, _>>()?;
        }
        Ok(part)
    }

    /// A fact with the solved parameters put in.
    fn restated(
        &mut self,
        scope: &Scope,
        polynomial: &Polynomial,
        known: Signed,
    ) -> Result<(Polynomial, Signed), Reason> {
        if scope.solved.iter().all(|(x, _)| polynomial.degree(x) == 0) {
            return Ok((polynomial.clone(), known));
        }
        let whole = self.whole(polynomial)?;
        let fraction = self.reduced(scope, whole)?;
        let below = self.evident(scope, &fraction.below)?;
        let proof =
            format!("(Fraction.numerator {} {} {})", fraction.proof, known.proof, below.proof);
        Ok((fraction.above, Signed { signs: known.signs * below.signs, proof }))
    }

    /// The value of a parameter, from an equation that is linear in it.
    fn solution(&mut self, scope: &Scope, x: &Variable) -> Result<Fraction, Reason> {
        for (polynomial, _) in &scope.facts {
            let known = self.evident(scope, polynomial)?;
            if let [rest, slope] = &polynomial.coefficients(x)[..]
                && let Some(number) = slope.as_constant()
                && known.signs.within(Signs::Zero)
            {
                let nonzero = Signed::number(number).widened(Signs::NonZero.into())?.proof;
                let (x, above) =
                    (self.notation.term(&x.clone().into())?, self.notation.polynomial(&-rest)?);
                let zero = known.widened(Signs::Zero.into())?.proof;
                let proof =
                    format!("(Fraction.solved {x} {above} (Sign.nonzero {nonzero}) {zero})");
                return Ok(Fraction::new(-rest, slope.clone(), proof));
            }
        }
        Err(Reason::NoProof)
    }

    /// The sign of a number, or of a multiple of a fact: what [`Region::evident`] knows.
    pub(super) fn evident(&mut self, scope: &Scope, f: &Polynomial) -> Result<Signed, Reason> {
        if let Some(number) = f.as_constant() {
            return Ok(Signed::number(number));
        }
        let (term, subject) = (self.notation.polynomial(f)?, f.primitive().upright());
        let about = scope
            .facts
            .iter()
            .filter(|(own, _)| !own.is_constant() && own.primitive().upright() == subject);
        let scaled =
            |(own, known): &(Polynomial, Signed)| {
                let ratio = Scalar::from(f.clone()).over(&own.clone().into())?.to_ratio()?;
                if own == f {
                    return Some(known.clone());
                }
                let multiple = known.clone().times(Signed::number(ratio.numer()));
                Some(multiple.over(
                    Some(ratio.denom()).filter(|d| **d != IBig::ONE).map(Signed::number),
                    &term,
                ))
            };
        Ok(about.filter_map(scaled).reduce(Signed::both).unwrap_or_else(|| Signed::any(&term)))
    }

    /// A proof that some term has no sign, if the facts plainly clash.
    pub(super) fn clash(&mut self, scope: &Scope) -> Result<Signed, Reason> {
        for (polynomial, known) in &scope.facts {
            let found = self.evident(scope, polynomial)?.both(known.clone());
            if found.signs == SignSet::NONE {
                return Ok(found);
            }
        }
        Err(Reason::NoProof)
    }
}
