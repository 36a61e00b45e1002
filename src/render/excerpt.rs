//! The labelled lines of a source text, clipped and made safe, as miette reads them.

use crate::derivation::visible;
use crate::diagnostic::{Lines, Span};
use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// A line of more bytes than this is clipped.
const LONG_LINE: usize = 120;
/// Bytes kept on either side of a label's end in a clipped line.
const MARGIN: usize = 24;
/// A label over more lines than this marks only the first.
const MOST_LINES: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Excerpt {
    name: String,
    text: String,
    /// Where each line starts in `text`, and its number in the source.
    lines: Vec<(usize, usize)>,
    /// For each end of a label in the source, its offset in `text`.
    moved: BTreeMap<usize, usize>,
    /// For the start of each label in `text`, its column in the source.
    columns: BTreeMap<usize, usize>,
}

impl Excerpt {
    /// The excerpt, and where each span lies in it.
    pub fn new(name: &str, lines: &Lines, spans: &[Span]) -> (Self, Vec<SourceSpan>) {
        let ranges: Vec<_> = spans.iter().map(|&span| shortened(lines, span)).collect();
        let ends: BTreeSet<_> = ranges.iter().flat_map(|range| [range.start, range.end]).collect();
        let numbers = ranges.iter().flat_map(|r| lines.line(r.start)..=lines.line(r.end));
        let mut excerpt = Self { name: visible(name).into_owned(), ..Self::default() };
        for number in numbers.collect::<BTreeSet<_>>() {
            let range = lines.range(number);
            let ends: Vec<_> = ends.range(range.start..=range.end).copied().collect();
            excerpt.lines.push((excerpt.text.len(), number));
            excerpt.push_line(&lines.source, range, &ends);
        }
        let spans = ranges.iter().map(|range| {
            let (start, end) = (excerpt.moved[&range.start], excerpt.moved[&range.end]);
            excerpt.columns.insert(start, lines.column(range.start));
            SourceSpan::from(start..end)
        });
        let spans = spans.collect();
        (excerpt, spans)
    }

    fn push_line(&mut self, source: &str, line: Range<usize>, ends: &[usize]) {
        let mut from = line.start;
        for &to in ends.iter().chain([&line.end]) {
            let piece = &source[from..to];
            let head = if from == line.start && !ends.is_empty() { 0 } else { MARGIN };
            let tail = if ends.contains(&to) { MARGIN } else { 0 };
            if line.len() > LONG_LINE && piece.len() > head + tail + 1 {
                self.push(&piece[..piece.floor_char_boundary(head)]);
                self.text.push('…');
                self.push(&piece[piece.ceil_char_boundary(piece.len() - tail)..]);
            } else {
                self.push(piece);
            }
            self.moved.insert(to, self.text.len());
            from = to;
        }
        self.text.push('\n');
    }

    fn push(&mut self, piece: &str) {
        self.text.push_str(&visible(&piece.replace('\t', "    ")));
    }

    fn place(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.0 <= offset) - 1
    }
}

fn shortened(lines: &Lines, span: Span) -> Range<usize> {
    let start = lines.clamp(span.start as usize);
    let end = lines.clamp(span.end as usize).max(start);
    let end = start + lines.source[start..end].trim_end().len();
    let first = lines.line(start);
    start..if lines.line(end) - first < MOST_LINES { end } else { lines.range(first).end }
}

impl SourceCode for Excerpt {
    /// Always whole lines, and never their neighbours, which may hold a hidden answer.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _before: usize,
        _after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (first, last) = (self.place(span.offset()), self.place(span.offset() + span.len()));
        let (start, number) = self.lines[first];
        let end = self.lines.get(last + 1).map_or(self.text.len(), |line| line.0);
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            &self.text.as_bytes()[start..end],
            (start..end).into(),
            number - 1,
            self.columns.get(&span.offset()).map_or(0, |column| column - 1),
            last - first + 1,
        )))
    }
}
