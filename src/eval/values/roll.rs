//! States that are found one by one, and so have no shape to rank them.

use super::{Datum, Packed, Space};
use crate::chain::{State, Value};
use rustc_hash::FxHashMap;
use std::cmp::Ordering;

/// A form of a state that equal states share.
#[derive(Clone, Debug)]
pub enum Key {
    Packed(Packed),
    /// With its sets in canonical order.
    Other(Value),
}

/// Gives each state a number, counting from 0.
#[derive(Debug, Default)]
pub struct Roll {
    keys: Vec<Key>,
    /// By [`Packed::word`].
    packed: FxHashMap<u64, State>,
    others: FxHashMap<Value, State>,
    /// The written size of the largest state that is not packed.
    largest: u64,
}

impl Key {
    pub fn value(&self, space: &Space) -> Value {
        match self {
            Self::Packed(packed) => space.canonical(&Datum::Packed(*packed)).expect("it is plain"),
            Self::Other(value) => value.clone(),
        }
    }

    #[inline]
    pub fn datum(&self, space: &Space) -> Datum {
        match self {
            Self::Packed(packed) => Datum::Packed(*packed),
            Self::Other(value) => space.import(value),
        }
    }

    /// The canonical order. The letters of the alphabet must be in that order too.
    #[inline]
    pub fn order(&self, other: &Self, space: &Space) -> Ordering {
        match (self, other) {
            (Self::Packed(x), Self::Packed(y)) if x.len() == y.len() => x.bits().cmp(&y.bits()),
            _ => self.value(space).order(&other.value(space)),
        }
    }

    /// The memory that it takes in a roll.
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Packed(_) => 96,
            Self::Other(value) => 160 + value.bytes(),
        }
    }
}

impl Roll {
    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    #[inline]
    pub fn get(&self, key: &Key) -> Option<State> {
        match key {
            Key::Packed(packed) => self.packed.get(&packed.word()).copied(),
            Key::Other(value) => self.others.get(value).copied(),
        }
    }

    /// The number of a state, which is added if it is new.
    #[inline]
    pub fn enrol(&mut self, key: &Key) -> State {
        let next = self.keys.len() as State;
        let state = match key {
            Key::Packed(packed) => *self.packed.entry(packed.word()).or_insert(next),
            Key::Other(value) => {
                self.largest = self.largest.max(value.bytes());
                *self.others.entry(value.clone()).or_insert(next)
            }
        };
        if state == next {
            self.keys.push(key.clone());
        }
        state
    }

    /// Only these states, numbered afresh in this order.
    pub fn in_order(mut self, order: &[State]) -> Self {
        let mut numbers = vec![None; self.keys.len()];
        (0..).zip(order).for_each(|(new, &old)| numbers[old as usize] = Some(new));
        let renumber =
            |state: &mut State| numbers[*state as usize].map(|new| *state = new).is_some();
        self.packed.retain(|_, state| renumber(state));
        self.others.retain(|_, state| renumber(state));
        Self { keys: order.iter().map(|&old| self.keys[old as usize].clone()).collect(), ..self }
    }
}

impl Space {
    /// How many states the roll has.
    #[inline]
    pub fn enrolled_count(&self) -> State {
        self.roll.as_ref().map_or(0, |roll| roll.keys.len() as State)
    }

    /// A value with its sets written out in canonical order; `None` if no state could hold it.
    /// The caller has bounded its size.
    pub fn canonical(&self, datum: &Datum) -> Option<Value> {
        let items =
            || self.items(datum).map(|item| self.canonical(&item)).collect::<Option<Vec<_>>>();
        match datum {
            _ if datum.is_sequence() => Some(Value::Sequence(items()?.into())),
            _ if datum.is_set() => {
                let mut items = items()?;
                items.sort_by(Value::order);
                Some(Value::Set(items.into()))
            }
            Datum::Number(number) if number.is_symbolic() => None,
            Datum::Infinity | Datum::Held(_) => None,
            _ => self.export(datum),
        }
    }

    /// `None` as for [`Space::canonical`].
    #[inline]
    pub fn key(&self, datum: &Datum) -> Option<Key> {
        match datum {
            Datum::Packed(packed) if packed.len() > 0 => Some(Key::Packed(*packed)),
            Datum::List(list) if let Some(packed) = self.alphabet.pack(&list.items) => {
                Some(Key::Packed(packed))
            }
            _ => self.canonical(datum).map(Key::Other),
        }
    }

    #[inline]
    pub(super) fn enrolled(&self, roll: &Roll, datum: &Datum) -> Option<State> {
        match datum {
            Datum::Packed(packed) if packed.len() > 0 => roll.packed.get(&packed.word()).copied(),
            // A vast range is no state, and must not be written out to see that.
            _ if self.written_size(datum) > roll.largest.max(u64::from(u64::BITS)) => None,
            _ => roll.get(&self.key(datum)?),
        }
    }
}
