//! What every statement needs: to resolve and run its expressions, declare names and report errors.

use crate::chain::StateSpace;
use crate::diagnostic::Span;
use crate::eval::Options;
use crate::eval::code::{Body, Code, Function};
use crate::eval::errors::{Describer, Errors};
use crate::eval::halt::{At, Cause, Halt, Outcome};
use crate::eval::machine::{Machine, Trail};
use crate::eval::resolve::Resolver;
use crate::eval::scope::{Meaning, Scope, States};
use crate::eval::values::{Datum, Space};
use crate::eval::written::Writer;
use crate::explain::Explainer;
use crate::limits::Budget;
use crate::number::Scalar;
use crate::proof::{Fault, Node, Op};
use crate::report::{Index, SymbolKind};
use crate::solve::Prover;
use crate::syntax::{Expr, ExprKind, Name};
use std::sync::Arc;

pub struct Evaluator<'a> {
    pub source: &'a str,
    pub options: &'a Options,
    pub budget: &'a Budget,
    pub prover: Prover,
    pub space: Space,
    pub scope: Scope,
    pub errors: Errors,
    /// Where the steps of the current statement came from.
    pub trail: Trail,
}

impl<'a> Evaluator<'a> {
    pub fn new(source: &'a str, options: &'a Options, budget: &'a Budget) -> Self {
        let (space, mut scope, errors, trail): (_, Scope, _, _) = Default::default();
        scope.index = options.index.then(Index::default);
        let prover = Prover::new(budget.clone());
        Self { source, options, budget, prover, space, scope, errors, trail }
    }

    pub fn install(&mut self, states: StateSpace) {
        self.space = Space::laid_out(states.shape());
        self.space.states = Arc::new(states);
        self.prover.declare(self.space.states.clone());
        self.scope.states = States::Declared;
    }

    /// Stops, with no further error, if the `states` line had one.
    pub fn require_states(&self) -> Outcome<()> {
        if self.scope.states == States::Declared { Ok(()) } else { Err(Cause::Reported.into()) }
    }

    /// Declares a name whose declaration has an error, unless it is declared already.
    pub fn poison(&mut self, name: &Name) {
        self.scope.declare(name, SymbolKind::Constant, Meaning::Failed).ok();
    }

    /// Gives a name the value that `work` finds, or marks it as failed.
    pub fn declare<T>(
        &mut self,
        name: &Name,
        kind: SymbolKind,
        work: impl FnOnce(&mut Self) -> Outcome<(Meaning, T)>,
    ) -> Outcome<T> {
        self.scope.require_new(name).map_err(|error| *error)?;
        let (meaning, result) = match work(self) {
            Ok((meaning, value)) => (meaning, Ok(value)),
            Err(halt) => (Meaning::Failed, Err(halt)),
        };
        self.scope.declare(name, kind, meaning).map_err(|error| *error)?;
        result
    }

    /// The step that gives a value its name.
    pub fn name_step(&mut self, name: &str, value: Node) -> Outcome<Node> {
        let node = self.prover.apply_lazily(Op::Define(name.into()), &[value])?;
        // Without claims, the file is read for the values that it declares.
        if self.options.skip_claims {
            self.prover.settle(node)
        } else {
            self.prover.settle_lazily(node)
        }?;
        Ok(node)
    }

