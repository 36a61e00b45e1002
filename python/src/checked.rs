//! Checks a source, and hands over what was found.

use crate::number::fraction;
use crate::work::{apart, quietly, raised};
use chaincheck::{
    Answers, DiagramFormat, Error, Format, Job, Limits, Options, Printer, Source, Style,
    TableFormat, TableOptions, Value,
};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::sync::Arc;

pub type Settings<T> = Vec<(String, T)>;

/// Text, offset, intent, verdict, and a counterexample's states and working.
type Claim = (String, Option<u32>, &'static str, String, Option<(Vec<usize>, String)>);
/// Code, severity, message, offset, help and working.
type Diagnostic = (&'static str, &'static str, String, Option<u32>, Option<String>, String);

#[pyclass(frozen, module = "chaincheck._native")]
pub struct Checked(Arc<chaincheck::Checked>);

#[pyfunction]
pub fn check(
    text: &[u8],
    name: String,
    extension: &str,
    settings: Settings<String>,
    limits: Settings<u64>,
    watch: &Bound<PyAny>,
) -> PyResult<Checked> {
    let text = match chaincheck::decode(text.into()) {
        Ok(text) => text,
        Err(invalid) => return Ok(Checked(invalid.named(name).into())),
    };
    let source = match TableFormat::of_extension(extension) {
        Some(format) if !chaincheck::opens_as_spec(&text) => {
            Source::Table(text, TableOptions { format, ..TableOptions::default() })
        }
        _ => Source::Spec(text),
    };
    run(source, name, settings, limits, watch)
}

pub fn run(
    source: Source<'static>,
    name: String,
    settings: Settings<String>,
    limits: Settings<u64>,
    watch: &Bound<PyAny>,
) -> PyResult<Checked> {
    let options = Options { settings, limits: read_limits(limits)?, ..Options::default() };
    let job = Job::new(&options);
    let own = job.clone();
    let work = move || {
        options.validate(if let Source::Spec(spec) = &source { Some(Some(spec)) } else { None })?;
        Ok(Checked(own.check(source).named(name).into()))
    };
    let outcome = apart(watch.py(), work, || watch.call1((job.progress(),)).map(drop));
    outcome.inspect_err(|_| job.cancel())?.map_err(raised)
}

fn read_limits(given: Settings<u64>) -> PyResult<Limits> {
    let mut limits = Limits::default();
    for (name, value) in given {
        let Limits { states, transitions, bits, memory, work } = &mut limits;
        let all = [
            ("states", states),
            ("transitions", transitions),
            ("bits", bits),
            ("memory", memory),
            ("work", work),
        ];
        *one_of("limit", &name, all)? = value;
    }
    Ok(limits)
}

fn one_of<T, const N: usize>(what: &str, name: &str, all: [(&str, T); N]) -> PyResult<T> {
    let names = all.each_ref().map(|known| known.0).join(", ");
    let found = all.into_iter().find(|known| known.0 == name).map(|known| known.1);
    found
        .ok_or_else(|| PyValueError::new_err(format!("the {what} is one of {names}; not {name:?}")))
}

fn python_value<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    py.check_signals()?;
    match value {
        Value::Number(number) => fraction(py, number),
        Value::Infinity => f64::INFINITY.into_bound_py_any(py),
        Value::MinusInfinity => f64::NEG_INFINITY.into_bound_py_any(py),
        Value::Truth(truth) => truth.into_bound_py_any(py),
        Value::Name(text) | Value::Formula(text) => text.into_bound_py_any(py),
        Value::Between(low, high) => {
            let ends = (fraction(py, low)?, fraction(py, high)?);
            py.import("chaincheck._numbers")?.call_method1("Bounds", ends)
        }
        Value::List(items) => {
            let items = items.iter().map(|item| python_value(py, item));
            items.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::Sparse(entries) => {
            let cells = PyDict::new(py);
            for (row, column, entry) in entries {
                cells.set_item((row, column), python_value(py, entry)?)?;
            }
            Ok(cells.into_any())
        }
        _ => Err(raised(Error::new("this value has no form in Python").help("print the report"))),
    }
}

impl Checked {
    fn ask<T: Send + 'static>(
        &self,
        py: Python,
        question: impl FnOnce(&chaincheck::Checked) -> T + Send + 'static,
    ) -> PyResult<T> {
        let checked = self.0.clone();
        quietly(py, move || question(&checked))
    }
}

