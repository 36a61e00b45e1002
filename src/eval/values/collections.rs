//! Sequences and sets: their items, and their forms in the core.

use super::{Datum, Extent, Held, Items, List, Packed, Set, Space};
use crate::chain::{Shape, State, Value};
use crate::number::Signs;
use std::sync::Arc;

impl Space {
    pub fn unpack(&self, packed: Packed) -> Items {
        packed.codes().map(|code| self.alphabet.letter(code)).collect()
    }

    /// The sequence of these items, whose size the caller has bounded.
    #[inline]
    pub fn sequence(&self, items: Items) -> Datum {
        match self.alphabet.pack(&items) {
            Some(packed) => Datum::Packed(packed),
            None => Datum::List(Arc::new(List { extent: Extent::around(&items), items })),
        }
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
            Value::Set(items) => {
                let listed: Vec<_> = items.iter().map(|item| self.import(item)).collect();
                let shape = Shape::Listed(items.iter().cloned().collect());
                Datum::Set(Arc::new(Set { shape, extent: Extent::around(&listed), listed }))
            }
            Value::Vector(_)
            | Value::Matrix(_)
            | Value::Table(_)
            | Value::Countable(_)
            | Value::AllSizes(_)
            | Value::MinusInfinity
            | Value::Bounded(..)
            | Value::Random => Datum::Held(Arc::new(Held { value: value.clone(), node: None })),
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
            Datum::Packed(packed) => Value::Sequence(self.export_all(&self.unpack(*packed))?),
            Datum::List(list) => Value::Sequence(self.export_all(&list.items)?),
            Datum::Set(set) => match &set.shape {
                Shape::Listed(values) => Value::Set(values.iter().cloned().collect()),
                _ => return None,
            },
            Datum::Held(held) => held.value.clone(),
            Datum::Range { .. } | Datum::States | Datum::Step(_) => return None,
        })
    }

    pub(super) fn export_all(&self, items: &[Datum]) -> Option<Arc<[Value]>> {
        items.iter().map(|item| self.export(item)).collect()
    }

    /// The number of items in a sequence or set.
    #[inline]
    pub fn count(&self, collection: &Datum) -> Option<u64> {
        match collection {
            Datum::Packed(packed) => Some(packed.len() as u64),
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
            Datum::Packed(packed) => self.alphabet.letter(packed.code(place as usize)),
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

    /// The items of a sequence or set, and none for any other kind.
    #[inline]
    pub fn items(&self, collection: &Datum) -> impl Iterator<Item = Datum> {
        (0..self.count(collection).unwrap_or(0)).map(move |place| self.item(collection, place))
    }

    /// How many items a value has, at every depth, once its sets are written out.
    pub fn written_size(&self, datum: &Datum) -> u64 {
        match (datum, self.count(datum)) {
            (Datum::List(list), _) => {
                list.items.iter().map(|item| self.written_size(item)).fold(1, u64::saturating_add)
            }
            (Datum::Set(set), _) if !set.listed.is_empty() => set.extent.size,
            (_, Some(count @ 1..)) if datum.is_set() => {
                count.saturating_mul(self.item(datum, 0).extent().size)
            }
            _ => datum.extent().size,
        }
    }

    /// Whether two values are the same part of a state.
    pub fn same(&self, left: &Datum, right: &Datum) -> bool {
        left.compare(Signs::Zero, right).unwrap_or_else(|| self.export(left) == self.export(right))
    }

    /// `None` if only the core can tell, as when the item is not of the kind that the set holds.
    pub fn contains(&self, set: &Datum, item: &Datum) -> Option<bool> {
        let found = match (set, item) {
            (Datum::Range { first, len }, Datum::Integer(x)) => {
                return Some(x >= first && x.abs_diff(*first) < *len);
            }
            (Datum::Range { .. }, _) => return item.scalar()?.sign().map(|_| false),
            (Datum::Set(set), _)
                if matches!(set.shape, Shape::Listed(_)) && set.listed.len() < 8 =>
            {
                let among = |found, other| Some(item.compare(Signs::Zero, other)? || found);
                return set.listed.iter().try_fold(false, among);
            }
            (Datum::Set(set), _) if set.extent.tabular || set.shape.count() == u64::MAX => {
                return None;
            }
            (Datum::Set(set), _) => set.shape.rank(&self.export(item)?).is_some(),
            _ => self.state(item).is_some(),
        };
        (found || is_plain(item) && self.alike(item, &self.items(set).next()?)).then_some(found)
    }

    /// Whether two values are of the same kinds, place by place, so that they may be compared.
    fn alike(&self, left: &Datum, right: &Datum) -> bool {
        match (left, right) {
            (Datum::Name(_), Datum::Name(_)) | (Datum::Packed(_), Datum::Packed(_)) => true,
            (Datum::Integer(_) | Datum::Number(_), Datum::Integer(_) | Datum::Number(_)) => true,
            _ if left.is_sequence() && right.is_sequence() => {
                self.items(left).zip(self.items(right)).all(|(x, y)| self.alike(&x, &y))
            }
            _ => false,
        }
    }
}

/// Whether a value is made of names and known numbers, so that equal values are stored alike.
fn is_plain(datum: &Datum) -> bool {
    match datum {
        Datum::Name(_) | Datum::Packed(_) | Datum::Integer(_) => true,
        Datum::Number(number) => !number.is_symbolic(),
        Datum::List(list) => list.items.iter().all(is_plain),
        _ => false,
    }
}
