//! Commas, colons, arrows and operators that are missing or stand for one another.

use super::site::Site;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::grammar::Rule;
use crate::syntax::repair::{Edit, Repair, excerpt, insert, replace};
use crate::syntax::tree::Keyword;
use crate::syntax::{ambiguity, codes};
use itertools::Itertools;

fn is_integer(site: &Site, at: usize) -> bool {
    site.rule(at) == Rule::number && site.word(at).bytes().all(|byte| byte.is_ascii_digit())
}

fn is_decimal_comma(site: &Site, at: usize) -> bool {
    site.rule(at) == Rule::comma
        && site.touches_previous(at)
        && site.touches_previous(at + 1)
        && is_integer(site, at - 1)
        && site.rule(at + 1) == Rule::number
        && !site.word(at + 1).contains('.')
}

/// `let p = 0,5`, and `a: 0,5` in a table.
pub(super) fn decimal_comma(site: &Site) -> Option<Diagnostic> {
    let in_table = site.start == Rule::entries && site.expects(Rule::colon);
    let comma = if in_table { site.at.checked_sub(2)? } else { site.at };
    is_decimal_comma(site, comma).then(|| {
        let is_decimal =
            |&at: &usize| is_decimal_comma(site, at) && site.rule(at + 2) != Rule::colon;
        let others = site.level(comma + 1).filter(is_decimal);
        let commas: Vec<_> = std::iter::once(comma).chain(others).map(|at| site.span(at)).collect();
        ambiguity::decimal_commas(site.text, site.shown(commas[0]), &commas)
    })
}

pub(super) fn rule_punctuation(site: &Site) -> Option<Diagnostic> {
    if !matches!(site.start, Rule::rule_line | Rule::entries) || site.enclosing(site.at).is_some() {
        return None;
    }
    let (at, found) = (site.at, site.found());
    let fix = |message: &str, edit| {
        Some(site.suggest(site.error(&codes::SYNTAX, message, ""), vec![edit]))
    };
    let last_before =
        |rules: &[Rule]| site.level(0).filter(|&i| i < at && rules.contains(&site.rule(i))).last();
    if site.start == Rule::rule_line
        && last_before(&[Rule::arrow, Rule::both_ways]).is_none_or(|arrow| arrow + 1 == at)
    {
        return misspelt_arrow(site);
    }
    if let Some(clause) =
        last_before(&[Rule::for_word, Rule::if_word]).filter(|_| site.start == Rule::rule_line)
        && last_before(&[Rule::comma]).is_some_and(|comma| comma > clause)
        && site.level(at).any(|index| site.rule(index) == Rule::colon)
    {
        return move_after_clause(site, clause);
    }
    match found.rule {
        Rule::equals | Rule::arrow if site.expects(Rule::colon) && site.start == Rule::entries => {
            fix(
                "a state and its mass are separated by `:`",
                replace(site.gap(at).to(found.span), ":"),
            )
        }
        Rule::equals if site.expects(Rule::colon) => {
            fix("a probability follows a `:`", replace(site.gap(at).to(found.span), ":"))
        }
        Rule::arrow | Rule::both_ways if site.start == Rule::rule_line => {
            let comma = last_before(&[Rule::comma, Rule::colon, Rule::arrow])
                .filter(|&i| site.rule(i) == Rule::comma)?;
            let error =
                site.error(&codes::SYNTAX, "a rule has one arrow", "this starts another rule");
            let error = error.label(site.span(comma), "rules are separated by `;` or a new line");
            Some(site.suggest(error, vec![replace(site.span(comma), ";")]))
        }
        Rule::where_word | Rule::name
            if matches!(site.word(at), "where" | "when") && site.follows_value() =>
        {
            fix("a rule's condition starts with `if`", replace(found.span, "if"))
        }
        _ if found.starts_value() && site.follows_value() && !site.touches_previous(at) => {
            let (end, (_, last)) = (site.span(at - 1).end, site.expression_around(at));
            if site.rule(last + 1) == Rule::colon && !site.expects(Rule::colon) {
                let error = site.error(&codes::MISSING_COMMA, "a comma is missing before this", "");
                return Some(site.suggest(error, vec![insert(end, ",")]));
            }
            let is_probability = found.rule == Rule::number || site.word(at) == "rest";
            (site.expects(Rule::colon) && is_probability)
                .then(|| fix("a probability follows a `:`", insert(end, ":")))?
        }
        _ => None,
    }
}

fn misspelt_arrow(site: &Site) -> Option<Diagnostic> {
    const ARROWS: [(&str, &str); 9] = [
        ("<=>", "<->"),
        ("<-->", "<->"),
        ("-->", "->"),
        ("==>", "->"),
        ("=>", "->"),
        ("- >", "->"),
        ("–>", "->"),
        ("⇒", "->"),
        ("↦", "->"),
    ];
    let (at, (wrong, right)) = (1..=site.at).find_map(|at| {
        let rest = &site.text[site.span(at).start as usize..];
        Some((at, ARROWS.iter().find(|(wrong, _)| rest.starts_with(wrong))?))
    })?;
    let start = site.span(at).start as usize;
    let span = Span::new(start, start + wrong.len());
    let error = Diagnostic::error(&codes::SYNTAX, format!("a move is written with `{right}`"))
        .label(span, "");
    Some(site.suggest(error, vec![replace(span, *right)]))
}

