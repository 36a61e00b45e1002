//! The one model of a report that text and every typeset format set.

use super::math::Math;
use super::places::Place;
use super::prose::{self, Inline, Paragraph};
use super::view::View;
use super::{Answers, Format, Options, figures, text};
use crate::chain::countable::Line;
use crate::chain::{State, StateSpace};
use crate::derivation::sentence;
use crate::derivation::{Derivation, Phrase, Relation, Sentence, Term, counted};
use crate::diagnostic::{Diagnostic, Severity};
use crate::diagram::Diagram;
use crate::explain::{Declared, Detail, Explainer};
use crate::number::Scalar;
use crate::proof::{Log, Node, Verdict};
use crate::report::{self, Claim, Declaration, DeclarationKind, Intent, Item, ItemKind};
use rustc_hash::FxHashSet;

pub(super) struct Document<'a> {
    pub path: &'a str,
    pub title: Option<Vec<Inline>>,
    pub blocks: Vec<Block<'a>>,
}

pub(super) enum Block<'a> {
    /// A title after the first.
    Heading(Vec<Inline>),
    Prose(Vec<Paragraph>),
    Question(Question<'a>),
    Argument(Kind, Derivation),
    Figure {
        diagram: Diagram,
        caption: Sentence,
        /// By a `figure` statement, so it is never left out.
        is_asked: bool,
    },
    /// A claim came out otherwise than the file says. It follows that claim, if that is shown.
    Failure(&'a Diagnostic),
}

/// An exercise or a part. The parts of an exercise follow it.
pub(super) struct Question<'a> {
    pub exercise: usize,
    pub part: Option<String>,
    pub marks: Option<u64>,
    /// Its words and its data or, in an answer key, its answers.
    pub text: Vec<Block<'a>>,
    pub solution: Vec<Block<'a>>,
}

impl Question<'_> {
    /// The prose that it opens with.
    pub fn words(&self) -> Option<&[Paragraph]> {
        match self.text.first()? {
            Block::Prose(words) => Some(words),
            _ => None,
        }
    }

    /// Its marks, as they stand in the margin.
    pub fn margin(&self) -> Option<String> {
        self.marks.map(|marks| match self.part {
            Some(_) => format!("[{marks}]"),
            None => format!("[{}]", counted(marks as usize, "mark")),
        })
    }
}

/// What an argument is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Declaration,
    Value,
    AsClaimed,
    /// A claim that came out otherwise than the file says.
    Failed,
    Undecided,
    /// An automatic claim that is false, which is no fault.
    Remark,
}

impl<'a> Document<'a> {
    pub fn new(path: &'a str, view: &'a View, options: Options) -> Self {
        let detail = if options.full { Detail::Full } else { Detail::Normal };
        let failures = view.diagnostics.iter().filter(|found| found.severity == Severity::Failure);
        let mut builder = Builder {
            view,
            options,
            explainer: super::explainer::explainer(view.report, detail),
            failures: failures.map(|failure| &**failure).collect(),
            is_sheet: view.questions().next().is_some(),
            drawn: view.items.iter().filter_map(|item| drawn(item)).collect(),
            hidden: &view.hidden,
            place: Place::Setting,
            document: Self { path, title: None, blocks: Vec::new() },
        };
        let placed: Vec<_> = view.items.iter().copied().zip(view.places.iter().copied()).collect();
        for run in placed.chunk_by(|one, next| one.1 == next.1) {
            let items = run.iter().map(|(item, _)| *item).filter(|item| !view.report.hides(item));
            builder.place = run[0].1;
            builder.items(&items.collect::<Vec<_>>());
        }
        builder.document.blocks.extend(builder.failures.into_iter().map(Block::Failure));
        builder.document
    }

    /// The title as plain text, or else the file's name made into one.
    pub fn name(&self) -> String {
        if let Some(title) = &self.title {
            return text::plain(title);
        }
        let stem = std::path::Path::new(self.path).file_stem().unwrap_or_default();
        let mut name = stem.to_string_lossy().replace('_', " ");
        name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        name
    }
}

