//! What is known about one version of a document.

use super::text::{Text, shorten, touches};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval;
use crate::limits::Budget;
use crate::render;
use crate::report::{Report, Symbol};
use crate::syntax::{self, File, Statement};
use lsp_types::{Uri, WorkspaceEdit};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Depth {
    /// Syntax and names, with nothing computed. It stands in while a heavy file is checked.
    Names,
    Full,
}

pub(super) struct Analysis {
    pub uri: Uri,
    pub text: Arc<Text>,
    pub depth: Depth,
    pub file: File,
    pub syntax_errors: Vec<Diagnostic>,
    pub report: Report,
}

impl Analysis {
    pub fn new(uri: Uri, text: Arc<Text>, depth: Depth, budget: &Budget) -> Self {
        let options = eval::Options { index: true, ..Default::default() };
        let mut report = eval::check(text.source.clone(), &options, budget);
        render::check_prose(&mut report);
        let (file, syntax_errors) = syntax::parse(&text.source);
        Self { uri, text, depth, file, syntax_errors, report }
    }

    pub fn diagnostics(&self) -> &[Diagnostic] {
        match self.depth {
            Depth::Names => &self.syntax_errors,
            Depth::Full => &self.report.diagnostics,
        }
    }

    /// The edits as one change to this document.
    pub fn edit(&self, edits: impl Iterator<Item = (Span, String)>) -> WorkspaceEdit {
        let edits = edits.map(|(span, text)| self.text.edit(span, text)).collect();
        WorkspaceEdit::new([(self.uri.clone(), edits)].into())
    }

    /// The start of a statement as written, on one short line.
    pub fn headline(&self, statement: &Statement) -> String {
        let text = &self.text.source[statement.span.range()];
        shorten(text.split(['\n', '\r']).next().unwrap_or(text).trim_end())
    }

    pub fn statement_at(&self, offset: u32) -> Option<&Statement> {
        self.file.statements.iter().rfind(|statement| touches(statement.span, offset))
    }

    /// The declared name under the cursor, and its span there.
    pub fn symbol_at(&self, offset: u32) -> Option<(&Symbol, Span)> {
        self.report.index.symbols.iter().find_map(|symbol| {
            Some((symbol, occurrences(symbol).find(|&span| touches(span, offset))?))
        })
    }
}

/// A name's declaration, then its uses.
pub(super) fn occurrences(symbol: &Symbol) -> impl Iterator<Item = Span> {
    let uses = symbol.uses.iter().copied().filter(|&span| span != symbol.definition);
    std::iter::once(symbol.definition).chain(uses)
}
