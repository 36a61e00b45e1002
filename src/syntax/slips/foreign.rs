//! Habits from Python, R, MATLAB, LaTeX and the blackboard.

use super::site::Site;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::codes;
use crate::syntax::grammar::{Rule, spell_state};
use crate::syntax::repair::{Edit, insert, replace};
use unicode_normalization::UnicodeNormalization;

/// What is typed, what it is called, and how it is written here. Longer spellings come first.
const OPERATORS: [(&str, &str, &str); 23] = [
    ("%*%", "a matrix product", "*"),
    ("%in%", "membership", "in"),
    ("%%", "a remainder", "mod"),
    ("%", "a remainder", "mod"),
    ("**", "a power", "^"),
    (".^", "a power", "^"),
    (".*", "a product", "*"),
    ("@", "a matrix product", "*"),
    ("\\cdot", "a product", "*"),
    ("\\times", "a product", "*"),
    ("&&", "a conjunction", "and"),
    ("&", "a conjunction", "and"),
    ("||", "a disjunction", "or"),
    ("===", "a comparison", "=="),
    ("!==", "“not equal”", "!="),
    ("~=", "“not equal”", "!="),
    ("<>", "“not equal”", "!="),
    ("/=", "“not equal”", "!="),
    ("=<", "“at most”", "<="),
    ("=>", "“at least”", ">="),
    ("...", "a range", ".."),
    ("…", "a range", ".."),
    ("=/=", "“not equal”", "!="),
];

fn foreign(site: &Site, span: Span, message: impl Into<String>, edits: Vec<Edit>) -> Diagnostic {
    site.suggest(Diagnostic::error(&codes::FOREIGN_SYNTAX, message).label(span, ""), edits)
}

/// The span of `typed` if it starts at the token that did not fit, or covers it from the one before.
fn typed_here(site: &Site, typed: &str) -> Option<Span> {
    let at = site.found().span.start as usize;
    let earliest =
        if site.touches_previous(site.at) { at.saturating_sub(typed.len() - 1) } else { at };
    let start = (earliest..=at)
        .find(|&start| site.text.get(start..).is_some_and(|rest| rest.starts_with(typed)))?;
    Some(Span::new(start, start + typed.len()))
}

/// An edit that puts a word for a symbol, with the spaces that a word needs.
fn spaced(site: &Site, span: Span, word: &str) -> Edit {
    let needs_space = |neighbour: Option<char>| {
        word.starts_with(char::is_alphabetic) && neighbour.is_some_and(|c| !c.is_whitespace())
    };
    let before = site.text[..span.start as usize].chars().next_back().filter(|&c| c != '(');
    let after = site.text[span.end as usize..].chars().next();
    let [before, after] = [before, after].map(|c| if needs_space(c) { " " } else { "" });
    replace(span, format!("{before}{word}{after}"))
}

pub(super) fn comment(site: &Site) -> Option<Diagnostic> {
    let message = "a comment starts with `#`";
    if let Some(span) = typed_here(site, "/*") {
        let end = site.text[span.end as usize..].find("*/").map(|at| span.end as usize + at);
        let close = end.map(|end| replace(Span::new(end, end + 2), ""));
        return Some(foreign(
            site,
            span,
            message,
            [replace(span, "#")].into_iter().chain(close).collect(),
        ));
    }
    let span = typed_here(site, "//").or_else(|| typed_here(site, "%"))?;
    let after = site.tokens.partition_point(|token| token.span.start < span.end);
    let is_first = span.start == 0 || site.starts_line(site.at);
    let is_words = site.rule(after) == Rule::name
        && (site.word(after).len() > 3 || site.rule(after + 1) == Rule::name);
    if is_first || is_words && !site.touches_previous(after) {
        return Some(foreign(site, span, message, vec![replace(span, "#")]));
    }
    (&site.text[span.range()] == "//").then(|| {
        Diagnostic::error(&codes::FOREIGN_SYNTAX, "there is no `//`")
            .label(span, "")
            .help("write `floor(a / b)` to divide and round down, or `#` to start a comment")
    })
}

