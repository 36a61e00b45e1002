//! Sequences in one machine word, so that changing a state takes a few instructions.

use super::{Datum, offset};
use crate::chain::{Shape, Value};
use crate::eval::builtins::Edit;
use crate::number::Signs;

/// A longer list of letters is too slow to search.
const MOST_LETTERS: usize = 32;

/// Codes of equal width, the first item in the highest bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Packed {
    bits: u64,
    len: u16,
    width: u16,
}

impl Packed {
    /// Leaves one bit spare, so that no shift is by a whole word.
    pub const BITS: usize = 63;

    #[inline]
    pub fn len(self) -> usize {
        self.len.into()
    }

    #[inline]
    pub fn bits(self) -> u64 {
        self.bits
    }

    /// A word that tells it from all other sequences of its alphabet, whatever their length.
    #[inline]
    pub fn word(self) -> u64 {
        self.bits | 1 << self.room(self.len())
    }

    /// The number of bits that this many items take.
    #[inline]
    fn room(self, items: usize) -> usize {
        items * usize::from(self.width)
    }

    /// The code at a place, counted from 0.
    #[inline]
    pub fn code(self, place: usize) -> u64 {
        (self.bits >> self.room(self.len() - 1 - place)) & !(u64::MAX << self.width)
    }

    #[inline]
    pub fn codes(self) -> impl Iterator<Item = u64> {
        (0..self.len()).map(move |place| self.code(place))
    }

    #[inline]
    pub fn with_code(self, place: usize, code: u64) -> Self {
        let change = (self.code(place) ^ code) << self.room(self.len() - 1 - place);
        Self { bits: self.bits ^ change, ..self }
    }

    /// The items from `start` up to, but not including, `end`.
    #[inline]
    pub fn slice(self, start: usize, end: usize) -> Self {
        let bits =
            (self.bits >> self.room(self.len() - end)) & !(u64::MAX << self.room(end - start));
        Self { bits, len: (end - start) as u16, ..self }
    }

    /// `None` if the two do not fit one word.
    #[inline]
    pub fn join(self, later: Self) -> Option<Self> {
        let fits = self.room(self.len() + later.len()) <= Self::BITS;
        let bits = || self.bits << self.room(later.len()) | later.bits;
        fits.then(|| Self { bits: bits(), len: self.len + later.len, ..self })
    }

    #[inline]
    pub fn push(self, code: u64) -> Option<Self> {
        self.join(Self { bits: code, len: 1, ..self })
    }
}

/// The values that a packed sequence can hold. A letter's code is its rank in the set.
#[derive(Debug, Default)]
pub struct Alphabet {
    /// Empty if the letters are the integers from `first` on.
    listed: Vec<Datum>,
    first: i64,
    len: u64,
    width: u16,
}

impl Alphabet {
    /// `None` unless sequences of `length` items of this set can be packed.
    pub fn new(letters: &Shape, length: u64) -> Option<Self> {
        let len = letters.count();
        let width = (u64::BITS - len.checked_sub(1)?.leading_zeros()).max(1) as u16;
        let letter = |value: &Value| match value {
            Value::Number(number) => number.as_i64().map(Datum::Integer),
            Value::Name(name) => Some(Datum::Name(name.clone())),
            _ => None,
        };
        let (listed, first) = match letters {
            _ if length.saturating_mul(width.into()) > Packed::BITS as u64 => return None,
            Shape::Range { first, .. } => (Vec::new(), *first),
            Shape::Listed(values) if values.len() <= MOST_LETTERS => {
                (values.iter().map(letter).collect::<Option<_>>()?, 0)
            }
            _ => return None,
        };
        Some(Self { listed, first, len, width })
    }

    #[inline]
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Whether every pattern of bits is a code, so that a sequence's bits are its rank.
    #[inline]
    pub fn is_dense(&self) -> bool {
        self.len == 1 << self.width
    }

    #[inline]
    pub fn letter(&self, code: u64) -> Datum {
        self.integer(code).map_or_else(|| self.listed[code as usize].clone(), Datum::Integer)
    }

    /// The letter of a code, if it is an integer.
    #[inline]
    pub fn integer(&self, code: u64) -> Option<i64> {
        match self.listed.get(code as usize) {
            Some(Datum::Integer(integer)) => Some(*integer),
            Some(_) => None,
            None => Some(self.first + code as i64),
        }
    }

    #[inline]
    pub fn code(&self, letter: &Datum) -> Option<u64> {
        if let (Datum::Integer(integer), []) = (letter, &self.listed[..]) {
            let code = u64::try_from(integer.checked_sub(self.first)?).ok();
            return code.filter(|&code| code < self.len);
        }
        let is_it = |listed| letter.compare(Signs::Zero, listed) == Some(true);
        self.listed.iter().position(is_it).map(|place| place as u64)
    }

    /// The sequence of `len` items with these bits.
    #[inline]
    pub fn sequence(&self, bits: u64, len: usize) -> Packed {
        Packed { bits, len: len as u16, width: self.width }
    }

    /// `None` if the edit is wrong, or its result cannot be packed. `last` is its third argument.
    #[inline]
    pub fn edit(&self, edit: Edit, old: Packed, place: i64, last: &Datum) -> Option<Packed> {
        let len = old.len();
        let at = offset(place, len + usize::from(edit == Edit::Insert))?;
        match (edit, last) {
            (Edit::Set, _) => Some(old.with_code(at, self.code(last)?)),
            (Edit::Swap, &Datum::Integer(other)) => {
                let other = offset(other, len)?;
                Some(old.with_code(at, old.code(other)).with_code(other, old.code(at)))
            }
            (Edit::Swap, _) => None,
            (Edit::Insert, _) => old.slice(0, at).push(self.code(last)?)?.join(old.slice(at, len)),
            (Edit::Remove, _) => old.slice(0, at).join(old.slice(at + 1, len)),
        }
    }

    /// An empty sequence is left unpacked, so that it has one form before and after the `states`
    /// line gives the alphabet.
    #[inline]
    pub fn pack(&self, items: &[Datum]) -> Option<Packed> {
        items.first()?;
        items.iter().try_fold(self.sequence(0, 0), |packed, item| packed.push(self.code(item)?))
    }
}
