//! Where a chain is after many steps, or after a time.
//!
//! Every product is rounded down, so the result lies below the true distribution in each entry. The
//! true one has mass 1, so the mass that is lost bounds the sum of all the errors.

use super::grid::{Grid, Rounded, Rows, with_places};
use super::poisson::{self, Weights};
use super::{Need, arithmetic};
use crate::chain::bounds::{MatrixBounds, VectorBounds};
use crate::chain::{Matrix, MatrixBuilder, Vector};
use crate::number::{IBig, Scalar, UBig};
use crate::proof::rules::{Argument, Outcome, rates, vectors};
use crate::proof::{Checker, Op};
use std::sync::Arc;

/// A kernel, and how many of its steps are taken.
pub struct Passage {
    /// Proved stochastic, with no parameters.
    kernel: Arc<Matrix>,
    pub span: Span,
}

pub enum Span {
    Steps(u64),
    /// A Poisson number of steps with this mean, which is not negative.
    Poisson(Scalar),
}

impl Passage {
    pub(super) fn power(cx: &mut Checker, kernel: &Argument, steps: &Argument) -> Outcome<Self> {
        if kernel.fact.bounded().is_some() || kernel.value().has_parameters() {
            return Err(Need::Exact.into());
        }
        let steps = u64::try_from(steps.natural()?).map_err(|_| Need::Exact)?;
        Ok(Self { kernel: kernel.kernel(cx)?, span: Span::Steps(steps) })
    }

    pub(super) fn transition(cx: &mut Checker, q: &Argument, t: &Argument) -> Outcome<Self> {
        if [q, t].iter().any(|x| x.fact.bounded().is_some() || x.value().has_parameters()) {
            return Err(Need::Exact.into());
        }
        let (rates, time) = (q.rates(cx)?, t.duration(cx)?);
        Self::time(cx, &rates, &time)
    }

    /// Uniformisation: exp(t·Q) takes a Poisson number of steps of I + t·Q/m, for any mean m that no
    /// total rate times t is above.
    pub(super) fn time(cx: &mut Checker, rates: &Matrix, time: &Scalar) -> Outcome<Self> {
        let mut mean = Scalar::ONE;
        for entry in rates.pool() {
            mean = cx.max(&mean, &rates::rate_above(cx, &cx.multiply(entry, time)?)?)?;
        }
        let length = cx.divide(time, &mean)?;
        Ok(Self { kernel: rates::one_step(cx, rates, &length)?.into(), span: Span::Poisson(mean) })
    }

