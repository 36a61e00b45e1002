//! The page that arguments are written on: its steps and its parts.

pub mod detail;
pub mod gap;
mod memory;

pub use memory::Topic;

use super::prelude::*;
use crate::derivation::{Derivation, Step};
use crate::proof::Log;
use crate::proof::parameters::Region;
use rustc_hash::FxHashMap;
use std::mem::take;
use std::sync::Arc;

/// How many lemmas one item may have.
const LEMMAS: usize = 5;
/// How deep a lemma may lie, how deep anything may, and how deep in full detail.
const DEEPEST_LEMMA: usize = 4;
const DEEPEST: usize = 6;
const DEEPEST_IN_FULL: usize = 32;

pub struct Page<'a> {
    pub log: LogView<'a>,
    pub detail: Detail,
    pub notation: Notation<'a>,
    pub names: Names<'a>,
    pub focus: Focus,
    draft: Draft,
    /// What the reader has seen, each with the step for which it was written.
    seen: FxHashMap<Topic, Node>,
    /// The side results that the reader has seen only within a case, for the latest cases.
    seen_in_cases: Vec<(Arc<Region>, FxHashMap<Topic, Node>)>,
    /// Each letter that was defined, with the sentence that did so. These outlast a case.
    meanings: Vec<(Term, String)>,
    /// The data that were given by a formula, and whose entries no solution has printed yet.
    pub unprinted: Vec<Node>,
    pub flaws: Vec<Gap>,
}

/// What one argument of an item tells those inside it.
#[derive(Default)]
pub struct Focus {
    /// Whether operands are only named, and not derived.
    pub brief: bool,
    /// Whether this is one of the many cases of a loop, whose operands are lemmas and may be left out.
    pub among_many: bool,
    /// A matrix of which only the diagonal matters.
    pub traced: Option<Node>,
    /// The letter that the headline gives to the value that is shown.
    pub letter: Option<Term>,
    /// The kinds of sampler whose rule this item has worked through.
    pub samplers: Vec<Op>,
}

/// The item being written.
#[derive(Default)]
struct Draft {
    steps: Vec<Step>,
    lemmas: usize,
    depth: usize,
    /// Whether working was left out with nothing in its place, which the reader is then told.
    is_incomplete: bool,
    /// What this item added to the reader's knowledge, so that it can be taken back.
    topics: Vec<Topic>,
}

impl<'a> Page<'a> {
    pub fn new(log: LogView<'a>, detail: Detail) -> Self {
        let (names, (focus, draft, seen, flaws)) = (Names::new(log, detail), Default::default());
        let (notation, (seen_in_cases, meanings, unprinted)) = (names.notation, Default::default());
        Self {
            log,
            detail,
            notation,
            names,
            focus,
            draft,
            seen,
            seen_in_cases,
            meanings,
            unprinted,
            flaws,
        }
    }

    /// Writes one item afresh. If an equation fails, none of its steps is returned.
    pub fn item(&mut self, write: impl FnOnce(&mut Self) -> Outcome) -> Vec<Step> {
        self.draft = Draft::default();
        self.meanings.drain(..self.meanings.len().saturating_sub(memory::REMEMBERED));
        self.names.reset(true);
        match self.or_leave_out(write) {
            Ok(_) if self.draft.is_incomplete && !self.focus.brief => {
                self.say("Some working is left out here; every value is exact, and was checked.");
            }
            Ok(_) => {}
            Err(flaw) => {
                self.say(
                    "The working is withheld, through a bug in chaincheck. The result was checked.",
                );
                self.flaws.push(flaw);
            }
        }
        self.names.reset(false);
        self.focus = Focus::default();
        let mut steps = take(&mut self.draft).steps;
        if let Some(note) = self.notation.note().filter(|_| !steps.is_empty())
            && self.note_seen(Topic::Notation, Node(0))
        {
            steps.insert(0, Step::Say(note));
        }
        steps
    }

    /// Goes on with this item, from the steps of another log.
    pub fn aside(&mut self, log: &Log, write: impl FnOnce(&mut Page) -> Outcome) -> Outcome {
        let mut inner = Page::new(LogView(log), self.detail);
        inner.names.declared = self.names.in_use();
        inner.names.in_decimals = self.names.in_decimals;
        inner.names.reset(true);
        (inner.focus.brief, inner.draft.depth) = (self.focus.brief, self.draft.depth);
        let written = write(&mut inner);
        self.flaws.append(&mut inner.flaws);
        self.draft.is_incomplete |= inner.draft.is_incomplete;
        written.map(|()| self.draft.steps.append(&mut inner.draft.steps))
    }

    /// Whether `write` succeeded. If not, it leaves nothing on the page. A fault is recorded, and a
    /// false equation is passed on, so that the whole item is withheld.
    pub fn attempt(&mut self, write: impl FnOnce(&mut Self) -> Outcome) -> Outcome<bool> {
        let (steps, topics) = (self.draft.steps.len(), self.draft.topics.len());
        let (aliases, meanings) = (self.names.aliases.clone(), self.meanings.len());
        let Err(gap) = write(self) else { return Ok(true) };
        self.draft.steps.truncate(steps);
        self.names.aliases = aliases;
        self.meanings.truncate(meanings);
        for topic in self.draft.topics.split_off(topics) {
            self.seen.remove(&topic);
        }
        match gap {
            Gap::Unconfirmed(_) => return Err(gap),
            Gap::Fault(..) => self.flaws.push(gap),
            Gap::TooLong | Gap::Parameters | Gap::Unsuited => {}
        }
        Ok(false)
    }

