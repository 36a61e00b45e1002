//! Powers of a matrix, kept as integers over one denominator until the end.

use super::matrices::{multiplications, scaled_product};
use super::transformed::Transform;
use super::{inverse, longest, matrix_vector, row_length, vector_matrix};
use crate::chain::{Matrix, Vector};
use crate::limits::{Budget, Exceeded, Pace};
use crate::number::{IBig, Scalar, Sum, cleared, lowest_terms, parallel};
use num_integer::Integer;

pub fn power(matrix: &Matrix, exponent: u64, budget: &Budget) -> Result<Matrix, Exceeded> {
    if exponent == 0 {
        return Ok(Matrix::identity(matrix.size()));
    }
    let powers = Powers::of(matrix, exponent, budget)?;
    let mut power = powers.first();
    for bit in (0..exponent.ilog2()).rev() {
        powers.foresee(&power, exponent)?;
        power = powers.product(&power, &power)?;
        if exponent >> bit & 1 == 1 {
            power = powers.next(&power)?;
        }
    }
    powers.entries(&power)
}

/// μ·Kⁿ, without forming Kⁿ unless that is cheaper.
pub fn vector_power(
    mu: &Vector,
    matrix: &Matrix,
    exponent: u64,
    budget: &Budget,
) -> Result<Vector, Exceeded> {
    let Powers { first, .. } = Powers::of(matrix, exponent, budget)?;
    let size = matrix.size() as u64;
    // Squaring suits many steps on few states, and it alone sees that the entries stay short.
    let bits = first.denominator.bits().saturating_mul(exponent);
    let many = exponent / 64 > size.saturating_pow(3) / matrix.stored().max(1) as u64;
    if many || bits > budget.limits().bits {
        return vector_matrix(mu, &power(matrix, exponent, budget)?, budget);
    }
    budget.allow_work(exponent.saturating_mul(3 * matrix.stored() as u64))?;
    let (weights, common) = cleared(mu.pool().iter(), size, budget)?;
    let (columns, start) = (first.whole.transpose(), mu.unscaled().with_pool(weights));
    let mut pace = Pace::new(exponent, budget);
    let end = (0..exponent).try_fold(start, |mu, done| {
        pace.check(done, budget)?;
        matrix_vector(&columns, &mu, budget)
    })?;
    let denominator = first.denominator.pow(exponent as usize) * common;
    Ok(end.scaled(&(mu.scale() * &inverse(&denominator))))
}

/// A power of a matrix, as `whole / denominator`. The denominator is a positive integer.
#[derive(Clone, Debug)]
pub struct Scaled {
    pub exponent: u64,
    /// Its entries are integers, unless they are symbolic or share no useful denominator.
    pub whole: Matrix,
    pub denominator: Scalar,
}

/// Multiplies the powers of one matrix.
pub struct Powers<'a> {
    matrix: &'a Matrix,
    /// The denominator of every power divides a power of this one's.
    first: Scaled,
    budget: &'a Budget,
}

impl<'a> Powers<'a> {
    /// For exponents up to about `reach`.
    pub fn of(matrix: &'a Matrix, reach: u64, budget: &'a Budget) -> Result<Self, Exceeded> {
        let terms = row_length(matrix).saturating_mul(reach);
        let (pool, denominator) = cleared(matrix.pool().iter(), terms, budget)?;
        Ok(Self {
            matrix,
            first: Scaled { exponent: 1, whole: matrix.with_pool(pool), denominator },
            budget,
        })
    }

    pub fn first(&self) -> Scaled {
        self.first.clone()
    }

    /// The matrix's own short entries multiply faster than those of `first`.
    pub fn next(&self, power: &Scaled) -> Result<Scaled, Exceeded> {
        let base = &self.first.denominator;
        let whole = scaled_product(self.matrix, &power.whole, base, self.budget)?;
        Ok(Scaled { exponent: power.exponent + 1, whole, denominator: &power.denominator * base })
    }

    /// By one product or by single steps, whichever is cheaper.
    pub fn product(&self, left: &Scaled, right: &Scaled) -> Result<Scaled, Exceeded> {
        if self.steps_are_cheaper(left, right) {
            return (0..left.exponent).try_fold(right.clone(), |power, _| self.next(&power));
        }
        self.budget.allow_bits(left.denominator.bits() + right.denominator.bits())?;
        let (first, second) = (&left.whole, &right.whole);
        let direct = direct_cost(first, second, (longest(first.pool()), longest(second.pool())));
        let whole = match Transform::product(first, second, direct, self.budget)? {
            Some(whole) => whole,
            None => scaled_product(first, second, &Scalar::ONE, self.budget)?,
        };
        self.cancel(Scaled {
            exponent: left.exponent + right.exponent,
            whole,
            denominator: &left.denominator * &right.denominator,
        })
    }

