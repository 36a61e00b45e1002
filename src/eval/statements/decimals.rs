//! Whether the rounding of typed decimals could explain a counterexample, and what repairs it.
//! This is advice, so floats may estimate it: no verdict depends on it.

use super::Evaluator;
use super::failure::failing_parts;
use super::origin::{declaration, declared_name};
use crate::chain::{Matrix, Value, Vector};
use crate::derivation::digits::approximate;
use crate::diagnostic::{Diagnostic, Fix, Severity, Span};
use crate::eval::errors::codes;
use crate::eval::errors::rounding::{Decimal, repair_each, rounded_decimals};
use crate::number::{Scalar, Signs};
use crate::proof::{Log, Node, Op};
use crate::syntax::Name;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub const MOST_RETRIES: u32 = 8;
/// Only this much of a statement is searched, and no longer file is checked again.
const MOST_BYTES: usize = 1 << 17;
/// Larger matrices are not compared entry by entry.
const MOST_ROWS: usize = 200;
/// Sides that differ by a greater share are not put down to rounding.
const WIDEST_GAP: f64 = 0.09;
/// The least tolerance that is offered, as floats cannot measure a much smaller one.
const LEAST_TOLERANCE: f64 = 1e-12;

/// The decimals of a file's statements, which are read when a claim is first refuted.
#[derive(Default)]
pub(super) struct Decimals {
    statements: FxHashMap<Box<str>, Span>,
    /// For each stretch of text, its decimals and the statements that it names.
    read: FxHashMap<Span, (Vec<Decimal>, Vec<Span>)>,
    /// How many times the file was checked again, with fractions in place of decimals.
    pub retries: u32,
}

/// The repair for a counterexample that rounding could explain.
pub(super) struct Rounding {
    help: String,
    fix: Option<Fix>,
}

impl Decimals {
    pub fn declare(&mut self, name: &Name, statement: Span) {
        self.statements.entry(name.text.clone()).or_insert(statement);
    }

    /// The repair for a refuted claim at `span`. `holds_in` says whether it is proved in another
    /// text of the file.
    pub fn blame(
        &mut self,
        eval: &Evaluator,
        claim: Node,
        span: Span,
        holds_in: impl FnOnce(&str) -> bool,
    ) -> Option<Rounding> {
        let (source, log) = (eval.source, eval.prover.log());
        let claim = failing_parts(log, claim).pop()?;
        let places = eval.trail.sides.get(&claim).copied().unwrap_or([span; 2]);
        let name = match log.step(claim).op {
            Op::Invariant | Op::InvariantWithin => Some("invariant"),
            Op::DetailedBalance | Op::DetailedBalanceWithin => Some("detailed_balance"),
            Op::Compare(Signs::Zero) => None,
            _ => return None,
        };
        let arguments = [0, 1].map(|place| log.step(claim).arguments[place]);
        let texts =
            [0, 1].map(|place| self.texts_behind(source, log, arguments[place], places[place]));
        let behind =
            texts.map(|texts| texts.iter().flat_map(|text| &self.read[text].0).collect_vec());
        let all = behind.concat().into_iter().unique_by(|decimal| decimal.span).collect_vec();
        if all.is_empty() {
            return None;
        }
        if self.retries < MOST_RETRIES
            && source.len() <= MOST_BYTES
            && let Some(repair) = repair_each(source, &all)
        {
            self.retries += 1;
            let (mut text, edits) = (source.to_owned(), repair.fix.edits.iter().rev());
            edits.for_each(|(span, new)| text.replace_range(span.range(), new));
            if holds_in(&text) {
                let help = format!("write {}, and the claim holds", repair.pairs);
                return Some(Rounding { help, fix: Some(repair.fix) });
            }
        }
        let [left, right] = arguments.map(|node| log.fact(node).ok().map(|fact| fact.value()));
        let (precisions, mut gap) =
            (behind.map(|decimals| Precision::of(&decimals)), Gap::default());
        let within = match (name, left?, right?) {
            (Some(name), Value::Matrix(kernel), Value::Vector(law)) => {
                gap.of_flows(&kernel, &law, &precisions, name == "invariant")?;
                let [k, pi] = arguments.map(|node| declared_name(eval, node));
                let k = k.unwrap_or_else(|| "…".into());
                let is_solved = log.step(arguments[1]).op == Op::Stationary;
                let pi = pi.unwrap_or_else(|| {
                    if is_solved { format!("stationary({k})") } else { "…".into() }
                });
                format!("`{name}({k}, {pi}, {})`", above(gap.share))
            }
            (None, left, right) => {
                gap.of_values(&left, &right, &precisions)?;
                let each = if left.as_number().is_some() { "the sides" } else { "each entry" };
                format!("compare {each} as in `abs(x - y) <= {}`", above(gap.size))
            }
            _ => return None,
        };
        let help = format!("write exact fractions, or {within}, which holds");
        Some(Rounding { help, fix: None })
    }

