//! A chain from plain data, and the statements to check about it.

use super::floats::{self, exactly};
use super::{Checked, Error, Fraction, Job, Source};
use crate::chain::{Matrix, MatrixBuilder, Shape, State, StateSpace, Value, Vector};
use crate::derivation::Term;
use crate::limits::MAX_NESTING;
use crate::number::{IBig, Scalar};
use crate::proof::Time;
use crate::{eval, syntax};
use itertools::Itertools;
use std::sync::Arc;

/// A state, or a part of one.
#[derive(Clone, Debug)]
pub enum Label {
    Number(Fraction),
    Truth(bool),
    Name(String),
    Sequence(Vec<Label>),
    Set(Vec<Label>),
}

impl Label {
    fn value(self, depth: usize) -> Result<Value, Error> {
        let all = |items: Vec<Self>| -> Result<Vec<_>, _> {
            items.into_iter().map(|item| item.value(depth + 1)).collect()
        };
        Ok(match self {
            _ if depth >= MAX_NESTING / 2 => return Err(Error::new("a state nests too deep")),
            Self::Number(number) => {
                scalar(number).ok_or_else(|| Error::new("a state divides by 0"))?.into()
            }
            Self::Truth(truth) => Value::Truth(truth),
            Self::Name(name) => Value::Name(syntax::normal_form(&name).into()),
            Self::Sequence(items) => Value::Sequence(all(items)?.into()),
            Self::Set(items) => Value::Set(all(items)?.into_iter().unique().collect()).canonical(),
        })
    }
}

/// The states of a [`Chain`], in order.
#[derive(Clone, Debug)]
pub struct States(Shape);

impl States {
    /// 0, 1, and so on.
    pub fn numbered(count: usize) -> Self {
        Self(Shape::Range { first: 0, len: count as u64 })
    }

    pub fn labelled(labels: impl IntoIterator<Item = Label>) -> Result<Self, Error> {
        let mut states = indexmap::IndexSet::default();
        for label in labels {
            let (place, is_new) = states.insert_full(label.value(0)?);
            if !is_new {
                let message = format!("the state {} is listed twice", eval::clip(&states[place]));
                return Err(Error::new(message).help("give each state a name of its own"));
            }
        }
        Ok(Self(Shape::Listed(states)))
    }

    pub(super) fn name(&self, state: State) -> String {
        eval::clip(&self.0.value(state.into()))
    }

    /// The entries by row and then by column, unless one is misplaced.
    fn sorted<T>(
        &self,
        entries: impl IntoIterator<Item = (usize, usize, T)>,
    ) -> Result<Vec<(State, State, T)>, Error> {
        let size = self.0.count();
        if !(1..=State::MAX.into()).contains(&size) {
            return Err(Error::new("a chain needs one or more states, and fewer than 2^32"));
        }
        let entry = |(from, to, x): (usize, usize, T)| match (from.max(to) as u64) < size {
            true => Ok((from as State, to as State, x)),
            false => Err(Error::new(format!("entry ({from}, {to}) is beyond the {size} states"))),
        };
        let mut entries: Vec<_> = entries.into_iter().map(entry).try_collect()?;
        entries.sort_unstable_by_key(|&(from, to, _)| (from, to));
        let places = entries.iter().map(|&(from, to, _)| (from, to));
        match places.tuple_windows().find(|(one, next)| one == next) {
            Some((place, _)) => Err(Error::new(format!("entry {place:?} is given twice"))),
            None => Ok(entries),
        }
    }

    /// The row of each state, from sorted entries.
    pub(super) fn rows<'a, T>(
        &self,
        mut entries: &'a [(State, State, T)],
    ) -> impl Iterator<Item = (State, &'a [(State, State, T)])> + use<'a, T> {
        (0..self.0.count() as State).map(move |state| {
            let length = entries.iter().take_while(|entry| entry.0 == state).count();
            (state, entries.split_off(..length).unwrap_or_default())
        })
    }
}

/// States, and the kernel `K` or the rates `Q` on them. With no statements it is checked as a table
/// is: for its invariant distributions and for detailed balance. Clones share the matrix.
#[derive(Clone, Debug)]
pub struct Chain {
    states: Arc<States>,
    time: Time,
    matrix: Matrix,
    /// The decimal places to which floats are trusted, if the entries were floats.
    places: Option<u8>,
    target: Option<Vector>,
    statements: Option<String>,
}

impl Chain {
    /// From the names of the states, and a row for each.
    pub fn dense<S: ToString>(
        states: &[S],
        rows: &[impl AsRef<[Fraction]>],
    ) -> Result<Self, Error> {
        let size = states.len();
        if rows.len() != size || rows.iter().any(|row| row.as_ref().len() != size) {
            return Err(Error::new(format!(
                "the matrix must be {size} by {size}, like the states"
            )));
        }
        let rows = rows.iter().map(|row| row.as_ref().iter().enumerate()).enumerate();
        Self::sparse(states, rows.flat_map(|(i, row)| row.map(move |(j, x)| (i, j, x.clone()))))
    }

    /// From the names of the states, and `(from, to, probability)` with states counted from 0.
    pub fn sparse<S: ToString>(
        states: &[S],
        entries: impl IntoIterator<Item = (usize, usize, Fraction)>,
    ) -> Result<Self, Error> {
        let label = |name: String| match name.parse::<i64>() {
            Ok(integer) if integer.to_string() == name => Label::Number(IBig::from(integer).into()),
            _ => Label::Name(name),
        };
        Self::exact(
            States::labelled(states.iter().map(S::to_string).map(label))?,
            Time::Steps,
            entries,
        )
    }

