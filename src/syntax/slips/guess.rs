//! What a faulty statement was probably meant to be.

use crate::diagnostic::Span;
use crate::syntax::grammar::{Rule, Token, tokens};
use crate::syntax::literal::{normal_form, unquote};
use crate::syntax::tree::{Invalid, Keyword, Name};

/// How many tokens a statement's keyword, name and arguments are looked for in.
const HEAD: usize = 32;

/// What other languages and books call our statements.
const SYNONYMS: [(&str, &[&str]); 15] = [
    ("states", &["space"]),
    ("kernel", &["matrix", "transition", "transitions"]),
    ("rates", &["generator", "ctmc", "intensities"]),
    ("chain", &["process"]),
    ("dist", &["distribution", "initial", "init"]),
    ("let", &["const", "var", "def", "define", "function", "fn", "set"]),
    ("param", &["parameter", "parameters", "symbol"]),
    ("assume", &["suppose", "given"]),
    ("check", &["assert", "prove", "verify", "claim"]),
    ("show", &["print", "compute", "solve", "find", "display"]),
    ("exercise", &["question", "problem"]),
    ("part", &["subquestion", "item"]),
    ("solution", &["answer"]),
    ("hide", &["hidden", "private"]),
    ("figure", &["draw", "diagram", "plot"]),
];

/// The keyword that a word was probably meant to be.
pub(super) fn meant_keyword(word: &str) -> Option<&'static str> {
    let word = word.to_lowercase();
    let known = SYNONYMS.iter().find(|(_, others)| others.contains(&&*word));
    let near = Keyword::ALL.iter().filter(|(_, spelling)| word.len() <= spelling.len() + 2);
    let distances = near.map(|&(_, spelling)| (strsim::osa_distance(&word, spelling), spelling));
    let nearest = distances.min().filter(|(distance, spelling)| *distance <= spelling.len() / 3);
    known.map(|(keyword, _)| *keyword).or(nearest.map(|(_, spelling)| spelling))
}

/// For `NAME = …` with no keyword: the one that it needs, and the tokens of its `=` or `<-`.
pub(super) fn bare_definition(text: &str, tokens: &[Token]) -> Option<(&'static str, Span)> {
    let rules: Vec<_> = tokens.iter().take(HEAD).map(|token| token.rule).collect();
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
        (_, [Rule::open_square, Rule::open_square, Rule::minus, ..]) => "rates",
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
    let mut tokens: Vec<_> = rest.by_ref().take(HEAD).collect();
    let word = |token: Option<&Token>| token.map_or("", |token| &text[token.span.range()]);
    if meant_keyword(word(tokens.first())) == Some("hide")
        && bare_definition(text, &tokens).is_none()
    {
        tokens.remove(0);
    }
    let word = word(tokens.first());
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
        Some(Keyword::Kernel | Keyword::Rates) => 1,
        Some(Keyword::Chain | Keyword::Target | Keyword::Dist | Keyword::Let) => 1,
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