    /// The text where a step is written, unless it is declared, and each statement that it rests on.
    fn texts_behind(&mut self, source: &str, log: &Log, node: Node, written: Span) -> Vec<Span> {
        let mut texts = Vec::from_iter(declaration(log, node).is_none().then_some(written));
        let (mut steps, mut seen) = (vec![node], FxHashSet::default());
        while let Some(step) = steps.pop().map(|node| log.step(node)) {
            if let Op::Define(name) = &step.op {
                texts.extend(self.statements.get(&**name));
            }
            steps.extend(step.arguments.iter().filter(|&&argument| seen.insert(argument)));
        }
        // The log does not say which constants a kernel's rules use, but their text does.
        let mut found = FxHashSet::default();
        while let Some(span) = texts.pop() {
            if found.insert(span) {
                let read = self.read.entry(span).or_insert_with(|| {
                    let text = source.get(span.range()).unwrap_or_default();
                    let text = &text[..text.floor_char_boundary(MOST_BYTES)];
                    let words =
                        text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
                    let named = words.filter_map(|word| self.statements.get(word).copied());
                    let head = Span { end: span.start + text.len() as u32, ..span };
                    let earlier = named.filter(|other| other.end <= span.start).unique();
                    (rounded_decimals(source, head), earlier.collect())
                });
                texts.extend(&read.1);
            }
        }
        found.into_iter().sorted().collect()
    }
}

impl Rounding {
    /// Adds the repair to a claim's failure. A counterexample that fails nothing gets a note.
    pub fn explain(self, failure: Option<Diagnostic>, claim: Span) -> Diagnostic {
        const CAUSE: &str = "the rounding of the file's decimals could explain this counterexample";
        let help = format!("decimals are exact; {}", self.help);
        let Some(mut failure) = failure else {
            return Diagnostic::new(&codes::ROUNDING, Severity::Note, CAUSE)
                .label(claim, "")
                .help(help);
        };
        failure.fixes = Vec::from_iter(self.fix);
        failure.help(format!("{CAUSE}\n{help}"))
    }
}

/// A number, and how far rounding could have moved it.
#[derive(Clone, Copy, Default)]
struct Estimate {
    value: f64,
    radius: f64,
}

impl Estimate {
    fn plus(self, other: Self) -> Self {
        Self { value: self.value + other.value, radius: self.radius + other.radius }
    }

    fn times(self, other: Self) -> Self {
        let radius = self.radius * other.value.abs() + other.radius * self.value.abs();
        Self { value: self.value * other.value, radius }
    }
}

/// How well the numbers of one value are known.
#[derive(Default)]
struct Precision {
    /// The share of itself that each typed decimal may be off by.
    typed: FxHashMap<Scalar, f64>,
    /// The largest such share, which a product or ratio inherits.
    share: f64,
    /// The largest error in a decimal below 1, which `rest` or `1 - p` inherits.
    size: f64,
}

impl Precision {
    fn of(decimals: &[&Decimal]) -> Self {
        let mut precision = Self::default();
        for decimal in decimals {
            let Some(value) = float(&decimal.value) else { continue };
            // A whole unit, as digits are also cut off, or adjusted to make a sum 1.
            let radius = 10_f64.powi(-decimal.places);
            precision.typed.insert(decimal.value.clone(), radius / value);
            precision.share = precision.share.max(radius / value);
            precision.size = precision.size.max(if value < 1.0 { radius } else { 0.0 });
        }
        precision
    }

