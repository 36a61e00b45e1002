//! Mean numbers of visits.

use super::Explainer;
use super::first_step::FirstStep;
use super::graph::path_to;
use super::notation::NamedMatrix;
use super::page::{FEW, Topic, Written};
use super::reading::item_at;
use super::structure::SEARCHED_MOVES;
use crate::chain::{State, Table, Value};
use crate::proof::{Classes, Node};
use crate::sentence;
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
                "State ",
                &name,
                " lies in a closed class, so once there the chain returns for ever. The mean \
                 number of visits is infinite from any state with a path to it, and 0 from the \
                 others."
            ]);
            let path = start.and_then(|start| {
                path_to(&kernel.value, start, SEARCHED_MOVES, |_| true, |s| s == state)
            });
            if let Some(path) = path.filter(|path| path.len() > 1) {
                self.say(sentence!["There is the path ", self.walk(kernel, &path)?, "."]);
            }
            return Ok(());
        }
        let (letter, (i, _)) = (self.letter(&["v", "g", "u"]), self.state_letters());
        let meaning = sentence![
            "Let ",
            letter.clone().call([i.clone()]),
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
        let reward = |from| i64::from(from == state).into();
        let system = FirstStep { letter, values, stops: &[], reward: &reward, wanted: start };
        self.first_step_analysis(kernel, &system, Some(here))?;
        start.map_or(Ok(()), |start| self.read_off(&system.letter, values, start))
    }

    fn all_visits(&mut self, kernel: &NamedMatrix, classes: &Classes, values: &Value) -> Written {
        self.classification(kernel, classes)?;
        self.say(
            "A state of a closed class is visited infinitely often, on average, from any state \
             with a path to it, and never from the others.",
        );
        let transient: Vec<_> =
            kernel.value.states().filter(|&state| !classes.of(state).closed).collect();
        if transient.is_empty() {
            return Ok(());
        }
        let q = self.letter(&["Q", "T", "B"]);
        let inverse = self.identity_letter().minus(q.clone()).power((-1).into());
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
}

/// A column of a matrix whose entries may be infinite.
fn column(matrix: &Value, size: usize, to: State) -> Value {
    let entry = |from| item_at(matrix, &[from, to as usize])?.as_number().cloned();
    Value::Table(Arc::new(Table { columns: None, entries: (0..size).map(entry).collect() }))
}
