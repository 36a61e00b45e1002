//! Comparisons and conditions.

use super::inspect::Inspector;
use super::{FastPath, Machine};
use crate::chain::Value;
use crate::diagnostic::Diagnostic;
use crate::eval::code::{Code, Form, Test};
use crate::eval::errors::codes;
use crate::eval::halt::Outcome;
use crate::eval::values::{Datum, Items};
use crate::proof::Op;

/// A larger set is asked whether it holds a value, and not written out for the core.
const LARGEST_LOGGED_SET: u64 = 1 << 12;

impl Machine<'_> {
    /// Whether a condition holds; `None` if that depends on the parameters. Only a logged step can
    /// be left open so. Elsewhere a step is replaced by its value, or asks for cases.
    #[inline]
    pub(super) fn decide(&mut self, condition: &mut Datum, code: &Code) -> Outcome<Option<bool>> {
        if let Datum::Truth(truth) = condition {
            return Ok(Some(*truth));
        }
        if !self.is_logging() {
            *condition = self.concrete(condition.clone())?;
        }
        self.inspect().truth(condition, code)
    }

    /// Whether a condition holds, where that must not depend on the parameters.
    #[inline]
    pub fn condition(&mut self, code: &Code) -> Outcome<bool> {
        let fast = FastPath { slots: self.frames.innermost(), alphabet: &self.space.alphabet };
        if let Some(holds) = (code.form == Form::Truth).then(|| fast.truth(code)).flatten() {
            return Ok(holds);
        }
        self.value(code).and_then(|test| self.as_condition(test, code))
    }

    #[inline]
    pub(super) fn as_condition(&mut self, test: Datum, code: &Code) -> Outcome<bool> {
        match self.concrete(test)? {
            Datum::Truth(truth) => Ok(truth),
            other => Err(self.inspect().not_a_condition(&other, code)),
        }
    }

    pub(super) fn comparison(&mut self, code: &Code, tests: &[Test]) -> Outcome<Datum> {
        let mut left = self.value(&code.parts[0])?;
        if let [test] = tests {
            let right = self.value(&code.parts[1])?;
            return self.test(*test, &left, &right, &code.parts);
        }
        let (mut links, mut holds, depth) = (Items::new(), true, self.unused.depth());
        for (&test, sides) in tests.iter().zip(code.parts.windows(2)) {
            let right = self.value(&sides[1])?;
            let mut link = self.test(test, &left, &right, sides)?;
            let truth = self.decide(&mut link, code)?;
            if truth.is_none() {
                self.unused.guard(&link, true);
            }
            match link {
                Datum::Truth(truth) => holds = truth,
                _ => links.push(link),
            }
            if truth == Some(false) {
                break;
            }
            left = right;
        }
        if links.is_empty() {
            return Ok(Datum::Truth(holds));
        }
        self.unused.leave(depth, &mut self.prover)?;
        let all = self.apply(Op::And, &links, &[])?;
        Ok(if holds { all } else { Datum::Truth(false) })
    }

    #[inline(always)]
    fn test(&mut self, test: Test, left: &Datum, right: &Datum, sides: &[Code]) -> Outcome<Datum> {
        match test {
            Test::Compare(signs)
                if !self.is_logging()
                    && let Some(holds) = left.compare(signs, right) =>
            {
                Ok(Datum::Truth(holds))
            }
            _ => self.test_any(test, left, right, sides),
        }
    }

    #[inline(never)]
    fn test_any(&mut self, test: Test, x: &Datum, y: &Datum, sides: &[Code]) -> Outcome<Datum> {
        match test {
            Test::Compare(signs) => {
                let result = self.apply(Op::Compare(signs), &[x.clone(), y.clone()], sides)?;
                if let Datum::Step(node) = result {
                    self.trail.sides.insert(node, [sides[0].span, sides[1].span]);
                }
                Ok(result)
            }
            Test::In { pair: true, .. } if may_be_interval(self.inspect(), y) => {
                let message = "two numbers in brackets could be an interval or a list";
                Err(Diagnostic::error(&codes::TWO_READINGS, message)
                    .label(sides[1].span, "")
                    .help(
                        "write `a <= x <= b` for the interval, or `x in {a, b}` for the two values",
                    )
                    .into())
            }
            Test::In { negated, .. } => {
                self.refuse_real_time_in_range(x, y, &sides[1])?;
                let member = self.member(x, y, sides)?;
                if negated {
                    self.not(member, &sides[1]).and_then(|not| self.absent(x, not))
                } else {
                    Ok(member)
                }
            }
        }
    }

    fn member(&mut self, item: &Datum, collection: &Datum, sides: &[Code]) -> Outcome<Datum> {
        let large = self.space.count(collection).is_some_and(|count| count > LARGEST_LOGGED_SET);
        if collection.is_set() && (large || !self.is_logging()) && !self.inspect().is_random(item) {
            let item = self.concrete(item.clone())?;
            if let Some(found) = self.space.contains(collection, &item) {
                return Ok(Datum::Truth(found));
            }
        }
        self.apply(Op::In, &[item.clone(), collection.clone()], sides)
    }

    pub(super) fn not(&mut self, claim: Datum, code: &Code) -> Outcome<Datum> {
        self.inspect().truth(&claim, code)?;
        match claim {
            Datum::Truth(truth) => Ok(Datum::Truth(!truth)),
            step => self.apply(Op::Not, &[step], &[]),
        }
    }

    /// `parts` are pairs of a condition and a value, and then the value for `else`.
    #[inline(never)]
    pub(super) fn conditional(&mut self, mut parts: &[Code]) -> Outcome<Datum> {
        // The conditions that are steps; an open one comes with the value of its branch.
        let mut logged = Vec::new();
        let mut chosen = loop {
            let [condition, then, later @ ..] = parts else { break self.value(&parts[0])? };
            let mut test = self.value(condition)?;
            let truth = self.decide(&mut test, condition)?;
            if truth.is_none() {
                self.unused.guard(&test, true);
                let value = self.value(then)?;
                self.unused.leave_branch(&value, &mut self.prover)?;
                self.unused.guard(&test, false);
                logged.push((test, Some(value)));
            } else if let Datum::Step(_) = test {
                logged.push((test, None));
            }
            if truth == Some(true) {
                break self.value(then)?;
            }
            parts = later;
        };
        for (test, then) in logged.into_iter().rev() {
            match then {
                Some(_) => self.unused.leave_branch(&chosen, &mut self.prover)?,
                // As a step, a collection would lose its items and its shape.
                None if chosen.is_set() || chosen.is_sequence() => continue,
                None => {}
            }
            // A branch that is not taken is never run, so the chosen value stands in for it.
            let then = then.unwrap_or_else(|| chosen.clone());
            chosen = self.apply(Op::If, &[test, then, chosen], &[])?;
        }
        Ok(chosen)
    }
}

fn may_be_interval(inspect: Inspector, pair: &Datum) -> bool {
    let is_number = |value: &Value| matches!(value, Value::Number(_) | Value::Infinity);
    inspect
        .space
        .items(pair)
        .all(|end| end.is_number() || inspect.possible(&end, is_number).is_some())
}
