//! Writes the worked argument for a step of a log.
//!
//! Every number comes from a fact of the log or is tied to one by an [`Equation`], which is
//! evaluated as it is built. An argument is a function that writes on a `Page`, in the folder of
//! its topic. `dispatch.rs` picks it, and `prelude.rs` holds what all arguments share.
//! Last of all, `book` puts what was written into the book's notation.

mod balance;
mod book;
mod bounds;
mod branching;
mod countable;
mod data;
mod dispatch;
mod estimates;
mod hitting;
mod items;
mod kernels;
mod log_view;
mod long_run;
mod names;
mod page;
mod parameters;
mod prelude;
mod questions;
mod results;
mod sizes;
mod structure;
mod values;
mod working;

pub use data::Declared;
pub use names::spelling::spelled;
pub use page::detail::Detail;
#[cfg(test)]
pub use page::gap::Gap;

use crate::derivation::{Derivation, Step};
use crate::proof::Log;
use crate::solve::Decision;
use book::Book;
use prelude::*;
use working::statement;

/// Explains the items of one file, in order. It refers back to what it has been asked for before
/// and to nothing else, so an item that is skipped gives nothing away.
pub struct Explainer<'a> {
    page: Page<'a>,
    book: Book,
}

impl<'a> Explainer<'a> {
    /// One that writes in the book's notation.
    pub fn new(log: &'a Log, detail: Detail) -> Self {
        Self { page: Page::new(LogView(log), detail), book: Book::default() }
    }

    /// One that calls built-ins by their names, which need no defining.
    pub fn verbatim(log: &'a Log) -> Self {
        let mut explainer = Self::new(log, Detail::Normal);
        explainer.book.verbatim = true;
        explainer
    }

    /// Keeps its letters clear of these names too. It knows those that are in the log.
    pub fn avoiding<'n>(mut self, names: impl IntoIterator<Item = &'n str>) -> Self {
        self.page.names.declared = names.into_iter().map(String::from).collect();
        self
    }

    /// Whether numbers are printed as decimals wherever those are exact.
    pub fn with_decimals(mut self, in_decimals: bool) -> Self {
        self.page.names.in_decimals = in_decimals;
        self
    }

    fn finished(&mut self, derivation: Derivation) -> Derivation {
        self.book.derivation(&self.page.names, derivation)
    }

    fn headline(&self, headline: Sentence) -> Sentence {
        self.book.headline(&self.page.names, headline)
    }

    /// The proof or counterexample of a claim, under a headline that says what is true.
    pub fn claim(&mut self, node: Node, written: &Term, decision: &Decision) -> Derivation {
        let data = data::first_used(&mut self.page, &[node]);
        let mut derivation = items::claim(&mut self.page, node, written, decision);
        derivation.steps.splice(..0, data);
        self.finished(derivation)
    }

    pub fn claim_headline(&self, node: Node, written: &Term, decision: &Decision) -> Sentence {
        self.headline(statement::claim_headline(&self.page.names, node, written, decision))
    }

    /// Why a true-or-false step has its value, briefly: the working under a diagnostic.
    pub fn counterexample(&mut self, node: Node, decision: &Decision) -> Vec<Step> {
        let steps = items::reasons(&mut self.page, node, decision, true);
        self.finished(Derivation { steps, ..Derivation::default() }).steps
    }

    /// How a value is found, under the headline `name = written = value`. Of a large vector or
    /// matrix the headline has the first entries, and a table follows.
    pub fn show(&mut self, node: Node, name: Option<&str>, written: &Term) -> Derivation {
        // A datum that is itself shown has its entries in the headline.
        let subject = self.page.log.subject(node);
        self.page.unprinted.retain(|&datum| datum != subject);
        let data = data::first_used(&mut self.page, &[node]);
        let is_array =
            matches!(self.page.log.value_of(node), Ok(Value::Vector(_) | Value::Matrix(_)));
        if name.is_none() && is_array {
            self.page.focus.letter = self.book.letter(&self.page.names, written);
        }
        self.note_shown(written);
        let mut derivation = items::show(&mut self.page, node, name, written);
        derivation.steps.splice(..0, data);
        self.page.focus.letter = None;
        self.finished(derivation)
    }

    /// A name whose value or figure is printed needs no explaining.
    pub fn note_shown(&mut self, written: &Term) {
        if let Term::Symbol(shown) = written {
            self.book.note_defined(shown);
        }
    }

    /// The headline of [`Explainer::show`] alone, with as much of the value as there is room for.
    pub fn show_headline(&self, node: Node, name: Option<&str>, written: &Term) -> Sentence {
        self.headline(results::headline(&self.page, node, name, written, DOZEN))
    }

    /// What an [`Op::Define`] step declares: its value, how that arises, and its row sums or mass.
    pub fn declaration(&mut self, node: Node, written: Option<&Term>) -> Derivation {
        let derivation = items::declaration(&mut self.page, node, written);
        self.finished(derivation)
    }

    /// [`Explainer::declaration`] after any rules. `None` if there is nothing to print.
    pub fn proved(&mut self, declared: Declared) -> Option<Derivation> {
        let log = self.page.log;
        let operands = declared.node.map_or(&[][..], |node| log.operands(node));
        let data = data::first_used(&mut self.page, operands);
        let mut derivation = match declared.node {
            Some(node) => items::declaration(&mut self.page, node, declared.written),
            None => return Some(self.finished(declared.unlogged()?)),
        };
        derivation.steps.splice(..0, declared.moves().into_iter().chain(data));
        Some(self.finished(derivation))
    }

    /// A declaration as it was given, with nothing that is worked out from it.
    pub fn data(&mut self, declared: Declared) -> Option<Derivation> {
        let derivation = data::given(&mut self.page, declared)?;
        Some(self.finished(derivation))
    }

    /// Takes note of a declaration that is not printed. A number's value then stands in for its
    /// name, and any other name is explained where it is first used.
    pub fn hide(&mut self, declared: Declared) {
        let hidden = data::hidden(&mut self.page, declared);
        self.book.hidden.extend(hidden.map(|hidden| (declared.name.to_owned(), hidden)));
    }

    /// The value of a step as it is printed.
    pub fn value(&self, node: Node) -> Term {
        self.term(printed_value(&self.page, node))
    }

    /// Any term as this document prints it, such as the label of an arrow.
    pub fn term(&self, term: Term) -> Term {
        self.book.term(&self.page.names, term)
    }

    /// What a step establishes, read from the log alone.
    pub fn statement(&self, node: Node) -> Sentence {
        self.headline(statement::statement(&self.page, node))
    }

    /// That a true-or-false step holds, or that it does not.
    pub fn assertion(&self, node: Node, holds: bool) -> Sentence {
        self.headline(statement::assertion(&self.page.names, node, holds))
    }

    /// A state as the statements write it.
    pub fn state(&self, state: State) -> Term {
        self.page.names.bounded(&self.page.log.space().value(state))
    }

    /// What a step is called.
    pub fn name(&self, node: Node) -> Term {
        self.page.names.of(node)
    }

    /// A state as the arguments write it, in any short form.
    pub fn short_state(&self, state: State) -> Term {
        self.page.notation.state(state)
    }

    /// Has the statements call a step by this term, until an argument is next written.
    pub fn rename(&mut self, node: Node, name: Term) {
        self.page.names.set_alias(node, name);
    }

    /// The bugs met so far: false equations, and faults that left a gap. Tests want none.
    #[cfg(test)]
    pub fn flaws(&self) -> &[Gap] {
        &self.page.flaws
    }
}