    /// [`Page::attempt`], with a summary in its place if it fails.
    pub fn or_say(
        &mut self,
        summary: impl Into<Sentence>,
        write: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        if !self.attempt(write)? {
            self.say(summary);
        }
        Ok(())
    }

    pub fn leave_out(&mut self) {
        self.draft.is_incomplete = true;
    }

    /// [`Page::attempt`], where nothing else will be written in its place.
    pub fn or_leave_out(&mut self, write: impl FnOnce(&mut Self) -> Outcome) -> Outcome<bool> {
        let written = self.attempt(write)?;
        self.draft.is_incomplete |= !written;
        Ok(written)
    }

    /// Sets what `write` writes under a headline, and says whether there was anything.
    pub fn part(
        &mut self,
        headline: impl Into<Sentence>,
        write: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome<bool> {
        let outer = take(&mut self.draft.steps);
        let written = self.nested(write);
        let steps = std::mem::replace(&mut self.draft.steps, outer);
        let any = written? && !steps.is_empty();
        match steps.as_slice() {
            // A single formula needs no headline.
            [Step::Equations { .. } | Step::Display(_)] => self.draft.steps.extend(steps),
            _ if any => {
                self.draft.steps.push(Step::Part(Derivation { headline: headline.into(), steps }))
            }
            _ => {}
        }
        Ok(any)
    }

    /// Runs `write` one level down, unless that is too deep.
    pub fn nested(&mut self, write: impl FnOnce(&mut Self) -> Outcome) -> Outcome<bool> {
        if self.draft.depth >= if self.detail.is_full() { DEEPEST_IN_FULL } else { DEEPEST } {
            self.draft.is_incomplete = true;
            return Ok(false);
        }
        self.draft.depth += 1;
        let written = self.or_leave_out(write);
        self.draft.depth -= 1;
        written
    }

    /// A part that the main argument rests on. An item has room for only a few.
    pub fn lemma(
        &mut self,
        headline: impl Into<Sentence>,
        write: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome<bool> {
        let crowded = self.draft.lemmas >= LEMMAS || self.draft.depth >= DEEPEST_LEMMA;
        if self.focus.brief || (crowded && !self.detail.is_full()) {
            self.draft.is_incomplete = true;
            return Ok(false);
        }
        self.draft.lemmas += 1;
        let any = self.part(headline, write)?;
        self.draft.lemmas -= usize::from(!any);
        Ok(any)
    }

    /// Leaves room for only two more lemmas, as the cases of a loop are much alike.
    pub fn ration_lemmas(&mut self) {
        self.draft.lemmas = self.draft.lemmas.max(LEMMAS - 2);
    }

    pub fn say(&mut self, sentence: impl Into<Sentence>) {
        self.draft.steps.push(Step::Say(sentence.into()));
    }

    /// Says the last sentence of an argument.
    pub fn close_with(&mut self, sentence: impl Into<Sentence>) -> Outcome {
        self.say(sentence);
        Ok(())
    }

    pub fn display(&mut self, formula: Term) {
        self.draft.steps.push(Step::Display(formula));
    }

    pub fn equation(&mut self, label: impl Into<Sentence>, equation: Equation) {
        self.equations(label, vec![equation]);
    }

    pub fn equations(&mut self, label: impl Into<Sentence>, mut equations: Vec<Equation>) {
        equations.retain(|equation| !equation.rest().is_empty());
        if !equations.is_empty() {
            self.draft.steps.push(Step::Equations { label: label.into(), equations });
        }
    }

    pub fn table(&mut self, header: impl Into<Vec<Sentence>>, rows: Vec<Vec<Sentence>>) {
        self.draft.steps.push(Step::Table { header: header.into(), rows });
    }

    /// Takes back the value that closes a derivation, to make way for a fuller listing of it.
    pub fn retract_value(&mut self) {
        self.draft.steps.pop_if(|step| matches!(step, Step::Table { .. } | Step::Display(_)));
    }

    /// Takes back the last line, if it is a lone equation for this unknown, with its label.
    pub fn retract_equation(&mut self, unknown: &Term) -> Option<(Sentence, Equation)> {
        let (label, [equation]) = self.draft.steps.last()?.as_equations()? else { return None };
        let line = (equation.first() == unknown).then(|| (label.clone(), equation.clone()))?;
        self.draft.steps.pop();
        Some(line)
    }

    /// Whether `write` put anything on the page.
    pub fn wrote(&mut self, write: impl FnOnce(&mut Self) -> Outcome) -> Outcome<bool> {
        let before = self.draft.steps.len();
        write(self)?;
        Ok(self.draft.steps.len() > before)
    }

    /// Whether the item's own headline is the only one above.
    pub fn is_outermost(&self) -> bool {
        self.draft.depth == 0
    }

    /// Writes the first of some cases, and counts the rest.
    pub fn check_each<T: Copy>(
        &mut self,
        cases: &[T],
        noun: &str,
        mut write: impl FnMut(&mut Self, T) -> Outcome,
    ) -> Outcome {
        let shown = self.detail.shown(cases.len());
        cases[..shown].iter().try_for_each(|&case| write(self, case))?;
        self.others(cases.len() - shown, noun, "checked");
        Ok(())
    }

    /// Counts the cases that are not written out, if there are any.
    pub fn others(&mut self, left: usize, noun: &str, participle: &str) {
        if left > 0 {
            self.say(the_others(left, noun, participle));
        }
    }
}

/// "The other 61 states are checked in the same way."
pub fn the_others(left: usize, noun: &str, participle: &str) -> Sentence {
    match left {
        1 => format!("The last {noun} is {participle} in the same way."),
        _ => format!("The other {} are {participle} in the same way.", counted(left, noun)),
    }
    .into()
}
