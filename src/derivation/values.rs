//! Numbers, states and other values as terms.

use super::Term;
use crate::chain::{State, StateSpace, Value};
use crate::number::{IBig, Scalar};
use dashu_int::ops::{BitTest, UnsignedAbs};
use std::f64::consts::LOG10_2;

/// How many significant figures a marked decimal has.
const FIGURES: i64 = 4;

impl From<&Scalar> for Term {
    fn from(value: &Scalar) -> Self {
        let term = Self::factored(value);
        if value.is_symbolic() { term.known(value.clone()) } else { term }
    }
}

impl From<Scalar> for Term {
    fn from(value: Scalar) -> Self {
        Self::from(&value)
    }
}

impl From<i64> for Term {
    fn from(integer: i64) -> Self {
        Self::Number(integer.into())
    }
}

impl Term {
    /// A state as the file writes it.
    pub fn state(space: &StateSpace, state: State) -> Self {
        Self::from_value(&space.value(state), space, usize::MAX)
    }

    /// A value with at most `most` items in each list and rows in a matrix, then an ellipsis.
    pub fn from_value(value: &Value, space: &StateSpace, most: usize) -> Self {
        let items = |items: &[Value]| {
            Self::clipped(items.len(), most, |place| Self::from_value(&items[place], space, most))
        };
        let square =
            |size, entry: &dyn Fn(usize, usize) -> Self| Self::square(space, size, most, entry);
        match value {
            Value::Number(number) => number.into(),
            Value::Infinity => Self::Infinity,
            Value::MinusInfinity => Self::Negative(Self::Infinity.into()),
            Value::Random | Value::Bounded(_, None) => Self::Ellipsis,
            Value::Bounded(_, Some(bounds)) => Self::from_bounds(bounds, space, most),
            Value::AllSizes(own) => Self::from_all_sizes(own),
            Value::Countable(countable) => Self::from_countable(countable),
            Value::Truth(truth) => Self::word(truth.to_string()),
            Value::Name(name) => Self::Label(name.to_string()),
            Value::Sequence(list) => Self::Tuple(items(list)),
            Value::Set(list) => Self::Set(items(list)),
            Value::Vector(vector) => {
                Self::Tuple(Self::clipped(vector.len(), most, |i| vector.get(i as State).into()))
            }
            Value::Matrix(matrix) => {
                square(matrix.size(), &|i, j| matrix.get(i as State, j as State).into())
            }
            Value::Table(table) => {
                let entry = |i: usize| table.entries[i].as_ref().map_or(Self::Infinity, Self::from);
                match table.columns {
                    None => Self::Tuple(Self::clipped(table.entries.len(), most, entry)),
                    Some(size) => square(size, &|i, j| entry(i * size + j)),
                }
            }
        }
    }

    /// A matrix with at most `most` of its rows and columns.
    pub(super) fn square(
        space: &StateSpace,
        size: usize,
        most: usize,
        entry: &dyn Fn(usize, usize) -> Self,
    ) -> Self {
        let row = |i| Self::clipped(size, most, |j| entry(i, j));
        let mut rows: Vec<_> = (0..size.min(most)).map(row).collect();
        if size > most {
            rows.push(vec![Self::Ellipsis; most + 1]);
        }
        let labels = Self::clipped(space.len(), most, |i| Self::state(space, i as State));
        Self::Matrix { labels: if size == space.len() { labels } else { Vec::new() }, rows }
    }

    /// The first `most` of `len` items, and an ellipsis if there are more.
    pub fn clipped(len: usize, most: usize, item: impl Fn(usize) -> Self) -> Vec<Self> {
        (0..len.min(most)).map(item).chain((len > most).then_some(Self::Ellipsis)).collect()
    }

    /// The number that this writes out: a fraction, or a closed form with no parameter.
    pub fn constant(&self) -> Option<&Scalar> {
        match self {
            Self::Number(number) => Some(number),
            Self::Known(shown, value) if value.is_irrational() => {
                Some(value).filter(|_| **shown == Self::factored(value))
            }
            _ => None,
        }
    }

    /// A fraction to four significant figures, as in `0.4063` or `1.235e-134`, and a closed form to
    /// six that bounds prove. `None` if a parameter occurs.
    pub fn decimal(value: &Scalar) -> Option<Self> {
        if value.is_irrational() {
            return super::digits::narrow(value).map(|bounds| Self::proved(&bounds));
        }
        let (numerator, denominator) = value.to_ratio()?.into_raw();
        if numerator == IBig::ZERO {
            return Some(Self::Decimal("0".into()));
        }
        let sign = if numerator < IBig::ZERO { "-" } else { "" };
        let (numerator, denominator) = (numerator.unsigned_abs(), denominator.unsigned_abs());
        // The estimate only chooses how many figures to compute: there are always some to spare.
        let bits = numerator.bit_len() as i64 - denominator.bit_len() as i64;
        let shift = FIGURES + 3 - (bits as f64 * LOG10_2) as i64;
        let scale = IBig::from(10).pow(shift.unsigned_abs() as usize).unsigned_abs();
        let (top, bottom) = match shift >= 0 {
            true => (numerator * scale, denominator),
            false => (numerator, denominator * scale),
        };
        let long = u64::try_from(top / bottom).ok()?;
        let spare = long.ilog10() + 1 - FIGURES as u32;
        let figures = ((long + 5 * 10u64.pow(spare - 1)) / 10u64.pow(spare)).to_string();
        let exponent = figures.len() as i64 - 1 + i64::from(spare) - shift;
        let figures = &figures[..FIGURES as usize];
        Some(Self::Decimal(match exponent {
            -4..0 => format!("{sign}0.{}{figures}", "0".repeat((-exponent - 1) as usize)),
            0..3 => {
                let (whole, part) = figures.split_at(exponent as usize + 1);
                format!("{sign}{whole}.{part}")
            }
            3..9 => format!("{sign}{}", value.to_decimal(1)?.trim_start_matches('-')),
            _ => format!("{sign}{}.{}e{exponent}", &figures[..1], &figures[1..]),
        }))
    }
}
