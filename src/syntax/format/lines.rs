//! Puts words on indented lines, cut into the cells that are to be aligned.

use super::spacing::is_spaced;
use super::{Role, Word};
use crate::syntax::grammar::Rule;
use crate::syntax::layout::is_prose;

const STEP: usize = 2;

/// Lines of one shape are aligned with their neighbours.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Shape {
    /// Cut before its arrow.
    Rule,
    /// Cut after its colon.
    Entry,
    /// Cut after each comma and before its closing bracket.
    Row,
    #[default]
    Free,
}

#[derive(Default)]
pub(super) struct PrintedLine<'a> {
    pub follows_blank: bool,
    pub indent: usize,
    pub shape: Shape,
    pub code: String,
    /// Where in `code` padding may go.
    pub cuts: Vec<usize>,
    pub comment: &'a str,
}

pub(super) fn lay_out<'a>(words: &[Word<'a>]) -> Vec<PrintedLine<'a>> {
    let breaks = breaks(words);
    let (mut lines, mut margins) = (Vec::<PrintedLine>::new(), Margins::default());
    let mut first = 0;
    while first < words.len() {
        let end = (first + 1..words.len()).find(|&at| breaks[at] > 0).unwrap_or(words.len());
        let mut line = line(words, first, end);
        let is_inner_edge =
            words[first].token.closes() || first == 0 || words[first - 1].token.opens();
        line.follows_blank = breaks[first] > 1 && !is_inner_edge;
        if !line.code.is_empty() {
            let inner = margins.inner();
            line.indent = margins.take(&words[first..end]);
            let above = lines.iter_mut().rev().take_while(|line| line.code.is_empty());
            above.for_each(|comment| comment.indent = line.indent.max(inner));
        }
        lines.push(line);
        first = end;
    }
    lines
}

/// The line ends before each word. A block or matrix of several lines has its brackets set apart.
fn breaks(words: &[Word]) -> Vec<u8> {
    let mut breaks: Vec<_> = words.iter().map(|word| word.breaks).collect();
    let (mut open, mut last_break, mut last_row_break) = (Vec::new(), 0, 0);
    for (at, word) in words.iter().enumerate() {
        if word.breaks > 0 {
            last_break = at;
            last_row_break = if word.token.rule == Rule::open_square { at } else { last_row_break };
        }
        if word.token.opens() {
            open.push(at);
        } else if word.token.closes()
            && let Some(start) = open.pop()
        {
            let is_matrix = open.is_empty()
                && last_row_break > start
                && words[start..=start + 1].iter().all(|word| word.token.rule == Rule::open_square);
            if is_matrix || word.role == Role::BlockBrace && last_break > start {
                let is_code = words[start + 1].token.rule != Rule::remark;
                breaks[start + 1] = breaks[start + 1].max(u8::from(is_code));
                breaks[at] = 1;
            }
        }
    }
    breaks
}

fn line<'a>(words: &[Word<'a>], first: usize, mut end: usize) -> PrintedLine<'a> {
    let mut line = PrintedLine::default();
    let last = words[end - 1];
    if last.token.rule == Rule::remark {
        // Spaces at the end of prose are a line break in Markdown.
        line.comment = if is_prose(last.text) { last.text } else { last.text.trim_end() };
        end -= 1;
    }
    line.shape = shape(&words[first..end]);
    let mut depth = 0;
    for (at, word) in words.iter().enumerate().take(end).skip(first) {
        if at > first {
            let (left, right) = (words[at - 1].token.rule, word.token.rule);
            let is_cut = match line.shape {
                Shape::Rule => {
                    matches!(right, Rule::arrow | Rule::both_ways) && line.cuts.is_empty()
                }
                Shape::Entry => left == Rule::colon && line.cuts.is_empty(),
                Shape::Row => depth == 1 && (left == Rule::comma || word.token.closes()),
                Shape::Free => false,
            };
            line.cuts.extend(is_cut.then_some(line.code.len()));
            line.code.extend(is_spaced(words, at).then_some(' '));
        }
        line.code.push_str(word.text);
        depth += word.token.nesting();
    }
    line
}

fn shape(words: &[Word]) -> Shape {
    let Some(first) = words.first() else { return Shape::Free };
    let mut depth = 0;
    let close = words.iter().position(|word| {
        depth += word.token.nesting();
        depth == 0
    });
    let is_row = first.token.rule == Rule::open_square
        && close.is_some_and(|close| {
            words[close + 1..].iter().all(|word| word.token.rule == Rule::comma)
        });
    match first.role {
        Role::RuleStart => Shape::Rule,
        Role::EntryStart => Shape::Entry,
        _ if is_row => Shape::Row,
        _ => Shape::Free,
    }
}

/// For each open bracket, the indentation of the line that opened it.
#[derive(Default)]
struct Margins {
    open: Vec<(usize, Role)>,
}

impl Margins {
    fn inner(&self) -> usize {
        self.open.last().map_or(0, |(indent, _)| indent + STEP)
    }

    /// The indentation of the next line of code.
    fn take(&mut self, words: &[Word]) -> usize {
        let first = words[0];
        let is_outside_brackets =
            self.open.last().is_none_or(|(_, role)| *role == Role::BlockBrace);
        let goes_on =
            matches!(first.role, Role::Other | Role::Joiner) && first.token.rule != Rule::semicolon;
        let indent = if first.token.closes() {
            self.inner().saturating_sub(STEP)
        } else {
            self.inner() + if is_outside_brackets && goes_on { STEP } else { 0 }
        };
        for word in words {
            if word.token.opens() {
                self.open.push((indent, word.role));
            } else if word.token.closes() {
                self.open.pop();
            }
        }
        indent
    }
}
