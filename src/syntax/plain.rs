//! Splits a run that the grammar has matched in one piece into its literals.

use super::layout::{first_word, number_length};
use super::literal::Plain;
use super::tree::{PlainMove, Rule};
use crate::diagnostic::Span;

/// The literals of a span that matched `plain_items` or `plain_rule`.
pub(super) fn literals(source: &str, span: Span) -> impl Iterator<Item = Plain> {
    let (text, mut at) = (&source[..span.end as usize], span.start as usize);
    std::iter::from_fn(move || {
        let length = loop {
            match text.as_bytes().get(at)? {
                b'0'..=b'9' | b'.' => break number_length(&text[at..]),
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => break first_word(&text[at..]).len(),
                b'"' => break text[at + 1..].find('"')? + 2,
                _ => at += 1,
            }
        };
        at += length;
        Some(Plain { span: Span::new(at - length, at) })
    })
}

/// The moves of a span that matched `plain_rule`.
pub(super) fn moves(source: &str, span: Span) -> impl Iterator<Item = Rule> {
    let mut literals = literals(source, span);
    let from = literals.next();
    std::iter::from_fn(move || {
        let (to, probability) = (literals.next()?, literals.next()?);
        Some(Rule::Plain(PlainMove { from: from?, to, probability }))
    })
}
