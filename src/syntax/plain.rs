//! A short cut for long tables of literals, which pest reads ten times too slowly.
//!
//! It accepts only text that the grammar accepts, builds the same tree, and leaves all else to the
//! grammar. `tests/syntax` compares the two.

use super::ambiguity::decimal_commas_in_list;
use super::grammar::RESERVED_WORDS;
use super::layout::{first_word, number_length};
use super::literal::Plain;
use super::tree::*;
use crate::diagnostic::Span;
use unicode_normalization::is_nfc;

/// Enough for a matrix, or a pair of sequences.
const DEPTH: u32 = 2;

/// Adds the moves of a rule such as `a -> b: 1/2, c: rest`, or else nothing, and says which.
pub(super) fn rule(source: &str, span: Span, rules: &mut Vec<Rule>) -> bool {
    let known = rules.len();
    let add = |&from: &Plain, to, probability| {
        rules.push(Rule::Plain(PlainMove { from, to, probability }))
    };
    if Cursor::new(source, span).rule(Cursor::literal, add).is_some() {
        return true;
    }
    rules.truncate(known);
    let mut moves = Vec::with_capacity(1);
    let add = |_: &Expr, to, probability| moves.push(Move { to, probability: Some(probability) });
    let Some(from) = Cursor::new(source, span).rule(|cursor| cursor.value(DEPTH), add) else {
        return false;
    };
    let rule = GeneralRule { span, from, both_ways: false, moves, clauses: Vec::new() };
    rules.push(Rule::General(Box::new(rule)));
    true
}

/// One `STATE: MASS`.
pub(super) fn entry(source: &str, span: Span) -> Option<(Expr, Expr)> {
    let mut cursor = Cursor::new(source, span);
    let entry = cursor.pair(|cursor| cursor.value(DEPTH))?;
    cursor.skip(",");
    cursor.is_done().then_some(entry)
}

/// A literal, or a vector or matrix of them.
pub(super) fn value(source: &str, span: Span) -> Option<Expr> {
    let mut cursor = Cursor::new(source, span);
    cursor.value(DEPTH).filter(|_| cursor.is_done())
}

/// The literals of a span that matched `plain_items`.
pub(super) fn items(source: &str, span: Span) -> impl Iterator<Item = Expr> {
    let mut cursor = Cursor::new(source, span);
    std::iter::from_fn(move || {
        let item = cursor.literal()?;
        cursor.skip(",");
        Some(item.to_expr(source))
    })
}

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

    /// A literal, a negative whole number, or a sequence that nests no deeper than `depth`.
    fn value(&mut self, depth: u32) -> Option<Expr> {
        let (first, start) = (self.rest().bytes().next()?, self.at);
        let kind = match first {
            b'(' | b'[' => {
                self.at += 1;
                let items =
                    self.sequence(if first == b'(' { ")" } else { "]" }, depth.checked_sub(1)?)?;
                (items.len() > 1 || first == b'[').then(|| ExprKind::Sequence(items.into()))?
            }
            b'-' => {
                self.at += 1;
                let size =
                    self.literal().filter(|size| !self.text[size.span.range()].contains('/'))?;
                ExprKind::Negate(Box::new(size.to_expr(self.text)))
            }
            _ => return Some(self.literal()?.to_expr(self.text)),
        };
        Some(Expr { span: Span::new(start, self.at), kind })
    }

    fn sequence(&mut self, closer: &str, depth: u32) -> Option<Vec<Expr>> {
        let mut items = Vec::with_capacity(2);
        loop {
            items.push(self.value(depth)?);
            let has_comma = self.skip(",");
            if self.skip(closer) {
                return decimal_commas_in_list(self.text, &items).is_none().then_some(items);
            }
            has_comma.then_some(())?;
        }
    }

    fn pair<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<(T, T)> {
        let left = read(self).filter(|_| self.skip(":"))?;
        Some((left, read(self)?))
    }

    /// Hands each move to `add`, and gives the state that they leave.
    fn rule<T>(
        mut self,
        read: impl Fn(&mut Self) -> Option<T>,
        mut add: impl FnMut(&T, T, T),
    ) -> Option<T> {
        let from = read(&mut self).filter(|_| self.skip("->") || self.skip("→"))?;
        loop {
            let (to, probability) = self.pair(&read)?;
            add(&from, to, probability);
            let has_comma = self.skip(",");
            if self.is_done() {
                return Some(from);
            }
            has_comma.then_some(())?;
        }
    }
}
