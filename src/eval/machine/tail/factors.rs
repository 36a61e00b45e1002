//! Powers, factorials and masses on a tail. Each is a variable times a rational function of the
//! state, so that the variable cancels in a ratio.

use super::{Frontier, not_covered};
use crate::chain::countable::{Countable, Line, Tail};
use crate::eval::halt::Outcome;
use crate::eval::machine::handover::unlogged;
use crate::number::symbolic::Variable;
use crate::number::{Scalar, Signs};
use crate::proof::{Fact, Op};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Factor {
    /// This to the power of the state's distance from 0.
    Power(Scalar),
    /// The factorial of this multiple of the state.
    Factorial(i64),
    /// The weight of the state.
    Weight(Arc<Countable>),
    /// What turns weights into masses, where that is not known.
    Constant(Arc<Countable>),
}

const NOT_RATIONAL: &str = "powers, factorials and masses must cancel in a probability, and in the ratio of one weight to the next";

impl Factor {
    /// As messages show it. The brackets keep it apart from any name that a file declares.
    fn name(&self, tail: &Tail) -> String {
        let state = Scalar::from(tail.variable.clone());
        match self {
            Self::Power(base) if base.as_i64().is_some_and(|base| base > 0) => {
                format!("({base}^{})", tail.outwards())
            }
            Self::Power(base) => format!("(({base})^{})", tail.outwards()),
            Self::Factorial(slope) => format!("factorial({})", &state * &(*slope).into()),
            Self::Weight(_) => format!("weight({state})"),
            Self::Constant(_) => "(1/sum of the weights)".to_owned(),
        }
    }
}

