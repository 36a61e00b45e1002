//! Solves a small linear system by substitution, as a person would. The unknowns carry the checked
//! solution, so that each line is confirmed as it is written.

use crate::explain::prelude::*;
use std::collections::BTreeMap;

/// The most unknowns of a dense system that is solved line by line.
const MOST_UNKNOWNS: usize = 8;
/// Coefficients of more bits than this, some eight digits, make an elimination useless to read.
const MOST_BITS: u64 = 28;
/// A substitution with more terms than this is written only in its collected form.
const MOST_TERMS: usize = 7;

/// What is said of a solution whose elimination is not written out.
pub const TOO_LONG: &str =
    "It was found by exact elimination, too long to print, and checked in every equation.";

/// The unknown at a state, with its value.
pub type Unknown<'u> = &'u dyn Fn(State) -> Term;

/// A constant plus multiples of unknowns.
#[derive(Clone)]
pub struct Linear {
    pub constant: Scalar,
    pub terms: BTreeMap<State, Scalar>,
}

/// For each state, what its unknown equals.
pub type System = BTreeMap<State, Linear>;

impl Linear {
    pub fn term(&self, x: Unknown) -> Term {
        let constant = (!self.constant.is_zero()).then(|| Term::from(&self.constant));
        Term::sum(constant.into_iter().chain(self.terms.iter().map(|(&s, c)| scaled(c, x(s)))))
    }

    /// This as it reads with the solved unknowns written out, and then with like terms collected.
    fn substituted(&self, solved: &System, x: Unknown) -> (Term, Self) {
        let written =
            self.term(&|state| solved.get(&state).map_or_else(|| x(state), |s| s.term(x)));
        let mut collected = self.clone();
        collected.terms.retain(|state, _| !solved.contains_key(state));
        for (factor, part) in self.terms.iter().filter_map(|(s, c)| Some((c, solved.get(s)?))) {
            collected.constant = &collected.constant + &(factor * &part.constant);
            for (&state, coefficient) in &part.terms {
                let sum = collected.terms.entry(state).or_insert(Scalar::ZERO);
                *sum = &*sum + &(factor * coefficient);
            }
        }
        (written, collected)
    }

    fn is_readable(&self) -> bool {
        let is_short = |c: &Scalar| match c.as_symbolic() {
            Some(formula) => formula.to_string().len() <= 80,
            None => c.bits() <= MOST_BITS,
        };
        self.terms.values().chain([&self.constant]).all(is_short)
    }
}

/// Solves for each unknown that has an equation, in terms of any that have none. `last` is
/// found first. Gives up on a system that is too large, or whose numbers grow too long.
pub fn eliminate(
    page: &mut Page,
    mut system: System,
    x: Unknown,
    last: Option<State>,
) -> Outcome<System> {
    let is_sparse = system.values().map(|row| row.terms.len()).sum::<usize>() <= 3 * system.len();
    if system.len() > if is_sparse || page.detail.is_full() { DOZEN } else { MOST_UNKNOWNS } {
        return Err(Gap::TooLong);
    }
    // Among three or more unknowns, only the result of each substitution is written.
    let most_terms = page.detail.at_most(if system.len() < FEW { MOST_TERMS } else { 0 });
    let mut eliminated = Vec::new();
    while let Some((state, row)) = next_pivot(&system, last).and_then(|s| system.remove_entry(&s)) {
        let solved = System::from([(state, isolate(page, state, row, x)?)]);
        let mut equations = Vec::new();
        for (&other, row) in system.iter_mut().filter(|(_, row)| row.terms.contains_key(&state)) {
            equations.push(substitute(page.detail, most_terms, other, row, &solved, x)?);
        }
        page.equations(sentence!["substitute ", x(state)], equations);
        eliminated.extend(solved);
    }
    substitute_back(page, most_terms, eliminated, x)
}

/// Gathers an unknown on the left of its own equation.
fn isolate(page: &mut Page, state: State, mut row: Linear, x: Unknown) -> Outcome<Linear> {
    let Some(own) = row.terms.remove(&state) else { return Ok(row) };
    let factor = (&Scalar::ONE - &own).reciprocal().or_fault()?;
    row.terms.values_mut().chain([&mut row.constant]).for_each(|c| *c = &*c * &factor);

    let solved = substitute(page.detail, 0, state, &mut row, &System::new(), x)?;
    page.equation(sentence!["solve for ", x(state)], solved);
    Ok(row)
}

fn substitute(
    detail: Detail,
    most_terms: usize,
    state: State,
    row: &mut Linear,
    solved: &System,
    x: Unknown,
) -> Outcome<Equation> {
    let width = |state| solved.get(state).map_or(1, |part: &Linear| part.terms.len() + 1);
    let is_short = row.terms.keys().map(width).sum::<usize>() <= most_terms;
    let (written, collected) = row.substituted(solved, x);
    *row = collected;
    if !detail.is_full() && !row.is_readable() {
        return Err(Gap::TooLong);
    }
    let sides = [Some(x(state)), is_short.then_some(written), Some(row.term(x))];
    let equation = readable_chain(detail, sides.into_iter().flatten())?;
    if row.terms.is_empty() { marked(equation) } else { Ok(equation) }
}

fn substitute_back(
    page: &mut Page,
    most_terms: usize,
    eliminated: Vec<(State, Linear)>,
    x: Unknown,
) -> Outcome<System> {
    let (mut solved, mut equations) = (System::new(), Vec::new());
    for (state, mut row) in eliminated.into_iter().rev() {
        if row.terms.keys().any(|other| solved.contains_key(other)) {
            equations.push(substitute(page.detail, most_terms, state, &mut row, &solved, x)?);
        }
        solved.insert(state, row);
    }
    page.equations("substitute back", equations);
    Ok(solved)
}

/// The unknown whose elimination writes the fewest terms.
fn next_pivot(system: &System, last: Option<State>) -> Option<State> {
    let effort = |(&state, row): (&State, &Linear)| {
        let others = row.terms.keys().filter(|&&s| s != state && system.contains_key(&s)).count();
        let uses = system.iter().filter(|(s, row)| **s != state && row.terms.contains_key(&state));
        (others > 0, Some(state) == last, others * uses.count().max(1), state)
    };
    system.iter().map(effort).min().map(|(.., state)| state)
}
