//! A short cut for long tables of literals, which pest reads ten times too slowly.
//!
//! It accepts only text that the grammar accepts, builds the same tree, and leaves all else to the
//! grammar. `tests/unit/syntax` compares the two.

use super::commas;
use super::grammar::RESERVED_WORDS;
use super::layout::{first_word, number_length};
use super::literal::Number;
use super::tree::*;
use crate::diagnostic::Span;
use smallvec::SmallVec;
use unicode_normalization::is_nfc;

/// Enough for a matrix, or a pair of sequences.
const DEPTH: u32 = 2;

/// A number, a fraction of two integers, a name in NFC (bare or quoted), or a sequence of these.
/// It is kept as its span alone, so that a million written-out moves take little memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plain {
    pub span: Span,
}

/// What a [`Plain`] says.
#[derive(Clone, Debug)]
pub enum PlainValue<'a> {
    Number(Number),
    /// This may be `rest`, a state, a state variable or any other name.
    Name(&'a str),
    Quoted(&'a str),
    /// What follows a minus sign.
    Negated(Plain),
    Sequence(PlainItems<'a>),
}

impl Plain {
    /// Reads it from `source`, the text that was parsed.
    #[inline]
    pub fn value(self, source: &str) -> PlainValue<'_> {
        let (Span { start, end }, text) = (self.span, &source[self.span.range()]);
        match text.as_bytes()[0] {
            b'0'..=b'9' | b'.' => PlainValue::Number(Number::read(text)),
            b'"' => PlainValue::Quoted(&text[1..text.len() - 1]),
            b'-' => {
                let start = end - text[1..].trim_ascii_start().len() as u32;
                PlainValue::Negated(Self { span: Span { start, end } })
            }
            b'(' | b'[' => {
                let inside = Span { start: start + 1, end: end - 1 };
                PlainValue::Sequence(PlainItems::within(source, inside))
            }
            _ => PlainValue::Name(text),
        }
    }

    pub fn to_expr(self, source: &str) -> Expr {
        let kind = match self.value(source) {
            PlainValue::Number(number) => ExprKind::Number(number),
            PlainValue::Name(name) => ExprKind::Name(name.into()),
            PlainValue::Quoted(name) => ExprKind::Quoted(name.into()),
            PlainValue::Negated(size) => ExprKind::Negate(Box::new(size.to_expr(source))),
            PlainValue::Sequence(items) => {
                ExprKind::Sequence(items.map(|item| item.to_expr(source)).collect())
            }
        };
        Expr { span: self.span, kind }
    }
}

/// The items of a list that is known to be plain.
#[derive(Clone, Debug)]
pub struct PlainItems<'a>(Cursor<'a>);

impl<'a> PlainItems<'a> {
    pub(super) fn within(source: &'a str, span: Span) -> Self {
        Self(Cursor::new(source, span))
    }
}

impl Iterator for PlainItems<'_> {
    type Item = Plain;

    #[inline]
    fn next(&mut self) -> Option<Plain> {
        let item = self.0.value(DEPTH)?;
        self.0.skip(",");
        Some(item)
    }
}

/// Adds the moves of a rule such as `a -> b: 1/2, c: rest`, or else nothing, and says which.
pub(super) fn rule(source: &str, span: Span, rules: &mut Vec<Rule>) -> bool {
    let known = rules.len();
    let is_plain = Cursor::new(source, span).moves(rules).is_some();
    if !is_plain {
        rules.truncate(known);
    }
    is_plain
}

/// One `STATE: MASS`.
pub(super) fn entry(source: &str, span: Span) -> Option<(Expr, Expr)> {
    let mut cursor = Cursor::new(source, span);
    let entry = cursor.pair()?;
    cursor.skip(",");
    cursor.is_done().then_some(entry)
}

/// A literal, or a vector or matrix of them.
pub(super) fn value(source: &str, span: Span) -> Option<Expr> {
    let mut cursor = Cursor::new(source, span);
    cursor.value(DEPTH).filter(|_| cursor.is_done())
}

type Items<T> = SmallVec<[T; 4]>;

/// What a value is read into: its span alone, or in the same pass its whole tree.
trait Reading: Sized {
    fn of(plain: Plain, source: &str) -> Self;
    fn of_items(span: Span, items: Items<Self>) -> Self;
    fn span(&self) -> Span;
}

