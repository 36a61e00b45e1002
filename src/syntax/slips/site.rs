//! The place where the grammar failed, with the tokens around it.

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::grammar::{Rule, Token, tokens_from};
use crate::syntax::layout::line_length;
use crate::syntax::repair::{Edit, LONGEST_EXCERPT, line_start};
use crate::syntax::tree::Keyword;
use pest::error::{Error, ErrorVariant, InputLocation};

/// Text further than this many bytes from the slip is not looked at.
const REACH: usize = 3_000_000;

pub(super) struct Site<'a> {
    /// The logical line. Spans are within it.
    pub text: &'a str,
    /// What the line should have been.
    pub start: Rule,
    /// Without white space and comments. The last is an empty `EOI`.
    pub tokens: Vec<Token>,
    /// The index of the token that did not fit.
    pub at: usize,
    expected: &'a [Rule],
}

impl<'a> Site<'a> {
    pub fn new(text: &'a str, start: Rule, error: &'a Error<Rule>) -> Self {
        let (InputLocation::Pos(position) | InputLocation::Span((position, _))) = error.location;
        let start_at = text.ceil_char_boundary(position.saturating_sub(REACH));
        let end_at = text.floor_char_boundary(position + REACH);
        let near = tokens_from(&text[..end_at], start_at);
        let mut tokens: Vec<_> = near.filter(|token| !token.is_trivia()).collect();
        let end = tokens.last().map_or(0, |token| token.span.end);
        tokens.push(Token { rule: Rule::EOI, span: Span { start: end, end } });
        let at = tokens.partition_point(|token| token.span.end as usize <= position);
        let expected = match &error.variant {
            ErrorVariant::ParsingError { positives, .. } => &positives[..],
            ErrorVariant::CustomError { .. } => &[],
        };
        Self { text, start, at: at.min(tokens.len() - 1), tokens, expected }
    }

    /// The token at an index; past the end, the `EOI`.
    pub fn token(&self, index: usize) -> Token {
        self.tokens[index.min(self.tokens.len() - 1)]
    }

    pub fn rule(&self, index: usize) -> Rule {
        self.token(index).rule
    }

    pub fn span(&self, index: usize) -> Span {
        self.token(index).span
    }

