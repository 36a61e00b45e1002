//! Between states and their ranks, without building a [`Value`].

use super::{Alphabet, Datum, Extent, Held, Items, List, Packed, Set};
use crate::chain::countable::Line;
use crate::chain::{Shape, State, StateSpace, Value};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

/// A [`Shape`], with its packed parts marked. Both give each value the same rank.
#[derive(Debug)]
enum Layout {
    Range {
        first: i64,
        len: u64,
    },
    /// Packed sequences of this length.
    Words(usize),
    /// Packed sequences that hold each letter once.
    Permutations,
    /// Each factor with its number of values.
    Product(Vec<(Layout, u64)>),
    Other(Shape),
}

/// The states of a file, and the alphabet of its packed sequences.
#[derive(Debug)]
pub struct Space {
    /// Empty until the states are declared.
    pub states: Arc<StateSpace>,
    /// Set, in place of `states`, if the space is countable.
    pub line: Option<Line>,
    pub alphabet: Alphabet,
    layout: Layout,
}

impl Default for Space {
    fn default() -> Self {
        Self::laid_out(StateSpace::default().shape())
    }
}

/// The set that each place of a shape's sequences draws from, and how many places there are.
fn letters(shape: &Shape) -> Option<(&Shape, u64)> {
    match shape {
        Shape::Product(factors) => {
            let first = factors.first()?;
            factors
                .iter()
                .all(|factor| same_order(factor, first))
                .then_some((first, factors.len() as u64))
        }
        Shape::Permutations(items) => Some((items, items.count())),
        _ => None,
    }
}

/// `==` on listed sets ignores their order.
fn same_order(left: &Shape, right: &Shape) -> bool {
    match (left, right) {
        (Shape::Listed(left), Shape::Listed(right)) => left.iter().eq(right),
        (Shape::Range { .. }, _) => left == right,
        _ => false,
    }
}

/// The first letters within a shape that can be packed.
fn packable(shape: &Shape) -> Option<(&Shape, Alphabet)> {
    let own = letters(shape).and_then(|(set, len)| Some((set, Alphabet::new(set, len)?)));
    match shape {
        Shape::Product(factors) if own.is_none() => factors.iter().find_map(packable),
        _ => own,
    }
}

impl Layout {
    fn new(shape: &Shape, alphabet: Option<&Shape>) -> Self {
        let packed = letters(shape).filter(|&(set, len)| {
            alphabet.is_some_and(|alphabet| same_order(set, alphabet))
                && Alphabet::new(set, len).is_some()
        });
        match (shape, packed) {
            (Shape::Product(factors), Some(_)) => Self::Words(factors.len()),
            (Shape::Permutations(_), Some(_)) => Self::Permutations,
            (Shape::Product(factors), None) => Self::Product(
                factors
                    .iter()
                    .map(|factor| (Self::new(factor, alphabet), factor.count()))
                    .collect(),
            ),
            (&Shape::Range { first, len }, _) => Self::Range { first, len },
            _ => Self::Other(shape.clone()),
        }
    }
}

impl Space {
    /// A space for values of this shape. Its `states` are set once a `where` has chosen them.
    pub fn laid_out(shape: &Shape) -> Self {
        let (letters, alphabet) = packable(shape).unzip();
        let layout = Layout::new(shape, letters);
        Self { states: Arc::default(), line: None, alphabet: alphabet.unwrap_or_default(), layout }
    }

    #[inline]
    pub fn datum(&self, state: State) -> Datum {
        self.candidate(self.states.shape_rank(state))
    }

    /// The value at a rank of the shape, whether or not a `where` keeps it.
    #[inline]
    pub fn candidate(&self, rank: u64) -> Datum {
        self.unrank(&self.layout, rank)
    }

    #[inline]
    pub fn state(&self, datum: &Datum) -> Option<State> {
        self.states.at_shape_rank(self.rank(&self.layout, datum)?)
    }

