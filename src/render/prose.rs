//! Prose as paragraphs and lists. Only emphasis, lists, code spans and `$math$` are markup.

use super::math::{self, Math, Refusal};
use crate::derivation::{Phrase, Sentence, Term};
use crate::proof::Node;
use crate::report::{Prose, ProsePart};
use pulldown_cmark::{Event, Options, Parser, Tag};
use std::ops::Range;

#[derive(Clone, Debug)]
pub(super) enum Paragraph {
    Text(Vec<Inline>),
    /// `start` is the first number of a numbered list.
    List {
        start: Option<u64>,
        items: Vec<Vec<Paragraph>>,
    },
}

#[derive(Clone, Debug)]
pub(super) enum Inline {
    Text(String),
    Code(String),
    Emphasis(Vec<Inline>),
    Strong(Vec<Inline>),
    Term(Term),
    Formula { math: Math, display: bool },
}

/// These would begin HTML, links, entities, headings, quotations and fences. While Markdown is
/// parsed, each is replaced by a noncharacter, which Unicode reserves for such use.
const INERT: [char; 7] = ['<', '>', '[', '&', '#', '~', '='];
const STAND_INS: [char; 7] =
    ['\u{fdd1}', '\u{fdd2}', '\u{fdd3}', '\u{fdd4}', '\u{fdd5}', '\u{fdd6}', '\u{fdd7}'];
/// Stands for the next value.
const VALUE: char = '\u{fdd0}';

/// LaTeX nests lists little deeper, and a solution takes one level.
const DEEPEST_LIST: usize = 3;
const DEEPEST_EMPHASIS: usize = 8;

pub(super) struct Parsed {
    pub paragraphs: Vec<Paragraph>,
    /// Formulas that stay as they were typed, and why.
    pub refused: Vec<(String, Refusal)>,
}

/// Parses prose, given how to print the value of each `` `=EXPR` ``.
pub(super) fn parse(prose: &Prose, value: impl Fn(Node) -> Term) -> Parsed {
    let (mut source, mut values) = (String::new(), Vec::new());
    for part in &prose.0 {
        match part {
            ProsePart::Markdown(text) => source.extend(text.chars().map(|c| match c {
                VALUE..='\u{fdd7}' => char::REPLACEMENT_CHARACTER,
                _ => exchanged(c, INERT, STAND_INS),
            })),
            ProsePart::Value(node) => {
                source.push(VALUE);
                values.push(value(*node));
            }
        }
    }
    let events = Parser::new_ext(&source, Options::ENABLE_MATH).into_offset_iter();
    let events = events.collect::<Vec<_>>().into_iter();
    let mut reader =
        Reader { source: &source, events, values: values.into_iter(), refused: Vec::new() };
    Parsed { paragraphs: reader.paragraphs(0), refused: reader.refused }
}

fn exchanged(c: char, from: [char; 7], to: [char; 7]) -> char {
    from.iter().position(|&known| known == c).map_or(c, |place| to[place])
}

struct Reader<'a> {
    source: &'a str,
    events: std::vec::IntoIter<(Event<'a>, Range<usize>)>,
    values: std::vec::IntoIter<Term>,
    refused: Vec<(String, Refusal)>,
}

impl<'a> Reader<'a> {
    /// Reads to the end of the enclosing list item.
    fn paragraphs(&mut self, depth: usize) -> Vec<Paragraph> {
        let (mut paragraphs, mut loose) = (Vec::new(), Vec::new());
        while let Some((event, range)) = self.next() {
            let paragraph = match event {
                Event::Start(Tag::Paragraph) => Paragraph::Text(self.inlines(depth)),
                Event::Start(Tag::List(start)) if depth < DEEPEST_LIST => {
                    let mut items = Vec::new();
                    while self.next().is_some() {
                        items.push(self.paragraphs(depth + 1));
                    }
                    Paragraph::List { start, items }
                }
                _ => {
                    self.inline(event, range, depth, &mut loose);
                    continue;
                }
            };
            paragraphs.extend(taken(&mut loose));
            paragraphs.push(paragraph);
        }
        paragraphs.extend(taken(&mut loose));
        paragraphs
    }

    fn inlines(&mut self, depth: usize) -> Vec<Inline> {
        let mut inlines = Vec::new();
        while let Some((event, range)) = self.next() {
            self.inline(event, range, depth, &mut inlines);
        }
        inlines
    }

