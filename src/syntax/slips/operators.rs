//! An operator that is missing between two values, and `=` for `==`.

use super::site::Site;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::codes;
use crate::syntax::grammar::Rule;
use crate::syntax::repair::{excerpt, insert, replace};

/// `round(x, digits = 3)`.
pub(super) fn named_argument(site: &Site) -> Option<Diagnostic> {
    let at = site.at;
    site.enclosing(at).filter(|&open| site.follows_value(open) && site.expects_operator())?;
    let is_named = site.rule(at) == Rule::equals
        && site.rule(at - 1) == Rule::name
        && site.rule(at - 2) == Rule::comma;
    is_named.then(|| {
        let name = Span { start: site.span(at - 1).start, end: site.span(at + 1).start };
        let message = "arguments have no names; they go by position";
        site.repair(&codes::FOREIGN_SYNTAX, message, replace(name, ""))
    })
}

pub(super) fn single_equals(site: &Site) -> Option<Diagnostic> {
    (site.found().rule == Rule::equals && site.expects_operator()).then(|| {
        let (message, label) = ("a comparison is written `==`", "`=` only gives a name");
        let error = site.error(&codes::SINGLE_EQUALS, message, label);
        site.suggest(error, vec![replace(site.found().span, "==")])
    })
}

/// `1_000`, `1½`.
pub(super) fn split_number(site: &Site) -> Option<Diagnostic> {
    if !site.has_adjacent_values() || site.rule(site.at - 1) != Rule::number {
        return None;
    }
    let (whole, rest) = (site.word(site.at - 1), site.word(site.at));
    let both = site.stretch(site.at - 1, site.at);
    if site.found().rule == Rule::vulgar_fraction {
        let readings = [format!("({whole} + {rest})"), format!("{whole} * {rest}")];
        let error = Diagnostic::error(&codes::MISSING_TIMES, "this could be a sum or a product");
        let readings = readings.map(|text| vec![replace(both, text)]);
        return Some(error.label(both, "").either(site.text, both, readings));
    }
    let digits = rest.strip_prefix('_')?.replace('_', "");
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| {
        let edits = vec![replace(site.found().span, digits)];
        site.mend(&codes::FOREIGN_SYNTAX, both, "digits are not grouped", edits)
    })
}

/// `check invariant K`. A short name is more likely a factor.
pub(super) fn bare_argument(site: &Site) -> Option<Diagnostic> {
    let is_function =
        site.keyword().is_some() && site.rule(1) == Rule::name && site.word(1).len() > 3;
    (is_function && site.at == 2 && site.has_adjacent_values()).then(|| {
        let edits =
            vec![replace(site.gap(2), "("), insert(site.span(site.tokens.len() - 1).end, ")")];
        site.mend(&codes::SYNTAX, site.stretch(1, 2), "arguments go in parentheses", edits)
    })
}

/// `2p`, `(1 - p) q`.
pub(super) fn missing_times(site: &Site) -> Option<Diagnostic> {
    let (at, found) = (site.at, site.found());
    let kinds = site.has_adjacent_values().then(|| [site.rule(at - 1), found.rule])?;
    if kinds == [Rule::number; 2] || kinds.contains(&Rule::quoted) {
        return None;
    }
    let (first, times) = (site.value_start(at - 1), replace(site.gap(at), " * "));
    let message = format!("`{}` needs an operator, such as `*`", excerpt(site.slice(first, at)));
    let error =
        Diagnostic::error(&codes::MISSING_TIMES, message).label(site.stretch(first, at), "");
    let binds_tightly = first >= 2 && matches!(site.rule(first - 1), Rule::divide | Rule::power);
    let is_whole_factor =
        !found.opens() && !site.token(at + 1).opens() && site.rule(at + 1) != Rule::power;
    let could_be_item =
        site.expects(Rule::comma) && site.enclosing(at).is_some() && site.lacks_separator(at);
    Some(if binds_tightly && is_whole_factor {
        let grouped =
            vec![insert(site.span(first).start, "("), times.clone(), insert(found.span.end, ")")];
        let shown = site.stretch(site.value_start(first - 2), at);
        error.either(site.text, shown, [vec![times], grouped])
    } else if could_be_item {
        let comma = insert(site.span(at - 1).end, ",");
        error.either(site.text, site.stretch(first, at), [vec![comma], vec![times]])
    } else {
        site.suggest(error, vec![times])
    })
}
