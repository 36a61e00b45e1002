//! Runs the statements of a file in order, and collects what they give.

mod advice;
mod automatic;
mod cells;
mod claims;
mod constants;
mod countable;
mod distributions;
mod failure;
mod kernels;
mod literal_moves;
mod rounded;
mod rows;
mod rules;
mod states;

use super::Options;
use super::code::Body;
use super::errors::{self, Describer, Errors};
use super::halt::{At, Cause, Halt, Outcome};
use super::kernel::{Plan, Sources};
use super::machine::{Machine, Trail};
use super::resolve::Resolver;
use super::scope::{Meaning, NAMELESS, Scope, States};
use super::values::{Datum, Space};
use super::written::Writer;
use crate::chain::State;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::Budget;
use crate::proof::{Fault, Node, Op};
use crate::report::{Index, Intent, Item, ItemKind, Report, SymbolKind};
use crate::solve::Prover;
use crate::syntax::{Expr, File, Invalid, Keyword, Name, Statement, StatementKind};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub struct Session<'a> {
    pub source: &'a str,
    pub options: &'a Options,
    pub budget: &'a Budget,
    pub prover: Prover,
    pub space: Space,
    pub scope: Scope,
    pub errors: Errors,
    pub items: Vec<Item>,
    /// Where each kernel and distribution is written, by its [`Op::Define`] step.
    origins: FxHashMap<Node, Origin>,
    /// Where the steps of the current statement came from.
    trail: Trail,
    decimals: rounded::Decimals,
}

/// Where a kernel or distribution is written.
#[derive(Debug, Default)]
struct Origin {
    name: Span,
    /// Everything after the name.
    definition: Span,
    /// The expression or table that gives its value.
    body: Span,
    plan: Option<Plan>,
    /// In place of a plan, on a countable space.
    sources: Sources,
    /// The entries of a small written-out matrix, row by row.
    cells: Vec<Vec<Span>>,
    /// The masses that are written one by one.
    masses: Vec<(State, Span)>,
}

impl<'a> Session<'a> {
    pub fn new(source: &'a str, options: &'a Options, budget: &'a Budget) -> Self {
        let mut scope = Scope::default();
        scope.index = options.index.then(Index::default);
        let prover = Prover::new(budget.clone());
        let (space, errors, items, origins, trail, decimals) = Default::default();
        Self {
            source,
            options,
            budget,
            prover,
            space,
            scope,
            errors,
            items,
            origins,
            trail,
            decimals,
        }
    }

    pub fn run_file(&mut self, file: File, syntax_errors: Vec<Diagnostic>) {
        syntax_errors.into_iter().for_each(|error| self.errors.push(error));
        file.statements.iter().for_each(|statement| self.look_ahead(statement));
        let asks = |statement: &Statement| {
            matches!(
                statement.kind,
                StatementKind::Check(_) | StatementKind::Refute(_) | StatementKind::Show(..)
            )
        };
        let has_claims = file.statements.iter().any(asks);
        for statement in file.statements {
            if self.errors.is_full() {
                break;
            }
            let span = statement.span;
            self.trail = Trail::default();
            match self.statement(statement) {
                Ok(item) => self.items.extend(item.map(|kind| Item { span: Some(span), kind })),
                Err(halt) => self.report(halt.at(self.first_line(span))),
            }
            for span in std::mem::take(&mut self.trail.unlogged) {
                self.errors.push(errors::unlogged(span));
            }
        }
        if !has_claims && !self.options.skip_claims && !self.errors.has_error() {
            self.automatic_claims();
        }
    }

    pub fn finish(self) -> Report {
        Report {
            source: String::new(),
            items: self.items,
            diagnostics: self.errors.into_sorted(),
            log: self.prover.into_log(),
            variables: self.scope.variables.iter().map(ToString::to_string).collect(),
            line: self.scope.line,
            index: self.scope.index.map(Index::tidied).unwrap_or_default(),
        }
    }

    fn look_ahead(&mut self, statement: &Statement) {
        let (head, ahead) = (self.first_line(statement.span), &mut self.scope.ahead);
        let (keyword, names) = match &statement.kind {
            StatementKind::States(_) => (Some(Keyword::States), &[][..]),
            StatementKind::Kernel(kernel) => (None, std::slice::from_ref(&kernel.name)),
            StatementKind::Target(law) => (Some(Keyword::Target), std::slice::from_ref(&law.name)),
            StatementKind::Dist(law) => (None, std::slice::from_ref(&law.name)),
            StatementKind::Let(own) => (None, std::slice::from_ref(&own.name)),
            StatementKind::Param(param) => (None, &param.names[..]),
            StatementKind::Show(name, _) => (None, name.as_slice()),
            StatementKind::Invalid(invalid) => (invalid.keyword, &invalid.names[..]),
            _ => return,
        };
        match keyword {
            Some(Keyword::States) => ahead.states = ahead.states.or(Some(head)),
            Some(Keyword::Target) => ahead.target = ahead.target.or(Some(head)),
            _ => {}
        }
        for name in names {
            ahead.names.entry(name.text.clone()).or_insert(name.span);
            self.decimals.declare(name, statement.span);
        }
    }

