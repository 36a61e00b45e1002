//! The tree of a kernel that is written as a program.

use super::tree::{Expr, Name, Pattern};
use crate::diagnostic::Span;

/// The words that start a command. Anywhere else they are ordinary names.
pub const COMMAND_WORDS: [&str; 4] = ["draw", "while", "return", "break"];

/// `from STATE { … }`.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub state: Pattern,
    pub block: Block,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// From one brace to the other.
    pub span: Span,
    pub commands: Vec<Command>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    /// Without its block.
    pub span: Span,
    pub kind: CommandKind,
    /// That of an `if`, `else`, `for` or `while`.
    pub block: Option<Block>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CommandKind {
    Set(Pattern, Expr),
    /// `draw j in A`, with any `~ WEIGHT`.
    DrawIn(Pattern, Expr, Option<Expr>),
    DrawFrom(Pattern, Expr),
    If(Expr),
    /// With the condition of an `else if`. It follows an `if` or an `else if`.
    Else(Option<Expr>),
    For(Pattern, Expr),
    While(Expr),
    Break,
    Return(Expr),
}

impl Block {
    /// Calls `visit` on each command in the order written, with how many blocks lie around it
    /// within this one.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Command, usize)) {
        for command in &self.commands {
            visit(command, 0);
            if let Some(block) = &command.block {
                block.walk(&mut |inner, depth| visit(inner, depth + 1));
            }
        }
    }
}

impl CommandKind {
    /// The names that it gives values to.
    pub fn pattern(&self) -> Option<&Pattern> {
        match self {
            Self::Set(pattern, _)
            | Self::DrawIn(pattern, ..)
            | Self::DrawFrom(pattern, _)
            | Self::For(pattern, _) => Some(pattern),
            _ => None,
        }
    }
}

impl Pattern {
    pub fn names(&self) -> Vec<&Name> {
        match self {
            Self::Name(name) => vec![name],
            Self::Tuple(_, items) => items.iter().flat_map(Self::names).collect(),
        }
    }

    pub fn span(&self) -> Span {
        let (Self::Name(Name { span, .. }) | Self::Tuple(span, _)) = self;
        *span
    }
}
