//! The language server: [`crate::editor`] over the protocol.
//!
//! The main loop only routes messages. Checks and answers run on threads of their own, so a heavy
//! file never holds up typing.

mod document;
mod requests;
mod server;
mod text;
mod wire;

use lsp_server::{Connection, Response};
use std::io;

/// Serves one editor on standard input and output, until it says to exit.
pub fn run() -> io::Result<()> {
    let (connection, streams) = Connection::stdio();
    let (id, _) = connection.initialize_start().map_err(io::Error::other)?;
    let welcome = serde_json::json!({
        "capabilities": requests::capabilities(),
        "serverInfo": { "name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION") },
    });
    connection.sender.send(Response::new_ok(id, welcome).into()).map_err(io::Error::other)?;
    server::serve(connection)?;
    streams.join()
}
