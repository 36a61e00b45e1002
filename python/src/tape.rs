//! The outcomes of a step's draws. A run follows the forks that are on the tape and adds any new
//! ones; then the last fork with an outcome left is moved on, until every branch has been run.

use crate::chain::Chain;
use crate::number::Number;
use pyo3::prelude::*;

/// A run with more draws that have several outcomes is taken to be endless.
const MOST_RANDOM_DRAWS: usize = 1000;
/// So is one with more draws of any kind and comparisons of a uniform.
const MOST_EVENTS: usize = 200_000;
/// A float this near 1 is 1 but for rounding, as the last of some cumulative sums is.
const NEARLY_ONE: f64 = 1.0 - 1e-14;

#[derive(PartialEq)]
enum Outcomes {
    Even(usize),
    /// Weights, and their sum.
    Weighted(Vec<Number>, Number),
    /// A uniform between the outer two numbers is below the middle one, or above it.
    Cut([Number; 3]),
}

impl Outcomes {
    /// The first possible outcome from `first` on, with its probability.
    fn next(&self, first: usize) -> Option<(usize, Number)> {
        match self {
            Self::Even(count) => (first < *count).then(|| (first, Number::ratio(1, *count))),
            Self::Weighted(weights, total) => {
                let mut left = weights.iter().enumerate().skip(first);
                let (place, weight) = left.find(|(_, weight)| **weight > Number::ZERO)?;
                Some((place, weight.over(total)))
            }
            Self::Cut(ends) => {
                let part = ends.get(first + 1)?.minus(&ends[first]);
                Some((first, part.over(&ends[2].minus(&ends[0]))))
            }
        }
    }
}

struct Fork {
    outcomes: Outcomes,
    taken: usize,
    /// Of the run up to and including this fork.
    chance: Number,
}

#[pyclass(module = "chaincheck._native")]
pub struct Tape {
    forks: Vec<Fork>,
    /// How many forks this run has passed.
    passed: usize,
    is_repeat: bool,
    random_draws: usize,
    events: usize,
    /// What this run knows of each of its uniforms, once it has been cut.
    uniforms: Vec<Option<[Number; 2]>>,
    /// The number of uniforms in earlier runs.
    stale: usize,
    most_outcomes: usize,
    /// Makes the exception for a reason.
    refusal: Py<PyAny>,
    /// Kept, as the step may catch it.
    fault: Option<Py<PyAny>>,
    #[pyo3(get, set)]
    has_floats: bool,
    entries: Vec<(usize, usize, Number)>,
    /// The number of finished rows.
    rows: usize,
    /// For each state, the latest entry that leads to it.
    latest: Vec<usize>,
}

impl Tape {
    fn fail<T>(&mut self, py: Python, reason: &str) -> PyResult<T> {
        let error = self.refusal.bind(py).call1((reason,))?;
        self.keep(error.clone().unbind());
        Err(PyErr::from_value(error))
    }

    fn count_event(&mut self, py: Python) -> PyResult<()> {
        self.events += 1;
        let is_endless = self.events > MOST_EVENTS || self.random_draws > MOST_RANDOM_DRAWS;
        if is_endless { self.fail(py, "endless") } else { Ok(()) }
    }

    fn chance_before(&self, fork: usize) -> &Number {
        self.forks[..fork].last().map_or(&Number::ONE, |fork| &fork.chance)
    }

    fn fork(&mut self, py: Python, outcomes: Outcomes) -> PyResult<usize> {
        match (self.forks.get(self.passed), self.is_repeat) {
            (Some(known), _) if known.outcomes == outcomes => {}
            (None, false) => {
                let Some((taken, share)) = outcomes.next(0) else {
                    return self.fail(py, "weights");
                };
                let chance = self.chance_before(self.passed).times(&share);
                self.forks.push(Fork { outcomes, taken, chance });
            }
            _ => return self.fail(py, "unsteady"),
        }
        self.passed += 1;
        Ok(self.forks[self.passed - 1].taken)
    }

    fn uniform_place(&mut self, py: Python, uniform: usize) -> PyResult<usize> {
        self.count_event(py)?;
        let place = uniform.checked_sub(self.stale).filter(|&place| place < self.uniforms.len());
        place.map_or_else(|| self.fail(py, "stale"), Ok)
    }

    fn end_run(&mut self, py: Python) -> PyResult<()> {
        match &self.fault {
            Some(error) => Err(PyErr::from_value(error.bind(py).clone())),
            None if self.passed < self.forks.len() => self.fail(py, "unsteady"),
            None => Ok(()),
        }
    }

    /// Moves on to the next branch, unless this was the last.
    fn advance(&mut self) -> bool {
        while let Some(fork) = self.forks.pop() {
            if let Some((taken, share)) = fork.outcomes.next(fork.taken + 1) {
                let chance = self.chance_before(self.forks.len()).times(&share);
                self.forks.push(Fork { taken, chance, ..fork });
                return true;
            }
        }
        false
    }
}

