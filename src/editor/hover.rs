//! Hover: a state's row and mass, a value, a derivation, or a built-in's manual entry.
//!
//! Mathematics is set as plain text in a code block, which every editor can show.

use super::{Analysis, states, touches};
use crate::chain::Value;
use crate::derivation::Term;
use crate::diagnostic::Span;
use crate::eval::Builtin;
use crate::explain::{Detail, Explainer};
use crate::facade::on_worker;
use crate::render;
use crate::report::{ItemKind, SymbolKind};
use itertools::Itertools;

impl Analysis {
    /// What is under the cursor, and Markdown that describes it.
    pub fn hover(&self, offset: u32) -> Option<(Span, String)> {
        let sources = [rest, builtin, written_state, name, derivation];
        on_worker(|| sources.iter().find_map(|describe| describe(self, offset)))
    }
}

/// The fence is longer than any that the user's text could hold.
fn block(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

fn rest(analysis: &Analysis, offset: u32) -> Option<(Span, String)> {
    let report = analysis.report();
    let rest = report
        .index
        .rests
        .iter()
        .find(|rest| touches(rest.span, offset) && !rest.values.is_empty())?;
    let mut lines = rest.values.iter().map(|(state, value)| {
        format!("rest = {} at {}", Term::from(value), Term::state(report.log.space(), *state))
    });
    Some((rest.span, block("text", &lines.join("\n"))))
}

fn builtin(analysis: &Analysis, offset: u32) -> Option<(Span, String)> {
    let &(span, name) =
        analysis.report().index.builtins.iter().find(|(span, _)| touches(*span, offset))?;
    let builtin = Builtin::named(name)?;
    Some((span, format!("{}\n{}", block("chain", builtin.signature), builtin.manual)))
}

fn name(analysis: &Analysis, offset: u32) -> Option<(Span, String)> {
    let (symbol, span) = analysis.symbol_at(offset)?;
    let report = analysis.report();
    if symbol.kind == SymbolKind::State
        && let Some(state) = states::describe(report, &Value::Name(symbol.name.as_str().into()))
    {
        return Some((span, block("text", &state)));
    }
    let statement = analysis.statement_at(symbol.definition.start)?;
    // A name of a rule or program is shown on the line that first gives it a value.
    let start = report.source[..symbol.definition.start as usize].rfind(['\n', '\r']);
    let start = start.filter(|_| symbol.kind == SymbolKind::Local).unwrap_or(0) as u32;
    let shown = Span { start: start.max(statement.span.start), ..statement.span };
    let mut text = block("chain", &analysis.headline(shown));
    if let Some(node) = symbol.node {
        let steps = Explainer::new(&report.log, Detail::Normal).declaration(node, None);
        text += &block("text", &render::derivation_text(&steps));
    } else if symbol.kind == SymbolKind::StateVariable {
        text.extend(states::countable_rows(report).map(|rows| block("text", &rows)));
    }
    Some((span, text))
}

fn written_state(analysis: &Analysis, offset: u32) -> Option<(Span, String)> {
    let (span, state) = states::written_at(analysis, offset)?;
    Some((span, block("text", &states::describe(analysis.report(), &state)?)))
}

/// Anywhere on a claim or a `show` that is not a name.
fn derivation(analysis: &Analysis, offset: u32) -> Option<(Span, String)> {
    let report = analysis.report();
    let item =
        report.items.iter().find(|item| item.span.is_some_and(|span| touches(span, offset)))?;
    let mut explainer = Explainer::new(&report.log, Detail::Normal);
    let derivation = match &item.kind {
        ItemKind::Claim(claim) => explainer.claim(claim.node, &claim.written, &claim.decision),
        ItemKind::Show(show) => explainer.show(show.node, show.name.as_deref(), &show.written),
        _ => return None,
    };
    Some((item.span?, block("text", &render::derivation_text(&derivation))))
}
