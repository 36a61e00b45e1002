//! The system x = b + Q·x, or x = b + x·Q, where Q is a kernel kept to states that it can leave.

use super::{Side, Solution, integer, lumping};
use crate::chain::{Matrix, MatrixBuilder, State};
use crate::limits::{Budget, Exceeded};
use crate::number::{Scalar, whole_multiples};

/// Up to this many unknowns, plain elimination is the fastest way.
const SMALL: usize = 5;

pub struct Block<'a> {
    pub kernel: &'a Matrix,
    /// Rising.
    pub states: &'a [State],
    /// For each of `states`, its place among them. Other states may have any value.
    pub places: &'a [u32],
}

impl Block<'_> {
    pub fn place(&self, state: State) -> Option<u32> {
        let place = self.places[state as usize];
        (self.states.get(place as usize) == Some(&state)).then_some(place)
    }

    /// The moves from a state into the block, by place.
    pub fn row(&self, state: State) -> impl Iterator<Item = (u32, &Scalar)> + Clone {
        self.kernel.row(state).filter_map(|(to, entry)| Some((self.place(to)?, entry)))
    }

    pub fn solve(
        &self,
        side: Side,
        sources: Vec<Vec<Scalar>>,
        budget: &Budget,
    ) -> Result<Vec<Solution>, Exceeded> {
        if self.states.len() <= SMALL {
            return self.eliminate(side, sources, budget);
        }
        // With A = D·(I − Q), the systems are A·x = D·b, and y·A = b for x = y·D.
        let (matrix, scales) = self.integers(budget)?;
        let scaled = |values: &[Scalar]| -> Vec<_> {
            values.iter().zip(&scales).map(|(value, scale)| value * scale).collect()
        };
        let (mut integers, mut denominators) = (Vec::new(), Vec::new());
        for source in sources {
            let source = if side == Side::Column { scaled(&source) } else { source };
            let (whole, denominator) = whole_multiples(source.iter(), budget)?;
            integers.push(whole.iter().map(integer).collect());
            denominators.push(denominator);
        }
        let matrix = if side == Side::Column { matrix } else { matrix.transpose() };
        let solutions = lumping::solve(matrix, integers, budget)?.into_iter().zip(denominators);
        let rescale = |(Solution { numerators, denominator }, factor)| Solution {
            numerators: if side == Side::Column { numerators } else { scaled(&numerators) },
            denominator: denominator * factor,
        };
        Ok(solutions.map(rescale).collect())
    }

    /// D·(I − Q), and the diagonal of the least D that makes it whole.
    fn integers(&self, budget: &Budget) -> Result<(Matrix, Vec<Scalar>), Exceeded> {
        let mut matrix = MatrixBuilder::default();
        let mut scales = Vec::with_capacity(self.states.len());
        for (&state, place) in self.states.iter().zip(0..) {
            let (whole, scale) = whole_multiples(self.row(state).map(|(_, entry)| entry), budget)?;
            let mut diagonal = Some(scale.clone());
            for ((column, _), entry) in self.row(state).zip(whole) {
                if let Some(scale) = diagonal.take_if(|_| column >= place) {
                    matrix.push(place, scale);
                }
                matrix.push(column, -&entry);
            }
            if let Some(scale) = diagonal {
                matrix.push(place, scale);
            }
            matrix.end_row();
            budget.allow_bytes(3 * matrix.bytes())?;
            scales.push(scale);
        }
        Ok((matrix.finish(), scales))
    }

    /// Gauss–Jordan elimination on fractions. Every pivot is positive.
    fn eliminate(
        &self,
        side: Side,
        sources: Vec<Vec<Scalar>>,
        budget: &Budget,
    ) -> Result<Vec<Solution>, Exceeded> {
        let size = self.states.len();
        let equation = |i: usize| -> Vec<_> {
            let coefficient = |j: usize| {
                let (from, to) = side.choose((i, j), (j, i));
                let identity = Scalar::from(i64::from(i == j));
                &identity - self.kernel.get(self.states[from], self.states[to])
            };
            (0..size).map(coefficient).chain(sources.iter().map(|b| b[i].clone())).collect()
        };
        let mut rows: Vec<_> = (0..size).map(equation).collect();
        for k in 0..size {
            let mut pivot_row = std::mem::take(&mut rows[k]);
            let inverse = pivot_row[k].reciprocal().expect("the block can be left");
            for entry in &mut pivot_row[k + 1..] {
                budget.spend(entry.cost_with(&inverse))?;
                *entry = &*entry * &inverse;
                budget.allow_bits(entry.bits())?;
            }
            for row in rows.iter_mut().filter(|row| row.get(k).is_some_and(|x| !x.is_zero())) {
                for j in k + 1..row.len() {
                    budget.spend(row[j].cost() + pivot_row[j].cost())?;
                    row[j] = &row[j] - &(&row[k] * &pivot_row[j]);
                }
            }
            rows[k] = pivot_row;
        }
        let solution = |j: usize| Solution {
            numerators: rows.iter().map(|row: &Vec<Scalar>| row[size + j].clone()).collect(),
            denominator: Scalar::ONE,
        };
        Ok((0..sources.len()).map(solution).collect())
    }
}
