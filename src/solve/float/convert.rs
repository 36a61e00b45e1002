//! Between exact numbers and floats.

use crate::chain::Matrix;
use crate::limits::{Budget, Exceeded};
use crate::number::{IBig, Interval, Scalar};
use dashu_int::ops::BitTest;

/// The entries in a matrix's pool.
pub fn floats(kernel: &Matrix, budget: &Budget) -> Result<Vec<f64>, Exceeded> {
    let float = |entry: &Scalar| match entry.is_symbolic() {
        false => Ok(approximate(entry)),
        true => {
            let sharp = |bounds: &Interval| {
                let [lo, hi] = [bounds.lo(), bounds.hi()].map(approximate);
                (hi - lo <= lo.abs() * f64::EPSILON * 4.0).then_some(hi)
            };
            entry.by_bounds(60, budget, sharp).map(|near| near.unwrap_or(0.0))
        }
    };
    kernel.pool().iter().map(float).collect()
}

/// A fraction as a float.
fn approximate(number: &Scalar) -> f64 {
    if let Some((numerator, denominator)) = number.as_words() {
        return numerator as f64 / denominator as f64;
    }
    let (numerator, denominator) = number.as_parts().expect("it is a number");
    let [above, below] = [&numerator, &denominator].map(|part| part.bit_len() as i64);
    to_float(&numerator, -above) / to_float(&denominator, -below) * two_to(above - below)
}

/// 0 or infinity when it is out of range.
#[inline]
pub fn two_to(exponent: i64) -> f64 {
    f64::from_bits(((exponent + 1023).clamp(0, 2047) as u64) << 52)
}

/// An integer times 2 to a power.
#[inline]
pub fn to_float(integer: &IBig, exponent: i64) -> f64 {
    if let Ok(word) = i64::try_from(integer) {
        return word as f64 * two_to(exponent);
    }
    let dropped = integer.bit_len() - 62;
    let leading = i64::try_from(integer >> dropped).expect("62 bits fit a word");
    leading as f64 * two_to(-62) * two_to(exponent + dropped as i64 + 62)
}

/// A finite float as a word, and the power of 2 that multiplies it.
#[inline]
fn parts(float: f64) -> (i64, i64) {
    let (bits, sign) = (float.to_bits(), if float < 0.0 { -1 } else { 1 });
    match (bits >> 52 & 2047) as i64 {
        0 => (0, 0),
        biased => (sign * (bits & ((1 << 52) - 1) | 1 << 52) as i64, biased - 1075),
    }
}

/// A finite float times 2 to a power, cut to an integer.
#[inline]
pub fn to_integer(float: f64, exponent: i64) -> IBig {
    let (word, own) = parts(float);
    match own + exponent {
        up @ 0..70 => (i128::from(word) << up).into(),
        up @ 70.. => IBig::from(word) << up as usize,
        down => (word.signum() * (word.abs() >> (-down).min(63))).into(),
    }
}

/// An integer times a finite float, cut to an integer.
pub fn times(integer: &IBig, float: f64) -> IBig {
    match parts(float) {
        (word, up @ 0..) => (integer * word) << up as usize,
        (word, down) => (integer * word) >> -down as usize,
    }
}
