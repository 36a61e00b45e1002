//! Scalars as text: `p/q` in lowest terms, and rounded decimals for the eye.

use super::{BigRatio, IBig, Scalar};
use dashu_int::ops::Abs;
use std::fmt;

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.as_words(), self.as_symbolic()) {
            (Some((n, 1)), _) => write!(f, "{n}"),
            (Some((n, d)), _) => write!(f, "{n}/{d}"),
            (_, Some(symbolic)) => symbolic.fmt(f),
            _ => self.to_ratio().expect("it is not symbolic").fmt(f),
        }
    }
}

impl Scalar {
    /// Reads a number only in the form that `Display` writes, so that each has one spelling.
    pub fn from_canonical(text: &str) -> Option<Self> {
        let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
        let digits = numerator.strip_prefix('-').unwrap_or(numerator);
        let plain = |digits: &str| {
            !digits.starts_with('0') && digits.bytes().all(|byte| byte.is_ascii_digit())
        };
        if text == "0" {
            return Some(Self::ZERO);
        }
        if !plain(digits) || !plain(denominator) || text.ends_with("/1") {
            return None;
        }
        let denominator: IBig = denominator.parse().ok()?;
        let value = Self::ratio(numerator.parse::<IBig>().ok()?, denominator.clone());
        (*value.to_ratio()?.denom() == denominator).then_some(value)
    }

    /// The nearest multiple of `10^-digits`, halves away from 0. `None` if symbolic.
    pub fn round(&self, digits: usize) -> Option<Self> {
        Some(Self::ratio(scaled(&self.to_ratio()?, digits), IBig::from(10).pow(digits)))
    }

    /// [`Scalar::round`], written with exactly that many decimals.
    pub fn to_decimal(&self, digits: usize) -> Option<String> {
        let scaled = scaled(&self.to_ratio()?, digits);
        let sign = if scaled < IBig::ZERO { "-" } else { "" };
        let figures = scaled.abs().to_string();
        let padded = "0".repeat((digits + 1).saturating_sub(figures.len())) + &figures;
        let (whole, fraction) = padded.split_at(padded.len() - digits);
        Some(format!("{sign}{whole}{}{fraction}", if digits == 0 { "" } else { "." }))
    }
}

fn scaled(ratio: &BigRatio, digits: usize) -> IBig {
    let doubled = ratio.numer().clone().abs() * IBig::from(10).pow(digits) * 2;
    (doubled + ratio.denom()) / (ratio.denom() * IBig::from(2)) * ratio.numer().signum()
}
