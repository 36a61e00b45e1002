//! The parser, its messages and the formatter.

mod diagnostics;
mod format;
mod limits;
mod outline;
mod trees;
