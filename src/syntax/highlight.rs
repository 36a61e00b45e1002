//! What kind of text each token is, for an editor's colours.

use super::grammar::{JOINING_WORDS, RESERVED_WORDS, Rule, tokens};
use super::program::CommandKind;
use super::tree::{File, Kernel, KernelBody, Keyword, StatementKind, States};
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
        let next = file.statements.partition_point(|statement| statement.span.start < span.start);
        let next = file.statements.get(next);
        next.is_some_and(|next| next.span.start == span.start || next.hide == Some(span))
    };
    let placed = placed_words(file);
    let (mut follows_value, mut open) = (false, 0);
    tokens(source).filter_map(move |token| {
        let text = &source[token.span.range()];
        let class = match token.rule {
            Rule::number | Rule::vulgar_fraction | Rule::superscript => Some(Class::Number),
            Rule::quoted => Some(Class::Quoted),
            Rule::remark => Some(Class::Comment),
            Rule::arrow | Rule::both_ways => Some(Class::Arrow),
            rule => (rule == Rule::not_in
                || RESERVED_WORDS.contains(&text)
                || placed.binary_search(&token.span.start).is_ok()
                || follows_value && JOINING_WORDS.contains(&text)
                || Keyword::from_word(text).is_some() && starts_statement(token.span))
            .then_some(Class::Keyword),
        };
        open +=
            i32::from(token.rule == Rule::open_paren) - i32::from(token.rule == Rule::close_paren);
        if !token.is_trivia() || token.rule == Rule::line_end && open <= 0 {
            follows_value = token.ends_value() && class != Some(Class::Keyword);
        }
        Some((token.span, class?))
    })
}

/// Where the words start that only the tree tells from names, in order.
fn placed_words(file: &File) -> Vec<u32> {
    let mut starts = Vec::new();
    for statement in &file.statements {
        match &statement.kind {
            StatementKind::States(States::Reachable { words, .. }) => {
                starts.extend([words.start, words.end - "from".len() as u32]);
            }
            StatementKind::Kernel(Kernel { body: KernelBody::Program(program), .. }) => {
                program.block.walk(&mut |command, _| {
                    let is_setting = matches!(command.kind, CommandKind::Set(..));
                    starts.extend((!is_setting).then_some(command.span.start));
                });
            }
            _ => {}
        }
    }
    starts
}
