//! Values as plain data.

use crate::chain;
use crate::chain::bounds::Bounds;
use crate::derivation::Term;
use crate::limits::Budget;
use crate::number::{IBig, Interval, Scalar};
use crate::solve::parameters::{Root, Spectrum};

/// An exact number. `"3/8".parse()` makes one, as does `Fraction::new(3.into(), 8.into())`.
pub type Fraction = num_rational::Ratio<IBig>;

/// A matrix with more cells than this, mostly 0, is given by its entries.
const MOST_CELLS: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    Number(Fraction),
    Infinity,
    MinusInfinity,
    Truth(bool),
    /// A named state, or a named part of one.
    Name(String),
    /// A vector, sequence or set in order, or the rows of a matrix.
    List(Vec<Value>),
    /// The row, column and value of each entry that is not 0, for a matrix with over 1,024 rows
    /// that is mostly 0.
    Sparse(Vec<(usize, usize, Value)>),
    /// What depends on a parameter, or on the state of a countable space.
    Formula(String),
    /// Proved bounds, the lower first, on a number that has no closed form.
    Between(Fraction, Fraction),
}

impl Value {
    pub(super) fn of(value: &chain::Value) -> Self {
        use chain::Value::*;
        match value {
            Number(x) => x.to_ratio().map_or_else(|| Self::Formula(x.to_string()), Self::Number),
            Infinity => Self::Infinity,
            MinusInfinity => Self::MinusInfinity,
            Truth(truth) => Self::Truth(*truth),
            Name(name) => Self::Name(name.to_string()),
            crate::chain::Value::AllSizes(own) => {
                Self::Formula(Term::from_all_sizes(own).to_string())
            }
            Countable(countable) => Self::Formula(Term::from_countable(countable).to_string()),
            Bounded(_, Some(bounds)) => Self::between(bounds),
            Matrix(matrix)
                if matrix.size().saturating_pow(2) > MOST_CELLS.max(4 * matrix.stored()) =>
            {
                let entry =
                    |i, (j, x): (_, &Scalar)| (i as usize, j as usize, Self::of(&x.clone().into()));
                Self::Sparse(
                    matrix.states().flat_map(|i| matrix.row(i).map(move |x| entry(i, x))).collect(),
                )
            }
            list => Self::List(list.items().unwrap_or_default().iter().map(Self::of).collect()),
        }
    }

    /// From the coefficients of a polynomial. A root with no exact real value is given as it prints.
    pub(super) fn roots(coefficients: &chain::Value) -> Self {
        let (items, budget) = (coefficients.items().unwrap_or_default(), Budget::default());
        let numbers: Vec<_> = items.iter().filter_map(chain::Value::as_number).cloned().collect();
        let root = |root| match root {
            Root::Exact(exact) => Self::of(&exact.into()),
            other => Self::Formula(other.to_string()),
        };
        let roots = Spectrum::of(&numbers).with_quadratics(&budget).all_roots(&budget);
        Self::List(roots.into_iter().map(root).collect())
    }

    fn between(bounds: &Bounds) -> Self {
        let ends = |interval: Interval| match [interval.lo(), interval.hi()].map(Scalar::to_ratio) {
            [Some(lo), Some(hi)] => Self::Between(lo, hi),
            _ => unreachable!("the ends of an interval are numbers"),
        };
        match bounds {
            Bounds::Number(interval) => ends(interval.clone()),
            Bounds::Vector(x) => Self::List(x.centre.states().map(|i| ends(x.get(i))).collect()),
            Bounds::Matrix(x) => {
                let row = |i| Self::List(x.centre.states().map(|j| ends(x.get(i, j))).collect());
                Self::List(x.centre.states().map(row).collect())
            }
        }
    }

    pub fn number(&self) -> Option<&Fraction> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    /// The entries of a list of numbers.
    pub fn numbers(&self) -> Option<Vec<Fraction>> {
        let Self::List(items) = self else { return None };
        items.iter().map(|item| item.number().cloned()).collect()
    }
}
