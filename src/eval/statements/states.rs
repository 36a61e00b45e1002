//! The `states` line.

use super::Session;
use crate::chain::{Shape, StateSpace, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::code::{Body, Pattern};
use crate::eval::errors::{self, codes};
use crate::eval::halt::{At, Cause, Outcome};
use crate::eval::machine::Machine;
use crate::eval::resolve::Setting;
use crate::eval::scope::{self, Meaning};
use crate::eval::values::{Datum, Space};
use crate::limits::Exceeded;
use crate::report::SymbolKind;
use crate::syntax::{Expr, ExprKind, Name, States};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

impl Session<'_> {
    pub(super) fn states(&mut self, states: &States, span: Span) -> Outcome<()> {
        let head = self.first_line(span);
        if let Some(first) = self.scope.ahead.states.filter(|first| first.start != span.start) {
            self.resolve_names_only(states);
            return Err(Diagnostic::error(&codes::DECLARED_TWICE, "a file has one `states` line")
                .label(head, "this is the second")
                .label(first, "the first is here")
                .help(
                    "list all the states together; a chain on other states needs a file of its own",
                )
                .into());
        }
        if self.countable_states(states)? {
            return Ok(());
        }
        let declared = match states {
            States::List(items) => self.listed_states(items),
            States::Variables { variables, condition } => {
                self.product_states(variables, condition.as_ref())
            }
        };
        self.scope.states = scope::States::Failed;
        let space = declared?;
        if space.is_empty() {
            let error = Diagnostic::error(&codes::NO_STATES, "there are no states")
                .label(head, "this is empty");
            return Err(error
                .help("a range runs upwards and includes both ends; a `where` must keep some state")
                .into());
        }
        self.install(space);
        Ok(())
    }

    pub(super) fn install(&mut self, states: StateSpace) {
        self.space = Space::laid_out(states.shape());
        self.space.states = Arc::new(states);
        self.prover.declare(self.space.states.clone());
        self.scope.states = scope::States::Declared;
    }

    /// Keeps the names of a line that is refused from causing further errors.
    fn resolve_names_only(&mut self, states: &States) {
        match states {
            States::Variables { variables, .. } => {
                variables.iter().for_each(|(name, _)| self.poison(name))
            }
            States::List(items) => {
                for item in items {
                    if let ExprKind::Name(text) | ExprKind::Quoted(text) = &item.kind {
                        self.poison(&Name { span: item.span, text: text.clone() });
                    }
                }
            }
        }
    }

    fn listed_states(&mut self, items: &[Expr]) -> Outcome<StateSpace> {
        let mut listed: IndexMap<Value, Span, FxBuildHasher> = IndexMap::default();
        let mut valid = true;
        for item in items {
            let found = self.listed_item(item);
            let values = match self.recover(found, item.span) {
                Some((set, body)) if set.is_set() && items.len() == 1 => {
                    let shape = self.domain(set, &body)?;
                    return Ok(StateSpace::new(shape, self.budget)?);
                }
                Some((datum, body)) => self.state_values(&datum, &body),
                None => Err(Cause::Reported.into()),
            };
            let added = values.and_then(|values| {
                self.budget.store(values.iter().map(|value| 32 + value.bytes()).sum())?;
                values.iter().try_for_each(|value| match listed.insert(value.clone(), item.span) {
                    Some(first) => Err(listed_twice(value, first, item.span).into()),
                    None => Ok(()),
                })
            });
            valid &= self.recover(added, item.span).is_some();
        }
        if !valid {
            return Err(Cause::Reported.into());
        }
        Ok(StateSpace::new(Shape::Listed(listed.into_keys().collect()), self.budget)?)
    }

    fn listed_item(&mut self, item: &Expr) -> Outcome<(Datum, Body)> {
        if let ExprKind::Name(name) = &item.kind
            && let Some(global) = self.scope.get(name)
            && matches!(global.meaning, Meaning::Value(_) | Meaning::Function(_))
        {
            let message = format!("`{name}` could be a new state or the value of the `let`");
            return Err(Diagnostic::error(&codes::TWO_READINGS, message)
                .label(item.span, "")
                .label(global.span, "declared here")
                .help(format!(
                    "for a new state, choose another name; for its value, write `states s in {name}` if it is a set, or list the states in braces: `states {{0, {name}}}`"
                ))
                .into());
        }
        self.resolver().declare_states(item);
        self.range_of_states(item)
    }

    /// The value of an expression of the `states` line.
    fn range_of_states(&mut self, expr: &Expr) -> Outcome<(Datum, Body)> {
        if self.is_countable(expr) {
            return Err(super::countable::one_variable(expr.span).into());
        }
        let mut resolver = self.resolver();
        resolver.setting = Setting::States;
        let body = resolver.body(expr)?;
        Ok((self.run(|machine| machine.compute(&body)).at(expr.span)?, body))
    }

    /// The states that one item of a list stands for.
    fn state_values(&mut self, datum: &Datum, body: &Body) -> Outcome<Arc<[Value]>> {
        let values = match self.run(|machine| machine.export(datum))? {
            Value::Set(values) => values,
            value => Arc::from([value]),
        };
        values.iter().try_for_each(|value| require_plain(value, body.code.span))?;
        Ok(values)
    }

    fn domain(&mut self, set: Datum, body: &Body) -> Outcome<Shape> {
        let shape = self.run(|machine| machine.shape(set, &body.code)).at(body.code.span)?;
        require_plain_shape(&shape, body.code.span)?;
        Ok(shape)
    }

    fn product_states(
        &mut self,
        variables: &[(Name, Expr)],
        condition: Option<&Expr>,
    ) -> Outcome<StateSpace> {
        let mut factors = Vec::new();
        for (name, range) in variables {
            let shape = self.range_of_states(range).and_then(|(set, body)| self.domain(set, &body));
            let meaning = Meaning::Variable(self.scope.variables.len());
            let declared = self.scope.declare(name, SymbolKind::StateVariable, meaning);
            self.scope.variables.push(Arc::from(&*name.text));
            let shape =
                shape.and_then(|shape| declared.map(|()| shape).map_err(|error| (*error).into()));
            factors.push(self.recover(shape, range.span));
        }
        let filter = condition.map(|condition| {
            let mut resolver = self.resolver();
            let variables = resolver.enter_rule().expect("there is a state variable");
            resolver.body(condition).map(|body| (variables, body))
        });
        let mut factors = factors.into_iter().collect::<Option<Vec<_>>>().ok_or(Cause::Reported)?;
        let shape = if factors.len() == 1 { factors.remove(0) } else { Shape::Product(factors) };
        let Some((variables, body)) = filter.transpose()? else {
            return Ok(StateSpace::new(shape, self.budget)?);
        };
        self.space = Space::laid_out(&shape);
        let kept = self.run(|machine| keep(machine, shape.count(), &variables, &body))?;
        Ok(StateSpace::filtered(shape, kept, self.budget)?)
    }
}

