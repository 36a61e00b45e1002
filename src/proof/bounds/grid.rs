//! Numbers in [0, 1] with a fixed count of binary places. Every result is rounded down.

use super::Need;
use crate::chain::{Matrix, State};
use crate::limits::{Budget, Exceeded};
use crate::number::{IBig, Interval, Scalar, UBig, parallel};
use crate::proof::Checker;
use crate::proof::rules::Outcome;
use num_integer::Integer;

/// Each weight times the scale, as a count of units of 2^-places that is less than two too few.
pub fn rounded_down(
    cx: &Checker,
    weights: &[Scalar],
    scale: &Scalar,
    places: u64,
) -> Outcome<Vec<IBig>> {
    cx.budget.allow_bytes((weights.len() as u64).saturating_mul(32 + places / 8))?;
    let units = |x: &Scalar, scale: &Scalar| {
        let ((a, b), (c, d)) = x.as_parts().zip(scale.as_parts())?;
        Some(((&*a * &*c) << places as usize).div_floor(&(&*b * &*d)))
    };
    let narrow = |x: &Interval| {
        let [lo, hi] = [x.lo(), x.hi()].map(|end| units(end, &Scalar::ONE));
        lo.zip(hi).filter(|(lo, hi)| hi - lo <= IBig::ONE).map(|(lo, _)| lo)
    };
    let whole = |weight: &Scalar| {
        cx.budget.spend(weight.cost_with(scale).saturating_mul(2 + places / 256))?;
        match units(weight, scale) {
            Some(units) => Ok(units),
            None => {
                Ok((weight * scale).by_bounds(places, cx.budget, narrow)?.ok_or(Need::Exact)?)
            }
        }
    };
    weights.iter().map(whole).collect()
}

/// An integer that counts units of 2^-places. A sum of products must not exceed 1.
pub trait Rounded: Clone + Default + PartialEq + Send + Sync {
    type Sum: Clone + Default + Send;

    /// Panics above 1.
    fn new(units: UBig) -> Self;
    fn units(&self) -> UBig;
    fn add_product(sum: &mut Self::Sum, left: &Self, right: &Self);
    fn from_sum(sum: Self::Sum, places: u64) -> Self;
}

/// 63 places.
impl Rounded for u64 {
    type Sum = u128;

    fn new(units: UBig) -> Self {
        units.try_into().expect("the number is at most 1")
    }

    fn units(&self) -> UBig {
        (*self).into()
    }

    #[inline(always)]
    fn add_product(sum: &mut u128, left: &Self, right: &Self) {
        *sum += u128::from(*left) * u128::from(*right);
    }

    #[inline(always)]
    fn from_sum(sum: u128, _: u64) -> Self {
        (sum >> 63) as Self
    }
}

/// 127 places. A sum keeps only the upper half of each product.
impl Rounded for u128 {
    type Sum = Self;

    fn new(units: UBig) -> Self {
        units.try_into().expect("the number is at most 1")
    }

    fn units(&self) -> UBig {
        (*self).into()
    }

    #[inline(always)]
    fn add_product(sum: &mut Self, left: &Self, right: &Self) {
        let [(a, b), (c, d)] = [left, right].map(|x| (x >> 64, x & Self::from(u64::MAX)));
        *sum += a * c + ((a * d) >> 64) + ((b * c) >> 64);
    }

    #[inline(always)]
    fn from_sum(sum: Self, _: u64) -> Self {
        sum << 1
    }
}

impl Rounded for UBig {
    type Sum = Self;

    fn new(units: UBig) -> Self {
        units
    }

    fn units(&self) -> UBig {
        self.clone()
    }

    fn add_product(sum: &mut Self, left: &Self, right: &Self) {
        *sum += left * right;
    }

    fn from_sum(sum: Self, places: u64) -> Self {
        sum >> places as usize
    }
}

/// Runs a job in the cheapest kind of number with at least so many places.
macro_rules! with_places {
    ($least:expr, $job:ident($($argument:expr),*)) => {
        match $least {
            ..=63 => $job::<u64>(Grid::new(63), $($argument),*),
            ..=127 => $job::<u128>(Grid::new(127), $($argument),*),
            places => $job::<$crate::number::UBig>(Grid::new(places), $($argument),*),
        }
    };
}
pub(super) use with_places;

/// The places and the prices of one kind of number.
#[derive(Clone, Copy)]
pub struct Grid {
    pub places: u64,
}

pub type Rows<F> = Vec<Vec<F>>;

/// The rows of a matrix, each as its columns and entries.
pub struct Sparse<F> {
    ends: Vec<u32>,
    cells: Vec<(State, u32)>,
    pool: Vec<F>,
}

impl Grid {
    pub fn new(places: u64) -> Self {
        Self { places }
    }

