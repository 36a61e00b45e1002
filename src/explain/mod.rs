//! Writes the worked argument for a step of a log.
//!
//! Every number comes from a fact of the log or is tied to one by an [`Equation`], which is
//! evaluated as it is built. Each file here writes one kind of argument onto the page.
//!
//! [`Equation`]: crate::derivation::Equation

mod algebra;
mod arithmetic;
mod balance;
mod countable;
mod declaration;
mod elimination;
mod first_step;
mod fundamental;
mod graph;
mod hitting;
mod kernels;
mod letters;
mod limit;
mod logic;
mod mixing;
mod naming;
mod notation;
mod operands;
mod page;
mod parameters;
mod paths;
mod periods;
mod presenting;
mod reading;
mod returns;
mod samplers;
mod spelling;
mod stages;
mod statement;
mod stationary;
mod structure;
mod tolerance;
mod visits;

pub use spelling::spelled;

use crate::chain::Value;
use crate::derivation::{Derivation, Sentence, Step, Term, Unconfirmed};
use crate::proof::{Log, Node, Op};
use crate::sentence;
use crate::solve::Decision;
use notation::Notation;
use page::{Page, Topic, Written};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;

/// How much of a long argument is written out. All of it is checked either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// Past a dozen cases, the first few and a count of the rest.
    #[default]
    Normal,
    /// Every case.
    Full,
}

/// Explains the items of one file, in order. It refers back to what it has been asked for before
/// and to nothing else, so an item that is skipped gives nothing away.
pub struct Explainer<'a> {
    log: &'a Log,
    detail: Detail,
    notation: Notation<'a>,
    /// The file's own names, which the letters of an argument must avoid.
    names: OnceCell<FxHashSet<String>>,
    /// What the reader has seen, each with the step for which it was written.
    seen: FxHashMap<Topic, Node>,
    page: Page,
    flaws: Vec<Unconfirmed>,
}

impl<'a> Explainer<'a> {
    pub fn new(log: &'a Log, detail: Detail) -> Self {
        let (names, seen, page, flaws) = Default::default();
        Self { log, detail, notation: Notation::new(log.space()), names, seen, page, flaws }
    }

    /// The proof or counterexample of a claim, under a headline that says what is true.
    pub fn claim(&mut self, node: Node, written: &Term, decision: &Decision) -> Derivation {
        let headline = self.claim_headline(node, written, decision);
        let by_cases = self.claim_by_cases(node, decision, false);
        Derivation {
            headline,
            steps: by_cases.unwrap_or_else(|| self.item(|this| this.derive(node))),
        }
    }

    /// How a value is found, under the headline `name = written = value`. A value that does not
    /// fit on a line comes last among the steps instead.
    pub fn show(&mut self, node: Node, name: Option<&str>, written: &Term) -> Derivation {
        let title = titled(name, written);
        let in_case = |inner: &mut Explainer| inner.show(node, name, written);
        if let Some(derivation) = self.item_by_cases(node, title.clone(), in_case) {
            return derivation;
        }
        if self.fact(node).is_err() {
            let steps = self.item(|this| this.attempt(|this| this.derive(node)).map(drop));
            return Derivation { headline: title.into(), steps };
        }
        let inline = self.fits_inline(node);
        let steps = self.item(|this| {
            let body = this.adopt_name(node, name);
            this.or_leave_out(|this| this.derive(body))?;
            this.note_seen(Topic::Step(this.subject(node)), node);
            if inline {
                return Ok(());
            }
            if this.attempt(|this| this.present_eventually(body))? {
                return Ok(());
            }
            if this.ends_with_value(body) {
                this.retract_value();
            }
            this.present_answer(body)
        });
        let headline = if inline { self.show_headline(node, name, written) } else { title.into() };
        Derivation { headline, steps }
    }

    /// What an [`Op::Define`] step declares: its value, how that arises, and its row sums or mass.
    pub fn declaration(&mut self, node: Node, written: Option<&Term>) -> Derivation {
        let in_case = |inner: &mut Explainer| inner.declaration(node, written);
        if let Some(derivation) = self.item_by_cases(node, self.name(node), in_case) {
            return derivation;
        }
        let headline = self.declaration_headline(node, written);
        Derivation { headline, steps: self.item(|this| this.declare_or_present(node, written)) }
    }

