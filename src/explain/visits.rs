//! Returns and numbers of visits.

use super::Explainer;
use super::graph::{Search, path_to};
use super::hitting::FirstStep;
use super::notation::NamedMatrix;
use super::page::{DOZEN, FEW, Gap, Topic, Written};
use super::reading::item_at;
use super::stationary::law;
use super::structure::{SEARCHED_MOVES, way_out};
use crate::chain::{State, Table, Value, Vector};
use crate::derivation::Term;
use crate::number::Scalar;
use crate::proof::{Classes, Node, Oracle, Question, Witness};
use crate::sentence;
use crate::solve::Solver;
use std::sync::Arc;

impl Explainer<'_> {
    /// `visits`: the matrix, one column, or what a given start needs.
    pub(super) fn visits(&mut self, node: Node, start: Option<State>) -> Written {
        let (kernel, classes) = self.classified(node)?;
        let values = self.value_of(node)?;
        match self.operands(node) {
            &[_, state] => self.visits_to(&kernel, classes, &values, self.state_of(state)?, start),
            _ => self.all_visits(&kernel, classes, &values),
        }
    }

    /// One entry of `visits(K)`.
    pub(super) fn visits_entry(&mut self, node: Node, from: State, to: State) -> Written {
        let (kernel, classes) = self.classified(node)?;
        self.visits_to(
            &kernel,
            classes,
            &column(&self.value_of(node)?, kernel.value.size(), to),
            to,
            Some(from),
        )
    }

    fn visits_to(
        &mut self,
        kernel: &NamedMatrix,
        classes: &Classes,
        values: &Value,
        state: State,
        start: Option<State>,
    ) -> Written {
        let name = self.notation.state(state);
        let count = start.and_then(|start| Some((start, item_at(values, &[start as usize])?)));
        if let Some((start, count)) = &count
            && *count == Value::from(0)
        {
            self.say(sentence![
                "No path leads from ",
                self.notation.state(*start),
                " to ",
                name,
                "."
            ]);
            return Ok(());
        }
        if classes.of(state).closed {
            self.say(sentence![
                "State ", &name, " lies in a closed class, so once there the chain returns for ever. ",
                "The mean number of visits is infinite from any state with a path to it, and 0 from the others."
            ]);
            let path = start.and_then(|start| {
                path_to(&kernel.value, start, SEARCHED_MOVES, |_| true, |s| s == state)
            });
            if let Some(path) = path.filter(|path| path.len() > 1) {
                self.say(sentence!["There is the path ", self.walk(kernel, &path)?, "."]);
            }
            return Ok(());
        }
        let (letter, (i, j)) = (self.letter(&["v", "g", "u"]), self.state_letters());
        let [v_i, v_j] = [&i, &j].map(|state| letter.clone().call([state.clone()]));
        let meaning = sentence![
            "Let ",
            &v_i,
            " be the mean number of visits to ",
            &name,
            " from ",
            &i,
            ", time 0 included"
        ];
        if !self.note_seen(Topic::Visits(kernel.node, state), kernel.node) {
            self.say(sentence![meaning, ", as found above."]);
            return start.map_or(Ok(()), |start| self.read_off(&letter, values, start));
        }
        let here = self.letter(&["δ"]).call([i.clone()]);
        self.say(sentence![
            meaning,
            ". It is finite, as ",
            &name,
            " is transient, and 0 where no path leads to ",
            &name,
            ". Time 0 adds ",
            &here,
            ", which is 1 at ",
            &name,
            " and 0 elsewhere."
        ]);
        let rule = v_i.equals(here.plus(Term::sum_over(j.clone(), kernel.of([&i, &j]).times(v_j))));
        let reward = |from| i64::from(from == state).into();
        let system = FirstStep { letter, values, stops: &[], reward: &reward, wanted: start };
        self.first_step_analysis(kernel, &system, rule)?;
        start.map_or(Ok(()), |start| self.read_off(&system.letter, values, start))
    }

    fn all_visits(&mut self, kernel: &NamedMatrix, classes: &Classes, values: &Value) -> Written {
        self.classification(kernel, classes)?;
        self.say("A state of a closed class is visited infinitely often, on average, from any state with a path to it, and never from the others.");
        let transient: Vec<_> =
            kernel.value.states().filter(|&state| !classes.of(state).closed).collect();
        if transient.is_empty() {
            return Ok(());
        }
        let q = self.letter(&["Q", "T", "B"]);
        let inverse = self.letter(&["I"]).minus(q.clone()).power((-1).into());
        self.say(sentence![
            "On the transient states ",
            self.set(&transient),
            " the mean numbers of visits form ",
            inverse,
            ", where ",
            q,
            " holds the moves among them. It is found a column at a time."
        ]);
        let shown = if transient.len() <= self.at_most(FEW - 1) { transient.len() } else { 1 };
        for &state in &transient[..shown] {
            let column = column(values, kernel.value.size(), state);
            let headline = sentence!["Column ", self.notation.state(state)];
            self.part(headline, |this| this.visits_to(kernel, classes, &column, state, None))?;
        }
        self.others(transient.len() - shown, "column", "found");
        Ok(())
    }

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
        self.attempt(|this| this.step_and_return(&kernel, state, node)).map(drop)
    }

    fn step_and_return(&mut self, kernel: &NamedMatrix, state: State, node: Node) -> Written {
        let backwards = self.small(kernel)?.value.transpose();
        let mut unknowns = Search::whole(&backwards, state, |_| true).order.split_off(1);
        unknowns.sort_unstable();
        let chances = self.potential(kernel, &unknowns, |from| kernel.get(from, state).clone())?;
        let chance = |from| if from == state { Scalar::ONE } else { chances.get(from) };
        let values = Value::from(kernel.value.states().map(chance).collect::<Vector>());
        let h = self.hitting_probabilities(kernel, &[state], &values, None, None)?;
        let next: Vec<_> = kernel.value.successors(state).collect();
        let sum = self.sum(&next, |&to| {
            kernel.at(state, to).times(self.notation.apply(&h, to).known(chance(to)))
        })?;
        self.conclude(node, sum)
    }

    /// The kernel, if it is small enough to solve again for the sake of the working.
    pub(super) fn small<'k, 'n>(
        &self,
        kernel: &'k NamedMatrix<'n>,
    ) -> Written<&'k NamedMatrix<'n>> {
        if kernel.value.size() <= self.at_most(DOZEN) { Ok(kernel) } else { Err(Gap::Unavailable) }
    }

    /// The x with x = reward + K·x on the unknowns. It is not trusted: the lines that use it check it.
    pub(super) fn potential(
        &self,
        kernel: &NamedMatrix,
        unknowns: &[State],
        reward: impl Fn(State) -> Scalar,
    ) -> Written<Vector> {
        let reward = |state| {
            if unknowns.binary_search(&state).is_ok() { reward(state) } else { Scalar::ZERO }
        };
        let sources = [kernel.value.states().map(reward).collect()];
        let question = Question::Potentials { kernel: &kernel.value, unknowns, sources: &sources };
        match Solver.answer(question, &self.side_budget())? {
            Witness::Vectors(mut solutions) => solutions.pop().ok_or(Gap::Unavailable),
            _ => Err(Gap::Unavailable),
        }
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
        self.say("By Kac's formula, the mean return time of a recurrent state is 1 over its invariant mass.");
        self.conclude(node, Term::from(1).over(law(&kernel, long_run, place, letter).at(state)))
    }
}

/// A column of a matrix whose entries may be infinite.
fn column(matrix: &Value, size: usize, to: State) -> Value {
    let entry = |from| item_at(matrix, &[from, to as usize])?.as_number().cloned();
    Value::Table(Arc::new(Table { columns: None, entries: (0..size).map(entry).collect() }))
}