    /// The passage that a matrix stands for, unless its entries are bounded already.
    pub(super) fn unbounded(cx: &mut Checker, x: &Argument) -> Outcome<Option<Self>> {
        let Some(mut matrix) = x.fact.bounded().filter(|x| x.bounds.is_none()) else {
            return Ok(None);
        };
        while let (Op::Kernel, Some(inner)) = (&matrix.op, matrix.arguments[0].bounded()) {
            matrix = inner;
        }
        match matrix.op {
            Op::Power if matrix.kind.dimensions() == Some(2) => {
                Self::power(cx, &matrix.argument(0), &matrix.argument(1)).map(Some)
            }
            Op::Transition => {
                Self::transition(cx, &matrix.argument(0), &matrix.argument(1)).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Roughly the number of steps, as its count of bits.
    fn length(&self) -> u64 {
        match &self.span {
            Span::Steps(steps) => u64::from(u64::BITS - steps.leading_zeros()),
            Span::Poisson(mean) => (mean.bits() + 1).saturating_sub(mean.denominator_bits()),
        }
    }

    /// Each step may lose a unit for each state.
    fn places(&self, bits: u64) -> u64 {
        bits + self.length() + u64::from(self.kernel.size().ilog2()) + 2
    }

    fn squaring_is_cheaper(&self) -> bool {
        let (size, stored) = (self.kernel.size() as u128, self.kernel.stored() as u128);
        let by_steps = (2 * stored + size) << self.length().min(64);
        2 * size.pow(3) * u128::from(self.length() + 4) < by_steps
    }

    /// The distribution at the end. The true start is a distribution, and steps never widen a gap.
    pub(super) fn forward(
        &self,
        cx: &Checker,
        start: &VectorBounds,
        bits: u64,
    ) -> Outcome<VectorBounds> {
        let low = match start.radius.scale().is_zero() {
            true => start.centre.clone(),
            false => vectors::difference(cx, &start.centre, &start.radius)?,
        };
        self.onward(cx, &low, bits)
    }

    /// The same from a vector that lies below the true start. The centre lies below the true end.
    pub(super) fn onward(&self, cx: &Checker, low: &Vector, bits: u64) -> Outcome<VectorBounds> {
        with_places!(self.places(bits), forward(self, cx, low))
    }

    /// The mean of a function at the end, from each start. Shifted into [0, 1], the function is
    /// bounded from below, and so is 1 minus it.
    pub(super) fn backward(
        &self,
        cx: &Checker,
        f: &VectorBounds,
        bits: u64,
    ) -> Outcome<VectorBounds> {
        let size = cx.add(&arithmetic::largest(cx, &f.centre)?, &Scalar::ONE)?;
        let size = Scalar::from(IBig::ONE << (size.bits() - size.denominator_bits() + 1) as usize);
        let share = (&size + &size).reciprocal().expect("the size is positive");
        let half = Vector::constant(f.centre.len(), Scalar::HALF);
        let shifted = vectors::times(cx, &f.centre, &share)?;
        let sides = [vectors::sum(cx, &half, &shifted)?, vectors::difference(cx, &half, &shifted)?];
        let [low, rest] =
            with_places!(self.places(bits + size.bits()), backward(self, cx, &sides))?;
        // The shifted mean lies between `low` and 1 − `rest`.
        let centre = vectors::difference(cx, &low, &rest)?.scaled(&size);
        let ones = Vector::constant(low.len(), Scalar::ONE);
        let lost = vectors::difference(cx, &ones, &vectors::sum(cx, &low, &rest)?)?;
        let own = cx.multiply(&arithmetic::largest(cx, &lost)?, &size)?;
        Ok(VectorBounds::uniform(centre, cx.add(&own, &arithmetic::largest(cx, &f.radius)?)?))
    }

    pub(super) fn whole(&self, cx: &Checker, bits: u64) -> Outcome<MatrixBounds> {
        with_places!(self.places(bits), whole(self, cx))
    }

    /// The whole matrix, rounded down. A long Poisson span is halved until its mean is below 1.
    fn rows<F: Rounded>(&self, grid: Grid, cx: &Checker) -> Outcome<Rows<F>> {
        let (kernel, size) = (grid.dense::<F>(cx, &self.kernel)?, self.kernel.size());
        let identity = || grid.dense::<F>(cx, &Matrix::identity(size));
        let (mut power, doublings, odd) = match &self.span {
            Span::Steps(steps) => (identity()?, self.length(), *steps),
            Span::Poisson(mean) => {
                let short = mean * &Scalar::ratio(1, IBig::ONE << self.length() as usize);
                let step = |rows: &[F], next: &mut Vec<F>| {
                    let rows: Vec<_> = rows.chunks(size).map(<[F]>::to_vec).collect();
                    *next = grid.product(&kernel, &rows, cx.budget)?.concat();
                    Ok(())
                };
                let weights = poisson::weights(grid, &short, cx.budget)?;
                let sum = mixture(grid, &weights, identity()?.concat(), step)?;
                (sum.chunks(size).map(<[F]>::to_vec).collect(), self.length(), 0)
            }
        };
        for bit in (0..doublings).rev() {
            cx.budget.allow_work(grid.product_cost(&power, size).saturating_mul(bit + 1))?;
            power = grid.product(&power, &power, cx.budget)?;
            if bit < 64 && odd >> bit & 1 == 1 {
                power = grid.product(&kernel, &power, cx.budget)?;
            }
        }
        Ok(power)
    }

    /// Carries a column through every step of a matrix, which is the kernel or its transpose.
    fn by_steps<F: Rounded>(
        &self,
        grid: Grid,
        cx: &Checker,
        matrix: &Matrix,
        column: Vec<F>,
    ) -> Outcome<Vec<F>> {
        let weights = match &self.span {
            &Span::Steps(first) => Weights { first, masses: vec![F::new(grid.one())] },
            Span::Poisson(mean) => poisson::weights(grid, mean, cx.budget)?,
        };
        let cost = grid.cost((matrix.stored() + matrix.size() + 20) as u64);
        let steps = weights.first.saturating_add(weights.masses.len() as u64);
        cx.budget.allow_work(cost.saturating_mul(steps))?;
        let matrix = grid.sparse(cx, matrix)?;
        mixture(grid, &weights, column, |column, next| {
            cx.budget.spend(cost)?;
            grid.step(&matrix, column, next);
            Ok(())
        })
    }
}

/// The sum over k of the weight of k times the result of k steps.
fn mixture<F: Rounded>(
    grid: Grid,
    weights: &Weights<F>,
    mut now: Vec<F>,
    step: impl Fn(&[F], &mut Vec<F>) -> Outcome<()>,
) -> Outcome<Vec<F>> {
    let (mut next, mut sums) = (now.clone(), vec![F::Sum::default(); now.len()]);
    for (place, weight) in weights.masses.iter().enumerate() {
        for _ in 0..if place == 0 { weights.first } else { 1 } {
            step(&now, &mut next)?;
            std::mem::swap(&mut now, &mut next);
        }
        sums.iter_mut().zip(&now).for_each(|(sum, x)| F::add_product(sum, weight, x));
    }
    Ok(sums.into_iter().map(|sum| F::from_sum(sum, grid.places)).collect())
}

/// Each entry is brought into [0, 1].
pub fn column<F: Rounded>(grid: Grid, cx: &Checker, vector: &Vector) -> Outcome<Vec<F>> {
    let pool: Vec<F> = grid.below(cx, vector.pool(), vector.scale())?;
    cx.budget.spend(50 * vector.len() as u64)?;
    cx.budget.allow_bytes(grid.bytes(4 * vector.len() as u64))?;
    Ok(vector.ids().iter().map(|&id| pool[id as usize].clone()).collect())
}

fn whole_number<F: Rounded>(entry: &F) -> Scalar {
    IBig::from(entry.units()).into()
}

fn vector<F: Rounded>(grid: Grid, entries: &[F]) -> Vector {
    let weights = Vector::from_ids(
        (0..entries.len() as u32).collect(),
        entries.iter().map(whole_number).collect(),
    );
    weights.expect("each entry has its weight").scaled(&grid.unit())
}

fn forward<F: Rounded>(
    grid: Grid,
    of: &Passage,
    cx: &Checker,
    low: &Vector,
) -> Outcome<VectorBounds> {
    let start = column::<F>(grid, cx, low)?;
    let end = match of.squaring_is_cheaper() {
        true => grid.product(&[start], &of.rows(grid, cx)?, cx.budget)?.remove(0),
        false => of.by_steps(grid, cx, &of.kernel.transpose(), start)?,
    };
    Ok(VectorBounds::with_spread(vector(grid, &end), Scalar::ratio(grid.lost(&end), grid.one())))
}

fn backward<F: Rounded>(
    grid: Grid,
    of: &Passage,
    cx: &Checker,
    sides: &[Vector; 2],
) -> Outcome<[Vector; 2]> {
    let rows = of.squaring_is_cheaper().then(|| of.rows::<F>(grid, cx)).transpose()?;
    let mean = |values: &Vector| -> Outcome<Vector> {
        let values = column::<F>(grid, cx, values)?;
        let means = match &rows {
            Some(rows) => {
                let values: Vec<_> = values.into_iter().map(|value| vec![value]).collect();
                grid.product(rows, &values, cx.budget)?.concat()
            }
            None => of.by_steps(grid, cx, &of.kernel, values)?,
        };
        Ok(vector(grid, &means))
    };
    Ok([mean(&sides[0])?, mean(&sides[1])?])
}

fn whole<F: Rounded>(grid: Grid, of: &Passage, cx: &Checker) -> Outcome<MatrixBounds> {
    let entries = (of.kernel.size() as u64).pow(2);
    cx.budget.allow_transitions(entries)?;
    cx.budget.allow_bytes(entries.saturating_mul(200 + grid.places / 4))?;
    let rows = of.rows::<F>(grid, cx)?;
    cx.budget.spend(entries.saturating_mul(grid.unit().cost()))?;
    let mut centre = MatrixBuilder::default();
    for row in &rows {
        (0..).zip(row).for_each(|(to, x)| centre.push(to, Scalar::ratio(x.units(), grid.one())));
        centre.end_row();
    }
    let lost: UBig = rows.iter().map(|row| grid.lost(row)).max().unwrap_or_default();
    Ok(MatrixBounds { centre: centre.finish(), radius: Scalar::ratio(lost, grid.one()) })
}
