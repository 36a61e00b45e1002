//! Questions written as on the blackboard: `P(A | B)`, `E[T | A]`.

use super::site::Site;
use crate::diagnostic::Diagnostic;
use crate::syntax::codes;
use crate::syntax::grammar::{Rule, question_meant};
use crate::syntax::repair::replace;
use crate::syntax::tree::Keyword;

pub(super) fn condition(site: &Site) -> Option<Diagnostic> {
    let (at, open) = (site.at, site.enclosing(site.at)?);
    let is_bar = matches!(site.word(at), "|" | "∣") && site.word(at + 1) != "|";
    let is_if =
        site.word(at) == "if" && (at..site.partner(open)?).all(|place| site.word(place) != "else");
    let is_index = site.rule(open) == Rule::open_square;
    if !(is_bar || is_if || is_index && site.word(at) == "given") || !site.follows_value(at) {
        return None;
    }
    let (callee, close) = (open.checked_sub(1)?, site.partner(open)?);
    // `P(a | b)` is as likely an entry of a kernel, which another help covers.
    let is_entry = site.word(callee) == "P" && close == open + 4;
    let question = question_meant(site.word(callee)).filter(|_| !is_entry)?;
    let edits = vec![
        replace(site.stretch(callee, open), format!("{question}(")),
        replace(site.gap(at).to(site.gap(at + 1)), " given "),
        replace(site.span(close), ")"),
    ];
    let message = format!("a condition is written `{question}(… given …)`");
    let error = site.error(&codes::FOREIGN_SYNTAX, message, "");
    Some(error.suggest(site.text, site.stretch(callee, close), edits))
}

/// `probability(A given B given C)`
pub(super) fn second_condition(site: &Site) -> Option<Diagnostic> {
    let (at, open) = (site.at, site.enclosing(site.at)?);
    let is_given = |place| site.word(place) == "given" && site.follows_value(place);
    (is_given(at) && (open + 1..at).any(is_given)).then(|| {
        let error = site.error(&codes::SYNTAX, "conditions are joined with `and`", "");
        site.suggest(error, vec![replace(site.span(at), "and")])
    })
}

/// `chain X = K starting at 1`
pub(super) fn start(site: &Site) -> Option<Diagnostic> {
    const WORDS: [&str; 7] = ["start", "starts", "starting", "started", "at", "with", "from"];
    let is_lead = |place: &usize| WORDS.contains(&site.word(*place)) || site.word(*place) == "in";
    if site.keyword() != Some(Keyword::Chain) || !WORDS.contains(&site.word(site.at)) {
        return None;
    }
    let last = (site.at..site.tokens.len() - 1).take_while(is_lead).last()?;
    (site.slice(site.at, last) != "from").then(|| {
        let error = site.error(&codes::SYNTAX, "a chain's start follows the word `from`", "");
        site.suggest(error, vec![replace(site.stretch(site.at, last), "from")])
    })
}
