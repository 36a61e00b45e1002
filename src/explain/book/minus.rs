//! Moves a minus sign into a denominator: 1/(μ − 2), and not −1/(2 − μ), where μ may exceed 1.

use crate::explain::prelude::*;
use crate::number::symbolic::Variable;
use crate::number::{IBig, Signs};
use crate::proof::parameters::{Condition, Region};

/// The parameters that no condition holds to 1 or less.
pub fn large(domain: &Region) -> Vec<Variable> {
    let is_large = |x: &Variable| !domain.conditions().iter().any(|known| caps(known, x));
    domain.parameters().iter().map(|own| own.variable.clone()).filter(is_large).collect()
}

/// Whether a condition is such as `p < 1/2` or `p + q ≤ 1`.
fn caps(condition: &Condition, x: &Variable) -> bool {
    let room = match condition.signs {
        Signs::Positive | Signs::NonNegative => condition.polynomial.terms(),
        Signs::Negative | Signs::NonPositive => (-&condition.polynomial).terms(),
        _ => return false,
    };
    let multiple = |of: &[(Variable, usize)]| {
        room.iter().find(|term| term.0 == of).map_or(IBig::ZERO, |term| term.1.clone())
    };
    let slope = multiple(&[(x.clone(), 1)]);
    slope < IBig::ZERO && slope + multiple(&[]) <= IBig::ZERO
}

pub fn absorbed(term: Term, large: &[Variable]) -> Term {
    if large.is_empty() {
        return term;
    }
    match term {
        _ if let Some(unsigned) = unsigned(&term, large) => unsigned,
        // These had brackets only for the sign.
        Term::Sum(_) | Term::Product(_) | Term::Negative(_) => term.map_parts(|part| match &part {
            Term::Group(inner) if let Some(unsigned) = unsigned(inner, large) => unsigned,
            _ => absorbed(part, large),
        }),
        // The value was stated only because it read differently.
        Term::Related(first, rest)
            if let [(Relation::Equal, value)] = &rest[..]
                && unsigned(value, large).is_some_and(|x| x.to_string() == first.to_string()) =>
        {
            *first
        }
        _ => term.map_parts(|part| absorbed(part, large)),
    }
}

/// A formula that was worked out, and not typed, if it can do without its minus sign.
fn unsigned(term: &Term, large: &[Variable]) -> Option<Term> {
    let Term::Known(shown, value) = term else { return None };
    if !matches!(&**shown, Term::Negative(size) if matches!(**size, Term::Fraction(..))) {
        return None;
    }
    let turned = Term::factored_with(value, large);
    (!turned.is_signed() && **shown == Term::factored(value)).then(|| turned.known(value.clone()))
}
