//! How states are written in the working, and kernels and vectors with the names they go by.

use super::page::{DOZEN, FEW};
use super::stages::{exact_decimal, look_decimal, look_like_floats, typed_decimal};
use crate::chain::{Matrix, Shape, State, StateSpace, Value, Vector};
use crate::derivation::{Relation, Sentence, Term};
use crate::number::Scalar;
use crate::proof::Node;
use crate::sentence;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(super) struct Notation<'a> {
    space: &'a StateSpace,
    style: Style,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    AsWritten,
    /// `HTH` for `(H, T, H)`.
    Word,
    /// `+−+` for `(1, -1, 1)`.
    Spins,
}

impl<'a> Notation<'a> {
    pub fn new(space: &'a StateSpace) -> Self {
        let alphabet = match space.shape() {
            Shape::Product(places)
                if places.len() > 2 && places.iter().all(|p| *p == places[0]) =>
            {
                Some(&places[0])
            }
            Shape::Permutations(items) if items.count() > 2 => Some(&**items),
            _ => None,
        };
        let letters = alphabet.filter(|alphabet| alphabet.count() <= 26).map(|alphabet| {
            (0..alphabet.count()).map(|rank| alphabet.value(rank).to_string()).collect::<Vec<_>>()
        });
        let is_letter = |text: &String| text.len() == 1 && text.chars().all(char::is_alphanumeric);
        let style = match letters {
            Some(letters) if letters.iter().all(is_letter) => Style::Word,
            Some(letters) if letters == ["-1", "1"] || letters == ["1", "-1"] => Style::Spins,
            _ => Style::AsWritten,
        };
        Self { space, style }
    }

    /// Tells the reader of a short form, if one is used.
    pub fn note(self) -> Option<Sentence> {
        let example = self.space.states().take(2).next_back()?;
        let (long, short) = (Term::state(self.space, example), self.state(example));
        (self.style != Style::AsWritten)
            .then(|| sentence!["A state such as ", long, " is written ", short, "."])
    }

    pub fn state(self, state: State) -> Term {
        let letter = |item: &Value| match self.style {
            Style::Spins => if *item == Value::from(1) { "+" } else { "−" }.to_owned(),
            _ => item.to_string(),
        };
        match self.space.value(state) {
            Value::Sequence(items) if self.style != Style::AsWritten => {
                Term::Label(items.iter().map(letter).collect())
            }
            value => Term::from_value(&value, self.space, usize::MAX),
        }
    }

    /// `f(s)`, with `f(x, y)` for `f((x, y))`.
    pub fn apply(self, function: &Term, state: State) -> Term {
        match self.state(state) {
            Term::Tuple(parts) if parts.len() > 1 => function.clone().call(parts),
            state => function.clone().call([state]),
        }
    }

    /// At most `most` states of a set, and then an ellipsis.
    pub fn set(self, states: &[State], most: usize) -> Term {
        let most = if states.len() > most { most.min(FEW) } else { most };
        Term::Set(Term::clipped(states.len(), most, |place| self.state(states[place])))
    }

    /// `a → b → c`; a long walk loses its middle.
    pub fn walk(self, states: &[State], most: usize) -> Term {
        let named = |states: &[State]| states.iter().map(|&s| self.state(s)).collect::<Vec<_>>();
        let stops = if states.len() > most {
            [named(&states[..4]), vec![Term::Ellipsis], named(&states[states.len() - 2..])].concat()
        } else {
            named(states)
        };
        arrows(stops)
    }

    pub fn arrow(self, from: State, to: State) -> Term {
        self.walk(&[from, to], 2)
    }

    pub fn pair(self, first: State, second: State) -> Term {
        self.state(first).related(Relation::Between, self.state(second))
    }
}

/// `a → b → c`
pub(super) fn arrows(stops: impl IntoIterator<Item = Term>) -> Term {
    let joined = stops.into_iter().reduce(|walk, stop| walk.related(Relation::To, stop));
    joined.unwrap_or(Term::Ellipsis)
}

/// A matrix or vector, with the name that the reader knows it by.
#[derive(Clone)]
pub(super) struct Named<'a, T> {
    pub name: Term,
    pub value: Arc<T>,
    /// The subject step, which identifies it in topics.
    pub node: Node,
    pub notation: Notation<'a>,
}

pub(super) type NamedMatrix<'a> = Named<'a, Matrix>;
pub(super) type NamedVector<'a> = Named<'a, Vector>;

impl<T> Named<'_, T> {
    /// `K(i, j)` or `pi(i)` in letters.
    pub fn of<const N: usize>(&self, letters: [&Term; N]) -> Term {
        self.name.clone().call(letters.map(Term::clone))
    }
}

impl NamedMatrix<'_> {
    /// `K(from, to)`, with its value.
    pub fn at(&self, from: State, to: State) -> Term {
        let states = [from, to].map(|state| self.notation.state(state));
        self.name.clone().call(states).known(self.get(from, to).clone())
    }

    pub fn get(&self, from: State, to: State) -> &Scalar {
        self.value.get(from, to)
    }

    pub fn is_numeric(&self) -> bool {
        !self.value.pool().iter().any(Scalar::is_symbolic)
    }

    /// Kⁿ, and plain K for n = 1.
    pub fn raised(&self, steps: u64) -> Term {
        if steps == 1 { self.name.clone() } else { self.name.clone().power((steps as i64).into()) }
    }

    /// One of the entries, as a decimal if the matrix is printed in decimals.
    pub fn figure(&self, entry: &Scalar) -> Term {
        if self.value.size() <= DOZEN && look_like_floats(self.value.pool().iter()) {
            return typed_decimal(entry).unwrap_or_else(|| entry.into());
        }
        let decimal = self.value.size() <= DOZEN && look_decimal(self.value.pool().iter());
        exact_decimal(entry).filter(|_| decimal).unwrap_or_else(|| entry.into())
    }

    /// The entries along a walk.
    pub fn along(&self, walk: &[State]) -> impl Iterator<Item = Term> {
        walk.windows(2).map(|step| self.at(step[0], step[1]))
    }
}

impl NamedVector<'_> {
    /// `pi(state)`, with its value.
    pub fn at(&self, state: State) -> Term {
        self.notation.apply(&self.name, state).known(self.value.get(state))
    }

    /// The states whose entries are not 0.
    pub fn support(&self) -> Vec<State> {
        self.value.states().filter(|&state| !self.value.weight(state).is_zero()).collect()
    }
}