    /// The state that these items make together, as in `pi(x, y)`.
    pub fn state_of_items(&self, items: &[Datum]) -> Option<State> {
        self.states.at_shape_rank(self.rank_items(&self.layout, items)?)
    }

    #[inline]
    fn unrank(&self, layout: &Layout, rank: u64) -> Datum {
        match *layout {
            Layout::Range { first, .. } => Datum::Integer(first + rank as i64),
            Layout::Words(len) if self.alphabet.is_dense() => {
                Datum::Packed(self.alphabet.sequence(rank, len))
            }
            _ => self.unrank_by_places(layout, rank),
        }
    }

    fn unrank_by_places(&self, layout: &Layout, mut rank: u64) -> Datum {
        let mut digit = |radix: u64| {
            let digit = rank % radix;
            rank /= radix;
            digit
        };
        match layout {
            Layout::Words(len) => {
                let blank = self.alphabet.sequence(0, *len);
                let fill = |word: Packed, place| word.with_code(place, digit(self.alphabet.len()));
                Datum::Packed((0..*len).rev().fold(blank, fill))
            }
            Layout::Permutations => {
                let len = self.alphabet.len() as usize;
                let mut word = self.alphabet.sequence(0, len);
                for place in (0..len).rev() {
                    let code = digit((len - place) as u64);
                    word = (place + 1..len).fold(word.with_code(place, code), |word, later| {
                        word.with_code(
                            later,
                            word.code(later) + u64::from(word.code(later) >= code),
                        )
                    });
                }
                Datum::Packed(word)
            }
            Layout::Product(factors) => {
                let item = |(factor, radix): &(Layout, u64)| self.unrank(factor, digit(*radix));
                let mut items: Items = factors.iter().rev().map(item).collect();
                items.reverse();
                self.sequence(items)
            }
            Layout::Other(shape) => self.import(&shape.value(rank)),
            Layout::Range { .. } => self.unrank(layout, rank),
        }
    }

    #[inline]
    fn rank(&self, layout: &Layout, datum: &Datum) -> Option<u64> {
        match (layout, datum) {
            (Layout::Range { first, len }, Datum::Integer(integer)) => {
                u64::try_from(integer.checked_sub(*first)?).ok().filter(|rank| rank < len)
            }
            (Layout::Words(len), Datum::Packed(word)) if word.len() == *len => {
                let horner =
                    || word.codes().fold(0, |rank, code| rank * self.alphabet.len() + code);
                Some(if self.alphabet.is_dense() { word.bits() } else { horner() })
            }
            _ => self.rank_by_places(layout, datum),
        }
    }

    fn rank_by_places(&self, layout: &Layout, datum: &Datum) -> Option<u64> {
        match (layout, datum) {
            (Layout::Permutations, Datum::Packed(word)) => self.lehmer_rank(*word),
            (Layout::Other(shape), _) => shape.rank(&self.export(datum)?),
            (Layout::Product(_), Datum::Packed(word)) => {
                self.rank_items(layout, &self.unpack(*word))
            }
            (_, Datum::List(list)) => self.rank_items(layout, &list.items),
            _ => None,
        }
    }

    fn rank_items(&self, layout: &Layout, items: &[Datum]) -> Option<u64> {
        match layout {
            Layout::Product(factors) if factors.len() == items.len() => {
                factors.iter().zip(items).try_fold(0u64, |rank, ((factor, radix), item)| {
                    rank.checked_mul(*radix)?.checked_add(self.rank(factor, item)?)
                })
            }
            Layout::Words(_) | Layout::Permutations => {
                self.rank(layout, &Datum::Packed(self.alphabet.pack(items)?))
            }
            Layout::Other(shape) => shape.rank(&Value::Sequence(self.export_all(items)?)),
            _ => None,
        }
    }

    fn lehmer_rank(&self, word: Packed) -> Option<u64> {
        let (mut rank, mut used, mut left) = (0, 0u64, self.alphabet.len());
        if word.len() as u64 != left {
            return None;
        }
        for code in word.codes() {
            rank = rank * left + code - u64::from((used & !(u64::MAX << code)).count_ones());
            used |= 1 << code;
            left -= 1;
        }
        (used.count_ones() as usize == word.len()).then_some(rank)
    }

