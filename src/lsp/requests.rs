//! The requests that the server answers, and what it tells the editor about them.

use super::document::{Depth, Snapshot};
use super::wire;
use crate::Span;
use itertools::Itertools;
use lsp_server::ErrorCode;
use lsp_types::TextDocumentSyncKind;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub(super) type Outcome<T = Value> = Result<T, (ErrorCode, String)>;
pub(super) type Answer = fn(&Snapshot, &Value) -> Outcome;

pub(super) fn capabilities() -> Value {
    json!({
        "textDocumentSync": TextDocumentSyncKind::INCREMENTAL,
        "hoverProvider": true,
        "completionProvider": {},
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "semanticTokensProvider": { "legend": wire::legend(), "full": true },
        "codeActionProvider": true,
        "inlayHintProvider": true,
    })
}

/// The least analysis that will do for a method, and how to answer it.
pub(super) fn route(method: &str) -> Option<(Depth, Answer)> {
    Some(match method.strip_prefix("textDocument/")? {
        "inlayHint" => (Depth::Full, hints),
        "rename" => (Depth::Full, rename),
        "codeAction" => (Depth::Names, fixes),
        "hover" => (Depth::Names, hover),
        "completion" => (Depth::Names, complete),
        "definition" => (Depth::Names, definition),
        "references" => (Depth::Names, references),
        "prepareRename" => (Depth::Names, renamable),
        "documentSymbol" => {
            (Depth::Names, |file, _| Ok(wire::outline(file, &file.analysis.outline())))
        }
        "semanticTokens/full" => (Depth::Names, |file, _| Ok(wire::tokens(file))),
        "formatting" => (Depth::Names, format),
        _ => return None,
    })
}

pub(super) fn field<T: DeserializeOwned>(params: &Value, path: &str) -> Outcome<T> {
    T::deserialize(params.pointer(path).unwrap_or(&Value::Null))
        .map_err(|error| (ErrorCode::InvalidParams, format!("{path}: {error}")))
}

fn cursor(file: &Snapshot, params: &Value) -> Outcome<u32> {
    field(params, "/position").map(|position| file.text.offset(position))
}

fn hints(file: &Snapshot, params: &Value) -> Outcome {
    let hint = |(at, label)| json!({ "position": file.text.position(at), "label": label, "paddingLeft": true });
    Ok(file
        .analysis
        .hints(file.text.span(field(params, "/range")?))
        .into_iter()
        .map(hint)
        .collect())
}

fn fixes(file: &Snapshot, params: &Value) -> Outcome {
    let diagnostics = file.analysis.diagnostics_in(file.text.span(field(params, "/range")?));
    let fixes = diagnostics.flat_map(|found| found.fixes.iter().map(move |fix| (found, fix)));
    let action = |(found, fix): (_, &crate::Fix)| {
        json!({
            "title": fix.title,
            "kind": "quickfix",
            "diagnostics": [wire::diagnostic(file, found)],
            "edit": wire::edit(file, &fix.edits),
            "isPreferred": found.fixes.len() == 1,
        })
    };
    Ok(fixes.map(action).collect())
}

fn hover(file: &Snapshot, params: &Value) -> Outcome {
    let hover = |(span, text): (_, String)| json!({ "contents": wire::markdown(&text), "range": file.text.range(span) });
    Ok(file.analysis.hover(cursor(file, params)?).map(hover).into())
}

fn complete(file: &Snapshot, params: &Value) -> Outcome {
    let found = file.analysis.complete(cursor(file, params)?);
    let items = found.items.into_iter().map(wire::completion).collect_vec();
    Ok(json!({ "isIncomplete": found.is_incomplete, "items": items }))
}

fn definition(file: &Snapshot, params: &Value) -> Outcome {
    let first = file.analysis.occurrences(cursor(file, params)?).and_then(|mut all| all.next());
    Ok(first.map(|span| wire::location(file, span)).into())
}

fn references(file: &Snapshot, params: &Value) -> Outcome {
    let skipped = usize::from(!field::<bool>(params, "/context/includeDeclaration")?);
    let Some(spans) = file.analysis.occurrences(cursor(file, params)?) else {
        return Ok(Value::Null);
    };
    Ok(spans.skip(skipped).sorted().map(|span| wire::location(file, span)).collect())
}

fn renamable(file: &Snapshot, params: &Value) -> Outcome {
    let name = |(span, name)| json!({ "range": file.text.range(span), "placeholder": name });
    Ok(file.analysis.name_at(cursor(file, params)?).map(name).into())
}

fn rename(file: &Snapshot, params: &Value) -> Outcome {
    let edits = file.analysis.rename(cursor(file, params)?, &field::<String>(params, "/newName")?);
    Ok(wire::edit(file, &edits.map_err(|reason| (ErrorCode::RequestFailed, reason))?))
}

/// No edit if the text is tidy already, or does not parse.
fn format(Snapshot { text, .. }: &Snapshot, _: &Value) -> Outcome {
    let formatted = crate::format(text.source()).ok().filter(|new| new != text.source());
    Ok(formatted
        .iter()
        .map(|new| json!(text.edit(Span::new(0, text.source().len()), new)))
        .collect())
}
