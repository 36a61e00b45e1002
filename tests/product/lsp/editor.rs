//! A small client that has one document open.

use lsp_server::{Message, Notification, Request, Response, ResponseError};
use serde_json::{Value, json};
use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

/// Not a valid URI, but as editors send it.
pub const URI: &str = "file:///week [1]/é|^%.chain";

pub struct Editor {
    pub server: Child,
    output: BufReader<ChildStdout>,
    pub text: String,
    last_id: i32,
    /// The names of the semantic colours.
    pub legend: Value,
    /// The parameters of each `publishDiagnostics` so far.
    pub published: Vec<Value>,
}

impl Editor {
    pub fn open(text: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_chaincheck"));
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self {
            server,
            output,
            text: text.to_owned(),
            last_id: 0,
            legend: Value::Null,
            published: Vec::new(),
        };
        let welcome = editor.ask("initialize", json!({ "capabilities": {} })).unwrap();
        editor.legend =
            welcome["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"].clone();
        editor.notify("initialized", json!({}));
        let document = json!({ "uri": URI, "languageId": "chain", "version": 0, "text": text });
        editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
        editor
    }

    /// Opens the text and waits for its full check.
    pub fn checked(text: &str) -> Self {
        let mut editor = Self::open(text);
        editor.hints();
        editor
    }

    fn write(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(Notification::new(method.to_owned(), params).into());
    }

    /// Sends a request, and gives its id.
    pub fn send(&mut self, method: &str, params: Value) -> i32 {
        self.last_id += 1;
        self.write(Request::new(self.last_id.into(), method.to_owned(), params).into());
        self.last_id
    }

    pub fn response(&mut self) -> Response {
        loop {
            match Message::read(&mut self.output).unwrap().expect("the server is running") {
                Message::Response(response) => return response,
                Message::Notification(notification) => self.published.push(notification.params),
                Message::Request(request) => panic!("{request:?}"),
            }
        }
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let id = self.send(method, params);
        let response = self.response();
        assert_eq!(response.id, id.into());
        response.response_result
    }

    /// A request about the document.
    pub fn about(&mut self, method: &str, mut params: Value) -> Result<Value, ResponseError> {
        params["textDocument"] = json!({ "uri": URI });
        self.ask(&format!("textDocument/{method}"), params)
    }

    /// A request with the cursor at the `|` of `place`, a piece of the text.
    pub fn at(&mut self, method: &str, place: &str) -> Value {
        self.about(method, json!({ "position": self.position(place) })).unwrap()
    }

    pub fn position(&self, place: &str) -> Value {
        let start = self.text.find(&place.replace('|', "")).expect(place);
        let before = &self.text[..start + place.find('|').unwrap()];
        let line = before.rsplit('\n').next().unwrap();
        json!({ "line": before.matches('\n').count(), "character": line.encode_utf16().count() })
    }

    fn offset(&self, position: &Value) -> usize {
        let number = |key| position[key].as_u64().unwrap() as usize;
        let start: usize = self.text.split_inclusive('\n').take(number("line")).map(str::len).sum();
        let units: Vec<_> = self.text[start..].encode_utf16().take(number("character")).collect();
        start + String::from_utf16(&units).unwrap().len()
    }

    pub fn slice(&self, range: &Value) -> &str {
        &self.text[self.offset(&range["start"])..self.offset(&range["end"])]
    }

    /// Makes edits that are in order, and tells the server of each.
    pub fn apply(&mut self, edits: &Value) {
        let mut changes = Vec::new();
        for edit in list(edits).iter().rev() {
            let range = self.offset(&edit["range"]["start"])..self.offset(&edit["range"]["end"]);
            self.text.replace_range(range, text(&edit["newText"]));
            changes.push(json!({ "range": edit["range"], "text": edit["newText"] }));
        }
        let document = json!({ "uri": URI, "version": self.last_id });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
    }

    pub fn type_at(&mut self, place: &str, typed: &str) {
        let position = self.position(place);
        self.apply(&json!([{ "range": { "start": position, "end": position }, "newText": typed }]));
    }

    /// Each hint as `LINE: LABEL`. They come only after the full check.
    pub fn hints(&mut self) -> Vec<String> {
        let hints = self.about("inlayHint", json!({ "range": everything() })).unwrap();
        list(&hints)
            .iter()
            .map(|hint| format!("{}: {}", hint["position"]["line"], text(&hint["label"])))
            .collect()
    }

    pub fn diagnostics(&mut self) -> Vec<Value> {
        self.hints();
        list(&self.published.last().unwrap()["diagnostics"]).to_vec()
    }
}

impl Drop for Editor {
    /// A server that has been waited for has no input left.
    fn drop(&mut self) {
        let Some(mut input) = self.server.stdin.take() else { return };
        let shutdown = Message::from(Request::new(0.into(), "shutdown".to_owned(), Value::Null));
        let exit = Message::from(Notification::new("exit".to_owned(), Value::Null));
        let _ = shutdown.write(&mut input).and_then(|()| exit.write(&mut input));
        drop(input);
        self.server.wait().unwrap();
    }
}

pub fn everything() -> Value {
    json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 1_000_000, "character": 0 } })
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}
