//! Balance for kernels with `min`, `max` or `if` in them: each pair splits on its own choices.

use super::{alternatives, budget};
use crate::chain::{State, Value};
use crate::derivation::Sentence;
use crate::explain::Explainer;
use crate::explain::balance::pairs;
use crate::explain::notation::{Named, NamedMatrix, NamedVector};
use crate::explain::page::{FEW, Gap, Written};
use crate::number::Signs;
use crate::proof::parameters::{Condition, Region};
use crate::proof::{Node, Op};
use crate::sentence;
use crate::solve::parameters::{find_point, next_split};
use itertools::Itertools;

/// How many choices one pair may split on, and be written out.
const MOST_SPLITS: usize = 3;

impl Explainer<'_> {
    pub(super) fn balances_by_choices(&self, node: Node) -> bool {
        let values = self.operands(node).iter().filter_map(|&operand| self.value_of(operand).ok());
        self.truth(node).is_ok_and(|holds| holds)
            && values.flat_map(|value| value.variables()).any(|x| x.as_choice().is_some())
    }

    pub(super) fn balance_by_choices(&mut self, node: Node) -> Written {
        let [kernel, target] = self.arguments(node)?;
        let facts = [self.fact(kernel)?, self.fact(target)?];
        let (kernel, pi) = (self.matrix(kernel)?, self.vector(target)?);
        let balanced = *self.op(node) == Op::DetailedBalance
            || self
                .check(|cx| cx.apply(&Op::DetailedBalance, &facts))
                .is_ok_and(|fact| fact.truth() == Some(true));
        if !balanced {
            self.say(
                "The flow into each state equals its mass, whichever way each choice in it falls.",
            );
            return Ok(());
        }
        if !self.recall_balance([kernel.node, pi.node], node) {
            self.say(sentence![
                "The two flows between each pair of states are equal, ",
                self.balance_in_letters(&kernel.name, &pi.name),
                ", whichever way the choices in them fall. The diagonal needs no check."
            ]);
            self.pairs_by_choices(&kernel, &pi)?;
        }
        if *self.op(node) == Op::Invariant {
            self.say(sentence![
                "Sum over ",
                self.state_letters().0,
                ", and use that each row of ",
                &kernel.name,
                " sums to 1."
            ]);
            self.display(self.summed_balance(&kernel, &pi));
        }
        Ok(())
    }

    fn pairs_by_choices(&mut self, kernel: &NamedMatrix, pi: &NamedVector) -> Written {
        let pairs = pairs(&kernel.value).sorted().collect_vec();
        let shown = pairs.len().min(self.at_most(FEW));
        for &pair in &pairs[..shown] {
            self.pair_on(self.log.domain(), Vec::new(), (kernel, pi), pair)?;
        }
        self.others(pairs.len() - shown, "pair", "checked");
        Ok(())
    }

    fn pair_on(
        &mut self,
        region: &Region,
        conditions: Vec<Condition>,
        (kernel, pi): (&NamedMatrix, &NamedVector),
        (i, j): (State, State),
    ) -> Written {
        let needed = [
            kernel.get(i, j),
            kernel.get(j, i),
            pi.value.weight(i),
            pi.value.weight(j),
            pi.value.scale(),
        ];
        let simplified = |value: Value| {
            self.check(|cx| {
                cx.inside(region.clone(), |cx| {
                    value.map_formulas(&mut |x| {
                        if needed.contains(&x) { cx.simplify(x) } else { Ok(x.clone()) }
                    })
                })
            })
        };
        let (Value::Matrix(matrix), Value::Vector(masses)) = (
            simplified(Value::Matrix(kernel.value.clone()))?,
            simplified(Value::Vector(pi.value.clone()))?,
        ) else {
            return Err(Gap::Unavailable);
        };
        let gap = &(&masses.get(i) * matrix.get(i, j)) - &(&masses.get(j) * matrix.get(j, i));
        let proviso = match conditions.is_empty() {
            true => Sentence::default(),
            false => sentence![", if ", alternatives(std::slice::from_ref(&conditions))],
        };
        if gap.is_zero() {
            let kernel = Named { name: kernel.name.clone(), value: matrix, ..*kernel };
            let pi = Named { name: pi.name.clone(), value: masses, ..*pi };
            return self.balanced_pair(&kernel, &pi, (i, j), proviso);
        }
        let split = next_split(region, &gap, Signs::Zero, &budget())?
            .filter(|_| conditions.len() < MOST_SPLITS);
        let Some(split) = split else {
            self.say(sentence![
                "The flows of ",
                self.notation.pair(i, j),
                " are equal in every case",
                proviso,
                "."
            ]);
            return Ok(());
        };
        for side in [split.clone(), split.complement()] {
            let part = region.split(&side, &budget())?;
            if find_point(&part, 0, &budget())?.is_some() {
                self.pair_on(&part, [&conditions[..], &[side]].concat(), (kernel, pi), (i, j))?;
            }
        }
        Ok(())
    }
}
