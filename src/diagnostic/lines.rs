//! Lines and columns of a source text, whatever its line ends.

use std::borrow::Cow;
use std::ops::Range;

/// A text, borrowed or owned, with the start of each line. A byte order mark is on no line.
pub struct Lines<'a> {
    pub source: Cow<'a, str>,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(source: impl Into<Cow<'a, str>>) -> Self {
        let source = source.into();
        let bytes = source.as_bytes();
        let ends_line = |&at: &usize| match bytes[at] {
            b'\n' => true,
            b'\r' => bytes.get(at + 1) != Some(&b'\n'),
            _ => false,
        };
        let first = source.len() - source.trim_start_matches('\u{feff}').len();
        let later = (0..bytes.len()).filter(ends_line).map(|at| at + 1);
        Self { starts: std::iter::once(first).chain(later).collect(), source }
    }

    /// The line that holds an offset, counting from 1.
    pub fn line(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset).max(1)
    }

    /// The bytes of a line, without its end. Past the last line, the end of the text.
    pub fn range(&self, line: usize) -> Range<usize> {
        let [start, end] =
            [line - 1, line].map(|i| *self.starts.get(i).unwrap_or(&self.source.len()));
        start..start + self.source[start..end].trim_end_matches(['\r', '\n']).len()
    }

    /// The nearest offset that is on a character of its line, or just past the last.
    pub fn clamp(&self, offset: usize) -> usize {
        let range = self.range(self.line(offset));
        self.source.floor_char_boundary(offset.clamp(range.start, range.end))
    }

    /// The column of an offset in characters, counting from 1.
    pub fn column(&self, offset: usize) -> usize {
        self.source[self.range(self.line(offset)).start..self.clamp(offset)].chars().count() + 1
    }
}
