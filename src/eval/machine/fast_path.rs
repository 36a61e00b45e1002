//! The fast path, for folded code whose every value is likely to fit one machine word.
//!
//! These functions change nothing and cannot fail. Where one gives `None`, the code is run in
//! the general way, which finds the value or the error.

use super::arithmetic::on_integers;
use crate::eval::builtins::Gather;
use crate::eval::code::{Code, Form, Function, Kind, Test};
use crate::eval::values::{Alphabet, Datum, Packed, offset};
use crate::proof::Op;
use crate::syntax::Operator;

/// The form of a node, given those of its parts.
pub fn form(code: &Code) -> Form {
    let is_leaf = |part: &Code| matches!(part.kind, Kind::Variable(_) | Kind::Constant(_));
    let integer = |part: &Code| fits(part, Form::Integer);
    let packed = |part: &Code| fits(part, Form::Packed);
    let truth = |part: &Code| fits(part, Form::Truth);
    let letter = |part: &Code| is_leaf(part) || integer(part);
    let range = |part: &Code| match part.kind {
        Kind::Constant(Datum::Range { .. }) => true,
        Kind::Range => part.parts.iter().all(integer),
        _ => false,
    };
    let joins = |operator: &Operator| *operator == Operator::Concatenate;
    match (&code.kind, &*code.parts) {
        (Kind::Arithmetic(operators), parts) if operators.iter().all(joins) => {
            if parts.iter().all(packed) { Form::Packed } else { Form::General }
        }
        (Kind::Arithmetic(operators), _) if operators.contains(&Operator::Divide) => Form::General,
        (Kind::Arithmetic(_) | Kind::Apply(Op::Negate), parts) if parts.iter().all(integer) => {
            Form::Integer
        }
        (Kind::Listed(Gather::Min | Gather::Max), parts @ [_, _, ..])
            if parts.iter().all(integer) =>
        {
            Form::Integer
        }
        (Kind::Index, [whole, place]) if is_leaf(whole) && integer(place) => Form::Integer,
        (Kind::Index, [whole, places]) if packed(whole) && range(places) => Form::Packed,
        (Kind::Listed(Gather::Sequence), items @ [_, ..]) if items.iter().all(letter) => {
            Form::Packed
        }
        (Kind::Edit(_), [whole, place, last @ ..])
            if packed(whole) && integer(place) && last.iter().all(letter) =>
        {
            Form::Packed
        }
        (Kind::Comparison(_), [left, right])
            if integer(left) && (integer(right) || range(right)) =>
        {
            Form::Truth
        }
        (Kind::Comparison(_), parts) if parts.iter().all(integer) => Form::Truth,
        (Kind::Not | Kind::Listed(Gather::All | Gather::Any), parts) if parts.iter().all(truth) => {
            Form::Truth
        }
        (Kind::If, [test, then, otherwise])
            if truth(test) && integer(then) && integer(otherwise) =>
        {
            Form::Integer
        }
        (Kind::Call(function), arguments @ ([_] | [_, _] | [_, _, _]))
            if arguments.len() == function.arguments.len() && arguments.iter().all(letter) =>
        {
            function.small_body().map_or(Form::General, |body| body.form)
        }
        _ => Form::General,
    }
}

fn fits(code: &Code, form: Form) -> bool {
    match code.kind {
        Kind::Variable(_) => true,
        Kind::Constant(Datum::Integer(_)) => form == Form::Integer,
        Kind::Constant(Datum::Packed(_)) => form == Form::Packed,
        Kind::Constant(Datum::Truth(_)) => form == Form::Truth,
        _ => code.form == form,
    }
}

#[derive(Clone, Copy)]
pub struct FastPath<'m> {
    /// The variables of the innermost frame.
    pub slots: &'m [Datum],
    pub alphabet: &'m Alphabet,
}

