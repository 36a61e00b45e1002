//! Brackets and quotes without a partner.

use super::site::Site;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::grammar::Rule;
use crate::syntax::layout::line_length;
use crate::syntax::repair::{indentation, insert, line_end, replace};
use crate::syntax::tree::Keyword;
use crate::syntax::{ambiguity, codes};
use itertools::Itertools;

fn closer(opener: &str) -> &'static str {
    match opener {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

/// The block that `head` opens has its last token at `end`, and no `}`.
pub(in crate::syntax) fn unclosed_block(source: &str, head: Span, end: usize) -> Diagnostic {
    let is_one_line = head.end as usize + line_length(&source[head.end as usize..]) >= end;
    let edit = if is_one_line {
        insert(end as u32, " }")
    } else {
        let text = format!("{}{}}}", line_end(source), indentation(source, head.start));
        insert((end + line_length(&source[end..])) as u32, text)
    };
    Diagnostic::error(&codes::UNBALANCED, "this `{` is never closed")
        .label(Span { start: head.end - 1, end: head.end }, "opened here")
        .label(Span::new(source.floor_char_boundary(end - 1), end), "the block seems to end here")
        .help("add `}` after its last line")
        .fix("Add `}`", vec![edit])
}

pub(super) fn open_quote(site: &Site) -> Option<Diagnostic> {
    let closer = match site.word(site.at) {
        "\"" => "\"",
        "“" | "”" => "”",
        "„" => "“",
        "‘" => "’",
        _ => return None,
    };
    let error = site.error(&codes::UNBALANCED, "this quote is never closed", "opened here");
    let start = site.found().span.end as usize;
    let rest = &site.text[start..start + line_length(&site.text[start..])];
    if let Some((at, other)) = rest.match_indices(['"', '“', '”']).next() {
        let span = Span::new(start + at, start + at + other.len());
        let edits = vec![replace(site.found().span, "\""), replace(span, "\"")];
        return Some(site.suggest(error.label(span, "a quote of another kind"), edits));
    }
    let is_heading =
        matches!(site.keyword(), Some(Keyword::Title | Keyword::Exercise | Keyword::Part));
    let has_marks = |(_, marks): &(&str, &str)| marks.trim().parse::<u16>().is_ok();
    let words = rest.rsplit_once(" marks ").filter(has_marks).map_or(rest, |(words, _)| words);
    let length = if is_heading { words.len() } else { rest.find([',', ':']).unwrap_or(rest.len()) };
    let inside = rest[..length].split("->").next().unwrap_or_default().trim_end();
    let edit = insert((start + inside.len()) as u32, closer);
    let error = site.suggest(error, vec![edit]);
    Some(if is_heading {
        error.help(format!("add `{closer}`: quoted text stays on one line"))
    } else {
        error
    })
}

/// `x in (0, 1]` outside `param`.
pub(super) fn half_open_interval(site: &Site) -> Option<Diagnostic> {
    let open = site.enclosing(site.at)?;
    let brackets = (site.word(open), site.word(site.at));
    if !matches!(brackets, ("(", "]") | ("[", ")"))
        || site.rule(open.checked_sub(1)?) != Rule::in_word
    {
        return None;
    }
    let comma =
        site.level(open + 1).filter(|&at| site.rule(at) == Rule::comma).exactly_one().ok()?;
    let left = site.value_start(open.checked_sub(2)?);
    let is_test = site.keyword() != Some(Keyword::States)
        && !site.tokens[..open].iter().any(|token| token.rule == Rule::for_word);
    let test = is_test.then(|| site.stretch(left, open - 2));
    let ends = [site.stretch(open + 1, comma - 1), site.stretch(comma + 1, site.at - 1)];
    Some(ambiguity::interval_error(site.text, test, site.stretch(open, site.at), ends))
}

pub(super) fn unbalanced(site: &Site) -> Option<Diagnostic> {
    let (found, word) = (site.found(), site.word(site.at));
    let Some(open) = site.enclosing(site.at) else {
        return (found.closes() && !site.expects_value()).then(|| {
            let error = site.error(&codes::UNBALANCED, format!("this `{word}` closes nothing"), "");
            let help = "remove it, or open a bracket before it";
            error.help(help).fix(format!("Remove `{word}`"), vec![replace(found.span, "")])
        });
    };
    let wanted = closer(site.word(open));
    let is_short = site.tokens.iter().map(|token| token.nesting()).sum::<i32>() > 0;
    if found.closes() && word != wanted && !is_short {
        let message = format!("`{}` is closed by `{word}`", site.word(open));
        let error = site.error(&codes::UNBALANCED, message, &format!("expected `{wanted}`"));
        let error = error.label(site.span(open), "opened here");
        return Some(site.suggest(error, vec![replace(found.span, wanted)]));
    }
    let ends_it = found.closes() && word != wanted
        || matches!(found.rule, Rule::EOI | Rule::colon | Rule::arrow | Rule::both_ways);
    let is_complete = site.follows_value(site.at) || site.rule(site.at - 1) == Rule::comma;
    (is_short && ends_it && is_complete).then(|| never_closed(site, open))
}

fn never_closed(site: &Site, open: usize) -> Diagnostic {
    // In a matrix, a row that is still open where the next starts is the likelier culprit.
    let unclosed_row = (open + 2..site.at).find(|&at| {
        site.rule(at) == Rule::open_square
            && site.rule(at - 1) == Rule::comma
            && matches!(site.rule(at - 2), Rule::number | Rule::name)
            && site.rule(open + 1) == Rule::open_square
    });
    let row = unclosed_row.and_then(|at| Some((site.enclosing(at)?, at - 1)));
    let (open, next) = row.unwrap_or((open, site.at));
    let wanted = closer(site.word(open));
    let message = format!("this `{}` is never closed", site.word(open));
    let error = Diagnostic::error(&codes::UNBALANCED, message)
        .label(site.span(open), "opened here")
        .label(site.span(next - 1), format!("expected `{wanted}` after this"));
    site.suggest(error, vec![insert(site.span(next - 1).end, wanted)])
}
