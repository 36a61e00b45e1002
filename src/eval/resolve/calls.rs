//! Calls: of functions, of built-ins, and of vectors and matrices at states.

use super::names::Found;
use super::{Resolved, Resolver};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::builtins::{self, Builtin, Edit, Gather, Input};
use crate::eval::code::{Code, Function, Kind};
use crate::eval::errors::{self, codes};
use crate::eval::scope::{Meaning, Source, Unfilled};
use crate::eval::values::Datum;
use crate::proof::Op;
use crate::syntax::{Call, Expr, ExprKind};
use itertools::Itertools;
use std::sync::Arc;

/// The one operation that a built-in stands for with this many arguments, and what it takes.
pub fn operation(builtin: &Builtin, given: usize) -> Option<(Op, &'static [Input])> {
    use builtins::Meaning::{Apply, Eigenvalues, FromStart, Question};
    Some(match (&builtin.meaning, given) {
        (Apply(op, _), 3) if let Some(op) = op.with_tolerance() => (op, &[Input::Any; 3]),
        (Apply(op, inputs), _) => (op.clone(), inputs),
        (FromStart(Op::Visits), 0 | 1) => (Op::Visits, &[Input::Kernel]),
        (FromStart(op), 2) => (op.clone(), &[Input::Kernel, Input::Any]),
        (Question(_, Some(op)), 2) => (op.clone(), &[Input::Distribution, Input::Vector]),
        (Eigenvalues, _) => (Op::Eigenvalues, &[Input::Kernel]),
        _ => return None,
    })
}

