//! Exact results from bounded arguments: rounding and comparing, and the items of a list.

use super::{Bounded, Need, composition, one_start, operands};
use crate::chain::bounds::{Bounds, Kind};
use crate::chain::{MatrixBuilder, Value, Vector};
use crate::number::{Interval, Scalar, Signs};
use crate::proof::rules::{Argument, Outcome, collections};
use crate::proof::{Checker, Counterexample, Fact, Op};

/// The rule of a step that is not bounded itself, though an argument is.
pub fn settle(cx: &mut Checker, op: &Op, x: &[Argument]) -> Outcome {
    let list = x[0].fact.bounded().filter(|list| list.kind == Kind::List);
    let only_first = x[1..].iter().all(|x| x.fact.bounded().is_none());
    match (op, list) {
        (Op::Sequence, _) => {
            collections::sequence(cx, x).and_then(|_| Bounded::fact(Kind::List, op, x, None))
        }
        (Op::Len, Some(list)) => Ok((list.arguments.len() as i64).into()),
        (Op::Item, Some(list)) if only_first => {
            Ok(list.arguments[collections::index(list.arguments.len(), &x[1])?].clone())
        }
        (Op::Round | Op::Floor | Op::Ceil, _) if only_first => {
            let is_number = x[0].fact.bounded().is_some_and(|x| x.kind == Kind::Number);
            match is_number || *op == Op::Round {
                true => Ok(stepped(cx, op, &x[0].value(), x.get(1))?.into()),
                false => Err(Need::Exact.into()),
            }
        }
        _ if let [whole, from] = x
            && let Some(vector) =
                one_start::vector_read(op, &[whole.fact, from.fact], cx.space.len()) =>
        {
            one_start::apply(cx, op, vector, from)
        }
        (&Op::Compare(signs), _) => compare(cx, signs, &x[0], &x[1]),
        (Op::Invariant, _)
            if only_first && x[0].fact.composition().is_some_and(|k| k.kind == Kind::Kernel) =>
        {
            composition::invariant(cx, &x[0], &x[1])
        }
        _ => Err(Need::Digits.into()),
    }
}

/// A function that never falls has one value between two points where it has the same.
fn stepped(cx: &mut Checker, op: &Op, value: &Value, digits: Option<&Argument>) -> Outcome<Value> {
    let mut exactly = |value: Value| {
        let value = Fact::from(value);
        let arguments: Vec<_> = [&value].into_iter().chain(digits.map(|x| x.fact)).collect();
        cx.apply(op, &arguments)
    };
    let bounds = match value {
        Value::Bounded(kind, bounds) if kind.dimensions().is_some() => {
            bounds.as_deref().ok_or(Need::Argument(0))?
        }
        Value::Bounded(..) => return Err(Need::Exact.into()),
        Value::Sequence(items) => {
            let items = items.iter().map(|item| stepped(cx, op, item, digits));
            return Ok(Value::Sequence(items.collect::<Outcome<_>>()?));
        }
        exact => return Ok(exactly(exact.clone())?.value()),
    };
    let mut entry = |interval: Interval| -> Outcome<Scalar> {
        let [lo, hi] = [interval.lo(), interval.hi()].map(|end| exactly(end.clone().into()));
        let (lo, hi) = (lo?.number()?, hi?.number()?);
        if lo == hi { Ok(lo) } else { Err(Need::Tighter.into()) }
    };
    Ok(match bounds {
        Bounds::Number(interval) => entry(interval.clone())?.into(),
        Bounds::Vector(x) => {
            x.centre.states().map(|state| entry(x.get(state))).collect::<Outcome<Vector>>()?.into()
        }
        Bounds::Matrix(x) => {
            let mut rows = MatrixBuilder::default();
            for from in x.centre.states() {
                for to in x.centre.states() {
                    rows.push(to, entry(x.get(from, to))?);
                }
                rows.end_row();
            }
            rows.finish().into()
        }
    })
}

fn compare(cx: &mut Checker, signs: Signs, x: &Argument, y: &Argument) -> Outcome {
    // A bounded number is finite, so it stands to an infinity as 0 does.
    if let Some(far) = [x, y].iter().position(|x| x.value().infinite_sign().is_some()) {
        operands::require_dimensions(cx, [y, x][far], 0)?;
        let zero = Fact::from(0);
        return cx.apply(&Op::Compare(signs), &[[x.fact, &zero], [&zero, y.fact]][far]);
    }
    let size = operands::dimensions(cx, x)?;
    operands::require_dimensions(cx, y, size)?;
    if size > 0 && !matches!(signs, Signs::Zero | Signs::NonZero) {
        return Err(Need::Exact.into());
    }
    // An exact side is read as finely as the other is known.
    let known = [x, y].map(|x| x.value().as_bounds().and_then(first_entry).map_or(0, |x| x.bits()));
    let bits = known[0].max(known[1]);
    let (x, y) = (operands::bounds(cx, x, bits)?, operands::bounds(cx, y, bits)?);
    let mut is_settled = true;
    for place in x.places() {
        let (x, y) = x.at(&place).zip(y.at(&place)).ok_or(Need::Exact)?;
        cx.budget.spend(x.cost().saturating_add(y.cost()))?;
        match (&x - &y).has_signs(if size == 0 { signs } else { Signs::Zero }) {
            Some(holds) if size == 0 => return Ok(Value::Truth(holds).into()),
            Some(false) if signs == Signs::NonZero => return Ok(Value::Truth(true).into()),
            Some(false) => {
                let place = place.into_iter().map(|state| state as usize).collect();
                return Ok(Fact::False(Counterexample::Entry(place)));
            }
            equal => is_settled &= equal.is_some(),
        }
    }
    if is_settled {
        Ok(Value::Truth(signs == Signs::Zero).into())
    } else {
        Err(Need::Tighter.into())
    }
}

fn first_entry(bounds: &Bounds) -> Option<Interval> {
    bounds.at(&bounds.places().next()?)
}
