//! Tests of what users call: the command line, the language server and the library.

mod cli;
mod common;
mod docs;
#[cfg(unix)]
mod exhaustion;
mod layers;
mod lean;
mod library;
mod lsp;
mod render;
mod simulate;
mod tables;
