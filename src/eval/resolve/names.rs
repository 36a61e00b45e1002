//! What a name means where it stands.

use super::{Local, Position, Resolved, Resolver};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::builtins::{self, Builtin, Constant};
use crate::eval::code::{Kind, Pattern, Slot};
use crate::eval::errors::{self, codes};
use crate::eval::scope::{Meaning, States, quoted_key};
use crate::eval::values::Datum;
use crate::report::SymbolKind;
use crate::syntax::{Expr, ExprKind, Name};
use std::sync::Arc;

/// The innermost declaration of a name.
pub(super) enum Found {
    Local(Slot),
    /// The argument of a family at this place.
    Argument(usize),
    Global(Meaning),
    Builtin(&'static Builtin),
    Nothing,
}

impl Resolver<'_> {
    /// Looks a name up, and notes the use.
    pub(super) fn find(&mut self, name: &str, span: Span) -> Found {
        if let Some(slot) = self.locals.iter().rposition(|local| *local.name == *name) {
            self.scope.note_use(self.locals[slot].symbol, span);
            return Found::Local(slot);
        }
        if let Some(argument) = self.argument(name, span) {
            return argument;
        }
        if let Some(global) = self.scope.get(name).cloned() {
            if global.span != span {
                self.scope.note_use(global.symbol, span);
            }
            return Found::Global(global.meaning);
        }
        let Some(builtin) = Builtin::named(name) else { return Found::Nothing };
        if let Some(index) = &mut self.scope.index {
            index.builtins.push((span, builtin.name));
        }
        Found::Builtin(builtin)
    }

    pub(super) fn is_local(&self, name: &str) -> bool {
        self.locals
            .iter()
            .chain(self.arguments.iter().map(|own| &own.0))
            .any(|local| *local.name == *name)
    }

    pub(super) fn named(
        &mut self,
        found: Found,
        name: &str,
        span: Span,
        arguments: Option<usize>,
    ) -> Resolved {
        let kind = match found {
            Found::Local(slot) => Kind::Variable(slot),
            Found::Argument(place) => Kind::Argument(place),
            Found::Global(meaning) => self.global(name, meaning, span),
            Found::Builtin(builtin) => return self.builtin(builtin, &[], span),
            Found::Nothing => self.unknown(name, span, arguments),
        };
        (kind, Vec::new())
    }

    pub(super) fn global(&mut self, name: &str, meaning: Meaning, span: Span) -> Kind {
        match meaning {
            Meaning::State(name) => Kind::Constant(Datum::Name(name)),
            Meaning::Value(datum) => Kind::Constant(datum),
            Meaning::Function(function) if self.scope.are_reordered(&function.arguments) => {
                self.reordered(name, span)
            }
            Meaning::Function(function) => {
                self.require_states(span);
                self.reach(function.depth, span);
                Kind::Tabulate(function)
            }
            Meaning::Family(family) => self.whole_family(&family, span),
            Meaning::Variable(_) => self.stray_variable(name, span),
            Meaning::Failed => self.poison(),
        }
    }

    pub(super) fn reordered(&mut self, function: &str, span: Span) -> Kind {
        let message =
            format!("the arguments of `{function}` are the state variables in another order");
        let help = format!(
            "declare it as `{function}({})`, or give its arguments other names",
            self.scope.variables.join(", ")
        );
        let error = Diagnostic::error(&codes::TWO_READINGS, message);
        self.report(error.label(span, "they could go by name or by place").help(help))
    }

    fn stray_variable(&mut self, name: &str, span: Span) -> Kind {
        let all = self.scope.variables.join(", ");
        let help = match self.position {
            Position::Program => {
                "a program calls the state by the names after its `from`".to_owned()
            }
            Position::States => format!(
                "give each variable its whole range, then add `where …` to relate it to `{name}`"
            ),
            _ => format!(
                "name it as an argument, as in `target pi({all}) ~ …` or `let f({all}) = …`, or loop: `… for {name} in …`"
            ),
        };
        let message = format!("the state variable `{name}` has a value only inside a rule");
        self.report(Diagnostic::error(&codes::STATE_VARIABLE, message).label(span, "").help(help))
    }

    pub(super) fn quoted(&mut self, name: &str, span: Span) -> Kind {
        match self.scope.get(&quoted_key(name)).or(self.scope.get(name)).cloned() {
            Some(global) if matches!(global.meaning, Meaning::State(_) | Meaning::Failed) => {
                if global.span != span {
                    self.scope.note_use(global.symbol, span);
                }
                self.global(name, global.meaning, span)
            }
            _ => self.unknown_state(name, span),
        }
    }

