//! An eigenvalue to any precision, by factorising within the band that the entries span.
//!
//! S − c = L·Σ·Lᵀ has a minus in Σ for each eigenvalue below c. So each factorisation says on which
//! side c lies, and the best so far gives a test vector by inverse iteration.

use super::scattered;
use crate::limits::Budget;
use crate::number::{Fixed, IBig, Sum};
use crate::proof::Fault;
use crate::proof::bounds::{Symmetric, dot};
use dashu_int::ops::{Abs, BitTest, SquareRoot};

/// About how many factorisations a search takes.
const TRIALS: u64 = 10;
/// The rounds of inverse iteration between two of them.
const ROUNDS: usize = 3;

pub struct Band<'a> {
    matrix: &'a Symmetric,
    /// For each row, the first column with an entry.
    starts: Vec<usize>,
    /// The accuracy that is wanted, in the units of the matrix.
    slack: IBig,
    /// The binary places of the factor. A pivot may be as small as the slack.
    places: usize,
}

struct Factor {
    /// Each from its start to the diagonal.
    rows: Vec<Vec<IBig>>,
    /// The column that has a minus.
    minus: Option<usize>,
}

impl<'a> Band<'a> {
    pub fn new(matrix: &'a Symmetric, bits: u32, scale: i64) -> Self {
        let start = |row: &Vec<(u32, IBig)>| row.iter().map(|entry| entry.0 as usize).min();
        let slack = IBig::ONE << matrix.shift.saturating_sub(bits + 2) as usize;
        let places =
            (3 * bits as usize / 2 + scale.max(0) as usize + 32).max(matrix.shift as usize);
        Self { matrix, starts: matrix.rows.iter().filter_map(start).collect(), slack, places }
    }

    /// Work units for a whole search.
    pub fn cost(&self) -> u64 {
        self.trial_cost().saturating_mul(TRIALS)
    }

    fn trial_cost(&self) -> u64 {
        let widths = self.starts.iter().enumerate().map(|(i, start)| (i + 1 - start) as u64);
        let products: u64 = widths.map(|width| width * (width / 2 + 4 * ROUNDS as u64) + 30).sum();
        products.saturating_mul(Sum::term_cost(self.places as u64, self.places as u64) + 30)
    }

    pub fn search(&self, budget: &Budget) -> Result<Vec<Fixed>, Fault> {
        let (size, shift) = (self.starts.len(), self.places as u32);
        let stored: usize = self.starts.iter().enumerate().map(|(i, start)| i + 1 - start).sum();
        budget.allow_bytes((stored as u64).saturating_mul(80 + self.places as u64 / 4))?;
        let (mut lo, mut hi, mut boldness) = (-&self.slack, None, 2);
        budget.spend(self.trial_cost())?;
        let failed = || Fault::Undecided("no bounds on this gap were found".into());
        let mut best = self.factor(&lo).ok_or_else(failed)?;
        let mut test: Vec<_> = (0..size).map(|i| IBig::from(scattered(i))).collect();
        for _ in 0..4 * self.places {
            budget.spend(self.trial_cost())?;
            for _ in 0..ROUNDS {
                test = self.centred(self.solve(&best, self.centred(test)));
            }
            let square = Some(dot(&test, &test)).filter(|x| !x.is_zero()).ok_or_else(failed)?;
            let quotient = self.matrix.energy(&test) / square;
            if &quotient - &lo <= 2 * &self.slack {
                break;
            }
            let top = hi.take().map_or(quotient.clone(), |hi| quotient.min(hi));
            let trial = &top - ((&top - &lo) >> boldness).max(self.slack.clone());
            match (trial > lo).then(|| self.factor(&trial)) {
                Some(Some(factor)) => {
                    (lo, hi, best, boldness) =
                        (trial, Some(top), factor, (2 * boldness + 2).min(self.places))
                }
                Some(None) => (hi, boldness) = (Some(trial), 1),
                None => hi = Some(top),
            }
        }
        let Factor { mut rows, minus } = best;
        let take = |(row, start): (&mut Vec<IBig>, &usize)| {
            row.get_mut(minus?.checked_sub(*start)?).map(std::mem::take)
        };
        let lift =
            rows.iter_mut().zip(&self.starts).map(take).map(Option::unwrap_or_default).collect();
        Ok([test, lift].into_iter().chain(rows).map(|units| Fixed { shift, units }).collect())
    }

    /// The factor of S − c, unless c is above the eigenvalue that is wanted.
    fn factor(&self, c: &IBig) -> Option<Factor> {
        let finer = 2 * self.places - self.matrix.shift as usize;
        let mut factor = Factor { rows: Vec::new(), minus: None };
        for (i, (entries, &start)) in self.matrix.rows.iter().zip(&self.starts).enumerate() {
            let mut row = vec![IBig::ZERO; i + 1 - start];
            for (j, entry) in entries.iter().filter(|entry| entry.0 as usize <= i) {
                row[*j as usize - start] = entry << finer;
            }
            row[i - start] -= c << finer;
            for j in start..=i {
                let (other, first) =
                    (factor.rows.get(j).unwrap_or(&row), start.max(self.starts[j]));
                let (own, theirs) =
                    (&row[first - start..j - start], &other[first - self.starts[j]..]);
                let mut left = &row[j - start] - dot(own, theirs);
                if let Some(k) = factor.minus.filter(|k| (first..j).contains(k)) {
                    left += 2 * &own[k - first] * &theirs[k - first];
                }
                row[j - start] = if j < i {
                    let entry = left / other.last()?;
                    if factor.minus == Some(j) { -entry } else { entry }
                } else {
                    let may_be_negative = self.matrix.ground.is_some() && factor.minus.is_none();
                    if left < IBig::ZERO {
                        factor.minus = Some(may_be_negative.then_some(i)?);
                    }
                    IBig::from(left.abs().sqrt()).max(IBig::ONE)
                };
            }
            factor.rows.push(row);
        }
        Some(factor)
    }

    /// (L·Σ·Lᵀ)⁻¹·x
    fn solve(&self, factor: &Factor, mut x: Vec<IBig>) -> Vec<IBig> {
        let rows = || factor.rows.iter().zip(&self.starts).enumerate();
        for (i, (row, &start)) in rows() {
            x[i] = ((&x[i] << self.places) - dot(row, &x[start..i])) / &row[i - start];
        }
        factor.minus.into_iter().for_each(|k| x[k] = -&x[k]);
        x.iter_mut().for_each(|entry| *entry <<= self.places);
        for (i, (row, &start)) in rows().rev() {
            let own = &x[i] / &row[i - start];
            x[start..i].iter_mut().zip(row).for_each(|(entry, above)| *entry -= above * &own);
            x[i] = own;
        }
        x
    }

    /// A multiple of the part of a vector that is at right angles to the ground, with `places` bits.
    fn centred(&self, x: Vec<IBig>) -> Vec<IBig> {
        let x = match &self.matrix.ground {
            Some(ground) => {
                let (along, square) = (dot(ground, &x), dot(ground, ground));
                x.iter().zip(ground).map(|(x, ground)| x * &square - ground * &along).collect()
            }
            None => x,
        };
        let longest = x.iter().map(BitTest::bit_len).max().unwrap_or(0);
        x.into_iter().map(|entry| (entry << self.places) >> longest).collect()
    }
}
