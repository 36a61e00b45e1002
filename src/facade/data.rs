//! Values and chains as plain data.

use super::{Checked, Error, Job, Source, codes};
use crate::chain::bounds::Bounds;
use crate::chain::{self, Matrix, Shape, State, StateSpace};
use crate::derivation::Term;
use crate::limits::Exceeded;
use crate::number::Interval;
use crate::number::{IBig, Scalar};
use crate::{eval, syntax};
use itertools::Itertools;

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

/// States and the kernel `K` on them. It is checked as a table is: for its invariant distributions
/// and for detailed balance.
#[derive(Clone, Debug)]
pub struct Chain {
    states: Shape,
    /// By row, and then by column.
    entries: Vec<(State, State, Scalar)>,
}

impl Chain {
    /// From the names of the states, and a row for each.
    pub fn dense<S: ToString>(
        states: &[S],
        rows: &[impl AsRef<[Fraction]>],
    ) -> Result<Self, Error> {
        let size = states.len();
        if rows.len() != size || rows.iter().any(|row| row.as_ref().len() != size) {
            return Err(Error::new(format!(
                "the matrix must be {size} by {size}, like the states"
            )));
        }
        let rows = rows.iter().map(|row| row.as_ref().iter().enumerate()).enumerate();
        Self::sparse(states, rows.flat_map(|(i, row)| row.map(move |(j, x)| (i, j, x.clone()))))
    }

    /// From the names of the states, and `(from, to, probability)` with states counted from 0.
    pub fn sparse<S: ToString>(
        states: &[S],
        entries: impl IntoIterator<Item = (usize, usize, Fraction)>,
    ) -> Result<Self, Error> {
        let state = |name: String| match name.parse::<i64>() {
            Ok(integer) if integer.to_string() == name => integer.into(),
            _ => chain::Value::Name(syntax::normal_form(&name).into()),
        };
        let size = states.len();
        let states = Shape::Listed(states.iter().map(S::to_string).map(state).collect());
        if size == 0 || states.count() != size as u64 {
            return Err(Error::new(
                "a chain needs one or more states, each with a name of its own",
            ));
        }
        let entry = |(from, to, x): (usize, usize, Fraction)| match x.into_raw() {
            _ if from.max(to) >= size => {
                Err(format!("entry ({from}, {to}) is beyond the {size} states"))
            }
            (_, below) if below == IBig::ZERO => Err(format!("entry ({from}, {to}) divides by 0")),
            (above, below) => Ok((from as State, to as State, Scalar::ratio(above, below))),
        };
        let mut entries: Vec<_> =
            entries.into_iter().map(entry).try_collect().map_err(Error::new)?;
        entries.sort_by_key(|&(from, to, _)| (from, to));
        let places = entries.iter().map(|&(from, to, _)| (from, to));
        match places.tuple_windows().find(|(one, next)| one == next) {
            Some((place, _)) => Err(Error::new(format!("entry {place:?} is given twice"))),
            None => Ok(Self { states, entries }),
        }
    }

    pub(super) fn check(self, Job { options, budget }: &Job) -> Checked {
        let start = |state| self.entries.partition_point(|entry| entry.0 < state);
        let analysed = StateSpace::new(self.states, budget).and_then(|space| {
            let kernel = Matrix::from_rows(space.len(), budget, |state, row| {
                let entries = self.entries[start(state)..start(state + 1)].iter();
                entries.for_each(|(_, to, x)| row.push(*to, x.clone()));
                Ok::<_, Exceeded>(())
            })?;
            Ok(Checked::of(eval::analyse(
                String::new(),
                space,
                (kernel, eval::Entries::Probabilities),
                None,
                options,
                budget,
            )))
        });
        analysed.unwrap_or_else(|limit| Checked::refused(codes::named("limit"), Error::new(limit)))
    }
}

impl From<Chain> for Source<'_> {
    fn from(chain: Chain) -> Self {
        Self::Chain(chain)
    }
}
