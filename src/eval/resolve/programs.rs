//! The names of a program, and the arguments of a family.

use super::names::Found;
use super::{Local, Position, Resolved, Resolver};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::code::{Kind, Pattern};
use crate::eval::errors::{self, codes};
use crate::eval::family::Family;
use crate::eval::scope::{Meaning, NAMELESS};
use crate::report::SymbolKind;
use crate::syntax::{self, Expr, Name};
use std::sync::Arc;

impl Resolver<'_> {
    /// Gives a name of a program its slot. `None` takes a slot that no expression can read.
    pub fn declare_settable(&mut self, name: Option<&Name>) {
        let Some(name) = name else {
            self.locals.push(Local { name: NAMELESS.into(), symbol: 0 });
            self.slots = self.slots.max(self.locals.len());
            return;
        };
        let global =
            self.scope.get(&name.text).filter(|own| !matches!(own.meaning, Meaning::Variable(_)));
        let argument = self.arguments.iter().find(|(own, _)| *own.name == *name.text);
        if let Some(declared) = argument.map(|(_, span)| *span).or(global.map(|global| global.span))
        {
            let message =
                format!("a program cannot set `{}`, which is declared outside it", name.text);
            let error =
                Diagnostic::error(&codes::DECLARED_TWICE, message).label(name.span, "set here");
            self.report(
                error.label(declared, "declared here").help("give one of them another name"),
            );
        }
        self.declare_local(name, 0);
    }

    /// The slots of names that are [declared](Self::declare_settable).
    pub fn settable(&mut self, pattern: &syntax::Pattern) -> Pattern {
        match pattern {
            syntax::Pattern::Name(name) => {
                let slot = self.locals.iter().position(|local| *local.name == *name.text);
                let slot = slot.expect("every name of a program is declared first");
                if self.scope.index.as_ref().is_some_and(|index| {
                    index.symbols[self.locals[slot].symbol].definition != name.span
                }) {
                    self.scope.note_use(self.locals[slot].symbol, name.span);
                }
                Pattern::Variable(slot, self.locals[slot].name.clone())
            }
            syntax::Pattern::Tuple(span, items) => {
                Pattern::Tuple(*span, items.iter().map(|item| self.settable(item)).collect())
            }
        }
    }

    /// After `from`, the name of a state variable must stand for that variable.
    pub fn require_state_names(&mut self, state: &syntax::Pattern) {
        let (variables, names) = (&self.scope.variables, state.names());
        let places = match state {
            syntax::Pattern::Tuple(_, places) if places.len() == variables.len() => &places[..],
            syntax::Pattern::Name(_) if variables.len() > 1 => &[],
            _ => return,
        };
        let is_misplaced = |name: &&&Name| {
            let place = variables.iter().position(|own| **own == *name.text);
            place.is_some_and(|place| places.get(place).is_none_or(|own| own.span() != name.span))
        };
        if let Some(name) = names.iter().find(is_misplaced) {
            let message =
                format!("`{}` is a state variable, but stands for something else here", name.text);
            let help = format!("write `from ({})`, or choose other names", variables.join(", "));
            self.report(
                Diagnostic::error(&codes::TWO_READINGS, message).label(name.span, "").help(help),
            );
        }
    }

    pub(super) fn chance(&mut self, probability: &Expr, span: Span) -> Resolved {
        let probability = self.expr(probability);
        if self.position != Position::Program {
            let error = Diagnostic::error(&codes::CHANCE, "`chance` stands only in a program, and not in a `let`")
                .label(span, "")
                .help("write `kernel K from s { … }`, and let a function give only the probability: `chance(accept(s, t))`");
            return (self.report(error), Vec::new());
        }
        let is_nested = probability.any(&|part| matches!(part.kind, Kind::Chance { .. }));
        (Kind::Chance { is_nested }, vec![probability])
    }

    /// Puts the arguments of a family in scope.
    pub fn declare_arguments(&mut self, names: &[Name]) {
        for name in names {
            let is_repeated = self.arguments.iter().any(|(own, _)| *own.name == *name.text);
            if is_repeated || self.scope.variables.iter().any(|own| **own == *name.text) {
                let what = if is_repeated { "declared twice" } else { "a state variable" };
                let error =
                    Diagnostic::error(&codes::DECLARED_TWICE, format!("`{}` is {what}", name.text));
                self.report(error.label(name.span, "").help("give this argument another name"));
            }
            let symbol = self.scope.note_definition(name, SymbolKind::Local);
            self.arguments.push((Local { name: Arc::from(&*name.text), symbol }, name.span));
        }
    }

    pub(super) fn argument(&mut self, name: &str, span: Span) -> Option<Found> {
        let place = self.arguments.iter().position(|(own, _)| *own.name == *name)?;
        self.scope.note_use(self.arguments[place].0.symbol, span);
        Some(Found::Argument(place))
    }

    pub(super) fn whole_family(&mut self, family: &Family, span: Span) -> Kind {
        let (name, arguments) = (&family.name, family.arguments.join(", "));
        let help = format!(
            "name one, as in `{name}({arguments})`, or compose them: `product({name}({arguments}) for …)`"
        );
        let error = Diagnostic::error(
            &codes::ARGUMENTS,
            format!("`{name}` is a family of kernels, and not one"),
        );
        self.report(error.label(span, "").help(help))
    }

    /// One kernel of a family.
    pub(super) fn member(
        &mut self,
        family: Arc<Family>,
        arguments: &[Expr],
        span: Span,
    ) -> Resolved {
        let parts = self.all(arguments);
        if parts.len() != family.arguments.len() {
            let (name, wanted) = (&family.name, errors::count(family.arguments.len(), "argument"));
            let message =
                format!("the family `{name}` takes {wanted}, but is given {}", parts.len());
            let member = format!("{name}({})", family.arguments.join(", "));
            let help =
                format!("`{member}` is one of its kernels, and `{member}(s, t)` an entry of that");
            let error = Diagnostic::error(&codes::ARGUMENTS, message).label(span, "").help(help);
            return (self.report(error), parts);
        }
        self.reach(family.depth, span);
        (Kind::Member(family), parts)
    }
}
