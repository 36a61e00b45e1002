//! Chains from Python's data.

use crate::checked::{Checked, Settings, run};
use crate::number::{Number, fraction};
use crate::work::{quietly, raised};
use chaincheck::{Error, Fraction, Label, States, Time};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFrozenSet, PyInt, PyString, PyTuple};

/// The decimal places to which doubles are trusted.
const DOUBLE_PLACES: u8 = 9;

#[pyclass(frozen, module = "chaincheck._native")]
pub struct Chain(chaincheck::Chain);

fn label(value: &Bound<PyAny>) -> PyResult<Label> {
    let items = || value.try_iter()?.map(|item| label(&item?)).collect::<PyResult<_>>();
    Ok(if let Ok(truth) = value.cast::<PyBool>() {
        Label::Truth(truth.is_true())
    } else if let Ok(Ok(word)) = value.cast::<PyInt>().map(|integer| integer.extract::<i64>()) {
        Label::Number(Fraction::from_integer(word.into()))
    } else if value.is_instance_of::<PyString>() {
        Label::Name(value.extract()?)
    } else if value.is_instance_of::<PyTuple>() {
        Label::Sequence(items()?)
    } else if value.is_instance_of::<PyFrozenSet>() {
        Label::Set(items()?)
    } else {
        let plain = value.py().import("chaincheck._states")?.call_method1("label", (value,))?;
        match plain.extract() {
            Ok(name) => Label::Name(name),
            Err(_) => Label::Number(Number::read(&plain)?.exact().expect("a label is exact")),
        }
    })
}

/// From their number, or their keys.
fn read_states(states: &Bound<PyAny>) -> PyResult<States> {
    if let Ok(count) = states.extract() {
        return Ok(States::numbered(count));
    }
    let labels = states.try_iter()?.map(|state| label(&state?)).collect::<PyResult<Vec<_>>>()?;
    States::labelled(labels).map_err(raised)
}

fn time(is_rates: bool) -> Time {
    if is_rates { Time::Continuous } else { Time::Steps }
}

fn words(bytes: &[u8]) -> impl Iterator<Item = [u8; 8]> {
    bytes.as_chunks().0.iter().copied()
}

fn moves(py: Python, moves: Vec<(usize, Fraction)>) -> PyResult<Vec<(usize, Bound<PyAny>)>> {
    moves.into_iter().map(|(state, x)| Ok((state, fraction(py, &x)?))).collect()
}

impl Chain {
    /// One float makes floats of all the entries.
    pub fn of(
        states: &Bound<PyAny>,
        time: Time,
        entries: Vec<(usize, usize, Number)>,
    ) -> PyResult<Self> {
        let (py, states) = (states.py(), read_states(states)?);
        Self::built(py, move || {
            if entries.iter().any(|entry| entry.2.is_float()) {
                let floats = entries.into_iter().map(|(from, to, x)| (from, to, x.float()));
                return chaincheck::Chain::floats(states, time, floats, DOUBLE_PLACES);
            }
            let exact =
                entries.into_iter().filter_map(|(from, to, x)| Some((from, to, x.exact()?)));
            chaincheck::Chain::exact(states, time, exact)
        })
    }

    fn built(
        py: Python,
        build: impl FnOnce() -> Result<chaincheck::Chain, Error> + Send + 'static,
    ) -> PyResult<Self> {
        quietly(py, build)?.map(Self).map_err(raised)
    }
}

#[pymethods]
impl Chain {
    #[new]
    fn new(
        states: &Bound<PyAny>,
        is_rates: bool,
        entries: Vec<(usize, usize, Bound<PyAny>)>,
    ) -> PyResult<Self> {
        let entry = |(from, to, x)| Ok((from, to, Number::read(&x)?));
        Self::of(states, time(is_rates), entries.into_iter().map(entry).collect::<PyResult<_>>()?)
    }

    #[staticmethod]
    fn from_arrays(
        states: &Bound<PyAny>,
        is_rates: bool,
        rows: &[u8],
        columns: &[u8],
        values: &[u8],
        places: u8,
    ) -> PyResult<Self> {
        let place = |word| u64::from_ne_bytes(word) as usize;
        let entry = |((from, to), x)| (place(from), place(to), f64::from_ne_bytes(x));
        let entries: Vec<_> =
            words(rows).zip(words(columns)).zip(words(values)).map(entry).collect();
        let (py, states) = (states.py(), read_states(states)?);
        Self::built(py, move || chaincheck::Chain::floats(states, time(is_rates), entries, places))
    }

    fn with_target(&self, py: Python, weights: Vec<Bound<PyAny>>) -> PyResult<Self> {
        let weights = weights.iter().map(Number::read).collect::<PyResult<Vec<_>>>()?;
        let chain = self.0.clone();
        Self::built(py, move || match weights.iter().any(Number::is_float) {
            true => chain.with_float_target(weights.iter().map(Number::float)),
            false => chain.with_target(weights.iter().filter_map(Number::exact)),
        })
    }

    fn check(
        &self,
        statements: String,
        limits: Settings<u64>,
        watch: &Bound<PyAny>,
    ) -> PyResult<Checked> {
        let chain = self.0.clone().with_statements(statements);
        run(chain.into(), "chain".into(), Vec::new(), limits, watch)
    }

    fn moves_from<'py>(
        &self,
        py: Python<'py>,
        state: usize,
    ) -> PyResult<Vec<(usize, Bound<'py, PyAny>)>> {
        moves(py, self.0.moves_from(state))
    }

    fn moves_to<'py>(
        &self,
        py: Python<'py>,
        state: usize,
    ) -> PyResult<Vec<(usize, Bound<'py, PyAny>)>> {
        moves(py, self.0.moves_to(state))
    }
}
