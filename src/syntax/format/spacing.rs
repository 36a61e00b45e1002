//! Whether a space goes between two tokens of a line.

use super::{Role, Word};
use crate::syntax::grammar::Rule;

/// Whether a space goes before `words[at]`, which is not the first on its line.
pub(super) fn is_spaced(words: &[Word], at: usize) -> bool {
    let (left, right) = (words[at - 1], words[at]);
    match (left.token.rule, right.token.rule) {
        (_, Rule::comma | Rule::colon | Rule::semicolon) => false,
        _ if left.role == Role::BlockBrace || right.role == Role::BlockBrace => true,
        _ if left.token.opens() || right.token.closes() => false,
        // Closing up these would make other tokens.
        (Rule::superscript, Rule::superscript) | (Rule::plus, Rule::plus) => true,
        (Rule::dots, _) | (_, Rule::dots)
            if left.text.ends_with('.') && right.text.starts_with('.') =>
        {
            true
        }
        (_, Rule::superscript | Rule::power | Rule::dots) | (Rule::power, _) => false,
        (Rule::dots, next) => {
            !right.token.starts_value() && !matches!(next, Rule::minus | Rule::plus)
        }
        (Rule::minus | Rule::plus, _) => follows_value(words, at - 1),
        (_, Rule::times | Rule::divide) => is_spaced_product(words, at),
        (Rule::times | Rule::divide, _) => is_spaced_product(words, at - 1),
        (_, Rule::open_paren | Rule::open_square) => !follows_value(words, at),
        _ => true,
    }
}

fn follows_value(words: &[Word], at: usize) -> bool {
    !matches!(words[at].role, Role::RuleStart | Role::EntryStart | Role::SettingStart)
        && ends_in_value(&words[..at])
}

pub(super) fn ends_in_value(words: &[Word]) -> bool {
    let last = words.iter().rfind(|word| word.token.rule != Rule::remark);
    last.is_some_and(|word| {
        word.token.ends_value() && !matches!(word.role, Role::Keyword | Role::Joiner)
    })
}

/// `3/4` and `k / N` both stay as they are.
fn is_spaced_product(words: &[Word], at: usize) -> bool {
    let next = words[at + 1];
    words[at].was_spaced || next.was_spaced || next.token.rule == Rule::remark
}
