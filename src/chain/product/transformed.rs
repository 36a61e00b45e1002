//! Products of dense matrices of long natural numbers, by the number-theoretic transform.
//!
//! Each entry is a polynomial in its digits. It is evaluated once at the roots of unity modulo a
//! prime, where the product is one of machine words. Every coefficient of the result is below the
//! prime, so interpolating gives it exactly.

use super::longest;
use crate::chain::{Matrix, MatrixBuilder};
use crate::limits::{Budget, Exceeded};
use crate::number::{IBig, Scalar, UBig, parallel};
use std::hint::select_unpredictable;

/// 2⁶⁴ − 2³² + 1, which has roots of unity of order 2³².
const PRIME: u64 = 0xffff_ffff_0000_0001;
const GENERATOR: u64 = 7;

/// How matrices of one size, with entries of so many bits, are cut up.
#[derive(Clone, Copy)]
pub struct Transform {
    size: usize,
    digit_bytes: usize,
    points: usize,
}

impl Transform {
    /// `None` if the transforms would not fit the limit on memory.
    pub fn new(size: usize, (left, right): (u64, u64), budget: &Budget) -> Option<Self> {
        let digits = |bits: u64, bytes: usize| bits.div_ceil(8 * bytes as u64).max(1);
        let is_exact = |&bytes: &usize| {
            let terms = (size as u64).saturating_mul(digits(left.min(right), bytes));
            terms < PRIME >> (16 * bytes)
        };
        let digit_bytes = [3, 2].into_iter().find(is_exact)?;
        let points = digits(left, digit_bytes).saturating_add(digits(right, digit_bytes));
        let points = points.checked_next_power_of_two().filter(|&points| points < 1 << 31)?;
        budget.allow_bytes(points.saturating_mul(32).saturating_mul((size as u64).pow(2))).ok()?;
        Some(Self { size, digit_bytes, points: points as usize })
    }

    pub fn cost(self) -> u64 {
        let (size, points) = (self.size as u64, self.points as u64);
        (size * size).saturating_mul(500 + points * (size + 4 * u64::from(points.ilog2()) + 10))
    }

    /// `None` if an entry is not a natural number, or if this way is not cheaper than `otherwise`.
    pub fn product(
        left: &Matrix,
        right: &Matrix,
        otherwise: u64,
        budget: &Budget,
    ) -> Result<Option<Matrix>, Exceeded> {
        let bits = (longest(left.pool()), longest(right.pool()));
        let plan = Self::new(left.size(), bits, budget).filter(|plan| plan.cost() < otherwise);
        let naturals = |matrix: &Matrix| -> Option<Vec<UBig>> {
            let natural = |entry: &Scalar| UBig::try_from(entry.to_integer()?).ok();
            matrix.pool().iter().map(natural).collect()
        };
        let Some((plan, (firsts, seconds))) =
            plan.and_then(|plan| Some((plan, naturals(left).zip(naturals(right))?)))
        else {
            return Ok(None);
        };
        budget.allow_bits(bits.0 + bits.1)?;
        budget.allow_transitions((plan.size as u64).pow(2))?;
        budget.allow_bytes(
            8 * (plan.points * (firsts.len() + seconds.len() + plan.size.pow(2))) as u64,
        )?;
        budget.spend(plan.cost())?;
        let root = power(GENERATOR, (PRIME - 1) / plan.points as u64);
        let (forward, backward) = (plan.twiddles(root), plan.twiddles(power(root, PRIME - 2)));
        let evaluate =
            |naturals| parallel::map(naturals, plan.cost(), |x| plan.evaluate(&x, &forward));
        let own = (firsts != seconds).then(|| evaluate(seconds));
        let firsts = evaluate(firsts);
        let (seconds, columns) = (own.as_ref().unwrap_or(&firsts), right.transpose());
        let at_points = parallel::map((0..plan.points).collect(), plan.cost(), |point| {
            let (rows, columns) = (dense(left, &firsts, point), dense(&columns, seconds, point));
            let row = |row| columns.chunks(plan.size).map(move |column| dot(row, column));
            rows.chunks(plan.size).flat_map(row).collect::<Vec<_>>()
        });
        let entries = parallel::map((0..plan.size.pow(2)).collect(), plan.cost(), |entry| {
            plan.interpolate(at_points.iter().map(|values| values[entry]).collect(), &backward)
        });
        let mut builder = MatrixBuilder::default();
        for row in entries.chunks(plan.size) {
            (0..).zip(row).for_each(|(column, entry)| builder.push(column, entry.clone()));
            builder.end_row();
        }
        Ok(Some(builder.finish()))
    }

