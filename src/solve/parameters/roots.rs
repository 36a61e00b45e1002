//! Decimals for the eigenvalues that are not rational. They are only shown, and decide nothing.

use super::Spectrum;
use super::spectrum::in_variable;
use crate::limits::{Budget, Exceeded};
use crate::number::{IBig, Scalar};
use crate::proof::induction_variable;
use dashu_int::ops::{Abs, BitTest, UnsignedAbs};
use itertools::Itertools;
use std::cmp::Ordering::{self, Greater, Less};
use std::fmt;

/// How many decimals a rounded root has.
const DECIMALS: usize = 4;
/// The binary places of the first search. Each later one has twice as many.
const FIRST_PLACES: usize = 56;
/// The last places of a search, in which a root may still be wrong.
const SLACK: usize = 32;

/// One eigenvalue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Root {
    Exact(Scalar),
    /// A real root, rounded.
    Near(String),
    /// The real part, and the sign and size of the imaginary part, rounded.
    Complex(String, Ordering, String),
    /// A formula plus or minus the square root of another.
    Surd(Scalar, Ordering, Scalar),
    /// A root of the factor with these coefficients, for which there is no figure.
    Of(Vec<Scalar>),
}

/// A rounded root starts with `~`.
impl fmt::Display for Root {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |sign: &Ordering| if sign.is_lt() { '-' } else { '+' };
        match self {
            Self::Exact(exact) => exact.fmt(f),
            Self::Near(figures) => write!(f, "~{figures}"),
            Self::Complex(real, sign, size) => write!(f, "~{real}{}{size}i", mark(sign)),
            Self::Surd(middle, sign, square) => write!(f, "{middle} {} sqrt({square})", mark(sign)),
            Self::Of(factor) => write!(f, "root of [{}]", factor.iter().format(", ")),
        }
    }
}

impl Spectrum {
    /// Every root, as often as it occurs: the real ones falling, then the others.
    pub fn all_roots(&self, budget: &Budget) -> Vec<Root> {
        let exact = |(root, times): &(Scalar, usize)| {
            vec![(root.clone(), Root::Exact(root.clone())); *times]
        };
        let (mut real, mut rest) = (self.roots.iter().flat_map(exact).collect_vec(), Vec::new());
        for (factor, times) in &self.others {
            let numeric = !factor.iter().any(Scalar::is_symbolic);
            let found = numeric.then(|| located(factor, budget).ok()).flatten();
            let (near, others) = found.unwrap_or_else(|| (Vec::new(), unlocated(factor, numeric)));
            for _ in 0..*times {
                real.extend(near.iter().map(|root| (root.clone(), Root::Near(rounded(root)))));
                rest.extend(others.iter().cloned());
            }
        }
        real.sort_by(|a, b| b.0.compare(&a.0).unwrap_or(a.0.is_symbolic().cmp(&b.0.is_symbolic())));
        real.into_iter().map(|root| root.1).chain(rest).collect()
    }
}

/// The roots of a factor for which there are no figures.
fn unlocated(factor: &[Scalar], numeric: bool) -> Vec<Root> {
    match factor {
        [c, b, _] if !numeric => {
            let middle = &-b * &Scalar::HALF;
            let square = &middle.pow(2) - c;
            [Greater, Less].map(|sign| Root::Surd(middle.clone(), sign, square.clone())).into()
        }
        _ => vec![Root::Of(factor.to_vec()); factor.len() - 1],
    }
}

/// A root that would round to 0 or ±1 gets more decimals, as those values mean something.
fn rounded(value: &Scalar) -> String {
    let telling = |&digits: &usize| value.round(digits).is_some_and(|near| near.as_i64().is_none());
    let digits = (DECIMALS..4 * DECIMALS).find(telling).unwrap_or(DECIMALS);
    value.to_decimal(digits).unwrap_or_default()
}

/// Real and imaginary parts, in units of the last binary place.
type Complex = [IBig; 2];

fn times([a, b]: &Complex, [c, d]: &Complex) -> Complex {
    [a * c - b * d, a * d + b * c]
}

fn minus([a, b]: &Complex, [c, d]: &Complex) -> Complex {
    [a - c, b - d]
}

fn bits(z: &Complex) -> usize {
    z.iter().map(|part| part.unsigned_abs().bit_len()).max().unwrap_or(0)
}

/// `top / bottom · 2^places`, to within two units; `None` if `bottom` is 0.
fn over(top: &Complex, bottom: &Complex, places: usize) -> Option<Complex> {
    let needed = (bits(top) + places).saturating_sub(bits(bottom)).max(places) + 8;
    let spare = bits(bottom).saturating_sub(needed);
    let ([a, b], [c, d]) =
        (top.each_ref().map(|x| x >> spare), bottom.each_ref().map(|x| x >> spare));
    let norm = Some(&c * &c + &d * &d).filter(|norm| !norm.is_zero())?;
    Some(times(&[a, b], &[c, -d]).map(|part| (part << places) / &norm))
}

