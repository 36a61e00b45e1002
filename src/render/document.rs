//! The one model of a report that text and every typeset format set.

use super::prose::{self, Inline, Paragraph};
use super::view::View;
use super::{Format, Options, figures, text};
use crate::chain::countable::Line;
use crate::chain::{State, StateSpace};
use crate::derivation::{Derivation, Relation, Sentence, Step, Term, counted};
use crate::diagnostic::{Diagnostic, Severity};
use crate::diagram::Diagram;
use crate::explain::{Detail, Explainer};
use crate::number::Scalar;
use crate::proof::{Log, Verdict};
use crate::report::{Claim, Declaration, DeclarationKind, Intent, Item, ItemKind};
use crate::sentence;

pub(super) struct Document<'a> {
    pub path: &'a str,
    pub title: Option<Vec<Inline>>,
    pub blocks: Vec<Block<'a>>,
}

pub(super) enum Block<'a> {
    /// A title after the first.
    Heading(Vec<Inline>),
    Prose(Vec<Paragraph>),
    Exercise {
        number: usize,
        question: Vec<Paragraph>,
    },
    /// What follows, up to the next exercise, answers the last one.
    Solution,
    Argument(Kind, Derivation),
    Figure {
        diagram: Diagram,
        caption: Sentence,
    },
    /// A claim came out otherwise than the file says. It follows that claim, if that is shown.
    Failure(&'a Diagnostic),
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
            explainer: Explainer::new(&view.report.log, detail),
            failures: failures.map(|failure| &**failure).collect(),
            exercises: 0,
            document: Self { path, title: None, blocks: Vec::new() },
        };
        view.items.iter().for_each(|item| builder.item(item));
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
    exercises: usize,
    document: Document<'a>,
}

impl<'a> Builder<'a> {
    fn item(&mut self, item: &Item) {
        let parsed = |text| prose::parse(text, |node| self.explainer.value(node)).paragraphs;
        let block = match &item.kind {
            ItemKind::Claim(claim) => return self.claim(item, claim),
            ItemKind::Show(show) => {
                let (node, name) = (show.node, show.name.as_deref());
                let derivation = match self.options.quiet {
                    true => stated(self.explainer.show_headline(node, name, &show.written)),
                    false => self.explainer.show(node, name, &show.written),
                };
                Block::Argument(Kind::Value, derivation)
            }
            ItemKind::Title(title) if self.document.title.is_none() => {
                self.document.title = Some(prose::flattened(parsed(title)));
                return;
            }
            ItemKind::Exercise(question) => {
                self.exercises += 1;
                let exercise =
                    Block::Exercise { number: self.exercises, question: parsed(question) };
                return self.document.blocks.push(exercise);
            }
            _ if self.options.quiet => return,
            ItemKind::Title(title) => Block::Heading(prose::flattened(parsed(title))),
            ItemKind::Prose(text) => Block::Prose(parsed(text)),
            ItemKind::States => {
                let report = self.view.report;
                let states = match &report.line {
                    Some(line) => integers(line),
                    None => states(report.log.space(), self.options.full),
                };
                Block::Argument(Kind::Declaration, stated(states))
            }
            ItemKind::Declaration(declaration) => return self.declaration(declaration),
        };
        self.push(block);
    }

    fn push(&mut self, block: Block<'a>) {
        let blocks = &mut self.document.blocks;
        if matches!(blocks.last(), Some(Block::Exercise { .. })) {
            blocks.push(Block::Solution);
        }
        blocks.push(block);
    }

    fn declaration(&mut self, declaration: &Declaration) {
        let mut derivation = match (declaration.node, &declaration.written) {
            (Some(node), written) => self.explainer.declaration(node, written.as_ref()),
            (None, Some(written)) => stated(written.into()),
            (None, None) => return,
        };
        derivation.steps.splice(..0, declaration.rules.iter().cloned().map(Step::Say));
        self.push(Block::Argument(Kind::Declaration, derivation));
        if let (DeclarationKind::Kernel, Some(node)) = (declaration.kind, declaration.node) {
            self.figure(|log| figures::of_kernel(log, &declaration.name, node));
        }
    }

    fn figure(&mut self, figure: impl FnOnce(&Log) -> Option<(Diagram, Sentence)>) {
        if self.options.format != Format::Text
            && !self.options.quiet
            && let Some((diagram, caption)) = figure(&self.view.report.log)
        {
            self.push(Block::Figure { diagram, caption });
        }
    }

    fn claim(&mut self, item: &Item, claim: &Claim) {
        let Claim { intent, node, written, decision } = claim;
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
        let derivation = match self.options.quiet || (worked && self.options.format == Format::Text)
        {
            true => stated(self.explainer.claim_headline(*node, written, decision)),
            false => self.explainer.claim(*node, written, decision),
        };
        self.push(Block::Argument(kind, derivation));
        self.figure(|log| figures::of_claim(log, *node));
        self.document.blocks.extend(failures.into_iter().map(Block::Failure));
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
        _ if count <= MOST || full => {
            sentence!["The states are ", Sentence::list((0..count).map(state))]
        }
        _ => {
            let first = Sentence::joined(Term::clipped(count, FIRST, state), ", ");
            sentence!["The ", counted(count, "state"), " are ", first, ", ", state(count - 1)]
        }
    }
}
