//! Heavy files, stale work, odd messages, and starting and stopping.

use crate::lsp::editor::{Editor, URI, everything, list};
use lsp_server::ErrorCode;
use serde_json::{Value, json};

const HEAVY: &str = "let n = 10^6\nshow sum(sum(i mod j for j in 1..n) for i in 1..n)\n";

fn ask_for_hints(editor: &mut Editor) -> i32 {
    editor.send(
        "textDocument/inlayHint",
        json!({ "textDocument": { "uri": URI }, "range": everything() }),
    )
}

#[track_caller]
fn assert_refused(editor: &mut Editor, id: i32, code: ErrorCode) {
    let response = editor.response();
    assert_eq!((response.id, response.response_result.unwrap_err().code), (id.into(), code as i32));
}

#[test]
fn a_heavy_file_blocks_nothing_and_an_edit_cancels_it() {
    let mut editor = Editor::open(&format!("{HEAVY}check 2n"));
    let hints = ask_for_hints(&mut editor);
    assert_eq!(editor.at("definition", "1..|n")["range"]["start"], editor.position("let |n"));
    assert_eq!(editor.published[0]["diagnostics"][0]["code"], "missing-times");
    editor.notify("$/cancelRequest", json!({ "id": hints }));
    assert_refused(&mut editor, hints, ErrorCode::RequestCanceled);

    let hints = ask_for_hints(&mut editor);
    editor.type_at("10^|6", "0 * ");
    assert_refused(&mut editor, hints, ErrorCode::ContentModified);
    assert_eq!(editor.hints(), ["1: = 44"]);
}

#[test]
fn every_prefix_of_a_spec_gets_answers() {
    let spec = "states x in 0..1, y in {a, \"é😀\"}\nkernel K {\n  (x, y) -> (u, y): 1/2 for u in 0..1\n}\nshow K^2 # π";
    let mut editor = Editor::checked("");
    for character in spec.chars() {
        editor.type_at(&format!("{}|", editor.text), &character.to_string());
        let end = editor.position(&format!("{}|", editor.text));
        for method in ["hover", "completion", "definition", "semanticTokens/full", "documentSymbol"]
        {
            editor.about(method, json!({ "position": end })).unwrap();
        }
    }
    assert_eq!(editor.hints().len(), 1);
}

#[test]
fn odd_messages_are_refused_and_the_server_goes_on() {
    let mut editor = Editor::checked("check 1 < 2");
    let code = |result: Result<Value, lsp_server::ResponseError>| result.unwrap_err().code;
    assert_eq!(code(editor.about("nothing", json!({}))), ErrorCode::MethodNotFound as i32);
    assert_eq!(code(editor.about("hover", json!({}))), ErrorCode::InvalidParams as i32);
    assert_eq!(
        code(editor.ask("textDocument/hover", json!(null))),
        ErrorCode::InvalidParams as i32
    );
    editor.notify("textDocument/didChange", json!({ "textDocument": 1 }));
    let far = json!({ "position": { "line": 7, "character": 99 } });
    assert!(editor.about("definition", far).unwrap().is_null());
    let document = json!({ "uri": URI, "version": 9 });
    let whole =
        json!({ "textDocument": document, "contentChanges": [{ "text": "\r\rrefute 2 < 1" }] });
    editor.notify("textDocument/didChange", whole);
    assert_eq!(editor.hints(), ["2: ✓ refuted"]);
}

#[test]
fn closing_clears_the_diagnostics_and_exit_is_clean() {
    let mut editor = Editor::checked("check 2 < 1");
    assert_eq!(editor.diagnostics().len(), 1);
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": URI } }));
    editor.ask("shutdown", Value::Null).unwrap();
    assert!(list(&editor.published.last().unwrap()["diagnostics"]).is_empty());
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn an_address_comes_back_as_it_was_sent() {
    let mut editor = Editor::checked("let n = 1\nlet n = 2\ncheck 2n > n");
    let diagnostics = editor.diagnostics();
    assert_eq!(editor.published.last().unwrap()["uri"], URI);
    assert_eq!(diagnostics[0]["relatedInformation"][0]["location"]["uri"], URI);
    let params = json!({ "range": everything(), "context": { "diagnostics": diagnostics } });
    assert!(editor.about("codeAction", params).unwrap()[0]["edit"]["changes"][URI].is_array());
    assert_eq!(editor.at("definition", "let |n")["uri"], URI);
}

#[test]
fn messages_after_shutdown_are_refused_or_dropped() {
    let mut editor = Editor::checked("check 1 < 2");
    editor.ask("shutdown", Value::Null).unwrap();
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": URI } }));
    let hints = ask_for_hints(&mut editor);
    assert_refused(&mut editor, hints, ErrorCode::InvalidRequest);
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}