impl Frontier<'_> {
    /// The variable that stands for a factor.
    pub(super) fn factor(&mut self, factor: Factor) -> Scalar {
        if let Some((_, variable)) = self.factors.iter().find(|(known, _)| *known == factor) {
            return variable.clone().into();
        }
        // Variables are told apart by name, and the weights of two distributions have the same.
        let mut name = factor.name(&self.tail);
        while self.factors.iter().any(|(_, other)| other.name() == Some(&name)) {
            name.push('′');
        }
        let variable = Variable::parameter(&name);
        self.factors.push((factor, variable.clone()));
        variable.into()
    }

    pub(super) fn factors_in(&self, formula: &Scalar) -> Vec<(Factor, Variable)> {
        let used = formula.parameters();
        self.factors.iter().filter(|(_, variable)| used.contains(variable)).cloned().collect()
    }

    /// The formula, once every factor in it has cancelled.
    pub fn rational(&self, formula: Scalar) -> Outcome<Scalar> {
        if self.factors_in(&formula).is_empty() { Ok(formula) } else { not_covered(NOT_RATIONAL) }
    }

    /// A formula with the same sign, from which positive factors are taken out.
    pub(super) fn without_factors(&self, formula: &Scalar) -> Outcome<Scalar> {
        let (above, below) = formula.fraction();
        let mut ones = Vec::new();
        for (factor, variable) in self.factors_in(formula) {
            let is_common = [&above, &below].into_iter().all(|part| {
                let powers = part.coefficients(&variable);
                powers.iter().filter(|coefficient| !coefficient.is_zero()).count() == 1
            });
            let is_positive = match factor {
                Factor::Power(base) => {
                    self.check(|cx| cx.decide(&base, Signs::Positive))? == Some(true)
                }
                _ => true,
            };
            let is_inside = |inner: Variable| {
                !inner.is_parameter() && Scalar::from(inner).parameters().contains(&variable)
            };
            if !is_common || !is_positive || formula.variables().into_iter().any(is_inside) {
                let why = "only their positive multiples have a known sign";
                return not_covered(format!("{NOT_RATIONAL}; {why}"));
            }
            ones.push((variable, Scalar::ONE));
        }
        Ok(formula.substitute(&ones, self.budget)?)
    }

    /// An operation on values that do not depend on the state.
    fn plainly(&self, op: Op, numbers: &[&Scalar]) -> Outcome<Scalar> {
        let facts: Vec<_> = numbers.iter().map(|&number| Fact::from(number.clone())).collect();
        let region = self.case.as_ref().unwrap_or(&self.domain);
        let value = unlogged(self.space, self.budget, Some(region), op, &facts, &[])?;
        Ok(value.as_number().expect("numbers give a number").clone())
    }

    pub(super) fn power(&mut self, base: &Scalar, exponent: &Scalar) -> Outcome<Scalar> {
        match self.linear(exponent) {
            Some((0, count)) => {
                let base =
                    if count < 0 { self.quotient(&Scalar::ONE, base)? } else { base.clone() };
                Ok(base.raised(&count.abs().into(), self.budget)?)
            }
            Some((slope, offset)) if !self.varies(base) => {
                let outwards = self.tail.outwards();
                self.must_settle(&outwards, Signs::NonNegative)?;
                if base.is_zero() && self.must_settle(exponent, Signs::Positive)? {
                    return Ok(Scalar::ZERO);
                }
                let growth = self.plainly(Op::Power, &[base, &(slope * self.tail.sign).into()])?;
                let growth =
                    if growth.is_one() { growth } else { self.factor(Factor::Power(growth)) };
                Ok(&growth * &self.plainly(Op::Power, &[base, &offset.into()])?)
            }
            _ => not_covered(
                "an exponent with the state in it is like 2*k + 1, and its base is constant",
            ),
        }
    }

    /// exp(a·k + b) is a geometric weight, with the ratio exp(a).
    pub(super) fn exponential(&mut self, power: &Scalar) -> Outcome<Scalar> {
        let state = Scalar::from(self.tail.variable.clone());
        let slope = power.derivative(&self.tail.variable).filter(|slope| !self.varies(slope));
        let parts = slope.map(|slope| (power - &(&slope * &state), slope));
        let Some((offset, slope)) = parts.filter(|parts| !self.varies(&parts.0)) else {
            return not_covered("`exp` takes a constant times the state, plus a constant");
        };
        let growth = self.power(&self.plainly(Op::Exp, &[&slope])?, &state)?;
        Ok(&growth * &self.plainly(Op::Exp, &[&offset])?)
    }

    pub(super) fn factorial(&mut self, n: &Scalar) -> Outcome<Scalar> {
        if !self.varies(n) {
            return self.plainly(Op::Factorial, &[n]);
        }
        let grows = |&(slope, offset): &(i64, i64)| {
            slope * self.tail.sign > 0 && offset.abs() <= Line::LONGEST_STEP
        };
        let Some((slope, offset)) = self.linear(n).filter(grows) else {
            return not_covered(
                "a factorial with the state in it is of a growing integer such as 2*k + 1",
            );
        };
        let multiple = n - &offset.into();
        self.must_settle(if offset < 0 { n } else { &multiple }, Signs::NonNegative)?;
        let between = (offset.min(0) + 1..=offset.max(0)).map(|step| &multiple + &step.into());
        let between =
            self.check(|cx| between.into_iter().try_fold(Scalar::ONE, |x, y| cx.multiply(&x, &y)))?;
        let whole = self.factor(Factor::Factorial(slope));
        if offset < 0 { self.quotient(&whole, &between) } else { Ok(&whole * &between) }
    }

    pub(super) fn binomial(&mut self, n: &Scalar, m: &Scalar) -> Outcome<Scalar> {
        if self.linear(n).zip(self.linear(m)).is_none() || self.must_settle(n, Signs::Negative)? {
            return not_covered(
                "`binomial` takes integers such as 2*k + 1, and the first is not negative",
            );
        }
        let others = n - m;
        if self.must_settle(m, Signs::Negative)? || self.must_settle(&others, Signs::Negative)? {
            return Ok(Scalar::ZERO);
        }
        let (ways, orders) = (self.factorial(n)?, &self.factorial(m)? * &self.factorial(&others)?);
        self.quotient(&ways, &orders)
    }
}
