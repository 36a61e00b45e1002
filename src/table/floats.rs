//! Finds the fraction that a program printed as a floating-point number.

use super::numbers::Figure;
use crate::number::{IBig, Scalar};
use num_integer::Integer;

/// R and spreadsheets print 15 digits, less any zeros at the end.
const LEAST_PRINTED: u16 = 15;
const FULL_PRECISION: std::ops::RangeInclusive<u16> = 12..=20;

pub fn is_float(figure: &Figure) -> bool {
    figure.places > 0 && FULL_PRECISION.contains(&figure.digits)
}

/// The simplest fraction that is within the rounding to a double, and then to these digits.
pub fn simplest(figure: &Figure) -> Scalar {
    let Some(value) = figure.value.to_ratio().filter(|_| is_float(figure)) else {
        return figure.value.clone();
    };
    let places =
        usize::from(figure.places) + usize::from(LEAST_PRINTED.saturating_sub(figure.digits));
    let unit = IBig::from(10).pow(places);
    let digits = value.numer() * &unit / value.denom();
    // All in units of 2⁻⁵² of the last place.
    let (middle, radius) = (&digits << 52, digits + (IBig::ONE << 51));
    let denominator: IBig = unit << 52;
    between((&middle - &radius, denominator.clone()), (middle + radius, denominator))
}

/// The fraction of least denominator between two positive ones, by continued fractions.
fn between(mut low: (IBig, IBig), mut high: (IBig, IBig)) -> Scalar {
    let (mut last, mut before) = ((IBig::ONE, IBig::ZERO), (IBig::ZERO, IBig::ONE));
    loop {
        let (whole, rest) = low.0.div_rem(&low.1);
        let high_rest = &high.0 - &whole * &high.1;
        let done = rest.is_zero() || high_rest >= high.1;
        let term = if done && !rest.is_zero() { whole + 1 } else { whole };
        let next = (&term * &last.0 + before.0, &term * &last.1 + before.1);
        if done {
            return Scalar::ratio(next.0, next.1);
        }
        (before, last) = (last, next);
        (low, high) = ((high.1, high_rest), (low.1, rest));
    }
}
