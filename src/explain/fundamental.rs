//! The fundamental matrix, and Kemeny's constant.

use super::Explainer;
use super::hitting::Hit;
use super::notation::{Named, NamedMatrix, NamedVector};
use super::page::{Gap, Topic, Written};
use crate::chain::{State, Value, Vector};
use crate::derivation::{Sentence, Term};
use crate::number::Scalar;
use crate::proof::Node;
use crate::sentence;
use std::sync::Arc;

impl<'a> Explainer<'a> {
    /// "Z = (I − K + Π)⁻¹ − Π, where each row of Π is π"
    fn convention(&self, z: &Term, kernel: &NamedMatrix, pi: &NamedVector) -> Sentence {
        let rows = self.letter(&["Π"]);
        let inverse =
            self.identity_letter().minus(kernel.name.clone()).plus(rows.clone()).power((-1).into());
        sentence![
            z.clone().equals(inverse.minus(rows.clone())),
            ", where each row of ",
            rows,
            " is ",
            &pi.name
        ]
    }

    pub(super) fn fundamental(&mut self, node: Node) -> Written {
        let (kernel, long_run) = self.in_the_long_run(node)?;
        let pi = self.the_law(&kernel, long_run)?;
        self.abbreviate(node)?;
        let (z, (i, j)) = (self.named_matrix(node)?, self.state_letters());
        self.say(sentence![
            "Books differ. Here ",
            self.convention(&z.name, &kernel, &pi),
            ", as in Aldous and Fill; Kemeny and Snell do not subtract ",
            self.letter(&["Π"]),
            "."
        ]);
        if !self.note_seen(Topic::Fundamental(kernel.node), node) {
            self.say("It was found above.");
            return Ok(());
        }
        let t = self.mean_time_letter();
        let t_i = t.clone().call([i.clone()]);
        self.say(sentence![
            "Column ",
            &j,
            " follows from the mean times ",
            &t_i,
            " to reach ",
            &j,
            ":"
        ]);
        self.display(
            z.of([&j, &j]).equals(
                pi.of([&j]).times(Term::sum_over(i.clone(), pi.of([&i]).times(t_i.clone()))),
            ),
        );
        self.display(z.of([&i, &j]).equals(z.of([&j, &j]).minus(pi.of([&j]).times(t_i))));
        let size = kernel.value.size();
        if self.small(&kernel).is_err() {
            self.say(
                "The equations for the times were solved exactly, and each solution was checked.",
            );
            return Ok(());
        }
        let shown = if size <= self.at_most(2) { size } else { 1 };
        for to in 0..shown as State {
            self.part(sentence!["Column ", self.notation.state(to)], |this| {
                this.fundamental_column(&kernel, &pi, &z, &t, to)
            })?;
        }
        self.others(size - shown, "column", "found");
        Ok(())
    }

    fn fundamental_column(
        &mut self,
        kernel: &NamedMatrix<'a>,
        pi: &NamedVector,
        z: &NamedMatrix,
        t: &Term,
        to: State,
    ) -> Written {
        let mass = pi.value.get(to);
        let time = |from| (z.get(to, to) - z.get(from, to)).over(&mass).ok_or(Gap::Unavailable);
        let times = Arc::new(kernel.value.states().map(time).collect::<Written<Vector>>()?);
        self.hitting_values(
            Hit::Time,
            kernel,
            &[to],
            &Value::Vector(times.clone()),
            Some(t.clone()),
            None,
        )?;
        let t = Named { name: t.clone(), value: times, node: kernel.node, notation: self.notation };
        let others: Vec<_> = kernel.value.states().filter(|&from| from != to).collect();
        let mean = self.sum(&others, |&from| pi.at(from).times(t.at(from)))?;
        self.say("So the column is:");
        self.line("", self.answer(Some(z.at(to, to)), pi.at(to).times(mean))?);
        for from in others {
            self.line(
                "",
                self.answer(Some(z.at(from, to)), z.at(to, to).minus(pi.at(to).times(t.at(from))))?,
            );
        }
        Ok(())
    }

    pub(super) fn kemeny(&mut self, node: Node) -> Written {
        let (kernel, long_run) = self.in_the_long_run(node)?;
        let pi = self.the_law(&kernel, long_run)?;
        let found = self.seen.get(&Topic::Fundamental(kernel.node)).copied();
        let letter =
            found.and_then(|z| self.own_name(z)).unwrap_or_else(|| self.letter(&["Z", "Y"]));
        if self.note_seen(Topic::KemenyConvention, node) {
            self.say(sentence![
                "Kemeny's constant is the mean time to reach a state drawn from ",
                &pi.name,
                ", and is the same from every start. Here the start itself is reached at time 0; \
                 books that count a return instead get 1 more. It is the trace of ",
                self.convention(&letter, &kernel, &pi),
                "."
            ]);
        }
        let states: Vec<_> = kernel.value.states().collect();
        if let Some(found) = found {
            let z = Named { name: letter, ..self.named_matrix(found)? };
            self.say(sentence!["The fundamental matrix ", &z.name, " was found above."]);
            return self.conclude(node, self.sum(&states, |&state| z.at(state, state))?);
        }
        if !self.attempt(|this| this.mean_of_times(node, &kernel, &pi))? {
            self.say(
                "The fundamental matrix was found exactly, checked, and its diagonal added up.",
            );
        }
        Ok(())
    }

    /// Kemeny's constant as Σ π(j)·(the mean time from the first state to j).
    fn mean_of_times(&mut self, node: Node, kernel: &NamedMatrix, pi: &NamedVector) -> Written {
        let goals: Vec<_> = self.small(kernel)?.value.states().skip(1).collect();
        let (t, j) = (self.mean_time_letter(), self.state_letters().1);
        let (start, time_to) = (self.notation.state(0), |goal: Term| t.clone().subscript(goal));
        let formula = Term::sum_over(
            j.clone(),
            pi.of([&j]).times(self.notation.apply(&time_to(j.clone()), 0)),
        );
        self.say(sentence![
            "Starting from ",
            start,
            " it is ",
            formula,
            ", where ",
            self.notation.apply(&time_to(j.clone()), 0),
            " is the mean time to reach ",
            j,
            "."
        ]);
        let (shown, mut terms) =
            (if self.is_full() { goals.len() } else { goals.len().min(1) }, Vec::new());
        for (place, &goal) in goals.iter().enumerate() {
            let others: Vec<_> = kernel.value.states().filter(|&state| state != goal).collect();
            let times = self.potential(kernel, &others, |_| Scalar::ONE)?;
            let letter = time_to(self.notation.state(goal));
            terms.push(pi.at(goal).times(self.notation.apply(&letter, 0).known(times.get(0))));
            if place < shown {
                let derive = |this: &mut Self| {
                    this.hitting_values(
                        Hit::Time,
                        kernel,
                        &[goal],
                        &times.into(),
                        Some(letter),
                        Some(0),
                    )
                    .map(drop)
                };
                self.part(sentence!["Reaching ", self.notation.state(goal)], derive)?;
            }
        }
        if shown < goals.len() {
            self.say("The other times are found in the same way.");
        }
        self.conclude(node, self.sum(&terms, Term::clone)?)
    }
}
