//! Every kind of value that a spec can name.

use super::bounds::{Bounds, Kind};
use super::countable::Countable;
use super::sizes::AllSizes;
use super::{Matrix, Vector};
use crate::number::Scalar;
use itertools::Itertools;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

/// `==` compares how values are stored; the language's equality is a proof rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Number(Scalar),
    Infinity,
    MinusInfinity,
    Truth(bool),
    /// A named state, or a named part of one.
    Name(Arc<str>),
    Sequence(Arc<[Value]>),
    /// Distinct items, in the order written.
    Set(Arc<[Value]>),
    Vector(Arc<Vector>),
    Matrix(Arc<Matrix>),
    Table(Arc<Table>),
    Countable(Arc<Countable>),
    AllSizes(Arc<AllSizes>),
    /// Stands for a value that depends on the path of a chain, and so is not known.
    Random,
    /// Stands for a value that is known only by bounds, if those have been needed.
    Bounded(Kind, Option<Arc<Bounds>>),
}

/// A vector or matrix over the states, some of whose entries are infinite.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Table {
    /// The length of a row, if this is a matrix.
    pub columns: Option<usize>,
    /// Row by row; `None` is infinity.
    pub entries: Vec<Option<Scalar>>,
}

impl Value {
    /// What this is, for messages.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Infinity => "infinity",
            Self::MinusInfinity => "minus infinity",
            Self::Random => "a random value",
            Self::Bounded(kind, _) => match kind.dimensions() {
                Some(0) => "a number",
                Some(1) => "a vector",
                _ => "a matrix",
            },
            Self::Truth(_) => "a true-or-false value",
            Self::Name(_) => "a name",
            Self::Sequence(_) => "a sequence",
            Self::Set(_) => "a set",
            Self::Vector(_) => "a vector",
            Self::Matrix(_) => "a matrix",
            Self::Table(table) if table.columns.is_some() => "a matrix with infinite entries",
            Self::Table(_) => "a vector with infinite entries",
            Self::Countable(countable) => match **countable {
                Countable::Rows(_) => "a countable matrix",
                Countable::Masses(_) | Countable::Distribution { .. } => "a countable vector",
                Countable::States { .. } => "an infinite set",
                Countable::Unsummed { .. } => "a sum with no closed form",
            },
            Self::AllSizes(own) if own.rows().is_some() => "a matrix for every size",
            Self::AllSizes(_) => "a vector for every size",
        }
    }

    pub fn infinity(positive: bool) -> Self {
        if positive { Self::Infinity } else { Self::MinusInfinity }
    }

    /// Whether this is positive, if it is infinite.
    pub fn infinite_sign(&self) -> Option<bool> {
        matches!(self, Self::Infinity | Self::MinusInfinity).then(|| *self == Self::Infinity)
    }

    pub fn as_number(&self) -> Option<&Scalar> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The items of a sequence or set, the entries of a vector, or the rows of a matrix.
    pub fn items(&self) -> Option<Arc<[Value]>> {
        let entry = |entry: &Option<Scalar>| Self::from(entry.clone());
        Some(match self {
            Self::Sequence(items) | Self::Set(items) => items.clone(),
            Self::Vector(vector) => vector.entries().into_iter().map(Self::Number).collect(),
            Self::Matrix(matrix) => matrix
                .states()
                .map(|i| {
                    Self::Sequence(matrix.dense_row(i).into_iter().map(Self::Number).collect())
                })
                .collect(),
            Self::Table(table) => match table.columns {
                None => table.entries.iter().map(entry).collect(),
                Some(columns) => (table.entries.chunks(columns))
                    .map(|row| Self::Sequence(row.iter().map(entry).collect()))
                    .collect(),
            },
            _ => return None,
        })
    }

    /// The canonical order: numbers by size, names by spelling, sequences and sets item by item.
    /// It is total on values with no formula in them whose sets are [canonical](Self::canonical).
    pub fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(x), Self::Number(y)) => match (x.is_symbolic(), y.is_symbolic()) {
                (false, false) => x.compare(y).unwrap_or(Ordering::Equal),
                (x, y) => x.cmp(&y),
            },
            (Self::Name(x), Self::Name(y)) => x.cmp(y),
            (Self::Truth(x), Self::Truth(y)) => x.cmp(y),
            (Self::Sequence(x), Self::Sequence(y)) | (Self::Set(x), Self::Set(y)) => {
                let mut places = x.iter().zip(y.iter()).map(|(x, y)| x.order(y));
                places.find(|order| order.is_ne()).unwrap_or(x.len().cmp(&y.len()))
            }
            _ => self.kind().cmp(other.kind()),
        }
    }

    /// The same value, with the items of each set in [order](Self::order).
    pub fn canonical(&self) -> Self {
        match self {
            Self::Set(items) => {
                Self::Set(items.iter().map(Self::canonical).sorted_by(Self::order).collect())
            }
            Self::Sequence(items) => Self::Sequence(items.iter().map(Self::canonical).collect()),
            _ => self.clone(),
        }
    }

    /// Whether this is a set, or a sequence with one somewhere in it.
    pub fn holds_set(&self) -> bool {
        matches!(self, Self::Set(_))
            || matches!(self, Self::Sequence(items) if items.iter().any(Self::holds_set))
    }

    /// How many sequences and sets enclose the innermost item.
    pub fn depth(&self) -> usize {
        match self {
            Self::Sequence(items) | Self::Set(items) => {
                1 + items.iter().map(Self::depth).max().unwrap_or(0)
            }
            _ => 0,
        }
    }

    /// Roughly the memory that this value takes.
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Number(number) => number.bytes(),
            Self::Sequence(items) | Self::Set(items) => {
                40 + items.iter().map(Self::bytes).sum::<u64>()
            }
            Self::Vector(vector) => vector.bytes(),
            Self::Matrix(matrix) => matrix.bytes(),
            Self::Table(table) => {
                table.entries.iter().map(|e| e.as_ref().map_or(24, Scalar::bytes)).sum()
            }
            Self::AllSizes(own) => own.formulas().map(|x| 48 + x.bytes()).sum(),
            Self::Countable(countable) => countable.formulas().map(|x| 48 + x.bytes()).sum(),
            Self::Bounded(_, bounds) => 24 + bounds.as_deref().map_or(0, Bounds::bytes),
            Self::Infinity
            | Self::MinusInfinity
            | Self::Random
            | Self::Truth(_)
            | Self::Name(_) => 24,
        }
    }
}

