//! Functions of single numbers. Each checks the size of its result before computing it.

use super::Outcome;
use super::arguments::{Argument, constant};
use crate::chain::{Table, Value, Vector};
use crate::limits::Exceeded;
use crate::number::symbolic::MAX_CHOICE_DEPTH;
use crate::number::{IBig, Interval, Scalar, Signs};
use crate::proof::bounds::Need;
use crate::proof::{Checker, Fault};
use dashu_int::ops::{Abs, BitTest};
use num_integer::Integer;
use std::sync::Arc;

/// Pays for a result of `count` factors with `bits` bits each, and gives the count as a word.
fn afford(cx: &Checker, count: &IBig, bits: u64) -> Outcome<usize> {
    let count = u64::try_from(count).unwrap_or(u64::MAX);
    let size = count.saturating_mul(bits.max(1));
    cx.budget.allow_bits(size)?;
    let words = size / 64 + 4;
    cx.budget.spend(words.saturating_mul(words.isqrt()).saturating_mul(8))?;
    Ok(count as usize)
}

pub fn power(cx: &mut Checker, base: &Scalar, exponent: &IBig) -> Outcome<Scalar> {
    let base = if *exponent < IBig::ZERO { &cx.divide(&Scalar::ONE, base)? } else { base };
    let count = match base.as_i64() {
        Some(-1..=1) if exponent.is_odd() => 1,
        Some(-1..=1) if !exponent.is_zero() => 2,
        _ => afford(cx, &exponent.clone().abs(), base.bits() - 1)?,
    };
    Ok(base.pow(count))
}

pub fn modulo(cx: &mut Checker, x: &Argument, y: &Argument) -> Outcome {
    let (x, modulus) = (Scalar::from(x.ratio()?), Scalar::from(y.ratio()?));
    let modulus = cx.max(&modulus, &-&modulus)?;
    let whole = cx.divide(&x, &modulus).and_then(|x| floor_of(cx, &x))?;
    Ok(cx.add(&x, &-&cx.multiply(&whole, &modulus)?)?.into())
}

/// A function of fractions that never falls, at any constant. Its steps are about so many bits apart.
fn stepped(
    cx: &Checker,
    x: &Scalar,
    bits: u64,
    function: impl Fn(&Scalar) -> Option<Scalar>,
) -> Outcome<Scalar> {
    if !x.is_irrational() {
        return Ok(function(&constant(x)?.into()).expect("it is a fraction"));
    }
    let at_both_ends =
        |x: &Interval| function(x.lo()).filter(|lo| function(x.hi()).as_ref() == Some(lo));
    x.by_bounds(bits, cx.budget, at_both_ends)?.ok_or_else(|| Fault::tie(x))
}

fn floor_of(cx: &Checker, x: &Scalar) -> Outcome<Scalar> {
    if x.is_symbolic() && cx.integer_parts(x).is_ok() {
        return Ok(x.clone());
    }
    stepped(cx, x, 0, |x| x.as_parts().map(|(above, below)| above.div_floor(&below).into()))
}

pub fn floor(cx: &mut Checker, x: &Argument) -> Outcome {
    unless_infinite(cx, x, |cx, x| floor_of(cx, x))
}

pub fn ceil(cx: &mut Checker, x: &Argument) -> Outcome {
    unless_infinite(cx, x, |cx, x| Ok(-&floor_of(cx, &-x)?))
}

pub fn abs(cx: &mut Checker, x: &Argument) -> Outcome {
    if x.value() == Value::MinusInfinity {
        return Ok(Value::Infinity.into());
    }
    unless_infinite(cx, x, |cx, x| cx.max(x, &-x))
}

fn unless_infinite(
    cx: &mut Checker,
    x: &Argument,
    function: fn(&mut Checker, &Scalar) -> Outcome<Scalar>,
) -> Outcome {
    let Ok(x) = x.extended()? else { return Ok(x.value().into()) };
    cx.budget.spend(x.cost())?;
    Ok(function(cx, &x)?.into())
}

pub fn exp(cx: &mut Checker, x: &Argument) -> Outcome {
    match x.extended()? {
        Ok(x) => Ok(cx.exp(&x)?.into()),
        Err(is_positive) => Ok(if is_positive { Value::Infinity } else { 0.into() }.into()),
    }
}

impl Checker<'_> {
    /// e to a power. A choice in the power is settled first, as signs are not sought inside one.
    pub fn exp(&mut self, power: &Scalar) -> Outcome<Scalar> {
        let power = self.simplify(power)?;
        for variable in power.variables() {
            if let Some(choice) = variable.as_choice() {
                return Err(Fault::Split { value: choice.test.clone(), signs: choice.signs });
            } else if variable.depth() >= MAX_CHOICE_DEPTH / 8 {
                return Err(Exceeded::Nesting.into());
            }
        }
        self.budget.spend(power.cost().saturating_mul(power.bits() / 256 + 1) + 2000)?;
        Ok(power.exp())
    }
}