    /// For blocks of 2, 4, 8, … points: the first half of the powers of a root of that order.
    fn twiddles(self, root: u64) -> Vec<Vec<u64>> {
        let powers = std::iter::successors(Some(1), |&power| Some(multiply(power, root)));
        let powers: Vec<_> = powers.take(self.points / 2).collect();
        let level = |level: u32| powers.iter().copied().step_by(self.points >> level).collect();
        (1..=self.points.ilog2()).map(level).collect()
    }

    /// The values at the roots of unity, in bit-reversed order.
    fn evaluate(self, natural: &UBig, twiddles: &[Vec<u64>]) -> Vec<u64> {
        let digit =
            |bytes: &[u8]| bytes.iter().rev().fold(0, |digit, &byte| digit << 8 | u64::from(byte));
        let mut values: Vec<_> =
            natural.to_le_bytes().chunks(self.digit_bytes).map(digit).collect();
        values.resize(self.points, 0);
        for level in twiddles.iter().rev() {
            butterflies(&mut values, level, |x, y, w| (add(x, y), multiply(subtract(x, y), w)));
        }
        values
    }

    fn interpolate(self, mut values: Vec<u64>, twiddles: &[Vec<u64>]) -> Scalar {
        for level in twiddles {
            butterflies(&mut values, level, |x, y, w| {
                let y = multiply(y, w);
                (add(x, y), subtract(x, y))
            });
        }
        let share = PRIME - (PRIME - 1) / self.points as u64;
        let (mut bytes, mut carried) = (Vec::with_capacity(3 * self.points + 16), 0u128);
        for value in values {
            carried += u128::from(multiply(value, share));
            (0..self.digit_bytes).for_each(|place| bytes.push((carried >> (8 * place)) as u8));
            carried >>= 8 * self.digit_bytes;
        }
        bytes.extend(carried.to_le_bytes());
        IBig::from(UBig::from_le_bytes(&bytes)).into()
    }
}

/// A matrix's values at one point, row by row.
fn dense(matrix: &Matrix, values: &[Vec<u64>], point: usize) -> Vec<u64> {
    let mut dense = vec![0; matrix.size().pow(2)];
    for (row, dense) in matrix.states().zip(dense.chunks_mut(matrix.size())) {
        matrix
            .cells(row)
            .iter()
            .for_each(|&(column, id)| dense[column as usize] = values[id as usize][point]);
    }
    dense
}

#[inline]
fn butterflies(values: &mut [u64], twiddles: &[u64], mix: impl Fn(u64, u64, u64) -> (u64, u64)) {
    for block in values.chunks_exact_mut(2 * twiddles.len()) {
        let (low, high) = block.split_at_mut(twiddles.len());
        for ((x, y), &w) in low.iter_mut().zip(high).zip(twiddles) {
            (*x, *y) = mix(*x, *y, w);
        }
    }
}

#[inline]
fn dot(left: &[u64], right: &[u64]) -> u64 {
    let (sum, carries) = left.iter().zip(right).fold((0u128, 0u64), |(sum, carries), (&x, &y)| {
        let (sum, carry) = sum.overflowing_add(u128::from(x) * u128::from(y));
        (sum, carries + u64::from(carry))
    });
    // 2¹²⁸ is −2³².
    subtract(reduce(sum), carries << 32)
}

#[inline]
fn subtract(x: u64, y: u64) -> u64 {
    let (difference, borrow) = x.overflowing_sub(y);
    select_unpredictable(borrow, difference.wrapping_add(PRIME), difference)
}

#[inline]
fn add(x: u64, y: u64) -> u64 {
    subtract(x, PRIME - y)
}

/// 2⁶⁴ is 2³² − 1, and 2⁹⁶ is −1.
#[inline]
fn reduce(x: u128) -> u64 {
    let (low, middle, high) = (x as u64, u64::from((x >> 64) as u32), (x >> 96) as u64);
    add(subtract(subtract(low, PRIME), high), (middle << 32) - middle)
}

#[inline]
fn multiply(x: u64, y: u64) -> u64 {
    reduce(u128::from(x) * u128::from(y))
}

fn power(base: u64, exponent: u64) -> u64 {
    (0..u64::BITS).rev().fold(1, |result, bit| {
        let square = multiply(result, result);
        if exponent >> bit & 1 == 1 { multiply(square, base) } else { square }
    })
}