    /// The headline of [`Explainer::show`] alone, always with the value.
    pub fn show_headline(&self, node: Node, name: Option<&str>, written: &Term) -> Sentence {
        match self.is_missing_law(node) {
            true => sentence![titled(name, written), " does not exist"],
            false => self.with_value(titled(name, written), node).into(),
        }
    }

    /// Why a true-or-false step has its value, briefly: the working under a diagnostic.
    pub fn counterexample(&mut self, node: Node, decision: &Decision) -> Vec<Step> {
        if let Some(steps) = self.claim_by_cases(node, decision, true) {
            return steps;
        }
        self.item(|this| {
            this.page.brief = true;
            this.derive(node)
        })
    }

    /// The equations that failed their check, whose derivations were withheld. Any is a bug.
    pub fn flaws(&self) -> &[Unconfirmed] {
        &self.flaws
    }

    /// Writes how a step's value is reached, after whatever its operands need.
    fn derive(&mut self, node: Node) -> Written {
        let node = self.subject(node);
        let written =
            self.derive_with_parameters(node).unwrap_or_else(|| self.derive_plainly(node));
        self.excuse(node, written)
    }

    fn derive_plainly(&mut self, node: Node) -> Written {
        let value = self.value_of(node)?;
        match self.op(node) {
            Op::Define(_) if self.has_seen(&Topic::Step(node)) => Ok(()),
            Op::Define(name) => {
                let body = self.adopt_name(node, Some(name));
                self.derive(body)
            }
            _ if self.is_countable(node) => self.on_countable_space(node),
            Op::Literal(_) | Op::Identity | Op::Uniform | Op::Point => Ok(()),
            Op::Normalize => self.normalisation(node),
            Op::Invariant => self.invariance(node),
            Op::DetailedBalance => self.detailed_balance(node),
            Op::InvariantWithin | Op::DetailedBalanceWithin => self.within_tolerance(node),
            Op::DoublyStochastic => self.double_stochasticity(node),
            Op::Compare(signs) => self.comparison(node, *signs),
            Op::In => self.membership(node),
            Op::Not | Op::And | Op::Or | Op::Count => self.connective(node),
            Op::If => self.conditional(node),
            Op::Irreducible => self.irreducibility(node),
            Op::Classes | Op::ClosedClasses | Op::Transient | Op::Recurrent => {
                self.class_sets(node)
            }
            Op::Aperiodic | Op::Converges => self.aperiodicity(node),
            Op::Ergodic => self.ergodicity(node),
            Op::Period => self.period(node),
            Op::Stationary | Op::InvariantDistributions => self.stationary(node),
            Op::Limit => self.limit(node),
            Op::Fundamental => self.fundamental(node),
            Op::Kemeny => self.kemeny(node),
            Op::Tv => self.total_variation(node),
            Op::MixingTime => self.mixing_time(node),
            Op::HittingProbability | Op::HittingTime => self.hitting(node, None),
            Op::Visits => self.visits(node, None),
            Op::ReturnProbability => self.return_probability(node),
            Op::ReturnTime => self.return_time(node),
            Op::PathProbability => self.path_probability(node),
            Op::Update => self.update(node),
            Op::Trajectory => self.trajectory(node),
            Op::Entry | Op::StartingAt => self.entry(node),
            Op::Expect => self.expectation(node),
            Op::Trace => self.trace(node),
            Op::Round => self.rounding(node),
            _ => match value {
                Value::Matrix(_) => self.matrix_entries(node, None),
                Value::Vector(_) => self.vector_entries(node, None),
                Value::Number(_) | Value::Infinity => self.calculation(node),
                _ => self.operand_lemmas(node),
            },
        }?;
        self.note_seen(Topic::Step(node), node);
        Ok(())
    }
}

fn titled(name: Option<&str>, written: &Term) -> Term {
    name.map_or_else(|| written.clone(), |name| Term::symbol(name).equals(written.clone()))
}
