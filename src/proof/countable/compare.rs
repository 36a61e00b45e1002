//! Comparisons with an infinite set of states, and with a number whose sum was not found.

use super::{Defect, undecided};
use crate::chain::Value;
use crate::chain::countable::Countable;
use crate::chain::ranges::Range;
use crate::number::Signs;
use crate::proof::rules::{Argument, Outcome};
use crate::proof::{Checker, Fault};
use std::cmp::Ordering;

pub(super) fn unsummed() -> Fault {
    undecided(
        "this rests on a series whose sum is neither geometric nor telescoping; it can still be compared with infinity, and a chance with 0 and 1",
    )
}

pub fn compare(cx: &mut Checker, signs: Signs, x: &Argument, y: &Argument) -> Outcome {
    let (own, signs, other) = match (x.value(), y.value()) {
        (Value::Countable(own), _) => (own, signs, y),
        (_, Value::Countable(own)) => (own, signs.mirrored(), x),
        _ => return Err(x.expected("a value on the countable space")),
    };
    let order = match (&*own, other.value()) {
        (Countable::States { .. }, _) if !matches!(signs, Signs::Zero | Signs::NonZero) => {
            return Err(Fault::Undefined("an order between sets"));
        }
        (Countable::States { .. }, Value::Set(_)) => Ordering::Greater,
        // Ranges are as long as they can be, so a set has one form.
        (Countable::States { ranges, .. }, Value::Countable(ref other))
            if let Countable::States { ranges: others, .. } = &**other =>
        {
            if ranges == others {
                Ordering::Equal
            } else {
                Ordering::Greater
            }
        }
        (Countable::States { .. }, _) => {
            let (left, right) = (x.value().kind(), y.value().kind());
            return Err(Fault::Mismatch { verb: "compare", left, right });
        }
        (Countable::Unsummed { .. }, Value::Countable(_)) => return Err(unsummed()),
        (&Countable::Unsummed { above, below, .. }, _) => {
            let number = other.extended()?;
            let mut passes = |end: Option<i64>, signs| match (&number, end) {
                (&Err(is_positive), _) => Ok(is_positive == (signs == Signs::NonNegative)),
                (Ok(number), Some(end)) => cx.compare(number, signs, &end.into()),
                (Ok(_), None) => Ok(false),
            };
            match passes(below, Signs::NonNegative)? {
                true => Ordering::Less,
                false if passes(above, Signs::NonPositive)? => Ordering::Greater,
                false => return Err(unsummed()),
            }
        }
        _ => return Err(Defect::NeedsFinite.into()),
    };
    Ok(Value::Truth(signs.contains(order)).into())
}

pub fn member(x: &Argument, set: &Argument) -> Outcome {
    let Value::Countable(set) = set.value() else { return Err(super::refusal_of(x)) };
    let Countable::States { ranges, .. } = &*set else { return Err(Defect::NeedsFinite.into()) };
    let number = x.ratio()?;
    let state = i64::try_from(number.numer()).map_err(|_| Fault::NotAState(x.value()))?;
    let is_inside = number.is_integer() && ranges.iter().any(|range| range.contains(state));
    Ok(Value::Truth(is_inside).into())
}

/// Whether a set holds every state of a countable space.
pub fn all_states(cx: &Checker, set: &Argument) -> Outcome {
    let is_all = match set.value() {
        Value::Set(_) if cx.space.is_empty() => false,
        Value::Countable(ref set) if let Countable::States { line, ranges } = &**set => {
            ranges[..] == [Range::whole(line)]
        }
        _ => return Err(set.expected("a set of states of a countable space")),
    };
    Ok(Value::Truth(is_all).into())
}
