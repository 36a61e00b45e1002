//! Communicating classes and irreducibility.

use super::Explainer;
use super::graph::{Search, round_trip};
use super::notation::NamedMatrix;
use super::page::{DOZEN, Gap, Topic, Written};
use crate::chain::State;
use crate::derivation::{Equation, Relation, Sentence, Step, Term, counted};
use crate::proof::{Class, Classes, Counterexample, Node, Op};
use crate::sentence;

/// On more moves than this, no walks are looked for.
pub(super) const SEARCHED_MOVES: usize = 50_000;

impl<'a> Explainer<'a> {
    /// The kernel of a step that is about its classes, with only the moves that can happen.
    pub(super) fn classified(&mut self, node: Node) -> Written<(NamedMatrix<'a>, &'a Classes)> {
        let &kernel = self.operands(node).first().ok_or(Gap::Unavailable)?;
        Ok((self.matrix(kernel)?, self.classes_of(kernel)?))
    }

    pub(super) fn set(&self, states: &[State]) -> Term {
        self.notation.set(states, self.at_most(DOZEN))
    }

    /// A walk, each of whose moves is confirmed to be possible.
    pub(super) fn walk(&self, kernel: &NamedMatrix, states: &[State]) -> Written<Term> {
        for step in states.windows(2) {
            Equation::new(kernel.at(step[0], step[1]), vec![(Relation::NotEqual, 0.into())])?;
        }
        Ok(self.notation.walk(states, self.at_most(2 * DOZEN)))
    }

    pub(super) fn irreducibility(&mut self, node: Node) -> Written {
        let (kernel, classes) = self.classified(node)?;
        match self.failure(node)? {
            Some(&Counterexample::ClosedClass(place)) => {
                self.closed_subset(&kernel, classes, place)
            }
            _ => self.communication(&kernel, classes),
        }
    }

    /// Why not every state can be reached from every other.
    pub(super) fn closed_subset(
        &mut self,
        kernel: &NamedMatrix,
        classes: &Classes,
        place: usize,
    ) -> Written {
        let states = &classes.classes[place].states;
        let outside = kernel.value.states().find(|state| states.binary_search(state).is_err());
        let outside = self.notation.state(outside.ok_or(Gap::Unavailable)?);
        if let &[state] = states.as_slice() {
            let stays = Term::from(self.chain([kernel.at(state, state), 1.into()])?);
            let name = self.notation.state(state);
            self.say(sentence![
                "State ",
                name,
                " is absorbing: ",
                stays,
                ". So the chain cannot get from it to ",
                outside,
                "."
            ]);
            return Ok(());
        }
        self.say(sentence![
            "No move leaves the set ",
            self.set(states),
            ": each of its rows sums to 1 within it."
        ]);
        for &from in &states[..self.shown(states.len())] {
            let inside: Vec<_> = kernel
                .value
                .successors(from)
                .filter(|to| states.binary_search(to).is_ok())
                .collect();
            let sum = self.sum(&inside, |&to| kernel.at(from, to))?;
            self.line(self.notation.state(from), self.worked(None, sum, [1.into()])?);
        }
        self.others(states.len() - self.shown(states.len()), "row", "checked");
        self.say(sentence![
            "So the chain cannot get from ",
            self.notation.state(states[0]),
            " to ",
            outside,
            "."
        ]);
        Ok(())
    }

    /// Why every state can be reached from every other.
    pub(super) fn communication(&mut self, kernel: &NamedMatrix, classes: &Classes) -> Written {
        let states = &classes.classes[0].states;
        if !self.note_seen(Topic::Classes(kernel.node), kernel.node) {
            self.say("Every state leads to every other, as shown above.");
        } else if states.len() == 1 {
            self.say("There is only one state.");
        } else if states.len() <= DOZEN {
            let trip = round_trip(&kernel.value, states).ok_or(Gap::Unavailable)?;
            self.say(sentence![
                "Each move of the round trip ",
                self.walk(kernel, &trip)?,
                " is possible, and it visits every state. So every state leads to every other."
            ]);
        } else {
            self.paths_through_root(kernel, classes)?;
        }
        Ok(())
    }

