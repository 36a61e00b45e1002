//! Runs the statements of a file in order, and collects what they give.

mod advice;
mod automatic;
mod cells;
mod chains;
mod claims;
mod constants;
mod data;
mod decimals;
mod distributions;
mod evaluator;
mod failure;
mod families;
mod faulty_rows;
mod figures;
mod kernels;
mod literal_moves;
mod origin;
mod reachable;
mod rules;
mod runs;
mod sheet;
mod states;

pub use constants::{setting, with_setting};
pub use evaluator::Evaluator;

use super::halt::{At, Outcome};
use super::scope::{NAMELESS, States};
use super::{Options, errors, parameters};
use crate::derivation::Term;
use crate::diagnostic::Span;
use crate::limits::{Budget, Limits};
use crate::proof::{Node, Verdict};
use crate::report::{Claim, Index, Intent, Item, ItemKind, Report};
use crate::syntax::{self, Expr, Invalid, Keyword, Statement, StatementKind};
use std::sync::Arc;

/// Millions of work units for checking a file again with its decimals as fractions.
const RETRY_WORK: u64 = 200;

/// One run of a file. Each statement is lent only the parts that it needs.
pub struct Session<'a> {
    eval: Evaluator<'a>,
    items: Vec<Item>,
    origins: origin::Origins,
    decimals: decimals::Decimals,
    sheet: sheet::Sheet,
    hidden: Vec<Span>,
}

impl<'a> Session<'a> {
    pub fn new(source: &'a str, options: &'a Options, budget: &'a Budget) -> Self {
        let (items, origins, decimals, sheet, hidden) = Default::default();
        Self {
            eval: Evaluator::new(source, options, budget),
            items,
            origins,
            decimals,
            sheet,
            hidden,
        }
    }

    pub fn run_file(&mut self) {
        let (file, syntax_errors) = syntax::parse(self.eval.source);
        syntax_errors.into_iter().for_each(|error| self.eval.errors.push(error));
        file.statements.iter().for_each(|statement| self.look_ahead(statement));
        self.sheet = sheet::Sheet::of(&file.statements, &mut self.eval);
        let asks = |statement: &Statement| match statement.kind {
            StatementKind::Check(_) | StatementKind::Refute(_) | StatementKind::Show(..) => true,
            // On a sheet, a figure may be all that is asked for.
            StatementKind::Figure(_) => self.sheet.has_questions(),
            _ => false,
        };
        let has_claims = file.statements.iter().any(asks);
        for statement in file.statements {
            if self.eval.errors.is_full() {
                break;
            }
            let span = statement.span;
            self.eval.trail = Default::default();
            let done = self.statement(statement);
            self.eval.recover(done, self.eval.first_line(span));
            for span in std::mem::take(&mut self.eval.trail.unlogged) {
                self.eval.errors.push(errors::unlogged(span));
            }
        }
        if let (States::Pending, Some(line)) =
            (self.eval.scope.states, self.eval.scope.ahead.states)
            && !self.eval.errors.has_error()
        {
            self.eval.errors.push(reachable::no_kernel(line));
        }
        if !has_claims && !self.eval.options.skip_claims && !self.eval.errors.has_error() {
            self.automatic_claims();
        }
    }

    pub fn finish(mut self) -> Report {
        let Evaluator { errors, prover, scope, .. } = self.eval;
        // States that a kernel was to find are not there if it failed.
        if scope.line.is_none() && scope.segment.is_none() && prover.log().space().is_empty() {
            self.items.retain(|item| !matches!(item.kind, ItemKind::States));
        }
        Report {
            source: String::new(),
            items: self.items,
            hidden: self.hidden,
            diagnostics: errors.into_sorted(),
            log: prover.into_log(),
            line: scope.line,
            segment: scope.segment,
            index: scope.index.map(Index::tidied).unwrap_or_default(),
        }
    }

