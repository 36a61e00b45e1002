//! Habits from Python, R, MATLAB and the blackboard.

use super::site::Site;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::codes;
use crate::syntax::grammar::{Rule, spell_state};
use crate::syntax::layout::line_length;
use crate::syntax::repair::{Edit, parenthesize, replace};

/// What is typed, what it is called, and how it is written here.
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

/// An error about a habit from elsewhere, which one edit repairs.
fn foreign(site: &Site, message: &str, edit: Edit) -> Diagnostic {
    site.mend(&codes::FOREIGN_SYNTAX, edit.0, message, vec![edit])
}

/// An error about a habit from elsewhere, which has advice but no sure repair.
fn advised(span: Span, message: &str, help: &str) -> Option<Diagnostic> {
    Some(Diagnostic::error(&codes::FOREIGN_SYNTAX, message).label(span, "").help(help))
}

/// The span of `typed` if it starts at the faulty token, or covers it from the one before.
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

const COMMENT: &str = "a comment starts with `#`";

pub(super) fn block_comment(site: &Site) -> Option<Diagnostic> {
    let span = typed_here(site, "/*")?;
    let rest = &site.text[span.end as usize..];
    let Some(inside) = rest[..line_length(rest)].trim_end().strip_suffix("*/") else {
        return advised(
            span,
            COMMENT,
            "it runs to the end of its line, so each line needs its own `#`",
        );
    };
    let whole = Span::new(span.start as usize, span.end as usize + inside.len() + "*/".len());
    let edit = replace(whole, format!("#{}", inside.trim_end()));
    Some(site.mend(&codes::FOREIGN_SYNTAX, span, COMMENT, vec![edit]))
}

/// `//` and `%` start a comment if they start the line or words follow; else they are operators.
pub(super) fn line_comment(site: &Site) -> Option<Diagnostic> {
    let span = typed_here(site, "//").or_else(|| typed_here(site, "%"))?;
    let after = site.tokens.partition_point(|token| token.span.start < span.end);
    let is_words = site.rule(after) == Rule::name
        && !site.touches_previous(after)
        && (site.word(after).len() > 3 || site.rule(after + 1) == Rule::name);
    if span.start == 0 || site.starts_line(site.at) || is_words {
        return Some(foreign(site, COMMENT, replace(span, "#")));
    }
    let help = "write `floor(a / b)` to divide and round down, or `#` to start a comment";
    advised(span, "there is no `//`", help).filter(|_| &site.text[span.range()] == "//")
}

/// `25 %`.
pub(super) fn spaced_percent(site: &Site) -> Option<Diagnostic> {
    let (at, next) = (site.at, site.token(site.at + 1));
    let follows_number = site.word(at) == "%" && at > 0 && site.rule(at - 1) == Rule::number;
    let is_operator =
        next.starts_value() || ["%%", "%*%"].iter().any(|typed| typed_here(site, typed).is_some());
    let message =
        (follows_number && !is_operator).then_some("a percent sign touches its number")?;
    Some(site.repair(&codes::FOREIGN_SYNTAX, message, replace(site.gap(at), "")))
}

/// `1, 2, ..., n`.
pub(super) fn ellipsis(site: &Site) -> Option<Diagnostic> {
    let span = typed_here(site, "...").or_else(|| typed_here(site, "…"))?;
    site.at.checked_sub(1).filter(|&previous| site.rule(previous) == Rule::comma)?;
    let help = "write a range such as `1..n`, or a loop such as `[2 * i for i in 1..n]`";
    advised(span, "a list cannot be continued with dots", help)
}

pub(super) fn operator(site: &Site) -> Option<Diagnostic> {
    let previous = site.at.checked_sub(1)?;
    // `7%3` is read as the percentage `7%` and then a 3.
    let is_remainder = site.has_adjacent_values() && site.word(previous).ends_with('%');
    let end = site.span(previous).end;
    let place = |typed: &str| match typed {
        "%" if is_remainder => Some(Span { start: end - 1, end }),
        _ => typed_here(site, typed),
    };
    let known = OPERATORS.iter().filter_map(|entry| Some((place(entry.0)?, entry)));
    let (span, (typed, what, ours)) = known.max_by_key(|(span, _)| span.range().len())?;
    let message = format!("{what} is written `{ours}`, not `{typed}`");
    Some(foreign(site, &message, spaced(site, span, ours)))
}

/// `1 + if a then b else c`.
pub(super) fn inner_conditional(site: &Site) -> Option<Diagnostic> {
    let (first, last) = site.expression_around(site.at);
    (site.found().rule == Rule::if_word && site.expects_value() && site.at > first).then(|| {
        let error = site.error(&codes::SYNTAX, "an `if` inside a formula needs parentheses", "");
        site.suggest(error, parenthesize(site.stretch(site.at, last)))
    })
}