impl From<Scalar> for Value {
    fn from(number: Scalar) -> Self {
        Self::Number(number)
    }
}

/// `None` is infinity.
impl From<Option<Scalar>> for Value {
    fn from(number: Option<Scalar>) -> Self {
        number.map_or(Self::Infinity, Self::Number)
    }
}

impl From<i64> for Value {
    fn from(integer: i64) -> Self {
        Self::Number(integer.into())
    }
}

impl From<Vector> for Value {
    fn from(vector: Vector) -> Self {
        Self::Vector(Arc::new(vector))
    }
}

impl From<Matrix> for Value {
    fn from(matrix: Matrix) -> Self {
        Self::Matrix(Arc::new(matrix))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = || self.items().unwrap_or_default().iter().join(", ");
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Infinity => f.write_str("infinity"),
            Self::MinusInfinity => f.write_str("-infinity"),
            Self::Truth(truth) => truth.fmt(f),
            Self::Name(name) => f.write_str(name),
            Self::Countable(_) | Self::AllSizes(_) | Self::Random | Self::Bounded(..) => {
                f.write_str(self.kind())
            }
            Self::Sequence(_) => write!(f, "({})", list()),
            Self::Set(_) => write!(f, "{{{}}}", list()),
            Self::Vector(_) | Self::Matrix(_) | Self::Table(_) => write!(f, "[{}]", list()),
        }
    }
}
