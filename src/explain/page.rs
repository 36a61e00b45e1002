//! The item being written: its steps, its parts, and how much of it is left out.

use super::hitting::Hit;
use super::notation::NamedMatrix;
use super::{Detail, Explainer};
use crate::chain::State;
use crate::derivation::{Derivation, Equation, Sentence, Step, Term, Unconfirmed, counted};
use crate::limits::{Budget, Exceeded, Limits};
use crate::proof::{Fault, Node, Op};
use rustc_hash::FxHashMap;

/// Up to this many cases are all written out.
pub(super) const DOZEN: usize = 12;
/// How many of a longer list of cases are written out.
pub(super) const FEW: usize = 3;
/// How many lemmas one item may have.
const LEMMAS: usize = 5;
/// How deep a lemma may lie, how deep anything may, and how deep in full detail.
const DEEPEST_LEMMA: usize = 4;
const DEEPEST: usize = 6;
const DEEPEST_IN_FULL: usize = 32;
/// Millions of work units for one side calculation: some milliseconds.
const SIDE_WORK: u64 = 4;

/// Why an argument stops short.
#[derive(Debug)]
pub(super) enum Gap {
    /// An equation is false: a bug in an explanation.
    Flaw(Unconfirmed),
    /// A value is not at hand, or would be too long to find or to read.
    Unavailable,
}

pub(super) type Written<T = ()> = Result<T, Gap>;

impl From<Unconfirmed> for Gap {
    fn from(flaw: Unconfirmed) -> Self {
        Self::Flaw(flaw)
    }
}

impl From<Fault> for Gap {
    fn from(_: Fault) -> Self {
        Self::Unavailable
    }
}

impl From<Exceeded> for Gap {
    fn from(_: Exceeded) -> Self {
        Self::Unavailable
    }
}

/// Something that is derived once in a file. Kernels and distributions are their subject nodes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Topic {
    Step(Node),
    Notation,
    BalanceGivesInvariance,
    KemenyConvention,
    Balance(Node, Node),
    /// Some named distribution is invariant for this kernel.
    Invariance(Node),
    Classes(Node),
    /// The period of the class at this place.
    Period(Node, usize),
    Stationary(Node),
    Fundamental(Node),
    /// The hitting probabilities or times of a set.
    Hitting(Hit, Node, Vec<State>),
    Visits(Node, State),
}

#[derive(Default)]
pub(super) struct Page {
    steps: Vec<Step>,
    /// The letters that stand for unnamed kernels and vectors in this item.
    pub aliases: FxHashMap<Node, Term>,
    /// Whether steps are being written. Headlines use no short forms, as they also stand alone.
    pub is_open: bool,
    /// Whether operands are only named, and not derived.
    pub brief: bool,
    /// Whether this is one of the many cases of a loop, whose operands are lemmas and may be left out.
    pub among_many: bool,
    /// A matrix of which only the diagonal matters.
    pub traced: Option<Node>,
    /// The kinds of sampler whose rule this item has worked through.
    pub samplers: Vec<Op>,
    lemmas: usize,
    depth: usize,
    /// Whether working was left out with nothing in its place, which the reader is then told.
    pub is_incomplete: bool,
    /// What this item added to the reader's knowledge, so that it can be taken back.
    topics: Vec<Topic>,
}

