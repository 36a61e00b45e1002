//! The document model as text for a terminal.

mod panel;
mod steps;
mod wrap;

pub(super) use steps::indented_steps;
pub use steps::{derivation_text, steps_text};
pub(super) use wrap::{WIDTH, wrapped};

use super::diagnostic::{drawn, located};
use super::document::{Block, Document, Kind};
use super::prose::{Inline, Paragraph, marker};
use super::{Answers, Options};
use crate::derivation::{Derivation, Sentence, visible};
use crate::diagnostic::Lines;
use crate::diagram::{Arrow, Diagram};
use crate::report::Report;
use itertools::Itertools;
use std::cell::LazyCell;
use std::iter::repeat;

const BOLD: &str = "1";
const RED: &str = "1;31";
const GREEN: &str = "1;32";
const YELLOW: &str = "1;33";
const CYAN: &str = "1;36";

pub(super) fn file(document: &Document, report: &Report, options: Options) -> String {
    let paint = |style: &str, text: &str| match options.color {
        true => format!("\x1b[{style}m{text}\x1b[0m"),
        false => text.to_owned(),
    };
    let lines = LazyCell::new(|| Lines::new(&report.source));
    let heading = |title: &[Inline]| -> String {
        wrapped(&plain(title), "", 0).lines().map(|line| paint(BOLD, line) + "\n").collect()
    };
    let mut out = paint(BOLD, &visible(document.path)) + "\n";
    out.extend(document.title.as_deref().filter(|_| !options.quiet).map(heading));
    // One-line declarations, and verdicts alone, stand together.
    let is_key = options.answers == Answers::Key;
    let (mut follows_brief, blocks) = (options.quiet, in_order(&document.blocks));
    let mut blocks = blocks.iter().peekable();
    while let Some(&(block, follows)) = blocks.next() {
        let is_diagnosed = matches!(blocks.peek(), Some((Block::Failure(_), _)));
        let text = match block {
            Block::Heading(title) => heading(title),
            Block::Prose(prose) => paragraphs(prose, "", 0),
            Block::Question(question) => {
                let margin = question.margin().map(|marks| format!(" {marks}")).unwrap_or_default();
                let label = match &question.part {
                    Some(letter) => format!("Exercise {}({letter})", question.exercise),
                    None => format!("Exercise {}", question.exercise),
                };
                let words = question.words().map(|words| paragraphs(words, "    ", 4));
                paint(BOLD, &label) + &margin + "\n" + &words.unwrap_or_default()
            }
            Block::Figure { diagram, caption, .. } => moves(diagram, caption),
            // The diagnostic begins with the same headline.
            Block::Argument(Kind::Failed | Kind::Undecided, derivation)
                if is_diagnosed && derivation.steps.is_empty() && !options.quiet =>
            {
                continue;
            }
            Block::Argument(kind, derivation) => argument(*kind, derivation, paint),
            Block::Failure(failure) if options.quiet => {
                format!("  {}\n", located(failure, document.path, &lines))
            }
            Block::Failure(failure) => drawn(failure, document.path, &lines, options.color),
        };
        let declares = matches!(block, Block::Argument(Kind::Declaration, _));
        let brief = options.quiet || is_key || (declares && text.lines().count() == 1);
        if follows == Follows::Data {
            out += &format!("\n{}\n", paint(BOLD, "Solution"));
        }
        if !(std::mem::replace(&mut follows_brief, brief) && brief) {
            out.push('\n');
        }
        out += &text;
    }
    out + "\n"
}

/// What stands before a block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Follows {
    /// The data of the question whose solution it opens.
    Data,
    Other,
}

/// The blocks, with those of each question after it.
fn in_order<'b, 'a>(blocks: &'b [Block<'a>]) -> Vec<(&'b Block<'a>, Follows)> {
    let mut all = Vec::new();
    for block in blocks {
        all.push((block, Follows::Other));
        let Block::Question(question) = block else { continue };
        let data = &question.text[usize::from(question.words().is_some())..];
        all.extend(data.iter().map(|block| (block, Follows::Other)));
        let first = (!data.is_empty()).then_some(Follows::Data);
        all.extend(question.solution.iter().zip(first.into_iter().chain(repeat(Follows::Other))));
    }
    all
}

/// A diagram, as the arrows out of each state.
fn moves(diagram: &Diagram, caption: &Sentence) -> String {
    let name = |node: usize| &diagram.nodes[node].name;
    let row = |arrows: &[Arrow]| {
        let ends = arrows.iter().map(|arrow| format!("{}: {}", name(arrow.to), arrow.label));
        wrapped(&format!("{} → {}", name(arrows[0].from), ends.format(", ")), "    ", 8)
    };
    let rows = diagram.arrows.chunk_by(|one, next| one.from == next.from).map(row);
    steps::sentence(caption, "", 0) + &rows.collect::<String>()
}

fn argument(kind: Kind, derivation: &Derivation, paint: impl Fn(&str, &str) -> String) -> String {
    let (style, mark) = match kind {
        Kind::Declaration => return derivation_text(derivation),
        Kind::Value => (CYAN, "▸"),
        Kind::Undecided => (YELLOW, "?"),
        Kind::Failed => (RED, "✗"),
        Kind::Remark => (YELLOW, "•"),
        Kind::AsClaimed => (GREEN, "✓"),
    };
    let lead = paint(style, mark) + " ";
    steps::sentence(&derivation.headline, &lead, 2) + &indented_steps(&derivation.steps, 4)
}

/// `lead` begins the first line and is `indent` columns wide.
fn paragraphs(prose: &[Paragraph], lead: &str, indent: usize) -> String {
    let mut lead = lead.to_owned();
    let mut next_lead = || std::mem::replace(&mut lead, " ".repeat(indent));
    let mut out = String::new();
    for paragraph in prose {
        match paragraph {
            Paragraph::Text(inlines) => {
                out += if out.is_empty() { "" } else { "\n" };
                out += &wrapped(&plain(inlines), &next_lead(), indent);
            }
            Paragraph::List { start, items } => {
                for (place, item) in (0..).zip(items) {
                    let marker = marker(*start, place);
                    out += &paragraphs(item, &(next_lead() + &marker), indent + marker.len());
                }
            }
        }
    }
    out
}

/// Prose with no markup.
pub(super) fn plain(inlines: &[Inline]) -> String {
    let text = |inline: &Inline| match inline {
        Inline::Text(text) => visible(text).into_owned(),
        Inline::Code(code) => format!("`{}`", visible(code)),
        Inline::Emphasis(inner) | Inline::Strong(inner) => plain(inner),
        Inline::Term(term) => term.to_string(),
        Inline::Formula { math, .. } => math.to_string().trim().to_owned(),
    };
    inlines.iter().map(text).collect()
}