/// `k -> k + 1: p if k < N, k: rest`.
fn move_after_clause(site: &Site, clause: usize) -> Option<Diagnostic> {
    let arrow = site.level(0).find(|&at| matches!(site.rule(at), Rule::arrow | Rule::both_ways))?;
    let comma = site.level(0).filter(|&at| at < site.at && site.rule(at) == Rule::comma).last()?;
    let message = format!("no move can follow the `{}` of a rule", site.word(clause));
    let error = Diagnostic::error(&codes::CLAUSE_SCOPE, message)
        .label(site.stretch(comma + 1, site.at), "this needs a rule of its own")
        .label(site.span(clause), "this ends the list of moves");
    Some(
        site.suggest(error, vec![replace(site.span(comma), format!("; {}", site.slice(0, arrow)))]),
    )
}

pub(super) fn single_equals(site: &Site) -> Option<Diagnostic> {
    let is_comparison = site.found().rule == Rule::equals
        && site.expects_operator()
        && !matches!(site.rule(site.at + 1), Rule::less | Rule::greater);
    if !is_comparison {
        return None;
    }
    let in_call = site.enclosing(site.at).is_some_and(|open| site.touches_previous(open));
    let is_named = site.rule(site.at - 1) == Rule::name
        && site.at > 1
        && site.rule(site.at - 2) == Rule::comma;
    let error =
        site.error(&codes::SINGLE_EQUALS, "a comparison is written `==`", "`=` only gives a name");
    let error = site.suggest(error, vec![replace(site.found().span, "==")]);
    Some(if in_call && is_named {
        let argument =
            Span { start: site.span(site.at - 1).start, end: site.span(site.at + 1).start };
        let error =
            site.error(&codes::FOREIGN_SYNTAX, "arguments have no names; they go by position", "");
        site.suggest(error, vec![replace(argument, "")])
    } else {
        error
    })
}

/// `[0.5 0.5; 1 0]`, as MATLAB has it, and `[[0.5 0.5] [1 0]]`, as NumPy prints it.
pub(super) fn bare_matrix(site: &Site) -> Option<Diagnostic> {
    let mut open = site.enclosing(site.at)?;
    let follows_row =
        open > 0 && site.rule(open - 1) == Rule::close_square && site.enclosing(open).is_some();
    let is_gap =
        site.found().starts_value() && site.follows_value() && !site.touches_previous(site.at);
    let is_semicolon = site.found().rule == Rule::semicolon;
    let is_list = site.rule(open) == Rule::open_square || site.rule(open) == Rule::open_brace;
    let are_numbers = site.found().rule == Rule::number && site.rule(site.at - 1) == Rule::number;
    if !(is_semicolon
        || is_gap && (is_list || are_numbers)
        || follows_row && site.rule(open) == Rule::open_square && site.found().rule == Rule::comma)
    {
        return None;
    }
    let place = if follows_row { open } else { site.at };
    while let Some(outer) =
        site.enclosing(open).filter(|&outer| site.rule(outer) == Rule::open_square)
    {
        open = outer;
    }
    let close = site.partner(open)?;
    let edits = list_punctuation(site, open, close);
    let has_rows = edits.first()?.1 == "[";
    let message = match (has_rows, follows_row) {
        (true, _) => "a matrix needs commas between its entries, and brackets around each row",
        (false, true) => "the rows of a matrix are separated by commas",
        (false, false) => "entries are separated by commas",
    };
    let label = if is_semicolon { "" } else { "a comma is missing before this" };
    let error = Diagnostic::error(&codes::MISSING_COMMA, message).label(site.span(place), label);
    Some(error.suggest(site.text, site.stretch(open, close), edits))
}

/// The edits that turn everything between two brackets into a list, or a list of rows.
fn list_punctuation(site: &Site, open: usize, close: usize) -> Vec<Edit> {
    let is_flat = (open + 1..close).all(|at| site.rule(at) != Rule::open_square);
    let ends_row = |at: usize| site.rule(at) == Rule::semicolon && at + 1 < close;
    let has_comma =
        (open + 1..close).any(|at| site.rule(at) == Rule::comma && !is_decimal_comma(site, at));
    let is_kernel = site.keyword() == Some(Keyword::Kernel);
    let is_vector = matches!(site.keyword(), Some(Keyword::Target | Keyword::Dist));
    let has_rows = is_flat
        && !is_vector
        && site.rule(open) == Rule::open_square
        && (open + 2..close).any(|at| ends_row(at) || is_kernel && site.starts_line(at));
    let mut edits = Vec::new();
    for at in open + 2..close {
        let (token, end) = (site.token(at), site.span(at - 1).end);
        let after_value = site.token(at - 1).ends_value();
        let is_sign = token.rule == Rule::minus && site.touches_previous(at + 1) && !has_comma;
        let is_new = after_value && (token.starts_value() || is_sign) && !site.touches_previous(at)
            || token.rule == Rule::open_square && site.rule(at - 1) == Rule::close_square;
        if token.rule == Rule::semicolon {
            let text = if !ends_row(at) {
                ""
            } else if has_rows {
                "],"
            } else {
                ","
            };
            edits.push(replace(token.span, text));
            edits.extend((has_rows && ends_row(at)).then(|| insert(site.span(at + 1).start, "[")));
        } else if is_new && has_rows && site.starts_line(at) {
            edits.extend([insert(end, "],"), insert(token.span.start, "[")]);
        } else if is_new {
            edits.push(insert(end, ","));
        } else if !has_comma
            && is_decimal_comma(site, at)
            && site.word(at - 1) == "0"
            && site.word(at + 1) > "1"
        {
            edits.push(replace(token.span, "."));
        }
    }
    if has_rows {
        edits.insert(0, insert(site.span(open + 1).start, "["));
        edits.push(insert(site.span(close - 1).end, "]"));
    }
    edits
}

