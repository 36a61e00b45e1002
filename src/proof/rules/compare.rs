//! Equality, order and membership. Values of different kinds are never just "unequal".

use super::arguments::{Argument, require_length};
use super::{Outcome, collections, vectors};
use crate::chain::{Matrix, Value};
use crate::number::Signs;
use crate::proof::{Checker, Counterexample, Fact, Fault};
use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashSet;

/// `None` if two values are equal, or else the places that lead to a difference.
type Difference = Option<Vec<usize>>;

pub fn compare(cx: &mut Checker, signs: Signs, x: &Argument, y: &Argument) -> Outcome {
    let holds = match signs {
        Signs::Zero => match difference(cx, &x.value(), &y.value())? {
            Some(places) if !places.is_empty() => {
                return Ok(Fact::False(Counterexample::Entry(places)));
            }
            found => found.is_none(),
        },
        Signs::NonZero => difference(cx, &x.value(), &y.value())?.is_some(),
        _ => match (x.extended()?, y.extended()?) {
            (Ok(x), Ok(y)) => cx.compare(&x, signs, &y)?,
            (x, y) => {
                let side = |x: Result<_, bool>| x.map_or_else(|up| if up { 1 } else { -1 }, |_| 0);
                signs.contains(side(x).cmp(&side(y)))
            }
        },
    };
    Ok(Value::Truth(holds).into())
}

pub fn member(cx: &mut Checker, x: &Argument, collection: &Argument) -> Outcome {
    let x = x.value();
    for item in collection.items()?.iter() {
        if difference(cx, &x, item)?.is_none() {
            return Ok(Value::Truth(true).into());
        }
    }
    Ok(Value::Truth(false).into())
}

fn difference(cx: &mut Checker, left: &Value, right: &Value) -> Outcome<Difference> {
    cx.budget.spend(20)?;
    let unless = |equal: bool| (!equal).then(Vec::new);
    Ok(match (left, right) {
        (Value::Number(x), Value::Number(y)) => unless(cx.equal(x, y)?),
        (Value::Vector(x), Value::Vector(y)) => {
            vectors::first_difference(cx, x, y)?.map(|state| vec![state as usize])
        }
        (Value::Matrix(x), Value::Matrix(y)) => matrix_difference(cx, x, y)?,
        (Value::Set(x), Value::Set(y)) => {
            require_like_kinds(cx, left, right)?;
            cx.budget.spend(4 * (left.bytes() + right.bytes()))?;
            let keys =
                |set: &[Value]| set.iter().map(collections::key).collect::<Outcome<FxHashSet<_>>>();
            unless(keys(x)? == keys(y)?)
        }
        _ if is_list(left) && is_list(right) => list_difference(cx, left, right)?,
        _ => {
            require_like_kinds(cx, left, right)?;
            unless(left == right)
        }
    })
}

fn is_list(value: &Value) -> bool {
    matches!(value, Value::Sequence(_) | Value::Vector(_) | Value::Matrix(_) | Value::Table(_))
}

/// Looks at the first item of each set too, which catches `{a, b}` written for `{{a, b}}`.
fn require_like_kinds(cx: &Checker, left: &Value, right: &Value) -> Outcome<()> {
    use Value::{Infinity, MinusInfinity, Name, Number, Sequence, Set, Truth};
    match (left, right) {
        (Set(x), Set(y)) => {
            x.iter().zip(y.first()).try_for_each(|(x, y)| require_like_kinds(cx, x, y))
        }
        (Number(_) | Infinity | MinusInfinity, Number(_) | Infinity | MinusInfinity)
        | (Truth(_), Truth(_))
        | (Name(_), Name(_)) => Ok(()),
        _ if is_list(left) && is_list(right) => Ok(()),
        (Number(_) | Name(_) | Sequence(_), Number(_) | Name(_) | Sequence(_))
            if cx.space.mixes_kinds() =>
        {
            Ok(())
        }
        _ => Err(Fault::Mismatch { verb: "compare", left: left.kind(), right: right.kind() }),
    }
}

fn list_difference(cx: &mut Checker, left: &Value, right: &Value) -> Outcome<Difference> {
    if matches!(
        (left, right),
        (Value::Matrix(_), Value::Vector(_)) | (Value::Vector(_), Value::Matrix(_))
    ) {
        return Err(Fault::Mismatch { verb: "compare", left: left.kind(), right: right.kind() });
    }
    collections::afford_items(cx, left)?;
    collections::afford_items(cx, right)?;
    let (x, y) = (left.items().unwrap_or_default(), right.items().unwrap_or_default());
    if !matches!((left, right), (Value::Sequence(_), Value::Sequence(_))) {
        require_length(cx, None, x.len())?;
        require_length(cx, None, y.len())?;
        require_square(cx, left, right)?;
        require_square(cx, right, left)?;
    }
    // Every pair is compared, so that a slip of kind is found even after a difference.
    let mut first = None;
    for (place, (x, y)) in x.iter().zip(y.iter()).enumerate() {
        if first.is_some() {
            require_like_kinds(cx, x, y)?;
        } else if let Some(inner) = difference(cx, x, y)? {
            first = Some([vec![place], inner].concat());
        }
    }
    Ok(if x.len() == y.len() { first } else { Some(Vec::new()) })
}

/// A list that is compared with a matrix has a whole row for each state.
fn require_square(cx: &Checker, matrix: &Value, list: &Value) -> Outcome<()> {
    let is_matrix = matches!(matrix, Value::Matrix(_))
        || matches!(matrix, Value::Table(t) if t.columns.is_some());
    let (true, Value::Sequence(rows)) = (is_matrix, list) else { return Ok(()) };
    rows.iter().enumerate().try_for_each(|(place, row)| match row {
        Value::Sequence(items) => require_length(cx, Some(place), items.len()),
        _ => Ok(()),
    })
}

fn matrix_difference(cx: &mut Checker, left: &Matrix, right: &Matrix) -> Outcome<Difference> {
    cx.budget.spend(4 * (left.stored() + right.stored() + left.size()) as u64)?;
    for i in left.states() {
        for pair in left.row(i).merge_join_by(right.row(i), |x, y| x.0.cmp(&y.0)) {
            let (j, equal) = match pair {
                EitherOrBoth::Both((j, x), (_, y)) => (j, cx.equal(x, y)?),
                EitherOrBoth::Left((j, x)) | EitherOrBoth::Right((j, x)) => (j, cx.is_zero(x)?),
            };
            if !equal {
                return Ok(Some(vec![i as usize, j as usize]));
            }
        }
    }
    Ok(None)
}
