//! The branches that wait at one line. Those with the same live values are one.

use crate::eval::values::Datum;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub type Crowd<T> = IndexMap<Values, T, FxBuildHasher>;

/// The live values of a branch, by slot. Two are equal only if no program can tell them apart.
#[derive(Clone, Debug)]
pub struct Values(pub SmallVec<[Datum; 4]>);

impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        all_same(&self.0, &other.0)
    }
}

impl Eq for Values {}

impl Hash for Values {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hash_all(&self.0, hasher);
    }
}

fn all_same(left: &[Datum], right: &[Datum]) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(x, y)| same(x, y))
}

fn same(left: &Datum, right: &Datum) -> bool {
    match (left, right) {
        (Datum::Integer(x), Datum::Integer(y)) => x == y,
        (Datum::Packed(x), Datum::Packed(y)) => x == y,
        (Datum::Number(x), Datum::Number(y)) => x == y,
        (Datum::Truth(x), Datum::Truth(y)) => x == y,
        (Datum::Name(x), Datum::Name(y)) => x == y,
        (Datum::Infinity, Datum::Infinity) | (Datum::States, Datum::States) => true,
        (Datum::Range { first, len }, Datum::Range { first: start, len: count }) => {
            (first, len) == (start, count)
        }
        (Datum::List(x), Datum::List(y)) => all_same(&x.items, &y.items),
        // A set that a name holds is listed.
        (Datum::Set(x), Datum::Set(y)) => x.shape == y.shape && all_same(&x.listed, &y.listed),
        (Datum::Held(x), Datum::Held(y)) => Arc::ptr_eq(x, y) || x.value == y.value,
        _ => false,
    }
}

fn hash_all(data: &[Datum], hasher: &mut impl Hasher) {
    hasher.write_usize(data.len());
    for datum in data {
        match datum {
            Datum::Integer(integer) => integer.hash(hasher),
            Datum::Packed(packed) => packed.hash(hasher),
            Datum::Number(number) => number.hash(hasher),
            Datum::Truth(truth) => truth.hash(hasher),
            Datum::Name(name) => name.hash(hasher),
            Datum::Range { first, len } => (first, len).hash(hasher),
            Datum::List(list) => hash_all(&list.items, hasher),
            Datum::Set(set) => hash_all(&set.listed, hasher),
            _ => {}
        }
    }
}

/// Watches the rounds of one `while` for a run that comes back to the same values.
///
/// If all the values of an earlier round are among those of a later one, then each is reached from
/// one of them, so some lie on a cycle. The round to compare with is renewed as in Brent's method.
#[derive(Default)]
pub struct Lookout {
    earlier: FxHashSet<Values>,
    rounds: u64,
}

impl Lookout {
    pub fn sees_cycle<T>(&mut self, round: &Crowd<T>) -> bool {
        let is_back = (1..=round.len()).contains(&self.earlier.len())
            && self.earlier.iter().all(|values| round.contains_key(values));
        self.rounds += 1;
        // Most loops are over within a few rounds, and are spared the copy.
        if self.rounds >= 4 && self.rounds.is_power_of_two() {
            self.earlier = round.keys().cloned().collect();
        }
        is_back
    }
}