pub(super) fn operator(site: &Site) -> Option<Diagnostic> {
    let (at, found) = (site.at, site.found());
    if site.word(at) == "%"
        && at > 0
        && site.rule(at - 1) == Rule::number
        && !site.token(at + 1).starts_value()
        && !site.touches_previous(at + 1)
            | (site.rule(at + 1) != Rule::times && site.word(at + 1) != "%")
    {
        return Some(foreign(
            site,
            found.span,
            "a percent sign touches its number",
            vec![replace(site.gap(at), "")],
        ));
    }
    if matches!(site.word(at), "..." | "…" | ".") && at > 0 && site.rule(at - 1) == Rule::comma {
        let error = site.error(&codes::FOREIGN_SYNTAX, "a list cannot be continued with dots", "");
        return Some(
            error.help("write a range such as `1..n`, or a loop such as `[2 * i for i in 1..n]`"),
        );
    }
    if site.word(at) == "!" && !site.follows_value() {
        return Some(foreign(
            site,
            found.span,
            "a negation is written `not`",
            vec![spaced(site, found.span, "not")],
        ));
    }
    // `7%3` is read as the percentage `7%` and then a 3.
    let percent = (found.starts_value() && at > 0 && site.word(at - 1).ends_with('%'))
        .then(|| Span { start: site.span(at - 1).end - 1, end: site.span(at - 1).end });
    let known = OPERATORS.iter().filter_map(|entry| Some((typed_here(site, entry.0)?, entry)));
    let longest = known.min_by_key(|(span, _)| std::cmp::Reverse(span.range().len()));
    let (span, (typed, what, ours)) = longest.or(percent.zip(Some(&OPERATORS[3])))?;
    let message = format!("{what} is written `{ours}`, not `{typed}`");
    (span.start > 0).then(|| foreign(site, span, message, vec![spaced(site, span, ours)]))
}

/// `x if c else y`, `c ? x : y`, and an `if` in the middle of a formula.
pub(super) fn conditional(site: &Site) -> Option<Diagnostic> {
    let (at, found) = (site.at, site.found());
    let (first, mut last) = site.expression_around(at);
    let find = |from: usize, rule| {
        site.level(from).take_while(|&i| i <= last + 1).find(|&i| site.rule(i) == rule)
    };
    if found.rule == Rule::if_word && site.expects_value() && at > first {
        let error = site.error(&codes::SYNTAX, "an `if` inside a formula needs parentheses", "");
        return Some(site.suggest(
            error,
            vec![insert(found.span.start, "("), insert(site.span(last).end, ")")],
        ));
    }
    let (test, value, otherwise) = if site.word(at) == "?" {
        let colon = find(at, Rule::colon)?;
        last = site.expression_around(colon).1;
        ((first, at.checked_sub(1)?), (at + 1, colon - 1), colon + 1)
    } else if matches!(found.rule, Rule::if_word | Rule::else_word)
        && find(first, Rule::then_word).is_none()
    {
        let (word, other) = (find(first, Rule::if_word)?, find(first, Rule::else_word)?);
        ((word + 1, other.checked_sub(1)?), (first, word.checked_sub(1)?), other + 1)
    } else {
        return None;
    };
    let parts = [test, value, (otherwise, last)];
    if parts.iter().any(|(first, last)| first > last) {
        return None;
    }
    let [test, value, otherwise] = parts.map(|(first, last)| site.slice(first, last));
    let (whole, text) =
        (site.stretch(first, last), format!("if {test} then {value} else {otherwise}"));
    Some(foreign(
        site,
        whole,
        "a choice is written `if … then … else …`",
        vec![replace(whole, text)],
    ))
}

pub(super) fn notation(site: &Site) -> Option<Diagnostic> {
    if site.follows_value() && site.expects_operator() {
        after_value(site)
    } else {
        for_value(site)
    }
}

fn after_value(site: &Site) -> Option<Diagnostic> {
    let (at, found) = (site.at, site.found());
    let first = site.value_start(at - 1);
    let value = site.slice(first, at - 1);
    let call = |message: &str, function: &str, last: usize| {
        let span = site.stretch(first, last);
        let is_grouped =
            site.rule(first) == Rule::open_paren && site.partner(first) == Some(at - 1);
        let text =
            if is_grouped { format!("{function}{value}") } else { format!("{function}({value})") };
        Some(foreign(site, span, message, vec![replace(span, text)]))
    };
    let bracket = site.enclosing(at);
    match (site.word(at), site.word(at + 1)) {
        ("!", _) => call("a factorial is written as a call", "factorial", at),
        ("'" | "′", _) => {
            call("a prime is not part of a name, and a transpose is a call", "transpose", at)
        }
        (".", "T") => call("a transpose is written as a call", "transpose", at + 1),
        (".", _) if site.rule(at + 1) == Rule::name => {
            let error = site.error(&codes::FOREIGN_SYNTAX, "a name cannot hold a `.`", "");
            Some(error.help("there are no modules or methods: write `[[…], […]]` for an array and `P * Q` for a product; a state with a dot in its name needs quotes"))
        }
        (",", _) if !site.expects(Rule::comma) => {
            let open = bracket.filter(|&open| site.rule(open) == Rule::open_square)?;
            let close = site.partner(open)?;
            let edits = vec![replace(site.span(open), "("), replace(site.span(close), ")")];
            Some(foreign(
                site,
                site.stretch(open, close),
                "an entry of a matrix is written with parentheses",
                edits,
            ))
        }
        (":", _)
            if site.start != Rule::rule_line && site.start != Rule::entries
                || bracket.is_some_and(|open| site.partner(open).is_some()) =>
        {
            let is_range = site.token(at + 1).starts_value()
                && bracket.is_none_or(|open| site.rule(open) != Rule::open_brace);
            is_range.then(|| {
                foreign(
                    site,
                    found.span,
                    "a range is written `..`, includes both ends, and indexes from 1",
                    vec![replace(found.span, "..")],
                )
            })
        }
        ("|", _) => {
            let error = site.error(&codes::FOREIGN_SYNTAX, "there is no `|`", "");
            Some(error.help("write `a or b` for either, `K(i, j)` for the chance of j given i, and `{x for x in A if …}` for a set"))
        }
        _ => None,
    }
}

