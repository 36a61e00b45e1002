//! Refuses formulas in prose that are not mathematics.

use super::math::Refusal;
use super::{PROSE_MATH, prose};
use crate::derivation::Term;
use crate::diagnostic::{Diagnostic, Span};
use crate::report::{Item, ItemKind, Question, Report};

/// Adds an error for each `$formula$` of the prose that cannot be set.
pub fn check_prose(report: &mut Report) {
    let found: Vec<_> =
        report.items.iter().flat_map(|item| refused(item, &report.source)).collect();
    if !found.is_empty() {
        report.diagnostics.extend(found);
        report.diagnostics.sort_by_key(|found| found.labels.first().map(|label| label.0.start));
    }
}

fn refused(item: &Item, source: &str) -> Vec<Diagnostic> {
    let (ItemKind::Title(text) | ItemKind::Prose(text) | ItemKind::Question(Question { text, .. })) =
        &item.kind
    else {
        return Vec::new();
    };
    let span = item.span.unwrap_or_default();
    let diagnostic = |(formula, refusal): (String, Refusal)| {
        let (culprit, help) = match &refusal {
            Refusal::Command(name) => (
                format!("\\{name}"),
                "only mathematics may stand between `$` signs; check the spelling",
            ),
            Refusal::CommandInText(name) => {
                (format!("\\{name}"), "close the `\\text{…}` before it")
            }
            Refusal::Malformed(_) => {
                (formula, "for a dollar sign that opens no formula, write `\\$`")
            }
            Refusal::TooLarge => (formula, "split it into several formulas"),
        };
        let start = source.get(span.range()).and_then(|text| text.find(&culprit));
        let start = start.map(|start| span.start as usize + start);
        let span = start.map_or(span, |start| Span::new(start, start + culprit.len()));
        Diagnostic::error(&PROSE_MATH, refusal.to_string()).label(span, "").help(help)
    };
    prose::parse(text, |_| Term::from(1)).refused.into_iter().map(diagnostic).collect()
}
