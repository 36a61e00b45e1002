//! Breaks lines of words and formulas where a reader would.

use unicode_width::UnicodeWidthStr;

/// Columns of text output. It is fixed, so that every terminal gets the same bytes.
pub(in crate::render) const WIDTH: usize = 100;

/// Lines that each end in a newline. The first begins with `lead`, which is `indent` columns
/// wide, and the others with that many spaces. A word or number is never cut.
pub(in crate::render) fn wrapped(text: &str, lead: &str, indent: usize) -> String {
    let lines = broken(text, WIDTH.saturating_sub(indent), false);
    format!("{lead}{}\n", lines.join(&format!("\n{}", " ".repeat(indent))))
}

/// Cuts text at spaces into lines of about `room` columns, outside brackets where it can.
/// A formula is cut before a sign or after a comma where it can.
pub(super) fn broken(text: &str, room: usize, formula: bool) -> Vec<&str> {
    let room = room.max(WIDTH / 4);
    if text.len() <= room {
        return vec![text];
    }
    let (gaps, shortest) = (gaps(text, formula), room / if formula { 3 } else { 2 });
    let (mut lines, mut start, mut column, mut rest) = (Vec::new(), 0, 0, &gaps[..]);
    loop {
        let fitting = rest.iter().take_while(|gap| gap.column - column <= room).count().max(1);
        if fitting == rest.len() {
            lines.push(&text[start..]);
            return lines;
        }
        let cost = |gap: &Gap| gap.cost + 16 * usize::from(gap.column - column < shortest);
        let best = (0..fitting).rev().min_by_key(|&place| cost(&rest[place])).unwrap_or(0);
        lines.push(&text[start..rest[best].offset]);
        (start, column, rest) = (rest[best].offset + 1, rest[best].column + 1, &rest[best + 1..]);
    }
}

/// A space, or the end of the text.
struct Gap {
    offset: usize,
    column: usize,
    cost: usize,
}

fn gaps(text: &str, formula: bool) -> Vec<Gap> {
    let is_sign = |word: &str| matches!(word, "+" | "−" | "=" | "≠" | "<" | ">" | "≤" | "≥" | "≈");
    let is_tight = |word: &str| matches!(word, "·" | "→" | "⇄" | "∈");
    let (mut gaps, mut offset, mut column, mut depth) = (Vec::new(), 0, 0, 0usize);
    let mut words = text.split(' ').peekable();
    while let Some(word) = words.next() {
        let next = words.peek().copied().unwrap_or_default();
        depth += word.matches(['(', '[', '{']).count();
        depth = depth.saturating_sub(word.matches([')', ']', '}']).count());
        let cost = match () {
            () if is_sign(word) || is_tight(word) => 6,
            () if formula && next == "·" => 1,
            () if is_tight(next) => 3,
            () if is_sign(next) => usize::from(!formula),
            () => usize::from(formula && !word.ends_with([',', ';'])),
        };
        (offset, column) = (offset + word.len(), column + word.width());
        gaps.push(Gap { offset, column, cost: cost + 2 * depth.min(3) });
        (offset, column) = (offset + 1, column + 1);
    }
    gaps
}

/// Text with spaces after it, up to a width.
pub(super) fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}
