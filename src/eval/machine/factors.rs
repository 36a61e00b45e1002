//! Powers, factorials and masses on a tail. Each is a variable times a rational function of the
//! state, so that the variable cancels in a ratio.

use super::Machine;
use super::tails::{CUT_OFF, Frontier, beyond_method};
use crate::chain::countable::{Countable, Destination, Line, Masses, Rows, Tail};
use crate::eval::halt::Outcome;
use crate::eval::values::Datum;
use crate::number::symbolic::Variable;
use crate::number::{Scalar, Signs};
use crate::proof::{Fault, Op};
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

const NOT_RATIONAL: &str = "on a countable space, powers, factorials and masses must cancel in a probability, and in the ratio of one weight to the next";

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

impl Machine<'_> {
    /// The variable that stands for a factor.
    fn factor(&mut self, factor: Factor) -> Scalar {
        let Frontier { tail, factors } = self.frontier();
        if let Some((_, variable)) = factors.iter().find(|(known, _)| *known == factor) {
            return variable.clone().into();
        }
        // Variables are told apart by name, and the weights of two distributions have the same.
        let mut name = factor.name(tail);
        while factors.iter().any(|(_, other)| other.name() == Some(&name)) {
            name.push('′');
        }
        let variable = Variable::parameter(&name);
        factors.push((factor, variable.clone()));
        variable.into()
    }

    fn factors_in(&self, formula: &Scalar) -> Vec<(Factor, Variable)> {
        let (used, known) =
            (formula.parameters(), self.frontier.iter().flat_map(|frontier| &frontier.factors));
        known.filter(|(_, variable)| used.contains(variable)).cloned().collect()
    }

    pub(super) fn has_factors(&self, formula: &Scalar) -> bool {
        !self.factors_in(formula).is_empty()
    }

    /// The formula, once every factor in it has cancelled.
    pub fn rational(&self, formula: Scalar) -> Outcome<Scalar> {
        if self.has_factors(&formula) { beyond_method(NOT_RATIONAL, CUT_OFF) } else { Ok(formula) }
    }

    /// A formula with the same sign, from which positive factors are taken out.
    pub(super) fn without_factors(&mut self, formula: &Scalar) -> Outcome<Scalar> {
        let (above, below) = formula.fraction();
        let mut ones = Vec::new();
        for (factor, variable) in self.factors_in(formula) {
            let is_common = [&above, &below].into_iter().all(|part| {
                part.coefficients(&variable)
                    .iter()
                    .filter(|coefficient| !coefficient.is_zero())
                    .count()
                    == 1
            });
            let is_positive = match factor {
                Factor::Power(base) => {
                    self.with_checker(|cx| cx.decide(&base, Signs::Positive))? == Some(true)
                }
                _ => true,
            };
            let is_inside = |inner: Variable| {
                !inner.is_parameter() && Scalar::from(inner).parameters().contains(&variable)
            };
            if !is_common || !is_positive || formula.variables().into_iter().any(is_inside) {
                return beyond_method(
                    format!("{NOT_RATIONAL}; only their positive multiples have a known sign"),
                    CUT_OFF,
                );
            }
            ones.push((variable, Scalar::ONE));
        }
        Ok(formula.substitute(&ones, self.budget).map_err(Fault::from)?)
    }

    /// An operation on values that do not depend on the state.
    fn plainly(&mut self, op: Op, arguments: &[&Scalar]) -> Outcome<Scalar> {
        let arguments: Vec<_> =
            arguments.iter().map(|&number| Datum::from(number.clone())).collect();
        Ok(self.apply(op, &arguments, &[])?.scalar().expect("numbers give a number"))
    }

    pub(super) fn tail_power(&mut self, base: &Scalar, exponent: &Scalar) -> Outcome<Scalar> {
        match self.linear(exponent) {
            Some((0, count)) => {
                let base =
                    if count < 0 { self.tail_quotient(&Scalar::ONE, base)? } else { base.clone() };
                Ok(base.raised(&count.abs().into(), self.budget).map_err(Fault::from)?)
            }
            Some((slope, offset)) if !self.is_open(base) => {
                let outwards = self.tail().outwards();
                self.must_settle(&outwards, Signs::NonNegative)?;
                if base.is_zero() && self.must_settle(exponent, Signs::Positive)? {
                    return Ok(Scalar::ZERO);
                }
                let growth =
                    self.plainly(Op::Power, &[base, &(slope * self.tail().sign).into()])?;
                let growth =
                    if growth.is_one() { growth } else { self.factor(Factor::Power(growth)) };
                Ok(&growth * &self.plainly(Op::Power, &[base, &offset.into()])?)
            }
            _ => beyond_method(
                "on a countable space, an exponent with the state in it is like 2*k + 1, and its base is constant",
                CUT_OFF,
            ),
        }
    }

    pub(super) fn tail_factorial(&mut self, n: &Scalar) -> Outcome<Scalar> {
        if !self.is_open(n) {
            return self.plainly(Op::Factorial, &[n]);
        }
        let grows = |&(slope, offset): &(i64, i64)| {
            slope * self.tail().sign > 0 && offset.abs() <= Line::LONGEST_STEP
        };
        let Some((slope, offset)) = self.linear(n).filter(grows) else {
            return beyond_method(
                "on a countable space, a factorial with the state in it is of a growing integer such as 2*k + 1",
                CUT_OFF,
            );
        };
        let multiple = n - &offset.into();
        self.must_settle(if offset < 0 { n } else { &multiple }, Signs::NonNegative)?;
        let between = (offset.min(0) + 1..=offset.max(0)).map(|step| &multiple + &step.into());
        let between = self.with_checker(|cx| {
            between.into_iter().try_fold(Scalar::ONE, |x, y| cx.multiply(&x, &y))
        })?;
        let whole = self.factor(Factor::Factorial(slope));
        if offset < 0 { self.tail_quotient(&whole, &between) } else { Ok(&whole * &between) }
    }

    pub(super) fn tail_binomial(&mut self, n: &Scalar, m: &Scalar) -> Outcome<Scalar> {
        if self.linear(n).zip(self.linear(m)).is_none() || self.must_settle(n, Signs::Negative)? {
            return beyond_method(
                "on a countable space, `binomial` takes integers such as 2*k + 1, and the first is not negative",
                CUT_OFF,
            );
        }
        let others = n - m;
        if self.must_settle(m, Signs::Negative)? || self.must_settle(&others, Signs::Negative)? {
            return Ok(Scalar::ZERO);
        }
        let (ways, orders) =
            (self.tail_factorial(n)?, &self.tail_factorial(m)? * &self.tail_factorial(&others)?);
        self.tail_quotient(&ways, &orders)
    }

    /// `pi(s)` or `K(s, t)`; `None` if the core can read it, or say what is wrong.
    pub(super) fn countable_entry(
        &mut self,
        table: &Arc<Countable>,
        states: &[Scalar],
    ) -> Outcome<Option<Scalar>> {
        let places =
            states.iter().map(|state| self.destination(state)).collect::<Outcome<Vec<_>>>()?;
        let off_line = |place: &Destination| matches!(*place, Destination::Fixed(state) if !table.line().contains(state));
        let entry = match (table.masses(), table.rows(), &places[..]) {
            _ if places.iter().any(off_line) => return Ok(None),
            (Some(masses), _, &[Destination::Fixed(state)]) => {
                masses.weight(state, self.budget).map_err(Fault::from)?
            }
            (Some(masses), _, &[Destination::Step(step)]) => {
                self.tail_weight(table, masses, step)?
            }
            (_, Some(rows), &[from, to]) => self.tail_chance(rows, from, to)?,
            _ => return Ok(None),
        };
        Ok(Some(match **table {
            Countable::Distribution { normalized: false, .. } => {
                &entry * &self.factor(Factor::Constant(table.clone()))
            }
            _ => entry,
        }))
    }

    /// A state as one step from the tail's state, or as a fixed one. The tail is cut back to where
    /// the step stays on the line.
    pub fn destination(&mut self, state: &Scalar) -> Outcome<Destination> {
        match self.linear(state) {
            Some((0, state)) => Ok(Destination::Fixed(state)),
            Some((1, step)) if step.abs() <= Line::LONGEST_STEP => {
                if let Some(start) = self.space.line.as_ref().and_then(|line| line.start) {
                    self.go_past(start - step - 1);
                }
                Ok(Destination::Step(step))
            }
            _ if !state.is_symbolic() => Err(Fault::NotAState(state.clone().into()).into()),
            _ if self.depends_on_parameter(state) => beyond_method(
                format!(
                    "on a countable space, a state cannot depend on a parameter, as {state} does"
                ),
                "declare the parameter with `let`, or give it a value with `--set`",
            ),
            _ => beyond_method(
                format!(
                    "on a countable space, {state} should be one fixed state, or at most {} steps from the current one",
                    Line::LONGEST_STEP
                ),
                CUT_OFF,
            ),
        }
    }

    fn depends_on_parameter(&self, formula: &Scalar) -> bool {
        let of_state = usize::from(self.tail().varies(formula)) + self.factors_in(formula).len();
        formula.parameters().len() > of_state
    }

    fn tail_weight(
        &mut self,
        table: &Arc<Countable>,
        masses: &Masses,
        step: i64,
    ) -> Outcome<Scalar> {
        let sign = self.tail().sign;
        let (own, ratio) = masses.tail(sign);
        let settled = self.with_checker(|cx| {
            let Some((rest, grows)) = cx.settle_on(&own, ratio, Signs::Positive)? else {
                return Ok(None);
            };
            let weight = masses.weight(rest.state(if grows { -1 } else { 0 }), cx.budget)?;
            let is_zero = cx.decide(&weight, Signs::Zero)? == Some(true);
            Ok((is_zero || grows && cx.decide(&weight, Signs::Positive)? == Some(true))
                .then_some((rest, is_zero)))
        });
        let Some((rest, is_zero)) = settled? else {
            return beyond_method(
                "this reads masses that are not known to be all positive, or all 0, far out",
                CUT_OFF,
            );
        };
        self.go_past(rest.state(-1 + i64::from(is_zero)) - step);
        self.go_past(rest.state(-1));
        if is_zero {
            return Ok(Scalar::ZERO);
        }
        let (steps, weight) = (sign * step, self.factor(Factor::Weight(table.clone())));
        let growth =
            masses.growth(sign, steps.min(0), steps.max(0), self.budget).map_err(Fault::from)?;
        if steps < 0 { self.tail_quotient(&weight, &growth) } else { Ok(&weight * &growth) }
    }

    fn tail_chance(&mut self, rows: &Rows, from: Destination, to: Destination) -> Outcome<Scalar> {
        let (tail, moves) = rows.tail(self.tail().sign);
        let offset = match (from, to) {
            (Destination::Step(offset), _) => offset,
            (Destination::Fixed(from), Destination::Fixed(to)) => {
                return Ok(rows.entry(from, to, self.budget).map_err(Fault::from)?);
            }
            (Destination::Fixed(from), Destination::Step(step)) => {
                let row = rows.row(from, self.budget).map_err(Fault::from)?;
                row.into_keys().for_each(|reached| self.go_past(reached - step));
                return Ok(Scalar::ZERO);
            }
        };
        self.go_past(tail.state(-1) - offset);
        // Far enough out, a step and a move to a fixed state never meet.
        let key = match to {
            Destination::Step(step) => {
                self.go_past(tail.state(-1) - step);
                Destination::Step(step - offset)
            }
            Destination::Fixed(state) => {
                self.go_past(state - offset + tail.sign * rows.longest_step());
                to
            }
        };
        let chance = moves.get(&key).unwrap_or(&Scalar::ZERO).clone();
        Ok(tail.shifted(&chance, tail.sign * offset, self.budget).map_err(Fault::from)?)
    }
}
