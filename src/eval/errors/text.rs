//! Values and names as they appear in messages: exact, and never long.

use crate::chain::{State, StateSpace, Value};
use crate::derivation::{Term, visible};
use crate::eval::values::Space;
use crate::number::Scalar;
use crate::syntax::spell_state;
use itertools::Itertools;
use std::fmt::Display;

const MOST_CHARACTERS: usize = 80;
const MOST_ITEMS: usize = 24;

/// The text on one line, cut short if it is long.
pub fn clip(text: &impl Display) -> String {
    let text = text.to_string();
    let mut characters =
        text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let shown: String = characters.by_ref().take(MOST_CHARACTERS).collect();
    visible(&shown).into_owned() + if characters.next().is_some() { "…" } else { "" }
}

/// Such as "1 row" or "3 rows".
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A fraction, or a marked decimal if that is too long to read.
pub fn exact(number: &Scalar) -> String {
    let most = if number.is_irrational() { 2048 } else { 128 };
    match Term::decimal(number) {
        Some(decimal) if number.bits() > most => format!("about {decimal}"),
        _ => clip(number),
    }
}

/// Like [`exact`], with the decimal beside a fraction that is hard to judge.
pub fn number(number: &Scalar) -> String {
    let plain = number.to_integer().is_some() || !(6..=128).contains(&number.bits());
    let ends = (1..=18).find(|&digits| number.round(digits).as_ref() == Some(number));
    match (ends.and_then(|digits| number.to_decimal(digits)), Term::decimal(number)) {
        (Some(decimal), _) if !plain => format!("{number} = {decimal}"),
        (_, Some(decimal)) if !plain => format!("{number} ≈ {decimal}"),
        _ => exact(number),
    }
}

/// How far a sum is from 1.
pub fn gap(sum: &Scalar) -> String {
    let excess = sum - &Scalar::ONE;
    match excess.sign() {
        Some(sign) if sign.is_lt() => format!("{} is missing", exact(&-&excess)),
        Some(_) => format!("{} too much", exact(&excess)),
        None => format!("these sum to {}", exact(sum)),
    }
}

/// A value as a file would write it.
pub fn value(value: &Value) -> String {
    let list = |items: &[Value]| {
        let more = if items.len() > MOST_ITEMS { ", …" } else { "" };
        items.iter().take(MOST_ITEMS).map(self::value).join(", ") + more
    };
    clip(&match value {
        Value::Number(number) => exact(number),
        Value::Name(name) => spell_state(name).to_string(),
        Value::Sequence(items) if items.len() == 1 => format!("[{}]", list(items)),
        Value::Sequence(items) => format!("({})", list(items)),
        Value::Set(items) => format!("{{{}}}", list(items)),
        Value::Vector(vector) => {
            let first = vector.states().take(MOST_ITEMS + 1).map(|state| vector.get(state).into());
            format!("[{}]", list(&first.collect_vec()))
        }
        Value::Bounded(..) if let Some(interval) = value.as_bounds().and_then(|x| x.at(&[])) => {
            let [lo, hi] = crate::derivation::digits::outward(&interval);
            format!("between {lo} and {hi}")
        }
        Value::Matrix(_)
        | Value::Table(_)
        | Value::Countable(_)
        | Value::AllSizes(_)
        | Value::Bounded(..) => value.kind().to_owned(),
        Value::Infinity | Value::MinusInfinity | Value::Random | Value::Truth(_) => {
            value.to_string()
        }
    })
}

pub fn state(space: &StateSpace, state: State) -> String {
    value(&space.value(state))
}

/// A state by its number: its rank on a finite space, and itself on a countable one.
pub fn numbered(space: &Space, number: i64) -> String {
    match space.roll.as_ref().map(|roll| roll.keys().get(number as usize)) {
        _ if space.line.is_some() || space.segment.is_some() => number.to_string(),
        Some(key) => key.map_or_else(|| "a new state".into(), |key| value(&key.value(space))),
        None => state(&space.states, number as State),
    }
}

/// The candidate that a name is most likely a slip for. Ties go to the first in the alphabet.
pub fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let (wanted, len) = (name.to_lowercase(), name.chars().count());
    let most = if len > MOST_CHARACTERS { return None } else { (len / 3).min(3) };
    let close = candidates
        .filter(|other| *other != name && other.len().abs_diff(name.len()) <= 4 * most + 2);
    let scored = close.map(|other| (strsim::osa_distance(&wanted, &other.to_lowercase()), other));
    scored.filter(|&(distance, _)| distance <= most).min().map(|(_, other)| other)
}
