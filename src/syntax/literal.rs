//! Numbers and names as they are written.

use super::layout::number_length;
use crate::limits::{Budget, Exceeded};
use crate::number::{IBig, Scalar};
use unicode_normalization::UnicodeNormalization;

/// A number with no sign.
#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Integer(i64),
    /// `½`, or `3/4` where it is a whole expression. Not reduced; the denominator is positive.
    Fraction(i64, i64),
    /// Written with a point, an exponent or `%`: the digits, over 10 to this power (at most 18).
    Decimal(i64, u32),
    /// Any other, left unevaluated because it may be beyond the limits.
    Large(Box<LargeNumber>),
}

/// `digits` times 10 to the `exponent`, over `divisor`.
#[derive(Clone, Debug, PartialEq)]
pub struct LargeNumber {
    digits: String,
    exponent: i64,
    divisor: String,
}

/// Any number of this many digits fits in an `i64`.
const WORD_DIGITS: u32 = 18;

impl Number {
    /// The exact value, unless it is beyond the budget's limit on bits.
    pub fn value(&self, budget: &Budget) -> Result<Scalar, Exceeded> {
        match *self {
            Self::Integer(value) => Ok(Scalar::from(value)),
            Self::Fraction(numerator, denominator) => Ok(Scalar::ratio(numerator, denominator)),
            Self::Decimal(digits, places) => Ok(Scalar::ratio(digits, 10_i64.pow(places))),
            Self::Large(ref large) => large.value(budget),
        }
    }

    /// Reads text that is one number with no sign, such as `3`, `.25`, `1e-6` or `25%`.
    pub fn parse(text: &str) -> Option<Self> {
        let starts_right = matches!(text.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]);
        let is_number = starts_right && number_length(text) == text.len() && !text.contains('/');
        is_number.then(|| Self::read(text))
    }

    /// Reads text that the grammar has matched as a number or a plain fraction.
    pub(super) fn read(text: &str) -> Self {
        match leading_integer(text.as_bytes()) {
            (integer, []) => return Self::Integer(integer),
            (numerator, [b'/', rest @ ..] | [b' ', b'/', b' ', rest @ ..]) => {
                if let (denominator, []) = leading_integer(rest) {
                    return Self::Fraction(numerator, denominator);
                }
            }
            _ => {}
        }
        let Some((digits, divisor)) = text.split_once('/') else { return Self::read_decimal(text) };
        let (digits, divisor) = (digits.trim().to_owned(), divisor.trim().to_owned());
        Self::Large(Box::new(LargeNumber { digits, exponent: 0, divisor }))
    }

    fn read_decimal(text: &str) -> Self {
        let (text, shift) = text.strip_suffix('%').map_or((text, 0), |text| (text, 2));
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, ""));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let exponent = read_exponent(exponent).saturating_sub(fraction.len() as i64 + shift);
        let digits = || whole.bytes().chain(fraction.bytes()).skip_while(|&digit| digit == b'0');
        match (digits().count(), exponent) {
            (0, _) => Self::Decimal(0, exponent.saturating_neg().clamp(0, 18) as u32),
            (..=18, -18..=0) => Self::Decimal(digits().fold(0, push_digit), -exponent as u32),
            _ => {
                let digits = digits().map(char::from).collect();
                Self::Large(Box::new(LargeNumber { digits, exponent, divisor: "1".to_owned() }))
            }
        }
    }
}

impl LargeNumber {
    fn value(&self, budget: &Budget) -> Result<Scalar, Exceeded> {
        let places = self.exponent.unsigned_abs();
        // A decimal digit takes just under 10/3 bits.
        let bits = places
            .saturating_add(self.digits.len().max(self.divisor.len()) as u64)
            .saturating_mul(10)
            / 3;
        budget.allow_bits(bits)?;
        budget.spend((bits / 64).saturating_pow(2) / 8)?;
        let [digits, divisor] = [&self.digits, &self.divisor]
            .map(|digits| digits.parse::<IBig>().expect("they are decimal digits"));
        let scale = IBig::from(10).pow(places as usize);
        Ok(if self.exponent < 0 {
            Scalar::ratio(digits, divisor * scale)
        } else {
            Scalar::ratio(digits * scale, divisor)
        })
    }
}

fn push_digit(value: i64, digit: u8) -> i64 {
    value.saturating_mul(10).saturating_add(i64::from(digit - b'0'))
}

/// The value of as many leading digits as surely fit in a word, and what follows them.
fn leading_integer(text: &[u8]) -> (i64, &[u8]) {
    let digits = text.iter().take(WORD_DIGITS as usize).take_while(|byte| byte.is_ascii_digit());
    let (value, length) = digits
        .fold((0, 0), |(value, length), digit| (value * 10 + i64::from(digit - b'0'), length + 1));
    (value, &text[length..])
}

/// An exponent too large for a word saturates, which is still beyond any limit.
fn read_exponent(text: &str) -> i64 {
    let size = text.bytes().filter(u8::is_ascii_digit).fold(0, push_digit);
    if text.starts_with(['-', '−']) { -size } else { size }
}

/// The part of quoted text that lies between its marks.
pub(super) fn between_quotes(quoted: &str) -> std::ops::Range<usize> {
    let width = if quoted.starts_with('"') { 1 } else { '“'.len_utf8() };
    width..quoted.len() - width
}

/// The name that quoted text stands for. Between straight quotes, `\"` is `"` and `\\` is `\`.
pub(super) fn unquote(quoted: &str) -> Box<str> {
    let inside = &quoted[between_quotes(quoted)];
    if !quoted.starts_with('"') || !inside.contains('\\') {
        return normal_form(inside);
    }
    let parts: Vec<_> = inside.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect();
    normal_form(&parts.join("\\"))
}

/// The one spelling (NFC) of a name whose accents may be typed in several ways.
pub fn normal_form(name: &str) -> Box<str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect::<String>().into() }
}
