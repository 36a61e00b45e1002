//! `let`, and the `--set` that overrides it.

use super::Evaluator;
use crate::derivation::{Relation, Term};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::errors::{self, Errors, codes};
use crate::eval::halt::{At, Cause, Outcome};
use crate::eval::machine::LARGEST_STEP;
use crate::eval::scope::Meaning;
use crate::eval::values::Datum;
use crate::proof::Node;
use crate::report::{Declaration, DeclarationKind, SymbolKind};
use crate::syntax::{self, Expr, Let, Name};
use std::sync::Arc;

pub fn define(eval: &mut Evaluator, own: &Let) -> Outcome<Declaration> {
    let Let { name, arguments, value } = own;
    let kind = if arguments.is_empty() { SymbolKind::Constant } else { SymbolKind::Function };
    let (node, written) = eval.declare(name, kind, |eval| match setting(eval, name) {
        _ if !arguments.is_empty() => {
            let function = Arc::new(eval.function(name, arguments, value)?);
            let written = eval.writer().definition(name, arguments, Relation::Equal, value);
            Ok((Meaning::Function(function), (None, written)))
        }
        Some(text) => with_setting(eval, name, text, |eval, value| constant(eval, name, value)),
        None => constant(eval, name, value),
    })?;
    Ok(Declaration::new(DeclarationKind::Let, &name.text, node, Some(written)))
}

fn constant(
    eval: &mut Evaluator,
    name: &Name,
    value: &Expr,
) -> Outcome<(Meaning, (Option<Node>, Term))> {
    let body = eval.resolver().body(value)?;
    let written = eval.writer().definition(name, &[], Relation::Equal, value);
    let datum = eval.run(|machine| machine.log(&body)).at(value.span)?;
    if eval.space.written_size(&datum) > LARGEST_STEP {
        eval.budget.store(datum.extent().size.saturating_mul(32)).at(value.span)?;
        return Ok((Meaning::Value(datum), (None, written)));
    }
    let step = eval.run(|machine| machine.node(&datum)).at(value.span)?;
    let node = eval.name_step(&name.text, step)?;
    eval.scope.random.extend(eval.prover.is_random(node).then(|| Arc::from(&*name.text)));
    // A set keeps its shape, which a range or product would lose in a step.
    let datum = if datum.is_set() { datum } else { Datum::Step(node) };
    Ok((Meaning::Value(datum), (Some(node), written)))
}

/// The text that the last `--set` for a name gives it.
pub fn setting<'a>(eval: &Evaluator<'a>, name: &Name) -> Option<&'a str> {
    let mut settings = eval.options.settings.iter().rev();
    settings.find(|(own, _)| syntax::normal_form(own) == name.text).map(|(_, text)| text.as_str())
}

/// Runs `work` on the value of a `--set`. Its errors point at the name, as that text is not in the file.
pub fn with_setting<'a, T>(
    eval: &mut Evaluator<'a>,
    name: &Name,
    text: &'a str,
    work: impl FnOnce(&mut Evaluator<'a>, &Expr) -> Outcome<T>,
) -> Outcome<T> {
    let source = std::mem::replace(&mut eval.source, text);
    let (errors, index) = (std::mem::take(&mut eval.errors), eval.scope.index.take());
    let ahead = std::mem::take(&mut eval.scope.ahead.names);
    let result = match syntax::parse_expression(text) {
        Ok(value) => work(eval, &value),
        Err(found) => Err(found.into_iter().next().map_or(Cause::Reported, Cause::Error).into()),
    };
    let result = eval.recover(result, Span::default());
    let found: Errors = std::mem::replace(&mut eval.errors, errors);
    (eval.source, eval.scope.index, eval.scope.ahead.names) = (source, index, ahead);
    eval.trail.unlogged.clear();
    for error in found.into_sorted() {
        let message = format!("`--set {}={}`: {}", name.text, errors::clip(&text), error.message);
        let moved = Diagnostic::error(&codes::SETTING, message)
            .label(name.span, "`--set` replaces this value");
        let help = "the value is an expression, such as `20`, `1/3` or `[1, 2, 3]`";
        eval.errors.push(moved.help(error.help.unwrap_or_else(|| help.into())));
    }
    result.ok_or_else(|| Cause::Reported.into())
}