    fn look_ahead(&mut self, statement: &Statement) {
        let (head, ahead) = (self.eval.first_line(statement.span), &mut self.eval.scope.ahead);
        let (keyword, names) = match &statement.kind {
            StatementKind::States(_) => (Some(Keyword::States), &[][..]),
            StatementKind::Kernel(kernel) => (None, std::slice::from_ref(&kernel.name)),
            StatementKind::Target(law) => (Some(Keyword::Target), std::slice::from_ref(&law.name)),
            StatementKind::Dist(law) => (None, std::slice::from_ref(&law.name)),
            StatementKind::Chain(own) => (None, std::slice::from_ref(&own.name)),
            StatementKind::Let(own) => (None, std::slice::from_ref(&own.name)),
            StatementKind::Param(param) => (None, &param.names[..]),
            StatementKind::Show(name, _) => (None, name.as_slice()),
            StatementKind::Invalid(invalid) => (invalid.keyword, &invalid.names[..]),
            _ => (None, &[][..]),
        };
        match keyword {
            Some(Keyword::States) => ahead.states = ahead.states.or(Some(head)),
            Some(Keyword::Target) => ahead.target = ahead.target.or(Some(head)),
            _ => {}
        }
        self.hidden.extend(statement.hide.map(|_| statement.span));
        for name in names {
            ahead.names.entry(name.text.clone()).or_insert(name.span);
            self.decimals.declare(name, statement.span);
        }
    }

    /// The statement is dropped as soon as it is run, as a written-out kernel may be large.
    fn statement(&mut self, statement: Statement) -> Outcome<()> {
        use ItemKind::Declaration;
        let (span, eval, origins) = (statement.span, &mut self.eval, &mut self.origins);
        reachable::require_allowed(eval, &statement.kind, span)?;
        let kind = match statement.kind {
            StatementKind::Check(_)
            | StatementKind::Refute(_)
            | StatementKind::Show(None, _)
            | StatementKind::Prose(_)
            | StatementKind::Title(_)
            | StatementKind::Exercise(_)
            | StatementKind::Part(_)
            | StatementKind::Solution
            | StatementKind::Figure(_)
                if eval.options.skip_claims =>
            {
                return Ok(());
            }
            StatementKind::Prose(prose) => ItemKind::Prose(claims::prose(eval, prose)),
            StatementKind::Title(prose) => ItemKind::Title(claims::prose(eval, prose)),
            StatementKind::Exercise(own) | StatementKind::Part(own) => {
                ItemKind::Question(self.sheet.next_question(claims::prose(eval, own.text)))
            }
            StatementKind::Solution => ItemKind::Solution,
            StatementKind::Figure(drawn) => match figures::figure(eval, &drawn)? {
                Some(figure) => ItemKind::Figure(figure),
                None => return Ok(()),
            },
            StatementKind::States(states) => {
                states::declare(eval, &states, span).map(|()| ItemKind::States)?
            }
            StatementKind::Kernel(own) => {
                let finds_states = eval.scope.states == States::Pending;
                let declared = kernels::declare(eval, origins, own, span);
                if finds_states && eval.scope.states != States::Declared {
                    eval.scope.states = States::Failed;
                }
                Declaration(declared?)
            }
            StatementKind::Target(law) => {
                Declaration(distributions::target(eval, origins, &law, span)?)
            }
            StatementKind::Dist(law) => {
                Declaration(distributions::dist(eval, origins, &law, span)?)
            }
            StatementKind::Chain(own) => Declaration(chains::declare(eval, &own, span)?),
            StatementKind::Let(own) => Declaration(constants::define(eval, &own)?),
            StatementKind::Param(param) => {
                let names = param.names.iter().map(|name| (name, name.span));
                return eval
                    .each(names, |eval, name| {
                        let kind = Declaration(parameters::declare(eval, name, &param.domain)?);
                        self.items.push(Item { span: Some(span), kind });
                        Ok(())
                    })
                    .map(drop);
            }
            StatementKind::Assume(claim) => Declaration(parameters::assumption(eval, &claim)?),
            StatementKind::Check(claim) => self.claim(Intent::Check, &claim)?,
            StatementKind::Refute(claim) => self.claim(Intent::Refute, &claim)?,
            StatementKind::Show(name, value) => {
                ItemKind::Show(claims::show(eval, name.as_ref(), &value)?)
            }
            StatementKind::Invalid(invalid) => {
                self.skip(&invalid);
                return Ok(());
            }
        };
        self.items.push(Item { span: Some(span), kind });
        Ok(())
    }