    pub fn word(&self, index: usize) -> &'a str {
        &self.text[self.span(index).range()]
    }

    /// From the start of one token to the end of another.
    pub fn stretch(&self, first: usize, last: usize) -> Span {
        self.span(first).to(self.span(last))
    }

    pub fn slice(&self, first: usize, last: usize) -> &'a str {
        &self.text[self.stretch(first, last).range()]
    }

    /// The white space before a token that is not the first.
    pub fn gap(&self, index: usize) -> Span {
        Span { start: self.span(index - 1).end, end: self.span(index).start }
    }

    pub fn touches_previous(&self, index: usize) -> bool {
        index > 0 && self.gap(index).range().is_empty()
    }

    pub fn starts_line(&self, index: usize) -> bool {
        index > 0 && self.text[self.gap(index).range()].contains(['\n', '\r'])
    }

    pub fn found(&self) -> Token {
        self.token(self.at)
    }

    pub fn follows_value(&self, index: usize) -> bool {
        index > self.first_of_body() && self.token(index - 1).ends_value()
    }

    /// Whether the slip is that one value comes right after another.
    pub fn has_adjacent_values(&self) -> bool {
        self.found().starts_value() && self.follows_value(self.at) && self.expects_operator()
    }

    /// Whether only white space parts the value that starts here from the one before.
    pub fn lacks_separator(&self, index: usize) -> bool {
        self.token(index).starts_value()
            && self.follows_value(index)
            && !self.touches_previous(index)
    }

    pub fn lacks_keyword(&self) -> bool {
        self.start == Rule::statement && self.keyword().is_none()
    }

    pub fn in_block(&self) -> bool {
        matches!(self.start, Rule::rule_line | Rule::entries)
    }

    pub fn lists_states(&self) -> bool {
        self.keyword() == Some(Keyword::States) && self.rule(2) != Rule::in_word
    }

    pub fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    pub fn expects_operator(&self) -> bool {
        self.expects(Rule::times)
    }

    pub fn expects_value(&self) -> bool {
        self.expects(Rule::expr) || self.expects(Rule::number)
    }

    pub fn keyword(&self) -> Option<Keyword> {
        let is_statement = matches!(self.start, Rule::statement | Rule::block_head);
        Keyword::from_word(self.word(0)).filter(|_| is_statement)
    }

    /// The first token after any keyword.
    fn first_of_body(&self) -> usize {
        usize::from(self.keyword().is_some())
    }

    /// The innermost bracket that is open before a token.
    pub fn enclosing(&self, index: usize) -> Option<usize> {
        let mut depth = 0;
        (0..index).rev().find(|&index| {
            depth -= self.token(index).nesting();
            depth < 0
        })
    }

    /// The tokens from `first` on that are in no further bracket, ending with a closer or `EOI`.
    pub fn level(&self, first: usize) -> impl Iterator<Item = usize> {
        let (mut depth, mut done) = (0, false);
        (first..self.tokens.len()).filter(move |&index| {
            let token = self.token(index);
            let on_level = !done && (depth == 0 || token.rule == Rule::EOI);
            depth += token.nesting();
            done |= depth < 0;
            on_level
        })
    }

    /// The bracket that closes the one at `open`.
    pub fn partner(&self, open: usize) -> Option<usize> {
        self.level(open + 1).last().filter(|&index| self.token(index).closes())
    }

    /// The first token of the value that ends at `last`, with its calls and indices.
    pub fn value_start(&self, mut last: usize) -> usize {
        while self.token(last).closes() {
            let Some(open) = self.enclosing(last) else { break };
            if !self.touches_previous(open) || !self.token(open - 1).ends_value() {
                return open;
            }
            last = open - 1;
        }
        last
    }

    /// The first and last tokens of the expression around a token: up to the nearest punctuation.
    pub fn expression_around(&self, index: usize) -> (usize, usize) {
        use Rule::{EOI, arrow, both_ways, colon, comma, equals, for_word, tilde, where_word};
        let marks = [comma, colon, equals, tilde, arrow, both_ways, for_word, where_word, EOI];
        let is_boundary = |&at: &usize| self.token(at).closes() || marks.contains(&self.rule(at));
        let level_start = self.enclosing(index).map_or(self.first_of_body(), |open| open + 1);
        let before = self.level(level_start).take_while(|&other| other < index).filter(is_boundary);
        let first = before.last().map_or(level_start, |boundary| boundary + 1);
        let end = self.level(index + 1).find(is_boundary).unwrap_or(self.tokens.len() - 1);
        (first, end.saturating_sub(1))
    }

    /// An error that points at the token that did not fit.
    pub fn error(
        &self,
        code: &'static Code,
        message: impl Into<String>,
        label: &str,
    ) -> Diagnostic {
        let last = self.tokens.len().saturating_sub(2);
        Diagnostic::error(code, message).label(self.span(self.at.min(last)), label)
    }

    /// Such an error, with the one edit that repairs it.
    pub fn repair(
        &self,
        code: &'static Code,
        message: impl Into<String>,
        edit: Edit,
    ) -> Diagnostic {
        self.suggest(self.error(code, message, ""), vec![edit])
    }

    /// An error about a span, with the edits that repair it.
    pub fn mend(
        &self,
        code: &'static Code,
        span: Span,
        what: &str,
        edits: Vec<Edit>,
    ) -> Diagnostic {
        self.suggest(Diagnostic::error(code, what).label(span, ""), edits)
    }

    /// Adds a fix, with help that shows the repaired line.
    pub fn suggest(&self, error: Diagnostic, edits: Vec<Edit>) -> Diagnostic {
        error.suggest(self.text, self.shown(edits[0].0), edits)
    }

    /// The part of its line that help quotes around a span: all of it, if it is short.
    pub fn shown(&self, span: Span) -> Span {
        const MARGIN: usize = 40;
        const SHORT_LINE: usize = LONGEST_EXCERPT - 4;
        let end = span.end as usize + line_length(&self.text[span.end as usize..]);
        let earliest =
            (span.start as usize).saturating_sub(MARGIN).min(end.saturating_sub(SHORT_LINE));
        let start = line_start(self.text, span.start).max(earliest);
        let first = self.tokens.partition_point(|token| (token.span.start as usize) < start);
        let after = self.tokens.partition_point(|token| token.span.end as usize <= end);
        span.to(self.stretch(first, after.saturating_sub(1)))
    }
}
