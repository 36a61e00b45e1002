//! Declares parameters, pins them to the values of `--set`, and narrows them by assumptions.

use crate::chain::Value;
use crate::derivation::{Relation, Term};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::errors::{self, codes};
use crate::eval::halt::{At, Halt, Outcome};
use crate::eval::scope::Meaning;
use crate::eval::statements::Session;
use crate::number::{IBig, Scalar, Signs};
use crate::proof::{Node, Op};
use crate::report::{Declaration, DeclarationKind, Item, ItemKind, SymbolKind};
use crate::solve::Refusal;
use crate::syntax::{Bound, Domain, Expr, ExprKind, Name, Param};

/// One end of a range: its value, and how the parameter compares with that.
type End = (Node, Signs);

impl Session<'_> {
    /// Each name is an item of its own, as `--set` may pin only some.
    pub(in crate::eval) fn parameters(&mut self, param: &Param, span: Span) {
        for name in &param.names {
            let declared = self
                .declare(name, SymbolKind::Param, |session| session.parameter(name, &param.domain));
            if let Some(written) = self.recover(declared, name.span) {
                let declaration =
                    Declaration::new(DeclarationKind::Param, &name.text, None, Some(written));
                self.items
                    .push(Item { span: Some(span), kind: ItemKind::Declaration(declaration) });
            }
        }
    }

    fn parameter(&mut self, name: &Name, domain: &Domain) -> Outcome<(Meaning, Term)> {
        let (ends, span, range) = self.range(domain)?;
        let natural = matches!(domain, Domain::Other(_));
        let symbol = Term::symbol(&*name.text);
        let (value, pinned) = match self.setting(name) {
            Some(text) => {
                (self.with_setting(name, text, |session, value| session.number(value))?, true)
            }
            None => (self.prover.parameter(&name.text, natural)?, false),
        };
        self.scope.has_parameters |= !pinned;
        let outside = || {
            let message = format!(
                "`--set {0}={1}`: {0} must lie in {range}",
                name.text,
                errors::number(&value)
            );
            let help = "choose a value in the range, or widen the range in the file";
            Diagnostic::error(&codes::SETTING, message).label(span, "its range").help(help)
        };
        if pinned && natural && value.to_integer().is_none_or(|integer| integer < IBig::ZERO) {
            return Err(outside().into());
        }
        let literal = self.prover.literal(value.clone())?;
        let node = self.prover.apply(Op::Define((&*name.text).into()), &[literal])?;
        let bounds = ends
            .into_iter()
            .map(|(end, signs)| self.prover.apply(Op::Compare(signs), &[node, end]));
        let bounds = bounds.collect::<Result<Vec<_>, _>>().at(span)?;
        let within = self.prover.apply(Op::And, &bounds)?;
        // A value in a range such as [0, q] narrows q, which a reader must be able to see.
        let narrows_others = self.prover.log().fact(within).is_err();
        match self.prover.assume(within) {
            Ok(()) if pinned && narrows_others => {
                Ok((Meaning::step(node), symbol.equals(value.into()).related(Relation::In, range)))
            }
            Ok(()) if pinned => Ok((Meaning::step(node), symbol.equals(value.into()))),
            Ok(()) => Ok((Meaning::step(node), symbol.related(Relation::In, range))),
            Err(Refusal::Empty) if pinned => Err(outside().into()),
            Err(refusal) => Err(refused(refusal, span, "lies in this range")),
        }
    }

    fn number(&mut self, expr: &Expr) -> Outcome<Scalar> {
        let (datum, body) = self.computed(expr)?;
        self.run(|machine| machine.as_number(datum, &body.code))
    }

    fn range(&mut self, domain: &Domain) -> Outcome<(Vec<End>, Span, Term)> {
        match domain {
            Domain::Interval(span, low, high) => {
                let ends = [self.end(low, Signs::Positive)?, self.end(high, Signs::Negative)?];
                let [low_term, high_term] =
                    [low, high].map(|end| Box::new(self.writer().term(&end.value)));
                let (low_closed, high_closed) = (low.closed, high.closed);
                let range =
                    Term::Interval { low: low_term, high: high_term, low_closed, high_closed };
                Ok((ends.into_iter().flatten().collect(), *span, range))
            }
            Domain::Other(expr) if self.is_builtin(expr, "naturals") => Ok((
                Vec::new(),
                expr.span,
                Term::Set(vec![0.into(), 1.into(), 2.into(), Term::Ellipsis]),
            )),
            Domain::Other(expr) => {
                let message = "a parameter ranges over an interval or over `naturals`";
                let help = "write `[0, 1]`, `(0, infinity)` or `naturals`; narrow a natural with `assume 1 <= n <= 5`";
                Err(Diagnostic::error(&codes::ASSUMPTION, message)
                    .label(expr.span, "")
                    .help(help)
                    .into())
            }
        }
    }

    /// `None` for an infinite end. `inward` is the sign of a value inside, minus the end.
    fn end(&mut self, bound: &Bound, inward: Signs) -> Outcome<Option<End>> {
        let endless = match &bound.value.kind {
            ExprKind::Negate(inner) => {
                inward == Signs::Positive && self.is_builtin(inner, "infinity")
            }
            _ => inward == Signs::Negative && self.is_builtin(&bound.value, "infinity"),
        };
        if endless && bound.closed {
            let error = Diagnostic::error(&codes::ASSUMPTION, "a parameter cannot be infinite");
            let help = "an infinite end takes a round bracket, as in `[0, infinity)`";
            return Err(error.label(bound.value.span, "").help(help).into());
        }
        if endless {
            return Ok(None);
        }
        let value = Value::from(self.number(&bound.value)?);
        let signs = if bound.closed { inward.mirrored().complement() } else { inward };
        Ok(Some((self.prover.literal(value)?, signs)))
    }

    fn is_builtin(&self, expr: &Expr, builtin: &str) -> bool {
        matches!(&expr.kind, ExprKind::Name(name) if **name == *builtin && self.scope.get(name).is_none())
    }

    pub(in crate::eval) fn assumption(&mut self, claim: &Expr) -> Outcome<Declaration> {
        let node = self.logged(claim)?;
        let pinned = !self.options.settings.is_empty();
        match self.prover.assume(node) {
            Ok(()) => Ok(Declaration::new(
                DeclarationKind::Assume,
                "",
                None,
                Some(self.writer().term(claim)),
            )),
            Err(Refusal::Empty) if pinned => Err(refused(
                Refusal::Empty,
                claim.span,
                "meets this assumption, with the values of `--set`",
            )),
            Err(refusal) => {
                Err(refused(refusal, claim.span, "meets this assumption and the earlier ones"))
            }
        }
    }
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