impl Reading for Plain {
    fn of(plain: Plain, _: &str) -> Self {
        plain
    }

    fn of_items(span: Span, _: Items<Self>) -> Self {
        Self { span }
    }

    fn span(&self) -> Span {
        self.span
    }
}

impl Reading for Expr {
    fn of(plain: Plain, source: &str) -> Self {
        plain.to_expr(source)
    }

    fn of_items(span: Span, items: Items<Self>) -> Self {
        Self { span, kind: ExprKind::Sequence(items.into_boxed_slice()) }
    }

    fn span(&self) -> Span {
        self.span
    }
}

#[derive(Clone, Debug)]
struct Cursor<'a> {
    /// The source up to the end of what is read.
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn new(source: &'a str, span: Span) -> Self {
        Self { text: &source[..span.end as usize], at: span.start as usize }
    }

    /// Moves over white space, and gives the text after it.
    #[inline]
    fn rest(&mut self) -> &'a str {
        while let Some(b' ' | b'\t' | b'\n' | b'\r') = self.text.as_bytes().get(self.at) {
            self.at += 1;
        }
        &self.text[self.at..]
    }

    fn is_done(&mut self) -> bool {
        self.rest().is_empty()
    }

    #[inline]
    fn skip(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    #[inline]
    fn literal(&mut self) -> Option<Plain> {
        let rest = self.rest();
        let length = match rest.as_bytes() {
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number_length(rest),
            [b'"', ..] => {
                let inside = &rest[1..1 + rest[1..].find('"')?];
                let is_plain =
                    !inside.contains(['\\', '\n', '\r']) && (inside.is_ascii() || is_nfc(inside));
                is_plain.then_some(inside.len() + 2)?
            }
            _ => {
                let word = first_word(rest);
                let starts_right =
                    word.starts_with(|c: char| c.is_ascii() || pest::unicode::XID_START(c));
                let is_plain = starts_right && (word.is_ascii() || is_nfc(word));
                (is_plain && !RESERVED_WORDS.contains(&word)).then_some(word.len())?
            }
        };
        self.at += length;
        Some(Plain { span: Span::new(self.at - length, self.at) })
    }

    /// A literal, perhaps negated, or a sequence that nests no deeper than `depth`.
    #[inline]
    fn value<T: Reading>(&mut self, depth: u32) -> Option<T> {
        let (first, start) = (self.rest().bytes().next()?, self.at);
        match first {
            b'(' | b'[' => return self.sequence(first, depth.checked_sub(1)?),
            b'-' => {
                self.at += 1;
                // In `-1/2` the sign belongs to the numerator alone.
                self.literal().filter(|size| !self.text[size.span.range()].contains('/'))?
            }
            _ => self.literal()?,
        };
        Some(T::of(Plain { span: Span::new(start, self.at) }, self.text))
    }

    fn sequence<T: Reading>(&mut self, opener: u8, depth: u32) -> Option<T> {
        let (start, mut items) = (self.at, Items::<T>::new());
        let (closer, fewest) = if opener == b'(' { (")", 2) } else { ("]", 1) };
        self.at += 1;
        loop {
            items.push(self.value(depth)?);
            let has_comma = self.skip(",");
            if self.skip(closer) {
                break;
            }
            has_comma.then_some(())?;
        }
        let is_plain = items.len() >= fewest
            && commas::in_list(self.text, items.iter().map(T::span)).is_none();
        is_plain.then(|| T::of_items(Span::new(start, self.at), items))
    }

    #[inline]
    fn pair<T: Reading>(&mut self) -> Option<(T, T)> {
        let left = self.value(DEPTH).filter(|_| self.skip(":"))?;
        Some((left, self.value(DEPTH)?))
    }

    /// Reads a whole rule. It may have added some moves even if it fails.
    fn moves(mut self, rules: &mut Vec<Rule>) -> Option<()> {
        let from = self.value(DEPTH).filter(|_| self.skip("->") || self.skip("→"))?;
        loop {
            let (to, probability) = self.pair()?;
            rules.push(Rule::Plain(PlainMove { from, to, probability }));
            let has_comma = self.skip(",");
            if self.is_done() {
                return Some(());
            }
            has_comma.then_some(())?;
        }
    }
}
