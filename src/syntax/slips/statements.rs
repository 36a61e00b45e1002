//! Slips in how a statement starts, and in the names that it declares.

use super::site::Site;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::codes;
use crate::syntax::grammar::{RESERVED_WORDS, Rule, Token, spell_state, tokens};
use crate::syntax::literal::{normal_form, unquote};
use crate::syntax::repair::{excerpt, insert, replace};
use crate::syntax::tree::{Invalid, Keyword, Name};
use itertools::Itertools;

/// What other languages and books call our statements.
const SYNONYMS: [(&str, &[&str]); 9] = [
    ("states", &["space"]),
    ("kernel", &["matrix", "transition", "transitions", "chain"]),
    ("dist", &["distribution", "initial", "init"]),
    ("let", &["const", "var", "def", "define", "function", "fn", "set"]),
    ("param", &["parameter", "parameters", "symbol"]),
    ("assume", &["suppose", "given"]),
    ("check", &["assert", "prove", "verify", "claim"]),
    ("show", &["print", "compute", "solve", "find", "display"]),
    ("exercise", &["question", "problem"]),
];

/// The keyword that a word was probably meant to be.
fn meant_keyword(word: &str) -> Option<&'static str> {
    let word = word.to_lowercase();
    let known = SYNONYMS.iter().find(|(_, others)| others.contains(&&*word));
    let near = Keyword::ALL.iter().filter(|(_, spelling)| word.len() <= spelling.len() + 2);
    let distances = near.map(|&(_, spelling)| (strsim::osa_distance(&word, spelling), spelling));
    let nearest = distances.min().filter(|(distance, spelling)| *distance <= spelling.len() / 3);
    known.map(|(keyword, _)| *keyword).or(nearest.map(|(_, spelling)| spelling))
}

/// For `NAME = …` with no keyword: the one that it needs, and the tokens of its `=` or `<-`.
fn bare_definition(text: &str, tokens: &[Token]) -> Option<(&'static str, Span)> {
    let rules: Vec<_> = tokens.iter().take(32).map(|token| token.rule).collect();
    let sign = match rules[..] {
        [Rule::name, Rule::open_paren, ..] => {
            rules.iter().position(|&r| r == Rule::close_paren)? + 1
        }
        [Rule::name, ..] => 1,
        _ => return None,
    };
    let last = match rules[sign..] {
        [Rule::equals | Rule::tilde, ..] => sign,
        [Rule::less, Rule::minus, ..] | [Rule::colon, Rule::equals, ..] => sign + 1,
        _ => return None,
    };
    let keyword = match (&text[tokens[0].span.range()], &rules[last + 1..]) {
        ("pi" | "π", _) => "target",
        _ if rules[sign] == Rule::tilde => "dist",
        (_, [Rule::open_square, Rule::open_square, ..]) | ("P" | "K", _) => "kernel",
        _ => "let",
    };
    Some((keyword, tokens[sign].span.to(tokens[last].span)))
}

/// What a statement that did not parse was meant to declare.
pub(in crate::syntax) fn salvage(source: &str, line: Span) -> Invalid {
    let text = &source[line.range()];
    let mut rest = tokens(text).filter(|token| !token.is_trivia());
    let mut tokens: Vec<_> = rest.by_ref().take(32).collect();
    let word = tokens.first().map_or("", |token| &text[token.span.range()]);
    let bare = bare_definition(text, &tokens).filter(|_| Keyword::from_word(word).is_none());
    let spelling = bare.map(|(keyword, _)| keyword).or_else(|| meant_keyword(word));
    let keyword = spelling.and_then(Keyword::from_word);
    if keyword == Some(Keyword::States) {
        tokens.extend(rest);
    }
    let body = tokens.get(usize::from(bare.is_none())..).unwrap_or_default();
    let rule = |index: usize| body.get(index).map(|token| token.rule);
    let declaring = match keyword {
        Some(Keyword::States) => body.len(),
        Some(Keyword::Param) => {
            body.iter().take_while(|t| matches!(t.rule, Rule::name | Rule::comma)).count()
        }
        Some(Keyword::Kernel | Keyword::Target | Keyword::Dist | Keyword::Let) => 1,
        Some(Keyword::Show) | None => usize::from(rule(1) == Some(Rule::equals)),
        _ => 0,
    };
    let name = |token: &Token| {
        let span = Span { start: line.start + token.span.start, end: line.start + token.span.end };
        match token.rule {
            Rule::name => Some(Name { span, text: normal_form(&source[span.range()]) }),
            Rule::quoted => Some(Name { span, text: unquote(&source[span.range()]) }),
            _ => None,
        }
    };
    Invalid { keyword, names: body.iter().take(declaring).filter_map(name).collect() }
}

