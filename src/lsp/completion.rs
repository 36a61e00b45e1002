//! Completion: keywords where a statement starts, and elsewhere the names in scope.

use super::analysis::Analysis;
use super::hover::markdown;
use super::text::touches;
use crate::diagnostic::Span;
use crate::eval::BUILTINS;
use crate::report::{Symbol, SymbolKind};
use crate::syntax::{self, Class, Keyword, RESERVED_WORDS};
use itertools::Itertools;
use lsp_types::*;

/// A longer list is cut, and the editor asks again as more is typed.
const MOST_NAMES: usize = 500;

pub(super) fn complete(analysis: &Analysis, cursor: TextDocumentPositionParams) -> CompletionList {
    let offset = analysis.text.offset(cursor.position);
    let line = analysis.text.line_before(offset);
    let before_word = line.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
    let word = Span { start: offset - (line.len() - before_word.len()) as u32, end: offset };
    if is_in_text(line) {
        return CompletionList::default();
    }
    if analysis
        .statement_at(offset)
        .map_or(before_word.trim().is_empty(), |s| s.span.start >= word.start)
    {
        let items = Keyword::ALL.iter().map(|(_, word)| item(word, CompletionItemKind::KEYWORD, 0));
        return CompletionList { is_incomplete: false, items: items.collect() };
    }
    let visible =
        analysis.report.index.symbols.iter().filter(|symbol| is_visible(analysis, symbol, word));
    let mut names: Vec<_> = visible.collect();
    let is_incomplete = names.len() > MOST_NAMES;
    if is_incomplete {
        names.retain(|symbol| symbol.name.starts_with(&line[before_word.len()..]));
        names.truncate(MOST_NAMES);
    }
    let unhidden =
        BUILTINS.iter().filter(|builtin| names.iter().all(|name| name.name != builtin.name));
    let builtins = unhidden.map(|builtin| CompletionItem {
        detail: Some(builtin.signature.to_owned()),
        documentation: Some(Documentation::MarkupContent(markdown(builtin.manual.to_owned()))),
        ..item(builtin.name, CompletionItemKind::FUNCTION, 1)
    });
    let words = RESERVED_WORDS.iter().map(|word| item(word, CompletionItemKind::KEYWORD, 2));
    let declared = names.iter().rev().unique_by(|symbol| &symbol.name).map(|symbol| name(symbol));
    CompletionList { is_incomplete, items: declared.chain(builtins).chain(words).collect() }
}

/// Whether a line so far ends in a comment or prose, outside any `` `=EXPR` ``.
fn is_in_text(line: &str) -> bool {
    let last = syntax::highlight(line, &Default::default()).last();
    let in_value = line.rsplit_once('`').is_some_and(|(_, code)| code.starts_with('='));
    matches!(last, Some((_, Class::Comment))) && !in_value
}

/// A loop's variable is used before it is declared, so it counts throughout its statement.
fn is_visible(analysis: &Analysis, symbol: &Symbol, word: Span) -> bool {
    match symbol.kind {
        SymbolKind::Local => analysis.statement_at(word.end).is_some_and(|statement| {
            touches(statement.span, symbol.definition.start)
                && symbol.definition.start != word.start
        }),
        _ => symbol.definition.end <= word.start,
    }
}

fn name(symbol: &Symbol) -> CompletionItem {
    let kind = match symbol.kind {
        SymbolKind::State => CompletionItemKind::ENUM_MEMBER,
        SymbolKind::Kernel => CompletionItemKind::CLASS,
        SymbolKind::Distribution => CompletionItemKind::STRUCT,
        SymbolKind::Constant => CompletionItemKind::CONSTANT,
        SymbolKind::Function => CompletionItemKind::FUNCTION,
        SymbolKind::Param => CompletionItemKind::TYPE_PARAMETER,
        SymbolKind::StateVariable | SymbolKind::Local => CompletionItemKind::VARIABLE,
    };
    CompletionItem {
        insert_text: Some(syntax::spell_state(&symbol.name)),
        ..item(&symbol.name, kind, 0)
    }
}

/// Items of a lower rank come first.
fn item(label: &str, kind: CompletionItemKind, rank: u8) -> CompletionItem {
    let sort_text = Some(format!("{rank}{label}"));
    CompletionItem { label: label.to_owned(), kind: Some(kind), sort_text, ..Default::default() }
}
