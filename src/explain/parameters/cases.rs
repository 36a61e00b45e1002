//! Claims and values that differ from case to case, and counterexamples at one point.

use super::eigenvalues::eigenvalue_list;
use super::spectral::power_in_surds;
use super::{alternatives, budget, case_name, values};
use crate::derivation::{Derivation, Step};
use crate::explain::countable::rests_on_series;
use crate::explain::items::argument;
use crate::explain::page::the_others;
use crate::explain::prelude::*;
use crate::explain::working::statement::in_words;
use crate::proof::parameters::{Case, Pinned};
use crate::proof::{Fact, Verdict};
use crate::solve::Decision;
use crate::solve::parameters::{Piece, pieces, shortened, where_true};

/// Up to this many cases are all written out, and this many alternatives are all named.
const MOST_CASES: usize = 4;
/// Up to this many states, a kernel is shown again at the point of a counterexample.
const SMALL: usize = 6;

/// A headline, with the values of the parameters for which it is true.
pub fn quantified(log: LogView, headline: Sentence, node: Node, verdict: Verdict) -> Sentence {
    let names = parameters_of(log, node);
    match (verdict, log.counterexample(node)) {
        _ if names.is_empty() => headline,
        (Verdict::Refuted, Some(pinned)) => sentence![headline, " at ", values(&pinned.point)],
        (Verdict::Refuted, None) => headline,
        _ => sentence![headline, ", for all ", names],
    }
}

fn parameters_of(log: LogView, node: Node) -> Sentence {
    let names = log.restrict(node, log.admissible_point().clone());
    Sentence::list(names.into_iter().map(|(name, _)| Term::from(Scalar::from(name))))
}

/// The argument for a claim that is not one argument for all values of the parameters.
pub fn claim_by_cases(
    page: &mut Page,
    node: Node,
    decision: &Decision,
    brief: bool,
) -> Option<Vec<Step>> {
    if let Some(pinned) = page.log.counterexample(node) {
        return Some(at_point(page, node, pinned, brief));
    }
    if let Some(undecided) = &decision.undecided {
        let reason = format!("There is no proof and no counterexample: {}.", undecided.reason);
        return Some(vec![Step::Say(reason.into())]);
    }
    let cases = &page.log.cover(node)?.cases;
    let shown = page.detail.all_or(cases.len(), MOST_CASES, FEW - 1);
    let mut steps = vec![Step::Say(match cases.len() {
        1 => "Only one case can arise.".into(),
        count => {
            format!("There are {}, which cover all the values.", counted(count, "case")).into()
        }
    })];
    for (place, case) in cases[..shown].iter().enumerate() {
        let headline = sentence!["Case ", case_name(page.log, &case.conditions)];
        // The first case is the general one; the others mostly repeat its working.
        let brief =
            brief || (place > 0 && !page.detail.is_full() && !rests_on_series(page.log, node));
        let mut working = page.written_in(case, |inner| argument(inner, node, brief));
        working.extend(working.is_empty().then(|| Step::Say("The claim holds here.".into())));
        steps.push(Step::Part(Derivation { headline, steps: working }));
    }
    if shown < cases.len() {
        steps.push(Step::Say(the_others(cases.len() - shown, "case", "checked")));
    }
    Some(steps)
}

fn at_point(page: &mut Page, node: Node, pinned: &Pinned, brief: bool) -> Vec<Step> {
    let mut steps = vec![Step::Say(sentence!["Take ", values(&pinned.point), "."])];
    if !brief && page.log.space().len() <= SMALL {
        let named =
            (0..node.0).map(Node).filter(|&step| matches!(page.log.op(step), Op::Define(_)));
        let varying: Vec<_> = named.filter(|&step| page.log.is_symbolic(step)).collect();
        steps.extend(page.written_in(&pinned.case, |inner| {
            let is_array = |&step: &Node| {
                matches!(inner.log.value_of(step), Ok(Value::Matrix(_) | Value::Vector(_)))
            };
            let arrays: Vec<_> = varying.into_iter().filter(is_array).take(FEW).collect();
            inner.item(|page| arrays.into_iter().try_for_each(|step| present(page, step)))
        }));
    }
    steps.extend(page.written_in(&pinned.case, |inner| argument(inner, node, brief)));
    steps.extend(where_it_holds(page, node).map(Step::Say));
    steps
}

