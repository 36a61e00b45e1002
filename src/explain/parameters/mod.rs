//! Arguments about parameters: cases, counterexamples at a point, signs and inductions.
//!
//! Within one case or at one point the log is an ordinary one, so a second explainer writes that.

mod cases;
mod choices;
mod closed_form;
mod eigenvalues;
mod powers;
mod signs;

use super::Explainer;
use super::notation::NamedMatrix;
use super::page::{Gap, Topic, Written};
use crate::chain::{Matrix, MatrixBuilder};
use crate::derivation::{Sentence, Term, Unconfirmed};
use crate::limits::{Budget, Limits};
use crate::number::symbolic::Variable;
use crate::number::{Scalar, Signs};
use crate::proof::parameters::{Case, Condition};
use crate::proof::{Checker, Fault, Node, Op};
use crate::sentence;
use crate::solve::Solver;
use crate::solve::parameters::shortened;

/// Millions of work units for finding again what a proof has shown, in order to write it out.
const WORK: u64 = 500;

fn budget() -> Budget {
    Budget::new(Limits { work: WORK, ..Limits::default() })
}

impl Explainer<'_> {
    /// Writes a step that needs an argument of its own because of parameters; `None` for any other.
    pub(super) fn derive_with_parameters(&mut self, node: Node) -> Option<Written> {
        if *self.op(node) == Op::Eigenvalues {
            return Some(self.eigenvalues(node));
        }
        if !self.log.is_symbolic(node) || self.is_countable(node) {
            return None;
        }
        let written = match self.op(node) {
            _ if self.is_symbolic_power(node) => self.closed_form(node),
            Op::Compare(_) if let Some(power) = self.compared_power(node) => {
                self.equation_by_induction(power)
            }
            Op::Compare(signs) if self.needs_sign(node) => self.inequality(node, *signs),
            Op::DetailedBalance | Op::Invariant if self.balances_by_choices(node) => {
                self.balance_by_choices(node)
            }
            _ => return None,
        };
        self.note_seen(Topic::Step(node), node);
        Some(written)
    }

    /// An equation compares formulas as they are written. The core also knows the region, and what
    /// choices and powers mean, so here an equation may fail that is no mistake.
    pub(super) fn excuse(&self, node: Node, written: Written) -> Written {
        let is_equation = |known: &Condition| known.signs == Signs::Zero;
        let excused = || {
            self.log.domain().conditions().iter().any(is_equation)
                || self.involves_more_than_parameters(node)
        };
        match written {
            Err(Gap::Flaw(_)) if self.log.is_symbolic(node) && excused() => Err(Gap::Unavailable),
            written => written,
        }
    }

    /// A declaration's working; or only its value, where choices keep that from being written.
    pub(super) fn declare_or_present(&mut self, node: Node, written: Option<&Term>) -> Written {
        if !self.log.is_symbolic(node) {
            return self.declare(node, written);
        }
        let declared = self.or_leave_out(|this| {
            let declared = this.declare(node, written);
            this.excuse(node, declared)
        })?;
        self.note_seen(Topic::Step(node), node);
        if declared || self.fits_inline(node) { Ok(()) } else { self.present(node) }
    }

    fn involves_more_than_parameters(&self, node: Node) -> bool {
        let steps = (0..=node.0).map(Node).filter(|&step| self.log.is_symbolic(step));
        let values = steps.filter_map(|step| self.value_of(step).ok());
        values.flat_map(|value| value.variables()).any(|variable| !variable.is_parameter())
    }

    /// The kernel without any formula on its diagonal that is not proved positive.
    pub(super) fn sure_moves(&self, named: &NamedMatrix) -> Written<Matrix> {
        let kernel = match named.is_numeric() {
            true => return Ok(Matrix::clone(&named.value)),
            false => &named.value,
        };
        self.check(|cx| {
            let mut builder = MatrixBuilder::default();
            for from in kernel.states() {
                for (to, entry) in kernel.row(from) {
                    if to != from || cx.decide(entry, Signs::Zero)? == Some(false) {
                        builder.push(to, entry.clone());
                    }
                }
                builder.end_row();
            }
            Ok(builder.finish())
        })
    }

    /// The conditions of a case, without those that follow from the others.
    fn case_name(&self, conditions: &[Condition]) -> Term {
        alternatives(&[shortened(self.log.domain(), conditions, &budget())])
    }

    /// Asks the core a side question on this log's region.
    pub(super) fn check<T>(
        &self,
        ask: impl FnOnce(&mut Checker) -> Result<T, Fault>,
    ) -> Written<T> {
        let (mut solver, budget) = (Solver, budget());
        Ok(
            ask(
                &mut Checker::new(self.log.space(), &mut solver, &budget).within(self.log.domain())
            )?,
        )
    }

    /// Lets an explainer write on the log of one case. It knows the declarations seen so far.
    fn in_case<T>(
        &self,
        case: &Case,
        write: impl FnOnce(&mut Explainer) -> T,
    ) -> (T, Vec<Unconfirmed>) {
        let log = self.log.in_case(case);
        let mut inner = Explainer::new(&log, self.detail);
        let lasts = |topic: &Topic| match topic {
            Topic::Step(node) => {
                matches!(self.op(*node), Op::Define(_)) || !self.log.is_symbolic(*node)
            }
            Topic::Notation | Topic::BalanceGivesInvariance | Topic::KemenyConvention => true,
            _ => false,
        };
        inner.seen.extend(
            self.seen
                .iter()
                .filter(|seen| lasts(seen.0))
                .map(|(topic, node)| (topic.clone(), *node)),
        );
        (write(&mut inner), inner.flaws)
    }
}

fn condition(condition: &Condition) -> Term {
    Term::condition(&condition.value(), condition.signs)
}

/// `a = 0 and b > 0, or a = 1`
fn alternatives(lists: &[Vec<Condition>]) -> Term {
    let joined = |word, terms: Vec<Term>| match <[Term; 1]>::try_from(terms) {
        Ok([only]) => only,
        Err(terms) => Term::Spaced(itertools::intersperse(terms, Term::word(word)).collect()),
    };
    let list = |list: &Vec<Condition>| match joined("and", list.iter().map(condition).collect()) {
        all if list.len() > 1 && lists.len() > 1 => all.group(),
        all => all,
    };
    joined("or", lists.iter().map(list).collect())
}

/// `a = 0 and b = 1/2`
fn values(point: &[(Variable, Scalar)]) -> Sentence {
    Sentence::list(point.iter().map(|(name, value)| {
        sentence![Term::from(Scalar::from(name.clone())).equals(value.into())]
    }))
}
