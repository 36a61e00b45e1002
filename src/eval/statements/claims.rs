//! `check`, `refute`, `show`, and the values in prose.

use super::Session;
use super::failure::failing_parts;
use super::rounded::Rounding;
use crate::derivation::Term;
use crate::diagnostic::Span;
use crate::eval::code::Kind;
use crate::eval::halt::{At, Halt, Outcome};
use crate::eval::scope::Meaning;
use crate::limits::{Budget, Limits};
use crate::proof::countable::Defect;
use crate::proof::{Fault, Node, Op, Verdict};
use crate::report::{Claim, Intent, Item, ItemKind, Prose, ProsePart, Show, SymbolKind};
use crate::syntax::{self, Expr, Name, Piece};

/// Millions of work units for checking a file again with its decimals as fractions.
const RETRY_WORK: u64 = 200;

fn claims(items: &[Item]) -> impl Iterator<Item = &Claim> {
    items
        .iter()
        .filter_map(|item| if let ItemKind::Claim(claim) = &item.kind { Some(claim) } else { None })
}

impl Session<'_> {
    pub(super) fn claim(&mut self, intent: Intent, claim: &Expr) -> Outcome<Claim> {
        let body = self.resolver().body(claim)?;
        let node = self.run(|machine| {
            let datum = machine.log(&body)?;
            if !matches!(machine.kind(&datum), "a true-or-false value" | "a value") {
                let error = machine.expected("a claim that is true or false", &datum, &body.code);
                return Err(error
                    .help("compare it with `==`, `<=` and so on, or print it with `show`")
                    .into());
            }
            machine.node(&datum)
        });
        let written = self.writer().term(claim);
        self.judge(intent, node.at(claim.span)?, written, claim.span)
    }

    /// Decides a claim, and reports it if it does not come out as intended.
    pub(super) fn judge(
        &mut self,
        intent: Intent,
        node: Node,
        written: Term,
        span: Span,
    ) -> Outcome<Claim> {
        let decision = self.prover.decide(node).at(span)?;
        let claim = Claim { intent, node, written, decision };
        let failure = self.failure(&claim, span);
        let finding = match self.blame_rounding(&claim, span) {
            Some(rounding) => Some(rounding.explain(failure, span)),
            None => failure,
        };
        finding.into_iter().for_each(|finding| self.errors.push(finding));
        Ok(claim)
    }

    fn blame_rounding(&mut self, claim: &Claim, span: Span) -> Option<Rounding> {
        let is_exercise = |item: &Item| matches!(item.kind, ItemKind::Exercise(_));
        // A note on an automatic claim points into the setting, where it would give an answer away.
        if claim.decision.verdict != Verdict::Refuted
            || claim.intent == Intent::Report && self.items.iter().any(is_exercise)
        {
            return None;
        }
        let (log, source, options) = (self.prover.log(), self.source, self.options);
        let part = *failing_parts(log, claim.node).last()?;
        let sides = self.trail.sides.get(&part).copied();
        let holds_in = |text: &str| {
            let place = claims(&self.items).count();
            let limits = self.budget.limits();
            let budget = Budget::new(Limits { work: limits.work.min(RETRY_WORK), ..limits });
            let mut session = Session::new(text, options, &budget);
            session.decimals.retries = 0;
            let (file, errors) = syntax::parse(text);
            session.run_file(file, errors);
            let verdict = claims(&session.items).nth(place).map(|claim| claim.decision.verdict);
            verdict == Some(Verdict::Proved) && !session.errors.has_error()
        };
        self.decimals.blame(source, log, part, sides.unwrap_or([span; 2]), holds_in)
    }

    pub(super) fn show(&mut self, name: Option<&Name>, value: &Expr) -> Outcome<Show> {
        let written = self.writer().term(value);
        let Some(name) = name else {
            return Ok(Show { name: None, node: self.shown(value)?, written });
        };
        self.declare(name, SymbolKind::Constant, |session| {
            let node = session.logged(value)?;
            let node = session.name_step(&name.text, node)?;
            Ok((Meaning::step(node), Show { name: Some(name.text.to_string()), node, written }))
        })
    }

    /// Where there are several invariant distributions, `show stationary(K)` shows them all.
    fn shown(&mut self, value: &Expr) -> Outcome<Node> {
        self.scope.shown = value.span;
        let mut body = self.resolver().body(value)?;
        let settled = |session: &mut Self, body: &_| {
            let node = session.log_body(body)?;
            session.prover.settle_shown(node).at(value.span).map(|()| node)
        };
        let has_no_single = |halt: &Halt| {
            let cause = halt.fault().map(Fault::cause);
            matches!(cause, Some(Fault::NotUnique { .. } | Fault::Countable(Defect::NoInvariant)))
        };
        match (settled(self, &body), &body.code.kind) {
            (Err(halt), Kind::Apply(Op::Stationary)) if has_no_single(&halt) => {
                body.code.kind = Kind::Apply(Op::InvariantDistributions);
                settled(self, &body)
            }
            (result, _) => result,
        }
    }

    /// A value that fails is reported and left out, so that an exercise still starts where it does.
    pub(super) fn prose(&mut self, prose: syntax::Prose) -> Prose {
        let part = |piece| match piece {
            Piece::Markdown(text) => Some(ProsePart::Markdown(text)),
            Piece::Value(value) => {
                self.scope.shown = value.span;
                let node = self.logged(&value);
                let node = node.and_then(|node| Ok(self.prover.settle(node).map(|()| node)?));
                self.recover(node, value.span).map(ProsePart::Value)
            }
        };
        Prose(prose.0.into_iter().filter_map(part).collect())
    }
}