    pub fn one(self) -> UBig {
        UBig::ONE << self.places as usize
    }

    pub fn unit(self) -> Scalar {
        Scalar::ratio(1, self.one())
    }

    /// Work units for so many products.
    pub fn cost(self, products: u64) -> u64 {
        products.saturating_mul(match self.places {
            ..=63 => 1,
            64..=127 => 4,
            places => 40 + (places / 64 + 1).saturating_pow(2),
        })
    }

    pub fn bytes(self, numbers: u64) -> u64 {
        numbers.saturating_mul(self.places / 8 + if self.places > 127 { 48 } else { 1 })
    }

    /// Weights times a scale, each brought into [0, 1].
    pub fn below<F: Rounded>(self, cx: &Checker, of: &[Scalar], scale: &Scalar) -> Outcome<Vec<F>> {
        let clamped = |units: IBig| UBig::try_from(units).unwrap_or_default().min(self.one());
        Ok(rounded_down(cx, of, scale, self.places)?.into_iter().map(clamped).map(F::new).collect())
    }

    /// The mass that a distribution has lost by being rounded down to this.
    pub fn lost<F: Rounded>(self, masses: &[F]) -> UBig {
        masses.iter().fold(self.one(), |lost, mass| lost - mass.units())
    }

    /// The matrix is a kernel, or the transpose of one.
    pub fn sparse<F: Rounded>(self, cx: &Checker, matrix: &Matrix) -> Outcome<Sparse<F>> {
        cx.budget.spend(4 * (matrix.stored() + matrix.size()) as u64)?;
        let (mut ends, mut cells) = (vec![0], Vec::with_capacity(matrix.stored()));
        for state in matrix.states() {
            cells.extend_from_slice(matrix.cells(state));
            ends.push(cells.len() as u32);
        }
        Ok(Sparse { ends, cells, pool: self.below(cx, matrix.pool(), &Scalar::ONE)? })
    }

    pub fn dense<F: Rounded>(self, cx: &Checker, kernel: &Matrix) -> Outcome<Rows<F>> {
        let entries = (kernel.size() as u64).pow(2);
        cx.budget.allow_bytes(self.bytes(4 * entries))?;
        cx.budget.spend(entries)?;
        let pool: Vec<F> = self.below(cx, kernel.pool(), &Scalar::ONE)?;
        let entry = |from, to| kernel.id(from, to).map(|id| pool[id as usize].clone());
        let row = |from| kernel.states().map(|to| entry(from, to).unwrap_or_default()).collect();
        Ok(kernel.states().map(row).collect())
    }

    /// The product of a matrix and a column, written over an old one. The caller has paid.
    pub fn step<F: Rounded>(self, matrix: &Sparse<F>, column: &[F], product: &mut [F]) {
        const BLOCK: usize = 1 << 13;
        let fill = |(block, entries): (usize, &mut [F])| {
            let rows = matrix.ends[block * BLOCK..].windows(2);
            for (entry, row) in entries.iter_mut().zip(rows) {
                let mut sum = F::Sum::default();
                for &(state, id) in &matrix.cells[row[0] as usize..row[1] as usize] {
                    F::add_product(&mut sum, &matrix.pool[id as usize], &column[state as usize]);
                }
                *entry = F::from_sum(sum, self.places);
            }
        };
        if product.len() <= BLOCK {
            return fill((0, product));
        }
        let cost = self.cost(4 * matrix.cells.len() as u64);
        parallel::map(product.chunks_mut(BLOCK).enumerate().collect(), cost, fill);
    }

    /// Work units for [`Grid::product`] with these rows on the left, and rows of this length.
    pub fn product_cost<F: Rounded>(self, left: &[Vec<F>], length: usize) -> u64 {
        let terms = left.iter().flatten().filter(|&entry| *entry != F::default()).count();
        self.cost(((terms + 4 * left.len()) as u64).saturating_mul(length as u64 + 4))
    }

    /// Each row on the left sums to at most 1.
    pub fn product<F: Rounded>(
        self,
        left: &[Vec<F>],
        right: &[Vec<F>],
        budget: &Budget,
    ) -> Result<Rows<F>, Exceeded> {
        let cost = self.product_cost(left, right[0].len());
        budget.spend(cost)?;
        let row = |weights: &Vec<F>| {
            let mut sums = vec![F::Sum::default(); right[0].len()];
            for (weight, row) in weights.iter().zip(right).filter(|x| *x.0 != F::default()) {
                sums.iter_mut().zip(row).for_each(|(sum, x)| F::add_product(sum, weight, x));
            }
            sums.into_iter().map(|sum| F::from_sum(sum, self.places)).collect()
        };
        Ok(parallel::map(left.iter().collect(), cost, row))
    }
}
