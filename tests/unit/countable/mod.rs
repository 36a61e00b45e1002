//! Chains on the integers, from their text to their certificates.

mod claims;
mod faults;
mod ladders;
mod planted;
mod recurrence;
mod tails;
mod timed;
mod witnesses;

use crate::certificate;
use crate::eval::{self, Options};
use crate::explain::{Detail, Explainer};
use crate::limits::Budget;
use crate::proof::Verdict;
use crate::report::{ItemKind, Report, Status};

pub fn check(source: &str) -> Report {
    eval::check(source.into(), &Options::default(), &Budget::default())
}

/// The verdicts of a valid file, once its working is written and its certificate is replayed.
#[track_caller]
pub fn verdicts(source: &str) -> Vec<Verdict> {
    let report = check(source);
    let messages: Vec<_> = report.diagnostics.iter().map(|finding| &finding.message).collect();
    assert_ne!(report.status(), Status::Error, "{source}\n{messages:?}");
    let (mut explainer, mut verdicts) = (Explainer::new(&report.log, Detail::Normal), Vec::new());
    for item in &report.items {
        match &item.kind {
            ItemKind::Claim(claim) => {
                let steps = explainer.claim(claim.node, &claim.written, &claim.decision).steps;
                assert!(!steps.is_empty(), "{source}\nhas no working for {}", claim.written);
                verdicts.push(claim.decision.verdict);
            }
            ItemKind::Show(show) => drop(explainer.show(show.node, None, &show.written)),
            ItemKind::Declaration(declaration) => {
                declaration
                    .node
                    .map(|node| explainer.declaration(node, declaration.written.as_ref()));
            }
            _ => {}
        }
    }
    assert!(explainer.flaws().is_empty(), "{source}\n{:?}", explainer.flaws());
    let verified = certificate::verify(saved(&report), &Budget::default()).expect(source);
    certificate::same_statements(&verified, &report.log, &report.goals()).expect(source);
    verdicts
}

pub fn saved(report: &Report) -> Vec<u8> {
    let mut json = Vec::new();
    certificate::write(&report.log, &report.goals(), &mut json).unwrap();
    json
}

/// Every `check` is proved, and every `refute` refuted.
#[track_caller]
pub fn passes(source: &str) {
    let wanted = source.lines().filter_map(|line| match line.split_whitespace().next()? {
        "check" => Some(Verdict::Proved),
        "refute" => Some(Verdict::Refuted),
        _ => None,
    });
    assert_eq!(verdicts(source), wanted.collect::<Vec<_>>(), "{source}");
}
