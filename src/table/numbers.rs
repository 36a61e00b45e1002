//! The number in a cell.

use crate::limits::{Budget, Exceeded};
use crate::number::Scalar;
use crate::syntax::Number;
use std::borrow::Cow;

/// A number, with the precision to which it was written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Figure {
    pub value: Scalar,
    /// Decimal places; 0 for an integer or a fraction, which is exact.
    pub places: u16,
    /// Significant digits of a decimal.
    pub digits: u16,
}

/// A cell in the shape of a number.
pub struct Written<'a> {
    negative: bool,
    /// Without its sign, and with a point for a decimal comma.
    text: Cow<'a, str>,
    numerator: Number,
    denominator: Option<Number>,
}

pub fn is_number(cell: &str) -> bool {
    Written::parse(cell).is_some()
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

impl<'a> Written<'a> {
    pub fn parse(cell: &'a str) -> Option<Self> {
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
            return Ok(quotient.map(|value| Figure { value, places: 0, digits: 0 }));
        }
        let (text, percent) = self.text.strip_suffix('%').map_or((&*self.text, 0), |t| (t, 2));
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let places = decimals as i64 + percent - i64::from(exponent.parse::<i32>().unwrap_or(0));
        let digits = mantissa.trim_start_matches(['0', '.']).bytes().filter(u8::is_ascii_digit);
        Ok(Some(match (u16::try_from(places), u16::try_from(digits.count())) {
            (Ok(places), Ok(digits)) => Figure { value, places, digits },
            _ => Figure { value, places: 0, digits: 0 },
        }))
    }
}
