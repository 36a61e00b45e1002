//! Which items are the setting, which belong to a question, and which to its solution.

use crate::diagnostic::Span;
use crate::report::{Item, ItemKind, Report};
use crate::syntax;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Setting,
    /// A question itself, or its data, up to and with any `solution`.
    Question,
    Solution,
}

fn is_question(item: &Item) -> bool {
    matches!(item.kind, ItemKind::Question(_))
}

/// The place of each item. A question has data only if `solution` or its first part ends them.
pub(super) fn of(items: &[Item]) -> Vec<Place> {
    let mut places = Vec::with_capacity(items.len());
    for group in items.chunk_by(|_, next| !is_question(next)) {
        let ItemKind::Question(question) = &group[0].kind else {
            places.resize(group.len(), Place::Setting);
            continue;
        };
        let (start, end) = (places.len(), places.len() + group.len());
        let has_parts = question.part.is_none()
            && matches!(items.get(end), Some(Item { kind: ItemKind::Question(next), .. }) if next.part.is_some());
        let marker = group.iter().position(|item| matches!(item.kind, ItemKind::Solution));
        let last = marker.unwrap_or(if has_parts { group.len() - 1 } else { 0 });
        places.resize(start + last + 1, Place::Question);
        places.resize(end, Place::Solution);
    }
    places
}

/// In order, each place where a question may start though none was read. A statement that does not
/// parse may be a mistyped question, or may have swallowed one; others are commented out.
pub(super) fn doubts(report: &Report) -> Vec<u32> {
    let unread = report.diagnostics.iter().filter(|found| syntax::CODES.contains(&found.code));
    let unread = unread.flat_map(|found| &found.labels).map(|label| label.0.start);
    let source = report.source.to_ascii_lowercase();
    let questions: Vec<_> = question_starts(report).collect();
    let lines = question_lines(&source).filter(|start| questions.binary_search(start).is_err());
    let mut doubts: Vec<_> = unread.chain(lines).collect();
    doubts.sort_unstable();
    doubts
}

fn question_starts(report: &Report) -> impl Iterator<Item = u32> {
    report.items.iter().filter(|item| is_question(item)).filter_map(|item| Some(item.span?.start))
}

/// Where the first question starts, or may start.
pub(super) fn end_of_setting(report: &Report, doubts: &[u32]) -> Option<u32> {
    question_starts(report).take(1).chain(doubts.first().copied()).min()
}

/// Each line that reads `exercise "…` or `part "…`, even in a comment or past where checking stopped.
fn question_lines(source: &str) -> impl Iterator<Item = u32> {
    let is_question = |&(start, word): &(usize, &str)| {
        let before = source[..start].trim_end_matches([' ', '\t', '#', '\u{feff}']);
        let after = source[start + word.len()..].trim_start_matches([' ', '\t']);
        (before.is_empty() || before.ends_with(['\n', '\r']))
            && after.starts_with(['"', '“', '”', '„', '‘'])
    };
    let words = source.match_indices("exercise").chain(source.match_indices("part"));
    words.filter(is_question).map(|(start, _)| start as u32)
}

/// Keeps only what is surely no solution. Gives each place after which data went for being in doubt.
pub(super) fn withhold(
    placed: &mut Vec<(&Item, Place)>,
    setting: Option<u32>,
    doubts: &[u32],
) -> Vec<Span> {
    let (all, mut doubted) = (std::mem::take(placed), Vec::new());
    let mut groups = all.chunk_by(|_, (next, _)| !is_question(next)).peekable();
    while let Some(group) = groups.next() {
        let (first, Place::Question) = group[0] else {
            let is_early = |item: &Item| {
                setting.is_none_or(|end| item.span.is_some_and(|span| span.end <= end))
            };
            placed.extend(group.iter().filter(|(item, _)| is_early(item)));
            let is_cut = group.iter().any(|(item, _)| item.span.is_some() && !is_early(item));
            doubted.extend(setting.filter(|_| is_cut).map(|start| Span { start, end: start }));
            continue;
        };
        let asked = &group[..group.partition_point(|(_, place)| *place == Place::Question)];
        let marker = asked.last().filter(|(item, _)| matches!(item.kind, ItemKind::Solution));
        let end = marker.or(groups.peek().map(|next| &next[0])).and_then(|(item, _)| item.span);
        let span = first.span.unwrap_or_default();
        let doubt = doubts.get(doubts.partition_point(|&at| at < span.end));
        let has_data = asked.len() > 1 + usize::from(marker.is_some());
        let is_doubted = has_data && doubt.is_some_and(|&at| end.is_none_or(|end| at < end.start));
        placed.extend(if is_doubted { &asked[..1] } else { asked });
        doubted.extend(is_doubted.then_some(Span { end: span.start, ..span }));
    }
    doubted
}
