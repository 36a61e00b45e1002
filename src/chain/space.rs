//! Finite state spaces, whose states are ranked without being listed.

use super::{State, Value};
use crate::limits::{Budget, Exceeded};
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

/// A finite set with an order. Products and permutations run with the last place fastest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Listed(IndexSet<Value, FxBuildHasher>),
    /// `len` integers from `first` on.
    Range {
        first: i64,
        len: u64,
    },
    /// Sequences with one item from each factor.
    Product(Vec<Shape>),
    /// Sequences that hold each item of a set once.
    Permutations(Box<Shape>),
}

impl Shape {
    /// How many values this holds; `u64::MAX` stands for that many or more.
    pub fn count(&self) -> u64 {
        match self {
            Self::Listed(values) => values.len() as u64,
            Self::Range { len, .. } => *len,
            Self::Product(factors) => factors.iter().map(Self::count).fold(1, u64::saturating_mul),
            Self::Permutations(items) => (1..=items.count().min(21)).fold(1, u64::saturating_mul),
        }
    }

    fn mixes_kinds(&self) -> bool {
        match self {
            Self::Listed(values) => !values.iter().map(Value::kind).all_equal(),
            Self::Range { .. } => false,
            Self::Product(factors) => factors.iter().any(Self::mixes_kinds),
            Self::Permutations(items) => items.mixes_kinds(),
        }
    }

    fn holds_sets(&self) -> bool {
        match self {
            Self::Listed(values) => values.iter().any(Value::holds_set),
            Self::Range { .. } => false,
            Self::Product(factors) => factors.iter().any(Self::holds_sets),
            Self::Permutations(items) => items.holds_sets(),
        }
    }

    /// The value at a rank below [`Shape::count`].
    pub fn value(&self, mut rank: u64) -> Value {
        match self {
            Self::Listed(values) => values[rank as usize].clone(),
            Self::Range { first, .. } => Value::Number(crate::number::Scalar::ratio(
                i128::from(*first) + i128::from(rank),
                1,
            )),
            Self::Product(factors) => {
                let digits = factors.iter().rev().map(|factor| {
                    let digit = rank % factor.count();
                    rank /= factor.count();
                    factor.value(digit)
                });
                Value::Sequence(digits.collect::<Vec<_>>().into_iter().rev().collect())
            }
            Self::Permutations(items) => {
                let (mut unused, mut block): (Vec<_>, _) =
                    ((0..items.count()).collect(), self.count());
                let next = |left| {
                    block /= left;
                    items.value(unused.remove((rank / block % left) as usize))
                };
                Value::Sequence((1..=items.count()).rev().map(next).collect())
            }
        }
    }

    pub fn rank(&self, value: &Value) -> Option<u64> {
        match (self, value) {
            (Self::Listed(values), _) => values.get_index_of(value).map(|rank| rank as u64),
            (Self::Range { first, len }, Value::Number(number)) => {
                u64::try_from(number.as_i64()?.checked_sub(*first)?).ok().filter(|rank| rank < len)
            }
            (Self::Product(factors), Value::Sequence(items)) if items.len() == factors.len() => {
                factors.iter().zip(items.iter()).try_fold(0u64, |rank, (factor, item)| {
                    rank.checked_mul(factor.count())?.checked_add(factor.rank(item)?)
                })
            }
            (Self::Permutations(set), Value::Sequence(items))
                if items.len() as u64 == set.count() =>
            {
                let mut unused: Vec<_> = (0..set.count()).collect();
                items.iter().try_fold(0u64, |rank, item| {
                    let (left, digit) =
                        (unused.len(), unused.binary_search(&set.rank(item)?).ok()?);
                    unused.remove(digit);
                    rank.checked_mul(left as u64)?.checked_add(digit as u64)
                })
            }
            _ => None,
        }
    }
}

/// The states of a chain: a shape, or some of its values in any order. Its sets are canonical.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateSpace {
    shape: Shape,
    kept: Option<Vec<u64>>,
    /// The states by rising rank, unless that is their own order.
    by_rank: Option<Vec<(u64, State)>>,
    len: usize,
    mixes_kinds: bool,
    holds_sets: bool,
    is_reached: bool,
}

impl StateSpace {
    pub fn new(shape: Shape, budget: &Budget) -> Result<Self, Exceeded> {
        budget.allow_states(shape.count())?;
        Ok(Self::whole(shape))
    }

    fn whole(shape: Shape) -> Self {
        Self {
            len: shape.count() as usize,
            mixes_kinds: shape.mixes_kinds(),
            holds_sets: shape.holds_sets(),
            shape,
            kept: None,
            by_rank: None,
            is_reached: false,
        }
    }

    /// The values of `shape` at the given ranks; `None` if one is repeated or lies outside it.
    pub fn filtered(
        shape: Shape,
        kept: Vec<u64>,
        budget: &Budget,
    ) -> Result<Option<Self>, Exceeded> {
        budget.allow_states(kept.len() as u64)?;
        let count = shape.count();
        if count == u64::MAX {
            return Err(Exceeded::States(budget.limits().states));
        }
        let by_rank: Option<Vec<_>> = (!kept.is_sorted_by(|a, b| a < b))
            .then(|| kept.iter().copied().zip(0..).sorted_unstable_by_key(|own| own.0).collect());
        let is_sound = kept.iter().all(|&rank| rank < count)
            && by_rank.iter().all(|sorted| sorted.is_sorted_by(|a, b| a.0 < b.0));
        Ok(is_sound.then(|| Self {
            len: kept.len(),
            kept: Some(kept),
            by_rank,
            ..Self::whole(shape)
        }))
    }

    /// Notes that these are the states that can be reached from the first. No proof rests on it.
    pub fn reached(self) -> Self {
        Self { is_reached: true, ..self }
    }

    pub fn is_reached(&self) -> bool {
        self.is_reached
    }

    pub fn holds_sets(&self) -> bool {
        self.holds_sets
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Whether some list of states holds both names and numbers, so that comparing them is no slip.
    pub fn mixes_kinds(&self) -> bool {
        self.mixes_kinds
    }

    /// Under `where`, each state's rank in the shape.
    pub fn kept(&self) -> Option<&[u64]> {
        self.kept.as_deref()
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn states(&self) -> std::ops::Range<State> {
        0..self.len as State
    }

    /// A state's rank in the shape.
    #[inline]
    pub fn shape_rank(&self, state: State) -> u64 {
        self.kept.as_ref().map_or(state.into(), |kept| kept[state as usize])
    }

    /// The state at a rank of the shape, unless `where` drops it.
    #[inline]
    pub fn at_shape_rank(&self, rank: u64) -> Option<State> {
        match (&self.kept, &self.by_rank) {
            (None, _) => Some(rank as State),
            (Some(kept), None) => kept.binary_search(&rank).ok().map(|state| state as State),
            (_, Some(sorted)) => {
                Some(sorted[sorted.binary_search_by_key(&rank, |own| own.0).ok()?].1)
            }
        }
    }

    pub fn value(&self, state: State) -> Value {
        self.shape.value(self.shape_rank(state))
    }

    pub fn state(&self, value: &Value) -> Option<State> {
        let canonical = self.holds_sets.then(|| value.canonical());
        self.at_shape_rank(self.shape.rank(canonical.as_ref().unwrap_or(value))?)
    }
}

/// The space of a file that has not declared its states yet.
impl Default for StateSpace {
    fn default() -> Self {
        Self::whole(Shape::Range { first: 0, len: 0 })
    }
}
