//! The worked proofs, counterexamples and model answers.

mod eigenvalues;
mod equations;
mod methods;
mod notation;
mod questions;
mod random;
mod snapshots;
mod statements;
mod tolerance;
mod withheld;
mod wording;

use crate::derivation::Derivation;
use crate::explain::{Detail, Explainer};
use crate::limits::Budget;
use crate::render::{Options, Run};
use crate::report::{Item, ItemKind, Report, Status};

/// The report of a spec that must be valid.
#[track_caller]
fn checked(source: &str) -> Report {
    let report = crate::eval::check(source.into(), &Default::default(), &Budget::default());
    let messages: Vec<_> = report.diagnostics.iter().map(|found| &found.message).collect();
    assert_ne!(report.status(), Status::Error, "{source}\n{messages:#?}");
    report
}

fn derivation(explainer: &mut Explainer, item: &Item) -> Option<Derivation> {
    Some(match &item.kind {
        ItemKind::Claim(claim) => explainer.claim(claim.node, &claim.written, &claim.decision),
        ItemKind::Show(show) => explainer.show(show.node, show.name.as_deref(), &show.written),
        ItemKind::Declaration(it) => explainer.declaration(it.node?, it.written.as_ref()),
        _ => return None,
    })
}

/// The derivation of each item, in order. Every equation in them must have been confirmed.
#[track_caller]
fn derivations(report: &Report, detail: Detail) -> Vec<Derivation> {
    let mut explainer = Explainer::new(&report.log, detail);
    let all = report.items.iter().filter_map(|item| derivation(&mut explainer, item)).collect();
    assert_eq!(explainer.flaws(), [], "in\n{}", report.source);
    all
}

/// What the command prints for a spec.
#[track_caller]
fn text(source: &str, options: Options) -> String {
    let (report, mut out) = (checked(source), Vec::new());
    derivations(&report, if options.full { Detail::Full } else { Detail::Normal });
    Run::new(options, 1).file(0, "spec.chain", &report, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}
