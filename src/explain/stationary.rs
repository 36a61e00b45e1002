//! Invariant distributions, found one closed class at a time.

use super::Explainer;
use super::balance::first_columns;
use super::elimination::{Linear, System, TOO_LONG};
use super::graph::Search;
use super::notation::{Named, NamedMatrix, NamedVector};
use super::page::{DOZEN, Gap, Topic, Written};
use super::stages::{marked, scaled, with_numbers};
use crate::chain::{State, Value, Vector};
use crate::derivation::{Sentence, Term, counted};
use crate::number::Scalar;
use crate::proof::{Class, LongRun, Node, Op};
use crate::sentence;
use std::sync::Arc;

/// On a class with more moves than this, no shortcut is looked for.
const EXAMINED_MOVES: usize = 2000;
/// Nor if its masses are longer than this.
const EXAMINED_BITS: u64 = 1000;

impl<'a> Explainer<'a> {
    /// `stationary` and `invariant_distributions`.
    pub(super) fn stationary(&mut self, node: Node) -> Written {
        let [argument] = self.arguments(node)?;
        let (kernel, long_run) = (self.matrix(argument)?, self.long_run_of(argument)?);
        if *self.op(node) == Op::Stationary {
            self.abbreviate(node)?;
        }
        let letter = self.page.aliases.get(&node).cloned().unwrap_or_else(|| self.law_letter());
        if self.has_seen(&Topic::Stationary(kernel.node)) {
            self.say(sentence![
                "The equations ",
                fixed_point(&letter, &kernel),
                " were solved above."
            ]);
            return if *self.op(node) == Op::Stationary { self.present(node) } else { Ok(()) };
        }
        self.invariant_laws(&kernel, long_run, &letter)
    }

