//! A document's text, and the way between byte offsets and the protocol's UTF-16 positions.

use crate::Span;
use lsp_types::{Position, Range, TextDocumentContentChangeEvent, TextEdit};

pub(super) struct Text {
    pub source: String,
    line_starts: Vec<usize>,
    /// For each character beyond ASCII: where it ends, and by how much the text up to there is
    /// longer in bytes than in UTF-16 units.
    surpluses: Vec<(usize, usize)>,
}

impl Text {
    pub fn new(source: String) -> Self {
        let (mut line_starts, mut surpluses, mut surplus) = (vec![0], Vec::new(), 0);
        for (at, character) in source.char_indices() {
            if character == '\n' || character == '\r' && !source[at..].starts_with("\r\n") {
                line_starts.push(at + 1);
            } else if !character.is_ascii() {
                surplus += character.len_utf8() - character.len_utf16();
                surpluses.push((at + character.len_utf8(), surplus));
            }
        }
        Self { source, line_starts, surpluses }
    }

    pub fn changed(&self, change: TextDocumentContentChangeEvent) -> Self {
        let Some(range) = change.range else { return Self::new(change.text) };
        let span = self.span(range).range();
        Self::new([&self.source[..span.start], &change.text, &self.source[span.end..]].concat())
    }

    /// The UTF-16 length of the text before an offset.
    fn units(&self, offset: usize) -> usize {
        let before = self.surpluses.partition_point(|&(end, _)| end <= offset);
        offset - self.surpluses[..before].last().map_or(0, |&(_, surplus)| surplus)
    }

    pub fn position(&self, offset: u32) -> Position {
        let offset = offset as usize;
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let character = self.units(offset) - self.units(self.line_starts[line]);
        Position::new(line as u32, character as u32)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> u32 {
        let start =
            self.line_starts.get(position.line as usize).map_or(self.source.len(), |&at| at);
        let mut units = 0;
        let length = self.source[start..].find(|character: char| {
            units += character.len_utf16();
            units > position.character as usize || matches!(character, '\n' | '\r')
        });
        length.map_or(self.source.len(), |length| start + length) as u32
    }

    pub fn span(&self, range: Range) -> Span {
        let start = self.offset(range.start);
        Span { start, end: self.offset(range.end).max(start) }
    }

    pub fn edit(&self, span: Span, text: impl Into<String>) -> TextEdit {
        TextEdit::new(self.range(span), text.into())
    }
}
