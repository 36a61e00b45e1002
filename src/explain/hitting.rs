//! Hitting probabilities and mean hitting times, by first-step analysis.

use super::Explainer;
use super::elimination::{Linear, System, TOO_LONG};
use super::graph::{Search, path_to};
use super::notation::NamedMatrix;
use super::page::{DOZEN, FEW, Gap, Topic, Written};
use super::reading::item_at;
use super::stages::marked;
use super::structure::SEARCHED_MOVES;
use crate::chain::{State, Value};
use crate::derivation::{Sentence, Term};
use crate::number::Scalar;
use crate::proof::{Node, Op};
use crate::sentence;

/// A function of the starting state that satisfies x(i) = reward(i) + Σ K(i, j)·x(j).
pub(super) struct FirstStep<'f> {
    pub letter: Term,
    /// Its checked values, by state.
    pub values: &'f Value,
    /// The states at which the chain is stopped, and the value is given. They rise.
    pub stops: &'f [State],
    pub reward: &'f dyn Fn(State) -> Scalar,
    /// The state whose value is asked for.
    pub wanted: Option<State>,
}

impl FirstStep<'_> {
    /// `None` is infinity.
    pub fn get(&self, state: State) -> Option<Scalar> {
        item_at(self.values, &[state as usize])?.as_number().cloned()
    }

    fn is_zero(&self, state: State) -> bool {
        match self.values {
            Value::Vector(vector) => vector.weight(state).is_zero(),
            _ => self.get(state).is_some_and(|value| value.is_zero()),
        }
    }

    fn is_infinite(&self, state: State) -> bool {
        matches!(self.values, Value::Table(table) if table.entries[state as usize].is_none())
    }

    fn is_stop(&self, state: State) -> bool {
        self.stops.binary_search(&state).is_ok()
    }

    fn is_unknown(&self, state: State) -> bool {
        !self.is_stop(state) && !self.is_zero(state) && !self.is_infinite(state)
    }
}