impl<'m> FastPath<'m> {
    /// The value of a constant or variable.
    #[inline(always)]
    pub fn leaf(self, code: &'m Code) -> Option<&'m Datum> {
        match &code.kind {
            Kind::Constant(datum) => Some(datum),
            Kind::Variable(slot) => Some(&self.slots[*slot]),
            _ => None,
        }
    }

    /// Runs the body of a small function, which has no variables but its arguments.
    fn call<T>(
        self,
        function: &Function,
        parts: &[Code],
        run: impl FnOnce(FastPath, &Code) -> Option<T>,
    ) -> Option<T> {
        let mut arguments = [Datum::ZERO; 3];
        for (argument, part) in arguments.iter_mut().zip(parts) {
            *argument = self.with_letter(part, |value| Some(value.clone()))?;
        }
        run(FastPath { slots: &arguments, alphabet: self.alphabet }, function.folded.get()?)
    }

    #[inline(always)]
    pub fn integer(self, code: &Code) -> Option<i64> {
        match self.leaf(code) {
            Some(Datum::Integer(integer)) => Some(*integer),
            Some(_) => None,
            None => self.compound_integer(code),
        }
    }

    fn compound_integer(self, code: &Code) -> Option<i64> {
        match (&code.kind, &*code.parts) {
            (Kind::Index, [whole, place]) => match (self.leaf(whole)?, self.integer(place)?) {
                (Datum::Packed(packed), place) => {
                    self.alphabet.integer(packed.code(offset(place, packed.len())?))
                }
                (Datum::List(list), place) => match list.items[offset(place, list.items.len())?] {
                    Datum::Integer(item) => Some(item),
                    _ => None,
                },
                _ => None,
            },
            (Kind::Arithmetic(operators), [first, later @ ..]) => {
                let mut total = self.integer(first)?;
                for (place, part) in later.iter().enumerate() {
                    total = on_integers(operators[place], total, self.integer(part)?)?;
                }
                Some(total)
            }
            (Kind::Listed(gather @ (Gather::Min | Gather::Max)), [first, later @ ..]) => {
                let better = if *gather == Gather::Min { i64::min } else { i64::max };
                let first = self.integer(first)?;
                later.iter().try_fold(first, |best, part| Some(better(best, self.integer(part)?)))
            }
            (Kind::Apply(Op::Negate), [operand]) => Some(-self.integer(operand)?),
            (Kind::If, [test, then, otherwise]) => {
                self.integer(if self.truth(test)? { then } else { otherwise })
            }
            (Kind::Call(function), parts) => {
                self.call(function, parts, |inner, body| inner.integer(body))
            }
            _ => None,
        }
    }

    pub fn truth(self, code: &Code) -> Option<bool> {
        match (&code.kind, &*code.parts) {
            (Kind::Comparison(tests), [first, later @ ..]) => {
                let mut left = self.integer(first)?;
                for (test, right) in tests.iter().zip(later) {
                    let holds = match *test {
                        Test::Compare(signs) => {
                            let right = self.integer(right)?;
                            signs.contains(std::mem::replace(&mut left, right).cmp(&right))
                        }
                        Test::In { negated, .. } => {
                            let (first, last) = self.ends(right)?;
                            (first..=last).contains(&left) != negated
                        }
                    };
                    if !holds {
                        return Some(false);
                    }
                }
                Some(true)
            }
            (Kind::Listed(gather @ (Gather::All | Gather::Any)), parts) => {
                let settling = *gather == Gather::Any;
                for part in parts {
                    if self.truth(part)? == settling {
                        return Some(settling);
                    }
                }
                Some(!settling)
            }
            (Kind::Not, [operand]) => Some(!self.truth(operand)?),
            (Kind::Call(function), parts) => {
                self.call(function, parts, |inner, body| inner.truth(body))
            }
            _ => {
                if let Datum::Truth(truth) = self.leaf(code)? {
                    Some(*truth)
                } else {
                    None
                }
            }
        }
    }

    /// The first and last integer of a range.
    #[inline(always)]
    fn ends(self, range: &Code) -> Option<(i64, i64)> {
        match (&range.kind, &*range.parts) {
            (&Kind::Constant(Datum::Range { first, len }), _) => {
                Some((first, first.checked_add_unsigned(len)? - 1))
            }
            (Kind::Range, [first, last]) => Some((self.integer(first)?, self.integer(last)?)),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn packed(self, code: &Code) -> Option<Packed> {
        match self.leaf(code) {
            Some(Datum::Packed(packed)) => Some(*packed),
            Some(_) => None,
            None => self.compound_packed(code),
        }
    }

    fn compound_packed(self, code: &Code) -> Option<Packed> {
        let alphabet = self.alphabet;
        match (&code.kind, &*code.parts) {
            (Kind::Edit(edit), [whole, place, last @ ..]) => {
                let (packed, place) = (self.packed(whole)?, self.integer(place)?);
                let edited = |last: &Datum| alphabet.edit(*edit, packed, place, last);
                last.first()
                    .map_or_else(|| edited(&Datum::ZERO), |last| self.with_letter(last, edited))
            }
            (Kind::Arithmetic(_), [first, later @ ..]) => later
                .iter()
                .try_fold(self.packed(first)?, |packed, part| packed.join(self.packed(part)?)),
            (Kind::Listed(_), items) => {
                items.iter().try_fold(alphabet.sequence(0, 0), |packed, item| {
                    packed.push(self.with_letter(item, |letter| alphabet.code(letter))?)
                })
            }
            (Kind::Index, [whole, places]) => self.slice(self.packed(whole)?, places),
            (Kind::Call(function), parts) => {
                self.call(function, parts, |inner, body| inner.packed(body))
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn with_letter<T>(self, code: &Code, work: impl FnOnce(&Datum) -> Option<T>) -> Option<T> {
        match self.leaf(code) {
            Some(letter) => work(letter),
            None => work(&Datum::Integer(self.compound_integer(code)?)),
        }
    }

    #[inline(always)]
    fn slice(self, packed: Packed, places: &Code) -> Option<Packed> {
        let (first, last) = self.ends(places)?;
        if last < first {
            return Some(packed.slice(0, 0));
        }
        Some(packed.slice(offset(first, packed.len())?, offset(last, packed.len())? + 1))
    }
}