    /// The one invariant distribution of a kernel, derived as a lemma unless the reader has seen it.
    pub(super) fn the_law(
        &mut self,
        kernel: &NamedMatrix<'a>,
        long_run: &LongRun,
    ) -> Written<NamedVector<'a>> {
        let (place, _) = long_run.classes.closed().next().ok_or(Gap::Unavailable)?;
        let letter = self.recall_laws(kernel, long_run)?;
        Ok(law(kernel, long_run, place, letter))
    }

    /// Derives or recalls the invariant distributions, and returns their letter.
    pub(super) fn recall_laws(
        &mut self,
        kernel: &NamedMatrix<'a>,
        long_run: &LongRun,
    ) -> Written<Term> {
        let several = long_run.classes.closed().nth(1).is_some();
        let title =
            if several { "invariant distributions of " } else { "invariant distribution of " };
        let seen = self.has_seen(&Topic::Stationary(kernel.node));
        let is_law = |node| {
            *self.op(node) == Op::Stationary && self.subject(self.operands(node)[0]) == kernel.node
        };
        if let Some(name) = self.declared(is_law) {
            self.say(sentence!["The ", title, &kernel.name, " is ", &name, ", found above."]);
            return Ok(name);
        }
        if let Some(&known) = self.seen.get(&Topic::Invariance(kernel.node)).filter(|_| !several) {
            let name = self.name(known);
            self.classification(kernel, &long_run.classes)?;
            self.say(sentence![
                &name,
                " was shown above to be invariant for ",
                &kernel.name,
                ". With only one closed class, no other distribution is."
            ]);
            return Ok(name);
        }
        let letter = self.law_letter();
        let derive = |this: &mut Self| this.invariant_laws(kernel, long_run, &letter);
        if seen || !self.lemma(sentence!["The ", title, &kernel.name], derive)? {
            let letters = if several {
                letter.clone().subscript(1.into()).into()
            } else {
                Sentence::from(&letter)
            };
            let more = if several { " and so on" } else { "" };
            self.say(sentence![
                "Write ",
                letters,
                more,
                " for the ",
                title,
                &kernel.name,
                if seen { ", found above." } else { "." }
            ]);
        }
        Ok(letter)
    }

    fn invariant_laws(
        &mut self,
        kernel: &NamedMatrix<'a>,
        long_run: &LongRun,
        letter: &Term,
    ) -> Written {
        self.note_seen(Topic::Stationary(kernel.node), kernel.node);
        let classes = &long_run.classes;
        let closed: Vec<_> = classes.closed().collect();
        if classes.classes.len() == 1 {
            self.say("The chain is irreducible, so it has exactly one invariant distribution.");
        } else {
            self.classification(kernel, classes)?;
        }
        if let &[(place, class)] = closed.as_slice() {
            if classes.classes.len() > 1 {
                self.say(sentence![
                    "Transient states have no mass in the long run, so the one invariant \
                     distribution lives on the closed class ",
                    self.set(&class.states),
                    "."
                ]);
            }
            return self.class_law(kernel, &law(kernel, long_run, place, letter.clone()), class);
        }
        self.say(sentence![
            "Each of the ",
            counted(closed.len(), "closed class"),
            " has its own invariant distribution, which is 0 outside it. ",
            "The invariant distributions of ",
            &kernel.name,
            " are exactly the mixtures of these."
        ]);
        for (number, &(place, class)) in (1..).zip(&closed[..self.shown(closed.len())]) {
            let pi = law(kernel, long_run, place, letter.clone().subscript(number.into()));
            if class.states.len() == 1 {
                self.absorbing_law(&pi, class.states[0]);
            } else {
                self.part(sentence!["On ", self.set(&class.states)], |this| {
                    this.class_law(kernel, &pi, class)
                })?;
            }
        }
        self.others(closed.len() - self.shown(closed.len()), "closed class", "solved");
        Ok(())
    }

    fn absorbing_law(&mut self, pi: &NamedVector, state: State) {
        let name = self.notation.state(state);
        self.say(sentence![
            "State ",
            name,
            " is absorbing, so ",
            pi.at(state).equals(1.into()),
            "."
        ]);
    }

    /// Solves πK = π on one closed class, by the first method that suits it.
    fn class_law(&mut self, kernel: &NamedMatrix, pi: &NamedVector, class: &Class) -> Written {
        let states = class.states.as_slice();
        let moves: usize = states.iter().map(|&state| kernel.value.cells(state).len()).sum();
        let is_short = |&state: &State| pi.value.weight(state).bits() <= EXAMINED_BITS;
        let examined = moves <= self.at_most(EXAMINED_MOVES)
            && (self.is_full() || states.iter().all(is_short));
        let is_uniform =
            states.iter().all(|&state| pi.value.weight(state) == pi.value.weight(states[0]));
        if states.len() == 1 {
            self.absorbing_law(pi, states[0]);
        } else if is_uniform && states.len() > 2 {
            self.by_column_sums(kernel, pi, states)?;
        } else if is_line(kernel, states) || (examined && is_balanced(kernel, &pi.value, states)) {
            self.by_ratios(kernel, pi, states)?;
        } else {
            self.by_elimination(kernel, pi, states)?;
        }
        self.present_vector(Some(pi.name.clone()), &Value::Vector(pi.value.clone()), false);
        Ok(())
    }

    /// The first states of a closed class, each with the states of the class that move to it.
    fn sources(&self, kernel: &NamedMatrix, class: &[State]) -> Vec<(State, Vec<State>)> {
        let shown = &class[..self.shown(class.len())];
        if class.len() == kernel.value.size() {
            return (0..).zip(first_columns(&kernel.value, shown.len())).collect();
        }
        let mut sources: Vec<_> = shown.iter().map(|&state| (state, Vec::new())).collect();
        for &from in class {
            let places =
                kernel.value.successors(from).filter_map(|to| shown.binary_search(&to).ok());
            places.for_each(|place| sources[place].1.push(from));
        }
        sources
    }

    fn by_column_sums(
        &mut self,
        kernel: &NamedMatrix,
        pi: &NamedVector,
        class: &[State],
    ) -> Written {
        let within = if class.len() < kernel.value.size() { " within the class" } else { "" };
        self.say(sentence!["Each column of ", &kernel.name, " sums to 1", within, "."]);
        let column = |(to, sources): (State, Vec<State>)| {
            (to, sources.iter().map(|&from| kernel.get(from, to)).collect())
        };
        self.sums_to_one(kernel, "column", self.sources(kernel, class).into_iter().map(column))?;
        self.others(class.len() - self.shown(class.len()), "column", "checked");
        let mass = Term::from(self.chain([pi.at(class[0]), Scalar::ratio(1, class.len()).into()])?);
        self.say(sentence![
            "So equal masses solve ",
            fixed_point(&pi.name, kernel),
            ", and there are ",
            counted(class.len(), "state"),
            ": ",
            mass,
            "."
        ]);
        Ok(())
    }

    /// Detailed balance along a spanning tree gives each mass as a multiple of the first.
    fn by_ratios(&mut self, kernel: &NamedMatrix, pi: &NamedVector, class: &[State]) -> Written {
        let (root, shown, line) = (class[0], self.shown(class.len() - 1), is_line(kernel, class));
        // On a line there are no other pairs, so the tree is needed only as far as it is shown.
        let tree = Search::new(
            &kernel.value,
            root,
            usize::MAX,
            |_| true,
            |state| line && state == class[shown],
        );
        let is_branch = |from, to| tree.parent(to) == Some(from) || tree.parent(from) == Some(to);
        let sources = if line { &[] } else { class };
        let pairs = sources
            .iter()
            .flat_map(|&from| kernel.value.successors(from).map(move |to| (from, to)));
        let extra: Vec<_> = pairs.filter(|&(from, to)| from < to && !is_branch(from, to)).collect();
        let (i, j) = self.state_letters();
        let ratio =
            pi.of([&j]).equals(kernel.of([&i, &j]).over(kernel.of([&j, &i])).times(pi.of([&i])));
        self.say(match (class.len(), extra.is_empty()) {
            (2, _) => sentence![
                "With two states, the flow one way must equal the flow back: ",
                ratio,
                "."
            ],
            (_, true) => sentence![
                "Each pair of neighbours is the only link between two parts of the chain, so its \
                 two flows must be equal: ",
                ratio,
                "."
            ],
            _ => sentence!["Try detailed balance, which implies invariance: ", ratio, "."],
        });
        let multiple =
            |state| pi.value.weight(state).over(pi.value.weight(root)).ok_or(Gap::Unavailable);
        for &to in &tree.order[1..=shown] {
            let from = tree.parent(to).ok_or(Gap::Unavailable)?;
            let named = kernel.at(from, to).over(kernel.at(to, from));
            let step = kernel.get(from, to).over(kernel.get(to, from)).ok_or(Gap::Unavailable)?;
            let sides = [
                pi.at(to),
                named.clone().times(pi.at(from)),
                with_numbers(&named).times(pi.at(from)),
                scaled(&step, pi.at(from)),
                scaled(&multiple(to)?, pi.at(root)),
            ];
            self.line("", self.chain(sides)?);
        }
        self.others(class.len() - 1 - shown, "ratio", "found");
        self.normalise(pi, class, root)?;
        if !extra.is_empty() {
            self.say(
                "The pairs that were not used balance too, so this is the invariant distribution.",
            );
            let shown = if extra.len() <= self.at_most(DOZEN / 2) { extra.len() } else { 2 };
            extra[..shown].iter().try_for_each(|&pair| self.balanced_pair(kernel, pi, pair, ""))?;
            self.others(extra.len() - shown, "pair", "checked");
        }
        Ok(())
    }

    fn by_elimination(
        &mut self,
        kernel: &NamedMatrix,
        pi: &NamedVector,
        class: &[State],
    ) -> Written {
        self.say(sentence![
            "The equations ",
            fixed_point(&pi.name, kernel),
            " say that the mass of each state is the flow into it."
        ]);
        let mut system = System::new();
        for (to, sources) in self.sources(kernel, class) {
            let inflow = self.sum_to(
                &sources,
                |&from| self.weighted(kernel, (from, to), pi.at(from)),
                &pi.value.get(to),
            )?;
            self.line("", self.chain([pi.at(to), inflow])?);
            let terms = sources.iter().map(|&from| (from, kernel.get(from, to).clone())).collect();
            system.insert(to, Linear { constant: Scalar::ZERO, terms });
        }
        self.others(class.len() - system.len(), "equation", "written");
        let solve = |this: &mut Self| {
            // The longest equation is the one to do without.
            let longest = system.iter().rev().max_by_key(|(_, row)| row.terms.len());
            let root = longest
                .map(|(&root, _)| root)
                .filter(|_| system.len() == class.len())
                .ok_or(Gap::Unavailable)?;
            system.remove(&root);
            this.say(sentence![
                "Any one follows from the others, so drop that of ",
                pi.at(root),
                " and find each mass as a multiple of it."
            ]);
            this.eliminate(system, &|state| pi.at(state), None)?;
            this.normalise(pi, class, root)
        };
        if !self.attempt(solve)? {
            self.say(format!("With a total mass of 1 they have one solution. {TOO_LONG}"));
        }
        Ok(())
    }

    /// Fixes the mass of `root`, once each mass of the class is known as a multiple of it.
    fn normalise(&mut self, pi: &NamedVector, class: &[State], root: State) -> Written {
        let mass = pi.value.get(root);
        let (total, unit) =
            mass.reciprocal().zip(pi.value.weight(root).reciprocal()).ok_or(Gap::Unavailable)?;
        let multiples =
            self.sum_to(class, |&state| (pi.value.weight(state) * &unit).into(), &total)?;
        let masses = self.sum_to(class, |&state| pi.at(state), &Scalar::ONE)?;
        self.say("The masses sum to 1.");
        self.line(
            "",
            self.chain([
                1.into(),
                masses,
                multiples.times(pi.at(root)),
                scaled(&total, pi.at(root)),
            ])?,
        );
        let mass = Term::from(marked(self.chain([pi.at(root), mass.into()])?)?);
        self.say(sentence!["So ", mass, ", and the other masses follow."]);
        Ok(())
    }
}