    pub fn resolver(&mut self) -> Resolver<'_> {
        Resolver::new(&mut self.scope, &mut self.errors, self.source, self.budget)
    }

    pub fn writer(&self) -> Writer<'_> {
        Writer::new(&self.scope, self.source)
    }

    /// For the working and the names in a diagnostic.
    pub fn explainer(&self) -> Explainer<'_> {
        Explainer::verbatim(self.prover.log()).avoiding(self.scope.globals().map(|(name, _)| name))
    }

    pub fn run<T>(&mut self, work: impl FnOnce(&mut Machine) -> Outcome<T>) -> Outcome<T> {
        let mut machine = Machine::new(&self.space, self.budget, &mut self.prover);
        machine.trail = std::mem::take(&mut self.trail);
        let result = work(&mut machine);
        let paid = machine.meter.settle();
        self.trail = machine.trail;
        result.and_then(|value| paid.map(|()| value))
    }

    /// Logs an expression's operations, and gives the step that holds its value.
    pub fn logged(&mut self, expr: &Expr) -> Outcome<Node> {
        let body = self.resolver().body(expr)?;
        self.log_body(&body)
    }

    pub fn log_body(&mut self, body: &Body) -> Outcome<Node> {
        self.run(|machine| {
            let datum = machine.log(body)?;
            machine.require_certain(&datum, &body.code).and_then(|()| machine.node(&datum))
        })
        .at(body.code.span)
    }

    /// Computes an expression as in a rule, and hands its value and its code to `read`.
    pub fn computed<T>(
        &mut self,
        expr: &Expr,
        read: impl FnOnce(&mut Machine, Datum, &Code) -> Outcome<T>,
    ) -> Outcome<T> {
        let body = self.resolver().body(expr)?;
        self.run(|machine| {
            machine.compute(&body).and_then(|datum| read(machine, datum, &body.code))
        })
        .at(expr.span)
    }

    pub fn number(&mut self, expr: &Expr) -> Outcome<Scalar> {
        self.computed(expr, |machine, datum, code| machine.as_number(datum, code))
    }

    pub fn function(&mut self, name: &Name, arguments: &[Name], value: &Expr) -> Outcome<Function> {
        let mut resolver = self.resolver();
        arguments.iter().for_each(|argument| drop(resolver.declare_local(argument, 0)));
        let body = resolver.body(value)?;
        let arguments = arguments.iter().map(|argument| Arc::from(&*argument.text)).collect();
        Ok(Function::new(Arc::from(&*name.text), arguments, body, resolver.deepest()))
    }

    /// Whether an expression is just this built-in name, which the file has not hidden.
    pub fn is_builtin(&self, expr: &Expr, builtin: &str) -> bool {
        matches!(&expr.kind, ExprKind::Name(name) if **name == *builtin && self.scope.get(name).is_none())
    }

    pub fn describer(&self) -> Describer<'_> {
        Describer {
            source: self.source,
            scope: &self.scope,
            space: &self.space.states,
            log: self.prover.log(),
        }
    }

    /// Reports a failure, at `span` unless it has a place, so that checking can go on.
    pub fn recover<T>(&mut self, outcome: Outcome<T>, span: Span) -> Option<T> {
        let report = |mut halt: Box<Halt>| {
            if let Cause::Fault(Fault::At(failure), attempt @ None) = &mut halt.cause {
                *attempt = failure.node.and_then(|node| self.trail.open.get(&node)).cloned();
            }
            self.describer().halt(*halt).into_iter().for_each(|error| self.errors.push(error));
        };
        outcome.at(span).map_err(report).ok()
    }

    /// Does some work for each item, which comes with its place, and reports every failure.
    pub fn each<I, T>(
        &mut self,
        items: impl IntoIterator<Item = (I, Span)>,
        mut work: impl FnMut(&mut Self, I) -> Outcome<T>,
    ) -> Outcome<Vec<T>> {
        let attempt = |(item, span)| {
            let outcome = work(self, item);
            self.recover(outcome, span)
        };
        let results: Vec<_> = items.into_iter().map(attempt).collect();
        Ok(results.into_iter().collect::<Option<_>>().ok_or(Cause::Reported)?)
    }

    /// The part of a span that lies on its first line.
    pub fn first_line(&self, span: Span) -> Span {
        let text = self.source.get(span.range()).unwrap_or_default();
        let len = text.find(['\n', '\r']).unwrap_or(text.len());
        Span { end: span.start + text[..len].trim_end().len() as u32, ..span }
    }
}