    pub fn unpack(&self, word: Packed) -> Items {
        word.codes().map(|code| self.alphabet.letter(code)).collect()
    }

    /// The sequence of these items, whose size the caller has bounded.
    #[inline]
    pub fn sequence(&self, items: Items) -> Datum {
        match self.alphabet.pack(&items) {
            Some(packed) => Datum::Packed(packed),
            None => Datum::List(Arc::new(List { extent: Extent::around(&items), items })),
        }
    }

    /// The set of these values, which the core has found distinct.
    fn set(&self, values: &[Value]) -> Datum {
        let listed: Vec<_> = values.iter().map(|value| self.import(value)).collect();
        let values: IndexSet<_, FxBuildHasher> = values.iter().cloned().collect();
        let extent = Extent::around(&listed);
        Datum::Set(Arc::new(Set { shape: Shape::Listed(values), listed, extent }))
    }

    pub fn import(&self, value: &Value) -> Datum {
        match value {
            Value::Number(number) => number.clone().into(),
            Value::Infinity => Datum::Infinity,
            Value::Truth(truth) => Datum::Truth(*truth),
            Value::Name(name) => Datum::Name(name.clone()),
            Value::Sequence(items) => {
                self.sequence(items.iter().map(|item| self.import(item)).collect())
            }
            Value::Set(items) => self.set(items),
            Value::Vector(_) | Value::Matrix(_) | Value::Table(_) | Value::Countable(_) => {
                Datum::Held(Arc::new(Held { value: value.clone(), node: None }))
            }
        }
    }

    /// `None` if this holds a step, or a set that is not listed.
    pub fn export(&self, datum: &Datum) -> Option<Value> {
        Some(match datum {
            Datum::Integer(integer) => (*integer).into(),
            Datum::Number(number) => number.clone().into(),
            Datum::Infinity => Value::Infinity,
            Datum::Truth(truth) => Value::Truth(*truth),
            Datum::Name(name) => Value::Name(name.clone()),
            Datum::Packed(word) => Value::Sequence(self.export_all(&self.unpack(*word))?),
            Datum::List(list) => Value::Sequence(self.export_all(&list.items)?),
            Datum::Set(set) => match &set.shape {
                Shape::Listed(values) => Value::Set(values.iter().cloned().collect()),
                _ => return None,
            },
            Datum::Held(held) => held.value.clone(),
            Datum::Range { .. } | Datum::States | Datum::Step(_) => return None,
        })
    }

    fn export_all(&self, items: &[Datum]) -> Option<Arc<[Value]>> {
        items.iter().map(|item| self.export(item)).collect()
    }

    /// The number of items in a sequence or set.
    #[inline]
    pub fn count(&self, collection: &Datum) -> Option<u64> {
        match collection {
            Datum::Packed(word) => Some(word.len() as u64),
            Datum::List(list) => Some(list.items.len() as u64),
            Datum::Range { len, .. } => Some(*len),
            Datum::Set(set) => Some(set.shape.count()),
            Datum::States => Some(self.states.len() as u64),
            _ => None,
        }
    }

    /// The item of a sequence or set at a place below [`Space::count`].
    #[inline]
    pub fn item(&self, collection: &Datum, place: u64) -> Datum {
        match collection {
            Datum::Packed(word) => self.alphabet.letter(word.code(place as usize)),
            Datum::List(list) => list.items[place as usize].clone(),
            Datum::Range { first, .. } => Datum::Integer(first.wrapping_add(place as i64)),
            Datum::Set(set) => match set.listed.get(place as usize) {
                Some(item) => item.clone(),
                None => self.import(&set.shape.value(place)),
            },
            Datum::States => self.datum(place as State),
            _ => unreachable!("only sequences and sets are counted"),
        }
    }
}
