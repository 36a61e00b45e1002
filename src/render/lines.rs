//! Lines and columns of a source text, whatever its line ends.

use std::ops::Range;

pub(super) struct Lines<'a> {
    pub source: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(source: &'a str) -> Self {
        let bytes = source.as_bytes();
        let ends_line = |&at: &usize| match bytes[at] {
            b'\n' => true,
            b'\r' => bytes.get(at + 1) != Some(&b'\n'),
            _ => false,
        };
        let first = source.len() - source.trim_start_matches('\u{feff}').len();
        let later = (0..bytes.len()).filter(ends_line).map(|at| at + 1);
        Self { source, starts: std::iter::once(first).chain(later).collect() }
    }

    /// The line that holds an offset, counting from 1.
    pub fn line(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset).max(1)
    }

    /// The bytes of a line, without its end.
    pub fn range(&self, line: usize) -> Range<usize> {
        let start = self.starts[line - 1];
        let end = self.starts.get(line).copied().unwrap_or(self.source.len());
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
