//! Sets running text: sentences and prose, with their formulas.

use super::{DEEPEST, Setter};
use crate::derivation::{Phrase, Sentence, Term};
use crate::render::math::Math;
use crate::render::prose::{Inline, Paragraph};
use itertools::Itertools;

/// Words in markup, or a formula that needs lines of its own.
pub(super) enum Stretch {
    Words(String),
    Display(Math),
}

impl Setter {
    pub(super) fn words(&self, sentence: &Sentence) -> String {
        self.joined(sentence.0.iter().map(|phrase| self.phrase(phrase)))
    }

    pub(super) fn inlines(&self, inlines: &[Inline]) -> String {
        self.joined(inlines.iter().map(|inline| self.inline(inline)))
    }

    fn joined(&self, runs: impl Iterator<Item = Stretch>) -> String {
        runs.fold(String::new(), |line, run| self.markup.join(line, &self.in_line(run)))
    }

    fn in_line(&self, run: Stretch) -> String {
        match run {
            Stretch::Words(words) => words,
            Stretch::Display(math) => self.markup.inline(self.room(DEEPEST).pieces(math)),
        }
    }

    fn formula(&self, math: Math) -> Stretch {
        if math.has_grid() {
            Stretch::Display(math)
        } else {
            Stretch::Words(self.in_line(Stretch::Display(math)))
        }
    }

    fn phrase(&self, phrase: &Phrase) -> Stretch {
        match phrase {
            Phrase::Words(words) => Stretch::Words(self.markup.text(words)),
            Phrase::Math(term) => self.term(term),
        }
    }

    fn term(&self, term: &Term) -> Stretch {
        match term {
            Term::Label(name) => Stretch::Words(self.markup.text(name)),
            _ => self.formula(term.into()),
        }
    }

    fn inline(&self, inline: &Inline) -> Stretch {
        match inline {
            Inline::Text(text) => Stretch::Words(self.markup.text(text)),
            Inline::Code(code) => Stretch::Words(self.markup.code(code)),
            Inline::Emphasis(inner) => Stretch::Words(self.markup.emphasis(&self.inlines(inner))),
            Inline::Strong(inner) => Stretch::Words(self.markup.strong(&self.inlines(inner))),
            Inline::Term(term) => self.term(term),
            Inline::Formula { math, display: true } => Stretch::Display(math.clone()),
            Inline::Formula { math, .. } => self.formula(math.clone()),
        }
    }

    pub(super) fn sentence(
        &self,
        lead: Option<String>,
        sentence: &Sentence,
        depth: usize,
    ) -> String {
        self.paragraphs(lead, sentence.0.iter().map(|phrase| self.phrase(phrase)), depth)
    }

    /// A paragraph that begins with `lead`, cut wherever a formula is displayed.
    pub(super) fn paragraphs(
        &self,
        lead: Option<String>,
        runs: impl Iterator<Item = Stretch>,
        depth: usize,
    ) -> String {
        let runs = lead.map(|lead| Stretch::Words(lead + " ")).into_iter().chain(runs);
        let runs = runs.coalesce(|left, right| match (left, right) {
            (Stretch::Words(left), Stretch::Words(right)) => {
                Ok(Stretch::Words(self.markup.join(left, &right)))
            }
            apart => Err(apart),
        });
        let runs = runs.collect_vec();
        let last = runs.len().saturating_sub(1);
        let set = |(place, run)| match run {
            Stretch::Display(math) => self.display(math, depth),
            Stretch::Words(words) => {
                let stops: &[char] = if place == 0 { &[] } else { &['.', ',', ':', ';'] };
                match words.trim_start_matches(stops).trim_matches(' ') {
                    "" => String::new(),
                    words if place < last => self.lead_line(Some(words.into())),
                    words => self.markup.paragraph(words),
                }
            }
        };
        runs.into_iter().enumerate().map(set).collect()
    }

    pub(super) fn prose(&self, mut lead: Option<String>, prose: &[Paragraph]) -> String {
        let paragraph = |paragraph: &Paragraph| match paragraph {
            Paragraph::Text(inlines) => {
                self.paragraphs(lead.take(), inlines.iter().map(|inline| self.inline(inline)), 0)
            }
            Paragraph::List { start, items } => {
                let items = items.iter().map(|item| self.prose(None, item)).collect();
                self.lead_line(lead.take()) + &self.markup.list(*start, items)
            }
        };
        let set: String = prose.iter().map(paragraph).collect();
        set + &self.paragraphs(lead, std::iter::empty(), 0)
    }
}
