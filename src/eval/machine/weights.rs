//! A function of a countable state, as listed weights and the ratio along each tail.

use super::Machine;
use crate::chain::countable::{Countable, Line, Masses, Tail};
use crate::eval::code::Function;
use crate::eval::halt::{At, Outcome};
use crate::number::{Scalar, Signs};
use crate::proof::{Fault, Node};

impl Machine<'_> {
    pub(super) fn countable_weights(&mut self, function: &Function, line: &Line) -> Outcome<Node> {
        let anchor = line.start.unwrap_or(0);
        let (mut edges, mut tails) = (Vec::new(), Vec::new());
        for &sign in line.signs() {
            let ratio = |machine: &mut Self| machine.ratio(function).at(function.body.code.span);
            let (ratio, tail) = self.on_tail(line.tail(anchor, sign), ratio)?;
            edges.push(tail.from);
            tails.push(ratio);
        }
        let (first, last) = (edges.get(1).copied().unwrap_or(anchor), edges[0]);
        self.budget.allow_states((last - first + 1) as u64)?;
        let weight = |machine: &mut Self, state: i64| {
            let weight = machine.weight_at(function, state.into())?;
            machine.budget.store(weight.bytes())?;
            machine.rational(weight).at(function.body.code.span)
        };
        let listed =
            |machine: &mut Self| (first..=last).map(|state| weight(machine, state)).collect();
        let (listed, _) = self.on_tail(line.tail(anchor, 1), listed)?;
        Ok(self.prover()?.literal(Countable::Masses(Masses {
            line: line.clone(),
            first,
            listed,
            tails,
        }))?)
    }

    fn weight_at(&mut self, function: &Function, state: Scalar) -> Outcome<Scalar> {
        let weight = self.at_state(function, state.into())?;
        weight.ok_or_else(|| Fault::Undefined("an infinite weight").into())
    }

    /// Each weight over the one before it, for the states past the first of the tail.
    fn ratio(&mut self, function: &Function) -> Outcome<Scalar> {
        let Tail { variable, sign, .. } = self.tail();
        let state = Scalar::from(variable);
        let (own, next) = (
            self.weight_at(function, state.clone())?,
            self.weight_at(function, &state + &sign.into())?,
        );
        let ratio = self.rational(next.over(&own).unwrap_or(Scalar::ZERO))?;
        self.must_settle(&ratio.fraction().1.into(), Signs::Zero)?;
        Ok(self.tail().shifted(&ratio, -1, self.budget).map_err(Fault::from)?)
    }
}