    /// The statement is dropped as soon as it is run, as a written-out kernel may be large.
    fn statement(&mut self, statement: Statement) -> Outcome<Option<ItemKind>> {
        let span = statement.span;
        let item = match statement.kind {
            StatementKind::Check(_)
            | StatementKind::Refute(_)
            | StatementKind::Show(None, _)
            | StatementKind::Prose(_)
            | StatementKind::Title(_)
            | StatementKind::Exercise(_)
                if self.options.skip_claims =>
            {
                return Ok(None);
            }
            StatementKind::Prose(prose) => Ok(ItemKind::Prose(self.prose(prose))),
            StatementKind::Title(prose) => Ok(ItemKind::Title(self.prose(prose))),
            StatementKind::Exercise(prose) => Ok(ItemKind::Exercise(self.prose(prose))),
            StatementKind::States(states) => self.states(&states, span).map(|()| ItemKind::States),
            StatementKind::Kernel(kernel) => self.kernel(kernel, span).map(ItemKind::Declaration),
            StatementKind::Target(law) => self.target(&law, span).map(ItemKind::Declaration),
            StatementKind::Dist(law) => self.dist(&law, span).map(ItemKind::Declaration),
            StatementKind::Let(own) => self.define(&own).map(ItemKind::Declaration),
            StatementKind::Param(param) => {
                self.parameters(&param, span);
                return Ok(None);
            }
            StatementKind::Assume(claim) => self.assumption(&claim).map(ItemKind::Declaration),
            StatementKind::Check(claim) => self.claim(Intent::Check, &claim).map(ItemKind::Claim),
            StatementKind::Refute(claim) => self.claim(Intent::Refute, &claim).map(ItemKind::Claim),
            StatementKind::Show(name, value) => {
                self.show(name.as_ref(), &value).map(ItemKind::Show)
            }
            StatementKind::Invalid(invalid) => {
                self.skip(&invalid);
                return Ok(None);
            }
        };
        item.map(Some)
    }

    /// Notes what a statement with a syntax error declares, so that no error follows from it.
    fn skip(&mut self, invalid: &Invalid) {
        invalid.names.iter().for_each(|name| self.poison(name));
        let name = Arc::from(invalid.names.first().map_or(NAMELESS, |name| &*name.text));
        match invalid.keyword {
            Some(Keyword::States) | None if self.scope.states != States::Declared => {
                self.scope.states = States::Failed;
            }
            Some(Keyword::Kernel) => self.scope.kernels.push(name),
            Some(Keyword::Target) => self.scope.target = self.scope.target.take().or(Some(name)),
            _ => {}
        }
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
        let node = self.prover.apply(Op::Define(name.into()), &[value])?;
        self.prover.settle(node)?;
        Ok(node)
    }

    pub fn resolver(&mut self) -> Resolver<'_> {
        Resolver::new(&mut self.scope, &mut self.errors, self.source, self.budget)
    }

    pub fn writer(&self) -> Writer<'_> {
        Writer::new(&self.scope, self.source)
    }

    pub fn run<T>(&mut self, work: impl FnOnce(&mut Machine) -> Outcome<T>) -> Outcome<T> {
        let mut machine = Machine::new(&self.space, self.budget, &mut self.prover);
        machine.trail = std::mem::take(&mut self.trail);
        let result = work(&mut machine);
        let paid = machine.settle();
        self.trail = machine.trail;
        result.and_then(|value| paid.map(|()| value))
    }

    /// Logs an expression's operations, and gives the step that holds its value.
    pub fn logged(&mut self, expr: &Expr) -> Outcome<Node> {
        let body = self.resolver().body(expr)?;
        self.log_body(&body)
    }

    pub fn log_body(&mut self, body: &Body) -> Outcome<Node> {
        self.run(|machine| machine.log(body).and_then(|datum| machine.node(&datum)))
            .at(body.code.span)
    }

    /// An expression's value, computed as in a rule, with its code.
    pub fn computed(&mut self, expr: &Expr) -> Outcome<(Datum, Body)> {
        let body = self.resolver().body(expr)?;
        Ok((self.run(|machine| machine.compute(&body)).at(expr.span)?, body))
    }

    pub fn describer(&self) -> Describer<'_> {
        Describer { source: self.source, scope: &self.scope, space: &self.space.states }
    }

    pub fn report(&mut self, mut halt: Box<Halt>) {
        if let Cause::Fault(Fault::At(failure), attempt @ None) = &mut halt.cause {
            *attempt = failure.node.and_then(|node| self.trail.open.get(&node)).cloned();
        }
        if let Some(error) = self.describer().halt(*halt) {
            self.errors.push(error);
        }
    }

    /// Reports a failure, so that the rest of a statement can still be checked.
    pub fn recover<T>(&mut self, outcome: Outcome<T>, span: Span) -> Option<T> {
        outcome.map_err(|halt| self.report(halt.at(span))).ok()
    }

    /// The part of a span that lies on its first line.
    pub fn first_line(&self, span: Span) -> Span {
        let text = self.source.get(span.range()).unwrap_or_default();
        let len = text.find(['\n', '\r']).unwrap_or(text.len());
        Span { end: span.start + text[..len].trim_end().len() as u32, ..span }
    }
}
