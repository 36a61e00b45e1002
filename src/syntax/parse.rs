//! Reads a file line by line, so that one faulty line hides no other.

use super::commands::starts_program;
use super::grammar;
use super::layout::{LogicalLine, Mode, Scanner, first_word, is_space, starts_statement};
use super::program::Program;
use super::reader::{Reader, part};
use super::repair::indentation;
use super::tree::*;
use super::{codes, plain, slips};
use crate::diagnostic::{Diagnostic, Span};
use rayon::prelude::*;

/// Past this many errors a file is probably not a spec at all, and the rest is not read.
pub(super) const MAX_ERRORS: usize = 50;
/// Rules are read this many at a time, and so many such batches at once.
const BATCH: usize = 512;
const BATCHES: usize = 64;

/// Parses a whole file. A statement with an error becomes [`StatementKind::Invalid`].
pub fn parse(source: &str) -> (File, Vec<Diagnostic>) {
    if u32::try_from(source.len()).is_err() {
        let error = Diagnostic::error(&codes::TOO_LONG, "this file is beyond the limit of 4 GB");
        return (File::default(), vec![error.label(Span::default(), "")]);
    }
    let (mut reader, mut scanner) = (Reader::new(source), Scanner::new(source, 0));
    let mut statements = Vec::new();
    loop {
        scanner.skip_separators(true);
        if scanner.rest().is_empty() || reader.errors.len() > MAX_ERRORS {
            break;
        }
        statements.push(if scanner.rest().starts_with('#') {
            reader.prose(&mut scanner)
        } else {
            reader.next_statement(&mut scanner)
        });
    }
    (File { statements }, limited(reader.errors))
}

/// Parses text that is one expression, such as the value of `--set`. Spans are within that text.
pub fn parse_expression(source: &str) -> Result<Expr, Vec<Diagnostic>> {
    let mut reader = Reader::new(source);
    reader.whole_expression(Span::new(0, source.len())).ok_or_else(|| limited(reader.errors))
}

fn limited(mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
    errors.sort_by_key(|error| error.labels[0].0.start);
    if let Some(first_dropped) = errors.get(MAX_ERRORS) {
        let message = format!("stopped reading after {MAX_ERRORS} syntax errors");
        let notice = Diagnostic::error(&codes::SYNTAX, message)
            .label(first_dropped.labels[0].0, "the next is here");
        errors.truncate(MAX_ERRORS);
        errors.push(notice);
    }
    errors
}

impl<'a> Reader<'a> {
    pub(super) fn whole_expression(&mut self, span: Span) -> Option<Expr> {
        let mut scanner = Scanner::new(&self.source[..span.end as usize], span.start as usize);
        let (line, _) = scanner.line(Mode::Expression);
        let line = LogicalLine { span, ..line };
        self.read(line, grammar::Rule::expression, |reader, mut pairs| {
            reader.expr(part(&mut pairs))
        })
    }

    fn next_statement(&mut self, scanner: &mut Scanner<'a>) -> Statement {
        let hide = take_hide(scanner);
        let keyword = Keyword::from_word(first_word(scanner.rest()));
        let (line, opens_block) = scanner.line(match keyword {
            Some(Keyword::Kernel | Keyword::Rates | Keyword::Target | Keyword::Dist) => {
                Mode::Declaration
            }
            _ => Mode::Statement,
        });
        let kind = if opens_block {
            self.block(line, keyword.is_some_and(Keyword::gives_moves), scanner)
        } else {
            let table = self.written_out(line.span);
            table.or_else(|| self.read(line, grammar::Rule::statement, Reader::statement))
        };
        let invalid = || StatementKind::Invalid(slips::salvage(self.source, line.span));
        let span = Span::new(line.span.start as usize, scanner.at);
        Statement { span, hide, kind: kind.unwrap_or_else(invalid) }
    }

    /// A kernel or distribution whose value is all literals.
    fn written_out(&mut self, line: Span) -> Option<StatementKind> {
        let bracket = line.start + self.text(line).find(['[', '#'])? as u32;
        let head = Span { end: bracket, ..line };
        let head = self.attempt(head, grammar::Rule::table_head, Reader::head).ok()?;
        Some(head.defined_as(plain::value(self.source, Span { start: bracket, ..line })?))
    }

