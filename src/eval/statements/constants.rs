//! `let`, and the `--set` that overrides it.

use super::Session;
use crate::derivation::{Relation, Term};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::code::Function;
use crate::eval::errors::{self, Errors, codes};
use crate::eval::halt::{At, Cause, Outcome};
use crate::eval::scope::Meaning;
use crate::eval::values::Datum;
use crate::proof::Node;
use crate::report::{Declaration, DeclarationKind, SymbolKind};
use crate::syntax::{self, Expr, Let, Name};
use std::sync::Arc;

/// A larger set or sequence is kept as it is, and gets no step of its own.
const MOST_LOGGED: u64 = 1 << 16;

impl<'a> Session<'a> {
    pub(super) fn define(&mut self, own: &Let) -> Outcome<Declaration> {
        let Let { name, arguments, value } = own;
        let kind = if arguments.is_empty() { SymbolKind::Constant } else { SymbolKind::Function };
        let (node, written) = self.declare(name, kind, |session| match session.setting(name) {
            _ if !arguments.is_empty() => {
                let function = Arc::new(session.function(name, arguments, value)?);
                let written = session.writer().definition(name, arguments, Relation::Equal, value);
                Ok((Meaning::Function(function), (None, written)))
            }
            Some(text) => {
                session.with_setting(name, text, |session, value| session.constant(name, value))
            }
            None => session.constant(name, value),
        })?;
        Ok(Declaration::new(DeclarationKind::Let, &name.text, node, Some(written)))
    }

    pub(super) fn function(
        &mut self,
        name: &Name,
        arguments: &[Name],
        value: &Expr,
    ) -> Outcome<Function> {
        let mut resolver = self.resolver();
        arguments.iter().for_each(|argument| drop(resolver.declare_local(argument, 0)));
        let body = resolver.body(value)?;
        let arguments = arguments.iter().map(|argument| Arc::from(&*argument.text)).collect();
        Ok(Function::new(Arc::from(&*name.text), arguments, body, resolver.deepest()))
    }

    fn constant(&mut self, name: &Name, value: &Expr) -> Outcome<(Meaning, (Option<Node>, Term))> {
        let body = self.resolver().body(value)?;
        let written = self.writer().definition(name, &[], Relation::Equal, value);
        let datum = self.run(|machine| machine.log(&body)).at(value.span)?;
        if self.run(|machine| Ok(machine.written_size(&datum)))? > MOST_LOGGED {
            self.budget.store(datum.extent().size.saturating_mul(32)).at(value.span)?;
            return Ok((Meaning::Value(datum), (None, written)));
        }
        let step = self.run(|machine| machine.node(&datum)).at(value.span)?;
        let node = self.name_step(&name.text, step)?;
        // A set keeps its shape, which a range or product would lose in a step.
        let datum = if datum.is_set() { datum } else { Datum::Step(node) };
        Ok((Meaning::Value(datum), (Some(node), written)))
    }

    /// The text that the last `--set` for a name gives it.
    pub fn setting(&self, name: &Name) -> Option<&'a str> {
        let mut settings = self.options.settings.iter().rev();
        settings
            .find(|(own, _)| syntax::normal_form(own) == name.text)
            .map(|(_, text)| text.as_str())
    }

    /// Runs `work` on the value of a `--set`. Its errors point at the name, as that text is not in the file.
    pub fn with_setting<T>(
        &mut self,
        name: &Name,
        text: &'a str,
        work: impl FnOnce(&mut Self, &Expr) -> Outcome<T>,
    ) -> Outcome<T> {
        let source = std::mem::replace(&mut self.source, text);
        let (errors, index) = (std::mem::take(&mut self.errors), self.scope.index.take());
        let ahead = std::mem::take(&mut self.scope.ahead.names);
        let result = match syntax::parse_expression(text) {
            Ok(value) => work(self, &value),
            Err(found) => {
                Err(found.into_iter().next().map_or(Cause::Reported, Cause::Error).into())
            }
        };
        let result = self.recover(result, Span::default());
        let found: Errors = std::mem::replace(&mut self.errors, errors);
        (self.source, self.scope.index, self.scope.ahead.names) = (source, index, ahead);
        self.trail.unlogged.clear();
        for error in found.into_sorted() {
            let message =
                format!("`--set {}={}`: {}", name.text, errors::clip(&text), error.message);
            let moved = Diagnostic::error(&codes::SETTING, message)
                .label(name.span, "`--set` replaces this value");
            let help = "the value is an expression, such as `20`, `1/3` or `[1, 2, 3]`";
            self.errors.push(moved.help(error.help.unwrap_or_else(|| help.into())));
        }
        result.ok_or_else(|| Cause::Reported.into())
    }
}
