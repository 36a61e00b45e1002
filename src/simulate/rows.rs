//! The rows of a chain: exactly, and rounded down to the words that settle nearly every step.

use super::Place;
use crate::chain::countable::{self, Destination, Moves};
use crate::chain::{Matrix, State, Vector};
use crate::limits::{Budget, Limits};
use crate::number::Scalar;
use crate::number::symbolic::{Polynomial, Variable};

/// A probability in units of 2⁻⁶⁴, rounded down by less than 8 of them.
pub type Rounded = u128;

/// The moves of a chain.
pub trait Rows {
    /// The number of states, if it is finite. They are then numbered from 0.
    fn size(&self) -> Option<usize>;

    /// The moves out of a state, in state order. Their probabilities are positive numbers that
    /// sum to 1.
    fn moves(&self, state: Place) -> Vec<(Place, Scalar)>;

    /// Puts the same moves into an empty row, if it can round them without finding them exactly.
    /// A move may come in parts, and a part may be 0.
    fn round_quickly(&self, _state: Place, _row: &mut Vec<(Place, Rounded)>) -> Option<()> {
        None
    }
}

impl Rows for &Matrix {
    fn size(&self) -> Option<usize> {
        Some(Matrix::size(self))
    }

    fn moves(&self, state: Place) -> Vec<(Place, Scalar)> {
        self.row(state as State).map(|(to, entry)| (to.into(), entry.clone())).collect()
    }
}

/// K*(i, j) = π(j)·K(j, i) / π(i), on the states where an invariant π is positive.
pub struct Reversal<'a> {
    pub transposed: Matrix,
    pub invariant: &'a Vector,
}

impl Rows for Reversal<'_> {
    fn size(&self) -> Option<usize> {
        Some(self.transposed.size())
    }

    fn moves(&self, state: Place) -> Vec<(Place, Scalar)> {
        let (state, weight) = (state as State, |state| self.invariant.weight(state));
        let back =
            |(j, entry): (State, _)| Some((j.into(), (weight(j) * entry).over(weight(state))?));
        self.transposed.row(state).filter_map(back).filter(|(_, p)| !p.is_zero()).collect()
    }
}

/// A countable kernel. A path that drifts keeps meeting new rows, so the formulas of each tail are
/// also kept in a form that is evaluated on machine words.
pub struct Endless<'a> {
    rows: &'a countable::Rows,
    tails: Vec<Option<Vec<(Destination, Quotient)>>>,
}

impl<'a> Endless<'a> {
    pub fn new(rows: &'a countable::Rows) -> Self {
        let quotient = |chance| Quotient::new(chance, &rows.line.variable);
        let tail = |moves: &'a Moves| {
            moves.iter().map(|(&to, chance)| Some((to, quotient(chance)?))).collect()
        };
        Self { rows, tails: rows.tails.iter().map(tail).collect() }
    }
}

impl Rows for Endless<'_> {
    fn size(&self) -> Option<usize> {
        None
    }

    fn moves(&self, state: Place) -> Vec<(Place, Scalar)> {
        self.rows.row(state, &unlimited()).expect("a kernel has every row").into_iter().collect()
    }

    fn round_quickly(&self, state: Place, row: &mut Vec<(Place, Rounded)>) -> Option<()> {
        if self.rows.states().contains(&state) {
            return None;
        }
        for (to, chance) in self.tails[usize::from(state < self.rows.first)].as_ref()? {
            row.push((to.leaving(state), chance.at(state)?));
        }
        row.sort_unstable();
        Some(())
    }
}

/// The number of steps already bounds the work of a path.
pub fn unlimited() -> Budget {
    Budget::new(Limits { work: u64::MAX, bits: u64::MAX, ..Limits::default() })
}

/// A quotient of two polynomials in the state, each as its coefficients by rising degree.
struct Quotient([Vec<i128>; 2]);

impl Quotient {
    fn new(formula: &Scalar, variable: &Variable) -> Option<Self> {
        let words = |polynomial: Polynomial| {
            let word = |part: &Polynomial| i128::try_from(part.as_constant()?).ok();
            polynomial.coefficients(variable).iter().map(word).collect::<Option<_>>()
        };
        let (above, below) = formula.fraction();
        Some(Self([words(above)?, words(below)?]))
    }

    /// `None` if the words overflow, or give no probability.
    fn at(&self, state: Place) -> Option<Rounded> {
        let horner = |sum: i128, &next| sum.checked_mul(state.into())?.checked_add(next);
        let [above, below] = self.0.each_ref().map(|part| part.iter().rev().try_fold(0, horner));
        let (above, below) = (above?, below?);
        let above = u128::try_from(above.checked_mul(below.signum())?).ok()?;
        let below = Some(below.unsigned_abs()).filter(|&below| below >= above.max(1))?;
        // Both are cut to 63 bits, in the directions that make the quotient smaller.
        let cut = 65_u32.saturating_sub(below.leading_zeros());
        Some((above >> cut << 64) / (((below - 1) >> cut) + 1))
    }
}