    fn block(
        &mut self,
        line: LogicalLine,
        is_kernel: bool,
        scanner: &mut Scanner<'a>,
    ) -> Option<StatementKind> {
        let known_errors = self.errors.len();
        if is_kernel && starts_program(self.text(line.span)) {
            let head = self.read(line, grammar::Rule::block_head, Reader::program_head);
            let block = self.commands(line.span, scanner, 0);
            let (head, state) = head.filter(|_| self.errors.len() == known_errors)?;
            return Some(head.kernel(KernelBody::Program(Program { state: state?, block })));
        }
        let head = self.read(line, grammar::Rule::block_head, Reader::head);
        let mode = if is_kernel { Mode::Rule } else { Mode::Entries };
        let mut lines = BlockLines { source: self.source, scanner, head: line.span, mode };
        let kind = if is_kernel {
            let rules = self.rules(&mut lines);
            head.map(|head| head.kernel(KernelBody::Rules(rules)))
        } else {
            let entries = self.table(&mut lines);
            head.map(|head| head.distribution(DistributionBody::Table(entries)))
        };
        self.errors.extend(lines.close());
        kind.filter(|_| self.errors.len() == known_errors)
    }

    fn table(&mut self, lines: &mut BlockLines) -> Vec<(Expr, Expr)> {
        let mut entries = Vec::new();
        for line in lines {
            if let Some(entry) = plain::entry(self.source, line.span) {
                entries.push(entry);
            } else if self.errors.len() <= MAX_ERRORS {
                let read = self.read(line, grammar::Rule::entries, Reader::entries);
                entries.extend(read.into_iter().flatten());
            }
        }
        entries
    }

    fn rules(&mut self, lines: &mut BlockLines) -> Vec<Rule> {
        let (source, mut rules) = (self.source, Vec::new());
        let mut take = || -> Vec<LogicalLine> { lines.take(BATCH * BATCHES).collect() };
        let mut round = take();
        if round.len() <= BATCH {
            let (rules, errors) = read_batch(source, &round);
            self.errors.extend(errors);
            return rules;
        }
        while !round.is_empty() {
            let wanted = if self.errors.len() <= MAX_ERRORS { &round[..] } else { &[] };
            let read = || wanted.par_chunks(BATCH).map(|batch| read_batch(source, batch)).collect();
            let batches: Vec<_>;
            (round, batches) = rayon::join(&mut take, read);
            for (batch, errors) in batches {
                rules.extend(batch);
                self.errors.extend(errors);
            }
        }
        rules
    }
}

/// Moves past a `hide` that stands before a declaration. Any other is left for the grammar to refuse.
fn take_hide(scanner: &mut Scanner) -> Option<Span> {
    let (start, word) = (scanner.at, first_word(scanner.rest()));
    let next = scanner.rest()[word.len()..].trim_start_matches(is_space);
    let hides = Keyword::from_word(word) == Some(Keyword::Hide)
        && Keyword::from_word(first_word(next)).is_some_and(Keyword::declares);
    hides.then(|| {
        scanner.at += scanner.rest().len() - next.len();
        Span::new(start, start + word.len())
    })
}

fn read_batch(source: &str, lines: &[LogicalLine]) -> (Vec<Rule>, Vec<Diagnostic>) {
    let (mut reader, mut rules) = (Reader::new(source), Vec::with_capacity(lines.len()));
    for &line in lines {
        if !plain::rule(source, line.span, &mut rules) && reader.errors.len() <= MAX_ERRORS {
            let rule =
                reader.read(line, grammar::Rule::rule_line, |r, pairs| r.rule(line.span, pairs));
            rules.extend(rule.map(|rule| Rule::General(Box::new(rule))));
        }
    }
    (rules, reader.errors)
}

/// The logical lines between a block's braces.
pub(super) struct BlockLines<'s, 'a> {
    pub source: &'a str,
    pub scanner: &'s mut Scanner<'a>,
    pub head: Span,
    pub mode: Mode,
}

impl Iterator for BlockLines<'_, '_> {
    type Item = LogicalLine;

    fn next(&mut self) -> Option<LogicalLine> {
        let before = self.scanner.at;
        self.scanner.skip_separators(false);
        let rest = self.scanner.rest();
        if rest.is_empty() || rest.starts_with('}') || self.at_outer_statement() {
            self.scanner.at = before;
            return None;
        }
        Some(self.scanner.line(self.mode).0)
    }
}

impl BlockLines<'_, '_> {
    /// A statement that is indented no more than the block's head shows that a `}` is missing.
    fn at_outer_statement(&self) -> bool {
        let indent =
            |at: usize| self.source[..at].chars().rev().take_while(|&c| is_space(c)).count();
        starts_statement(self.scanner.rest())
            && indent(self.scanner.at) <= indentation(self.source, self.head.start).chars().count()
    }

    /// Takes the closing brace.
    pub fn close(self) -> Option<Diagnostic> {
        let end = self.scanner.at;
        self.scanner.skip_separators(false);
        if self.scanner.rest().starts_with('}') {
            self.scanner.at += 1;
            return None;
        }
        self.scanner.at = end;
        Some(slips::unclosed_block(self.source, self.head, end))
    }
}
