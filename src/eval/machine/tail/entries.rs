//! Reading countable distributions and kernels at states that lie far out.

use super::factors::Factor;
use super::{CUT_OFF, Frontier, beyond_method, not_covered};
use crate::chain::countable::{Countable, Destination, Line, Masses, Rows};
use crate::eval::halt::Outcome;
use crate::number::{Scalar, Signs};
use crate::proof::Fault;
use std::sync::Arc;

impl Frontier<'_> {
    /// `pi(s)` or `K(s, t)`; `None` if the core can read it, or say what is wrong.
    pub(super) fn entry(
        &mut self,
        whole: &Arc<Countable>,
        states: &[Scalar],
    ) -> Outcome<Option<Scalar>> {
        let places =
            states.iter().map(|state| self.destination(state)).collect::<Outcome<Vec<_>>>()?;
        let off_line = |place: &Destination| matches!(*place, Destination::Fixed(state) if !whole.line().contains(state));
        let entry = match (whole.masses(), whole.rows(), &places[..]) {
            _ if places.iter().any(off_line) => return Ok(None),
            (Some(masses), _, &[Destination::Fixed(state)]) => masses.weight(state, self.budget)?,
            (Some(masses), _, &[Destination::Step(step)]) => self.weight(whole, masses, step)?,
            (_, Some(rows), &[from, to]) => self.chance(rows, from, to)?,
            _ => return Ok(None),
        };
        Ok(Some(match **whole {
            Countable::Distribution { normalized: false, .. } => {
                &entry * &self.factor(Factor::Constant(whole.clone()))
            }
            _ => entry,
        }))
    }

    /// A state as a step from the current one, or as a fixed one. The tail loses the states from
    /// which that step would leave the space.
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
            _ => not_covered(format!(
                "{state} should be one fixed state, or at most {} steps from the current one",
                Line::LONGEST_STEP
            )),
        }
    }

    fn depends_on_parameter(&self, formula: &Scalar) -> bool {
        let of_state = usize::from(self.tail.varies(formula)) + self.factors_in(formula).len();
        formula.parameters().len() > of_state
    }

    fn weight(&mut self, whole: &Arc<Countable>, masses: &Masses, step: i64) -> Outcome<Scalar> {
        let sign = self.tail.sign;
        let (own, ratio) = masses.tail(sign);
        let settled = self.check(|cx| {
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
        let (steps, weight) = (sign * step, self.factor(Factor::Weight(whole.clone())));
        let growth = masses.growth(sign, steps.min(0), steps.max(0), self.budget)?;
        if steps < 0 { self.quotient(&weight, &growth) } else { Ok(&weight * &growth) }
    }

    fn chance(&mut self, rows: &Rows, from: Destination, to: Destination) -> Outcome<Scalar> {
        let (tail, moves) = rows.tail(self.tail.sign);
        let offset = match (from, to) {
            (Destination::Step(offset), _) => offset,
            (Destination::Fixed(from), Destination::Fixed(to)) => {
                return Ok(rows.entry(from, to, self.budget)?);
            }
            (Destination::Fixed(from), Destination::Step(step)) => {
                let row = rows.row(from, self.budget)?;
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
        Ok(tail.shifted(&chance, tail.sign * offset, self.budget)?)
    }
}
