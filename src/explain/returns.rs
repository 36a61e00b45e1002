//! The chance of a return to a state, and its mean time.

use super::Explainer;
use super::graph::Search;
use super::hitting::Hit;
use super::notation::NamedMatrix;
use super::page::Written;
use super::stationary::law;
use super::structure::way_out;
use crate::chain::{State, Value, Vector};
use crate::derivation::Term;
use crate::number::Scalar;
use crate::proof::Node;
use crate::sentence;

impl Explainer<'_> {
    pub(super) fn return_probability(&mut self, node: Node) -> Written {
        let (kernel, classes) = self.classified(node)?;
        let state = self.state_of(self.arguments::<2>(node)?[1])?;
        let (class, name) = (classes.of(state), self.notation.state(state));
        if class.closed {
            self.say(sentence![
                "State ",
                name,
                " lies in the finite closed class ",
                self.set(&class.states),
                ", so it is recurrent: a return is certain."
            ]);
            return Ok(());
        }
        if class.period.is_none() {
            self.say(sentence!["No path leads from ", name, " back to it."]);
            return Ok(());
        }
        self.say(sentence![
            "To return, the chain takes one step from ",
            &name,
            " and must then reach ",
            name,
            "."
        ]);
        self.or_leave_out(|this| this.step_and_return(&kernel, state, node)).map(drop)
    }

    fn step_and_return(&mut self, kernel: &NamedMatrix, state: State, node: Node) -> Written {
        let backwards = self.small(kernel)?.value.transpose();
        let mut unknowns = Search::whole(&backwards, state, |_| true).order.split_off(1);
        unknowns.sort_unstable();
        let chances = self.potential(kernel, &unknowns, |from| kernel.get(from, state).clone())?;
        let chance = |from| if from == state { Scalar::ONE } else { chances.get(from) };
        let values = Value::from(kernel.value.states().map(chance).collect::<Vector>());
        let h = self.hitting_values(Hit::Probability, kernel, &[state], &values, None, None)?;
        let next: Vec<_> = kernel.value.successors(state).collect();
        let sum = self.sum(&next, |&to| {
            kernel.at(state, to).times(self.notation.apply(&h, to).known(chance(to)))
        })?;
        self.conclude(node, sum)
    }

    pub(super) fn return_time(&mut self, node: Node) -> Written {
        let [argument, state] = self.arguments(node)?;
        let (kernel, long_run, state) =
            (self.matrix(argument)?, self.long_run_of(argument)?, self.state_of(state)?);
        let (classes, name) = (&long_run.classes, self.notation.state(state));
        if let Some((from, to)) = way_out(&kernel, classes.of(state)) {
            self.say(sentence![
                "State ",
                name,
                " is transient: the chain may leave its class for good by the move ",
                self.notation.arrow(from, to),
                ". So it may never return, and the mean return time is infinite."
            ]);
            return Ok(());
        }
        let place = classes.class_of[state as usize] as usize;
        let mut letter = self.recall_laws(&kernel, long_run)?;
        if classes.closed().nth(1).is_some() {
            letter = letter.subscript(
                (classes.closed().take_while(|(other, _)| *other <= place).count() as i64).into(),
            );
        }
        self.say(
            "By Kac's formula, the mean return time of a recurrent state is 1 over its invariant \
             mass.",
        );
        self.conclude(node, Term::from(1).over(law(&kernel, long_run, place, letter).at(state)))
    }
}