pub(super) fn unknown_start(site: &Site) -> Option<Diagnostic> {
    if site.start == Rule::statement && site.keyword().is_none() {
        return not_a_statement(site);
    }
    let in_block = matches!(site.start, Rule::rule_line | Rule::entries);
    if in_block
        && site.at == 1
        && site.rule(1) == Rule::name
        && Keyword::from_word(site.word(0)).is_some()
    {
        let message = format!("`{}` cannot stand inside a block", site.word(0));
        let error = Diagnostic::error(&codes::SYNTAX, message).label(site.span(0), "");
        return Some(
            error.help("move it out of the braces; within a rule, name a value with `for y = …`"),
        );
    }
    (in_block && site.at == 0 && site.rule(1) != Rule::arrow && site.rule(1) != Rule::colon)
        .then(|| leading_operator(site))
        .flatten()
}

fn not_a_statement(site: &Site) -> Option<Diagnostic> {
    let word = excerpt(site.word(0));
    let error = |message: String| {
        Diagnostic::error(&codes::UNKNOWN_STATEMENT, message).label(site.span(0), "")
    };
    if let Some((keyword, sign)) = bare_definition(site.text, &site.tokens) {
        let mut edits = vec![insert(0, format!("{keyword} "))];
        if matches!(&site.text[sign.range()], "<-" | ":=") {
            edits.push(replace(sign, "="));
        }
        return Some(
            site.suggest(error(format!("the definition of `{word}` needs a keyword")), edits),
        );
    }
    if site
        .tokens
        .iter()
        .take(64)
        .take_while(|t| t.rule != Rule::open_brace)
        .any(|t| t.rule == Rule::arrow)
    {
        let error = error("this rule is outside any kernel".to_owned());
        return Some(error.help("put rules between the braces of `kernel K { … }`"));
    }
    if site.rule(0) == Rule::stray
        || site.token(0).closes()
        || site.text.starts_with("//")
        || site.text.starts_with("/*")
    {
        return None;
    }
    if let Some(slip) = leading_operator(site) {
        return Some(slip);
    }
    let error = error(format!("a statement cannot start with `{word}`"));
    Some(match meant_keyword(site.word(0)) {
        Some(keyword) => site.suggest(error, vec![replace(site.span(0), keyword)]),
        None if site.rule(0) == Rule::open_square || site.rule(0) == Rule::number => {
            error.help("a matrix is declared as `kernel K = [[1/2, 1/2], [1, 0]]`, and a value printed with `show`")
        }
        None => {
            let keywords = Keyword::ALL.iter().map(|(_, spelling)| format!("`{spelling}`")).join(", ");
            error.help(format!("start it with one of {keywords}; or with `#` for a comment"))
        }
    })
}

/// A line that was meant to go on from the one before.
fn leading_operator(site: &Site) -> Option<Diagnostic> {
    use Rule::*;
    let is_operator = matches!(
        site.rule(0),
        plus | minus
            | times
            | divide
            | concatenate
            | and_word
            | or_word
            | equal
            | equals
            | comma
            | colon
    );
    (is_operator && !site.text.starts_with("//") && !site.text.starts_with("/*")).then(|| {
        let word = site.word(0);
        Diagnostic::error(&codes::SYNTAX, format!("a line cannot start with `{word}`"))
            .label(site.span(0), "the line before is already complete")
            .help(format!("to go on over two lines, end the first with `{word}`"))
    })
}

pub(super) fn reserved_word(site: &Site) -> Option<Diagnostic> {
    use Rule::*;
    let stands_alone = |at: usize| {
        let is_edge =
            |rule| matches!(rule, comma | colon | arrow | both_ways | equals | tilde | EOI);
        RESERVED_WORDS.contains(&site.word(at))
            && (is_edge(site.rule(at + 1)) || site.token(at + 1).closes())
            && (at == 0 || site.keyword().is_some() && at == 1 || !site.token(at - 1).ends_value())
    };
    let is_declared = site.expects(name) && !site.expects_value();
    let at = match site.at {
        at if RESERVED_WORDS.contains(&site.word(at)) && is_declared || stands_alone(at) => at,
        at if at > 0 && stands_alone(at - 1) && site.found().rule != EOI => at - 1,
        _ => return None,
    };
    let word = site.word(at);
    let error = Diagnostic::error(&codes::RESERVED_WORD, format!("`{word}` cannot be a name"))
        .label(site.span(at), "this word is part of the language");
    if is_declared {
        return Some(error.help("choose another name"));
    }
    Some(site.suggest(error, vec![replace(site.span(at), spell_state(word))]))
}

