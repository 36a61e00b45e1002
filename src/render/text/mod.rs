//! The document model as text for a terminal.

mod panel;
mod steps;
mod wrap;

pub(super) use steps::indented_steps;
pub use steps::{derivation_text, steps_text};
pub(super) use wrap::{WIDTH, wrapped};

use super::Options;
use super::diagnostic::{drawn, located};
use super::document::{Block, Document, Kind};
use super::prose::{Inline, Paragraph, marker};
use crate::derivation::{Derivation, visible};
use crate::diagnostic::Lines;
use crate::report::Report;
use std::cell::LazyCell;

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
    let mut follows_brief = options.quiet;
    for (place, block) in document.blocks.iter().enumerate() {
        let is_diagnosed = matches!(document.blocks.get(place + 1), Some(Block::Failure(_)));
        let text = match block {
            Block::Heading(title) => heading(title),
            Block::Prose(prose) => paragraphs(prose, "", 0),
            Block::Exercise { number, question } => {
                paint(BOLD, &format!("Exercise {number}")) + "\n" + &paragraphs(question, "    ", 4)
            }
            Block::Solution | Block::Figure { .. } => continue,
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
        let brief = options.quiet || (declares && text.lines().count() == 1);
        if !(std::mem::replace(&mut follows_brief, brief) && brief) {
            out.push('\n');
        }
        out += &text;
    }
    out + "\n"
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