    fn inline(&mut self, event: Event, range: Range<usize>, depth: usize, out: &mut Vec<Inline>) {
        let nests = depth < DEEPEST_EMPHASIS;
        match event {
            Event::Text(text) => self.text(&text, Inline::Text, out),
            Event::Code(text) => self.text(&text, Inline::Code, out),
            Event::SoftBreak | Event::HardBreak => self.text(" ", Inline::Text, out),
            Event::InlineMath(text) => out.push(self.formula(&text, false)),
            Event::DisplayMath(text) => out.push(self.formula(&text, true)),
            Event::Start(Tag::Emphasis) if nests => {
                out.push(Inline::Emphasis(self.inlines(depth + 1)))
            }
            Event::Start(Tag::Strong) if nests => out.push(Inline::Strong(self.inlines(depth + 1))),
            // Any other markup stays as it was typed.
            _ => {
                let mut open = usize::from(matches!(event, Event::Start(_)));
                while open > 0
                    && let Some((event, _)) = self.events.next()
                {
                    open += usize::from(matches!(event, Event::Start(_)));
                    open -= usize::from(matches!(event, Event::End(_)));
                }
                self.text(&self.source[range].replace('\n', " "), Inline::Text, out);
            }
        }
    }

    fn formula(&mut self, text: &str, display: bool) -> Inline {
        let parts = self.restored(text);
        math::parse(&parts).map(|math| Inline::Formula { math, display }).unwrap_or_else(
            |refusal| {
                self.refused.push((parts.to_string(), refusal));
                Inline::Text(format!("${parts}$"))
            },
        )
    }

    fn text(&mut self, text: &str, kind: fn(String) -> Inline, out: &mut Vec<Inline>) {
        for phrase in self.restored(text).0 {
            let inline = match phrase {
                Phrase::Words(words) => kind(words.replace('\t', " ")),
                Phrase::Math(term) => Inline::Term(term),
            };
            match (out.last_mut(), inline) {
                (Some(Inline::Text(text)), Inline::Text(more)) => text.push_str(&more),
                (_, inline) => out.push(inline),
            }
        }
    }

    /// The user's own characters again, with the values in their places.
    fn restored(&mut self, text: &str) -> Sentence {
        text.split(VALUE).enumerate().fold(Sentence::default(), |mut sentence, (place, words)| {
            if place > 0 {
                sentence.0.extend(self.values.next().map(Phrase::Math));
            }
            sentence.and(words.chars().map(|c| exchanged(c, STAND_INS, INERT)).collect::<String>())
        })
    }

    /// The next event, unless it ends the enclosing element.
    fn next(&mut self) -> Option<(Event<'a>, Range<usize>)> {
        self.events.next().filter(|(event, _)| !matches!(event, Event::End(_)))
    }
}

fn taken(inlines: &mut Vec<Inline>) -> Option<Paragraph> {
    (!inlines.is_empty()).then(|| Paragraph::Text(std::mem::take(inlines)))
}

/// All of some prose on one line, as a title needs.
pub(super) fn flattened(paragraphs: Vec<Paragraph>) -> Vec<Inline> {
    let lines = paragraphs.into_iter().map(|paragraph| match paragraph {
        Paragraph::Text(inlines) => inlines,
        Paragraph::List { start, items } => std::iter::once(Inline::Text(marker(start, 0)))
            .chain(flattened(items.concat()))
            .collect(),
    });
    lines.collect::<Vec<_>>().join(&Inline::Text(" ".into()))
}

/// Adds a sentence to the last paragraph, if that is text which ends one.
pub(super) fn run_on(prose: &mut [Paragraph], sentence: &Sentence) -> bool {
    const HERE: &str = " Here ";
    const AND: &str = " and ";
    let Some(Paragraph::Text(inlines)) = prose.last_mut() else { return false };
    if !matches!(inlines.last(), Some(Inline::Text(text)) if text.ends_with(['.', '?', '!'])) {
        return false;
    }
    // A sentence does not begin with a formula.
    let is_formula = matches!(sentence.0[..], [Phrase::Math(_)]);
    let opening = match &inlines[..] {
        _ if !is_formula => " ",
        [.., Inline::Text(here), Inline::Term(Term::Related(..)), Inline::Text(stop)]
            if stop == "." && [HERE, AND].contains(&&**here) =>
        {
            inlines.pop();
            AND
        }
        _ => HERE,
    };
    inlines.push(Inline::Text(opening.into()));
    let sentence = if is_formula { sentence.clone() } else { sentence.clone().capitalised() };
    inlines.extend(sentence.0.into_iter().map(|phrase| match phrase {
        Phrase::Words(words) => Inline::Text(words.to_string()),
        Phrase::Math(term) => Inline::Term(term),
    }));
    inlines.push(Inline::Text(".".into()));
    true
}

/// What stands before the item at `place` of a list, counting from 0.
pub(super) fn marker(start: Option<u64>, place: u64) -> String {
    start.map_or("- ".into(), |first| format!("{}. ", first + place))
}
