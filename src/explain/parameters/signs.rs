//! Why a comparison of formulas holds: the difference, and the sign of each of its factors.

use super::budget;
use crate::explain::prelude::*;
use crate::explain::values::arithmetic::number_formula;
use crate::number::Signs;
use crate::number::symbolic::{Polynomial, SignSet};
use crate::proof::parameters::{Identity, SignStep, check_signs};
use crate::solve::parameters::prove_sign;

/// The left side of a comparison of numbers, minus the right.
fn left_minus_right(log: LogView, node: Node) -> Outcome<Scalar> {
    let [left, right] = log.arguments(node)?;
    Ok(&log.number(left)? - &log.number(right)?)
}

pub fn needs_sign(log: LogView, node: Node) -> bool {
    left_minus_right(log, node).is_ok_and(|gap| !gap.is_constant())
}

pub fn inequality(page: &mut Page, node: Node, signs: Signs) -> Outcome {
    let [left, right] = page.log.arguments(node)?;
    let (signs, gap) = (
        if page.log.truth(node)? { signs } else { signs.complement() },
        left_minus_right(page.log, node)?,
    );
    let is_name =
        |side| matches!(page.log.op(page.log.subject(side)), Op::Define(_) | Op::Literal(_));
    let (above, below) = gap.fraction();
    if is_name(left)
        && below.is_constant()
        && page.log.number(right)?.sign().is_some()
        && above.signs() == SignSet::ANY
        && page.log.domain().evident(&above).within(signs)
    {
        return page.close_with("This is given.");
    }
    for side in [left, right] {
        leaf_lemmas(page, side)?;
    }
    let difference = match page.log.number(right)?.is_zero() {
        true => number_formula(page, left)?,
        false => number_formula(page, left)?.minus(number_formula(page, right)?),
    };
    write_working(page, "", None, difference, Some(Term::from(&gap)))?;
    let has_choices = gap.variables().iter().any(|x| x.as_choice().is_some());
    if signs == Signs::Zero || has_choices {
        let known = Term::from(&gap).related(signs.into(), 0.into());
        let how = match has_choices {
            true => ", whichever way each choice falls.",
            false => " for all these values.",
        };
        return page.close_with(sentence!["Here ", known, how]);
    }
    let factors = [above.factors().powers, below.factors().powers].concat();
    if gap.variables().iter().any(|x| x.exponent().is_some()) {
        page.say("An exponential is positive.");
    }
    if factors.len() <= page.detail.at_most(DOZEN) {
        for (factor, exponent) in &factors {
            factor_sign(page, factor, *exponent, signs)?;
        }
    }
    page.close_with(sentence![
        "So ",
        page.names.of(left).related(signs.into(), page.names.of(right)),
        "."
    ])
}

fn factor_sign(page: &mut Page, factor: &Polynomial, exponent: usize, wanted: Signs) -> Outcome {
    let mut value = Scalar::from(factor.clone());
    if exponent.is_multiple_of(2) && wanted.contains(std::cmp::Ordering::Equal) {
        let power = Term::from(&value).power((exponent as i64).into());
        return page.close_with(sentence![
            "The factor ",
            power,
            " is a square, so it is not negative."
        ]);
    }
    if factor.as_variable().is_some_and(|x| x.has_laws()) {
        return Ok(());
    }
    let mut best = narrowest_signs(page.log, &value)?;
    // A reader expects `2p − 1 > 0`, and not `1 − 2p < 0`.
    if best.0.within(Signs::NonPositive) {
        value = -&value;
        best = narrowest_signs(page.log, &value)?;
    }
    let Some(signs) = best.0.as_signs() else { return Ok(()) };
    let claim = Term::from(&value).related(signs.into(), 0.into());
    let reason: Sentence = match best.1.first().or_fault()? {
        SignStep::Evident if value.is_constant() => ", by bounds on its value".into(),
        SignStep::Evident if factor.signs() != SignSet::ANY => ", as each term is positive".into(),
        SignStep::Evident => ", as given".into(),
        SignStep::Exponents => {
            let gap = value.fraction().0.exponent_gap().or_fault()?;
            sentence![", as exp is increasing and ", Term::condition(&gap, signs)]
        }
        SignStep::Identity(identity) if bounds_a_power(identity, &value) => {
            ", as the base lies between −1 and 1".into()
        }
        SignStep::Identity(identity) if identity.terms.len() <= page.detail.at_most(DOZEN / 2) => {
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
    page.close_with(sentence!["Here ", claim, reason, "."])
}

/// The fewest signs that a formula can be proved to have, with the proof.
fn narrowest_signs(log: LogView, value: &Scalar) -> Outcome<(SignSet, Vec<SignStep>)> {
    let (region, budget) = (log.domain(), budget());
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

/// Whether this is 2f = f² + (1 − c²ⁿ) for f = 1 ± cⁿ, which would read as circular if printed.
fn bounds_a_power(identity: &Identity, value: &Scalar) -> bool {
    identity.terms.len() == 2
        && identity.factors.first() == Some(&value.fraction().0)
        && value.variables().iter().any(|x| !x.is_parameter() && !x.has_laws())
}

/// The identity as a checked equation, unless it only repeats the polynomial.
fn written_out(identity: &Identity, value: &Scalar) -> Outcome<Option<Equation>> {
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