    pub(super) fn constant(&mut self, constant: Constant, span: Span) -> Kind {
        match constant {
            Constant::Infinity => Kind::Constant(Datum::Infinity),
            Constant::Truth(truth) => Kind::Constant(Datum::Truth(truth)),
            Constant::States if self.scope.line.is_some() => {
                self.report(errors::needs_finite("a list of all the states").label(span, "").help(
                    "`x in states` and `recurrent(K) == states` work here; a loop needs a range with an end, such as `0..20`",
                ))
            }
            Constant::States if self.scope.segment.is_some() => Kind::SizedStates,
            Constant::States => {
                self.require_states(span);
                Kind::Constant(Datum::States)
            }
            Constant::Unbounded => self.unbounded(span),
            Constant::Rest => self.report(
                Diagnostic::error(&codes::REST, "`rest` has no value here").label(span, "").help(
                    "it stands alone, as one probability of a kernel or one mass of a distribution",
                ),
            ),
        }
    }

    /// Whether a probability is just `rest`. A state of that name does not hide it.
    pub fn is_rest(&mut self, expr: &Expr) -> bool {
        let hidden =
            self.scope.get("rest").is_some_and(|own| !matches!(own.meaning, Meaning::State(_)));
        let is_rest = matches!(&expr.ungrouped().kind, ExprKind::Name(name) if &**name == "rest")
            && !hidden
            && !self.is_local("rest");
        if is_rest && let Some(index) = &mut self.scope.index {
            index.builtins.push((expr.span, "rest"));
        }
        is_rest
    }

    /// Whether the states are declared and valid. It reports the first use that comes before them.
    pub fn require_states(&mut self, span: Span) -> bool {
        if self.scope.states == States::Undeclared {
            self.scope.states = States::Missed;
            let error = Diagnostic::error(&codes::NO_STATES, "the states are not declared yet")
                .label(span, "this needs them");
            self.report(match self.scope.ahead.states {
                Some(later) if later.start > span.start => {
                    error.label(later, "they are declared here").help("move the `states` line up")
                }
                Some(_) => error.help("the `states` line cannot use the states that it declares"),
                None => error
                    .help("start with a line such as `states sunny, rainy` or `states k in 0..10`"),
            });
        }
        if self.scope.states == States::Pending {
            self.report(errors::not_yet_reached("this needs all the states", span));
        }
        self.failed |= self.scope.states != States::Declared;
        self.scope.states == States::Declared
    }

    /// Declares the new names in one item of the `states` line as named values.
    pub fn declare_states(&mut self, item: &Expr) {
        let is_constant = |name: &str| {
            let meaning = Builtin::named(name).map(|builtin| &builtin.meaning);
            matches!(
                meaning,
                Some(builtins::Meaning::Constant(
                    Constant::Infinity | Constant::Unbounded | Constant::Truth(_)
                ))
            )
        };
        match &item.ungrouped().kind {
            ExprKind::Sequence(items) => items.iter().for_each(|item| self.declare_states(item)),
            ExprKind::Name(text) if self.is_local(text) || is_constant(text) => {}
            ExprKind::Name(text) | ExprKind::Quoted(text) if self.scope.get(text).is_none() => {
                let name = Name { span: item.ungrouped().span, text: text.clone() };
                let meaning = Meaning::State(Arc::from(&**text));
                self.scope.declare(&name, SymbolKind::State, meaning).expect("the name is new");
            }
            _ => {}
        }
    }

    /// Puts the state variables in the first slots, and gives the pattern that binds them.
    pub fn enter_rule(&mut self) -> Option<Pattern> {
        self.position = Position::Rule;
        for name in &self.scope.variables {
            let symbol = self.scope.get(name).map_or(0, |global| global.symbol);
            self.locals.push(Local { name: name.clone(), symbol });
        }
        self.slots = self.locals.len();
        let variables = self.scope.variables.iter().cloned().enumerate();
        let mut patterns: Vec<_> =
            variables.map(|(slot, name)| Pattern::Variable(slot, name)).collect();
        if patterns.len() > 1 {
            Some(Pattern::Tuple(Span::default(), patterns))
        } else {
            patterns.pop()
        }
    }

    /// Declares an argument or loop variable. `siblings` is the first slot of its own list.
    pub fn declare_local(&mut self, name: &Name, siblings: Slot) -> Pattern {
        let text: Arc<str> = Arc::from(&*name.text);
        if self.position == Position::Rule && self.scope.variables.contains(&text) {
            let message =
                format!("`{text}` is a state variable, so a rule cannot give it another value");
            let error = Diagnostic::error(&codes::STATE_VARIABLE, message).label(name.span, "");
            self.report(error.help(format!(
                "a rule already runs over every `{text}`: narrow it with `if {text} in …`, or give the loop variable another name"
            )));
        } else if &*text != "_" && self.locals[siblings..].iter().any(|local| local.name == text) {
            let message = format!("`{text}` is declared twice");
            let error = Diagnostic::error(&codes::DECLARED_TWICE, message);
            self.report(
                error.label(name.span, "declared again").help("give one of them another name"),
            );
        }
        let symbol = self.scope.note_definition(name, SymbolKind::Local);
        self.locals.push(Local { name: text.clone(), symbol });
        self.slots = self.slots.max(self.locals.len());
        Pattern::Variable(self.locals.len() - 1, text)
    }
}