/// `x if c else y`, `c ? x : y`.
pub(super) fn conditional(site: &Site) -> Option<Diagnostic> {
    let (at, (first, last)) = (site.at, site.expression_around(site.at));
    let find = |rule| site.level(first).find(|&at| at <= last + 1 && site.rule(at) == rule);
    let parts = match site.word(at) {
        "?" => {
            let colon = find(Rule::colon)?;
            [first..at, at + 1..colon, colon + 1..site.expression_around(colon).1 + 1]
        }
        "if" | "else" if find(Rule::then_word).is_none() => {
            let (word, other) = (find(Rule::if_word)?, find(Rule::else_word)?);
            [word + 1..other, first..word, other + 1..last + 1]
        }
        _ => return None,
    };
    let whole = site.stretch(first, parts[2].end - 1);
    let [test, value, otherwise] =
        parts.map(|part| (!part.is_empty()).then(|| site.slice(part.start, part.end - 1)));
    let edit = replace(whole, format!("if {} then {} else {}", test?, value?, otherwise?));
    Some(foreign(site, "a choice is written `if … then … else …`", edit))
}

/// `n!`, `P'`, `P.T`.
pub(super) fn postfix(site: &Site) -> Option<Diagnostic> {
    let at = Some(site.at).filter(|&at| site.follows_value(at) && site.expects_operator())?;
    let (message, function, last) = match (site.word(at), site.word(at + 1)) {
        ("!", _) => ("a factorial is written as a call", "factorial", at),
        ("'" | "′" | "’", _) => {
            ("a prime is not part of a name, and a transpose is a call", "transpose", at)
        }
        (".", "T") => ("a transpose is written as a call", "transpose", at + 1),
        (".", _) if site.rule(at + 1) == Rule::name => {
            let help = "there are no modules or methods: write `[[…], […]]` for an array and \
                        `P * Q` for a product; a state with a dot in its name needs quotes";
            return advised(site.span(at), "a name cannot hold a `.`", help);
        }
        _ => return None,
    };
    let first = site.value_start(at - 1);
    let (span, value) = (site.stretch(first, last), site.slice(first, at - 1));
    let is_grouped = site.rule(first) == Rule::open_paren && site.partner(first) == Some(at - 1);
    let call =
        if is_grouped { format!("{function}{value}") } else { format!("{function}({value})") };
    Some(foreign(site, message, replace(span, call)))
}

/// `P[i, j]`.
pub(super) fn two_indices(site: &Site) -> Option<Diagnostic> {
    let open = site.enclosing(site.at).filter(|&open| site.rule(open) == Rule::open_square)?;
    let close = site.partner(open)?;
    let is_comma = site.found().rule == Rule::comma && site.follows_value(site.at);
    (is_comma && site.follows_value(open)).then(|| {
        let edits = vec![replace(site.span(open), "("), replace(site.span(close), ")")];
        let message = "an entry of a matrix is written with parentheses";
        site.mend(&codes::FOREIGN_SYNTAX, site.stretch(open, close), message, edits)
    })
}

/// `1:n`, `s[2:n]`.
pub(super) fn colon_range(site: &Site) -> Option<Diagnostic> {
    let at = site.at;
    let is_between =
        site.rule(at) == Rule::colon && site.follows_value(at) && site.token(at + 1).starts_value();
    let could_be_range = match site.enclosing(at) {
        Some(open) => site.rule(open) != Rule::open_brace && site.partner(open).is_some(),
        None => {
            !site.in_block() || site.tokens[..at].iter().any(|token| token.rule == Rule::for_word)
        }
    };
    (is_between && could_be_range && site.expects_operator()).then(|| {
        let message = "a range is written `..`; it includes both ends, and indices count from 1";
        site.repair(&codes::FOREIGN_SYNTAX, message, replace(site.span(at), ".."))
    })
}

/// `!a`, `'text'`, `|x|`.
pub(super) fn prefix(site: &Site) -> Option<Diagnostic> {
    let at = Some(site.at).filter(|&at| !site.follows_value(at))?;
    let (span, mark) = (site.span(at), site.word(at));
    if mark == "!" {
        return Some(foreign(site, "a negation is written `not`", spaced(site, span, "not")));
    }
    let close = (at + 2..site.tokens.len()).find(|&other| site.word(other) == mark)?;
    let (whole, inside) =
        (site.stretch(at, close), &site.text[span.end as usize..site.span(close).start as usize]);
    let (message, text) = match mark {
        "'" if spell_state(inside) == inside => {
            ("text goes in double quotes", format!("\"{inside}\""))
        }
        "'" => ("text goes in double quotes", spell_state(inside)),
        "|" => (
            "an absolute value is written `abs`, and the size of a set `len`",
            format!("abs({inside})"),
        ),
        _ => return None,
    };
    Some(foreign(site, message, replace(whole, text)))
}

/// `mod(k + 1, n)`.
pub(super) fn mod_call(site: &Site) -> Option<Diagnostic> {
    let at = Some(site.at)
        .filter(|&at| site.word(at) == "mod" && site.rule(at + 1) == Rule::open_paren)?;
    let comma = site.level(at + 2).find(|&index| site.rule(index) == Rule::comma)?;
    let close = site.partner(at + 1)?;
    let [left, right] = [(at + 2, comma - 1), (comma + 1, close - 1)].map(|(first, last)| {
        let text = site.slice(first, last);
        if first == last { text.to_owned() } else { format!("({text})") }
    });
    let edit = replace(site.stretch(at, close), format!("({left} mod {right})"));
    Some(foreign(site, "`mod` stands between its operands", edit))
}
