//! How states are written in the working, and kernels and vectors with the names they go by.

use crate::chain::{Matrix, MatrixBuilder, Shape, StateSpace, Vector};
use crate::explain::prelude::*;
use std::ops::Deref;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Notation<'a> {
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

    /// `K(from, to)`
    pub fn entry(self, matrix: &Term, from: State, to: State) -> Term {
        matrix.clone().call([from, to].map(|state| self.state(state)))
    }

    pub fn arrow(self, from: State, to: State) -> Term {
        self.walk(&[from, to], 2)
    }

    pub fn pair(self, first: State, second: State) -> Term {
        self.state(first).related(Relation::Between, self.state(second))
    }
}

/// `f(i, j)`
pub fn call<const N: usize>(function: &Term, arguments: [&Term; N]) -> Term {
    function.clone().call(arguments.map(Term::clone))
}

/// `a → b → c`
pub fn arrows(stops: impl IntoIterator<Item = Term>) -> Term {
    let joined = stops.into_iter().reduce(|walk, stop| walk.related(Relation::To, stop));
    joined.unwrap_or(Term::Ellipsis)
}

/// A matrix or vector, finite or countable, with the name that the reader knows it by.
#[derive(Clone)]
pub struct Named<'a, T> {
    pub name: Term,
    pub value: Arc<T>,
    /// The subject step, which identifies it in topics.
    pub node: Node,
    /// Whether it is a matrix that is proved to hold rates.
    pub is_rates: bool,
    pub notation: Notation<'a>,
}

pub type NamedMatrix<'a> = Named<'a, Matrix>;
pub type NamedVector<'a> = Named<'a, Vector>;

impl<T> Deref for Named<'_, T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<'a, T> Named<'a, T> {
    /// Another value that belongs to the same step.
    pub fn with<U>(&self, name: Term, value: impl Into<Arc<U>>) -> Named<'a, U> {
        Named {
            name,
            value: value.into(),
            node: self.node,
            is_rates: false,
            notation: self.notation,
        }
    }
    /// `K(i, j)` or `pi(i)` in letters.
    pub fn of<const N: usize>(&self, letters: [&Term; N]) -> Term {
        call(&self.name, letters)
    }
}

impl NamedMatrix<'_> {
    /// `K(from, to)`, with its value.
    pub fn at(&self, from: State, to: State) -> Term {
        self.notation.entry(&self.name, from, to).known(self.get(from, to).clone())
    }

    /// The states that can move to this one.
    pub fn sources(&self, to: State) -> Vec<State> {
        self.value.column(to).map(|(from, _)| from).collect()
    }

    pub fn targets(&self, from: State) -> Vec<State> {
        self.value.successors(from).collect()
    }

    /// Whether an entry is a move of the chain. The diagonal of rates is not.
    pub fn is_move(&self, from: State, to: State) -> bool {
        !self.is_rates || from != to
    }

    /// The total rate at which a state is left.
    pub fn leaving(&self, state: State) -> Scalar {
        -self.get(state, state)
    }

    /// For rates, the chances of the jumps out of some rising states. The other rows are empty.
    pub fn jumps(&self, name: Term, states: &[State]) -> Self {
        let mut jumps = MatrixBuilder::default();
        for from in self.states() {
            let total = states.binary_search(&from).is_ok().then(|| self.leaving(from));
            if let Some(share) = total.and_then(|total| total.reciprocal()) {
                let moves = self.row(from).filter(|&(to, _)| to != from);
                moves.for_each(|(to, rate)| jumps.push(to, rate * &share));
            }
            jumps.end_row();
        }
        self.with(name, jumps.finish())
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

/// π(from)·K(from, to)
pub fn flow(kernel: &NamedMatrix, pi: &NamedVector, from: State, to: State) -> Term {
    pi.at(from).times(kernel.at(from, to))
}

pub fn both_flows(kernel: &NamedMatrix, pi: &NamedVector, i: State, j: State) -> [Term; 2] {
    [flow(kernel, pi, i, j), flow(kernel, pi, j, i)]
}

/// π(i)·K(i, j), given the names of K and π.
pub fn flow_in_letters(kernel: &Term, pi: &Term, [i, j]: [&Term; 2]) -> Term {
    call(pi, [i]).times(call(kernel, [i, j]))
}

/// A sum over the states i other than j.
pub fn sum_over_others([i, j]: [&Term; 2], body: Term) -> Term {
    Term::sum_over(i.clone().related(Relation::NotEqual, j.clone()), body)
}

/// Σᵢ π(i)·K(i, j)
pub fn inflow_in_letters(kernel: &Term, pi: &Term, [i, j]: [&Term; 2]) -> Term {
    Term::sum_over(i.clone(), flow_in_letters(kernel, pi, [i, j]))
}
