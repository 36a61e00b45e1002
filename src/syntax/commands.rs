//! Reads the blocks of a program, one command at a time.

use super::codes;
use super::grammar::{Pairs, Rule, tokens};
use super::layout::{Mode, Scanner, starts_block};
use super::parse::{BlockLines, MAX_ERRORS};
use super::program::{Block, Command, CommandKind};
use super::reader::{Reader, part};
use crate::diagnostic::{Diagnostic, Span};

/// How deep the blocks of a program may nest.
const DEEPEST: usize = 32;

/// Whether the head of a block has a `from` after its name, even if it does not parse.
pub fn starts_program(head: &str) -> bool {
    let mut open = 0;
    tokens(head).filter(|token| !token.is_trivia()).skip(2).any(|token| {
        open += token.nesting();
        open == 0 && &head[token.span.range()] == "from"
    })
}

impl<'a> Reader<'a> {
    /// The block that `head` opens, which lies within `depth` others.
    pub fn commands(&mut self, head: Span, scanner: &mut Scanner<'a>, depth: usize) -> Block {
        let mut lines = BlockLines { source: self.source, scanner, head, mode: Mode::Command };
        let (mut commands, mut takes_else) = (Vec::new(), false);
        while let Some(line) = lines.next().filter(|_| self.errors.len() <= MAX_ERRORS) {
            let (kind, text) =
                (self.read(line, Rule::command, Self::command), self.text(line.span));
            let block = match text.ends_with('{') && starts_block(text) {
                true if depth == DEEPEST => {
                    let message = format!("blocks nest deeper than the limit of {DEEPEST}");
                    self.errors
                        .push(Diagnostic::error(&codes::TOO_DEEP, message).label(line.span, ""));
                    lines.scanner.at = self.source.len();
                    break;
                }
                true => Some(self.commands(line.span, lines.scanner, depth + 1)),
                false => None,
            };
            if matches!(kind, Some(CommandKind::Else(_))) && !takes_else {
                let error = Diagnostic::error(&codes::SYNTAX, "this `else` follows no `if`");
                let help = "write it right after the `}` of an `if` or an `else if`";
                self.errors.push(error.label(line.span, "").help(help));
            }
            takes_else =
                matches!(kind, None | Some(CommandKind::If(_) | CommandKind::Else(Some(_))));
            let words = text.strip_suffix('{').unwrap_or(text).trim_end();
            let span = Span { end: line.span.start + words.len() as u32, ..line.span };
            commands.extend(kind.map(|kind| Command { span, kind, block }));
        }
        let is_cut_short = self.errors.last().is_some_and(|last| last.code == &codes::TOO_DEEP);
        self.errors.extend(lines.close().filter(|_| !is_cut_short));
        Block { span: Span::new(head.end as usize - 1, scanner.at), commands }
    }

    fn command(&mut self, mut pairs: Pairs<'a>) -> CommandKind {
        let command = part(&mut pairs);
        let (rule, parts) = (command.as_rule(), command.into_inner());
        let has = |rule| parts.clone().any(|pair| pair.as_rule() == rule);
        let pattern = parts.clone().find(|pair| matches!(pair.as_rule(), Rule::name | Rule::tuple));
        let pattern = pattern.map(|pair| self.pattern(pair));
        let mut values = parts.clone().filter(|pair| pair.as_rule() == Rule::expr);
        let first = values.next().map(|pair| match has(Rule::in_word) {
            true => self.collection(pair),
            false => self.expr(pair),
        });
        match (rule, pattern, first) {
            (Rule::assignment, Some(pattern), Some(value)) => CommandKind::Set(pattern, value),
            (Rule::draw, Some(pattern), Some(law)) if has(Rule::from_word) => {
                CommandKind::DrawFrom(pattern, law)
            }
            (Rule::draw, Some(pattern), Some(items)) => {
                CommandKind::DrawIn(pattern, items, values.next().map(|pair| self.expr(pair)))
            }
            (Rule::for_head, Some(pattern), Some(items)) => CommandKind::For(pattern, items),
            (Rule::while_head, _, Some(test)) => CommandKind::While(test),
            (Rule::if_head, _, Some(test)) => CommandKind::If(test),
            (Rule::else_head, _, test) => CommandKind::Else(test),
            (Rule::result, _, Some(state)) => CommandKind::Return(state),
            _ => CommandKind::Break,
        }
    }
}