/// The ranks of the candidates that a `where` keeps.
fn keep(
    machine: &mut Machine,
    candidates: u64,
    variables: &Pattern,
    body: &Body,
) -> Outcome<Vec<u64>> {
    machine.reserve(body.slots);
    let (condition, budget) = (machine.fold(&body.code), machine.budget);
    let first = if candidates == 0 { 0 } else { machine.space.candidate(0).extent().size };
    let cost = condition.cost() + 10 * first;
    let test = |machine: &mut Machine, rank| {
        machine.pay(cost)?;
        machine.bind(variables, machine.space.candidate(rank))?;
        let holds =
            machine.condition(&condition).map_err(|halt| machine.with_bindings(halt, variables))?;
        Ok(holds.then_some(rank))
    };
    if candidates.saturating_mul(cost) > budget.limits().work.saturating_mul(1_000_000) {
        let error = errors::limit(Exceeded::Work(budget.limits().work));
        return Err(error
            .label(body.code.span, "this is tried on every candidate, even those it drops")
            .into());
    }
    let mut kept = Vec::new();
    machine.spread(candidates, &test, |rank| {
        kept.push(rank);
        Ok(budget.allow_states(kept.len() as u64)?)
    })?;
    budget.store(8 * kept.len() as u64)?;
    Ok(kept)
}

fn listed_twice(state: &Value, first: Span, second: Span) -> Diagnostic {
    Diagnostic::error(
        &codes::DECLARED_TWICE,
        format!("the state {} is listed twice", errors::value(state)),
    )
    .label(second, "listed again")
    .label(first, "first listed here")
    .help("each state is listed once; remove or rename one of them")
}

fn require_plain_shape(shape: &Shape, span: Span) -> Outcome<()> {
    match shape {
        Shape::Listed(values) => values.iter().try_for_each(|value| require_plain(value, span)),
        Shape::Range { .. } => Ok(()),
        Shape::Product(factors) => {
            factors.iter().try_for_each(|factor| require_plain_shape(factor, span))
        }
        Shape::Permutations(items) => require_plain_shape(items, span),
    }
}

/// A state is made of numbers, names and sequences, so that equal states are stored alike.
fn require_plain(value: &Value, span: Span) -> Outcome<()> {
    let (found, help) = match value {
        Value::Number(number) if number.is_symbolic() => {
            ("a parameter", "the states must be known; use `let`, which `--set` can change")
        }
        Value::Number(_) | Value::Name(_) | Value::Truth(_) => return Ok(()),
        Value::Sequence(items) => {
            return items.iter().try_for_each(|item| require_plain(item, span));
        }
        Value::Set(_) => {
            ("a set", "a subset of n things is a sequence of 0s and 1s: `states s in {0, 1}^n`")
        }
        _ => (value.kind(), "a state is a number, a name or a sequence of them"),
    };
    let error = Diagnostic::error(&codes::WRONG_KIND, format!("a state cannot be or hold {found}"));
    Err(error.label(span, "").help(help).into())
}
