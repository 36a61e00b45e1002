//! Finds the `` `=EXPR` `` pieces of prose, titles and questions.

use super::grammar::Pair;
use super::layout::{Scanner, is_prose, is_space, line_length};
use super::literal::between_quotes;
use super::reader::Reader;
use super::tree::{Piece, Prose, Statement, StatementKind};
use crate::diagnostic::Span;

impl Reader<'_> {
    /// Takes the adjacent `##` lines that start here.
    pub fn prose(&mut self, scanner: &mut Scanner) -> Statement {
        let (start, mut prose) = (scanner.at, Prose::default());
        let mut in_fence = false;
        loop {
            let end = scanner.at + line_length(scanner.rest());
            let text = &self.source[scanner.at + "##".len()..end];
            let text = text.strip_prefix(is_space).unwrap_or(text);
            let is_fence = text.trim_start().starts_with("```") && text.matches("```").count() == 1;
            in_fence ^= is_fence;
            if in_fence || is_fence {
                prose.push_text(text);
            } else {
                self.prose_line(&mut prose, Span::new(end - text.len(), end));
            }
            scanner.at = end;
            let rest = scanner.rest();
            let next = ["\r\n", "\n", "\r"].iter().find_map(|end| rest.strip_prefix(end));
            match next.map(|next| next.trim_start_matches(is_space)) {
                Some(next) if is_prose(next) => scanner.at = self.source.len() - next.len(),
                _ => break,
            }
            prose.push_text("\n");
        }
        Statement {
            span: Span::new(start, scanner.at),
            hide: None,
            kind: StatementKind::Prose(prose),
        }
    }

    pub fn quoted_prose(&mut self, quoted: &Pair) -> Prose {
        let inside = between_quotes(quoted.as_str());
        let start = self.span(quoted).start as usize;
        let mut prose = Prose::default();
        self.prose_line(&mut prose, Span::new(start + inside.start, start + inside.end));
        prose
    }

    /// Code spans are found as Markdown finds them, so ``` `` `=x` `` ``` stays text.
    fn prose_line(&mut self, prose: &mut Prose, span: Span) {
        let (text, offset) = (self.text(span), span.start as usize);
        let runs = backtick_runs(text);
        let (mut taken, mut next) = (0, 0);
        while let Some(&(open, length)) = runs.get(next) {
            next += 1;
            let escaped = text[..open].bytes().rev().take_while(|&b| b == b'\\').count() % 2 == 1;
            if escaped {
                continue;
            }
            let closer = runs[next..].iter().position(|run| run.1 == length);
            let Some(closer) = closer else { continue };
            let close = runs[next + closer].0;
            next += closer + 1;
            let code = &text[open + length..close];
            if length == 1 && code.starts_with('=') && !code.starts_with("==") && code != "=" {
                prose.push_text(&text[taken..open]);
                let value = self.whole_expression(Span::new(offset + open + 2, offset + close));
                prose.0.extend(value.map(Piece::Value));
                taken = close + 1;
            }
        }
        prose.push_text(&text[taken..]);
    }
}

/// Where each run of backticks starts, and its length.
fn backtick_runs(text: &str) -> Vec<(usize, usize)> {
    let mut runs: Vec<(usize, usize)> = Vec::new();
    for (at, _) in text.match_indices('`') {
        match runs.last_mut() {
            Some((start, length)) if *start + *length == at => *length += 1,
            _ => runs.push((at, 1)),
        }
    }
    runs
}

impl Prose {
    fn push_text(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Piece::Markdown(markdown)) => markdown.push_str(text),
            _ if text.is_empty() => {}
            _ => self.0.push(Piece::Markdown(text.to_owned())),
        }
    }
}