struct Builder<'a> {
    view: &'a View<'a>,
    options: Options,
    explainer: Explainer<'a>,
    /// The failures that no claim so far has taken.
    failures: Vec<&'a Diagnostic>,
    /// Whether the file has exercises, so that its declarations are data.
    is_sheet: bool,
    /// The kernels that a `figure` statement draws.
    drawn: FxHashSet<Node>,
    /// The hidden declarations that are still to come.
    hidden: &'a [&'a Item],
    /// Of the items being added.
    place: Place,
    document: Document<'a>,
}

impl<'a> Builder<'a> {
    /// Adds the setting, some questions with their data, or one solution.
    fn items(&mut self, items: &[&Item]) {
        let best = items.iter().filter_map(|item| rank(item)).max();
        let has_answers = self.place == Place::Solution || !self.is_sheet;
        let last_prose = items.iter().rposition(|item| matches!(item.kind, ItemKind::Prose(_)));
        let is_shown = |node| {
            items
                .iter()
                .any(|it| matches!(&it.kind, ItemKind::Show(show) if Some(show.node) == node))
        };
        for (at, item) in items.iter().enumerate() {
            let is_answer = has_answers
                && rank(item) == best
                && (best != Some(Rank::Prose) || Some(at) == last_prose);
            let is_wanted = match &item.kind {
                ItemKind::Title(_) | ItemKind::Question(_) => true,
                // A result such as "π is invariant" is no answer without its π.
                ItemKind::Declaration(declaration)
                    if self.is_key()
                        && best == Some(Rank::Result)
                        && self.place == Place::Solution =>
                {
                    !is_shown(declaration.node)
                }
                _ if self.is_key() => is_answer,
                _ if self.place == Place::Question => true,
                ItemKind::Claim(_) | ItemKind::Show(_) => true,
                _ => !self.options.quiet || is_answer && self.is_sheet && best != Some(Rank::Prose),
            };
            if is_wanted {
                self.hide_before(item);
                self.item(item, is_answer);
            }
        }
    }

    fn hide_before(&mut self, item: &Item) {
        let count =
            self.hidden.partition_point(|hidden| item.span.is_none() || hidden.span < item.span);
        for hidden in self.hidden.split_off(..count).unwrap_or_default() {
            if let ItemKind::Declaration(declaration) = &hidden.kind {
                self.explainer.hide(declared(declaration));
            }
        }
    }

    fn is_key(&self) -> bool {
        self.options.answers == Answers::Key
    }

    /// Whether results are only stated. Those within a question are given, and not worked.
    fn is_brief(&self) -> bool {
        self.options.quiet || self.is_key() || self.place == Place::Question && !self.options.full
    }

    fn item(&mut self, item: &Item, is_answer: bool) {
        let parsed = |text| prose::parse(text, |node| self.explainer.value(node)).paragraphs;
        let block = match &item.kind {
            ItemKind::Claim(claim) => return self.claim(item, claim),
            ItemKind::Show(show) => {
                let (node, name) = (show.node, show.name.as_deref());
                let derivation = match self.is_brief() {
                    true => stated(self.explainer.show_headline(node, name, &show.written)),
                    false => self.explainer.show(node, name, &show.written),
                };
                Block::Argument(Kind::Value, derivation)
            }
            ItemKind::Title(title) if self.document.title.is_none() => {
                self.document.title = Some(prose::flattened(parsed(title)));
                return;
            }
            ItemKind::Title(_) if self.options.quiet => return,
            ItemKind::Title(title) => {
                return self.document.blocks.push(Block::Heading(prose::flattened(parsed(title))));
            }
            ItemKind::Question(report::Question { exercise, part, marks, text }) => {
                let (text, marks) = match self.is_key() {
                    true => (Vec::new(), None),
                    false => (vec![Block::Prose(parsed(text))], *marks),
                };
                let (exercise, part, solution) = (*exercise, part.clone(), Vec::new());
                let question = Question { exercise, part, marks, text, solution };
                return self.document.blocks.push(Block::Question(question));
            }
            ItemKind::Solution => return,
            ItemKind::Figure(figure) => {
                self.explainer.note_shown(&figure.written);
                let name = self.explainer.term(figure.written.clone());
                let drawn = figures::asked(&self.view.report.log, figure, name);
                return drawn.into_iter().for_each(|drawn| self.push_figure(drawn, true));
            }
            ItemKind::Prose(text) => Block::Prose(parsed(text)),
            ItemKind::States => {
                let report = self.view.report;
                let states = match &report.line {
                    Some(line) => integers(line),
                    None if let Some(segment) = &report.segment => {
                        sentence![
                            "The states are the integers ",
                            crate::derivation::sizes::all_states(segment)
                        ]
                    }
                    None => states(report.log.space(), self.options.full),
                };
                return self.datum(stated(states));
            }
            ItemKind::Declaration(declaration) => return self.declaration(declaration, is_answer),
        };
        self.push(block);
    }

