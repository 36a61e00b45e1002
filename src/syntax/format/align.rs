//! Lines up matrix columns, rule arrows, masses and comments, and writes the text.

use super::lines::PrintedLine;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

/// A wider cell is left to stick out, rather than push its whole column.
const WIDEST_CELL: usize = 32;
const WIDEST_BEFORE_COMMENT: usize = 72;

pub(super) fn join(mut lines: Vec<PrintedLine>, line_end: &str) -> String {
    for paragraph in lines.chunk_by_mut(|_, next| !next.follows_blank) {
        // A table runs on over comments and continued lines, and ends at the left margin.
        for part in paragraph.chunk_by_mut(|_, next| next.indent > 0) {
            let cut = part.iter_mut().filter(|line| !line.cuts.is_empty());
            let key = |line: &&mut PrintedLine| (line.shape, line.indent, line.cuts.len());
            for (_, table) in &cut.chunk_by(key) {
                pad(&mut table.collect_vec());
            }
        }
    }
    let mut text = String::new();
    let is_annotated = |line: &PrintedLine| !line.code.is_empty() && !line.comment.is_empty();
    for run in lines.chunk_by(|a, b| is_annotated(a) && is_annotated(b) && !b.follows_blank) {
        let width = |line: &PrintedLine| line.indent + line.code.width();
        let column = run.iter().map(width).filter(|&width| width <= WIDEST_BEFORE_COMMENT).max();
        for line in run {
            text.extend(line.follows_blank.then_some(line_end));
            text.extend(spaces(line.indent));
            text.push_str(&line.code);
            if is_annotated(line) {
                text.extend(spaces(column.unwrap_or(0).saturating_sub(width(line)) + 2));
            }
            text.extend([line.comment, line_end]);
        }
    }
    text
}

fn spaces(count: usize) -> impl Iterator<Item = char> {
    std::iter::repeat_n(' ', count)
}

/// The text before each cut.
fn cells<'a>(line: &'a PrintedLine) -> impl Iterator<Item = &'a str> {
    let bounds = std::iter::once(&0).chain(&line.cuts).tuple_windows();
    bounds.map(|(&start, &end)| &line.code[start..end])
}

/// Pads the lines, which have equally many cuts, so that their cuts line up.
fn pad(table: &mut [&mut PrintedLine]) {
    let mut widths = vec![0; table[0].cuts.len()];
    for line in table.iter() {
        for (widest, width) in widths.iter_mut().zip(cells(line).map(str::width)) {
            *widest = if width <= WIDEST_CELL { width.max(*widest) } else { *widest };
        }
    }
    for line in table {
        let mut code = String::with_capacity(line.code.len());
        for (cell, width) in cells(line).zip(&widths) {
            code.push_str(cell);
            code.extend(spaces(width.saturating_sub(cell.width())));
        }
        line.code = code + &line.code[line.cuts[widths.len() - 1]..];
    }
}
