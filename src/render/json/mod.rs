//! The JSON report. It builds no derivations, and streams values, which may be huge.

mod digits;

pub use digits::texts;

use super::places::Place;
use super::text::steps_text;
use super::view::View;
use super::{Answers, Options};
use crate::chain::bounds::Bounds;
use crate::chain::{Matrix, StateSpace, Value};
use crate::derivation::Term;
use crate::derivation::digits::{narrow, outward};
use crate::diagnostic::{Diagnostic, Lines};
use crate::limits::Budget;
use crate::number::{Interval, Scalar};
use crate::proof::{Log, Node, Op};
use crate::report::{Item, ItemKind, Question};
use crate::solve::parameters::{Spectrum, pieces};
use itertools::Itertools;
use serde::Serialize;
use std::io::{self, Write};

pub(super) const OPEN: &str = "{\"files\":[\n";
pub(super) const CLOSE: &str = "\n]}\n";

/// A matrix with more cells than this, mostly 0, is written as a list of its entries.
const MOST_CELLS: usize = 1 << 24;

/// The members of an object, in the order given and without its braces.
macro_rules! members {
    ($($key:literal: $value:expr),*) => {
        [$(format!("\"{}\":{}", $key, quoted($value))),*].join(",")
    };
}

pub(super) fn file(
    path: &str,
    view: &View,
    options: Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    let lines = Lines::new(&view.report.source);
    let status = view.report.status().name();
    write!(out, "{{{},\"results\":", members!("path": path, "status": status))?;
    let (mut question, is_sheet) = (None, view.questions().next().is_some());
    let results = view.items.iter().zip(&view.places).filter_map(|(&item, &place)| {
        if let ItemKind::Question(next) = &item.kind {
            question = Some(next);
        }
        let is_result = matches!(item.kind, ItemKind::Claim(_) | ItemKind::Show(_));
        let is_wanted = options.answers != Answers::Key || place == Place::Solution || !is_sheet;
        (is_result && is_wanted).then_some((item, question))
    });
    array(out, results, |out, (item, question)| {
        out.write_all(b"\n {")?;
        if let Some(Question { exercise, part, .. }) = question {
            write!(out, "{},", members!("exercise": exercise, "part": part))?;
        }
        result(out, item, view, &lines, options)
    })?;
    if is_sheet {
        out.write_all(b",\"questions\":")?;
        array(out, view.questions(), |out, (item, Question { exercise, part, marks, .. })| {
            let line = item.span.map(|span| lines.line(span.start as usize));
            let all = members!("line": line, "exercise": exercise, "part": part, "marks": marks);
            write!(out, "\n {{{all}}}")
        })?;
    }
    out.write_all(b",\"diagnostics\":")?;
    array(out, &view.diagnostics, |out, diagnostic| {
        out.write_all(b"\n ")?;
        finding(out, diagnostic, &lines)
    })?;
    out.write_all(b"}")
}

/// The members of a result, and its closing brace.
fn result(
    out: &mut dyn Write,
    item: &Item,
    view: &View,
    lines: &Lines,
    options: Options,
) -> io::Result<()> {
    let line = item.span.map(|span| lines.line(span.start as usize));
    match &item.kind {
        ItemKind::Claim(claim) => {
            let kind = claim.intent.name();
            let (verdict, claim) = (claim.decision.verdict, claim.written.to_string());
            write!(
                out,
                "{}}}",
                members!("line": line, "kind": kind, "verdict": verdict, "claim": claim)
            )
        }
        ItemKind::Show(show) => {
            let (name, typed) = (&show.name, show.written.to_string());
            let head = members!("line": line, "kind": "show", "name": name, "expression": typed);
            write!(out, "{head},\"value\":")?;
            let log = &view.report.log;
            let spectrum = log.step(show.node).op == Op::Eigenvalues;
            match log.fact(show.node).map(|fact| fact.value()) {
                Ok(shown) if spectrum => eigenvalues(out, &shown)?,
                Ok(Value::Matrix(matrix)) if is_vast(&matrix) && !options.full => {
                    out.write_all(b"null,\"entries\":")?;
                    sparse(out, &matrix)?;
                }
                Ok(shown)
                    if shown.is_bounded() || (shown.is_symbolic() && !shown.has_parameters()) =>
                {
                    value(out, &shown)?;
                    write!(out, ",\"bounds\":{}", bounds(&shown, log.space()))?;
                }
                Ok(shown) => value(out, &shown)?,
                Err(_) => {
                    by_cases(out, log, show.node, if spectrum { eigenvalues } else { value })?
                }
            }
            out.write_all(b"}")
        }
        _ => Ok(()),
    }
}

fn finding(out: &mut dyn Write, found: &Diagnostic, lines: &Lines) -> io::Result<()> {
    let place = |offset: u32| (lines.line(offset as usize), lines.column(offset as usize));
    let (line, column) = found.labels.first().map(|(span, _)| place(span.start)).unzip();
    let working = Some(steps_text(&found.working)).filter(|text| !text.is_empty());
    let head = members!(
        "code": found.code.name, "severity": found.severity.name(), "line": line,
        "column": column, "message": &found.message, "help": &found.help, "working": working
    );
    write!(out, "{{{head},\"labels\":")?;
    array(out, &found.labels, |out, (span, text)| {
        let ((line, column), (end_line, end_column)) = (place(span.start), place(span.end));
        let end = members!("end_line": end_line, "end_column": end_column, "text": text);
        write!(out, "{{{},{end}}}", members!("line": line, "column": column))
    })?;
    out.write_all(b"}")
}

