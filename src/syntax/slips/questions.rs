//! Questions written as on the blackboard: `P(A | B)`, `E[T | A]`.

use super::site::Site;
use crate::diagnostic::Diagnostic;
use crate::syntax::codes;
use crate::syntax::grammar::{Rule, question_meant};
use crate::syntax::repair::replace;

pub(super) fn condition(site: &Site) -> Option<Diagnostic> {
    let (at, open) = (site.at, site.enclosing(site.at)?);
    let is_bar = matches!(site.word(at), "|" | "∣") && site.word(at + 1) != "|";
    let is_index = site.rule(open) == Rule::open_square;
    if !(is_bar || is_index && site.word(at) == "given") || !site.follows_value(at) {
        return None;
    }
    let (callee, close) = (open.checked_sub(1)?, site.partner(open)?);
    let question = question_meant(site.word(callee))?;
    let edits = vec![
        replace(site.stretch(callee, open), format!("{question}(")),
        replace(site.gap(at).to(site.gap(at + 1)), " given "),
        replace(site.span(close), ")"),
    ];
    let message = format!("a condition is written `{question}(… given …)`");
    let error = site.error(&codes::FOREIGN_SYNTAX, message, "");
    Some(error.suggest(site.text, site.stretch(callee, close), edits))
}