/// The real roots and the others, of a polynomial with no repeated root.
///
/// Some root lies within n·|f(z)/f′(z)| of any z. So n such discs that do not meet hold one root
/// each, and a root is real if the mirror image of its disc meets the disc and no other.
fn located(factor: &[Scalar], budget: &Budget) -> Result<(Vec<Scalar>, Vec<Root>), Exceeded> {
    let x = induction_variable();
    let parts = in_variable(factor, &x).coefficients(&x);
    let f = parts.iter().filter_map(|part| part.as_constant().cloned()).collect_vec();
    let (mut places, mut points) = (FIRST_PLACES, circle(&f));
    let apart = |[z, w]: [&Complex; 2]| bits(&minus(z, w)) > SLACK + 2;
    while !(refine(&f, &mut points, places, budget)?
        && places > FIRST_PLACES
        && points.iter().array_combinations().all(apart))
    {
        // The nudge parts points that have met, and lets them leave the real line.
        for (k, z) in (1u64..).zip(&mut points) {
            *z = [(&z[0] + k) << places, (&z[1] + 2 * k) << places];
        }
        places *= 2;
    }
    let value = |part: &IBig| {
        let exact = Scalar::ratio(part.clone(), IBig::ONE << places);
        exact.round(5 * DECIMALS).unwrap_or(exact)
    };
    let (real, others): (Vec<_>, Vec<_>) =
        points.iter().partition(|[_, imaginary]| imaginary.abs() <= IBig::ONE << SLACK);
    let upper = others.iter().filter(|z| z[1] > IBig::ZERO).map(|z| z.each_ref().map(value));
    let pair = |[a, b]: [Scalar; 2]| {
        let figures = |part: &Scalar| part.to_decimal(DECIMALS).unwrap_or_default();
        [Greater, Less].map(|sign| Root::Complex(figures(&a), sign, figures(&b)))
    };
    let falling = upper.sorted_by_key(|z| std::cmp::Reverse(z.each_ref().map(Scalar::to_ratio)));
    Ok((real.iter().map(|z| value(&z[0])).collect(), falling.flat_map(pair).collect()))
}

/// Starting points, round a circle whose radius is about the geometric mean of the roots' sizes.
fn circle(f: &[IBig]) -> Vec<Complex> {
    let (degree, size) = (f.len() - 1, |c: &IBig| c.unsigned_abs().bit_len() as i64);
    let radius = FIRST_PLACES as i64 + (size(&f[0]) - size(&f[degree])) / degree as i64;
    let point = |k: usize| {
        let (sin, cos) = (0.4 + std::f64::consts::TAU * k as f64 / degree as f64).sin_cos();
        [cos, sin]
            .map(|part| IBig::from((part * 1048576.0) as i64) << (radius.max(20) - 20) as usize)
    };
    (0..degree).map(point).collect()
}

/// Aberth's iteration. Says whether every point came within `2^SLACK` units of a root.
fn refine(
    f: &[IBig],
    points: &mut [Complex],
    places: usize,
    budget: &Budget,
) -> Result<bool, Exceeded> {
    let degree = points.len();
    let longest = f.iter().map(|c| c.unsigned_abs().bit_len()).max().unwrap_or(0) + degree * places;
    budget.allow_bits(longest as u64)?;
    let cost = degree * (1000 + (longest / 16) * (places / 64 + 1) + (places / 16).pow(2));
    let mut moving = (0..degree).collect_vec();
    for _ in 0..places * degree.ilog2() as usize {
        budget.spend((moving.len() as u64).saturating_mul(cost as u64))?;
        moving.retain(|&k| {
            let Some(newton) = newton_step(f, &points[k], places) else { return true };
            if bits(&newton) + degree.ilog2() as usize + 4 <= SLACK {
                return false;
            }
            let pulls = points.iter().filter_map(|w| over(&newton, &minus(&points[k], w), places));
            let rest =
                pulls.fold([IBig::ONE << places, IBig::ZERO], |rest, pull| minus(&rest, &pull));
            points[k] = minus(&points[k], &over(&newton, &rest, places).unwrap_or(newton));
            true
        });
    }
    Ok(moving.is_empty())
}

/// f(z)/f′(z), from the exact values of both.
fn newton_step(f: &[IBig], z: &Complex, places: usize) -> Option<Complex> {
    let (mut value, mut slope) = (Complex::default(), Complex::default());
    for (k, coefficient) in f.iter().rev().enumerate() {
        let [a, b] = times(&slope, z);
        slope = [a + &value[0], b + &value[1]];
        value = times(&value, z);
        value[0] += coefficient << (k * places);
    }
    over(&value, &slope, 0)
}