impl Resolver<'_> {
    pub(super) fn call(&mut self, call: &Call, span: Span) -> Resolved {
        let (callee, arguments) = (&call.callee, &call.arguments[..]);
        let head = match &callee.kind {
            ExprKind::Name(name) => match self.find(name, callee.span) {
                Found::Global(Meaning::Function(function)) => {
                    return self.function(function, arguments, span);
                }
                Found::Global(Meaning::Family(family)) => {
                    return self.member(family, arguments, span);
                }
                Found::Builtin(builtin) if builtin.takes_arguments() || arguments.is_empty() => {
                    return self.builtin(builtin, arguments, span);
                }
                found => self.named(found, name, callee.span, Some(arguments.len())),
            },
            _ => self.kind(callee),
        };
        let head = self.node(callee.span, head.0, head.1);
        let mut parts = vec![self.node(callee.span, Kind::Tabular, [head])];
        parts.extend(self.all(arguments));
        (Kind::Entry, parts)
    }

    fn function(&mut self, function: Arc<Function>, arguments: &[Expr], span: Span) -> Resolved {
        let parts = self.all(arguments);
        // A random state is taken apart for a function of its places.
        let spreads =
            matches!(arguments, [state] if self.is_random(state)) && function.arguments.len() > 1;
        if spreads && self.scope.are_reordered(&function.arguments) {
            return (self.reordered(&function.name, span), parts);
        } else if parts.len() != function.arguments.len() && !spreads {
            let (name, wanted) =
                (&function.name, errors::count(function.arguments.len(), "argument"));
            let message = format!("`{name}` takes {wanted}, but is given {}", parts.len());
            let advice = match (function.arguments.len(), parts.len()) {
                (1, 2..) => {
                    &format!("; a whole state has its own brackets, as in `{name}((x, y))`")
                }
                (2.., 1) => "; a loop takes a state apart with `for (x, y) in states`",
                _ => "",
            };
            let help =
                format!("it is declared as `{name}({})`{advice}", function.arguments.join(", "));
            let error = Diagnostic::error(&codes::ARGUMENTS, message).label(span, "").help(help);
            return (self.report(error), parts);
        }
        self.reach(function.depth, span);
        (Kind::Call(function), parts)
    }

    pub(super) fn builtin(
        &mut self,
        builtin: &Builtin,
        arguments: &[Expr],
        span: Span,
    ) -> Resolved {
        use builtins::Meaning::{self, Eigenvalues, FromStart, Permutations};
        match (&builtin.meaning, arguments) {
            (Eigenvalues, _) if span != self.scope.shown => {
                let parts = self.all(arguments);
                let message = "`eigenvalues` can only be shown, as some may not be fractions";
                let help = "write `show eigenvalues(K)`; to check one, give its vector, as in `check K * f == f / 4`";
                let error = Diagnostic::error(&codes::INEXACT, message).label(span, "").help(help);
                (self.report(error), parts)
            }
            _ if let Some((op, inputs)) = operation(builtin, arguments.len()) => {
                if op.needs_states() && !self.require_states(span) {
                    return (Kind::Invalid, self.all(arguments));
                }
                match self.scope.fill(inputs, arguments.len()) {
                    Ok(sources) => (Kind::Apply(op), self.inputs(sources, inputs, arguments, span)),
                    Err(why) => self.unfilled(builtin, why, arguments, span),
                }
            }
            (Meaning::Variadic(op), [_, ..]) => {
                self.require_states(span);
                (Kind::Apply(op.clone()), self.all(arguments))
            }
            // There is no vector over all the starts of a countable space.
            (FromStart(op), [_, _, _]) if self.scope.line.is_some() && *op != Op::Visits => {
                (Kind::Apply(op.clone()), self.all(arguments))
            }
            (FromStart(op), [kernel, from, to]) => {
                self.require_states(span);
                let (kernel, from, to) = (self.expr(kernel), self.expr(from), self.expr(to));
                let by_start = self.node(span, Kind::Apply(op.clone()), [kernel, to]);
                (Kind::Apply(Op::StartingAt), vec![by_start, from])
            }
            (Meaning::Integral, [only]) if let Some(integral) = self.integral(only) => integral,
            (Meaning::Integral, _) => {
                let message = "an integral needs a term and an interval of time";
                let error = Diagnostic::error(&codes::ARGUMENTS, message).label(span, "");
                (self.report(error.help(format!("write `{}`", builtin.signature))), Vec::new())
            }
            (&Meaning::Gather(gather), [only]) => match &only.kind {
                ExprKind::SequenceOf(inner) => self.comprehension(gather, inner),
                _ => (Kind::Items(gather), self.all([only])),
            },
            (&Meaning::Gather(gather @ (Gather::Min | Gather::Max)), [_, _, ..]) => {
                (Kind::Listed(gather), self.all(arguments))
            }
            (&Meaning::Edit(edit), _)
                if arguments.len() == if edit == Edit::Remove { 2 } else { 3 } =>
            {
                (Kind::Edit(edit), self.all(arguments))
            }
            (Meaning::Union, [_, _]) => (Kind::Union, self.all(arguments)),
            (Meaning::Without, [_, _]) => (Kind::Without, self.all(arguments)),
            (Meaning::Chance, [probability]) => self.chance(probability, span),
            (Permutations, [_]) => (Kind::Permutations, self.all(arguments)),
            (&Meaning::Constant(constant), []) => (self.constant(constant, span), Vec::new()),
            _ => self.unfilled(builtin, Unfilled::Count, arguments, span),
        }
    }

    fn inputs(
        &mut self,
        sources: Vec<Source>,
        inputs: &[Input],
        given: &[Expr],
        span: Span,
    ) -> Vec<Code> {
        let mut parts: Vec<Code> = Vec::new();
        for (source, input) in sources.into_iter().zip(inputs) {
            parts.push(match source {
                Source::Given(place) if *input == Input::Places => self.places(&given[place]),
                Source::Given(place) => self.input(&given[place], *input),
                Source::Declared(name) => {
                    let meaning = self.scope.get(&name).map(|global| global.meaning.clone());
                    let kind = self.global(&name, meaning.unwrap_or(Meaning::Failed), span);
                    self.node(span, kind, [])
                }
                Source::Stationary => {
                    self.node(span, Kind::Apply(Op::Stationary), [parts[0].clone()])
                }
            });
        }
        parts
    }

    /// Positions in a state, where a state variable stands for its own.
    fn places(&mut self, expr: &Expr) -> Code {
        match &expr.ungrouped().kind {
            ExprKind::Set(items) => {
                let items: Vec<_> = items.iter().map(|item| self.places(item)).collect();
                self.node(expr.span, Kind::Listed(Gather::Set), items)
            }
            ExprKind::Name(name) if let Some((place, symbol)) = self.state_variable(name) => {
                self.scope.note_use(symbol, expr.ungrouped().span);
                if self.scope.variables.len() == 1 {
                    let message = format!("`{name}` is the whole state, not a place in it");
                    let error =
                        Diagnostic::error(&codes::STATE_VARIABLE, message).label(expr.span, "");
                    self.report(error.help("give a position, as in `gibbs(pi, 1)`"));
                }
                self.node(expr.span, Kind::Constant(Datum::Integer(place as i64 + 1)), [])
            }
            _ => self.expr(expr),
        }
    }

    /// The place and symbol of a state variable that no argument or loop variable hides.
    fn state_variable(&self, name: &str) -> Option<(usize, usize)> {
        let global = self.scope.get(name)?;
        let hidden = self.position != super::Position::Rule && self.is_local(name);
        match global.meaning {
            Meaning::Variable(place) if !hidden => Some((place, global.symbol)),
            _ => None,
        }
    }

    fn unfilled(
        &mut self,
        builtin: &Builtin,
        why: Unfilled,
        arguments: &[Expr],
        span: Span,
    ) -> Resolved {
        let parts = self.all(arguments);
        let error = match why {
            Unfilled::Count => {
                let given = errors::count(arguments.len(), "argument");
                let message = format!("`{}` cannot take {given}", builtin.name);
                let help = format!("write `{}`", builtin.signature);
                Diagnostic::error(&codes::ARGUMENTS, message).label(span, "").help(help)
            }
            Unfilled::Kernel => self.which_kernel(builtin.name, span),
            Unfilled::Target => self.which_target(builtin, arguments, span),
        };
        (self.report(error), parts)
    }

    fn which_kernel(&self, builtin: &str, span: Span) -> Diagnostic {
        let kernels = &self.scope.kernels;
        if kernels.is_empty() {
            let message = format!("`{builtin}` needs a kernel, but none is declared yet");
            let help =
                format!("declare one above with `kernel K …`, or name a matrix: `{builtin}(M)`");
            return Diagnostic::error(&codes::LEFT_OUT, message).label(span, "").help(help);
        }
        let calls =
            kernels.iter().take(6).map(|kernel| format!("{builtin}({kernel})")).collect_vec();
        let message = format!("there are {} kernels, so `{builtin}` must name one", kernels.len());
        let error = Diagnostic::error(&codes::LEFT_OUT, message)
            .label(span, "which kernel?")
            .help(format!("write {}", calls.iter().map(|call| format!("`{call}`")).join(" or ")));
        calls
            .into_iter()
            .fold(error, |error, call| error.fix(format!("Write `{call}`"), vec![(span, call)]))
    }

    fn which_target(&self, builtin: &Builtin, arguments: &[Expr], span: Span) -> Diagnostic {
        let name = builtin.name;
        let message = format!("`{name}` needs a distribution, but no `target` is declared yet");
        let error = Diagnostic::error(&codes::LEFT_OUT, message).label(span, "which distribution?");
        let given = arguments.first().map(|given| errors::clip(&&self.source[given.span.range()]));
        let given =
            given.or_else(|| Some(self.scope.kernels.first()?.to_string())).unwrap_or_default();
        let with = |law: &str| match builtin.meaning {
            builtins::Meaning::Apply(Op::Gibbs, _) => format!("{name}({law}, {given})"),
            _ => format!("{name}({given}, {law})"),
        };
        let named = ["pi", "π"].into_iter().find(|name| self.scope.get(name).is_some());
        match (self.scope.ahead.target, named.or(self.scope.other_law.as_deref())) {
            (Some(later), _) => {
                error.label(later, "the target comes later").help("move the target up")
            }
            (None, Some(law)) => {
                let call = with(law);
                let help = format!(
                    "write `{call}`, or declare `{law}` with `target`, so that it may be left out"
                );
                error.help(help).fix(format!("Write `{call}`"), vec![(span, call)])
            }
            (None, None) => error.help(format!(
                "declare one, as in `target pi = uniform`, or give it: `{}`",
                with("uniform")
            )),
        }
    }
}
