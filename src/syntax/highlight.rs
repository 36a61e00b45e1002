//! What kind of text each token is, for an editor's colours.

use super::grammar::{RESERVED_WORDS, Rule, tokens};
use super::tree::{File, Keyword};
use crate::diagnostic::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Keyword,
    Number,
    Quoted,
    Comment,
    /// The `->` or `<->` of a rule.
    Arrow,
}

/// The tokens of `source` that have a class, in order. `file` is its tree.
pub fn highlight(source: &str, file: &File) -> impl Iterator<Item = (Span, Class)> {
    let starts_statement = |span: Span| {
        file.statements.binary_search_by_key(&span.start, |statement| statement.span.start).is_ok()
    };
    tokens(source).filter_map(move |token| {
        let text = &source[token.span.range()];
        let class = match token.rule {
            Rule::number | Rule::vulgar_fraction | Rule::superscript => Class::Number,
            Rule::quoted => Class::Quoted,
            Rule::remark => Class::Comment,
            Rule::arrow | Rule::both_ways => Class::Arrow,
            Rule::not_in => Class::Keyword,
            _ if RESERVED_WORDS.contains(&text) => Class::Keyword,
            _ if Keyword::from_word(text).is_some() && starts_statement(token.span) => {
                Class::Keyword
            }
            _ => return None,
        };
        Some((token.span, class))
    })
}