    fn push(&mut self, block: Block<'a>) {
        self.open_blocks().push(block);
    }

    /// Those of the last question, unless a heading has closed that.
    fn open_blocks(&mut self) -> &mut Vec<Block<'a>> {
        let (is_solution, blocks) =
            (self.place == Place::Solution && !self.is_key(), &mut self.document.blocks);
        if !matches!(blocks.last(), Some(Block::Question(_))) {
            return blocks;
        }
        let Some(Block::Question(question)) = blocks.last_mut() else {
            unreachable!("it is a question")
        };
        if is_solution { &mut question.solution } else { &mut question.text }
    }

    /// On a sheet it is given as data, unless a solution has to find it or is nothing else.
    fn declaration(&mut self, declaration: &Declaration, is_answer: bool) {
        let is_proved = !self.is_sheet || self.options.full;
        let is_found = self.place == Place::Solution
            && !self.is_key()
            && (is_answer || is_computed(declaration));
        let derivation = match is_proved || is_found {
            true => self.explainer.proved(declared(declaration)),
            // The key to a declaration is its value, and not the formula that asks for it.
            false if is_answer && let Some(node) = declaration.node => {
                let name = Term::symbol(&*declaration.name);
                Some(stated(self.explainer.show_headline(node, None, &name)))
            }
            false => self.explainer.data(declared(declaration)),
        };
        derivation.into_iter().for_each(|derivation| self.datum(derivation));
        if let (DeclarationKind::Kernel, Some(node)) = (declaration.kind, declaration.node)
            && is_proved
            && !self.drawn.contains(&node)
        {
            self.figure(|log| figures::of_kernel(log, &declaration.name, node));
        }
    }

    /// On a sheet, a declaration of a few words runs on in the paragraph before it.
    fn datum(&mut self, derivation: Derivation) {
        let Derivation { headline, steps } = &derivation;
        let is_short = self.is_sheet
            && self.options.format.is_typeset()
            && steps.is_empty()
            && !has_grid(headline);
        if let (true, Some(Block::Prose(prose))) = (is_short, self.open_blocks().last_mut())
            && prose::run_on(prose, headline)
        {
            return;
        }
        self.push(Block::Argument(Kind::Declaration, derivation));
    }

    fn push_figure(&mut self, (mut diagram, caption): (Diagram, Sentence), is_asked: bool) {
        for arrow in &mut diagram.arrows {
            arrow.label = self.explainer.term(arrow.label.clone());
        }
        self.push(Block::Figure { diagram, caption, is_asked });
    }

    /// Adds a figure that no statement asks for.
    fn figure(&mut self, figure: impl FnOnce(&Log) -> Option<(Diagram, Sentence)>) {
        if self.options.format != Format::Text
            && !self.is_brief()
            && let Some(figure) = figure(&self.view.report.log)
        {
            self.push_figure(figure, false);
        }
    }

    fn claim(&mut self, item: &Item, claim: &Claim) {
        let Claim { intent, node, written, decision, runs } = claim;
        let is_about = |failure: &mut &Diagnostic| match (item.span, failure.labels.first()) {
            (Some(span), Some((label, _))) => span.range().contains(&(label.start as usize)),
            _ => false,
        };
        let failures: Vec<_> = self.failures.extract_if(.., is_about).collect();
        let kind = match (intent, decision.verdict) {
            (_, Verdict::Undecided) => Kind::Undecided,
            (Intent::Check, Verdict::Refuted) | (Intent::Refute, Verdict::Proved) => Kind::Failed,
            (Intent::Report, Verdict::Refuted) => Kind::Remark,
            _ => Kind::AsClaimed,
        };
        // In a terminal the diagnostic works the counterexample out, beside the faulty lines.
        let worked = failures.iter().any(|failure| !failure.working.is_empty());
        let derivation = match self.is_brief() || (worked && self.options.format == Format::Text) {
            true => stated(self.explainer.claim_headline(*node, written, decision)),
            false => {
                let mut derivation = self.explainer.claim(*node, written, decision);
                derivation.steps.extend(runs.iter().cloned());
                derivation
            }
        };
        self.push(Block::Argument(kind, derivation));
        self.figure(|log| figures::of_claim(log, *node));
        failures.into_iter().for_each(|failure| self.push(Block::Failure(failure)));
    }
}