    pub fn steps_are_cheaper(&self, left: &Scaled, right: &Scaled) -> bool {
        let bits = (longest(left.whole.pool()), longest(right.whole.pool()));
        let (at_once, by_steps) = self.costs(left, right, left.exponent, bits);
        by_steps < at_once
    }

    /// The work of those two ways, for matrices shaped like these with entries of so many bits.
    fn costs(&self, left: &Scaled, right: &Scaled, steps: u64, bits: (u64, u64)) -> (u64, u64) {
        let step = direct_cost(
            self.matrix,
            &right.whole,
            (longest(self.matrix.pool()), bits.1 + bits.0 / 2),
        );
        let transformed =
            Transform::new(self.matrix.size(), bits, self.budget).map(Transform::cost);
        let at_once =
            direct_cost(&left.whole, &right.whole, bits).min(transformed.unwrap_or(u64::MAX));
        (at_once, step.saturating_add(2000).saturating_mul(steps))
    }

    /// Takes out what all the entries share with the denominator, so that a projection stays short.
    fn cancel(&self, power: Scaled) -> Result<Scaled, Exceeded> {
        let shared = |start: &Scalar| {
            power.whole.pool().iter().try_fold(start.to_integer()?, |shared, entry| {
                Some(shared.gcd(&*entry.as_integer()?)).filter(|shared| !shared.is_one())
            })
        };
        if shared(&self.first.denominator).is_none() {
            return Ok(power);
        }
        self.budget.spend(power.denominator.cost().saturating_add(power.whole.bytes()))?;
        let share = inverse(&shared(&power.denominator).unwrap_or(IBig::ONE).into());
        let whole = power.whole.map(|entry| super::times(entry, &share, self.budget))?;
        Ok(Scaled { whole, denominator: &power.denominator * &share, ..power })
    }

    /// Refuses a hopeless exponent early. The trace of a power sums the eigenvalues' powers, so
    /// its denominator, or its excess over the size, shows growth that every later power keeps up.
    fn foresee(&self, power: &Scaled, exponent: u64) -> Result<(), Exceeded> {
        let whole = &power.whole;
        let mut diagonal = Sum::default();
        for i in whole.states() {
            diagonal.add_product(whole.get(i, i), &Scalar::ONE, self.budget)?;
        }
        let trace = super::times(&diagonal.take(), &inverse(&power.denominator), self.budget)?;
        if trace.is_symbolic() {
            return Ok(());
        }
        let excess = trace.bits().saturating_sub(u64::from(whole.size().max(1).ilog2()) + 2);
        let growth = excess.max(trace.denominator_bits() - 1);
        let bits = growth.saturating_mul(exponent / power.exponent);
        self.budget.allow_bits(bits)?;
        self.budget.allow_bytes((whole.pool().len() as u64).saturating_mul(bits / 16))?;
        let (at_once, by_steps) = self.costs(power, power, exponent / 2, (bits / 2, bits / 2));
        self.budget.allow_work(if growth == 0 { 0 } else { at_once.min(by_steps) })
    }

    /// The power itself, in lowest terms.
    fn entries(&self, power: &Scaled) -> Result<Matrix, Exceeded> {
        let (pool, share) = (power.whole.pool(), inverse(&power.denominator));
        let cost = (pool.len() as u64).saturating_mul(100 + 2 * power.denominator.bits());
        self.budget.spend(cost)?;
        self.budget.allow_bytes(power.whole.bytes() + pool.len() as u64 * share.bytes())?;
        let (denominator, base) =
            (power.denominator.to_integer(), self.first.denominator.to_integer());
        let (denominator, base) = denominator.zip(base).expect("denominators are integers");
        let suspects = base.pow(2);
        let reduce =
            |entry: &Scalar| match entry.to_integer().filter(|_| share.as_words().is_none()) {
                Some(integer) => lowest_terms(integer, &denominator, &suspects).into(),
                None => entry * &share,
            };
        Ok(power.whole.with_pool(parallel::map(pool.iter().collect(), cost, reduce)))
    }
}

/// The work of a product term by term, for matrices shaped like these with entries of so many bits.
fn direct_cost(left: &Matrix, right: &Matrix, bits: (u64, u64)) -> u64 {
    let products = multiplications(left, right) + 8 * right.stored() as u64;
    products.saturating_mul(Sum::term_cost(bits.0, bits.1))
}
