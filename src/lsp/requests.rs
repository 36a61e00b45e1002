//! The requests that the server answers, and what it tells the editor about them.

use super::analysis::{Analysis, Depth};
use super::{colours, completion, findings, hover, names};
use crate::diagnostic::Span;
use crate::syntax;
use lsp_server::ErrorCode;
use lsp_types::request::{self as kinds, Request};
use lsp_types::*;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

pub(super) type Outcome = Result<Value, (ErrorCode, String)>;
pub(super) type Answer = fn(&Analysis, Value) -> Outcome;

pub(super) fn capabilities() -> ServerCapabilities {
    let rename = RenameOptions {
        prepare_provider: Some(true),
        work_done_progress_options: Default::default(),
    };
    let colours = SemanticTokensOptions {
        legend: colours::legend(),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncKind::INCREMENTAL.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(Default::default()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(rename)),
        document_symbol_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(colours.into()),
        code_action_provider: Some(true.into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        ..Default::default()
    }
}

/// How to answer a method, and the least analysis that will do.
pub(super) fn route(method: &str) -> Option<(Depth, Answer)> {
    let answer: Answer = match method {
        kinds::InlayHintRequest::METHOD => {
            return Some((Depth::Full, |file, json| answer(file, json, findings::hints)));
        }
        kinds::Rename::METHOD => {
            return Some((Depth::Full, |file, json| attempt(file, json, names::rename)));
        }
        kinds::CodeActionRequest::METHOD => |file, json| answer(file, json, findings::fixes),
        kinds::HoverRequest::METHOD => |file, json| answer(file, json, hover::hover),
        kinds::Completion::METHOD => |file, json| answer(file, json, completion::complete),
        kinds::GotoDefinition::METHOD => |file, json| answer(file, json, names::definition),
        kinds::References::METHOD => |file, json| answer(file, json, names::references),
        kinds::PrepareRenameRequest::METHOD => |file, json| answer(file, json, names::renamable),
        kinds::DocumentSymbolRequest::METHOD => |file, json| answer(file, json, names::outline),
        kinds::SemanticTokensFullRequest::METHOD => {
            |file, json| answer(file, json, colours::tokens)
        }
        kinds::Formatting::METHOD => |file, json| answer(file, json, format),
        _ => return None,
    };
    Some((Depth::Names, answer))
}

fn answer<P: DeserializeOwned, R: Serialize>(
    analysis: &Analysis,
    params: Value,
    handle: fn(&Analysis, P) -> R,
) -> Outcome {
    attempt(analysis, params, |analysis, params| Ok(handle(analysis, params)))
}

fn attempt<P: DeserializeOwned, R: Serialize>(
    analysis: &Analysis,
    params: Value,
    handle: impl Fn(&Analysis, P) -> Result<R, String>,
) -> Outcome {
    let params = serde_json::from_value(params)
        .map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
    let result = handle(analysis, params).map_err(|reason| (ErrorCode::RequestFailed, reason))?;
    serde_json::to_value(result).map_err(|error| (ErrorCode::InternalError, error.to_string()))
}

/// No edit if the text is tidy already, or does not parse.
fn format(analysis: &Analysis, _: DocumentFormattingParams) -> Vec<TextEdit> {
    let text = &analysis.text;
    let formatted = syntax::format(&text.source).ok().filter(|formatted| *formatted != text.source);
    formatted.map(|new| text.edit(Span::new(0, text.source.len()), new)).into_iter().collect()
}
