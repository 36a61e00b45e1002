//! `check`, `refute`, `show`, and the values in prose.

use super::Evaluator;
use crate::chain::sizes::{Problem, Unknown};
use crate::eval::code::Kind;
use crate::eval::errors;
use crate::eval::halt::{At, Halt, Outcome};
use crate::eval::scope::Meaning;
use crate::proof::countable::Defect;
use crate::proof::sizes::no_formula;
use crate::proof::{Fault, Node, Op};
use crate::report::{Prose, ProsePart, Show, SymbolKind};
use crate::syntax::{self, Expr, Name, Piece};

/// The step for a claim.
pub fn claim(eval: &mut Evaluator, claim: &Expr) -> Outcome<Node> {
    let body = eval.resolver().body(claim)?;
    eval.run(|machine| {
        let datum = machine.log(&body)?;
        machine.require_certain(&datum, &body.code)?;
        if !matches!(machine.inspect().kind(&datum), "a true-or-false value" | "a value") {
            let error =
                machine.inspect().expected("a claim that is true or false", &datum, &body.code);
            return Err(error
                .help("compare it with `==`, `<=` and so on, or print it with `show`")
                .into());
        }
        machine.node(&datum)
    })
    .at(claim.span)
}

pub fn show(eval: &mut Evaluator, name: Option<&Name>, value: &Expr) -> Outcome<Show> {
    let written = eval.writer().term(value);
    let Some(name) = name else {
        return Ok(Show { name: None, node: shown(eval, value)?, written });
    };
    eval.declare(name, SymbolKind::Constant, |eval| {
        let node = eval.logged(value)?;
        let node = eval.name_step(&name.text, node)?;
        reveal(eval, node).at(value.span)?;
        Ok((Meaning::step(node), Show { name: Some(name.text.to_string()), node, written }))
    })
}

/// Finds a value that is to be printed. If only its exact form is out of reach, the help says so.
fn reveal(eval: &mut Evaluator, node: Node) -> Outcome<()> {
    match eval.prover.settle_shown(node).and_then(|()| require_formula(eval, node)) {
        Err(Fault::Limit(limit)) if eval.prover.is_bounded(node) && limit.option().is_some() => {
            let help = "the exact value is too long; `round(…, 6)` gives six proved decimals of it";
            Err(errors::limit(limit).help(help).into())
        }
        settled => Ok(settled?),
    }
}

/// Where there are several invariant distributions, `show stationary(K)` shows them all.
fn shown(eval: &mut Evaluator, value: &Expr) -> Outcome<Node> {
    eval.scope.shown = value.span;
    let mut body = eval.resolver().body(value)?;
    let settled = |eval: &mut Evaluator, body: &_| {
        let node = eval.log_body(body)?;
        reveal(eval, node).at(value.span).map(|()| node)
    };
    let has_no_single = |halt: &Halt| {
        let cause = halt.fault().map(Fault::cause);
        matches!(cause, Some(Fault::NotUnique { .. } | Fault::Countable(Defect::NoInvariant)))
    };
    match (settled(eval, &body), &body.code.kind) {
        (Err(halt), Kind::Apply(Op::Stationary)) if has_no_single(&halt) => {
            body.code.kind = Kind::Apply(Op::InvariantDistributions);
            settled(eval, &body)
        }
        (result, _) => result,
    }
}

/// A hitting vector for every size can be compared without a formula, but it cannot be shown.
fn require_formula(eval: &Evaluator, node: Node) -> Result<(), Fault> {
    let log = eval.prover.log();
    let cases = log.cover(node).into_iter().flat_map(|cover| &cover.cases).map(|case| &case.fact);
    for values in cases.chain(log.fact(node)).filter_map(|fact| fact.all_sizes()?.values()) {
        let is_open = |own: &Problem| own.has_large_sizes && own.unknown != Unknown::Stationary;
        if values.entries.large.is_none() && values.solve.as_ref().is_some_and(is_open) {
            return Err(no_formula(&values.entries.segment));
        }
    }
    Ok(())
}

/// A value that fails is reported and left out, so that an exercise still starts where it does.
pub fn prose(eval: &mut Evaluator, prose: syntax::Prose) -> Prose {
    let part = |piece| match piece {
        Piece::Markdown(text) => Some(ProsePart::Markdown(text)),
        Piece::Value(value) => {
            eval.scope.shown = value.span;
            let node = eval.logged(&value);
            let node = node.and_then(|node| Ok(eval.prover.settle(node).map(|()| node)?));
            eval.recover(node, value.span).map(ProsePart::Value)
        }
    };
    Prose(prose.0.into_iter().filter_map(part).collect())
}
