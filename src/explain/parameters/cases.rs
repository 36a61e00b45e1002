//! Claims and values that differ from case to case, and counterexamples at one point.

use super::{alternatives, budget, values};
use crate::chain::Value;
use crate::derivation::{Derivation, Sentence, Step, Term, counted};
use crate::explain::Explainer;
use crate::explain::page::{FEW, Topic, the_others};
use crate::number::Scalar;
use crate::proof::parameters::{Case, Pinned};
use crate::proof::{Fact, Node, Op, Verdict};
use crate::sentence;
use crate::solve::Decision;
use crate::solve::parameters::{Piece, pieces, where_true};

/// Up to this many cases are all written out, and this many alternatives are all named.
const MOST_CASES: usize = 4;
/// Up to this many states, a kernel is shown again at the point of a counterexample.
const SMALL: usize = 6;

impl<'a> Explainer<'a> {
    /// A headline, with the values of the parameters for which it is true.
    pub(in crate::explain) fn quantified(
        &self,
        headline: Sentence,
        node: Node,
        verdict: Verdict,
    ) -> Sentence {
        let names = self.log.restrict(node, self.log.admissible_point().clone());
        let names =
            Sentence::list(names.into_iter().map(|(name, _)| Term::from(Scalar::from(name))));
        match (verdict, self.log.counterexample(node)) {
            _ if names.is_empty() => headline,
            (Verdict::Refuted, Some(pinned)) => sentence![headline, " at ", values(&pinned.point)],
            (Verdict::Refuted, None) => headline,
            _ => sentence![headline, ", for all ", names],
        }
    }

    /// The argument for a claim that is not one argument for all values of the parameters.
    pub(in crate::explain) fn claim_by_cases(
        &mut self,
        node: Node,
        decision: &Decision,
        brief: bool,
    ) -> Option<Vec<Step>> {
        if let Some(pinned) = self.log.counterexample(node) {
            return Some(self.at_point(node, pinned, brief));
        }
        if let Some(undecided) = &decision.undecided {
            let reason = format!("There is no proof and no counterexample: {}.", undecided.reason);
            return Some(vec![Step::Say(reason.into())]);
        }
        let cases = &self.log.cover(node)?.cases;
        let shown = if cases.len() <= self.at_most(MOST_CASES) { cases.len() } else { FEW - 1 };
        let mut steps = vec![Step::Say(match cases.len() {
            1 => "Only one case can arise.".into(),
            count => {
                format!("There are {}, which cover all the values.", counted(count, "case")).into()
            }
        })];
        for (place, case) in cases[..shown].iter().enumerate() {
            let headline = sentence!["Case ", self.case_name(&case.conditions)];
            // The first case is the general one; the others mostly repeat its working.
            let mut working = self.working(case, node, brief || (place > 0 && !self.is_full()));
            working.extend(working.is_empty().then(|| Step::Say("The claim holds here.".into())));
            steps.push(Step::Part(Derivation { headline, steps: working }));
        }
        if shown < cases.len() {
            steps.push(Step::Say(the_others(cases.len() - shown, "case", "checked")));
        }
        Some(steps)
    }

    fn working(&mut self, case: &Case, node: Node, brief: bool) -> Vec<Step> {
        self.written_in(case, |inner| {
            inner.item(|this| {
                this.page.brief = brief;
                this.derive(node)
            })
        })
    }

    fn written_in<T>(&mut self, case: &Case, write: impl FnOnce(&mut Explainer) -> T) -> T {
        let (written, flaws) = self.in_case(case, write);
        self.flaws.extend(flaws);
        written
    }