    /// Notes what a statement with a syntax error declares, so that no error follows from it.
    fn skip(&mut self, invalid: &Invalid) {
        invalid.names.iter().for_each(|name| self.eval.poison(name));
        let name = Arc::from(invalid.names.first().map_or(NAMELESS, |name| &*name.text));
        let scope = &mut self.eval.scope;
        match invalid.keyword {
            Some(Keyword::States) | None if scope.states != States::Declared => {
                scope.states = States::Failed
            }
            Some(Keyword::Kernel | Keyword::Rates) => {
                scope.states =
                    if scope.states == States::Pending { States::Failed } else { scope.states };
                scope.kernels.push(name)
            }
            Some(Keyword::Target) => scope.target = scope.target.take().or(Some(name)),
            _ => {}
        }
    }

    fn claim(&mut self, intent: Intent, claim: &Expr) -> Outcome<ItemKind> {
        let node = claims::claim(&mut self.eval, claim)?;
        self.judge(intent, node, self.eval.writer().term(claim), claim.span).map(ItemKind::Claim)
    }

    /// Decides a claim, and reports it if it does not come out as intended.
    fn judge(&mut self, intent: Intent, node: Node, written: Term, span: Span) -> Outcome<Claim> {
        let decision = self.eval.prover.decide(node).at(span)?;
        families::note_members(&self.eval, &mut self.origins);
        let is_refuted = decision.verdict == Verdict::Refuted;
        let runs = is_refuted.then(|| runs::behind(&mut self.eval, &self.origins, node));
        let runs::Listing { steps, labels } = runs.flatten().unwrap_or_default();
        let claim = Claim { intent, node, written, decision, runs: steps };
        let mut finding = failure::of_claim(&mut self.eval, &self.origins, &claim, labels, span);
        let is_exercise = |item: &Item| matches!(item.kind, ItemKind::Question(_));
        // A note on an automatic claim points into the setting, where it would give an answer away.
        let is_secret = intent == Intent::Report && self.items.iter().any(is_exercise);
        if claim.decision.verdict == Verdict::Refuted && !is_secret {
            let holds_in = |text: &str| proves(text, verdicts(&self.items).count(), &self.eval);
            if let Some(rounding) = self.decimals.blame(&self.eval, node, span, holds_in) {
                finding = Some(rounding.explain(finding, span));
            }
        }
        finding.into_iter().for_each(|finding| self.eval.errors.push(finding));
        Ok(claim)
    }
}

fn verdicts(items: &[Item]) -> impl Iterator<Item = Verdict> {
    items.iter().filter_map(|item| match &item.kind {
        ItemKind::Claim(claim) => Some(claim.decision.verdict),
        _ => None,
    })
}

/// Whether a short run of another text of a file proves the claim at this place among its claims.
fn proves(text: &str, place: usize, like: &Evaluator) -> bool {
    let limits = like.budget.limits();
    let budget = Budget::new(Limits { work: limits.work.min(RETRY_WORK), ..limits });
    let mut session = Session::new(text, like.options, &budget);
    session.decimals.retries = decimals::MOST_RETRIES;
    session.run_file();
    verdicts(&session.items).nth(place) == Some(Verdict::Proved) && !session.eval.errors.has_error()
}
