//! Types into the language server, and waits for the diagnostics of each keystroke.

use crate::process::{self, Usage};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};

const URI: &str = "file:///job.chain";

pub fn run(file: &Path, keystrokes: usize) -> io::Result<Usage> {
    let spec = std::fs::read_to_string(file)?;
    let mut command = Command::new(process::binary());
    command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped());
    process::measure(&mut command, |server| {
        let to = &mut BufWriter::new(server.stdin.take().expect("it is piped"));
        let from = &mut BufReader::new(server.stdout.take().expect("it is piped"));
        ask(to, from, "initialize", json!({ "capabilities": {} }))?;
        tell(to, "initialized", json!({}))?;
        let document = json!({ "uri": URI, "languageId": "chain", "version": 0, "text": spec });
        tell(to, "textDocument/didOpen", json!({ "textDocument": document }))?;
        for version in 1..=keystrokes {
            let edit = json!({
                "textDocument": { "uri": URI, "version": version },
                "contentChanges": [{ "text": format!("{spec}# {version}") }],
            });
            tell(to, "textDocument/didChange", edit)?;
            wait_for(
                from,
                |message| matches!(message, Message::Notification(news) if news.params["version"] == version),
            )?;
        }
        ask(to, from, "shutdown", Value::Null)?;
        tell(to, "exit", Value::Null)
    })
}

fn tell(to: &mut impl Write, method: &str, params: Value) -> io::Result<()> {
    Message::from(Notification::new(method.into(), params)).write(to)
}

fn ask(
    to: &mut impl Write,
    from: &mut impl BufRead,
    method: &str,
    params: Value,
) -> io::Result<()> {
    Message::from(Request::new(method.to_owned().into(), method.into(), params)).write(to)?;
    wait_for(from, |message| matches!(message, Message::Response(_)))
}

fn wait_for(from: &mut impl BufRead, wanted: impl Fn(&Message) -> bool) -> io::Result<()> {
    while !wanted(&Message::read(from)?.ok_or(io::ErrorKind::UnexpectedEof)?) {}
    Ok(())
}