    fn at_point(&mut self, node: Node, pinned: &Pinned, brief: bool) -> Vec<Step> {
        let mut steps = vec![Step::Say(sentence!["Take ", values(&pinned.point), "."])];
        if !brief && self.log.space().len() <= SMALL {
            let named =
                (0..node.0).map(Node).filter(|&step| matches!(self.op(step), Op::Define(_)));
            let varying: Vec<_> = named.filter(|&step| self.log.is_symbolic(step)).collect();
            steps.extend(self.written_in(&pinned.case, |inner| {
                let is_array = |&step: &Node| {
                    matches!(inner.value_of(step), Ok(Value::Matrix(_) | Value::Vector(_)))
                };
                let arrays: Vec<_> = varying.into_iter().filter(is_array).take(FEW).collect();
                inner.item(|this| arrays.into_iter().try_for_each(|step| this.present(step)))
            }));
        }
        steps.extend(self.working(&pinned.case, node, brief));
        steps.extend(self.where_it_holds(node).map(Step::Say));
        steps
    }

    fn where_it_holds(&self, node: Node) -> Option<Sentence> {
        let lists = where_true(self.log, node, &budget())?;
        let words = self.in_words(node, true);
        let claim = words.map_or_else(|| "The claim holds".into(), |it| sentence!["In fact ", it]);
        match lists.len() {
            0 => Some("The claim is false for all other values too.".into()),
            count if count > self.at_most(MOST_CASES) => None,
            _ => Some(sentence![claim, " exactly when ", alternatives(&lists), "."]),
        }
    }

    /// The forms of a step that has no one fact.
    fn pieces(&self, node: Node) -> Option<Vec<Piece<'a>>> {
        self.log.cover(node).filter(|_| self.log.fact(node).is_err())?;
        Some(pieces(self.log, node, &budget()))
    }

    /// The value of a step that is found case by case, or the eigenvalues that one stands for.
    pub(in crate::explain) fn value_by_cases(&self, node: Node) -> Option<Term> {
        let Some(pieces) = self.pieces(node) else { return self.eigenvalue_list(node) };
        let value = |piece: &Piece| self.in_case(piece.case, |inner| inner.value(node)).0;
        Some(match &pieces[..] {
            [only] => value(only),
            _ => Term::Cases(
                pieces.iter().map(|piece| (value(piece), alternatives(&piece.when))).collect(),
            ),
        })
    }

    /// A declaration or a `show` that is found case by case, from what `write` gives in each.
    pub(in crate::explain) fn item_by_cases(
        &mut self,
        node: Node,
        title: Term,
        write: impl Fn(&mut Explainer) -> Derivation,
    ) -> Option<Derivation> {
        let pieces = self.pieces(node)?;
        let derivation = match &pieces[..] {
            [only] => self.one_form(node, only.case, write),
            _ => {
                let shown = self.shown(pieces.len());
                let mut steps = Vec::new();
                for piece in &pieces[..shown] {
                    let part = self.written_in(piece.case, &write);
                    let headline =
                        sentence!["If ", alternatives(&piece.when), ", then ", part.headline];
                    steps.push(Step::Part(Derivation { headline, steps: part.steps }));
                }
                let more = format!(
                    "There are {} more; `--full` shows them.",
                    counted(pieces.len() - shown, "form")
                );
                steps.extend((shown < pieces.len()).then(|| Step::Say(more.into())));
                let is_short = |piece: &Piece| {
                    matches!(
                        piece.case.fact,
                        Fact::Value(Value::Number(_) | Value::Infinity | Value::Truth(_))
                    )
                };
                let inline = pieces.len() <= MOST_CASES && pieces.iter().all(is_short);
                let headline = match inline {
                    true => title.equals(self.value(node)).into(),
                    false => sentence![title, ", case by case"],
                };
                Derivation { headline, steps }
            }
        };
        self.seen.insert(Topic::Step(self.subject(node)), node);
        Some(derivation)
    }

    fn one_form(
        &mut self,
        node: Node,
        general: &Case,
        write: impl Fn(&mut Explainer) -> Derivation,
    ) -> Derivation {
        let mut derivation = self.written_in(general, write);
        let others = self.log.cover(node).map_or(0, |cover| cover.cases.len() - 1);
        if others > 0 && !derivation.steps.is_empty() {
            let first = self.case_name(&general.conditions);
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
}
