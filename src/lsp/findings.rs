//! What checking found: diagnostics, their quick fixes, and verdicts and values as hints.

use super::analysis::Analysis;
use super::text::{overlaps, shorten, touches};
use crate::diagnostic::{self, Severity, Span};
use crate::explain::{Detail, Explainer};
use crate::proof::Verdict;
use crate::render;
use crate::report::{Claim, Intent, ItemKind};
use lsp_types::*;

fn place(finding: &diagnostic::Diagnostic) -> Span {
    finding.labels.first().map_or(Span::default(), |(span, _)| *span)
}

pub(super) fn diagnostics(analysis: &Analysis) -> Vec<Diagnostic> {
    analysis.diagnostics().iter().map(|finding| convert(analysis, finding)).collect()
}

fn convert(analysis: &Analysis, finding: &diagnostic::Diagnostic) -> Diagnostic {
    let label = finding.labels.first().map(|(_, label)| label.clone());
    let working = render::steps_text(&finding.working).trim_end().to_owned();
    let help = finding.help.as_ref().map(|help| format!("help: {help}"));
    let parts = [Some(finding.message.clone()), label, Some(working), help];
    let parts: Vec<_> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
    let related = finding.labels.iter().skip(1).map(|(span, label)| DiagnosticRelatedInformation {
        location: Location::new(analysis.uri.clone(), analysis.text.range(*span)),
        message: if label.is_empty() { &finding.message } else { label }.clone(),
    });
    Diagnostic {
        range: analysis.text.range(place(finding)),
        severity: Some(match finding.severity {
            Severity::Error | Severity::Failure => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(finding.code.name.to_owned())),
        source: Some(env!("CARGO_PKG_NAME").to_owned()),
        message: parts.join("\n"),
        related_information: Some(related.collect()),
        ..Default::default()
    }
}

/// The fixes of each diagnostic that has a label or an edit in the range.
pub(super) fn fixes(analysis: &Analysis, params: CodeActionParams) -> Vec<CodeAction> {
    let (text, mut actions) = (&analysis.text, Vec::new());
    let range = text.span(params.range);
    for finding in analysis.diagnostics() {
        let edits = finding.fixes.iter().flat_map(|fix| &fix.edits);
        if finding.labels.iter().chain(edits).any(|(span, _)| overlaps(*span, range)) {
            actions.extend(finding.fixes.iter().map(|fix| CodeAction {
                title: fix.title.clone(),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![convert(analysis, finding)]),
                edit: Some(analysis.edit(fix.edits.iter().cloned())),
                is_preferred: Some(finding.fixes.len() == 1),
                ..Default::default()
            }));
        }
    }
    actions
}

/// The automatic claims of a file that has none stand at its end.
pub(super) fn hints(analysis: &Analysis, params: InlayHintParams) -> Vec<InlayHint> {
    let range = analysis.text.span(params.range);
    let explainer = Explainer::new(&analysis.report.log, Detail::Normal);
    let end = analysis.file.statements.last().map_or(0, |statement| statement.span.end);
    let hint = |item: &crate::report::Item| {
        let at = Some(item.span.map_or(end, |span| span.end)).filter(|&at| touches(range, at))?;
        let label = match (&item.kind, item.span) {
            (ItemKind::Claim(claim), Some(_)) => verdict(claim),
            (ItemKind::Claim(claim), None) => {
                explainer.claim_headline(claim.node, &claim.written, &claim.decision).to_string()
            }
            (ItemKind::Show(show), Some(_)) => format!("= {}", explainer.value(show.node)),
            (ItemKind::Show(show), None) => {
                format!("{} = {}", show.written, explainer.value(show.node))
            }
            _ => return None,
        };
        Some(InlayHint {
            position: analysis.text.position(at),
            label: shorten(&label).into(),
            padding_left: Some(true),
            padding_right: None,
            kind: None,
            text_edits: None,
            tooltip: None,
            data: None,
        })
    };
    analysis.report.items.iter().filter_map(hint).collect()
}

fn verdict(claim: &Claim) -> String {
    let (word, wanted_by) = match claim.decision.verdict {
        Verdict::Proved => ("proved", Intent::Check),
        Verdict::Refuted => ("refuted", Intent::Refute),
        Verdict::Undecided => return "? undecided".to_owned(),
    };
    format!("{} {word}", if claim.intent == wanted_by { '✓' } else { '✗' })
}
