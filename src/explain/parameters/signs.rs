//! Why a comparison of formulas holds: the difference, and the sign of each of its factors.

use super::budget;
use crate::derivation::{Equation, Sentence, Term};
use crate::explain::Explainer;
use crate::explain::page::{DOZEN, Gap, Written};
use crate::number::symbolic::{Polynomial, SignSet};
use crate::number::{Scalar, Signs};
use crate::proof::parameters::{Identity, SignStep, check_signs};
use crate::proof::{Node, Op};
use crate::sentence;
use crate::solve::parameters::prove_sign;

impl Explainer<'_> {
    /// The left side of a comparison of numbers, minus the right.
    fn gap(&self, node: Node) -> Written<Scalar> {
        let [left, right] = self.arguments(node)?;
        Ok(&self.number(left)? - &self.number(right)?)
    }

    pub(super) fn needs_sign(&self, node: Node) -> bool {
        self.gap(node).is_ok_and(|gap| gap.is_symbolic())
    }

    pub(super) fn inequality(&mut self, node: Node, signs: Signs) -> Written {
        let [left, right] = self.arguments(node)?;
        let (signs, gap) =
            (if self.truth(node)? { signs } else { signs.complement() }, self.gap(node)?);
        let is_name = |side| matches!(self.op(self.subject(side)), Op::Define(_) | Op::Literal(_));
        let (above, below) = gap.fraction();
        if is_name(left)
            && below.is_constant()
            && self.number(right)?.sign().is_some()
            && self.log.domain().evident(&above).within(signs)
        {
            self.say("This is given.");
            return Ok(());
        }
        for side in [left, right] {
            self.leaf_lemmas(side)?;
        }
        let difference = match self.number(right)?.is_zero() {
            true => self.formula(left)?,
            false => self.formula(left)?.minus(self.formula(right)?),
        };
        self.line("", self.worked(None, difference, [Term::from(&gap)])?);
        let has_choices = gap.variables().iter().any(|x| x.as_choice().is_some());
        if signs == Signs::Zero || has_choices {
            let known = Term::from(&gap).related(signs.into(), 0.into());
            let how = match has_choices {
                true => ", whichever way each choice falls.",
                false => " for all these values.",
            };
            self.say(sentence!["Here ", known, how]);
            return Ok(());
        }
        let factors = [above.factors().powers, below.factors().powers].concat();
        if factors.len() <= self.at_most(DOZEN) {
            for (factor, exponent) in &factors {
                self.factor_sign(factor, *exponent, signs)?;
            }
        }
        self.say(sentence!["So ", self.name(left).related(signs.into(), self.name(right)), "."]);
        Ok(())
    }

    fn factor_sign(&mut self, factor: &Polynomial, exponent: usize, wanted: Signs) -> Written {
        let mut value = Scalar::from(factor.clone());
        if exponent.is_multiple_of(2) && wanted.contains(std::cmp::Ordering::Equal) {
            let power = Term::from(&value).power((exponent as i64).into());
            self.say(sentence!["The factor ", power, " is a square, so it is not negative."]);
            return Ok(());
        }
        let mut best = self.narrowest_signs(&value)?;
        // A reader expects `2p − 1 > 0`, and not `1 − 2p < 0`.
        if best.0.within(Signs::NonPositive) {
            value = -&value;
            best = self.narrowest_signs(&value)?;
        }
        let Some(signs) = best.0.as_signs() else { return Ok(()) };
        let claim = Term::from(&value).related(signs.into(), 0.into());
        let reason: Sentence = match best.1.first().ok_or(Gap::Unavailable)? {
            SignStep::Evident => ", as given".into(),
            SignStep::Identity(identity) if bounds_a_power(identity, &value) => {
                ", as the base lies between −1 and 1".into()
            }
            SignStep::Identity(identity) if identity.terms.len() <= self.at_most(DOZEN / 2) => {
                match written_out(identity, &value)? {
                    Some(equation) => {
                        sentence![", by the signs of the terms in ", Term::from(equation)]
                    }
                    None => ", by the signs of its terms".into(),
                }
            }
            SignStep::Identity(_) => ", as it is a sum of products of the given bounds".into(),
            SignStep::Roots(_) => ", by a count of its roots (Sturm's theorem)".into(),
            SignStep::Split(on) => {
                sentence![", both where ", super::condition(on), " and where not"]
            }
            _ => ", from the size of the base".into(),
        };
        self.say(sentence!["Here ", claim, reason, "."]);
        Ok(())
    }

    /// The fewest signs that a formula can be proved to have, with the proof.
    fn narrowest_signs(&self, value: &Scalar) -> Written<(SignSet, Vec<SignStep>)> {
        let (region, budget) = (self.log.domain(), budget());
        let mut best = (SignSet::ANY, Vec::new());
        for question in [Signs::Positive, Signs::NonNegative, Signs::Zero] {
            let proof = prove_sign(region, value, question, &budget)?;
            let signs = check_signs(region, value, &proof, &budget)?;
            if signs.within(best.0) && signs != best.0 {
                best = (signs, proof);
            }
        }
        Ok(best)
    }
}

/// Whether this is 2f = f² + (1 − c²ⁿ) for f = 1 ± cⁿ, which would read as circular if printed.
fn bounds_a_power(identity: &Identity, value: &Scalar) -> bool {
    identity.terms.len() == 2
        && identity.factors.first() == Some(&value.fraction().0)
        && !value.variables().iter().all(|variable| variable.is_parameter())
}

/// The identity as a checked equation, unless it only repeats the polynomial.
fn written_out(identity: &Identity, value: &Scalar) -> Written<Option<Equation>> {
    let factors = |powers: &[(usize, usize)]| {
        let factor = |&(place, exponent): &(usize, usize)| {
            let base = Some(&identity.factors[place]).filter(|base| !base.is_one())?;
            let base = Term::from(Scalar::from(base.clone()));
            Some(if exponent == 1 { base } else { base.power((exponent as i64).into()) })
        };
        powers.iter().filter_map(factor).collect::<Vec<_>>()
    };
    let left = Term::product(factors(&identity.multiplier).into_iter().chain([value.into()]));
    let right = Term::sum(identity.terms.iter().map(|term| Term::product(factors(term))));
    Ok(Some(Equation::equal([left, right])?).filter(|equation| !equation.rest().is_empty()))
}
