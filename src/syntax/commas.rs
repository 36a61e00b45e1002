//! Commas that separate two things, but may have been meant as part of one number.

use super::codes;
use super::repair::replace;
use super::tree::Move;
use crate::diagnostic::{Diagnostic, Span};
use itertools::Itertools;

/// A comma with a digit on each side.
#[derive(Clone, Copy)]
struct Comma<'a> {
    span: Span,
    left: &'a str,
    right: &'a str,
}

impl<'a> Comma<'a> {
    /// The comma between two items, if digits touch it.
    #[inline]
    fn between(source: &'a str, left: Span, right: Span) -> Option<Self> {
        let span = Span { start: left.end, end: right.start };
        let around = source.as_bytes().get(span.start as usize - 1..=span.end as usize)?;
        matches!(around, [b'0'..=b'9', b',', b'0'..=b'9']).then(|| Self {
            span,
            left: &source[left.range()],
            right: &source[right.range()],
        })
    }

    #[inline]
    fn all(source: &'a str, items: impl Iterator<Item = Span>) -> impl Iterator<Item = Self> {
        let mut previous = None;
        items.filter_map(move |right| Self::between(source, previous.replace(right)?, right))
    }
}

/// `05` or `000`, which nobody writes for a number of its own.
fn is_padded(item: &str) -> bool {
    matches!(item.as_bytes(), [b'0', b'0'..=b'9', ..])
}

/// Whether the comma stands where one that marks thousands would, as in `12,500`.
fn marks_thousands(source: &str, comma: Span) -> bool {
    let before = source[..comma.start as usize].bytes().rev().take_while(u8::is_ascii_digit);
    let after = source[comma.end as usize..].bytes().take_while(u8::is_ascii_digit);
    let before = &source[comma.start as usize - before.count()..comma.start as usize];
    before != "0" && before.len() <= 3 && after.count() == 3
}

/// `f(1,000)`. In `00,01,10` the first item shows that the zeros are only padding.
pub(super) fn before_zeros(
    source: &str,
    items: impl Iterator<Item = Span> + Clone,
) -> Option<Diagnostic> {
    let commas = || Comma::all(source, items.clone());
    if !commas().any(|comma| is_padded(comma.right))
        || is_padded(&source[items.clone().next()?.range()])
    {
        return None;
    }
    let inner =
        commas().filter(|comma| is_padded(comma.right) || marks_thousands(source, comma.span));
    let inner = inner.map(|comma| comma.span).collect_vec();
    Some(inside_numbers(source, items.reduce(Span::to)?, &inner))
}

/// As [`before_zeros`], and also `[0,25, 0,75]`: no count of arguments would catch that in a list.
pub(super) fn in_list(
    source: &str,
    items: impl Iterator<Item = Span> + Clone,
) -> Option<Diagnostic> {
    Comma::all(source, items.clone()).next()?;
    if are_decimals(source, items.clone()) || are_thousands(source, items.clone()) {
        let commas = Comma::all(source, items.clone()).map(|comma| comma.span).collect_vec();
        return Some(inside_numbers(source, items.reduce(Span::to)?, &commas));
    }
    before_zeros(source, items)
}

/// `[0,25, 0,75]`, but not `[0,1, 0,1]`.
fn are_decimals(source: &str, items: impl Iterator<Item = Span>) -> bool {
    let (mut count, mut has_large, mut last_end) = (0, false, 0);
    for Comma { span, left, right } in Comma::all(source, items) {
        if left != "0" || last_end + 1 == span.start || !right.bytes().all(|b| b.is_ascii_digit()) {
            return false;
        }
        (count, last_end) = (count + 1, span.end);
        has_large |= !matches!(right, "0" | "1");
    }
    has_large && count > 1
}

/// `[1,500, 2,500]` and `1..1,500`, but not `[100,200]`.
fn are_thousands(source: &str, items: impl Iterator<Item = Span> + Clone) -> bool {
    let mut commas = Comma::all(source, items.clone()).peekable();
    let Some(first) = commas.peek().copied() else { return false };
    let is_spaced =
        |(left, right): (Span, Span)| &source[left.end as usize..right.start as usize] == ", ";
    commas.all(|comma| marks_thousands(source, comma.span) && ends_in_integer(comma.left))
        && (first.left.contains("..") || items.tuple_windows().any(is_spaced))
}

fn ends_in_integer(item: &str) -> bool {
    let before = item.trim_end_matches(|c: char| c.is_ascii_digit());
    before.is_empty() || before.ends_with("..") || before.ends_with([' ', '-', '+', '*'])
}

/// `a -> b: 0,5` would otherwise be two moves, the second to the state 5; so would `a -> 1,000`.
pub(super) fn in_rule(source: &str, moves: &[Move]) -> Option<Diagnostic> {
    let inner = |(one, next): (&Move, &Move)| {
        let comma = Comma::between(source, one.span(), next.to.span)?;
        let is_inner = match one.probability {
            Some(_) => next.probability.is_none(),
            None => is_padded(comma.right) && !is_padded(comma.left),
        };
        is_inner.then_some(comma.span)
    };
    let commas = moves.iter().tuple_windows().filter_map(inner).collect_vec();
    let whole = moves.first()?.span().to(moves.last()?.span());
    (!commas.is_empty()).then(|| inside_numbers(source, whole, &commas))
}

/// The error for commas that are taken for decimal points, or for marks of thousands.
pub(super) fn inside_numbers(source: &str, whole: Span, commas: &[Span]) -> Diagnostic {
    let error = |message| {
        Diagnostic::error(&codes::DECIMAL_COMMA, message).label(
            commas[0],
            "a comma separates two things; if that is meant, put a space after it",
        )
    };
    let written = |text| commas.iter().map(|&comma| replace(comma, text)).collect_vec();
    if !commas.iter().all(|&comma| marks_thousands(source, comma)) {
        return error("decimals are written with a point").suggest(source, whole, written("."));
    }
    let error = error("a number cannot hold a comma");
    let has_millions = commas.iter().tuple_windows().any(|(one, next)| one.end + 3 == next.start);
    if has_millions {
        error.suggest(source, whole, written(""))
    } else {
        error.either(source, whole, [written(""), written(".")])
    }
}
