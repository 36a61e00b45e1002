//! Solving with the factors: in floats, or with the one half that can cancel done in integers.
//!
//! Within a well that is rarely left, a solution is a huge constant plus differences that floats
//! cannot hold beside it, and a residual is masses that nearly cancel. The chances of a pivot's
//! moves are accurate all the same. So it is enough to apply them to exact differences, and to
//! move mass without losing any.

use super::convert::{times, to_float, to_integer};
use super::factors::Factors;
use crate::number::IBig;

/// One pivot's part of the factors.
struct Row<'a> {
    pivot: usize,
    /// The weights of its moves to the pivots just before it.
    earlier: &'a [f64],
    outflow: f64,
    /// The chances of its moves to the pivots just after it, and to those in `rest`.
    next: &'a [f64],
    beyond: &'a [f64],
    rest: &'a [u32],
    leak: f64,
}

impl Row<'_> {
    fn moves(&self) -> impl Iterator<Item = (usize, f64)> {
        let ends = (self.pivot + 1..).take(self.next.len());
        let ends = ends.chain(self.rest.iter().map(|&pivot| pivot as usize));
        ends.zip(self.next.iter().chain(self.beyond).copied())
    }

    /// Where it most likely goes, unless that is out.
    fn likeliest(&self) -> Option<usize> {
        let best = self.moves().max_by(|a, b| a.1.total_cmp(&b.1));
        best.filter(|best| best.1 > self.leak).map(|best| best.0)
    }
}