fn where_it_holds(page: &Page, node: Node) -> Option<Sentence> {
    let lists = where_true(page.log.0, node, &budget())?;
    let words = in_words(&page.names, node, true);
    let claim = words.map_or_else(|| "The claim holds".into(), |it| sentence!["In fact ", it]);
    match lists.len() {
        0 => Some(sentence![
            "The same happens for all other values of ",
            parameters_of(page.log, node),
            "."
        ]),
        count if count > page.detail.at_most(MOST_CASES) => None,
        _ => Some(sentence![claim, " exactly when ", alternatives(&lists), "."]),
    }
}

/// The forms of a step that has no one fact.
fn forms_of<'a>(log: LogView<'a>, node: Node) -> Option<Vec<Piece<'a>>> {
    log.cover(node).filter(|_| log.fact(node).is_err())?;
    Some(pieces(log.0, node, &budget()))
}

/// The value of a step that is found case by case, or the eigenvalues or surds that one stands for.
pub fn value_by_cases(page: &Page, node: Node) -> Option<Term> {
    let Some(pieces) = forms_of(page.log, node) else {
        return eigenvalue_list(page, node).or_else(|| power_in_surds(page, node));
    };
    let value = |piece: &Piece| page.in_case(piece.case, |inner| printed_value(inner, node));
    Some(match &pieces[..] {
        [only] => value(only),
        _ => Term::Cases(
            pieces.iter().map(|piece| (value(piece), alternatives(&piece.when))).collect(),
        ),
    })
}

/// A declaration or a `show` that is found case by case, from what `write` gives in each; or a
/// power that has a formula only in surds.
pub fn item_by_cases(
    page: &mut Page,
    node: Node,
    title: Term,
    write: impl Fn(&mut Page) -> Derivation,
) -> Option<Derivation> {
    let Some(pieces) = forms_of(page.log, node) else {
        let headline = title.equals(power_in_surds(page, node)?).into();
        return Some(Derivation { headline, steps: argument(page, node, false) });
    };
    let derivation = match &pieces[..] {
        [only] => one_form(page, node, only.case, write),
        _ => {
            let worked = each_case(page.log, node).unwrap_or_else(|| pieces.clone());
            let shown = page.detail.shown(worked.len());
            let mut steps = Vec::new();
            for piece in &worked[..shown] {
                let part = page.written_in(piece.case, &write);
                let headline =
                    sentence!["If ", alternatives(&piece.when), ", then ", part.headline];
                steps.push(Step::Part(Derivation { headline, steps: part.steps }));
            }
            let more = format!(
                "There are {} more; `--full` shows them.",
                counted(worked.len() - shown, "form")
            );
            steps.extend((shown < worked.len()).then(|| Step::Say(more.into())));
            let is_short = |piece: &Piece| {
                matches!(
                    piece.case.fact,
                    Fact::Value(Value::Number(_) | Value::Infinity | Value::Truth(_))
                )
            };
            let inline = pieces.len() <= MOST_CASES && pieces.iter().all(is_short);
            let headline = match inline {
                true => title.equals(printed_value(page, node)).into(),
                false => sentence![title, ", case by case"],
            };
            Derivation { headline, steps }
        }
    };
    page.note_seen(Topic::Node(page.log.subject(node)), node);
    Some(derivation)
}

/// Each case on its own, if a series is tested in them: its test in one says nothing of another.
fn each_case<'a>(log: LogView<'a>, node: Node) -> Option<Vec<Piece<'a>>> {
    let cover = log.0.cover(node).filter(|_| rests_on_series(log, node))?;
    let when = |case: &Case| vec![shortened(log.domain(), &case.conditions, &budget())];
    Some(cover.cases.iter().map(|case| Piece { when: when(case), case }).collect())
}

fn one_form(
    page: &mut Page,
    node: Node,
    general: &Case,
    write: impl Fn(&mut Page) -> Derivation,
) -> Derivation {
    let mut derivation = page.written_in(general, write);
    let others = page.log.cover(node).map_or(0, |cover| cover.cases.len() - 1);
    if others > 0 && !derivation.steps.is_empty() {
        let first = case_name(page.log, &general.conditions);
        derivation.steps.insert(0, Step::Say(sentence!["Suppose first that ", first, "."]));
        derivation.steps.push(Step::Say(match others {
            1 => "The other case is worked out on its own, and agrees with this.".into(),
            _ => format!(
                "The other {others} cases are worked out on their own, and agree with this."
            )
            .into(),
        }));
    }
    derivation
}
