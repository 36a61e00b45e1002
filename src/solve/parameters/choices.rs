//! Signs of formulas with `min`, `max` and `if` in them.

use super::bounds::Term;
use super::signs::{Best, Found, Goal, Search};
use crate::number::symbolic::{Choice, ChoiceKind, Polynomial, Variable};
use crate::number::{Scalar, Signs};
use crate::proof::Fault;
use crate::proof::parameters::SignStep;
use indexmap::IndexMap;

fn choices_in(f: &Polynomial) -> Vec<Variable> {
    f.variables().into_iter().filter(|x| x.as_choice().is_some()).collect()
}

impl Search<'_> {
    pub fn by_choices(&mut self, f: &Polynomial, best: &mut Best) -> Result<(), Fault> {
        let choices = choices_in(f);
        for x in &choices {
            let choice = x.as_choice().expect("only choices are kept");
            let test = self.test(choice)?;
            if let Some(branch) = choice.branch(test.signs) {
                let chosen = [(x.clone(), branch.clone())];
                let rest = Scalar::from(f.clone()).substitute(&chosen, self.budget)?;
                let rest = self.formula(&rest, best.goal)?;
                let signs = rest.signs;
                best.offer(Found::new(SignStep::Choose(x.clone()), [test, rest], signs));
                return Ok(());
            }
        }
        // Splitting on every choice doubles the work each time, so first try to avoid it.
        if self.by_clusters(f, best)? {
            return Ok(());
        }
        let mut methods = [Self::by_bounds_of_last_choice, Self::by_next_split];
        // Bounds seldom prove an equation, and two choices make few cases.
        if best.goal == Goal::Decide(Signs::Zero) && choices.len() == 2 {
            methods.reverse();
        }
        for method in methods {
            if !best.done() {
                method(self, f, best)?;
            }
        }
        Ok(())
    }

    fn by_bounds_of_last_choice(&mut self, f: &Polynomial, best: &mut Best) -> Result<(), Fault> {
        match &choices_in(f)[..] {
            [_, .., last] => self.by_bounds_of(f, last, best).map(drop),
            _ => Ok(()),
        }
    }

    fn by_next_split(&mut self, f: &Polynomial, best: &mut Best) -> Result<(), Fault> {
        match self.split_for(&f.clone().into(), Signs::Zero)? {
            Some(condition) => self.by_split(f, &condition, best),
            None => Ok(()),
        }
    }

    /// The best proof about the test of a choice.
    pub fn test(&mut self, choice: &Choice) -> Result<Found, Fault> {
        let goal =
            if choice.kind == ChoiceKind::If { Goal::Decide(choice.signs) } else { Goal::Weak };
        self.apart(|search| search.formula(&choice.test, goal))
    }

    /// Takes a sum apart by what its choices test, as the two flows of a pair share one test.
    fn by_clusters(&mut self, f: &Polynomial, best: &mut Best) -> Result<bool, Fault> {
        let mut clusters = IndexMap::<Vec<Polynomial>, Vec<_>>::new();
        let subject = |x: &Variable| Some(x.as_choice()?.test.fraction().0.primitive().upright());
        for term in f.terms() {
            let mut tests: Vec<_> = term.0.iter().filter_map(|power| subject(&power.0)).collect();
            tests.dedup();
            clusters.entry(tests).or_default().push(term);
        }
        if clusters.keys().filter(|tests| !tests.is_empty()).count() < 2 {
            return Ok(false);
        }
        let term = |terms: &Vec<_>| Term {
            powers: Vec::new(),
            coefficient: Polynomial::from_terms(terms),
        };
        self.by_terms(
            f,
            None,
            Polynomial::ONE,
            Vec::new(),
            clusters.values().map(term).collect(),
            best,
        )
    }
}