pub fn sqrt(cx: &mut Checker, x: &Argument) -> Outcome {
    const NOT_NEGATIVE: &str = "a number that is not negative";
    let square = x.number()?;
    cx.budget.spend(square.root_cost())?;
    if square.is_irrational() {
        let is_negative = cx.holds(&square, Signs::Negative)?;
        return Err(if is_negative { x.expected(NOT_NEGATIVE) } else { Need::Digits.into() });
    }
    let root = Scalar::from(constant(&square)?).sqrt();
    Ok(root.ok_or_else(|| x.expected(NOT_NEGATIVE))?.into())
}

/// The greatest of some numbers and infinities, or the least.
pub fn extreme(cx: &mut Checker, arguments: &[Argument], greatest: bool) -> Outcome {
    let mut found = Err(!greatest);
    for x in arguments {
        found = match (found, x.extended()?) {
            (Ok(a), Ok(b)) if greatest => Ok(cx.max(&a, &b)?),
            (Ok(a), Ok(b)) => Ok(cx.min(&a, &b)?),
            (Err(sign), other) | (other, Err(sign)) => {
                if sign == greatest {
                    Err(sign)
                } else {
                    other
                }
            }
        };
    }
    Ok(found.map_or_else(Value::infinity, Value::from).into())
}

/// `top · (top − 1) ⋯`, with `count` factors.
fn falling(top: &IBig, count: usize) -> IBig {
    if count <= 8 {
        return (0..count).map(|step| top - step).product();
    }
    falling(top, count / 2) * falling(&(top - count / 2), count - count / 2)
}

/// Whether some of these are formulas, and all are integers for every value of the parameters.
fn are_counts(cx: &Checker, arguments: &[&Argument]) -> bool {
    let numbers = || arguments.iter().map(|x| x.number().ok());
    numbers().flatten().any(|x| x.is_symbolic())
        && numbers().all(|x| x.is_some_and(|x| cx.integer_parts(&x).is_ok()))
}

pub fn factorial(cx: &mut Checker, n: &Argument) -> Outcome {
    if are_counts(cx, &[n]) {
        return Ok(n.steps(cx)?.factorial(cx.budget)?.into());
    }
    let n = n.natural()?;
    Ok(Scalar::from(falling(&n, afford(cx, &n, n.bit_len() as u64)?)).into())
}

pub fn binomial(cx: &mut Checker, n: &Argument, k: &Argument) -> Outcome {
    if are_counts(cx, &[n, k]) {
        let n = n.steps(cx)?;
        return Ok(cx.binomial(&n, &k.number()?)?.into());
    }
    let (n, k) = (n.natural()?, k.integer()?);
    let k = (&n - &k).min(k);
    if k < IBig::ZERO {
        return Ok(0.into());
    }
    let count = afford(cx, &k, n.bit_len() as u64)?;
    Ok(Scalar::from(falling(&n, count) / falling(&k, count)).into())
}

pub fn round(cx: &mut Checker, x: &Argument, digits: &Argument) -> Outcome {
    let places = digits.natural()?;
    let digits = afford(cx, &places, 4)?;
    let count = x.value().bytes() / 4;
    cx.budget.allow_bytes(count.saturating_mul(digits as u64))?;
    Ok(round_value(cx, x, &x.value(), digits)?.into())
}

fn round_value(cx: &Checker, x: &Argument, part: &Value, digits: usize) -> Outcome<Value> {
    let round = |number: &Scalar| -> Outcome<Scalar> {
        cx.budget.spend(number.cost() + (digits as u64 / 16 + 16).pow(2))?;
        stepped(cx, number, 4 * digits as u64, |x| x.round(digits))
    };
    Ok(match part {
        Value::Infinity | Value::MinusInfinity => part.clone(),
        Value::Vector(vector) => {
            vector.entries().iter().map(round).collect::<Outcome<Vector>>()?.into()
        }
        Value::Matrix(matrix) => matrix.map(round)?.into(),
        Value::Table(table) => {
            let entries = table.entries.iter().map(|entry| entry.as_ref().map(round).transpose());
            let entries = entries.collect::<Outcome<_>>()?;
            Value::Table(Arc::new(Table { columns: table.columns, entries }))
        }
        Value::Sequence(items) => Value::Sequence(
            items.iter().map(|item| round_value(cx, x, item, digits)).collect::<Outcome<_>>()?,
        ),
        _ => round(&x.number_in(part)?)?.into(),
    })
}