fn for_value(site: &Site) -> Option<Diagnostic> {
    let at = site.at;
    let same_later =
        || (at + 2..site.tokens.len()).find(|&other| site.word(other) == site.word(at));
    match site.word(at) {
        "'" => {
            let close = same_later()?;
            let inside = &site.text[site.span(at).end as usize..site.span(close).start as usize];
            let span = site.stretch(at, close);
            let name = spell_state(inside);
            let text = if name == inside { format!("\"{name}\"") } else { name };
            Some(foreign(site, span, "text goes in double quotes", vec![replace(span, text)]))
        }
        "|" => {
            let close = same_later()?;
            let edits = vec![replace(site.span(at), "abs("), replace(site.span(close), ")")];
            Some(foreign(
                site,
                site.stretch(at, close),
                "an absolute value is written `abs`, and the size of a set `len`",
                edits,
            ))
        }
        "mod" if site.rule(at + 1) == Rule::open_paren => {
            let comma = site.level(at + 2).find(|&index| site.rule(index) == Rule::comma)?;
            let close = site.partner(at + 1)?;
            let [left, right] =
                [(at + 2, comma - 1), (comma + 1, close - 1)].map(|(first, last)| {
                    let text = site.slice(first, last);
                    if first == last { text.to_owned() } else { format!("({text})") }
                });
            let span = site.stretch(at, close);
            Some(foreign(
                site,
                span,
                "`mod` stands between its operands",
                vec![replace(span, format!("({left} mod {right})"))],
            ))
        }
        "\\" | "$" => {
            let error = site.error(&codes::FOREIGN_SYNTAX, "LaTeX is only for prose", "");
            Some(error.help("write `1/2` for `\\frac{1}{2}`, and `pi` or `π` for `\\pi`"))
        }
        _ => None,
    }
}

pub(super) fn stray_character(site: &Site) -> Option<Diagnostic> {
    let found = site.found();
    let character = site.word(site.at).chars().next().filter(|_| found.rule == Rule::stray)?;
    if character.is_ascii_graphic() {
        let error =
            site.error(&codes::STRAY_CHARACTER, format!("`{character}` has no meaning here"), "");
        return Some(error.help("remove it, or put it in quotes if it is part of a state's name"));
    }
    let code = format!("U+{:04X}", u32::from(character));
    if character.is_control() || character.is_whitespace() || pest::unicode::FORMAT(character) {
        let error = site.error(
            &codes::STRAY_CHARACTER,
            format!("there is an invisible character, {code}"),
            "here",
        );
        return Some(
            error.help("remove it").fix(format!("Remove {code}"), vec![replace(found.span, "")]),
        );
    }
    let error = site.error(
        &codes::STRAY_CHARACTER,
        format!("`{character}` ({code}) has no meaning here"),
        "",
    );
    let plain: String = match character {
        '‐'..='―' => "-".to_owned(),
        '•' | '∙' => "*".to_owned(),
        _ => character.nfkc().collect(),
    };
    Some(match character {
        '≈' => error
            .help("every number is exact: compare `round(x, 3) == 0.333`, or bound `abs(x - y)`"),
        '√' => error
            .help("every number is rational: compare squares, or declare a `param` for the root"),
        '∑' | '∏' => error.help("write `sum(… for i in 1..n)` or `product(… for i in 1..n)`"),
        _ if plain.is_ascii() => site.suggest(error, vec![replace(found.span, plain)]),
        _ => error.help("remove it, or put it in quotes if it is part of a state's name"),
    })
}
