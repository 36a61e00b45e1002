//! The parser that pest generates, and the tokens that it sees in any text.

use super::tree::Keyword;
use crate::diagnostic::Span;
use pest::Parser;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/chain.pest"]
pub(super) struct Grammar;

pub(super) type Pair<'a> = pest::iterators::Pair<'a, Rule>;
pub(super) type Pairs<'a> = pest::iterators::Pairs<'a, Rule>;

/// The words that can never be names.
pub const RESERVED_WORDS: [&str; 10] =
    ["if", "then", "else", "for", "in", "where", "and", "or", "not", "mod"];

/// The words that are special right after a value, where a name could not stand.
pub const JOINING_WORDS: [&str; 3] = ["from", "given", "marks"];

/// The built-in for what books write as P, E or Var.
pub fn question_meant(word: &str) -> Option<&'static str> {
    match word {
        "P" | "ℙ" | "Pr" | "Prob" | "prob" | "probability" => Some("probability"),
        "E" | "𝔼" | "mean" | "expectation" | "expect" => Some("expect"),
        "Var" | "var" | "variance" => Some("variance"),
        _ => None,
    }
}

impl Keyword {
    /// Each keyword with its spelling.
    pub const ALL: [(Self, &str); 18] = [
        (Self::States, "states"),
        (Self::Kernel, "kernel"),
        (Self::Rates, "rates"),
        (Self::Chain, "chain"),
        (Self::Target, "target"),
        (Self::Dist, "dist"),
        (Self::Let, "let"),
        (Self::Param, "param"),
        (Self::Assume, "assume"),
        (Self::Check, "check"),
        (Self::Refute, "refute"),
        (Self::Show, "show"),
        (Self::Title, "title"),
        (Self::Exercise, "exercise"),
        (Self::Part, "part"),
        (Self::Solution, "solution"),
        (Self::Hide, "hide"),
        (Self::Figure, "figure"),
    ];

    /// Whether its statement is a declaration, which `hide` may stand before.
    pub fn declares(self) -> bool {
        use Keyword::{Assume, Chain, Dist, Kernel, Let, Param, Rates, States, Target};
        matches!(self, States | Kernel | Rates | Chain | Target | Dist | Let | Param | Assume)
    }

    /// Whether its statement gives the moves of a chain, by rules or as a matrix.
    pub fn gives_moves(self) -> bool {
        matches!(self, Self::Kernel | Self::Rates)
    }

    pub fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, spelling)| *spelling == word).map(|&(keyword, _)| keyword)
    }
}

/// Whether the text can stand as a name without quotes.
pub fn is_name(text: &str) -> bool {
    Grammar::parse(Rule::name, text).is_ok_and(|name| name.as_str().len() == text.len())
}

/// A state's name as a file must spell it: bare if it can be, and otherwise in quotes.
/// The name must not hold a line end.
pub fn spell_state(name: &str) -> String {
    if is_name(name) {
        return name.to_owned();
    }
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub rule: Rule,
    pub span: Span,
}

/// Cuts any text into tokens, white space and comments included.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token> {
    tokens_from(text, 0)
}

pub(super) fn tokens_from(text: &str, mut at: usize) -> impl Iterator<Item = Token> {
    let batches = std::iter::from_fn(move || {
        let batch = Grammar::parse(Rule::tokens, &text[at..]).ok()?.next()?;
        let offset = at;
        at += batch.as_str().len();
        Some(batch.into_inner().map(move |pair| {
            let span = pair.as_span();
            Token {
                rule: pair.as_rule(),
                span: Span::new(offset + span.start(), offset + span.end()),
            }
        }))
    });
    batches.flatten()
}

impl Token {
    pub fn is_trivia(self) -> bool {
        matches!(self.rule, Rule::space | Rule::line_end | Rule::remark)
    }

    pub fn opens(self) -> bool {
        matches!(self.rule, Rule::open_paren | Rule::open_square | Rule::open_brace)
    }

    pub fn closes(self) -> bool {
        matches!(self.rule, Rule::close_paren | Rule::close_square | Rule::close_brace)
    }

    /// How it changes the number of open brackets.
    pub fn nesting(self) -> i32 {
        i32::from(self.opens()) - i32::from(self.closes())
    }

    fn is_atom(self) -> bool {
        matches!(
            self.rule,
            Rule::number | Rule::name | Rule::quoted | Rule::vulgar_fraction | Rule::infinity
        )
    }

    pub fn starts_value(self) -> bool {
        self.is_atom() || self.opens()
    }

    pub fn ends_value(self) -> bool {
        self.is_atom() || self.closes() || self.rule == Rule::superscript
    }
}
