//! Tells what a value is, even where a step stands for it, and names it in messages. A step is
//! *open* if its result differs from one case of the parameters to another.

use super::Frontier;
use crate::chain::Value;
use crate::diagnostic::Diagnostic;
use crate::eval::code::Code;
use crate::eval::errors::{self, codes};
use crate::eval::halt::{Cause, Halt, Outcome};
use crate::eval::values::{Datum, Space};
use crate::proof::{Log, Node, Op, Step};
use crate::solve::Prover;
use rustc_hash::FxHashSet;

/// A message gives just the size of a value with more items.
const MOST_DESCRIBED: u64 = 576;

#[derive(Clone, Copy)]
pub struct Inspector<'m> {
    pub space: &'m Space,
    pub prover: Option<&'m Prover>,
    pub frontier: Option<&'m Frontier<'m>>,
}

impl<'m> Inspector<'m> {
    pub fn log(self) -> Outcome<&'m Log> {
        self.prover.map(Prover::log).ok_or_else(|| Cause::NeedsProver.into())
    }

    /// A step within a value that depends on the path of a chain.
    #[inline]
    pub fn random_step(self, datum: &Datum) -> Option<Node> {
        match datum {
            Datum::Step(node) => {
                Some(*node).filter(|&node| self.prover.is_some_and(|prover| prover.is_random(node)))
            }
            Datum::List(list) if list.extent.logged => {
                list.items.iter().find_map(|item| self.random_step(item))
            }
            _ => None,
        }
    }

    #[inline]
    pub fn is_random(self, datum: &Datum) -> bool {
        self.random_step(datum).is_some()
    }

    /// The step that a step only names, or else that step itself.
    pub fn unnamed(self, mut node: Node) -> Option<&'m Step> {
        let log = self.prover?.log();
        while let Op::Define(_) = log.step(node).op {
            node = log.step(node).arguments[0];
        }
        Some(log.step(node))
    }

    /// The time of a step that is the state of a chain.
    fn time_of(self, node: Node) -> Option<Node> {
        let step = self.unnamed(node).filter(|step| step.op == Op::Item)?;
        (self.unnamed(step.arguments[0])?.op == Op::Process).then(|| step.arguments[1])
    }

    pub fn is_random_state(self, datum: &Datum) -> bool {
        matches!(datum, Datum::Step(node) if self.is_random(datum) && self.time_of(*node).is_some())
    }

    /// Whether a value uses the state at a hitting time.
    pub fn reads_at_random_time(self, datum: &Datum) -> bool {
        let (mut pending, mut seen) =
            (Vec::from_iter(self.random_step(datum)), FxHashSet::default());
        while let Some(step) =
            pending.pop().and_then(|node| self.unnamed(node).map(|step| (node, step)))
        {
            let time = self.time_of(step.0).and_then(|time| self.unnamed(time));
            if time.is_some_and(|time| matches!(time.op, Op::Hit | Op::NextHit)) {
                return true;
            }
            pending.extend(
                step.1
                    .arguments
                    .iter()
                    .filter(|&&part| self.is_random(&Datum::Step(part)) && seen.insert(part)),
            );
        }
        false
    }

    /// The value of a vector, matrix or step. For an open step, it is that at some point.
    pub fn specimen(self, datum: &Datum) -> Option<Value> {
        match datum {
            Datum::Step(node) => Some(self.prover?.specimen(*node).ok()?.value()),
            Datum::Held(held) => Some(held.value.clone()),
            _ => None,
        }
    }

    /// A value that a step can have and that passes a test. An `if` can give an open step values
    /// of several kinds, so each branch is tried.
    pub fn possible(self, datum: &Datum, test: impl Fn(&Value) -> bool) -> Option<Datum> {
        let &Datum::Step(node) = datum else { return None };
        let (log, mut pending, mut seen) = (self.prover?.log(), vec![node], FxHashSet::default());
        while let Some(node) = pending.pop() {
            let found = match (&log.step(node).op, log.fact(node), log.cover(node)) {
                _ if !seen.insert(node) => None,
                (_, Err(_), Some(cover)) => cover.cases.iter().map(|x| x.fact.value()).find(&test),
                (Op::If, Err(_), None) => {
                    pending.extend(&log.step(node).arguments[1..]);
                    None
                }
                _ => self.specimen(&Datum::Step(node)).filter(&test),
            };
            if let Some(value) = found {
                return Some(self.space.import(&value));
            }
        }
        None
    }

    /// Whether a condition holds; `None` if it is an open or random step.
    pub fn truth(self, datum: &Datum, code: &Code) -> Outcome<Option<bool>> {
        match datum {
            Datum::Truth(truth) => Ok(Some(*truth)),
            Datum::Step(node) if self.log()?.fact(*node).is_err() || self.is_random(datum) => {
                Ok(None)
            }
            Datum::Step(_) if let Value::Truth(truth) = self.write_out(datum)? => Ok(Some(truth)),
            _ => Err(self.not_a_condition(datum, code)),
        }
    }

    /// 1 for a vector and 2 for a matrix, or for a list that stands for one.
    pub fn dimensions(self, datum: &Datum) -> Option<usize> {
        fn of(value: &Value) -> Option<usize> {
            match value {
                Value::Vector(_) => Some(1),
                Value::Matrix(_) => Some(2),
                Value::Bounded(kind, _) => kind.dimensions().filter(|&count| count > 0),
                Value::Countable(countable) => {
                    countable.rows().map(|_| 2).or(countable.masses().map(|_| 1))
                }
                Value::AllSizes(own) => Some(1 + usize::from(own.rows().is_some())),
                Value::Table(table) => Some(1 + usize::from(table.columns.is_some())),
                Value::Sequence(items) => Some(1 + items.first().and_then(of).unwrap_or(0)),
                _ => None,
            }
        }
        match datum {
            Datum::Packed(_) => Some(1),
            Datum::List(list) => {
                Some(1 + list.items.first().and_then(|item| self.dimensions(item)).unwrap_or(0))
            }
            _ => of(&self.specimen(datum)?),
        }
    }

    /// A value with every set written out. The caller has bounded its size.
    pub fn write_out(self, datum: &Datum) -> Outcome<Value> {
        if let Some(value) = self.space.export(datum) {
            return Ok(value);
        }
        if let Datum::Step(node) = datum {
            return Ok(self.log()?.fact(*node)?.value());
        }
        let items = self.space.items(datum).map(|item| self.write_out(&item));
        let items = items.collect::<Outcome<_>>()?;
        Ok(if datum.is_set() { Value::Set(items) } else { Value::Sequence(items) })
    }

    /// What a value is, as in "a number"; "a value" for an open step.
    pub fn kind(self, datum: &Datum) -> &'static str {
        match datum {
            _ if datum.is_set() => "a set",
            _ if datum.is_sequence() => "a sequence",
            _ => self.write_out(datum).map_or("a value", |value| value.kind()),
        }
    }

    /// A value for a message, cut short if it is long.
    pub fn describe(self, datum: &Datum) -> String {
        match datum {
            Datum::Range { first, len } if *len > 2 => {
                format!("{first}..{}", first.wrapping_add(*len as i64 - 1))
            }
            _ if self.space.written_size(datum) > MOST_DESCRIBED => {
                format!("{} of {} items", self.kind(datum), self.space.count(datum).unwrap_or(0))
            }
            _ => self.write_out(datum).map_or("…".to_owned(), |value| errors::value(&value)),
        }
    }

    /// The value of a variable, as in `k = 0`.
    pub fn binding(self, name: &str, datum: &Datum) -> String {
        match self.describe(datum) {
            value if value == name && self.space.segment.is_some() => {
                format!("{name} is away from the ends")
            }
            value if value == name && self.frontier.is_some() => format!("{name} is far out"),
            value => format!("{name} = {value}"),
        }
    }

    /// The error for a value of the wrong kind.
    #[cold]
    pub fn expected(self, expected: &str, found: &Datum, code: &Code) -> Diagnostic {
        let label = match self.kind(found) {
            kind @ ("a vector" | "a matrix" | "infinity") => format!("this is {kind}"),
            _ => format!("this is {}", self.describe(found)),
        };
        let message = format!("expected {expected}, but found {}", self.kind(found));
        Diagnostic::error(&codes::WRONG_KIND, message).label(code.span, label)
    }

    #[cold]
    pub fn not_a_condition(self, datum: &Datum, code: &Code) -> Box<Halt> {
        let error = self.expected("something true or false", datum, code);
        match self.kind(datum) {
            "a number" => error.help("a number is no condition; compare it, as in `x != 0`").into(),
            "a sequence" => error.help("`all(…)` or `any(…)` joins several conditions").into(),
            _ => error.into(),
        }
    }

    /// The error for a value that should be a whole number, such as the end of a range.
    #[cold]
    pub fn not_whole(self, expected: &str, found: &Datum, code: &Code) -> Box<Halt> {
        let mut error = self.expected(expected, found, code);
        if let Some(formula) = found.scalar().filter(|number| !number.is_constant()) {
            if let Some(segment) =
                self.space.segment.as_ref().filter(|own| own.whole().middle().varies(&formula))
            {
                let reason = format!(
                    "a list or loop whose length or place depends on {formula} has no one formula for every size"
                );
                return errors::not_for_every_size(reason, segment).label(code.span, "").into();
            }
            error.message = format!("expected {expected}, but found a formula");
            error = error.help(match self.frontier.is_some_and(|far| far.varies(&formula)) {
                true => "on a countable space, no range or place can depend on the state; give the states an end, such as `0..50`",
                false => "no range or place can depend on a parameter; declare it with `let`, or give it a value with `--set`",
            });
        }
        error.into()
    }
}
