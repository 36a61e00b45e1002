//! The rules of a kernel, each compiled and added to its plan.

use super::Session;
use super::literal_moves::LiteralMoves;
use crate::derivation::Sentence;
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::eval::errors::{self, codes};
use crate::eval::halt::{Cause, Outcome};
use crate::eval::kernel::{self, Compiled, Plan};
use crate::eval::scope::States;
use crate::proof::Fault;
use crate::syntax::{GeneralRule, Rule, WholeRule};
use itertools::Itertools;

/// A kernel of more rules is a table, and is printed only as one.
pub(super) const MOST_PRINTED: usize = 40;
/// How far back in a rule's moves the same destination is looked for.
const MOST_COMPARED: usize = 40;

impl Session<'_> {
    pub(super) fn plan_rules(
        &mut self,
        rules: Vec<Rule>,
        weights: Option<Span>,
        printed: &mut Vec<Sentence>,
    ) -> Outcome<Plan> {
        let (mut plan, mut valid, mut general) = (Plan::default(), true, false);
        let mut kept = LiteralMoves::default();
        for rule in WholeRule::all(&rules) {
            let added = match self.list_literally(rule, weights.is_none(), &mut kept, &mut plan) {
                Some(listed) => listed.map(|()| false),
                None => self.add_rule(&mut plan, &rule.to_general(self.source), weights),
            };
            let at_limit =
                added.as_ref().is_err_and(|halt| matches!(halt.fault(), Some(Fault::Limit(_))));
            match self.recover(added, rule.span()) {
                Some(has_variables) => general |= has_variables,
                None if at_limit || self.errors.is_full() => return Err(Cause::Reported.into()),
                None => valid = false,
            }
        }
        self.warn_of_repeats(&rules);
        if !valid || self.scope.states != States::Declared {
            return Err(Cause::Reported.into());
        }
        if general && WholeRule::all(&rules).nth(MOST_PRINTED).is_none() {
            *printed = self.printed_rules(&rules, weights.is_some());
        }
        Ok(plan)
    }

    /// The first rules, as sentences.
    pub(super) fn printed_rules(&self, rules: &[Rule], weights: bool) -> Vec<Sentence> {
        let print = |rule: WholeRule| self.writer().rule(&rule.to_general(self.source), weights);
        WholeRule::all(rules).take(MOST_PRINTED).map(print).collect()
    }

    /// Moves of one rule add up, but the same destination spelt twice is more likely a slip.
    pub(super) fn warn_of_repeats(&mut self, rules: &[Rule]) {
        let (text, mut seen) = (|span: Span| &self.source[span.range()], Vec::new());
        let repeat = WholeRule::all(rules).find_map(|rule| {
            seen.clear();
            let mut given = rule.move_spans().filter(|step| step.1.map(text) != Some("rest"));
            given.find_map(|(to, _)| {
                let mut recent = seen.iter().copied().rev().take(MOST_COMPARED);
                let first = recent.find(|&other| text(other) == text(to));
                seen.push(to);
                Some((first?, to))
            })
        });
        if let Some((first, second)) = repeat {
            let message = "one rule lists this destination twice, so the two moves add up";
            let warning = Diagnostic::new(&codes::GIVEN_TWICE, Severity::Warning, message)
                .label(second, "listed again")
                .label(first, "first listed here")
                .help("correct one of them, or write their sum once");
            self.errors.push(warning);
        }
    }

    /// Says whether the rule has variables.
    fn add_rule(
        &mut self,
        plan: &mut Plan,
        rule: &GeneralRule,
        weights: Option<Span>,
    ) -> Outcome<bool> {
        let (rule, general) = self.compile_rule(rule, weights)?;
        self.run(|machine| plan.add(rule, machine)).map(|()| general)
    }

    /// The rule, ready to run, and whether it has variables.
    pub(super) fn compile_rule(
        &mut self,
        rule: &GeneralRule,
        weights: Option<Span>,
    ) -> Outcome<(kernel::Rule, bool)> {
        if let Some(warning) = weights.and_then(|_| shared_weight(rule)) {
            self.errors.push(warning);
        }
        let source = self.source;
        let mut resolver = self.resolver();
        resolver.require_states(rule.span);
        let compiled = Compiled::new(&mut resolver, rule, source)?;
        let general = compiled.is_general();
        self.run(|machine| {
            let rule = compiled.fold(machine)?;
            match (rule.rests().next(), weights) {
                (Some(rest), Some(weights)) => {
                    return Err(errors::rest_of_weights(rest, weights).into());
                }
                (Some(rest), None) if rule.both_ways => {
                    let error = Diagnostic::error(
                        &codes::REST,
                        "`rest` belongs to one row, but `<->` gives two",
                    );
                    return Err(error.label(rest, "").help("write the move with `->`").into());
                }
                _ => {}
            }
            Ok((rule, general))
        })
    }
}

/// `a -> b, c: 2`. Among weights, no row sum shows that the 2 was meant for both.
fn shared_weight(rule: &GeneralRule) -> Option<Diagnostic> {
    let (bare, weight) = rule.moves.iter().tuple_windows().find_map(|(one, next)| {
        Some((one.to.span, next.probability.as_ref().filter(|_| one.probability.is_none())?.span))
    })?;
    let message = "this weight belongs to the last move before it alone";
    let warning = Diagnostic::new(&codes::TWO_READINGS, Severity::Warning, message);
    Some(
        warning
            .label(weight, "")
            .label(bare, "this has weight 1")
            .help("give each move its weight"),
    )
}
