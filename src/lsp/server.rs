//! The main loop: keeps the documents, and holds each request until it can be answered.

use super::document::{Depth, Document, Snapshot};
use super::requests::{self, Answer, field};
use super::text::Text;
use super::wire;
use crossbeam_channel::{Sender, at, never, select, unbounded};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

struct Server {
    connection: Connection,
    /// By their addresses.
    documents: HashMap<String, Document>,
    waiting: Vec<(Request, Depth, Answer)>,
    /// Answers come back through the loop, so that no thread keeps the connection open.
    answers: Sender<Response>,
}

pub(super) fn serve(connection: Connection) -> io::Result<()> {
    let ((done, finished), (answers, answered)) = (unbounded(), unbounded());
    let mut server = Server { connection, documents: HashMap::new(), waiting: Vec::new(), answers };
    loop {
        let deadline = server.documents.values().filter_map(Document::deadline).min();
        select! {
            recv(server.connection.receiver) -> message => match message {
                Ok(Message::Request(request)) if request.method == "shutdown" => {
                    server.shut_down(request.id);
                    return Ok(());
                }
                Ok(Message::Request(request)) => match requests::route(&request.method) {
                    Some((needs, answer)) => server.waiting.push((request, needs, answer)),
                    None => server.refuse(request.id, ErrorCode::MethodNotFound, "no such method"),
                },
                // A malformed notification has nobody to tell.
                Ok(Message::Notification(notification)) => drop(server.notice(&notification)),
                Ok(Message::Response(_)) => {}
                Err(_) => return Err(io::Error::other("the editor left without a shutdown request")),
            },
            recv(finished) -> check => check.into_iter().for_each(|check| server.finish(check)),
            recv(answered) -> answer => answer.into_iter().for_each(|answer| server.send(answer)),
            recv(deadline.map_or_else(never, at)) -> _ => {}
        }
        server.documents.iter_mut().for_each(|(uri, document)| document.start_checks(uri, &done));
        server.answer_waiting();
    }
}

fn address(params: &Value) -> &str {
    params["textDocument"]["uri"].as_str().unwrap_or_default()
}

impl Server {
    /// A closed connection is noticed where messages are received.
    fn send(&self, message: impl Into<Message>) {
        let _ = self.connection.sender.send(message.into());
    }

    fn refuse(&self, id: RequestId, code: ErrorCode, reason: &str) {
        self.send(Response::new_err(id, code as i32, reason.to_owned()));
    }

    fn publish(&self, params: Value) {
        self.send(Notification::new("textDocument/publishDiagnostics".into(), params));
    }

    /// Answers nothing more, until the editor says to exit or leaves.
    fn shut_down(mut self, id: RequestId) {
        self.drop_waiting(ErrorCode::RequestCanceled, |_| true);
        self.documents.clear();
        self.send(Response::new_ok(id, ()));
        for message in &self.connection.receiver {
            if let Message::Request(request) = message {
                self.refuse(request.id, ErrorCode::InvalidRequest, "the server has shut down");
            }
        }
    }

    fn notice(&mut self, Notification { method, params }: &Notification) -> requests::Outcome<()> {
        let (uri, version) = (address(params), field(params, "/textDocument/version"));
        match method.as_str() {
            "textDocument/didOpen" => {
                let text = Text::new(field(params, "/textDocument/text")?);
                self.documents.insert(uri.into(), Document::new(version?, text));
            }
            "textDocument/didChange" => {
                let (version, changes): (_, Vec<_>) = (version?, field(params, "/contentChanges")?);
                self.drop_waiting(ErrorCode::ContentModified, |it| address(&it.params) == uri);
                let Some(document) = self.documents.get_mut(uri) else { return Ok(()) };
                for change in changes {
                    document.replace(version, document.text.changed(change));
                }
            }
            "textDocument/didClose" => {
                self.documents.remove(uri);
                self.publish(json!({ "uri": uri, "diagnostics": [] }));
            }
            "$/cancelRequest" => {
                let id: RequestId = field(params, "/id")?;
                self.drop_waiting(ErrorCode::RequestCanceled, |request| request.id == id);
            }
            _ => {}
        }
        Ok(())
    }

    fn drop_waiting(&mut self, code: ErrorCode, is_dropped: impl Fn(&Request) -> bool) {
        let dropped: Vec<_> = self.waiting.extract_if(.., |it| is_dropped(&it.0)).collect();
        dropped.into_iter().for_each(|it| self.refuse(it.0.id, code, "no longer wanted"));
    }

    fn finish(&mut self, snapshot: Snapshot) {
        let Some(document) = self.documents.get_mut(&snapshot.uri) else { return };
        let (version, Some(file)) = (document.version, document.finish(snapshot)) else { return };
        let found = Value::from_iter(
            file.analysis.diagnostics().iter().map(|it| wire::diagnostic(&file, it)),
        );
        self.publish(json!({ "uri": file.uri, "diagnostics": found, "version": version }));
    }

    fn answer_waiting(&mut self) {
        for (request, needs, answer) in std::mem::take(&mut self.waiting) {
            let Some(document) = self.documents.get(address(&request.params)) else {
                self.refuse(request.id, ErrorCode::InvalidParams, "no such document is open");
                continue;
            };
            let Some(file) = document.snapshot.clone().filter(|file| file.depth >= needs) else {
                self.waiting.push((request, needs, answer));
                continue;
            };
            let answers = self.answers.clone();
            std::thread::spawn(move || drop(answers.send(respond(request, answer, &file))));
        }
    }
}

fn respond(Request { id, params, .. }: Request, answer: Answer, file: &Snapshot) -> Response {
    let failed = "chaincheck failed on this text; that is a fault of chaincheck";
    let outcome = catch_unwind(AssertUnwindSafe(|| answer(file, &params)));
    match outcome.unwrap_or_else(|_| Err((ErrorCode::InternalError, failed.into()))) {
        Ok(value) => Response::new_ok(id, value),
        Err((code, reason)) => Response::new_err(id, code as i32, reason),
    }
}
