//! A quick try at folded code whose every value is likely to fit one machine word.
//!
//! These functions change nothing and cannot fail. Where one gives `None`, the code is run in
//! the general way, which finds the value or the error.

use super::Machine;
use super::arithmetic::on_integers;
use super::sequences::within;
use crate::eval::builtins::Gather;
use crate::eval::code::{Code, Form, Kind, Test};
use crate::eval::values::{Datum, Packed};
use crate::syntax::Operator;

/// The form of a node, given those of its parts.
pub(super) fn form(code: &Code) -> Form {
    let is_leaf = |part: &Code| matches!(part.kind, Kind::Variable(_) | Kind::Constant(_));
    let integer = |part: &Code| fits(part, Form::Integer);
    let word = |part: &Code| fits(part, Form::Word);
    let letter = |part: &Code| is_leaf(part) || integer(part);
    let range = |part: &Code| match part.kind {
        Kind::Constant(Datum::Range { .. }) => true,
        Kind::Range => part.parts.iter().all(integer),
        _ => false,
    };
    let joins = |operator: &Operator| *operator == Operator::Concatenate;
    match (&code.kind, &*code.parts) {
        (Kind::Arithmetic(operators), parts) if operators.iter().all(joins) => {
            if parts.iter().all(word) { Form::Word } else { Form::General }
        }
        (Kind::Arithmetic(operators), _) if operators.contains(&Operator::Divide) => Form::General,
        (Kind::Arithmetic(_) | Kind::Negate, parts) if parts.iter().all(integer) => Form::Integer,
        (Kind::Index, [whole, place]) if is_leaf(whole) && integer(place) => Form::Integer,
        (Kind::Index, [whole, places]) if word(whole) && range(places) => Form::Word,
        (Kind::Listed(Gather::Sequence), items @ [_, ..]) if items.iter().all(letter) => Form::Word,
        (Kind::Edit(_), [whole, place, last @ ..])
            if word(whole) && integer(place) && last.iter().all(letter) =>
        {
            Form::Word
        }
        (Kind::Comparison(_), [left, right]) if integer(left) && integer(right) => Form::Truth,
        _ => Form::General,
    }
}

fn fits(code: &Code, form: Form) -> bool {
    match code.kind {
        Kind::Variable(_) => true,
        Kind::Constant(Datum::Integer(_)) => form == Form::Integer,
        Kind::Constant(Datum::Packed(_)) => form == Form::Word,
        _ => code.form == form,
    }
}

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn integer(&self, code: &Code) -> Option<i64> {
        match self.leaf(code) {
            Some(Datum::Integer(integer)) => Some(*integer),
            Some(_) => None,
            None => self.compound_integer(code),
        }
    }

    fn compound_integer(&self, code: &Code) -> Option<i64> {
        match (&code.kind, &*code.parts) {
            (Kind::Index, [whole, place]) => match (self.leaf(whole)?, self.integer(place)?) {
                (Datum::Packed(word), place) if within(place, word.len()) => {
                    self.space.alphabet.integer(word.code(place as usize - 1))
                }
                (Datum::List(list), place) if within(place, list.items.len()) => {
                    list.items[place as usize - 1].words().filter(|x| x.1 == 1).map(|x| x.0)
                }
                _ => None,
            },
            (Kind::Arithmetic(operators), [first, later @ ..]) => {
                let mut total = self.integer(first)?;
                for (place, part) in later.iter().enumerate() {
                    total = on_integers(operators[place], total, self.integer(part)?)?;
                }
                Some(total)
            }
            (Kind::Negate, [operand]) => Some(-self.integer(operand)?),
            _ => None,
        }
    }

    pub(super) fn integer_test(&self, code: &Code) -> Option<bool> {
        let (Kind::Comparison(tests), [left, right]) = (&code.kind, &*code.parts) else {
            return None;
        };
        let Test::Compare(signs) = tests[0] else { return None };
        Some(signs.contains(self.integer(left)?.cmp(&self.integer(right)?)))
    }

    #[inline(always)]
    pub(super) fn word(&self, code: &Code) -> Option<Packed> {
        match self.leaf(code) {
            Some(Datum::Packed(word)) => Some(*word),
            Some(_) => None,
            None => self.compound_word(code),
        }
    }

    fn compound_word(&self, code: &Code) -> Option<Packed> {
        let alphabet = &self.space.alphabet;
        match (&code.kind, &*code.parts) {
            (Kind::Edit(edit), [whole, place, last @ ..]) => {
                let (word, place) = (self.word(whole)?, self.integer(place)?);
                match last.first() {
                    Some(last) => {
                        self.with_letter(last, |x| self.edit_packed(*edit, word, place, x))
                    }
                    None => self.edit_packed(*edit, word, place, &Datum::ZERO),
                }
            }
            (Kind::Arithmetic(_), [first, later @ ..]) => {
                later.iter().try_fold(self.word(first)?, |word, part| word.join(self.word(part)?))
            }
            (Kind::Listed(_), items) => {
                items.iter().try_fold(alphabet.sequence(0, 0), |word, item| {
                    word.push(self.with_letter(item, |letter| alphabet.code(letter))?)
                })
            }
            (Kind::Index, [whole, places]) => self.slice(self.word(whole)?, places),
            _ => None,
        }
    }

    #[inline(always)]
    fn with_letter<T>(&self, code: &Code, work: impl FnOnce(&Datum) -> Option<T>) -> Option<T> {
        match self.leaf(code) {
            Some(letter) => work(letter),
            None => work(&Datum::Integer(self.compound_integer(code)?)),
        }
    }

    #[inline(always)]
    fn slice(&self, word: Packed, places: &Code) -> Option<Packed> {
        let (first, last) = match (&places.kind, &*places.parts) {
            (&Kind::Constant(Datum::Range { first, len }), _) => {
                (first, first.checked_add_unsigned(len)? - 1)
            }
            (_, [first, last]) => (self.integer(first)?, self.integer(last)?),
            _ => return None,
        };
        if last < first {
            return Some(word.slice(0, 0));
        }
        let inside = within(first, word.len()) && within(last, word.len());
        inside.then(|| word.slice(first as usize - 1, last as usize))
    }
}
