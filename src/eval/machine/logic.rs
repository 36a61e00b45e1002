//! Comparisons and conditions.

use super::Machine;
use crate::chain::{Shape, Value};
use crate::diagnostic::Diagnostic;
use crate::eval::code::{Code, Test};
use crate::eval::errors::codes;
use crate::eval::halt::{Halt, Outcome};
use crate::eval::values::{Datum, Items};
use crate::number::Signs;
use crate::proof::Op;

/// A larger set is asked whether it holds a value, and not written out for the core.
const MOST_LISTED: u64 = 1 << 12;

#[inline(always)]
fn compare_quickly(signs: Signs, left: &Datum, right: &Datum) -> Option<bool> {
    let equality = |same: bool| match signs {
        Signs::Zero => Some(same),
        Signs::NonZero => Some(!same),
        _ => None,
    };
    match (left, right) {
        (Datum::Integer(x), Datum::Integer(y)) => Some(signs.contains(x.cmp(y))),
        (Datum::Packed(x), Datum::Packed(y)) => equality(x == y),
        (Datum::Name(x), Datum::Name(y)) => equality(x == y),
        _ => {
            let ((a, b), (c, d)) = (left.words()?, right.words()?);
            let (x, y) = (i128::from(a) * i128::from(d), i128::from(c) * i128::from(b));
            Some(signs.contains(x.cmp(&y)))
        }
    }
}

