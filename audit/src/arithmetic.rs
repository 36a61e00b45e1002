//! The rules that depend only on the values of their arguments.

use crate::fault::{Result, expect, require, spend, uncovered, wrong};
use crate::matrix::Matrix;
use crate::number::{Fraction, Number, int};
use crate::value::{Space, Value, each, list};
use std::cmp::Ordering;

pub const RELATIONS: [&str; 6] = ["<", "<=", "==", "!=", ">=", ">"];

pub fn holds(relation: &str, order: Ordering) -> bool {
    match relation {
        "!=" => order.is_ne(),
        _ => relation.contains(["<", "=", ">"][(order as i8 + 1) as usize]),
    }
}

fn plus(x: &Value, y: &Value) -> Result<Value> {
    Ok(match (x, y) {
        (Value::Number(x), Value::Number(y)) => (x + y).into(),
        (Value::Infinity(_), Value::Number(_)) => x.clone(),
        (_, Value::Infinity(_)) if x == y || x.number().is_ok() => y.clone(),
        (Value::Matrix(x), Value::Matrix(y)) => x.plus(y).into(),
        (Value::Sequence(xs), Value::Sequence(ys)) if xs.len() == ys.len() => {
            list(each(xs.iter().zip(ys.iter()), |(x, y)| plus(x, y))?)
        }
        _ => return wrong("these cannot be added"),
    })
}

pub fn times(x: &Value, y: &Value) -> Result<Value> {
    spend(1)?;
    Ok(match (x, y) {
        (Value::Number(x), Value::Number(y)) => {
            spend(x.words() * y.words()).map(|()| x * y)?.into()
        }
        (Value::Number(_) | Value::Infinity(_), Value::Infinity(sign)) => {
            let other = x.order(&int(0).into())?;
            require(other.is_ne(), "0 times infinity")?;
            Value::Infinity(if other.is_gt() { *sign } else { sign.reverse() })
        }
        (Value::Number(x), Value::Matrix(m)) => m.scaled(x).into(),
        (Value::Number(_), Value::Sequence(ys)) => list(each(ys.iter(), |y| times(x, y))?),
        (Value::Infinity(_) | Value::Sequence(_) | Value::Matrix(_), Value::Number(_)) => {
            times(y, x)?
        }
        (Value::Matrix(a), Value::Matrix(b)) => a.times(b, None)?.into(),
        (Value::Matrix(m), _) => list(m.apply(&y.vector(m.size())?)),
        (_, Value::Matrix(m)) => list(m.transpose().apply(&x.vector(m.size())?)),
        _ => return wrong("these cannot be multiplied"),
    })
}

pub fn power(x: &Number, n: i64, places: Option<usize>) -> Result<Number> {
    let base = if n < 0 { int(1).over(x)? } else { x.clone() };
    Ok(Matrix::of_row(&[base]).power(n.unsigned_abs() as usize, places)?.at(0, 0))
}

fn product(factors: impl Iterator<Item = Number>) -> Result<Value> {
    factors.map(Value::from).try_fold(int(1).into(), |all, x| times(&all, &x))
}

/// Applies a function that never falls and has jumps, so both ends must give the same.
fn stepped(x: &Value, f: &dyn Fn(&Fraction) -> Fraction) -> Result<Value> {
    match x {
        Value::Number(x) if x.map(f).is_exact() => Ok(x.map(f).into()),
        Value::Number(_) => uncovered("bounds that do not settle a rounding"),
        Value::Infinity(_) => Ok(x.clone()),
        Value::Matrix(m) => {
            let entries =
                each(m.entries(), |(i, j, x)| Ok((i, j, stepped(&x.into(), f)?.number()?.clone())));
            Ok(Matrix::new(m.size(), entries?).into())
        }
        _ => Ok(list(each(x.items()?.iter(), |x| stepped(x, f))?)),
    }
}

fn extreme(x: Value, y: &Value, greatest: bool) -> Result<Value> {
    Ok(match (&x, y) {
        (Value::Number(x), Value::Number(y)) => {
            if greatest { x.greater(y) } else { x.lesser(y) }.into()
        }
        _ if x.order(y)?.is_gt() == greatest => x,
        _ => y.clone(),
    })
}

