//! Declares parameters, pins them to the values of `--set`, and narrows them by assumptions.

use crate::chain::Value;
use crate::derivation::{Relation, Term};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::errors::{self, codes};
use crate::eval::halt::{At, Halt, Outcome};
use crate::eval::scope::Meaning;
use crate::eval::statements::{Evaluator, setting, with_setting};
use crate::number::{IBig, Scalar, Signs};
use crate::proof::{Node, Op};
use crate::report::{Declaration, DeclarationKind, SymbolKind};
use crate::solve::Refusal;
use crate::syntax::{Bound, Domain, Expr, ExprKind, Name};

/// One end of a range: its value, and how the parameter compares with that.
type End = (Node, Signs);

/// Declares one name of a `param` line. Each is an item of its own, as `--set` may pin only some.
pub fn declare(eval: &mut Evaluator, name: &Name, domain: &Domain) -> Outcome<Declaration> {
    let written = eval.declare(name, SymbolKind::Param, |eval| parameter(eval, name, domain))?;
    Ok(Declaration::new(DeclarationKind::Param, &name.text, None, Some(written)))
}

fn parameter(eval: &mut Evaluator, name: &Name, domain: &Domain) -> Outcome<(Meaning, Term)> {
    let (ends, span, range) = range(eval, domain)?;
    let natural = matches!(domain, Domain::Other(_));
    let symbol = Term::symbol(&*name.text);
    let (value, pinned) = match setting(eval, name) {
        Some(text) => (with_setting(eval, name, text, Evaluator::number)?, true),
        None => (eval.prover.parameter(&name.text, natural)?, false),
    };
    eval.scope.has_parameters |= !pinned;
    let outside = || {
        let message =
            format!("`--set {0}={1}`: {0} must lie in {range}", name.text, errors::number(&value));
        let help = "choose a value in the range, or widen the range in the file";
        Diagnostic::error(&codes::SETTING, message).label(span, "its range").help(help)
    };
    if pinned && natural && value.to_integer().is_none_or(|integer| integer < IBig::ZERO) {
        return Err(outside().into());
    }
    let literal = eval.prover.literal(value.clone())?;
    let node = eval.prover.apply(Op::Define((&*name.text).into()), &[literal])?;
    let bounds =
        ends.into_iter().map(|(end, signs)| eval.prover.apply(Op::Compare(signs), &[node, end]));
    let bounds = bounds.collect::<Result<Vec<_>, _>>().at(span)?;
    let within = eval.prover.apply(Op::And, &bounds)?;
    // A value in a range such as [0, q] narrows q, which a reader must be able to see.
    let narrows_others = eval.prover.log().fact(within).is_err();
    match eval.prover.assume(within) {
        Err(Refusal::Empty) if pinned => return Err(outside().into()),
        assumed => assumed.map_err(|refusal| refused(refusal, span, "lies in this range"))?,
    }
    let written = if pinned { symbol.equals(value.into()) } else { symbol };
    let shows_range = !pinned || narrows_others;
    let written = if shows_range { written.related(Relation::In, range) } else { written };
    Ok((Meaning::step(node), written))
}

fn range(eval: &mut Evaluator, domain: &Domain) -> Outcome<(Vec<End>, Span, Term)> {
    match domain {
        Domain::Interval(span, low, high) => {
            let ends = [end(eval, low, Signs::Positive)?, end(eval, high, Signs::Negative)?];
            let [low_term, high_term] =
                [low, high].map(|end| Box::new(eval.writer().term(&end.value)));
            let (low_closed, high_closed) = (low.closed, high.closed);
            let range = Term::Interval { low: low_term, high: high_term, low_closed, high_closed };
            Ok((ends.into_iter().flatten().collect(), *span, range))
        }
        Domain::Other(expr) if eval.is_builtin(expr, "naturals") => Ok((
            Vec::new(),
            expr.span,
            Term::Set(vec![0.into(), 1.into(), 2.into(), Term::Ellipsis]),
        )),
        Domain::Other(expr) => {
            let message = "a parameter ranges over an interval or over `naturals`";
            let help = "write `[0, 1]`, `(0, infinity)` or `naturals`; narrow a natural with `assume 1 <= n <= 5`";
            errors::refuse(&codes::ASSUMPTION, message, expr.span, help)
        }
    }
}

/// `None` for an infinite end. `inward` is the sign of a value inside, minus the end.
fn end(eval: &mut Evaluator, bound: &Bound, inward: Signs) -> Outcome<Option<End>> {
    let endless = match &bound.value.kind {
        ExprKind::Negate(inner) => inward == Signs::Positive && eval.is_builtin(inner, "infinity"),
        _ => inward == Signs::Negative && eval.is_builtin(&bound.value, "infinity"),
    };
    if endless && bound.closed {
        let message = "a parameter cannot be infinite";
        let help = "an infinite end takes a round bracket, as in `[0, infinity)`";
        return errors::refuse(&codes::ASSUMPTION, message, bound.value.span, help);
    }
    if endless {
        return Ok(None);
    }
    let value = Value::from(eval.number(&bound.value)?);
    let signs = if bound.closed { inward.mirrored().complement() } else { inward };
    Ok(Some((eval.prover.literal(value)?, signs)))
}

pub fn assumption(eval: &mut Evaluator, claim: &Expr) -> Outcome<Declaration> {
    let node = eval.logged(claim)?;
    let pinned = !eval.options.settings.is_empty();
    eval.prover.assume(node).map_err(|refusal| {
        let with_set = pinned && matches!(refusal, Refusal::Empty);
        let also = if with_set { ", with the values of `--set`" } else { " and the earlier ones" };
        refused(refusal, claim.span, &format!("meets this assumption{also}"))
    })?;
    Ok(Declaration::new(DeclarationKind::Assume, "", None, Some(eval.writer().term(claim))))
}

fn refused(refusal: Refusal, span: Span, demand: &str) -> Box<Halt> {
    let (message, help) = match refusal {
        Refusal::Fault(fault) => return Box::<Halt>::from(fault).at(span),
        Refusal::Empty => (
            format!("no value {demand}"),
            "every claim would then hold for want of values; correct the bound or the range".to_owned(),
        ),
        Refusal::NoPoint => (
            format!("no value was found that {demand}"),
            "there must be values that are exact fractions; in place of an equation, define one parameter with `let`".to_owned(),
        ),
        Refusal::Late(parameter) => {
            let name = Scalar::from(parameter);
            let help = format!("move this up, before any other use of `{name}`, so that it covers the whole file");
            (format!("this narrows `{name}` after it has been used"), help)
        }
        Refusal::Form => (
            "an assumption is a comparison of formulas, or several joined by `and`".to_owned(),
            "write `a + b > 0` for `a > 0 or b > 0`; or put the condition in the claim, as in `check not (CONDITION) or CLAIM`".to_owned(),
        ),
    };
    Diagnostic::error(&codes::ASSUMPTION, message).label(span, "").help(help).into()
}