/// The final answer of a solution is its items of the highest rank.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Prose,
    Declaration,
    Figure,
    Result,
}

fn rank(item: &Item) -> Option<Rank> {
    match item.kind {
        ItemKind::Claim(_) | ItemKind::Show(_) => Some(Rank::Result),
        ItemKind::Figure(_) => Some(Rank::Figure),
        ItemKind::Declaration(_) | ItemKind::States => Some(Rank::Declaration),
        ItemKind::Prose(_) => Some(Rank::Prose),
        ItemKind::Title(_) | ItemKind::Question(_) | ItemKind::Solution => None,
    }
}

fn declared(declaration: &Declaration) -> Declared<'_> {
    let Declaration { name, node, written, rules, program, .. } = declaration;
    Declared { name, node: *node, written: written.as_ref(), rules, program }
}

/// Whether it is given by a formula, and not by rules or entries.
fn is_computed(declaration: &Declaration) -> bool {
    matches!(&declaration.written, Some(Term::Related(_, rest))
        if !matches!(rest[..], [(_, Term::Tuple(_) | Term::Matrix { .. })]))
}

/// Whether a sentence holds a matrix.
pub(super) fn has_grid(sentence: &Sentence) -> bool {
    sentence
        .0
        .iter()
        .any(|phrase| matches!(phrase, Phrase::Math(term) if Math::from(term).has_grid()))
}

fn drawn(item: &Item) -> Option<Node> {
    match &item.kind {
        ItemKind::Figure(figure) if figure.masses.is_none() => Some(figure.kernel),
        _ => None,
    }
}

fn stated(headline: Sentence) -> Derivation {
    Derivation { headline, steps: Vec::new() }
}

fn integers(line: &Line) -> Sentence {
    let Some(start) = line.start else { return "The states are all the integers".into() };
    let variable = Term::from(Scalar::from(line.variable.clone()));
    sentence![
        "The states are the integers ",
        variable.related(Relation::GreaterOrEqual, start.into())
    ]
}

fn states(space: &StateSpace, full: bool) -> Sentence {
    const MOST: usize = 12;
    const FIRST: usize = 3;
    let (count, state) = (space.len(), |place| Term::state(space, place as State));
    match count {
        1 => sentence!["The only state is ", state(0)],
        _ if space.is_reached() => {
            let listed =
                Term::clipped(count, if count <= MOST || full { count } else { FIRST }, state);
            let head = sentence![
                "The states are the ",
                count.to_string(),
                " that can be reached from ",
                state(0)
            ];
            sentence![head, ": ", Sentence::joined(listed, ", ")]
        }
        _ if count <= MOST || full => {
            sentence!["The states are ", Sentence::list((0..count).map(state))]
        }
        _ => {
            let first = Sentence::joined(Term::clipped(count, FIRST, state), ", ");
            sentence!["The ", counted(count, "state"), " are ", first, ", ", state(count - 1)]
        }
    }
}
