//! Sequences and sets, and entries of vectors and matrices.

use super::Outcome;
use super::arguments::{Argument, constant};
use crate::chain::Value;
use crate::limits::{Exceeded, MAX_NESTING};
use crate::proof::{Checker, Fault};
use rustc_hash::FxHashSet;

/// The values of the arguments. Sharing hides size, so each is paid for as if it were copied.
fn gather(cx: &Checker, items: &[Argument]) -> Outcome<Vec<Value>> {
    let mut bytes = 0;
    let mut gather = |item: &Argument| {
        let value = item.value();
        let size = value.bytes();
        bytes += size;
        cx.budget.spend(size)?;
        cx.budget.allow_bytes(bytes)?;
        if value.depth() >= MAX_NESTING { Err(Exceeded::Nesting) } else { Ok(value) }
    };
    items.iter().map(|item| Ok(gather(item)?)).collect()
}

pub fn sequence(cx: &mut Checker, items: &[Argument]) -> Outcome {
    Ok(Value::Sequence(gather(cx, items)?.into()).into())
}

pub fn set(cx: &mut Checker, items: &[Argument]) -> Outcome {
    let (mut seen, mut distinct) = (FxHashSet::default(), Vec::new());
    for item in gather(cx, items)? {
        if seen.insert(key(&item)?) {
            distinct.push(item);
        }
    }
    Ok(Value::Set(distinct.into()).into())
}

/// A form in which two items of sets are equal exactly when they are stored alike.
pub fn key(value: &Value) -> Outcome<Value> {
    let keys = || value.items().unwrap_or_default().iter().map(key).collect::<Outcome<Vec<_>>>();
    Ok(match value {
        Value::Number(number) if number.is_symbolic() => Value::Number(constant(number)?.into()),
        Value::Sequence(_) | Value::Vector(_) => Value::Sequence(keys()?.into()),
        Value::Set(_) => {
            let mut keys = keys()?;
            keys.sort_by(Value::order);
            Value::Set(keys.into())
        }
        Value::Matrix(_) | Value::Table(_) => return Err(Fault::Undefined("a set of matrices")),
        Value::AllSizes(_) => return Err(crate::proof::sizes::beyond_method()),
        Value::Countable(_) => return Err(Fault::Undefined("a set of countable distributions")),
        _ => value.clone(),
    })
}

/// Pays for [`Value::items`], which writes a sparse matrix out in full.
pub fn afford_items(cx: &Checker, value: &Value) -> Outcome<()> {
    let count = match value {
        Value::Matrix(matrix) => (matrix.size() as u64).pow(2),
        Value::Vector(_) | Value::Table(_) => value.bytes() / 4,
        _ => 0,
    };
    cx.budget.allow_bytes(count.saturating_mul(32))?;
    Ok(cx.budget.spend(count.saturating_mul(20))?)
}

pub fn item(sequence: &Argument, place: &Argument) -> Outcome {
    let items = sequence.items()?;
    Ok(items[index(items.len(), place)?].clone().into())
}

/// A place among so many items, counted from 0.
pub fn index(len: usize, place: &Argument) -> Outcome<usize> {
    let index = usize::try_from(place.integer()?).ok().and_then(|place| place.checked_sub(1));
    index
        .filter(|&index| index < len)
        .ok_or_else(|| place.expected(&format!("a place from 1 to {len}")))
}

pub fn entry(cx: &mut Checker, x: &Argument, s: &Argument) -> Outcome {
    Ok(match x.value() {
        Value::Table(table) if table.columns.is_none() => {
            table.entries[s.state(cx)? as usize].clone().into()
        }
        _ => {
            let vector = x.vector(cx)?;
            cx.multiply(vector.weight(s.state(cx)?), vector.scale())?.into()
        }
    })
}

pub fn matrix_entry(cx: &mut Checker, x: &Argument, s: &Argument, t: &Argument) -> Outcome {
    Ok(match x.value() {
        Value::Table(table) if table.columns.is_some() => table.entries
            [s.state(cx)? as usize * cx.space.len() + t.state(cx)? as usize]
            .clone()
            .into(),
        _ => x.matrix(cx)?.get(s.state(cx)?, t.state(cx)?).clone().into(),
    })
}
