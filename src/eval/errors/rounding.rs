//! Finds the fractions that rounded decimals stand for, such as 1/3 for 0.33.

use super::exact;
use crate::diagnostic::{Diagnostic, Span};
use crate::number::Scalar;
use itertools::Itertools;

const MOST_ENTRIES: usize = 200;
const LARGEST_DENOMINATOR: i128 = 1000;

/// Decimals as written, each with the fraction that makes the sum exactly 1.
pub struct Repair<'a>(Vec<(Span, &'a str, Scalar)>);

/// `entries` are the places and values of numbers that should sum to 1.
pub fn repair<'a>(source: &'a str, entries: &[(Span, Scalar)]) -> Option<Repair<'a>> {
    if entries.len() > MOST_ENTRIES {
        return None;
    }
    // Decimals that were rounded are tried before those cut off, and long ones before short.
    [(2, 2), (2, 1), (1, 2)].into_iter().find_map(|(fewest, closeness)| {
        let meant = |(span, value): &(Span, Scalar)| {
            let text = &source[span.range()];
            let places = decimal_places(text).filter(|&places| places >= fewest)?;
            let fraction = simplest_near(value, closeness * 10_i128.pow(places))?;
            (fraction != *value).then_some((*span, text, fraction))
        };
        let total: Scalar =
            entries.iter().map(|entry| meant(entry).map_or(entry.1.clone(), |found| found.2)).sum();
        total
            .is_one()
            .then(|| Repair(entries.iter().filter_map(meant).unique_by(|found| found.0).collect()))
    })
}

/// How many places a plain decimal or percentage is given to.
fn decimal_places(text: &str) -> Option<u32> {
    let (digits, shift) = text.strip_suffix('%').map_or((text, 0), |digits| (digits, 2));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let plain = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    Some(fraction.trim_end_matches('0').len() as u32 + shift)
        .filter(|places| plain && (1..=18).contains(places))
}

/// The fraction with the least denominator that is nearer than `1 / closeness`.
fn simplest_near(value: &Scalar, closeness: i128) -> Option<Scalar> {
    let (top, bottom) =
        value.as_words().map(|(top, bottom)| (i128::from(top), i128::from(bottom)))?;
    // Past the root of the precision, some fraction is always this near, so it says nothing.
    (2..=LARGEST_DENOMINATOR).take_while(|q| q * q <= 2 * closeness).find_map(|q| {
        let p = (2 * top * q + bottom) / (2 * bottom);
        let distance = (p * bottom - top * q).abs().checked_mul(closeness)?;
        (p > 0 && distance < bottom * q).then(|| Scalar::ratio(p, q))
    })
}

impl Repair<'_> {
    pub fn explain(&self, error: Diagnostic) -> Diagnostic {
        let pairs =
            self.0.iter().map(|(_, text, fraction)| format!("`{}` for {text}", exact(fraction)));
        let pairs = pairs.unique().take(4).join(", ");
        let edits =
            self.0.iter().map(|(span, _, fraction)| (*span, fraction.to_string())).collect();
        error
            .help(format!("decimals are exact, not rounded; write {pairs}, and the sum is 1"))
            .fix("Write the exact fractions", edits)
    }
}