impl Machine<'_> {
    /// Whether a condition holds; `None` if that depends on the parameters.
    #[inline]
    pub(super) fn truth(&self, datum: &Datum, code: &Code) -> Outcome<Option<bool>> {
        match datum {
            Datum::Truth(truth) => Ok(Some(*truth)),
            Datum::Step(node) => match self.peek(*node) {
                None => Ok(None),
                Some(Value::Truth(truth)) => Ok(Some(truth)),
                Some(_) => Err(self.not_a_condition(datum, code)),
            },
            _ => Err(self.not_a_condition(datum, code)),
        }
    }

    /// Only the log can leave a condition open. Elsewhere it is decided, or asks for cases.
    #[inline]
    pub(super) fn logged_or_known(&mut self, condition: Datum) -> Outcome<Datum> {
        if self.logging { Ok(condition) } else { self.concrete(condition) }
    }

    /// Whether a condition holds, where that must not depend on the parameters.
    #[inline]
    pub fn condition(&mut self, code: &Code) -> Outcome<bool> {
        let datum = self.value(code)?;
        match self.concrete(datum)? {
            Datum::Truth(truth) => Ok(truth),
            other => Err(self.not_a_condition(&other, code)),
        }
    }

    #[cold]
    pub fn not_a_condition(&self, datum: &Datum, code: &Code) -> Box<Halt> {
        let error = self.expected("something true or false", datum, code);
        match self.kind(datum) {
            "a number" => error.help("a number is no condition; compare it, as in `x != 0`").into(),
            "a sequence" => error.help("`all(…)` or `any(…)` joins several conditions").into(),
            _ => error.into(),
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
            let link = self.test(test, &left, &right, sides)?;
            let truth = self.truth(&link, code)?;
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
        self.leave_guards(depth)?;
        let all = self.apply(Op::And, &links, &[])?;
        Ok(if holds { all } else { Datum::Truth(false) })
    }

    #[inline(always)]
    fn test(&mut self, test: Test, left: &Datum, right: &Datum, sides: &[Code]) -> Outcome<Datum> {
        match test {
            Test::Compare(signs) => match compare_quickly(signs, left, right) {
                Some(holds) if !self.logging => Ok(Datum::Truth(holds)),
                _ => self.compare(signs, left, right, sides),
            },
            Test::In { negated, pair } => {
                if pair {
                    self.refuse_interval(right, &sides[1])?;
                }
                let member = self.member(left, right, sides)?;
                if negated { self.opposite(member, &sides[1]) } else { Ok(member) }
            }
        }
    }

    #[inline(never)]
    fn compare(&mut self, signs: Signs, x: &Datum, y: &Datum, sides: &[Code]) -> Outcome<Datum> {
        let result = self.apply(Op::Compare(signs), &[x.clone(), y.clone()], sides)?;
        if let Datum::Step(node) = result {
            self.trail.sides.insert(node, [sides[0].span, sides[1].span]);
        }
        Ok(result)
    }

    /// Whether two values are the same part of a state.
    pub(super) fn same(&self, left: &Datum, right: &Datum) -> bool {
        compare_quickly(Signs::Zero, left, right)
            .unwrap_or_else(|| self.space.export(left) == self.space.export(right))
    }

    #[inline(never)]
    fn member(&mut self, item: &Datum, collection: &Datum, sides: &[Code]) -> Outcome<Datum> {
        let large = self.space.count(collection).is_some_and(|count| count > MOST_LISTED);
        if collection.is_set() && (large || !self.logging) {
            let item = self.concrete(item.clone())?;
            if let Some(found) = self.look_up(&item, collection) {
                return Ok(Datum::Truth(found));
            }
        }
        self.apply(Op::In, &[item.clone(), collection.clone()], sides)
    }

    /// `None` if only the core can tell, as when the value is not of the kind that the set holds.
    fn look_up(&self, item: &Datum, set: &Datum) -> Option<bool> {
        let found = match (set, item) {
            (Datum::Range { first, len }, Datum::Integer(x)) => {
                return Some(x >= first && x.abs_diff(*first) < *len);
            }
            (Datum::Range { .. }, _) => return item.scalar()?.sign().map(|_| false),
            (Datum::Set(set), _)
                if matches!(set.shape, Shape::Listed(_)) && set.listed.len() < 8 =>
            {
                let same = |other| compare_quickly(Signs::Zero, item, other);
                return set
                    .listed
                    .iter()
                    .try_fold(false, |found, other| Some(same(other)? || found));
            }
            (Datum::Set(set), _) if set.extent.tabular || set.shape.count() == u64::MAX => {
                return None;
            }
            (Datum::Set(set), _) => set.shape.rank(&self.space.export(item)?).is_some(),
            _ => self.space.state(item).is_some(),
        };
        let some_item =
            || self.space.count(set).filter(|&count| count > 0).map(|_| self.space.item(set, 0));
        (found || Self::is_settled(item) && self.alike(item, &some_item()?)).then_some(found)
    }

    /// Whether a value is made of names and known numbers, so that it equals only what is stored
    /// as it is.
    fn is_settled(datum: &Datum) -> bool {
        match datum {
            Datum::Name(_) | Datum::Packed(_) | Datum::Integer(_) => true,
            Datum::Number(number) => !number.is_symbolic(),
            Datum::List(list) => list.items.iter().all(Self::is_settled),
            _ => false,
        }
    }

    /// Whether two values are of the same kinds, place by place, so that they may be compared.
    fn alike(&self, left: &Datum, right: &Datum) -> bool {
        let is_number = |datum: &Datum| matches!(datum, Datum::Integer(_) | Datum::Number(_));
        match (left, right) {
            (Datum::Name(_), Datum::Name(_)) | (Datum::Packed(_), Datum::Packed(_)) => true,
            _ if left.is_sequence() && right.is_sequence() => {
                let shared = self.space.count(left).min(self.space.count(right)).unwrap_or(0);
                (0..shared)
                    .all(|i| self.alike(&self.space.item(left, i), &self.space.item(right, i)))
            }
            _ => is_number(left) && is_number(right),
        }
    }

    fn refuse_interval(&self, pair: &Datum, code: &Code) -> Outcome<()> {
        let is_number = |place| {
            let item = self.space.item(pair, place);
            let number =
                self.possible(&item, |value| matches!(value, Value::Number(_) | Value::Infinity));
            matches!(number.unwrap_or(item), Datum::Integer(_) | Datum::Number(_) | Datum::Infinity)
        };
        if !is_number(0) || !is_number(1) {
            return Ok(());
        }
        let message = "two numbers in brackets could be an interval or a list";
        Err(Diagnostic::error(&codes::TWO_READINGS, message)
            .label(code.span, "")
            .help("write `a <= x <= b` for the interval, or `x in {a, b}` for the two values")
            .into())
    }

    pub(super) fn not(&mut self, code: &Code) -> Outcome<Datum> {
        let operand = self.value(&code.parts[0])?;
        self.opposite(operand, &code.parts[0])
    }

    fn opposite(&mut self, claim: Datum, code: &Code) -> Outcome<Datum> {
        self.truth(&claim, code)?;
        match claim {
            Datum::Truth(truth) => Ok(Datum::Truth(!truth)),
            step => self.apply(Op::Not, &[step], &[]),
        }
    }

    /// `parts` are pairs of a condition and a value, and then the value for `else`.
    #[inline(never)]
    pub(super) fn conditional(&mut self, parts: &[Code]) -> Outcome<Datum> {
        let mut passed = Vec::new();
        let mut parts = parts;
        let mut chosen = loop {
            let [condition, then, later @ ..] = parts else { break self.value(&parts[0])? };
            let test = self.value(condition)?;
            let test = self.logged_or_known(test)?;
            let truth = self.truth(&test, condition)?;
            if let Datum::Step(_) = test {
                let then = truth.is_none().then(|| self.open_branch(&test, then)).transpose()?;
                passed.push((test, then));
            }
            if truth == Some(true) {
                break self.value(then)?;
            }
            parts = later;
        };
        // A branch that is not taken is never run, so the chosen value stands in for it.
        for (test, then) in passed.into_iter().rev() {
            if then.is_some() {
                self.leave_branch(&chosen)?;
            }
            if then.is_some() || !(chosen.is_set() || chosen.is_sequence()) {
                let then = then.unwrap_or_else(|| chosen.clone());
                chosen = self.apply(Op::If, &[test, then, chosen], &[])?;
            }
        }
        Ok(chosen)
    }

    /// The value where an open test holds. What is run next is guarded by its failing.
    fn open_branch(&mut self, test: &Datum, then: &Code) -> Outcome<Datum> {
        self.unused.guard(test, true);
        let value = self.value(then)?;
        self.leave_branch(&value)?;
        self.unused.guard(test, false);
        Ok(value)
    }

    fn leave_branch(&mut self, value: &Datum) -> Outcome<()> {
        self.unused.remove(value);
        self.leave_guards(self.unused.depth() - 1)
    }
}
