//! A document's text, and the way between byte offsets and the protocol's UTF-16 positions.

use crate::Span;
use crate::editor::{Lines, Utf16};
use lsp_types::{Position, Range, TextDocumentContentChangeEvent, TextEdit};

pub(super) struct Text {
    lines: Lines<'static>,
    utf16: Utf16,
}

impl Text {
    pub fn new(source: String) -> Self {
        Self { utf16: Utf16::new(&source), lines: Lines::new(source) }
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

    pub fn position(&self, offset: u32) -> Position {
        let line = self.lines.line(offset as usize) - 1;
        let character = self.utf16.units(offset) - self.utf16.units(self.start(line) as u32);
        Position::new(line as u32, character)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> u32 {
        let start = self.start(position.line as usize);
        let units = self.utf16.units(start as u32).saturating_add(position.character);
        let end = self.source().floor_char_boundary(self.utf16.bytes(units) as usize);
        self.source()[start..end].find(['\n', '\r']).map_or(end, |length| start + length) as u32
    }

    pub fn span(&self, range: Range) -> Span {
        let start = self.offset(range.start);
        Span { start, end: self.offset(range.end).max(start) }
    }

    pub fn edit(&self, span: Span, text: impl Into<String>) -> TextEdit {
        TextEdit::new(self.range(span), text.into())
    }
}
