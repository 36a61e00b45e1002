//! First-step analysis: the equations of a function of the starting state, and their solution.

use super::elimination::{Linear, System, TOO_LONG, eliminate};
use crate::chain::Vector;
use crate::explain::prelude::*;
use crate::proof::{Oracle, Question, Witness};
use crate::solve::Solver;

/// A function of the starting state that satisfies x(i) = reward(i) + Σ K(i, j)·x(j).
pub struct FirstStep<'f> {
    pub letter: &'f Term,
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
        number_at(self.values, &[state as usize])
    }

    /// `x(state)`, with its value if that is finite.
    pub fn at(&self, page: &Page, state: State) -> Term {
        self.get(state).into_iter().fold(page.notation.apply(self.letter, state), Term::known)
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

    pub fn is_unknown(&self, state: State) -> bool {
        !self.is_stop(state) && !self.is_zero(state) && !self.is_infinite(state)
    }
}

/// Closes with the value at the start that was asked for.
pub fn read_off(page: &mut Page, letter: &Term, values: &Value, start: State) -> Outcome {
    let value = number_at(values, &[start as usize]).or_fault()?;
    let sides = [page.notation.apply(letter, start).known(value.clone()), value.into()];
    page.close_with(sentence![
        "Hence ",
        Term::from(marked(readable_chain(page.detail, sides)?)?),
        "."
    ])
}

/// The x with x = reward + K·x on the unknowns. It is not trusted: the lines that use it check it.
pub fn potential(
    page: &Page,
    kernel: &NamedMatrix,
    unknowns: &[State],
    reward: impl Fn(State) -> Scalar,
) -> Outcome<Vector> {
    let reward = |state| {
        if unknowns.binary_search(&state).is_ok() { reward(state) } else { Scalar::ZERO }
    };
    let sources = [kernel.states().map(reward).collect()];
    let question = Question::Potentials { kernel: &kernel.value, unknowns, sources: &sources };
    match Solver.answer(page.log.domain(), question, &page.detail.side_budget())? {
        Witness::Vectors(mut solutions) | Witness::Coprime(mut solutions) => {
            solutions.pop().or_fault()
        }
        _ => Err(Gap::fault()),
    }
}

/// Writes the equation of each state whose value is not given, and solves them. `reward` is
/// how the rule in letters writes the reward, unless that is always 0.
pub fn first_step_analysis(
    page: &mut Page,
    kernel: &NamedMatrix,
    x: &FirstStep,
    reward: Option<Term>,
) -> Outcome {
    let unknowns: Vec<_> = kernel.states().filter(|&state| x.is_unknown(state)).collect();
    if unknowns.is_empty() {
        return Ok(());
    }
    let notation = page.notation;
    let at = |state| {
        let name = notation.apply(x.letter, state);
        x.get(state).map_or_else(|| name.clone(), |value| name.clone().known(value))
    };
    let (i, j) = page.names.state_letters();
    let [here, next] = [&i, &j].map(|state| call(x.letter, [state]));
    let written = &unknowns[..page.detail.shown(unknowns.len())];
    let (rates, jumps, per_stay, by_jumps);
    let (kernel, x) = if kernel.is_rates {
        first_jump_rule(page, kernel, x.letter, reward);
        (rates, jumps) = (kernel, kernel.jumps(page.names.letter(&["J", "M"]), written));
        per_stay = |state| (x.reward)(state).over(&rates.leaving(state)).unwrap_or(Scalar::ZERO);
        by_jumps = FirstStep { reward: &per_stay, ..*x };
        (&jumps, &by_jumps)
    } else {
        let mean = Term::sum_over(j.clone(), kernel.of([&i, &j]).times(next));
        let rule = here.equals(Term::sum(reward.into_iter().chain([mean])));
        // Where every equation is written, the rule in letters adds nothing.
        page.say(match written.len() == unknowns.len() {
            true => "Condition on the first step:".into(),
            false => sentence!["Condition on the first step: ", rule, "."],
        });
        (kernel, x)
    };
    let mut system = System::new();
    for &state in written {
        let moves: Vec<_> = kernel.row(state).collect();
        let reward = Some((x.reward)(state)).filter(|reward| !reward.is_zero());
        let mean = &x.get(state).or_fault()? - &(x.reward)(state);
        let steps = sum_to(
            page,
            &moves,
            |&(to, _)| weighted(page.detail, kernel, (state, to), at(to)),
            &mean,
        )?;
        let steps = if let Term::Sum(terms) = steps { terms } else { vec![steps] };
        let written = Term::sum(reward.iter().map(Term::from).chain(steps));
        let collected = (moves.len() <= page.detail.at_most(DOZEN))
            .then(|| collect(x, state, &moves))
            .transpose()?;
        // Putting in the given values is worth a second line only if the first is short.
        let is_worthwhile = moves.len() <= page.detail.at_most(FEW + 1)
            && moves.iter().any(|&(to, _)| !x.is_unknown(to));
        let given = collected.iter().filter(|_| is_worthwhile).map(|row| row.term(&at));
        let sides = [at(state), written].into_iter().chain(given);
        write_chain(page, sides)?;
        system.extend(collected.map(|row| (state, row)));
    }
    page.others(unknowns.len() - page.detail.shown(unknowns.len()), "equation", "written");
    let solve = |page: &mut Page| match system.len() == unknowns.len() {
        true => eliminate(page, system, &at, x.wanted).map(drop),
        false => Err(Gap::TooLong),
    };
    if !page.attempt(solve)? {
        page.say(format!("They have one solution. {TOO_LONG}"));
        if x.wanted.is_some() && kernel.size() <= DOZEN {
            present_vector(page, Some(x.letter.clone()), x.values, false);
        }
    }
    Ok(())
}

/// The equations for rates, in letters. `reward` is gained in each unit of time.
fn first_jump_rule(page: &mut Page, rates: &NamedMatrix, x: &Term, reward: Option<Term>) {
    let (i, j) = page.names.state_letters();
    let letter = page.names.letter(&["q", "λ", "ν"]);
    let total = call(&letter, [&i]);
    let onward = rates.of([&i, &j]).over(total.clone()).times(call(x, [&j]));
    let stay = reward.map(|reward| reward.over(total.clone()));
    let rule = Term::sum(stay.iter().cloned().chain([sum_over_others([&j, &i], onward)]));
    let leaving = sentence![
        "State ",
        &i,
        " is left at rate ",
        total.clone().equals(rates.of([&i, &i]).negative()),
        stay.map_or_else(Sentence::default, |_| {
            sentence![", so a stay there has the mean length ", Term::from(1).over(total)]
        }),
        "."
    ];
    let rule = sentence!["Condition on the first jump: ", call(x, [&i]).equals(rule), "."];
    page.define_or_recall(&letter, leaving, Sentence::default());
    page.say(rule);
}

/// The equation of a state, with the given values put in.
fn collect(x: &FirstStep, state: State, moves: &[(State, &Scalar)]) -> Outcome<Linear> {
    let mut row = Linear { constant: (x.reward)(state), terms: Default::default() };
    for &(to, entry) in moves {
        if x.is_unknown(to) {
            row.terms.insert(to, entry.clone());
        } else {
            row.constant = &row.constant + &(entry * &x.get(to).or_fault()?);
        }
    }
    Ok(row)
}