    /// `weight` is the number before it was scaled to `value`.
    fn estimate(&self, weight: &Scalar, value: &Scalar) -> Option<Estimate> {
        let value = float(value)?;
        let radius = match self.typed.get(weight) {
            Some(share) => share * value.abs(),
            None => self.share * value.abs() + self.size,
        };
        Some(Estimate { value, radius })
    }

    fn of_pool(&self, pool: &[Scalar], scale: &Scalar) -> Option<Vec<Estimate>> {
        pool.iter().map(|weight| self.estimate(weight, &(weight * scale))).collect()
    }
}

/// The largest difference between the two sides of some equations, and the largest as a share of
/// the greater side. Its methods give `None` at a difference that rounding does not explain.
#[derive(Default)]
struct Gap {
    size: f64,
    share: f64,
}

impl Gap {
    fn of_sides(&mut self, left: Estimate, right: Estimate) -> Option<()> {
        let (size, greater) =
            ((left.value - right.value).abs(), left.value.abs().max(right.value.abs()));
        let share = if greater == 0.0 { 0.0 } else { size / greater };
        // This covers the floats' own error, and that of the program that printed them.
        let noise = greater * LEAST_TOLERANCE / 4.0;
        (self.size, self.share) =
            (self.size.max(size + noise), self.share.max(share + LEAST_TOLERANCE / 4.0));
        (share <= WIDEST_GAP && size <= left.radius + right.radius + noise).then_some(())
    }

    /// Compares each inflow with its mass if `summed`, and otherwise each flow with the flow back.
    fn of_flows(
        &mut self,
        kernel: &Matrix,
        law: &Vector,
        known: &[Precision; 2],
        summed: bool,
    ) -> Option<()> {
        let entries = known[0].of_pool(kernel.pool(), &Scalar::ONE)?;
        let masses = known[1].of_pool(law.pool(), law.scale())?;
        let mass = |state| masses[law.ids()[state as usize] as usize];
        let mut inflows = vec![Estimate::default(); law.len()];
        for from in kernel.states() {
            for &(to, id) in kernel.cells(from) {
                let flow = mass(from).times(entries[id as usize]);
                inflows[to as usize] = inflows[to as usize].plus(flow);
                if !summed {
                    let back = kernel.id(to, from).map(|id| mass(to).times(entries[id as usize]));
                    self.of_sides(flow, back.unwrap_or_default())?;
                }
            }
        }
        let mut states = law.states().filter(|_| summed);
        states.try_for_each(|state| self.of_sides(inflows[state as usize], mass(state)))
    }

    fn of_values(&mut self, left: &Value, right: &Value, known: &[Precision; 2]) -> Option<()> {
        if let (Value::Number(x), Value::Number(y)) = (left, right) {
            return self.of_sides(known[0].estimate(x, x)?, known[1].estimate(y, y)?);
        }
        let is_large = |side: &Value| match side {
            Value::Matrix(matrix) => matrix.size() > MOST_ROWS,
            _ => side.bytes() > MOST_BYTES as u64,
        };
        if matches!(left, Value::Set(_)) || is_large(left) || is_large(right) {
            return None;
        }
        let (left, right) = (left.items()?, right.items()?);
        let mut pairs =
            Some(left.iter().zip(right.iter())).filter(|_| left.len() == right.len())?;
        pairs.try_for_each(|(left, right)| self.of_values(left, right, known))
    }
}

/// `None` for a formula, or a number so far from 1 that a product of two could be lost.
fn float(number: &Scalar) -> Option<f64> {
    let value = (!number.is_symbolic()).then(|| approximate(number))?;
    (number.is_zero() || (1e-140..1e140).contains(&value.abs())).then_some(value)
}

/// A little more than a gap, to one significant digit.
fn above(gap: f64) -> String {
    let wanted = (gap * 1.001).max(LEAST_TOLERANCE);
    let unit = 10_f64.powf(wanted.log10().floor());
    format!("{:.0e}", (wanted / unit - 1e-6).ceil() * unit)
}
