//! Slips in the punctuation of a kernel's rules and a distribution's entries.

use super::site::Site;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::codes;
use crate::syntax::grammar::Rule;
use crate::syntax::repair::{insert, replace};

const ARROWS: [Rule; 2] = [Rule::arrow, Rule::both_ways];

/// The last of these tokens that comes before the slip, outside all brackets.
fn last_before(site: &Site, rules: &[Rule]) -> Option<usize> {
    site.level(0).filter(|&at| at < site.at && rules.contains(&site.rule(at))).last()
}

fn is_in_rule(site: &Site) -> bool {
    site.start == Rule::rule_line && site.enclosing(site.at).is_none()
}

pub(super) fn misspelt_arrow(site: &Site) -> Option<Diagnostic> {
    const ONE_WAY: [&str; 7] = ["-->", "==>", "=>", "- >", "–>", "⇒", "↦"];
    const BOTH_WAYS: [&str; 3] = ["<=>", "<-->", "⇔"];
    if !is_in_rule(site) || last_before(site, &ARROWS).is_some_and(|arrow| arrow + 1 < site.at) {
        return None;
    }
    let (start, wrong) = (1..=site.at).find_map(|at| {
        let start = site.span(at).start as usize;
        let mut spellings = BOTH_WAYS.iter().chain(&ONE_WAY);
        Some((start, spellings.find(|wrong| site.text[start..].starts_with(**wrong))?))
    })?;
    let right = if ONE_WAY.contains(wrong) { "->" } else { "<->" };
    let span = Span::new(start, start + wrong.len());
    let error = Diagnostic::error(&codes::SYNTAX, format!("a move is written with `{right}`"));
    Some(site.suggest(error.label(span, ""), vec![replace(span, right)]))
}

/// `k -> k + 1: p if k < N, k: rest`.
pub(super) fn move_after_clause(site: &Site) -> Option<Diagnostic> {
    let clause =
        last_before(site, &[Rule::for_word, Rule::if_word]).filter(|_| is_in_rule(site))?;
    let comma = last_before(site, &[Rule::comma]).filter(|&comma| comma > clause)?;
    let colon = site.level(site.at).find(|&at| site.rule(at) == Rule::colon)?;
    let start = site.slice(0, last_before(site, &ARROWS)?);
    let message = format!("no move can follow the `{}` of a rule", site.word(clause));
    let error = Diagnostic::error(&codes::CLAUSE_SCOPE, message)
        .label(
            site.stretch(comma + 1, site.expression_around(colon).1),
            "this needs a rule of its own",
        )
        .label(site.span(clause), "this ends the list of moves");
    Some(site.suggest(error, vec![replace(site.span(comma), format!("; {start}"))]))
}

/// `a -> b: 1, b -> a: 1`.
pub(super) fn second_arrow(site: &Site) -> Option<Diagnostic> {
    let comma = last_before(site, &[Rule::comma, Rule::colon, Rule::arrow])?;
    let is_second = is_in_rule(site) && ARROWS.contains(&site.found().rule);
    (is_second && site.rule(comma) == Rule::comma).then(|| {
        let error = site
            .error(&codes::SYNTAX, "a rule has one arrow", "this starts another rule")
            .label(site.span(comma), "rules are separated by `;` or a new line");
        site.suggest(error, vec![replace(site.span(comma), ";")])
    })
}

pub(super) fn condition_word(site: &Site) -> Option<Diagnostic> {
    let is_condition =
        matches!(site.word(site.at), "where" | "when") && site.follows_value(site.at);
    let (message, edit) = ("a rule's condition starts with `if`", replace(site.found().span, "if"));
    (is_in_rule(site) && is_condition).then(|| site.repair(&codes::SYNTAX, message, edit))
}

/// `a -> b = 1/2`, `a -> b 1/2`.
pub(super) fn missing_colon(site: &Site) -> Option<Diagnostic> {
    if !site.in_block() || !site.expects(Rule::colon) {
        return None;
    }
    let (at, found) = (site.at, site.found());
    let is_entry = site.start == Rule::entries;
    let edit = if found.rule == Rule::equals || is_entry && found.rule == Rule::arrow {
        replace(site.gap(at).to(found.span), ":")
    } else if site.lacks_separator(at) && (found.rule == Rule::number || site.word(at) == "rest") {
        insert(site.span(at - 1).end, ":")
    } else {
        return None;
    };
    let message = if is_entry { "a mass follows a `:`" } else { "a probability follows a `:`" };
    Some(site.repair(&codes::SYNTAX, message, edit))
}

/// `a -> a: 1/2 b: 1/2`.
pub(super) fn missing_comma(site: &Site) -> Option<Diagnostic> {
    let starts_move = site.in_block()
        && site.enclosing(site.at).is_none()
        && site.lacks_separator(site.at)
        && site.rule(site.expression_around(site.at).1 + 1) == Rule::colon;
    (starts_move && site.expects(Rule::comma) && !site.expects(Rule::colon)).then(|| {
        let edit = insert(site.span(site.at - 1).end, ",");
        site.repair(&codes::MISSING_COMMA, "a comma is missing before this", edit)
    })
}
