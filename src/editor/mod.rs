//! What an editor shows for a spec, even a half-written one. Places are offsets in bytes.

mod colours;
mod completion;
mod hints;
mod hover;
mod names;
mod settings;
mod states;
mod utf16;

pub use crate::diagnostic::Lines;
pub use crate::report::SymbolKind;
pub use crate::syntax::Class;
pub use colours::Token;
pub use completion::{Completion, Completions};
pub use names::{Heading, Section};
pub use settings::Setting;
pub use utf16::Utf16;

use crate::diagnostic::Span;
use crate::facade::{Checked, Diagnostic, Job, on_worker};
use crate::report::{Report, Symbol};
use crate::syntax::{self, File, Statement};

/// What is known about one version of a spec.
pub struct Analysis {
    checked: Checked,
    file: File,
    diagnostics: Vec<Diagnostic>,
}

impl Analysis {
    /// A job that is cancelled computes nothing, and so gives names and syntax errors at once.
    pub fn new(spec: &str, job: &Job) -> Self {
        let mut job = job.clone();
        job.options.index = true;
        on_worker(|| {
            let checked = job.check(spec);
            // After a panic the report has no text, and so the tree has no statements.
            let (file, errors) = syntax::parse(&checked.report.source);
            let found = if job.is_cancelled() { &errors } else { &checked.report.diagnostics };
            Self { diagnostics: found.iter().map(Diagnostic::of).collect(), checked, file }
        })
    }

    pub fn checked(&self) -> &Checked {
        &self.checked
    }

    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The diagnostics that have a label or a fix's edit in the range.
    pub fn diagnostics_in(&self, range: Span) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(move |found| {
            let mut places =
                found.labels.iter().chain(found.fixes.iter().flat_map(|fix| &fix.edits));
            places.any(|(span, _)| span.start <= range.end && range.start <= span.end)
        })
    }

    fn report(&self) -> &Report {
        &self.checked.report
    }

    /// The start of some text as written, on one short line.
    fn headline(&self, span: Span) -> String {
        let text = self.report().source[span.range()].trim_start();
        shorten(text.split(['\n', '\r']).next().unwrap_or(text).trim_end())
    }

    fn statement_at(&self, offset: u32) -> Option<&Statement> {
        self.file.statements.iter().rfind(|statement| touches(statement.span, offset))
    }

    /// The declared name under the cursor, and its span there.
    fn symbol_at(&self, offset: u32) -> Option<(&Symbol, Span)> {
        self.report().index.symbols.iter().find_map(|symbol| {
            Some((symbol, occurrences(symbol).find(|&span| touches(span, offset))?))
        })
    }
}

/// A name's declaration, then its uses.
fn occurrences(symbol: &Symbol) -> impl Iterator<Item = Span> {
    let uses = symbol.uses.iter().copied().filter(|&span| span != symbol.definition);
    std::iter::once(symbol.definition).chain(uses)
}

/// Whether a cursor at the offset is in the span or at either end of it.
fn touches(span: Span, offset: u32) -> bool {
    (span.start..=span.end).contains(&offset)
}

/// Cuts text to fit beside a line of code. The mark keeps a cut number from being read as whole.
fn shorten(text: &str) -> String {
    const LONGEST: usize = 72;
    text.char_indices().nth(LONGEST).map_or(text.into(), |(cut, _)| format!("{}…", &text[..cut]))
}
