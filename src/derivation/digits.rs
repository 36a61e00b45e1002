//! The digits that bounds prove. Each is the same for every number between them.

use super::Term;
use crate::chain::bounds::Bounds;
use crate::chain::{State, StateSpace};
use crate::limits::Budget;
use crate::number::{IBig, Interval, Scalar};
use dashu_int::ops::{Abs, BitTest};
use num_integer::Integer;
use std::f64::consts::LOG10_2;

/// The counts of significant figures that are tried. A tie in one is no tie in the next.
const FIGURES: [i64; 8] = [6, 7, 8, 5, 4, 3, 2, 1];

fn power_of_ten(exponent: i64) -> Scalar {
    let power = IBig::from(10).pow(exponent.unsigned_abs() as usize);
    if exponent < 0 { Scalar::ratio(1, power) } else { power.into() }
}

/// The power of ten of a number's first figure; `None` for 0.
fn magnitude(number: &Scalar) -> Option<i64> {
    let (numerator, denominator) = number.to_ratio().filter(|_| !number.is_zero())?.into_raw();
    let bits = numerator.bit_len() as i64 - denominator.bit_len() as i64;
    let size = Scalar::ratio(numerator.abs(), denominator);
    let reaches =
        |&exponent: &i64| size.compare(&power_of_ten(exponent)).is_some_and(|x| x.is_ge());
    (i64::MIN..(bits as f64 * LOG10_2) as i64 + 3).rev().find(reaches)
}

/// `units · 10^exponent`, as in `0.00120`, `1200` or `1.20e-30`.
fn text(units: &IBig, exponent: i64) -> String {
    let figures = units.clone().abs().to_string();
    let first = exponent + figures.len() as i64 - 1;
    if units.is_zero() || (first >= -6 && exponent <= 0) {
        let number = &Scalar::from(units.clone()) * &power_of_ten(exponent);
        return number.to_decimal((-exponent).max(0) as usize).unwrap_or_default();
    }
    let (sign, point) = (if *units < IBig::ZERO { "-" } else { "" }, figures.len() > 1);
    format!("{sign}{}{}{}e{first}", &figures[..1], if point { "." } else { "" }, &figures[1..])
}

/// The multiple of a power of ten that is nearest to every number in the interval, if one is.
fn rounded(interval: &Interval, exponent: i64) -> Option<String> {
    let units = |end: &Scalar| (end * &power_of_ten(-exponent)).round(0)?.to_integer();
    let (lo, hi) = (units(interval.lo())?, units(interval.hi())?);
    (lo == hi).then(|| text(&lo, exponent))
}

/// Two decimals of at most a dozen figures that enclose an interval.
pub fn outward(interval: &Interval) -> [String; 2] {
    outward_until(interval, |_| true).1
}

/// [`outward`], with more figures if those are too few for a purpose, and the interval between them.
pub fn outward_until(
    interval: &Interval,
    suffices: impl Fn(&Interval) -> bool,
) -> (Interval, [String; 2]) {
    let first = magnitude(interval.abs().hi()).unwrap_or(0);
    let finest = magnitude(&interval.width()).unwrap_or(first - 11) - 1;
    let at = |exponent: i64| {
        let down = |end: &Scalar| {
            let units = (end * &power_of_ten(-exponent)).to_ratio().expect("an end is a number");
            units.numer().div_floor(units.denom())
        };
        let ends = [down(interval.lo()), -down(&-interval.hi())];
        let [lo, hi] = ends.clone().map(|units| &Scalar::from(units) * &power_of_ten(exponent));
        (Interval::between(lo, hi), ends.map(|units| text(&units, exponent)))
    };
    let (mut exponent, last) = (finest.max(first - 11), finest - 30);
    loop {
        let found = at(exponent);
        if exponent <= last || suffices(&found.0) {
            return found;
        }
        exponent -= 3 + (first - exponent) / 16;
    }
}

/// Bounds on a constant that agree to a dozen figures; `None` if a parameter occurs.
pub fn narrow(value: &Scalar) -> Option<Interval> {
    let if_narrow = |x: &Interval| {
        let is_narrow = (&x.width() * &power_of_ten(12)).compare(x.abs().lo())?.is_le();
        is_narrow.then(|| x.clone())
    };
    value.by_bounds(0, &Budget::default(), if_narrow).ok()?
}

/// A fraction that is as good as a constant for drawing it. Any other value is left as it is.
pub fn near(value: &Scalar) -> Scalar {
    let bounds = value.is_irrational().then(|| narrow(value)).flatten();
    bounds.map_or_else(|| value.clone(), |bounds| bounds.lo().clone())
}

impl Term {
    /// The rounded digits of any number in an interval, or an ellipsis if it proves none.
    pub fn proved(interval: &Interval) -> Self {
        let first = magnitude(interval.abs().lo());
        let significant =
            first.into_iter().flat_map(|first| FIGURES.map(|count| first + 1 - count));
        let whole = first.filter(|first| (6..12).contains(first)).map(|_| 0);
        let mut exponents = whole.into_iter().chain(significant).chain([-6]);
        exponents
            .find_map(|exponent| rounded(interval, exponent))
            .map_or(Self::Ellipsis, Self::Decimal)
    }

    /// `lo ≤ this ≤ hi`, for two decimals.
    pub fn within(self, interval: &Interval) -> Self {
        self.enclosed(outward(interval))
    }

    /// [`Term::within`], with the decimals given.
    pub fn enclosed(self, ends: [String; 2]) -> Self {
        let [lo, hi] = ends.map(Self::Decimal);
        lo.related(super::Relation::LessOrEqual, self).related(super::Relation::LessOrEqual, hi)
    }

    /// The proved digits of each entry, for at most `most` states.
    pub(super) fn from_bounds(bounds: &Bounds, space: &StateSpace, most: usize) -> Self {
        let entry = |states: &[usize]| {
            let states: Vec<_> = states.iter().map(|&state| state as State).collect();
            bounds.at(&states).map_or(Self::Ellipsis, |interval| Self::proved(&interval))
        };
        match bounds {
            Bounds::Number(_) => entry(&[]),
            Bounds::Vector(_) => Self::Tuple(Self::clipped(space.len(), most, |i| entry(&[i]))),
            Bounds::Matrix(_) => Self::square(space, space.len(), most, &|i, j| entry(&[i, j])),
        }
    }
}

/// The float that is nearest to a fraction.
pub fn approximate(value: &Scalar) -> f64 {
    match value.as_words() {
        Some((above, below)) if value.bits() <= 53 => above as f64 / below as f64,
        _ => {
            let places = (value.denominator_bits() as usize / 3).min(330) + 20;
            value.to_decimal(places).and_then(|text| text.parse().ok()).expect("it is a number")
        }
    }
}