/// `states light snow, AA+, 1st`.
pub(super) fn state_name(site: &Site) -> Option<Diagnostic> {
    let is_list = site.keyword() == Some(Keyword::States) && site.rule(2) != Rule::in_word;
    if !is_list || site.enclosing(site.at).is_some() || site.rule(1) != Rule::name && site.at == 1 {
        return None;
    }
    let is_comma = |&at: &usize| matches!(site.rule(at), Rule::comma | Rule::EOI);
    let first = (1..site.at).rfind(is_comma).map_or(1, |comma| comma + 1);
    let last = (site.at..).find(is_comma)? - 1;
    let item = site.tokens.get(first..=last)?;
    let is_wordy = |token: &Token| {
        !matches!(token.rule, Rule::quoted | Rule::dots | Rule::equals | Rule::colon)
    };
    if item.len() < 2 || !item.iter().all(is_wordy) || !item.iter().any(|t| t.rule == Rule::name) {
        return None;
    }
    let (span, text) = (site.stretch(first, last), site.slice(first, last));
    let quoted = vec![replace(span, spell_state(text))];
    let error =
        Diagnostic::error(&codes::STATE_NAME, format!("`{}` is not one name", excerpt(text)))
            .label(span, "");
    let are_words = (first..=last).all(|at| {
        matches!(site.rule(at), Rule::name | Rule::number)
            && (at == first || !site.touches_previous(at))
    });
    if !are_words {
        return (!text.contains(['\n', '\r', '\''])).then(|| site.suggest(error, quoted));
    }
    let commas = (first + 1..=last).map(|at| insert(site.span(at - 1).end, ",")).collect();
    let is_whole_list = first == 1 && site.rule(last + 1) == Rule::EOI;
    let mut error = crate::syntax::repair::Repair::either(
        error,
        site.text,
        span,
        if is_whole_list { [commas, quoted] } else { [quoted, commas] },
    );
    error.labels[0].1 = "commas separate states, and a name with spaces needs quotes".to_owned();
    Some(error)
}

/// Slips between a statement's keyword and its value.
pub(super) fn declaration(site: &Site) -> Option<Diagnostic> {
    use Keyword::*;
    let (keyword, found, word) = (site.keyword()?, site.found(), site.word(site.at));
    let fix = |message: &str, edit| {
        Some(site.suggest(site.error(&codes::SYNTAX, message, ""), vec![edit]))
    };
    let without = || replace(Span { start: site.span(site.at - 1).end, end: found.span.end }, "");
    let is_definer = matches!(found.rule, Rule::equals | Rule::tilde | Rule::open_brace);
    match (keyword, site.at, found.rule) {
        (Kernel, 1, _) if is_definer => {
            fix("a kernel needs a name", insert(site.span(0).end, " K"))
        }
        (Target, 1, _) if is_definer => {
            fix("a target needs a name", insert(site.span(0).end, " pi"))
        }
        (Title | Exercise, 1, Rule::name | Rule::number) => {
            let last = site.tokens.len() - 2;
            let text = format!("\"{}\"", site.slice(1, last).replace('"', "\\\""));
            fix("this text needs quotes", replace(site.stretch(1, last), text))
        }
        (_, 1, Rule::colon) | (States | Title | Exercise, 1, Rule::equals) => {
            fix(&format!("`{}` takes no `{word}`", site.word(0)), without())
        }
        (_, 2, Rule::equals | Rule::colon) if site.start == Rule::block_head => {
            fix(&format!("a block takes no `{word}` before its `{{`"), without())
        }
        (States, 2, Rule::equals) => {
            fix("a state variable is declared with `in`", replace(found.span, "in"))
        }
        (Param, 2, Rule::equals) => {
            let error = site.error(&codes::SYNTAX, "a parameter has a range, not a value", "");
            let error = site.suggest(error, vec![replace(site.span(0), "let")]);
            let name = site.word(1);
            Some(error.help(format!(
                "write `param {name} in [0, 1]`, or `let {name} = …` for a constant"
            )))
        }
        (Param, 2.., Rule::EOI) if site.expects(Rule::in_word) && !site.expects_operator() => {
            fix("a parameter needs a range", insert(found.span.end, " in [0, 1]"))
        }
        (Kernel | Target | Dist | Let, ..)
            if site.expects(Rule::equals) && site.enclosing(site.at).is_none() =>
        {
            let last = match (found.rule, site.rule(site.at + 1)) {
                (Rule::less, Rule::minus) | (Rule::colon, Rule::equals) => site.at + 1,
                (Rule::equal | Rule::colon, _) => site.at,
                (Rule::open_square | Rule::number, _) if !site.touches_previous(site.at) => {
                    return fix("a definition needs `=`", insert(found.span.start, "= "));
                }
                _ => return None,
            };
            let message =
                format!("a definition is written with `=`, not `{}`", site.slice(site.at, last));
            fix(&message, replace(site.stretch(site.at, last), "="))
        }
        _ => None,
    }
}
