//! Writes the worked argument for a step of a log.
//!
//! Every number comes from a fact of the log or is tied to one by an [`Equation`], which is
//! evaluated as it is built. An argument is a function that writes on a `Page`, in the folder of
//! its topic. `dispatch.rs` picks it, and `prelude.rs` holds what all arguments share.

mod balance;
mod countable;
mod dispatch;
mod hitting;
mod items;
mod kernels;
mod log_view;
mod long_run;
mod names;
mod page;
mod parameters;
mod prelude;
mod structure;
mod values;
mod working;

pub use names::spelling::spelled;
pub use page::{detail::Detail, gap::Gap};

use crate::derivation::{Derivation, Step};
use crate::proof::Log;
use crate::solve::Decision;
use prelude::*;
use working::statement;

/// Explains the items of one file, in order. It refers back to what it has been asked for before
/// and to nothing else, so an item that is skipped gives nothing away.
pub struct Explainer<'a>(Page<'a>);

impl<'a> Explainer<'a> {
    pub fn new(log: &'a Log, detail: Detail) -> Self {
        Self(Page::new(LogView(log), detail))
    }

    /// The proof or counterexample of a claim, under a headline that says what is true.
    pub fn claim(&mut self, node: Node, written: &Term, decision: &Decision) -> Derivation {
        items::claim(&mut self.0, node, written, decision)
    }

    pub fn claim_headline(&self, node: Node, written: &Term, decision: &Decision) -> Sentence {
        statement::claim_headline(&self.0.names, node, written, decision)
    }

    /// Why a true-or-false step has its value, briefly: the working under a diagnostic.
    pub fn counterexample(&mut self, node: Node, decision: &Decision) -> Vec<Step> {
        items::reasons(&mut self.0, node, decision, true)
    }

    /// How a value is found, under the headline `name = written = value`. A value that does not
    /// fit on a line comes last among the steps instead.
    pub fn show(&mut self, node: Node, name: Option<&str>, written: &Term) -> Derivation {
        items::show(&mut self.0, node, name, written)
    }

    /// The headline of [`Explainer::show`] alone, always with the value.
    pub fn show_headline(&self, node: Node, name: Option<&str>, written: &Term) -> Sentence {
        items::show_headline(&self.0, node, name, written)
    }

    /// What an [`Op::Define`] step declares: its value, how that arises, and its row sums or mass.
    pub fn declaration(&mut self, node: Node, written: Option<&Term>) -> Derivation {
        items::declaration(&mut self.0, node, written)
    }

    /// The value of a step as it is printed.
    pub fn value(&self, node: Node) -> Term {
        printed_value(&self.0, node)
    }

    /// What a step establishes, read from the log alone.
    pub fn statement(&self, node: Node) -> Sentence {
        statement::statement(&self.0, node)
    }

    /// That a true-or-false step holds, or that it does not.
    pub fn assertion(&self, node: Node, holds: bool) -> Sentence {
        statement::assertion(&self.0.names, node, holds)
    }

    /// A state as the statements write it.
    pub fn state(&self, state: State) -> Term {
        self.0.names.bounded(&self.0.log.space().value(state))
    }

    /// Has the statements call a step by this term, until an argument is next written.
    pub fn rename(&mut self, node: Node, name: Term) {
        self.0.names.set_alias(node, name);
    }

    /// The bugs met so far: false equations, and faults that left a gap. Tests want none.
    pub fn flaws(&self) -> &[Gap] {
        &self.0.flaws
    }
}
