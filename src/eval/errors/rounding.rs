//! Finds the fractions that rounded decimals stand for, such as 1/3 for 0.33.

use super::exact;
use crate::diagnostic::{Diagnostic, Fix, Span};
use crate::limits::Budget;
use crate::number::Scalar;
use crate::syntax::{Class, File, Number, highlight};
use itertools::Itertools;

const MOST_ENTRIES: usize = 200;
const MOST_DECIMALS: usize = 2000;
/// A computed float may be off in the digits after these.
const FLOAT_DIGITS: usize = 14;
const LARGEST_DENOMINATOR: i128 = 1000;

/// Exact fractions in place of some decimals.
pub struct Repair {
    /// Such as "`1/3` for 0.33".
    pub pairs: String,
    pub fix: Fix,
}

impl Repair {
    fn new(source: &str, fractions: Vec<(Span, Scalar)>) -> Self {
        let pair = |(span, fraction): &(Span, _)| {
            format!("`{}` for {}", exact(fraction), &source[span.range()])
        };
        // A fraction is put in parentheses beside an operator that would take it apart.
        let edit = |(span, fraction): &(Span, Scalar)| {
            let before = source[..span.start as usize].trim_end_matches([' ', '\t', '-', '−']);
            let after = source[span.end as usize..].trim_start_matches([' ', '\t']);
            let binds = before.ends_with(['/', '÷', '^'])
                || after.starts_with(|next: char| next == '^' || next.is_numeric());
            (*span, if binds { format!("({fraction})") } else { fraction.to_string() })
        };
        let edits = fractions.iter().map(edit).unique().collect();
        let fix = Fix { title: "Write the exact fractions".into(), edits };
        Self { pairs: fractions.iter().map(pair).unique().take(4).join(", "), fix }
    }

    /// Adds the repair to the error for a sum that is not 1.
    pub fn explain(self, error: Diagnostic) -> Diagnostic {
        let help =
            format!("decimals are exact, not rounded; write {}, and the sum is 1", self.pairs);
        Diagnostic { fixes: vec![self.fix], ..error.help(help) }
    }
}

/// `entries` are the places and values of numbers that should sum to 1.
pub fn repair_sum(source: &str, entries: &[(Span, Scalar)]) -> Option<Repair> {
    if entries.len() > MOST_ENTRIES {
        return None;
    }
    // Decimals that were rounded are tried before those cut off, and long ones before short.
    [(2, 2), (2, 1), (1, 2)].into_iter().find_map(|(fewest, closeness)| {
        let meant = |(span, value): &(Span, Scalar)| {
            let places =
                decimal_places(&source[span.range()]).filter(|&places| places >= fewest)?;
            Some(*span).zip(
                simplest_near(value, closeness * 10_i128.pow(places)).filter(|near| near != value),
            )
        };
        let total: Scalar =
            entries.iter().map(|entry| meant(entry).unwrap_or(entry.clone()).1).sum();
        total.is_one().then(|| Repair::new(source, entries.iter().filter_map(meant).collect()))
    })
}

/// Each decimal that a simple fraction would be rounded or cut off to, in the order of the file.
pub fn repair_each(source: &str, decimals: &[&Decimal]) -> Option<Repair> {
    let meant = |&&Decimal { span, ref value, places }: &&Decimal| {
        let places = u32::try_from(places).ok().filter(|places| (2..=16).contains(places))?;
        let short = value.round(places as usize + 1)?;
        let near = |closeness| simplest_near(&short, closeness * 10_i128.pow(places));
        Some(span).zip(near(2).or_else(|| near(1)).filter(|near| near != value))
    };
    let few = Some(decimals).filter(|decimals| decimals.len() <= MOST_DECIMALS)?;
    let found = few.iter().filter_map(meant).sorted_by_key(|found| found.0).collect_vec();
    (!found.is_empty()).then(|| Repair::new(source, found))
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

/// A decimal that may have been rounded.
#[derive(Clone, Debug)]
pub struct Decimal {
    pub span: Span,
    pub value: Scalar,
    /// The place after the point that it would have been rounded to.
    pub places: i32,
}

/// The decimals of one statement, if they look rounded. Zeros at the end are often left out, so
/// each is taken to be as precise as the longest, in places or in significant digits.
pub fn rounded_decimals(source: &str, statement: Span) -> Vec<Decimal> {
    let (text, file) = (&source[statement.range()], File::default());
    if !text.contains(['.', '%']) {
        return Vec::new();
    }
    let read = |(span, class): (Span, Class)| {
        let number = Some(&text[span.range()]).filter(|_| class == Class::Number)?;
        let (digits, places) = significant(number)?;
        let value = Number::parse(number)?.value(&Budget::default()).ok()?;
        let span = Span { start: statement.start + span.start, end: statement.start + span.end };
        Some((Decimal { span, value, places }, digits))
    };
    let decimals = highlight(text, &file).filter_map(read).collect_vec();
    // One such as 0.9, 0.25 or 0.125 is far more often meant exactly.
    let looks_rounded = |(decimal, digits): &(Decimal, String)| {
        decimal.places > 1 && digits.len() > if digits.ends_with('5') { 3 } else { 1 }
    };
    if !decimals.iter().any(looks_rounded) {
        return Vec::new();
    }
    let most_places = decimals.iter().map(|(decimal, _)| decimal.places).max().unwrap_or(0);
    let most_digits = decimals.iter().map(|(_, digits)| digits.len()).max().unwrap_or(0);
    let padded = |(decimal, digits): (Decimal, String)| {
        let zeros = most_digits.min(FLOAT_DIGITS) as i32 - digits.len() as i32;
        Decimal { places: most_places.min(decimal.places + zeros), ..decimal }
    };
    decimals.into_iter().map(padded).collect()
}

/// The significant digits of a decimal other than 0, and the place of the last.
fn significant(number: &str) -> Option<(String, i32)> {
    let (plain, shift) = number.strip_suffix('%').map_or((number, 0), |plain| (plain, 2));
    let (mantissa, exponent) = plain.split_once(['e', 'E']).unwrap_or((plain, "0"));
    let (whole, fraction) = mantissa.split_once('.').or((shift > 0).then_some((mantissa, "")))?;
    let all = format!("{whole}{fraction}");
    let zeros = all.len() - all.trim_end_matches('0').len();
    let places =
        fraction.len() as i32 - zeros as i32 + shift - i32::from(exponent.parse::<i8>().ok()?);
    Some((all.trim_matches('0').to_owned(), places)).filter(|(digits, _)| !digits.is_empty())
}