/// `None` if the rule is not one of these. Powers are rounded if `places` are given.
pub fn apply(
    rule: &str,
    all: &[Value],
    space: &Space,
    places: Option<usize>,
) -> Result<Option<Value>> {
    let negated = |x| times(&int(-1).into(), x);
    Ok(Some(match (rule, all) {
        ("add", []) => int(0).into(),
        ("add", [x, more @ ..]) => more.iter().try_fold(x.clone(), |sum, y| plus(&sum, y))?,
        ("multiply", _) => all.iter().try_fold(int(1).into(), |all, y| times(&all, y))?,
        ("subtract", [x, y]) => plus(x, &negated(y)?)?,
        ("negate", [x]) => negated(x)?,
        ("divide", [Value::Number(_), Value::Infinity(_)]) => int(0).into(),
        ("divide", [x, y]) => times(x, &int(1).over(y.number()?)?.into())?,
        ("power", [Value::Matrix(m), n]) => m.power(n.number()?.natural()?, places)?.into(),
        ("power", [x, n]) => power(x.number()?, n.number()?.integer()?, places)?.into(),
        ("evolve", [mu, Value::Matrix(m), n]) => {
            let (n, start) = (n.number()?.natural()?, Matrix::of_row(&mu.vector(m.size())?));
            let (m, n) = if n > m.size().pow(2) { (&m.power(n, places)?, 1) } else { (&**m, n) };
            list((0..n).try_fold(start, |law, _| spend(m.size()).and(law.times(m, places)))?.row(0))
        }
        ("mod", [Value::Number(x), Value::Number(m)]) => {
            let whole = stepped(&x.over(&m.abs())?.into(), &Fraction::floor)?;
            (x - &(whole.number()? * &m.abs())).into()
        }
        ("abs", [Value::Number(x)]) => x.abs().into(),
        ("abs", [x]) => extreme(negated(x)?, x, true)?,
        ("floor", [x]) => stepped(x, &Fraction::floor)?,
        ("ceil", [x]) => stepped(x, &Fraction::ceil)?,
        ("round", [x, digits]) => {
            let unit = power(&int(10), digits.number()?.integer()?, None)?.low;
            stepped(x, &|x| (x * &unit).round() / &unit)?
        }
        ("min" | "max", [x, ..]) => {
            all.iter().try_fold(x.clone(), |x, y| extreme(x, y, rule == "max"))?
        }
        ("factorial", [n]) => product((1..=n.number()?.natural()?).map(int))?,
        ("binomial", [Value::Number(n), Value::Number(k)]) => match (n.natural()?, k.integer()?) {
            (n, k) if k < 0 || k as usize > n => int(0).into(),
            (n, k) => product(
                (0..k as usize).map(|i| Fraction::new((n - i).into(), (i + 1).into()).into()),
            )?,
        },
        ("==" | "!=", [x, y]) => Value::Truth(x.equals(y)? == (rule == "==")),
        ("<" | "<=" | ">=" | ">", [x, y]) => Value::Truth(holds(rule, x.order(y)?)),
        ("in", [x, items]) => Value::Truth(x.is_in(&items.items()?)?),
        ("not", [x]) => Value::Truth(!x.truth()?),
        ("and" | "or", _) => {
            let settles = rule == "or";
            let first = all.iter().map(Value::truth).find(|truth| *truth != Ok(!settles));
            Value::Truth(first.unwrap_or(Ok(!settles))?)
        }
        ("count", _) => int(each(all, Value::truth)?.iter().filter(|&&truth| truth).count()).into(),
        ("if", [test, then, otherwise]) => if test.truth()? { then } else { otherwise }.clone(),
        ("sequence", _) => list(all.to_vec()),
        ("set", _) => {
            let repeats = each(0..all.len(), |i| all[i].is_in(&all[..i]))?;
            Value::Set((0..all.len()).filter(|&i| !repeats[i]).map(|i| all[i].clone()).collect())
        }
        ("len", [x]) => int(x.items()?.len()).into(),
        ("item", [x, place]) => {
            let place = place.number()?.natural()?.wrapping_sub(1);
            expect(x.items()?.get(place).cloned(), "a place in the sequence")?
        }
        ("entry", [Value::Matrix(m), i, j]) => m.at(space.state(i)?, space.state(j)?).into(),
        ("entry", [x, states @ ..]) if matches!(states.len(), 1 | 2) => {
            states.iter().try_fold(x.clone(), |x, state| {
                require(x.items()?.len() == space.states.len(), "expected an item for each state")?;
                Ok(x.items()?[space.state(state)?].clone())
            })?
        }
        ("trace", [m]) => m.matrix()?.trace().into(),
        ("transpose", [m]) => m.matrix()?.transpose().into(),
        ("characteristic_polynomial", [Value::Matrix(m)]) => {
            // The recurrence of Faddeev and LeVerrier.
            let identity = Matrix::identity(m.size());
            let (mut coefficients, mut product) = (vec![int(1)], Matrix::new(m.size(), []));
            for k in 1..=m.size() {
                product = m.times(&product.plus(&identity.scaled(&coefficients[0])), None)?;
                coefficients.insert(0, -&product.trace().over(&int(k))?);
            }
            list(coefficients)
        }
        _ => return Ok(None),
    }))
}
