//! Powers with symbolic exponents, and putting values in the place of variables.

use super::polynomial::Nest;
use super::{ChoiceKind, Definition, Polynomial, Variable};
use crate::limits::{Budget, Exceeded};
use crate::number::{IBig, Scalar, Signs};
use dashu_int::ops::UnsignedAbs;
use rustc_hash::FxHashMap;

/// Why a power or a substitution has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoValue {
    DivisionByZero,
    /// An exponent is not an integer plus integer multiples of parameters.
    Exponent,
    Limit(Exceeded),
}

impl From<Exceeded> for NoValue {
    fn from(exceeded: Exceeded) -> Self {
        Self::Limit(exceeded)
    }
}

impl Scalar {
    /// This as `c + Σ m·x`, with integers m and c and parameters x; `None` stands for 1.
    pub fn integer_combination(&self) -> Option<Vec<(Option<Variable>, IBig)>> {
        let (numerator, _) = Some(self.fraction()).filter(|(_, below)| below.is_one())?;
        let linear = |(monomial, multiple): (super::Monomial, IBig)| match &monomial[..] {
            [] => Some((None, multiple)),
            [(x, 1)] if x.is_parameter() => Some((Some(x.clone()), multiple)),
            _ => None,
        };
        numerator.terms().into_iter().map(linear).collect()
    }

    /// This to the power of an [integer combination](Scalar::integer_combination). The caller
    /// proves that the parameters in it are integers, and that the base is nowhere 0 if any part
    /// of it can be negative; for the base 0 itself, that the whole is not negative.
    pub fn raised(&self, exponent: &Self, budget: &Budget) -> Result<Self, NoValue> {
        let parts = exponent.integer_combination().ok_or(NoValue::Exponent)?;
        if self.is_zero() && exponent.is_symbolic() {
            return Ok(Self::choice(exponent, Signs::Zero, &Self::ONE, &Self::ZERO));
        }
        let mut result = Self::ONE;
        for (parameter, multiple) in parts {
            let base = self.integer_power(&multiple, budget)?;
            result = &result
                * &match parameter {
                    Some(exponent) if !base.is_one() => {
                        Variable::new(Definition::Power { base, exponent }).into()
                    }
                    _ => base,
                };
        }
        Ok(result)
    }

    fn integer_power(&self, exponent: &IBig, budget: &Budget) -> Result<Self, NoValue> {
        let times = u64::try_from(exponent.unsigned_abs()).unwrap_or(u64::MAX);
        let (above, below) = self.fraction();
        let degree = self.variables().len() as u64 * times.min(u64::MAX >> 20);
        let bits = above.power_bits(times).saturating_add(below.power_bits(times));
        let bits = if self.is_zero() { 0 } else { bits.saturating_add(degree.saturating_mul(32)) };
        budget.allow_bits(bits)?;
        budget.spend((bits / 64).saturating_pow(2) / 4)?;
        let power = match self.as_i64() {
            Some(-1..=1) if times > 2 => self.pow(if exponent % 2i8 == 0 { 2 } else { 1 }),
            _ => self.pow(times as usize),
        };
        if *exponent < IBig::ZERO {
            power.reciprocal().ok_or(NoValue::DivisionByZero)
        } else {
            Ok(power)
        }
    }

    /// Replaces variables all at once, inside choices and powers too.
    pub fn substitute(
        &self,
        values: &[(Variable, Self)],
        budget: &Budget,
    ) -> Result<Self, NoValue> {
        if values.is_empty() || !self.is_symbolic() {
            return Ok(self.clone());
        }
        Substitution { known: values.iter().cloned().collect(), budget }.scalar(self)
    }
}

struct Substitution<'a> {
    known: FxHashMap<Variable, Scalar>,
    budget: &'a Budget,
}

impl Substitution<'_> {
    fn scalar(&mut self, value: &Scalar) -> Result<Scalar, NoValue> {
        let mut changed = false;
        for variable in value.variables() {
            changed |= self.variable(&variable)?.as_variable() != Some(&variable);
        }
        if !changed {
            return Ok(value.clone());
        }
        let (above, below) = value.fraction();
        self.polynomial(&above)?.over(&self.polynomial(&below)?).ok_or(NoValue::DivisionByZero)
    }

    fn polynomial(&mut self, polynomial: &Polynomial) -> Result<Scalar, NoValue> {
        match &polynomial.0 {
            Nest::Constant(constant) => Ok(constant.clone().into()),
            Nest::In(variable, coefficients) => {
                let x = self.variable(variable)?;
                coefficients.iter().rev().try_fold(Scalar::ZERO, |sum, next| {
                    self.budget.allow_bits(sum.bits())?;
                    self.budget.spend((sum.bits() / 64 + 8) * (x.bits() / 64 + 8))?;
                    Ok(&(&sum * &x) + &self.polynomial(next)?)
                })
            }
        }
    }

    fn variable(&mut self, variable: &Variable) -> Result<Scalar, NoValue> {
        if let Some(value) = self.known.get(variable) {
            return Ok(value.clone());
        }
        let value = match variable.definition() {
            Definition::Parameter(_) | Definition::Root(_) => variable.clone().into(),
            Definition::Exponential { rate, direction } => match self.scalar(direction)? {
                same if same == *direction => variable.clone().into(),
                direction => {
                    self.budget.spend(direction.cost())?;
                    (&-rate * &direction).exp()
                }
            },
            Definition::Power { base, exponent } => {
                self.scalar(base)?.raised(&self.variable(exponent)?, self.budget)?
            }
            Definition::Factorial(of) => self.scalar(of)?.factorial(self.budget)?,
            Definition::Choice(choice) => {
                let test = self.scalar(&choice.test)?;
                match test.sign().map(|sign| choice.signs.contains(sign)) {
                    Some(true) => self.scalar(&choice.then)?,
                    Some(false) => self.scalar(&choice.otherwise)?,
                    None => match (self.scalar(&choice.then), self.scalar(&choice.otherwise)) {
                        // A branch that has no value anywhere is never the one chosen.
                        (Err(NoValue::DivisionByZero), only)
                        | (only, Err(NoValue::DivisionByZero)) => only?,
                        (then, otherwise) => match choice.kind {
                            ChoiceKind::Min => then?.lesser(&otherwise?),
                            ChoiceKind::Max => then?.greater(&otherwise?),
                            ChoiceKind::If => {
                                Scalar::choice(&test, choice.signs, &then?, &otherwise?)
                            }
                        },
                    },
                }
            }
        };
        self.known.insert(variable.clone(), value.clone());
        Ok(value)
    }
}