#[pymethods]
impl Checked {
    fn status(&self) -> &'static str {
        self.0.status().name()
    }

    fn claims(&self, py: Python) -> PyResult<Vec<Claim>> {
        self.ask(py, |checked| {
            let claim = |(place, claim): (usize, chaincheck::Claim)| {
                let found = checked.counterexample(place).map(|it| (it.states, it.working));
                let offset = claim.span.map(|span| span.start);
                let verdict = format!("{:?}", claim.verdict).to_lowercase();
                (claim.text, offset, claim.intent.name(), verdict, found)
            };
            checked.claims().into_iter().enumerate().map(claim).collect()
        })
    }

    fn diagnostics(&self, py: Python) -> PyResult<Vec<Diagnostic>> {
        let diagnostic = |found: chaincheck::Diagnostic| {
            let offset = found.labels.first().map(|label| label.0.start);
            (found.code, found.severity.name(), found.message, offset, found.help, found.working)
        };
        self.ask(py, move |checked| checked.diagnostics().into_iter().map(diagnostic).collect())
    }

    fn names(&self, py: Python) -> PyResult<Vec<String>> {
        self.ask(py, chaincheck::Checked::names)
    }

    fn value<'py>(&self, py: Python<'py>, name: String) -> PyResult<Option<Bound<'py, PyAny>>> {
        let value = self.ask(py, move |checked| checked.value(&name))?;
        value.map(|value| python_value(py, &value)).transpose()
    }

    fn states<'py>(
        &self,
        py: Python<'py>,
        places: Option<Vec<usize>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let states = self.ask(py, |checked| match places {
            Some(places) => places.into_iter().filter_map(|place| checked.state(place)).collect(),
            None => checked.states().collect(),
        })?;
        python_value(py, &Value::List(states))
    }

    fn render(
        &self,
        py: Python,
        format: &str,
        answers: &str,
        switches: (bool, bool, bool),
        head: (Option<String>, Option<String>),
    ) -> PyResult<String> {
        let ((standalone, quiet, full), (title, subtitle)) = (switches, head);
        let format = one_of("format", format, Format::ALL.map(|format| (format.name(), format)))?;
        let all = [("show", Answers::Show), ("hide", Answers::Hide), ("key", Answers::Key)];
        let answers = one_of("choice of answers", answers, all)?;
        let style = Style { format, answers, standalone, quiet, full, ..Style::default() };
        let written = self.ask(py, move |checked| {
            let printer = Printer::new(style, 1).titled(title.as_deref(), subtitle.as_deref());
            let mut out = Vec::new();
            let tally = printer.file(0, checked, &mut out)?;
            printer.close(tally, &mut out).map(|()| out)
        })??;
        Ok(String::from_utf8_lossy(&written).into_owned())
    }

    fn messages(&self, py: Python, with_failures: bool) -> PyResult<String> {
        let format = if with_failures { Format::Markdown } else { Format::Text };
        self.ask(py, move |checked| Printer::new(format.into(), 1).messages(checked))
    }

    fn certificate(&self, py: Python) -> PyResult<String> {
        let json = self.ask(py, chaincheck::Checked::certificate)?;
        Ok(String::from_utf8_lossy(&json.map_err(|why| raised(Error::new(why)))?).into_owned())
    }

    fn diagram(&self, py: Python) -> PyResult<Option<String>> {
        self.ask(py, |checked| checked.draw(None, DiagramFormat::Svg, false).ok())
    }
}
