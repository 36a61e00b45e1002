//! Text to a tree with spans, and back again.
//!
//! `layout` cuts a file into logical lines, `grammar/chain.pest` parses each, and `statement` and
//! `expression` build its tree. Where the grammar fails, `slips` works out what was meant.

mod ambiguity;
mod codes;
mod commands;
mod commas;
mod expression;
mod format;
mod grammar;
mod highlight;
mod layout;
mod literal;
mod parse;
mod plain;
mod program;
mod prose;
mod reader;
mod repair;
mod slips;
mod statement;
mod tree;
mod walk;

pub use codes::CODES;
pub use commands::starts_program;
pub use format::format;
pub use grammar::{RESERVED_WORDS, is_name, question_meant, spell_state};
pub use highlight::{Class, highlight};
pub use literal::{Number, normal_form};
pub use parse::{parse, parse_expression};
pub use plain::{Plain, PlainItems, PlainValue};
pub use program::{Block, COMMAND_WORDS, Command, CommandKind, Program};
pub use tree::*;