fn value(out: &mut dyn Write, shown: &Value) -> io::Result<()> {
    match shown {
        Value::Number(number) => Numbers::of(std::slice::from_ref(number)).write(out, 0),
        Value::Infinity | Value::MinusInfinity => write!(out, "\"{shown}\""),
        Value::Random | Value::Bounded(..) => out.write_all(b"null"),
        Value::Truth(truth) => write!(out, "{truth}"),
        Value::Name(name) => written(out, &**name),
        Value::AllSizes(own) => written(out, Term::from_all_sizes(own).to_string()),
        Value::Countable(countable) => written(out, Term::from_countable(countable).to_string()),
        Value::Vector(vector) => {
            let entries = Numbers::of(&vector.entries());
            array(out, vector.states(), |out, state| entries.write(out, state))
        }
        Value::Matrix(matrix) => {
            let pool = Numbers::of(matrix.pool());
            array(out, matrix.states(), |out, row| {
                let mut cells = matrix.cells(row).iter().peekable();
                array(out, matrix.states(), |out, column| {
                    match cells.next_if(|cell| cell.0 == column) {
                        Some(cell) => pool.write(out, cell.1),
                        None => out.write_all(b"\"0\""),
                    }
                })
            })
        }
        Value::Sequence(_) | Value::Set(_) | Value::Table(_) => {
            let items = shown.items().unwrap_or_default();
            let numbers = items.iter().filter_map(Value::as_number).cloned().collect::<Vec<_>>();
            let (numbers, mut places) = (Numbers::of(&numbers), 0..);
            array(out, items.iter(), |out, item| match item {
                Value::Number(_) => numbers.write(out, places.next().unwrap_or_default()),
                other => value(out, other),
            })
        }
    }
}

/// Two decimals for each number of a value, nested as the value is.
fn bounds(shown: &Value, space: &StateSpace) -> serde_json::Value {
    let ends = |interval: Interval| serde_json::Value::from(outward(&interval).to_vec());
    match (shown, shown.as_bounds()) {
        (_, Some(Bounds::Number(interval))) => ends(interval.clone()),
        (_, Some(Bounds::Vector(x))) => space.states().map(|state| ends(x.get(state))).collect(),
        (_, Some(Bounds::Matrix(x))) => {
            let row = |from| space.states().map(|to| ends(x.get(from, to))).collect();
            space.states().map::<serde_json::Value, _>(row).collect()
        }
        (Value::Number(number), _) => narrow(number).map(ends).into(),
        _ => shown
            .items()
            .map(|items| items.iter().map(|item| bounds(item, space)).collect_vec())
            .into(),
    }
}

/// One value if a single formula covers every case; else `null`, and then the `cases`.
fn by_cases(
    out: &mut dyn Write,
    log: &Log,
    node: Node,
    value: fn(&mut dyn Write, &Value) -> io::Result<()>,
) -> io::Result<()> {
    match &pieces(log, node, &Budget::default())[..] {
        [] => out.write_all(b"null"),
        [only] => value(out, &only.case.fact.value()),
        all => {
            out.write_all(b"null,\"cases\":")?;
            array(out, all, |out, piece| {
                let when = piece.when.iter().map(|all| all.iter().join(" and ")).join(" or ");
                write!(out, "{{\"when\":{},\"value\":", quoted(when))?;
                value(out, &piece.case.fact.value())?;
                out.write_all(b"}")
            })
        }
    }
}

/// The roots of a characteristic polynomial, each as text.
fn eigenvalues(out: &mut dyn Write, coefficients: &Value) -> io::Result<()> {
    let items = coefficients.items().unwrap_or_default();
    let numbers: Vec<_> = items.iter().filter_map(Value::as_number).cloned().collect();
    let budget = Budget::default();
    array(out, Spectrum::of(&numbers).with_quadratics(&budget).all_roots(&budget), |out, root| {
        written(out, root.to_string())
    })
}

fn is_vast(matrix: &Matrix) -> bool {
    matrix.size().pow(2) > MOST_CELLS.max(4 * matrix.stored())
}

/// `[row, column, entry]` for each entry that is not 0, counting states from 0.
fn sparse(out: &mut dyn Write, matrix: &Matrix) -> io::Result<()> {
    let pool = Numbers::of(matrix.pool());
    let cells = matrix.states().flat_map(|row| matrix.cells(row).iter().map(move |&c| (row, c)));
    array(out, cells, |out, (row, (column, id))| {
        write!(out, "[{row},{column},")?;
        pool.write(out, id)?;
        out.write_all(b"]")
    })
}

/// Numbers as text. Only a formula can hold anything that needs an escape.
struct Numbers {
    texts: Vec<String>,
    has_formulas: bool,
}

impl Numbers {
    fn of(numbers: &[Scalar]) -> Self {
        Self { texts: texts(numbers), has_formulas: numbers.iter().any(Scalar::is_symbolic) }
    }

    fn write(&self, out: &mut dyn Write, place: u32) -> io::Result<()> {
        let text = &self.texts[place as usize];
        if self.has_formulas {
            return written(out, text);
        }
        ["\"", text, "\""].iter().try_for_each(|part| out.write_all(part.as_bytes()))
    }
}

fn written(out: &mut dyn Write, value: impl Serialize) -> io::Result<()> {
    Ok(serde_json::to_writer(out, &value)?)
}

fn quoted(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("strings and numbers are JSON")
}

fn array<T>(
    out: &mut dyn Write,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut dyn Write, T) -> io::Result<()>,
) -> io::Result<()> {
    out.write_all(b"[")?;
    for (place, item) in items.into_iter().enumerate() {
        if place > 0 {
            out.write_all(b",")?;
        }
        write(out, item)?;
    }
    out.write_all(b"]")
}
