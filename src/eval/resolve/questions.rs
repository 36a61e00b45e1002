//! `probability`, `expect` and `variance`, and the ways in which books write them.

use super::Resolver;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::builtins::{self, Builtin, Input};
use crate::eval::code::{Code, Kind};
use crate::eval::errors::codes;
use crate::eval::values::Datum;
use crate::syntax::{Call, Expr, ExprKind, Number, question_meant};

impl Resolver<'_> {
    /// A call that asks a question, has a condition or seems meant to; `None` for any other.
    pub(super) fn question(&mut self, call: &Call, span: Span) -> Option<(Kind, Vec<Code>)> {
        let name = if let ExprKind::Name(name) = &call.callee.kind { &**name } else { "" };
        let is_free = !self.is_local(name) && self.scope.get(name).is_none();
        let builtin = Builtin::named(name).filter(|_| is_free);
        let error = match (builtin.map(|builtin| &builtin.meaning), &call.arguments[..]) {
            (Some(builtins::Meaning::Question(op, _)), [value]) => {
                self.find(name, call.callee.span);
                return Some((
                    Kind::Question(op.clone()),
                    self.all([value].into_iter().chain(&call.condition)),
                ));
            }
            (Some(builtins::Meaning::Question(_, Some(_))), [law, _])
                if call.condition.is_none() && !self.is_path(law) =>
            {
                return None;
            }
            (Some(builtins::Meaning::Question(..)), arguments) => {
                let help =
                    format!("write `{}`, and join several events with `and`", builtin?.signature);
                let error =
                    Diagnostic::error(&codes::ARGUMENTS, format!("`{name}` takes one value"));
                with_ands(error.label(span, "").help(help), Vec::new(), arguments)
            }
            (_, arguments) if let Some(meant) = self.meant_question(name, call) => {
                let renamed = vec![(call.callee.span, meant.to_owned())];
                with_ands(misnamed(meant, call.callee.span), renamed, arguments)
            }
            _ => {
                let condition = call.condition.as_ref()?;
                Diagnostic::error(
                    &codes::ARGUMENTS,
                    "only `probability`, `expect` and `variance` take a condition",
                )
                .label(condition.span, "")
                .help("put `given …` last, just inside the brackets of the question")
            }
        };
        Some((self.report(error), Vec::new()))
    }

    /// The question that `P(…)`, `E(…)` or `Var(…)` was meant to be. A kernel may well be called P.
    fn meant_question(&self, name: &str, call: &Call) -> Option<&'static str> {
        let is_event = |expr: &Expr| {
            matches!(
                expr.kind,
                ExprKind::Comparison(_) | ExprKind::And(_) | ExprKind::Or(_) | ExprKind::Not(_)
            )
        };
        let is_kernel = self.scope.kernels.iter().any(|kernel| **kernel == *name);
        let is_slip = match self.scope.get(name) {
            _ if self.is_local(name) => false,
            None => call.condition.is_some() || call.arguments.iter().any(|x| self.is_random(x)),
            Some(_) => is_kernel && call.arguments.first().is_some_and(is_event),
        };
        question_meant(name).filter(|_| is_slip)
    }

    /// `E[T]`
    pub(super) fn bracketed_question(
        &mut self,
        [whole, index]: &[Expr; 2],
        span: Span,
    ) -> Option<Kind> {
        let ExprKind::Name(name) = &whole.kind else { return None };
        let is_kernel = self.scope.kernels.iter().any(|kernel| **kernel == **name);
        let is_free = !self.is_local(name) && (is_kernel || self.scope.get(name).is_none());
        let meant = question_meant(name).filter(|_| is_free && self.is_random(index))?;
        let call = format!("{meant}({})", &self.source[index.span.range()]);
        let error = misnamed(meant, whole.span).fix(format!("Write `{call}`"), vec![(span, call)]);
        Some(self.report(error))
    }

    /// Whether an expression names a chain or a random value.
    pub(super) fn is_random(&self, expr: &Expr) -> bool {
        let mut found = matches!(&expr.kind, ExprKind::Name(name) if self.scope.random.contains(&**name) && !self.is_local(name));
        expr.for_each_child(|child| found = found || self.is_random(child));
        found
    }

    /// Whether an expression is plainly random. A question within it would make it certain again.
    fn is_path(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Name(_) => self.is_random(expr),
            ExprKind::Index(pair) => self.is_path(&pair[0]),
            _ => false,
        }
    }

    /// `X[3]`, for the unknown name `X3` or `X_3`.
    pub(super) fn state_meant(&self, name: &str) -> Option<String> {
        let chain = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let (time, chain) = (&name[chain.len()..], chain.trim_end_matches('_'));
        (!time.is_empty() && self.scope.random.contains(chain)).then(|| format!("{chain}[{time}]"))
    }

    /// What a loop runs over. Only a sum can take `naturals` or `1..`, and only within a question.
    pub(super) fn source(&mut self, source: &Expr, is_sum: bool) -> Code {
        let zero = Expr { span: source.span, kind: ExprKind::Number(Number::Integer(0)) };
        let first = match &source.ungrouped().kind {
            ExprKind::Range(first, None) if is_sum => first,
            ExprKind::Name(name)
                if is_sum
                    && &**name == "naturals"
                    && self.scope.get(name).is_none()
                    && !self.is_local(name) =>
            {
                &zero
            }
            _ => return self.expr(source),
        };
        let ends = [self.expr(first), self.node(source.span, Kind::Constant(Datum::Infinity), [])];
        self.node(source.span, Kind::Range, ends)
    }

    /// An argument of a built-in, where a function of the state may have values of any kind.
    pub(super) fn input(&mut self, expr: &Expr, input: Input) -> Code {
        let mut code = self.expr(expr);
        if let (Input::Labels, Kind::Tabulate(function)) = (input, &code.kind) {
            code.kind = Kind::Labels(function.clone());
        }
        code
    }
}

fn misnamed(meant: &str, span: Span) -> Diagnostic {
    let message = format!("this question is written `{meant}(…)`");
    let help = format!("write `{meant}(…)`, or `{meant}(… given …)` with a condition");
    Diagnostic::error(&codes::UNKNOWN_NAME, message).label(span, "").help(help)
}

/// Adds a fix of these edits, and of `and` for each comma between events.
fn with_ands(error: Diagnostic, mut edits: Vec<(Span, String)>, events: &[Expr]) -> Diagnostic {
    let are_events = events.iter().all(|event| matches!(event.kind, ExprKind::Comparison(_)));
    let gap =
        |pair: &[Expr]| (Span { start: pair[0].span.end, end: pair[1].span.start }, " and ".into());
    edits.extend(events.windows(2).filter(|_| are_events).map(gap));
    if edits.is_empty() { error } else { error.fix("Write it as a question", edits) }
}