#[pymethods]
impl Tape {
    #[new]
    fn new(refusal: Py<PyAny>, most_outcomes: u32) -> Self {
        Self {
            forks: Vec::new(),
            passed: 0,
            is_repeat: false,
            random_draws: 0,
            events: 0,
            uniforms: Vec::new(),
            stale: 0,
            most_outcomes: most_outcomes as usize,
            refusal,
            fault: None,
            has_floats: false,
            entries: Vec::new(),
            rows: 0,
            latest: Vec::new(),
        }
    }

    fn pick(&mut self, py: Python, count: &Bound<PyAny>) -> PyResult<usize> {
        self.count_event(py)?;
        match count.extract() {
            Ok(1) => Ok(0),
            Ok(count) if count <= self.most_outcomes => {
                self.random_draws += 1;
                self.fork(py, Outcomes::Even(count))
            }
            _ => self.fail(py, "wide"),
        }
    }

    fn weighted(&mut self, py: Python, weights: Vec<Bound<PyAny>>) -> PyResult<usize> {
        self.count_event(py)?;
        let weights = weights.iter().map(Number::read).collect::<PyResult<Vec<_>>>()?;
        if !weights.iter().all(|weight| *weight >= Number::ZERO) {
            return self.fail(py, "weights");
        }
        let total = weights.iter().fold(Number::ZERO, |total, weight| total.plus(weight));
        if total == Number::Float(f64::INFINITY) && total.is_float() {
            return self.fail(py, "weights");
        }
        self.has_floats |= total.is_float();
        let mut possible = weights.iter().filter(|weight| **weight > Number::ZERO);
        self.random_draws += usize::from(possible.nth(1).is_some());
        self.fork(py, Outcomes::Weighted(weights, total))
    }

    fn uniform(&mut self, py: Python) -> PyResult<usize> {
        self.count_event(py)?;
        self.uniforms.push(None);
        Ok(self.stale + self.uniforms.len() - 1)
    }

    fn is_below(&mut self, py: Python, uniform: usize, bound: &Bound<PyAny>) -> PyResult<bool> {
        let (place, bound) = (self.uniform_place(py, uniform)?, Number::read(bound)?);
        self.has_floats |= bound.is_float();
        let bound = if matches!(bound, Number::Float(NEARLY_ONE..)) { Number::ONE } else { bound };
        let [low, high] = self.uniforms[place].clone().unwrap_or([Number::ZERO, Number::ONE]);
        if !(low < bound && bound < high) {
            return Ok(bound >= high);
        }
        self.random_draws += usize::from(self.uniforms[place].is_none());
        let is_below =
            self.fork(py, Outcomes::Cut([low.clone(), bound.clone(), high.clone()]))? == 0;
        self.uniforms[place] = Some(if is_below { [low, bound] } else { [bound, high] });
        Ok(is_below)
    }

    fn part(
        &mut self,
        py: Python,
        uniform: usize,
        parts: &Bound<PyAny>,
    ) -> PyResult<Option<usize>> {
        let place = self.uniform_place(py, uniform)?;
        if self.uniforms[place].is_some() {
            return Ok(None);
        }
        let (part, parts) = (self.pick(py, parts)?, parts.extract()?);
        self.uniforms[place] = Some([part, part + 1].map(|end| Number::ratio(end, parts)));
        Ok(Some(part))
    }

    fn keep(&mut self, fault: Py<PyAny>) {
        self.fault.get_or_insert(fault);
    }

    fn chance<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.chance_before(self.passed).clone().into_python(py)
    }

    fn rewind(&mut self) {
        self.stale += self.uniforms.len();
        self.uniforms.clear();
        (self.passed, self.random_draws, self.events, self.is_repeat) = (0, 0, 0, false);
    }

    fn repeat(&mut self, py: Python) -> PyResult<()> {
        self.end_run(py)?;
        self.rewind();
        self.is_repeat = true;
        Ok(())
    }

    fn land(&mut self, py: Python, state: u32) -> PyResult<bool> {
        self.end_run(py)?;
        let (state, chance) = (state as usize, self.chance_before(self.passed).clone());
        self.latest.resize(self.latest.len().max(state + 1), usize::MAX);
        match self.entries.get_mut(self.latest[state]) {
            Some((row, _, entry)) if *row == self.rows => *entry = entry.plus(&chance),
            _ => {
                self.latest[state] = self.entries.len();
                self.entries.push((self.rows, state, chance));
            }
        }
        self.rewind();
        let goes_on = self.advance();
        self.rows += usize::from(!goes_on);
        Ok(goes_on)
    }

    fn chain(&mut self, states: &Bound<PyAny>) -> PyResult<Chain> {
        Chain::of(states, chaincheck::Time::Steps, std::mem::take(&mut self.entries))
    }
}