impl Factors {
    #[inline]
    fn rows(&self, own: usize) -> impl DoubleEndedIterator<Item = Row<'_>> {
        let (front, rest) = (&self.plan.fronts[own], self.plan.rest(own));
        let (count, size) = (front.pivots.len(), front.size());
        (0..count).map(move |place| {
            let row = &self.values[own][place * (size + 1)..][..=size];
            let (earlier, next, beyond) =
                (&row[..place], &row[place + 1..count], &row[count..size]);
            let pivot = front.pivots.start + place;
            Row { pivot, earlier, outflow: row[place], next, beyond, rest, leak: row[size] }
        })
    }

    fn all_rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> {
        (0..self.values.len()).flat_map(|own| self.rows(own))
    }

    /// Each later pivot that a front touches, with the weights of its moves into the front.
    #[inline]
    fn entering(&self, own: usize) -> impl Iterator<Item = (usize, &[f64])> {
        let front = &self.plan.fronts[own];
        let rows = self.values[own][front.pivots.len() * (front.size() + 1)..]
            .chunks_exact(front.pivots.len());
        self.plan.rest(own).iter().map(|&pivot| pivot as usize).zip(rows)
    }

    fn by_pivot<T: Clone>(&self, by_state: &[T]) -> Vec<T> {
        self.plan.order.iter().map(|&state| by_state[state as usize].clone()).collect()
    }

    fn by_state<T: Clone + Default>(&self, by_pivot: Vec<T>) -> Vec<T> {
        let mut values = vec![T::default(); by_pivot.len()];
        self.plan.order.iter().zip(by_pivot).for_each(|(&state, x)| values[state as usize] = x);
        values
    }

    /// What the chain gains from each pivot until it comes to a later one.
    fn gains(&self, source: &[f64]) -> Vec<f64> {
        let mut x = self.by_pivot(source);
        for (own, front) in self.plan.fronts.iter().enumerate() {
            let first = front.pivots.start;
            for row in self.rows(own) {
                x[row.pivot] =
                    (x[row.pivot] + dot(row.earlier, &x[first..row.pivot])) / row.outflow;
            }
            for (from, weights) in self.entering(own) {
                x[from] += dot(weights, &x[front.pivots.clone()]);
            }
        }
        x
    }

    /// The x with A·x = b.
    pub fn solve(&self, source: &[f64]) -> Vec<f64> {
        let (mut x, mut known) = (self.gains(source), Vec::new());
        for own in (0..self.values.len()).rev() {
            known.clear();
            known.extend(self.plan.rest(own).iter().map(|&pivot| x[pivot as usize]));
            for row in self.rows(own).rev() {
                let next = &x[row.pivot + 1..][..row.next.len()];
                x[row.pivot] += dot(row.next, next) + dot(row.beyond, &known);
            }
        }
        self.by_state(x)
    }

    /// [`Factors::solve`] times 2 to a power, unless floats overflow.
    pub fn solve_closely(&self, source: &[f64], exponent: i64) -> Option<Vec<IBig>> {
        let (gains, mut x) = (self.gains(source), vec![IBig::ZERO; source.len()]);
        for row in self.all_rows().rev() {
            let base = row.likeliest().map_or(IBig::ZERO, |to| x[to].clone());
            let rise = |(to, chance): (usize, f64)| chance * to_float(&(&x[to] - &base), -exponent);
            let change = gains[row.pivot] + row.moves().map(rise).sum::<f64>()
                - row.leak * to_float(&base, -exponent);
            x[row.pivot] = base + to_integer(change.is_finite().then_some(change)?, exponent);
        }
        Some(self.by_state(x))
    }

    /// The v with v·A = b.
    pub fn spread(&self, source: &[f64]) -> Vec<f64> {
        let (mut mass, mut passed) = (self.by_pivot(source), Vec::new());
        for own in 0..self.values.len() {
            let rest = self.plan.rest(own);
            passed.clear();
            passed.resize(rest.len(), 0.0);
            for row in self.rows(own) {
                let held = mass[row.pivot];
                add_multiple(&mut mass[row.pivot + 1..], held, row.next);
                add_multiple(&mut passed, held, row.beyond);
            }
            rest.iter().zip(&passed).for_each(|(&to, more)| mass[to as usize] += more);
        }
        self.visits(mass)
    }

    /// [`Factors::spread`] for integers, over 2 to a power.
    pub fn spread_closely(&self, source: &[IBig], exponent: i64) -> Vec<f64> {
        let mut mass = self.by_pivot(source);
        for row in self.all_rows() {
            let (held, likeliest) = (mass[row.pivot].clone(), row.likeliest());
            let mut left = &held - times(&held, row.leak);
            for (to, chance) in row.moves().filter(|&(to, _)| Some(to) != likeliest) {
                let share = times(&held, chance);
                left -= &share;
                mass[to] += share;
            }
            if let Some(to) = likeliest {
                mass[to] += left;
            }
        }
        self.visits(mass.iter().map(|mass| to_float(mass, -exponent)).collect())
    }

    /// The time spent in each state, from the mass that comes to each pivot before any later one.
    fn visits(&self, mut mass: Vec<f64>) -> Vec<f64> {
        for (own, front) in self.plan.fronts.iter().enumerate().rev() {
            let first = front.pivots.start;
            for (from, weights) in self.entering(own) {
                let time = mass[from];
                add_multiple(&mut mass[first..], time, weights);
            }
            for row in self.rows(own).rev() {
                let time = mass[row.pivot] / row.outflow;
                mass[row.pivot] = time;
                add_multiple(&mut mass[first..], time, row.earlier);
            }
        }
        self.by_state(mass)
    }
}

/// Four sums run side by side, as one would wait on each addition.
#[inline]
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    let ((left, left_end), (right, right_end)) = (left.as_chunks::<4>(), right.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (left, right) in left.iter().zip(right) {
        (0..4).for_each(|lane| sums[lane] += left[lane] * right[lane]);
    }
    let end: f64 = left_end.iter().zip(right_end).map(|(a, b)| a * b).sum();
    (sums[0] + sums[2]) + (sums[1] + sums[3]) + end
}

#[inline]
pub fn add_multiple(sum: &mut [f64], factor: f64, terms: &[f64]) {
    sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}
