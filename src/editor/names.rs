//! Finding and renaming a name's uses, and the outline.

use super::{Analysis, occurrences};
use crate::diagnostic::Span;
use crate::report::{Status, Symbol, SymbolKind};
use crate::syntax::{self, Name, Statement, StatementKind};
use itertools::Itertools;

/// A statement in the outline.
#[derive(Clone, Debug)]
pub struct Heading {
    pub section: Section,
    /// The start of the statement as written.
    pub text: String,
    pub span: Span,
    pub name: Option<(Span, String)>,
    /// What stands under an exercise or a part.
    pub children: Vec<Heading>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Title,
    Exercise,
    Part,
    Declaration(SymbolKind),
    Claim,
    Show,
}

impl Analysis {
    /// The declared name under the cursor, with its span there.
    pub fn name_at(&self, offset: u32) -> Option<(Span, &str)> {
        self.symbol_at(offset).map(|(symbol, span)| (span, symbol.name.as_str()))
    }

    /// The declaration of the name under the cursor, and then its uses in order.
    pub fn occurrences(&self, offset: u32) -> Option<impl Iterator<Item = Span>> {
        Some(occurrences(self.symbol_at(offset)?.0))
    }

    /// The edits, in order. Refuses whatever could miss a use, or change what a name stands for.
    pub fn rename(&self, offset: u32, name: &str) -> Result<Vec<(Span, String)>, String> {
        let (symbol, _) =
            self.symbol_at(offset).ok_or("only a name that this file declares can be renamed")?;
        if self.report().status() == Status::Error {
            return Err(
                "repair the file's errors first: they may hide uses of this name".to_owned()
            );
        }
        let name = syntax::normal_form(name.trim());
        let is_quotable = !name.is_empty() && !name.contains(char::is_control);
        if !(syntax::is_name(&name) || symbol.kind == SymbolKind::State && is_quotable) {
            return Err(format!("`{name}` cannot be a name"));
        }
        if self.is_taken(symbol, &name) {
            return Err(format!("`{name}` already means something else here"));
        }
        Ok(occurrences(symbol).sorted().map(|span| (span, syntax::spell_state(&name))).collect())
    }

    /// A local name can clash only with what its own statement mentions.
    fn is_taken(&self, symbol: &Symbol, name: &str) -> bool {
        let statement = self.statement_at(symbol.definition.start);
        let scope = statement.filter(|_| symbol.kind == SymbolKind::Local);
        let index = &self.report().index;
        let others =
            index.symbols.iter().filter(|it| it.name == name && it.definition != symbol.definition);
        let builtins = index.builtins.iter().filter(|it| it.1 == name).map(|(span, _)| *span);
        let mut spans = others.flat_map(occurrences).chain(builtins);
        spans.any(|span| scope.is_none_or(|scope| scope.span.to(span) == scope.span))
    }

    /// Declarations and claims, each under its exercise and part.
    pub fn outline(&self) -> Vec<Heading> {
        let mut outline = Vec::new();
        let headings = self.file.statements.iter().filter_map(|it| self.heading(it));
        headings.for_each(|heading| nest(&mut outline, heading));
        outline
    }

    fn heading(&self, statement: &Statement) -> Option<Heading> {
        use {Section::Declaration, StatementKind::*};
        let (section, name): (_, Option<&Name>) = match &statement.kind {
            Prose(_) | Solution | Invalid(_) => return None,
            Title(_) => (Section::Title, None),
            Exercise(_) => (Section::Exercise, None),
            Part(_) => (Section::Part, None),
            Figure(_) => (Section::Show, None),
            States(_) => (Declaration(SymbolKind::State), None),
            Chain(chain) => (Declaration(SymbolKind::Constant), Some(&chain.name)),
            Kernel(kernel) => (Declaration(SymbolKind::Kernel), Some(&kernel.name)),
            Target(law) | Dist(law) => (Declaration(SymbolKind::Distribution), Some(&law.name)),
            Let(it) if it.arguments.is_empty() => {
                (Declaration(SymbolKind::Constant), Some(&it.name))
            }
            Let(function) => (Declaration(SymbolKind::Function), Some(&function.name)),
            Param(_) => (Declaration(SymbolKind::Param), None),
            Assume(_) | Check(_) | Refute(_) => (Section::Claim, None),
            Show(name, _) => (Section::Show, name.as_ref()),
        };
        let (text, name) =
            (self.headline(statement.span), name.map(|it| (it.span, it.text.to_string())));
        let span = statement.hide.map_or(statement.span, |hide| hide.to(statement.span));
        Some(Heading { section, text, span, name, children: Vec::new() })
    }
}

fn nest(outline: &mut Vec<Heading>, heading: Heading) {
    let holds = |outer: &&mut Heading| {
        matches!(outer.section, Section::Exercise | Section::Part)
            && ![Section::Exercise, outer.section].contains(&heading.section)
    };
    match outline.last_mut().filter(holds) {
        Some(outer) => nest(&mut outer.children, heading),
        None => outline.push(heading),
    }
}

impl Heading {
    /// From its statement to the last under it.
    pub fn extent(&self) -> Span {
        self.children.last().map_or(self.span, |last| self.span.to(last.extent()))
    }
}