/// `π·K = π`
fn fixed_point(pi: &Term, kernel: &NamedMatrix) -> Term {
    pi.clone().times(kernel.name.clone()).equals(pi.clone())
}

/// The invariant distribution of the closed class at this place.
pub(super) fn law<'a>(
    kernel: &NamedMatrix<'a>,
    long_run: &LongRun,
    place: usize,
    name: Term,
) -> NamedVector<'a> {
    let LongRun { classes, measure, scales } = long_run;
    let weights = match classes.closed().nth(1) {
        None => measure.clone(),
        Some(_) => {
            let inside = |state: State| classes.class_of[state as usize] as usize == place;
            let weight =
                |state| if inside(state) { measure.weight(state).clone() } else { Scalar::ZERO };
            measure.states().map(weight).collect()
        }
    };
    Named {
        name,
        value: Arc::new(weights.scaled(&scales[place])),
        node: kernel.node,
        notation: kernel.notation,
    }
}

/// Whether a class is a birth–death chain: it moves only between neighbours in state order.
fn is_line(kernel: &NamedMatrix, class: &[State]) -> bool {
    class.iter().all(|&from| kernel.value.successors(from).all(|to| from.abs_diff(to) <= 1))
}

fn is_balanced(kernel: &NamedMatrix, pi: &Vector, class: &[State]) -> bool {
    class.iter().all(|&from| {
        kernel
            .value
            .row(from)
            .all(|(to, entry)| pi.weight(from) * entry == pi.weight(to) * kernel.get(to, from))
    })
}
