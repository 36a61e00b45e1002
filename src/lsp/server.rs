//! The main loop: keeps the documents, and holds each request until it can be answered.

use super::analysis::Depth;
use super::document::{Document, Finished, in_background};
use super::text::Text;
use super::{address, findings, requests};
use crossbeam_channel::{Sender, at, never, select, unbounded};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{self as kinds, Notification as Kind};
use lsp_types::{NumberOrString, PublishDiagnosticsParams};
use std::collections::HashMap;
use std::io;

struct Server {
    connection: Connection,
    /// By the text of their addresses.
    documents: HashMap<String, Document>,
    waiting: Vec<Waiting>,
    /// Answers come back through the loop, so that no thread keeps the connection open.
    answers: Sender<Response>,
}

struct Waiting {
    request: Request,
    uri: String,
    needs: Depth,
    answer: requests::Answer,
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
                Ok(Message::Request(request)) => server.request(request),
                Ok(Message::Notification(notification)) => server.notice(notification),
                Ok(Message::Response(_)) => {}
                Err(_) => return Err(io::Error::other("the editor left without a shutdown request")),
            },
            recv(finished) -> check => check.into_iter().for_each(|check| server.finish(check)),
            recv(answered) -> answer => answer.into_iter().for_each(|answer| server.send(answer)),
            recv(deadline.map_or_else(never, at)) -> _ => {}
        }
        server.documents.values_mut().for_each(|document| document.start_checks(&done));
        server.answer_waiting();
    }
}

fn params<K: Kind>(notification: &Notification) -> Option<K::Params> {
    let is_kind = notification.method == K::METHOD;
    is_kind.then(|| serde::Deserialize::deserialize(&notification.params).ok())?
}

impl Server {
    /// A closed connection is noticed where messages are received.
    fn send(&self, message: impl Into<Message>) {
        let _ = self.connection.sender.send(message.into());
    }

    fn refuse(&self, id: RequestId, code: ErrorCode, reason: &str) {
        self.send(Response::new_err(id, code as i32, reason.to_owned()));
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

    fn publish(&self, uri: &str, diagnostics: Vec<lsp_types::Diagnostic>, version: Option<i32>) {
        let params = PublishDiagnosticsParams { uri: address::stand_in(), diagnostics, version };
        let mut notification = Notification::new(kinds::PublishDiagnostics::METHOD.into(), params);
        address::restore(&mut notification.params, uri);
        self.send(notification);
    }

    fn request(&mut self, mut request: Request) {
        let Some((needs, answer)) = requests::route(&request.method) else {
            return self.refuse(request.id, ErrorCode::MethodNotFound, "no such method");
        };
        let uri = address::take(&mut request.params);
        self.waiting.push(Waiting { request, uri, needs, answer });
    }

    fn notice(&mut self, mut notification: Notification) {
        let uri = &address::take(&mut notification.params);
        let notification = &notification;
        if let Some(opened) = params::<kinds::DidOpenTextDocument>(notification) {
            let item = opened.text_document;
            let document = Document::new(uri.clone(), item.version, Text::new(item.text));
            self.documents.insert(uri.clone(), document);
        } else if let Some(changed) = params::<kinds::DidChangeTextDocument>(notification) {
            self.drop_waiting(ErrorCode::ContentModified, |waiting| waiting.uri == *uri);
            let Some(document) = self.documents.get_mut(uri) else { return };
            for change in changed.content_changes {
                document.replace(changed.text_document.version, document.text.changed(change));
            }
        } else if notification.method == kinds::DidCloseTextDocument::METHOD {
            self.documents.remove(uri);
            self.publish(uri, Vec::new(), None);
        } else if let Some(cancelled) = params::<kinds::Cancel>(notification) {
            let id = match cancelled.id {
                NumberOrString::Number(number) => RequestId::from(number),
                NumberOrString::String(text) => RequestId::from(text),
            };
            self.drop_waiting(ErrorCode::RequestCanceled, |waiting| waiting.request.id == id);
        }
    }

    fn drop_waiting(&mut self, code: ErrorCode, is_dropped: impl Fn(&Waiting) -> bool) {
        let dropped: Vec<_> = self.waiting.extract_if(.., |waiting| is_dropped(waiting)).collect();
        for waiting in dropped {
            self.refuse(waiting.request.id, code, "no longer wanted");
        }
    }

    fn finish(&mut self, check: Finished) {
        let uri = check.uri.clone();
        let Some(document) = self.documents.get_mut(uri.as_str()) else { return };
        if !document.finish(check) {
            return;
        }
        let diagnostics = match &document.analysis {
            Some(analysis) if !document.has_failed => findings::diagnostics(analysis),
            _ => vec![lsp_types::Diagnostic::new_simple(Default::default(), FAILED.to_owned())],
        };
        let version = document.version;
        self.publish(&uri, diagnostics, Some(version));
    }

    fn answer_waiting(&mut self) {
        for waiting in std::mem::take(&mut self.waiting) {
            let Some(document) = self.documents.get(&waiting.uri) else {
                self.refuse(
                    waiting.request.id,
                    ErrorCode::InvalidParams,
                    "no such document is open",
                );
                continue;
            };
            match document.analysis.clone().filter(|analysis| analysis.depth >= waiting.needs) {
                Some(analysis) => {
                    let (Request { id, params, .. }, answers) =
                        (waiting.request, self.answers.clone());
                    let reply = move |result| drop(answers.send(response(id, result)));
                    let answer = move || {
                        let mut answer = (waiting.answer)(&analysis, params)?;
                        address::restore(&mut answer, &waiting.uri);
                        Ok(answer)
                    };
                    in_background(answer, reply);
                }
                None if document.has_failed => {
                    self.refuse(waiting.request.id, ErrorCode::InternalError, FAILED);
                }
                None => self.waiting.push(waiting),
            }
        }
    }
}

const FAILED: &str = "chaincheck failed on this text; that is a fault of chaincheck";

fn response(id: RequestId, result: Option<requests::Outcome>) -> Response {
    match result {
        Some(Ok(value)) => Response::new_ok(id, value),
        Some(Err((code, reason))) => Response::new_err(id, code as i32, reason),
        None => Response::new_err(id, ErrorCode::InternalError as i32, FAILED.to_owned()),
    }
}
