//! The part of a report that may be shown. Every format reads a report only through this, so
//! that a hidden answer appears in none.

use super::Tally;
use crate::diagnostic::{Code, Diagnostic, Severity, Span};
use crate::proof::Verdict;
use crate::report::{Intent, Item, ItemKind, Report, Status};
use std::borrow::Cow;
use std::ops::Range;

pub(super) const HIDDEN: Code = Code {
    name: "hidden-answer",
    explanation: "Something is wrong in the solution of an exercise, and `--answers hide` is on. \
        The usual message would give the answer away, so only the line is named. \
        Check the file without `--answers hide` to read it.",
};

pub(super) struct View<'a> {
    pub report: &'a Report,
    pub items: Vec<&'a Item>,
    pub diagnostics: Vec<Cow<'a, Diagnostic>>,
}

impl<'a> View<'a> {
    pub fn new(report: &'a Report, hide_answers: bool) -> Self {
        let solutions = if hide_answers { solutions(report) } else { Vec::new() };
        let hidden = |span: &Span| solutions.iter().any(|range| range.contains(&span.start));
        let is_shown = |item: &&Item| item.span.map_or(solutions.is_empty(), |span| !hidden(&span));
        let items = report.items.iter().filter(is_shown).collect();
        // One with no label may be about an automatic claim, and those come last.
        let gives_away = |diagnostic: &Diagnostic| match &diagnostic.labels[..] {
            [] => !solutions.is_empty(),
            labels => labels.iter().any(|(span, _)| hidden(span)),
        };
        let diagnostics = report.diagnostics.iter().filter_map(|diagnostic| {
            if gives_away(diagnostic) {
                veiled(diagnostic).map(Cow::Owned)
            } else {
                Some(Cow::Borrowed(diagnostic))
            }
        });
        Self { report, items, diagnostics: diagnostics.collect() }
    }

    pub fn tally(&self) -> Tally {
        let count = |severity| self.diagnostics.iter().filter(|d| d.severity == severity).count();
        let (errors, failures) = (count(Severity::Error), count(Severity::Failure));
        let mut tally = Tally { files: 1, errors, failures, ..Tally::default() };
        for item in &self.items {
            match &item.kind {
                ItemKind::Claim(claim) => match claim.decision.verdict {
                    Verdict::Proved => tally.proved += 1,
                    Verdict::Refuted => tally.refuted += 1,
                    Verdict::Undecided => tally.undecided += 1,
                },
                ItemKind::Show(_) => tally.shown += 1,
                _ => {}
            }
        }
        tally.unsettled = self.unsettled();
        tally.failures -= tally.unsettled;
        tally
    }

    /// How many failures are about a declaration or a `show`, and so about no claim.
    fn unsettled(&self) -> usize {
        let is_stuck = |item: &&&Item| match &item.kind {
            ItemKind::Claim(claim) => {
                claim.intent != Intent::Report && claim.decision.verdict == Verdict::Undecided
            }
            _ => false,
        };
        let undecided = |found: &&Cow<Diagnostic>| {
            found.severity == Severity::Failure && found.code.name == "undecided"
        };
        let claims = self.items.iter().filter(is_stuck).count();
        self.diagnostics.iter().filter(undecided).count().saturating_sub(claims)
    }
}

/// The bytes from the first question on, less the valid questions.
fn solutions(report: &Report) -> Vec<Range<u32>> {
    let questions = report.items.iter().filter(|item| matches!(item.kind, ItemKind::Exercise(_)));
    let questions: Vec<_> = questions.filter_map(|item| item.span).collect();
    let Some(first) =
        questions.first().map(|span| span.start).into_iter().chain(spoilt_question(report)).min()
    else {
        return Vec::new();
    };
    let starts = std::iter::once(first).chain(questions.iter().map(|span| span.end));
    let ends = questions.iter().map(|span| span.start).chain([u32::MAX]);
    starts.zip(ends).map(|(start, end)| start..end).collect()
}

/// A question with an error in it has no item, but what follows it is still a solution.
fn spoilt_question(report: &Report) -> Option<u32> {
    let source = Some(&report.source).filter(|_| report.status() == Status::Error)?;
    let begins_statement = |&(start, word): &(usize, &str)| {
        let before = source[..start].trim_end_matches([' ', '\t', '\u{feff}']);
        let after = source[start + word.len()..].trim_start();
        (before.is_empty() || before.ends_with(['\n', '\r', ';']))
            && !after.starts_with(['-', '<', ':', ','])
    };
    source.match_indices("exercise").find(begins_statement).map(|(start, _)| start as u32)
}

/// Says that something is wrong, and where, but not what.
fn veiled(diagnostic: &Diagnostic) -> Option<Diagnostic> {
    let message = match diagnostic.severity {
        Severity::Error => "a hidden solution has an error",
        Severity::Failure => "a claim in a hidden solution did not come out as the file says",
        Severity::Warning | Severity::Note => return None,
    };
    let mut veiled = Diagnostic::new(&HIDDEN, diagnostic.severity, message)
        .help("run without `--answers hide` to see it");
    veiled.labels.extend(diagnostic.labels.first().map(|(span, _)| (*span, String::new())));
    Some(veiled)
}