impl Explainer<'_> {
    /// `hitting_probability` or `hitting_time`: the whole vector, or what a given start needs.
    pub(super) fn hitting(&mut self, node: Node, start: Option<State>) -> Written {
        let [kernel, target] = self.arguments(node)?;
        let (kernel, target, values) =
            (self.matrix(kernel)?, self.target_of(target)?, self.value_of(node)?);
        let is_time = *self.op(node) == Op::HittingTime;
        if let Some(start) = start
            && self.evident_start(&kernel, &target, &values, start)?
        {
            return Ok(());
        }
        let letter = self.page.aliases.get(&node).cloned();
        let letter = match is_time {
            true => self.hitting_times(&kernel, &target, &values, letter, start)?,
            false => self.hitting_probabilities(&kernel, &target, &values, letter, start)?,
        };
        self.note_seen(Topic::Step(node), node);
        match start {
            Some(start) => self.read_off(&letter, &values, start)?,
            None => {
                self.present_vector(Some(letter.clone()), &values, false);
                self.page.aliases.insert(node, letter);
            }
        }
        Ok(())
    }

    /// Closes with the value at the start that was asked for.
    pub(super) fn read_off(&mut self, letter: &Term, values: &Value, start: State) -> Written {
        let value = item_at(values, &[start as usize]).and_then(|value| value.as_number().cloned());
        let value = value.ok_or(Gap::Unavailable)?;
        let sides = [self.notation.apply(letter, start).known(value.clone()), value.into()];
        self.say(sentence!["Hence ", Term::from(marked(self.chain(sides)?)?), "."]);
        Ok(())
    }

    /// Whether the equations behind a vector of hitting times or chances have been solved.
    pub(super) fn is_solved(&self, node: Node) -> bool {
        let node = self.subject(node);
        let topic = match self.op(node) {
            Op::HittingTime => Topic::HittingTime,
            Op::HittingProbability => Topic::HittingProbability,
            _ => return false,
        };
        let Ok([kernel, target]) = self.arguments(node) else { return false };
        self.target_of(target)
            .is_ok_and(|target| self.has_seen(&topic(self.subject(kernel), target)))
    }

    /// `h(a) = h(b) = 0`, or for many states "h = 0 on {…}".
    fn given(&self, letter: &Term, states: &[State], value: Term) -> Sentence {
        let names = states.iter().take(FEW).map(|&state| self.notation.apply(letter, state));
        match names.reduce(Term::equals).filter(|_| states.len() <= FEW) {
            Some(names) => names.equals(value).into(),
            None => sentence![letter.clone().equals(value), " on ", self.set(states)],
        }
    }

    /// A state by its name, or a set of them.
    pub(super) fn goal(&self, target: &[State]) -> Term {
        if let &[state] = target { self.notation.state(state) } else { self.set(target) }
    }

    /// Explains a start that needs no equations, and says whether it is one.
    fn evident_start(
        &mut self,
        kernel: &NamedMatrix,
        target: &[State],
        values: &Value,
        start: State,
    ) -> Written<bool> {
        let (from, goal) = (self.notation.state(start), self.goal(target));
        match item_at(values, &[start as usize]) {
            _ if target.binary_search(&start).is_ok() => {
                self.say(sentence!["Started at ", from, ", the chain has arrived at time 0."]);
            }
            Some(Value::Infinity) => self.uncertain_arrival(kernel, target, start)?,
            Some(Value::Number(chance)) if chance.is_zero() => {
                self.say(sentence!["No path leads from ", from, " to ", goal, "."]);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn uncertain_arrival(
        &mut self,
        kernel: &NamedMatrix,
        target: &[State],
        start: State,
    ) -> Written {
        let (from, goal) = (self.notation.state(start), self.goal(target));
        let escape = (kernel.value.stored() <= self.at_most(SEARCHED_MOVES))
            .then(|| escape(kernel, target, start))
            .flatten();
        self.say(match escape.as_deref() {
            Some([_]) => sentence![
                "No path leads from ",
                from,
                " to ",
                goal,
                ", so the mean time is infinite."
            ],
            Some(path @ [.., end]) => sentence![
                "The chain may take the path ",
                self.walk(kernel, path)?,
                ", and from ",
                self.notation.state(*end),
                " no path leads to ",
                goal,
                ". So with positive probability it never arrives, and the mean time is infinite."
            ],
            _ => sentence![
                "From ",
                from,
                " the chain may get to a state with no path to ",
                goal,
                ", so the mean time is infinite."
            ],
        });
        Ok(())
    }

    /// Derives the chances of reaching a set, unless the reader has seen them. Returns their letter.
    pub(super) fn hitting_probabilities(
        &mut self,
        kernel: &NamedMatrix,
        target: &[State],
        values: &Value,
        letter: Option<Term>,
        wanted: Option<State>,
    ) -> Written<Term> {
        let letter = letter.unwrap_or_else(|| self.letter(&["h", "g", "u"]));
        let ((i, j), goal) = (self.state_letters(), self.goal(target));
        let [h_i, h_j] = [&i, &j].map(|state| letter.clone().call([state.clone()]));
        let meaning = sentence![&h_i, " be the probability of ever reaching ", &goal, " from ", &i];
        if !self.note_seen(Topic::HittingProbability(kernel.node, target.to_vec()), kernel.node) {
            self.say(sentence!["Let ", meaning, ", as found above."]);
            return Ok(letter);
        }
        let system = FirstStep {
            letter: letter.clone(),
            values,
            stops: target,
            reward: &|_| Scalar::ZERO,
            wanted,
        };
        let lost: Vec<_> = kernel.value.states().filter(|&state| system.is_zero(state)).collect();
        if lost.is_empty() {
            self.say(sentence![
                "Let ",
                meaning,
                ". Every state has a path to ",
                goal,
                ", and a finite chain cannot avoid for ever what it can always reach. So ",
                h_i.equals(1.into()),
                " for every ",
                i,
                "."
            ]);
            return Ok(letter);
        }
        self.say(sentence![
            "Let ",
            meaning,
            ". Then ",
            self.given(&letter, target, 1.into()),
            ". Where no path leads to ",
            &goal,
            ", ",
            self.given(&letter, &lost, 0.into()),
            "."
        ]);
        let rule = h_i.equals(Term::sum_over(j.clone(), kernel.of([&i, &j]).times(h_j)));
        self.first_step_analysis(kernel, &system, rule)?;
        Ok(letter)
    }

    /// Derives the mean times to reach a set; see [`Explainer::hitting_probabilities`].
    pub(super) fn hitting_times(
        &mut self,
        kernel: &NamedMatrix,
        target: &[State],
        values: &Value,
        letter: Option<Term>,
        wanted: Option<State>,
    ) -> Written<Term> {
        let letter = letter.unwrap_or_else(|| self.letter(&["t", "m", "τ"]));
        let ((i, j), goal) = (self.state_letters(), self.goal(target));
        let [t_i, t_j] = [&i, &j].map(|state| letter.clone().call([state.clone()]));
        let meaning = sentence![&t_i, " be the mean number of steps from ", &i, " to ", &goal];
        if !self.note_seen(Topic::HittingTime(kernel.node, target.to_vec()), kernel.node) {
            self.say(sentence!["Let ", meaning, ", as found above."]);
            return Ok(letter);
        }
        let system = FirstStep {
            letter: letter.clone(),
            values,
            stops: target,
            reward: &|_| Scalar::ONE,
            wanted,
        };
        let lost: Vec<_> =
            kernel.value.states().filter(|&state| system.is_infinite(state)).collect();
        let elsewhere = match lost.is_empty() {
            true => sentence!["Every state has a path to ", &goal, ", so the times are finite."],
            false => sentence![
                "Where the chain may never arrive, ",
                self.given(&letter, &lost, Term::Infinity),
                "."
            ],
        };
        self.say(sentence![
            "Let ",
            meaning,
            ". Then ",
            self.given(&letter, target, 0.into()),
            ". ",
            elsewhere
        ]);
        let rule = t_i
            .equals(Term::from(1).plus(Term::sum_over(j.clone(), kernel.of([&i, &j]).times(t_j))));
        self.first_step_analysis(kernel, &system, rule)?;
        Ok(letter)
    }

    /// Writes the equation of each state whose value is not given, and solves them.
    pub(super) fn first_step_analysis(
        &mut self,
        kernel: &NamedMatrix,
        x: &FirstStep,
        rule: Term,
    ) -> Written {
        let unknowns: Vec<_> = kernel.value.states().filter(|&state| x.is_unknown(state)).collect();
        if unknowns.is_empty() {
            return Ok(());
        }
        let notation = self.notation;
        let at = |state| {
            let name = notation.apply(&x.letter, state);
            x.get(state).map_or_else(|| name.clone(), |value| name.clone().known(value))
        };
        self.say(sentence!["At the other states, condition on the first step: ", rule, "."]);
        let mut system = System::new();
        for &state in &unknowns[..self.shown(unknowns.len())] {
            let moves: Vec<_> = kernel.value.row(state).collect();
            let reward = Some((x.reward)(state)).filter(|reward| !reward.is_zero());
            let mean = &x.get(state).ok_or(Gap::Unavailable)? - &(x.reward)(state);
            let steps =
                self.sum_to(&moves, |&(to, _)| self.weighted(kernel, (state, to), at(to)), &mean)?;
            let steps = if let Term::Sum(terms) = steps { terms } else { vec![steps] };
            let written = Term::sum(reward.iter().map(Term::from).chain(steps));
            let collected = (moves.len() <= self.at_most(DOZEN))
                .then(|| collect(x, state, &moves))
                .transpose()?;
            // Putting in the given values is worth a second line only if the first is short.
            let is_worthwhile = moves.len() <= self.at_most(FEW + 1)
                && moves.iter().any(|&(to, _)| !x.is_unknown(to));
            let given = collected.iter().filter(|_| is_worthwhile).map(|row| row.term(&at));
            let sides = [at(state), written].into_iter().chain(given);
            self.line("", self.chain(sides)?);
            system.extend(collected.map(|row| (state, row)));
        }
        self.others(unknowns.len() - self.shown(unknowns.len()), "equation", "written");
        let solve = |this: &mut Self| match system.len() == unknowns.len() {
            true => this.eliminate(system, &at, x.wanted).map(drop),
            false => Err(Gap::Unavailable),
        };
        if !self.attempt(solve)? {
            self.say(format!("They have one solution. {TOO_LONG}"));
            if x.wanted.is_some() && kernel.value.size() <= DOZEN {
                self.present_vector(Some(x.letter.clone()), x.values, false);
            }
        }
        Ok(())
    }
}

/// The equation of a state, with the given values put in.
fn collect(x: &FirstStep, state: State, moves: &[(State, &Scalar)]) -> Written<Linear> {
    let mut row = Linear { constant: (x.reward)(state), terms: Default::default() };
    for &(to, entry) in moves {
        if x.is_unknown(to) {
            row.terms.insert(to, entry.clone());
        } else {
            row.constant = &row.constant + &(entry * &x.get(to).ok_or(Gap::Unavailable)?);
        }
    }
    Ok(row)
}

/// A path from `start` that avoids the target and ends where the target is out of reach.
fn escape(kernel: &NamedMatrix, target: &[State], start: State) -> Option<Vec<State>> {
    let backwards = kernel.value.transpose();
    let mut leads_there = vec![false; backwards.size()];
    for &goal in target {
        if !leads_there[goal as usize] {
            let search = Search::whole(&backwards, goal, |state| !leads_there[state as usize]);
            search.order.iter().for_each(|&state| leads_there[state as usize] = true);
        }
    }
    let avoids = |state| target.binary_search(&state).is_err();
    path_to(&kernel.value, start, usize::MAX, avoids, |state| !leads_there[state as usize])
}
