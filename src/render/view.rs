//! The part of a report that may be shown. Every format reads a report only through this, so
//! that a hidden answer appears in none.

use super::places::{self, Place};
use super::{Answers, HIDDEN, Tally};
use crate::diagnostic::{Diagnostic, Lines, Severity, Span};
use crate::proof::Verdict;
use crate::report::{Intent, Item, ItemKind, Question, Report, Status};
use std::borrow::Cow;

pub(super) struct View<'a> {
    pub report: &'a Report,
    pub items: Vec<&'a Item>,
    /// Where each of the items stands.
    pub places: Vec<Place>,
    /// The declarations with `hide`, which a document may name but never prints.
    pub hidden: Vec<&'a Item>,
    pub diagnostics: Vec<Cow<'a, Diagnostic>>,
}

impl<'a> View<'a> {
    pub fn new(report: &'a Report, answers: Answers) -> Self {
        let mut placed: Vec<_> = report.items.iter().zip(places::of(&report.items)).collect();
        let mut diagnostics: Vec<_> = report.diagnostics.iter().map(Cow::Borrowed).collect();
        if answers == Answers::Hide {
            let doubts = places::doubts(report);
            let setting = places::end_of_setting(report, &doubts);
            let doubted = places::withhold(&mut placed, setting, &doubts);
            if setting.is_some() || !report.hidden.is_empty() {
                diagnostics = told(report, &placed, setting);
            }
            let warnings = doubted.into_iter().filter(|_| report.status() != Status::Error);
            diagnostics.extend(warnings.map(|span| Cow::Owned(withheld(span))));
        }
        let hidden =
            placed.iter().map(|(item, _)| *item).filter(|item| report.hides(item)).collect();
        placed.retain(|(item, _)| answers != Answers::Hide || !report.hides(item));
        let (items, places) = placed.into_iter().unzip();
        Self { report, items, places, hidden, diagnostics }
    }

    pub fn questions(&self) -> impl Iterator<Item = (&'a Item, &'a Question)> {
        self.items.iter().filter_map(|item| match &item.kind {
            ItemKind::Question(question) => Some((*item, question)),
            _ => None,
        })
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
        let exercises = self.questions().filter(|(_, question)| question.part.is_none());
        tally.marks = exercises.filter_map(|(_, exercise)| exercise.marks).sum();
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

/// The diagnostics, with all veiled that could quote a solution or a hidden declaration.
fn told<'a>(
    report: &'a Report,
    shown: &[(&Item, Place)],
    setting: Option<u32>,
) -> Vec<Cow<'a, Diagnostic>> {
    // A diagnostic quotes whole lines, and what is hidden may share a line with what is not.
    let lines = Lines::new(&report.source);
    let line = |at: u32| lines.line(at as usize);
    let is_open = |(span, _): &(Span, String)| {
        let next = report.hidden.partition_point(|hidden| line(hidden.end) < line(span.start));
        let next = report.hidden.get(next).map(|hidden| hidden.start);
        next.into_iter().chain(setting).all(|start| line(span.end) < line(start))
    };
    // An error within a valid declaration comes from a later use, which may be a solution's.
    let is_from_a_use = |found: &Diagnostic| {
        let holds = |span: Span| found.labels.iter().all(|label| span.to(label.0) == span);
        let declarations =
            shown.iter().filter(|(item, _)| matches!(item.kind, ItemKind::Declaration(_)));
        found.severity == Severity::Error
            && declarations.filter_map(|(item, _)| item.span).any(holds)
    };
    let tell = |found: &'a Diagnostic| {
        // With no label it may be about an automatic claim, which counts as a solution.
        let is_early = !found.labels.is_empty() && found.labels.iter().all(is_open);
        match is_early && !is_from_a_use(found) {
            true => Some(Cow::Borrowed(found)),
            false => veiled(found).map(Cow::Owned),
        }
    };
    report.diagnostics.iter().filter_map(tell).collect()
}

fn withheld(start: Span) -> Diagnostic {
    let message =
        "what follows is left out, as it may be the solution of a question that is commented out";
    Diagnostic::new(&HIDDEN, Severity::Warning, message)
        .label(start, "")
        .help("delete the question that is commented out, and its solution")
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
