//! Finds the fraction that a program printed as a floating-point number.

use super::numbers::Figure;
use crate::number::{IBig, Scalar};
use crate::solve::simplest_between;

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
    simplest_between((&middle - &radius, denominator.clone()), (middle + radius, denominator))
}
