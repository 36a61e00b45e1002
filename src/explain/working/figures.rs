//! A number in decimal figures, exact or rounded, where that helps the eye.

use crate::explain::prelude::*;
use crate::number::IBig;

/// A fraction with a part this large gets a decimal beside it.
const LONG: i64 = 1000;

/// The equation with a decimal at its end, if its value is a long fraction.
pub fn marked(equation: Equation) -> Outcome<Equation> {
    let is_decimal = |(_, side): &(Relation, Term)| matches!(side.shown(), Term::Decimal(_));
    let last = equation.rest().last().map_or(equation.first(), |(_, side)| side);
    match last.value().as_ref().and_then(decimal_beside) {
        Some((relation, decimal)) if !equation.rest().iter().any(is_decimal) => {
            Ok(equation.then(relation, decimal)?)
        }
        _ => Ok(equation),
    }
}

/// `≈ 0.4063` or `= 0.9081`, for a number that is hard to size up at a glance.
pub fn decimal_beside(value: &Scalar) -> Option<(Relation, Term)> {
    if value.as_words().is_some_and(|(n, d)| d == 1 || (n.abs() < LONG && d < LONG)) {
        return None;
    }
    as_decimal(value)
}

/// A number's exact or rounded decimal, after the sign that says which.
pub fn as_decimal(value: &Scalar) -> Option<(Relation, Term)> {
    match exact_decimal(value) {
        Some(decimal) => Some((Relation::Equal, decimal)),
        None => Some((Relation::Approximately, Term::decimal(value)?)),
    }
}

/// The number as a decimal of at most six places, if it is one.
pub fn exact_decimal(value: &Scalar) -> Option<Term> {
    decimal_within(value, 6)
}

pub fn decimal_within(value: &Scalar, most_places: u32) -> Option<Term> {
    let (_, denominator) = value.as_words()?;
    let places = (0..=most_places).find(|&places| 10i64.pow(places) % denominator == 0)?;
    Some(Term::Decimal(value.to_decimal(places as usize)?).known(value.clone()))
}

/// A positive decimal of at most 18 figures, as it would be typed: `0.25`, or `2.5e-9`.
pub fn typed_decimal(value: &Scalar) -> Option<Term> {
    let (numerator, denominator) = value.to_ratio().filter(|_| value.bits() <= 2500)?.into_raw();
    let twos = denominator.trailing_zeros()?;
    let powers = std::iter::successors(Some(IBig::ONE << twos), |power| Some(power * 5));
    let fives =
        powers.take_while(|power| *power <= denominator).position(|power| power == denominator)?;
    let places = twos.max(fives);
    let figures = u64::try_from(numerator * IBig::from(10).pow(places) / denominator).ok();
    let figures = figures.filter(|&figures| figures < 10u64.pow(18))?.to_string();
    let written = match (places + 1).saturating_sub(figures.len()) {
        0..=3 => value.to_decimal(places)?,
        exponent if figures.len() == 1 => format!("{figures}e-{exponent}"),
        exponent => format!("{}.{}e-{exponent}", &figures[..1], &figures[1..]),
    };
    Some(Term::Decimal(written).known(value.clone()))
}

/// Whether these numbers were surely saved as floats: all are decimals, and some have many figures.
pub fn look_like_floats<'n>(mut numbers: impl Iterator<Item = &'n Scalar> + Clone) -> bool {
    let is_long = |n: &Scalar| n.to_ratio().is_some_and(|n| n.denom() % 10_000_000u32 == 0);
    numbers.clone().any(is_long) && numbers.all(|number| typed_decimal(number).is_some())
}

/// Whether these numbers were surely typed as decimals, and so read best as decimals.
pub fn look_decimal<'n>(mut numbers: impl Iterator<Item = &'n Scalar> + Clone) -> bool {
    let is_hundredths = |n: &Scalar| n.as_words().is_some_and(|(_, d)| d % 100 == 0);
    numbers.clone().any(is_hundredths) && numbers.all(|number| exact_decimal(number).is_some())
}
