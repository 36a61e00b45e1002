//! What the editor services find, in the protocol's terms.

use super::document::Snapshot;
use crate::editor::{Completion, Heading, Section, SymbolKind::*, Token};
use crate::{Diagnostic, Severity, Span};
use itertools::Itertools;
use lsp_types::{CompletionItem, CompletionItemKind, DiagnosticSeverity, Documentation};
use lsp_types::{MarkupContent, MarkupKind, Position, Range, SymbolKind};
use serde_json::{Value, json};

pub fn legend() -> Value {
    json!({ "tokenTypes": Token::COLOURS.map(|(_, name)| name), "tokenModifiers": ["defaultLibrary"] })
}

/// Five numbers for each token: lines and columns since the last, length, colour and modifiers.
pub fn tokens(file: &Snapshot) -> Value {
    let mut previous = Position::default();
    let encode = |(span, token): (_, Token)| {
        let (colour, modifiers) =
            (token.colour(), u32::from(matches!(token, Token::Builtin { .. })));
        let Range { start, end } = file.text.range(span);
        let last = std::mem::replace(&mut previous, start);
        let right = start.character - if start.line == last.line { last.character } else { 0 };
        [start.line - last.line, right, end.character - start.character, colour as u32, modifiers]
    };
    json!({ "data": file.analysis.tokens().into_iter().flat_map(encode).collect_vec() })
}

pub fn location(file: &Snapshot, span: Span) -> Value {
    json!({ "uri": file.uri, "range": file.text.range(span) })
}

pub fn edit(file: &Snapshot, edits: &[(Span, String)]) -> Value {
    let edits = edits.iter().map(|(span, text)| file.text.edit(*span, text)).collect_vec();
    json!({ "changes": { &file.uri: edits } })
}

pub fn markdown(text: &str) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value: text.into() }
}

pub fn diagnostic(file: &Snapshot, found: &Diagnostic) -> Value {
    let (span, label) = found.labels.first().cloned().unwrap_or_default();
    let help = found.help.as_ref().map(|help| format!("help: {help}")).unwrap_or_default();
    let parts = [&found.message, &label, &found.working, &help];
    let related = found.labels.iter().skip(1).map(|(span, label)| {
        let message = if label.is_empty() { &found.message } else { label };
        json!({ "location": location(file, *span), "message": message })
    });
    let severity = match found.severity {
        Severity::Error | Severity::Failure => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Note => DiagnosticSeverity::INFORMATION,
    };
    json!({
        "range": file.text.range(span),
        "severity": severity,
        "code": found.code,
        "source": env!("CARGO_PKG_NAME"),
        "message": parts.iter().filter(|part| !part.is_empty()).join("\n"),
        "relatedInformation": related.collect_vec(),
    })
}

pub fn completion(
    Completion { label, kind, rank, spelling, manual }: Completion,
) -> CompletionItem {
    let kind = match kind {
        Token::Declared(State) => CompletionItemKind::ENUM_MEMBER,
        Token::Declared(Kernel) => CompletionItemKind::CLASS,
        Token::Declared(Distribution) => CompletionItemKind::STRUCT,
        Token::Declared(Constant) => CompletionItemKind::CONSTANT,
        Token::Declared(Function) | Token::Builtin { .. } => CompletionItemKind::FUNCTION,
        Token::Declared(Param) => CompletionItemKind::TYPE_PARAMETER,
        Token::Declared(StateVariable | Local) => CompletionItemKind::VARIABLE,
        Token::Syntax(_) => CompletionItemKind::KEYWORD,
    };
    CompletionItem {
        sort_text: Some(format!("{rank}{label}")),
        label,
        kind: Some(kind),
        insert_text: spelling,
        detail: manual.map(|(signature, _)| signature.into()),
        documentation: manual.map(|(_, entry)| Documentation::MarkupContent(markdown(entry))),
        ..Default::default()
    }
}

pub fn outline(file: &Snapshot, headings: &[Heading]) -> Value {
    let symbol = |heading: &Heading| {
        let Heading { section, text, span, name, children } = heading;
        let kind = match section {
            Section::Title => SymbolKind::STRING,
            Section::Exercise | Section::Part => SymbolKind::NAMESPACE,
            Section::Declaration(State | StateVariable) => SymbolKind::ENUM,
            Section::Declaration(Kernel) => SymbolKind::CLASS,
            Section::Declaration(Distribution) => SymbolKind::ARRAY,
            Section::Declaration(Constant | Local) => SymbolKind::CONSTANT,
            Section::Declaration(Function) => SymbolKind::FUNCTION,
            Section::Declaration(Param) => SymbolKind::TYPE_PARAMETER,
            Section::Claim => SymbolKind::BOOLEAN,
            Section::Show => SymbolKind::NUMBER,
        };
        let whole = file.text.range(heading.extent());
        let (place, label) = name.as_ref().map_or((span, text), |(place, name)| (place, name));
        let place = file.text.range(*place);
        let mut symbol =
            json!({ "name": label, "kind": kind, "range": whole, "selectionRange": place });
        if name.is_some() {
            symbol["detail"] = json!(text);
        } else if matches!(section, Section::Exercise | Section::Part) {
            symbol["children"] = outline(file, children);
        }
        symbol
    };
    headings.iter().map(symbol).collect()
}