    /// Like [`Chain::sparse`], for states of any kind. The diagonal of rates may be left 0.
    pub fn exact(
        states: States,
        time: Time,
        entries: impl IntoIterator<Item = (usize, usize, Fraction)>,
    ) -> Result<Self, Error> {
        let (entries, mut matrix) = (states.sorted(entries)?, MatrixBuilder::default());
        for (from, row) in states.rows(&entries) {
            let (mut total, mut is_implied) = (Scalar::ZERO, time == Time::Continuous);
            for (_, to, x) in row {
                let refusal = || Error::new(format!("entry ({from}, {to}) divides by 0"));
                let x = scalar(x.clone()).ok_or_else(refusal)?;
                is_implied &= *to != from || x.is_zero();
                if is_implied {
                    total = &total + &x;
                }
                matrix.push(*to, x);
            }
            if is_implied {
                matrix.push(from, -&total);
            }
            matrix.end_row();
        }
        Ok(Self::of(states, time, matrix.finish(), None))
    }

    /// From floats that are good to so many decimal places, such as 9 for doubles: a row may miss
    /// its sum by that much. If each float stands for a simple fraction, those are read.
    /// Otherwise each is taken at its exact value, and the diagonal or else the largest entry makes
    /// up its row.
    pub fn floats(
        states: States,
        time: Time,
        entries: impl IntoIterator<Item = (usize, usize, f64)>,
        places: u8,
    ) -> Result<Self, Error> {
        if !(3..=15).contains(&places) {
            return Err(Error::new("floats are good to between 3 and 15 places"));
        }
        let matrix = floats::matrix(&states, time, &states.sorted(entries)?, places)?;
        Ok(Self::of(states, time, matrix, Some(places)))
    }

    fn of(states: States, time: Time, matrix: Matrix, places: Option<u8>) -> Self {
        Self { states: states.into(), time, matrix, places, target: None, statements: None }
    }

    /// Has these statements checked, such as `show hitting_time(K, a, b)`. A state whose name they
    /// need for something else, as one called `K`, is written in quotes.
    pub fn with_statements(self, statements: impl Into<String>) -> Self {
        Self { statements: Some(statements.into()), ..self }
    }

    /// Gives the statements a target `pi`, in proportion to a weight for each state.
    pub fn with_target(self, weights: impl IntoIterator<Item = Fraction>) -> Result<Self, Error> {
        self.with_weights(weights.into_iter().map(scalar))
    }

    /// Like [`Chain::with_target`], with each float taken at its exact value.
    pub fn with_float_target(self, weights: impl IntoIterator<Item = f64>) -> Result<Self, Error> {
        self.with_weights(weights.into_iter().map(|x| x.is_finite().then(|| exactly(x))))
    }

    fn with_weights(self, weights: impl Iterator<Item = Option<Scalar>>) -> Result<Self, Error> {
        let (size, weights) = (self.matrix.size(), weights.collect_vec());
        if weights.len() != size {
            return Err(Error::new(format!(
                "there are {} weights for {size} states",
                weights.len()
            )));
        }
        if let Some(state) = weights.iter().position(Option::is_none) {
            let state = self.states.name(state as State);
            return Err(Error::new(format!("the weight of {state} is not a finite number")));
        }
        let statements = self.statements.or(Some(String::new()));
        Ok(Self { target: Some(weights.into_iter().flatten().collect()), statements, ..self })
    }

    /// The entries that are not 0 in the row of a state, by column.
    pub fn moves_from(&self, state: usize) -> Vec<(usize, Fraction)> {
        let state = self.matrix.states().nth(state);
        state.into_iter().flat_map(|state| self.matrix.row(state)).filter_map(entry).collect()
    }

    /// The entries that are not 0 in the column of a state, by row.
    pub fn moves_to(&self, state: usize) -> Vec<(usize, Fraction)> {
        let state = self.matrix.states().nth(state);
        state.into_iter().flat_map(|state| self.matrix.column(state)).filter_map(entry).collect()
    }

    pub(super) fn check(self, Job { options, budget }: &Job) -> Checked {
        let allowed = budget.allow_transitions(self.matrix.stored() as u64);
        let space = match allowed.and_then(|()| StateSpace::new(self.states.0.clone(), budget)) {
            Ok(space) => space,
            Err(limit) => return Checked::invalid(String::new(), vec![eval::limit(limit)]),
        };
        let matrix = match self.time {
            Time::Steps => (self.matrix, eval::Entries::Probabilities),
            Time::Continuous => (self.matrix, eval::Entries::Rates),
        };
        let tolerance = self.places.map(|places| {
            let share = Scalar::ratio(1, IBig::from(10).pow(places.into()));
            Term::Decimal(format!("1e-{places}")).known(share)
        });
        Checked::of(match self.statements {
            Some(source) => eval::check_about(source, space, matrix, self.target, options, budget),
            None => eval::analyse(String::new(), space, matrix, tolerance, options, budget),
        })
    }
}

fn entry((state, value): (State, &Scalar)) -> Option<(usize, Fraction)> {
    Some((state as usize, value.to_ratio()?))
}

/// A fraction may be built unreduced, or over 0.
fn scalar(fraction: Fraction) -> Option<Scalar> {
    let (above, below) = fraction.into_raw();
    (below != IBig::ZERO).then(|| Scalar::ratio(above, below))
}

impl From<Chain> for Source<'_> {
    fn from(chain: Chain) -> Self {
        Self::Chain(chain)
    }
}
