//! Edits to the user's text, and help that shows their result.

use super::layout::{is_space, line_length};
use crate::derivation::shortened;
use crate::diagnostic::{Diagnostic, Span};
use itertools::Itertools;

/// The most characters of the user's text that a message quotes.
pub(super) const LONGEST_EXCERPT: usize = 72;

pub(super) type Edit = (Span, String);

pub(super) fn replace(span: Span, text: impl Into<String>) -> Edit {
    (span, text.into())
}

pub(super) fn insert(at: u32, text: impl Into<String>) -> Edit {
    replace(Span { start: at, end: at }, text)
}

pub(super) fn parenthesize(span: Span) -> Vec<Edit> {
    vec![insert(span.start, "("), insert(span.end, ")")]
}

/// The text of `within` after those of the edits that lie in it. The edits are in order.
pub(super) fn apply(source: &str, within: Span, edits: &[Edit]) -> String {
    let (mut result, mut at) = (String::new(), within.start as usize);
    for (span, text) in edits.iter().filter(|(span, _)| within.to(*span) == within) {
        result.push_str(&source[at..span.start as usize]);
        result.push_str(text);
        at = span.end as usize;
    }
    result + &source[at..within.end as usize]
}

/// Text as a message quotes it: on one line, and not too long.
pub(super) fn excerpt(text: &str) -> String {
    let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    let text = lines.take(LONGEST_EXCERPT).join(" ").replace(char::is_control, " ");
    shortened(&text, LONGEST_EXCERPT).into_owned()
}

/// The line end that the file uses.
pub(super) fn line_end(source: &str) -> &'static str {
    let rest = &source[line_length(source)..];
    ["\r\n", "\r"].into_iter().find(|end| rest.starts_with(end)).unwrap_or("\n")
}

pub(super) fn line_start(source: &str, at: u32) -> usize {
    source[..at as usize].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}

/// The white space that starts the line on which `at` lies.
pub(super) fn indentation(source: &str, at: u32) -> &str {
    let line = source[line_start(source, at)..].trim_start_matches('\u{FEFF}');
    &line[..line.len() - line.trim_start_matches(is_space).len()]
}

/// Ways to attach a repair to a diagnostic. `shown` is the part of the text to quote.
impl Diagnostic {
    /// Adds the fix alone.
    pub(super) fn offer(self, source: &str, shown: Span, edits: Vec<Edit>) -> Self {
        self.fix(format!("Write `{}`", excerpt(&apply(source, shown, &edits))), edits)
    }

    /// Adds the fix, and help that shows its result.
    pub(super) fn suggest(self, source: &str, shown: Span, edits: Vec<Edit>) -> Self {
        let result = excerpt(&apply(source, shown, &edits));
        self.help(format!("write `{result}`")).offer(source, shown, edits)
    }

    /// Adds two fixes, and help that shows both results.
    pub(super) fn either(self, source: &str, shown: Span, readings: [Vec<Edit>; 2]) -> Self {
        let [one, other] = readings.each_ref().map(|edits| excerpt(&apply(source, shown, edits)));
        let error = self.help(format!("write `{one}` or `{other}`"));
        readings.into_iter().fold(error, |error, edits| error.offer(source, shown, edits))
    }
}
