//! Finds every root of a polynomial with rational coefficients, each within a small disc.

use super::spectrum::in_variable;
use crate::limits::{Budget, Exceeded};
use crate::number::{IBig, Interval, Scalar};
use crate::proof::induction_variable;
use dashu_int::ops::{BitTest, UnsignedAbs};
use itertools::Itertools;

/// The binary places of the first search. Each later one has twice as many.
const FIRST_PLACES: usize = 56;
/// The last places of a search, in which a root may still be wrong.
const SLACK: usize = 32;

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

/// Bounds on both parts of each root of a polynomial with no repeated root. The imaginary part may
/// be 0 only if it is.
///
/// Some root lies within n·|f(z)/f′(z)| of any z. So n such discs that do not meet hold one root
/// each, and a root is real if the mirror image of its disc meets the disc and no other.
pub(super) fn located(factor: &[Scalar], budget: &Budget) -> Result<Vec<[Interval; 2]>, Exceeded> {
    let x = induction_variable();
    let parts = in_variable(factor, &x).coefficients(&x);
    let f = parts.iter().filter_map(|part| part.as_constant().cloned()).collect_vec();
    let (mut places, mut points) = (FIRST_PLACES, circle(&f));
    let apart = |[z, w]: [&Complex; 2]| bits(&minus(z, w)) > SLACK + 2;
    while !(refine(&f, &mut points, places, budget)?
        && places > FIRST_PLACES
        && (f[0].is_zero() || points.iter().all(|z| bits(z) > 2 * SLACK))
        && points.iter().array_combinations().all(apart))
    {
        // The nudge parts points that have met, and lets them leave the real line.
        for (k, z) in (1u64..).zip(&mut points) {
            *z = [(&z[0] + k) << places, (&z[1] + 2 * k) << places];
        }
        places *= 2;
    }
    let bounds = |part: &IBig| {
        let [centre, radius] =
            [part.clone(), IBig::ONE << SLACK].map(|x| Scalar::ratio(x, IBig::ONE << places));
        Interval::around(&centre, &radius)
    };
    Ok(points.iter().map(|z| z.each_ref().map(bounds)).collect())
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
