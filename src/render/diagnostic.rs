//! Diagnostics for a terminal, through miette.

use super::HIDDEN;
use super::excerpt::Excerpt;
use super::text::{WIDTH, indented_steps, wrapped};
use crate::derivation::{shortened, visible};
use crate::diagnostic::{Diagnostic, Lines, Severity};
use itertools::Itertools;
use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};
use std::fmt;

/// Characters kept of one line of a message, label or help.
const LONGEST_MESSAGE: usize = 600;

/// A diagnostic with its labelled lines, working and help. It ends in a newline.
pub fn drawn(diagnostic: &Diagnostic, path: &str, lines: &Lines, color: bool) -> String {
    let mut spans: Vec<_> = diagnostic.labels.iter().map(|label| label.0).collect();
    let mut message = tidy(&diagnostic.message);
    if *diagnostic.code == HIDDEN {
        spans.clear();
        message = located(diagnostic, path, lines);
    } else if spans.is_empty() && !message.contains(path) {
        message = format!("{}: {message}", visible(path));
    }
    let (excerpt, spans) = Excerpt::new(path, lines, &spans);
    let labels =
        spans.into_iter().zip(&diagnostic.labels).enumerate().map(|(place, (span, label))| {
            let text = Some(tidy(&label.1)).filter(|text| !text.is_empty());
            match place {
                0 => LabeledSpan::new_primary_with_span(text, span),
                _ => LabeledSpan::new_with_span(text, span),
            }
        });
    let shown = Shown { diagnostic, message, excerpt, labels: labels.collect() };
    let theme = if color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let label = theme.styles.help;
    let handler = GraphicalReportHandler::new_themed(theme).with_width(WIDTH).with_links(false);
    let mut out = String::new();
    handler
        .with_break_words(false)
        .render_report(&mut out, &shown)
        .expect("labels lie in the excerpt");
    // The working stands between the source and the help, where miette has no place for it.
    out += &indented_steps(&diagnostic.working, 4);
    if let Some(help) = &diagnostic.help {
        let mut lead = format!("  {} ", label.style("help:"));
        for line in tidy(help).lines() {
            out += &wrapped(line, &std::mem::replace(&mut lead, " ".repeat(8)), 8);
        }
    }
    out
}

/// `PATH:LINE: MESSAGE`
pub(super) fn located(diagnostic: &Diagnostic, path: &str, lines: &Lines) -> String {
    let line =
        diagnostic.labels.first().map(|label| format!(":{}", lines.line(label.0.start as usize)));
    format!("{}{}: {}", visible(path), line.unwrap_or_default(), visible(&diagnostic.message))
}

/// Clipped, with no control character but the line feed.
fn tidy(text: &str) -> String {
    text.lines().map(|line| visible(&shortened(line, LONGEST_MESSAGE)).into_owned()).join("\n")
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Shown<'a> {
    diagnostic: &'a Diagnostic,
    message: String,
    excerpt: Excerpt,
    labels: Vec<LabeledSpan>,
}

impl miette::Diagnostic for Shown<'_> {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        let (severity, code) = (self.diagnostic.severity.name(), self.diagnostic.code.name);
        Some(Box::new(format!("{severity}[{code}]")))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.diagnostic.severity {
            Severity::Error | Severity::Failure => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Note => miette::Severity::Advice,
        })
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}
