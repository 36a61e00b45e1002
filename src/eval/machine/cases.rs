//! Computes case by case where a rule asks for the sign of a formula.

use super::Machine;
use super::handover::checking;
use crate::chain::Value;
use crate::eval::code::{Code, Kind};
use crate::eval::halt::{At, Cause, Halt, Outcome};
use crate::eval::values::Datum;
use crate::proof::parameters::{Cover, Region};
use crate::proof::{Checker, Fault};
use crate::solve::parameters::{at_values, find_point, piecewise};
use std::sync::Arc;

/// Whether a computation stopped only because it needs to know the sign of a formula.
pub fn asks_for_cases(halt: &Halt) -> bool {
    matches!(halt.fault(), Some(Fault::Split { .. }))
}

/// The value that a step with no one formula has in the checker's region. If it has several there,
/// this asks for cases.
pub fn value_in_case(cx: &mut Checker, cover: Option<&Cover>) -> Result<Option<Value>, Fault> {
    'cases: for case in cover.iter().flat_map(|cover| &cover.cases) {
        for condition in &case.conditions {
            if !cx.holds(&condition.value(), condition.signs)? {
                continue 'cases;
            }
        }
        return Ok(Some(case.fact.value()));
    }
    Ok(None)
}

impl Machine<'_> {
    /// Where the parameters lie for the work in hand.
    pub(super) fn region(&self) -> Outcome<&Arc<Region>> {
        self.case.as_ref().map_or_else(|| Ok(self.inspect().log()?.domain()), Ok)
    }

    /// Runs a test in each case of the parameters. A fault comes with values at which it arises;
    /// `open` is the answer if a sign stays open.
    pub fn in_every_case(
        &mut self,
        open: Box<Halt>,
        mut test: impl FnMut(&mut Checker) -> Result<(), Fault>,
    ) -> Outcome<()> {
        let passes = |machine: &mut Self| {
            checking(machine.space, machine.budget, Some(machine.region()?), &mut test)?;
            Ok(Value::Truth(true))
        };
        self.by_cases(open, passes).map(drop)
    }

    /// Runs again what stopped for a sign. True and false cannot be joined into one formula, so
    /// a condition is left for the expression around it to run again.
    #[cold]
    pub(super) fn retry_by_cases(&mut self, code: &Code, halt: Box<Halt>) -> Outcome<Datum> {
        let halt = halt.at(code.span);
        if self.is_logging()
            || self.is_branching
            || !asks_for_cases(&halt)
            || matches!(code.kind, Kind::Comparison(_) | Kind::Not)
        {
            return Err(halt);
        }
        let value = self.by_cases(halt, |machine| {
            let datum = machine.dispatch(code).at(code.span)?;
            machine.export(&datum)
        })?;
        Ok(self.space.import(&value))
    }

    /// The value of `work` in each case, joined into one. If they cannot be joined, the answer
    /// is `halt`, with which the work first stopped.
    pub fn by_cases(
        &mut self,
        halt: Box<Halt>,
        mut work: impl FnMut(&mut Self) -> Outcome<Value>,
    ) -> Outcome<Value> {
        let (region, budget) = (self.region()?.clone(), self.budget);
        let outer = self.case.take();
        let outcome = piecewise::<Box<Halt>>(&region, budget, |halt| halt.fault(), &mut |case| {
            self.case = Some(case.clone());
            work(self)
        });
        self.case = outer;
        let (mut failed, part, conditions) = match outcome {
            Ok(value) => return Ok(value),
            Err(failure) => failure,
        };
        match (&mut failed.cause, find_point(&part, 0, budget)?) {
            (Cause::Fault(Fault::At(inner), _), _) => {
                drop(inner.conditions.splice(..0, conditions))
            }
            (Cause::Fault(Fault::Limit(_), _), _) => {}
            (Cause::Fault(fault, _), _) if fault.is_open() => return Err(halt),
            (_, None) => return Err(halt),
            (Cause::Fault(fault, _), Some(mut point)) => {
                point.retain(|(x, _)| {
                    conditions.iter().any(|known| known.value().parameters().contains(x))
                });
                *fault = at_values(&region, None, fault.clone(), &conditions, point, budget);
            }
            _ => failed.bindings.extend(conditions.iter().map(ToString::to_string)),
        }
        Err(failed)
    }
}
