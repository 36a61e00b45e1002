//! The part of a report that may be shown. Every format reads a report only through this, so
//! that a hidden answer appears in none.

use super::{HIDDEN, Tally};
use crate::diagnostic::{Diagnostic, Lines, Severity, Span};
use crate::proof::Verdict;
use crate::report::{Intent, Item, ItemKind, Report};
use crate::syntax;
use std::borrow::Cow;

pub(super) struct View<'a> {
    pub report: &'a Report,
    pub items: Vec<&'a Item>,
    pub diagnostics: Vec<Cow<'a, Diagnostic>>,
}

impl<'a> View<'a> {
    pub fn new(report: &'a Report, hide_answers: bool) -> Self {
        let Some(start) = hide_answers.then(|| end_of_setting(report)).flatten() else {
            let diagnostics = report.diagnostics.iter().map(Cow::Borrowed).collect();
            return Self { report, items: report.items.iter().collect(), diagnostics };
        };
        let is_shown = |item: &&Item| {
            matches!(item.kind, ItemKind::Exercise(_))
                || item.span.is_some_and(|span| span.end <= start)
        };
        let items: Vec<_> = report.items.iter().filter(is_shown).collect();
        // A diagnostic quotes whole lines, and a solution may share a line with its question.
        let lines = Lines::new(&report.source);
        let first_hidden = lines.line(start as usize);
        let in_setting = |(span, _): &(Span, String)| lines.line(span.end as usize) < first_hidden;
        // An error within a valid declaration comes from a later use, which may be a solution's.
        let is_from_a_use = |found: &Diagnostic| {
            let holds = |span: Span| found.labels.iter().all(|label| span.to(label.0) == span);
            let declares = |item: &&&Item| matches!(item.kind, ItemKind::Declaration(_));
            found.severity == Severity::Error
                && items.iter().filter(declares).filter_map(|item| item.span).any(holds)
        };
        let diagnostics = report.diagnostics.iter().filter_map(|found| {
            // With no label it may be about an automatic claim, which counts as a solution.
            let is_early = !found.labels.is_empty() && found.labels.iter().all(in_setting);
            match is_early && !is_from_a_use(found) {
                true => Some(Cow::Borrowed(found)),
                false => veiled(found).map(Cow::Owned),
            }
        });
        let diagnostics = diagnostics.collect();
        Self { report, items, diagnostics }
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

/// Where the first question starts. A statement that does not parse may be a mistyped question,
/// or may have swallowed one, so the setting ends there too.
fn end_of_setting(report: &Report) -> Option<u32> {
    let questions = report.items.iter().filter(|item| matches!(item.kind, ItemKind::Exercise(_)));
    let unread = report.diagnostics.iter().filter(|found| syntax::CODES.contains(&found.code));
    let unread = unread.flat_map(|found| &found.labels).map(|label| label.0);
    let starts = questions.filter_map(|item| item.span).chain(unread).map(|span| span.start);
    starts.chain(question_line(&report.source)).min()
}

/// The first line that reads `exercise "…`. This finds a question that is commented out, or that
/// checking stopped short of.
fn question_line(source: &str) -> Option<u32> {
    let is_question = |&(start, word): &(usize, &str)| {
        let before = source[..start].trim_end_matches([' ', '\t', '#', '\u{feff}']);
        let after = source[start + word.len()..].trim_start_matches([' ', '\t']);
        (before.is_empty() || before.ends_with(['\n', '\r']))
            && after.starts_with(['"', '“', '”', '„', '‘'])
    };
    source.match_indices("exercise").find(is_question).map(|(start, _)| start as u32)
}

/// Says that something is wrong, and where, but not what.
fn veiled(diagnostic: &Diagnostic) -> Option<Diagnostic> {
    let message = match diagnostic.severity {
        Severity::Error => "there is an error, whose message could give away a hidden solution",
        Severity::Failure => "a claim in a hidden solution did not come out as the file says",
        Severity::Warning | Severity::Note => return None,
    };
    let mut veiled = Diagnostic::new(&HIDDEN, diagnostic.severity, message)
        .help("run without `--answers hide` to see it");
    veiled.labels.extend(diagnostic.labels.first().map(|(span, _)| (*span, String::new())));
    Some(veiled)
}
