//! The limit of the powers of a kernel.

use super::Explainer;
use super::hitting::Hit;
use super::notation::NamedMatrix;
use super::page::{Gap, Written};
use super::stationary::law;
use crate::chain::{Value, Vector};
use crate::derivation::Term;
use crate::number::Scalar;
use crate::proof::{Classes, LongRun, Node};
use crate::sentence;

/// For a limit with more entries than this, the chances of ending in a class are not worked out.
const MOST_ENTRIES: usize = 10_000;

impl<'a> Explainer<'a> {
    /// The kernel of a step, with its invariant distributions.
    pub(super) fn in_the_long_run(
        &mut self,
        node: Node,
    ) -> Written<(NamedMatrix<'a>, &'a LongRun)> {
        let &kernel = self.operands(node).first().ok_or(Gap::Unavailable)?;
        Ok((self.matrix(kernel)?, self.long_run_of(kernel)?))
    }

    pub(super) fn limit(&mut self, node: Node) -> Written {
        let (kernel, long_run) = self.in_the_long_run(node)?;
        let classes = &long_run.classes;
        self.say("The limit exists when each closed class has period 1.");
        self.periods_are_one(&kernel, classes, true)?;
        let letter = self.recall_laws(&kernel, long_run)?;
        if classes.closed().nth(1).is_none() {
            let settles =
                if classes.classes.len() > 1 { "ends in the one closed class and " } else { "" };
            self.say(sentence![
                "From any start the chain ",
                settles,
                "forgets where it began, so each row of the limit is ",
                letter,
                "."
            ]);
            return Ok(());
        }
        self.say(sentence![
            "The chain ends in some closed class, and there settles to that class's distribution. \
             So each row of the limit is a mixture of these distributions, weighted by the \
             chances of ending in each class."
        ]);
        self.abbreviate(node)?;
        self.absorption(&kernel, long_run, &self.named_matrix(node)?, &letter)
    }

    /// The chances of ending in the first closed classes, and an entry of the limit for each.
    fn absorption(
        &mut self,
        kernel: &NamedMatrix<'a>,
        long_run: &LongRun,
        limit: &NamedMatrix,
        letter: &Term,
    ) -> Written {
        let classes: &Classes = &long_run.classes;
        let closed: Vec<_> = classes.closed().collect();
        let transient: Vec<_> =
            kernel.value.states().filter(|&state| !classes.of(state).closed).collect();
        if transient.is_empty()
            || self.small(kernel).is_err() && limit.value.stored() > MOST_ENTRIES
        {
            return Ok(());
        }
        let shown = if self.is_full() { closed.len() } else { 1 };
        for (number, &(place, class)) in (1..).zip(&closed[..shown]) {
            let chance = |from| class.states.iter().map(|&to| limit.get(from, to)).sum::<Scalar>();
            let values = Value::from(kernel.value.states().map(chance).collect::<Vector>());
            self.part(sentence!["Ending in ", self.goal(&class.states)], |this| {
                let h = this.hitting_values(
                    Hit::Probability,
                    kernel,
                    &class.states,
                    &values,
                    None,
                    None,
                )?;
                this.present_vector(Some(h.clone()), &values, false);
                let from = transient
                    .iter()
                    .copied()
                    .find(|&from| !chance(from).is_zero())
                    .unwrap_or(transient[0]);
                let (pi, to) = (
                    law(kernel, long_run, place, letter.clone().subscript(number.into())),
                    class.states[0],
                );
                let entry = this.notation.apply(&h, from).known(chance(from)).times(pi.at(to));
                this.line("for example", this.answer(Some(limit.at(from, to)), entry)?);
                Ok(())
            })?;
        }
        match closed.len() - shown {
            1 if shown == 1 => self.say(sentence![
                "Otherwise the chain ends in ",
                self.goal(&closed[1].1.states),
                "."
            ]),
            left => self.others(left, "closed class", "treated"),
        }
        Ok(())
    }
}
