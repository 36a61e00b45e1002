//! Bounds on a number, vector or matrix whose exact value is too long to find, or irrational.

use super::{Matrix, State, Value, Vector};
use crate::number::{Interval, Scalar};

/// What a bounded value is proved to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Number,
    Vector,
    Distribution,
    Matrix,
    Kernel,
    /// Hitting times, some of which are infinite. The bounds there are 0, and mean nothing.
    Times,
    /// A chain whose invariant distributions have not been solved for.
    LongRun,
    /// A sequence with a bounded item.
    List,
}

impl Kind {
    /// 0 for a number, 1 for a vector and 2 for a matrix.
    pub fn dimensions(self) -> Option<usize> {
        match self {
            Self::Number => Some(0),
            Self::Vector | Self::Distribution => Some(1),
            Self::Matrix | Self::Kernel => Some(2),
            Self::Times | Self::LongRun | Self::List => None,
        }
    }
}

/// None of the numbers in it is a formula.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Bounds {
    Number(Interval),
    Vector(VectorBounds),
    Matrix(MatrixBounds),
}

/// Each entry is within its radius of its centre.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VectorBounds {
    pub centre: Vector,
    /// Neither its weights nor its scale are negative.
    pub radius: Vector,
    /// A bound on the sum of the distances, if one is known.
    pub spread: Option<Scalar>,
}

/// Every entry is within the one radius of its centre.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MatrixBounds {
    pub centre: Matrix,
    pub radius: Scalar,
}

impl VectorBounds {
    /// Each entry is within this radius.
    pub fn uniform(centre: Vector, radius: Scalar) -> Self {
        Self { radius: Vector::constant(centre.len(), radius), centre, spread: None }
    }

    /// The distances sum to at most this.
    pub fn with_spread(centre: Vector, spread: Scalar) -> Self {
        Self { spread: Some(spread.clone()), ..Self::uniform(centre, spread) }
    }

    pub fn get(&self, state: State) -> Interval {
        Interval::around(&self.centre.get(state), &self.radius.get(state))
    }
}

impl MatrixBounds {
    pub fn get(&self, from: State, to: State) -> Interval {
        Interval::around(self.centre.get(from, to), &self.radius)
    }
}

impl Bounds {
    /// The bounds on the entry at these states; on the number itself if there are none.
    pub fn at(&self, states: &[State]) -> Option<Interval> {
        match (self, states) {
            (Self::Number(interval), []) => Some(interval.clone()),
            (Self::Vector(vector), &[state]) => Some(vector.get(state)),
            (Self::Matrix(matrix), &[from, to]) => Some(matrix.get(from, to)),
            _ => None,
        }
    }

    /// The states of each entry, row by row.
    pub fn places(&self) -> impl Iterator<Item = Vec<State>> + use<> {
        let (size, dimensions) = match self {
            Self::Number(_) => (1, 0),
            Self::Vector(vector) => (vector.centre.len() as u64, 1),
            Self::Matrix(matrix) => (matrix.centre.size() as u64, 2),
        };
        let digits = move |rank: u64| [rank / size, rank % size].map(|state| state as State);
        (0..size.pow(dimensions)).map(move |rank| digits(rank)[2 - dimensions as usize..].to_vec())
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::Number(interval) => interval.lo().bytes() + interval.hi().bytes(),
            Self::Vector(vector) => vector.centre.bytes() + vector.radius.bytes(),
            Self::Matrix(matrix) => matrix.centre.bytes() + matrix.radius.bytes(),
        }
    }
}

impl Value {
    /// Whether this, or an item of it, is known only by bounds.
    pub fn is_bounded(&self) -> bool {
        match self {
            Self::Sequence(items) => items.iter().any(Self::is_bounded),
            _ => matches!(self, Self::Bounded(..)),
        }
    }

    pub fn as_bounds(&self) -> Option<&Bounds> {
        if let Self::Bounded(_, bounds) = self { bounds.as_deref() } else { None }
    }
}
