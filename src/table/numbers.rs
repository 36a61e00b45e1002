//! The number in a cell.

use crate::derivation::digits::approximate;
use crate::limits::{Budget, Exceeded};
use crate::number::Scalar;
use crate::syntax::Number;
use std::borrow::Cow;

/// A number, with the precision to which it was written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Figure {
    pub value: Scalar,
    /// Decimal places, less zeros at the end; 0 for an integer or a fraction, which is exact.
    pub places: u16,
    /// Significant digits of a decimal.
    pub digits: u16,
}

impl Figure {
    pub fn exact(value: Scalar) -> Self {
        Self { value, places: 0, digits: 0 }
    }
}

/// A cell in the shape of a number.
pub struct Numeral<'a> {
    negative: bool,
    /// Without its sign, and with a point for a decimal comma.
    text: Cow<'a, str>,
    numerator: Number,
    denominator: Option<Number>,
}

pub fn is_number(cell: &str) -> bool {
    Numeral::parse(cell).is_some()
}

pub fn is_text(cell: &str) -> bool {
    !is_blank(cell) && !is_number(cell)
}

/// The number in a cell, as a float.
pub fn roughly(cell: &str, budget: &Budget) -> Option<f64> {
    let exact = || Numeral::parse(cell)?.figure(budget).ok()?;
    cell.parse().ok().or_else(|| Some(approximate(&exact()?.value)))
}

/// Whether a sum is as near to 1 as figures rounded for print would leave it.
pub fn is_near_one(sum: f64) -> bool {
    (sum - 1.0).abs() <= 0.020_001
}

/// A number written exactly as a decimal, if that ends within the range of floats.
pub fn decimal(value: &Scalar) -> Option<String> {
    // A denominator of twos and fives needs no more places than it has bits.
    let places = Some(value.denominator_bits() as usize).filter(|&bits| bits < 1200)?;
    (value.round(places)? == *value).then_some(())?;
    let text = value.to_decimal(places.max(1))?;
    let text = text.trim_end_matches('0').trim_end_matches('.');
    Some(match text.strip_prefix("0.000000").map(|rest| (rest, rest.trim_start_matches('0'))) {
        Some((rest, digits)) => {
            let (first, later) = digits.split_at(1);
            let point = if later.is_empty() { "" } else { "." };
            format!("{first}{point}{later}e-{}", 7 + rest.len() - digits.len())
        }
        None => text.to_owned(),
    })
}

/// Whether a cell stands for 0 by holding nothing, or a dash.
pub fn is_blank(cell: &str) -> bool {
    matches!(cell, "" | "-" | "–" | "—")
}

/// An integer in its one usual spelling.
pub fn integer(cell: &str) -> Option<i64> {
    cell.parse().ok().filter(|&value: &i64| itoa::Buffer::new().format(value) == cell)
}

/// Whether the one point or comma could as well part thousands, as in `1,250`.
pub fn may_be_thousands(cell: &str) -> bool {
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    cell.split_once(['.', ',']).is_some_and(|(whole, rest)| {
        matches!(whole.len(), 1..=3)
            && rest.len() == 3
            && !whole.starts_with('0')
            && digits(whole)
            && digits(rest)
    })
}

impl<'a> Numeral<'a> {
    pub fn parse(cell: &'a str) -> Option<Self> {
        // A spreadsheet takes `=1/3` for a number, and `1/3` for a date.
        let cell = cell.strip_prefix('=').unwrap_or(cell);
        let unsigned = cell.strip_prefix(['-', '−', '+']).unwrap_or(cell);
        let negative = unsigned.len() < cell.len() && !cell.starts_with('+');
        let mut text = Cow::Borrowed(unsigned);
        if let Some(number) = unsigned.strip_suffix('%').filter(|text| text.trim_end() != *text) {
            text = format!("{}%", number.trim_end()).into();
        }
        if text.contains(',') {
            text = text.replacen(',', ".", 1).into();
        }
        let (numerator, denominator) = match text.split_once('/') {
            Some((above, below)) => (above.trim_end(), Some(Number::parse(below.trim_start())?)),
            None => (&*text, None),
        };
        Some(Self { negative, numerator: Number::parse(numerator)?, denominator, text })
    }

    /// `None` for a division by 0.
    pub fn figure(&self, budget: &Budget) -> Result<Option<Figure>, Exceeded> {
        let size = self.numerator.value(budget)?;
        let value = if self.negative { -&size } else { size };
        if let Some(denominator) = &self.denominator {
            let quotient = value.over(&denominator.value(budget)?);
            return Ok(quotient.map(Figure::exact));
        }
        let (text, percent) = self.text.strip_suffix('%').map_or((&*self.text, 0), |t| (t, 2));
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let digits = mantissa.trim_start_matches(['0', '.']).bytes().filter(u8::is_ascii_digit);
        let zeros = digits.clone().rev().take_while(|&digit| digit == b'0').count();
        let exponent = i64::from(exponent.parse::<i32>().unwrap_or(0));
        let places = decimals as i64 + percent - exponent - zeros as i64;
        Ok(Some(match (u16::try_from(places), u16::try_from(digits.count() - zeros)) {
            (Ok(places @ 1..), Ok(digits)) => Figure { value, places, digits },
            _ => Figure::exact(value),
        }))
    }
}

/// What programs write for a value that they lack, or a spreadsheet for a formula that fails.
pub fn is_missing(cell: &str) -> bool {
    ["na", "nan", "n/a", "null", "#n/a", "<na>"].iter().any(|word| cell.eq_ignore_ascii_case(word))
        || cell.starts_with('#') && cell.ends_with(['!', '?']) && !cell.contains(' ')
}