    fn paths_through_root(&mut self, kernel: &NamedMatrix, classes: &Classes) -> Written {
        let (size, root) = (kernel.value.size(), self.notation.state(0));
        let (farthest, depth) =
            (0..).zip(&classes.depth).max_by_key(|&(_, depth)| depth).ok_or(Gap::Unavailable)?;
        self.say(sentence![
            "From ",
            &root,
            " each of the ",
            counted(size, "state"),
            " can be reached, in at most ",
            counted(*depth as usize, "step"),
            ", and each has a path back. So every state leads to every other."
        ]);
        if kernel.value.stored() > self.at_most(SEARCHED_MOVES) {
            return Ok(());
        }
        let out = Search::whole(&kernel.value, 0, |_| true);
        let back = Search::whole(&kernel.value.transpose(), 0, |_| true);
        if self.is_full() {
            let name = |state: Option<State>| {
                state.map_or_else(Sentence::default, |s| self.notation.state(s).into())
            };
            let row =
                |&state| vec![name(Some(state)), name(out.parent(state)), name(back.parent(state))];
            let header = vec![
                "state".into(),
                "is reached from".into(),
                sentence!["heads for ", root, " by"],
            ];
            self.push(Step::Table { header, rows: out.order[1..].iter().map(row).collect() });
            return Ok(());
        }
        let home: Vec<_> = back.path(farthest).into_iter().rev().collect();
        let (there, home) = (self.walk(kernel, &out.path(farthest))?, self.walk(kernel, &home)?);
        self.say(sentence!["For example, there is the path ", there, ", and back ", home, "."]);
        Ok(())
    }

    /// `classes`, `closed_classes`, `transient` and `recurrent`.
    pub(super) fn class_sets(&mut self, node: Node) -> Written {
        let (kernel, classes) = self.classified(node)?;
        if self.has_seen(&Topic::Classes(kernel.node)) {
            self.say(sentence!["The classes of ", &kernel.name, " were found above."]);
        } else {
            self.classification(&kernel, classes)?;
        }
        if matches!(self.op(node), Op::Transient | Op::Recurrent) {
            self.say(
                "In a finite chain the states of closed classes are recurrent, and all others are \
                 transient.",
            );
        }
        Ok(())
    }

    /// Each class, why it holds together, and whether it can be left. Written once for a kernel.
    pub(super) fn classification(&mut self, kernel: &NamedMatrix, classes: &Classes) -> Written {
        let count = classes.classes.len();
        if self.has_seen(&Topic::Classes(kernel.node)) {
            return Ok(());
        }
        if count == 1 {
            return self.communication(kernel, classes);
        }
        self.note_seen(Topic::Classes(kernel.node), kernel.node);
        let closed = classes.closed().count();
        self.say(sentence![
            "States are in one class when each leads to the other. ",
            &kernel.name,
            " has ",
            counted(count, "class"),
            match closed {
                _ if closed == count => ", all closed.".to_owned(),
                1 => ", of which one is closed.".to_owned(),
                _ => format!(", of which {closed} are closed."),
            }
        ]);
        let shown = if count <= 2 * DOZEN { count } else { self.shown(count) };
        let rows = classes.classes[..shown].iter().map(|class| self.class_row(kernel, class));
        let rows = rows.collect::<Written<_>>()?;
        self.push(Step::Table {
            header: vec!["class".into(), "held together by".into(), "way out".into()],
            rows,
        });
        self.others(count - shown, "class", "found");
        Ok(())
    }

    fn class_row(&self, kernel: &NamedMatrix, class: &Class) -> Written<Vec<Sentence>> {
        let states = &class.states;
        let trip = match states.len() {
            1 => "one state".into(),
            2..=DOZEN => self
                .walk(kernel, &round_trip(&kernel.value, states).ok_or(Gap::Unavailable)?)?
                .into(),
            size => sentence![
                "paths between ",
                self.notation.state(states[0]),
                " and all ",
                counted(size, "state")
            ],
        };
        let exit = match way_out(kernel, class) {
            Some((from, to)) => sentence![self.notation.arrow(from, to), ", never to return"],
            None => "none, so it is closed".into(),
        };
        Ok(vec![self.set(states).into(), trip, exit])
    }
}

/// A move that leaves a class.
pub(super) fn way_out(kernel: &NamedMatrix, class: &Class) -> Option<(State, State)> {
    let states = if class.closed { &[] } else { class.states.as_slice() };
    let mut moves = states.iter().flat_map(|&u| kernel.value.successors(u).map(move |v| (u, v)));
    moves.find(|(_, to)| states.binary_search(to).is_err())
}