/// Two values side by side: `2p`, `p q`, `1 000`, `check invariant K`.
pub(super) fn adjacent_values(site: &Site) -> Option<Diagnostic> {
    if !site.found().starts_value() || !site.follows_value() || !site.expects_operator() {
        return None;
    }
    let (at, gap) = (site.at, site.gap(site.at));
    let first = site.value_start(at - 1);
    let both = site.stretch(first, at);
    let error = |code, message: &str| Diagnostic::error(code, message).label(both, "");
    let (left, right) = (site.rule(at - 1), site.found().rule);
    if Keyword::from_word(site.word(at)).is_some()
        && site.token(at + 1).starts_value()
        && site.keyword().is_some()
    {
        let error =
            site.error(&codes::SYNTAX, "two statements share a line", "the second starts here");
        return Some(site.suggest(error, vec![replace(gap, "; ")]));
    }
    if left == Rule::number
        && site.word(at).starts_with('_')
        && site.word(at)[1..].bytes().all(|b| b == b'_' || b.is_ascii_digit())
    {
        let error = error(&codes::FOREIGN_SYNTAX, "digits are not grouped");
        return Some(
            site.suggest(error, vec![replace(site.found().span, site.word(at).replace('_', ""))]),
        );
    }
    if left == Rule::number && right == Rule::vulgar_fraction {
        let (whole, part) = (site.word(at - 1), site.word(at));
        let readings = [format!("({whole} + {part})"), format!("{whole} * {part}")];
        let error = error(&codes::MISSING_TIMES, "this could be a sum or a product");
        return Some(error.either(site.text, both, readings.map(|text| vec![replace(both, text)])));
    }
    if site.keyword() == Some(Keyword::States) && site.rule(2) != Rule::in_word
        || site.rule(at + 1) == Rule::in_word
    {
        let is_new = |&at: &usize| {
            site.token(at).starts_value()
                && site.token(at - 1).ends_value()
                && !site.touches_previous(at)
        };
        let edits = site
            .level(at)
            .filter(is_new)
            .map(|at| insert(site.span(at - 1).end, ","))
            .collect_vec();
        let error = site.error(&codes::MISSING_COMMA, "a comma is missing before this", "");
        return (!edits.is_empty()).then(|| site.suggest(error, edits));
    }
    if left == Rule::number && right == Rule::number
        || left == Rule::quoted
        || right == Rule::quoted
    {
        return None;
    }
    let is_call =
        at == 2 && left == Rule::name && site.word(1).len() > 3 && site.keyword().is_some();
    if is_call {
        let error = error(&codes::SYNTAX, "arguments go in parentheses");
        let end = site.span(site.tokens.len() - 1).end;
        return Some(site.suggest(error, vec![replace(gap, "("), insert(end, ")")]));
    }
    Some(product(site, first))
}

/// The value from `first` on and the one that did not fit were meant to be multiplied.
fn product(site: &Site, first: usize) -> Diagnostic {
    let (at, times) = (site.at, replace(site.gap(site.at), " * "));
    let message = format!("`{}` needs an operator, such as `*`", excerpt(site.slice(first, at)));
    let error =
        Diagnostic::error(&codes::MISSING_TIMES, message).label(site.stretch(first, at), "");
    let binds_tightly = first >= 2 && matches!(site.rule(first - 1), Rule::divide | Rule::power);
    let stands_alone =
        !site.token(at + 1).opens() && !site.found().opens() && site.rule(at + 1) != Rule::power;
    if binds_tightly && stands_alone {
        let grouped = vec![
            insert(site.span(first).start, "("),
            times.clone(),
            insert(site.found().span.end, ")"),
        ];
        return error.either(
            site.text,
            site.stretch(site.value_start(first - 2), at),
            [vec![times], grouped],
        );
    }
    let is_spaced_argument =
        site.expects(Rule::comma) && site.enclosing(at).is_some() && !site.touches_previous(at);
    if is_spaced_argument {
        let comma = insert(site.span(at - 1).end, ",");
        return error.either(site.text, site.stretch(first, at), [vec![comma], vec![times]]);
    }
    site.suggest(error, vec![times])
}
