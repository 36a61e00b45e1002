//! What an expression comes to.

use super::Packed;
use crate::chain::{Shape, Value};
use crate::number::{Scalar, Signs};
use crate::proof::Node;
use smallvec::SmallVec;
use std::sync::Arc;

/// A value, or a step of the log that stands for one. Small values do not allocate.
#[derive(Clone, Debug)]
pub enum Datum {
    /// Never `i64::MIN`.
    Integer(i64),
    /// Any number that [`Datum::Integer`] cannot hold.
    Number(Scalar),
    Infinity,
    Truth(bool),
    Name(Arc<str>),
    /// A sequence of the letters that states are made of.
    Packed(Packed),
    /// Any sequence. Its items may be steps.
    List(Arc<List>),
    /// The set of `len` integers from `first` on.
    Range {
        first: i64,
        len: u64,
    },
    Set(Arc<Set>),
    /// The set of all states.
    States,
    Held(Arc<Held>),
    Step(Node),
}

pub type Items = SmallVec<[Datum; 3]>;

#[derive(Debug)]
pub struct List {
    pub items: Items,
    pub extent: Extent,
}

/// A finite set with an order. A product or a set of permutations is never listed, so it may be of
/// any size.
#[derive(Debug)]
pub struct Set {
    pub shape: Shape,
    /// The items of a listed shape, ready to use.
    pub listed: Vec<Datum>,
    pub extent: Extent,
}

/// A place from 1 to `len`, as an offset from 0.
#[inline]
pub fn offset(place: i64, len: usize) -> Option<usize> {
    ((place as u64).wrapping_sub(1) < len as u64).then(|| place as usize - 1)
}

/// A value that only the core works with, such as a vector or matrix, with the step that made it, if there is one.
#[derive(Debug)]
pub struct Held {
    pub value: Value,
    pub node: Option<Node>,
}

/// How large a value is when written out. Shared parts make that far more than its memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    pub size: u64,
    pub depth: usize,
    /// Whether some part of it is a step.
    pub logged: bool,
    /// Whether some part of it is a vector or matrix.
    pub tabular: bool,
}

impl Extent {
    /// The extent of a collection of these items.
    pub fn around(items: &[Datum]) -> Self {
        let empty = Self { size: 1, depth: 1, ..Self::default() };
        items.iter().map(Datum::extent).fold(empty, |whole, item| Self {
            size: whole.size.saturating_add(item.size),
            depth: whole.depth.max(item.depth + 1),
            logged: whole.logged || item.logged,
            tabular: whole.tabular || item.tabular,
        })
    }
}

impl Datum {
    pub const ZERO: Self = Self::Integer(0);

    /// What a name of a program holds until it is set. No expression has this value.
    pub fn unset() -> Self {
        Self::Range { first: i64::MIN, len: 0 }
    }

    pub fn is_unset(&self) -> bool {
        matches!(self, Self::Range { first: i64::MIN, .. })
    }

    /// `None` is an integer that overflowed.
    #[inline]
    pub fn integer(integer: Option<i64>) -> Option<Self> {
        integer.filter(|&integer| integer != i64::MIN).map(Self::Integer)
    }

    #[inline]
    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Self::Integer(integer) => Some((*integer).into()),
            Self::Number(number) => Some(number.clone()),
            _ => None,
        }
    }

    /// Numerator and positive denominator, if this is a number and both fit a machine word.
    #[inline]
    pub fn words(&self) -> Option<(i64, i64)> {
        match self {
            Self::Integer(integer) => Some((*integer, 1)),
            Self::Number(number) => number.as_words(),
            _ => None,
        }
    }

    /// Whether `self − other` has one of these signs; `None` if only the core can tell.
    #[inline(always)]
    pub fn compare(&self, signs: Signs, other: &Self) -> Option<bool> {
        let equality = |same: bool| match signs {
            Signs::Zero => Some(same),
            Signs::NonZero => Some(!same),
            _ => None,
        };
        match (self, other) {
            (Self::Integer(x), Self::Integer(y)) => Some(signs.contains(x.cmp(y))),
            (Self::Packed(x), Self::Packed(y)) => equality(x == y),
            (Self::Name(x), Self::Name(y)) => equality(x == y),
            _ => {
                let ((a, b), (c, d)) = (self.words()?, other.words()?);
                let (x, y) = (i128::from(a) * i128::from(d), i128::from(c) * i128::from(b));
                Some(signs.contains(x.cmp(&y)))
            }
        }
    }

    /// Infinity counts.
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Integer(_) | Self::Number(_) | Self::Infinity)
    }

    pub fn has_step(&self) -> bool {
        self.extent().logged
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::Packed(_) | Self::List(_))
    }

    pub fn is_set(&self) -> bool {
        matches!(self, Self::Range { .. } | Self::Set(_) | Self::States)
    }

    /// A set that is not listed counts as one item here; it is measured if it is ever written out.
    pub fn extent(&self) -> Extent {
        match self {
            Self::List(list) => list.extent,
            Self::Set(set) => set.extent,
            Self::Packed(packed) => {
                Extent { size: 1 + packed.len() as u64, depth: 1, ..Extent::default() }
            }
            _ => Extent {
                size: 1,
                depth: 0,
                logged: matches!(self, Self::Step(_)),
                tabular: matches!(self, Self::Held(_)),
            },
        }
    }
}

impl From<Scalar> for Datum {
    #[inline]
    fn from(number: Scalar) -> Self {
        match number.as_i64() {
            Some(integer) => Self::Integer(integer),
            None => Self::Number(number),
        }
    }
}
