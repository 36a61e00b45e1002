//! Reads an argument as the kind that a rule needs, proving whatever that takes.

use super::{Outcome, classes, long_run, stochastic};
use crate::chain::{Matrix, MatrixBuilder, State, Value, Vector};
use crate::number::{BigRatio, IBig, Scalar, Signs};
use crate::proof::{Checker, Classes, Fact, Fault, LongRun, Time, countable};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub place: usize,
    pub fact: &'a Fact,
}

impl Argument<'_> {
    pub fn value(&self) -> Value {
        self.fact.value()
    }

    pub fn is_countable(&self) -> bool {
        matches!(self.fact, Fact::Value(Value::Countable(_)) | Fact::Chain(_, Value::Countable(_)))
    }

    pub fn expected(&self, expected: &str) -> Fault {
        self.expected_part(expected, &self.value())
    }

    /// The fault for a wrong value that is all or part of this argument.
    pub fn expected_part(&self, expected: &str, found: &Value) -> Fault {
        let found = match found {
            Value::Number(number) if number.bits() <= 128 => number.to_string(),
            Value::Name(name) => format!("the name {name}"),
            other => other.kind().into(),
        };
        Fault::Argument { place: self.place, expected: expected.into(), found }
    }

    pub fn truth(&self) -> Outcome<bool> {
        self.fact.truth().ok_or_else(|| self.expected("a true-or-false value"))
    }

    pub fn number(&self) -> Outcome<Scalar> {
        self.number_in(&self.value())
    }

    pub fn number_in(&self, part: &Value) -> Outcome<Scalar> {
        part.as_number().cloned().ok_or_else(|| self.expected_part("a number", part))
    }

    /// A number, or else whether the infinity that this is is positive.
    pub fn extended(&self) -> Outcome<Result<Scalar, bool>> {
        self.value().infinite_sign().map_or_else(|| self.number().map(Ok), |sign| Ok(Err(sign)))
    }

    /// A number that does not depend on a parameter.
    pub fn ratio(&self) -> Outcome<BigRatio> {
        constant(&self.number()?)
    }

    pub fn integer(&self) -> Outcome<IBig> {
        let ratio = Some(self.ratio()?).filter(BigRatio::is_integer);
        Ok(ratio.ok_or_else(|| self.expected("an integer"))?.into_raw().0)
    }

    pub fn natural(&self) -> Outcome<IBig> {
        let natural = Some(self.integer()?).filter(|integer| *integer >= IBig::ZERO);
        natural.ok_or_else(|| self.expected("an integer that is not negative"))
    }

    /// A number of steps, which may depend on natural parameters.
    pub fn steps(&self, cx: &mut Checker) -> Outcome<Scalar> {
        let steps = self.number()?;
        if steps.is_constant() {
            return self.natural().map(|_| steps);
        }
        cx.integer_parts(&steps)?;
        let is_natural = cx.holds(&steps, Signs::NonNegative)?;
        is_natural.then_some(steps).ok_or_else(|| self.expected("an integer that is not negative"))
    }

    /// Whether this is meant as a distribution to start from, and not as a state. A list of the
    /// wrong length is more likely a mistyped state.
    pub fn is_law(&self, cx: &Checker) -> bool {
        match self.value() {
            Value::Sequence(items) => items.len() == cx.space.len() && self.state(cx).is_err(),
            other => matches!(other, Value::Vector(_)),
        }
    }

    /// A state or a distribution, as a distribution.
    pub fn start(&self, cx: &mut Checker) -> Outcome<Arc<Vector>> {
        if self.is_law(cx) {
            return self.distribution(cx);
        }
        cx.budget.store(4 * cx.space.len() as u64)?;
        Ok(Vector::point(cx.space.len(), self.state(cx)?).into())
    }

    pub fn items(&self) -> Outcome<Arc<[Value]>> {
        match self.value() {
            Value::Sequence(items) | Value::Set(items) => Ok(items),
            _ => Err(self.expected("a sequence or set")),
        }
    }

    pub fn sequence(&self) -> Outcome<Arc<[Value]>> {
        match self.value() {
            Value::Sequence(items) => Ok(items),
            _ => Err(self.expected("a sequence")),
        }
    }

    pub fn state(&self, cx: &Checker) -> Outcome<State> {
        state(cx, &self.value())
    }

    /// One state or a set of them, as a mark for each state. A set that is a state is that state.
    pub fn marks(&self, cx: &Checker) -> Outcome<Vec<bool>> {
        let mut marks = vec![false; cx.space.len()];
        let value = self.value();
        match value {
            Value::Set(ref items) if !cx.space.holds_sets() || cx.space.state(&value).is_none() => {
                for item in items.iter() {
                    marks[state(cx, item)? as usize] = true;
                }
            }
            single => marks[state(cx, &single)? as usize] = true,
        }
        Ok(marks)
    }

    pub fn vector(&self, cx: &Checker) -> Outcome<Arc<Vector>> {
        match self.value() {
            Value::Vector(vector) => Ok(vector),
            Value::Sequence(items) => {
                Ok(Arc::new(self.row(cx, None, &items)?.into_iter().collect()))
            }
            _ => Err(self.expected("a vector")),
        }
    }

    pub fn matrix(&self, cx: &Checker) -> Outcome<Arc<Matrix>> {
        let rows = match self.value() {
            Value::Matrix(matrix) => return Ok(matrix),
            Value::Sequence(rows) => rows,
            _ => return Err(self.expected("a matrix")),
        };
        require_length(cx, None, rows.len())?;
        let mut builder = MatrixBuilder::default();
        for (place, row) in rows.iter().enumerate() {
            let items = match row {
                Value::Sequence(_) | Value::Vector(_) => row.items().unwrap_or_default(),
                _ => return Err(self.expected_part("a row of numbers", row)),
            };
            (0..).zip(self.row(cx, Some(place), &items)?).for_each(|(j, x)| builder.push(j, x));
            builder.end_row();
        }
        Ok(Arc::new(builder.finish()))
    }

    fn row(&self, cx: &Checker, place: Option<usize>, items: &[Value]) -> Outcome<Vec<Scalar>> {
        require_length(cx, place, items.len())?;
        cx.budget
            .spend(items.iter().filter_map(Value::as_number).map(|x| 20 + x.bytes() / 16).sum())?;
        items.iter().map(|item| self.number_in(item)).collect()
    }

    /// Proves that this matrix, finite or countable, gives a chain.
    pub fn chain(&self, cx: &mut Checker, time: Time) -> Outcome {
        let moves = match self.is_countable() {
            true => countable::chain_rows(cx, self, time).map(|_| self.value())?,
            false => Value::Matrix(self.chain_matrix(cx, time)?),
        };
        Ok(Fact::Chain(time, moves))
    }

    pub(super) fn chain_matrix(&self, cx: &mut Checker, time: Time) -> Outcome<Arc<Matrix>> {
        let matrix = self.matrix(cx)?;
        if !self.is_chain_in(time)? {
            stochastic::check_rows(cx, &matrix, time)?;
        }
        Ok(matrix)
    }

    pub fn kernel(&self, cx: &mut Checker) -> Outcome<Arc<Matrix>> {
        self.chain_matrix(cx, Time::Steps)
    }

    pub fn distribution(&self, cx: &mut Checker) -> Outcome<Arc<Vector>> {
        match self.fact {
            Fact::Distribution(vector) => Ok(vector.clone()),
            _ => stochastic::check_distribution(cx, self.vector(cx)?),
        }
    }

    pub fn classes(&self, cx: &mut Checker) -> Outcome<Arc<Classes>> {
        match self.fact {
            Fact::Classes(classes) => Ok(classes.clone()),
            Fact::LongRun(long_run) => Ok(long_run.classes.clone()),
            _ => self.moves(cx).and_then(|kernel| classes::classify(cx, kernel)).map(Arc::new),
        }
    }

    pub fn long_run(&self, cx: &mut Checker) -> Outcome<Arc<LongRun>> {
        match self.fact {
            Fact::LongRun(long_run) => Ok(long_run.clone()),
            _ => self.classes(cx).and_then(|classes| long_run::solve(cx, classes)).map(Arc::new),
        }
    }

    /// A kernel whose stored entries off the diagonal are all positive, so that they are its graph.
    pub fn moves(&self, cx: &mut Checker) -> Outcome<Arc<Matrix>> {
        let kernel = self.kernel(cx)?;
        if !kernel.pool().iter().any(Scalar::is_symbolic) {
            return Ok(kernel);
        }
        let mut builder = MatrixBuilder::default();
        for from in kernel.states() {
            for (to, entry) in kernel.row(from) {
                if to == from || !cx.is_zero(entry)? {
                    builder.push(to, entry.clone());
                }
            }
            builder.end_row();
        }
        Ok(Arc::new(builder.finish()))
    }
}

pub fn constant(number: &Scalar) -> Outcome<BigRatio> {
    let reason = || match number.is_irrational() {
        true => format!("this needs a fraction, but {number} is not one"),
        false => format!("this needs a number, but {number} depends on a parameter"),
    };
    number.to_ratio().ok_or_else(|| Fault::Undecided(reason()))
}

pub fn state(cx: &Checker, value: &Value) -> Outcome<State> {
    cx.space.state(value).ok_or_else(|| Fault::NotAState(value.clone()))
}

pub fn require_length(cx: &Checker, row: Option<usize>, found: usize) -> Outcome<()> {
    let states = cx.space.len();
    if found == states { Ok(()) } else { Err(Fault::Length { row, found, states }) }
}
