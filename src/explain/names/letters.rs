//! Letters for the unknowns and indices of an argument, which avoid the file's own names.

use crate::derivation::greek;
use crate::explain::prelude::*;
use crate::proof::Step;
use rustc_hash::FxHashSet;

/// How many of the listed states have their names avoided.
const MOST_STATES: usize = 100;

impl Names<'_> {
    /// The first of these letters that means nothing else here, or the first with primes.
    pub fn letter(&self, choices: &[&str]) -> Term {
        self.letter_unless(choices, |_| false)
    }

    /// [`Names::letter`], with more letters ruled out.
    pub fn letter_unless(&self, choices: &[&str], is_used: impl Fn(&str) -> bool) -> Term {
        let primed = (1..).map(|primes| format!("{}{}", choices[0], "′".repeat(primes)));
        let mut letters = choices.iter().map(|&letter| letter.to_owned()).chain(primed);
        let free = letters.find(|letter| self.is_free(letter) && !is_used(letter));
        Term::symbol(free.expect("there is no end to the primes"))
    }

    /// Two letters for states, which go together.
    pub fn state_letters(&self) -> (Term, Term) {
        let is_free = |pair: &[&str; 2]| pair.iter().all(|letter| self.is_free(letter));
        let [i, j] = [["i", "j"], ["x", "y"]].into_iter().find(is_free).unwrap_or(["i", "j"]);
        (self.letter(&[i]), self.letter(&[j]))
    }

    /// For a number of steps.
    pub fn time_letter(&self) -> Term {
        self.letter(&["n", "t", "m"])
    }

    /// For the time that a sum along a path runs over.
    pub fn clock_letter(&self) -> Term {
        self.letter(&["t", "s", "u"])
    }

    /// For the chance of reaching a set.
    pub fn chance_letter(&self) -> Term {
        self.letter(&["h", "g", "u"])
    }

    pub fn mean_time_letter(&self) -> Term {
        self.letter(&["t", "m", "τ"])
    }

    /// For an invariant distribution.
    pub fn law_letter(&self) -> Term {
        self.letter(&["π", "μ", "ν", "ρ"])
    }

    pub fn weight_letter(&self) -> Term {
        self.letter(&["w", "u", "c"])
    }

    pub fn identity_letter(&self) -> Term {
        self.letter(&["I", "Id"])
    }

    /// The names and letters that mean something here.
    pub fn in_use(&self) -> std::rc::Rc<[String]> {
        self.own_names().into_iter().chain(self.aliases.values().map(Term::to_string)).collect()
    }

    fn is_free(&self, letter: &str) -> bool {
        !self.taken.get_or_init(|| self.own_names()).contains(letter)
            && !self.is_alias(&Term::symbol(letter))
    }

    /// A name such as `pi` is set as its Greek letter, and so takes that too.
    fn own_names(&self) -> FxHashSet<String> {
        let defined = self.log.steps().iter().filter_map(|step| match &step.op {
            Op::Define(name) => Some(name.to_string()),
            _ => None,
        });
        let mut names: FxHashSet<_> = defined.collect();
        names.extend(self.declared.iter().cloned());
        let parameters = self.log.domain().parameters().iter();
        names.extend(parameters.filter_map(|it| Some(it.variable.name()?.to_string())));
        let variable = |step: &Step| match &step.op {
            Op::Literal(Value::Countable(value)) => value.line().variable.name().map(String::from),
            _ => None,
        };
        names.extend(self.log.steps().iter().find_map(variable));
        let space = self.log.space();
        for state in space.states().take(MOST_STATES) {
            match space.value(state) {
                Value::Sequence(places) => names.extend(places.iter().map(Value::to_string)),
                state => drop(names.insert(state.to_string())),
            }
        }
        // `T5` is set as T₅, which a letter T with an index would be taken for.
        let stems: Vec<_> = names.iter().map(|name| stem(name).to_owned()).collect();
        names.extend(stems);
        let letters: Vec<_> = names.iter().filter_map(|name| greek(name)).collect();
        names.extend(letters.into_iter().map(String::from));
        names
    }
}

/// A name without the digits that are set as its index.
pub fn stem(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('_')
}
