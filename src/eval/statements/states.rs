//! The `states` line.

use super::{Evaluator, reachable};
use crate::chain::countable::Line;
use crate::chain::sizes::Segment;
use crate::chain::{Shape, StateSpace, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::code::{Body, Pattern};
use crate::eval::errors::{self, codes};
use crate::eval::halt::{At, Outcome};
use crate::eval::machine::Machine;
use crate::eval::resolve::Position;
use crate::eval::scope::{self, Global, Meaning};
use crate::eval::values::{Datum, Space};
use crate::limits::Exceeded;
use crate::number::Scalar;
use crate::number::symbolic::Variable;
use crate::proof::sizes::size_range;
use crate::report::SymbolKind;
use crate::syntax::{Expr, ExprKind, Name, States};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

pub fn declare(eval: &mut Evaluator, states: &States, span: Span) -> Outcome<()> {
    let head = eval.first_line(span);
    if let Some(first) = eval.scope.ahead.states.filter(|first| first.start != span.start) {
        resolve_names_only(eval, states);
        let help = "list all the states together; a chain on other states needs a file of its own";
        return Err(errors::second_statement("a file has one `states` line", first, head)
            .help(help)
            .into());
    }
    if let States::Variables { variables, condition: None } = states
        && let [(name, range)] = &variables[..]
        && is_countable(eval, range)
    {
        return declare_countable(eval, name, range);
    }
    if let States::Variables { variables, condition: None } = states
        && let [(name, range)] = &variables[..]
        && let ExprKind::Range(first, Some(last)) = &range.ungrouped().kind
        && eval.scope.has_parameters
        && declare_sized(eval, name, [first, last])?
    {
        return Ok(());
    }
    let declared = match states {
        States::Reachable { variables, start, .. } => {
            return reachable::declare(eval, variables, start);
        }
        States::List(items) => listed_states(eval, items),
        States::Variables { variables, condition } => {
            product_states(eval, variables, condition.as_ref())
        }
    };
    eval.scope.states = scope::States::Failed;
    let space = declared?;
    if space.is_empty() {
        let error = Diagnostic::error(&codes::NO_STATES, "there are no states")
            .label(head, "this is empty");
        return Err(error
            .help("a range runs upwards and includes both ends; a `where` must keep some state")
            .into());
    }
    eval.install(space);
    Ok(())
}

fn is_countable(eval: &Evaluator, range: &Expr) -> bool {
    let is_named = |name| eval.is_builtin(range.ungrouped(), name);
    matches!(range.ungrouped().kind, ExprKind::Range(_, None))
        || is_named("integers")
        || is_named("naturals")
}

/// `states k in 0..` or `states k in integers`.
fn declare_countable(eval: &mut Evaluator, name: &Name, range: &Expr) -> Outcome<()> {
    eval.scope.states = scope::States::Failed;
    let start = match &range.ungrouped().kind {
        ExprKind::Range(first, _) => eval.computed(first, |machine, datum, code| match datum {
            Datum::Integer(first) if first.unsigned_abs() < 1 << 40 => Ok(Some(first)),
            _ => Err(machine
                .inspect()
                .expected("an integer of at most 12 digits", &datum, code)
                .into()),
        }),
        _ => Ok(eval.is_builtin(range.ungrouped(), "naturals").then_some(0)),
    };
    declare_variable(eval, name)?;
    eval.space.line = Some(Line { variable: Variable::parameter(&name.text), start: start? });
    eval.scope.line = eval.space.line.clone();
    eval.scope.states = scope::States::Declared;
    Ok(())
}

/// `states k in 0..N`, where N is a parameter. `false` if the range does not end at one.
fn declare_sized(eval: &mut Evaluator, name: &Name, [first, last]: [&Expr; 2]) -> Outcome<bool> {
    eval.scope.states = scope::States::Failed;
    let end = eval.number(last).inspect_err(|_| eval.poison(name))?;
    let Some(size) = end.parameters().pop_first() else { return Ok(false) };
    let start = eval.number(first);
    declare_variable(eval, name)?;
    let domain = eval.prover.log().domain();
    let short = |end: &Scalar| end.as_i64().filter(|end| end.abs() <= Segment::LARGEST_LISTED);
    let offset = short(&(&end - &size.clone().into())).filter(|_| domain.is_natural(&size));
    let (Some(start), Some(offset)) = (short(&start?), offset) else {
        let message = "a range of states that depends on a parameter runs from a small integer to N plus a small integer";
        let help = "write `param N in naturals` and `states k in 0..N`; for any other range, declare the parameter with `let`, or give it a value with `--set`";
        return errors::refuse(&codes::WRONG_KIND, message, first.span.to(last.span), help);
    };
    let low = size_range(domain, &size).0;
    if low + offset < start {
        let help = format!("add `assume {size:?} >= {}` before this line", start - offset);
        let message = format!("there are no states when {size:?} = {low}");
        return errors::refuse(&codes::NO_STATES, message, first.span.to(last.span), &help);
    }
    eval.prover.size = Some(size.clone());
    eval.space.segment =
        Some(Segment { state: Variable::parameter(&name.text), first: start, size, offset });
    eval.scope.segment = eval.space.segment.clone();
    eval.scope.states = scope::States::Declared;
    Ok(true)
}

pub fn declare_variable(eval: &mut Evaluator, name: &Name) -> Outcome<()> {
    let meaning = Meaning::Variable(eval.scope.variables.len());
    eval.scope.variables.push(Arc::from(&*name.text));
    Ok(eval.scope.declare(name, SymbolKind::StateVariable, meaning).map_err(|error| *error)?)
}

/// Keeps the names of a line that is refused from causing further errors.
fn resolve_names_only(eval: &mut Evaluator, states: &States) {
    match states {
        States::Variables { variables, .. } => {
            variables.iter().for_each(|(name, _)| eval.poison(name))
        }
        States::Reachable { variables, .. } => {
            variables.names().into_iter().for_each(|name| eval.poison(name))
        }
        States::List(items) => {
            for item in items {
                if let ExprKind::Name(text) | ExprKind::Quoted(text) = &item.kind {
                    eval.poison(&Name { span: item.span, text: text.clone() });
                }
            }
        }
    }
}

fn listed_states(eval: &mut Evaluator, items: &[Expr]) -> Outcome<StateSpace> {
    let (mut listed, mut whole) = (IndexMap::<Value, Span, FxBuildHasher>::default(), None);
    eval.each(items.iter().map(|item| (item, item.span)), |eval, item| {
        require_one_reading(eval, item)?;
        eval.resolver().declare_states(item);
        let (datum, body) = computed(eval, item)?;
        if datum.is_set() && items.len() == 1 {
            return domain(eval, (datum, body)).map(|shape| whole = Some(shape));
        }
        let values = match eval.run(|machine| machine.export(&datum))? {
            Value::Set(values) => values,
            value => Arc::from([value]),
        };
        values.iter().try_for_each(|value| require_plain(value, body.code.span))?;
        eval.budget.store(values.iter().map(|value| 32 + value.bytes()).sum())?;
        values.iter().try_for_each(|value| {
            let Some(first) = listed.insert(value.clone(), item.span) else { return Ok(()) };
            let message = format!("the state {} is listed twice", errors::value(value));
            let error = Diagnostic::error(&codes::DECLARED_TWICE, message)
                .help("each state is listed once; remove or rename one of them");
            Err(errors::twice(error, "listed", first, item.span).into())
        })
    })?;
    let shape = whole.unwrap_or_else(|| Shape::Listed(listed.into_keys().collect()));
    Ok(StateSpace::new(shape, eval.budget)?)
}

fn require_one_reading(eval: &Evaluator, item: &Expr) -> Outcome<()> {
    let ExprKind::Name(name) = &item.kind else { return Ok(()) };
    let is_let =
        |global: &&Global| matches!(global.meaning, Meaning::Value(_) | Meaning::Function(_));
    let Some(global) = eval.scope.get(name).filter(is_let) else { return Ok(()) };
    let message = format!("`{name}` could be a new state or the value of the `let`");
    let help = format!(
        "for a new state, choose another name; for its value, write `states s in {name}` if it is a set, or list the states in braces: `states {{0, {name}}}`"
    );
    let error = Diagnostic::error(&codes::TWO_READINGS, message).label(item.span, "");
    Err(error.label(global.span, "declared here").help(help).into())
}

/// The value of an expression of the `states` line.
pub fn computed(eval: &mut Evaluator, expr: &Expr) -> Outcome<(Datum, Body)> {
    if is_countable(eval, expr) {
        let message = "a countable space has one state variable, and no `where`";
        let help = "write `states k in 0..` or `states k in integers`, or give the range an end";
        let error = Diagnostic::error(&codes::NEEDS_FINITE, message);
        return Err(error.label(expr.span, "this has no end").help(help).into());
    }
    let mut resolver = eval.resolver();
    resolver.position = Position::States;
    let body = resolver.body(expr)?;
    Ok((eval.run(|machine| machine.compute(&body)).at(expr.span)?, body))
}

fn domain(eval: &mut Evaluator, (set, body): (Datum, Body)) -> Outcome<Shape> {
    let shape = eval.run(|machine| machine.shape(set, &body.code)).at(body.code.span)?;
    require_plain_shape(&shape, body.code.span).map(|()| shape)
}

fn product_states(
    eval: &mut Evaluator,
    variables: &[(Name, Expr)],
    condition: Option<&Expr>,
) -> Outcome<StateSpace> {
    let ranges = variables.iter().map(|(name, range)| ((name, range), range.span));
    let factors = eval.each(ranges, |eval, (name, range)| {
        let shape = computed(eval, range).and_then(|set| domain(eval, set));
        let declared = declare_variable(eval, name);
        shape.and_then(|shape| declared.map(|()| shape))
    });
    let filter = condition.map(|condition| {
        let mut resolver = eval.resolver();
        let variables = resolver.enter_rule().expect("there is a state variable");
        resolver.body(condition).map(|body| (variables, body))
    });
    let mut factors = factors?;
    let shape = if factors.len() == 1 { factors.remove(0) } else { Shape::Product(factors) };
    let Some((variables, body)) = filter.transpose()? else {
        return Ok(StateSpace::new(shape, eval.budget)?);
    };
    eval.space = Space::laid_out(&shape);
    let kept = eval.run(|machine| keep(machine, shape.count(), &variables, &body))?;
    Ok(StateSpace::filtered(shape, kept, eval.budget)?.expect("the ranks rise"))
}

/// The ranks of the candidates that a `where` keeps.
fn keep(
    machine: &mut Machine,
    candidates: u64,
    variables: &Pattern,
    body: &Body,
) -> Outcome<Vec<u64>> {
    machine.frames.reserve(body.slots);
    let (condition, budget) = (machine.fold(&body.code), machine.budget);
    let first = if candidates == 0 { 0 } else { machine.space.candidate(0).extent().size };
    let cost = condition.cost() + 10 * first;
    let test = |machine: &mut Machine, rank| {
        machine.meter.pay(cost)?;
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
        Value::Number(number) if number.is_irrational() => {
            ("an irrational number", "number the states, and give their values by a function")
        }
        Value::Number(number) if number.is_symbolic() => {
            ("a parameter", "the states must be known; use `let`, which `--set` can change")
        }
        Value::Number(_) | Value::Name(_) | Value::Truth(_) => return Ok(()),
        Value::Sequence(items) => {
            return items.iter().try_for_each(|item| require_plain(item, span));
        }
        Value::Set(_) => (
            "a set",
            "a subset of n things is a sequence of 0s and 1s: `states s in {0, 1}^n`; or let a kernel find them: `states s reachable from {}`",
        ),
        _ => (value.kind(), "a state is a number, a name or a sequence of them"),
    };
    errors::refuse(&codes::WRONG_KIND, format!("a state cannot be or hold {found}"), span, help)
}
