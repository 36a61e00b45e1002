//! Hover: a state's row and mass, a value, a derivation, or a built-in's manual entry.
//!
//! Mathematics is set as plain text in a code block, which every editor can show.

use super::analysis::Analysis;
use super::text::touches;
use crate::chain::{State, Value};
use crate::derivation::Term;
use crate::diagnostic::Span;
use crate::eval::Builtin;
use crate::explain::{Detail, Explainer};
use crate::limits::Budget;
use crate::number::Scalar;
use crate::proof::Node;
use crate::render;
use crate::report::{ItemKind, Report, SymbolKind};
use crate::syntax::{DistributionBody, Expr, ExprKind, KernelBody, Rule, StatementKind, States};
use itertools::Itertools;
use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, TextDocumentPositionParams};

/// The most entries of a row that are listed.
const MOST_ENTRIES: usize = 12;

pub(super) fn hover(analysis: &Analysis, cursor: TextDocumentPositionParams) -> Option<Hover> {
    let offset = analysis.text.offset(cursor.position);
    let sources = [rest, builtin, written_state, name, derivation];
    let (span, text) = sources.iter().find_map(|describe| describe(analysis, offset))?;
    Some(Hover {
        contents: HoverContents::Markup(markdown(text)),
        range: Some(analysis.text.range(span)),
    })
}

pub(super) fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

/// The fence is longer than any that the user's text could hold.
fn block(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

fn rest(analysis: &Analysis, offset: u32) -> Option<(Span, String)> {
    let report = &analysis.report;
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
        analysis.report.index.builtins.iter().find(|(span, _)| touches(*span, offset))?;
    let builtin = Builtin::named(name)?;
    Some((span, format!("{}\n{}", block("chain", builtin.signature), builtin.manual)))
}

fn name(analysis: &Analysis, offset: u32) -> Option<(Span, String)> {
    let (symbol, span) = analysis.symbol_at(offset)?;
    let report = &analysis.report;
    if symbol.kind == SymbolKind::State
        && let Some(state) = report.log.space().state(&Value::Name(symbol.name.as_str().into()))
    {
        return Some((span, describe_state(report, state)));
    }
    let statement = analysis.statement_at(symbol.definition.start)?;
    let mut text = block("chain", &analysis.headline(statement));
    if let Some(node) = symbol.node {
        let steps = Explainer::new(&report.log, Detail::Normal).declaration(node, None);
        text += &block("text", &render::derivation_text(&steps));
    }
    Some((span, text))
}

/// A state that is written out, such as `3` or `(0, 1)`, where only a state can stand.
fn written_state(analysis: &Analysis, offset: u32) -> Option<(Span, String)> {
    let is_here = |expr: &&Expr| touches(expr.span, offset);
    let expr = match &analysis.statement_at(offset)?.kind {
        StatementKind::States(States::List(states)) => states.iter().find(is_here)?.clone(),
        StatementKind::Kernel(kernel) => {
            let KernelBody::Rules(rules) = &kernel.body else { return None };
            let rule = rules.iter().find_map(|rule| match rule {
                Rule::Plain(plain) => [plain.from, plain.to]
                    .iter()
                    .any(|state| touches(state.span, offset))
                    .then(|| plain.to_rule(&analysis.text.source)),
                Rule::General(rule) => touches(rule.span, offset).then(|| (**rule).clone()),
            })?;
            rule.moves.iter().map(|step| &step.to).chain([&rule.from]).find(is_here)?.clone()
        }
        StatementKind::Target(masses) | StatementKind::Dist(masses) => {
            let DistributionBody::Table(entries) = &masses.body else { return None };
            entries.iter().map(|(state, _)| state).find(is_here)?.clone()
        }
        _ => return None,
    };
    let state = analysis.report.log.space().state(&literal(analysis, &expr)?)?;
    Some((expr.span, describe_state(&analysis.report, state)))
}

fn literal(analysis: &Analysis, expr: &Expr) -> Option<Value> {
    Some(match &expr.ungrouped().kind {
        ExprKind::Number(number) => Value::Number(number.value(&Budget::default()).ok()?),
        ExprKind::Negate(inner) => {
            Value::Number(&Scalar::ZERO - literal(analysis, inner)?.as_number()?)
        }
        ExprKind::Sequence(items) => Value::Sequence(
            items.iter().map(|item| literal(analysis, item)).collect::<Option<_>>()?,
        ),
        ExprKind::Name(name) | ExprKind::Quoted(name) => {
            analysis
                .symbol_at(expr.ungrouped().span.start)
                .filter(|(symbol, _)| symbol.kind == SymbolKind::State)?;
            Value::Name((**name).into())
        }
        _ => return None,
    })
}

/// Its row in each kernel, and its mass in each distribution.
fn describe_state(report: &Report, state: State) -> String {
    let label = |state| Term::state(report.log.space(), state);
    let describe = |name: &str, node: Node| match report.log.fact(node).ok()?.value() {
        Value::Vector(masses) => {
            Some(format!("{name}({}) = {}", label(state), Term::from(masses.get(state))))
        }
        Value::Matrix(kernel) => {
            let row = kernel.row(state);
            let more = row.len().saturating_sub(MOST_ENTRIES);
            let moves =
                row.take(MOST_ENTRIES).map(|(to, p)| format!("{}: {}", label(to), Term::from(p)));
            let moves = moves.chain((more > 0).then(|| format!("and {more} more"))).join(", ");
            Some(format!("{name}: {} → {moves}", label(state)))
        }
        _ => None,
    };
    let chains = report
        .index
        .symbols
        .iter()
        .filter(|symbol| matches!(symbol.kind, SymbolKind::Kernel | SymbolKind::Distribution));
    let lines = chains.filter_map(|symbol| describe(&symbol.name, symbol.node?));
    block("text", &std::iter::once(format!("state {}", label(state))).chain(lines).join("\n"))
}

/// Anywhere on a claim or a `show` that is not a name.
fn derivation(analysis: &Analysis, offset: u32) -> Option<(Span, String)> {
    let report = &analysis.report;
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
