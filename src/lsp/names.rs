//! Going to a declaration, finding and renaming uses, and the outline.

use super::analysis::{Analysis, occurrences};
use crate::diagnostic::Span;
use crate::report;
use crate::syntax::{self, Name, Statement, StatementKind};
use itertools::Itertools;
use lsp_types::*;

fn symbol<'a>(
    analysis: &'a Analysis,
    cursor: &TextDocumentPositionParams,
) -> Option<(&'a report::Symbol, Span)> {
    analysis.symbol_at(analysis.text.offset(cursor.position))
}

fn location(analysis: &Analysis, span: Span) -> Location {
    Location::new(analysis.uri.clone(), analysis.text.range(span))
}

pub(super) fn definition(
    analysis: &Analysis,
    cursor: TextDocumentPositionParams,
) -> Option<Location> {
    Some(location(analysis, symbol(analysis, &cursor)?.0.definition))
}

pub(super) fn references(analysis: &Analysis, params: ReferenceParams) -> Option<Vec<Location>> {
    let (symbol, _) = symbol(analysis, &params.text_document_position)?;
    let spans = occurrences(symbol).skip(usize::from(!params.context.include_declaration));
    Some(spans.sorted().dedup().map(|span| location(analysis, span)).collect())
}

pub(super) fn renamable(
    analysis: &Analysis,
    cursor: TextDocumentPositionParams,
) -> Option<PrepareRenameResponse> {
    let (symbol, span) = symbol(analysis, &cursor)?;
    let (range, placeholder) = (analysis.text.range(span), symbol.name.clone());
    Some(PrepareRenameResponse::RangeWithPlaceholder { range, placeholder })
}

/// Refuses whatever could miss a use, or make a name stand for something else.
pub(super) fn rename(analysis: &Analysis, params: RenameParams) -> Result<WorkspaceEdit, String> {
    let (symbol, _) = symbol(analysis, &params.text_document_position)
        .ok_or("only a name that this file declares can be renamed")?;
    if analysis.report.status() == report::Status::Error {
        return Err("repair the file's errors first: they may hide uses of this name".to_owned());
    }
    let name = syntax::normal_form(params.new_name.trim());
    let is_state = symbol.kind == report::SymbolKind::State;
    let is_quotable = !name.is_empty() && !name.contains(char::is_control);
    if !(syntax::is_name(&name) || is_state && is_quotable) {
        return Err(format!("`{name}` cannot be a name"));
    }
    if is_taken(analysis, symbol, &name) {
        return Err(format!("`{name}` already means something else here"));
    }
    let spelling = syntax::spell_state(&name);
    Ok(analysis.edit(occurrences(symbol).sorted().dedup().map(|span| (span, spelling.clone()))))
}

/// A local name can clash only with what its own statement mentions.
fn is_taken(analysis: &Analysis, symbol: &report::Symbol, name: &str) -> bool {
    let statement = analysis.statement_at(symbol.definition.start);
    let scope = statement.filter(|_| symbol.kind == report::SymbolKind::Local);
    let index = &analysis.report.index;
    let others = index
        .symbols
        .iter()
        .filter(|other| other.name == name && other.definition != symbol.definition);
    let builtins =
        index.builtins.iter().filter(|(_, builtin)| *builtin == name).map(|(span, _)| *span);
    let mut spans = others.flat_map(occurrences).chain(builtins);
    spans.any(|span| scope.is_none_or(|scope| scope.span.to(span) == scope.span))
}

/// Declarations and claims, with each solution under its exercise.
pub(super) fn outline(analysis: &Analysis, _: DocumentSymbolParams) -> Vec<DocumentSymbol> {
    let mut outline: Vec<DocumentSymbol> = Vec::new();
    for entry in analysis.file.statements.iter().filter_map(|statement| entry(analysis, statement))
    {
        match outline.last_mut().filter(|last| last.children.is_some() && entry.children.is_none())
        {
            Some(exercise) => {
                exercise.range.end = entry.range.end;
                exercise.children.get_or_insert_default().push(entry);
            }
            None => outline.push(entry),
        }
    }
    outline
}

fn entry(analysis: &Analysis, statement: &Statement) -> Option<DocumentSymbol> {
    let (kind, name): (_, Option<&Name>) = match &statement.kind {
        StatementKind::Prose(_) | StatementKind::Invalid(_) => return None,
        StatementKind::Title(_) => (SymbolKind::STRING, None),
        StatementKind::Exercise(_) => (SymbolKind::NAMESPACE, None),
        StatementKind::States(_) => (SymbolKind::ENUM, None),
        StatementKind::Kernel(kernel) => (SymbolKind::CLASS, Some(&kernel.name)),
        StatementKind::Target(masses) | StatementKind::Dist(masses) => {
            (SymbolKind::ARRAY, Some(&masses.name))
        }
        StatementKind::Let(value) if value.arguments.is_empty() => {
            (SymbolKind::CONSTANT, Some(&value.name))
        }
        StatementKind::Let(function) => (SymbolKind::FUNCTION, Some(&function.name)),
        StatementKind::Param(_) => (SymbolKind::TYPE_PARAMETER, None),
        StatementKind::Assume(_) | StatementKind::Check(_) | StatementKind::Refute(_) => {
            (SymbolKind::BOOLEAN, None)
        }
        StatementKind::Show(name, _) => (SymbolKind::NUMBER, name.as_ref()),
    };
    let headline = analysis.headline(statement);
    #[expect(deprecated, reason = "the protocol's type still has the field")]
    Some(DocumentSymbol {
        name: name.map_or_else(|| headline.clone(), |name| name.text.to_string()),
        detail: name.map(|_| headline),
        kind,
        range: analysis.text.range(statement.span),
        selection_range: analysis.text.range(name.map_or(statement.span, |name| name.span)),
        children: matches!(statement.kind, StatementKind::Exercise(_)).then(Vec::new),
        tags: None,
        deprecated: None,
    })
}
