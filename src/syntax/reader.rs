//! Runs the grammar on one logical line, and holds what building its tree needs.

use super::codes;
use super::grammar::{Grammar, Pair, Pairs, Rule};
use super::layout::LogicalLine;
use super::literal::normal_form;
use super::slips;
use super::tree::Name;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::{Exceeded, MAX_NESTING};
use pest::Parser;

/// The most operations in one statement or rule; pest needs several hundred bytes for each.
pub const MAX_OPERATIONS: u32 = 500_000;

pub(super) struct Reader<'a> {
    pub source: &'a str,
    pub errors: Vec<Diagnostic>,
    /// Where the line being read starts in the source.
    offset: usize,
    /// How many expressions enclose the one being built.
    pub nesting: usize,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, errors: Vec::new(), offset: 0, nesting: 0 }
    }

    /// Parses the line as `start` and builds its tree, or reports why it cannot.
    pub fn read<T>(
        &mut self,
        line: LogicalLine,
        start: Rule,
        build: impl FnOnce(&mut Self, Pairs<'a>) -> T,
    ) -> Option<T> {
        if line.depth as usize > MAX_NESTING {
            self.too_deep(line.span);
            return None;
        }
        if line.operations > MAX_OPERATIONS {
            self.errors.push(too_long(line.span));
            return None;
        }
        let known_errors = self.errors.len();
        match self.attempt(line.span, start, build) {
            Ok(tree) => (self.errors.len() == known_errors).then_some(tree),
            Err(error) => {
                self.errors.extend(slips::diagnose(self.source, line.span, start, error));
                None
            }
        }
    }

    /// The text must be known not to nest too deeply.
    pub fn attempt<T>(
        &mut self,
        span: Span,
        start: Rule,
        build: impl FnOnce(&mut Self, Pairs<'a>) -> T,
    ) -> Result<T, pest::error::Error<Rule>> {
        let pairs = Grammar::parse(start, self.text(span))?;
        let outer = std::mem::replace(&mut self.offset, span.start as usize);
        let tree = build(self, pairs);
        self.offset = outer;
        Ok(tree)
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.source[span.range()]
    }

    /// Right only for a pair that ends in a token: pest lets others run on over white space.
    pub fn span(&self, pair: &Pair) -> Span {
        let span = pair.as_span();
        Span::new(self.offset + span.start(), self.offset + span.end())
    }

    pub fn name(&self, pair: &Pair) -> Name {
        Name { span: self.span(pair), text: normal_form(pair.as_str()) }
    }

    pub fn too_deep(&mut self, span: Span) {
        let reported = |error: &Diagnostic| {
            error.code == &codes::TOO_DEEP && error.labels[0].0.start as usize >= self.offset
        };
        if self.nesting == 0 || !self.errors.last().is_some_and(reported) {
            let error = Diagnostic::error(&codes::TOO_DEEP, Exceeded::Nesting.to_string());
            self.errors.push(error.label(span, "").help("name some of its parts with `let`"));
        }
    }
}

fn too_long(span: Span) -> Diagnostic {
    let message = format!("this has more operations than the limit of {MAX_OPERATIONS}");
    Diagnostic::error(&codes::TOO_LONG, message)
        .label(span, "")
        .help("write it as a loop, or name some of its parts with `let`")
}

/// The next part of a construct, which the grammar guarantees.
pub(super) fn part<'a>(pairs: &mut impl Iterator<Item = Pair<'a>>) -> Pair<'a> {
    pairs.next().expect("the grammar requires this part")
}
