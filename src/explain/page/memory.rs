//! What the reader has seen, so that an argument can cite it and need not repeat it.

use crate::derivation::Step;
use crate::explain::hitting::arrival::Hit;
use crate::explain::prelude::*;
use crate::proof::parameters::Case;
use std::mem::take;

/// How many cases, and how many definitions of letters, a reader is taken to remember.
pub(super) const REMEMBERED: usize = 12;

/// Something that is derived once in a file. Kernels and distributions are their subject nodes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    /// The value of a step of the log.
    Node(Node),
    Notation,
    BalanceGivesInvariance,
    KemenyConvention,
    /// Why rounding down gives bounds.
    RoundingDown,
    /// How a time becomes a number of steps.
    Uniformisation,
    /// Why the residual of an estimate bounds its error.
    Residuals,
    /// Why an invariant mean lies within the range of f + K·h − h.
    Poisson,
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
    /// The chances of reaching the first set before the second.
    Race(Node, Vec<State>, Vec<State>),
    /// The auxiliary equation of a walk with constant odds above this state.
    Odds(Node, State),
    /// The solution for such a walk between two ends, each with whether its value is 0.
    Walk(Hit, Node, [(State, bool); 2]),
    /// The canonical form and fundamental matrix of an absorbing chain.
    Canonical(Node),
    /// That each column sums to 1.
    Columns(Node),
    /// The formula for the powers: of the whole matrix, or of one entry.
    Powers(Node, Option<(State, State)>),
    /// A side result about a kernel, by a description that tells it from the others.
    Working(Node, String),
}

impl Page<'_> {
    /// Writes on a page for the log of one case, whose reader knows the declarations seen so far.
    pub fn in_case<T>(&self, case: &Case, write: impl FnOnce(&mut Page) -> T) -> T {
        let log = self.log.in_case(case);
        let mut inner = Page::new(LogView(&log), self.detail);
        inner.names.declared = self.names.declared.clone();
        inner.names.in_decimals = self.names.in_decimals;
        let lasts = |topic: &Topic| match *topic {
            Topic::Node(node) => {
                matches!(self.log.op(node), Op::Define(_)) || !self.log.is_symbolic(node)
            }
            Topic::Notation | Topic::BalanceGivesInvariance | Topic::KemenyConvention => true,
            Topic::Working(..) => true,
            _ => false,
        };
        let same_case = self.seen_in_cases.iter().rfind(|(region, _)| *region == case.region);
        let seen = self.seen.iter().filter(|seen| lasts(seen.0));
        let seen = seen.chain(same_case.into_iter().flat_map(|(_, seen)| seen));
        inner.seen.extend(seen.map(|(topic, node)| (topic.clone(), *node)));
        inner.meanings = self.meanings.clone();
        write(&mut inner)
    }

    /// [`Page::in_case`] for what will be printed, so that later items can cite it.
    pub fn written_in<T>(&mut self, case: &Case, write: impl FnOnce(&mut Page) -> T) -> T {
        let (written, mut seen, meanings, flaws) = self.in_case(case, |inner| {
            (write(inner), take(&mut inner.seen), take(&mut inner.meanings), take(&mut inner.flaws))
        });
        seen.retain(|topic, _| matches!(topic, Topic::Working(..)) && !self.has_seen(topic));
        self.seen_in_cases.push((case.region.clone(), seen));
        self.seen_in_cases.drain(..self.seen_in_cases.len().saturating_sub(REMEMBERED));
        self.meanings = meanings;
        self.flaws.extend(flaws);
        written
    }

    pub fn has_seen(&self, topic: &Topic) -> bool {
        self.seen.contains_key(topic)
    }

    /// Records a topic as derived for `node`, and says whether it is new.
    pub fn note_seen(&mut self, topic: Topic, node: Node) -> bool {
        let new = !self.has_seen(&topic);
        if new && !self.focus.brief {
            self.seen.insert(topic.clone(), node);
            self.draft.topics.push(topic);
        }
        new
    }

    /// Says a sentence that defines a letter, or any reminder if the letter still means that.
    pub fn define_or_recall(&mut self, letter: &Term, definition: Sentence, reminder: Sentence) {
        let meaning = definition.to_string();
        if self.meanings.iter().rfind(|own| own.0 == *letter).is_some_and(|own| own.1 == meaning) {
            return self.draft.steps.extend((!reminder.is_empty()).then_some(Step::Say(reminder)));
        }
        self.meanings.extend((!self.focus.brief).then(|| (letter.clone(), meaning)));
        self.say(definition);
    }

    /// The step for which a topic was written.
    pub fn seen_for(&self, topic: &Topic) -> Option<Node> {
        self.seen.get(topic).copied()
    }

    /// The steps whose values the reader has seen.
    pub fn seen_steps(&self) -> impl Iterator<Item = Node> {
        self.seen
            .keys()
            .filter_map(|topic| if let Topic::Node(node) = topic { Some(*node) } else { None })
    }
}