impl Explainer<'_> {
    /// Writes one item on a fresh page. If an equation fails, none of its steps is returned.
    pub(super) fn item(&mut self, write: impl FnOnce(&mut Self) -> Written) -> Vec<Step> {
        self.page = Page { is_open: true, ..Page::default() };
        match self.or_leave_out(write) {
            Ok(_) if self.page.is_incomplete && !self.page.brief => {
                self.say("Some working is left out here; every value is exact, and was checked.");
            }
            Err(Gap::Flaw(flaw)) => {
                self.say(
                    "The working is withheld, through a bug in chaincheck. The result was checked.",
                );
                self.flaws.push(flaw);
            }
            _ => {}
        }
        let mut steps = std::mem::take(&mut self.page).steps;
        if let Some(note) = self.notation.note().filter(|_| !steps.is_empty())
            && self.note_seen(Topic::Notation, Node(0))
        {
            steps.insert(0, Step::Say(note));
        }
        steps
    }

    /// Whether `write` succeeded. If not, it leaves nothing behind.
    pub(super) fn attempt(&mut self, write: impl FnOnce(&mut Self) -> Written) -> Written<bool> {
        let (steps, topics) = (self.page.steps.len(), self.page.topics.len());
        let aliases = self.page.aliases.clone();
        let Err(gap) = write(self) else { return Ok(true) };
        self.page.steps.truncate(steps);
        self.page.aliases = aliases;
        for topic in self.page.topics.split_off(topics) {
            self.seen.remove(&topic);
        }
        if matches!(gap, Gap::Unavailable) { Ok(false) } else { Err(gap) }
    }

    /// [`Explainer::attempt`], where nothing else will be written in its place.
    pub(super) fn or_leave_out(
        &mut self,
        write: impl FnOnce(&mut Self) -> Written,
    ) -> Written<bool> {
        let written = self.attempt(write)?;
        self.page.is_incomplete |= !written;
        Ok(written)
    }

    /// Sets what `write` writes under a headline, and says whether there was anything.
    pub(super) fn part(
        &mut self,
        headline: impl Into<Sentence>,
        write: impl FnOnce(&mut Self) -> Written,
    ) -> Written<bool> {
        let outer = std::mem::take(&mut self.page.steps);
        let written = self.nested(write);
        let steps = std::mem::replace(&mut self.page.steps, outer);
        let any = written? && !steps.is_empty();
        match steps.as_slice() {
            // A single formula is its own headline.
            [Step::Equations { .. } | Step::Display(_)] => self.page.steps.extend(steps),
            _ if any => self.push(Step::Part(Derivation { headline: headline.into(), steps })),
            _ => {}
        }
        Ok(any)
    }

    /// Runs `write` one level down, unless that is too deep.
    pub(super) fn nested(&mut self, write: impl FnOnce(&mut Self) -> Written) -> Written<bool> {
        if self.page.depth >= if self.is_full() { DEEPEST_IN_FULL } else { DEEPEST } {
            self.page.is_incomplete = true;
            return Ok(false);
        }
        self.page.depth += 1;
        let written = self.or_leave_out(write);
        self.page.depth -= 1;
        written
    }

    /// A part that the main argument rests on. An item has room for only a few.
    pub(super) fn lemma(
        &mut self,
        headline: impl Into<Sentence>,
        write: impl FnOnce(&mut Self) -> Written,
    ) -> Written<bool> {
        let crowded = self.page.lemmas >= LEMMAS || self.page.depth >= DEEPEST_LEMMA;
        if self.page.brief || (crowded && !self.is_full()) {
            self.page.is_incomplete = true;
            return Ok(false);
        }
        self.page.lemmas += 1;
        let any = self.part(headline, write)?;
        self.page.lemmas -= usize::from(!any);
        Ok(any)
    }

    /// Leaves room for only two more lemmas, as the cases of a loop are much alike.
    pub(super) fn ration_lemmas(&mut self) {
        self.page.lemmas = self.page.lemmas.max(LEMMAS - 2);
    }

    pub(super) fn has_seen(&self, topic: &Topic) -> bool {
        self.seen.contains_key(topic)
    }

    /// Records a topic as derived for `node`, and says whether it is new.
    pub(super) fn note_seen(&mut self, topic: Topic, node: Node) -> bool {
        let new = !self.has_seen(&topic);
        if new && !self.page.brief {
            self.seen.insert(topic.clone(), node);
            self.page.topics.push(topic);
        }
        new
    }

    pub(super) fn push(&mut self, step: Step) {
        self.page.steps.push(step);
    }

    pub(super) fn say(&mut self, sentence: impl Into<Sentence>) {
        self.push(Step::Say(sentence.into()));
    }

    pub(super) fn display(&mut self, formula: Term) {
        self.push(Step::Display(formula));
    }

    pub(super) fn line(&mut self, label: impl Into<Sentence>, equation: Equation) {
        self.lines(label, vec![equation]);
    }

    pub(super) fn lines(&mut self, label: impl Into<Sentence>, mut equations: Vec<Equation>) {
        equations.retain(|equation| !equation.rest().is_empty());
        if !equations.is_empty() {
            self.push(Step::Equations { label: label.into(), equations });
        }
    }

    /// Takes back the value that closes a derivation, to make way for a fuller listing of it.
    pub(super) fn retract_value(&mut self) {
        self.page.steps.pop_if(|step| matches!(step, Step::Table { .. } | Step::Display(_)));
    }

    /// Whether `write` put anything on the page.
    pub(super) fn wrote(&mut self, write: impl FnOnce(&mut Self) -> Written) -> Written<bool> {
        let before = self.page.steps.len();
        write(self)?;
        Ok(self.page.steps.len() > before)
    }

    /// Whether the item's own headline is the only one above.
    pub(super) fn is_outermost(&self) -> bool {
        self.page.depth == 0
    }

    pub(super) fn is_full(&self) -> bool {
        self.detail == Detail::Full
    }

    /// How many of so many cases to write out.
    pub(super) fn shown(&self, cases: usize) -> usize {
        if self.is_full() || cases <= DOZEN { cases } else { FEW }
    }

    /// `most`, or no limit in full detail.
    pub(super) fn at_most(&self, most: usize) -> usize {
        if self.is_full() { usize::MAX } else { most }
    }

    /// Counts the cases that are not written out, if there are any.
    pub(super) fn others(&mut self, left: usize, noun: &str, participle: &str) {
        if left > 0 {
            self.say(the_others(left, noun, participle));
        }
    }

    /// The kernel, if it is small enough to solve again for the sake of the working.
    pub(super) fn small<'k, 'n>(
        &self,
        kernel: &'k NamedMatrix<'n>,
    ) -> Written<&'k NamedMatrix<'n>> {
        if kernel.value.size() <= self.at_most(DOZEN) { Ok(kernel) } else { Err(Gap::Unavailable) }
    }

    /// The allowance for a calculation that only illustrates a fact.
    pub(super) fn side_budget(&self) -> Budget {
        let limits = Limits::default();
        Budget::new(if self.is_full() { limits } else { Limits { work: SIDE_WORK, ..limits } })
    }
}

/// "The other 61 states are checked in the same way."
pub(super) fn the_others(left: usize, noun: &str, participle: &str) -> Sentence {
    match left {
        1 => format!("The last {noun} is {participle} in the same way."),
        _ => format!("The other {} are {participle} in the same way.", counted(left, noun)),
    }
    .into()
}
