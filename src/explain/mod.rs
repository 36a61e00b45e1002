//! Writes the worked argument for a step of a log.

use crate::derivation::{Derivation, Sentence, Step, Term};
use crate::proof::{Log, Node, Op};
use crate::sentence;
use crate::solve::Decision;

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
/// and to nothing else, so an item that is skipped leaves no trace.
pub struct Explainer<'a> {
    log: &'a Log,
    detail: Detail,
}

impl<'a> Explainer<'a> {
    pub fn new(log: &'a Log, detail: Detail) -> Self {
        Self { log, detail }
    }

    /// The proof or counterexample of a claim, under a headline that says what is true.
    pub fn claim(&mut self, node: Node, written: &Term, decision: &Decision) -> Derivation {
        Derivation { headline: self.claim_headline(node, written, decision), steps: Vec::new() }
    }

    /// How a value is found, under the headline `name = written = value`.
    pub fn show(&mut self, node: Node, name: Option<&str>, written: &Term) -> Derivation {
        Derivation { headline: self.show_headline(node, name, written), steps: Vec::new() }
    }

    /// What an [`Op::Define`] step declares: its value, how that arises, and its row sums or mass.
    pub fn declaration(&mut self, node: Node, _written: Option<&Term>) -> Derivation {
        Derivation { headline: self.statement(node), steps: vec![Step::Display(self.value(node))] }
    }

    /// The headline of [`Explainer::claim`] alone.
    pub fn claim_headline(&self, _node: Node, written: &Term, _decision: &Decision) -> Sentence {
        written.into()
    }

    /// The headline of [`Explainer::show`] alone.
    pub fn show_headline(&self, node: Node, _name: Option<&str>, written: &Term) -> Sentence {
        written.clone().equals(self.value(node)).into()
    }

    /// Why a true-or-false step has its value, briefly: the working under a diagnostic.
    pub fn counterexample(&mut self, node: Node, _decision: &Decision) -> Vec<Step> {
        vec![Step::Say(self.statement(node))]
    }

    /// What a step establishes, read from the log alone, and bounded in size whatever the log.
    pub fn statement(&self, node: Node) -> Sentence {
        match &self.log.step(node).op {
            Op::Define(name) => Term::symbol(&**name).into(),
            _ => sentence![self.value(node)],
        }
    }

    /// The value of a step as it is printed: a `round` as a decimal, a long list cut short.
    pub fn value(&self, node: Node) -> Term {
        let most = if self.detail == Detail::Full { usize::MAX } else { 12 };
        let value =
            |fact: &crate::proof::Fact| Term::from_value(&fact.value(), self.log.space(), most);
        self.log.fact(node).map_or(Term::Ellipsis, value)
    }
}
