//! Between states and their ranks, without building a [`Value`].

use super::{Alphabet, Datum, Items, Packed, Roll};
use crate::chain::countable::Line;
use crate::chain::sizes::Segment;
use crate::chain::{Shape, State, StateSpace, Value};
use std::sync::Arc;

/// A [`Shape`], with its packed parts marked. Both give each value the same rank.
#[derive(Debug)]
enum Layout {
    Range {
        first: i64,
        len: u64,
    },
    /// Packed sequences of this length.
    Packed(usize),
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
    /// Set, in place of `states`, if a parameter is the size.
    pub segment: Option<Segment>,
    pub alphabet: Alphabet,
    /// States that were found by a search. It then stands in for the layout.
    pub roll: Option<Roll>,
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
        Shape::Product(factors) if factors.iter().all(|x| same_order(x, &factors[0])) => {
            Some((factors.first()?, factors.len() as u64))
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

impl Layout {
    /// The first letters within the shape that can be packed become the alphabet.
    fn new<'s>(shape: &'s Shape, alphabet: &mut Option<(&'s Shape, Alphabet)>) -> Self {
        let own = letters(shape).and_then(|(set, len)| Some((set, Alphabet::new(set, len)?)));
        let packed = own.is_some_and(|own| same_order(own.0, alphabet.get_or_insert(own).0));
        match shape {
            Shape::Product(factors) if packed => Self::Packed(factors.len()),
            Shape::Permutations(_) if packed => Self::Permutations,
            Shape::Product(factors) => {
                Self::Product(factors.iter().map(|x| (Self::new(x, alphabet), x.count())).collect())
            }
            &Shape::Range { first, len } => Self::Range { first, len },
            _ => Self::Other(shape.clone()),
        }
    }
}

impl Space {
    /// A space for values of this shape. Its `states` are set once a `where` has chosen them.
    pub fn laid_out(shape: &Shape) -> Self {
        let mut chosen = None;
        let layout = Layout::new(shape, &mut chosen);
        let alphabet = chosen.map(|(_, alphabet)| alphabet).unwrap_or_default();
        Self { states: Arc::default(), line: None, segment: None, alphabet, roll: None, layout }
    }

    #[inline]
    pub fn datum(&self, state: State) -> Datum {
        match &self.roll {
            None => self.candidate(self.states.shape_rank(state)),
            Some(roll) => roll.keys()[state as usize].datum(self),
        }
    }

    /// The value at a rank of the shape, whether or not a `where` keeps it.
    #[inline]
    pub fn candidate(&self, rank: u64) -> Datum {
        self.unrank(&self.layout, rank)
    }

    #[inline]
    pub fn state(&self, datum: &Datum) -> Option<State> {
        match &self.roll {
            None => self.states.at_shape_rank(self.rank(&self.layout, datum)?),
            Some(roll) => self.enrolled(roll, datum),
        }
    }

    /// The state that these items make together, as in `pi(x, y)`.
    pub fn state_of_items(&self, items: &[Datum]) -> Option<State> {
        match &self.roll {
            None => self.states.at_shape_rank(self.rank_items(&self.layout, items)?),
            Some(roll) => self.enrolled(roll, &self.sequence(items.into())),
        }
    }

    /// The state in a call: the one argument, or all of them together.
    #[inline]
    pub fn state_of_arguments(&self, arguments: &[Datum]) -> Option<State> {
        if let [state] = arguments { self.state(state) } else { self.state_of_items(arguments) }
    }

    #[inline]
    fn unrank(&self, layout: &Layout, rank: u64) -> Datum {
        match *layout {
            Layout::Range { first, .. } => Datum::Integer(first + rank as i64),
            Layout::Packed(len) if self.alphabet.is_dense() => {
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
            Layout::Packed(len) => {
                let blank = self.alphabet.sequence(0, *len);
                let fill =
                    |packed: Packed, place| packed.with_code(place, digit(self.alphabet.len()));
                Datum::Packed((0..*len).rev().fold(blank, fill))
            }
            Layout::Permutations => {
                let len = self.alphabet.len() as usize;
                let mut packed = self.alphabet.sequence(0, len);
                for place in (0..len).rev() {
                    let code = digit((len - place) as u64);
                    packed = packed.with_code(place, code);
                    // Each digit is a rank among the letters that no earlier place holds.
                    for later in place + 1..len {
                        let old = packed.code(later);
                        packed = packed.with_code(later, old + u64::from(old >= code));
                    }
                }
                Datum::Packed(packed)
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
            (Layout::Packed(len), Datum::Packed(packed)) if packed.len() == *len => {
                let horner =
                    || packed.codes().fold(0, |rank, code| rank * self.alphabet.len() + code);
                Some(if self.alphabet.is_dense() { packed.bits() } else { horner() })
            }
            _ => self.rank_by_places(layout, datum),
        }
    }

    fn rank_by_places(&self, layout: &Layout, datum: &Datum) -> Option<u64> {
        match (layout, datum) {
            (Layout::Permutations, Datum::Packed(packed)) => self.lehmer_rank(*packed),
            (Layout::Other(shape), _) => shape.rank(&self.export(datum)?),
            (Layout::Product(_), Datum::Packed(packed)) => {
                self.rank_items(layout, &self.unpack(*packed))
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
            Layout::Packed(_) | Layout::Permutations => {
                self.rank(layout, &Datum::Packed(self.alphabet.pack(items)?))
            }
            Layout::Other(shape) => shape.rank(&Value::Sequence(self.export_all(items)?)),
            _ => None,
        }
    }

    fn lehmer_rank(&self, packed: Packed) -> Option<u64> {
        let (mut rank, mut used, mut left) = (0, 0u64, self.alphabet.len());
        if packed.len() as u64 != left {
            return None;
        }
        for code in packed.codes() {
            rank = rank * left + code - u64::from((used & !(u64::MAX << code)).count_ones());
            used |= 1 << code;
            left -= 1;
        }
        (used.count_ones() as usize == packed.len()).then_some(rank)
    }
}
