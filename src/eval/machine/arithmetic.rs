//! Arithmetic. Numbers that fit machine words are done here, and all else by the core.

use super::Machine;
use crate::eval::code::{Code, Kind};
use crate::eval::halt::{At, Outcome};
use crate::eval::values::Datum;
use crate::number::Scalar;
use crate::proof::Op;
use crate::syntax::Operator;

/// Work units for an operation on fractions, beyond those of its node.
const FRACTION_COST: u64 = 100;

#[inline(always)]
pub(super) fn on_integers(operator: Operator, x: i64, y: i64) -> Option<i64> {
    let result = match operator {
        Operator::Add => x.checked_add(y),
        Operator::Subtract => x.checked_sub(y),
        Operator::Multiply => x.checked_mul(y),
        Operator::Modulo if (0..y).contains(&x) => Some(x),
        Operator::Modulo if y > 0 => Some(x.rem_euclid(y)),
        _ => None,
    };
    result.filter(|&result| result != i64::MIN)
}

/// `None` unless both fit machine words.
#[inline]
fn on_fractions(operator: Operator, left: &Datum, right: &Datum) -> Option<Datum> {
    left.words().and(right.words())?;
    let (x, y) = (left.scalar()?, right.scalar()?);
    Some(Datum::from(match operator {
        Operator::Add => &x + &y,
        Operator::Subtract => &x - &y,
        Operator::Multiply => &x * &y,
        Operator::Divide => x.over(&y)?,
        Operator::Modulo | Operator::Concatenate => return None,
    }))
}

fn small_power(base: &Datum, exponent: i64) -> Option<Datum> {
    let ((numerator, denominator), size) =
        (base.words()?, exponent.unsigned_abs().try_into().ok()?);
    let power = Datum::integer(numerator.checked_pow(size))?;
    if denominator == 1 && exponent >= 0 {
        return Some(power);
    }
    let power = power.scalar()?.over(&Scalar::from(denominator.checked_pow(size)?))?;
    Some(if exponent < 0 { power.reciprocal()? } else { power }.into())
}

impl Machine<'_> {
    /// The value of a probability, weight or mass.
    #[inline]
    pub fn number(&mut self, code: &Code) -> Outcome<Scalar> {
        if let Some(Datum::Number(number)) = self.frames.leaf(code) {
            return Ok(number.clone());
        }
        match self.value(code)? {
            Datum::Integer(integer) => Ok(integer.into()),
            Datum::Number(number) => Ok(number),
            other => self.as_number(other, code),
        }
    }

    #[inline(never)]
    pub fn as_number(&mut self, datum: Datum, code: &Code) -> Outcome<Scalar> {
        let datum = self.concrete(datum).at(code.span)?;
        datum.scalar().ok_or_else(|| {
            let error = self.inspect().expected("a number", &datum, code);
            match datum {
                Datum::Truth(_) => error.help("a condition counts as `if … then 1 else 0`").into(),
                _ => error.into(),
            }
        })
    }

    pub(super) fn arithmetic(&mut self, code: &Code, operators: &[Operator]) -> Outcome<Datum> {
        let mut total = self.value(&code.parts[0])?;
        for (place, (&operator, part)) in operators.iter().zip(&code.parts[1..]).enumerate() {
            if operator == Operator::Multiply && matches!(part.kind, Kind::Power) {
                total = self.times_power(total, part, &code.parts[place..])?;
                continue;
            }
            let operand = self.value(part)?;
            total = self.combine(operator, &total, &operand, &code.parts[place..place + 2])?;
        }
        Ok(total)
    }

    /// One operator on two values. `places` are the operands as written.
    #[inline(always)]
    pub fn combine(
        &mut self,
        operator: Operator,
        left: &Datum,
        right: &Datum,
        places: &[Code],
    ) -> Outcome<Datum> {
        if let (Datum::Integer(x), Datum::Integer(y), false) = (left, right, self.is_logging())
            && let Some(result) = on_integers(operator, *x, *y)
        {
            return Ok(Datum::Integer(result));
        }
        self.combine_any(operator, left, right, places)
    }

    fn combine_any(
        &mut self,
        operator: Operator,
        left: &Datum,
        right: &Datum,
        places: &[Code],
    ) -> Outcome<Datum> {
        let op = match operator {
            Operator::Concatenate => return self.concatenate(left, right, places),
            _ if !self.is_logging()
                && let Some(result) = on_fractions(operator, left, right) =>
            {
                self.meter.worked += FRACTION_COST;
                return Ok(result);
            }
            Operator::Add => Op::Add,
            Operator::Subtract => Op::Subtract,
            Operator::Multiply => Op::Multiply,
            Operator::Divide => Op::Divide,
            Operator::Modulo => Op::Mod,
        };
        self.apply(op, &[left.clone(), right.clone()], places)
    }

    /// `left * base^exponent`, which for `mu * K^n` never forms the matrix power.
    #[inline(never)]
    fn times_power(&mut self, left: Datum, power: &Code, places: &[Code]) -> Outcome<Datum> {
        let (base, exponent) = (self.value(&power.parts[0])?, self.value(&power.parts[1])?);
        let inspect = self.inspect();
        if inspect.dimensions(&left) == Some(1) && inspect.dimensions(&base) == Some(2) {
            let places = [places[0].clone(), power.parts[0].clone(), power.parts[1].clone()];
            return self.apply(Op::Evolve, &[left, base, exponent], &places);
        }
        let right = self.raise(base, exponent, power).at(power.span)?;
        self.combine(Operator::Multiply, &left, &right, &places[..2])
    }

    #[inline(never)]
    pub(super) fn power(&mut self, code: &Code) -> Outcome<Datum> {
        let (base, exponent) = (self.value(&code.parts[0])?, self.value(&code.parts[1])?);
        self.raise(base, exponent, code)
    }

    pub(super) fn raise(&mut self, base: Datum, exponent: Datum, code: &Code) -> Outcome<Datum> {
        if let (Datum::Integer(exponent), false) = (&exponent, self.is_logging())
            && let Some(power) = small_power(&base, *exponent)
        {
            return Ok(power);
        }
        if self.inspect().kind(&base) == "a set" {
            return self.set_power(base, exponent, code);
        }
        self.apply(Op::Power, &[base, exponent], &code.parts)
    }
}
