//! Slips in how a line starts.

use super::guess::{bare_definition, meant_keyword};
use super::site::Site;
use crate::diagnostic::Diagnostic;
use crate::syntax::codes;
use crate::syntax::grammar::Rule;
use crate::syntax::repair::{excerpt, insert, replace};
use crate::syntax::tree::Keyword;
use itertools::Itertools;

fn unknown(site: &Site, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(&codes::UNKNOWN_STATEMENT, message).label(site.span(0), "")
}

/// `p = 1/2`.
pub(super) fn missing_keyword(site: &Site) -> Option<Diagnostic> {
    let (keyword, sign) =
        bare_definition(site.text, &site.tokens).filter(|_| site.lacks_keyword())?;
    let mut edits = vec![insert(0, format!("{keyword} "))];
    if matches!(&site.text[sign.range()], "<-" | ":=") {
        edits.push(replace(sign, "="));
    }
    let message = format!("the definition of `{}` needs a keyword", excerpt(site.word(0)));
    Some(site.suggest(unknown(site, message), edits))
}

pub(super) fn rule_outside_kernel(site: &Site) -> Option<Diagnostic> {
    let mut before_brace = site.tokens.iter().take_while(|token| token.rule != Rule::open_brace);
    let is_rule = site.lacks_keyword() && before_brace.any(|token| token.rule == Rule::arrow);
    let help = "put rules between the braces of `kernel K { … }`";
    is_rule.then(|| unknown(site, "this rule is outside any kernel").help(help))
}

pub(super) fn statement_in_block(site: &Site) -> Option<Diagnostic> {
    let is_statement = Keyword::from_word(site.word(0)).is_some() && site.rule(1) == Rule::name;
    (site.in_block() && site.at == 1 && is_statement).then(|| {
        let message = format!("`{}` cannot stand inside a block", site.word(0));
        Diagnostic::error(&codes::SYNTAX, message)
            .label(site.span(0), "")
            .help("move it out of the braces; within a rule, name a value with `for y = …`")
    })
}

/// A line that was meant to go on from the one before.
pub(super) fn leading_operator(site: &Site) -> Option<Diagnostic> {
    use Rule::{
        and_word, colon, comma, concatenate, divide, equal, equals, minus, or_word, plus, times,
    };
    let operators =
        [plus, minus, times, divide, concatenate, and_word, or_word, equal, equals, comma, colon];
    let starts_line = site.lacks_keyword() || site.in_block() && site.at == 0;
    (starts_line && operators.contains(&site.rule(0))).then(|| {
        let word = site.word(0);
        Diagnostic::error(&codes::SYNTAX, format!("a line cannot start with `{word}`"))
            .label(site.span(0), "the line before is already complete")
            .help(format!("to go on over two lines, end the first with `{word}`"))
    })
}

pub(super) fn unknown_keyword(site: &Site) -> Option<Diagnostic> {
    if !site.lacks_keyword() || site.rule(0) == Rule::stray || site.token(0).closes() {
        return None;
    }
    let error = unknown(site, format!("a statement cannot start with `{}`", excerpt(site.word(0))));
    if let Some(keyword) = meant_keyword(site.word(0)) {
        return Some(site.suggest(error, vec![replace(site.span(0), keyword)]));
    }
    if matches!(site.rule(0), Rule::open_square | Rule::number) {
        return Some(
            error.help("declare a matrix with `kernel K = …`, or print a value with `show`"),
        );
    }
    let keywords = Keyword::ALL.iter().map(|(_, spelling)| format!("`{spelling}`")).join(", ");
    Some(error.help(format!("start it with one of {keywords}; or with `#` for a comment")))
}

/// `check a check b`.
pub(super) fn shared_line(site: &Site) -> Option<Diagnostic> {
    let is_statement =
        Keyword::from_word(site.word(site.at)).is_some() && site.token(site.at + 1).starts_value();
    (is_statement && site.keyword().is_some() && site.has_adjacent_values()).then(|| {
        let error =
            site.error(&codes::SYNTAX, "two statements share a line", "the second starts here");
        site.suggest(error, vec![replace(site.gap(site.at), "; ")])
    })
}
