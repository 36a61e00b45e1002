//! A document's text, and the way between byte offsets and the protocol's UTF-16 positions.

use crate::Span;
use crate::editor::Lines;
use lsp_types::{Position, Range, TextDocumentContentChangeEvent, TextEdit};

pub(super) struct Text {
    lines: Lines<'static>,
    /// For each character beyond ASCII: where it ends, and by how much the text up to there is
    /// longer in bytes than in UTF-16 units.
    surpluses: Vec<(usize, usize)>,
}

impl Text {
    pub fn new(source: String) -> Self {
        let mut surplus = 0;
        let wide = source.char_indices().filter(|(_, it)| !it.is_ascii()).map(|(at, character)| {
            surplus += character.len_utf8() - character.len_utf16();
            (at + character.len_utf8(), surplus)
        });
        Self { surpluses: wide.collect(), lines: Lines::new(source) }
    }

    pub fn source(&self) -> &str {
        &self.lines.source
    }

    /// Lines count from 0 here, and a byte order mark is on the first.
    fn start(&self, line: usize) -> usize {
        if line == 0 { 0 } else { self.lines.range(line + 1).start }
    }

    pub fn changed(&self, change: TextDocumentContentChangeEvent) -> Self {
        let Some(range) = change.range else { return Self::new(change.text) };
        let span = self.span(range).range();
        Self::new([&self.source()[..span.start], &change.text, &self.source()[span.end..]].concat())
    }

    /// The UTF-16 length of the text before an offset.
    fn units(&self, offset: usize) -> usize {
        let before = self.surpluses.partition_point(|&(end, _)| end <= offset);
        offset - self.surpluses[..before].last().map_or(0, |&(_, surplus)| surplus)
    }

    pub fn position(&self, offset: u32) -> Position {
        let offset = offset as usize;
        let line = self.lines.line(offset) - 1;
        let character = self.units(offset) - self.units(self.start(line));
        Position::new(line as u32, character as u32)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> u32 {
        let start = self.start(position.line as usize);
        let mut units = 0;
        let length = self.source()[start..].find(|character: char| {
            units += character.len_utf16();
            units > position.character as usize || matches!(character, '\n' | '\r')
        });
        length.map_or(self.source().len(), |length| start + length) as u32
    }

    pub fn span(&self, range: Range) -> Span {
        let start = self.offset(range.start);
        Span { start, end: self.offset(range.end).max(start) }
    }

    pub fn edit(&self, span: Span, text: impl Into<String>) -> TextEdit {
        TextEdit::new(self.range(span), text.into())
    }
}
