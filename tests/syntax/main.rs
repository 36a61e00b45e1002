//! The parser, its messages and the formatter.

mod diagnostics;
mod limits;
mod outline;
mod trees;
