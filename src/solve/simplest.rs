//! The simplest fraction in an interval, by continued fractions.

use crate::number::{IBig, Scalar};
use num_integer::Integer;

/// The fraction of least denominator strictly between two, and the least of those. Each end is a
/// numerator over a positive denominator, or 1 over 0 for infinity, and `low` is below `high`.
pub fn simplest_between(mut low: (IBig, IBig), mut high: (IBig, IBig)) -> Scalar {
    let (mut last, mut before) = ((IBig::ONE, IBig::ZERO), (IBig::ZERO, IBig::ONE));
    loop {
        let (whole, low_rest) = low.0.div_mod_floor(&low.1);
        let high_rest = &high.0 - &whole * &high.1;
        let holds_next_integer = high_rest > high.1;
        let term = whole + i32::from(holds_next_integer);
        let next = (&term * &last.0 + before.0, &term * &last.1 + before.1);
        if holds_next_integer {
            return Scalar::ratio(next.0, next.1);
        }
        (before, last) = (last, next);
        (low, high) = ((high.1, high_rest), (low.1, low_rest));
    }
}
