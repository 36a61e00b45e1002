//! First-step analysis: the equations of a function of the starting state, and their solution.

use super::Explainer;
use super::elimination::{Linear, System, TOO_LONG};
use super::notation::NamedMatrix;
use super::page::{DOZEN, FEW, Gap, Written};
use super::reading::item_at;
use super::stages::marked;
use crate::chain::{State, Value, Vector};
use crate::derivation::Term;
use crate::number::Scalar;
use crate::proof::{Oracle, Question, Witness};
use crate::sentence;
use crate::solve::Solver;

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

    pub fn is_zero(&self, state: State) -> bool {
        match self.values {
            Value::Vector(vector) => vector.weight(state).is_zero(),
            _ => self.get(state).is_some_and(|value| value.is_zero()),
        }
    }

    pub fn is_infinite(&self, state: State) -> bool {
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
    /// Closes with the value at the start that was asked for.
    pub(super) fn read_off(&mut self, letter: &Term, values: &Value, start: State) -> Written {
        let value = item_at(values, &[start as usize]).and_then(|value| value.as_number().cloned());
        let value = value.ok_or(Gap::Unavailable)?;
        let sides = [self.notation.apply(letter, start).known(value.clone()), value.into()];
        self.say(sentence!["Hence ", Term::from(marked(self.chain(sides)?)?), "."]);
        Ok(())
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
        match Solver.answer(self.log.domain(), question, &self.side_budget())? {
            Witness::Vectors(mut solutions) => solutions.pop().ok_or(Gap::Unavailable),
            _ => Err(Gap::Unavailable),
        }
    }

    /// Writes the equation of each state whose value is not given, and solves them. `reward` is
    /// how the rule in letters writes the reward, unless that is always 0.
    pub(super) fn first_step_analysis(
        &mut self,
        kernel: &NamedMatrix,
        x: &FirstStep,
        reward: Option<Term>,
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
        let (i, j) = self.state_letters();
        let [here, next] = [&i, &j].map(|state| x.letter.clone().call([state.clone()]));
        let mean = Term::sum_over(j.clone(), kernel.of([&i, &j]).times(next));
        let rule = here.equals(Term::sum(reward.into_iter().chain([mean])));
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
