//! The rules of a kernel, each compiled and added to its plan.

use super::Evaluator;
use super::literal_moves::LiteralMoves;
use super::origin::Origin;
use crate::derivation::Sentence;
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::eval::errors::{self, codes};
use crate::eval::halt::{Cause, Outcome};
use crate::eval::kernel::{self, Plan};
use crate::eval::scope::States;
use crate::proof::Fault;
use crate::syntax::{GeneralRule, Name, Rule, WholeRule};
use itertools::Itertools;

/// A kernel of more rules is a table, and is printed only as one.
const MOST_PRINTED: usize = 40;
/// How far back in a rule's moves the same destination is looked for.
const MOST_COMPARED: usize = 40;

/// Adds rules on a finite space to a plan, and gives them as sentences unless they are a table.
pub fn add_all(
    eval: &mut Evaluator,
    rules: &[Rule],
    origin: &Origin,
    plan: &mut Plan,
) -> Outcome<Vec<Sentence>> {
    let (mut valid, mut general, mut literals) = (true, false, LiteralMoves::default());
    for rule in WholeRule::all(rules) {
        let added = literals
            .list(eval, rule, origin.weights.is_none() && !origin.is_rates, plan)
            .unwrap_or_else(|| {
                let rule = compile(eval, rule, origin)?;
                general |= rule.is_general();
                eval.run(|machine| plan.add(rule, machine))
            });
        let at_limit =
            added.as_ref().is_err_and(|halt| matches!(halt.fault(), Some(Fault::Limit(_))));
        valid &= eval.recover(added, rule.span()).is_some();
        if at_limit || !valid && eval.errors.is_full() {
            return Err(Cause::Reported.into());
        }
    }
    warn_of_repeats(eval, rules);
    eval.require_states()?;
    let is_table = !general || WholeRule::all(rules).nth(MOST_PRINTED).is_some();
    Ok(valid
        .then(|| if is_table { Vec::new() } else { printed(eval, rules, origin, &[]) })
        .ok_or(Cause::Reported)?)
}

pub fn compile_all(
    eval: &mut Evaluator,
    rules: &[Rule],
    origin: &Origin,
) -> Outcome<Vec<kernel::Rule>> {
    let each = WholeRule::all(rules).map(|rule| (rule, rule.span()));
    eval.each(each, |eval, rule| compile(eval, rule, origin))
        .inspect(|_| warn_of_repeats(eval, rules))
}

/// The first rules, as sentences.
pub fn printed(
    eval: &Evaluator,
    rules: &[Rule],
    origin: &Origin,
    arguments: &[Name],
) -> Vec<Sentence> {
    let print = |rule: WholeRule| {
        eval.writer().within(arguments).rule(&rule.to_general(eval.source), origin.noun())
    };
    WholeRule::all(rules).take(MOST_PRINTED).map(print).collect()
}

/// Gives the warnings for rules that are compiled elsewhere.
pub fn warn(eval: &mut Evaluator, rules: &[Rule], origin: &Origin) {
    for rule in WholeRule::all(rules) {
        let warning = shared_weight(&rule.to_general(eval.source), origin);
        warning.into_iter().for_each(|warning| eval.errors.push(warning));
    }
    warn_of_repeats(eval, rules);
}

/// Moves of one rule add up, but the same destination spelt twice is more likely a slip.
fn warn_of_repeats(eval: &mut Evaluator, rules: &[Rule]) {
    let (text, mut seen) = (|span: Span| &eval.source[span.range()], Vec::new());
    let repeat = WholeRule::all(rules).find_map(|rule| {
        seen.clear();
        let mut given = rule.move_spans().filter(|(_, weight)| weight.map(text) != Some("rest"));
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
            .help("correct one of them, or write their sum once");
        eval.errors.push(errors::twice(warning, "listed", first, second));
    }
}

fn compile(eval: &mut Evaluator, rule: WholeRule, origin: &Origin) -> Outcome<kernel::Rule> {
    let (source, rule) = (eval.source, rule.to_general(eval.source));
    if let Some(warning) = shared_weight(&rule, origin) {
        eval.errors.push(warning);
    }
    let finds_states = eval.scope.states == States::Pending;
    let mut resolver = eval.resolver();
    if !finds_states {
        resolver.require_states(rule.span);
    }
    let mut rule = kernel::Rule::new(&mut resolver, &rule, source)?;
    eval.run(|machine| rule.fold(machine))?;
    require_fitting_rest(&rule, origin).map(|()| rule)
}

pub fn require_fitting_rest(rule: &kernel::Rule, origin: &Origin) -> Outcome<()> {
    match (rule.first_rest(), origin.weights) {
        (Some(rest), _) if origin.is_rates => Err(errors::rates::misplaced_rest(rest).into()),
        (Some(rest), Some(weights)) => Err(errors::rest_of_weights(rest, weights).into()),
        (Some(rest), None) if rule.both_ways => {
            let message = "`rest` belongs to one row, but `<->` gives two";
            errors::refuse(&codes::REST, message, rest, "write the move with `->`")
        }
        _ => Ok(()),
    }
}

/// `a -> b, c: 2`. Among weights or rates, no row sum shows that the 2 was meant for both.
fn shared_weight(rule: &GeneralRule, origin: &Origin) -> Option<Diagnostic> {
    let noun = (origin.is_rates || origin.weights.is_some()).then(|| origin.noun())?;
    let (bare, weight) = rule.moves.iter().tuple_windows().find_map(|(one, next)| {
        Some((one.to.span, next.probability.as_ref().filter(|_| one.probability.is_none())?.span))
    })?;
    let message = format!("this {noun} belongs to the last move before it alone");
    let warning = Diagnostic::new(&codes::TWO_READINGS, Severity::Warning, message);
    let warning = warning.label(weight, "").label(bare, format!("this has {noun} 1"));
    Some(warning.help(format!("give each move its {noun}")))
}
