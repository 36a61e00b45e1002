//! The rules of a kernel, each compiled and added to its plan.

use super::Session;
use super::kernels::MOST_PRINTED;
use crate::chain::State;
use crate::derivation::Sentence;
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::eval::errors::{self, codes};
use crate::eval::halt::{Cause, Outcome};
use crate::eval::kernel::{self, Compiled, Move, Plan};
use crate::eval::scope::{Meaning, States};
use crate::eval::values::Datum;
use crate::proof::Fault;
use crate::syntax::{Expr, GeneralRule, Plain, PlainMove, PlainValue, Rule};
use rustc_hash::FxHashMap;

/// States by their short names. The names lie in the table itself, so that a look-up among many
/// states reads memory once.
type Ranks = FxHashMap<ShortName, State>;

/// A name's length, then its bytes.
type ShortName = [u8; 16];

fn short(name: &str) -> Option<ShortName> {
    let mut short = ShortName::default();
    short.get_mut(1..=name.len())?.copy_from_slice(name.as_bytes());
    short[0] = name.len() as u8;
    Some(short)
}

impl Session<'_> {
    pub(super) fn plan_rules(
        &mut self,
        rules: Vec<Rule>,
        weights: Option<Span>,
        printed: &mut Vec<Sentence>,
    ) -> Outcome<Plan> {
        let (mut plan, mut valid, mut general) = (Plan::default(), true, false);
        let mut ranks = Ranks::default();
        for rule in &rules {
            let (added, span) = match rule {
                Rule::Plain(plain) => match self.plain_move(*plain, &mut ranks) {
                    Some((from, step)) => {
                        (plan.list(from, step, self.budget).map(|()| false), plain.from.span)
                    }
                    None => (
                        self.add_rule(&mut plan, &plain.to_rule(self.source), weights),
                        plain.from.span,
                    ),
                },
                Rule::General(rule) => (self.add_rule(&mut plan, rule, weights), rule.span),
            };
            let at_limit = matches!(&added, Err(halt) if matches!(halt.cause, Cause::Fault(Fault::Limit(_), _)));
            match self.recover(added, span) {
                Some(has_variables) => general |= has_variables,
                None if at_limit || self.errors.is_full() => return Err(Cause::Reported.into()),
                None => valid = false,
            }
        }
        self.warn_of_repeats(&rules);
        if valid && general && rules.len() <= MOST_PRINTED {
            printed.extend(rules.iter().map(|rule| match rule {
                Rule::Plain(plain) => {
                    self.writer().rule(&plain.to_rule(self.source), weights.is_some())
                }
                Rule::General(rule) => self.writer().rule(rule, weights.is_some()),
            }));
        }
        if valid && self.scope.states == States::Declared {
            Ok(plan)
        } else {
            Err(Cause::Reported.into())
        }
    }

    /// Moves of one rule add up, but the same destination spelt twice is more likely a slip.
    fn warn_of_repeats(&mut self, rules: &[Rule]) {
        let destinations = rules.iter().flat_map(|rule| {
            let (plain, general) = match rule {
                Rule::Plain(plain) => (Some((plain.from.span, plain.to.span)), None),
                Rule::General(rule) => (None, Some(rule)),
            };
            let is_rest = |weight: &Expr| &self.source[weight.span.range()] == "rest";
            let moves = general.into_iter().flat_map(move |rule| {
                let given = rule
                    .moves
                    .iter()
                    .filter(move |step| !step.probability.as_ref().is_some_and(is_rest));
                given.map(|step| (rule.from.span, step.to.span))
            });
            plain.into_iter().chain(moves)
        });
        let (mut current, mut seen) = (Span::default(), Vec::new());
        for (rule, to) in destinations {
            if std::mem::replace(&mut current, rule) != rule || seen.len() > MOST_PRINTED {
                seen.clear();
            }
            let same = |other: &&Span| self.source[other.range()] == self.source[to.range()];
            if let Some(&first) = seen.iter().find(same) {
                let message = "one rule lists this destination twice, so the two moves add up";
                let warning = Diagnostic::new(&codes::GIVEN_TWICE, Severity::Warning, message);
                let warning = warning.label(to, "listed again").label(first, "first listed here");
                return self
                    .errors
                    .push(warning.help("correct one of them, or write their sum once"));
            }
            seen.push(to);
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

    /// A move between two states with a number for its probability, read without compiling it.
    fn plain_move(&mut self, plain: PlainMove, ranks: &mut Ranks) -> Option<(State, Move)> {
        let PlainValue::Number(weight) = plain.probability.value(self.source) else { return None };
        let weight = weight.value(self.budget).ok()?;
        let (from, to) = (self.plain_state(plain.from, ranks)?, self.plain_state(plain.to, ranks)?);
        Some((
            from,
            Move {
                to,
                weight,
                span: plain.probability.span,
                rule: plain.from.span.start,
                written: true,
            },
        ))
    }

    fn plain_state(&mut self, plain: Plain, ranks: &mut Ranks) -> Option<State> {
        let name = match plain.value(self.source) {
            _ if self.scope.states != States::Declared => return None,
            PlainValue::Number(number) => {
                return self.space.state(&number.value(self.budget).ok()?.into());
            }
            PlainValue::Name(name) | PlainValue::Quoted(name) => name,
        };
        // An index needs every use, so then no name takes the short cut.
        let key = short(name).filter(|_| self.scope.index.is_none());
        if let Some(&state) = key.and_then(|key| ranks.get(&key)) {
            return Some(state);
        }
        let global = self.scope.get(name)?;
        let Meaning::State(name) = global.meaning.clone() else { return None };
        self.scope.note_use(global.symbol, plain.span);
        let state = self.space.state(&Datum::Name(name))?;
        ranks.extend(key.map(|key| (key, state)));
        Some(state)
    }
}
